"""Which cells are a cell's neighbours."""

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
        for row, (low, high) in enumerate(self.spans):
            band = before[..., row : row + height, :]
            total += band[..., reach + high + 1 :][..., :width]
            total -= band[..., reach + low :][..., :width]
        return total


MOORE = Neighbourhood(((-1, 1),) * 3)
