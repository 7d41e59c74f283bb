"""Colour by part, history, fates and counts, cell by cell."""

import random
from itertools import accumulate

import numpy as np
import pytest

import lifegen
from lifegen.base.geometry import Box, Window
from lifegen.life.cells import Cells
from lifegen.life.universe import OUTSIDE
from lifegen.pipeline.planning import plan_config
from lifegen.sample import sample_panel
from tests import oracle
from tests.helpers import bare, colours_in, picture, played

VIEW = (-20, 19, -19, 20)
DYES = [(255, 0, 0), (0, 0, 0), (0, 0, 255)]
BLACK, PAST = (0, 0, 0), (212, 212, 212)


def shown(frames):
    return [colours_in(frame, -20, 20) for frame in frames]


def in_view(colours):
    return {cell: colours[cell] for cell in oracle.within(set(colours), *VIEW)}


def dyed_history(dyes, count, rule="B3/S23"):
    states = accumulate(range(count - 1), lambda now, _: oracle.dyed_step(now, rule), initial=dyes)
    return [in_view({cell: DYES[dye] for cell, dye in state.items()}) for state in states]


@pytest.mark.parametrize("rule", ["B3/S23", "B36/S23", "B2/S3", "B3/S23:T40,40", "B34/S34:P30,26"])
def test_colours_are_inherited_through_births(rule):
    rng = random.Random(rule)
    dyes = {cell: rng.randrange(3) for cell in oracle.moved(oracle.soup(rng, 22, 22), -11, -11)}
    parts = [{"cells": sorted(cell for cell in dyes if dyes[cell] == n)} for n in range(3)]
    parts[0]["color"], parts[2]["color"] = "red", "blue"
    due = dyed_history(dyes, 64, rule)
    for step in (1, 7):
        lifegen.render(bare(parts, *VIEW, rule=rule, generations=64, step=step), "a.gif")
        assert shown(played("a.gif")) == due[::step]


def test_colours_carry_on_and_an_added_part_brings_its_own():
    first = {"cells": sorted(oracle.ARTICLE), "color": "red"}
    added = oracle.moved(oracle.GLIDER, -6, 4)
    scenes = [
        {"generations": 4},
        {"add": sorted(added), "generations": 9},
        {"add": {"cells": [[15, 15], [15, 16], [16, 15]], "color": "blue"}, "generations": 20},
    ]
    before = dyed_history(dict.fromkeys(oracle.ARTICLE, 0), 5)
    middle = dyed_history(dict.fromkeys(before.pop(), 0) | dict.fromkeys(added, 1), 10)
    handed = {cell: DYES.index(colour) for cell, colour in middle.pop().items()}
    last = dyed_history(handed | dict.fromkeys([(15, 15), (15, 16), (16, 15)], 2), 20)
    assert shown(lifegen.frames(bare([first], *VIEW, scenes=scenes))) == before + middle + last


def test_a_far_block_shows_its_commonest_state():
    xs = np.array([0, 1, 2, 4, 5, 9])
    cells = Cells(xs, 0 * xs, np.array([3, 2, 3, 7, 5, 200], np.uint8))
    assert cells.states_in(Window(Box(0, 3, 0, 0), 2)).tolist() == [[3, 5, 200, 0]]


@pytest.mark.parametrize("step", [1, 11])
def test_history_tints_every_cell_that_has_been_alive(step):
    states = oracle.history(oracle.ARTICLE, 90)
    due = [
        in_view(dict.fromkeys(ever, PAST) | dict.fromkeys(now, BLACK))
        for now, ever in zip(states, accumulate(states, set.union), strict=True)
    ]
    config = bare(
        oracle.ARTICLE, *VIEW, style={"history": True}, start=20, generations=70, step=step
    )
    assert shown(lifegen.frames(config)) == due[20::step]


def test_a_files_markings_move_with_it_and_stay_where_they_are():
    part = {"text": "x = 0, y = 0, rule = LifeHistory\nACE$.D$4.B!", "at": [3, 2]}
    style = {"history": True, "born_color": "lime"}
    first, second = shown(lifegen.frames(bare(part, *VIEW, style=style, generations=2)))
    lime, marked = (0, 255, 0), first[4, 1]
    assert (first[3, 2], first[4, 2], first[7, 0]) == (BLACK, lime, PAST)
    assert len(set(first.values())) == 5
    assert [second[x, y] for x, y in [(3, 2), (4, 2), (5, 2), (4, 1)]] == [PAST, lime, marked, lime]
    assert set(shown(lifegen.frames(bare(part, *VIEW, generations=1)))[0].values()) == {BLACK}


