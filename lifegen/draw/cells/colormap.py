"""Every cell is drawn in one of a few colours, its tone. Tone 0 is nothing."""

import math
from collections.abc import Iterable
from typing import Any

import matplotlib
import numpy as np
from matplotlib import colors
from numpy.typing import NDArray

from lifegen.base.rendered import RGBA
from lifegen.config.schema.style import OLD_AGE, Style
from lifegen.config.themes import is_from_built_in_theme
from lifegen.draw.colours import Colours, PaletteEntry, faded, over, rgba
from lifegen.plan.model import Panel
from lifegen.plan.sources.base import StateInfo
from lifegen.sample.rasters import Raster

ToneGrid = NDArray[Any]  # of unsigned numbers

_CLEAR = (0.0, 0.0, 0.0, 0.0)
_AGE_TONES = 12
_TRAIL_TONES = 10
_TRAIL_STRENGTH = 0.5
_DECAY_TONES = 24
_DISTINCT = 0.2  # the least distance from the background at which a colour shows
_GOLDEN = 0.618034
_RED, _AMBER, _GREY = "#e5484d", "#e8a317", "#9a9a9a"


class CellColormap:
    """Each table gives a tone for a value in a raster, or 0 to leave the cell as it is."""

    def __init__(self, panel: Panel) -> None:
        style = panel.style
        info = panel.source.state_info
        parts = panel.part_colours
        dead = [*(_dead_tone(style, since) for since in range(style.lookback)), _CLEAR]
        living = _living_tones(_with_first_state(style, info), style.lookback)
        dyed = [rgba(dye) if dye else _CLEAR for dye in parts] if len(parts) > 1 else []
        states = _state_tones(style, info)
        marks = _mark_tones(style) if style.history else []
        fates = _fate_tones(style) if style.color_by == "fate" else []
        every = [
            _CLEAR,
            *marks[::2],
            *reversed(dead),
            *states[::-1],
            *living,
            *dyed,
            *marks,
            *fates,
        ]
        self.colours = list(dict.fromkeys(every))
        bold = {*living, *states, *dyed, *marks[1::2], *fates}
        shades = 16 if panel.is_shaded else 6
        self.palette_entries = [
            PaletteEntry(colour, shades if colour in bold else 1) for colour in self.colours[1:]
        ]
        self._by_age = self._table(dead + living)
        self._first_living = np.uint16(len(dead))
        self._by_state = self._table(states)
        self._by_dye = self._table(dyed)
        self._by_mark = self._table(marks)
        self._by_fate = self._table(fates)
        self._shows_births = style.color_by == "change"

    def _table(self, colours: Iterable[RGBA]) -> ToneGrid:
        numbers = [self.colours.index(colour) for colour in colours]
        return np.array(numbers, np.uint8 if len(self.colours) <= 256 else np.uint16)

    def of(self, raster: Raster) -> ToneGrid:
        alive = raster.counts > 0
        if raster.ages is None:
            tones: ToneGrid = alive.view(np.uint8) * self._by_age[-1]
        else:
            tones = self._by_age.take(raster.ages + alive * self._first_living)
        is_live = alive if raster.states is None else raster.states == 1
        if raster.states is not None:
            tones = _overlaid(tones, self._by_state.take(raster.states))
        if raster.history is not None:
            marked = self._by_mark.take(raster.history)
            is_odd = raster.history % 2 == 1
            tones = _overlaid(tones, marked * np.where(alive, is_odd, (tones == 0) & ~is_odd))
        if raster.part_colours is not None:
            is_settled = is_live & (raster.ages != 0) if self._shows_births else is_live
            tones = _overlaid(tones, self._by_dye.take(raster.part_colours) * is_settled)
        if raster.next and len(self._by_fate):
            later = raster.next
            will_live = later.counts > 0 if later.states is None else later.states == 1
            tones = _overlaid(tones, self._by_fate.take(2 * is_live + will_live))
        return tones


def _overlaid(tones: ToneGrid, others: ToneGrid) -> ToneGrid:
    return np.where(others > 0, others, tones)


def _accent(style: Style, colour: str) -> RGBA:
    """A theme whose cells and births are grey is for printing without colour."""
    is_grey = not any(np.ptp(rgba(own)[:3]) for own in (style.color, style.born_color))
    return rgba(_GREY if is_grey else colour)


def _given_colours(style: Style, info: StateInfo) -> dict[int, RGBA]:
    """A rule file's colours were chosen for a dark page, and some would vanish on another."""
    colours = Colours.of(style)
    given = {}
    for state, name in _rule_file_colours(style, info).items():
        is_lost = math.dist(rgba(name)[:3], colours.background[:3]) < _DISTINCT
        given[state] = over(faded(colours.text, 0.4), rgba(name)) if is_lost else rgba(name)
    return given | {state: rgba(name) for state, name in style.state_colors}


