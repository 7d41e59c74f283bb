"""Defines `CellPainter`, which draws the cells of a raster.

Large cells are drawn as markers: one shape, repeated for each cell. Cells that are too small or too
many for that are drawn as one image, which `image.py` makes.
"""

import math
from dataclasses import dataclass
from functools import lru_cache

import numpy as np
from matplotlib.path import Path

from lifegen.draw.canvas.painter import Changes, Painter
from lifegen.draw.canvas.paths import (
    HEXAGON_HEIGHT,
    Floats,
    Point,
    make_hexagon,
    make_rectangles,
    make_rounded_rectangle,
)
from lifegen.draw.canvas.surface import Surface
from lifegen.draw.cells.colormap import CellColormap, ColourIndices
from lifegen.draw.cells.image import BlockAxis, make_shaded_image, make_sharp_image, stagger_axes
from lifegen.draw.cells.transform import CellTransform, make_transform
from lifegen.draw.colours import PaletteEntry
from lifegen.sample import Raster

_SMALLEST_MARKER = 3.0  # pixels; below this every marker looks like a square
_SMALLEST_HEXAGON = 5.0  # pixels; an image, in which cells are bricks, would show from this size
_SMALLEST_POINT = 1.5  # pixels, for a marker whose size is set by `point_size`
_MOST_UNSNAPPED_SQUARES = 3000  # With more than this, an image is quicker.
_MOST_VECTOR_MARKERS = 250_000  # in an SVG or a PDF
ROUNDNESS = {"square": 0.0, "rounded": 0.28, "circle": 0.5}  # by `style.marker`


