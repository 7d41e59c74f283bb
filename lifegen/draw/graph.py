"""The population graph."""

import math
from dataclasses import dataclass

import numpy as np

from lifegen.draw import lettering
from lifegen.draw.artists import Changes, Painter
from lifegen.draw.colours import RGBA, Colours, Ink, faded
from lifegen.draw.surface import Surface, boxes, path_of, rounded_box
from lifegen.plan.layout import TICK_SCALE, Rect
from lifegen.plan.plan import Census
from lifegen.sample.frames import Raster


class CurvePainter(Painter):
    """The population from nothing up to its peak, which is written at the top right."""

    def __init__(
        self, census: Census, band: Rect, font: float, line: int, colours: Colours
    ) -> None:
        self._colours = colours
        self._fill = faded(colours.cell, 0.16)
        self._start = census[0][0]
        self._span = max(1, census[-1][0] - self._start)
        self._peak = max(1, *(population for _, population in census))
        self._label = f"{self._peak:,}" if self._peak < 10**9 else f"{self._peak:.2e}"
        ems = lettering.width_of(self._label) + 0.8
        self._size = min(TICK_SCALE * font, band.width / 4 / ems)
        self.line = line
        self.dot = 0.2 * font
        inset = math.ceil(self.dot) + line
        width = band.width - round(ems * self._size)
        self.room = Rect(band.x, band.y + inset, width, band.height - 2 * inset)
        self._curve = np.array([self.point(*entry) for entry in census])

    @property
    def inks(self) -> list[Ink]:
        return [Ink(self._colours.cell, 6), Ink(self._fill, 1), Ink(self._colours.text, 8)]

    def point(self, generation: int, population: int) -> tuple[float, float]:
        along = min(1, (generation - self._start) / self._span)
        up = min(1, population / self._peak)
        return self.room.x + along * self.room.width, self.room.y + up * self.room.height

    def paint(self, surface: Surface, raster: Raster) -> None:
        room = self.room
        text = self._colours.text
        floor = [[self._curve[-1, 0], room.y], [room.x, room.y]]
        surface.fill(path_of(np.vstack([self._curve, floor])), self._fill)
        surface.fill(boxes(room.x, room.y - self.line, room.right, room.y), faded(text, 0.5))
        surface.stroke(self._curve, self._colours.cell, 1.3 * self.line)
        baseline = room.top - lettering.CAP_HEIGHT * self._size
        peak = lettering.line(self._label, room.right + 0.8 * self._size, baseline, self._size)
        surface.fill(peak, text)


@dataclass
class CursorPainter(Painter):
    curve: CurvePainter
    colour: RGBA
    changes = Changes.EVERY_FRAME

    def paint(self, surface: Surface, raster: Raster) -> None:
        curve = self.curve
        x, y = curve.point(raster.generation, raster.population)
        left = round(x - curve.line / 2)
        upright = boxes(left, curve.room.y, left + curve.line, curve.room.top)
        surface.fill(upright, faded(self.colour, 0.5))
        dot = curve.dot
        disc = rounded_box(left + curve.line / 2 - dot, y - dot, 2 * dot, 2 * dot, dot)
        surface.fill(disc, self.colour)
