"""Finds a place for a label's text that is clear of other text and, if it can be, of live cells."""

from collections.abc import Iterable, Iterator
from typing import TypeAlias

import numpy as np
from numpy.typing import NDArray

from lifegen.draw.canvas.paths import Floats, Point
from lifegen.plan.layout.metrics import Rect

Size: TypeAlias = tuple[int, int]  # a width and a height

_CLEARANCE = 2  # pixels between a box that was moved aside and its neighbours
_DIRECTIONS = [(1, 1), (-1, 1), (1, -1), (-1, -1), (0, 1), (0, -1), (1, 0), (-1, 0)]  # best first


class OccupancyMap:
    """Records which pixels of an area are already taken by the text of labels."""

    def __init__(self, area: Rect) -> None:
        self._area = area
        self._is_taken = np.zeros((area.height, area.width), bool)

    def reserve(self, wanted: Rect) -> Rect | None:
        """Take and return a box, or else the nearest free one above or below it, if any."""
        left, wanted_bottom, width, height = self._to_local(wanted)
        is_row_taken = np.asarray(self._is_taken[:, left : left + width].any(axis=1))
        bottom = _find_nearest_gap(is_row_taken, wanted_bottom, height)
        if bottom is None:
            return None
        self._is_taken[bottom : bottom + height, left : left + width] = True
        return Rect(left, bottom, width, height).moved(self._area.x, self._area.y)

    def take(self, box: Rect) -> None:
        """Mark as taken whatever part of a box lies within the area."""
        self._is_taken[self._slices_of(box)] = True

    def is_free(self, box: Rect) -> bool:
        """Return whether a box lies within the area, and none of it is taken."""
        pixels = self._is_taken[self._slices_of(box)]
        return pixels.shape == (box.height, box.width) and not pixels.any()

    def _slices_of(self, box: Rect) -> tuple[slice, slice]:
        local = box.moved(-self._area.x, -self._area.y)
        rows = slice(max(0, local.y), max(0, local.top))
        return rows, slice(max(0, local.x), max(0, local.right))

    def choose_best(self, candidates: Iterable[Rect], obstacles: Floats, cell_size: float) -> Rect:
        """Return the best box for a text, and of equals the first. `obstacles` are cells' centres.

        It matters most that a box fits in the area, then that it is free, and then that it covers
        few cells.
        """

        def cost_of(candidate: Rect) -> tuple[bool, bool, int]:
            left, bottom, width, height = self._to_local(candidate)
            inside = self.move_inside(candidate)
            shift = max(abs(inside.x - candidate.x), abs(inside.y - candidate.y))
            must_move = shift > height / 4
            is_taken = bool(self._is_taken[bottom : bottom + height, left : left + width].any())
            gaps = np.abs(obstacles - centre_of(inside)) - (width / 2, height / 2)
            cells_covered = int((gaps < cell_size / 2).all(axis=1).sum())
            return must_move, is_taken, cells_covered

        return min(candidates, key=cost_of)

    def move_inside(self, box: Rect) -> Rect:
        """Return a box moved just far enough to lie within the area."""
        return self._to_local(box).moved(self._area.x, self._area.y)

    def _to_local(self, box: Rect) -> Rect:
        """Return a box moved into the area, and counted from the area's corner."""
        area = self._area
        left = max(0, min(box.x - area.x, area.width - box.width))
        bottom = max(0, min(box.y - area.y, area.height - box.height))
        return Rect(left, bottom, box.width, box.height)


def centre_of(box: Rect) -> Point:
    return box.x + box.width / 2, box.y + box.height / 2


def centre_box_on(point: Point, size: Size) -> Rect:
    x, y = point
    width, height = size
    return Rect(round(x - width / 2), round(y - height / 2), width, height)


def list_boxes_beside(target: Rect, size: Size) -> Iterator[Rect]:
    """Yield boxes that touch a rectangle: above and below it, and then to its right and left."""
    width, height = size
    centred = centre_box_on(centre_of(target), size)
    for x in (centred.x, target.x, target.right - width):
        yield Rect(x, target.top, width, height)
        yield Rect(x, target.y - height, width, height)
    yield centred._replace(x=target.right)
    yield centred._replace(x=target.x - width)


def list_boxes_around(point: Point, size: Size, distance: float) -> Iterator[Rect]:
    """Yield boxes in eight directions from a point: about `distance` away, and then further."""
    x, y = point
    width, height = size
    for radius in (distance, 1.8 * distance):
        for dx, dy in _DIRECTIONS:
            step = radius / np.hypot(dx, dy)
            # A box that is level with the point must clear it by about half its width.
            # One that is above or below may overhang it.
            sideways = 0.3 * width * (1 if dy else 1.7)
            yield centre_box_on((x + dx * (step + sideways), y + dy * (step + height / 2)), size)


def _find_nearest_gap(is_taken: NDArray[np.bool_], wanted: int, height: int) -> int | None:
    """Return the start of the run of `height` free rows that is nearest to `wanted`, if any."""
    if height > len(is_taken):
        return None
    if not is_taken[wanted : wanted + height].any():
        return wanted
    # A run is free if the count of taken rows is the same at both its ends.
    taken_below = np.cumsum(np.pad(is_taken, (_CLEARANCE + 1, _CLEARANCE)))
    span = height + 2 * _CLEARANCE
    free_starts = np.flatnonzero(taken_below[span:] == taken_below[:-span])
    if not len(free_starts):
        return None
    return int(free_starts[np.abs(free_starts - wanted).argmin()])
