"""Finding room for a label's words, clear of other words and, if it can, of cells."""

from collections.abc import Iterable, Iterator

import numpy as np
from numpy.typing import NDArray

from lifegen.draw.canvas.surface import Floats, Point
from lifegen.plan.layout.rect import Rect

_CLEARANCE = 2  # pixels between words that were moved aside and their neighbours
_DIRECTIONS = [(1, 1), (-1, 1), (1, -1), (-1, -1), (0, 1), (0, -1), (1, 0), (-1, 0)]


class OccupancyMap:
    """The room that words may take."""

    def __init__(self, room: Rect) -> None:
        self._room = room
        self._is_taken = np.zeros((room.height, room.width), bool)

    def take(self, wanted: Rect) -> Rect | None:
        """A free place, as near as can be above or below this one."""
        left, ideal, width, height = self._within(wanted)
        column = np.asarray(self._is_taken[:, left : left + width].any(axis=1))
        if (low := _nearest_gap(column, ideal, height)) is None:
            return None
        self._is_taken[low : low + height, left : left + width] = True
        return Rect(left, low, width, height).moved(self._room.x, self._room.y)

    def best(self, places: Iterable[Rect], crowd: Floats, pitch: float) -> Rect:
        """The first of those that fit and cover least. The crowd is the middles of cells."""

        def cost(place: Rect) -> tuple[bool, bool, int]:
            left, low, width, height = inside = self._within(place)
            x, y, *_ = inside.moved(self._room.x, self._room.y)
            gaps = np.abs(crowd - (x + width / 2, y + height / 2)) - (width / 2, height / 2)
            is_moved = max(abs(x - place.x), abs(y - place.y)) > height / 4
            is_taken = bool(self._is_taken[low : low + height, left : left + width].any())
            return is_moved, is_taken, int((gaps < pitch / 2).all(axis=1).sum())

        return min(places, key=cost)

    def fit(self, place: Rect) -> Rect:
        """Return a place moved just far enough to lie within the room."""
        return self._within(place).moved(self._room.x, self._room.y)

    def _within(self, place: Rect) -> Rect:
        room = self._room
        left = max(0, min(place.x - room.x, room.width - place.width))
        low = max(0, min(place.y - room.y, room.height - place.height))
        return Rect(left, low, place.width, place.height)


def centred_on(point: Point, size: tuple[int, int]) -> Rect:
    return Rect(round(point[0] - size[0] / 2), round(point[1] - size[1] / 2), *size)


def beside(box: Rect, size: tuple[int, int]) -> Iterator[Rect]:
    width, height = size
    middle = centred_on((box.x + box.width / 2, box.y + box.height / 2), size)
    for x in (middle.x, box.x, box.right - width):
        yield Rect(x, box.top, *size)
        yield Rect(x, box.y - height, *size)
    yield middle._replace(x=box.right)
    yield middle._replace(x=box.x - width)


def around(point: Point, size: tuple[int, int], distance: float) -> Iterator[Rect]:
    for away in (distance, 1.8 * distance):
        for dx, dy in _DIRECTIONS:
            step = away / np.hypot(dx, dy)
            x = point[0] + dx * (step + 0.3 * size[0] * (1 if dy else 1.7))
            yield centred_on((x, point[1] + dy * (step + size[1] / 2)), size)


def _nearest_gap(is_taken: NDArray[np.bool_], ideal: int, height: int) -> int | None:
    """Where the free run of `height` rows that is nearest to `ideal` starts."""
    if height > len(is_taken):
        return None
    if not is_taken[ideal : ideal + height].any():
        return ideal
    taken_below = np.cumsum(np.pad(is_taken, (_CLEARANCE + 1, _CLEARANCE)))
    span = height + 2 * _CLEARANCE
    free = np.flatnonzero(taken_below[span:] == taken_below[:-span])
    return int(free[np.abs(free - ideal).argmin()]) if len(free) else None
