"""Several panels in one picture: their rows and columns, the title above, the arrows between."""

import math
import statistics
from collections.abc import Sequence
from dataclasses import dataclass
from fractions import Fraction
from itertools import pairwise
from typing import NamedTuple

from lifegen.base import limits
from lifegen.base.errors import InputError
from lifegen.config.schema.settings import Arrangement
from lifegen.config.schema.size import PictureSize
from lifegen.config.schema.style import Style
from lifegen.plan.layout import (
    LINE_HEIGHT,
    SAFE_MARGIN,
    TITLE_SCALE,
    Company,
    Layout,
    Metrics,
    Rect,
    Shape,
    Trim,
    lines_in,
    metrics_for,
    place,
)

_LONGEST_STRIP = 6.5  # a single row's width over its height
_PLEASING = 1.5  # the same, for several rows
_SMALLEST_PLOT = 4  # pixels
_CRISP = 8  # pixels a cell, from which giving up the fraction costs little


class Link(NamedTuple):
    """An arrow from one panel to the next, in the room between them."""

    room: Rect
    is_downward: bool
    generations: int


class Page(NamedTuple):
    """What a scene shows outside its panels."""

    metrics: Metrics
    title: Rect | None = None
    links: tuple[Link, ...] = ()


@dataclass(frozen=True)
class Sheet:
    """What is asked of a page."""

    style: Style
    arrangement: Arrangement
    company: Company
    shapes: Sequence[Shape]
    starts: Sequence[int]
    tick_length: int

    @property
    def shape(self) -> Shape:
        """One that suits most of the panels."""
        tallness = statistics.median_low(shape.height / shape.width for shape in self.shapes)
        return Shape(Fraction(1), tallness, all(shape.is_loose for shape in self.shapes))

    @property
    def cells_across(self) -> Fraction | None:
        """If all show the same number, and need not meet edge to edge."""
        first, *others = self.shapes
        is_common = first.width > 1 and all(shape == first for shape in others)
        return first.width if is_common and self.arrangement.gap != 0 else None


def arranged(sheet: Sheet, size: PictureSize) -> tuple[Page, list[Layout]]:
    count = len(sheet.shapes)
    choices = [min(count, sheet.arrangement.columns)] if sheet.arrangement.columns else None
    grids = [_grid_for(sheet, size, columns) for columns in choices or range(count, 0, -1)]
    possible = [grid for grid in grids if grid.plot_side >= _SMALLEST_PLOT]
    if not possible:
        width, height = grids[0].picture
        raise InputError(
            f"panels: {count} do not fit in a picture of {width}×{height}; "
            "raise output.size, or drop some of the gap and text"
        )
    if isinstance(size, tuple):
        return max(possible, key=lambda grid: grid.plot_side * grid.fullness**0.5).page()
    return min(possible, key=_awkwardness).page()


def _awkwardness(grid: "_Grid") -> float:
    """A strip is best, if it is not too long. Then a full grid that is somewhat wide."""
    wideness = grid.picture[0] / grid.picture[1]
    if grid.rows == 1 and grid.columns / grid.sheet.shape.height <= _LONGEST_STRIP:
        return -1
    return abs(math.log(wideness / _PLEASING)) + 4 * (1 - grid.fullness)


def _grid_for(sheet: Sheet, size: PictureSize, columns: int) -> "_Grid":
    if isinstance(size, tuple):
        return _Grid(sheet, columns, size)
    # The shorter side depends on the text and gaps, which depend on the shorter side.
    picture = (size, size)
    for _ in range(5):
        grid = _Grid(sheet, columns, picture)
        sides = grid.extent(grid.cell_in((size, size), may_fill=False))
        width, height = (min(size, max(limits.SMALLEST_PICTURE_SIDE, side)) for side in sides)
        picture = (size, height) if width >= height else (width, size)
    grid.picture = picture
    return grid


