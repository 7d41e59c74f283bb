"""Macrocell with states, whose nodes go down to 2×2 cells. It is expanded as it is read."""

import re
from collections.abc import Sequence

import numpy as np

from lifegen.base import limits
from lifegen.base.errors import InputError
from lifegen.life.cells import Cells, check_count, check_reach
from lifegen.life.quadtree import distinct_rows, group_in_fours

NODE = re.compile(r"([0-9]{1,9})" + r"[ \t]++([0-9]{1,12})" * 4)
_EAST = np.array([0, 1, 0, 1])  # in the file's order: north-west, north-east, and then south
_NORTH = np.array([1, 1, 0, 0])


def check_node(level: int, children: Sequence[int], levels: Sequence[int]) -> None:
    if level > limits.MACROCELL_LEVEL:
        raise InputError(f"a node's level is limited to {limits.MACROCELL_LEVEL}")
    for child in children:
        if child >= len(levels) or (child and levels[child] != level - 1):
            raise InputError(f"node {child} is not an earlier node of level {level - 1}")


class StateNodes:
    """The lines read so far. The file numbers them from 1, and uses 0 for an empty square."""

    def __init__(self, states: int) -> None:
        self._states = states
        self._levels = [0]
        self._table = [[0, 0, 0, 0]]
        self._populations = [0]

    def add(self, line: str) -> None:
        if not (node := NODE.fullmatch(line)) or not int(node[1]):
            raise InputError("expected a level and four numbers")
        level, *children = map(int, node.groups())
        if level > 1:
            check_node(level, children, self._levels)
            children = [child if self._populations[child] else 0 for child in children]
        elif max(children) >= self._states:
            raise InputError(f"there is no state {max(children)}, as the rule has {self._states}")
        self._levels.append(level)
        self._table.append(children)
        weights = (self._populations[n] if level > 1 else bool(n) for n in children)
        self._populations.append(sum(weights))

    def body(self) -> Cells:
        check_count(min(self._populations[-1], 10**30))
        table = np.array(self._table)
        # The root's quadrants meet at the origin. Positions count in squares of the level.
        values = table[-1]
        xs, ys = _EAST - 1, _NORTH - 1
        for _ in range(1, self._levels[-1]):
            is_used = values != 0
            check_reach(int(max(np.abs(axis[is_used]).max(initial=0) for axis in (xs, ys))))
            xs = (2 * xs[is_used, None] + _EAST).ravel()
            ys = (2 * ys[is_used, None] + _NORTH).ravel()
            values = table[values[is_used]].ravel()
        cells = Cells(xs, ys, values.astype(np.uint8)).where(values != 0)
        check_reach(cells.box.reach if cells.box else 0)
        return cells


def lines_with_states(cells: Cells) -> list[str]:
    if not cells.box:
        return []
    top = cells.box.reach.bit_length() + 1
    xs, ys = cells.xs + (1 << top - 1), cells.ys + (1 << top - 1)
    values = cells.states.astype(np.int64)
    lines: list[str] = []
    for level in range(1, top + 1):
        xs, ys, quadrants = group_in_fours(xs, ys, values)
        nodes, which = distinct_rows(quadrants)
        values = which + len(lines) + 1
        lines += [f"{level} {nw} {ne} {sw} {se}" for sw, se, nw, ne in nodes.tolist()]
    return lines
