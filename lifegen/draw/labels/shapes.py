"""Makes the shapes of one label: its text, arrow, box and highlighted cells.

A label gives its places in cell coordinates, and may drift with the generations to follow a
spaceship. Its obstacles are the live cells near it, which its text and arrow try not to cover.
"""

import math
from collections.abc import Iterator
from dataclasses import dataclass
from fractions import Fraction
from functools import cached_property, lru_cache

import numpy as np
from matplotlib.path import Path

from lifegen.base.rendered import RGBA
from lifegen.config.schema.labels import Label
from lifegen.draw import typesetting
from lifegen.draw.canvas import paths
from lifegen.draw.canvas.paths import FilledPath, Floats, Point
from lifegen.draw.cells.transform import BoxOutline
from lifegen.draw.colours import scale_opacity
from lifegen.draw.labels import placement
from lifegen.draw.labels.placement import OccupancyMap, Size
from lifegen.draw.typesetting import TextStyle
from lifegen.life.cells import NO_CELLS, Cells
from lifegen.plan.annotations.model import PlannedLabel
from lifegen.plan.camera.view import FAR, Lattice, View
from lifegen.plan.layout.metrics import LINE_HEIGHT, Rect

_TINT_OPACITY = 0.45
_LINE_WIDTH = 0.12  # ems
_TEXT_PADDING = 0.7  # ems, for both sides together
_WIDEST_TEXT = 0.8  # a share of the plot's width
_LONGEST_SYMBOL = 2  # characters
_SHORTEST_ARROW = 7  # in widths of its shaft
_LONGEST_SETBACK = 4  # cells by which an arrow stops short, to keep off the obstacles


@dataclass(frozen=True, eq=False)
class StyledLabel:
    """Holds a label, and all that is needed to draw it in any frame."""

    planned: PlannedLabel
    text_style: TextStyle
    colour: RGBA
    lattice: Lattice

    @property
    def label(self) -> Label:
        return self.planned.label

    @property
    def line_width(self) -> float:
        return max(1.0, _LINE_WIDTH * self.text_style.size)

    @property
    def tint(self) -> RGBA:
        """The translucent colour that fills its highlighted cells."""
        return scale_opacity(self.colour, _TINT_OPACITY)

    @cached_property
    def edge_cells(self) -> list[Cells]:
        """For each side of a cell, the highlighted cells with no other next to them there."""
        cells = self.label.cells or NO_CELLS
        return [cells - Cells(cells.xs - dx, cells.ys - dy) for dx, dy in self.lattice.neighbours]


