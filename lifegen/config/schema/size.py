"""Parses `output.size`, which is in pixels (`720`, `1920x1080`, `4k`) or on paper (`12cm`)."""

import re
from dataclasses import dataclass
from fractions import Fraction
from typing import Annotated, Any, TypeAlias

from lifegen.base import limits
from lifegen.config.schema import values

PictureSize: TypeAlias = int | tuple[int, int]  # in pixels: the longer side, or both

_PRESETS = {
    "240p": (426, 240),
    "360p": (640, 360),
    "480p": (854, 480),
    "720p": (1280, 720),
    "1080p": (1920, 1080),
    "1440p": (2560, 1440),
    "2160p": (3840, 2160),
    "4k": (3840, 2160),
    "4320p": (7680, 4320),
    "8k": (7680, 4320),
}
_UNITS_PER_INCH = {
    "in": Fraction(1),
    "cm": Fraction("2.54"),
    "mm": Fraction("25.4"),
    "pt": Fraction(72),
}
_LENGTH = re.compile(r"(?P<amount>.*?) *(?P<unit>in|cm|mm|pt)?")
ALLOWED_SIDES = f"{limits.SMALLEST_PICTURE_SIDE} to {limits.PICTURE_SIDE:,} pixels a side"


@dataclass(frozen=True)
class PaperSize:
    """Holds the size of a picture in print."""

    inches: tuple[Fraction, ...]  # the longer side, or the width and the height

    def pixels(self, dpi: int) -> PictureSize:
        return _as_picture_size([round(side * dpi) for side in self.inches])


def _as_picture_size(sides: list[int]) -> PictureSize:
    return sides[0] if len(sides) == 1 else (sides[0], sides[1])


def _parse_size(value: Any) -> PictureSize | PaperSize:
    word = values.word_of(value)[: values.LONGEST_MATCHED_TEXT].removesuffix("px").strip()
    if word in _PRESETS:
        return _PRESETS[word]
    if re.fullmatch(r"\d+p", word):
        raise values.wrong_value_error(
            value, f"one of {', '.join(_PRESETS)}, or a size like 320x180"
        )
    typed = re.split(r"\s*[x×]\s*", word) if word else value
    sides = list(typed) if values.is_list(typed) else [typed]
    size = None
    if len(sides) == 2 or (len(sides) == 1 and not values.is_list(value)):
        size = _parse_pixels(sides) or _parse_paper_size(sides)
    if not size:
        examples = "720, [640, 480], 1920x1080, 1080p or 12cm"
        raise values.wrong_value_error(value, f"a size of {ALLOWED_SIDES}, such as {examples}")
    return size


def _parse_paper_size(sides: list[Any]) -> PaperSize | None:
    """Return the size on paper, or None unless every side is a length with a unit.

    A unit on the last side serves for both, as in `12x4cm`.
    """
    words = [values.word_of(side)[: values.LONGEST_MATCHED_TEXT] for side in sides]
    lengths = [_LENGTH.fullmatch(word) for word in words]
    last_unit = lengths[-1]["unit"] if lengths[-1] else None
    inches = []
    for length in lengths:
        if not length:
            return None
        amount = values.as_number(length["amount"])
        unit = length["unit"] or last_unit
        if not (amount and unit):
            return None
        inches.append(amount / _UNITS_PER_INCH[unit])
    return PaperSize(tuple(inches))


def _parse_pixels(sides: list[Any]) -> PictureSize | None:
    """Return the size in pixels, or None unless every side is a whole number within the limits."""
    numbers = [values.as_number(side) or 0 for side in sides]
    if not all(number % 1 == 0 and is_allowed_side(number) for number in numbers):
        return None
    return _as_picture_size([int(number) for number in numbers])


def is_allowed_side(pixels: Fraction | int) -> bool:
    return limits.SMALLEST_PICTURE_SIDE <= pixels <= limits.PICTURE_SIDE


_Side = Annotated[int, values.between(limits.SMALLEST_PICTURE_SIDE, limits.PICTURE_SIDE)] | str
Size = Annotated[
    PictureSize | PaperSize, values.parsed_by(_parse_size, _Side | tuple[_Side, _Side])
]
