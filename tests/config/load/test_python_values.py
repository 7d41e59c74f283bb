"""Configs from Python may hold arrays and iterators, where a file has only lists."""

import numpy as np
import pytest

import lifegen
from lifegen import load_config
from tests import oracle
from tests.helpers import bare, cells_in, picture, stored_frames

BLOCK = {(0, 0), (1, 0), (0, -1), (1, -1)}


@pytest.mark.parametrize("key", ["scenes", "panels"])
def test_a_named_film_or_figure_takes_an_array(key):
    as_array, as_cells = (
        picture({"name": "Mine", key: [{"colony": colony}], "generations": 1}, size=60)
        for colony in (np.ones((2, 2), bool), sorted(BLOCK))
    )
    assert np.array_equal(as_array, as_cells)


@pytest.mark.parametrize(
    "wrap",
    [
        lambda cells: cells,
        lambda cells: {"colony": cells},
        lambda cells: {"colony": [{"cells": cells}]},
        lambda cells: {"scenes": [{"colony": cells}]},
        lambda cells: {"panels": [{"colony": cells}]},
    ],
)
def test_an_iterator_of_cells_survives_a_second_load(wrap):
    config = load_config(wrap(iter(oracle.GLIDER)))
    assert set(load_config(config, theme="dark").colony) == oracle.GLIDER


def test_a_dark_twin_has_the_cells_of_an_iterator():
    lifegen.render(iter(oracle.GLIDER), "a.gif", dark=True, size=60)
    lifegen.render(sorted(oracle.GLIDER), "b.gif", dark=True, size=60)
    (first, _), (second, _) = (next(stored_frames(f"{stem}-dark.gif")) for stem in "ab")
    assert np.array_equal(first, second)


def test_boxes_to_remove_can_come_from_a_generator():
    boxes = ([[x, x + 1], [-1, 0]] for x in (0, 10))
    cells = BLOCK | oracle.moved(BLOCK, 5, 0) | oracle.moved(BLOCK, 10, 0)
    film = bare(cells, -2, 13, -4, 3, scenes=[{}, {"remove": boxes}], generations=1)
    *_, last = lifegen.frames(film)
    assert cells_in(last, -2, 3) == oracle.moved(BLOCK, 5, 0)
