"""Colours and colormaps.

Only matplotlib knows their names, and an output that is up to date must be skipped without
importing it. So names are collected during validation and looked up afterwards, when it matters.
"""

import colorsys
import math
import re
from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from functools import lru_cache
from typing import Annotated, Any

from pydantic import ValidationInfo

from lifegen.base import limits
from lifegen.base.errors import Place, Problem, did_you_mean, quoted
from lifegen.config.schema import values
from lifegen.config.yaml.tree import input_error_at, place_of

TRANSPARENT = "#00000000"
_DARK_PAGE = "#0d1117"  # what a transparent dark twin is taken to lie on
_LEAST_CONTRAST = 3  # as WCAG asks for graphics
_GOOD_CONTRAST = 4.5
_HEX = re.compile(r"(?:#|0x)?([0-9a-f]{6}|[0-9a-f]{8})|#?([0-9a-f]{3})|#([0-9a-f]{4})")


@dataclass(frozen=True)
class ColourName:
    name: str
    key: str
    place: Place
    is_colormap: bool = False

    def problem(self) -> Problem | None:
        import matplotlib
        from matplotlib import colors

        names = matplotlib.colormaps if self.is_colormap else colors.get_named_colors_mapping()
        known = [name.lower() for name in names]
        kind, example = ("colormap", "viridis") if self.is_colormap else ("colour", '"#5e81b5"')
        if self.name in known or (not self.is_colormap and re.fullmatch(r"c\d{1,2}", self.name)):
            return None
        hint = did_you_mean(self.name, known, f"try one such as {example}")
        return Problem(f"{self.key}: unknown {kind} {quoted(self.name)}{hint}", self.place)


def _channel(value: Any) -> str:
    share = values.exact(value)
    if share is None or not 0 <= share <= 1:
        raise values.unexpected(value, "a number from 0 to 1")
    return f"{round(255 * share):02x}"


def _colour(value: Any, info: ValidationInfo) -> str:
    """A colour as `#rrggbb`, `#rrggbbaa` or a name."""
    if values.is_list(value) and len(channels := list(value)) in (3, 4):
        value = "#" + "".join(map(_channel, channels))
    if not (word := values.word_of(value)):
        raise values.unexpected(value, 'a colour such as teal or "#5e81b5"')
    if word in ("transparent", "none"):
        return TRANSPARENT
    if match := _HEX.fullmatch(word):
        digits = match[1] or "".join(2 * digit for digit in match[2] or match[3])
        return f"#{digits[:6] if digits[6:] == 'ff' else digits}"
    if (grey := values.exact(word)) is not None and 0 <= grey <= 1:
        return "#" + 3 * _channel(word)
    return _noted(word if ":" in word else word.replace(" ", ""), value, info)


def _colormap(value: Any, info: ValidationInfo) -> str | tuple[str, ...]:
    if word := values.word_of(value):
        return _noted(word, value, info, is_colormap=True)
    if not values.is_list(value) or not 1 <= len(stops := list(value)) <= 256:
        raise values.unexpected(value, "a colormap's name or a list of up to 256 colours")
    return tuple(_colour(stop, info) for stop in stops)


def _state_colours(value: Any, info: ValidationInfo) -> tuple[tuple[int, str], ...]:
    if not isinstance(value, Mapping):
        raise values.unexpected(value, "states and their colours, such as {1: gold, 2: crimson}")
    for state in value:
        if values.exact(state) not in range(1, limits.STATES):
            wanted = f"a state from 1 to {limits.STATES - 1}"
            raise input_error_at(
                value, f"expected {wanted}, not {quoted(state)}; 0 is the `background`"
            )
    return tuple(sorted((int(values.exact(n) or 0), _colour(value[n], info)) for n in value))


def is_opaque(colour: str) -> bool:
    return not (colour.startswith("#") and len(colour) == 9)


def rgba(colour: str) -> tuple[float, float, float, float]:
    """Return a checked colour's red, green, blue and alpha, each from 0 to 1."""
    from matplotlib import colors

    if colour[0] == "c" and colour[1:].isdigit():  # C0, C1, …, without the user's own cycle
        colour = list(colors.TABLEAU_COLORS)[int(colour[1:]) % 10]
    return colors.to_rgba(colour)


@lru_cache(maxsize=256)
def brighten_for(background: str, colour: str) -> str:
    """Return a lighter shade of the same hue, if the colour is too dark for the background."""
    from matplotlib import colors

    page = _luminance(rgba(background if is_opaque(background) else _DARK_PAGE))
    *rgb, alpha = rgba(colour)

    def contrast(shade: Sequence[float]) -> float:
        return (_luminance(shade) + 0.05) / (page + 0.05)

    if contrast(rgb) >= _LEAST_CONTRAST or contrast((1, 1, 1)) < _GOOD_CONTRAST:
        return colour
    hue, lightness, saturation = colorsys.rgb_to_hls(*rgb)
    # Mirroring the lightness turns black into white, and keeps two dark colours apart.
    lightness = max(lightness, 0.95 - lightness)
    while contrast(colorsys.hls_to_rgb(hue, lightness, saturation)) < _GOOD_CONTRAST:
        lightness = min(1.0, lightness + 0.01)
    return colors.to_hex((*colorsys.hls_to_rgb(hue, lightness, saturation), alpha), alpha < 1)


def _luminance(colour: Sequence[float]) -> float:
    """Return the relative luminance of an sRGB colour."""
    red, green, blue = (
        channel / 12.92 if channel <= 0.04045 else math.pow((channel + 0.055) / 1.055, 2.4)
        for channel in colour[:3]
    )
    return 0.2126 * red + 0.7152 * green + 0.0722 * blue


def _noted(name: str, value: Any, info: ValidationInfo, is_colormap: bool = False) -> str:
    if info.context:
        is_style = (info.config or {}).get("title") == "Style"
        key = f"{'style.' * is_style}{info.field_name or 'color'}"
        info.context.names.append(ColourName(name, key, place_of(value), is_colormap))
    return name


Colour = Annotated[str, values.parsed_by(_colour, str | list[float])]
Colormap = Annotated[str | tuple[str, ...], values.parsed_by(_colormap, str | list[Colour])]
StateColours = Annotated[
    tuple[tuple[int, str], ...], values.parsed_by(_state_colours, dict[str, Colour])
]
