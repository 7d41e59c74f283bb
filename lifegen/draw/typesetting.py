"""Measures and wraps text, and turns it into outlines: paths that a painter fills.

With `style.math`, what lies between dollar signs is set as a formula.
"""

from collections.abc import Callable
from functools import lru_cache
from typing import NamedTuple

import numpy as np
from matplotlib.path import Path

from lifegen.base.writing_systems import break_paragraph, detect_language
from lifegen.config.assets.fonts import is_serif
from lifegen.config.assets.formulas import FORMULA, set_formula
from lifegen.draw.canvas.paths import make_path, move_path
from lifegen.draw.fonts import Font, FontChoice, Outline, lay_out_line
from lifegen.plan.layout.context import TextSample
from lifegen.plan.layout.metrics import LINE_HEIGHT, Rect

CAP_HEIGHT = 0.73  # the height of a capital letter, in ems
BASELINE_DROP = 0.45 * CAP_HEIGHT  # from the middle of a line down to its baseline
FLUSH_LEFT, CENTRED, FLUSH_RIGHT = 0.0, 0.5, 1.0
SHRINK_STEP = 0.95  # the factor by which text that does not fit is made smaller, each time
_FIRST_PLACEHOLDER = 0x10F000  # a private-use character, to which no font gives a meaning


class TextStyle(NamedTuple):
    """Holds the font, size and alignment of a text."""

    size: float  # the pixels to an em
    font: Font = None
    is_bold: bool = False
    align: float = FLUSH_LEFT  # the share of a line's spare width that goes to its left
    is_top_aligned: bool = False  # as opposed to centred between top and bottom
    language: str | None = None  # None leaves it to be detected in each text
    has_math: bool = False  # whether text between dollar signs is a formula

    def scaled(self, factor: float) -> "TextStyle":
        return self._replace(size=self.size * factor)

    def with_language_of(self, text: str) -> "TextStyle":
        """Return a style that sets any part of `text` in the fonts that suit the whole of it."""
        language = self.language or detect_language(text)
        return self._replace(language=language) if language != self.language else self

    def lay_out(self, text: str) -> list[Outline]:
        """Return the pieces of one line of text, from left to right, measured in ems."""
        language = self.language or detect_language(text)
        choice = FontChoice(self.font, self.is_bold, language)
        return _lay_out_with_formulas(text, choice) if self.has_math else lay_out_line(text, choice)

    def width_of(self, text: str) -> float:
        """Return the width of one line of text, in the units of `size`."""
        return self.size * sum(piece.advance for piece in self.lay_out(text))


def wrap_text(text: str, width: float, style: TextStyle) -> list[str]:
    """Break a text into lines at its newlines, and wherever else it would be wider than `width`."""
    measure = style.with_language_of(text).width_of
    break_lines = _break_around_formulas if style.has_math else break_paragraph
    lines = []
    for paragraph in text.split("\n"):
        lines += break_lines(paragraph, width, measure)
    return lines


@lru_cache(maxsize=1024)
def count_lines(sample: TextSample, size: float, width: float) -> int:
    """Return how many lines a text takes."""
    style = TextStyle(size, sample.font, sample.is_bold, has_math=sample.has_math)
    return len(wrap_text(sample.text, width, style))


def fit_text(text: str, box: Rect, style: TextStyle) -> tuple[list[str], TextStyle]:
    """Wrap a text, shrinking it until it fits in a box. Return its lines and their style."""
    style = style.with_language_of(text)
    while True:
        lines = wrap_text(text, box.width, style)
        is_narrow_enough = max(map(style.width_of, lines)) <= max(1, box.width)
        is_short_enough = len(lines) * LINE_HEIGHT * style.size <= box.height + 1
        if is_narrow_enough and is_short_enough:
            return lines, style
        style = style.scaled(SHRINK_STEP)


def fit_balanced_text(text: str, box: Rect, style: TextStyle) -> tuple[list[str], TextStyle]:
    """Do as `fit_text` does, but make the lines nearly equal, so that no word is left alone."""
    lines, style = fit_text(text, box, style)
    for percent in range(50, 100, 2):
        narrower = wrap_text(text, box.width * percent / 100, style)
        if len(narrower) == len(lines):
            return narrower, style
    return lines, style


def outline_line(text: str, x: float, baseline: float, style: TextStyle) -> Path:
    """Return the outline of one line of text, which starts at the pixel nearest (x, baseline)."""
    vertices = [np.empty((0, 2))]
    codes = [np.empty(0, np.uint8)]
    advance = 0.0
    for piece in style.lay_out(text):
        vertices.append(np.add(piece.vertices, (advance, 0)))
        codes.append(piece.codes)
        advance += piece.advance
    placed = np.concatenate(vertices) * style.size + (round(x), round(baseline))
    return make_path(placed, np.concatenate(codes))


def outline_lines(lines: list[str], style: TextStyle, box: Rect) -> list[Path]:
    """Return the outline of each line, one below another and aligned in a box."""
    line_height = LINE_HEIGHT * style.size
    top = box.top if style.is_top_aligned else box.y + (box.height + len(lines) * line_height) / 2
    first_baseline = top - line_height / 2 - BASELINE_DROP * style.size
    paths = []
    for number, text in enumerate(lines):
        spare_width = box.width - style.width_of(text) if style.align else 0
        left = box.x + style.align * spare_width
        paths.append(outline_line(text, left, first_baseline - number * line_height, style))
    return paths


def centre_outline(outline: Path, x: float, y: float) -> Path:
    """Return an outline moved so that the centre of its visible shape is at (x, y)."""
    is_drawn = np.asarray(outline.codes) != Path.CLOSEPOLY  # A closing vertex is only a filler.
    vertices = np.asarray(outline.vertices)[is_drawn]
    if not len(vertices):
        return outline
    centre = (vertices.min(axis=0) + vertices.max(axis=0)) / 2
    return move_path(outline, x - centre[0], y - centre[1])


def _lay_out_with_formulas(text: str, choice: FontChoice) -> list[Outline]:
    """Return the outlines that make up a line, with one for each formula."""
    outlines = []
    for index, piece in enumerate(FORMULA.split(text)):
        is_formula = index % 2 == 1
        if is_formula:
            outlines.append(Outline(*set_formula(piece, _choose_font_set(choice.font))))
        else:
            outlines += lay_out_line(piece.replace(r"\$", "$"), choice)
    return outlines


def _choose_font_set(font: Font) -> str:
    """Return the name of the set of mathtext's fonts that is most like a style's font."""
    if font is None:
        return "dejavusans"
    return "stix" if isinstance(font, str) and is_serif(font.title()) else "stixsans"


def _break_around_formulas(text: str, width: float, measure: Callable[[str], float]) -> list[str]:
    """Break a paragraph into lines, but never inside a formula."""
    # While the lines are chosen, each formula is a single character.
    formulas = dict(enumerate(FORMULA.findall(text), _FIRST_PLACEHOLDER))
    placeholders = map(chr, formulas)
    shortened = FORMULA.sub(lambda _: next(placeholders), text)
    lines = break_paragraph(shortened, width, lambda words: measure(words.translate(formulas)))
    return [line.translate(formulas) for line in lines]
