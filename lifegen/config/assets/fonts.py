"""Reads `style.font`, which is a font file or the name of a family, and ranks the installed fonts.

An output that is up to date must be skipped without importing matplotlib, so each function imports
it only when it is called.
"""

import hashlib
import os
import re
from collections.abc import Iterator
from contextlib import suppress
from dataclasses import dataclass, field
from functools import cache
from io import BytesIO
from pathlib import Path
from typing import Annotated, Any, NamedTuple
from weakref import WeakValueDictionary

from pydantic import ValidationInfo

from lifegen.base import limits
from lifegen.base.errors import InputError, Place, Problem, did_you_mean, quote_value
from lifegen.base.files import is_file
from lifegen.config.assets.files import read_input_file
from lifegen.config.schema import values
from lifegen.config.tree import path_of, place_of

USUAL_FAMILY = "DejaVu Sans"
_PACKAGED_FAMILY = "Source Sans Pro"  # that of the `cinema` theme
_GENERIC_FAMILIES = {
    "sans": USUAL_FAMILY,
    "sans-serif": USUAL_FAMILY,
    "serif": "DejaVu Serif",
    "mono": "DejaVu Sans Mono",
    "monospace": "DejaVu Sans Mono",
}
_PLAIN_STYLES = ("regular", "book", "roman", "normal", "bold")
_SERIF_FAMILIES = re.compile(
    r"(?<!Sans )Serif|Times|Georgia|Garamond|Mincho|Song|SimSun|Ming|Myeongjo|Myungjo|Batang"
)
# The families that are drawn for each language: Noto's and Adobe's, then those of macOS, Windows
# and Linux distributions.
_FAMILIES_BY_LANGUAGE = {
    "ja": r"\bJP\b|Hiragino (?!Sans (GB|CNS))|Yu ?Gothic|Meiryo|MS P?Gothic|Mincho|^IPA|Takao",
    "ko": r"\bKR\b|Apple SD Gothic|AppleMyungjo|Malgun|Batang|Gulim|Nanum",
    "zh-Hans": r"\b(SC|CN|GB)\b|YaHei|SimSun|SimHei|WenQuanYi",
    "zh-Hant": r"\b(TC|TW|CNS)\b|JhengHei|MingLiU",
}
LANGUAGES = tuple(_FAMILIES_BY_LANGUAGE)
_SUFFIXES = (".ttf", ".otf", ".ttc", ".otc", ".woff", ".woff2")


class InstalledFont(NamedTuple):
    """Identifies one font on this machine. A collection, such as a .ttc file, holds several."""

    family: str
    style: str
    path: str
    face: int  # FreeType's face index, which is its number in a collection

    def is_made_for(self, language: str) -> bool:
        """Return whether the font draws Han characters as readers of this language expect."""
        return bool(re.search(_FAMILIES_BY_LANGUAGE[language], self.family))


@dataclass(frozen=True)
class FontName:
    """Records a family's name and where it was typed, so that it can be looked up later."""

    name: str
    place: Place

    def find_problem(self) -> Problem | None:
        """Return the problem to report if no such family is installed."""
        if find_family(self.name, is_bold=False):
            return None
        families = sorted({font.family.lower() for font in find_installed_fonts()})
        hint = did_you_mean(self.name, families, "give a font file, or a family such as serif")
        return Problem(
            f"style.font: no font {quote_value(self.name)} is installed{hint}", self.place
        )


def find_family(name: str, is_bold: bool) -> InstalledFont | None:
    """Return the plainest font of a family, whatever the case and spaces of its name."""
    wanted = _normalise_family(_GENERIC_FAMILIES.get(name.lower(), name))
    if wanted == _normalise_family(_PACKAGED_FAMILY):
        return _find_packaged_font(is_bold)
    for font in rank_fonts(is_bold):
        if _normalise_family(font.family) == wanted:
            return font
    return None


def _find_packaged_font(is_bold: bool) -> InstalledFont:
    """Return the font that is installed along with lifegen, and so is the same on every machine."""
    from font_source_sans_pro import font_files_ttf

    path = font_files_ttf["SourceSansProBold" if is_bold else "SourceSansPro"]
    return InstalledFont(_PACKAGED_FAMILY, "bold" if is_bold else "regular", path, 0)


def _normalise_family(family: str) -> str:
    return family.casefold().replace(" ", "")


