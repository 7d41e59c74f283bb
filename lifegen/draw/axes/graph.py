"""The population graph."""

import math
from collections.abc import Iterator
from dataclasses import dataclass

import numpy as np
from matplotlib.path import Path

from lifegen.base.rendered import RGBA
from lifegen.draw.canvas.artists import Changes, Painter
from lifegen.draw.canvas.surface import Surface, boxes, path_of, rounded_box
from lifegen.draw.colours import Colours, PaletteEntry, faded
from lifegen.draw.text import typesetting
from lifegen.plan.layout.metrics import LINE_HEIGHT, TICK_SCALE
from lifegen.plan.layout.rect import Rect
from lifegen.plan.model import PopulationSeries
from lifegen.sample.rasters import Raster


class CurvePainter(Painter):
    """The population from nothing up to its peak, with both axes named and numbered."""

    def __init__(
        self,
        populations: PopulationSeries,
        band: Rect,
        face: typesetting.TextStyle,
        line: int,
        colours: Colours,
    ) -> None:
        self._colours = colours
        self._fill = faded(colours.cell, 0.16)
        self._start = populations[0][0]
        self._end = populations[-1][0]
        self._span = max(1, self._end - self._start)
        self._peak = max(1, *(population for _, population in populations))
        small = face.scaled(TICK_SCALE)
        aside = max(map(small.width_of, [_number(self._peak), "Population"])) + 0.8 * small.size
        factor = min(1, band.width / 4 / aside)
        self._face = small.scaled(factor)
        self.line = line
        self.dot = 0.2 * face.size
        inset = math.ceil(self.dot) + line
        below = inset + round(LINE_HEIGHT * small.size)
        width = band.width - round(factor * aside) - inset
        self.room = Rect(band.x + inset, band.y + below, width, band.height - inset - below)
        self._curve = np.array([self.point(*entry) for entry in populations])

    @property
    def palette_entries(self) -> list[PaletteEntry]:
        return [
            PaletteEntry(self._colours.cell, 6),
            PaletteEntry(self._fill, 1),
            PaletteEntry(self._colours.text, 8),
        ]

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
        for words in self._legends():
            surface.fill(words, text)

    def _legends(self) -> Iterator[Path]:
        room = self.room
        face = self._face
        cap = typesetting.CAP_HEIGHT * face.size
        right = room.right + 0.8 * face.size
        yield typesetting.line(_number(self._peak), right, room.top - cap, face)
        yield typesetting.line("Population", right, (room.top + room.y - cap) / 2, face)
        yield typesetting.line("0", right, room.y, face)
        legends = [_number(self._start), "Generation", _number(self._end)]
        face = face.scaled(min(1, room.width / (3 * max(map(face.width_of, legends)))))
        for align, words in zip((0, 0.5, 1), legends, strict=True):
            left = room.x + align * (room.width - face.width_of(words))
            yield typesetting.line(words, left, room.y - self.dot - 1.15 * face.size, face)


def _number(count: int) -> str:
    return f"{count:,}" if count < 10**12 else f"{count:.2e}"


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