@dataclass
class CellPainter(Painter):
    """Draws the cells, by whichever means is quickest for their size and number."""

    colormap: CellColormap
    roundness: float  # a corner's radius over the marker's side
    point_size: float  # a share of the plot's width, or 0 for a marker that fills its cell
    grid_width: int  # the thickness of the lines between cells, or 0 for none
    may_move: bool  # whether the view may change from frame to frame
    changes = Changes.EVERY_FRAME
    is_clipped = True

    @property
    def palette_entries(self) -> list[PaletteEntry]:
        return self.colormap.palette_entries

    def paint(self, surface: Surface, raster: Raster) -> None:
        transform = make_transform(raster.view, raster.window, self.grid_width)
        indices = self.colormap.look_up(raster)
        if self._should_use_image(surface, raster, transform, indices):
            self._paint_image(surface, raster, transform, indices)
            return
        if not (raster.next and raster.tween):
            self._paint_markers(surface, transform, indices)
            return
        # Between two generations, dying cells shrink and newborn ones grow.
        next_indices = self.colormap.look_up(raster.next)
        is_born = raster.next.counts > raster.counts
        is_dying = raster.next.counts < raster.counts
        progress = raster.tween**2 * (3 - 2 * raster.tween)  # eased at both ends
        self._paint_markers(surface, transform, np.where(is_dying, next_indices, indices))
        self._paint_markers(surface, transform, indices * is_dying, scale=1 - progress)
        self._paint_markers(surface, transform, next_indices * is_born, scale=progress)

    def _should_use_image(
        self, surface: Surface, raster: Raster, transform: CellTransform, indices: ColourIndices
    ) -> bool:
        point_pixels = self.point_size * surface.plot.width
        if point_pixels and (point_pixels >= _SMALLEST_POINT or raster.view.scale >= 1):
            return False
        if raster.window.shift:  # Each entry of the raster is a block of several cells.
            return True
        if transform.row_shift and transform.block_width >= _SMALLEST_HEXAGON:
            return False
        if raster.values is not None and not (self.roundness or transform.gap):
            return True  # Markers of so many colours would be slow, and show seams between them.
        if surface.is_vector:
            return int(np.count_nonzero(indices)) > _MOST_VECTOR_MARKERS
        if min(transform.block_width, transform.block_height) < _SMALLEST_MARKER:
            return True
        is_unsnapped_square = not (transform.is_sharp or self.roundness)
        return is_unsnapped_square and int(np.count_nonzero(indices)) > _MOST_UNSNAPPED_SQUARES

    def _paint_image(
        self, surface: Surface, raster: Raster, transform: CellTransform, indices: ColourIndices
    ) -> None:
        plot = surface.plot
        colours = self.colormap.colours
        if transform.is_sharp and transform.x <= 0 and transform.y <= 0:
            surface.draw_image(make_sharp_image(indices, colours, transform, plot))
            return
        view = raster.view
        blocks = raster.window.blocks
        x_axis = BlockAxis(
            start=transform.x,
            block_size=transform.block_width,
            pixels=plot.width,
            parity=blocks.x0 % 2,
            fill=self._measure_fill(float(view.scale), transform.gap),
            # A zoom blends each size of block into the next, so that the brightness never jumps.
            merging=view.merging(raster.window.shift) if self.may_move else 0.0,
            least_width=view.steady_block_width if self.may_move else 0.0,
        )
        y_axis = x_axis._replace(
            start=transform.y,
            block_size=transform.block_height,
            pixels=plot.height,
            parity=blocks.y0 % 2,
        )
        if transform.row_shift:
            x_axis, y_axis = stagger_axes(x_axis, y_axis)
        surface.draw_image(make_shaded_image(raster, indices, colours, x_axis, y_axis))

    def _measure_fill(self, cell_size: float, gap: float) -> float:
        """Return the side of a square with a marker's area, as a share of the cell's side.

        Round cells turn into squares as they shrink, so that a zoom never jumps in brightness.
        """
        remaining_roundness = min(1.0, max(0.0, (cell_size - 1) / (_SMALLEST_MARKER - 1)))
        roundness = self.roundness * remaining_roundness
        area = 1 - (4 - math.pi) * roundness**2
        return math.sqrt(area) * (1 - gap / max(1.0, cell_size))

    def _paint_markers(
        self, surface: Surface, transform: CellTransform, indices: ColourIndices, scale: float = 1.0
    ) -> None:
        """Draw a marker, at `scale` times its full size, for each cell whose index is not 0."""
        width, height = self._measure_marker(transform, surface.plot.width)
        marker = _make_marker(width, height, self.roundness, scale, self._is_hexagon(transform))
        # The marker is centred in a box of whole pixels, so that it is symmetric when snapped.
        dx = transform.centre[0] - math.ceil(width) / 2
        dy = transform.centre[1] - math.ceil(height) / 2
        origin = surface.plot.x + transform.x + dx, surface.plot.y + transform.y + dy
        corners, counts = _sort_markers_by_colour(indices, transform, origin)
        # Snapping to whole pixels is right for sharp cells, and unnoticed in still, round ones.
        is_exact = transform.is_sharp or (surface.is_vector and self.roundness > 0)
        is_unnoticed = not self.may_move and bool(self.roundness or self.point_size)
        if transform.row_shift:  # Hexagons that were snapped would have uneven gaps.
            is_unnoticed = False
        colour_runs = zip(self.colormap.colours, counts, strict=False)
        surface.draw_markers(marker, corners, colour_runs, may_snap=is_exact or is_unnoticed)

    def _measure_marker(self, transform: CellTransform, plot_width: int) -> tuple[float, float]:
        """Return the width and the height of a marker at its full size."""
        point_pixels = self.point_size * plot_width
        if self._is_hexagon(transform):
            width = point_pixels or transform.block_width - transform.gap
            return width, width * HEXAGON_HEIGHT * transform.block_height / transform.block_width
        if point_pixels:
            side = point_pixels if self.roundness else max(1, round(point_pixels))
            return side, side
        width = transform.block_width - transform.gap
        height = transform.block_height - transform.gap
        if self.roundness == ROUNDNESS["circle"]:
            width = height = width if transform.row_shift else min(width, height)
        return width, height

    def _is_hexagon(self, transform: CellTransform) -> bool:
        return bool(transform.row_shift) and self.roundness != ROUNDNESS["circle"]


def _sort_markers_by_colour(
    indices: ColourIndices, transform: CellTransform, origin: Point
) -> tuple[Floats, list[int]]:
    """Return the corners of the markers in order of colour index, and how many have each index.

    `origin` is the corner of the marker of the raster's first cell.
    """
    visible = np.flatnonzero(indices.ravel() != 0)
    visible_indices = indices.ravel()[visible]
    rows, columns = np.divmod(visible[visible_indices.argsort(kind="stable")], indices.shape[1])
    return transform.place_blocks(rows, columns, origin), np.bincount(visible_indices).tolist()


@lru_cache(maxsize=4)
def _make_marker(
    width: float, height: float, roundness: float, scale: float, is_hexagon: bool
) -> Path:
    """Return a marker, scaled about the centre of the whole pixels that its full size needs."""
    x = (math.ceil(width) - scale * width) / 2
    y = (math.ceil(height) - scale * height) / 2
    width *= scale
    height *= scale
    if is_hexagon:
        return make_hexagon((x + width / 2, y + height / 2), width, height, roundness)
    if roundness:
        return make_rounded_rectangle(x, y, width, height, roundness * min(width, height))
    return make_rectangles(x, y, x + width, y + height)
