"""Drawing the cells, by whichever means is quickest for their size and number."""

import math
from collections.abc import Iterator
from functools import lru_cache

import numpy as np
from matplotlib.path import Path

from lifegen.draw.artists import Painter
from lifegen.draw.colours import RGBA, Tones
from lifegen.draw.lattice import Lattice, lattice
from lifegen.draw.shading import Pixels, Spread, exact_image, shaded_image
from lifegen.draw.surface import Floats, Surface, boxes, copies, rounded_box
from lifegen.sample.frames import Raster

_SMALLEST_MARKER = 3.0  # pixels; below this every marker looks like a square
_SMALLEST_POINT = 1.5
_MOST_SQUARE_PATHS, _MOST_VECTORS = 3000, 250_000
_ROUNDNESS = {"square": 0.0, "rounded": 0.28, "circle": 0.5}


class CellPainter(Painter):
    """`point_size` is a share of the plot's width, or 0 for a marker that fills its cell."""

    moves = True
    is_clipped = True

    def __init__(
        self, tones: Tones, marker: str, point_size: float, border: int, pans: bool
    ) -> None:
        self._tones = tones
        self._roundness = _ROUNDNESS[marker]
        self._point_size = point_size
        self._border = border
        self._pans = pans
        self._lattice = lru_cache(maxsize=1)(lattice)
        self.inks = tones.inks

    def paint(self, surface: Surface, raster: Raster) -> None:
        spacing = self._lattice(raster.view, raster.window, self._border)
        tones = self._tones.of(raster)
        if self._suits_image(surface, raster, spacing, tones):
            self._paint_image(surface, raster, spacing, tones)
            return
        marker, dx, dy = self._marker(spacing, self._point_size * surface.plot.width)
        # Stamps land on whole pixels: right for sharp cells, and unnoticed in still, round ones.
        is_exact = spacing.is_sharp or (surface.is_vector and self._roundness > 0)
        can_stamp = is_exact or (not self._pans and bool(self._roundness or self._point_size))
        origin = surface.plot.x + spacing.x + dx, surface.plot.y + spacing.y + dy
        for colour, corners in self._by_tone(tones, spacing, origin):
            if can_stamp:
                surface.stamp(marker, corners, colour)
                continue
            for path in copies(marker, corners):
                surface.fill(path, colour)

    def _suits_image(
        self, surface: Surface, raster: Raster, spacing: Lattice, tones: Pixels
    ) -> bool:
        point = self._point_size * surface.plot.width
        if point and (point >= _SMALLEST_POINT or raster.view.pitch >= 1):
            return False
        if surface.is_vector:
            return bool(raster.window.shift or np.count_nonzero(tones) > _MOST_VECTORS)
        if raster.window.shift or min(spacing.across, spacing.up) < _SMALLEST_MARKER:
            return True
        is_smooth_square = not (spacing.is_sharp or self._roundness)
        return is_smooth_square and int(np.count_nonzero(tones)) > _MOST_SQUARE_PATHS

    def _paint_image(
        self, surface: Surface, raster: Raster, spacing: Lattice, tones: Pixels
    ) -> None:
        plot = surface.plot
        if spacing.is_sharp and spacing.x <= 0 and spacing.y <= 0:
            surface.image(exact_image(tones, self._tones.colours, spacing, plot))
            return
        pitch = float(raster.view.pitch)
        # Round cells grow into squares as they shrink, so that a zoom never jumps in brightness.
        roundness = self._roundness * min(1.0, max(0.0, (pitch - 1) / (_SMALLEST_MARKER - 1)))
        fill = math.sqrt(1 - (4 - math.pi) * roundness**2) * (1 - spacing.gap / max(1.0, pitch))
        # A zoom blends each size of block into the next, for the same reason.
        merging = raster.view.merging(raster.window.shift) if self._pans else 0.0
        blocks = raster.window.blocks
        across = Spread(spacing.x, spacing.across, plot.width, fill, merging, blocks.x0 % 2)
        up = Spread(spacing.y, spacing.up, plot.height, fill, merging, blocks.y0 % 2)
        surface.image(shaded_image(raster, tones, self._tones.colours, across, up))

    def _marker(self, spacing: Lattice, point: float) -> tuple[Path, float, float]:
        """The marker, and its corner's offset from its cell's."""
        width = spacing.across - spacing.gap
        height = spacing.up - spacing.gap
        if point:
            width = height = point if self._roundness else max(1, round(point))
        elif self._roundness == _ROUNDNESS["circle"]:
            width = height = min(width, height)
        # Centred in whole pixels, a stamp is symmetric.
        dx = (spacing.gap + spacing.across - math.ceil(width)) / 2
        dy = (spacing.gap + spacing.up - math.ceil(height)) / 2
        return _shape(width, height, self._roundness), dx, dy

    def _by_tone(
        self, tones: Pixels, spacing: Lattice, origin: tuple[float, float]
    ) -> Iterator[tuple[RGBA, Floats]]:
        """Each colour in use, faintest first, with the corners of its markers."""
        inked = np.flatnonzero(tones.ravel() != 0)
        used = tones.ravel()[inked]
        rows, columns = np.divmod(inked[used.argsort(kind="stable")], tones.shape[1])
        corners = np.empty((len(inked), 2))
        corners[:, 0] = columns * spacing.across + origin[0]
        corners[:, 1] = rows * spacing.up + origin[1]
        first = 0
        for colour, count in zip(self._tones.colours, np.bincount(used).tolist(), strict=False):
            if count:
                yield colour, corners[first : first + count]
                first += count


@lru_cache(maxsize=4)
def _shape(width: float, height: float, roundness: float) -> Path:
    x, y = (math.ceil(width) - width) / 2, (math.ceil(height) - height) / 2
    if roundness:
        return rounded_box(x, y, width, height, roundness * min(width, height))
    return boxes(x, y, x + width, y + height)
