"""Lays out a scene's panels in a grid, with titles, a legend and arrows around them.

A scene without `panels` is a grid of one, whose only panel has the whole picture. Its title and its
margins are then the panel's own.
"""

import math
import statistics
from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from fractions import Fraction
from itertools import pairwise
from typing import NamedTuple

from lifegen.base import limits
from lifegen.base.errors import InputError, Problem
from lifegen.base.units import divide_rounding_up
from lifegen.config.schema.size import (
    OneSide,
    PictureSize,
    apply_given_side,
    find_largest_picture,
    list_given_sides,
)
from lifegen.config.spec import SceneSpec
from lifegen.plan.annotations.model import Slot
from lifegen.plan.layout.context import LayoutContext, SubtitleStrip, TextSample, sample_titles
from lifegen.plan.layout.metrics import (
    EDGE_TITLE_SHRINK,
    LINE_HEIGHT,
    PHONE_BOTTOM,
    SAFE_MARGIN,
    TITLE_SCALE,
    Metrics,
    Rect,
    choose_metrics,
    is_portrait,
)
from lifegen.plan.layout.panel import Layout, Margins, Shape, measure_legend, place_plot

_LONGEST_STRIP = 6.5  # a single row's width over its height
_BEST_GRID_SHAPE = 1.5  # the same, for several rows
_WIDEST_DIAGRAM = 24  # cells; more are hard to make out in such a row
_SMALLEST_PLOT = 4  # pixels
_LEAST_SCALE_TO_ROUND = 8  # pixels a cell, from which giving up the fraction costs little
_THICKEST_EDGE = 0.2  # the share of the picture that the titles of rows or columns may take
_MOST_ROUNDS = 20  # of sizing a picture


class PanelArrow(NamedTuple):
    """Describes the arrow from one panel to the next."""

    room: Rect  # the gap between the two
    is_downward: bool
    generations: int  # from the one to the other


class Page(NamedTuple):
    """Describes a scene's whole picture, apart from its panels."""

    width: int
    height: int
    metrics: Metrics
    boxes: Mapping[Slot, Rect]  # for a card, subtitles, and the title and legend of all panels
    arrows: tuple[PanelArrow, ...] = ()
    subtitle_font: float = 0  # the size of the subtitles' text
    columns: int = 1
    has_room_for_outlines: bool = False  # all round each plot
    column_titles: tuple[Rect, ...] = ()
    row_titles: tuple[Rect, ...] = ()  # Their words read downwards.
    legends: tuple[tuple[int, Rect], ...] = ()  # the index of a panel that shares each, and its box

    def with_subtitles(self, strip: SubtitleStrip | None) -> "Page":
        """Return the page with a box for subtitles, if the film draws any."""
        if not strip:
            return self
        picture = self.width, self.height
        boxes = {**self.boxes, Slot.SUBTITLE: strip.box_in(picture)}
        return self._replace(boxes=boxes, subtitle_font=strip.font_in(picture))


@dataclass(frozen=True)
class GridRequest:
    """Holds all that decides how a scene's panels are laid out, apart from the picture's size."""

    scene: SceneSpec
    context: LayoutContext
    shapes: Sequence[Shape]  # of each panel's plot
    starts: Sequence[int]  # each panel's first generation
    tick_length: int

    @property
    def typical_shape(self) -> Shape:
        """A shape of width 1 that suits most of the panels."""
        aspect = statistics.median_low(shape.height / shape.width for shape in self.shapes)
        return Shape(Fraction(1), aspect, all(shape.is_flexible for shape in self.shapes))

    @property
    def common_width_in_cells(self) -> Fraction | None:
        """How many cells every plot is across, if all agree and they need not tile the picture."""
        first, *others = self.shapes
        is_common = first.width > 1 and all(shape == first for shape in others)
        may_shrink = self.scene.is_grid and self.scene.arrangement.gap != 0
        return first.width if is_common and may_shrink else None


def lay_out_grid(request: GridRequest, size: PictureSize) -> tuple[Page, list[Layout]]:
    """Try each possible number of columns, and return the page and the panels of the best."""
    count = len(request.shapes)
    given = request.scene.arrangement.columns
    choices = [min(count, given)] if given else range(count, 0, -1)
    grids = [_make_grid(request, size, columns) for columns in choices]
    possible = [grid for grid in grids if count == 1 or grid.shorter_plot_side >= _SMALLEST_PLOT]
    if not possible:
        width, height = grids[0].picture
        cause = (
            f"panels: {count} do not fit in a picture of {width}×{height}; "
            "raise output.size, or drop some of the gap and text"
        )
        raise InputError(Problem(cause, request.scene.place_of("panels")))
    if isinstance(size, tuple):
        best = max(possible, key=lambda grid: grid.shorter_plot_side * grid.fullness**0.5)
    else:
        best = min(possible, key=_awkwardness)
    return best.place_panels()


