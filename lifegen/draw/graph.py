"""Draws `style.graph`: a curve of the population or a series, and a cursor at the present.

A chart is not a stock Axes, as that would take its looks from the user's rcParams and its text from
other fonts than the rest of the picture.
"""

import math
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from fractions import Fraction
from itertools import groupby

import numpy as np
from matplotlib.path import Path
from matplotlib.transforms import Affine2D

from lifegen.base.rendered import RGBA
from lifegen.draw import axes, typesetting
from lifegen.draw.canvas.painter import Changes, Painter
from lifegen.draw.canvas.paths import (
    Floats,
    Point,
    make_path,
    make_rectangles,
    make_rounded_rectangle,
)
from lifegen.draw.canvas.surface import Surface
from lifegen.draw.colours import Colours, PaletteEntry, scale_opacity
from lifegen.draw.typesetting import CENTRED, FLUSH_LEFT, FLUSH_RIGHT, TextStyle
from lifegen.plan.layout.metrics import LINE_HEIGHT, TICK_SCALE, Rect
from lifegen.plan.model import GraphPoint, Panel
from lifegen.sample import Raster

_FILL_OPACITY = 0.16  # of the area under the curve
_BAND_OPACITY = 0.45  # of the area between the least number and the greatest
_LINE_OPACITY = 0.5  # of the x axis and the cursor's line
_CURVE_WIDTH = 1.3  # in widths of a thin line
_DOT_RADIUS = 0.2  # ems of body text
_Y_LABEL_GAP = 0.8  # ems between the graph and the labels to its right
_STEPS_IN_RANGE = 10  # The ends of a series' small graph are rounded to about such steps.

# For a chart:
_CHART_CURVE_WIDTH = 1.6
_LEAST_CHART_SIDE = 10  # ems; in a smaller box the text shrinks
_EDGE = 0.6  # ems around everything
_TITLE_ROOM = 1.6  # ems
_Y_TICK_SPACING = 2.6  # ems
_SPACE_BETWEEN_NUMBERS = 2  # ems


class GraphPainter(Painter):
    """Draws a panel's curve. A subclass sets `data_box`, and draws the axes around it.

    The y axis has room for the numbers in `reach` too. For a population, it starts at 0.
    """

    data_box: Rect  # what the curve spans

    def __init__(self, panel: Panel, body_style: TextStyle, reach: Sequence[float] = ()) -> None:
        points = self._points = panel.graph_points
        colours = Colours.of(panel.style)
        self.series = panel.graphed_series
        self._name = self.series.name if self.series else "Population"
        self.line_width = panel.layout.line
        self.dot_radius = _DOT_RADIUS * body_style.size
        self._colours = colours
        self._fill_colour = scale_opacity(colours.cell, _FILL_OPACITY)
        self._band_colour = scale_opacity(colours.cell, _BAND_OPACITY)
        self._first_generation = points[0].generation
        self._last_generation = points[-1].generation
        self._span = max(1, self._last_generation - self._first_generation)
        numbers = [*reach, *(n for _, *ends in points for n in ends if not math.isnan(n))]
        if not (self.series and numbers):
            numbers += [0, 1]
        # By way of `str`, 0.1 is exactly a tenth, and so can be the end of an axis.
        self._bottom, self._top = Fraction(str(min(numbers))), Fraction(str(max(numbers)))
        if self._bottom == self._top:
            margin = abs(self._top) / 10 or 1
            self._bottom, self._top = self._bottom - margin, self._top + margin

    def _round_ends(self, least_step: Fraction) -> Fraction:
        """Move the ends of the y axis out to multiples of a round step, and return that step."""
        is_whole = not self.series or self.series.is_whole
        step = axes.choose_round_step(max(least_step, Fraction(is_whole)))
        self._bottom -= self._bottom % step
        self._top += -self._top % step
        return step

    def _format_y(self, numbers: Sequence[Fraction]) -> list[str]:
        if self.series:
            return axes.format_numbers(numbers)
        return [_format_count(int(number)) for number in numbers]

    @property
    def palette_entries(self) -> list[PaletteEntry]:
        return [
            PaletteEntry(self._colours.cell, shades=6),
            PaletteEntry(self._fill_colour, shades=1),
            PaletteEntry(self._band_colour, shades=1),
            PaletteEntry(self._colours.text, shades=8),
        ]

    def to_pixels(self, generation: int, number: float) -> Point:
        """Return the place in the picture of a point on the graph."""
        box = self.data_box
        x_share = min(1, (generation - self._first_generation) / self._span)
        y_share = max(0, min(1, (number - self._bottom) / (float(self._top - self._bottom) or 1)))
        return box.x + x_share * box.width, box.y + y_share * box.height

    def _paint_curve(self, surface: Surface, width: float) -> None:
        """Draw the curve at this many widths of a thin line, over the x axis.

        If the y axis starts at 0, the area under the curve is tinted. Where its points are ranges,
        it is a band with such a line along each edge.
        """
        box = self.data_box
        pieces = [
            self._place_points(list(points))
            for is_gap, points in groupby(self._points, lambda point: math.isnan(point.low))
            if not is_gap
        ]
        for lows, _ in pieces if self._bottom == 0 else ():
            lower_corners = [[lows[-1, 0], box.y], [lows[0, 0], box.y]]
            surface.fill(make_path(np.vstack([lows, lower_corners])), self._fill_colour)
        x_axis = make_rectangles(box.x, box.y - self.line_width, box.right, box.y)
        surface.fill(x_axis, scale_opacity(self._colours.text, _LINE_OPACITY))
        width *= self.line_width
        for lows, highs in pieces:
            if not np.array_equal(lows, highs):
                surface.fill(make_path(np.vstack([lows, highs[::-1]])), self._band_colour)
                surface.stroke(highs, self._colours.cell, width)
            surface.stroke(lows, self._colours.cell, width)
            if len(lows) == 1 and self.series:  # Between two gaps, there is no line to show it.
                for x, y in (lows[0], highs[0]):
                    surface.fill(_make_dot(x, y, 1.2 * width), self._colours.cell)

    def _place_points(self, points: list[GraphPoint]) -> tuple[Floats, Floats]:
        """Return the pixels along the lower and the upper edge of the curve."""
        lows = [self.to_pixels(each.generation, each.low) for each in points]
        highs = [self.to_pixels(each.generation, each.high) for each in points]
        return np.array(lows), np.array(highs)


