"""Draws `style.graph`: a curve of the population, and a cursor at the generation that is shown.

A chart is not a stock Axes, as that would take its looks from the user's rcParams and its text from
other fonts than the rest of the picture.
"""

import math
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from fractions import Fraction

import numpy as np
from matplotlib.path import Path
from matplotlib.transforms import Affine2D

from lifegen.base.rendered import RGBA
from lifegen.draw import axes, typesetting
from lifegen.draw.canvas.painter import Changes, Painter
from lifegen.draw.canvas.paths import Point, make_path, make_rectangles, make_rounded_rectangle
from lifegen.draw.canvas.surface import Surface
from lifegen.draw.colours import Colours, PaletteEntry, scale_opacity
from lifegen.draw.typesetting import CENTRED, FLUSH_LEFT, FLUSH_RIGHT, TextStyle
from lifegen.plan.layout.metrics import LINE_HEIGHT, TICK_SCALE, Rect
from lifegen.plan.model import PopulationRange
from lifegen.sample import Raster

_FILL_OPACITY = 0.16  # of the area under the curve
_BAND_OPACITY = 0.45  # of the area between the least population and the greatest
_LINE_OPACITY = 0.5  # of the x axis and the cursor's line
_CURVE_WIDTH = 1.3  # in widths of a thin line
_DOT_RADIUS = 0.2  # ems of body text
_Y_LABEL_GAP = 0.8  # ems between the graph and the labels to its right

# For a chart:
_CHART_CURVE_WIDTH = 1.6
_LEAST_CHART_SIDE = 10  # ems; in a smaller box the text shrinks
_EDGE = 0.6  # ems around everything
_TITLE_ROOM = 1.6  # ems
_Y_TICK_SPACING = 2.6  # ems
_SPACE_BETWEEN_NUMBERS = 2  # ems


class GraphPainter(Painter):
    """Draws a curve of the population. A subclass sets `data_box`, and draws the axes around it."""

    data_box: Rect  # what the curve spans

    def __init__(
        self,
        populations: Sequence[PopulationRange],
        body_style: TextStyle,
        line_width: int,
        colours: Colours,
    ) -> None:
        self._populations = populations
        self.line_width = line_width
        self.dot_radius = _DOT_RADIUS * body_style.size
        self._colours = colours
        self._fill_colour = scale_opacity(colours.cell, _FILL_OPACITY)
        self._band_colour = scale_opacity(colours.cell, _BAND_OPACITY)
        self._first_generation = populations[0].generation
        self._last_generation = populations[-1].generation
        self._span = max(1, self._last_generation - self._first_generation)
        self._peak = max(1, *(point.high for point in populations))  # at the top

    @property
    def palette_entries(self) -> list[PaletteEntry]:
        return [
            PaletteEntry(self._colours.cell, shades=6),
            PaletteEntry(self._fill_colour, shades=1),
            PaletteEntry(self._band_colour, shades=1),
            PaletteEntry(self._colours.text, shades=8),
        ]

    def to_pixels(self, generation: int, population: int) -> Point:
        """Return the place in the picture of a point on the graph."""
        box = self.data_box
        x_share = min(1, (generation - self._first_generation) / self._span)
        y_share = min(1, population / self._peak)
        return box.x + x_share * box.width, box.y + y_share * box.height

    def _paint_curve(self, surface: Surface, width: float) -> None:
        """Draw the curve at this many widths of a thin line, over a tint and the x axis.

        Where its points are ranges, it is a band with such a line along each edge.
        """
        box = self.data_box
        lows = np.array([self.to_pixels(each.generation, each.low) for each in self._populations])
        highs = np.array([self.to_pixels(each.generation, each.high) for each in self._populations])
        lower_corners = [[lows[-1, 0], box.y], [box.x, box.y]]
        surface.fill(make_path(np.vstack([lows, lower_corners])), self._fill_colour)
        x_axis = make_rectangles(box.x, box.y - self.line_width, box.right, box.y)
        surface.fill(x_axis, scale_opacity(self._colours.text, _LINE_OPACITY))
        if not np.array_equal(lows, highs):
            surface.fill(make_path(np.vstack([lows, highs[::-1]])), self._band_colour)
            surface.stroke(highs, self._colours.cell, width * self.line_width)
        surface.stroke(lows, self._colours.cell, width * self.line_width)


