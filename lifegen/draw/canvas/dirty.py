"""Where the painters have been, so that only that is rubbed out, and compared by encoders."""

from collections.abc import Iterable
from itertools import count

import numpy as np
from numpy.typing import ArrayLike

from lifegen.base.geometry import Region

_BAND = 32  # rows
_COST_OF_A_REGION = 16_000  # pixels that NumPy gets through in the time it takes to start on one


class DirtyRegions:
    """For each band of a picture's rows, the stretch from its first mark to its last."""

    def __init__(self, width: int, height: int) -> None:
        self._width = width
        self._height = height
        bands = -(-height // _BAND)
        self._lefts = np.full(bands, np.inf)
        self._rights = np.full(bands, -np.inf)

    def add_box(self, x0: float, y0: float, x1: float, y1: float) -> None:
        """In pixels from the lower left."""
        first = max(0, int((self._height - y1 - 1) // _BAND))
        last = max(-1, int((self._height - y0 + 1) // _BAND))
        lefts = self._lefts[first : last + 1]
        rights = self._rights[first : last + 1]
        np.minimum(lefts, x0, out=lefts)
        np.maximum(rights, x1, out=rights)

    def add_marks(self, xs: ArrayLike, ys: ArrayLike, width: float, height: float) -> None:
        """Boxes of one size, by their lower left corners."""
        if height > self._height:
            self.add_box(0, 0, self._width, self._height)
            return
        tops = np.subtract(self._height - height - 1, ys)
        rights = np.add(xs, width)
        for down in [*range(0, int(height) + 2, _BAND), height + 2]:
            bands = ((tops + down) / _BAND).astype(np.intp).clip(0, len(self._lefts) - 1)
            np.minimum.at(self._lefts, bands, xs)
            np.maximum.at(self._rights, bands, rights)

    def __or__(self, other: "DirtyRegions") -> "DirtyRegions":
        both = DirtyRegions(self._width, self._height)
        both._lefts = np.minimum(self._lefts, other._lefts)
        both._rights = np.maximum(self._rights, other._rights)
        return both

    def regions(self, area: Region) -> list[Region]:
        """Those within an area. Each has a pixel to spare, for marks that snap to the nearest."""
        lefts = (self._lefts - 1).clip(area.left, area.right).astype(int).tolist()
        rights = (self._rights + 2).clip(area.left, area.right).astype(int).tolist()
        bands = (
            Region(max(area.top, row), min(area.bottom, row + _BAND), left, right)
            for row, left, right in zip(count(0, _BAND), lefts, rights)
            if left < right and area.top - _BAND < row < area.bottom
        )
        return _merged(bands)


def _merged(bands: Iterable[Region]) -> list[Region]:
    regions: list[Region] = []
    for band in bands:
        if regions:
            last = regions[-1]
            both = Region(
                last.top, band.bottom, min(last.left, band.left), max(last.right, band.right)
            )
            if both.area <= last.area + band.area + _COST_OF_A_REGION:
                regions[-1] = both
                continue
        regions.append(band)
    return regions