def _rule_file_colours(style: Style, info: StateInfo) -> dict[int, str]:
    """Return the colours in a rule's file, or in their place the user's own colormap."""
    if info.colours is None:
        return {}
    count = info.total
    if count == 2 or info.is_life_history or not _has_own_colormap(style):
        return info.colours
    spread = _colormap(style.colormap)(np.linspace(0, 1, count - 1)).tolist()
    return {state: colors.to_hex(colour, True) for state, colour in enumerate(spread, 1)}


def _has_own_colormap(style: Style) -> bool:
    return not is_from_built_in_theme("colormap", style.colormap)


def _with_first_state(style: Style, info: StateInfo) -> Style:
    """State 1 is the live cell of any other style, so `change` and `age` still work on it."""
    if not (first := _given_colours(style, info).get(1)):
        return style
    is_aged = style.color_by == "age" and info.total == 2 and not style.state_colors
    color_by = "none" if style.color_by == "age" and not is_aged else style.color_by
    return style.model_copy(update={"color": colors.to_hex(first, True), "color_by": color_by})


def _state_tones(style: Style, info: StateInfo) -> list[RGBA]:
    count = info.total
    if info.is_life_history:
        usual = _mark_tones(style)[2:]
    elif info.is_decaying:
        shares = np.round(np.linspace(0, 1, count)[: count - 2] * _DECAY_TONES) / _DECAY_TONES
        ramp = _ramp(style, shares)
        is_overruled = _has_own_colormap(style) and is_from_built_in_theme(
            "died_color", style.died_color
        )
        if style.died_color and not is_overruled:
            ramp = len(shares) * [rgba(style.died_color)]
        usual = [
            faded(colour, 0.8 - 0.72 * share) for colour, share in zip(ramp, shares, strict=True)
        ]
    else:  # States whose numbers are close get colours that are not.
        usual = _ramp(style, np.arange(count - 2) * _GOLDEN % 1)
    given = _given_colours(style, info)
    return [_CLEAR, _CLEAR, *(given.get(state, colour) for state, colour in enumerate(usual, 2))]


def _ramp(style: Style, shares: NDArray[Any]) -> list[RGBA]:
    """Along the colormap, leaving out the end that is most like the live cells."""
    colormap = _colormap(style.colormap)
    first, last = (math.dist(colormap(end), rgba(style.color)) for end in (0.0, 1.0))
    places = 0.35 + 0.65 * shares
    return [
        (r, g, b, a) for r, g, b, a in colormap(places if first < last else 1 - places).tolist()
    ]


def _fate_tones(style: Style) -> list[RGBA]:
    """For staying dead, being born, dying and surviving."""
    dying = rgba(style.died_color) if style.died_color else _accent(style, _RED)
    return [_CLEAR, faded(rgba(style.born_color), 0.35), dying, _CLEAR]


def _mark_tones(style: Style) -> list[RGBA]:
    """For each of LifeHistory's states."""
    once_alive = faded(rgba(style.died_color or style.color), 0.17)
    marked = [rgba(style.born_color), faded(_accent(style, _RED), 0.5), _accent(style, _AMBER)]
    return [_CLEAR, _CLEAR, once_alive, *marked, rgba(_GREY)]


def _dead_tone(style: Style, since: int) -> RGBA:
    died = rgba(style.died_color or style.color)
    if since < style.trail:
        left = np.ceil((1 - since / style.trail) * _TRAIL_TONES) / _TRAIL_TONES
        return faded(died, _TRAIL_STRENGTH * (0.1 * left + 0.9 * left**2))
    return faded(died, 0.3) if style.color_by == "change" and since == 0 else _CLEAR


def _living_tones(style: Style, lookback: int) -> list[RGBA]:
    """The colour of a live cell at each age up to `lookback`."""
    if style.color_by != "age":
        newborn = style.born_color if style.color_by == "change" else style.color
        return [rgba(newborn)] + lookback * [rgba(style.color)]
    # Most cells die young, so the early ages get most of the colours.
    ages = np.minimum(np.arange(lookback + 1), OLD_AGE)
    places = np.round(np.log1p(ages) / np.log1p(OLD_AGE) * _AGE_TONES) / _AGE_TONES
    return [(r, g, b, a) for r, g, b, a in _colormap(style.colormap)(places).tolist()]


def _colormap(given: str | tuple[str, ...]) -> colors.Colormap:
    if isinstance(given, str):
        return matplotlib.colormaps[next(n for n in matplotlib.colormaps if n.lower() == given)]
    stops = [rgba(stop) for stop in given]
    return colors.LinearSegmentedColormap.from_list("lifegen", stops * (1 + (len(stops) == 1)))
