"""Any transition at all, on tiles of states.

A step overwrites the generation before last. A tile that comes out the same as that, with
neighbours that do too, is empty, still or blinking, and sleeps until a neighbour wakes it.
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

Tiles = NDArray[np.intp]
Flags = NDArray[np.bool_]  # for each tile, which of those around it can see a change

_USUAL_SHIFT = 6
_BATCH = 1 << 18  # cells, which stay in the processor's cache
_LEAST_WORK = 20  # tiles that a generation is reckoned at, for its bookkeeping


class StateEngine:
    deadline = math.inf  # It takes no leaps.
    STINT_WORK = 4_000_000  # cells stepped before the caller gets a turn

    def __init__(self, cells: Cells, rule: Rule, memory: int) -> None:
        self._transition = rule.transition
        self._topology = rule.topology
        self._reach = rule.transition.neighbourhood.reach
        self.view = TileStore(_shift_for(cells, self._reach, memory), memory)
        self.view.write(self.view.tiles_of(cells), cells, cells.states)
        if rule.transition.fills and rule.topology:
            self.view.cover(rule.topology.box)
        self._stepped = self.view.in_use()
        self._flags = _flags_for(self.view.now[self._stepped] != 0, self._reach)
        self._flags[:, SELF] = True
        self._inverted_at = (
            int(not cells.is_inverted) if rule.transition.inverse else None
        )  # parity
        self._is_fresh = True
        self._ghosts = [NO_CELLS, NO_CELLS]  # of the last two generations, by parity

    @property
    def _is_inverted(self) -> bool:
        return self.view.parity == self._inverted_at

    def advance(self, generations: int) -> int:
        if not self._flags.any() and not self._is_fresh:  # Everything is still or blinking.
            self.view.parity ^= generations & 1
            return generations
        done = work = 0
        while done < generations and work < self.STINT_WORK:
            work += self._step()
            done += 1
        return done

    def census(self, generations: int) -> Ints:
        populations: list[int] = []
        work = 0
        while len(populations) < generations and work < self.STINT_WORK:
            work += self._step()
            populations.append(self.view.population)
        return np.array(populations)

    def _step(self) -> int:
        """One generation. Gives the number of cells that were looked at."""
        awake = self._woken()
        if self._topology and self._topology.wraps:
            awake, self._flags = self._step_with_ghosts(awake, self._topology)
        else:
            self._flags = self._step_tiles(awake)
        self._stepped = awake
        self.view.parity ^= 1
        if self._is_fresh:  # There was no generation before last to compare with.
            self._flags[:, SELF] = True
        self._is_fresh = False
        return (_LEAST_WORK + len(awake)) * self.view.side**2

    def _woken(self) -> Tiles:
        """The tiles that can see a change, which are added if they are new."""
        view = self.view
        missing = np.argwhere(self._flags & (view.links[self._stepped] == 0))
        if len(missing) > view.room:
            view.forget_empty(but=view.links[self._stepped[self._flags.any(axis=1)]].ravel())
            if 4 * view.room < len(view.places):
                view.grow()
        for number, direction in missing.tolist():
            x, y = view.places[self._stepped[number]].tolist()
            view.tile_at(x + AROUND[direction][0], y + AROUND[direction][1])
        is_awake = np.zeros(len(view.places), bool)
        is_awake[view.links[self._stepped][self._flags]] = True
        return np.flatnonzero(is_awake)

    def _step_with_ghosts(self, awake: Tiles, topology: Topology) -> tuple[Tiles, Flags]:
        """For the step, the cells across each join are written just outside the grid."""
        view = self.view
        tiles = view.in_use()
        inner = topology.box.grown(-self._reach)
        x0, x1, y0, y1 = view.boxes(tiles)
        rim = tiles[~(inner.covers(x0, y0) & inner.covers(x1, y1))]
        ghosts = view.listed(rim).ghosts(topology, self._reach)
        if not _are_equal(ghosts, self._ghosts[view.parity]):
            awake = self._with_all_around(awake, ghosts, self._ghosts[view.parity])
        self._ghosts[view.parity] = ghosts
        haunted = view.tiles_of(ghosts)
        view.write(haunted, ghosts, ghosts.states)
        flags = self._step_tiles(awake)
        view.write(haunted, ghosts, 0)
        return awake, flags

    def _with_all_around(self, awake: Tiles, *ghosts: Cells) -> Tiles:
        """Also the tiles that these ghosts touch."""
        view = self.view
        touched = [awake]
        for cells in ghosts:
            corners = {(dx * self._reach, dy * self._reach) for dx, dy in AROUND if dx and dy}
            touched += [view.tiles_of(cells.at(cells.xs + x, cells.ys + y)) for x, y in corners]
        return np.unique(np.concatenate(touched))

    def _inside(self, tiles: Tiles) -> Ints:
        """For each tile, where the grid starts and stops along x and then y."""
        side = self.view.side
        if not self._topology:
            return np.tile([0, side, 0, side], (len(tiles), 1))
        x0, x1, y0, y1 = self._topology.box
        corners = (self.view.places[tiles] << self.view.shift).repeat(2, axis=1)
        edges: Ints = np.subtract([x0, x1 + 1, y0, y1 + 1], corners)
        return edges.clip(0, side)

    def _step_tiles(self, tiles: Tiles) -> Flags:
        size = max(1, _BATCH // self.view.side**2)
        batches = (tiles[first : first + size] for first in range(0, len(tiles), size))
        return np.concatenate([self._flags[:0], *map(self._step_batch, batches)])

    def _step_batch(self, tiles: Tiles) -> Flags:
        view = self.view
        padded = _padded(view.now, view.links[tiles], self._reach)
        new = self._transition.phase(self._is_inverted).apply(padded)
        if self._topology:
            left, right, low, high = self._inside(tiles).T[..., None]
            steps = np.arange(view.side)
            new *= ((left <= steps) & (steps < right))[:, None, :]
            new *= ((low <= steps) & (steps < high))[:, :, None]
        later = view.grids[1 - view.parity]
        flags = _flags_for(new != later[tiles], self._reach)
        later[tiles] = new
        return flags

    def snapshot(self) -> Cells:
        return self.view.listed(self.view.in_use()).inverted(self._is_inverted)


def _shift_for(cells: Cells, reach: int, memory: int) -> int:
    """Tiles must be wider than a cell can see. Long, thin wires fit better in small ones."""
    shift = _USUAL_SHIFT
    if cells.population * 4 << 2 * shift > memory:
        tiles = Cells.distinct(cells.xs >> shift, cells.ys >> shift).population
        shift -= tiles * 4 << 2 * shift > memory
    return max(shift, (2 * reach - 1).bit_length())


def _padded(grids: States, links: Tiles, reach: int) -> States:
    """Tiles with a border from those around them."""
    side = grids.shape[1]
    padded = np.empty((len(links), side + 2 * reach, side + 2 * reach), np.uint8)
    sources = np.s_[-reach:], np.s_[:], np.s_[:reach]
    places = np.s_[:reach], np.s_[reach:-reach], np.s_[-reach:]
    for direction, (dx, dy) in enumerate(AROUND):
        part = grids[links[:, direction], sources[dy + 1], sources[dx + 1]]
        padded[:, places[dy + 1], places[dx + 1]] = part
    return padded


def _flags_for(has_changed: NDArray[np.bool_], reach: int) -> Flags:
    parts = np.s_[:reach], np.s_[:], np.s_[-reach:]
    rows = np.stack([has_changed[:, part].any(axis=1) for part in parts], axis=1)
    return np.stack([rows[:, :, part].any(axis=2) for part in parts], axis=2).reshape(-1, 9)


def _are_equal(first: Cells, second: Cells) -> bool:
    pairs = (first.xs, second.xs), (first.ys, second.ys), (first.states, second.states)
    return all(np.array_equal(*pair) for pair in pairs)
