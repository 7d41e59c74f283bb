"""A long job gets a second process or a kernel, and neither may change a byte."""

import os
import shutil
import sys
from pathlib import Path

import numpy as np
import pytest

import lifegen
from lifegen.base.geometry import Region
from lifegen.encode.yuv import YuvFrame
from tests.helpers import files_under, needs_posix, write

LONG_FILM = {
    "scenes": [
        {"colony": "acorn", "generations": 400, "plot_range": 250},
        {"card": "The end", "fade": 0.1, "duration": 0.2},
    ],
    "output": {"size": [500, 500], "fps": 25},
}


def have_cores(monkeypatch, count):
    monkeypatch.setattr(os, "sched_getaffinity", lambda _: set(range(count)), raising=False)


@pytest.mark.parametrize("background", ["white", "transparent"])
def test_a_long_gif_is_the_same_on_one_core_and_on_two(background, monkeypatch):
    for cores in (1, 2):
        have_cores(monkeypatch, cores)
        lifegen.render(LONG_FILM, f"{cores}.gif", background=background)
    assert Path("1.gif").read_bytes() == Path("2.gif").read_bytes()


@needs_posix
def test_losing_its_second_process_leaves_the_earlier_file(monkeypatch):
    have_cores(monkeypatch, 2)
    monkeypatch.setattr(sys, "executable", shutil.which("false"))
    write("a.gif", "earlier")
    with pytest.raises(lifegen.LifegenError, match=r"cannot write a\.gif: the GIF coder .* 1"):
        lifegen.render(LONG_FILM, "a.gif")
    assert (files_under(), Path("a.gif").read_text()) == (["a.gif"], "earlier")


def convert_noise(width, height, hidden, film_length):
    """Yield the planes of the first frames of a film in which random rectangles change."""
    random = np.random.default_rng(width)
    planes = YuvFrame(width, height, hidden, film_length)
    pixels = np.zeros((height, width, 4), np.uint8)
    region = Region(0, height, 0, width)
    for _ in range(20):
        pixels[region.slices] = random.integers(0, 256, pixels[region.slices].shape)
        planes.update(pixels, [region])
        yield planes.data.tobytes()
        rows, columns = (sorted(random.choice(n + 1, 2, replace=False)) for n in (height, width))
        region = Region(*rows, *columns)


@pytest.mark.parametrize("size", [(64, 48), (37, 21)])
@pytest.mark.parametrize("hidden", [None, (1.0, 0.5, 0.0, 1.0)])
def test_a_film_that_is_long_enough_to_compile_for_has_the_same_colours(size, hidden, monkeypatch):
    lifegen.evolve([(0, 0)], 1, engine="tiles")  # With Numba loaded, length alone decides.
    with monkeypatch.context() as fresh_install:
        fresh_install.setenv("NUMBA_CACHE_DIR", "empty")
        short = list(convert_noise(*size, hidden, film_length=20))
    assert list(convert_noise(*size, hidden, film_length=10**9)) == short