class PlacedLabel:
    """Makes a label's shapes for one view, at one generation or part of the way to the next.

    A method that yields shapes yields none if the label lacks that part.
    """

    def __init__(
        self, styled: StyledLabel, plot: Rect, view: View, generation: Fraction | int
    ) -> None:
        self._styled = styled
        self._label = styled.label
        self._plot = plot
        self._view = view
        self._drift = styled.planned.drift(generation)
        # A highlight stays on whole cells.
        self._highlight_drift = list(map(math.floor, styled.planned.drift(math.floor(generation))))

    def make_highlight_tint(self) -> Iterator[FilledPath]:
        """Yield the translucent fill of the highlighted cells."""
        if not self._label.cells:
            return
        centres = self._find_visible_centres(self._label.cells, *self._highlight_drift)
        yield FilledPath(paths.make_polygons(centres[:, None] + self._polygon), self._styled.tint)

    def make_highlight_border(self) -> Iterator[FilledPath]:
        """Yield the line around the highlighted cells, which shows on live cells too."""
        if not self._label.cells:
            return
        corners = self._polygon
        thickness = min(self._styled.line_width, self._cell_size.min() / 4)
        mitre = thickness / 2 * math.tan(math.pi / len(corners))
        sides = zip(corners, np.roll(corners, -1, axis=0), self._styled.edge_cells, strict=True)
        for start, end, cells in sides:
            centres = self._find_visible_centres(cells, *self._highlight_drift)
            lines = paths.make_lines(centres + start, centres + end, thickness, overhang=mitre)
            yield FilledPath(lines, self._styled.colour)

    def outline_marked_area(self) -> Iterator[Path]:
        """Yield paths that cover the label's `box` and its `cells`."""
        yield from (tint.path for tint in self.make_highlight_tint())
        if outline := self._outline_box():
            yield paths.make_polygons(outline.corners[None])

    def make_box(self, share: float) -> Iterator[FilledPath]:
        """Yield the line around the label's `box`, or this share of it."""
        if outline := self._outline_box():
            thickness = round(self._styled.line_width)
            border = outline.make_border(thickness, inset=thickness // 3, share=share)
            yield FilledPath(border, self._styled.colour)

    def reserve_text_box(self, occupancy: OccupancyMap) -> Rect | None:
        """Choose and take a place for the text, or return None if no text is to be shown.

        The text goes at the label's `at`, unless it would hide what the arrow points at there.
        Otherwise it goes near the arrow's tip, or with no arrow, beside the label's box or cells.
        """
        label = self._label
        if not label.text:
            return None
        size = _measure_text_box(label.text, self._styled.text_style, self._plot)
        target = self._to_pixels_if_visible(*label.arrow) if label.arrow else None
        if label.at:
            centre = self._to_pixels_if_visible(*label.at)
            if not centre:
                return None
            wanted = placement.centre_box_on(centre, size)
            if not (target and self._is_too_close(occupancy.move_inside(wanted), target)):
                return occupancy.reserve(wanted)
        if target:
            candidates = self._list_boxes_around(target, size, occupancy)
        elif self._marked_rect and not label.arrow:
            with_margin = self._marked_rect.grown(math.ceil(1.5 * self._styled.line_width))
            candidates = list(placement.list_boxes_beside(with_margin, size))
        else:
            return None
        best = occupancy.choose_best(candidates, self._obstacle_centres, float(self._view.scale))
        return occupancy.reserve(best)

    def make_text(self, box: Rect) -> FilledPath:
        """Return the outline of the text, in the box that `reserve_text_box` gave."""
        label = self._label
        assert label.text
        lines, text_style = _fit_label_text(label.text, self._styled.text_style, self._plot)
        text = paths.join_paths(typesetting.outline_lines(lines, text_style, box))
        if label.at and len(label.text) <= _LONGEST_SYMBOL:
            # A digit or a sign belongs in the very middle of its cell.
            at = self._to_pixels(*label.at)
            is_unmoved = box == placement.centre_box_on(at, (box.width, box.height))
            centre = at if is_unmoved else placement.centre_of(box)
            text = typesetting.centre_outline(text, *centre)
        return FilledPath(text, self._styled.colour)

    def make_arrow(
        self, text_box: Rect | None, halo_colour: RGBA, share: float
    ) -> Iterator[FilledPath]:
        """Yield a halo and then the arrow, which starts at the text's box or else at `at`.

        It reaches this share of the way to its target.
        """
        label = self._label
        if not label.arrow:
            return
        if text_box:
            source = placement.centre_of(text_box)
        elif label.at and not label.text:
            source = self._to_pixels(*label.at)
        else:
            return
        origin, target = np.array([source, self._to_pixels(*label.arrow)])
        length = math.dist(origin, target)
        direction = (target - origin) / max(length, 1e-9)
        line_width = self._styled.line_width
        # These two are distances from the origin.
        start = _measure_distance_to_edge(text_box, direction) if text_box else 0
        spare_length = length - start - _SHORTEST_ARROW * line_width
        end = length - max(0.0, min(self._measure_setback(target, direction), spare_length))
        end -= (1 - share) * (end - start)
        if end - start >= 2 * line_width:
            tail = tuple(origin + direction * start)
            tip = tuple(origin + direction * end)
            halo = paths.make_arrow(tail, tip, line_width, halo=line_width / 2)
            yield FilledPath(halo, halo_colour)
            yield FilledPath(paths.make_arrow(tail, tip, line_width), self._styled.colour)

    def _measure_setback(self, target: Floats, direction: Floats) -> float:
        """Return how many pixels short an arrow should stop, to cover no cell that it points at."""
        cell_size = float(self._view.scale)
        # In a close-up, an arrow means just the one cell.
        is_close_up = cell_size > 3 * self._styled.text_style.size
        reach = cell_size * (0.5 if is_close_up else 1.5 + _LONGEST_SETBACK)
        offsets = self._obstacle_centres - target
        nearby = offsets[np.abs(offsets).max(axis=1) <= reach]
        setbacks = np.arange(0, _LONGEST_SETBACK + 1, 1 / 8) * cell_size
        # This is the gap between each nearby cell and the tip, for each setback.
        gaps = np.abs(nearby[:, None] + setbacks[:, None] * direction).max(axis=2) - cell_size / 2
        least_gap = min(2 * self._styled.line_width, cell_size / 2)
        # Where the label glides and the cells jump, it needs more room.
        if any(speed % 1 for speed in self._styled.planned.track):
            least_gap += cell_size / 2
        is_blocked = (gaps < least_gap).any(axis=0)
        setback = float(setbacks[is_blocked].max(initial=0))
        if setback > _LONGEST_SETBACK * cell_size:  # The cells go on, so stop in their first gap.
            return float(setbacks[is_blocked.argmin()])
        return setback

    def _list_boxes_around(self, target: Point, size: Size, occupancy: OccupancyMap) -> list[Rect]:
        """Return the places for the text that leave space for an arrow, or else all of them."""
        distance = 2.5 * self._styled.text_style.size + 2 * float(self._view.scale)
        furthest = 0.25 * min(self._plot.width, self._plot.height)
        boxes = list(placement.list_boxes_around(target, size, min(distance, furthest)))
        clear = [box for box in boxes if not self._is_too_close(occupancy.move_inside(box), target)]
        return clear or boxes

    def _is_too_close(self, text_box: Rect, target: Point) -> bool:
        """Return whether text in this box would cover the target or leave no space for an arrow."""
        x, y = target
        gap_x = max(text_box.x - x, x - text_box.right, 0)
        gap_y = max(text_box.y - y, y - text_box.top, 0)
        return math.hypot(gap_x, gap_y) < _SHORTEST_ARROW * self._styled.line_width

    def _to_pixels(self, x: Fraction | int, y: Fraction | int) -> Point:
        """Return where one of the label's places is in the picture, after the drift.

        A point that is very far out of view is brought nearer, in the same direction.
        """
        plot_x, plot_y = self._view.to_pixels(x + self._drift[0], y + self._drift[1])
        shrink = max(Fraction(1), max(abs(plot_x), abs(plot_y)) / FAR)
        return self._plot.x + float(plot_x / shrink), self._plot.y + float(plot_y / shrink)

    def _to_pixels_if_visible(self, x: Fraction | int, y: Fraction | int) -> Point | None:
        plot = self._plot
        pixel_x, pixel_y = self._to_pixels(x, y)
        is_visible = plot.x <= pixel_x <= plot.right and plot.y <= pixel_y <= plot.top
        return (pixel_x, pixel_y) if is_visible else None

    def _find_visible_centres(self, cells: Cells, dx: Fraction | int, dy: Fraction | int) -> Floats:
        """Return the centres, in pixels, of the cells that are in view once moved by (dx, dy)."""
        view = self._view
        visible = cells.within(view.window(self._plot).cells.moved(-round(dx), -round(dy)))
        if not visible.box:
            return np.empty((0, 2))
        # Counting from a nearby corner keeps floats exact, however far the cells are from (0, 0).
        x0, _, y0, _ = visible.box
        corner = np.array(view.to_pixels(x0 + dx, y0 + dy), float)
        cell_size = np.array(view.size_in_pixels(1, 1), float)
        rows = visible.ys - y0
        columns = visible.xs - x0 + float(view.lattice.slant) * rows
        offsets = np.stack([columns, rows], axis=1) * cell_size
        centres: Floats = offsets + corner + (self._plot.x, self._plot.y)
        return centres

    @cached_property
    def _obstacle_centres(self) -> Floats:
        return self._find_visible_centres(self._styled.planned.obstacles, *self._drift)

    @cached_property
    def _marked_rect(self) -> Rect | None:
        """The rectangle around the label's box or else its cells, if that is in view."""
        if not self._label.outline:
            return None
        (x0, x1), (y0, y1) = self._label.outline
        dx, dy = self._drift
        return self._view.rect_around((x0 + dx, x1 + dx), (y0 + dy, y1 + dy), self._plot)

    def _outline_box(self) -> BoxOutline | None:
        """Return the outline of the label's `box`, if it has one in view."""
        if not (self._label.box and self._marked_rect):
            return None
        (x0, x1), (y0, y1) = self._label.box
        dx, dy = self._drift
        return BoxOutline.of(self._view, (x0 + dx, x1 + dx), (y0 + dy, y1 + dy), self._plot)

    @property
    def _polygon(self) -> Floats:
        """The corners of a highlighted cell, in pixels from its centre."""
        return self._cell_size * self._view.lattice.polygon

    @property
    def _cell_size(self) -> Floats:
        """The width and height of a highlighted cell, which is at least two pixels across."""
        return np.array(self._view.size_in_pixels(1, 1), float).clip(min=2)


def _measure_distance_to_edge(box: Rect, direction: Floats) -> float:
    """Return how far it is from a box's centre to its edge, along a unit vector."""
    half_size = np.divide((box.width, box.height), 2)
    return float(np.min(half_size / np.maximum(np.abs(direction), 1e-9)))


@lru_cache(maxsize=4096)
def _fit_label_text(text: str, text_style: TextStyle, plot: Rect) -> tuple[list[str], TextStyle]:
    """Wrap and shrink a text, to most of the plot's width and a third of its height at most."""
    largest = Rect(0, 0, max(1, round(_WIDEST_TEXT * plot.width)), max(1, plot.height // 3))
    return typesetting.fit_text(text, largest, text_style)


def _measure_text_box(text: str, text_style: TextStyle, plot: Rect) -> Size:
    """Return the size of the box behind a label's text."""
    lines, text_style = _fit_label_text(text, text_style, plot)
    width = max(map(text_style.width_of, lines)) + _TEXT_PADDING * text_style.size
    return math.ceil(width), math.ceil(len(lines) * LINE_HEIGHT * text_style.size)
