"""Defines how a picture is measured: rectangles of pixels, and the sizes of text and lines."""

import math
from fractions import Fraction
from typing import NamedTuple

from lifegen.base.geometry import Region

LINE_HEIGHT = 1.35  # ems
DIGIT_WIDTH = 0.64  # ems
TITLE_SCALE = 1.25  # a title's size over that of body text
OVERLAID_TITLE_SCALE = 1.5
TICK_SCALE = 0.8  # the same for the numbers on axes, and for a legend
EDGE_TITLE_SHRINK = 0.8  # how far the titles of rows and columns shrink sooner than wrap
SUBTITLE_PADDING = 0.4  # ems at each side of a subtitle's words
SAFE_MARGIN = 0.05  # the share of each side that video players and screens may cover
# The shares of a portrait picture's height that phones' players cover with their controls:
PHONE_TOP = 0.12
PHONE_BOTTOM = 0.2
_LEAST_PORTRAIT = 1.2  # a picture's height over its width
_PRINTED_FONT = 9 / 72  # inches
_PRINTED_LINE = 0.4 / 72
_LONGEST_SIDE = 1.7  # times the shorter; a longer picture does not get larger text
_LEAST_FONT = 10.0  # pixels, unless the picture is tiny
_SIDE_PER_LINE_PIXEL = 900

# The size of body text, as shares of the picture's side:
_USUAL_SHARE = 0.03
_LARGEST_SHARE = 0.06
_LEAST_PRINTED_SHARE = 0.016
_LARGEST_PRINTED_SHARE = 0.1


class Rect(NamedTuple):
    """Holds a rectangle's lower left corner, counted from the picture's, and its size."""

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

    def to_region(self, picture_height: int) -> Region:
        """Return the same pixels as rows and columns of an array, whose top row is first."""
        return Region(picture_height - self.top, picture_height - self.y, self.x, self.right)


class Insets(NamedTuple):
    """Holds distances in pixels from the edges of a rectangle, inwards."""

    sides: int = 0
    top: int = 0
    bottom: int = 0

    def shrink(self, rect: Rect) -> Rect:
        """Return what is left of a rectangle, which is at least half its width, and one row."""
        sides = min(self.sides, rect.width // 4)
        height = max(1, rect.height - self.top - self.bottom)
        return Rect(rect.x + sides, rect.y + self.bottom, rect.width - 2 * sides, height)


class Metrics(NamedTuple):
    """Holds the two sizes, in pixels, from which all others in a picture follow."""

    font: float  # the size of body text
    line: int  # the thickness of thin lines


def is_portrait(picture: tuple[int, int]) -> bool:
    width, height = picture
    return height >= _LEAST_PORTRAIT * width


def choose_metrics(
    picture: tuple[int, int], dpi: Fraction | None, least_side: float = 0
) -> Metrics:
    """Return metrics in proportion to a picture, taking its side to be at least `least_side`.

    On paper, text has the size of a book's captions, unless the picture is tiny or a poster.
    """
    width, height = picture
    side = max(least_side, min(math.sqrt(width * height), _LONGEST_SIDE * min(picture)))
    if not dpi:
        font = max(side * _USUAL_SHARE, min(_LEAST_FONT, side * _LARGEST_SHARE))
        return Metrics(font, max(1, round(side / _SIDE_PER_LINE_PIXEL)))
    font = max(side * _LEAST_PRINTED_SHARE, min(_PRINTED_FONT * dpi, side * _LARGEST_PRINTED_SHARE))
    return Metrics(font, max(1, round(font * _PRINTED_LINE / _PRINTED_FONT)))
