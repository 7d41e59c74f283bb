"""Subtitles, from `says` to files, tracks and pictures."""

import random
import re
from fractions import Fraction
from itertools import pairwise
from pathlib import Path

import numpy as np
import pysubs2
import pytest

import lifegen
from lifegen import LifegenError
from lifegen.base.subtitles import WORD_JOINER
from lifegen.config.themes import describe_themes
from lifegen.plan.narration import spread_words
from tests.helpers import cli, picture, played, write
from tests.sound import ffmpeg, write_tones

FILM = """\
output: {size: [320, 180], fps: 10, subtitles: film.vtt}
scenes:
  - {card: " ", duration: 1, says: Hello.}
  - {colony: block, speed: 0, voice: voice.wav, says: A block never changes., fade: 0.5}
  - {duration: 2, says: scene.srt}
"""
LATE_CUE = "WEBVTT\n\n00:08.000 --> 00:09.000\nLater\n"
CUES = [
    (0, 1, "Hello."),
    (1, 2.5, "A block never changes."),
    (3.2, 3.6, "Still."),
    (4, 5, "The end"),
]


@pytest.fixture(autouse=True)
def inputs():
    write_tones("voice.wav", (440, 1.5))
    write("scene.srt", "1\n00:00:00,200 --> 00:00:00,600\nStill.\n")
    write("film.vtt", "WEBVTT\n\n00:04.000 --> 00:09.000\nThe end\n")
    write("a.yaml", FILM)


def cues_in(path):
    """Return the cues of a subtitle file or of a video's track."""
    is_video = Path(path).suffix not in (".srt", ".vtt")
    text = ffmpeg(path, "-f", "webvtt").decode() if is_video else Path(path).read_text("utf-8")
    events = pysubs2.SSAFile.from_string(text)
    return [(event.start / 1000, event.end / 1000, event.plaintext) for event in events]


def has_subtitle_track(path):
    return b"#media_type 1: subtitle" in ffmpeg(
        path, "-map", "0:v", "-map", "0:s?", "-c", "copy", "-f", "framecrc"
    )


def frames_with_a_subtitle(frames):
    """Return the numbers of the frames that have a dark box at the foot of a white picture."""
    return [n for n, frame in enumerate(frames) if frame[168, 155:165, :3].max() < 110]


@pytest.mark.lowest
@pytest.mark.parametrize("name", ["a.srt", "a.vtt", "a.mp4", "a.webm", "a.mov"])
def test_all_the_cues_are_on_the_films_clock(name):
    assert lifegen.render("a.yaml", name).warnings == []
    assert [(round(a, 1), round(b, 1), text) for a, b, text in cues_in(name)] == CUES


def test_one_scene_has_the_cues_that_it_has_in_the_film():
    lifegen.render("a.yaml", ["a.srt", "a.mp4"], scene=3)
    assert cues_in("a.srt") == cues_in("a.mp4") == [(0.2, 0.6, "Still."), (1, 2, "The end")]


def test_cues_wait_for_a_hold_and_come_again_in_each_play():
    lifegen.render("a.yaml", ["a.srt", "a.mp4"], hold=[1, 0], loop=2, subtitles=None)
    once = [(0, 2, "Hello."), (2, 3.5, "A block never changes."), (4.2, 4.6, "Still.")]
    twice = [*once, *((start + 6, end + 6, text) for start, end, text in once)]
    assert cues_in("a.srt") == cues_in("a.mp4") == twice


@pytest.mark.parametrize("name", ["a.gif", "a.webp", "a.apng", "a.mp4", "a.webm"])
@pytest.mark.parametrize("burn", [False, True])
def test_cues_are_drawn_when_asked_for_or_when_there_is_no_track_for_them(name, burn):
    lifegen.render("a.yaml", name, burn_subtitles=burn, plot_range=30)
    is_video = name in ("a.mp4", "a.webm")
    expected = [*range(25), *range(32, 36), *range(40, 50)] if burn or not is_video else []
    assert frames_with_a_subtitle(played(name, fps=10)) == expected
    assert not is_video or has_subtitle_track(name) != burn


