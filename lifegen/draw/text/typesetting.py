"""Measures and wraps text, and turns it into filled outlines.

`TextStyle.width_of`, `wrap_text` and `fitted` only measure, so they need no figure or `Surface`.
"""

from functools import lru_cache
from typing import NamedTuple

import numpy as np
from matplotlib.path import Path

from lifegen.draw.canvas.surface import moved, path_of
from lifegen.draw.text.fonts import Font, FontChoice, Outline, lay_out_line
from lifegen.draw.text.linebreaks import break_paragraph
from lifegen.draw.text.scripts import detect_language
from lifegen.plan.layout.context import TextSample
from lifegen.plan.layout.metrics import LINE_HEIGHT
from lifegen.plan.layout.rect import Rect

CAP_HEIGHT = 0.73  # ems


class TextStyle(NamedTuple):
    """How a text is set."""

    size: float
    font: Font = None
    is_bold: bool = False
    align: float = 0.0  # 0 is flush left, and 1 flush right
    is_from_top: bool = False  # as opposed to centred between top and bottom
    language: str | None = None  # None leaves it to be detected in each text

    def scaled(self, factor: float) -> "TextStyle":
        return self._replace(size=self.size * factor)

    def with_language_of(self, text: str) -> "TextStyle":
        """Return a face that sets any part of `text` in the fonts that suit the whole of it."""
        language = self.language or detect_language(text)
        return self._replace(language=language) if language != self.language else self

    def pieces(self, text: str) -> list[Outline]:
        language = self.language or detect_language(text)
        return lay_out_line(text, FontChoice(self.font, self.is_bold, language))

    def width_of(self, text: str) -> float:
        """Return the width of one line of text, in the units of `size`."""
        return self.size * sum(piece.advance for piece in self.pieces(text))


def line(text: str, x: float, baseline: float, face: TextStyle) -> Path:
    vertices = [np.empty((0, 2))]
    codes = [np.empty(0, np.uint8)]
    pen = 0.0
    for piece in face.pieces(text):
        vertices.append(np.add(piece.vertices, (pen, 0)))
        codes.append(piece.codes)
        pen += piece.advance
    placed = np.concatenate(vertices) * face.size + (round(x), round(baseline))
    return path_of(placed, np.concatenate(codes))


def centred(text: Path, x: float, y: float) -> Path:
    """With the middle of its ink there."""
    inked = np.asarray(text.vertices)[np.asarray(text.codes) != Path.CLOSEPOLY]
    if not len(inked):
        return text
    middle = (inked.min(axis=0) + inked.max(axis=0)) / 2
    return moved(text, x - middle[0], y - middle[1])


def fitted(text: str, room: Rect, face: TextStyle) -> tuple[list[str], TextStyle]:
    """Lines, and the face at the largest size up to its own at which they fit."""
    face = face.with_language_of(text)
    while True:
        lines = wrap_text(text, room.width, face)
        is_narrow_enough = max(map(face.width_of, lines)) <= max(1, room.width)
        if is_narrow_enough and len(lines) * LINE_HEIGHT * face.size <= room.height + 1:
            return lines, face
        face = face.scaled(0.95)


def balanced(text: str, room: Rect, face: TextStyle) -> tuple[list[str], TextStyle]:
    """Like `fitted`, with lines as equal as they can be, so that no word is left alone."""
    lines, face = fitted(text, room, face)
    for percent in range(50, 100, 2):
        narrower = wrap_text(text, room.width * percent / 100, face)
        if len(narrower) == len(lines):
            return narrower, face
    return lines, face


def wrap_text(text: str, width: float, face: TextStyle) -> list[str]:
    """Break a text into lines at its newlines, and wherever else it would be wider than `width`."""
    measure = face.with_language_of(text).width_of
    return [row for part in text.split("\n") for row in break_paragraph(part, width, measure)]


@lru_cache(maxsize=1024)
def count_lines(sample: TextSample, size: float, width: float) -> int:
    """Return how many lines a text takes. This is how the planner measures titles and captions."""
    return len(wrap_text(sample.text, width, TextStyle(size, sample.font, sample.is_bold)))


def paragraph(text: str, room: Rect, face: TextStyle) -> list[Path]:
    """A text fitted to a rectangle."""
    return set_out(*fitted(text, room, face), room)


def set_out(lines: list[str], face: TextStyle, room: Rect) -> list[Path]:
    leading = LINE_HEIGHT * face.size
    top = room.top if face.is_from_top else room.y + (room.height + len(lines) * leading) / 2
    first = top - leading / 2 - 0.45 * CAP_HEIGHT * face.size
    paths = []
    for number, row in enumerate(lines):
        spare = room.width - face.width_of(row) if face.align else 0
        left = room.x + face.align * spare
        paths.append(line(row, left, first - number * leading, face))
    return paths
