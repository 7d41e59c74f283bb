"""Lays out a line of text as outlines, in the chosen font and in others for letters that it lacks.

matplotlib shapes the letters, orders them, and falls back from one font to the next. This module
only finds the installed fonts to give it.

Laying text out takes longer than drawing all the cells. So each digit, and the text between digits,
is laid out once, and a caption that changes on every frame is pieced together from those.
"""

import re
import threading
import unicodedata
from collections.abc import Iterator
from functools import lru_cache
from io import BytesIO
from itertools import count, product
from pathlib import Path
from typing import NamedTuple, TypeAlias

import matplotlib
import numpy as np
from matplotlib.ft2font import FT2Font
from matplotlib.textpath import text_to_path
from numpy.typing import NDArray

from lifegen.base import writing_systems
from lifegen.config.assets.fonts import (
    LANGUAGES,
    USUAL_FAMILY,
    FontFile,
    InstalledFont,
    find_family,
    is_serif,
    rank_fonts,
)

Font: TypeAlias = str | FontFile | None  # as a style gives it
Source: TypeAlias = InstalledFont | FontFile  # where one font is read from

MATPLOTLIB_VERSION = matplotlib.__version__

_LOCK = threading.RLock()  # A font holds the glyph that was loaded last.
_BUNDLED = Path(matplotlib.get_data_path(), "fonts", "ttf")
_EAST_ASIAN = ("CJK", "HIRAGANA", "KATAKANA", "HANGUL", "IDEOGRAPHIC", "FULLWIDTH", "HALFWIDTH")
_BOX = "□"  # stands in for a letter that no font has
_NUMBER = re.compile("[0-9]+")
_RIGHT_TO_LEFT_OVERRIDE = "\u202e"  # reverses even the digits of a number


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
    """Holds a glyph's name, path and place in a line, in units of `FONT_SCALE` to the em."""

    name: str
    vertices: NDArray[np.float64]
    codes: NDArray[np.uint8]
    x: float
    y: float


class _Shaper(NamedTuple):
    """Holds an open font, and the vertices and codes of each glyph that it has drawn."""

    font: FT2Font
    shapes: dict[str, tuple[NDArray[np.float64], NDArray[np.uint8]]]
    space: float  # the width of a space


def lay_out_line(text: str, choice: FontChoice) -> list[Outline]:
    """Return the outlines that make up a line, from left to right."""
    text = writing_systems.clean_for_drawing(text)
    if not writing_systems.has_right_to_left(text):
        return [_lay_out(piece, choice) for piece in re.findall(r"[0-9]|[^0-9]+", text)]
    # The order of these pieces depends on all of them. Unicode orders a number as it would any one
    # digit, so lines that differ only in their numbers share a template, whose nth number is n.
    numbers = _NUMBER.findall(text)
    placeholders = map(str, count())
    template = _NUMBER.sub(lambda _: next(placeholders), text)
    can_share = len(numbers) <= 10 and _RIGHT_TO_LEFT_OVERRIDE not in text
    pieces = _lay_out_template(template, choice) if can_share else []
    # A font may also give a digit another glyph in such a line, which then cannot be cut at it.
    if len(pieces) != 2 * len(numbers) + 1:
        return [_lay_out.__wrapped__(text, choice)]  # Caching each frame's line would fill memory.
    outlines: list[Outline] = []
    for piece in pieces:
        outlines += lay_out_line(numbers[piece], choice) if isinstance(piece, int) else [piece]
    return outlines


@lru_cache(maxsize=8192)
def _lay_out(text: str, choice: FontChoice) -> Outline:
    glyphs = _place_glyphs(text, choice)
    return _join_glyphs(glyphs, 0, glyphs[-1].x)


@lru_cache(maxsize=1024)
def _lay_out_template(template: str, choice: FontChoice) -> list[Outline | int]:
    """Return a line's pieces from left to right: its digits, and the outlines between them."""
    digits = {_place_glyphs(digit, choice)[1].name: digit for digit in _NUMBER.findall(template)}
    glyphs = _place_glyphs(template, choice)
    pieces: list[Outline | int] = []
    start, left = 0, 0.0
    for index, glyph in enumerate(glyphs):
        if glyph.name in digits:
            pieces += [_join_glyphs(glyphs[start:index], left, glyph.x), int(digits[glyph.name])]
            start, left = index + 1, glyphs[index + 1].x
    return [*pieces, _join_glyphs(glyphs[start:], left, glyphs[-1].x)]


def _place_glyphs(text: str, choice: FontChoice) -> list[_Glyph]:
    """Return a text's glyphs from left to right, with a box for each letter that no font has.

    They come between two spaces, so the last shows where the text ends, whichever way it is read.
    """
    with _LOCK:
        text = text.translate(dict.fromkeys(map(ord, _find_missing(text, choice)), _BOX))
        font, shapes, space = _open_shaper(*_find_fonts_for(f" {text}", choice))
        placed, _, _ = text_to_path.get_glyphs_with_font(font, f" {text} ", shapes)
    return [_Glyph(name, *shapes[name], x - space, y) for name, x, y, _ in placed]


