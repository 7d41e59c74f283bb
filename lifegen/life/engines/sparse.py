"""Life on sorted 64-bit keys in NumPy: nothing to compile, and fast for small colonies."""

import math

import numpy as np

from lifegen.base.geometry import Ints
from lifegen.life.cells import Cells
from lifegen.life.engines import Outgrown
from lifegen.rules.rule import Rule

# A key is y << 32 | x << 1. The spare low bit marks a live cell's vote for itself.
_VOTES = np.array([[(dy << 32) + (dx << 1) or 1] for dy in (-1, 0, 1) for dx in (-1, 0, 1)])
_STINT = 256  # generations that one packing of coordinates into keys is good for
_STINT_WORK = 1_000_000  # cells stepped before the caller gets a turn
_BYTES_PER_CELL = 250


class _Axis:
    """Squeezes coordinates into 31 bits by closing gaps that no stint can cross."""

    def __init__(self, coordinates: Ints, low: int, high: int) -> None:
        if high - low < 2**30:
            self._starts = np.array([low])
            self._offsets = np.array([low - _STINT - 1])
            return
        occupied = np.unique(coordinates)
        closed = np.maximum(np.diff(occupied, prepend=low) - 2 * _STINT - 3, 0)
        self._starts = occupied
        self._offsets = low - _STINT - 1 + np.cumsum(closed)
        if high - int(self._offsets[-1]) + _STINT >= 2**31 - 1:
            raise Outgrown

    def pack(self, coordinates: Ints) -> Ints:
        return coordinates - self._offset(coordinates, self._starts)

    def unpack(self, packed: Ints) -> Ints:
        return packed + self._offset(packed + _STINT, self._starts - self._offsets)

    def _offset(self, values: Ints, starts: Ints) -> Ints:
        if len(starts) == 1:
            return self._offsets
        return self._offsets[starts.searchsorted(values, "right") - 1]


class SparseEngine:
    """Every live cell votes for itself and its neighbours; sorting the votes counts them."""

    deadline = math.inf  # It takes no leaps.

    def __init__(self, cells: Cells, rule: Rule, memory: int) -> None:
        self.view = cells
        self._topology = rule.topology
        self._memory = memory
        self._lives = np.zeros(20, bool)  # by 2 × votes + alive
        self._lives[[2 * n for n in rule.birth] + [2 * n + 3 for n in rule.survival]] = True

    def advance(self, generations: int) -> int:
        return len(self.census(generations)) if self.view.population else generations

    def census(self, generations: int) -> Ints:
        if self.view.population * _BYTES_PER_CELL > self._memory:
            raise Outgrown
        if not self._topology:
            self.view, populations = self._run(self.view, min(generations, _STINT))
            return np.array(populations)
        stepped, _ = self._run(self.view.with_ghosts(self._topology), 1)
        self.view = stepped.within(self._topology.box)
        return np.array([self.view.population])

    def _run(self, cells: Cells, generations: int) -> tuple[Cells, list[int]]:
        if not (box := cells.box):
            return cells, [0] * generations
        across, up = _Axis(cells.xs, box.x0, box.x1), _Axis(cells.ys, box.y0, box.y1)
        keys = up.pack(cells.ys) << 32 | across.pack(cells.xs) << 1
        populations: list[int] = []
        work = min(_STINT_WORK, self._memory // _BYTES_PER_CELL)
        while len(populations) < generations and work >= 0:
            keys = self._step(keys)
            populations.append(len(keys))
            work -= len(keys)
        return Cells(across.unpack(keys >> 1 & 0x7FFFFFFF), up.unpack(keys >> 32)), populations

    def _step(self, keys: Ints) -> Ints:
        votes = (keys + _VOTES).ravel()
        votes.sort()
        cells = votes >> 1
        is_edge = np.ones(len(votes) + 1, bool)
        np.not_equal(cells[1:], cells[:-1], out=is_edge[1:-1])
        edges = is_edge.nonzero()[0]
        last_votes = votes[edges[1:] - 1]
        survivors: Ints = last_votes[self._lives[2 * (edges[1:] - edges[:-1]) + (last_votes & 1)]]
        return survivors & ~1

    def snapshot(self) -> Cells:
        return self.view
