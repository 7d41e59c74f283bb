"""Parses a config's colours and colormaps, and brightens a colour for a dark background.

A parsed colour is a string: `#rrggbb`, `#rrggbbaa` or a name. Only matplotlib knows the names, and
an output that is up to date must be skipped without importing it. So names are collected during
validation and looked up afterwards, when it matters.
"""

import colorsys
import math
import re
from collections.abc import Sequence
from dataclasses import dataclass
from functools import lru_cache
from typing import Annotated, Any

import numpy as np
from pydantic import ValidationInfo

from lifegen.base.errors import Place, Problem, did_you_mean, quote_value
from lifegen.config.schema import values
from lifegen.config.tree import place_of

TRANSPARENT = "#00000000"
_DARK_PAGE = "#0d1117"  # what a transparent picture for `output.dark` is taken to lie on
_LEAST_CONTRAST = 3  # as WCAG asks for graphics
_GOOD_CONTRAST = 4.5  # as WCAG asks for text
_MOST_COLORMAP_STOPS = 256
# The groups are six or eight digits, three digits, and four digits.
_HEX = re.compile(r"(?:#|0x)?([0-9a-f]{6}|[0-9a-f]{8})|#?([0-9a-f]{3})|#([0-9a-f]{4})")
_CYCLE_COLOUR = re.compile(r"c\d{1,2}")  # matplotlib's C0, C1, …


@dataclass(frozen=True)
class ColourName:
    """Records the name of a colour or colormap and where it was typed, to be looked up later."""

    name: str
    key: str  # such as "style.color", for the message
    place: Place
    is_colormap: bool = False

    def find_problem(self) -> Problem | None:
        """Return the problem to report if matplotlib does not know the name."""
        import matplotlib
        from matplotlib import colors

        names = matplotlib.colormaps if self.is_colormap else colors.get_named_colors_mapping()
        known = [name.lower() for name in names]
        if self.name in known or (not self.is_colormap and _CYCLE_COLOUR.fullmatch(self.name)):
            return None
        kind, example = ("colormap", "viridis") if self.is_colormap else ("colour", '"#5e81b5"')
        hint = did_you_mean(self.name, known, f"try one such as {example}")
        return Problem(f"{self.key}: unknown {kind} {quote_value(self.name)}{hint}", self.place)


def is_transparent_word(value: Any) -> bool:
    """Return whether an unchecked value is one of the words for no colour."""
    return values.word_of(value) in ("transparent", "none")


def _parse_channel(value: Any) -> str:
    """Return a number from 0 to 1 as two hexadecimal digits."""
    share = values.as_number(value)
    if share is None or not 0 <= share <= 1:
        raise values.wrong_value_error(value, "a number from 0 to 1")
    return f"{round(255 * share):02x}"


def _parse_colour(value: Any, info: ValidationInfo) -> str:
    """Parse a name, a hexadecimal colour, a grey from 0 to 1, or a list of 3 or 4 channels."""
    channels = list(value) if values.is_list(value) else []
    if len(channels) in (3, 4):
        value = "#" + "".join(map(_parse_channel, channels))
    word = values.word_of(value)
    if not word:
        raise values.wrong_value_error(value, 'a colour such as teal or "#5e81b5"')
    if is_transparent_word(word):
        return TRANSPARENT
    if match := _HEX.fullmatch(word):
        digits = match[1] or "".join(2 * digit for digit in match[2] or match[3])
        rgb, alpha = digits[:6], digits[6:]
        return f"#{rgb}" if alpha == "ff" else f"#{rgb}{alpha}"
    grey = values.as_number(word)
    if grey is not None and 0 <= grey <= 1:
        return "#" + 3 * _parse_channel(word)
    # To matplotlib, `dark blue` is `darkblue`, but `xkcd:dark blue` needs its space.
    name = word if ":" in word else word.replace(" ", "")
    _record_name(name, value, info)
    return name


def _parse_colormap(value: Any, info: ValidationInfo) -> str | tuple[str, ...]:
    if name := values.word_of(value):
        _record_name(name, value, info, is_colormap=True)
        return name
    if callable(value) and hasattr(value, "N"):  # It is one of matplotlib's own Colormaps.
        value = value(np.linspace(0, 1, _MOST_COLORMAP_STOPS)).tolist()
    stops = list(value) if values.is_list(value) else []
    if not 1 <= len(stops) <= _MOST_COLORMAP_STOPS:
        wanted = f"a colormap's name or a list of up to {_MOST_COLORMAP_STOPS} colours"
        raise values.wrong_value_error(value, wanted)
    return tuple(_parse_colour(stop, info) for stop in stops)


def _parse_state_colours(value: Any, info: ValidationInfo) -> tuple[tuple[int, str], ...]:
    wanted = "states and their colours, such as {1: gold, 2: crimson}"
    return tuple((n, _parse_colour(typed, info)) for n, typed in values.list_states(value, wanted))


def _record_name(name: str, value: Any, info: ValidationInfo, is_colormap: bool = False) -> None:
    """Add a name to those that are looked up after validation."""
    if not info.context:
        return
    key = info.field_name or "color"
    model_name = (info.config or {}).get("title")
    if model_name == "Style":
        key = f"style.{key}"
    info.context.unchecked_names.append(ColourName(name, key, place_of(value), is_colormap))


def is_opaque(colour: str) -> bool:
    """Return whether a parsed colour has no alpha. Parsing drops an alpha of `ff`."""
    return not (colour.startswith("#") and len(colour) == len("#rrggbbaa"))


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

    background_luminance = _luminance_of(rgba(background if is_opaque(background) else _DARK_PAGE))
    *rgb, alpha = rgba(colour)

    def contrast_of(shade: Sequence[float]) -> float:
        """Return WCAG's contrast ratio, which is below 1 for a shade darker than the page."""
        return (_luminance_of(shade) + 0.05) / (background_luminance + 0.05)

    is_background_light = contrast_of((1, 1, 1)) < _GOOD_CONTRAST  # Not even white would do.
    if contrast_of(rgb) >= _LEAST_CONTRAST or is_background_light:
        return colour
    hue, lightness, saturation = colorsys.rgb_to_hls(*rgb)
    # Mirroring the lightness turns black into white, and keeps two dark colours apart.
    lightness = max(lightness, 0.95 - lightness)
    while contrast_of(colorsys.hls_to_rgb(hue, lightness, saturation)) < _GOOD_CONTRAST:
        lightness = min(1.0, lightness + 0.01)
    lighter = colorsys.hls_to_rgb(hue, lightness, saturation)
    return colors.to_hex((*lighter, alpha), keep_alpha=alpha < 1)


def _luminance_of(colour: Sequence[float]) -> float:
    """Return the relative luminance of an sRGB colour."""
    red, green, blue = (
        channel / 12.92 if channel <= 0.04045 else math.pow((channel + 0.055) / 1.055, 2.4)
        for channel in colour[:3]
    )
    return 0.2126 * red + 0.7152 * green + 0.0722 * blue


Colour = Annotated[str, values.parsed_by(_parse_colour, str | list[float])]
Colormap = Annotated[str | tuple[str, ...], values.parsed_by(_parse_colormap, str | list[Colour])]
StateColours = Annotated[
    tuple[tuple[int, str], ...], values.parsed_by(_parse_state_colours, dict[str, Colour])
]