class CurvePainter(GraphPainter):
    """Draws the small graph under a plot, in a box, with only the ends of its axes numbered."""

    def __init__(self, panel: Panel, box: Rect, body_style: TextStyle) -> None:
        super().__init__(panel, body_style, panel.graph_reach)
        if self.series:
            self._round_ends((self._top - self._bottom) / (2 * _STEPS_IN_RANGE))
        bottom, top = self._format_y([self._bottom, self._top])
        self._y_labels = top, self._name, bottom
        # The y axis's labels shrink, if need be, to take no more than a quarter of the width.
        tick_style = body_style.scaled(TICK_SCALE)
        widest_label = max(map(tick_style.width_of, self._y_labels))
        right_margin = widest_label + _Y_LABEL_GAP * tick_style.size
        shrink = min(1, box.width / 4 / right_margin)
        self._text_style = tick_style.scaled(shrink)

        inset = math.ceil(self.dot_radius) + self.line_width  # so the cursor's dot stays in the box
        bottom_margin = inset + round(LINE_HEIGHT * tick_style.size)
        self.data_box = Rect(
            x=box.x + inset,
            y=box.y + bottom_margin,
            width=box.width - round(shrink * right_margin) - inset,
            height=box.height - inset - bottom_margin,
        )

    def paint(self, surface: Surface, raster: Raster) -> None:
        self._paint_curve(surface, _CURVE_WIDTH)
        for label in [*self._outline_y_labels(), *self._outline_x_labels()]:
            surface.fill(label, self._colours.text)

    def _outline_y_labels(self) -> Iterator[Path]:
        box = self.data_box
        text_style = self._text_style
        cap_height = typesetting.CAP_HEIGHT * text_style.size
        left = box.right + _Y_LABEL_GAP * text_style.size
        baselines = box.top - cap_height, (box.top + box.y - cap_height) / 2, box.y
        for label, baseline in zip(self._y_labels, baselines, strict=True):
            yield typesetting.outline_line(label, left, baseline, text_style)

    def _outline_x_labels(self) -> Iterator[Path]:
        """Yield the three labels below the graph, shrunk if any is over a third of its width."""
        box = self.data_box
        labels = {
            FLUSH_LEFT: _format_count(self._first_generation),
            CENTRED: "Generation",
            FLUSH_RIGHT: _format_count(self._last_generation),
        }
        widest = max(map(self._text_style.width_of, labels.values()))
        text_style = self._text_style.scaled(min(1, box.width / (3 * widest)))
        baseline = box.y - self.dot_radius - 1.15 * text_style.size
        for align, label in labels.items():
            left = box.x + align * (box.width - text_style.width_of(label))
            yield typesetting.outline_line(label, left, baseline, text_style)


