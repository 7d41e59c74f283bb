"""Lays out a line of text as outlines, in the chosen font and in others for letters that it lacks.

Laying text out takes matplotlib longer than drawing all the cells. So each digit, and the text
between digits, is laid out once, and a caption that changes on every frame is pieced together from
those. In a line with right-to-left text, the order of the pieces depends on all of them. Such a
line is laid out whole, with a placeholder for each number, and only then cut into pieces.

`typesetting.py` calls `lay_out_line`.
"""

import re
import threading
import unicodedata
from collections.abc import Iterator
from functools import lru_cache
from io import BytesIO
from itertools import count, groupby
from pathlib import Path
from typing import Any, NamedTuple, TypeAlias

import matplotlib
import numpy as np
from matplotlib.ft2font import FT2Font
from matplotlib.textpath import text_to_path
from numpy.typing import NDArray

from lifegen.base import writing_systems
from lifegen.config.assets.font_files import FontFile
from lifegen.config.assets.system_fonts import (
    USUAL_FAMILY,
    InstalledFont,
    find_family,
    has_matplotlib_3_11,
    is_serif,
    open_font,
    rank_fonts,
)

Font: TypeAlias = str | FontFile | None  # as a style gives it
Source: TypeAlias = InstalledFont | FontFile  # where one font is read from

_LOCK = threading.RLock()  # A font holds the glyph that was loaded last.
_BUNDLED = Path(matplotlib.get_data_path(), "fonts", "ttf")
_EAST_ASIAN = ("CJK", "HIRAGANA", "KATAKANA", "HANGUL", "IDEOGRAPHIC", "FULLWIDTH", "HALFWIDTH")
_BOX = "□"  # stands in for a letter that no font has
_NUMBER = re.compile("[0-9]+")
_RIGHT_TO_LEFT_OVERRIDE = "\u202e"  # reverses even the digits of a number
_UPGRADE = "needs matplotlib 3.11 (pip install --upgrade matplotlib)"


class FontChoice(NamedTuple):
    """Holds everything that decides which font draws a letter."""

    font: Font
    is_bold: bool
    language: str | None  # as `writing_systems.detect_language` gives it


class Outline(NamedTuple):
    """Holds the path of a piece of text, and how far along the next piece starts, in ems."""

    vertices: NDArray[np.float64]
    codes: NDArray[np.uint8]
    advance: float


class _Glyph(NamedTuple):
    """Holds a glyph's name, and its place in a line in units of `FONT_SCALE` to the em."""

    name: str
    x: float
    y: float


class _Shaper(NamedTuple):
    """Holds an open font, and the vertices and codes of each glyph that it has drawn."""

    font: FT2Font
    shapes: dict[str, Any]
    space: float  # the width of a space


def lay_out_line(text: str, choice: FontChoice) -> list[Outline]:
    """Return the outlines that make up a line, from left to right."""
    text = writing_systems.clean_for_drawing(text)
    if writing_systems.has_right_to_left(text) and has_matplotlib_3_11():
        return _lay_out_bidirectional(text, choice)
    return _lay_out_left_to_right(text, choice)


def _lay_out_left_to_right(text: str, choice: FontChoice) -> list[Outline]:
    parts = re.findall(r"[0-9]|[^0-9]+", text)
    return [outline for part in parts for outline in _lay_out_runs(part, choice)]


@lru_cache(maxsize=8192)
def _lay_out_runs(text: str, choice: FontChoice) -> list[Outline]:
    """Return an outline for each run of left-to-right text that is in one font."""
    if not has_matplotlib_3_11():  # It would draw a glyph for each invisible character.
        text = _strip_invisible(text)
    with _LOCK:
        return [
            _outline_text(run, _open_shaper(source)) if source else _outline_boxes(run)
            for source, run in _split_by_font(text, choice)
        ]


def _split_by_font(text: str, choice: FontChoice) -> Iterator[tuple[Source | None, str]]:
    """Yield each run of text with its font. A joiner stays with the letter before it."""
    font_of = _match_letters_to_fonts(_strip_invisible(text), choice)
    clusters = re.findall(
        f"(?!{writing_systems.INVISIBLE.pattern}).{writing_systems.INVISIBLE.pattern}*", text
    )
    for source, run in groupby(clusters, key=lambda cluster: font_of[cluster[0]]):
        yield source, "".join(run)


def _lay_out_bidirectional(text: str, choice: FontChoice) -> list[Outline]:
    """Lay out a line with right-to-left text, reusing the work for lines that differ in numbers.

    Unicode orders a number as it would any one digit, so the nth number is replaced by the digit n.
    """
    numbers = _NUMBER.findall(text)
    placeholders = map(str, count())
    template = _NUMBER.sub(lambda _: next(placeholders), text)
    can_reuse = len(numbers) <= 10 and _RIGHT_TO_LEFT_OVERRIDE not in text
    pieces = _lay_out_template(template, choice) if can_reuse else None
    if pieces is None:
        return [_lay_out_whole(text, choice)]
    outlines: list[Outline] = []
    for piece in pieces:
        if isinstance(piece, int):
            outlines += _lay_out_left_to_right(numbers[piece], choice)
        else:
            outlines.append(piece)
    return outlines


