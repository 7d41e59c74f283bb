"""Reads the part of a board that lies in a `Window`, with one number for each block of cells.

A board has its top row first. The grids that are returned have their lowest row first, as rasters
do, and hold 0 wherever they reach beyond the board.
"""

from typing import Any

import numpy as np
from numpy.typing import NDArray

from lifegen.base.geometry import Box, Window
from lifegen.boards.model import Board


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
    if shift:
        part = np.add.reduceat(part, _find_block_starts(x0, x1, shift), axis=1, dtype=dtype)
        part = np.add.reduceat(part, _find_block_starts(y0, y1, shift), axis=0)
    left = (x0 >> shift) - blocks.x0
    bottom = (y0 >> shift) - blocks.y0
    grid[bottom : bottom + part.shape[0], left : left + part.shape[1]] = part
    return grid


def _find_block_starts(first: int, last: int, shift: int) -> list[int]:
    """Return where each block begins among the cells from `first` to `last` along an axis."""
    blocks = range(first >> shift, (last >> shift) + 1)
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
