"""Cameras and graphs work on cells that follow no rule of Life."""

import numpy as np
import pytest

import lifegen
from tests.planning import plan_panel

# A bar that gains a cell in each generation, with empty space around it.
BARS = np.pad(np.tri(20, dtype=bool)[:, None], [(0, 0), (9, 9), (5, 5)])


@pytest.mark.parametrize("plot_range", ["auto", "all", "follow"])
def test_an_automatic_camera_shows_the_whole_of_a_growing_bar(plot_range):
    keys = {"plot_range": plot_range, "size": 300, "color": "black", "grid": False}
    lengths = []
    for frame in lifegen.frames({"boards": BARS}, **keys):
        ink = np.where(frame.max(axis=2) < 120, 1, 0)
        lengths.append(ink.sum(axis=1).max() / ink.sum(axis=0).max())
    assert lengths == pytest.approx(range(1, 21), rel=0.12)


def test_a_graph_of_many_boards_shows_the_range_that_it_skips():
    boards = np.tile(BARS[[1, 4], 9:10], (1500, 1, 1))
    points = plan_panel({"boards": boards}, graph=True, step=100).graph_points
    assert {(point.low, point.high) for point in points[1:-1]} == {(2, 5)}
