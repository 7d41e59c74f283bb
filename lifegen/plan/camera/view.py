"""Converts between cells and pixels: a `Lattice` puts cells in a plane, and a `View` shows that.

On the square lattice, the cell (x, y) lies at the point (x, y). On the hexagonal one, each row
slides half a cell to the right of the row below, and the rows are closer together. A cell then
touches its six neighbours, which in Golly's rules are the usual eight without NE and SW. Cameras
work in the plane and know nothing of lattices.

Positions are exact fractions, so that a view far from the origin is as steady as one near it.
"""

import math
from fractions import Fraction
from itertools import product
from typing import NamedTuple, TypeAlias

from lifegen.base.geometry import Box, Cell, Window
from lifegen.config.schema.boxes import AxisLimits
from lifegen.life.cells import Cells
from lifegen.plan.layout.metrics import Rect
from lifegen.plan.layout.panel import Layout

Exact: TypeAlias = Fraction | int

HALF = Fraction(1, 2)

_SQUARE_CORNERS = ((1 / 2, -1 / 2), (1 / 2, 1 / 2), (-1 / 2, 1 / 2), (-1 / 2, -1 / 2))
_SQUARE_NEIGHBOURS = ((1, 0), (0, 1), (-1, 0), (0, -1))
_HEXAGON_CORNERS = (
    *((1 / 2, -1 / 3), (1 / 2, 1 / 3), (0.0, 2 / 3)),
    *((-1 / 2, 1 / 3), (-1 / 2, -1 / 3), (0.0, -2 / 3)),
)
_HEXAGON_NEIGHBOURS = ((1, 0), (0, 1), (-1, 1), (-1, 0), (0, -1), (1, -1))
CellRange: TypeAlias = tuple[Exact, Exact]  # the first and the last cell along one axis

FAR = 100_000  # pixels; what lies further out of view is drawn as if it were here
# Below this many pixels, cells are counted in blocks. Finer ones would cost more for no gain.
_SMALLEST_CELL = 0.5
_SMALLEST_BLOCK = 0.7
FEWEST_CELLS = 9  # across the plot's longer side, however small the colony
_SMALL_SCALE = 6  # pixels a cell, below which one pixel more or less is a large change
_LEAST_ROUNDED_SHARE = 0.75  # of the scale that would fit, under overlaid text


class Lattice(NamedTuple):
    """Holds how rows of cells are stacked. Lengths are in widths of a cell."""

    slant: Exact  # how far each row slides to the right of the one below
    row_height: Exact

    @property
    def is_hex(self) -> bool:
        return bool(self.slant)

    @property
    def polygon(self) -> tuple[tuple[float, float], ...]:
        """A cell's corners, anticlockwise from the lower right, in cell widths and in rows.

        They count from its centre.
        """
        return _HEXAGON_CORNERS if self.is_hex else _SQUARE_CORNERS

    @property
    def neighbours(self) -> tuple[Cell, ...]:
        """The offset of the cell beyond each side of `polygon`. Side n starts at corner n."""
        return _HEXAGON_NEIGHBOURS if self.is_hex else _SQUARE_NEIGHBOURS

    @property
    def margin(self) -> Fraction:
        """How far beyond the centres of some cells their outline lies, in cell coordinates.

        A hexagon's corner is two thirds of a row from its centre.
        """
        return Fraction(2, 3) if self.is_hex else HALF

    def to_plane(self, x: Exact, y: Exact) -> tuple[Exact, Exact]:
        """Return the point of the plane that has these cell coordinates."""
        return (x + self.slant * y, self.row_height * y) if self.is_hex else (x, y)

    def to_cells(self, across: Fraction, up: Fraction) -> tuple[Fraction, Fraction]:
        """Return the cell coordinates of a point of the plane."""
        if not self.is_hex:
            return across, up
        y = up / self.row_height
        return across - self.slant * y, y

    def find_cell(self, x: Fraction, y: Fraction) -> Cell:
        """Return the cell that covers a point, which is given in cell coordinates."""
        if not self.is_hex:
            return math.floor(x + HALF), math.floor(y + HALF)
        xs, ys = ((math.floor(each), math.ceil(each)) for each in (x, y))
        return min(
            product(xs, ys), key=lambda cell: math.hypot(*self.to_plane(cell[0] - x, cell[1] - y))
        )

    def project_box(self, box: Box) -> Box:
        """Return a box of the plane that holds the centres of all the cells in a box."""
        left, bottom = self.to_plane(box.x0, box.y0)
        right, top = self.to_plane(box.x1, box.y1)
        return Box(math.floor(left), math.ceil(right), math.floor(bottom), math.ceil(top))

    def project_cells(self, cells: Cells) -> Box | None:
        """Return the smallest box of the plane that holds the centres of these cells."""
        if not (cells.box and self.is_hex):
            return cells.box
        in_half_cells = 2 * cells.xs + cells.ys
        left = math.floor(HALF * int(in_half_cells.min()))
        right = math.ceil(HALF * int(in_half_cells.max()))
        return self.project_box(cells.box)._replace(x0=left, x1=right)

    def project_limits(self, limits: AxisLimits) -> AxisLimits:
        """Return limits in the plane that show all of the cells within some limits."""
        if not self.is_hex:
            return limits
        tip = self.row_height * (self.margin - HALF)  # A hexagon reaches beyond its own row.
        # A whole row slides by the amount at its middle, which is this far inside the limits.
        inset = min(HALF, limits.height / 2)
        return AxisLimits(
            limits.x0 + self.slant * (limits.y0 + inset),
            limits.x1 + self.slant * (limits.y1 - inset),
            limits.y0 * self.row_height - tip,
            limits.y1 * self.row_height + tip,
        )


