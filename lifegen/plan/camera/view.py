"""Defines `View`, which converts between cell coordinates and the pixels of a plot.

Everything that needs such a conversion asks a view for it. Positions are exact fractions, so that a
view far from the origin is as steady as one near it. A cell is centred on its coordinates.
"""

import math
from fractions import Fraction
from typing import NamedTuple, TypeAlias

from lifegen.base.geometry import Box, Window
from lifegen.config.schema.plot_range import AxisLimits
from lifegen.plan.layout.rect import Rect

Exact: TypeAlias = Fraction | int
Span: TypeAlias = tuple[Exact, Exact]  # the first and the last cell along one axis

HALF = Fraction(1, 2)
FAR = 100_000  # pixels; what lies further out of view is drawn as if it were here
# Below this many pixels, cells are counted in blocks. Finer ones would cost more for no gain.
_SMALLEST_CELL = 0.5
_SMALLEST_BLOCK = 0.7


class View(NamedTuple):
    """Holds the cell coordinates of a plot's lower left corner, and the pixels a cell on each axis.

    Pixels count from that corner too, with y up.
    """

    x: Fraction
    y: Fraction
    scale_x: Fraction
    scale_y: Fraction

    @staticmethod
    def centred(x: Fraction, y: Fraction, scale: Fraction, plot: Rect) -> "View":
        """Return the view with square cells that has (x, y) in the middle of the plot."""
        return View(x - plot.width / scale / 2, y - plot.height / scale / 2, scale, scale)

    @staticmethod
    def stretched(limits: AxisLimits, plot: Rect) -> "View":
        """Return the view that shows just these axis limits, whatever shape that gives cells."""
        return View(limits.x0, limits.y0, plot.width / limits.width, plot.height / limits.height)

    @property
    def scale(self) -> Fraction:
        """The pixels along a cell's shorter side."""
        return min(self.scale_x, self.scale_y)

    @property
    def is_sharp(self) -> bool:
        """Whether cells are a whole number of pixels."""
        return self.scale_x.denominator == self.scale_y.denominator == 1

    def to_pixels(self, x: Exact, y: Exact) -> tuple[Fraction, Fraction]:
        """Return the place in the plot of a point in cell coordinates."""
        return self.size_in_pixels(x - self.x, y - self.y)

    def size_in_pixels(self, width: Exact, height: Exact) -> tuple[Fraction, Fraction]:
        """Return the size on screen of a rectangle that is measured in cells."""
        return width * self.scale_x, height * self.scale_y

    def to_cells(self, x: Exact, y: Exact) -> tuple[Fraction, Fraction]:
        """Return the cell coordinates of a place in the plot."""
        return self.x + x / self.scale_x, self.y + y / self.scale_y

    def limits(self, plot: Rect) -> AxisLimits:
        """Return the axis limits of the plot."""
        right, top = self.to_cells(plot.width, plot.height)
        return AxisLimits(self.x, right, self.y, top)

    def rect_around(self, xs: Span, ys: Span, plot: Rect) -> Rect | None:
        """Return the pixels of the picture that some cells cover, or None if none is in view."""
        corners = (
            *self.to_pixels(xs[0] - HALF, ys[0] - HALF),
            *self.to_pixels(xs[1] + HALF, ys[1] + HALF),
        )
        x0, y0, x1, y1 = (max(-FAR, min(FAR, round(edge))) for edge in corners)
        if x1 < 0 or y1 < 0 or x0 > plot.width or y0 > plot.height:
            return None
        return Rect(plot.x + x0, plot.y + y0, x1 - x0, y1 - y0)

    def moved(self, dx: Exact, dy: Exact) -> "View":
        """Return the view panned by so many cells."""
        return self._replace(x=self.x + dx, y=self.y + dy)

    def recentred(self, old_plot: Rect, new_plot: Rect) -> "View":
        """Return the view with the same centre and scale in a plot of another size."""
        spare_x = Fraction(old_plot.width - new_plot.width, 2)
        spare_y = Fraction(old_plot.height - new_plot.height, 2)
        return View(*self.to_cells(spare_x, spare_y), self.scale_x, self.scale_y)

    def snapped(self) -> "View":
        """Return the view as it is drawn: cells of whole pixels have their edges between pixels."""
        if not self.is_sharp:
            return self
        x, y = self.to_pixels(-HALF, -HALF)
        return View(*self.to_cells(x - math.floor(x + HALF), y - math.floor(y + HALF)), *self[2:])

    def interpolated(self, end: "View", share: float) -> "View":
        """Return the view that is this share of the way to another. A share above 1 overshoots."""
        x, scale_x = _interpolate_axis((self.x, self.scale_x), (end.x, end.scale_x), share)
        y, scale_y = _interpolate_axis((self.y, self.scale_y), (end.y, end.scale_y), share)
        return View(x, y, scale_x, scale_y)

    def window(self, plot: Rect, overhang: float = 0.0) -> Window:
        """Return the blocks of cells under the plot, and up to `overhang` pixels beyond it."""
        scale = float(self.scale)
        shift = 0 if scale > _SMALLEST_CELL else math.ceil(math.log2(_SMALLEST_BLOCK / scale))
        spare = math.ceil(overhang)
        lower_left = self.to_cells(-spare, -spare)
        upper_right = self.to_cells(plot.width + spare, plot.height + spare)
        x0, y0 = (math.floor(edge + HALF) >> shift for edge in lower_left)
        x1, y1 = ((math.ceil(edge + HALF) - 1) >> shift for edge in upper_right)
        return Window(Box(x0, x1, y0, y1), shift)

    def merging(self, shift: int) -> float:
        """Return how near a zoom out is, from 0 to 1, to giving up blocks of `2**shift` cells."""
        block = float(self.scale) * 2**shift
        smallest = _SMALLEST_BLOCK if shift else _SMALLEST_CELL
        return min(1.0, max(0.0, (1.4 - block / smallest) / 0.4))

    @property
    def steady_block_width(self) -> float:
        """The width in pixels at which a moving camera draws each block.

        During a zoom out, blocks shrink and then double, over and over. Drawn at their true width,
        sparse cells would brighten and dim with them. This width only grows, up to that of the
        largest block.
        """
        return min(2 * _SMALLEST_BLOCK, _SMALLEST_BLOCK**2 / float(self.scale))


def _interpolate_axis(
    start: tuple[Fraction, Fraction], end: tuple[Fraction, Fraction], share: float
) -> tuple[Fraction, Fraction]:
    """Return the edge and the scale of one axis, part of the way from one pair to another.

    The zoom goes by equal ratios in equal times. The pan keeps step with it, so that one point of
    the plane stays where it is on screen.
    """
    start_edge, start_scale = start
    end_edge, end_scale = end
    if abs(end_scale / start_scale - 1) < 1e-6:
        panned = Fraction(share)
        scale = start_scale + (end_scale - start_scale) * panned
    else:
        scale = Fraction(float(start_scale) * float(end_scale / start_scale) ** share)
        panned = (1 / scale - 1 / start_scale) / (1 / end_scale - 1 / start_scale)
    return start_edge + (end_edge - start_edge) * panned, scale
