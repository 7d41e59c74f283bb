"""`output.size`: in pixels, or on paper."""

import re
from dataclasses import dataclass
from fractions import Fraction
from typing import Annotated, Any, TypeAlias

from lifegen.base import limits
from lifegen.config.schema import values

PictureSize: TypeAlias = int | tuple[int, int]  # in pixels: the longer side, or both

_PRESETS = {f"{h}p": (w, h) for w, h in [(426, 240), (640, 360), (854, 480), (1280, 720)]}
_PRESETS |= {"1080p": (1920, 1080), "1440p": (2560, 1440), "2160p": (3840, 2160)}
_PRESETS |= {"4k": (3840, 2160), "4320p": (7680, 4320), "8k": (7680, 4320)}
_IN_AN_INCH = {
    "in": Fraction(1),
    "cm": Fraction("2.54"),
    "mm": Fraction("25.4"),
    "pt": Fraction(72),
}
_LENGTH = re.compile(r"(.*?) *(in|cm|mm|pt)?")
SIDES = f"{limits.SMALLEST_PICTURE_SIDE} to {limits.PICTURE_SIDE:,} pixels a side"


@dataclass(frozen=True)
class PaperSize:
    inches: tuple[Fraction, ...]

    def pixels(self, dpi: int) -> PictureSize:
        first, *second = (round(side * dpi) for side in self.inches)
        return (first, second[0]) if second else first


def _size(value: Any) -> PictureSize | PaperSize:
    word = values.word_of(value)[:200].removesuffix("px").strip()
    if word in _PRESETS:
        return _PRESETS[word]
    typed = re.split(r"\s*[x×]\s*", word) if word else value
    sides = list(typed) if values.is_list(typed) else [typed]
    is_well_formed = len(sides) == 2 or (len(sides) == 1 and not values.is_list(value))
    if not is_well_formed or not (size := _in_pixels(sides) or _on_paper(sides)):
        examples = "720, [640, 480], 1920x1080, 1080p or 12cm"
        raise values.unexpected(value, f"a size of {SIDES}, such as {examples}")
    return size


def _on_paper(sides: list[Any]) -> PaperSize | None:
    """A unit on the last side serves for both, as in `12x4cm`."""
    lengths = [_LENGTH.fullmatch(values.word_of(side)[:200]) for side in sides]
    inches = []
    for length in lengths:
        unit = length and (length[2] or (lengths[-1] and lengths[-1][2]))
        if not (length and unit and (amount := values.exact(length[1]))):
            return None
        inches.append(amount / _IN_AN_INCH[unit])
    return PaperSize(tuple(inches))


def _in_pixels(sides: list[Any]) -> PictureSize | None:
    numbers = [values.exact(side) or 0 for side in sides]
    if not all(number % 1 == 0 and is_allowed(number) for number in numbers):
        return None
    return int(numbers[0]) if len(numbers) == 1 else (int(numbers[0]), int(numbers[1]))


def is_allowed(side: Fraction | int) -> bool:
    return limits.SMALLEST_PICTURE_SIDE <= side <= limits.PICTURE_SIDE


_Side = Annotated[int, values.between(limits.SMALLEST_PICTURE_SIDE, limits.PICTURE_SIDE)] | str
Size = Annotated[PictureSize | PaperSize, values.parsed_by(_size, _Side | tuple[_Side, _Side])]
