"""Voices and tracks. Each is a tone of its own pitch, which is found again by decoding."""

import os
import random
import shutil
import sys
from functools import partial
from pathlib import Path

import imageio_ffmpeg
import numpy as np
import pytest

import lifegen
from lifegen import LifegenError
from lifegen.batch.jobs import Job, run_job
from lifegen.config.export import make_standalone_config
from lifegen.config.targets import targets_of
from lifegen.workers.cluster import pack_task, unpack_task
from tests.helpers import cli, files_under, needs_posix, seconds_of, write
from tests.planning import plan_source
from tests.sound import ffmpeg, loudness_of, samples_in, times_of, write_tones

MUSIC, FIRST, SECOND = 300, 700, 1100  # hertz
FILM = """\
output:
  size: [64, 48]
  fps: 10
  audio: [{file: music.wav, loop: true, duck: true}]
scenes:
  - {card: Hello, duration: 1}
  - {colony: glider, speed: 4, voice: first.wav}
  - {duration: 2}
  - {voice: second.wav, duration: 3}
"""


@pytest.fixture(autouse=True)
def recordings():
    write_tones("music.wav", (MUSIC, 1))
    write_tones("first.wav", (FIRST, 1.5))
    write_tones("second.wav", (SECOND, 1))


def render(*scenes, name="a.mov", **output):
    """Render scenes of a glider. A `.mov` keeps the sound exactly."""
    config = {"colony": "glider", "scenes": list(scenes or [{"duration": 4, "speed": 0}])}
    return lifegen.render(config, name, **{"size": [32, 32], "fps": 10} | output)


@pytest.mark.lowest
@pytest.mark.parametrize("name", ["a.mp4", "a.webm", "a.mov"])
def test_each_voice_starts_with_its_scene_and_the_music_goes_down_under_it(name):
    result = lifegen.render(write("a.yaml", FILM), name)
    assert (seconds_of(name), result.warnings) == (8, [])
    assert np.allclose(times_of(name, FIRST), [[1, 2.5]], atol=0.021)
    assert np.allclose(times_of(name, SECOND), [[5, 6]], atol=0.021)
    assert loudness_of(name, FIRST)[11:24] == pytest.approx(1, abs=0.08)
    music = loudness_of(name, MUSIC)
    assert np.r_[music[1:8], music[29:48], music[64:70]] == pytest.approx(1, abs=0.08)
    assert np.r_[music[10:25], music[50:60]] == pytest.approx(0.25, abs=0.04)
    assert music[-1] < 0.15


@pytest.mark.parametrize(
    ("keys", "seconds", "last_generation"),
    [
        ({"speed": 4}, 2, 7),
        ({"generations": 40}, 2, 38),
        ({"step": 3}, 2, 57),
        ({"speed": 0}, 2, 0),
        ({"duration": 3, "speed": 1}, 3, 2),
        ({"generations": 6, "speed": 2}, 3, 5),
        ({"card": "Hello"}, 2, None),
    ],
)
def test_a_voice_sets_the_length_of_a_scene_that_has_none(keys, seconds, last_generation):
    config = {"colony": "glider", "scenes": [{"voice": "first.wav", **keys}]}
    plan = plan_source(config, fps=10)
    assert (plan.duration, plan.generation_at(plan.frames - 1)) == (seconds, last_generation)
    exported = make_standalone_config(lifegen.load_config(config, fps=10), "")
    copy = plan_source(write("copy.yaml", exported))
    assert "voice" not in exported
    assert (copy.duration, copy.generation_at(plan.frames - 1)) == (seconds, last_generation)


def test_a_voice_that_outlasts_its_scene_plays_on_with_a_warning():
    scenes = {"voice": "first.wav", "duration": 1}, {"voice": "second.wav", "duration": 0.8}
    assert render(*scenes).warnings == [
        "scene 1: its voice, first.wav, lasts 1.5 s and the scene 1.0 s, "
        "so it plays on into the next",
        "scene 2: its voice, second.wav, lasts 1.0 s and the scene 0.8 s, "
        "so it is cut off where the film ends",
    ]
    assert (times_of("a.mov", FIRST), times_of("a.mov", SECOND)) == ([[0, 1.5]], [[1, 1.8]])


