"""An animation lasts as long as it was asked to, and shows each generation for the same time."""

from fractions import Fraction

import pytest
from hypothesis import given
from hypothesis import strategies as st

import lifegen
from lifegen.config.schema.pace import choose_fps
from tests import oracle
from tests.helpers import bare, cells_in, played, seconds_of, stored_frames

R_PENTOMINO = {(1, 0), (2, 0), (0, -1), (1, -1), (1, -2)}


def config_of(fps="auto", **pace):
    return bare(R_PENTOMINO, -20, 20, -20, 20, output={"fps": fps}, **pace)


@pytest.mark.parametrize(("suffix", "fps"), [("gif", 60), ("webp", 120), ("apng", 120)])
def test_a_duration_is_kept_at_a_rate_that_browsers_cannot_play(suffix, fps):
    result = lifegen.render(config_of(fps, duration=2, speed=10), f"a.{suffix}")
    assert seconds_of(f"a.{suffix}") == 2
    assert result.warnings == []
    shown = [cells_in(frame, -20, 20) for frame in played(f"a.{suffix}", fps=10)]
    assert shown == [oracle.run(R_PENTOMINO, generation) for generation in range(20)]


@pytest.mark.parametrize("pace", [{"generations": 60}, {"generations": 120, "step": 2}])
def test_a_film_at_60_fps_keeps_its_length_and_its_subtitles_in_a_gif(pace):
    scenes = [pace, {"duration": 0.5, "says": "Carried on."}, {"card": "End", "duration": 0.5}]
    result = lifegen.render(config_of(60, scenes=scenes), ["a.gif", "a.mp4", "a.srt"])
    assert seconds_of("a.gif") == seconds_of("a.mp4") == 2
    assert min(delay for _, delay in stored_frames("a.gif")) == 20
    assert "00:00:01,000 --> 00:00:01,500" in result.paths[2].read_text("utf-8")


@pytest.mark.parametrize(
    ("pace", "delay"),
    [
        ({"speed": 20, "generations": 30}, 50),
        ({"speed": 10, "duration": 2}, 100),
        ({"speed": 2, "generations": 4}, 500),
        ({"generations": 40, "duration": 2}, 50),
    ],
)
def test_a_clips_generations_each_last_the_same_time(pace, delay):
    lifegen.render(config_of(**pace), "a.gif")
    assert {milliseconds for _, milliseconds in stored_frames("a.gif")} == {delay}


@pytest.mark.parametrize("pace", [{"speed": 20}, {"duration": 1.5}])
def test_so_do_those_that_lifegen_chooses(pace):
    lifegen.render("gosper-gun", "a.gif", size=160, **pace)
    assert [milliseconds for _, milliseconds in stored_frames("a.gif")] == 30 * [50]


@given(st.fractions(Fraction(1, 10), 60, max_denominator=10))
def test_the_automatic_rate_is_a_whole_multiple_of_the_speed_if_browsers_can_play_one(speed):
    multiples = [rate for rate in range(20, 51) if rate % speed == 0]
    assert choose_fps(speed) in (multiples or [25])