@lru_cache(maxsize=1024)
def _lay_out_template(template: str, choice: FontChoice) -> list[Outline | int] | None:
    """Return a line's pieces from left to right: its placeholder digits, and the outlines between.

    Return None if the font gives a digit another glyph here than when it stands alone.
    """
    with _LOCK:
        glyphs, shaper = _place_with_fallbacks(template, choice)
        digits = {
            _place_glyphs(digit, shaper)[1].name: digit for digit in _NUMBER.findall(template)
        }
        cuts = [index for index, glyph in enumerate(glyphs) if glyph.name in digits]
        if len(cuts) != len(_NUMBER.findall(template)):
            return None
        pieces: list[Outline | int] = []
        start, left = 0, 0.0
        for cut in cuts:
            name, x, _ = glyphs[cut]
            pieces += [_join_glyphs(glyphs[start:cut], shaper, left, x), int(digits[name])]
            start, left = cut + 1, x + _place_glyphs(digits[name], shaper)[-1].x
        return [*pieces, _join_glyphs(glyphs[start:], shaper, left, glyphs[-1].x)]


@lru_cache(maxsize=64)  # Few are kept, as a caption with a counter makes a new line each frame.
def _lay_out_whole(text: str, choice: FontChoice) -> Outline:
    with _LOCK:
        glyphs, shaper = _place_with_fallbacks(text, choice)
        return _join_glyphs(glyphs, shaper, 0, glyphs[-1].x)


def _place_with_fallbacks(text: str, choice: FontChoice) -> tuple[list[_Glyph], _Shaper]:
    """Place a whole line in one call, so that matplotlib can order it across all of its fonts."""
    boxes = dict.fromkeys(map(ord, _find_missing(text, choice)), _BOX)
    text = text.translate(boxes)
    shaper = _open_shaper(*_find_fonts_for(f" {text}", choice))
    return _place_glyphs(text, shaper), shaper


def _find_fonts_for(text: str, choice: FontChoice) -> Iterator[Source]:
    """Yield the fonts that draw a text, in order of preference."""
    letters = _strip_invisible(text)
    font_of = _match_letters_to_fonts(letters, choice)
    needed = {font_of[char] for char in letters}
    for source in _list_fonts(choice):
        if source in needed:
            needed.remove(source)
            yield source
        if not needed:
            return


def _strip_invisible(text: str) -> str:
    return writing_systems.INVISIBLE.sub("", text)


def _find_missing(text: str, choice: FontChoice) -> list[str]:
    """Return the letters of a text that no font has, each once."""
    letters = _strip_invisible(text)
    font_of = _match_letters_to_fonts(letters, choice)
    return [char for char in dict.fromkeys(letters) if not font_of[char]]


def warn_about_text(text: str, font: Font) -> str | None:
    """Return a warning if the installed fonts or matplotlib cannot draw this text properly."""
    text = writing_systems.clean_for_drawing(text)
    choice = FontChoice(font, is_bold=False, language=writing_systems.detect_language(text))
    with _LOCK:
        complaints = [_describe_missing(text, choice), _describe_old_matplotlib(text, choice)]
    return "; ".join(filter(None, complaints)) or None


def _describe_missing(text: str, choice: FontChoice) -> str | None:
    missing = _find_missing(text, choice)
    if not missing:
        return None
    wanted = " or ".join(dict.fromkeys(map(_suggest_font, missing[:50])))
    return f"no installed font has {''.join(missing)!r}, so boxes are drawn; install {wanted}"


def _describe_old_matplotlib(text: str, choice: FontChoice) -> str | None:
    if has_matplotlib_3_11():
        return None
    if writing_systems.needs_shaping(text):
        return (
            "letters are drawn unjoined and from left to right, "
            f"as shaping Arabic, Hebrew and Indic scripts {_UPGRADE}"
        )
    if _may_have_better_font(text, choice):
        return (
            "Chinese characters may have another language's shapes, "
            f"as choosing among the fonts in a .ttc file {_UPGRADE}"
        )
    return None


def _may_have_better_font(text: str, choice: FontChoice) -> bool:
    """Return whether Han characters fall back on a collection's font for another language."""
    han = writing_systems.HAN.search(text)
    if not (han and choice.language):
        return False
    source = _match_letters_to_fonts(han[0], choice)[han[0]]
    if not isinstance(source, InstalledFont) or source == _find_chosen_font(choice):
        return False
    return _open_source(source).num_faces > 1 and not source.is_made_for(choice.language)