def _awkwardness(grid: "_Grid") -> float:
    """Score a grid. A short sequence is best in one row, and all else in a full, wide grid."""
    request = grid.request
    are_diagrams = all(1 < shape.width <= _WIDEST_DIAGRAM for shape in request.shapes)
    is_sequence = request.scene.arrangement.arrows or (
        are_diagrams and len(set(request.starts)) > 1
    )
    is_short = grid.columns / request.typical_shape.height <= _LONGEST_STRIP
    if grid.rows == 1 and is_short and is_sequence:
        return -1
    width, height = grid.picture
    return abs(math.log(width / height / _BEST_GRID_SHAPE)) + 4 * (1 - grid.fullness)


def _make_grid(request: GridRequest, size: PictureSize, columns: int) -> "_Grid":
    """Return the grid with this many columns. If `size` is only one side, choose the other."""
    if isinstance(size, tuple):
        return _Grid(request, columns, size)
    # The other side depends on the text and gaps, which depend on the other side.
    (given_side,) = list_given_sides(size)
    picture = (given_side, given_side)
    tried: dict[tuple[int, int], _Grid] = {}
    while picture not in tried and len(tried) < _MOST_ROUNDS:
        grid = tried[picture] = _Grid(request, columns, picture)
        picture = grid.fit_picture(size)
    # A line of text may wrap at one size and not at the next, so that the sizes go round in a
    # circle. Each grid is right for its own picture, so the one with the largest plots is taken.
    circle = list(tried)[list(tried).index(picture) :] if picture in tried else [grid.picture]
    return max((tried[each] for each in circle), key=lambda grid: grid.shorter_plot_side)


