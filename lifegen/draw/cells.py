"""Drawing the cells, by whichever means is quickest for their size and number."""

import math
from collections.abc import Iterator
from functools import lru_cache

import numpy as np
from matplotlib.path import Path

from lifegen.draw.colours import Colours
from lifegen.draw.lattice import Lattice, lattice
from lifegen.draw.shading import Pixels, Spread, exact_image, shaded_image
from lifegen.draw.surface import RGBA, Floats, Surface, boxes, copies, rounded_box
from lifegen.plan.plan import Plan
from lifegen.sample.frames import Raster

_SMALLEST_MARKER = 3.0  # pixels; below this every marker looks like a square
_SMALLEST_POINT = 1.5
_MOST_SQUARE_PATHS, _MOST_VECTORS = 3000, 250_000
_ROUNDNESS = {"square": 0.0, "rounded": 0.28, "circle": 0.5}


class CellPainter:
    def __init__(self, plan: Plan, colours: Colours) -> None:
        self._layout, self._colours, self._is_still = plan.layout, colours, plan.camera.is_still
        self._roundness, self._has_borders = _ROUNDNESS[plan.style.marker], plan.style.grid is True
        self._point = float((plan.style.point_size or 0) * plan.layout.plot.width)
        self._lattice = lru_cache(maxsize=1)(lattice)

    def paint(self, surface: Surface, raster: Raster) -> None:
        spacing = self._lattice(raster.view, raster.window, self._layout, self._has_borders)
        tones = self._colours.tones_in(raster)
        if self._suits_image(surface, raster, spacing, tones):
            self._paint_image(surface, raster, spacing, tones)
            return
        marker, dx, dy = self._marker(spacing)
        # Stamps land on whole pixels: right for sharp cells, and unnoticed in still, round ones.
        is_exact = spacing.is_sharp or (surface.is_vector and self._roundness > 0)
        can_stamp = is_exact or (self._is_still and bool(self._roundness or self._point))
        for colour, corners in self._by_tone(tones, spacing, dx, dy):
            if can_stamp:
                surface.stamp(marker, corners, colour)
                continue
            for path in copies(marker, corners):
                surface.fill(path, colour)

    def _suits_image(
        self, surface: Surface, raster: Raster, spacing: Lattice, tones: Pixels
    ) -> bool:
        if self._point and (self._point >= _SMALLEST_POINT or min(raster.view[2:]) >= 1):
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
        plot, colours = self._layout.plot, self._colours.tones
        if spacing.is_sharp and spacing.x <= 0 and spacing.y <= 0:
            surface.image(plot.x, plot.y, exact_image(tones, colours, spacing, plot))
            return
        pitch = float(min(raster.view.across, raster.view.up))
        # Round cells grow into squares as they shrink, so that a zoom never jumps in brightness.
        roundness = self._roundness * min(1.0, max(0.0, (pitch - 1) / (_SMALLEST_MARKER - 1)))
        fill = math.sqrt(1 - (4 - math.pi) * roundness**2) * (1 - spacing.gap / max(1.0, pitch))
        # A zoom blends each size of block into the next, for the same reason.
        merging, blocks = (
            (0.0 if self._is_still else raster.view.merging(raster.window.shift)),
            raster.window.blocks,
        )
        across = Spread(spacing.x, spacing.across, plot.width, fill, merging, blocks.x0 % 2)
        up = Spread(spacing.y, spacing.up, plot.height, fill, merging, blocks.y0 % 2)
        surface.image(plot.x, plot.y, shaded_image(raster, tones, colours, across, up))

    def _marker(self, spacing: Lattice) -> tuple[Path, float, float]:
        """The marker, and its corner's offset from its cell's."""
        width, height = spacing.across - spacing.gap, spacing.up - spacing.gap
        room = width, height
        if self._point:
            width = height = self._point if self._roundness else max(1, round(self._point))
        elif self._roundness == _ROUNDNESS["circle"]:
            width = height = min(room)
        box = math.ceil(width), math.ceil(height)  # Centred in whole pixels, a stamp is symmetric.
        dx, dy = (spacing.gap + (side - pixels) / 2 for side, pixels in zip(room, box, strict=True))
        return _shape(width, height, self._roundness), dx, dy

    def _by_tone(
        self, tones: Pixels, spacing: Lattice, dx: float, dy: float
    ) -> Iterator[tuple[RGBA, Floats]]:
        """Each colour in use, faintest first, with the corners of its markers."""
        plot, inked = self._layout.plot, np.flatnonzero(tones.ravel() != 0)
        used = tones.ravel()[inked]
        rows, columns = np.divmod(inked[used.argsort(kind="stable")], tones.shape[1])
        corners = np.empty((len(inked), 2))
        corners[:, 0] = columns * spacing.across + (plot.x + spacing.x + dx)
        corners[:, 1] = rows * spacing.up + (plot.y + spacing.y + dy)
        first = 0
        for colour, count in zip(self._colours.tones, np.bincount(used).tolist(), strict=False):
            if count:
                yield colour, corners[first : first + count]
                first += count


@lru_cache(maxsize=4)
def _shape(width: float, height: float, roundness: float) -> Path:
    x, y = (math.ceil(width) - width) / 2, (math.ceil(height) - height) / 2
    if roundness:
        return rounded_box(x, y, width, height, roundness * min(width, height))
    return boxes(x, y, x + width, y + height)