def is_serif(family: str) -> bool:
    """Return whether a family has serifs, as far as its name tells."""
    return bool(_SERIF_FAMILIES.search(family))


@cache
def rank_fonts(
    is_bold: bool, wants_serif: bool = False, language: str | None = None
) -> list[InstalledFont]:
    """Return all installed fonts, with those first that best suit this language and style."""

    def rank(font: InstalledFont) -> tuple[object, ...]:
        # Each of these counts against a font, as False sorts before True.
        is_other_language = language is not None and not font.is_made_for(language)
        is_styled = font.style not in _PLAIN_STYLES
        is_other_weight = (font.style == "bold") != is_bold
        lacks_serifs = wants_serif and not is_serif(font.family)
        is_not_plain_sans = "Sans" not in font.family or "Mono" in font.family
        style_rank = is_styled, is_other_weight, lacks_serifs, is_not_plain_sans
        return is_other_language, style_rank, font.face, font

    return sorted(find_installed_fonts(), key=rank)


@cache
def find_installed_fonts() -> list[InstalledFont]:
    """Return every font with outlines that the system has or that comes with matplotlib.

    The folders are searched afresh, as matplotlib's own list misses any font that was installed
    after its first run.
    """
    import matplotlib
    from matplotlib.font_manager import findSystemFonts

    bundled = findSystemFonts([str(Path(matplotlib.get_data_path(), "fonts", "ttf"))])
    fonts: list[InstalledFont] = []
    for path in {*bundled, *findSystemFonts()}:
        fonts += _list_fonts_in_file(path)
    # Last Resort has a placeholder for every character, so it would seem to cover any text.
    return [font for font in fonts if not font.family.startswith("Last Resort")]


def _list_fonts_in_file(path: str) -> Iterator[InstalledFont]:
    """Yield the fonts with outlines in a file, as far as it can be read."""
    from matplotlib.ft2font import FT2Font

    with suppress(OSError, RuntimeError, ValueError):
        for face in range(FT2Font(path).num_faces):
            font = FT2Font(path, face_index=face)
            if font.scalable:
                yield InstalledFont(font.family_name, font.style_name.lower(), path, face)


def find_font_fault(data: bytes) -> str | None:
    """Return why a font file cannot be used, as words to follow its name, or None if it can."""
    from matplotlib.ft2font import FT2Font

    with suppress(OSError, RuntimeError, ValueError):
        if FT2Font(BytesIO(data)).scalable:
            return None
        return "has only bitmaps; give a font with outlines, such as TrueType or OpenType"
    if data.startswith((b"wOFF", b"wOF2")):
        return (
            "is a compressed web font (WOFF), which matplotlib cannot unpack; "
            "give the font's .ttf or .otf file"
        )
    if data.startswith((b"\0\1\0\0", b"OTTO", b"ttcf")):
        return "starts as a font, but is damaged or cut short; download it again"
    return "is not a font with outlines, such as TrueType or OpenType"


@dataclass(frozen=True)
class FontFile:
    """Holds the contents of a font file, so that a worker on another machine needs no copy."""

    digest: str
    data: bytes = field(repr=False, compare=False)


# Font files by digest. Every scene and panel reads its style anew, and they must share one copy.
_LOADED_FILES: WeakValueDictionary[str, FontFile] = WeakValueDictionary()


def is_font_path(value: Any) -> bool:
    """Return whether a `font` value is meant as a file, as opposed to a family's name."""
    path = path_of(value)
    return is_file(path) or path.suffix.lower() in _SUFFIXES


def _read_font(value: Any, info: ValidationInfo) -> str | FontFile:
    """Return a font file's contents, or a family's name, which is recorded to be checked later."""
    if not isinstance(value, str | os.PathLike) or not str(value).strip():
        raise values.wrong_value_error(value, "a font's family or file")
    if not is_font_path(value):
        family = values.parse_text(str(value))
        if info.context:
            info.context.unchecked_names.append(FontName(family, place_of(value)))
        return family
    path, data = read_input_file(value, info, limits.FONT_BYTES)
    if fault := find_font_fault(data):
        raise InputError(f"{path} {fault}")
    digest = hashlib.sha256(data).hexdigest()
    return _LOADED_FILES.setdefault(digest, FontFile(digest, data))


Font = Annotated[str | FontFile, values.parsed_by(_read_font, str)]
