"""Says where a raster's cells, or a box of cells, fall among the plot's pixels."""

import math
from fractions import Fraction
from functools import lru_cache
from typing import NamedTuple

import numpy as np
from matplotlib.path import Path

from lifegen.base.geometry import Ints, Window
from lifegen.draw.canvas.paths import Floats, Point, make_band
from lifegen.plan.camera.view import HALF, CellRange, View
from lifegen.plan.layout.metrics import Rect

# The grid fades in between these two sizes of cell, which are in widths of a grid line.
_FAINTEST_GRID_SCALE = 4.0
FULL_GRID_SCALE = 9.0
_CORNER_SIGNS = np.array([(-1, 1), (1, 1), (1, -1), (-1, -1)])  # clockwise from the top left


class CellTransform(NamedTuple):
    """Holds the place and size of a raster's blocks, in pixels.

    A block is one entry of a raster: one cell, or a square of cells if the view is zoomed far out.
    """

    x: float  # the lower left corner of the first block, counted from the plot's
    y: float
    block_width: float
    block_height: float
    is_sharp: bool  # Every cell's edges lie between pixels.
    grid_opacity: float  # how strongly the lines between cells show, from 0 to 1
    gap: float  # the pixels that those lines take from each cell's left and bottom
    row_shift: float  # on a hexagonal lattice, how far right each row is of the one below

    @property
    def centre(self) -> Point:
        """The middle of a block, from its corner. A hexagon's borders take from all sides."""
        gap = 0 if self.row_shift else self.gap
        return (gap + self.block_width) / 2, (gap + self.block_height) / 2

    def place_blocks(self, rows: Ints, columns: Ints, origin: Point) -> Floats:
        """Return the same point of each of some blocks, given that point of the first block."""
        points = np.empty((len(rows), 2))
        points[:, 0] = columns * self.block_width + origin[0]
        points[:, 1] = rows * self.block_height + origin[1]
        if self.row_shift:
            points[:, 0] += rows * self.row_shift
        return points


@lru_cache(maxsize=64)
def make_transform(view: View, window: Window, grid_width: int) -> CellTransform:
    """Return the transform for a window of blocks in a view.

    `grid_width` is the thickness of the lines between cells, or 0 for none.
    """
    x, y = view.to_pixels(window.cells.x0 - HALF, window.cells.y0 - HALF)
    cell_size = float(view.scale) / grid_width if grid_width else 0  # in widths of a grid line
    fade = (cell_size - _FAINTEST_GRID_SCALE) / (FULL_GRID_SCALE - _FAINTEST_GRID_SCALE)
    grid_opacity = min(1.0, max(0.0, fade))
    gap = grid_width * min(1.0, 5 * grid_opacity)  # It opens in the first fifth of the fade.
    if view.is_sharp:
        x = Fraction(math.floor(x + HALF))
        y = Fraction(math.floor(y + HALF))
        gap = round(gap)
    cells_per_side = 2**window.shift
    block_width, block_height = view.size_in_pixels(cells_per_side, cells_per_side)
    row_shift = view.lattice.slant * block_width
    return CellTransform(
        x=float(x + row_shift / 2 if row_shift else x),  # A block is level with its row's middle.
        y=float(y),
        block_width=float(block_width),
        block_height=float(block_height),
        is_sharp=view.is_sharp,
        grid_opacity=grid_opacity * view.grid_share,
        gap=gap,
        row_shift=float(row_shift),
    )


class BoxOutline(NamedTuple):
    """Holds the outline of a box of cells, which is a parallelogram if the rows slide."""

    corners: Floats  # in whole pixels of the picture, clockwise from the top left
    mitres: Floats  # how far each corner moves when the sides move one pixel outwards

    @staticmethod
    def of(view: View, xs: CellRange, ys: CellRange, plot: Rect) -> "BoxOutline":
        origin = plot.x, plot.y
        corners = np.rint(np.subtract(view.corners_around(xs, ys, plot), origin)) + origin
        across, up = map(float, view.size_in_pixels(view.lattice.slant, 1))
        sides = np.array([(math.hypot(across, up), 0), (across, up)])
        return BoxOutline(corners, _CORNER_SIGNS @ sides / up)

    def make_border(self, thickness: int, inset: int = 0, share: float = 1.0) -> Path:
        """Return a line around the box, or its first share. It begins `inset` pixels inside."""
        inner = self.corners - inset * self.mitres
        return make_band(inner, inner + thickness * self.mitres, share)
