"""Counts live neighbours for people to read: the numbers drawn in cells, and `count_neighbours`.

The engines do not use this module, as they have faster ways of their own.
"""

import numpy as np
from numpy.typing import NDArray

from lifegen.base.geometry import Box, Window
from lifegen.life.universe import Universe
from lifegen.rules.transitions import States

OUTSIDE = -1  # in place of a count, for a cell outside the colony's area


def find_states_around(universe: Universe, box: Box) -> States:
    """Return the states in a box and in all its cells' neighbours, even across joined edges."""
    rule = universe.rule
    reach = rule.transition.neighbourhood.reach
    window = Window(box.grown(reach))
    if rule.topology:
        return universe.body().to_cells().with_ghosts(rule.topology, reach).states_in(window)
    return universe.states_in(window)


def count_neighbours_in(universe: Universe, box: Box) -> NDArray[np.int32]:
    """Return the number of live neighbours of each cell in a box, lowest row first.

    A cell gets `OUTSIDE` if it is off the grid, or is empty and has no live neighbours.
    """
    rule = universe.rule
    transition = rule.transition
    neighbourhood = transition.neighbourhood
    states = find_states_around(universe, box)
    counts: NDArray[np.int32] = neighbourhood.count_neighbours(transition.is_live(states)).astype(
        np.int32
    )
    is_in_area = (counts > 0) | (neighbourhood.strip_border(states) > 0)
    if rule.topology and is_in_area.any():
        rows, columns = np.ogrid[: box.height, : box.width]
        is_in_area &= rule.topology.box.contains_cells(columns + box.x0, rows + box.y0)
    counts[~is_in_area] = OUTSIDE
    return counts
