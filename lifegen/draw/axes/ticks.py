"""Draws numbered ticks below a box and to its left, for a plot's coordinates and for a chart."""

import math
from collections.abc import Sequence
from dataclasses import dataclass
from fractions import Fraction
from typing import NamedTuple

from lifegen.base.rendered import RGBA
from lifegen.draw.canvas.painter import Changes, Painter
from lifegen.draw.canvas.paths import make_rectangles
from lifegen.draw.canvas.surface import Surface
from lifegen.draw.text.typesetting import CAP_HEIGHT, TextStyle, outline_line
from lifegen.plan.layout.metrics import DIGIT_WIDTH
from lifegen.plan.layout.rect import Rect
from lifegen.sample.rasters import Raster

# In ems of the tick labels:
X_LABEL_DROP = 1.45  # from the frame down to the baseline
Y_LABEL_GAP = 0.7  # from the frame to the label's right end
_TICK_LENGTH = 0.35
_LEAST_TICK_SPACING = 4
_SPACE_BETWEEN_X_LABELS = 1.5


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
    least_step = max(1, math.ceil(least_spacing / scale))
    power: int = 10 ** (len(str(least_step)) - 1)
    return next(n * power for n in (1, 2, 5, 10) if n * power >= least_step)


def list_tick_values(
    start: Fraction, scale: Fraction, length: int, step: int
) -> list[tuple[int, float]]:
    """Return each multiple of `step` on an axis, and its distance in pixels from the axis's start.

    The axis starts at the value `start`, has `scale` pixels to a unit, and is `length` pixels long.
    """
    # Half a pixel of slack keeps the tick at the far limit, whichever way the box was rounded.
    end = start + (length + Fraction(1, 2)) / scale
    values = (n * step for n in range(math.ceil(start / step), math.floor(end / step) + 1))
    return [(value, float((value - start) * scale)) for value in values]


def _list_coordinates(
    start: Fraction, scale: Fraction, length: int, least_spacing: float
) -> list[Tick]:
    values = list_tick_values(start, scale, length, choose_tick_step(scale, least_spacing))
    return [Tick(str(value).replace("-", "−"), offset) for value, offset in values]
