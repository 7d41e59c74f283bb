"""The automatic settings, and the camera."""

import math
import pickle
from dataclasses import replace
from itertools import pairwise

import numpy as np
import pytest

import lifegen
from lifegen import LifegenError
from lifegen.sample import sample_panel
from tests import oracle
from tests.helpers import files_under
from tests.planning import (
    cells_in_view,
    colony_of,
    plan_panel,
    plan_source,
    render_frames,
    views_of,
)


@pytest.mark.parametrize("style", [{}, {"theme": "neon", "trail": 40}, {"color_by": "change"}])
@pytest.mark.parametrize(
    "name", ["block", "pulsar", "glider", "weekender", "schick-engine", "gosper-gun", "b52-bomber"]
)
def test_the_frame_after_the_last_is_the_first(name, style):
    plan = plan_source(name, style=style, size=240)
    longer = replace(plan, scenes=(replace(plan.scenes[0], frames=plan.frames + 1),))
    first, *between, after = render_frames(longer, range(plan.frames + 1))
    assert np.array_equal(first, after)
    assert not any(np.array_equal(first, frame) for frame in between)


@pytest.mark.parametrize("settings", [{"step": 4}, {"plot_range": [[60, 90], [-80, -50]]}])
def test_a_gun_loops_with_a_given_step_or_far_from_its_muzzle(settings):
    panel = plan_panel("gosper-gun", **settings)
    first, after = sample_panel(panel, [0, panel.timeline.frames])
    assert first.counts.sum() >= 15
    assert np.array_equal(first.counts, after.counts)


def test_a_short_period_does_not_strobe():
    assert plan_panel("blinker").timeline.fps <= 3
    assert plan_panel("blinker", generations=10).timeline.fps <= 3
    assert plan_panel("acorn", generations=10).timeline.fps == 25


def test_a_methuselah_runs_until_it_settles_and_holds():
    panel = plan_panel("r-pentomino")
    assert 1103 <= panel.timeline.last < 1110
    assert panel.timeline.frames <= 401
    assert panel.timeline.hold[1] >= 1
    assert "settles at generation 1,103" in plan_source("r-pentomino").notes[0]


def test_explicit_values_win():
    plan = plan_source("r-pentomino", start=5, step=7, fps=12, hold=0)
    timeline = plan.panels[0].timeline
    assert (timeline.start, timeline.step, plan.fps, plan.hold) == (5, 7, 12, (0, 0))
    timeline = plan_panel("gosper-gun", generations=10, step=4).timeline
    assert [timeline.generation(n) for n in range(timeline.frames)] == [0, 4, 8]


def test_escaping_gliders_widen_all_but_not_auto():
    action, everything = (
        plan_panel("r-pentomino", plot_range=mode, size=720) for mode in ("auto", "all")
    )
    (x0, x1), (y0, y1) = lifegen.evolve(colony_of(action), everything.timeline.last).bounds
    assert cells_in_view(everything, views_of(everything)[0]).contains(
        type(cells_in_view(action, views_of(action)[0]))(x0, x1, y0, y1)
    )
    assert 109 <= cells_in_view(action, views_of(action)[-1]).width < 200


@pytest.mark.parametrize("name", ["diehard", "puffer-2", "pi-heptomino"])
def test_follow_keeps_the_colony_in_view_without_jitter(name):
    panel = plan_panel(name, plot_range="follow", generations=170, size=400)
    path = views_of(panel)
    for view, cells in zip(path, oracle.history(set(colony_of(panel)), 170), strict=True):
        assert oracle.within(cells, *cells_in_view(panel, view)) == cells
    track = np.array([[view.x, view.y, math.log(view.scale_x)] for view in path], float)
    assert np.abs(np.diff(track[:, :2], 2, axis=0)).max() * float(path[0].scale_x) < 1  # pixels
    assert np.abs(np.diff(track[:, 2])).max() < 0.03


def test_keyframes_are_eased_and_zoom_geometrically():
    keyframes = [{"at": 10, "range": 5}, {"at": 50, "range": 500}]
    pitches = [
        view.scale_x for view in views_of(plan_panel("acorn", plot_range=keyframes, size=100))
    ]
    assert (len(pitches), pitches[0], pitches[10], float(pitches[50])) == (51, 10, 10, 0.1)
    assert float(pitches[30]) == pytest.approx(1)
    ratios = [float(a / b) for a, b in pairwise(pitches[10:])]
    assert 1 < ratios[0] < ratios[10] < ratios[19] > ratios[30] > ratios[-1] > 1


def test_a_view_far_from_the_origin_is_the_same_as_one_near_it():
    near, far = (
        list(lifegen.frames({"colony": {"name": "glider", "at": [at, -at]}}, size=90, trail=3))
        for at in (0, 10**17)
    )
    assert np.array_equal(near, far)
    assert np.array_equal(near, list(lifegen.frames("glider", size=90, trail=3, start=4 * 10**25)))


@pytest.mark.parametrize("engine", ["sparse", "tiles", "hashlife"])
@pytest.mark.parametrize("step", [1, 5, 47])
def test_ages_and_trails_are_exact_under_a_moving_camera(engine, step):
    keyframes = [
        {"at": 30, "range": [[-40, -20], [-9, 9]]},
        {"at": 120, "range": [[-5, 25], [-20, 9]]},
    ]
    settings = {"start": 30, "generations": 100, "step": step, "engine": engine, "color_by": "age"}
    panel = plan_panel({"colony": sorted(oracle.ARTICLE)}, plot_range=keyframes, **settings)
    states = oracle.history(oracle.ARTICLE, 130)
    for raster in sample_panel(panel, range(panel.timeline.frames)):
        box, past = raster.window.cells, states[raster.generation :: -1]
        for row, column in np.ndindex(raster.counts.shape):
            cell = box.x0 + column, box.y0 + row
            changes = (
                n for n, state in enumerate(past[1:33]) if (cell in state) != (cell in past[0])
            )
            since = next(changes, min(32, raster.generation) if cell in past[0] else 32)
            assert (raster.counts[row, column], raster.ages[row, column]) == (
                cell in past[0],
                since,
            )


def test_a_false_claim_fails_with_the_truth_before_anything_is_written():
    with pytest.raises(LifegenError, match="period is 31, but the true value is 30"):
        lifegen.render("gosper-gun", "deep/a.gif", expect={"period": 31})
    assert files_under() == []
    claims = {"kind": "spaceship", "period": 4, "displacement": [1, -1], "population": 5}
    assert lifegen.render("glider", "a.png", expect=claims, size=20).paths[0].exists()


@pytest.mark.parametrize(
    "plot_range", ["auto", "follow", [{"at": 2, "range": 5}, {"at": 9, "range": 20}]]
)
@pytest.mark.parametrize("name", ["glider", "pi-heptomino"])
def test_a_pickled_plan_draws_any_frame_in_any_order(name, plot_range):
    plan = plan_source(name, plot_range=plot_range, generations=12, theme="neon", trail=4)
    order = [11, 3, 4, 0, 0, 9, 8]
    forward = render_frames(plan, range(12))
    shuffled = render_frames(pickle.loads(pickle.dumps(plan)), order)
    assert np.array_equal(shuffled, [forward[number] for number in order])
