"""Draws what surrounds and lies under the cells: the background, grid lines, frame and ticks."""

import math
from collections.abc import Sequence
from dataclasses import dataclass
from decimal import Decimal
from fractions import Fraction
from typing import NamedTuple

import numpy as np

from lifegen.base.geometry import Box
from lifegen.base.rendered import RGBA
from lifegen.config.schema.style import GridLines
from lifegen.draw.canvas.painter import Changes, Painter
from lifegen.draw.canvas.paths import Floats, make_lines, make_rectangles
from lifegen.draw.canvas.surface import Surface
from lifegen.draw.cells.transform import BoxOutline, make_transform
from lifegen.draw.colours import scale_opacity
from lifegen.draw.typesetting import CAP_HEIGHT, TextStyle, outline_line
from lifegen.plan.camera.view import View
from lifegen.plan.layout.metrics import DIGIT_WIDTH, Rect
from lifegen.sample import Raster

_PLAIN_EXPONENTS = range(-3, 7)  # of numbers that are written without a power of ten
_SUPERSCRIPTS = str.maketrans("-0123456789", "⁻⁰¹²³⁴⁵⁶⁷⁸⁹")

# In ems of the tick labels:
X_LABEL_DROP = 1.45  # from the frame down to the baseline
Y_LABEL_GAP = 0.7  # from the frame to the label's right end
_TICK_LENGTH = 0.35
_LEAST_TICK_SPACING = 4
_SPACE_BETWEEN_X_LABELS = 1.5


@dataclass
class BackgroundPainter(Painter):
    """Fills the background of a panel, if that is not the same as the picture's."""

    colour: RGBA
    area: Rect | None = None  # Default: the plot
    shades = 1

    def paint(self, surface: Surface, raster: Raster) -> None:
        area = self.area or surface.plot
        surface.fill(make_rectangles(area.x, area.y, area.right, area.top), self.colour)


@dataclass
class GridPainter(Painter):
    """Draws `style.grid`: lines at the coordinates that it lists, or else between all cells."""

    lines: GridLines | bool
    colour: RGBA
    line_width: int
    changes = Changes.WITH_THE_VIEW
    shades = 6
    is_clipped = True

    def paint(self, surface: Surface, raster: Raster) -> None:
        if isinstance(self.lines, GridLines):
            self._paint_listed_lines(surface, raster.view, self.lines)
        elif raster.view.lattice.is_hex:
            self._paint_hexagon_borders(surface, raster)
        else:
            self._paint_cell_borders(surface, raster)

    def _paint_listed_lines(self, surface: Surface, view: View, lines: GridLines) -> None:
        xs = _keep_near_plot([view.to_pixels(x, 0)[0] for x in lines.x], surface.plot.width)
        ys = _keep_near_plot([view.to_pixels(0, y)[1] for y in lines.y], surface.plot.height)
        # Each line is centred on its coordinate, to the nearest whole pixel.
        offset = 0.5 - self.line_width / 2
        lefts = np.floor(xs + offset)
        bottoms = np.floor(ys + offset)
        if not view.lattice.is_hex:
            surface.draw_grid(lefts, bottoms, self.line_width, self.colour)
            return
        surface.draw_grid(lefts[:0], bottoms, self.line_width, self.colour)
        # The cells that have one x lie on a slanting line.
        plot = surface.plot
        x0, x1, y0, y1 = view.window(plot).cells
        ends = [view.to_pixels(x, y) for x in lines.x if x0 <= x <= x1 for y in (y0, y1)]
        points = np.add(np.array(ends, float).reshape(-1, 2), (plot.x, plot.y))
        surface.fill(make_lines(points[::2], points[1::2], self.line_width), self.colour)

    def _paint_hexagon_borders(self, surface: Surface, raster: Raster) -> None:
        """Draw three sides of each hexagon. The other three are its neighbours'."""
        transform = make_transform(raster.view, raster.window, self.line_width)
        if not (transform.gap and transform.grid_opacity):
            return
        plot = surface.plot
        width = transform.block_width
        polygon = np.multiply(raster.view.lattice.polygon, (width, transform.block_height))
        corners = polygon + transform.centre
        sides = make_lines(corners[:3], corners[1:4], self.line_width)
        rows, columns = np.indices(raster.counts.shape).reshape(2, -1)
        points = transform.place_blocks(rows, columns, (plot.x + transform.x, plot.y + transform.y))
        visible = points[(points[:, 0] > plot.x - 2 * width) & (points[:, 0] < plot.right + width)]
        colour_runs = [(scale_opacity(self.colour, transform.grid_opacity), len(visible))]
        surface.draw_markers(sides, visible, colour_runs, may_snap=False)

    def _paint_cell_borders(self, surface: Surface, raster: Raster) -> None:
        transform = make_transform(raster.view, raster.window, self.line_width)
        if transform.gap and transform.grid_opacity:
            rows, columns = raster.counts.shape
            xs = transform.x + transform.block_width * np.arange(columns + 1)
            ys = transform.y + transform.block_height * np.arange(rows + 1)
            colour = scale_opacity(self.colour, transform.grid_opacity)
            surface.draw_grid(xs, ys, self.line_width, colour)


