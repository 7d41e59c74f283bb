"""The paper, the grid, the frame and the ticks."""

import math
from dataclasses import dataclass
from fractions import Fraction

import numpy as np

from lifegen.base.geometry import Box
from lifegen.base.rendered import RGBA
from lifegen.config.schema.style import GridLines
from lifegen.draw.canvas.artists import Changes, Painter
from lifegen.draw.canvas.surface import Floats, Surface, boxes, ring
from lifegen.draw.cells.transform import make_transform
from lifegen.draw.colours import faded
from lifegen.draw.text import typesetting
from lifegen.plan.camera.view import View
from lifegen.plan.layout.metrics import DIGIT_WIDTH
from lifegen.plan.layout.rect import Rect
from lifegen.sample.rasters import Raster


@dataclass
class BackgroundPainter(Painter):
    """For a panel whose background is not the picture's."""

    colour: RGBA
    area: Rect | None = None  # Default: the plot
    shades = 1

    def paint(self, surface: Surface, raster: Raster) -> None:
        area = self.area or surface.plot
        surface.fill(boxes(area.x, area.y, area.right, area.top), self.colour)


@dataclass
class GridPainter(Painter):
    lines: GridLines | bool
    colour: RGBA
    line: int
    changes = Changes.WITH_THE_VIEW
    shades = 6
    is_clipped = True

    def paint(self, surface: Surface, raster: Raster) -> None:
        view = raster.view
        if isinstance(self.lines, GridLines):
            xs = _near([view.to_pixels(x, 0)[0] for x in self.lines.x], surface.plot.width)
            ys = _near([view.to_pixels(0, y)[1] for y in self.lines.y], surface.plot.height)
            nudge = 0.5 - self.line / 2
            surface.rule(np.floor(xs + nudge), np.floor(ys + nudge), self.line, self.colour)
            return
        spacing = make_transform(view, raster.window, self.line)
        if spacing.gap:
            rows, columns = raster.counts.shape
            xs = spacing.x + spacing.across * np.arange(columns + 1)
            ys = spacing.y + spacing.up * np.arange(rows + 1)
            surface.rule(xs, ys, self.line, faded(self.colour, spacing.grid))


@dataclass
class BoundsPainter(Painter):
    """A line just outside a bounded grid."""

    grid: Box
    colour: RGBA
    line: int
    changes = Changes.WITH_THE_VIEW
    is_clipped = True

    def paint(self, surface: Surface, raster: Raster) -> None:
        x0, x1, y0, y1 = self.grid
        if inner := raster.view.snapped().rect_around((x0, x1), (y0, y1), surface.plot):
            surface.fill(ring(inner, self.line), self.colour)


@dataclass
class FramePainter(Painter):
    """The frame lies outside the plot, so cells never need to be drawn around it."""

    colour: RGBA
    line: int
    shades = 1

    def paint(self, surface: Surface, raster: Raster) -> None:
        surface.fill(ring(surface.plot, self.line), self.colour)


@dataclass
class EdgePainter(Painter):
    """The grid's last lines, above and to the right, where a panel ends at the edges of cells."""

    colour: RGBA
    line: int
    shades = 1

    def paint(self, surface: Surface, raster: Raster) -> None:
        plot = surface.plot
        right = plot.right + self.line
        top = plot.top + self.line
        surface.fill(boxes([plot.x, plot.right], [plot.top, plot.y], right, top), self.colour)


@dataclass
class TickPainter(Painter):
    colour: RGBA
    face: typesetting.TextStyle
    line: int
    border: int
    area: Rect
    changes = Changes.WITH_THE_VIEW

    def paint(self, surface: Surface, raster: Raster) -> None:
        self._paint_below(surface, raster.view)
        self._paint_left(surface, raster.view)

    def _paint_below(self, surface: Surface, view: View) -> None:
        plot = surface.plot
        outer = plot.grown(self.border)
        size = self.face.size
        cell_width, _ = view.size_in_pixels(1, 1)
        digits = len(str(int(abs(view.x) + view.limits(plot).width))) + 1
        apart = max(4 * size, (DIGIT_WIDTH * digits + 1.5) * size)
        for label, at in _ticks(view.x, cell_width, plot.width, apart):
            x = plot.x + at
            left = min(math.floor(x - self.line / 2 + 0.5), outer.right - self.line)
            mark = boxes(left, outer.y - round(0.35 * size), left + self.line, outer.y)
            surface.fill(mark, self.colour)
            half = self.face.width_of(label) / 2
            if self.area.x + half <= x <= self.area.right - half:
                text = typesetting.line(label, x - half, outer.y - 1.45 * size, self.face)
                surface.fill(text, self.colour)

    def _paint_left(self, surface: Surface, view: View) -> None:
        plot = surface.plot
        outer = plot.grown(self.border)
        size = self.face.size
        _, cell_height = view.size_in_pixels(1, 1)
        ticks = _ticks(view.y, cell_height, plot.height, 4 * size)
        right = outer.x - 0.7 * size
        widest = max((self.face.width_of(label) for label, _ in ticks), default=1.0)
        face = self.face.scaled(max(0.01, min(1, (right - self.area.x - 1) / widest)))
        for label, at in ticks:
            y = plot.y + at
            low = min(math.floor(y - self.line / 2 + 0.5), outer.top - self.line)
            mark = boxes(outer.x - round(0.35 * size), low, outer.x, low + self.line)
            surface.fill(mark, self.colour)
            baseline = y - typesetting.CAP_HEIGHT * face.size / 2
            text = typesetting.line(label, right - face.width_of(label), baseline, face)
            surface.fill(text, self.colour)


def _near(pixels: list[Fraction], size: int) -> Floats:
    return np.array([float(at) for at in pixels if -size <= at <= 2 * size])


def _ticks(start: Fraction, pitch: Fraction, pixels: int, apart: float) -> list[tuple[str, float]]:
    """Round whole coordinates at least `apart` pixels apart, and their places along the axis."""
    least = max(1, math.ceil(apart / pitch))
    power = 10 ** (len(str(least)) - 1)
    step = next(n * power for n in (1, 2, 5, 10) if n * power >= least)
    # Half a pixel of slack keeps the tick at the far limit, whichever way the plot was rounded.
    last = math.floor((start + (pixels + Fraction(1, 2)) / pitch) / step)
    values = (n * step for n in range(math.ceil(start / step), last + 1))
    return [(str(value).replace("-", "−"), float((value - start) * pitch)) for value in values]