def test_a_track_has_its_start_its_skip_and_its_volume():
    write_tones("two.wav", (FIRST, 1), (SECOND, 1))
    render(audio=[{"file": "two.wav", "at": "0:01", "skip": 0.6, "volume": 0.7}, "music.wav"])
    heard = [times_of("a.mov", pitch) for pitch in (MUSIC, FIRST, SECOND)]
    assert heard == [[[0, 1]], [[1, 1.4]], [[1.4, 2.4]]]
    assert loudness_of("a.mov", SECOND)[14:24] == pytest.approx(0.7, abs=0.01)
    assert len(samples_in("a.mov")) == 4 * 8000


def test_a_loop_repeats_what_is_not_skipped():
    write_tones("two.wav", (FIRST, 1), (SECOND, 0.5))
    render(audio={"file": "two.wav", "skip": 0.5, "loop": True, "at": 1, "fade": 0})
    assert times_of("a.mov", FIRST) == [[1, 1.5], [2, 2.5], [3, 3.5]]
    assert times_of("a.mov", SECOND) == [[1.5, 2], [2.5, 3], [3.5, 4]]


@pytest.mark.parametrize(("seconds", "end"), [(2.5, 35), (9, 40)])
def test_a_fade_is_at_both_ends_of_what_is_heard(seconds, end):
    write_tones("long.wav", (MUSIC, seconds))
    render(audio=[{"file": "long.wav", "at": 1, "fade": 1}])
    middles = np.arange(40) + 0.5
    expected = np.minimum(middles - 10, end - middles).clip(0, 10) / 10
    assert loudness_of("a.mov", MUSIC) == pytest.approx(expected, abs=0.01)


@pytest.mark.parametrize("name", ["a.mp4", "a.webm", "a.mov"])
def test_the_mix_never_clips(name):
    write_tones("loud.wav", (MUSIC, 4), loudness=1)
    render(name=name, audio=3 * [{"file": "loud.wav", "volume": 2}])
    assert 0.7 < np.abs(samples_in(name, rate=48_000)).max() < 1
    assert loudness_of(name, 3 * MUSIC)[2:].max() < 0.05  # Clipping would add this overtone.


def test_mono_and_stereo_at_any_rate_keep_their_loudness():
    write_tones("wide.wav", (MUSIC, 4), channels=2, rate=44_100)
    render({"voice": "first.wav", "duration": 4}, audio={"file": "wide.wav", "duck": True})
    assert loudness_of("a.mov", FIRST)[:15] == pytest.approx(1, abs=0.01)
    assert loudness_of("a.mov", MUSIC)[[5, 25]] == pytest.approx([0.25, 1], abs=0.01)


def test_voices_come_again_in_each_play_and_wait_for_a_hold():
    write_tones("long.wav", (MUSIC, 9))
    scenes = {"duration": 1}, {"voice": "second.wav"}
    render(*scenes, loop=2, hold=[0.5, 1], audio={"file": "long.wav", "duck": True, "fade": 0})
    assert times_of("a.mov", SECOND) == [[1.5, 2.5], [5.5, 6.5]]
    assert loudness_of("a.mov", MUSIC)[[5, 20, 40, 60, 75]] == pytest.approx(
        [1, 0.25, 1, 0.25, 1], abs=0.01
    )


@pytest.mark.parametrize("seed", range(6))
def test_one_scene_has_the_sound_that_it_has_in_the_film(seed):
    choose = random.Random(seed).choice
    write_tones("tune.wav", (MUSIC, 0.7), (MUSIC + 100, 0.6), (0, 0.2))
    lengths = [choose([0.6, 1, 2]) for _ in range(4)]
    scenes = [
        {"duration": n, "speed": 0, "voice": choose([None, "first.wav", "second.wav"])}
        for n in lengths
    ]
    track = {"file": "tune.wav", "loop": choose([True, False]), "duck": True}
    track |= {"at": choose([0, 1.3]), "skip": choose([0, 0.4]), "fade": choose([None, 0.5])}
    audio = choose([[track], [track, {"file": "music.wav", "at": 2}]])
    render(*scenes, name="whole.mov", audio=audio)
    parts = []
    for number in range(1, 5):
        render(*scenes, audio=audio, scene=number)
        parts.append(samples_in("a.mov", rate=48_000))
    whole = samples_in("whole.mov", rate=48_000)
    assert whole.std() > 0.05
    assert np.abs(np.concatenate(parts) - whole).max() < 0.01


