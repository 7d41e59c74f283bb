"""ProRes in `.mov`."""

import struct
from pathlib import Path

import imageio_ffmpeg
import numpy as np
import pytest

import lifegen
from tests import oracle
from tests.helpers import bare, cells_in, cli, played, run, write

GLIDER = {(1, 0), (2, -1), (0, -2), (1, -2), (2, -2)}


@pytest.mark.lowest
@pytest.mark.parametrize(("background", "codec"), [("white", b"apcn"), ("transparent", b"ap4h")])
def test_a_mov_has_the_exact_cells_as_prores_422_or_4444(background, codec):
    config = bare(GLIDER, -2, 8, -8, 2, 5, {"background": background}, generations=12)
    lifegen.render(config, "a.mov")
    frames = list(played("a.mov"))
    assert codec in Path("a.mov").read_bytes()
    assert frames[0].shape == (56, 56, 4)  # The odd sides are padded.
    expected = [GLIDER]
    while len(expected) < 12:
        expected.append(oracle.step(expected[-1]))
    assert [cells_in(frame, -2, 2, 5) for frame in frames] == expected


def test_colours_and_soft_edges_are_kept():
    style = {"background": "transparent", "color": "#e0457b", "marker": "circle"}
    config = bare(GLIDER, -1, 4, -4, 1, 20, style, generations=2)
    lifegen.render(config, "a.mov")
    drawn = next(lifegen.frames(config)).astype(int)
    stored = next(played("a.mov")).astype(int)
    assert np.abs(stored - drawn)[..., 3].max() <= 1
    assert np.abs(stored[30, 50] - (0xE0, 0x45, 0x7B, 255)).max() <= 2


@pytest.mark.parametrize("scene", [{}, {"says": "Hello", "name": "One"}])
def test_a_mov_has_an_mp4s_colour_tags_and_kind_of_subtitles(scene):
    lifegen.render({"scenes": [{"colony": "glider", "duration": 0.2} | scene]}, "a.mov", size=32)
    streams = run(imageio_ffmpeg.get_ffmpeg_exe(), "-i", "a.mov", status=1).stderr
    primaries_transfer_and_matrix = struct.pack(">3H", 1, 13, 1)  # BT.709, sRGB and BT.709
    assert b"colrnclc" + primaries_transfer_and_matrix in Path("a.mov").read_bytes()
    assert ("Subtitle: mov_text (tx3g" in streams) == bool(scene)
    assert len(list(played("a.mov"))) == 5


def test_a_mov_is_known_to_be_up_to_date_and_shrinks_to_a_budget():
    config = write("a.yaml", "{colony: glider, generations: 8, output: {size: 200}}")
    lifegen.render(config, "a.mov")
    cli("render", config, "-oa.mov", "--check")
    budget = Path("a.mov").stat().st_size // 2
    notes = lifegen.render(config, "a.mov", max_size=budget).notes
    assert Path("a.mov").stat().st_size <= budget
    assert "with a smaller picture" in notes[-1]
