"""Pictures with no settings: what is in view, and for how long."""

from itertools import pairwise
from pathlib import Path

import numpy as np
import pytest

import lifegen
from lifegen.analysis.ships import recognise_ship
from lifegen.life.cells import Cells
from lifegen.pipeline.planning import plan_config
from lifegen.rules.rule import Rule
from lifegen.sample import sample_panel
from tests import oracle
from tests.helpers import CORPUS, needs_corpus, played, seconds_of, write
from tests.planning import (
    cells_in_view,
    colony_of,
    plan_panel,
    views_of,
)

TO_A_GLIDER = [[0, 0], [1, 0], [2, 0], [2, 1], [1, 2], [9, 9]]  # and a cell that dies at once


def shown(panel, frame):
    (raster,) = sample_panel(panel, [frame])
    return raster


def test_the_camera_goes_with_ships_that_are_all_that_is_left():
    panel = plan_panel({"colony": TO_A_GLIDER})
    assert shown(panel, panel.timeline.frames - 1).counts.sum() == 5


def test_a_whole_period_is_shown_after_a_pattern_settles():
    parts = ["twin-bees-shuttle", {"cells": [[0, 0]], "at": [-8, 0]}]
    assert plan_panel({"colony": parts}).timeline.last >= 1 + 46


@pytest.mark.parametrize("name", ["acorn", "r-pentomino"])
def test_a_methuselah_opens_close_and_draws_back_smoothly(name):
    panel = plan_panel(name, size=720)
    pitches = np.array([float(view.scale) for view in views_of(panel)])
    assert pitches[0] >= 15
    assert pitches[-1] < pitches[0] / 3
    assert np.abs(np.diff(np.log(pitches))).max() < 0.1
    assert shown(panel, 0).counts.sum() == colony_of(panel).population


def test_the_camera_moves_in_on_a_reaction_in_a_wide_layout():
    parts = [{"name": "glider", "at": [-300, 300]}, {"name": "eater", "at": [4, -4]}]
    panel = plan_panel({"colony": parts}, size=720)
    first, *_, last = (cells_in_view(panel, view) for view in views_of(panel))
    assert first.contains(type(first)(-300, 7, -7, 300))
    assert last.contains(type(last)(4, 7, -7, -4))
    assert last.side < first.side / 2


def test_the_camera_can_examine_a_reaction_that_is_over_half_as_tall_as_a_bounded_grid():
    line = Cells.of((120, y) for y in range(-4, 5))
    assert recognise_ship(line, Rule("B3/S23:P300,10")) is None


@pytest.mark.parametrize(
    ("name", "facts"),
    [("blinker-puffer", ("puffer", 8, 4)), ("space-rake", ("rake", 20, 10))],
)
def test_a_puffer_loops_behind_its_engine(name, facts):
    found = lifegen.identify(lifegen.pattern(name))
    assert (found.kind, found.period, max(map(abs, found.displacement))) == facts
    panel = plan_panel(name)
    first, after = sample_panel(panel, [0, panel.timeline.frames])
    assert first.counts.sum() > lifegen.pattern(name).population / 2
    assert np.array_equal(first.counts, after.counts)


@needs_corpus
@pytest.mark.parametrize(
    ("name", "kind", "period"),
    [
        ("puffer1", "puffer", 128),
        ("backrake1", "rake", 8),
        ("breeder1", "breeder", None),
        ("max", "spacefiller", None),
        ("spacefiller1", "spacefiller", None),
        ("25cellquadraticgrowth", "unknown", None),
    ],
)
def test_published_patterns_that_grow(name, kind, period):
    found = lifegen.identify(lifegen.read_pattern(CORPUS / f"rle/{name}.rle"))
    assert (found.kind, found.period) == (kind, period)


@needs_corpus
def test_a_reaction_that_climbs_a_finite_track_is_no_puffer():
    climber = lifegen.read_pattern(CORPUS / "rle/347c156climber.rle")
    assert lifegen.identify(climber).kind == "settles"


@pytest.mark.parametrize("format", ["mp4", "webm"])
@pytest.mark.parametrize("name", ["blinker", "glider", "block"])
def test_a_video_that_paces_itself_is_long_and_fast_enough_to_post(name, format):
    lifegen.render(name, [f"a.{format}", "a.gif"], size=48)
    seconds = seconds_of(f"a.{format}")
    assert seconds >= 3
    assert len(list(played(f"a.{format}"))) / seconds >= 24
    laps = seconds / seconds_of("a.gif")
    assert laps == pytest.approx(round(laps))


@pytest.mark.parametrize("told", [{"generations": 2}, {"fps": 10}, {"duration": 1}])
def test_a_video_keeps_a_length_or_rate_that_was_given(told):
    lifegen.render("blinker", ["a.mp4", "a.gif"], size=48, **told)
    assert seconds_of("a.mp4") == pytest.approx(seconds_of("a.gif"))


def test_a_name_that_is_a_file_name_loses_its_suffix():
    assert lifegen.read_pattern(write("a.rle", "#N p10filter.rle\n3o!")).name == "p10filter"


def test_the_poster_of_a_methuselah_is_its_seed():
    plan = plan_config(lifegen.load_config("acorn"))
    assert plan.panels[0].timeline.generation(plan.poster) == 0


def test_a_camera_rests_while_the_colony_keeps_its_size_and_loses_none_of_it():
    panel = plan_panel("r-pentomino", size=720)
    seen = list(views_of(panel))
    assert sum(a == b for a, b in pairwise(seen)) > len(seen) / 3
    states = oracle.history(set(colony_of(panel)), panel.timeline.last + 1)
    for frame in range(0, len(seen), 5):
        action = oracle.without_gliders(states[panel.timeline.generation(frame)])
        assert oracle.within(action, *cells_in_view(panel, seen[frame])) == action


@pytest.mark.parametrize("name", ["r-pentomino", "acorn"])
def test_the_grid_is_shown_at_the_ends_of_a_story_and_never_while_the_camera_moves(name):
    seen = views_of(plan_panel(name, size=720))
    assert seen[0].grid_share == seen[-1].grid_share == 1
    moving = [a for a, b in pairwise(seen) if a._replace(grid_share=b.grid_share) != b]
    assert 0 < len(moving) < len(seen) / 3
    assert {view.grid_share for view in moving} == {0}


def test_the_default_gif_of_a_methuselah_is_small_enough_for_a_readme():
    lifegen.render("r-pentomino", "r.gif")
    assert Path("r.gif").stat().st_size < 400_000
