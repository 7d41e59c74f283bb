"""The grid, the frame and the ticks."""

import math
from fractions import Fraction

import numpy as np

from lifegen.config.schema.style import GridLines
from lifegen.draw import lettering
from lifegen.draw.colours import Colours, faded
from lifegen.draw.lattice import lattice
from lifegen.draw.surface import Floats, Surface, boxes
from lifegen.plan.layout import DIGIT_WIDTH, TICK_SCALE
from lifegen.plan.plan import Plan
from lifegen.sample.frames import Raster


class AxesPainter:
    def __init__(self, plan: Plan, colours: Colours) -> None:
        self._layout, self._plot, self._colours = plan.layout, plan.layout.plot, colours
        self._grid, self._border = plan.style.grid, plan.layout.line * plan.style.frame
        self._tick_size = TICK_SCALE * plan.layout.font

    def paint_grid(self, surface: Surface, raster: Raster) -> None:
        view, plot, line = raster.view, self._plot, self._layout.line
        if isinstance(self._grid, GridLines):
            xs = _near([(x - view.x) * view.across for x in self._grid.x], plot.width)
            ys = _near([(y - view.y) * view.up for y in self._grid.y], plot.height)
            self._rule(surface, np.floor(xs - line / 2 + 0.5), np.floor(ys - line / 2 + 0.5), 1.0)
            return
        spacing = lattice(view, raster.window, self._layout, has_borders=True)
        if spacing.gap:
            rows, columns = raster.counts.shape
            xs = spacing.x + spacing.across * np.arange(columns + 1)
            self._rule(surface, xs, spacing.y + spacing.up * np.arange(rows + 1), spacing.grid)

    def _rule(self, surface: Surface, xs: Floats, ys: Floats, strength: float) -> None:
        """Lines right across the plot, as one path so that they are no darker where they cross."""
        plot, line = self._plot, self._layout.line
        lefts = np.concatenate([plot.x + xs, np.full(len(ys), plot.x)])
        bottoms = np.concatenate([np.full(len(xs), plot.y), plot.y + ys])
        sizes = np.repeat([[line, plot.height], [plot.width, line]], [len(xs), len(ys)], axis=0)
        lines = boxes(lefts, bottoms, lefts + sizes[:, 0], bottoms + sizes[:, 1])
        surface.fill(lines, faded(self._colours.grid, strength))

    def paint_frame(self, surface: Surface, raster: Raster) -> None:
        """The frame lies outside the plot, so cells never need to be drawn around it."""
        plot, line = self._plot, self._border
        left, right, low, high = plot.x - line, plot.right + line, plot.y - line, plot.top + line
        sides = boxes(
            [left, plot.right, left, left],
            [low, low, low, plot.top],
            [plot.x, right, right, right],
            [high, high, plot.y, high],
        )
        surface.fill(sides, self._colours.text)

    def paint_ticks(self, surface: Surface, raster: Raster) -> None:
        self._paint_x_ticks(surface, raster)
        self._paint_y_ticks(surface, raster)

    def _paint_x_ticks(self, surface: Surface, raster: Raster) -> None:
        view, plot, size, line = raster.view, self._plot, self._tick_size, self._layout.line
        digits = len(str(int(abs(view.x) + plot.width / view.across))) + 1
        top = plot.y - self._border
        apart = max(4 * size, (DIGIT_WIDTH * digits + 1.5) * size)
        for label, at in _ticks(view.x, view.across, plot.width, apart):
            x, width = plot.x + at, lettering.width_of(label) * size
            left = min(math.floor(x - line / 2 + 0.5), plot.right + self._border - line)
            surface.fill(
                boxes(left, top - round(0.35 * size), left + line, top), self._colours.text
            )
            if width / 2 <= x <= self._layout.width - width / 2:
                text = lettering.line(label, x - width / 2, top - 1.45 * size, size)
                surface.fill(text, self._colours.text)

    def _paint_y_ticks(self, surface: Surface, raster: Raster) -> None:
        view, plot, full, line = raster.view, self._plot, self._tick_size, self._layout.line
        right = plot.x - self._border
        ticks = _ticks(view.y, view.up, plot.height, 4 * full)
        widest = max((lettering.width_of(label) for label, _ in ticks), default=1.0)
        size = max(0.1, min(full, (right - 0.7 * full - 1) / widest))
        for label, at in ticks:
            y, width = plot.y + at, lettering.width_of(label) * size
            low = min(math.floor(y - line / 2 + 0.5), plot.top + self._border - line)
            surface.fill(
                boxes(right - round(0.35 * full), low, right, low + line), self._colours.text
            )
            baseline = y - lettering.CAP_HEIGHT * size / 2
            surface.fill(
                lettering.line(label, right - 0.7 * full - width, baseline, size),
                self._colours.text,
            )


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
