"""The shapes of one label: its words, arrow, box and highlighted cells."""

import math
from collections.abc import Iterator
from dataclasses import dataclass
from fractions import Fraction
from functools import cached_property, lru_cache

import numpy as np
from matplotlib.path import Path

from lifegen.base.geometry import Cell
from lifegen.base.rendered import RGBA
from lifegen.config.schema.labels import Label
from lifegen.draw.canvas.surface import Floats, Mark, Point, arrow, boxes, joined, ring
from lifegen.draw.colours import faded
from lifegen.draw.labels import placement
from lifegen.draw.text import typesetting
from lifegen.life.cells import NO_CELLS, Cells
from lifegen.plan.camera.view import FAR, View
from lifegen.plan.layout.metrics import LINE_HEIGHT
from lifegen.plan.layout.rect import Rect

TINT = 0.45
_SHORTEST_ARROW = 7  # in widths of its shaft
_LONGEST_RETREAT = 4  # cells by which an arrow stops short, to keep out of a crowd


@dataclass(frozen=True, eq=False)
class StyledLabel:
    """A label with its look."""

    label: Label
    crowd: Cells
    face: typesetting.TextStyle
    colour: RGBA

    @property
    def thickness(self) -> float:
        return max(1.0, 0.12 * self.face.size)

    @cached_property
    def borders(self) -> dict[Cell, Cells]:
        """For each side, the highlighted cells that have no other there."""
        cells = self.label.cells or NO_CELLS
        sides = [(-1, 0), (1, 0), (0, -1), (0, 1)]
        return {(x, y): cells - Cells(cells.xs - x, cells.ys - y) for x, y in sides}


