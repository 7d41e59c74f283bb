"""A style's colours, worked out."""

from typing import NamedTuple, TypeAlias

import matplotlib
import numpy as np
from matplotlib import colors
from numpy.typing import NDArray

from lifegen.config.schema.style import OLD_AGE, Style
from lifegen.sample.frames import Raster

_CLEAR = (0.0, 0.0, 0.0, 0.0)
_AGE_TONES = 12
_TRAIL_TONES = 10
_TRAIL_STRENGTH = 0.5

RGBA: TypeAlias = tuple[float, float, float, float]


class Ink(NamedTuple):
    colour: RGBA
    shades: int  # how many steps between it and the background are worth keeping in a palette


class Colours(NamedTuple):
    background: RGBA
    cell: RGBA
    text: RGBA
    grid: RGBA

    @staticmethod
    def of(style: Style) -> "Colours":
        background = rgba(style.background)
        cell = rgba(style.color)
        # On a transparent background, the cells tell what kind of page is meant.
        is_dark = _lightness(background) < 0.5 if background[3] else _lightness(cell) > 0.6
        text = rgba(style.text_color or ("#dfe4ec" if is_dark else "#2b3040"))
        grid = rgba(style.grid_color) if style.grid_color else faded(text, 0.13)
        return Colours(background, cell, text, grid)


class Tones:
    """Every cell is drawn in one of a few colours. Tone 0 is nothing."""

    def __init__(self, style: Style, is_shaded: bool) -> None:
        dead = [*(_dead_tone(style, since) for since in range(style.lookback)), _CLEAR]
        living = _living_tones(style)
        self.colours = list(dict.fromkeys([_CLEAR, *reversed(dead), *living]))
        self.inks = [Ink(colour, 16 if is_shaded else 6) for colour in living]
        self.inks += [Ink(colour, 1) for colour in self.colours[1:] if colour not in living]
        self._by_age = np.array([self.colours.index(tone) for tone in dead + living], np.uint8)
        self._first_living = np.uint16(len(dead))

    def of(self, raster: Raster) -> NDArray[np.uint8]:
        alive = raster.counts > 0
        if raster.since is None:
            return alive.view(np.uint8) * np.uint8(self._by_age[-1])
        return self._by_age.take(raster.since + alive * self._first_living)


def rgba(colour: str) -> RGBA:
    if colour[0] == "c" and colour[1:].isdigit():  # C0, C1, …, without the user's own cycle
        colour = list(colors.TABLEAU_COLORS)[int(colour[1:]) % 10]
    return colors.to_rgba(colour)


def css_colour(colour: str) -> str:
    return colors.to_hex(rgba(colour), keep_alpha=True)


def faded(colour: RGBA, share: float) -> RGBA:
    return *colour[:3], float(colour[3] * share)


def _lightness(colour: RGBA) -> float:
    return 0.3 * colour[0] + 0.59 * colour[1] + 0.11 * colour[2]


def _dead_tone(style: Style, since: int) -> RGBA:
    died = rgba(style.died_color or style.color)
    if since < style.trail:
        left = np.ceil((1 - since / style.trail) * _TRAIL_TONES) / _TRAIL_TONES
        return faded(died, _TRAIL_STRENGTH * (0.1 * left + 0.9 * left**2))
    return faded(died, 0.3) if style.color_by == "change" and since == 0 else _CLEAR


def _living_tones(style: Style) -> list[RGBA]:
    """The colour of a live cell at each age that the style looks back over."""
    if style.color_by != "age":
        newborn = style.born_color if style.color_by == "change" else style.color
        return [rgba(newborn)] + style.lookback * [rgba(style.color)]
    # Most cells die young, so the early ages get most of the colours.
    ages = np.minimum(np.arange(style.lookback + 1), OLD_AGE)
    places = np.round(np.log1p(ages) / np.log1p(OLD_AGE) * _AGE_TONES) / _AGE_TONES
    return [(r, g, b, a) for r, g, b, a in _colormap(style.colormap)(places).tolist()]


def _colormap(given: str | tuple[str, ...]) -> colors.Colormap:
    if isinstance(given, str):
        return matplotlib.colormaps[next(n for n in matplotlib.colormaps if n.lower() == given)]
    stops = [rgba(stop) for stop in given]
    return colors.LinearSegmentedColormap.from_list("lifegen", stops * (1 + (len(stops) == 1)))
