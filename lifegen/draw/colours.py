"""A style's colours, worked out."""

from typing import NamedTuple

import matplotlib
import numpy as np
from matplotlib import colors
from numpy.typing import NDArray

from lifegen.config.schema.style import Style
from lifegen.draw.surface import RGBA
from lifegen.plan.plan import OLD_AGE
from lifegen.sample.frames import Raster

_CLEAR = (0.0, 0.0, 0.0, 0.0)
_AGE_TONES, _TRAIL_TONES = 12, 10
_TRAIL_STRENGTH = 0.5
GRAPH_FILL = 0.16


class Ramp(NamedTuple):
    """Two colours that meet in the picture, and how many steps between them are worth keeping."""

    under: RGBA
    over: RGBA
    steps: int


class Colours:
    """Every cell is drawn in one of a few tones. Tone 0 is nothing."""

    def __init__(self, style: Style, history: int) -> None:
        self.background, self.cell = rgba(style.background), rgba(style.color)
        self.died = rgba(style.died_color or style.color)
        self.text = rgba(style.text_color) if style.text_color else self._contrasting()
        self.grid = rgba(style.grid_color) if style.grid_color else faded(self.text, 0.13)
        dead = [self._dead_tone(style, since) for since in range(history)] + [_CLEAR]
        self.living = _living_tones(style, self.cell, history)
        self.tones = list(dict.fromkeys([_CLEAR, *reversed(dead), *self.living]))
        self._tone_of = np.array([self.tones.index(tone) for tone in dead + self.living], np.uint8)
        self._first_living = np.uint16(len(dead))

    def _contrasting(self) -> RGBA:
        # On a transparent background, the cells tell what kind of page is meant.
        is_dark = (
            _lightness(self.background) < 0.5 if self.background[3] else _lightness(self.cell) > 0.6
        )
        return rgba("#dfe4ec" if is_dark else "#2b3040")

    def _dead_tone(self, style: Style, since: int) -> RGBA:
        if since < style.trail:
            left = np.ceil((1 - since / style.trail) * _TRAIL_TONES) / _TRAIL_TONES
            return faded(self.died, _TRAIL_STRENGTH * (0.1 * left + 0.9 * left**2))
        return faded(self.died, 0.3) if style.color_by == "change" and since == 0 else _CLEAR

    def tones_in(self, raster: Raster) -> NDArray[np.uint8]:
        alive = raster.counts > 0
        if raster.since is None:
            return alive.view(np.uint8) * np.uint8(self._tone_of[-1])
        return self._tone_of.take(raster.since + alive * self._first_living)

    def ramps(self, is_shaded: bool) -> list[Ramp]:
        """What a palette must hold. `is_shaded` says that cells may be smaller than pixels."""
        paper = self.background
        ramps = [Ramp(paper, tone, 16 if is_shaded else 6) for tone in dict.fromkeys(self.living)]
        ramps += [Ramp(paper, tone, 1) for tone in self.tones[1:] if tone not in self.living]
        ramps += [Ramp(paper, self.text, 8), Ramp(paper, self.grid, 4), Ramp(paper, self.cell, 6)]
        return [*ramps, Ramp(paper, faded(self.cell, GRAPH_FILL), 1)]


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


def _living_tones(style: Style, cell: RGBA, history: int) -> list[RGBA]:
    """The colour of a live cell at each age up to `history`."""
    if style.color_by != "age":
        return [rgba(style.born_color) if style.color_by == "change" else cell] + history * [cell]
    # Most cells die young, so the early ages get most of the colours.
    ages = np.minimum(np.arange(history + 1), OLD_AGE)
    places = np.round(np.log1p(ages) / np.log1p(OLD_AGE) * _AGE_TONES) / _AGE_TONES
    return [(r, g, b, a) for r, g, b, a in _colormap(style.colormap)(places).tolist()]


def _colormap(given: str | tuple[str, ...]) -> colors.Colormap:
    if isinstance(given, str):
        return matplotlib.colormaps[next(n for n in matplotlib.colormaps if n.lower() == given)]
    stops = [rgba(stop) for stop in given]
    return colors.LinearSegmentedColormap.from_list("lifegen", stops * (1 + (len(stops) == 1)))