@needs_posix
def test_many_voices_stay_in_step_and_need_few_open_files():
    import resource

    write_tones("short.wav", (FIRST, 0.1), rate=44_100)
    scenes = 100 * "- {voice: short.wav, duration: 0.2, speed: 0}\n"
    write("a.yaml", "colony: glider\noutput: {size: [32, 32], fps: 10}\nscenes:\n" + scenes)
    few_files = partial(resource.setrlimit, resource.RLIMIT_NOFILE, (40, 40))
    cli("render", "a.yaml", "-oa.mov", preexec_fn=few_files)
    assert np.allclose(times_of("a.mov", FIRST), [[n / 5, n / 5 + 0.1] for n in range(100)])


ID3V1 = b"TAG".ljust(128, b"\0")
LYRICS3 = b"LYRICSBEGININD0000210LYR00900" + 100 * b"la la la " + b"000929LYRICS200"


@pytest.mark.parametrize(
    ("spoil", "seconds"),
    [
        pytest.param(lambda mp3: mp3 + mp3, 4, id="joined"),
        pytest.param(lambda mp3: mp3 + bytes(5000), 2, id="padded"),
        pytest.param(lambda mp3: mp3 + LYRICS3 + ID3V1, 2, id="lyrics"),
        pytest.param(lambda mp3: mp3[:3000] + 300 * b"U" + mp3[3300:], 2, id="damaged"),
    ],
)
def test_an_untidy_mp3_plays_as_it_does_in_ffmpeg(spoil, seconds):
    write_tones("tone.wav", (FIRST, 2), rate=44_100)
    write("a.mp3", spoil(ffmpeg("tone.wav", "-f", "mp3")))
    in_ffmpeg = times_of("a.mp3", FIRST)
    assert in_ffmpeg[-1][1] == pytest.approx(seconds, abs=0.2)
    for scene, audio in [({"voice": "a.mp3"}, None), ({}, "a.mp3")]:
        render({"duration": 6, "speed": 0} | scene, audio=audio)
        # An older ffmpeg leaves a gap for what is damaged, which lifegen fills with silence.
        assert np.allclose(times_of("a.mov", FIRST), in_ffmpeg, atol=0.12)


def test_surround_sound_becomes_stereo_without_clipping():
    write_tones("six.wav", (MUSIC, 4), loudness=0.8, channels=6)
    render(audio="six.wav")
    assert np.abs(samples_in("a.mov", rate=48_000)).max() == pytest.approx(0.8, abs=0.02)
    assert loudness_of("a.mov", 3 * MUSIC).max() < 0.01  # Clipping would add this overtone.


def test_a_sound_is_heard_sample_for_sample_from_its_start():
    write_tones("exact.wav", (FIRST, 1), rate=48_000)
    render(audio="exact.wav")
    given, heard = (samples_in(name, rate=48_000) for name in ("exact.wav", "a.mov"))
    assert np.abs(heard[:48_000] - given).max() < 0.001


def test_a_loud_file_on_its_own_does_not_clip_in_a_lossy_codec():
    write_tones("loud.wav", (MUSIC, 4), loudness=1)
    render(name="a.mp4", audio="loud.wav")
    assert 0.7 < np.abs(samples_in("a.mp4", rate=48_000)).max() < 1


@needs_posix
def test_an_ffmpeg_that_cannot_encode_the_sound_is_refused_before_any_frame(monkeypatch):
    real = imageio_ffmpeg.get_ffmpeg_exe()
    without_opus = f"""#!{sys.executable}
import os, sys
if "rawvideo" in sys.argv:
    open("was-sent-frames", "w")
os.execv({real!r}, [word.replace("libopus", "absent") for word in sys.argv])
"""
    write("ffmpeg", without_opus).chmod(0o755)
    monkeypatch.setenv("IMAGEIO_FFMPEG_EXE", str(Path("ffmpeg").absolute()))
    with pytest.raises(LifegenError, match=r"cannot write a\.webm: .*Unknown encoder 'absent'"):
        render(name="a.webm", audio="music.wav")
    assert files_under() == ["ffmpeg", "first.wav", "music.wav", "second.wav"]


