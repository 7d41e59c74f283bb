"""Drawing the cells, by whichever means is quickest for their size and number."""

import math
from dataclasses import dataclass
from functools import lru_cache

import numpy as np
from matplotlib.path import Path

from lifegen.base.rendered import Pixels
from lifegen.draw.canvas.artists import Changes, Painter
from lifegen.draw.canvas.surface import Floats, Point, Surface, boxes, rounded_box
from lifegen.draw.cells.colormap import CellColormap
from lifegen.draw.cells.image import Spread, exact_image, shaded_image
from lifegen.draw.cells.transform import CellTransform, make_transform
from lifegen.draw.colours import PaletteEntry
from lifegen.sample.rasters import Raster

_SMALLEST_MARKER = 3.0  # pixels; below this every marker looks like a square
_SMALLEST_POINT = 1.5
_MOST_SQUARE_PATHS = 3000
_MOST_VECTORS = 250_000
ROUNDNESS = {"square": 0.0, "rounded": 0.28, "circle": 0.5}


@dataclass
class CellPainter(Painter):
    tones: CellColormap
    roundness: float  # a corner's radius over the marker's side
    point_size: float  # a share of the plot's width, or 0 for a marker that fills its cell
    border: int
    may_move: bool
    changes = Changes.EVERY_FRAME
    is_clipped = True

    @property
    def palette_entries(self) -> list[PaletteEntry]:
        return self.tones.palette_entries

    def paint(self, surface: Surface, raster: Raster) -> None:
        spacing = make_transform(raster.view, raster.window, self.border)
        tones = self.tones.of(raster)
        if self._suits_image(surface, raster, spacing, tones):
            self._paint_image(surface, raster, spacing, tones)
            return
        if not (raster.next and raster.tween):
            self._paint_markers(surface, spacing, tones)
            return
        later = self.tones.of(raster.next)
        is_born = raster.next.counts > raster.counts
        is_dying = raster.next.counts < raster.counts
        grown = raster.tween**2 * (3 - 2 * raster.tween)
        self._paint_markers(surface, spacing, np.where(is_dying, later, tones))
        self._paint_markers(surface, spacing, tones * is_dying, 1 - grown)
        self._paint_markers(surface, spacing, later * is_born, grown)

    def _paint_markers(
        self, surface: Surface, spacing: CellTransform, tones: Pixels, scale: float = 1.0
    ) -> None:
        marker, dx, dy = self._marker(spacing, self.point_size * surface.plot.width, scale)
        # Stamps land on whole pixels: right for sharp cells, and unnoticed in still, round ones.
        is_exact = spacing.is_sharp or (surface.is_vector and self.roundness > 0)
        can_stamp = is_exact or (not self.may_move and bool(self.roundness or self.point_size))
        origin = surface.plot.x + spacing.x + dx, surface.plot.y + spacing.y + dy
        corners, counts = _by_tone(tones, spacing, origin)
        surface.repeat(marker, corners, zip(self.tones.colours, counts, strict=False), can_stamp)

    def _suits_image(
        self, surface: Surface, raster: Raster, spacing: CellTransform, tones: Pixels
    ) -> bool:
        point = self.point_size * surface.plot.width
        if point and (point >= _SMALLEST_POINT or raster.view.scale >= 1):
            return False
        if surface.is_vector:
            return bool(raster.window.shift or np.count_nonzero(tones) > _MOST_VECTORS)
        if raster.window.shift or min(spacing.across, spacing.up) < _SMALLEST_MARKER:
            return True
        is_smooth_square = not (spacing.is_sharp or self.roundness)
        return is_smooth_square and int(np.count_nonzero(tones)) > _MOST_SQUARE_PATHS

    def _paint_image(
        self, surface: Surface, raster: Raster, spacing: CellTransform, tones: Pixels
    ) -> None:
        plot = surface.plot
        if spacing.is_sharp and spacing.x <= 0 and spacing.y <= 0:
            surface.image(exact_image(tones, self.tones.colours, spacing, plot))
            return
        pitch = float(raster.view.scale)
        # Round cells grow into squares as they shrink, so that a zoom never jumps in brightness.
        roundness = self.roundness * min(1.0, max(0.0, (pitch - 1) / (_SMALLEST_MARKER - 1)))
        fill = math.sqrt(1 - (4 - math.pi) * roundness**2) * (1 - spacing.gap / max(1.0, pitch))
        # A zoom blends each size of block into the next, for the same reason.
        merging = raster.view.merging(raster.window.shift) if self.may_move else 0.0
        width = raster.view.steady_block_width if self.may_move else 0.0
        blocks = raster.window.blocks
        across = Spread(spacing.x, spacing.across, plot.width, fill, merging, blocks.x0 % 2, width)
        up = Spread(spacing.y, spacing.up, plot.height, fill, merging, blocks.y0 % 2, width)
        surface.image(shaded_image(raster, tones, self.tones.colours, across, up))

    def _marker(
        self, spacing: CellTransform, point: float, scale: float
    ) -> tuple[Path, float, float]:
        """The marker, and its corner's offset from its cell's."""
        width = spacing.across - spacing.gap
        height = spacing.up - spacing.gap
        if point:
            width = height = point if self.roundness else max(1, round(point))
        elif self.roundness == ROUNDNESS["circle"]:
            width = height = min(width, height)
        # Centred in whole pixels, a stamp is symmetric.
        dx = (spacing.gap + spacing.across - math.ceil(width)) / 2
        dy = (spacing.gap + spacing.up - math.ceil(height)) / 2
        return _shape(width, height, self.roundness, scale), dx, dy


def _by_tone(tones: Pixels, spacing: CellTransform, origin: Point) -> tuple[Floats, list[int]]:
    """The corners of the markers, faintest first, and how many there are in each tone."""
    inked = np.flatnonzero(tones.ravel() != 0)
    used = tones.ravel()[inked]
    rows, columns = np.divmod(inked[used.argsort(kind="stable")], tones.shape[1])
    corners = np.empty((len(inked), 2))
    corners[:, 0] = columns * spacing.across + origin[0]
    corners[:, 1] = rows * spacing.up + origin[1]
    return corners, np.bincount(used).tolist()


@lru_cache(maxsize=4)
def _shape(width: float, height: float, roundness: float, scale: float) -> Path:
    x = (math.ceil(width) - scale * width) / 2
    y = (math.ceil(height) - scale * height) / 2
    width *= scale
    height *= scale
    if roundness:
        return rounded_box(x, y, width, height, roundness * min(width, height))
    return boxes(x, y, x + width, y + height)
