"""Defines `Lanes`, which runs many small patterns at once, each as if it were alone.

One step of an engine takes about as long for a hundred such patterns as for one.
"""

from collections.abc import Sequence

import numpy as np

from lifegen.base import limits
from lifegen.base.geometry import Ints
from lifegen.base.progress import stop_if_cancelled
from lifegen.census.pieces import concatenate
from lifegen.life.cells import Cells
from lifegen.life.engines.registry import start_numpy_engine
from lifegen.rules.rule import Rule

# Each pattern has a lane of 2 ** this many rows. One of `limits.OBJECT_SIZE` that starts at the
# origin cannot leave its lane in any run that a census makes.
_LANE_SHIFT = 22
# Some engines work in square tiles. A small pattern that starts this far in needs only one.
_INSET = 24


class Lanes:
    """Runs patterns that lie near the origin, in one universe but far apart from each other."""

    def __init__(self, patterns: Sequence[Cells], rule: Rule) -> None:
        cells, lanes = concatenate(patterns)
        spread_out = cells.at(cells.xs + _INSET, cells.ys + _INSET + (lanes << _LANE_SHIFT))
        self._engine = start_numpy_engine(spread_out, rule, limits.DEFAULT_MEMORY)

    def step(self) -> tuple[Cells, Ints]:
        """Run one generation. Return all the cells, moved back, and the lane of each."""
        stop_if_cancelled()
        self._engine.advance(1)
        cells = self._engine.snapshot()
        # A pattern can grow below its start, so this rounds to the nearest lane.
        lanes = (cells.ys + (1 << (_LANE_SHIFT - 1))) >> _LANE_SHIFT
        return cells.at(cells.xs - _INSET, cells.ys - _INSET - (lanes << _LANE_SHIFT)), lanes


def split_lanes(cells: Cells, lanes: Ints, count: int) -> list[Cells]:
    """Return the cells of each lane, given the result of `Lanes.step`."""
    order = np.argsort(lanes, kind="stable")
    edges = lanes[order].searchsorted(np.arange(count + 1)).tolist()
    return [cells.where(order[edges[lane] : edges[lane + 1]]) for lane in range(count)]


def list_phases(cells: Cells, rule: Rule, period: int) -> list[Cells]:
    """Return a pattern that lies near the origin, in each generation of one period."""
    lanes = Lanes([cells], rule)
    return [cells, *(lanes.step()[0] for _ in range(period - 1))]
