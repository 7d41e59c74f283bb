"""Life in 64×64 tiles, a row of cells to a machine word: the fastest way through chaos."""

import math
from concurrent.futures import ThreadPoolExecutor
from functools import cached_property
from typing import Any

import numpy as np
from numpy.typing import NDArray

from lifegen.base.geometry import Box, Counts, Ints, Window
from lifegen.life.cells import Cells, check_count
from lifegen.life.engines import Outgrown
from lifegen.life.engines.bitwise import THREADS, scratch_for
from lifegen.life.engines.circuits import program_for
from lifegen.life.engines.tiles import kernels as kernels
from lifegen.life.engines.tiles.kernels import SIDE
from lifegen.rules.rule import Rule
from lifegen.rules.topology import Topology

_BYTES_PER_TILE = 1700  # with its share of the copy made while growing
_STINT_WORK = 500_000  # tiles stepped before the caller gets a turn
_TILES_PER_THREAD = 128
_WORK_FOR_THREADS = 5000  # fewer tiles are stepped sooner than another thread wakes up
_NO_CENSUS = np.empty(0, np.int64)


class TileEngine:
    """Owns the arrays that the kernels work on, and grows and prunes them."""

    deadline = math.inf  # It takes no leaps.

    def __init__(self, cells: Cells, rule: Rule, memory: int) -> None:
        topology = rule.topology or Topology("P", 0, 0)
        self._program = tuple(program_for(rule.transition, cells.is_inverted))
        self._inverted_at = (
            int(not cells.is_inverted) if rule.transition.inverse else None
        )  # parity
        self._most_tiles = memory // _BYTES_PER_TILE
        self._left = topology.box.x0 if topology.width else 0
        self._bottom = topology.box.y0 if topology.height else 0
        self._states = np.zeros(1, kernels.STATE)
        self._state = self._states[0]
        self._state["width"], self._state["height"] = topology.width, topology.height
        self._state["wraps"] = topology.wraps
        self._scratch = scratch_for(THREADS, np.uint64)
        self._is_fresh = True
        self._has_stepped = False
        self._tiles = np.zeros(1, kernels.TILE)
        self._bits = np.zeros((2, 1, SIDE), np.uint64)
        self._load(cells)

    def _load(self, cells: Cells) -> None:
        xs = cells.xs - self._left if self._left else np.ascontiguousarray(cells.xs)
        ys = cells.ys - self._bottom if self._bottom else np.ascontiguousarray(cells.ys)
        self._make_room()
        done = 0
        while (done := kernels.load(*self._index, self._bits, xs, ys, done)) < len(xs):
            self._make_room()
        self._list_woken()

    @property
    def _index(self) -> tuple[NDArray[Any], NDArray[Any], NDArray[Any]]:
        return self._states, self._tiles, self._slots

    def _make_room(self) -> None:
        """Forget the tiles that are empty and asleep, and leave space for as many as remain."""
        kept = np.flatnonzero(self._bits.any(axis=(0, 2)) | (self._tiles["woken"] != 0))
        # Without a step since last time, the room went to the new neighbours of a single step.
        needed = len(kept) if self._has_stepped else len(self._tiles)
        capacity = min(max(64, 3 * needed), self._most_tiles)
        if capacity <= 1.1 * needed + 1:
            raise Outgrown
        kept = kept[np.lexsort((self._tiles["x"][kept], self._tiles["y"][kept]))]
        tiles = self._tiles[kept]
        bits = self._bits
        self._allocate(capacity)
        kernels.add_all(*self._index, tiles["x"].copy(), tiles["y"].copy())
        self._tiles["woken"][1 : len(kept) + 1] = tiles["woken"]
        for parity in (0, 1):
            np.take(bits[parity], kept, 0, self._bits[parity, 1 : len(kept) + 1], mode="clip")
        self._list_woken()

    def _allocate(self, capacity: int) -> None:
        self._tiles = np.zeros(capacity, kernels.TILE)
        self._tiles[0]["width"] = self._tiles[0]["height"] = SIDE
        self._bits = np.zeros((2, capacity, SIDE), np.uint64)
        self._slots = np.zeros(2 << capacity.bit_length(), np.int32)
        self._awake = np.zeros((3, capacity + 1), np.int32)
        self._state["tiles"] = 1
        self._has_stepped = False

    def _list_woken(self) -> None:
        woken = np.flatnonzero(self._tiles["woken"])
        self._awake[0, : len(woken)] = woken
        self._state["awake"] = len(woken)

    def advance(self, generations: int) -> int:
        if not self._state["awake"]:  # Everything is still or blinking.
            self._state["parity"] ^= generations & 1
            return generations
        return self._run(generations, _NO_CENSUS)

    def census(self, generations: int) -> Ints:
        growth = np.zeros(min(generations, _STINT_WORK), np.int64)
        earlier = [self._count(1 - self._state["parity"]), self.population]
        populations = growth[: self._run(len(growth), growth)]
        for offset in (0, 1):
            populations[offset::2] = earlier[offset] + np.cumsum(populations[offset::2])
        return populations

    def _run(self, generations: int, growth: Ints) -> int:
        generations = 1 if self._is_fresh else min(generations, _STINT_WORK)
        while not (done := self._stint(generations, growth)):
            self._make_room()
        if self._is_fresh:
            # There was no state two generations ago to compare with, so no tile may sleep yet.
            self._tiles["woken"][1 : self._state["tiles"]] |= 1 << kernels.SELF
            self._list_woken()
        self._is_fresh = False
        self._has_stepped = True
        return done

    def _stint(self, generations: int, growth: Ints) -> int:
        counters = np.zeros(kernels.COUNTERS, np.int64)
        job = (*self._index, self._awake, self._bits, counters), self._program
        awake = int(self._state["awake"])
        threads = awake // _TILES_PER_THREAD if awake * generations > _WORK_FOR_THREADS else 1
        helpers = []
        try:
            for scratch in self._scratch[1:threads]:
                helpers.append(self._threads.submit(kernels.assist, *job, scratch))
            return kernels.run(*job, self._scratch[0], growth, generations, _STINT_WORK)
        finally:
            counters[kernels.OVER] = 1
            for helper in helpers:
                helper.result()

    @cached_property
    def _threads(self) -> ThreadPoolExecutor:
        # Numba's own thread pools abort a process that forks or calls them from two threads.
        return ThreadPoolExecutor(len(self._scratch) - 1)

    @property
    def _rows(self) -> NDArray[np.uint64]:
        rows: NDArray[np.uint64] = self._bits[self._state["parity"], : self._state["tiles"]]
        return rows

    def _corners(self) -> tuple[Ints, Ints]:
        tiles = self._tiles[: self._state["tiles"]]
        return tiles["x"] * SIDE + self._left, tiles["y"] * SIDE + self._bottom

    def _count(self, parity: int) -> int:
        every = np.arange(self._state["tiles"], dtype=np.int32)
        return kernels.count_cells(self._bits, parity, every)

    @property
    def view(self) -> "TileEngine":
        return self

    @property
    def population(self) -> int:
        return self._count(self._state["parity"])

    @property
    def box(self) -> Box | None:
        live = np.flatnonzero(self._rows.any(axis=1))
        if not len(live):
            return None
        lefts, bottoms = (corners[live] for corners in self._corners())
        is_outermost = np.isin(lefts, [lefts.min(), lefts.max()])
        is_outermost |= np.isin(bottoms, [bottoms.min(), bottoms.max()])
        rim = self._rows[live[is_outermost]]
        return _cells_of(rim, lefts[is_outermost], bottoms[is_outermost]).box

    def count(self, window: Window) -> Counts:
        box = window.cells
        grid = window.blank()
        if box.reach >= 2**61:  # beyond the kernel's arithmetic
            return self.snapshot().count(window)
        lefts, bottoms = self._corners()
        lefts, bottoms = lefts - box.x0, bottoms - box.y0
        seen = (lefts > -SIDE) & (lefts < box.width) & (bottoms > -SIDE) & (bottoms < box.height)
        chosen = np.flatnonzero(seen)
        kernels.count_blocks(self._rows, chosen, lefts[seen], bottoms[seen], window.shift, grid)
        return grid

    def states_in(self, window: Window) -> NDArray[np.uint8]:
        return (self.count(window) > 0).view(np.uint8)

    def snapshot(self) -> Cells:
        is_inverted = bool(self._state["parity"] == self._inverted_at)
        return _cells_of(self._rows, *self._corners()).inverted(is_inverted)


def _cells_of(rows: NDArray[np.uint64], lefts: Ints, bottoms: Ints) -> Cells:
    population = int(np.bitwise_count(rows).sum())
    check_count(population)
    xs, ys = np.empty(population, np.int64), np.empty(population, np.int64)
    kernels.list_cells(rows, lefts, bottoms, xs, ys)
    return Cells(xs, ys)
