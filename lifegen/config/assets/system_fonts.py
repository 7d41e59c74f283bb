"""The fonts on this machine. Like colours' names, they are looked up only when it matters."""

import re
from collections.abc import Iterator
from contextlib import suppress
from dataclasses import dataclass
from functools import cache
from io import BytesIO
from pathlib import Path
from typing import TYPE_CHECKING, NamedTuple

from lifegen.base.errors import Place, Problem, did_you_mean, quoted

if TYPE_CHECKING:
    from matplotlib.ft2font import FT2Font

USUAL_FAMILY = "DejaVu Sans"
_GENERIC = {"sans": USUAL_FAMILY, "sans-serif": USUAL_FAMILY, "serif": "DejaVu Serif"}
_GENERIC |= dict.fromkeys(["mono", "monospace"], "DejaVu Sans Mono")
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


class InstalledFont(NamedTuple):
    family: str
    style: str
    path: str
    face: int  # its number in a collection

    def is_made_for(self, language: str) -> bool:
        """Return whether the font draws Han characters as readers of this language expect."""
        return bool(re.search(_FAMILIES_BY_LANGUAGE[language], self.family))


@dataclass(frozen=True)
class FontName:
    name: str
    place: Place

    def problem(self) -> Problem | None:
        if find_family(self.name, is_bold=False):
            return None
        families = sorted({font.family.lower() for font in find_installed_fonts()})
        hint = did_you_mean(self.name, families, "give a font file, or a family such as serif")
        if not has_matplotlib_3_11():
            hint += " (only the first font in a .ttc file is found before matplotlib 3.11)"
        return Problem(f"style.font: no font {quoted(self.name)} is installed{hint}", self.place)


def find_family(name: str, is_bold: bool) -> InstalledFont | None:
    """The plainest font of a family, whatever the case and spaces of its name."""
    wanted = _GENERIC.get(name.lower(), name).casefold().replace(" ", "")
    fonts = (
        font for font in rank_fonts(is_bold) if font.family.casefold().replace(" ", "") == wanted
    )
    return next(fonts, None)


def is_serif(family: str) -> bool:
    """Return whether a family has serifs, as far as its name tells."""
    return bool(_SERIF_FAMILIES.search(family))


@cache
def rank_fonts(
    is_bold: bool, wants_serif: bool = False, language: str | None = None
) -> list[InstalledFont]:
    """Return all installed fonts, with those first that best suit this language and style."""

    def rank(font: InstalledFont) -> tuple[object, ...]:
        is_other_language = language is not None and not font.is_made_for(language)
        is_styled = font.style not in _PLAIN_STYLES
        is_other_weight = (font.style == "bold") != is_bold
        lacks_serifs = wants_serif and not is_serif(font.family)
        is_unlike = "Sans" not in font.family or "Mono" in font.family
        style_rank = is_styled, is_other_weight, lacks_serifs, is_unlike
        return is_other_language, style_rank, font.face, font

    return sorted(find_installed_fonts(), key=rank)


@cache
def find_installed_fonts() -> list[InstalledFont]:
    """Found afresh, as matplotlib's own list misses any that came after its first run."""
    import matplotlib
    from matplotlib.font_manager import findSystemFonts

    bundled = findSystemFonts([str(Path(matplotlib.get_data_path(), "fonts", "ttf"))])
    fonts = (font for path in {*bundled, *findSystemFonts()} for font in _fonts_in(path))
    return [font for font in fonts if not font.family.startswith("Last Resort")]


def _fonts_in(path: str) -> Iterator[InstalledFont]:
    with suppress(OSError, RuntimeError, ValueError):
        for face in range(open_font(path).num_faces if has_matplotlib_3_11() else 1):
            if (font := open_font(path, face)).scalable:
                yield InstalledFont(font.family_name, font.style_name.lower(), path, face)


@cache
def has_matplotlib_3_11() -> bool:
    """Return whether matplotlib can shape text, and open every font in a collection."""
    import matplotlib

    return matplotlib.__version_info__ >= (3, 11)


def open_font(file: str | BytesIO, face: int = 0) -> "FT2Font":
    """Open a font with FreeType. Any face but a collection's first needs matplotlib 3.11."""
    from matplotlib.ft2font import FT2Font

    return FT2Font(file, face_index=face) if face else FT2Font(file)


def find_font_fault(data: bytes) -> str | None:
    """Return why a font file cannot be used, as words to follow its name, or None if it can."""
    with suppress(OSError, RuntimeError, ValueError):
        if open_font(BytesIO(data)).scalable:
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