def test_a_files_name_may_have_any_of_ffmpegs_special_characters():
    name = "it's [a], b;=%d é.wav" if os.name == "nt" else " it's: [a], b;=\\ %d é\".wav"
    shutil.copy("first.wav", name)
    render({"voice": Path(name)})
    assert times_of("a.mov", FIRST) == [[0, 1.5]]


def test_a_track_is_changed_from_the_command_line():
    film = FILM.replace("[{file: music.wav, loop: true, duck: true}]", "music.wav")
    cli("render", write("a.yaml", film), "-oa.mov", "--set", "output.audio.1.volume=0.5")
    assert loudness_of("a.mov", MUSIC)[5] == pytest.approx(0.5, abs=0.01)


def test_each_sound_is_an_input_and_counts_in_the_fingerprint():
    lifegen.render(write("a.yaml", FILM), "a.mp4")
    for changed in map(Path, ["music.wav", "first.wav"]):
        original = changed.read_bytes()
        write_tones(changed, (500, 1.5))
        assert "stale" in cli("render", "a.yaml", "-oa.mp4", "--check", status=1).stderr
        write(changed, original)
    cli("render", "a.yaml", "-oa.mp4", "--check")


def test_a_packed_job_needs_none_of_the_users_files():
    config = lifegen.load_config(write("a.yaml", FILM), path="a.mov")
    packed = pack_task(Job(config, targets_of(config)))
    for name in ("music.wav", "first.wav", "second.wav"):
        Path(name).unlink()
    Path("inputs").mkdir()
    outcome = run_job(unpack_task(packed, Path("inputs").absolute()), Path("scratch"))
    assert outcome.error is None
    assert times_of("scratch/0/a.mov", SECOND) == [[5, 6]]


@pytest.mark.parametrize(
    ("old", "new", "message"),
    [
        ("first.wav", "frist.wav", r"a.yaml:7:.*voice: there is no file.*did you mean 'first.wav'"),
        ("first.wav", "a.yaml", r"a.yaml:7:.*voice: ffmpeg cannot read any sound from a.yaml"),
        ("file: music.wav", "file: no.wav", r"a.yaml:4:\d+: output.audio: file: there is no file"),
        ("file: music.wav, ", "", r"a.yaml:4:.*'file' is required"),
        ("loop: true", "volume: -1", r"a.yaml:4:.*volume: expected a number from 0 to 100"),
        ("loop: true", "volum: 1", r"a.yaml:4:.*did you mean 'volume'"),
        ("loop: true", "skip: 2", r"a.yaml:4:.*`skip` \(2 s\) leaves nothing of music.wav"),
        ("[{", "[" + 100 * "music.wav, " + "{", r"a.yaml:4:.*there are 101, and the limit is 100"),
        ("  - {duration: 2}\n", 499 * "  - {voice: first.wav}\n", r"a.yaml:507:.*limit is 500"),
    ],
    ids=lambda text: text[:20],
)
def test_a_mistake_is_reported_with_its_line(old, new, message):
    with pytest.raises(LifegenError, match=message):
        lifegen.render(write("a.yaml", FILM.replace(old, new)), "a.mp4")
    assert not Path("a.mp4").exists()


def test_a_scene_with_only_a_voice_plays_again_after_a_pause():
    scenes = [{"speed": 4, "duration": 1}, {"speed": 0, "duration": 1}, {"voice": "first.wav"}]
    last_panel = plan_source({"colony": "glider", "scenes": scenes}).panels[-1]
    assert (last_panel.timeline.start, last_panel.timeline.last) == (4, 11)


@pytest.mark.parametrize(
    ("keys", "message"),
    [
        ({"duck": True}, "never ducks, as no scene has a `voice`"),
        ({"volume": 40}, "is 40 times as loud; for 40%, write 0.4"),
        ({"at": 5}, "is never heard, as it starts at 5.0 s and the film ends at 4.0 s"),
    ],
)
def test_a_track_that_is_probably_a_mistake_gets_a_message(keys, message):
    result = render({"duration": 4, "speed": 1}, audio=[{"file": "music.wav", **keys}])
    assert [*result.notes, *result.warnings] == [f"output.audio: music.wav {message}"]


def test_a_table_gets_no_note_about_sound():
    write_tones("a.wav", (440, 1))
    notes = lifegen.render("block", ["a.csv", "a.gif"], audio="a.wav", duration=1, size=32).notes
    assert [note.split()[0] for note in notes if "has no sound" in note] == ["a.gif"]