def draw_with_cue(text, **keys):
    """Return the first frame of a soup that fills the plot, with a subtitle over its time."""
    write("cue.vtt", f"WEBVTT\n\n00:00.000 --> 00:09.000\n{text}\n" if text else LATE_CUE)
    soup = {"colony": {"soup": {"size": [60, 60], "seed": 1}}, "generations": 1, "plot_range": 12}
    return picture(soup, subtitles="cue.vtt", burn_subtitles=True, **keys)


@pytest.mark.parametrize("size", [[320, 180], [180, 320], 240])
@pytest.mark.parametrize(
    "keys",
    [
        *({"theme": theme} for theme in describe_themes()),
        {"panels": [{}, {}]},
        {"panels": [{}, {}], "theme": "cinema"},
        {"overlay": True},
        {"ticks": True},
        {"caption": None, "graph": False},
    ],
)
def test_a_drawn_cue_covers_nothing(size, keys):
    keys = {"size": size, "caption": "A soup", "graph": True} | keys
    without = draw_with_cue("", **keys)
    drawn = draw_with_cue("Five more cells arrive\nevery thirty generations.", **keys)
    rows = np.flatnonzero((drawn != without).any(axis=(1, 2)))
    assert len(rows) > 12
    assert (without[rows[0] :] == without[-1, 0]).all()


def test_a_drawn_cue_keeps_clear_of_a_card_and_of_a_phones_controls():
    def draw(says):
        card = {"card": "Word " * 60, "subtitle": "word " * 99, "says": says}
        return picture({"scenes": [card]}, size=[180, 320], burn_subtitles=True, text_color="red")

    drawn = draw("Five more cells arrive every thirty generations.")
    is_red = (np.ptp(drawn, axis=2) > 100).any(axis=1)
    is_dark = (drawn.max(axis=2) < 110).any(axis=1)
    assert np.flatnonzero(is_red).max() < np.flatnonzero(is_dark).min()
    assert np.flatnonzero(is_dark).max() < 0.8 * 320


@pytest.mark.parametrize("first", [0, 10])
def test_a_drawn_cue_is_whole_throughout_a_cross_fade(first):
    scene = {"colony": "block", "duration": 1, "fade": 0.5}
    scenes = [scene | {"says": "The first."}, scene | {"says": "And then the second."}]
    frames = list(lifegen.frames({"scenes": scenes}, size=[320, 180], fps=10, burn_subtitles=True))
    assert not np.array_equal(frames[4][150:], frames[14][150:])
    for frame in frames[first : first + 9]:
        assert np.array_equal(frame[150:], frames[first + 9][150:])


def test_a_video_with_a_track_keeps_no_room_for_its_cues():
    spoken, silent = (
        picture({"scenes": [{"colony": "glider", "duration": 1, **keys}]}, size=160)
        for keys in ({"says": "A glider."}, {})
    )
    assert np.array_equal(spoken, silent)


@pytest.mark.parametrize("name", ["a.srt", "a.mp4", "a.mov"])
def test_words_that_look_like_markup_stay_words(name):
    words = r"<b>x</b> {\an8} C:\New & $y$"
    lifegen.render({"scenes": [{"card": "A", "says": words}]}, name, size=[64, 48])
    assert words.encode() in Path(name).read_bytes().replace(WORD_JOINER.encode(), b"")


def test_overlapping_cues_are_shown_together_in_mp4():
    write("film.vtt", "WEBVTT\n\n00:00.500 --> 00:00.800\n[music]\n")
    lifegen.render("a.yaml", "a.mp4")
    assert cues_in("a.mp4")[:3] == [
        (0, 0.5, "Hello."),
        (0.5, 0.8, "Hello.\n[music]"),
        (0.8, 1, "Hello."),
    ]


