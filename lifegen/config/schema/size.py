"""Parses `output.size`, which is in pixels (`720`, `1920x1080`, `4k`) or on paper (`12cm`)."""

import re
from collections.abc import Sequence
from dataclasses import dataclass
from fractions import Fraction
from typing import Annotated, Any, TypeAlias

from lifegen.base import limits
from lifegen.config.schema import values


@dataclass(frozen=True)
class OneSide:
    """Holds a picture's width or its height, if the other side is `auto`."""

    pixels: int
    is_width: bool


PictureSize: TypeAlias = int | tuple[int, int] | OneSide  # in pixels; an int is the longer side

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

    # The longer side, or else the width and the height. None stands for `auto`.
    inches: tuple[Fraction | None, ...]

    def pixels(self, dpi: int) -> PictureSize:
        return _as_picture_size(
            [None if side is None else round(side * dpi) for side in self.inches]
        )


def _as_picture_size(sides: Sequence[int | None]) -> PictureSize:
    given = [side for side in sides if side is not None]
    if len(given) < len(sides):
        return OneSide(given[0], is_width=sides[0] is not None)
    return given[0] if len(given) == 1 else (given[0], given[1])


def list_given_sides(size: PictureSize) -> tuple[int, ...]:
    """Return the one or two numbers in a size."""
    if isinstance(size, tuple):
        return size
    return (size.pixels if isinstance(size, OneSide) else size,)


def find_largest_picture(size: int | OneSide) -> tuple[int, int]:
    """Return the greatest width and height, for a picture that takes its plot's shape."""
    if isinstance(size, int):
        return size, size
    most = limits.PICTURE_SIDE
    return (size.pixels, most) if size.is_width else (most, size.pixels)


def apply_given_side(picture: tuple[int, int], size: int | OneSide) -> tuple[int, int]:
    """Return a picture's size with the side that the config gives set to just that."""
    width, height = picture
    (side,) = list_given_sides(size)
    is_width = width >= height if isinstance(size, int) else size.is_width
    return (side, height) if is_width else (width, side)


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
    has_right_count = len(sides) == 2 or (len(sides) == 1 and not values.is_list(value))
    if has_right_count and not all(map(_is_auto, sides)):
        size = _parse_pixels(sides) or _parse_paper_size(sides)
    if not size:
        examples = "720, [640, 480], 1920x1080, 1080p, 12cm or [12cm, auto]"
        raise values.wrong_value_error(value, f"a size of {ALLOWED_SIDES}, such as {examples}")
    return size


def _is_auto(side: Any) -> bool:
    return values.word_of(side) == "auto"


def _parse_paper_size(sides: list[Any]) -> PaperSize | None:
    """Return the size on paper, or None unless every side is a length with a unit, or auto.

    A unit on the last side serves for both, as in `12x4cm`.
    """
    words = [values.word_of(side)[: values.LONGEST_MATCHED_TEXT] for side in sides]
    lengths = [_LENGTH.fullmatch(word) for word in words]
    last_unit = lengths[-1]["unit"] if lengths[-1] else None
    inches: list[Fraction | None] = []
    for word, length in zip(words, lengths, strict=True):
        if _is_auto(word):
            inches.append(None)
            continue
        if not length:
            return None
        amount = values.as_number(length["amount"])
        unit = length["unit"] or last_unit
        if not (amount and unit):
            return None
        inches.append(amount / _UNITS_PER_INCH[unit])
    return PaperSize(tuple(inches))


def _parse_pixels(sides: list[Any]) -> PictureSize | None:
    """Return the size in pixels, or None unless every side is an allowed whole number, or auto."""
    numbers = [None if _is_auto(side) else values.as_number(side) or 0 for side in sides]
    given = [number for number in numbers if number is not None]
    if not all(number % 1 == 0 and is_allowed_side(number) for number in given):
        return None
    return _as_picture_size([None if number is None else int(number) for number in numbers])


def is_allowed_side(pixels: Fraction | int) -> bool:
    return limits.SMALLEST_PICTURE_SIDE <= pixels <= limits.PICTURE_SIDE


_Side = Annotated[int, values.between(limits.SMALLEST_PICTURE_SIDE, limits.PICTURE_SIDE)] | str
Size = Annotated[
    PictureSize | PaperSize, values.parsed_by(_parse_size, _Side | tuple[_Side, _Side])
]
