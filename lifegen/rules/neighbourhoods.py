"""Which cells are a cell's neighbours."""

import math
from dataclasses import dataclass
from typing import Any

import numpy as np
from numpy.typing import NDArray

from lifegen.base.geometry import Cell


@dataclass(frozen=True)
class Neighbourhood:
    """For each row from the lowest up, its first and last dx. The middle row holds the cell."""

    spans: tuple[tuple[int, int], ...]

    @property
    def reach(self) -> int:
        return len(self.spans) // 2

    @property
    def size(self) -> int:
        """Without the cell itself."""
        return sum(high - low + 1 for low, high in self.spans) - 1

    @property
    def is_square(self) -> bool:
        return self.size + 1 == len(self.spans) ** 2

    @property
    def offsets(self) -> list[Cell]:
        rows = enumerate(self.spans, -self.reach)
        return [(dx, dy) for dy, (low, high) in rows for dx in range(low, high + 1) if dx or dy]

    def inside(self, padded: NDArray[Any]) -> NDArray[Any]:
        """Grids less their border, which is as wide as the reach."""
        return padded[..., self.reach : -self.reach, self.reach : -self.reach]

    def sums(self, padded: NDArray[np.bool_]) -> NDArray[Any]:
        """How many of each inner cell's neighbours are true."""
        ones = padded.view(np.uint8)
        reach = self.reach
        height, width = self.inside(padded).shape[-2:]
        if reach == 1:
            shifted = (ones[..., 1 + dy :, 1 + dx :] for dx, dy in self.offsets)
            return np.asarray(sum(grid[..., :height, :width] for grid in shifted))
        before = np.zeros((*ones.shape[:-1], ones.shape[-1] + 1), np.int32)
        np.cumsum(ones, axis=-1, out=before[..., 1:])
        total = -self.inside(ones).astype(np.int32)
        if self.is_square:  # Running sums both ways cost the same for any reach.
            rows = np.cumsum(before[..., 2 * reach + 1 :] - before[..., :width], -2, np.int32)
            total += rows[..., 2 * reach :, :]
            total[..., 1:, :] -= rows[..., : height - 1, :]
            return total
        for row, (low, high) in enumerate(self.spans):
            band = before[..., row : row + height, :]
            total += band[..., reach + high + 1 :][..., :width]
            total -= band[..., reach + low :][..., :width]
        return total


def of_range(shape: str, reach: int) -> Neighbourhood:
    """Larger than Life's M is a square, N a diamond and C a disc."""
    rows = range(-reach, reach + 1)
    halves = {
        "M": (reach for _ in rows),
        "N": (reach - abs(dy) for dy in rows),
        "C": (math.isqrt(reach**2 + reach - dy**2) for dy in rows),
    }
    return Neighbourhood(tuple((-half, half) for half in halves[shape]))


MOORE = of_range("M", 1)
VON_NEUMANN = of_range("N", 1)
HEXAGONAL = Neighbourhood(((0, 1), (-1, 1), (-1, 0)))  # on the square grid, without NE and SW
LINE = Neighbourhood(((0, -1), (-1, 1), (0, -1)))

COMPASS = {"N": (0, 1), "NE": (1, 1), "E": (1, 0), "SE": (1, -1), "C": (0, 0)}
COMPASS |= {"S": (0, -1), "SW": (-1, -1), "W": (-1, 0), "NW": (-1, 1)}


def bearings(points: str) -> tuple[Cell, ...]:
    """`N NE` as offsets. C is the cell itself."""
    return tuple(COMPASS[point] for point in points.split())
