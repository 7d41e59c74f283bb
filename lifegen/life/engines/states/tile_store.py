"""The plane as square tiles of states, with only the tiles that matter kept."""

import numpy as np
from numpy.typing import NDArray

from lifegen.base.geometry import Box, Cell, Counts, Ints, Window
from lifegen.life.cells import Cells, check_count
from lifegen.life.engines import Outgrown
from lifegen.rules.transitions import States

AROUND = [(dx, dy) for dy in (-1, 0, 1) for dx in (-1, 0, 1)]
SELF = 4
_BOOKKEEPING = 400  # bytes a tile


class TileStore:
    """`grids[parity, tile]` holds a tile in even and in odd generations, lowest row first.

    Tile 0 is always empty, and stands in for every tile that does not exist.
    """

    def __init__(self, shift: int, memory: int) -> None:
        self.shift = shift
        self.side = 1 << shift
        self.parity = 0
        self.grids = np.zeros((2, 1, self.side, self.side), np.uint8)
        self.places = np.zeros((1, 2), np.int64)  # in tiles
        self.links = np.zeros((1, 9), np.intp)  # the tiles `AROUND` each
        self._numbers: dict[Cell, int] = {}
        self._free: list[int] = []
        self._most = memory // (3 * self.side**2 + _BOOKKEEPING)  # with the copy made in growing

    @property
    def now(self) -> States:
        grids: States = self.grids[self.parity]
        return grids

    @property
    def room(self) -> int:
        return len(self._free)

    def tile_at(self, x: int, y: int) -> int:
        """It is added if need be."""
        if number := self._numbers.get((x, y)):
            return number
        if not self._free:
            self.grow()
        number = self._numbers[x, y] = self._free.pop()
        self.places[number] = x, y
        near = [self._numbers.get((x + dx, y + dy), 0) for dx, dy in AROUND]
        self.links[number] = near
        self.links[near, range(8, -1, -1)] = number
        self.links[0] = 0
        return number

    def cover(self, box: Box) -> None:
        x0, x1, y0, y1 = (edge >> self.shift for edge in box)
        for y in range(y0, y1 + 1):
            for x in range(x0, x1 + 1):
                self.tile_at(x, y)

    def grow(self) -> None:
        count = len(self.places)
        larger = min(2 * count + 16, self._most)
        if larger <= count:
            raise Outgrown
        grids = np.zeros((2, larger, self.side, self.side), np.uint8)
        grids[:, :count] = self.grids
        self.grids = grids
        self.places = np.pad(self.places, [(0, larger - count), (0, 0)])
        self.links = np.pad(self.links, [(0, larger - count), (0, 0)])
        self._free[:0] = range(larger - 1, count - 1, -1)

    def forget_empty(self, but: NDArray[np.intp]) -> None:
        is_spare = (self.links[:, SELF] != 0) & (self.grids.max(axis=(2, 3)).max(axis=0) == 0)
        is_spare[but] = False
        self.links[is_spare] = 0
        self.links[is_spare[self.links]] = 0
        for number in np.flatnonzero(is_spare).tolist():
            x, y = self.places[number].tolist()
            self._free.append(self._numbers.pop((x, y)))

    def tiles_of(self, cells: Cells) -> NDArray[np.intp]:
        """The tile that each cell lies in."""
        columns = cells.xs >> self.shift
        rows = cells.ys >> self.shift
        # Cells mostly come in runs, and only the first of each run is looked up.
        is_first = np.ones(cells.population, bool)
        is_first[1:] = (columns[1:] != columns[:-1]) | (rows[1:] != rows[:-1])
        firsts = Cells(columns[is_first], rows[is_first])
        numbers = np.array([self.tile_at(x, y) for x, y in firsts], np.intp)
        return numbers.repeat(np.diff(np.flatnonzero(is_first), append=cells.population))

    def write(self, tiles: NDArray[np.intp], cells: Cells, states: States | int) -> None:
        self.now[tiles, cells.ys & self.side - 1, cells.xs & self.side - 1] = states

    def boxes(self, tiles: NDArray[np.intp]) -> tuple[Ints, Ints, Ints, Ints]:
        """The first and last x, then y, of each tile."""
        lefts, bottoms = (self.places[tiles] << self.shift).T
        return lefts, lefts + self.side - 1, bottoms, bottoms + self.side - 1

    def in_use(self) -> NDArray[np.intp]:
        return np.flatnonzero(self.links[:, SELF])

    def listed(self, tiles: NDArray[np.intp]) -> Cells:
        grids = self.now[tiles].ravel()
        check_count(int(np.count_nonzero(grids)))
        found = np.flatnonzero(grids != 0)
        lefts, _, bottoms, _ = self.boxes(tiles)
        which = found >> 2 * self.shift
        xs = lefts[which] + (found & self.side - 1)
        ys = bottoms[which] + (found >> self.shift & self.side - 1)
        return Cells(xs, ys, grids[found])

    def _touching(self, box: Box) -> NDArray[np.intp]:
        tiles = self.in_use()
        x0, x1, y0, y1 = self.boxes(tiles)
        return tiles[(x1 >= box.x0) & (x0 <= box.x1) & (y1 >= box.y0) & (y0 <= box.y1)]

    @property
    def population(self) -> int:
        return int(np.count_nonzero(self.now))

    @property
    def box(self) -> Box | None:
        live = np.flatnonzero(self.now.max(axis=(1, 2)))
        if not len(live):
            return None
        places = self.places[live]
        is_outermost = (places == places.min(axis=0)) | (places == places.max(axis=0))
        return self.listed(live[is_outermost.any(axis=1)]).box

    def count(self, window: Window) -> Counts:
        if window.shift:
            return self.listed(self._touching(window.cells)).count(window)
        return (self.states_in(window) > 0).view(np.uint8)

    def states_in(self, window: Window) -> States:
        box = window.cells
        tiles = self._touching(box)
        if window.shift or not len(tiles):
            return self.listed(tiles).states_in(window)
        whole = Box(*(edge >> self.shift for edge in box))
        numbers = np.zeros((whole.height, whole.width), np.intp)
        numbers[self.places[tiles, 1] - whole.y0, self.places[tiles, 0] - whole.x0] = tiles
        grid = self.now[numbers].swapaxes(1, 2).reshape(whole.height * self.side, -1)
        seen: States = grid[box.y0 % self.side :, box.x0 % self.side :][: box.height, : box.width]
        return seen
