"""Defines `StateEngine`, which runs any rule at all with NumPy, on tiles with a byte per cell.

The tiles are in a `TileStore`, which keeps two generations. A step overwrites the generation before
last. A tile that comes out the same as that, with neighbours that do too, is empty, still or
blinking. It *sleeps*, which means that it is not stepped until a change in a neighbour *wakes* it.

A rule's *reach* is how many cells its neighbourhood extends each way. On a grid with joined edges,
*ghosts* are copies of the cells near one edge, placed just outside the edge that is joined to it.
"""

import math

import numpy as np
from numpy.typing import NDArray

from lifegen.base.geometry import Ints
from lifegen.life.cells import NO_CELLS, Cells
from lifegen.life.engines.states.tile_store import AROUND, SELF, TileStore
from lifegen.rules.rule import Rule
from lifegen.rules.topology import Topology
from lifegen.rules.transitions import States

Tiles = NDArray[np.intp]  # their numbers in the store
WakeFlags = NDArray[np.bool_]  # for each tile, which of those `AROUND` it can see a change

_USUAL_SHIFT = 6  # for tiles of 64×64 cells
_BYTES_PER_CELL = 4  # of a tile, with some to spare
_BATCH_CELLS = 1 << 18  # few enough to stay in the processor's cache
_STEP_OVERHEAD = 20  # what a generation's bookkeeping costs, in tiles stepped


