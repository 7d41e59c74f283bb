"""Text as filled outlines.

Laying text out takes matplotlib longer than drawing all the cells. So each word and each digit is
laid out once, and a caption that changes on every frame is pieced together from those.
"""

import re
from typing import NamedTuple

import numpy as np
from matplotlib.path import Path

from lifegen.base.errors import printable
from lifegen.draw.fonts import Font, Outline, outlines
from lifegen.draw.surface import moved, path_of
from lifegen.plan.layout import LINE_HEIGHT, Rect

CAP_HEIGHT = 0.73  # ems
_UNSPACED = "\u2e80-\u9fff\uf900-\ufaff\uff00-\uffef"  # scripts that may break after any letter
_NEVER_FIRST = "\u3001\u3002\u300d\u300f\u30fc\uff01\uff09\uff0c\uff1f"
_WORD = re.compile(rf"\s*(?:[{_UNSPACED}][{_NEVER_FIRST}]?|[^\s{_UNSPACED}]{{1,40}})")


class Face(NamedTuple):
    """How a text is set."""

    size: float
    font: Font = None
    is_bold: bool = False
    align: float = 0.0  # 0 is flush left, and 1 flush right
    is_from_top: bool = False  # as opposed to centred between top and bottom

    def scaled(self, factor: float) -> "Face":
        return self._replace(size=self.size * factor)

    def pieces(self, text: str) -> list[Outline]:
        parts = re.findall(r"[0-9]|[^0-9]+", printable(text))
        return [piece for part in parts for piece in outlines(part, self.font, self.is_bold)]

    def width_of(self, text: str) -> float:
        return self.size * sum(piece.advance for piece in self.pieces(text))


def line(text: str, x: float, baseline: float, face: Face) -> Path:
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


def fitted(text: str, room: Rect, face: Face) -> tuple[list[str], Face]:
    """Lines, and the face at the largest size up to its own at which they fit."""
    while True:
        lines = _lines(text, room.width, face)
        is_narrow_enough = max(map(face.width_of, lines)) <= max(1, room.width)
        if is_narrow_enough and len(lines) * LINE_HEIGHT * face.size <= room.height + 1:
            return lines, face
        face = face.scaled(0.95)


def balanced(text: str, room: Rect, face: Face) -> tuple[list[str], Face]:
    """Like `fitted`, with lines as equal as they can be, so that no word is left alone."""
    lines, face = fitted(text, room, face)
    for percent in range(50, 100, 2):
        narrower = _lines(text, room.width * percent / 100, face)
        if len(narrower) == len(lines):
            return narrower, face
    return lines, face


def _lines(text: str, width: float, face: Face) -> list[str]:
    return [row for part in text.split("\n") for row in _wrapped(part, width, face)]


def _wrapped(text: str, width: float, face: Face) -> list[str]:
    if face.width_of(text) <= width:
        return [text]
    lines = [""]
    used = 0.0
    for word in _WORD.findall(text):  # each with the space before it
        used += face.width_of(word)
        if lines[-1] and used > width:
            lines.append("")
            used = face.width_of(word.lstrip())
        lines[-1] = (lines[-1] + word).lstrip()
    return lines


def paragraph(text: str, room: Rect, face: Face) -> list[Path]:
    """A text fitted to a rectangle."""
    return set_out(*fitted(text, room, face), room)


def set_out(lines: list[str], face: Face, room: Rect) -> list[Path]:
    leading = LINE_HEIGHT * face.size
    top = room.top if face.is_from_top else room.y + (room.height + len(lines) * leading) / 2
    first = top - leading / 2 - 0.45 * CAP_HEIGHT * face.size
    paths = []
    for number, row in enumerate(lines):
        spare = room.width - face.width_of(row) if face.align else 0
        left = room.x + face.align * spare
        paths.append(line(row, left, first - number * leading, face))
    return paths
