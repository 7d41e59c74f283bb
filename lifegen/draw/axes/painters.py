"""Defines the painters of a panel's background, grid lines, frame and ticks.

`draw/painters.py` adds those that a panel's style asks for.
"""

import math
from dataclasses import dataclass
from fractions import Fraction

import numpy as np

from lifegen.base.geometry import Box
from lifegen.base.rendered import RGBA
from lifegen.config.schema.style import GridLines
from lifegen.draw.canvas.painter import Changes, Painter
from lifegen.draw.canvas.paths import (
    HEXAGON,
    HEXAGON_HEIGHT,
    Floats,
    make_border,
    make_lines,
    make_outline,
    make_rectangles,
)
from lifegen.draw.canvas.surface import Surface
from lifegen.draw.cells.transform import make_transform
from lifegen.draw.colours import scale_opacity
from lifegen.draw.text import typesetting
from lifegen.plan.camera.view import View
from lifegen.plan.layout.metrics import DIGIT_WIDTH
from lifegen.plan.layout.rect import Rect
from lifegen.sample.rasters import Raster

# In ems of the tick labels:
_TICK_LENGTH = 0.35
_LEAST_TICK_SPACING = 4
_SPACE_BETWEEN_X_LABELS = 1.5
_X_LABEL_DROP = 1.45  # from the frame down to the baseline
_Y_LABEL_GAP = 0.7  # from the frame to the label's right end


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
        corners = HEXAGON * (width, HEXAGON_HEIGHT * transform.block_height) + transform.centre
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
        inner = raster.view.snapped().rect_around((x0, x1), (y0, y1), surface.plot)
        if inner and raster.view.lattice.is_hex:
            corners = raster.view.corners_around((x0, x1), (y0, y1), surface.plot)
            surface.fill(make_outline(corners, self.line_width), self.colour)
        elif inner:
            surface.fill(make_border(inner, self.line_width), self.colour)


@dataclass
class FramePainter(Painter):
    """Draws a frame around the plot. It lies just outside, so cells never cover it."""

    colour: RGBA
    line_width: int
    shades = 1

    def paint(self, surface: Surface, raster: Raster) -> None:
        surface.fill(make_border(surface.plot, self.line_width), self.colour)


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


@dataclass
class TickPainter(Painter):
    """Draws ticks below the plot and to its left, and labels them with cell coordinates."""

    colour: RGBA
    text_style: typesetting.TextStyle
    line_width: int
    frame_width: int  # 0 if the plot has no frame
    panel_area: Rect  # The labels must stay within its sides.
    changes = Changes.WITH_THE_VIEW

    def paint(self, surface: Surface, raster: Raster) -> None:
        self._paint_x_axis(surface, raster.view)
        self._paint_y_axis(surface, raster.view)

    def _paint_x_axis(self, surface: Surface, view: View) -> None:
        """Draw the ticks below the plot, leaving out any label that would overhang the panel."""
        plot = surface.plot
        frame = plot.grown(self.frame_width)
        em = self.text_style.size
        cell_width, _ = view.size_in_pixels(1, 1)
        first_x, _ = view.to_cells(0, 0)
        largest = int(abs(first_x) + view.limits(plot).width)
        characters = len(str(largest)) + 1  # with a minus sign
        label_spacing = (DIGIT_WIDTH * characters + _SPACE_BETWEEN_X_LABELS) * em
        spacing = max(_LEAST_TICK_SPACING * em, label_spacing)
        tick_bottom = frame.y - round(_TICK_LENGTH * em)
        baseline = frame.y - _X_LABEL_DROP * em
        for label, offset in _choose_ticks(first_x, cell_width, plot.width, spacing):
            x = plot.x + offset
            left = self._place_tick(x, frame.right)
            tick = make_rectangles(left, tick_bottom, left + self.line_width, frame.y)
            surface.fill(tick, self.colour)
            half_width = self.text_style.width_of(label) / 2
            if self.panel_area.x + half_width <= x <= self.panel_area.right - half_width:
                text = typesetting.outline_line(label, x - half_width, baseline, self.text_style)
                surface.fill(text, self.colour)

    def _paint_y_axis(self, surface: Surface, view: View) -> None:
        """Draw the ticks left of the plot, shrinking labels that would overhang the panel."""
        plot = surface.plot
        frame = plot.grown(self.frame_width)
        em = self.text_style.size
        _, cell_height = view.size_in_pixels(1, 1)
        _, first_y = view.to_cells(0, 0)
        ticks = _choose_ticks(first_y, cell_height, plot.height, _LEAST_TICK_SPACING * em)
        tick_left = frame.x - round(_TICK_LENGTH * em)
        label_right = frame.x - _Y_LABEL_GAP * em
        available = label_right - self.panel_area.x - 1
        widest = max((self.text_style.width_of(label) for label, _ in ticks), default=1.0)
        text_style = self.text_style.scaled(max(0.01, min(1, available / widest)))
        for label, offset in ticks:
            y = plot.y + offset
            bottom = self._place_tick(y, frame.top)
            tick = make_rectangles(tick_left, bottom, frame.x, bottom + self.line_width)
            surface.fill(tick, self.colour)
            left = label_right - text_style.width_of(label)
            baseline = y - typesetting.CAP_HEIGHT * text_style.size / 2
            surface.fill(typesetting.outline_line(label, left, baseline, text_style), self.colour)

    def _place_tick(self, centre: float, frame_end: int) -> int:
        """Return the first pixel of a tick's width, so that it does not pass the frame's end."""
        return min(math.floor(centre - self.line_width / 2 + 0.5), frame_end - self.line_width)


def _keep_near_plot(places: list[Fraction], length: int) -> Floats:
    """Return the places along an axis of this length that are no more than that beyond its ends."""
    return np.array([float(place) for place in places if -length <= place <= 2 * length])


def choose_tick_step(scale: Fraction, least_spacing: float) -> int:
    """Return 1, 2 or 5 times a power of ten: the least such step that takes so many pixels.

    `scale` is the pixels to a unit.
    """
    least_step = max(1, math.ceil(least_spacing / scale))
    power: int = 10 ** (len(str(least_step)) - 1)
    return next(n * power for n in (1, 2, 5, 10) if n * power >= least_step)


def _choose_ticks(
    start: Fraction, scale: Fraction, length: int, least_spacing: float
) -> list[tuple[str, float]]:
    """Return the label of each tick on an axis, and its distance in pixels from the axis's start.

    The axis starts at the coordinate `start`, and has `scale` pixels to a cell. `length` and
    `least_spacing` are in pixels.
    """
    step = choose_tick_step(scale, least_spacing)
    # Half a pixel of slack keeps the tick at the far limit, whichever way the plot was rounded.
    end = start + (length + Fraction(1, 2)) / scale
    values = (n * step for n in range(math.ceil(start / step), math.floor(end / step) + 1))
    return [(str(value).replace("-", "−"), float((value - start) * scale)) for value in values]