class StateEngine:
    """Implements `Engine` by applying the rule's `Transition` to batches of the awake tiles."""

    deadline = math.inf  # Only HashLife uses it.
    STINT_WORK = 4_000_000  # cells stepped before control returns to the caller

    def __init__(self, cells: Cells, rule: Rule, memory: int) -> None:
        self._transition = rule.transition
        self._topology = rule.topology
        self._reach = rule.transition.neighbourhood.reach
        self.view = TileStore(_choose_tile_shift(cells, self._reach, memory), memory)
        self.view.write(self.view.find_or_add_tiles_for(cells), cells, cells.states)
        if rule.transition.fills_empty_space and rule.topology:
            # Cells can be born anywhere on the grid.
            self.view.cover(rule.topology.box)
        # The tiles of the latest step, and for each of them the neighbours that it wakes.
        self._stepped = self.view.list_tiles()
        self._wake_flags = _make_wake_flags(self.view.current[self._stepped] != 0, self._reach)
        self._wake_flags[:, SELF] = True
        # Under some B0 rules the background is alive in the generations of one parity.
        self._inverted_parity: int | None = None
        if rule.transition.inverse:
            self._inverted_parity = 0 if cells.is_inverted else 1
        self._is_first_step = True
        self._ghosts = [NO_CELLS, NO_CELLS]  # of the last two generations, by parity

    @property
    def _is_inverted(self) -> bool:
        return self.view.parity == self._inverted_parity

    def advance(self, generations: int) -> int:
        if not self._wake_flags.any() and not self._is_first_step:
            # Everything is still or blinking.
            self.view.parity ^= generations & 1
            return generations
        done = work = 0
        while done < generations and work < self.STINT_WORK:
            work += self._step()
            done += 1
        return done

    def advance_and_count(self, generations: int) -> Ints:
        populations: list[int] = []
        work = 0
        while len(populations) < generations and work < self.STINT_WORK:
            work += self._step()
            populations.append(self.view.population)
        return np.array(populations)

    def _step(self) -> int:
        """Run one generation, and return its cost in cells."""
        awake = self._find_awake_tiles()
        if self._topology and self._topology.wraps:
            awake, self._wake_flags = self._step_with_ghosts(awake, self._topology)
        else:
            self._wake_flags = self._step_tiles(awake)
        self._stepped = awake
        self.view.parity ^= 1
        if self._is_first_step:  # There was no generation before last to compare with.
            self._wake_flags[:, SELF] = True
        self._is_first_step = False
        return (_STEP_OVERHEAD + len(awake)) * self.view.side**2

    def _find_awake_tiles(self) -> Tiles:
        """Return the tiles that can see a change, and allocate any that are missing."""
        view = self.view
        missing = np.argwhere(self._wake_flags & (view.links[self._stepped] == 0))
        if len(missing) > view.free_count:
            view.free_empty_tiles(
                keep=view.links[self._stepped[self._wake_flags.any(axis=1)]].ravel()
            )
            if 4 * view.free_count < len(view.positions):
                view.grow()
        for number, direction in missing.tolist():
            x, y = view.positions[self._stepped[number]].tolist()
            view.find_or_add_tile(x + AROUND[direction][0], y + AROUND[direction][1])
        is_awake = np.zeros(len(view.positions), bool)
        is_awake[view.links[self._stepped][self._wake_flags]] = True
        return np.flatnonzero(is_awake)

    def _step_with_ghosts(self, awake: Tiles, topology: Topology) -> tuple[Tiles, WakeFlags]:
        """Step with the ghosts written in for the time being. Return the tiles and their flags."""
        view = self.view
        tiles = view.list_tiles()
        inner = topology.box.grown(-self._reach)
        x0, x1, y0, y1 = view.edges_of(tiles)
        rim = tiles[~(inner.contains_cells(x0, y0) & inner.contains_cells(x1, y1))]
        ghosts = view.list_cells(rim).find_ghosts(topology, self._reach)
        if not _are_equal(ghosts, self._ghosts[view.parity]):
            awake = self._add_tiles_near_ghosts(awake, ghosts, self._ghosts[view.parity])
        self._ghosts[view.parity] = ghosts
        ghost_tiles = view.find_or_add_tiles_for(ghosts)
        view.write(ghost_tiles, ghosts, ghosts.states)
        flags = self._step_tiles(awake)
        view.write(ghost_tiles, ghosts, 0)
        return awake, flags

    def _add_tiles_near_ghosts(self, awake: Tiles, *ghosts: Cells) -> Tiles:
        """Return the awake tiles together with those that these ghosts can affect."""
        view = self.view
        touched = [awake]
        # Any tile that a ghost affects is wide enough to hold a corner of its neighbourhood.
        corners = {(dx * self._reach, dy * self._reach) for dx, dy in AROUND if dx and dy}
        for cells in ghosts:
            for dx, dy in corners:
                touched.append(view.find_or_add_tiles_for(cells.at(cells.xs + dx, cells.ys + dy)))
        return np.unique(np.concatenate(touched))

    def _find_grid_limits(self, tiles: Tiles) -> Ints:
        """Return the part of each tile that is on the grid, as x start, x stop, y start, y stop."""
        side = self.view.side
        if not self._topology:
            return np.tile([0, side, 0, side], (len(tiles), 1))
        x0, x1, y0, y1 = self._topology.box
        corners = (self.view.positions[tiles] << self.view.shift).repeat(2, axis=1)
        edges: Ints = np.subtract([x0, x1 + 1, y0, y1 + 1], corners)
        return edges.clip(0, side)

    def _step_tiles(self, tiles: Tiles) -> WakeFlags:
        """Write the next generation of these tiles, and return which neighbours each one wakes."""
        size = max(1, _BATCH_CELLS // self.view.side**2)
        batches = (tiles[first : first + size] for first in range(0, len(tiles), size))
        no_flags = self._wake_flags[:0]  # in case there are no batches
        return np.concatenate([no_flags, *map(self._step_batch, batches)])

    def _step_batch(self, tiles: Tiles) -> WakeFlags:
        view = self.view
        padded = _pad_tiles(view.current, view.links[tiles], self._reach)
        new = self._transition.for_phase(self._is_inverted).apply(padded)
        if self._topology:  # Clear the cells that lie beyond the grid.
            left, right, low, high = self._find_grid_limits(tiles).T[..., None]
            offsets = np.arange(view.side)
            new *= ((left <= offsets) & (offsets < right))[:, None, :]
            new *= ((low <= offsets) & (offsets < high))[:, :, None]
        later = view.grids[1 - view.parity]
        flags = _make_wake_flags(new != later[tiles], self._reach)
        later[tiles] = new
        return flags

    def snapshot(self) -> Cells:
        return self.view.list_cells(self.view.list_tiles()).with_inversion(self._is_inverted)


def _choose_tile_shift(cells: Cells, reach: int, memory: int) -> int:
    """Return the base 2 logarithm of the side that tiles should have.

    A tile must be at least twice as wide as the reach. Smaller tiles than usual are chosen if
    memory is short, as long, thin wires fit better in those.
    """
    shift = _USUAL_SHIFT
    bytes_per_tile = _BYTES_PER_CELL << (2 * shift)
    surely_fits = cells.population * bytes_per_tile <= memory  # even with a tile for each cell
    if not surely_fits and cells.count_tiles(shift) * bytes_per_tile > memory:
        shift -= 1
    return max(shift, (2 * reach - 1).bit_length())


def _pad_tiles(grids: States, links: Tiles, reach: int) -> States:
    """Return tiles with a border of `reach` cells from their neighbours, given their links."""
    side = grids.shape[1]
    padded = np.empty((len(links), side + 2 * reach, side + 2 * reach), np.uint8)
    sources = np.s_[-reach:], np.s_[:], np.s_[:reach]
    destinations = np.s_[:reach], np.s_[reach:-reach], np.s_[-reach:]
    for direction, (dx, dy) in enumerate(AROUND):
        part = grids[links[:, direction], sources[dy + 1], sources[dx + 1]]
        padded[:, destinations[dy + 1], destinations[dx + 1]] = part
    return padded


def _make_wake_flags(has_changed: NDArray[np.bool_], reach: int) -> WakeFlags:
    """Return which neighbours can see a change, given the changed cells by tile, y and x."""
    parts = np.s_[:reach], np.s_[:], np.s_[-reach:]
    rows = np.stack([has_changed[:, part].any(axis=1) for part in parts], axis=1)
    return np.stack([rows[:, :, part].any(axis=2) for part in parts], axis=2).reshape(-1, 9)


def _are_equal(first: Cells, second: Cells) -> bool:
    """Return whether two sets list the same cells in the same order, which is quicker than `==`."""
    pairs = (first.xs, second.xs), (first.ys, second.ys), (first.states, second.states)
    return all(np.array_equal(*pair) for pair in pairs)
