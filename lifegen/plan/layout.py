"""Where the plot and its text go in the picture, in whole pixels from the lower left."""

import math
import re
import unicodedata
from collections.abc import Sequence
from dataclasses import dataclass, replace
from fractions import Fraction
from functools import lru_cache
from typing import Any, NamedTuple

from lifegen.base import limits
from lifegen.base.errors import InputError
from lifegen.base.geometry import Region
from lifegen.config.schema.size import PictureSize
from lifegen.config.schema.style import Style

LINE_HEIGHT = 1.35  # ems
TITLE_SCALE = 1.25
TICK_SCALE = 0.8
DIGIT_WIDTH = 0.64  # ems; also a fair guess at the width of a letter
SAFE_MARGIN = 0.05  # of each side: what players and screens may cover
_MOST_WRAPPED_LINES = 3
_PRINTED_FONT = 9 / 72  # inches
_PRINTED_LINE = 0.4 / 72


class Rect(NamedTuple):
    x: int
    y: int
    width: int
    height: int

    @property
    def right(self) -> int:
        return self.x + self.width

    @property
    def top(self) -> int:
        return self.y + self.height

    def moved(self, dx: int, dy: int) -> "Rect":
        return self._replace(x=self.x + dx, y=self.y + dy)

    def grown(self, by: int) -> "Rect":
        return Rect(self.x - by, self.y - by, self.width + 2 * by, self.height + 2 * by)

    def in_picture(self, height: int) -> Region:
        """Among the rows of a picture of this height, which run from the top."""
        return Region(height - self.top, height - self.y, self.x, self.right)


@dataclass(frozen=True)
class Layout:
    width: int
    height: int
    area: Rect  # the panel's share of the picture
    plot: Rect
    scale: Fraction  # pixels for each unit of the plot's shape, before rounding
    font: float  # the size of body text
    line: int  # the thickness of thin lines
    title: Rect | None
    caption: Rect | None
    graph: Rect | None
    is_filled: bool  # The plot takes all the room that there is, whatever its shape.
    is_pinned: bool  # Text has its place in the picture, and not beside the plot.
    is_one_of_many: bool = False

    def placed(self, x: int, y: int, picture: tuple[int, int]) -> "Layout":
        """As a panel of a larger picture."""
        names = ("area", "plot", "title", "caption", "graph")
        rects: dict[str, Any] = {name: getattr(self, name) for name in names}
        moved: dict[str, Any] = {name: r and r.moved(x, y) for name, r in rects.items()}
        return replace(self, width=picture[0], height=picture[1], is_one_of_many=True, **moved)


class Shape(NamedTuple):
    """The plot's proportions. A loose shape gives way to a picture whose size is fixed."""

    width: Fraction
    height: Fraction
    is_loose: bool = False


class Company(NamedTuple):
    """The styles that a scene is seen beside, so that nothing jumps at a cut."""

    sequence: Sequence[Style]  # of the scenes that carry on from one another: their plot is one
    film: Sequence[Style]  # of all scenes: their text is in one place
    is_pinned: bool
    dpi: Fraction | None = None  # if the picture has a size on paper


class Metrics(NamedTuple):
    font: float  # the size of body text
    line: int  # the thickness of thin lines


def metrics_for(
    picture: tuple[int, int], dpi: Fraction | None, least_reference: float = 0
) -> Metrics:
    """On paper, text has the size of a book's captions, unless the picture is tiny or a poster."""
    reference = max(least_reference, min(math.sqrt(picture[0] * picture[1]), 1.7 * min(picture)))
    if not dpi:
        font = max(reference * 0.03, min(10.0, reference * 0.06))
        return Metrics(font, max(1, round(reference / 900)))
    font = max(reference * 0.016, min(_PRINTED_FONT * dpi, reference * 0.1))
    return Metrics(font, max(1, round(font * _PRINTED_LINE / _PRINTED_FONT)))


def lay_out(company: Company, size: PictureSize, shape: Shape, tick_length: int) -> Layout:
    """`tick_length` is the number of characters in the longest tick label."""
    if isinstance(size, tuple):
        return place(Trim(company, size, tick_length), shape)
    # The shorter side depends on the trim around the plot, which depends on the shorter side.
    picture = (size, size)
    for _ in range(4):
        trim = Trim(company, picture, tick_length)
        scale = min((size - trim.across) / shape.width, (size - trim.down) / shape.height)
        sides = (round(shape.width * scale) + trim.across, round(shape.height * scale) + trim.down)
        floor = size // 3 if trim.has_text else limits.SMALLEST_PICTURE_SIDE
        width, height = (min(size, max(floor, side + side % 2 * shape.is_loose)) for side in sides)
        picture = (width, height)
    trim.picture = picture
    return place(trim, shape)


