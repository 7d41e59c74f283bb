"""Draws `style.graph`: a curve of the population, and a cursor at the generation that is shown.

`draw/painters.py` adds these painters to a panel.
"""

import math
from collections.abc import Iterator
from dataclasses import dataclass

import numpy as np
from matplotlib.path import Path

from lifegen.base.rendered import RGBA
from lifegen.draw.canvas.painter import Changes, Painter
from lifegen.draw.canvas.paths import Point, make_path, make_rectangles, make_rounded_rectangle
from lifegen.draw.canvas.surface import Surface
from lifegen.draw.colours import Colours, PaletteEntry, scale_opacity
from lifegen.draw.text import typesetting
from lifegen.draw.text.typesetting import CENTRED, FLUSH_LEFT, FLUSH_RIGHT, TextStyle
from lifegen.plan.layout.metrics import LINE_HEIGHT, TICK_SCALE
from lifegen.plan.layout.rect import Rect
from lifegen.plan.model import PopulationSeries
from lifegen.sample.rasters import Raster

_FILL_OPACITY = 0.16  # of the area under the curve
_LINE_OPACITY = 0.5  # of the x axis and the cursor's line
_CURVE_WIDTH = 1.3  # in widths of a thin line
_DOT_RADIUS = 0.2  # ems of body text
_Y_LABEL_GAP = 0.8  # ems between the graph and the labels to its right


class GraphPainter(Painter):
    """Draws a curve of the population. A subclass sets `data_box`, and draws the axes around it."""

    data_box: Rect  # what the curve spans

    def __init__(
        self,
        populations: PopulationSeries,
        body_style: TextStyle,
        line_width: int,
        colours: Colours,
    ) -> None:
        self._populations = populations
        self.line_width = line_width
        self.dot_radius = _DOT_RADIUS * body_style.size
        self._colours = colours
        self._fill_colour = scale_opacity(colours.cell, _FILL_OPACITY)
        self._first_generation = populations[0][0]
        self._last_generation = populations[-1][0]
        self._span = max(1, self._last_generation - self._first_generation)
        self._peak = max(1, *(population for _, population in populations))  # at the top

    @property
    def palette_entries(self) -> list[PaletteEntry]:
        return [
            PaletteEntry(self._colours.cell, shades=6),
            PaletteEntry(self._fill_colour, shades=1),
            PaletteEntry(self._colours.text, shades=8),
        ]

    def to_pixels(self, generation: int, population: int) -> Point:
        """Return the place in the picture of a point on the graph."""
        box = self.data_box
        x_share = min(1, (generation - self._first_generation) / self._span)
        y_share = min(1, population / self._peak)
        return box.x + x_share * box.width, box.y + y_share * box.height

    def _paint_curve(self, surface: Surface, width: float) -> None:
        """Draw the curve at this many widths of a thin line, over a tint and the x axis."""
        box = self.data_box
        curve = np.array([self.to_pixels(*entry) for entry in self._populations])
        lower_corners = [[curve[-1, 0], box.y], [box.x, box.y]]
        surface.fill(make_path(np.vstack([curve, lower_corners])), self._fill_colour)
        x_axis = make_rectangles(box.x, box.y - self.line_width, box.right, box.y)
        surface.fill(x_axis, scale_opacity(self._colours.text, _LINE_OPACITY))
        surface.stroke(curve, self._colours.cell, width * self.line_width)


class CurvePainter(GraphPainter):
    """Draws the small graph under a plot, in a box, with only the ends of its axes numbered."""

    def __init__(
        self,
        populations: PopulationSeries,
        box: Rect,
        body_style: TextStyle,
        line_width: int,
        colours: Colours,
    ) -> None:
        super().__init__(populations, body_style, line_width, colours)
        # The y axis's labels shrink, if need be, to take no more than a quarter of the width.
        tick_style = body_style.scaled(TICK_SCALE)
        widest_label = max(map(tick_style.width_of, [format_count(self._peak), "Population"]))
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
            format_count(self._peak), left, box.top - cap_height, text_style
        )
        yield typesetting.outline_line(
            "Population", left, (box.top + box.y - cap_height) / 2, text_style
        )
        yield typesetting.outline_line("0", left, box.y, text_style)

    def _outline_x_labels(self) -> Iterator[Path]:
        """Yield the three labels below the graph, shrunk if any is over a third of its width."""
        box = self.data_box
        labels = {
            FLUSH_LEFT: format_count(self._first_generation),
            CENTRED: "Generation",
            FLUSH_RIGHT: format_count(self._last_generation),
        }
        widest = max(map(self._text_style.width_of, labels.values()))
        text_style = self._text_style.scaled(min(1, box.width / (3 * widest)))
        baseline = box.y - self.dot_radius - 1.15 * text_style.size
        for align, label in labels.items():
            left = box.x + align * (box.width - text_style.width_of(label))
            yield typesetting.outline_line(label, left, baseline, text_style)


def format_count(count: int) -> str:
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
