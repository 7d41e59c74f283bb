"""The title, the caption and the population graph."""

import math
import re

import numpy as np

from lifegen.draw import lettering
from lifegen.draw.colours import GRAPH_FILL, Colours, faded
from lifegen.draw.surface import Surface, boxes, path_of, rounded_box
from lifegen.plan.layout import TICK_SCALE, TITLE_SCALE, Rect
from lifegen.plan.plan import Plan
from lifegen.sample.frames import Raster

_FIELD = re.compile(r"\{(generation|population|name|rule)(?::(,|0?\d{1,2},?)d?)?\}")


def filled(caption: str, **fields: str | int) -> str:
    """Fill in the known fields, with `:,` or a width for numbers. All else stays as typed."""

    def fill(match: re.Match[str]) -> str:
        value = fields[match[1]]
        return format(value, match[2] or "") if isinstance(value, int) else value

    return _FIELD.sub(fill, caption)


class TextPainter:
    def __init__(self, plan: Plan, colours: Colours) -> None:
        self._plan, self._layout, self._colours = plan, plan.layout, colours
        self._caption_size = plan.layout.font
        if plan.layout.caption:
            # Sized for the longest that it is likely to get, so that it does not keep shrinking.
            populations = [count for _, count in plan.census] or [100 * plan.run.colony.population]
            longest = self._caption(plan.timeline.last, max(populations))
            self._caption_size = lettering.fitted(longest, plan.layout.caption, plan.layout.font)[1]

    def _caption(self, generation: int, population: int) -> str:
        plan = self._plan
        fixed = {"name": plan.name[:200], "rule": str(plan.run.colony.rule)}
        return filled(
            plan.style.caption or "", generation=generation, population=population, **fixed
        )

    def paint_title(self, surface: Surface, raster: Raster) -> None:
        if (room := self._layout.title) and (title := self._plan.style.title):
            for line in lettering.paragraph(title, room, TITLE_SCALE * self._layout.font, True):
                surface.fill(line, self._colours.text)

    def paint_caption(self, surface: Surface, raster: Raster) -> None:
        if room := self._layout.caption:
            text = self._caption(raster.generation, raster.population)
            for line in lettering.paragraph(text, room, self._caption_size):
                surface.fill(line, self._colours.text)


class GraphPainter:
    """The population from nothing up to its peak, which is written at the top right."""

    def __init__(self, plan: Plan, colours: Colours, room: Rect) -> None:
        self._colours, self._line, self._start = colours, plan.layout.line, plan.timeline.start
        self._span = max(1, plan.timeline.last - self._start)
        self._peak = max(1, *(population for _, population in plan.census))
        self._label = f"{self._peak:,}" if self._peak < 10**9 else f"{self._peak:.2e}"
        ems = lettering.width_of(self._label) + 0.8
        self._size = min(TICK_SCALE * plan.layout.font, room.width / 4 / ems)
        self._dot = 0.2 * plan.layout.font
        dot = math.ceil(self._dot) + self._line
        self._room = Rect(
            room.x, room.y + dot, room.width - round(ems * self._size), room.height - 2 * dot
        )
        self._curve = np.array([self._point(*entry) for entry in plan.census])

    def _point(self, generation: int, population: int) -> tuple[float, float]:
        along, up = min(1, (generation - self._start) / self._span), min(1, population / self._peak)
        return self._room.x + along * self._room.width, self._room.y + up * self._room.height

    def paint_curve(self, surface: Surface, raster: Raster) -> None:
        room, colours, curve = self._room, self._colours, self._curve
        floor = [[curve[-1, 0], room.y], [room.x, room.y]]
        surface.fill(path_of(np.vstack([curve, floor])), faded(colours.cell, GRAPH_FILL))
        surface.fill(
            boxes(room.x, room.y - self._line, room.right, room.y), faded(colours.text, 0.5)
        )
        surface.stroke(curve, colours.cell, 1.3 * self._line)
        baseline = room.top - lettering.CAP_HEIGHT * self._size
        peak = lettering.line(self._label, room.right + 0.8 * self._size, baseline, self._size)
        surface.fill(peak, colours.text)

    def paint_cursor(self, surface: Surface, raster: Raster) -> None:
        room, (x, y), dot = self._room, self._point(raster.generation, raster.population), self._dot
        left = round(x - self._line / 2)
        surface.fill(
            boxes(left, room.y, left + self._line, room.top), faded(self._colours.text, 0.5)
        )
        centre = left + self._line / 2
        surface.fill(rounded_box(centre - dot, y - dot, 2 * dot, 2 * dot, dot), self._colours.text)
