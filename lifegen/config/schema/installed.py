"""The fonts on this machine. Like colours' names, they are looked up only when it matters."""

from collections.abc import Iterator
from contextlib import suppress
from dataclasses import dataclass
from functools import cache
from io import BytesIO
from pathlib import Path
from typing import NamedTuple

from lifegen.base.errors import Place, Problem, did_you_mean, quoted

USUAL_FAMILY = "DejaVu Sans"
_GENERIC = {"sans": USUAL_FAMILY, "sans-serif": USUAL_FAMILY, "serif": "DejaVu Serif"}
_GENERIC |= dict.fromkeys(["mono", "monospace"], "DejaVu Sans Mono")
_PLAIN_STYLES = ("regular", "book", "roman", "normal", "bold")


class Installed(NamedTuple):
    family: str
    style: str
    path: str
    face: int  # its number in a collection


@dataclass(frozen=True)
class FontName:
    name: str
    place: Place

    def problem(self) -> Problem | None:
        if family_of(self.name, is_bold=False):
            return None
        families = sorted({font.family.lower() for font in installed()})
        hint = did_you_mean(self.name, families, "give a font file, or a family such as serif")
        return Problem(f"style.font: no font {quoted(self.name)} is installed{hint}", self.place)


def family_of(name: str, is_bold: bool) -> Installed | None:
    """The plainest font of a family, whatever the case and spaces of its name."""
    wanted = _GENERIC.get(name.lower(), name).casefold().replace(" ", "")
    fonts = (font for font in ranked(is_bold) if font.family.casefold().replace(" ", "") == wanted)
    return next(fonts, None)


@cache
def ranked(is_bold: bool) -> list[Installed]:
    """All, with those first that go best beside the usual one."""

    def rank(font: Installed) -> tuple[object, ...]:
        is_other_weight = (font.style == "bold") != is_bold
        is_unlike = "Sans" not in font.family or "Mono" in font.family
        return font.style not in _PLAIN_STYLES, is_other_weight, is_unlike, font.face, font

    return sorted(installed(), key=rank)


@cache
def installed() -> list[Installed]:
    """Found afresh, as matplotlib's own list misses any that came after its first run."""
    import matplotlib
    from matplotlib.font_manager import findSystemFonts

    bundled = findSystemFonts([str(Path(matplotlib.get_data_path(), "fonts", "ttf"))])
    fonts = (font for path in {*bundled, *findSystemFonts()} for font in _fonts_in(path))
    return [font for font in fonts if not font.family.startswith("Last Resort")]


def _fonts_in(path: str) -> Iterator[Installed]:
    from matplotlib.ft2font import FT2Font

    with suppress(OSError, RuntimeError, ValueError):
        for face in range(FT2Font(path).num_faces):
            if (font := FT2Font(path, face_index=face)).scalable:
                yield Installed(font.family_name, font.style_name.lower(), path, face)


def has_outlines(data: bytes) -> bool:
    from matplotlib.ft2font import FT2Font

    with suppress(OSError, RuntimeError, ValueError):
        return bool(FT2Font(BytesIO(data)).scalable)
    return False