class CurvePainter(GraphPainter):
    """Draws the small graph under a plot, in a box, with only the ends of its axes numbered."""

    def __init__(
        self,
        populations: Sequence[PopulationRange],
        box: Rect,
        body_style: TextStyle,
        line_width: int,
        colours: Colours,
        least_top: int,
    ) -> None:
        super().__init__(populations, body_style, line_width, colours)
        self._peak = max(self._peak, least_top)
        # The y axis's labels shrink, if need be, to take no more than a quarter of the width.
        tick_style = body_style.scaled(TICK_SCALE)
        widest_label = max(map(tick_style.width_of, [_format_count(self._peak), "Population"]))
        right_margin = widest_label + _Y_LABEL_GAP * tick_style.size
        shrink = min(1, box.width / 4 / right_margin)
        self._text_style = tick_style.scaled(shrink)

        inset = math.ceil(self.dot_radius) + line_width  # so that the cursor's dot stays in the box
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
        yield typesetting.outline_line(
            _format_count(self._peak), left, box.top - cap_height, text_style
        )
        yield typesetting.outline_line(
            "Population", left, (box.top + box.y - cap_height) / 2, text_style
        )
        yield typesetting.outline_line("0", left, box.y, text_style)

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
    """Draws `graph: only`: the population up to a round number, on numbered and titled axes."""

    def __init__(
        self,
        populations: Sequence[PopulationRange],
        box: Rect,
        body_style: TextStyle,
        line_width: int,
        colours: Colours,
    ) -> None:
        super().__init__(populations, body_style, line_width, colours)
        shrink = min(1, min(box.width, box.height) / (_LEAST_CHART_SIDE * body_style.size))
        self._title_style = body_style.scaled(shrink)
        number_style = self._title_style.scaled(TICK_SCALE)
        self._ticks = axes.TickPainter(colours.text, number_style, line_width, line_width, box)
        em = self._title_style.size
        bottom = round((_EDGE + _TITLE_ROOM + axes.X_LABEL_DROP * TICK_SCALE) * em)
        height = max(1, box.height - bottom - round(2 * _EDGE * em))
        self._y_step = axes.choose_tick_step(Fraction(height, self._peak), _Y_TICK_SPACING * em)
        self._peak += -self._peak % self._y_step
        y_label = number_style.width_of(_format_count(self._peak))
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
        x_ticks = self._list_ticks(self._first_generation, self._span, box.width, self._x_step)
        y_ticks = self._list_ticks(0, self._peak, box.height, self._y_step)
        for _, offset in y_ticks:
            y = self._ticks.place_tick(box.y + offset, box.top + line)
            surface.fill(make_rectangles(box.x, y, box.right, y + line), self._colours.grid)
        self._paint_curve(surface, _CHART_CURVE_WIDTH)
        spines = make_rectangles(box.x - line, box.y - line, [box.x, box.right], [box.top, box.y])
        surface.fill(spines, self._colours.text)
        self._ticks.paint_x_axis(surface, box, x_ticks)
        self._ticks.paint_y_axis(surface, box, y_ticks)
        for title in self._outline_titles():
            surface.fill(title, self._colours.text)

    def _outline_titles(self) -> Iterator[Path]:
        box, area, style = self.data_box, self._ticks.area, self._title_style
        left = box.x + (box.width - style.width_of("Generation")) / 2
        yield typesetting.outline_line("Generation", left, area.y + _EDGE * style.size, style)
        level = typesetting.outline_line("Population", -style.width_of("Population") / 2, 0, style)
        x = area.x + (_EDGE + typesetting.CAP_HEIGHT) * style.size
        upright = Affine2D().rotate_deg(90).translate(x, box.y + box.height / 2)
        yield make_path(upright.transform(np.asarray(level.vertices)), level.codes)

    def _list_ticks(self, start: int, span: int, length: int, step: int) -> list[axes.Tick]:
        """Return the ticks of an axis that covers `span` in `length` pixels."""
        values = axes.list_tick_values(Fraction(start), Fraction(length, span), length, step)
        # The spines lie just outside the box, and a tick at an axis's start must continue one.
        shift = self.line_width / 2
        return [axes.Tick(_format_count(value), offset - shift) for value, offset in values]


def _format_count(count: int) -> str:
    return f"{count:,}" if count < 10**12 else f"{count:.2e}"


@dataclass
class CursorPainter(Painter):
    """Marks the present generation on the graph, with a vertical line and a dot on the curve."""

    curve: GraphPainter
    colour: RGBA
    changes = Changes.EVERY_FRAME

    def paint(self, surface: Surface, raster: Raster) -> None:
        box = self.curve.data_box
        line_width = self.curve.line_width
        x, y = self.curve.to_pixels(raster.generation, raster.population)
        left = round(x - line_width / 2)
        line = make_rectangles(left, box.y, left + line_width, box.top)
        surface.fill(line, scale_opacity(self.colour, _LINE_OPACITY))
        radius = self.curve.dot_radius
        centre_x = left + line_width / 2
        dot = make_rounded_rectangle(centre_x - radius, y - radius, 2 * radius, 2 * radius, radius)
        surface.fill(dot, self.colour)