SQUARE = Lattice(0, 1)
HEX = Lattice(HALF, Fraction(1351, 1560))  # √3/2 to six places; a fraction keeps positions exact


class View(NamedTuple):
    """Holds the place of a plot's lower left corner, and the pixels to a unit along each axis.

    Both are in the lattice's plane, which for square cells has the cells' own coordinates.
    Pixels count from that corner too, with y up.
    """

    x: Fraction
    y: Fraction
    scale_x: Fraction
    scale_y: Fraction
    lattice: Lattice = SQUARE  # A camera leaves this to `Panel.view_at`.
    grid_share: float = 1.0  # how much of the lines between cells is shown, from 0 to 1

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
        has_whole_scales = self.scale_x.denominator == self.scale_y.denominator == 1
        return has_whole_scales and not self.lattice.is_hex

    def to_pixels(self, x: Exact, y: Exact) -> tuple[Fraction, Fraction]:
        """Return the place in the plot of a point in cell coordinates."""
        across, up = self.lattice.to_plane(x, y)
        return (across - self.x) * self.scale_x, (up - self.y) * self.scale_y

    def size_in_pixels(self, width: Exact, height: Exact) -> tuple[Fraction, Fraction]:
        """Return the size on screen of a row of so many cells, and of so many rows."""
        return width * self.scale_x, height * self.lattice.row_height * self.scale_y

    def to_cells(self, x: Exact, y: Exact) -> tuple[Fraction, Fraction]:
        """Return the cell coordinates of a place in the plot."""
        return self.lattice.to_cells(*self._to_plane(x, y))

    def _to_plane(self, x: Exact, y: Exact) -> tuple[Fraction, Fraction]:
        return self.x + x / self.scale_x, self.y + y / self.scale_y

    def limits(self, plot: Rect) -> AxisLimits:
        """Return the axis limits of the plot."""
        right, top = self._to_plane(plot.width, plot.height)
        return AxisLimits(self.x, right, self.y, top)

    def rect_around(self, xs: CellRange, ys: CellRange, plot: Rect) -> Rect | None:
        """Return the pixels of the picture that some cells cover, or None if none is in view."""
        margin = self.lattice.margin
        corners = (
            *self.to_pixels(xs[0] - margin, ys[0] - margin),
            *self.to_pixels(xs[1] + margin, ys[1] + margin),
        )
        x0, y0, x1, y1 = (max(-FAR, min(FAR, round(edge))) for edge in corners)
        if x1 < 0 or y1 < 0 or x0 > plot.width or y0 > plot.height:
            return None
        return Rect(plot.x + x0, plot.y + y0, x1 - x0, y1 - y0)

    def corners_around(self, xs: CellRange, ys: CellRange, plot: Rect) -> list[tuple[float, float]]:
        """Return the corners in the picture of a box of cells, clockwise from its top left.

        On a hexagonal lattice it is a parallelogram. Far out of view, it is cut short.
        """
        margin = self.lattice.margin
        near = self.window(plot, overhang=plot.width + plot.height).cells.grown(1)
        x0, x1 = _widen_and_clip(xs, margin, near.x0, near.x1)
        y0, y1 = _widen_and_clip(ys, margin, near.y0, near.y1)
        corners = (self.to_pixels(*corner) for corner in [(x0, y1), (x1, y1), (x1, y0), (x0, y0)])
        return [(plot.x + float(x), plot.y + float(y)) for x, y in corners]

    def moved(self, dx: Exact, dy: Exact) -> "View":
        """Return the view panned by so much in the plane."""
        return self._replace(x=self.x + dx, y=self.y + dy)

    def recentred(self, old_plot: Rect, new_plot: Rect) -> "View":
        """Return the view with the same centre and scale in a plot of another size."""
        spare_x = Fraction(old_plot.width - new_plot.width, 2)
        spare_y = Fraction(old_plot.height - new_plot.height, 2)
        x, y = self._to_plane(spare_x, spare_y)
        return self._replace(x=x, y=y)

    def reframed(self, old: Rect, new: Rect) -> "View":
        """Return the view for another part of the picture, with every cell where it was."""
        x, y = self._to_plane(new.x - old.x, new.y - old.y)
        return self._replace(x=x, y=y)

    def snapped(self) -> "View":
        """Return the view as it is drawn: cells of whole pixels have their edges between pixels."""
        if not self.is_sharp:
            return self
        x, y = self.to_pixels(-HALF, -HALF)
        x, y = self.to_cells(x - math.floor(x + HALF), y - math.floor(y + HALF))
        return self._replace(x=x, y=y)

    def interpolated(self, end: "View", share: float) -> "View":
        """Return the view that is this share of the way to another. A share above 1 overshoots."""
        if self == end:  # This saves the arithmetic while a camera rests.
            return self
        x, scale_x = _interpolate_axis((self.x, self.scale_x), (end.x, end.scale_x), share)
        y, scale_y = _interpolate_axis((self.y, self.scale_y), (end.y, end.scale_y), share)
        grid_share = self.grid_share + (end.grid_share - self.grid_share) * min(1.0, share)
        return View(x, y, scale_x, scale_y, grid_share=grid_share)

    def window(self, plot: Rect, overhang: float = 0.0) -> Window:
        """Return the blocks of cells under the plot, and up to `overhang` pixels beyond it."""
        scale = float(self.scale)
        shift = 0 if scale > _SMALLEST_CELL else math.ceil(math.log2(_SMALLEST_BLOCK / scale))
        spare = math.ceil(overhang)
        # Where rows slide, the least x is at the top left, and the greatest at the bottom right.
        left, top = self.to_cells(-spare, plot.height + spare)
        right, bottom = self.to_cells(plot.width + spare, -spare)
        x0, y0 = (math.floor(edge + HALF) >> shift for edge in (left, bottom))
        x1, y1 = ((math.ceil(edge + HALF) - 1) >> shift for edge in (right, top))
        blocks = Box(x0, x1, y0, y1)
        return Window(blocks.grown(1) if self.lattice.is_hex else blocks, shift)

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


