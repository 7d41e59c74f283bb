"""Defines `SparseEngine`, which runs two-state rules on a sorted list of cells in NumPy.

It has nothing to compile, and is fast for small colonies. Each live cell is a 64-bit *key*:

    y << 33 | x << 4

To step, every live cell casts nine *votes*, which are the keys of itself and its neighbours.
Sorting brings the votes for each cell together, and those decide whether it lives.

The low four bits of a vote say where it came from. If the rule only counts neighbours, they are 1
in a cell's vote for itself and 0 otherwise. For any other rule they say which bit the voter sets
in the index to the rule's table, which has an entry for each of the 512 possible 3×3 blocks.
"""

import math
from functools import lru_cache

import numpy as np
from numpy.typing import NDArray

from lifegen.base.geometry import Ints
from lifegen.life.cells import Cells
from lifegen.life.engines import OutgrownError
from lifegen.rules.rule import Rule
from lifegen.rules.transitions import READING_ORDER, LookupTransition, Transition

_X_SHIFT = 4
_Y_SHIFT = 33
_SOURCE_BITS = 0b1111
_AXIS_SIZE = 1 << (_Y_SHIFT - _X_SHIFT)  # how many different coordinates a key can hold
_FULL_TABLE_SIZE = 512

# Columns of nine numbers, which are added to a key to make its votes.
_NEIGHBOUR_OFFSETS = np.array([[-(dy << _Y_SHIFT) - (dx << _X_SHIFT)] for dx, dy in READING_ORDER])
_TABLE_VOTES = _NEIGHBOUR_OFFSETS + np.arange(8, -1, -1)[:, None]
_COUNTED_VOTES = np.where(_NEIGHBOUR_OFFSETS == 0, 1, _NEIGHBOUR_OFFSETS)

_GENERATIONS_PER_PACKING = 256  # After this many, the coordinates are packed into keys again.
_CELLS_PER_CALL = 1_000_000  # cells stepped before control returns to the caller
_BYTES_PER_CELL = 250


class _AxisPacker:
    """Fits the coordinates on one axis into 29 bits, with room for the colony to grow.

    A packing lasts for `_GENERATIONS_PER_PACKING`. If the colony is very wide, any gap that its
    cells cannot cross in that time is narrowed. A coordinate is packed by subtracting the offset
    for the last of `_starts` that is not above it.
    """

    def __init__(self, coordinates: Ints, low: int, high: int) -> None:
        first_offset = low - _GENERATIONS_PER_PACKING - 1
        if high - low < _AXIS_SIZE // 2:
            self._starts = np.array([low])
            self._offsets = np.array([first_offset])
            return
        occupied = np.unique(coordinates)
        widest_gap = 2 * _GENERATIONS_PER_PACKING + 3
        excess_gaps = np.maximum(np.diff(occupied, prepend=low) - widest_gap, 0)
        self._starts = occupied
        self._offsets = first_offset + np.cumsum(excess_gaps)
        if high - int(self._offsets[-1]) + _GENERATIONS_PER_PACKING >= _AXIS_SIZE - 1:
            raise OutgrownError

    def pack(self, coordinates: Ints) -> Ints:
        return coordinates - self._find_offsets(coordinates, self._starts)

    def unpack(self, packed: Ints) -> Ints:
        """Return true coordinates for packed ones, which may have spread since the packing."""
        packed_starts = self._starts - self._offsets
        return packed + self._find_offsets(packed + _GENERATIONS_PER_PACKING, packed_starts)

    def _find_offsets(self, values: Ints, starts: Ints) -> Ints:
        if len(starts) == 1:
            return self._offsets
        return self._offsets[starts.searchsorted(values, "right") - 1]


