"""Defines `ChartPainter`, which draws `graph: only`: the population, on numbered and titled axes.

`draw/painters.py` gives it the whole plot, in place of the cells.
"""

import math
from fractions import Fraction

import numpy as np
from matplotlib.transforms import Affine2D

from lifegen.draw.axes.graph import GraphPainter, format_count
from lifegen.draw.axes.painters import choose_tick_step
from lifegen.draw.canvas.paths import make_path, make_rectangles
from lifegen.draw.canvas.surface import Surface
from lifegen.draw.colours import Colours, PaletteEntry
from lifegen.draw.text.typesetting import CAP_HEIGHT, TextStyle, outline_line
from lifegen.plan.layout.metrics import TICK_SCALE
from lifegen.plan.layout.rect import Rect
from lifegen.plan.model import PopulationSeries
from lifegen.sample.rasters import Raster

_CURVE_WIDTH = 1.6  # in widths of a thin line
_LEAST_SIDE = 10  # ems; in a smaller box the text shrinks
# In ems:
_EDGE = 0.6  # around everything
_TICK_LENGTH = 0.3
_GAP = 0.6  # between an axis and its numbers
_TITLE_ROOM = 1.6
_Y_TICK_SPACING = 2.6
_SPACE_BETWEEN_NUMBERS = 2


class ChartPainter(GraphPainter):
    """Draws the population from zero up to a round number, with its axes, all within a box."""

    def __init__(
        self,
        populations: PopulationSeries,
        box: Rect,
        body_style: TextStyle,
        line_width: int,
        colours: Colours,
    ) -> None:
        super().__init__(populations, body_style, line_width, colours)
        shrink = min(1, min(box.width, box.height) / (_LEAST_SIDE * body_style.size))
        self._title_style = body_style.scaled(shrink)
        self._number_style = self._title_style.scaled(TICK_SCALE)
        self._box = box
        em = self._title_style.size
        bottom = round((_EDGE + _TITLE_ROOM + _GAP + CAP_HEIGHT * TICK_SCALE) * em)
        height = max(1, box.height - bottom - round(2 * _EDGE * em))
        self._y_step = choose_tick_step(Fraction(height, self._peak), _Y_TICK_SPACING * em)
        self._peak += -self._peak % self._y_step
        left = round((_EDGE + _TITLE_ROOM + _GAP) * em + self._measure(self._peak))
        right = math.ceil(_EDGE * em + self._measure(self._last_generation) / 2)
        width = max(1, box.width - left - right)
        self.data_box = Rect(box.x + left, box.y + bottom, width, height)

    def _measure(self, number: int) -> float:
        return self._number_style.width_of(format_count(number))

    @property
    def palette_entries(self) -> list[PaletteEntry]:
        return [*super().palette_entries, PaletteEntry(self._colours.grid, shades=1)]

    def paint(self, surface: Surface, raster: Raster) -> None:
        self._paint_y_axis(surface)
        self._paint_curve(surface, _CURVE_WIDTH)
        self._paint_x_axis(surface)
        self._paint_titles(surface)

    def _paint_y_axis(self, surface: Surface) -> None:
        """Draw the axis, and at each of its numbers a tick and a faint line across the chart."""
        box = self.data_box
        line = self.line_width
        em = self._title_style.size
        for population in range(0, self._peak + 1, self._y_step):
            _, y = self.to_pixels(self._first_generation, population)
            top = round(y)
            surface.fill(make_rectangles(box.x, top - line, box.right, top), self._colours.grid)
            tick = make_rectangles(round(box.x - _TICK_LENGTH * em), top - line, box.x, top)
            surface.fill(tick, self._colours.text)
            baseline = y - line / 2 - CAP_HEIGHT * self._number_style.size / 2
            self._write(
                surface, population, box.x - _GAP * em - self._measure(population), baseline
            )
        surface.fill(make_rectangles(box.x - line, box.y, box.x, box.top), self._colours.text)

    def _paint_x_axis(self, surface: Surface) -> None:
        box = self.data_box
        line = self.line_width
        em = self._title_style.size
        surface.fill(make_rectangles(box.x, box.y - line, box.right, box.y), self._colours.text)
        spacing = self._measure(self._last_generation) + _SPACE_BETWEEN_NUMBERS * em
        step = choose_tick_step(Fraction(box.width, self._span), spacing)
        first = self._first_generation + -self._first_generation % step
        baseline = box.y - _GAP * em - CAP_HEIGHT * self._number_style.size
        for generation in range(first, self._last_generation + 1, step):
            x, _ = self.to_pixels(generation, 0)
            tick = make_rectangles(
                round(x) - line, round(box.y - _TICK_LENGTH * em), round(x), box.y
            )
            surface.fill(tick, self._colours.text)
            self._write(surface, generation, x - (line + self._measure(generation)) / 2, baseline)

    def _write(self, surface: Surface, number: int, left: float, baseline: float) -> None:
        text = outline_line(format_count(number), left, baseline, self._number_style)
        surface.fill(text, self._colours.text)

    def _paint_titles(self, surface: Surface) -> None:
        box = self.data_box
        style = self._title_style
        left = box.x + (box.width - style.width_of("Generation")) / 2
        baseline = self._box.y + _EDGE * style.size
        surface.fill(outline_line("Generation", left, baseline, style), self._colours.text)
        level = outline_line("Population", -style.width_of("Population") / 2, 0, style)
        x = self._box.x + (_EDGE + CAP_HEIGHT) * style.size
        upright = Affine2D().rotate_deg(90).translate(x, box.y + box.height / 2)
        vertices = upright.transform(np.asarray(level.vertices))
        surface.fill(make_path(vertices, level.codes), self._colours.text)
