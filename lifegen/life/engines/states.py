"""Any transition at all, on tiles of states.

A step overwrites the generation before last. A tile that comes out the same as that, with
neighbours that do too, is empty, still or blinking, and sleeps until a neighbour wakes it.
"""

import math

import numpy as np
from numpy.typing import NDArray

from lifegen.base.geometry import Ints
from lifegen.life.cells import NO_CELLS, Cells
from lifegen.life.engines.patchwork import AROUND, SELF, Patchwork
from lifegen.rules.rule import Rule
from lifegen.rules.transitions import States

Tiles = NDArray[np.intp]
Flags = NDArray[np.bool_]  # for each tile, which of those around it can see a change

_SMALLEST_SHIFT = 6
_BATCH = 1 << 18  # cells, which stay in the processor's cache
_STINT_WORK = 4_000_000  # cells stepped before the caller gets a turn


class StateEngine:
    deadline = math.inf  # It takes no leaps.

    def __init__(self, cells: Cells, rule: Rule, memory: int) -> None:
        self._transition = rule.transition
        self._topology = rule.topology
        self._reach = rule.transition.neighbourhood.reach
        self.view = Patchwork(max(_SMALLEST_SHIFT, (2 * self._reach - 1).bit_length()), memory)
        tiles = self.view.tiles_of(cells)
        self.view.write(tiles, cells, cells.states)
        self._stepped = self.view.in_use()
        self._flags = _flags_for(self.view.now[self._stepped] != 0, self._reach)
        self._is_fresh = True
        self._ghosts = [NO_CELLS, NO_CELLS]  # of the last two generations, by parity

    def advance(self, generations: int) -> int:
        if not self._flags.any() and not self._is_fresh:  # Everything is still or blinking.
            self.view.parity ^= generations & 1
            return generations
        done = work = 0
        while done < generations and work < _STINT_WORK:
            work += self._step()
            done += 1
        return done

    def census(self, generations: int) -> Ints:
        self._step()
        return np.array([self.view.population])

    def _step(self) -> int:
        """One generation. Gives the number of cells that were looked at."""
        view = self.view
        awake = self._woken()
        ghosts = self._ghosts_now()
        haunted = view.tiles_of(ghosts)
        if self._topology and not _are_equal(ghosts, self._ghosts[view.parity]):
            awake = self._with_all_around(awake, ghosts, self._ghosts[view.parity])
        self._ghosts[view.parity] = ghosts
        view.write(haunted, ghosts, ghosts.states)
        size = max(1, _BATCH // view.side**2)
        flags = [self._step_tiles(awake[n : n + size]) for n in range(0, len(awake), size)]
        view.write(haunted, ghosts, 0)
        view.parity ^= 1
        self._stepped = awake
        self._flags = np.concatenate([self._flags[:0], *flags])
        if self._is_fresh:  # There was no generation before last to compare with.
            self._flags[:, SELF] = True
        self._is_fresh = False
        return (1 + len(awake)) * view.side**2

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

    def _ghosts_now(self) -> Cells:
        if not (self._topology and self._topology.wraps):
            return NO_CELLS
        rim = self._crossing(self.view.in_use(), self._reach)
        return self.view.listed(rim).ghosts(self._topology, self._reach).in_reading_order()

    def _with_all_around(self, awake: Tiles, *ghosts: Cells) -> Tiles:
        """Also the tiles that these ghosts touch."""
        view = self.view
        touched = [awake]
        for cells in ghosts:
            corners = {(dx * self._reach, dy * self._reach) for dx, dy in AROUND if dx and dy}
            touched += [view.tiles_of(cells.at(cells.xs + x, cells.ys + y)) for x, y in corners]
        return np.unique(np.concatenate(touched))

    def _crossing(self, tiles: Tiles, inset: int) -> Tiles:
        """Those that are not wholly so far inside the grid."""
        assert self._topology
        inner = self._topology.box.grown(-inset)
        x0, x1, y0, y1 = self.view.boxes(tiles)
        return tiles[~(inner.covers(x0, y0) & inner.covers(x1, y1))]

    def _step_tiles(self, tiles: Tiles) -> Flags:
        view = self.view
        new = self._transition.apply(_padded(view.now, view.links[tiles], self._reach))
        if self._topology:
            self._clear_outside(new, tiles)
        later = view.grids[1 - view.parity]
        flags = _flags_for(new != later[tiles], self._reach)
        later[tiles] = new
        return flags

    def _clear_outside(self, grids: States, tiles: Tiles) -> None:
        assert self._topology
        box = self._topology.box
        crossing = self._crossing(tiles, 0)
        lefts, _, bottoms, _ = self.view.boxes(crossing)
        steps = np.arange(self.view.side)
        is_inside = box.covers(
            lefts[:, None, None] + steps, bottoms[:, None, None] + steps[:, None]
        )
        grids[tiles.searchsorted(crossing)] *= is_inside

    def snapshot(self) -> Cells:
        return self.view.listed(self.view.in_use())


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
