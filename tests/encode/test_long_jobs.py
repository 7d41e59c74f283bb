"""A long job gets a second process or a kernel, and neither may change a byte."""

import sys
from pathlib import Path

import numpy as np
import pytest

import lifegen
from lifegen.base.geometry import Region
from lifegen.encode import gif, yuv
from tests.helpers import files_under, write


@pytest.fixture
def with_helper(monkeypatch):
    monkeypatch.setattr(gif, "_WORTH_A_PROCESS", 0)
    monkeypatch.setattr(gif, "count_cores", lambda: 2)


@pytest.mark.parametrize("background", ["white", "transparent"])
def test_a_gif_is_the_same_from_a_second_process(background, request):
    scenes = [{"colony": "acorn", "generations": 30}, {"card": "The end", "fade": 0.2}]
    film = {"scenes": scenes, "style": {"background": background}, "output": {"size": 320}}
    lifegen.render(film, "alone.gif")
    request.getfixturevalue("with_helper")
    lifegen.render(film, "helped.gif")
    assert Path("helped.gif").read_bytes() == Path("alone.gif").read_bytes()


@pytest.mark.usefixtures("with_helper")
def test_losing_that_process_leaves_the_earlier_file(monkeypatch):
    monkeypatch.setattr(gif, "make_python_command", lambda _: [sys.executable, "-c", "exit(3)"])
    write("a.gif", "earlier")
    with pytest.raises(lifegen.LifegenError, match=r"cannot write a\.gif: the GIF coder .* 3"):
        lifegen.render("gosper-gun", "a.gif", size=64)
    assert (files_under(), Path("a.gif").read_text()) == (["a.gif"], "earlier")


@pytest.mark.parametrize(("width", "height"), [(64, 48), (37, 21)])
@pytest.mark.parametrize("hidden", [None, (1.0, 0.5, 0.0, 1.0)])
def test_colours_convert_alike_in_numpy_and_in_the_kernel(width, height, hidden):
    random = np.random.default_rng(width)
    plain, compiled = (yuv.YuvFrame(width, height, hidden, frames=20) for _ in range(2))
    plain._is_worth_compiling = lambda: False
    pixels = np.zeros((height, width, 4), np.uint8)
    region = Region(0, height, 0, width)
    for frame in range(20):
        compiled._is_worth_compiling = lambda frame=frame: frame >= 5
        pixels[region.slices] = random.integers(0, 256, pixels[region.slices].shape)
        for planes in (plain, compiled):
            planes.update(pixels, [region])
        assert np.array_equal(plain.data, compiled.data)
        rows, columns = (sorted(random.choice(n + 1, 2, replace=False)) for n in (height, width))
        region = Region(*rows, *columns)
