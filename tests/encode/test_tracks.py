"""A lone sound file, and chapters."""

import re
import wave
from pathlib import Path

import imageio_ffmpeg
import numpy as np
import pytest

import lifegen
from lifegen import LifegenError
from tests.helpers import cli, run, seconds_of, write
from tests.sound import ffmpeg

RATE = 8000
FILM = """\
output: {size: [64, 48], audio: tone.wav}
scenes:
  - {card: Hello, duration: 1}
  - {name: "One; #1 = \\\\ Жизнь", colony: glider, duration: 1}
  - {duration: 1}
  - {name: Two, duration: 1}
"""


def tone(seconds, loudness=9000):
    samples = loudness * np.sin(np.arange(seconds * RATE) * 2 * np.pi * 440 / RATE)
    with wave.open("tone.wav", "wb") as file:
        file.setparams((1, 2, RATE, 0, "NONE", ""))
        file.writeframes(samples.astype("<i2").tobytes())


def loudness_in(path):
    """Of each tenth of a second, as a share of the tone's."""
    samples = np.frombuffer(ffmpeg(path, "-ac", 1, "-ar", RATE, "-f", "s16le"), "<i2")
    tenths = samples[: len(samples) // 800 * 800].reshape(-1, 800).astype(float)
    return tenths.std(axis=1) * 2**0.5 / 9000


def chapters_in(path):
    """Return each chapter's start and end in seconds, and its title."""
    listed = ffmpeg(path, "-f", "ffmetadata").decode()
    found = re.findall(r"TIMEBASE=1/(\d+)\nSTART=(\d+)\nEND=(\d+)\ntitle=(.*)", listed)
    return [
        (*(round(int(time) / int(base), 1) for time in times), re.sub(r"\\(.)", r"\1", title))
        for base, *times, title in found
    ]


@pytest.mark.parametrize("name", ["a.mp4", "a.webm"])
def test_a_long_sound_is_cut_with_a_fade_and_a_short_one_is_followed_by_silence(name):
    tone(9)
    lifegen.render(write("a.yaml", FILM), name)
    long = loudness_in(name)
    assert (len(long), seconds_of(name)) == (40, 4)
    assert long[1:29].min() > 0.9 > 0.15 > long[-1]
    tone(2)
    lifegen.render("a.yaml", name)
    short = loudness_in(name)
    assert (len(short), seconds_of(name)) == (40, 4)
    assert short[1:19].min() > 0.9 > 0.02 > short[21:].max()


@pytest.mark.parametrize(("name", "opening"), [("a.mp4", [(0, "Hello")]), ("a.webm", [])])
def test_named_scenes_are_chapters(name, opening):
    tone(1)
    lifegen.render(write("a.yaml", FILM), name)
    chapters = [(start, title) for start, _, title in chapters_in(name)]
    assert chapters == [*opening, (1, "One; #1 = \\ Жизнь"), (3, "Two")]


def test_another_sound_makes_a_video_stale_and_a_gif_says_that_it_has_none():
    tone(1)
    assert "a.gif has no sound" in cli("render", write("a.yaml", FILM), "-oa.gif", "-oa.mp4").stderr
    tone(1, loudness=5000)
    said = cli("render", "a.yaml", "-oa.gif", "-oa.mp4", "--check", status=1).stderr
    assert [line for line in said.splitlines() if "stale" in line] == ["a.mp4 is stale"]


@pytest.mark.parametrize("content", [b"", b"not a sound", b"P1 1 1 0"])
def test_an_unreadable_sound_is_reported_with_its_line(content):
    write("tone.wav", content)
    with pytest.raises(LifegenError, match=r"a.yaml:1:.*cannot read any sound from tone.wav"):
        lifegen.render(write("a.yaml", FILM), "a.mp4")
    assert not Path("a.mp4").exists()


@pytest.mark.parametrize("name", ["a.mp4", "a.webm"])
def test_a_gap_in_a_sounds_timestamps_is_kept_as_silence(name):
    tone(3)
    delay_all_but_the_first_second = "asetpts=PTS+gte(T\\,1)/TB"
    filters = f"asetnsamples=80,{delay_all_but_the_first_second}"
    run(
        imageio_ffmpeg.get_ffmpeg_exe(),
        "-i",
        "tone.wav",
        "-af",
        filters,
        "-c:a",
        "libopus",
        "gap.mka",
    )
    result = lifegen.render(write("a.yaml", FILM.replace("tone.wav", "gap.mka")), name)
    loudness = loudness_in(name)
    assert min(*loudness[1:9], *loudness[21:29]) > 0.9 > 0.02 > loudness[11:19].max()
    assert "output.audio" not in "".join(result.notes)


@pytest.mark.parametrize(
    ("seconds", "settings", "ending"),
    [
        (9, {}, "4.0 s and output.audio lasts 9.0 s, so the last 5.0 s of the sound are cut"),
        (2, {}, "4.0 s and output.audio lasts 2.0 s, so the last 2.0 s are silent"),
        (4, {}, None),
        (9, {"audio": {"file": "tone.wav", "fade": 1}}, None),
        (8, {"loop": 2}, None),
        (4, {"loop": 2}, "8.0 s and output.audio lasts 4.0 s, so the last 4.0 s are silent"),
        (7, {"hold": [1, 2]}, None),
        (4, {"scene": 2}, None),
        (
            2,
            {"scene": 4, "hold": [0, 1]},
            "2.0 s, from 3.0 s into the film, and output.audio lasts 2.0 s, so the video is silent",
        ),
    ],
)
def test_a_sound_of_another_length_gets_a_note(seconds, settings, ending):
    tone(seconds)
    notes = lifegen.render(write("a.yaml", FILM), "a.webm", fps=5, **settings).notes
    about_sound = [note for note in notes if "output.audio" in note]
    assert about_sound == ([f"a.webm lasts {ending}"] if ending else [])


@pytest.mark.parametrize("name", ["a.mp4", "a.webm"])
def test_the_chapters_come_again_in_each_play(name):
    tone(1)
    lifegen.render(write("a.yaml", FILM), name, loop=2)
    assert [each for each in chapters_in(name) if each[2] == "Two"] == [
        (3, 4, "Two"),
        (7, 8, "Two"),
    ]


def test_a_long_title_is_cut_between_characters_in_mp4_only():
    tone(1)
    lifegen.render(write("a.yaml", FILM.replace("Two", 200 * "Ж")), ["a.mp4", "a.webm"])
    assert [chapters_in(name)[-1][2] for name in ("a.mp4", "a.webm")] == [127 * "Ж", 200 * "Ж"]
    assert b"\xfe" + 127 * "Ж".encode() in Path("a.mp4").read_bytes()  # its length, then itself


@pytest.mark.parametrize("name", ["a.mp4", "a.webm"])
def test_max_size_trades_the_sounds_bitrate(name):
    tone(4)
    notes = lifegen.render(write("a.yaml", FILM), name, max_size="25KB").notes
    assert 12_000 < Path(name).stat().st_size <= 25_000
    assert re.search(r"with a lower bitrate for the sound \(\d+ kbit/s\)$", notes[-1])
    assert loudness_in(name)[1:29].mean() > 0.9


def test_the_note_on_a_sounds_length_counts_the_repeats_of_a_short_loop():
    tone(20)
    (note,) = lifegen.render("blinker", "a.mp4", audio=["tone.wav"], size=32).notes[-1:]
    assert note.startswith(f"a.mp4 lasts {seconds_of('a.mp4'):.1f} s and output.audio lasts 20.0 s")


def test_a_chapters_title_may_end_with_a_backslash():
    tone(1)
    lifegen.render(write("a.yaml", FILM.replace("Жизнь", "\\\\")), "a.webm")
    assert [title.strip() for *_, title in chapters_in("a.webm")] == ["One; #1 = \\ \\", "Two"]


@pytest.mark.parametrize(
    ("audio", "message"),
    [("tone.wav", "any sound from tone.wav: it has none"), (True, "the path of an audio file")],
)
def test_an_empty_recording_or_what_is_no_path_is_refused(audio, message):
    tone(0)
    with pytest.raises(LifegenError, match=message):
        lifegen.render("block", "a.mp4", audio=audio)
