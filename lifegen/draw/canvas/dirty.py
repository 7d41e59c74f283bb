"""Defines `DirtyRegions`, which records the parts of a picture that painters have drawn on.

Only those parts need be erased before the next frame, or compared with it by an encoder.
"""

import math
from collections.abc import Iterable
from itertools import count

import numpy as np
from numpy.typing import ArrayLike

from lifegen.base.geometry import Region

_BAND_HEIGHT = 32  # rows
_COST_OF_A_REGION = 16_000  # pixels that NumPy gets through in the time it takes to start on one


class DirtyRegions:
    """Holds the leftmost and rightmost x that was drawn on, for each band of a picture's rows.

    Bands count from the top of the picture. Boxes are given in pixels from its lower left corner.
    """

    def __init__(self, width: int, height: int) -> None:
        self._width = width
        self._height = height
        bands = math.ceil(height / _BAND_HEIGHT)
        self._lefts = np.full(bands, np.inf)
        self._rights = np.full(bands, -np.inf)

    def add_box(self, x0: float, y0: float, x1: float, y1: float) -> None:
        """Record a box, with a row to spare above and below."""
        first_band = max(0, int((self._height - y1 - 1) // _BAND_HEIGHT))
        last_band = max(-1, int((self._height - y0 + 1) // _BAND_HEIGHT))
        lefts = self._lefts[first_band : last_band + 1]
        rights = self._rights[first_band : last_band + 1]
        np.minimum(lefts, x0, out=lefts)
        np.maximum(rights, x1, out=rights)

    def add_equal_boxes(self, xs: ArrayLike, ys: ArrayLike, width: float, height: float) -> None:
        """Record many boxes of one size, given their lower left corners."""
        if height > self._height:
            self.add_box(0, 0, self._width, self._height)
            return
        top_rows = np.subtract(self._height - height - 1, ys)
        rights = np.add(xs, width)
        # Step down the boxes a band at a time, from a row above them to a row below.
        for offset in [*range(0, int(height) + 2, _BAND_HEIGHT), height + 2]:
            rows = top_rows + offset
            bands = (rows / _BAND_HEIGHT).astype(np.intp).clip(0, len(self._lefts) - 1)
            np.minimum.at(self._lefts, bands, xs)
            np.maximum.at(self._rights, bands, rights)

    def __or__(self, other: "DirtyRegions") -> "DirtyRegions":
        both = DirtyRegions(self._width, self._height)
        both._lefts = np.minimum(self._lefts, other._lefts)
        both._rights = np.maximum(self._rights, other._rights)
        return both

    def list_regions(self, area: Region) -> list[Region]:
        """Return rectangles that cover all that was drawn within an area.

        Each has a pixel to spare at its sides, for markers that snap to the nearest pixel.
        """
        lefts = (self._lefts - 1).clip(area.left, area.right).astype(int).tolist()
        rights = (self._rights + 2).clip(area.left, area.right).astype(int).tolist()
        bands = (
            Region(max(area.top, row), min(area.bottom, row + _BAND_HEIGHT), left, right)
            for row, left, right in zip(count(0, _BAND_HEIGHT), lefts, rights)
            if left < right and area.top - _BAND_HEIGHT < row < area.bottom
        )
        return _merge_bands(bands)


def _merge_bands(bands: Iterable[Region]) -> list[Region]:
    """Join each band to the region above it, wherever one larger region is quicker than two."""
    regions: list[Region] = []
    for band in bands:
        if regions:
            above = regions[-1]
            left = min(above.left, band.left)
            right = max(above.right, band.right)
            both = Region(above.top, band.bottom, left, right)
            if both.area <= above.area + band.area + _COST_OF_A_REGION:
                regions[-1] = both
                continue
        regions.append(band)
    return regions