@dataclass
class BoundsPainter(Painter):
    """Draws a line just outside the cells of a bounded universe, such as a torus."""

    bounds: Box
    colour: RGBA
    line_width: int
    changes = Changes.WITH_THE_VIEW
    is_clipped = True

    def paint(self, surface: Surface, raster: Raster) -> None:
        x0, x1, y0, y1 = self.bounds
        view = raster.view.snapped()
        if view.rect_around((x0, x1), (y0, y1), surface.plot):
            outline = BoxOutline.of(view, (x0, x1), (y0, y1), surface.plot)
            surface.fill(outline.make_border(self.line_width), self.colour)


@dataclass
class FramePainter(Painter):
    """Draws a frame around the plot. It lies just outside, so cells never cover it."""

    colour: RGBA
    line_width: int
    shades = 1

    def paint(self, surface: Surface, raster: Raster) -> None:
        inner, outer = surface.plot, surface.plot.grown(self.line_width)
        strips = make_rectangles(  # left, right, bottom and top
            x0=[outer.x, inner.right, outer.x, outer.x],
            y0=[outer.y, outer.y, outer.y, inner.top],
            x1=[inner.x, outer.right, outer.right, outer.right],
            y1=[outer.top, outer.top, inner.y, outer.top],
        )
        surface.fill(strips, self.colour)


@dataclass
class GridEdgePainter(Painter):
    """Closes the grid along the top and the right of a plot that ends at the edges of cells.

    Each cell has its grid lines at its left and bottom, so these two fall outside the plot.
    """

    colour: RGBA
    line_width: int
    shades = 1

    def paint(self, surface: Surface, raster: Raster) -> None:
        plot = surface.plot
        right = plot.right + self.line_width
        top = plot.top + self.line_width
        lines = make_rectangles([plot.x, plot.right], [plot.top, plot.y], right, top)
        surface.fill(lines, self.colour)


def _keep_near_plot(places: list[Fraction], length: int) -> Floats:
    """Return the places along an axis of this length that are no more than that beyond its ends."""
    return np.array([float(place) for place in places if -length <= place <= 2 * length])


class Tick(NamedTuple):
    """Holds a tick's label, and its distance in pixels from the start of its axis."""

    label: str
    offset: float


