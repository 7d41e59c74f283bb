"""Sound and chapters."""

import re
import subprocess
import wave
from pathlib import Path

import imageio_ffmpeg
import numpy as np
import pytest

import lifegen
from lifegen import LifegenError
from tests.helpers import cli, seconds_of, write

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


def ffmpeg(path, *output):
    command = [imageio_ffmpeg.get_ffmpeg_exe(), "-i", path, *map(str, output), "-"]
    return subprocess.run(command, capture_output=True, check=True).stdout


def loudness_in(path):
    """Of each tenth of a second, as a share of the tone's."""
    samples = np.frombuffer(ffmpeg(path, "-ac", 1, "-ar", RATE, "-f", "s16le"), "<i2")
    tenths = samples[: len(samples) // 800 * 800].reshape(-1, 800).astype(float)
    return tenths.std(axis=1) * 2**0.5 / 9000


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
    listed = ffmpeg(name, "-f", "ffmetadata").decode()
    found = re.findall(r"TIMEBASE=1/(\d+)\nSTART=(\d+)\n.*\ntitle=(.*)", listed)
    chapters = [(round(int(t) / int(base), 1), re.sub(r"\\(.)", r"\1", s)) for base, t, s in found]
    assert chapters == [*opening, (1, "One; #1 = \\ Жизнь"), (3, "Two")]


def test_another_sound_makes_a_video_stale_and_a_gif_says_that_it_has_none():
    tone(1)
    assert "a.gif has no sound" in cli("render", write("a.yaml", FILM), "-oa.gif", "-oa.mp4").stderr
    tone(1, loudness=5000)
    said = cli("render", "a.yaml", "-oa.gif", "-oa.mp4", "--check", status=1).stderr
    assert said.splitlines() == ["a.gif is up to date", "a.mp4 is stale"]


@pytest.mark.parametrize("content", [b"", b"not a sound"])
def test_an_unreadable_sound_is_reported_with_its_line(content):
    write("tone.wav", content)
    with pytest.raises(LifegenError, match=r"a.yaml:1:.*cannot read any sound from tone.wav"):
        lifegen.render(write("a.yaml", FILM), "a.mp4")
    assert not Path("a.mp4").exists()
