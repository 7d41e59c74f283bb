"""`speed`, `duration` and `tween`, in a plain clip."""

import math
from fractions import Fraction
from itertools import pairwise

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

import lifegen
from lifegen import LifegenError, load_config
from lifegen.pipeline.planning import plan_config
from tests import oracle
from tests.helpers import bare, cells_in, played, seconds_of

VIEW = (-15, 20, -20, 15)
STATES = [oracle.within(cells, *VIEW) for cells in oracle.history(oracle.ARTICLE, 200)]


def shown(**keys):
    return [cells_in(f, -15, 15) for f in lifegen.frames(bare(oracle.ARTICLE, *VIEW), **keys)]


def timeline_of(source, **keys):
    return plan_config(load_config(source, size=160, **keys)).panels[0].timeline


@settings(max_examples=25)
@given(
    speed=st.fractions(Fraction(1, 2), 60, max_denominator=4),
    duration=st.fractions(Fraction(1, 5), 2, max_denominator=10),
    fps=st.sampled_from([5, 12, 25, 30]),
    start=st.integers(0, 50),
)
def test_each_frame_shows_the_generation_that_is_due(speed, duration, fps, start):
    due = [start + math.floor(k * speed / fps) for k in range(round(duration * fps))]
    assert shown(speed=speed, duration=duration, fps=fps, start=start) == [STATES[n] for n in due]


@pytest.mark.parametrize(
    "keys",
    [
        {"generations": 10, "speed": 5},
        {"generations": 10, "duration": "2s"},
        {"speed": 5, "duration": "0:02"},
        {"generations": 10, "speed": 5, "duration": 2},
    ],
)
def test_any_two_give_the_third(keys):
    assert shown(**keys) == [STATES[k // 5] for k in range(50)]


@pytest.mark.parametrize(
    ("keys", "cause"),
    [
        ({"generations": 10, "speed": 5, "duration": 3}, "take 2 s, not 3"),
        ({"step": 2, "speed": 5}, "beside `speed`"),
        ({"step": 2, "duration": 5}, "beside `duration`"),
        ({"speed": 0}, "a pause needs a `duration`"),
        ({"speed": [0, 5]}, "cannot start or end at 0"),
        ({"speed": -1}, "generations a second"),
        ({"duration": "soon"}, "such as 4, 4s or 1:30"),
        ({"duration": 10**6}, "1,000,000 frames"),
    ],
)
def test_a_pace_that_cannot_be_played_is_refused(keys, cause):
    with pytest.raises(LifegenError, match=cause):
        load_config("glider", **keys)


def test_a_ramp_is_geometric_and_covers_its_generations():
    timeline = timeline_of("acorn", generations=3000, speed=[25, 2500], plot_range=50)
    steps = np.diff([float(timeline.elapsed(k)) for k in range(timeline.frames + 1)])
    assert steps.sum() == pytest.approx(3000)
    assert (steps[0], steps[-1]) == pytest.approx((1, 100), rel=0.03)
    assert np.ptp(steps[1:] / steps[:-1]) < 1e-9


@pytest.mark.parametrize("name", ["glider", "pulsar", "gosper-gun"])
def test_a_duration_alone_fits_a_loop_that_closes(name):
    lifegen.render(name, "a.gif", duration=3, size=120)
    assert seconds_of("a.gif") == 3
    timeline = timeline_of(name, duration=3)
    assert (
        timeline.elapsed(timeline.frames) % lifegen.identify(load_config(name).colony).period == 0
    )


def test_a_speed_or_a_duration_alone_plays_the_whole_story():
    assert timeline_of("diehard", duration=2).last == 130
    slow = timeline_of("diehard", speed=10)
    assert (slow.last, slow.fps, slow.step) == (130, 20, Fraction(1, 2))


def test_tweened_cells_grow_and_shrink_late_in_their_generation():
    blinker = bare({(-1, 0), (0, 0), (1, 0)}, -1, 1, -1, 1, 40, {"tween": 0.5})
    lifegen.render(blinker, "a.apng", generations=2, speed=1, fps=20)
    frames = list(played("a.apng", 20))
    born, dying, kept = (
        [(255 - f[40 * row :, 40 * column :, 0][:40, :40]).mean() / 255 for f in frames]
        for row, column in [(0, 1), (1, 0), (1, 1)]
    )
    assert (born[:11], dying[:11], set(kept)) == ([0] * 11, [1] * 11, {1})
    assert all(a < b for a, b in pairwise(born[10:21]))
    assert all(a > b for a, b in pairwise(dying[10:21]))
    assert (set(born[20:]), set(dying[20:])) == ({1}, {0})


def test_a_tween_does_not_show_at_a_frame_a_generation():
    assert shown(generations=9, tween=1) == STATES[:9]


def test_a_stream_never_seems_to_run_backwards_in_a_ramp():
    timeline = timeline_of("gosper-gun", generations=6000, speed=[25, 2500], plot_range=200)
    steps = np.diff([timeline.generation(k) for k in range(timeline.frames)])
    assert steps.max() > 60
    assert (steps % 30).max() < 15


def test_a_steady_speed_that_would_strobe_is_kept_and_earns_a_warning():
    keys = {"speed": 700, "duration": 0.4, "size": 99, "plot_range": 50}
    assert "seems to run backwards" in lifegen.render("gosper-gun", "a.gif", **keys).warnings[0]
    assert timeline_of("gosper-gun", speed=700, duration=0.4).last == 9 * 28
