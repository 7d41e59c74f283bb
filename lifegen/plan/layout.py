"""Where the plot and its text go in the picture, in whole pixels from the lower left."""

import math
import re
from collections.abc import Sequence
from dataclasses import dataclass
from fractions import Fraction
from functools import lru_cache
from typing import NamedTuple

from lifegen.base import limits
from lifegen.base.errors import InputError
from lifegen.config.schema.style import Style

LINE_HEIGHT = 1.35  # ems
TITLE_SCALE = 1.25
TICK_SCALE = 0.8
DIGIT_WIDTH = 0.64  # ems; also a fair guess at the width of a letter
SAFE_MARGIN = 0.05  # of each side: what players and screens may cover
_MOST_WRAPPED_LINES = 3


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

    def grown(self, by: int) -> "Rect":
        return Rect(self.x - by, self.y - by, self.width + 2 * by, self.height + 2 * by)


@dataclass(frozen=True)
class Layout:
    width: int
    height: int
    plot: Rect
    scale: Fraction  # pixels for each unit of the plot's shape, before rounding
    font: float  # the size of body text
    line: int  # the thickness of thin lines
    title: Rect | None
    caption: Rect | None
    graph: Rect | None
    is_filled: bool  # The plot takes all the room that there is, whatever its shape.
    is_pinned: bool  # Text has its place in the picture, and not beside the plot.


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


def font_for(picture: tuple[int, int]) -> float:
    """The size of body text."""
    return max(_reference(picture) * 0.03, min(10.0, _reference(picture) * 0.06))


def _reference(picture: tuple[int, int]) -> float:
    return min(math.sqrt(picture[0] * picture[1]), 1.7 * min(picture))


def lay_out(
    company: Company, size: int | tuple[int, int], shape: Shape, tick_length: int
) -> Layout:
    """`tick_length` is the number of characters in the longest tick label."""
    if isinstance(size, tuple):
        return _place(_Trim(company, size, tick_length), shape)
    # The shorter side depends on the trim around the plot, which depends on the shorter side.
    picture = (size, size)
    for _ in range(4):
        trim = _Trim(company, picture, tick_length)
        scale = min((size - trim.across) / shape.width, (size - trim.down) / shape.height)
        sides = (round(shape.width * scale) + trim.across, round(shape.height * scale) + trim.down)
        floor = size // 3 if trim.has_text else limits.SMALLEST_PICTURE_SIDE
        width, height = (min(size, max(floor, side + side % 2 * shape.is_loose)) for side in sides)
        picture = (width, height)
    trim.picture = picture
    return _place(trim, shape)


class _Trim:
    """The room that everything around the plot takes."""

    def __init__(self, company: Company, picture: tuple[int, int], tick_length: int) -> None:
        self._company = company
        self.picture = picture
        self.is_pinned = company.is_pinned
        self.font = font_for(picture)
        self.line = max(1, round(_reference(picture) / 900))
        self.gap = round(0.5 * self.font)
        self.has_text = any(map(self._has, ["title", "caption", "ticks", "graph"]))
        margin = round(max(style.margin for style in company.sequence) * min(picture))
        safe_x, safe_y = (math.ceil(SAFE_MARGIN * side) * self.is_pinned for side in picture)
        # How far text keeps from the sides, and from the top and bottom
        self.inset = max(margin, safe_x, round(0.7 * self.font))
        self.leeway = max(margin, safe_y, self.gap)
        self.title = self._band("title", TITLE_SCALE * self.font)
        self.caption = self._band("caption", self.font)
        self.graph = round(max(3 * self.font, 0.13 * picture[1])) * self._has("graph")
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
        lines = max(_lines_in(text, (self.picture[0] - 2 * self.inset) / font) for text in texts)
        return min(round(lines * LINE_HEIGHT * font), round(0.2 * self.picture[1]))

    def _stack(self, bands: list[int], edge: int) -> int:
        used = sum(band + self.gap for band in bands if band)
        return used + self.leeway if used else edge


@lru_cache(maxsize=4096)
def _lines_in(text: str, ems: float) -> int:
    # A field such as {generation} is longer than the number that replaces it.
    paragraphs = re.sub("{generation}|{population}", "0000", text).split("\n")
    lines = sum(math.ceil(max(1, len(line)) * 0.52 / max(0.01, ems)) for line in paragraphs)
    return min(lines, max(_MOST_WRAPPED_LINES, len(paragraphs)))


def _place(trim: _Trim, shape: Shape) -> Layout:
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
    return Layout(width, height, plot, *sizes, *bands, shape.is_loose, trim.is_pinned)


def _bands(trim: _Trim, plot: Rect) -> tuple[Rect | None, Rect | None, Rect | None]:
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