class PlacedLabel:
    """An annotation in one view, at one generation, or part of the way to the next."""

    def __init__(
        self, annotation: StyledLabel, plot: Rect, view: View, generation: Fraction | int
    ) -> None:
        self._annotation = annotation
        self._label = annotation.label
        self._plot = plot
        self._view = view
        self._drift = annotation.label.drift(generation)
        # A highlight stays on whole cells.
        self._cell_drift = list(map(math.floor, annotation.label.drift(math.floor(generation))))

    def _pixel(self, x: Fraction | int, y: Fraction | int) -> Point:
        across, up = self._view.to_pixels(x + self._drift[0], y + self._drift[1])
        shrink = max(Fraction(1), max(abs(across), abs(up)) / FAR)
        return self._plot.x + float(across / shrink), self._plot.y + float(up / shrink)

    def _shows(self, point: Point) -> bool:
        plot = self._plot
        return plot.x <= point[0] <= plot.right and plot.y <= point[1] <= plot.top

    @cached_property
    def _crowd(self) -> Floats:
        return self._middles(self._annotation.crowd, *self._drift)

    def _middles(self, cells: Cells, dx: Fraction | int, dy: Fraction | int) -> Floats:
        """Of those that are in view, after a drift."""
        view = self._view
        seen = cells.within(view.window(self._plot).cells.moved(-round(dx), -round(dy)))
        if not seen.box:
            return np.empty((0, 2))
        x0, _, y0, _ = seen.box
        corner = np.array(view.to_pixels(x0 + dx, y0 + dy), float)
        cell_size = np.array(view.size_in_pixels(1, 1), float)
        steps = np.stack([seen.xs - x0, seen.ys - y0], axis=1) * cell_size
        middles: Floats = steps + corner + self._plot[:2]
        return middles

    @cached_property
    def _box(self) -> Rect | None:
        """Around its box or its cells, unless that is out of view."""
        if not self._label.outline:
            return None
        (x0, x1), (y0, y1) = self._label.outline
        dx, dy = self._drift
        return self._view.rect_around((x0 + dx, x1 + dx), (y0 + dy, y1 + dy), self._plot)

    @property
    def _half_cell(self) -> Floats:
        half: Floats = np.maximum(np.array(self._view[2:], float), 2) / 2
        return half

    def highlight_tint(self) -> Iterator[Mark]:
        """Yield the translucent fill of the highlighted cells."""
        if self._label.cells:
            half = self._half_cell
            middles = self._middles(self._label.cells, *self._cell_drift)
            tint = faded(self._annotation.colour, TINT)
            yield boxes(*(middles - half).T, *(middles + half).T), tint

    def highlight_border(self) -> Iterator[Mark]:
        """Yield the line around the highlighted cells, which shows on live cells too."""
        if not self._label.cells:
            return
        half = self._half_cell
        width = min(self._annotation.thickness, half.min() / 2) / 2
        for side, cells in self._annotation.borders.items():
            centres = self._middles(cells, *self._cell_drift) + half * side
            reach = width + half * np.equal(side, 0)
            yield boxes(*(centres - reach).T, *(centres + reach).T), self._annotation.colour

    def outline(self) -> Iterator[Mark]:
        if self._label.box and self._box:
            thickness = round(self._annotation.thickness)
            yield ring(self._box.grown(-(thickness // 3)), thickness), self._annotation.colour

    def room_on(self, board: placement.OccupancyMap) -> Rect | None:
        label = self._label
        if not label.text:
            return None
        size = _extent(label.text, self._annotation.face, self._plot.width, self._plot.height)
        target = label.arrow and self._pixel(*label.arrow)
        if label.at:
            at = self._pixel(*label.at)
            if not self._shows(at):
                return None
            wanted = placement.centred_on(at, size)
            if not (target and self._shows(target) and self._hides(board.fit(wanted), target)):
                return board.take(wanted)
        if target and self._shows(target):
            places = self._places_around(target, size, board)
        elif self._box and not label.arrow:
            box = self._box.grown(math.ceil(1.5 * self._annotation.thickness))
            places = list(placement.beside(box, size))
        else:
            return None
        return board.take(board.best(places, self._crowd, float(self._view.scale)))

    def _places_around(
        self, target: Point, size: tuple[int, int], board: placement.OccupancyMap
    ) -> list[Rect]:
        """Return the places for the words that leave room for an arrow, or else all of them."""
        distance = 2.5 * self._annotation.face.size + 2 * float(self._view.scale)
        places = list(placement.around(target, size, min(distance, 0.25 * min(self._plot[2:]))))
        return [place for place in places if not self._hides(board.fit(place), target)] or places

    def _hides(self, room: Rect, target: Point) -> bool:
        """Say whether words in this room would cover the target, or leave no room for the arrow."""
        x, y = target
        gap_x = max(room.x - x, x - room.right, 0)
        gap_y = max(room.y - y, y - room.top, 0)
        return math.hypot(gap_x, gap_y) < _SHORTEST_ARROW * self._annotation.thickness

    def words(self, room: Rect) -> Path:
        assert self._label.text
        lines, face = _set(self._label.text, self._annotation.face, *self._plot[2:])
        text = joined(typesetting.set_out(lines, face, room))
        at = self._label.at and self._pixel(*self._label.at)
        if len(self._label.text) > 2 or not at:
            return text
        # A digit or a sign belongs in the very middle of its cell.
        is_unmoved = room == placement.centred_on(at, room[2:])
        return typesetting.centred(text, *(at if is_unmoved else middle_of(room)))

    def arrow(self, room: Rect | None, backing: RGBA) -> Iterator[Mark]:
        label = self._label
        tail = middle_of(room) if room else label.at and not label.text and self._pixel(*label.at)
        if not (label.arrow and tail):
            return
        start, target = np.array([tail, self._pixel(*label.arrow)])
        length = math.dist(start, target)
        way = (target - start) / max(length, 1e-9)
        leaves = (
            float(np.min(np.divide(room[2:], 2) / np.maximum(np.abs(way), 1e-9))) if room else 0
        )
        thickness = self._annotation.thickness
        ends = length - self._retreat(
            target, way, most=length - leaves - _SHORTEST_ARROW * thickness
        )
        if ends - leaves >= 2 * thickness:
            first, last = (tuple(start + way * distance) for distance in (leaves, ends))
            yield arrow(first, last, thickness, halo=thickness / 2), backing
            yield arrow(first, last, thickness), self._annotation.colour

    def _retreat(self, target: Floats, way: Floats, most: float) -> float:
        """How far short an arrow stops, so as to cover none of the cells that it points at."""
        pitch = float(self._view.scale)
        is_close_up = pitch > 3 * self._annotation.face.size  # Then it means just the one cell.
        crowd = self._crowd - target
        near = crowd[
            np.abs(crowd).max(axis=1) <= pitch * (0.5 if is_close_up else 1.5 + _LONGEST_RETREAT)
        ]
        steps = np.arange(0, _LONGEST_RETREAT + 1, 1 / 8) * pitch
        gaps = np.abs(near[:, None] + steps[:, None] * way).max(axis=2) - pitch / 2
        slack = pitch / 2 * any(speed % 1 for speed in self._label.track)  # Cells move in jumps.
        is_blocked = (gaps < slack + min(2 * self._annotation.thickness, pitch / 2)).any(axis=0)
        retreat = float(steps[is_blocked].max(initial=0))
        if retreat > _LONGEST_RETREAT * pitch:  # The crowd goes on, so only its first gap is used.
            retreat = float(steps[is_blocked.argmin()])
        return max(0.0, min(retreat, most))


def middle_of(room: Rect) -> Point:
    return room.x + room.width / 2, room.y + room.height / 2


@lru_cache(maxsize=4096)
def _set(
    text: str, face: typesetting.TextStyle, width: int, height: int
) -> tuple[list[str], typesetting.TextStyle]:
    most = Rect(0, 0, max(1, round(0.8 * width)), max(1, height // 3))
    return typesetting.fitted(text, most, face)


def _extent(text: str, face: typesetting.TextStyle, width: int, height: int) -> tuple[int, int]:
    """Of the words and their backing, in a plot of this size."""
    lines, face = _set(text, face, width, height)
    across = max(map(face.width_of, lines)) + 0.7 * face.size
    return math.ceil(across), math.ceil(len(lines) * LINE_HEIGHT * face.size)
