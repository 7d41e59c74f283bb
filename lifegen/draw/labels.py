"""Labels: a few words pinned to a place, and moved aside where they would overlap."""

from collections.abc import Sequence
from functools import lru_cache

import numpy as np
from matplotlib.path import Path
from numpy.typing import NDArray

from lifegen.config.schema.style import Label
from lifegen.draw import lettering
from lifegen.draw.artists import Changes, Painter
from lifegen.draw.colours import Colours, faded
from lifegen.draw.surface import Surface, rounded_box
from lifegen.plan.camera import View
from lifegen.plan.layout import LINE_HEIGHT, Rect
from lifegen.sample.frames import Raster

Mask = NDArray[np.bool_]

_CLEARANCE = 2  # pixels between a label that was moved aside and its neighbour


class LabelPainter(Painter):
    changes = Changes.EVERY_FRAME
    is_clipped = True

    def __init__(self, labels: Sequence[Label], font: float, colours: Colours) -> None:
        self._labels = labels
        self._size = 0.9 * font
        self._backing = faded(colours.background, 0.85)
        self._extent = lru_cache(maxsize=None)(self._measure)
        self._laid_out = lru_cache(maxsize=1)(self._lay_out)
        self.colour = colours.text

    def paint(self, surface: Surface, raster: Raster) -> None:
        due = tuple(n for n, label in enumerate(self._labels) if label.is_due(raster.generation))
        for backing, lines in self._laid_out(surface.plot, raster.view, due):
            surface.fill(backing, self._backing)
            for line in lines:
                surface.fill(line, self.colour)

    def _lay_out(
        self, plot: Rect, view: View, due: tuple[int, ...]
    ) -> list[tuple[Path, list[Path]]]:
        is_taken = np.zeros((plot.height, plot.width), bool)
        shapes = []
        for label in (self._labels[number] for number in due):
            if room := self._room_for(label, plot, view, is_taken):
                is_taken[room.y : room.top, room.x : room.right] = True
                placed = room._replace(x=plot.x + room.x, y=plot.y + room.y)
                shapes.append(self._shapes(label.text, placed))
        return shapes

    def _measure(self, text: str, plot: Rect) -> tuple[int, int]:
        most = Rect(0, 0, max(1, round(0.8 * plot.width)), max(1, plot.height // 3))
        lines, (size, *_) = lettering.fitted(text, most, lettering.Face(self._size))
        width = round((max(map(lettering.width_of, lines)) + 1) * size) + 1
        height = round((len(lines) * LINE_HEIGHT + 0.2) * size) + 1
        return width, height

    def _room_for(self, label: Label, plot: Rect, view: View, is_taken: Mask) -> Rect | None:
        """A free place in the plot, as near as can be above or below where the label belongs."""
        x = (label.at[0] - view.x) * view.across
        y = (label.at[1] - view.y) * view.up
        if not (0 <= x <= plot.width and 0 <= y <= plot.height):
            return None
        width, height = self._extent(label.text, plot)
        left = max(0, min(round(x - width / 2), plot.width - width))
        ideal = max(0, min(round(y - height / 2), plot.height - height))
        low = _nearest_gap(np.asarray(is_taken[:, left : left + width].any(axis=1)), ideal, height)
        return None if low is None else Rect(left, low, width, height)

    def _shapes(self, text: str, room: Rect) -> tuple[Path, list[Path]]:
        padding = round(min(0.5 * self._size, 0.1 * room.width + 0.2 * self._size))
        inner = Rect(room.x + padding, room.y, max(1, room.width - 2 * padding), room.height)
        backing = rounded_box(*room, min(0.35 * self._size, room.height / 2))
        return backing, lettering.paragraph(text, inner, lettering.Face(self._size))


def _nearest_gap(is_taken: Mask, ideal: int, height: int) -> int | None:
    """Where the free run of `height` rows that is nearest to `ideal` starts."""
    if height > len(is_taken):
        return None
    if not is_taken[ideal : ideal + height].any():
        return ideal
    taken_below = np.cumsum(np.pad(is_taken, (_CLEARANCE + 1, _CLEARANCE)))
    span = height + 2 * _CLEARANCE
    free = np.flatnonzero(taken_below[span:] == taken_below[:-span])
    return int(free[np.abs(free - ideal).argmin()]) if len(free) else None