class Trim:
    """The room that everything around the plot takes. A panel has its margins from the page."""

    def __init__(
        self,
        company: Company,
        picture: tuple[int, int],
        tick_length: int,
        panel_metrics: Metrics | None = None,
    ) -> None:
        self._company = company
        self.picture = picture
        self.is_pinned = company.is_pinned and not panel_metrics
        font, self.line = panel_metrics or metrics_for(picture, company.dpi)
        self.font = font * float(max(style.text_size for style in company.sequence))
        self.gap = round(0.5 * self.font)
        self.has_text = any(style.has_text_around for style in company.sequence)
        self._tallest_band = (0.4 if panel_metrics else 0.2 * max(1, self.font / font)) * picture[1]
        share = 0 if panel_metrics else max(style.margin for style in company.sequence)
        is_padded = bool(panel_metrics) and len({s.background for s in company.sequence}) > 1
        margin = self.gap if is_padded and self.has_text else round(share * min(picture))
        safe_x, safe_y = (math.ceil(SAFE_MARGIN * side) * self.is_pinned for side in picture)
        # How far text keeps from the sides, and from the top and bottom
        self.inset = margin if panel_metrics else max(margin, safe_x, round(0.7 * self.font))
        self.leeway = margin if panel_metrics else max(margin, safe_y, self.gap)
        self.title = self._band("title", (1 if panel_metrics else TITLE_SCALE) * self.font)
        self.caption = self._band("caption", self.font)
        curve = max(3 * self.font, 0.13 * picture[1])
        self.graph = round(curve + LINE_HEIGHT * TICK_SCALE * self.font) * self._has("graph")
        self.border = self.line * self._has("frame")
        tick = TICK_SCALE * self.font * self._has("ticks")
        self.ticks_below = round(1.7 * tick)
        ticks_left = min(round((DIGIT_WIDTH * tick_length + 0.9) * tick), picture[0] // 4)
        side = max(margin, round(0.8 * tick), safe_x if tick else 0)
        end = max(margin, round(0.8 * tick), safe_y if tick else 0)
        self.left = side + ticks_left + self.border
        self.right = side + self.border
        self.top = self._stack([self.title], end) + self.border
        self.bottom = self._stack([self.graph, self.caption], end) + self.ticks_below + self.border
        self.across = self.left + self.right
        self.down = self.top + self.bottom

    def _has(self, key: str) -> bool:
        return any(getattr(style, key) for style in self._company.sequence)

    def _band(self, key: str, font: float) -> int:
        if not self._has(key):
            return 0
        texts = {getattr(style, key) or "" for style in self._company.film}
        lines = max(lines_in(text, (self.picture[0] - 2 * self.inset) / font) for text in texts)
        return min(round(lines * LINE_HEIGHT * font), round(self._tallest_band))

    def _stack(self, bands: list[int], edge: int) -> int:
        used = sum(band + self.gap for band in bands if band)
        return used + self.leeway if used else edge


@lru_cache(maxsize=4096)
def lines_in(text: str, ems: float) -> int:
    # A field such as {generation} is longer than the number that replaces it.
    paragraphs = re.sub("{generation}|{population}", "0000", text).split("\n")
    lines = sum(math.ceil(max(1, _letters_in(line)) * 0.52 / max(0.01, ems)) for line in paragraphs)
    return min(lines, max(_MOST_WRAPPED_LINES, len(paragraphs)))


def _letters_in(text: str) -> int:
    return sum(2 if unicodedata.east_asian_width(char) in "WF" else 1 for char in text)


def place(trim: Trim, shape: Shape) -> Layout:
    width, height = trim.picture
    room = width - trim.across, height - trim.down
    if min(room) < 1:
        raise InputError(
            f"a picture of {width}×{height} leaves no room for the plot; "
            "raise output.size, or drop some of the margin and text"
        )
    scale = min(room[0] / shape.width, room[1] / shape.height)
    fitted = max(1, round(shape.width * scale)), max(1, round(shape.height * scale))
    across, up = room if shape.is_loose else fitted
    x = min(max((width - across) // 2, trim.left), width - trim.right - across)
    y = min(max((height - up) // 2, trim.bottom), height - trim.top - up)
    plot = Rect(x, y, across, up)
    bands = _bands(trim, Rect(0, trim.bottom, 0, room[1]) if trim.is_pinned else plot)
    sizes = scale, trim.font, trim.line
    area = Rect(0, 0, width, height)
    return Layout(width, height, area, plot, *sizes, *bands, shape.is_loose, trim.is_pinned)


def _bands(trim: Trim, plot: Rect) -> tuple[Rect | None, Rect | None, Rect | None]:
    """Title, caption and graph line up with the plot, unless it is too narrow for them."""
    width = trim.picture[0]
    is_narrow = plot.width < 0.7 * width
    left = trim.inset if is_narrow else max(trim.inset, plot.x - trim.border)
    right = width - trim.inset if is_narrow else min(width - trim.inset, plot.right + trim.border)

    def band(y: int, height: int) -> Rect | None:
        return Rect(left, y, max(1, right - left), height) if height else None

    graph_y = plot.y - trim.border - trim.ticks_below - (trim.gap + trim.graph) * bool(trim.graph)
    return (
        band(plot.top + trim.border + trim.gap, trim.title),
        band(graph_y - trim.gap - trim.caption, trim.caption),
        band(graph_y, trim.graph),
    )
