"""Where the plot and its text go in the picture, in whole pixels from the lower left."""

import math
import re
from dataclasses import dataclass
from fractions import Fraction
from typing import NamedTuple

from lifegen.base import limits
from lifegen.base.errors import InputError
from lifegen.config.schema.style import Style

LINE_HEIGHT = 1.35  # ems
TITLE_SCALE = 1.25
TICK_SCALE = 0.8
DIGIT_WIDTH = 0.64  # ems; also a fair guess at the width of a letter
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


class Shape(NamedTuple):
    """The plot's proportions. A loose shape gives way to a picture whose size is fixed."""

    width: Fraction
    height: Fraction
    is_loose: bool = False


def lay_out(style: Style, size: int | tuple[int, int], shape: Shape, tick_length: int) -> Layout:
    """`tick_length` is the number of characters in the longest tick label."""
    if isinstance(size, tuple):
        return _place(_Trim(style, size, tick_length), shape)
    # The shorter side depends on the trim around the plot, which depends on the shorter side.
    picture = (size, size)
    for _ in range(4):
        trim = _Trim(style, picture, tick_length)
        scale = min((size - trim.across) / shape.width, (size - trim.down) / shape.height)
        sides = (round(shape.width * scale) + trim.across, round(shape.height * scale) + trim.down)
        floor = size // 3 if trim.has_text else limits.SMALLEST_PICTURE_SIDE
        width, height = (min(size, max(floor, side + side % 2 * shape.is_loose)) for side in sides)
        picture = (width, height)
    trim.picture = picture
    return _place(trim, shape)


class _Trim:
    """The room that everything around the plot takes."""

    def __init__(self, style: Style, picture: tuple[int, int], tick_length: int) -> None:
        self.picture = picture
        shorter = min(picture)
        reference = min(math.sqrt(picture[0] * picture[1]), 1.7 * shorter)
        self.font = max(reference * 0.03, min(10.0, reference * 0.06))
        self.line = max(1, round(reference / 900))
        self.has_text = bool(style.title or style.caption or style.ticks or style.graph)
        self.margin = round(style.margin * shorter)
        self.inset = max(self.margin, round(0.7 * self.font))  # text keeps off the very edge
        self.gap = round(0.5 * self.font)
        self.title = self._band(style.title, TITLE_SCALE * self.font)
        self.caption = self._band(style.caption, self.font)
        self.graph = round(max(3 * self.font, 0.13 * picture[1])) * style.graph
        self.border = self.line * style.frame
        tick = TICK_SCALE * self.font * style.ticks
        self.ticks_below = round(1.7 * tick)
        ticks_left = min(round((DIGIT_WIDTH * tick_length + 0.9) * tick), picture[0] // 4)
        edge = max(self.margin, round(0.8 * tick))
        self.left = edge + ticks_left + self.border
        self.right = edge + self.border
        self.top = self._stack([self.title], edge) + self.border
        self.bottom = self._stack([self.graph, self.caption], edge) + self.ticks_below + self.border
        self.across = self.left + self.right
        self.down = self.top + self.bottom

    def _band(self, text: str | None, font: float) -> int:
        if not text:
            return 0
        # A field such as {generation} is longer than the number that replaces it.
        paragraphs = re.sub("{generation}|{population}", "0000", text).split("\n")
        room = max(1, self.picture[0] - 2 * self.inset)
        lines = sum(math.ceil(max(1, len(line)) * 0.52 * font / room) for line in paragraphs)
        lines = min(lines, max(_MOST_WRAPPED_LINES, len(paragraphs)))
        return min(round(lines * LINE_HEIGHT * font), round(0.2 * self.picture[1]))

    def _stack(self, bands: list[int], edge: int) -> int:
        used = sum(band + self.gap for band in bands if band)
        return used + max(self.margin, self.gap) if used else edge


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
    return Layout(width, height, plot, scale, trim.font, trim.line, *_bands(trim, plot))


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
