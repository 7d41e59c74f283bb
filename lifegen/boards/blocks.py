"""Reads the part of a board that lies in a `Window`, with one number for each block of cells.

A board has its top row first. The grids that are returned have their lowest row first, as rasters
do, and hold 0 wherever they reach beyond the board.
"""

from typing import Any

import numpy as np
from numpy.typing import NDArray

from lifegen.base.geometry import Box, Window
from lifegen.boards.model import Board


class _BoardWindow(Window):
    """Describes blocks that are one cell higher than a `Window`'s, so that y = 0 is a top row."""

    @property
    def cells(self) -> Box:
        return super().cells.moved(0, 1)


def align_with_first_row(window: Window) -> Window:
    """Return a window over the same cells, whose blocks begin at a board's first row.

    Blocks begin at multiples of their size and reach upwards, which would leave the first row in a
    block of its own. Every pixel would then straddle two blocks, and the rows would blur.
    """
    if not window.shift:
        return window
    return _BoardWindow(window.blocks._replace(y0=window.blocks.y0 - 1), window.shift)


def crop(board: Board, box: Box) -> NDArray[Any]:
    """Return the board's numbers in a box of cells."""
    return sum_blocks(board, Window(box))


def sum_blocks(board: Board, window: Window) -> NDArray[Any]:
    """Return the sum of the board's numbers in each block of a window."""
    blocks, shift = window
    is_counted_in_floats = shift and board.dtype.kind != "f"
    dtype = np.float32 if is_counted_in_floats else board.dtype
    grid = np.zeros((blocks.height, blocks.width), dtype)
    rows, columns = board.shape
    wanted = window.cells
    x0, x1 = max(0, wanted.x0), min(columns - 1, wanted.x1)
    y0, y1 = max(1 - rows, wanted.y0), min(0, wanted.y1)
    if x0 > x1 or y0 > y1:
        return grid
    part = board[-y1 : 1 - y0, x0 : x1 + 1][::-1]
    left, bottom = x0 - wanted.x0, y0 - wanted.y0  # in cells, from the window's corner
    if shift:
        column_starts = _find_block_starts(left, part.shape[1], shift)
        row_starts = _find_block_starts(bottom, part.shape[0], shift)
        part = np.add.reduceat(part, column_starts, axis=1, dtype=dtype)
        part = np.add.reduceat(part, row_starts, axis=0)
    left, bottom = left >> shift, bottom >> shift
    grid[bottom : bottom + part.shape[0], left : left + part.shape[1]] = part
    return grid


def _find_block_starts(first: int, count: int, shift: int) -> list[int]:
    """Return where each block begins among `count` cells from `first` along an axis."""
    blocks = range(first >> shift, ((first + count - 1) >> shift) + 1)
    return [max(0, (block << shift) - first) for block in blocks]


def find_commonest_states(board: Board, window: Window) -> NDArray[np.uint8]:
    """Return the commonest state other than 0 in each block. The lowest state wins a tie."""
    if not window.shift:
        return sum_blocks(board, window)
    greatest = window.make_empty_grid()
    commonest = np.zeros(greatest.shape, np.uint8)
    for state in np.flatnonzero(np.bincount(board.ravel())[1:]) + 1:
        counts = sum_blocks(board == state, window)
        commonest[counts > greatest] = state
        np.maximum(greatest, counts, out=greatest)
    return commonest