def test_words_are_cut_at_sentences_and_then_at_clauses():
    text = (
        "Dr. Conway chose the rules in 1970. A cell with fewer than two live neighbours dies, "
        "as if it were lonely, and one with more than three dies too."
    )
    assert [cue.text for cue in spread_words(text, Fraction(9), 42)] == [
        "Dr. Conway chose the rules in 1970.",
        "A cell with fewer than\ntwo live neighbours dies,",
        "as if it were lonely,\nand one with more than three dies too.",
    ]


@pytest.mark.parametrize("seed", range(20))
def test_any_words_fill_their_time_in_cues_of_two_short_lines(seed):
    generator = random.Random(seed)
    words = ["a ", "glider ", "moves, ", "stops. ", "B3/S23\n", "生命游戏", "很好。", 60 * "x"]
    text = "".join(generator.choices(words, k=generator.randint(1, 80)))
    cues = spread_words(text, Fraction(7), 42)
    assert re.sub(r"\s", "", "".join(cue.text for cue in cues)) == re.sub(r"\s", "", text)
    assert (cues[0].start, cues[-1].end) == (0, 7)
    assert all(first.start < first.end == second.start for first, second in pairwise(cues))
    for cue in cues:
        lines = cue.text.split("\n")
        assert len(lines) <= 2
        assert max(len(line.encode("gb2312")) for line in lines) <= 42


@pytest.mark.parametrize("changed", ["scene.srt", "film.vtt"])
def test_a_changed_subtitle_file_makes_the_outputs_stale(changed):
    outputs = ["-oa.srt", "-oa.gif"]
    cli("render", "a.yaml", *outputs)
    write("a.srt", Path("a.srt").read_bytes().replace(b"\n", b"\r\n"))  # as git may check it out
    cli("render", "a.yaml", *outputs, "--check")
    write(changed, Path(changed).read_text().replace("l", "L").replace("end", "End"))
    said = cli("render", "a.yaml", *outputs, "--check", status=1).stderr
    assert said.splitlines() == ["a.srt is stale", "a.gif is stale"]


def test_an_input_is_never_overwritten_and_subtitles_have_no_dark_twin():
    with pytest.raises(LifegenError, match=r"scene.srt is an input"):
        lifegen.render("a.yaml", "scene.srt")
    paths = lifegen.render("a.yaml", ["a.png", "a.srt"], dark=True).paths
    assert list(map(str, paths)) == ["a.png", "a.srt", "a-dark.png"]


def test_cues_that_are_never_shown_get_a_warning():
    write("late.srt", "1\n00:09:00,000 --> 00:09:01,000\nLate\n")
    settings = {"duration": 2, "subtitles": "late.srt", "size": 64}
    assert lifegen.render("glider", "a.png", **settings).warnings == []
    assert lifegen.render("glider", "a.gif", **settings).warnings == [
        "1 subtitle is left out, for starting after the film ends at 2.0 s",
    ]


@pytest.mark.parametrize(
    ("name", "content", "message"),
    [
        ("scene.srt", "1\n00:00:01,000 -> 2\nx\n", r"^scene.srt:2:1: expected a cue's times"),
        ("film.vtt", "WEBVTT\n\n00:04.000 --> 00:01.000\nx\n", r"^film.vtt:3:1: this cue ends"),
        ("scene.srt", b"\0\1\2", r"^scene.srt: this is a binary file"),
        ("a.yaml", FILM.replace("scene.srt", "no.srt"), r"^a.yaml:5:\d+: says: there is no file"),
        ("a.yaml", FILM.replace("scene.srt", "a.yaml"), r"^a.yaml:1:1: .*expected a cue's times"),
    ],
    ids=range(5),
)
def test_a_broken_subtitle_file_is_reported_before_anything_is_written(name, content, message):
    write(name, content)
    with pytest.raises(LifegenError, match=message):
        lifegen.load_config("a.yaml")