class _Grid:
    def __init__(self, sheet: Sheet, columns: int, picture: tuple[int, int]) -> None:
        self.sheet = sheet
        self.columns = columns
        self.rows = -(-len(sheet.shapes) // columns)
        self.fullness = len(sheet.shapes) / (self.rows * columns)
        self.picture = picture
        self.metrics = self._metrics()
        font = self.metrics.font * float(sheet.style.text_size)
        self._choose_gaps(font)
        self._choose_margins(font)
        self._trim = self._trim_of(self._room_for_a_cell(picture))

    def _metrics(self) -> Metrics:
        """A strip's text is as large as its length suggests, unless its panels are too small."""
        dpi = self.sheet.company.dpi
        font, line = metrics_for(self.picture, dpi, least_reference=0.62 * max(self.picture))
        most = self.picture[0] / self.columns / (4 if dpi else 7)
        return Metrics(min(font, most), line)

    def _choose_gaps(self, font: float) -> None:
        arrangement = self.sheet.arrangement
        usual = round(font)
        self.gap_x = self.gap_y = usual
        if arrangement.arrows:
            digits = max((len(f"{b - a:,}") for a, b in pairwise(self.sheet.starts)), default=1)
            self.gap_x = round(max(2.6, 0.6 * digits + 1) * font)
            self.gap_y = round(2.6 * font) if self.columns == 1 else usual
        if arrangement.gap is not None:
            self.gap_x = self.gap_y = round(arrangement.gap * min(self.picture))

    def _choose_margins(self, font: float) -> None:
        sheet = self.sheet
        styles = [sheet.style, *sheet.company.sequence]
        has_text = any(style.has_text_around for style in styles)
        least = max(round(sheet.style.margin * min(self.picture)), round(0.6 * font) * has_text)
        is_guarded = sheet.company.is_pinned and has_text
        safe_x, safe_y = (math.ceil(SAFE_MARGIN * side) * is_guarded for side in self.picture)
        self.margin_x = max(least, safe_x)
        self.margin_y = max(least, safe_y)
        ems = (self.picture[0] - 2 * self.margin_x) / (TITLE_SCALE * font)
        lines = lines_in(sheet.style.title, ems) if sheet.style.title else 0
        self.title = round(lines * LINE_HEIGHT * TITLE_SCALE * font)
        self.heading = self.title + round(0.5 * font) * bool(lines)

    def extent(self, cell: tuple[int, int]) -> tuple[int, int]:
        """Of the whole picture, with cells of this size."""
        across = self.columns * (cell[0] + self.gap_x) - self.gap_x
        down = self.rows * (cell[1] + self.gap_y) - self.gap_y + self.heading
        return across + 2 * self.margin_x, down + 2 * self.margin_y

    def _room_for_a_cell(self, picture: tuple[int, int]) -> tuple[int, int]:
        across, down = self.extent((0, 0))
        return (picture[0] - across) // self.columns, (picture[1] - down) // self.rows

    def _trim_of(self, cell: tuple[int, int]) -> Trim:
        room = max(1, cell[0]), max(1, cell[1])
        return Trim(self.sheet.company, room, self.sheet.tick_length, self.metrics)

    def _plot_in(self, picture: tuple[int, int]) -> tuple[int, int]:
        width, height = self._room_for_a_cell(picture)
        tallness = self.sheet.shape.height
        across = min(Fraction(width - self._trim.across), (height - self._trim.down) / tallness)
        cells = self.sheet.cells_across
        if cells and across > _CRISP * cells:  # A whole number of pixels keeps cells alike.
            across -= across % cells
        return round(across), round(across * tallness)

    @property
    def plot_side(self) -> int:
        return min(self._plot_in(self.picture))

    def cell_in(self, picture: tuple[int, int], may_fill: bool = True) -> tuple[int, int]:
        if may_fill and self.sheet.shape.is_loose:
            return self._room_for_a_cell(picture)
        across, up = self._plot_in(picture)
        return across + self._trim.across, up + self._trim.down

    def page(self) -> tuple[Page, list[Layout]]:
        width, height = self.picture
        cell = self._trim.picture = self.cell_in(self.picture)
        across, down = self.extent(cell)
        left = self.margin_x + (width - across) // 2
        top = height - self.margin_y - (height - down) // 2
        layouts = []
        for number, shape in enumerate(self.sheet.shapes):
            row, column = divmod(number, self.columns)
            x = left + column * (cell[0] + self.gap_x)
            y = top - self.heading - row * (cell[1] + self.gap_y) - cell[1]
            layouts.append(place(self._trim, shape).placed(x, y, self.picture))
        title_top = height - self.margin_y if self.sheet.company.is_pinned else top
        title = Rect(self.margin_x, title_top - self.title, width - 2 * self.margin_x, self.title)
        links = self._links(layouts) if self.sheet.arrangement.arrows else ()
        return Page(self.metrics, title if self.title else None, links), layouts

    def _links(self, layouts: list[Layout]) -> tuple[Link, ...]:
        links = []
        for number, (start, later) in enumerate(pairwise(self.sheet.starts)):
            if self.columns > 1 and (number + 1) % self.columns == 0:
                continue  # At the end of a row, an arrow would have no panel to point at.
            area, plot = layouts[number].area, layouts[number].plot
            below = Rect(plot.x, area.y - self.gap_y, plot.width, self.gap_y)
            beside = Rect(area.right, plot.y, self.gap_x, plot.height)
            links.append(
                Link(below if self.columns == 1 else beside, self.columns == 1, later - start)
            )
        return tuple(links)
