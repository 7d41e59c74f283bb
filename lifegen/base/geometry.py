"""Defines the rectangles that all of lifegen shares: `Box`, `Window` and `Region`.

A box is a rectangle of cells, and a window is one of square blocks of cells. For cells, x runs to
the right and y up, here and everywhere. A region is a rectangle of pixels, whose rows run down.
"""

from typing import Any, NamedTuple, TypeAlias

import numpy as np
from numpy.typing import NDArray

Cell: TypeAlias = tuple[int, int]  # x and y
Ints: TypeAlias = NDArray[np.int64]
Counts: TypeAlias = NDArray[Any]  # the live cells in each block of a `Window`


class Box(NamedTuple):
    """Describes the rectangle of cells from (x0, y0) to (x1, y1), inclusive."""

    x0: int
    x1: int
    y0: int
    y1: int

    @staticmethod
    def of_cell(x: int, y: int) -> "Box":
        return Box(x, x, y, y)

    @property
    def width(self) -> int:
        return self.x1 - self.x0 + 1

    @property
    def height(self) -> int:
        return self.y1 - self.y0 + 1

    @property
    def side(self) -> int:
        """The length of the longer side."""
        return max(self.width, self.height)

    @property
    def reach(self) -> int:
        """The largest absolute value of any of its coordinates."""
        return max(map(abs, self))

    def union(self, other: "Box") -> "Box":
        """Return the smallest box that contains both boxes."""
        x0 = min(self.x0, other.x0)
        x1 = max(self.x1, other.x1)
        y0 = min(self.y0, other.y0)
        y1 = max(self.y1, other.y1)
        return Box(x0, x1, y0, y1)

    def grown(self, by: int) -> "Box":
        """Return a box with this many more cells on every side, or fewer if `by` is negative."""
        return Box(self.x0 - by, self.x1 + by, self.y0 - by, self.y1 + by)

    def moved(self, dx: int, dy: int) -> "Box":
        return Box(self.x0 + dx, self.x1 + dx, self.y0 + dy, self.y1 + dy)

    def in_blocks(self, shift: int) -> "Box":
        """Return the box of the square blocks, each `2**shift` cells wide, that it touches."""
        return Box(*(edge >> shift for edge in self))

    def contains(self, other: "Box") -> bool:
        """Return whether all of the other box is inside this one."""
        return self.union(other) == self

    def contains_cells(self, xs: Ints, ys: Ints) -> NDArray[np.bool_]:
        """Return whether each of these cells is inside the box."""
        return (xs >= self.x0) & (xs <= self.x1) & (ys >= self.y0) & (ys <= self.y1)

    def __str__(self) -> str:
        return f"x {self.x0}…{self.x1}, y {self.y0}…{self.y1}"


def bounding_box(*boxes: Box | None) -> Box | None:
    """Return the smallest box that contains all of these, or None if none is a box."""
    whole = None
    for box in filter(None, boxes):
        whole = whole.union(box) if whole else box
    return whole


class Window(NamedTuple):
    """Describes a grid of square blocks, each `2**shift` cells wide, in which cells are counted.

    `blocks` is in units of blocks. Row 0 of a grid is the lowest.
    """

    blocks: Box
    shift: int = 0

    @property
    def cells(self) -> Box:
        """The box of all the cells in the blocks."""
        x0, x1, y0, y1 = self.blocks
        size = 1 << self.shift
        return Box(x0 * size, (x1 + 1) * size - 1, y0 * size, (y1 + 1) * size - 1)

    def make_empty_grid(self) -> Counts:
        """Return a grid of zeros, with an entry for each block."""
        shape = (self.blocks.height, self.blocks.width)
        return np.zeros(shape, np.float32 if self.shift else np.uint8)


class Region(NamedTuple):
    """Describes a rectangle of pixels, from the upper left. `bottom` and `right` are excluded."""

    top: int
    bottom: int
    left: int
    right: int

    @property
    def area(self) -> int:
        return (self.bottom - self.top) * (self.right - self.left)

    @property
    def slices(self) -> tuple[slice, slice]:
        """The index that picks this region out of an array of pixels."""
        return slice(self.top, self.bottom), slice(self.left, self.right)
