"""The title, the caption, labels and the population graph."""

import math
import re

import numpy as np

from lifegen.config.style import Label
from lifegen.direct.layout import LINE_HEIGHT, TICK_SCALE, TITLE_SCALE, Rect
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

    def paint_labels(self, brush: Brush, scene: Scene) -> None:
        taken: list[Rect] = []
        for label in self._plan.style.labels:
            is_due = label.first <= scene.generation and (
                label.last is None or scene.generation <= label.last
            )
            if is_due and (room := self._room_for(label, scene, taken)):
                taken.append(room)
                self._paint_label(brush, label.text, room)

    def _room_for(self, label: Label, scene: Scene, taken: list[Rect]) -> Rect | None:
        """A free place inside the plot, as near as can be to where the label belongs."""
        view, plot = scene.view, self._layout.plot
        x, y = (label.at[0] - view.x) * view.across, (label.at[1] - view.y) * view.up
        if not (0 <= x <= plot.width and 0 <= y <= plot.height):
            return None
        most = Rect(0, 0, max(1, round(0.8 * plot.width)), max(1, plot.height // 3))
        lines, size = lettering.fitted(label.text, most, 0.9 * self._layout.font)
        width = round((max(map(lettering.width_of, lines)) + 1) * size) + 1
        height = round((len(lines) * LINE_HEIGHT + 0.2) * size) + 1
        left = plot.x + max(0, min(round(x - width / 2), plot.width - width))
        ideal = plot.y + max(0, min(round(y - height / 2), plot.height - height))
        clear = [edge for other in taken for edge in (other.top + 2, other.y - height - 2)]
        rooms = (
            Rect(left, low, width, height)
            for low in [ideal, *sorted(clear, key=lambda low: abs(low - ideal))]
        )
        inside = (room for room in rooms if plot.y <= room.y and room.top <= plot.top)
        return next((room for room in inside if not any(_meet(room, t) for t in taken)), None)

    def _paint_label(self, brush: Brush, text: str, room: Rect) -> None:
        size, look = 0.9 * self._layout.font, self._look
        padding = round(min(0.5 * size, 0.1 * room.width + 0.2 * size))
        brush.fill(
            rounded_box(*room, min(0.35 * size, room.height / 2)), faded(look.background, 0.85)
        )
        inner = Rect(room.x + padding, room.y, max(1, room.width - 2 * padding), room.height)
        for line in lettering.paragraph(text, inner, size):
            brush.fill(line, look.text)


def _meet(a: Rect, b: Rect) -> bool:
    return a.x < b.right and b.x < a.right and a.y < b.top and b.y < a.top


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