def _suggest_font(char: str) -> str:
    """Return the name of a font that is likely to have a character, and of its package."""
    script = unicodedata.name(char, "").partition(" ")[0]
    if script.startswith(_EAST_ASIAN):
        return "Noto Sans CJK (fonts-noto-cjk on Debian)"
    if unicodedata.category(char)[0] in "LM" and script:
        return f"the Noto font for {script.title()} (fonts-noto-core on Debian)"
    return "Symbola (fonts-symbola on Debian)"


@lru_cache(maxsize=16)
def _get_letter_cache(choice: FontChoice) -> dict[str, Source | None]:
    """Return the cache of each letter's font, which `_match_letters_to_fonts` fills in."""
    return {}


def _match_letters_to_fonts(text: str, choice: FontChoice) -> dict[str, Source | None]:
    """Return a mapping that gives the first font that has each of a text's letters, or None.

    The machine's fonts are searched only if need be.
    """
    font_of = _get_letter_cache(choice)
    wanted = set(text) - font_of.keys()
    if not wanted:
        return font_of
    for source in _list_fonts(choice):
        found = {char for char in wanted if _open_source(source).get_char_index(ord(char))}
        font_of |= dict.fromkeys(found, source)
        # A private-use character means something only in the first font.
        wanted = {char for char in wanted - found if unicodedata.category(char) != "Co"}
        if not wanted:
            break
    font_of |= dict.fromkeys(set(text) - font_of.keys())
    return font_of


def _list_fonts(choice: FontChoice) -> Iterator[Source]:
    """Yield every font that could draw a letter, in order of preference."""
    if chosen := _find_chosen_font(choice):
        yield chosen
    yield _get_default_font(choice.is_bold)
    wants_serif = chosen is not None and is_serif(_open_source(chosen).family_name)
    yield from rank_fonts(choice.is_bold, wants_serif, choice.language)


def _find_chosen_font(choice: FontChoice) -> Source | None:
    """Return the font that the style asks for, if it asks for one."""
    font = choice.font
    return find_family(font, choice.is_bold) if isinstance(font, str) else font


def _get_default_font(is_bold: bool) -> InstalledFont:
    """Return DejaVu Sans, which comes with matplotlib."""
    name = "DejaVuSans-Bold.ttf" if is_bold else "DejaVuSans.ttf"
    return InstalledFont(USUAL_FAMILY, "", str(_BUNDLED / name), 0)


@lru_cache(maxsize=16)
def _open_source(source: Source) -> FT2Font:
    """Open a font afresh, as matplotlib's shared fonts take settings from the user's rcParams."""
    file, face_index = _locate_font(source)
    font = open_font(file, face_index)
    font.set_size(text_to_path.FONT_SCALE, text_to_path.DPI)
    return font


def _locate_font(source: Source) -> tuple[str | BytesIO, int]:
    """Return a font's file, and its number in that file."""
    return (BytesIO(source.data), 0) if isinstance(source, FontFile) else (source.path, source.face)


@lru_cache(maxsize=16)
def _open_shaper(source: Source, *fallbacks: Source) -> _Shaper:
    """Open a font for laying text out. The letters that it lacks come from `fallbacks`."""
    if fallbacks:
        # matplotlib's public way to chain fonts, `get_font`, reads rcParams and takes only paths.
        file, face_index = _locate_font(source)
        font = FT2Font(
            file, face_index=face_index, _fallback_list=list(map(_open_source, fallbacks))
        )
        font.set_size(text_to_path.FONT_SCALE, text_to_path.DPI)
    else:
        font = _open_source(source)
    space = text_to_path.get_glyphs_with_font(font, "  ")[0][-1][1]
    return _Shaper(font, {}, space)


def _outline_boxes(letters: str) -> Outline:
    """Return a box for each letter, to stand in for those that no font has."""
    return _outline_text(
        _BOX * len(_strip_invisible(letters)), _open_shaper(_get_default_font(is_bold=False))
    )


def _outline_text(text: str, shaper: _Shaper) -> Outline:
    glyphs = _place_glyphs(text, shaper)
    return _join_glyphs(glyphs, shaper, 0, glyphs[-1].x)


def _place_glyphs(text: str, shaper: _Shaper) -> list[_Glyph]:
    """Return a text's glyphs from left to right, between two spaces.

    The text starts at x = 0, and the last space shows where it ends, whichever way it is read.
    """
    placed, _, _ = text_to_path.get_glyphs_with_font(shaper.font, f" {text} ", shaper.shapes)
    return [_Glyph(name, x - shaper.space, y) for name, x, y, _ in placed]


def _join_glyphs(glyphs: list[_Glyph], shaper: _Shaper, left: float, right: float) -> Outline:
    """Join placed glyphs into one outline that starts at `left` and advances to `right`."""
    vertices = [np.empty((0, 2))]
    codes = [np.empty(0, np.uint8)]
    for name, x, y in glyphs:
        vertices.append(np.add(shaper.shapes[name][0], (x - left, y)))
        codes.append(shaper.shapes[name][1])
    scale = text_to_path.FONT_SCALE
    return Outline(np.concatenate(vertices) / scale, np.concatenate(codes), (right - left) / scale)
