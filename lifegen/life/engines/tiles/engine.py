"""Defines `TileEngine`, which runs two-state rules on 64×64 tiles with a bit for each cell.

It is the fastest engine for large, chaotic colonies. The stepping is done in `kernels.py`, which
also describes the arrays, and how tiles that have stopped changing *sleep* until they are woken.
"""

import math
from concurrent.futures import ThreadPoolExecutor
from functools import cached_property
from typing import Any

import numpy as np
from numpy.typing import NDArray

from lifegen.base.geometry import Box, Counts, Ints, Window
from lifegen.life.cells import Cells, check_count
from lifegen.life.engines import OutgrownError
from lifegen.life.engines.bitwise import CONWAY_MASKS, THREADS, make_scratch
from lifegen.life.engines.circuits import make_program
from lifegen.life.engines.tiles import kernels
from lifegen.life.engines.tiles.kernels import SIDE
from lifegen.rules.rule import Rule
from lifegen.rules.topology import Topology

_BYTES_PER_TILE = 1700  # with its share of the copy made while growing
_STINT_WORK = 500_000  # tiles stepped before control returns to the caller
_TILES_PER_THREAD = 128
_WORK_FOR_THREADS = 5000  # fewer tiles are stepped sooner than another thread wakes up
_NO_GROWTH_RECORD = np.empty(0, np.int64)


