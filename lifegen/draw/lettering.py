"""Text as filled outlines.

Laying text out takes matplotlib longer than drawing all the cells. So each word and each digit is
laid out once, and a caption that changes on every frame is pieced together from those.
"""

import re
import threading
from functools import cache, lru_cache
from pathlib import Path as FilePath
from typing import NamedTuple

import matplotlib
import numpy as np
from matplotlib.ft2font import FT2Font
from matplotlib.path import Path
from matplotlib.textpath import text_to_path
from numpy.typing import NDArray

from lifegen.base.errors import printable
from lifegen.draw.surface import Floats, path_of
from lifegen.plan.layout import LINE_HEIGHT, Rect

Codes = NDArray[np.uint8]

CAP_HEIGHT = 0.73  # ems
_FONT_LOCK = threading.Lock()  # A font holds the glyph that was loaded last.
_FONTS = FilePath(matplotlib.get_data_path(), "fonts", "ttf")


def missing_from_font(text: str) -> str:
    """The characters that will be drawn as boxes."""
    foreign = (char for char in dict.fromkeys(text) if not char.isascii())
    return "".join(char for char in foreign if not _font(False).get_char_index(ord(char)))


@cache
def _font(is_bold: bool) -> FT2Font:
    """lifegen's own, as matplotlib's shared fonts take settings from the user's rcParams."""
    font = FT2Font(str(_FONTS / ("DejaVuSans-Bold.ttf" if is_bold else "DejaVuSans.ttf")))
    font.set_size(text_to_path.FONT_SCALE, text_to_path.DPI)
    return font


def _outline(text: str, is_bold: bool) -> tuple[Floats, Codes]:
    with _FONT_LOCK:
        font = _font(is_bold)
        drawable = "".join(char if font.get_char_index(ord(char)) else "□" for char in text)
        glyphs, shapes, _ = text_to_path.get_glyphs_with_font(font, drawable)
    vertices = [np.add(shapes[name][0], (x, y)) for name, x, y, _ in glyphs]
    codes = [shapes[name][1] for name, *_ in glyphs]
    return np.concatenate(vertices) / text_to_path.FONT_SCALE, np.concatenate(codes)


@lru_cache(maxsize=8192)
def _piece(text: str, is_bold: bool) -> tuple[Floats, Codes, float]:
    """Vertices, codes and advance, in ems. The advance is how far it pushes a following bar."""
    vertices, codes = _outline(text, is_bold)
    pushed, alone = (_outline(bar, is_bold)[0][:, 0].max() for bar in (f"{text}|", "|"))
    return vertices, codes, float(pushed - alone)


def _pieces(text: str, is_bold: bool) -> list[tuple[Floats, Codes, float]]:
    return [_piece(piece, is_bold) for piece in re.findall(r"[0-9]|[^0-9]+", printable(text))]


def width_of(text: str, is_bold: bool = False) -> float:
    """In ems."""
    return sum(advance for _, _, advance in _pieces(text, is_bold))


def line(text: str, x: float, baseline: float, size: float, is_bold: bool = False) -> Path:
    vertices = [np.empty((0, 2))]
    codes = [np.empty(0, np.uint8)]
    pen = 0.0
    for outline, its_codes, advance in _pieces(text, is_bold):
        vertices.append(np.add(outline, (pen, 0)))
        codes.append(its_codes)
        pen += advance
    placed = np.concatenate(vertices) * size + (round(x), round(baseline))
    return path_of(placed, np.concatenate(codes))


class Face(NamedTuple):
    """How a text is set."""

    size: float
    is_bold: bool = False
    align: float = 0.0  # 0 is flush left, and 1 flush right
    is_from_top: bool = False  # as opposed to centred between top and bottom


def fitted(text: str, room: Rect, face: Face) -> tuple[list[str], Face]:
    """Lines, and the face at the largest size up to its own at which they fit."""
    size = face.size
    while True:
        lines = _lines(text, room.width / size, face.is_bold)
        widest = max(width_of(row, face.is_bold) for row in lines)
        if widest * size <= room.width and len(lines) * LINE_HEIGHT * size <= room.height + 1:
            return lines, face._replace(size=size)
        size *= 0.95


def balanced(text: str, room: Rect, face: Face) -> tuple[list[str], Face]:
    """Like `fitted`, with lines as equal as they can be, so that no word is left alone."""
    lines, face = fitted(text, room, face)
    for percent in range(50, 100, 2):
        narrower = _lines(text, room.width / face.size * percent / 100, face.is_bold)
        if len(narrower) == len(lines):
            return narrower, face
    return lines, face


def _lines(text: str, ems: float, is_bold: bool) -> list[str]:
    return [row for part in text.split("\n") for row in _wrapped(part, ems, is_bold)]


def _wrapped(text: str, ems: float, is_bold: bool) -> list[str]:
    if width_of(text, is_bold) <= ems:
        return [text]
    lines = [""]
    used = 0.0
    space = width_of(" ", is_bold)
    for word in re.findall(r"\S{1,40}", text):  # A word longer than that may be broken.
        width = width_of(word, is_bold)
        if lines[-1] and used + space + width > ems:
            lines.append("")
        used = used + space + width if lines[-1] else width
        lines[-1] = f"{lines[-1]} {word}".lstrip()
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
        spare = room.width - width_of(row, face.is_bold) * face.size if face.align else 0
        left = room.x + face.align * spare
        paths.append(line(row, left, first - number * leading, face.size, face.is_bold))
    return paths
