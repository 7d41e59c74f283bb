"""Reads and writes the nodes of multi-state macrocell files, for `macrocell.py`.

    [M2] (golly 4.2)
    #R WireWorld
    1 2 1 0 3
    2 0 0 0 1

Each line is a node, numbered from 1: its level n, for a square of side 2**n, and its north-west,
north-east, south-west and south-east quadrants. At level 1 those are the states of four cells, and
above that the numbers of earlier nodes, with 0 for an empty square. A `Quadtree` cannot hold
states, so the cells are listed one by one.
"""

import re
from collections.abc import Sequence

import numpy as np

from lifegen.base import limits
from lifegen.base.errors import InputError
from lifegen.life.cells import Cells, check_count, check_reach
from lifegen.life.quadtree import find_distinct_rows, group_in_fours

NODE = re.compile(r"([0-9]{1,9})" + r"[ \t]++([0-9]{1,12})" * 4)  # `2 0 0 0 1`
# For each quadrant in the file's order, 1 if it is in that half of its square.
_EAST = np.array([0, 1, 0, 1])
_NORTH = np.array([1, 1, 0, 0])
_LARGEST_REPORTED_POPULATION = 10**30  # A tree's true population can be too large for a float.


def check_node(level: int, children: Sequence[int], earlier_levels: Sequence[int]) -> None:
    """Refuse a node unless each of its children is empty, or an earlier node one level down."""
    if level > limits.MACROCELL_LEVEL:
        raise InputError(f"a node's level is limited to {limits.MACROCELL_LEVEL}")
    for child in children:
        if child >= len(earlier_levels) or (child and earlier_levels[child] != level - 1):
            raise InputError(f"node {child} is not an earlier node of level {level - 1}")


class MultiStateNodeReader:
    """Collects the nodes of a file line by line, and then lists the cells of the last."""

    def __init__(self, states: int) -> None:
        self._states = states
        # These are indexed by the file's node numbers, in which 0 is the empty square.
        self._levels = [0]
        self._quadrants = [[0, 0, 0, 0]]
        self._populations = [0]

    def add_line(self, line: str) -> None:
        node = NODE.fullmatch(line)
        if not node or int(node[1]) == 0:
            raise InputError("expected a level and four numbers")
        level, *quadrants = map(int, node.groups())
        if level == 1:
            highest = max(quadrants)
            if highest >= self._states:
                raise InputError(f"there is no state {highest}, as the rule has {self._states}")
            population = 4 - quadrants.count(0)
        else:
            check_node(level, quadrants, self._levels)
            # A node with no cells becomes 0, so that it is never expanded.
            quadrants = [child if self._populations[child] else 0 for child in quadrants]
            population = sum(self._populations[child] for child in quadrants)
        self._levels.append(level)
        self._quadrants.append(quadrants)
        self._populations.append(population)

    def build_body(self) -> Cells:
        """Return the cells of the last node, by splitting its squares a level at a time."""
        check_count(min(self._populations[-1], _LARGEST_REPORTED_POPULATION))
        quadrants = np.array(self._quadrants)
        # The root's quadrants meet at the origin. Positions count in squares of the current level.
        values = quadrants[-1]  # node numbers, until the last level makes them states
        xs, ys = _EAST - 1, _NORTH - 1
        for _ in range(1, self._levels[-1]):
            is_used = values != 0
            xs, ys = xs[is_used], ys[is_used]
            check_reach(int(max(np.abs(xs).max(initial=0), np.abs(ys).max(initial=0))))
            xs = (2 * xs[:, None] + _EAST).ravel()
            ys = (2 * ys[:, None] + _NORTH).ravel()
            values = quadrants[values[is_used]].ravel()
        cells = Cells(xs, ys, values.astype(np.uint8)).where(values != 0)
        check_reach(cells.box.reach if cells.box else 0)
        return cells


def format_nodes(cells: Cells) -> list[str]:
    """Return a line for each distinct node of the tree that holds these cells, the root last."""
    if not cells.box:
        return []
    root_level = cells.box.reach.bit_length() + 1
    half_side = 1 << (root_level - 1)
    xs, ys = cells.xs + half_side, cells.ys + half_side
    values = cells.states.astype(np.int64)  # states at first, and then node numbers
    lines: list[str] = []
    for level in range(1, root_level + 1):
        xs, ys, quadrants = group_in_fours(xs, ys, values)
        nodes, indexes = find_distinct_rows(quadrants)
        values = indexes + len(lines) + 1
        lines += [f"{level} {nw} {ne} {sw} {se}" for sw, se, nw, ne in nodes.tolist()]
    return lines
