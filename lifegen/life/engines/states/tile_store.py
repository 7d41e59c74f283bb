"""Defines `TileStore`, which holds cells in square tiles, a byte each.

Only the tiles that matter are kept. Tiles are known by number. Tile 0 is always empty, and stands
in for every tile that does not exist. The arrays are:

    grids[parity, tile, y, x]   the states in even generations and in odd ones, lowest row first
    positions[tile]             its x and y, counted in tiles
    links[tile, direction]      the number of the neighbour in each direction of `AROUND`

A tile that is in use links to itself at `SELF`, and a free one has no links.
"""

import numpy as np
from numpy.typing import NDArray

from lifegen.base.geometry import Box, Cell, Counts, Ints, Window
from lifegen.life.cells import Cells, check_count
from lifegen.life.engines import OutgrownError
from lifegen.rules.transitions import States

# The directions from a tile to its neighbours, from the south-west. Index `SELF` is (0, 0).
AROUND = [(dx, dy) for dy in (-1, 0, 1) for dx in (-1, 0, 1)]
SELF = 4
_BOOKKEEPING_BYTES = 400  # for each tile


class TileStore:
    """Allocates tiles of side 2**shift within a memory allowance, and acts as their `CellView`."""

    def __init__(self, shift: int, memory: int) -> None:
        self.shift = shift
        self.side = 1 << shift
        self.parity = 0
        self.grids = np.zeros((2, 1, self.side, self.side), np.uint8)
        self.positions = np.zeros((1, 2), np.int64)
        self.links = np.zeros((1, 9), np.intp)
        self._numbers: dict[Cell, int] = {}
        self._free: list[int] = []
        # A tile has two grids, and a third is allowed for the copy that is made in growing.
        self._most_tiles = memory // (3 * self.side**2 + _BOOKKEEPING_BYTES)

    @property
    def current(self) -> States:
        """Every tile's grid in the current generation."""
        grids: States = self.grids[self.parity]
        return grids

    @property
    def free_count(self) -> int:
        """The number of tiles that can be added before the arrays must grow."""
        return len(self._free)

    def find_or_add_tile(self, x: int, y: int) -> int:
        """Return the number of the tile at (x, y), and allocate the tile if it is missing."""
        if number := self._numbers.get((x, y)):
            return number
        if not self._free:
            self.grow()
        number = self._numbers[x, y] = self._free.pop()
        self.positions[number] = x, y
        near = [self._numbers.get((x + dx, y + dy), 0) for dx, dy in AROUND]
        self.links[number] = near
        self.links[near, range(8, -1, -1)] = number  # Each links back in the opposite direction.
        self.links[0] = 0
        return number

    def cover(self, box: Box) -> None:
        """Allocate every tile that a box of cells touches."""
        x0, x1, y0, y1 = box.in_blocks(self.shift)
        for y in range(y0, y1 + 1):
            for x in range(x0, x1 + 1):
                self.find_or_add_tile(x, y)

    def grow(self) -> None:
        """Double the arrays as far as the allowance permits, or raise `OutgrownError`."""
        count = len(self.positions)
        capacity = min(2 * count + 16, self._most_tiles)
        if capacity <= count:
            raise OutgrownError
        grids = np.zeros((2, capacity, self.side, self.side), np.uint8)
        grids[:, :count] = self.grids
        self.grids = grids
        self.positions = np.pad(self.positions, [(0, capacity - count), (0, 0)])
        self.links = np.pad(self.links, [(0, capacity - count), (0, 0)])
        self._free[:0] = range(capacity - 1, count - 1, -1)

    def free_empty_tiles(self, keep: NDArray[np.intp]) -> None:
        """Free the tiles that are empty in both generations, except those in `keep`."""
        is_spare = (self.links[:, SELF] != 0) & (self.grids.max(axis=(2, 3)).max(axis=0) == 0)
        is_spare[keep] = False
        self.links[is_spare] = 0
        self.links[is_spare[self.links]] = 0
        for number in np.flatnonzero(is_spare).tolist():
            x, y = self.positions[number].tolist()
            self._free.append(self._numbers.pop((x, y)))

    def find_or_add_tiles_for(self, cells: Cells) -> NDArray[np.intp]:
        """Return the tile that each cell lies in, and allocate any that are missing."""
        columns = cells.xs >> self.shift
        rows = cells.ys >> self.shift
        # Cells mostly come in runs, and only the first of each run is looked up.
        is_first = np.ones(cells.population, bool)
        is_first[1:] = (columns[1:] != columns[:-1]) | (rows[1:] != rows[:-1])
        firsts = Cells(columns[is_first], rows[is_first])
        numbers = np.array([self.find_or_add_tile(x, y) for x, y in firsts], np.intp)
        return numbers.repeat(np.diff(np.flatnonzero(is_first), append=cells.population))

    def write(self, tiles: NDArray[np.intp], cells: Cells, states: States | int) -> None:
        """Set the current states of some cells, given the tile that each lies in."""
        self.current[tiles, cells.ys & (self.side - 1), cells.xs & (self.side - 1)] = states

    def edges_of(self, tiles: NDArray[np.intp]) -> tuple[Ints, Ints, Ints, Ints]:
        """Return the first x, last x, first y and last y of each tile's cells."""
        lefts, bottoms = (self.positions[tiles] << self.shift).T
        return lefts, lefts + self.side - 1, bottoms, bottoms + self.side - 1

    def list_tiles(self) -> NDArray[np.intp]:
        """Return the numbers of the tiles that are in use."""
        return np.flatnonzero(self.links[:, SELF])

    def list_cells(self, tiles: NDArray[np.intp]) -> Cells:
        """Return the cells of these tiles that are not in state 0."""
        grids = self.current[tiles].ravel()
        check_count(int(np.count_nonzero(grids)))
        found = np.flatnonzero(grids != 0)
        lefts, _, bottoms, _ = self.edges_of(tiles)
        tile_indices = found >> (2 * self.shift)
        xs = lefts[tile_indices] + (found & (self.side - 1))
        ys = bottoms[tile_indices] + ((found >> self.shift) & (self.side - 1))
        return Cells(xs, ys, grids[found])

    def _find_tiles_touching(self, box: Box) -> NDArray[np.intp]:
        tiles = self.list_tiles()
        x0, x1, y0, y1 = self.edges_of(tiles)
        return tiles[(x1 >= box.x0) & (x0 <= box.x1) & (y1 >= box.y0) & (y0 <= box.y1)]

    @property
    def population(self) -> int:
        return int(np.count_nonzero(self.current))

    @property
    def box(self) -> Box | None:
        live = np.flatnonzero(self.current.max(axis=(1, 2)))
        if not len(live):
            return None
        positions = self.positions[live]
        is_outermost = (positions == positions.min(axis=0)) | (positions == positions.max(axis=0))
        return self.list_cells(live[is_outermost.any(axis=1)]).box

    def count(self, window: Window) -> Counts:
        if window.shift:
            return self.list_cells(self._find_tiles_touching(window.cells)).count(window)
        return (self.states_in(window) > 0).view(np.uint8)

    def states_in(self, window: Window) -> States:
        box = window.cells
        tiles = self._find_tiles_touching(box)
        if window.shift or not len(tiles):
            return self.list_cells(tiles).states_in(window)
        # Lay whole tiles side by side, and then cut the window out of them.
        in_tiles = box.in_blocks(self.shift)
        numbers = np.zeros((in_tiles.height, in_tiles.width), np.intp)
        columns, rows = self.positions[tiles].T
        numbers[rows - in_tiles.y0, columns - in_tiles.x0] = tiles
        grid = self.current[numbers].swapaxes(1, 2).reshape(in_tiles.height * self.side, -1)
        left, bottom = box.x0 % self.side, box.y0 % self.side
        visible: States = grid[bottom : bottom + box.height, left : left + box.width]
        return visible
