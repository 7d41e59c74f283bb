"""Where a raster's cells fall among the plot's pixels."""

import math
from fractions import Fraction
from typing import NamedTuple

from lifegen.base.geometry import Window
from lifegen.plan.camera import HALF, View
from lifegen.plan.layout import Layout

_GRID_APPEARS, _GRID_IS_FULL = 4.0, 9.0  # pixels per cell, for lines one pixel thick


class Lattice(NamedTuple):
    """The lower left corner of the window's first block, from the plot's, and a block's size."""

    x: float
    y: float
    across: float
    up: float
    is_sharp: bool  # Every cell's edges lie between pixels.
    grid: float  # how strongly cell borders show, from 0 to 1
    gap: float  # the pixels that they take from each cell's left and bottom


def lattice(view: View, window: Window, layout: Layout, has_borders: bool) -> Lattice:
    corner, block = window.cells, 1 << window.shift
    x, y = (corner.x0 - HALF - view.x) * view.across, (corner.y0 - HALF - view.y) * view.up
    pitch = float(min(view.across, view.up)) / layout.line
    grid = (
        min(1.0, max(0.0, (pitch - _GRID_APPEARS) / (_GRID_IS_FULL - _GRID_APPEARS))) * has_borders
    )
    gap = layout.line * min(1.0, 5 * grid)
    if view.is_sharp:
        x, y, gap = Fraction(math.floor(x + HALF)), Fraction(math.floor(y + HALF)), round(gap)
    size = float(view.across * block), float(view.up * block)
    return Lattice(float(x), float(y), *size, view.is_sharp, grid, gap)
