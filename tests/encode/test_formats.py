"""Each format is written, decoded again, and compared with the naive Life."""

import re
import subprocess
from pathlib import Path

import imageio.v3 as imageio
import imageio_ffmpeg
import numpy as np
import pytest
from PIL import Image

import lifegen
from lifegen import LifegenError
from tests import oracle
from tests.helpers import (
    ROOT,
    bare,
    cells_in,
    cli,
    files_under,
    needs_chromium,
    needs_gifsicle,
    played,
    run,
    seconds_of,
    stored_frames,
    write,
)

ANIMATIONS = ["gif", "mp4", "webm", "webp", "apng"]
VIEW = (-12, 11, -14, 9)


def colony(**settings):
    return bare(oracle.ARTICLE, *VIEW, **settings)


def expected(count, start=0, step=1):
    return [
        oracle.within(cells, *VIEW)
        for cells in oracle.history(oracle.ARTICLE, start + count)[start::step]
    ]


def test_the_articles_600_frames_cell_by_cell():
    paths = lifegen.render(ROOT / "configs/article.yaml").paths
    assert paths == [Path("output/article.mp4"), Path("output/article.gif")]
    # The plot is what the margin of 14 pixels and the frame leave; the outermost cells are cut.
    centres = np.floor(15 + 6.9 * np.arange(1, 100)).astype(int)
    wanted = [oracle.within(each, -49, 49, -49, 49) for each in oracle.history(oracle.ARTICLE, 600)]
    for path in paths:
        for frame, cells in zip(played(path), wanted, strict=True):
            seen = np.argwhere(frame[centres[:, None], centres, 0] < 175)
            assert {(c - 49, 49 - r) for r, c in seen.tolist()} == cells


@pytest.mark.lowest
def test_one_run_feeds_every_format():
    paths = [*(f"a.{format}" for format in ANIMATIONS), "a.png", "frames/%04d.png"]
    lifegen.render(colony(generations=50, start=7, step=3), paths)
    wanted = expected(50, 7, 3)
    for format in ANIMATIONS:
        assert [cells_in(frame, -12, 9) for frame in played(f"a.{format}")] == wanted, format
    assert cells_in(imageio.imread("a.png"), -12, 9) == wanted[0]
    assert [cells_in(imageio.imread(f"frames/{n:04d}.png"), -12, 9) for n in range(17)] == wanted
    assert len(files_under()) == 6 + 17


def test_a_shorter_sequence_replaces_a_longer_one():
    write("frames/notes.txt", "mine")
    for generations in (4, 2):
        lifegen.render(colony(generations=generations), "frames/%d.png")
    assert files_under("frames") == ["0.png", "1.png", "notes.txt"]


@pytest.mark.parametrize("format", ["gif", "webm", "webp", "apng"])
@pytest.mark.lowest
def test_transparency_leaves_no_trails(format):
    lifegen.render(colony(generations=30, style={"background": "transparent"}), f"a.{format}")
    for frame, cells in zip(played(f"a.{format}", alpha=True), expected(30), strict=True):
        assert cells_in(frame, -12, 9) == cells
        assert (frame[..., 3] > 127).sum() == 16 * len(cells)


def test_mp4_refuses_transparency():
    with pytest.raises(LifegenError, match="MP4 cannot have a transparent background"):
        lifegen.render("glider", "a.mp4", background="transparent")


@pytest.mark.parametrize("format", ["webp", "apng"])
def test_lossless_formats_hold_the_very_frames(format):
    config = colony(generations=12, style={"theme": "neon", "caption": "{generation}"}, pitch=7)
    lifegen.render(config, f"a.{format}")
    assert np.array_equal(
        [frame[..., :3] for frame in played(f"a.{format}")], list(lifegen.frames(config))
    )


def test_gradients_survive_the_gif_palette_without_flicker():
    config = colony(generations=60, style={"color_by": "age", "colormap": "turbo", "trail": 20})
    lifegen.render(config, "a.gif")
    true, shown = np.array(list(lifegen.frames(config))), np.array(list(played("a.gif")))[..., :3]
    assert np.abs(true.astype(int) - shown).max() <= 2
    assert len(np.unique(shown.reshape(-1, 3)[::4] @ [1, 256, 65536])) >= 16
    unchanged = (true[1:] == true[:-1]).all(axis=3)
    assert (shown[1:] == shown[:-1])[unchanged].all()


@pytest.mark.lowest
def test_timing_is_exact_and_holds_are_added():
    paths = [f"a.{format}" for format in ANIMATIONS]
    lifegen.render(colony(generations=31, output={"fps": 30, "hold": [0.5, 2]}), paths)
    assert list(map(seconds_of, paths)) == pytest.approx(5 * [31 / 30 + 2.5], abs=0.0051)


@pytest.mark.parametrize(("fps", "delays"), [(29.97, {33, 34}), (60, {16, 17})])
def test_apng_delays_are_whole_milliseconds_that_add_up(fps, delays):
    lifegen.render(colony(generations=60, output={"fps": fps}), "a.apng")
    stored = [milliseconds for _, milliseconds in stored_frames("a.apng")]
    assert (set(stored), sum(stored)) == (delays, round(60_000 / fps))


def test_a_still_life_lasts_as_long_as_asked():
    paths = ["a.gif", "a.webp", "a.apng"]
    lifegen.render("block", paths, generations=70, fps=0.1, size=16)
    assert list(map(seconds_of, paths)) == [700, 700, 700]


def test_a_gif_too_fast_for_browsers_is_slowed_with_a_warning():
    result = lifegen.render(colony(generations=20, output={"fps": 60}), "a.gif")
    assert "50 fps" in result.warnings[0]
    assert [milliseconds for _, milliseconds in stored_frames("a.gif")] == [20] * 20