class _Grid:
    """Holds the gaps, margins and text sizes of panels in so many columns, in a picture."""

    # The room that the page takes for itself:
    _gap_x = _gap_y = 0
    _margin_x = _margin_y = _margin_below = 0
    _title = _title_and_gap = 0
    _column_titles = _row_titles = _legend = 0  # each with the gap between it and the panels
    _text_gap = 0

    def __init__(self, request: GridRequest, columns: int, picture: tuple[int, int]) -> None:
        self.request = request
        self.columns = columns
        self.rows = divide_rounding_up(len(request.shapes), columns)
        self.fullness = len(request.shapes) / (self.rows * columns)  # below 1 if a row is short
        self.picture = picture
        self._is_grid = request.scene.is_grid
        self._metrics = self._choose_metrics()
        if self._is_grid:
            font = self._metrics.font * float(request.scene.style.text_size)
            self._choose_gaps(font)
            self._choose_outer_margins(font)
            self._choose_title_height(font)
            self._choose_edges(font)
        width, height = self._room_for_a_panel(picture)
        room = max(1, width), max(1, height)
        shared_metrics = self._metrics if self._is_grid else None
        self._margins = Margins(request.context, room, request.tick_length, shared_metrics)

    def _choose_metrics(self) -> Metrics:
        """Size the text by the picture's longer side, unless the panels are too small for that."""
        dpi = self.request.context.dpi
        font, line = choose_metrics(self.picture, dpi, least_side=0.62 * max(self.picture))
        largest = self.picture[0] / self.columns / (4 if dpi else 7)
        return Metrics(min(font, largest), line)

    def _choose_gaps(self, font: float) -> None:
        arrangement = self.request.scene.arrangement
        self._gap_x = self._gap_y = round(font)
        if arrangement.arrows:  # Each needs room for its number.
            numbers = [f"{later - start:,}" for start, later in pairwise(self.request.starts)]
            digits = max(map(len, numbers), default=1)
            self._gap_x = round(max(2.6, 0.6 * digits + 1) * font)
            if self.columns == 1:
                self._gap_y = round(2.6 * font)
        if arrangement.gap is not None:
            self._gap_x = self._gap_y = round(arrangement.gap * min(self.picture))

    def _choose_outer_margins(self, font: float) -> None:
        request = self.request
        has_text = any(
            style.has_text_outside_plot for style in [request.scene.style, *request.context.styles]
        )
        arrangement = request.scene.arrangement
        has_text = has_text or bool(arrangement.row_titles or arrangement.column_titles)
        margin = round(request.scene.style.margin * min(self.picture))
        if has_text:
            margin = max(margin, round(0.6 * font))
        self._margin_x = self._margin_y = margin
        if has_text and request.context.has_fixed_text_layout:
            self._margin_x = max(margin, math.ceil(SAFE_MARGIN * self.picture[0]))
            self._margin_y = max(margin, math.ceil(SAFE_MARGIN * self.picture[1]))
            if request.scene.style.overlay and is_portrait(self.picture):
                self._margin_y = max(margin, math.ceil(PHONE_BOTTOM * self.picture[1]))
        subtitle_rows = request.context.subtitle_rows_in(self.picture)
        self._margin_below = subtitle_rows + round(0.5 * font) if subtitle_rows else self._margin_y

    def _choose_title_height(self, font: float) -> None:
        style = self.request.scene.style
        if style.title:
            width = self.picture[0] - 2 * self._margin_x
            lines = max(
                self.request.context.lines_for(sample, TITLE_SCALE * font, width)
                for sample in sample_titles(style)
            )
            self._title = round(lines * LINE_HEIGHT * TITLE_SCALE * font)
            self._title_and_gap = self._title + round(0.5 * font)

    def _choose_edges(self, font: float) -> None:
        """Make room for a single legend, and for the titles of columns and rows."""
        context, scene = self.request.context, self.request.scene
        self._text_gap = round(0.3 * font)
        width = self.picture[0] - 2 * self._margin_x
        if context.has_one_legend and (legend := measure_legend(context, font, width)):
            self._legend = legend + 2 * self._text_gap

        def measure(titles: Sequence[str], length: float, side: int) -> int:
            samples = (
                TextSample(text, scene.style.font, False, scene.style.math) for text in titles
            )
            size = EDGE_TITLE_SHRINK * font
            lines = max(
                (context.lines_for(each, size, max(1, length)) for each in samples), default=0
            )
            thickness = min(lines * LINE_HEIGHT * font, _THICKEST_EDGE * side)
            return lines and math.ceil(thickness) + self._text_gap

        # Each edge shortens the titles on the other, so they are measured twice.
        columns, rows = scene.arrangement.column_titles, scene.arrangement.row_titles
        for _ in range(2):
            width, height = self._room_for_a_panel(self.picture)
            self._column_titles = measure(columns, width, self.picture[1])
            self._row_titles = measure(rows, height, self.picture[0])

    def fit_picture(self, size: int | OneSide) -> tuple[int, int]:
        """Return the size of a picture that has the given side, and just holds the panels."""
        largest = find_largest_picture(size)
        sides = self._size_with_panels_of(self._largest_panel_in(largest))
        shortest = limits.SMALLEST_PICTURE_SIDE
        if not self._is_grid:
            if self._margins.has_text or self._margins.subtitle_rows:
                shortest = min(largest) // 3  # Text needs room, however thin the plot is.
            if self.request.typical_shape.is_flexible:
                sides = sides[0] + sides[0] % 2, sides[1] + sides[1] % 2  # Video needs even sides.
        width, height = (
            min(most, max(shortest, side)) for side, most in zip(sides, largest, strict=True)
        )
        return apply_given_side((width, height), size)

    def _size_with_panels_of(self, panel: tuple[int, int]) -> tuple[int, int]:
        """Return the size of a picture that just holds panels of this size."""
        width = self.columns * (panel[0] + self._gap_x) - self._gap_x + self._row_titles
        height = self.rows * (panel[1] + self._gap_y) - self._gap_y + self._title_and_gap
        height += self._column_titles + self._legend
        return width + 2 * self._margin_x, height + self._margin_y + self._margin_below

    def _room_for_a_panel(self, picture: tuple[int, int]) -> tuple[int, int]:
        used_width, used_height = self._size_with_panels_of((0, 0))
        return (picture[0] - used_width) // self.columns, (picture[1] - used_height) // self.rows

    def _largest_plot_in(self, picture: tuple[int, int]) -> tuple[int, int]:
        room_width, room_height = self._room_for_a_panel(picture)
        aspect = self.request.typical_shape.height
        width = min(
            Fraction(room_width - self._margins.horizontal),
            (room_height - self._margins.vertical) / aspect,
        )
        cells = self.request.common_width_in_cells
        if cells and width > _LEAST_SCALE_TO_ROUND * cells:
            width -= width % cells  # A whole number of pixels keeps all cells alike.
        return round(width), round(width * aspect)

    @property
    def shorter_plot_side(self) -> int:
        return min(self._largest_plot_in(self.picture))

    def _largest_panel_in(self, picture: tuple[int, int]) -> tuple[int, int]:
        """Return the size of the largest panel whose plot has the typical shape."""
        width, height = self._largest_plot_in(picture)
        return width + self._margins.horizontal, height + self._margins.vertical

    def place_panels(self) -> tuple[Page, list[Layout]]:
        """Return the page and each panel's layout, with the whole grid centred in the picture."""
        width, height = self.picture
        if self.request.typical_shape.is_flexible or not self._is_grid:
            panel = self._room_for_a_panel(self.picture)
        else:
            panel = self._largest_panel_in(self.picture)
        used_width, used_height = self._size_with_panels_of(panel)
        left = self._margin_x + (width - used_width) // 2
        top = height - self._margin_y - (height - used_height) // 2
        top_of_panels = top - self._title_and_gap - self._column_titles
        layouts = []
        for index, shape in enumerate(self.request.shapes):
            row, column = divmod(index, self.columns)
            x = left + column * (panel[0] + self._gap_x)
            y = top_of_panels - row * (panel[1] + self._gap_y) - panel[1]
            layouts.append(place_plot(Rect(x, y, *panel), self.picture, self._margins, shape))
        arrows = self._place_arrows(layouts) if self.request.scene.arrangement.arrows else ()
        boxes = self._place_title(top)
        if self._legend:
            room = width - 2 * self._margin_x, self._legend - 2 * self._text_gap
            boxes[Slot.LEGEND] = Rect(self._margin_x, layouts[-1].area.y - self._legend, *room)
        page = Page(width, height, self._metrics, boxes, arrows, columns=self.columns)
        spare = min(self._gap_x // 2, self._margin_x)
        page = page._replace(has_room_for_outlines=spare > self._metrics.line)
        page = self._place_edge_titles(page, layouts)
        return page.with_subtitles(self.request.context.subtitles), layouts

    def _place_title(self, top_of_grid: int) -> dict[Slot, Rect]:
        if not self._title:
            return {}
        width, height = self.picture
        top = height - self._margin_y if self.request.context.has_fixed_text_layout else top_of_grid
        box = Rect(self._margin_x, top - self._title, width - 2 * self._margin_x, self._title)
        return {Slot.TITLE: box}

    def _place_edge_titles(self, page: Page, layouts: list[Layout]) -> Page:
        """Return the page with a box above each column and right of each row, if they have titles.

        Each box is centred on its plot, and is no longer than the panel.
        """
        gap = self._text_gap
        above, beside = [], []
        for layout in layouts[: self.columns] if self._column_titles else ():
            area, plot = layout.area, layout.plot
            spare = min(plot.x - area.x, area.right - plot.right)
            size = plot.width + 2 * spare, self._column_titles - gap
            above.append(Rect(plot.x - spare, area.top + gap, *size))
        for layout in layouts[:: self.columns] if self._row_titles else ():
            area, plot = layout.area, layout.plot
            spare = min(plot.y - area.y, area.top - plot.top)
            size = self._row_titles - gap, plot.height + 2 * spare
            beside.append(Rect(layouts[self.columns - 1].area.right + gap, plot.y - spare, *size))
        return page._replace(column_titles=tuple(above), row_titles=tuple(beside))

    def _place_arrows(self, layouts: list[Layout]) -> tuple[PanelArrow, ...]:
        arrows = []
        for index, (start, later) in enumerate(pairwise(self.request.starts)):
            area = layouts[index].area
            plot = layouts[index].plot
            is_end_of_row = (index + 1) % self.columns == 0
            if self.columns == 1:
                below = Rect(plot.x, area.y - self._gap_y, plot.width, self._gap_y)
                arrows.append(PanelArrow(below, is_downward=True, generations=later - start))
            elif not is_end_of_row:  # There, an arrow would have no panel to point at.
                beside = Rect(area.right, plot.y, self._gap_x, plot.height)
                arrows.append(PanelArrow(beside, is_downward=False, generations=later - start))
        return tuple(arrows)
