"""The title, the caption and the population graph."""

import math
import re

import numpy as np

from lifegen.direct.layout import TICK_SCALE, TITLE_SCALE, Rect
from lifegen.direct.plan import Plan
from lifegen.direct.scenes import Scene
from lifegen.draw import lettering
from lifegen.draw.brush import Brush, boxes, path_of, rounded_box
from lifegen.draw.look import GRAPH_FILL, Look, faded

_FIELD = re.compile(r"\{(generation|population|name|rule)(?::(,|0?\d{1,2},?)d?)?\}")


def filled(caption: str, **fields: str | int) -> str:
    """Fill in the known fields, with `:,` or a width for numbers. All else stays as typed."""

    def fill(match: re.Match[str]) -> str:
        value = fields[match[1]]
        return format(value, match[2] or "") if isinstance(value, int) else value

    return _FIELD.sub(fill, caption)


class TextPainter:
    def __init__(self, plan: Plan, look: Look) -> None:
        self._plan, self._layout, self._look = plan, plan.layout, look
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

    def paint_title(self, brush: Brush, scene: Scene) -> None:
        if (room := self._layout.title) and (title := self._plan.style.title):
            for line in lettering.paragraph(title, room, TITLE_SCALE * self._layout.font, True):
                brush.fill(line, self._look.text)

    def paint_caption(self, brush: Brush, scene: Scene) -> None:
        if room := self._layout.caption:
            text = self._caption(scene.generation, scene.population)
            for line in lettering.paragraph(text, room, self._caption_size):
                brush.fill(line, self._look.text)


class GraphPainter:
    """The population from nothing up to its peak, which is written at the top right."""

    def __init__(self, plan: Plan, look: Look, room: Rect) -> None:
        self._look, self._line, self._start = look, plan.layout.line, plan.timeline.start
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

    def paint_curve(self, brush: Brush, scene: Scene) -> None:
        room, look, curve = self._room, self._look, self._curve
        floor = [[curve[-1, 0], room.y], [room.x, room.y]]
        brush.fill(path_of(np.vstack([curve, floor])), faded(look.cell, GRAPH_FILL))
        brush.fill(boxes(room.x, room.y - self._line, room.right, room.y), faded(look.text, 0.5))
        brush.stroke(curve, look.cell, 1.3 * self._line)
        baseline = room.top - lettering.CAP_HEIGHT * self._size
        peak = lettering.line(self._label, room.right + 0.8 * self._size, baseline, self._size)
        brush.fill(peak, look.text)

    def paint_cursor(self, brush: Brush, scene: Scene) -> None:
        room, (x, y), dot = self._room, self._point(scene.generation, scene.population), self._dot
        left = round(x - self._line / 2)
        brush.fill(boxes(left, room.y, left + self._line, room.top), faded(self._look.text, 0.5))
        centre = left + self._line / 2
        brush.fill(rounded_box(centre - dot, y - dot, 2 * dot, 2 * dot, dot), self._look.text)
