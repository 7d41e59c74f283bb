"""Defines `Neighbourhood`, which says which cells are a cell's neighbours, and counts them.

An offset is (dx, dy) from the cell, with y up. A padded grid has a border as wide as the
neighbourhood's reach, so that each cell inside the border has all its neighbours. The last two axes
of an array are rows, lowest first, and columns. Any axes before them stack several grids.
"""

import math
from dataclasses import dataclass
from typing import Any

import numpy as np
from numpy.typing import NDArray

from lifegen.base.geometry import Cell


@dataclass(frozen=True)
class Neighbourhood:
    """Describes the neighbours of a cell as one unbroken span of cells in each row."""

    # For each row from the lowest up, its first and last dx. The middle row holds the cell itself.
    spans: tuple[tuple[int, int], ...]

    @property
    def reach(self) -> int:
        """How far the neighbours extend from the cell. Larger than Life calls this the range."""
        return len(self.spans) // 2

    @property
    def size(self) -> int:
        """The number of neighbours, which does not include the cell itself."""
        return sum(last - first + 1 for first, last in self.spans) - 1

    @property
    def is_square(self) -> bool:
        return self.size + 1 == len(self.spans) ** 2

    @property
    def offsets(self) -> list[Cell]:
        """The offset of each neighbour, lowest row first."""
        offsets = []
        for dy, (first, last) in enumerate(self.spans, -self.reach):
            offsets += [(dx, dy) for dx in range(first, last + 1) if dx or dy]
        return offsets

    def strip_border(self, padded: NDArray[Any]) -> NDArray[Any]:
        """Return a view of padded grids without their border."""
        return padded[..., self.reach : -self.reach, self.reach : -self.reach]

    def count_neighbours(self, padded: NDArray[np.bool_]) -> NDArray[Any]:
        """Return, for each cell inside the border, how many of its neighbours are true."""
        ones = padded.view(np.uint8)
        reach = self.reach
        height, width = self.strip_border(padded).shape[-2:]
        if reach == 1:
            shifted = (ones[..., 1 + dy :, 1 + dx :] for dx, dy in self.offsets)
            return np.asarray(sum(grid[..., :height, :width] for grid in shifted))
        # With the sum of all the cells to the left of each place, a span costs one subtraction.
        sums_to_left = np.zeros((*ones.shape[:-1], ones.shape[-1] + 1), np.int32)
        np.cumsum(ones, axis=-1, out=sums_to_left[..., 1:])
        total = -self.strip_border(ones).astype(np.int32)  # The spans include the cell itself.
        if self.is_square:  # Running sums both ways cost the same for any reach.
            span_sums = sums_to_left[..., 2 * reach + 1 :] - sums_to_left[..., :width]
            sums_up_to_row = np.cumsum(span_sums, axis=-2, dtype=np.int32)
            total += sums_up_to_row[..., 2 * reach :, :]
            total[..., 1:, :] -= sums_up_to_row[..., : height - 1, :]
            return total
        for row, (first, last) in enumerate(self.spans):
            band = sums_to_left[..., row : row + height, :]
            total += band[..., reach + last + 1 :][..., :width]
            total -= band[..., reach + first :][..., :width]
        return total


def make_neighbourhood(shape: str, reach: int) -> Neighbourhood:
    """Return one of Larger than Life's shapes: M is a square, N a diamond and C a disc."""
    rows = range(-reach, reach + 1)
    half_widths = {
        "M": (reach for _ in rows),
        "N": (reach - abs(dy) for dy in rows),
        "C": (math.isqrt(reach**2 + reach - dy**2) for dy in rows),  # The radius is reach + 1/2.
    }
    return Neighbourhood(tuple((-half, half) for half in half_widths[shape]))


MOORE = make_neighbourhood("M", 1)
VON_NEUMANN = make_neighbourhood("N", 1)
HEXAGONAL = Neighbourhood(((0, 1), (-1, 1), (-1, 0)))  # on the square grid, without NE and SW
ONE_DIMENSIONAL = Neighbourhood(((0, -1), (-1, 1), (0, -1)))  # W and E; (0, -1) is an empty span

_COMPASS = {
    "C": (0, 0),
    "N": (0, 1),
    "NE": (1, 1),
    "E": (1, 0),
    "SE": (1, -1),
    "S": (0, -1),
    "SW": (-1, -1),
    "W": (-1, 0),
    "NW": (-1, 1),
}


def compass_offsets(points: str) -> tuple[Cell, ...]:
    """Return the offsets of compass points such as `N NE`. C is the cell itself."""
    return tuple(_COMPASS[point] for point in points.split())