@dataclass
class TickPainter(Painter):
    """Draws ticks and their labels. As a painter, it gives a plot those of its cell coordinates."""

    colour: RGBA
    text_style: TextStyle
    line_width: int
    frame_width: int  # 0 if the box has no frame
    area: Rect  # The labels must stay within its sides.
    changes = Changes.WITH_THE_VIEW

    def paint(self, surface: Surface, raster: Raster) -> None:
        plot, view = surface.plot, raster.view
        em = self.text_style.size
        cell_width, cell_height = view.size_in_pixels(1, 1)
        first_x, first_y = view.to_cells(0, 0)
        largest = int(abs(first_x) + view.limits(plot).width)
        characters = len(str(largest)) + 1  # with a minus sign
        x_spacing = max(_LEAST_TICK_SPACING, DIGIT_WIDTH * characters + _SPACE_BETWEEN_X_LABELS)
        x_ticks = _list_coordinates(first_x, cell_width, plot.width, x_spacing * em)
        y_ticks = _list_coordinates(first_y, cell_height, plot.height, _LEAST_TICK_SPACING * em)
        self.paint_x_axis(surface, plot, x_ticks)
        self.paint_y_axis(surface, plot, y_ticks)

    def paint_x_axis(self, surface: Surface, box: Rect, ticks: Sequence[Tick]) -> None:
        """Draw ticks below a box, leaving out any label that would overhang the area."""
        frame = box.grown(self.frame_width)
        em = self.text_style.size
        tick_bottom = frame.y - round(_TICK_LENGTH * em)
        baseline = frame.y - X_LABEL_DROP * em
        for label, offset in ticks:
            x = box.x + offset
            left = self.place_tick(x, frame.right)
            tick = make_rectangles(left, tick_bottom, left + self.line_width, frame.y)
            surface.fill(tick, self.colour)
            half_width = self.text_style.width_of(label) / 2
            if self.area.x + half_width <= x <= self.area.right - half_width:
                text = outline_line(label, x - half_width, baseline, self.text_style)
                surface.fill(text, self.colour)

    def paint_y_axis(self, surface: Surface, box: Rect, ticks: Sequence[Tick]) -> None:
        """Draw ticks to the left of a box, shrinking labels that would overhang the area."""
        frame = box.grown(self.frame_width)
        em = self.text_style.size
        tick_left = frame.x - round(_TICK_LENGTH * em)
        label_right = frame.x - Y_LABEL_GAP * em
        available = label_right - self.area.x - 1
        widest = max((self.text_style.width_of(tick.label) for tick in ticks), default=1.0)
        text_style = self.text_style.scaled(max(0.01, min(1, available / widest)))
        for label, offset in ticks:
            y = box.y + offset
            bottom = self.place_tick(y, frame.top)
            tick = make_rectangles(tick_left, bottom, frame.x, bottom + self.line_width)
            surface.fill(tick, self.colour)
            left = label_right - text_style.width_of(label)
            baseline = y - CAP_HEIGHT * text_style.size / 2
            surface.fill(outline_line(label, left, baseline, text_style), self.colour)

    def place_tick(self, centre: float, frame_end: int) -> int:
        """Return the first pixel of a tick's width, so that it does not pass the frame's end."""
        return min(math.floor(centre - self.line_width / 2 + 0.5), frame_end - self.line_width)


def choose_tick_step(scale: Fraction, least_spacing: float) -> int:
    """Return 1, 2 or 5 times a power of ten: the least such step that takes so many pixels.

    `scale` is the pixels to a unit.
    """
    return int(choose_round_step(Fraction(max(1, math.ceil(least_spacing / scale)))))


def choose_round_step(least: Fraction) -> Fraction:
    """Return the first of 1, 2 or 5 times a power of ten that is at least this large."""
    power = Fraction(10) ** _find_exponent(least)
    return next(n * power for n in (1, 2, 5, 10) if n * power >= least)


def list_multiples(step: Fraction, low: Fraction, high: Fraction) -> list[Fraction]:
    return [n * step for n in range(math.ceil(low / step), math.floor(high / step) + 1)]


def format_numbers(numbers: Sequence[Fraction]) -> list[str]:
    """Return the round numbers of one axis, with as many decimals as the longest needs.

    If they are huge or tiny, all are written as multiples of one power of ten.
    """
    exponent = _find_exponent(max(map(abs, numbers), default=Fraction(0)) or Fraction(1))
    exponent = 0 if exponent in _PLAIN_EXPONENTS else exponent
    scaled = [number / Fraction(10) ** exponent for number in numbers]
    places = next((n for n in range(20) if all(s * 10**n % 1 == 0 for s in scaled)), 20)
    power = f"×10{str(exponent).translate(_SUPERSCRIPTS)}" if exponent else ""
    texts = (f"{Decimal(each.numerator) / each.denominator:,.{places}f}{power}" for each in scaled)
    return [
        text.replace("-", "−") if number or not power else "0"
        for text, number in zip(texts, numbers, strict=True)
    ]


def _find_exponent(number: Fraction) -> int:
    """Return the power of ten of a positive number's first digit."""
    return (Decimal(number.numerator) / number.denominator).adjusted()


def list_tick_values(
    start: Fraction, scale: Fraction, length: int, step: int
) -> list[tuple[int, float]]:
    """Return each multiple of `step` on an axis, and its distance in pixels from the axis's start.

    The axis starts at the value `start`, has `scale` pixels to a unit, and is `length` pixels long.
    """
    # Half a pixel of slack keeps the tick at the far limit, whichever way the box was rounded.
    end = start + (length + Fraction(1, 2)) / scale
    values = list_multiples(Fraction(step), start, end)
    return [(int(value), float((value - start) * scale)) for value in values]


def _list_coordinates(
    start: Fraction, scale: Fraction, length: int, least_spacing: float
) -> list[Tick]:
    values = list_tick_values(start, scale, length, choose_tick_step(scale, least_spacing))
    return [Tick(str(value).replace("-", "−"), offset) for value, offset in values]