@pytest.mark.parametrize(("loop", "gif", "others"), [(True, 0, 0), (False, None, 1), (3, 2, 3)])
@pytest.mark.lowest
def test_loop_counts(loop, gif, others):
    lifegen.render(colony(generations=5, output={"loop": loop}), [f"a.{f}" for f in ANIMATIONS])
    for format, count in (("gif", gif), ("webp", others), ("apng", others)):
        with Image.open(f"a.{format}") as image:
            assert image.info.get("loop") == count
    for format in ("mp4", "webm"):
        assert [cells_in(frame, -12, 9) for frame in played(f"a.{format}")] == expected(5) * (
            others or 1
        )


@pytest.mark.parametrize(("size", "stored"), [([1920, 1080], (1080, 1920)), ([101, 75], (76, 102))])
def test_video_is_padded_and_never_rescaled(size, stored):
    lifegen.render("block", "a.mp4", size=size, generations=1)
    (frame,), (drawn,) = played("a.mp4"), lifegen.frames("block", size=size, generations=1)
    assert frame.shape[:2] == stored
    assert np.array_equal(frame[: size[1], : size[0], 1] < 128, drawn[..., 1] < 128)


@pytest.mark.parametrize("colour", [(255, 0, 0), (0, 255, 0), (0, 0, 255)])
def test_video_has_true_colours(colour):
    config = bare(set(), 0, 9, 0, 9, style={"background": f"#{bytes(colour).hex()}"}, generations=2)
    for path in lifegen.render(config, ["a.mp4", "a.webm"]).paths:
        assert np.abs(next(played(path))[20, 20, :3] - np.array(colour)).max() <= 4


def test_mp4_is_what_browsers_and_quicktime_want():
    lifegen.render(colony(generations=3), "a.mp4")
    probe = subprocess.run(
        [imageio_ffmpeg.get_ffmpeg_exe(), "-i", "a.mp4"], capture_output=True, text=True
    )
    assert re.search(
        r"h264 .*avc1.*yuv420p\(tv, bt709/bt709/iec61966-2-1, progressive\)", probe.stderr
    )
    data = Path("a.mp4").read_bytes()
    assert data.index(b"moov") < data.index(b"mdat")


def find_segment(webm):
    """Return where the contents of a WebM's Segment start, and how long it says they are."""
    start = webm.index(bytes.fromhex("1853806701")) + 12
    return start, int.from_bytes(webm[start - 7 : start], "big")


@pytest.mark.parametrize("loop", [True, 2])
def test_a_webm_ends_with_its_segment(loop):
    lifegen.render(colony(generations=3, output={"loop": loop}), "a.webm")
    assert sum(find_segment(Path("a.webm").read_bytes())) == Path("a.webm").stat().st_size
    ffmpeg = imageio_ffmpeg.get_ffmpeg_exe(), "-loglevel", "warning"
    assert run(*ffmpeg, "-i", "a.webm", "-f", "null", "-").stderr == ""


def test_a_webm_is_up_to_date_unless_it_is_cut_short():
    render = "render", "glider", "-o", "a.webm", "--set", "output.size=32"
    cli(*render)
    cli(*render, "--check")
    write("a.webm", Path("a.webm").read_bytes()[:-1])
    cli(*render, "--check", status=1)


@pytest.mark.parametrize("marker", ["square", "circle"])
@pytest.mark.lowest
def test_svg_and_pdf_are_vectors(marker):
    lifegen.render(colony(generations=1, style={"marker": marker}, pitch=2), ["a.svg", "a.pdf"])
    svg = Path("a.svg").read_text()
    corners = re.findall(r'<use [^>]* x="([\d.]+)" y="([\d.]+)"', svg)
    assert {(-12 + float(x) / 2, 10 - float(y) / 2) for x, y in corners} == oracle.ARTICLE
    assert "<image" not in svg
    assert b"/Subtype /Image" not in Path("a.pdf").read_bytes()


@pytest.mark.parametrize(
    "name", ["new/deep/a.mp4", "run-12:30.mp4", "-x.mp4", "a b%s.mp4", "жизнь.GIF"]
)
def test_awkward_names(name):
    lifegen.render(colony(generations=2), name)
    assert files_under() == [name]
    assert Path(name).stat().st_size > 100


@needs_gifsicle
@pytest.mark.parametrize("name", ["gosper-gun", "pulsar", "glider"])
def test_gifsicle_finds_little_to_save(name):
    lifegen.render(name, "a.gif")
    run("gifsicle", "-O3", "a.gif", "-o", "b.gif")
    assert Path("b.gif").stat().st_size > 0.9 * Path("a.gif").stat().st_size


@needs_chromium
def test_a_browser_plays_a_webm_to_its_end(visit):
    lifegen.render(colony(generations=10), "a.webm")
    page = visit(write("a.html", '<video src="a.webm" autoplay muted></video>'))
    page.wait_for_function("document.querySelector('video').ended")
    assert page.evaluate("document.querySelector('video').duration") == pytest.approx(0.4)


def test_a_gif_with_more_colours_than_a_palette_holds_keeps_each_one_close():
    colours = np.random.default_rng(1).integers(0, 256, (255, 3), np.uint8)
    parts = [
        {"cells": [[n % 20, n // 20]], "color": f"#{colour.tobytes().hex()}"}
        for n, colour in enumerate(colours)
    ]
    config = bare(parts, 0, 19, 0, 14, generations=1)
    lifegen.render(config, "a.gif")
    (shown,), (drawn,) = played("a.gif"), lifegen.frames(config)
    assert np.abs(shown[..., :3] - drawn.astype(int)).max() <= 32