@pytest.mark.parametrize("name", ["pulsar", "glider", "gosper-gun"])
def test_a_loop_with_history_closes(name):
    (panel,) = plan_config(lifegen.load_config(name, history=True)).panels
    first, after = sample_panel(panel, [0, panel.timeline.frames])
    assert np.array_equal(first.history, after.history)


def test_fate_shows_what_happens_next():
    states = oracle.history(oracle.ARTICLE, 31)
    style = {"color_by": "fate", "died_color": "red", "born_color": "blue"}
    frames = shown(lifegen.frames(bare(oracle.ARTICLE, *VIEW, style=style, generations=30, step=3)))
    for got, now, later in zip(frames, states[:30:3], states[1::3], strict=True):
        fates = dict.fromkeys(later, (166, 166, 255)) | dict.fromkeys(now, (255, 0, 0))
        assert got == fates | dict.fromkeys(now & later, BLACK)


@pytest.mark.parametrize("rule", ["B3/S23", "B3/S23:T8,7", "B3/S23:P8,7"])
def test_counts_are_the_articles_over_its_colony_area(rule):
    cells = oracle.moved(oracle.soup(random.Random(3), 8, 7, 0.2), -4, -3)
    colony = lifegen.Colony(cells, rule)
    config = bare(cells, -6, 5, -6, 5, 20, {"numbers": "neighbours"}, rule=rule, generations=1)
    (raster,) = sample_panel(plan_config(lifegen.load_config(config)).panels[0], [0])
    places = np.argwhere(raster.neighbours != OUTSIDE).tolist()
    counts = {(x - 6, y - 6): raster.neighbours[y, x] for y, x in places}
    assert counts == {c: lifegen.count_neighbours(c, colony) for c in lifegen.colony_area(colony)}
    assert counts == {c: oracle.neighbours(cells, c, rule.partition(":")[2]) for c in counts}


@pytest.mark.parametrize("theme", ["light", "dark", "neon", "print"])
def test_digits_are_centred_and_readable_on_live_and_dead_cells(theme):
    config = bare(oracle.GLIDER, -2, 4, -2, 4, 41, generations=1) | {"style": {"theme": theme}}
    keys = {"grid": False, "frame": False, "margin": 0}
    plain, numbered = (picture(config, numbers=n, **keys).mean(axis=2) for n in (False, True))
    changes = np.abs(numbered - plain).reshape(7, 41, 7, 41).swapaxes(1, 2)
    area = lifegen.colony_area(oracle.GLIDER)
    for row, column in np.ndindex(7, 7):
        ink = np.argwhere(changes[row, column] > 40)
        assert bool(len(ink)) == ((column - 2, 4 - row) in area)
        if len(ink):
            assert (ink.min(axis=0) + ink.max(axis=0)) / 2 == pytest.approx([20, 20], abs=0.6)
            assert changes[row, column].max() > 110


def test_values_blend_from_one_board_to_the_next_in_a_tween():
    keys = {"colormap": "gray", "tween": 1, "speed": 5, "fps": 25, "size": 16}
    greys = [frame[8, 8, 0] for frame in lifegen.frames({"boards": [[[0.5]], [[1.5]]]}, **keys)]
    assert greys[:6] == pytest.approx([0, 51, 102, 153, 204, 255], abs=1)


def test_a_count_that_changes_fades_out_in_a_tween_and_one_that_does_not_stays():
    style = {"numbers": "neighbours", "tween": 1, "color": "white", "text_color": "black"}
    config = bare({(-1, 0), (0, 0), (1, 0)}, -2, 2, -2, 2, 30, style, generations=2, speed=6.25)
    inks = [
        255 - frame.reshape(5, 30, 5, 30, 3).min(axis=(1, 3, 4)) for frame in lifegen.frames(config)
    ]
    assert [ink[2, 2] > 200 for ink in inks[:5]] == 5 * [True]  # The middle always has 2.
    assert [ink[2, 1] > 200 for ink in inks[:5]] == [True, False, False, False, True]


def test_a_cross_fade_on_a_transparent_background_keeps_the_cells_colour():
    scenes = [{"colony": "block", "generations": 1}, {"colony": [], "generations": 4, "fade": 0.12}]
    style = {"color": "red", "background": "none"}
    frames = lifegen.frames(bare(None, 0, 1, -1, 0, 8, style, scenes=scenes))
    assert [frame[4, 4].tolist() for frame in frames][:4] == [
        [255, 0, 0, opacity] for opacity in (255, 191, 128, 64)
    ]
