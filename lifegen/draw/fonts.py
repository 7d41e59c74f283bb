"""The outlines of a text: from the chosen font, and from others for the letters that it lacks."""

import threading
import unicodedata
from collections.abc import Iterator
from functools import lru_cache
from io import BytesIO
from itertools import groupby
from pathlib import Path
from typing import NamedTuple, TypeAlias

import matplotlib
import numpy as np
from matplotlib.ft2font import FT2Font
from matplotlib.textpath import text_to_path
from numpy.typing import NDArray

from lifegen.config.schema.fonts import FontFile
from lifegen.config.schema.installed import USUAL_FAMILY, Installed, family_of, ranked
from lifegen.draw.surface import Floats

Font: TypeAlias = str | FontFile | None  # as a style gives it
Source: TypeAlias = Installed | FontFile

_LOCK = threading.RLock()  # A font holds the glyph that was loaded last.
_BUNDLED = Path(matplotlib.get_data_path(), "fonts", "ttf")
_EAST_ASIAN = ("CJK", "HIRAGANA", "KATAKANA", "HANGUL", "IDEOGRAPHIC", "FULLWIDTH", "HALFWIDTH")


class Outline(NamedTuple):
    """In ems."""

    vertices: Floats
    codes: NDArray[np.uint8]
    advance: float


@lru_cache(maxsize=8192)
def outlines(text: str, font: Font, is_bold: bool) -> list[Outline]:
    """One for each stretch that is in one font."""
    with _LOCK:
        holders = _holders_of(text, font, is_bold)
        return [
            _outline("".join(letters), source) if source else _boxes(len(list(letters)))
            for source, letters in groupby(text, key=holders.get)
        ]


def complaint_about(text: str, font: Font) -> str | None:
    """If no font has some of its letters."""
    with _LOCK:
        holders = _holders_of(text, font, is_bold=False)
    missing = [char for char in dict.fromkeys(text) if not (char.isascii() or holders[char])]
    if not missing:
        return None
    wanted = " or ".join(dict.fromkeys(map(_font_to_install, missing[:50])))
    return f"no installed font has {''.join(missing)!r}, so boxes are drawn; install {wanted}"


def _font_to_install(char: str) -> str:
    script = unicodedata.name(char, "").partition(" ")[0]
    if script.startswith(_EAST_ASIAN):
        return "Noto Sans CJK (fonts-noto-cjk on Debian)"
    if unicodedata.category(char)[0] in "LM" and script:
        return f"the Noto font for {script.title()} (fonts-noto-core on Debian)"
    return "Symbola (fonts-symbola on Debian)"


@lru_cache(maxsize=16)
def _known_holders(font: Font, is_bold: bool) -> dict[str, Source | None]:
    return {}


def _holders_of(text: str, font: Font, is_bold: bool) -> dict[str, Source | None]:
    """The first font that has each letter. The machine's are searched only if need be."""
    holders = _known_holders(font, is_bold)
    wanted = set(text) - holders.keys()
    for source in _sources(font, is_bold) if wanted else ():
        found = {char for char in wanted if _opened(source).get_char_index(ord(char))}
        holders |= dict.fromkeys(found, source)
        if not (wanted := {char for char in wanted - found if char.isprintable()}):
            break
    holders |= dict.fromkeys(set(text) - holders.keys())
    return holders


def _sources(font: Font, is_bold: bool) -> Iterator[Source]:
    if chosen := family_of(font, is_bold) if isinstance(font, str) else font:
        yield chosen
    yield _usual(is_bold)
    yield from ranked(is_bold)


def _usual(is_bold: bool) -> Installed:
    name = "DejaVuSans-Bold.ttf" if is_bold else "DejaVuSans.ttf"
    return Installed(USUAL_FAMILY, "", str(_BUNDLED / name), 0)


@lru_cache(maxsize=16)
def _opened(source: Source) -> FT2Font:
    """lifegen's own, as matplotlib's shared fonts take settings from the user's rcParams."""
    if isinstance(source, FontFile):
        font = FT2Font(BytesIO(source.data))
    else:
        font = FT2Font(source.path, face_index=source.face)
    font.set_size(text_to_path.FONT_SCALE, text_to_path.DPI)
    return font


def _boxes(count: int) -> Outline:
    return _outline("□" * count, _usual(is_bold=False))


def _outline(text: str, source: Source) -> Outline:
    """Set between two spaces, whose places show how far it advances, whichever way it is read."""
    font = _opened(source)
    space = text_to_path.get_glyphs_with_font(font, "  ")[0][-1][1]
    glyphs, shapes, _ = text_to_path.get_glyphs_with_font(font, f" {text} ")
    vertices = [np.add(shapes[name][0], (x - space, y)) for name, x, y, _ in glyphs]
    codes = [shapes[name][1] for name, *_ in glyphs]
    scale = text_to_path.FONT_SCALE
    return Outline(
        np.concatenate(vertices) / scale, np.concatenate(codes), (glyphs[-1][1] - space) / scale
    )
