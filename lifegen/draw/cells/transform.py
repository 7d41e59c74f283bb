"""Where a raster's cells fall among the plot's pixels."""

import math
from fractions import Fraction
from functools import lru_cache
from typing import NamedTuple

from lifegen.base.geometry import Window
from lifegen.plan.camera.view import HALF, View

_GRID_APPEARS = 4.0  # pixels a cell, for lines one pixel thick
GRID_IS_FULL = 9.0


class CellTransform(NamedTuple):
    """The lower left corner of the window's first block, from the plot's, and a block's size."""

    x: float
    y: float
    across: float
    up: float
    is_sharp: bool  # Every cell's edges lie between pixels.
    grid: float  # how strongly cell borders show, from 0 to 1
    gap: float  # the pixels that they take from each cell's left and bottom


@lru_cache(maxsize=64)
def make_transform(view: View, window: Window, border: int) -> CellTransform:
    """`border` is the thickness of the lines between cells, or 0 for none."""
    x, y = view.to_pixels(window.cells.x0 - HALF, window.cells.y0 - HALF)
    room = float(view.scale) / border if border else 0
    grid = min(1.0, max(0.0, (room - _GRID_APPEARS) / (GRID_IS_FULL - _GRID_APPEARS)))
    gap = border * min(1.0, 5 * grid)
    if view.is_sharp:
        x = Fraction(math.floor(x + HALF))
        y = Fraction(math.floor(y + HALF))
        gap = round(gap)
    block = 2**window.shift
    across, up = map(float, view.size_in_pixels(block, block))
    return CellTransform(float(x), float(y), across, up, view.is_sharp, grid, gap)