class SparseEngine:
    """Implements `Engine` by packing the cells into keys at the start of every call."""

    deadline = math.inf  # Only HashLife uses it.

    def __init__(self, cells: Cells, rule: Rule, memory: int) -> None:
        self.view = cells
        self._topology = rule.topology
        self._memory = memory
        # Under some B0 rules the background is alive in every other generation, which then needs
        # a second table.
        self._background_blinks = bool(rule.transition.inverse)
        self._tables = {
            is_inverted: _make_table(rule.transition.for_phase(is_inverted))
            for is_inverted in (False, True)
        }

    def advance(self, generations: int) -> int:
        if self.view.population:
            return len(self.advance_and_count(generations))
        self.view = self.view.with_inversion(self._is_inverted_after(self.view, generations))
        return generations

    def _is_inverted_after(self, cells: Cells, generations: int) -> bool:
        is_odd = generations % 2 == 1
        return self._background_blinks and cells.is_inverted != is_odd

    def advance_and_count(self, generations: int) -> Ints:
        if self.view.population * _BYTES_PER_CELL > self._memory:
            raise OutgrownError
        if not self._topology:
            self.view, populations = self._run(
                self.view, min(generations, _GENERATIONS_PER_PACKING)
            )
            return np.array(populations)
        # A bounded grid's edges must be joined and trimmed in every generation.
        untrimmed, _ = self._run(self.view.with_ghosts(self._topology), 1)
        self.view = untrimmed.within(self._topology.box)
        return np.array([self.view.population])

    def _run(self, cells: Cells, generations: int) -> tuple[Cells, list[int]]:
        """Return the cells after at most this many generations, and the population of each."""
        box = cells.box
        if not box:
            is_inverted = self._is_inverted_after(cells, generations)
            return cells.with_inversion(is_inverted), [0] * generations
        x_packer = _AxisPacker(cells.xs, box.x0, box.x1)
        y_packer = _AxisPacker(cells.ys, box.y0, box.y1)
        keys = (y_packer.pack(cells.ys) << _Y_SHIFT) | (x_packer.pack(cells.xs) << _X_SHIFT)
        populations: list[int] = []
        work_left = min(_CELLS_PER_CALL, self._memory // _BYTES_PER_CELL)
        while len(populations) < generations and work_left >= 0:
            keys = _step(keys, self._tables[self._is_inverted_after(cells, len(populations))])
            populations.append(len(keys))
            work_left -= len(keys)
        xs = x_packer.unpack((keys >> _X_SHIFT) & (_AXIS_SIZE - 1))
        ys = y_packer.unpack(keys >> _Y_SHIFT)
        is_inverted = self._is_inverted_after(cells, len(populations))
        return Cells(xs, ys, is_inverted=is_inverted), populations

    def snapshot(self) -> Cells:
        return self.view


@lru_cache(maxsize=8)
def _make_table(transition: Transition) -> NDArray[np.bool_]:
    """Return the table that says whether a cell lives.

    It is the rule's full table, or if only counts matter, one indexed by 2 × votes + alive.
    """
    assert isinstance(transition, LookupTransition)
    if not transition.count_masks:
        return np.frombuffer(transition.table, bool)
    birth, survival = transition.count_masks
    survival <<= 1  # A live cell also has its own vote.
    table = []
    for votes in range(10):
        table += [(birth >> votes) & 1, (survival >> votes) & 1]
    return np.array(table, bool)


def _step(keys: Ints, table: NDArray[np.bool_]) -> Ints:
    """Return the sorted keys of the next generation."""
    is_full_table = len(table) == _FULL_TABLE_SIZE
    votes = (keys + (_TABLE_VOTES if is_full_table else _COUNTED_VOTES)).ravel()
    votes.sort(kind="stable")  # They are nine sorted runs, which this only has to merge.
    cells = votes >> _X_SHIFT
    # The votes for one cell lie between two consecutive boundaries.
    is_boundary = np.ones(len(votes) + 1, bool)
    np.not_equal(cells[1:], cells[:-1], out=is_boundary[1:-1])
    boundaries = is_boundary.nonzero()[0]
    last_votes = votes[boundaries[1:] - 1]
    if is_full_table:
        indices = np.add.reduceat(1 << (votes & _SOURCE_BITS), boundaries[:-1])
    else:  # A cell's vote for itself sorts last.
        indices = 2 * (boundaries[1:] - boundaries[:-1]) + (last_votes & 1)
    live: Ints = last_votes[table[indices]]
    return live & ~_SOURCE_BITS