class ChartPainter(GraphPainter):
    """Draws `graph: only`: a curve between round numbers, on numbered and titled axes."""

    def __init__(self, panel: Panel, box: Rect, body_style: TextStyle) -> None:
        super().__init__(panel, body_style)
        colours, line_width = self._colours, self.line_width
        shrink = min(1, min(box.width, box.height) / (_LEAST_CHART_SIDE * body_style.size))
        self._title_style = body_style.scaled(shrink)
        number_style = self._title_style.scaled(TICK_SCALE)
        self._ticks = axes.TickPainter(colours.text, number_style, line_width, line_width, box)
        em = self._title_style.size
        bottom = round((_EDGE + _TITLE_ROOM + axes.X_LABEL_DROP * TICK_SCALE) * em)
        height = max(1, box.height - bottom - round(2 * _EDGE * em))
        step = self._round_ends(
            (self._top - self._bottom) * Fraction(_Y_TICK_SPACING * em) / height
        )
        numbers = axes.list_multiples(step, self._bottom, self._top)
        scale = height / (self._top - self._bottom)
        self._y_ticks = [
            axes.Tick(label, float((number - self._bottom) * scale) - line_width / 2)
            for number, label in zip(numbers, self._format_y(numbers), strict=True)
        ]
        y_label = max(number_style.width_of(tick.label) for tick in self._y_ticks)
        x_label = number_style.width_of(_format_count(self._last_generation))
        left = round((_EDGE + _TITLE_ROOM + axes.Y_LABEL_GAP * TICK_SCALE) * em + y_label)
        width = max(1, box.width - left - math.ceil(_EDGE * em + x_label / 2))
        x_spacing = x_label + _SPACE_BETWEEN_NUMBERS * em
        self._x_step = axes.choose_tick_step(Fraction(width, self._span), x_spacing)
        self.data_box = Rect(box.x + left, box.y + bottom, width, height)

    @property
    def palette_entries(self) -> list[PaletteEntry]:
        return [*super().palette_entries, PaletteEntry(self._colours.grid, shades=1)]

    def paint(self, surface: Surface, raster: Raster) -> None:
        line = self.line_width
        box = self.data_box
        for _, offset in self._y_ticks:
            y = self._ticks.place_tick(box.y + offset, box.top + line)
            surface.fill(make_rectangles(box.x, y, box.right, y + line), self._colours.grid)
        self._paint_curve(surface, _CHART_CURVE_WIDTH)
        spines = make_rectangles(box.x - line, box.y - line, [box.x, box.right], [box.top, box.y])
        surface.fill(spines, self._colours.text)
        self._ticks.paint_x_axis(surface, box, self._list_x_ticks())
        self._ticks.paint_y_axis(surface, box, self._y_ticks)
        for title in self._outline_titles():
            surface.fill(title, self._colours.text)

    def _outline_titles(self) -> Iterator[Path]:
        box, area, style = self.data_box, self._ticks.area, self._title_style
        left = box.x + (box.width - style.width_of("Generation")) / 2
        yield typesetting.outline_line("Generation", left, area.y + _EDGE * style.size, style)
        x = area.x + (_EDGE + typesetting.CAP_HEIGHT) * style.size
        room = 2 * (area.top - box.y) - box.height
        style = style.scaled(min(1, room / max(1, style.width_of(self._name))))
        level = typesetting.outline_line(self._name, -style.width_of(self._name) / 2, 0, style)
        upright = Affine2D().rotate_deg(90).translate(x, box.y + box.height / 2)
        yield make_path(upright.transform(np.asarray(level.vertices)), level.codes)

    def _list_x_ticks(self) -> list[axes.Tick]:
        start, width = Fraction(self._first_generation), self.data_box.width
        values = axes.list_tick_values(start, Fraction(width, self._span), width, self._x_step)
        # The spines lie just outside the box, and a tick at an axis's start must continue one.
        shift = self.line_width / 2
        return [axes.Tick(_format_count(value), offset - shift) for value, offset in values]


def _format_count(count: int) -> str:
    return f"{count:,}" if count < 10**12 else f"{count:.2e}"


def _make_dot(x: float, y: float, radius: float) -> Path:
    return make_rounded_rectangle(x - radius, y - radius, 2 * radius, 2 * radius, radius)


@dataclass
class CursorPainter(Painter):
    """Marks the present generation on the graph, with a vertical line and a dot on the curve."""

    curve: GraphPainter
    colour: RGBA
    changes = Changes.EVERY_FRAME

    def paint(self, surface: Surface, raster: Raster) -> None:
        box = self.curve.data_box
        line_width = self.curve.line_width
        series = self.curve.series
        number = series.number_at(raster.generation) if series else raster.population
        x, y = self.curve.to_pixels(raster.generation, number)
        left = round(x - line_width / 2)
        line = make_rectangles(left, box.y, left + line_width, box.top)
        surface.fill(line, scale_opacity(self.colour, _LINE_OPACITY))
        if math.isfinite(number):
            surface.fill(_make_dot(left + line_width / 2, y, self.curve.dot_radius), self.colour)
