"""Chooses the size of text and the thickness of lines for a picture."""

import math
from fractions import Fraction
from typing import NamedTuple

LINE_HEIGHT = 1.35  # ems
DIGIT_WIDTH = 0.64  # ems
TITLE_SCALE = 1.25  # a title's size over that of body text
TICK_SCALE = 0.8  # the same for the numbers on axes
SAFE_MARGIN = 0.05  # the share of each side that video players and screens may cover
_PRINTED_FONT = 9 / 72  # inches
_PRINTED_LINE = 0.4 / 72


class Metrics(NamedTuple):
    """Holds the two sizes, in pixels, from which all others in a picture follow."""

    font: float  # the size of body text
    line: int  # the thickness of thin lines


def choose_metrics(
    picture: tuple[int, int], dpi: Fraction | None, least_side: float = 0
) -> Metrics:
    """Return metrics in proportion to a picture, taking its side to be at least `least_side`.

    On paper, text has the size of a book's captions, unless the picture is tiny or a poster.
    """
    width, height = picture
    side = max(least_side, min(math.sqrt(width * height), 1.7 * min(picture)))
    if not dpi:
        font = max(side * 0.03, min(10.0, side * 0.06))
        return Metrics(font, max(1, round(side / 900)))
    font = max(side * 0.016, min(_PRINTED_FONT * dpi, side * 0.1))
    return Metrics(font, max(1, round(font * _PRINTED_LINE / _PRINTED_FONT)))