def limits_around(box: Box) -> AxisLimits:
    """Return the axis limits along the outer edges of a box of cells."""
    return AxisLimits(box.x0 - HALF, box.x1 + HALF, box.y0 - HALF, box.y1 + HALF)


def _widen_and_clip(span: CellRange, margin: Fraction, low: int, high: int) -> list[Fraction]:
    ends = span[0] - margin, span[1] + margin
    return [max(Fraction(low), min(Fraction(high), end)) for end in ends]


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


def padded_size(box: Box) -> tuple[float, float]:
    """Return a box's width and height in cells, with a margin."""
    margin = max(3, 0.1 * box.side, FEWEST_CELLS - box.side)
    return box.width + margin, box.height + margin


def fit_view(box: Box, plot: Rect, has_margin: bool = True) -> View:
    """Return a view centred on a box, at a whole number of pixels a cell if they are that large."""
    tightest = min(Fraction(plot.width, box.width), Fraction(plot.height, box.height))
    scale = tightest
    if has_margin:
        width, height = padded_size(box)
        scale = Fraction(min(plot.width / width, plot.height / height))
        if 1 <= tightest < _SMALL_SCALE:
            # Rounding down could halve so small a scale, so the margin gives way instead.
            scale = max(Fraction(1), min(tightest * Fraction(49, 50), scale + 1))
    if scale >= 1:
        scale = Fraction(math.floor(scale))
    return View.centred(Fraction(box.x0 + box.x1, 2), Fraction(box.y0 + box.y1, 2), scale, plot)


def fit_in_focus(box: Box, layout: Layout) -> View:
    """Return a view of the whole plot, in which a box fits the part that no text covers."""
    focus = layout.focus
    view = fit_view(box, focus)
    width, height = padded_size(box)
    exact = Fraction(min(focus.width / width, focus.height / height))
    if layout.overlay_insets and view.scale < _LEAST_ROUNDED_SHARE * exact:
        # Text has taken much of the picture already, so size matters more than sharp edges.
        view = View.centred(
            Fraction(box.x0 + box.x1, 2), Fraction(box.y0 + box.y1, 2), exact, focus
        )
    return view.reframed(focus, layout.plot)
