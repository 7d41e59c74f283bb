"""Life on sorted 64-bit keys in NumPy: nothing to compile, and fast for small colonies."""

import math
from functools import lru_cache

import numpy as np
from numpy.typing import NDArray

from lifegen.base.geometry import Ints
from lifegen.life.cells import Cells
from lifegen.life.engines import Outgrown
from lifegen.rules.rule import Rule
from lifegen.rules.transitions import READING_ORDER, Lookup, Transition

# A key is y << 33 | x << 4. In a vote, the spare low bits say where it came from: either which
# bit of the rule's table it sets, or only whether it is a live cell's vote for itself.
_X, _Y, _SPARE = 4, 33, 15
_PLACES = np.array([[-(dy << _Y) - (dx << _X)] for dx, dy in READING_ORDER])
_TABLE_VOTES = _PLACES + np.arange(8, -1, -1)[:, None]
_COUNTED_VOTES = _PLACES + (_PLACES == 0)
_ROOM = 1 << _Y - _X
_STINT = 256  # generations that one packing of coordinates into keys is good for
_STINT_WORK = 1_000_000  # cells stepped before the caller gets a turn
_BYTES_PER_CELL = 250


class _Axis:
    """Squeezes coordinates into 29 bits by closing gaps that no stint can cross."""

    def __init__(self, coordinates: Ints, low: int, high: int) -> None:
        if high - low < _ROOM // 2:
            self._starts = np.array([low])
            self._offsets = np.array([low - _STINT - 1])
            return
        occupied = np.unique(coordinates)
        closed = np.maximum(np.diff(occupied, prepend=low) - 2 * _STINT - 3, 0)
        self._starts = occupied
        self._offsets = low - _STINT - 1 + np.cumsum(closed)
        if high - int(self._offsets[-1]) + _STINT >= _ROOM - 1:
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
        self._phases = [_fates(rule.transition.phase(is_inverted)) for is_inverted in (False, True)]
        self._blinks = bool(rule.transition.inverse)

    def advance(self, generations: int) -> int:
        if self.view.population:
            return len(self.census(generations))
        self.view = self.view.inverted(self._is_inverted_after(self.view, generations))
        return generations

    def _is_inverted_after(self, cells: Cells, generations: int) -> bool:
        return self._blinks and cells.is_inverted != generations % 2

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
            return cells.inverted(self._is_inverted_after(cells, generations)), [0] * generations
        across, up = _Axis(cells.xs, box.x0, box.x1), _Axis(cells.ys, box.y0, box.y1)
        keys = up.pack(cells.ys) << _Y | across.pack(cells.xs) << _X
        populations: list[int] = []
        work = min(_STINT_WORK, self._memory // _BYTES_PER_CELL)
        while len(populations) < generations and work >= 0:
            keys = _step(keys, self._phases[self._is_inverted_after(cells, len(populations))])
            populations.append(len(keys))
            work -= len(keys)
        xs = across.unpack(keys >> _X & _ROOM - 1)
        is_inverted = self._is_inverted_after(cells, len(populations))
        return Cells(xs, up.unpack(keys >> _Y), None, is_inverted), populations

    def snapshot(self) -> Cells:
        return self.view


@lru_cache(maxsize=8)
def _fates(transition: Transition) -> NDArray[np.bool_]:
    """Its table, or if only counts matter, a shorter one by 2 × votes + alive."""
    assert isinstance(transition, Lookup)
    if not transition.masks:
        return np.frombuffer(transition.table, bool)
    birth, survival = transition.masks
    return np.array([mask >> n & 1 for n in range(10) for mask in (birth, survival << 1)], bool)


def _step(keys: Ints, fates: NDArray[np.bool_]) -> Ints:
    is_table = len(fates) == 512
    votes = (keys + (_TABLE_VOTES if is_table else _COUNTED_VOTES)).ravel()
    votes.sort(kind="stable")  # They are nine sorted runs, which this only has to merge.
    cells = votes >> _X
    is_edge = np.ones(len(votes) + 1, bool)
    np.not_equal(cells[1:], cells[:-1], out=is_edge[1:-1])
    edges = is_edge.nonzero()[0]
    last_votes = votes[edges[1:] - 1]
    if is_table:
        cases = np.add.reduceat(1 << (votes & _SPARE), edges[:-1])
    else:
        cases = 2 * (edges[1:] - edges[:-1]) + (last_votes & 1)
    survivors: Ints = last_votes[fates[cases]]
    return survivors & ~_SPARE