def _join_glyphs(glyphs: list[_Glyph], left: float, right: float) -> Outline:
    """Join placed glyphs into one outline that starts at `left` and advances to `right`."""
    vertices = [np.empty((0, 2)), *(np.add(g.vertices, (g.x - left, g.y)) for g in glyphs)]
    codes = [np.empty(0, np.uint8), *(glyph.codes for glyph in glyphs)]
    scale = text_to_path.FONT_SCALE
    return Outline(np.concatenate(vertices) / scale, np.concatenate(codes), (right - left) / scale)


def warn_about_text(text: str, font: Font) -> str | None:
    """Return a warning if no installed font has some of a text's letters."""
    text = writing_systems.clean_for_drawing(text)
    choice = FontChoice(font, is_bold=False, language=writing_systems.detect_language(text))
    with _LOCK:
        missing = _find_missing(text, choice)
    if not missing:
        return None
    wanted = " or ".join(dict.fromkeys(map(_suggest_font, missing[:50])))
    return f"no installed font has {''.join(missing)!r}, so boxes are drawn; install {wanted}"


def identify_fonts(text: str, font: Font) -> object:
    """Return a value that changes if other fonts would draw a text, as when one is installed."""
    text = writing_systems.clean_for_drawing(f"0 {text}")  # Any panel may draw numbers.
    # The text is several joined together, which need not all be in one language.
    languages = [None, *LANGUAGES] if writing_systems.detect_language(text) else [None]
    choices = product([font], [False, True], languages)
    with _LOCK:
        used = [each for choice in choices for each in _find_fonts_for(text, FontChoice(*choice))]
    installed = (each for each in dict.fromkeys(used) if isinstance(each, InstalledFont))
    return [(each.family, each.style, Path(each.path).stat().st_size) for each in installed]


def _suggest_font(char: str) -> str:
    """Return the name of a font that is likely to have a character, and of its package."""
    script = unicodedata.name(char, "").partition(" ")[0]
    if script.startswith(_EAST_ASIAN):
        return "Noto Sans CJK (fonts-noto-cjk on Debian)"
    if unicodedata.category(char)[0] in "LM" and script:
        return f"the Noto font for {script.title()} (fonts-noto-core on Debian)"
    return "Symbola (fonts-symbola on Debian)"


def _find_missing(text: str, choice: FontChoice) -> list[str]:
    """Return the letters of a text that no font has, each once."""
    return [char for char, font in _match_letters_to_fonts(text, choice).items() if not font]


def _find_fonts_for(text: str, choice: FontChoice) -> list[Source]:
    """Return the fonts that draw a text, in order of preference."""
    needed = set(_match_letters_to_fonts(text, choice).values())
    # The same font may be listed twice, and the rest of the list is slow to make.
    found: dict[Source, None] = {}
    for source in _list_fonts(choice):
        if source in needed:
            found[source] = None
        if len(found) == len(needed):
            break
    return list(found)


@lru_cache(maxsize=16)
def _get_letter_cache(choice: FontChoice) -> dict[str, Source | None]:
    """Return the cache of each letter's font, which `_match_letters_to_fonts` fills in."""
    return {}


def _match_letters_to_fonts(text: str, choice: FontChoice) -> dict[str, Source | None]:
    """Return each visible letter of a text, with the first font that has it or else None."""
    letters = writing_systems.INVISIBLE.sub("", text)
    font_of = _get_letter_cache(choice)
    wanted = set(letters) - font_of.keys()
    # The machine's fonts are searched only if need be.
    for source in _list_fonts(choice) if wanted else ():
        found = {char for char in wanted if _open_font(source).get_char_index(ord(char))}
        font_of |= dict.fromkeys(found, source)
        # A private-use character means something only in the first font.
        wanted = {char for char in wanted - found if unicodedata.category(char) != "Co"}
        if not wanted:
            break
    return {char: font_of.setdefault(char, None) for char in letters}


def _list_fonts(choice: FontChoice) -> Iterator[Source]:
    """Yield every font that could draw a letter, in order of preference."""
    font = choice.font
    chosen = find_family(font, choice.is_bold) if isinstance(font, str) else font
    if chosen:
        yield chosen
    yield _get_default_font(choice.is_bold)
    wants_serif = chosen is not None and is_serif(_open_font(chosen).family_name)
    yield from rank_fonts(choice.is_bold, wants_serif, choice.language)


def _get_default_font(is_bold: bool) -> InstalledFont:
    """Return DejaVu Sans, which comes with matplotlib."""
    name = "DejaVuSans-Bold.ttf" if is_bold else "DejaVuSans.ttf"
    return InstalledFont(USUAL_FAMILY, "", str(_BUNDLED / name), 0)


@lru_cache(maxsize=16)
def _open_font(source: Source, *fallbacks: Source) -> FT2Font:
    """Open a font, which takes the letters that it lacks from `fallbacks`.

    matplotlib's public way to chain fonts, `get_font`, reads rcParams and takes only paths.
    """
    font = FT2Font(
        BytesIO(source.data) if isinstance(source, FontFile) else source.path,
        face_index=0 if isinstance(source, FontFile) else source.face,
        _fallback_list=list(map(_open_font, fallbacks)),
    )
    font.set_size(text_to_path.FONT_SCALE, text_to_path.DPI)
    return font


@lru_cache(maxsize=16)
def _open_shaper(*sources: Source) -> _Shaper:
    font = _open_font(*sources)
    glyphs, _, _ = text_to_path.get_glyphs_with_font(font, "  ")
    return _Shaper(font, {}, space=glyphs[-1][1])