class TileEngine:
    """Implements `Engine` by owning the arrays that the kernels work on, and resizing them.

    It is also its own `view`, so it answers questions straight from the tiles.
    """

    deadline = math.inf  # Only HashLife uses it.

    def __init__(self, cells: Cells, rule: Rule, memory: int) -> None:
        topology = rule.topology or Topology("P", 0, 0)  # an unbounded plane
        program = make_program(rule.transition, cells.is_inverted)
        self._program = None if program.count_masks == CONWAY_MASKS else tuple(program)
        # Under some B0 rules the background is alive in the generations of one parity.
        self._inverted_parity: int | None = None
        if rule.transition.inverse:
            self._inverted_parity = 0 if cells.is_inverted else 1
        self._most_tiles = memory // _BYTES_PER_TILE
        # The lower left corner of tile (0, 0), which is that of the grid if it is bounded.
        self._left = topology.box.x0 if topology.width else 0
        self._bottom = topology.box.y0 if topology.height else 0
        self._states = np.zeros(1, kernels.STATE)
        self._state = self._states[0]
        self._state["width"], self._state["height"] = topology.width, topology.height
        self._state["wraps"] = topology.wraps
        self._scratch = make_scratch(THREADS, np.uint64)
        self._is_first_step = True
        self._has_stepped_since_resize = False
        self._tiles = np.zeros(1, kernels.TILE)
        self._bits = np.zeros((2, 1, SIDE), np.uint64)
        self._load(cells)

    def _load(self, cells: Cells) -> None:
        xs = cells.xs - self._left if self._left else np.ascontiguousarray(cells.xs)
        ys = cells.ys - self._bottom if self._bottom else np.ascontiguousarray(cells.ys)
        self._make_room()
        done = kernels.load_cells(*self._tile_table, self._bits, xs, ys, 0)
        while done < len(xs):
            self._make_room()
            done = kernels.load_cells(*self._tile_table, self._bits, xs, ys, done)
        self._list_waking_tiles()

    @property
    def _tile_table(self) -> tuple[NDArray[Any], NDArray[Any], NDArray[Any]]:
        """The three arrays that a kernel needs to find or add a tile."""
        return self._states, self._tiles, self._slots

    def _make_room(self) -> None:
        """Drop the tiles that are empty and asleep, and move the rest to roomier arrays."""
        kept = np.flatnonzero(self._bits.any(axis=(0, 2)) | (self._tiles["wakes"] != 0))
        # If the arrays filled up before even one step was done, all their tiles will be needed.
        needed = len(kept) if self._has_stepped_since_resize else len(self._tiles)
        capacity = min(max(64, 3 * needed), self._most_tiles)
        if capacity <= 1.1 * needed + 1:
            raise OutgrownError
        kept = kept[np.lexsort((self._tiles["x"][kept], self._tiles["y"][kept]))]
        tiles = self._tiles[kept]
        bits = self._bits
        self._allocate(capacity)
        kernels.add_tiles(*self._tile_table, tiles["x"].copy(), tiles["y"].copy())
        self._tiles["wakes"][1 : len(kept) + 1] = tiles["wakes"]
        for parity in (0, 1):
            np.take(bits[parity], kept, 0, self._bits[parity, 1 : len(kept) + 1], mode="clip")
        self._list_waking_tiles()

    def _allocate(self, capacity: int) -> None:
        """Replace the arrays with ones that hold only the empty tile 0."""
        self._tiles = np.zeros(capacity, kernels.TILE)
        self._tiles[0]["width"] = self._tiles[0]["height"] = SIDE
        self._bits = np.zeros((2, capacity, SIDE), np.uint64)
        self._slots = np.zeros(2 << capacity.bit_length(), np.int32)
        self._awake = np.zeros((3, capacity + 1), np.int32)
        self._state["tile_count"] = 1
        self._has_stepped_since_resize = False

    def _list_waking_tiles(self) -> None:
        """List the tiles that wake others, from which the kernel works out which tiles to step."""
        waking = np.flatnonzero(self._tiles["wakes"])
        self._awake[0, : len(waking)] = waking
        self._state["awake_count"] = len(waking)

    def advance(self, generations: int) -> int:
        if not self._state["awake_count"]:  # Everything is still or blinking.
            self._state["parity"] ^= generations & 1
            return generations
        return self._run(generations, _NO_GROWTH_RECORD)

    def advance_and_count(self, generations: int) -> Ints:
        growth = np.zeros(min(generations, _STINT_WORK), np.int64)
        # The kernel records growth over two generations, so odd and even ones are summed apart.
        earlier = [self._count_cells(1 - self._state["parity"]), self.population]
        populations = growth[: self._run(len(growth), growth)]
        for offset in (0, 1):
            populations[offset::2] = earlier[offset] + np.cumsum(populations[offset::2])
        return populations

    def _run(self, generations: int, growth: Ints) -> int:
        """Run from one to this many generations, making room as needed, and return how many ran."""
        generations = 1 if self._is_first_step else min(generations, _STINT_WORK)
        done = self._run_on_threads(generations, growth)
        while not done:
            self._make_room()
            done = self._run_on_threads(generations, growth)
        if self._is_first_step:
            # There was no state two generations ago to compare with, so no tile may sleep yet.
            self._tiles["wakes"][1 : self._state["tile_count"]] |= 1 << kernels.SELF
            self._list_waking_tiles()
        self._is_first_step = False
        self._has_stepped_since_resize = True
        return done

    def _run_on_threads(self, generations: int, growth: Ints) -> int:
        """Call `kernels.run` once, with helper threads if there is enough work for them."""
        counters = np.zeros(kernels.COUNTERS_LENGTH, np.int64)
        arrays = (*self._tile_table, self._awake, self._bits, counters)
        awake = int(self._state["awake_count"])
        threads = awake // _TILES_PER_THREAD if awake * generations > _WORK_FOR_THREADS else 1
        helpers = []

        def run(scratch: NDArray[np.uint64], is_helper: bool) -> int:
            job = growth, generations, _STINT_WORK
            return kernels.run(arrays, self._program, scratch, *job, is_helper)

        try:
            for scratch in self._scratch[1:threads]:
                helpers.append(self._threads.submit(run, scratch, is_helper=True))
            return run(self._scratch[0], is_helper=False)
        finally:
            counters[kernels.STOP] = 1
            for helper in helpers:
                helper.result()

    @cached_property
    def _threads(self) -> ThreadPoolExecutor:
        # Numba's own thread pools abort a process that forks or calls them from two threads.
        return ThreadPoolExecutor(len(self._scratch) - 1)

    @property
    def _rows(self) -> NDArray[np.uint64]:
        """The current generation's words, by tile and row."""
        rows: NDArray[np.uint64] = self._bits[self._state["parity"], : self._state["tile_count"]]
        return rows

    def _find_corners(self) -> tuple[Ints, Ints]:
        """Return the x and the y of each tile's lower left cell."""
        tiles = self._tiles[: self._state["tile_count"]]
        return tiles["x"] * SIDE + self._left, tiles["y"] * SIDE + self._bottom

    def _count_cells(self, parity: int) -> int:
        every = np.arange(self._state["tile_count"], dtype=np.int32)
        return kernels.count_cells(self._bits, parity, every)

    @property
    def view(self) -> "TileEngine":
        return self

    @property
    def population(self) -> int:
        return self._count_cells(self._state["parity"])

    @property
    def box(self) -> Box | None:
        live = np.flatnonzero(self._rows.any(axis=1))
        if not len(live):
            return None
        # Only the outermost tiles can hold the outermost cells.
        lefts, bottoms = (corners[live] for corners in self._find_corners())
        is_outermost = np.isin(lefts, [lefts.min(), lefts.max()])
        is_outermost |= np.isin(bottoms, [bottoms.min(), bottoms.max()])
        rim = self._rows[live[is_outermost]]
        return _list_cells(rim, lefts[is_outermost], bottoms[is_outermost]).box

    def count(self, window: Window) -> Counts:
        box = window.cells
        grid = window.make_empty_grid()
        if box.reach >= 2**61:  # beyond the kernel's arithmetic
            return self.snapshot().count(window)
        lefts, bottoms = self._find_corners()
        lefts, bottoms = lefts - box.x0, bottoms - box.y0
        is_visible = (
            (lefts > -SIDE) & (lefts < box.width) & (bottoms > -SIDE) & (bottoms < box.height)
        )
        chosen = np.flatnonzero(is_visible)
        kernels.count_blocks(
            self._rows, chosen, lefts[is_visible], bottoms[is_visible], window.shift, grid
        )
        return grid

    def states_in(self, window: Window) -> NDArray[np.uint8]:
        return (self.count(window) > 0).view(np.uint8)

    def snapshot(self) -> Cells:
        is_inverted = bool(self._state["parity"] == self._inverted_parity)
        return _list_cells(self._rows, *self._find_corners()).with_inversion(is_inverted)


def _list_cells(rows: NDArray[np.uint64], lefts: Ints, bottoms: Ints) -> Cells:
    population = int(np.bitwise_count(rows).sum())
    check_count(population)
    xs, ys = np.empty(population, np.int64), np.empty(population, np.int64)
    kernels.list_cells(rows, lefts, bottoms, xs, ys)
    return Cells(xs, ys)


def compile_ahead() -> None:
    """Compile the kernels that `kernels.run` calls or is followed by, with empty arrays."""
    tiles = np.zeros(1, kernels.TILE)
    bits = np.zeros((2, 1, SIDE), np.uint64)
    no_tiles = np.empty(0, np.int32)
    nothing = np.empty(0, np.int64)
    kernels.step(tiles, bits, 0, no_tiles, None, make_scratch(1, np.uint64)[0])
    _list_cells(bits[0, :0], nothing, nothing)
    for shift in (0, 1):  # Single cells and blocks are counted in grids of different types.
        grid = Window(Box(0, 1, 0, 1), shift).make_empty_grid()
        kernels.count_blocks(bits[0], nothing, nothing, nothing, shift, grid)
