"""Counting live neighbours, for people to read. The engines have their own ways."""

import numpy as np
from numpy.typing import NDArray

from lifegen.base.geometry import Box, Window
from lifegen.life.universe import Universe
from lifegen.rules.transitions import States

OUTSIDE = -1


def states_around(universe: Universe, box: Box) -> States:
    """Those in a box, and as far around it as its cells can see, across any join."""
    rule = universe.rule
    reach = rule.transition.neighbourhood.reach
    cells = (
        universe.body().listed().with_ghosts(rule.topology, reach) if rule.topology else universe
    )
    return cells.states_in(Window(box.grown(reach)))


def neighbour_counts(universe: Universe, box: Box) -> NDArray[np.int32]:
    """For each cell of a box, lowest row first, or `OUTSIDE` beyond the colony's area."""
    rule = universe.rule
    transition = rule.transition
    around = transition.neighbourhood
    states = states_around(universe, box)
    counts: NDArray[np.int32] = around.sums(transition.is_live(states)).astype(np.int32)
    is_in_area = (counts > 0) | (around.inside(states) > 0)
    if rule.topology and is_in_area.any():
        rows, columns = np.ogrid[: box.height, : box.width]
        is_in_area &= rule.topology.box.covers(columns + box.x0, rows + box.y0)
    counts[~is_in_area] = OUTSIDE
    return counts
