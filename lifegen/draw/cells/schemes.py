"""Chooses the colours of cells from a style: by age, state, value, part, history, fate or period.

Each public function returns a list with a colour for each value in one of a raster's grids.
A transparent entry gives the cell no colour of its own.
Gradual changes of colour go in a few steps, so that they fit in a GIF's palette.
"""

import colorsys
import math
from collections.abc import Sequence
from typing import Any

import matplotlib
import numpy as np
from matplotlib import colors
from numpy.typing import NDArray

from lifegen.base.rendered import RGBA
from lifegen.config.schema.style import OLDEST_COLOURED_AGE, Style
from lifegen.config.themes import is_from_built_in_theme
from lifegen.draw.colours import (
    Colours,
    composite,
    is_dark,
    is_transparent,
    rgba,
    scale_opacity,
    to_lab,
)
from lifegen.plan.sources.base import StateInfo

TRANSPARENT = (0.0, 0.0, 0.0, 0.0)

VALUE_STEPS = 256  # as in matplotlib's colormaps
VALUE_STEPS_IN_PALETTE = 200  # The rest of a GIF's 255 colours are left for text and labels.

_AGE_STEPS = 12
_TRAIL_STEPS = 10
_DECAY_STEPS = 24
_TRAIL_OPACITY = 0.5  # at the start of a trail
_JUST_DIED_OPACITY = 0.3
_PERIOD_OPACITY = 0.3  # of a dead cell in a period map
_LEAST_VISIBLE_DISTANCE = 0.2  # in RGB, between a colour and the background
_GOLDEN_RATIO = 0.618034
_RED, _AMBER, _GREY = "#e5484d", "#e8a317", "#9a9a9a"

# The first states are kept apart from one another. Distances are in CIELAB.
_STATES_KEPT_APART = 8
_AMPLE_DISTANCE = 32
_LEAST_DISTANCE = 15
_LEAST_STEP = 6  # between the stages of dying, which are meant to look related
# Okabe and Ito's colours, which suit colour-blind readers, and then more for when those are taken.
_SPARE_COLOURS = (
    *("#e69f00", "#56b4e9", "#009e73", "#d55e00", "#cc79a7", "#f0e442", "#0072b2"),
    *("#999999", "#8c564b", "#9a5cf0", "#7fd34e", "#e0218a", "#17d0c4", "#000000", "#ffffff"),
)
_PERIOD_COLOURS = ("#e69f00", "#009e73", "#cc79a7", "#9a5cf0", "#d55e00", "#56b4e9", "#7fd34e")
# These are evenly spaced in lightness between black and white.
_SPARE_GREYS = ("#777777", "#b9b9b9", "#3b3b3b", "#979797", "#585858", "#dbdbdb", "#212121")


def choose_live_colours(style: Style, info: StateInfo) -> list[RGBA]:
    """Return the colour of a live cell at each age from 0 to `style.lookback`."""
    lookback = style.lookback
    style = _apply_colour_of_state_1(style, info)
    if style.color_by != "age":
        newborn = style.born_color if style.color_by == "change" else style.color
        return [rgba(newborn)] + lookback * [rgba(style.color)]
    # Most cells die young, so the early ages get most of the colours.
    ages = np.minimum(np.arange(lookback + 1), OLDEST_COLOURED_AGE)
    places = np.round(np.log1p(ages) / np.log1p(OLDEST_COLOURED_AGE) * _AGE_STEPS) / _AGE_STEPS
    return _sample_colormap(_load_colormap(style.colormap), places)


def choose_dead_colours(style: Style) -> list[RGBA]:
    """Return the colour of a dead cell from 0 to `style.lookback` generations after it died."""
    return [*(_choose_dead_colour(style, age) for age in range(style.lookback)), TRANSPARENT]


def choose_part_colours(part_colours: Sequence[str | None]) -> list[RGBA]:
    """Return the colour of each part of a colony, if they have more than one."""
    if len(part_colours) <= 1:
        return []
    return [rgba(colour) if colour else TRANSPARENT for colour in part_colours]


def choose_state_colours(style: Style, info: StateInfo) -> list[RGBA]:
    """Return the colour of each of a rule's states. States 0 and 1 are coloured by age instead."""
    if info.is_life_history:
        defaults = choose_history_colours(style)[2:]
    elif info.is_decaying:
        defaults = _choose_decay_colours(style, info.total)
    else:
        defaults = _choose_numbered_colours(style, info)
    given = _collect_given_colours(style, info)
    from_state_2 = [given.get(state, colour) for state, colour in enumerate(defaults, 2)]
    return [TRANSPARENT, TRANSPARENT, *from_state_2]


def choose_colour_of_each_state(style: Style, info: StateInfo) -> dict[int, RGBA]:
    """Return the colours of all the states but the background, by the user's numbers for them."""
    colours = [choose_live_colours(style, info)[-1], *choose_state_colours(style, info)[2:]]
    return dict(sorted(zip(info.states[1:], colours, strict=True)))


def choose_value_colours(style: Style, count: int = VALUE_STEPS) -> list[RGBA]:
    """Return so many colours for boards of values, from the lower limit to the upper."""
    return _sample_colormap(_load_colormap(style.colormap), np.linspace(0, 1, count))


def choose_history_colours(style: Style) -> list[RGBA]:
    """Return the colour of each of LifeHistory's seven states."""
    preferred = [
        scale_opacity(rgba(style.died_color or style.color), 0.17),  # once alive
        rgba(style.born_color),  # marked and alive
        scale_opacity(_choose_accent(style, _RED), 0.5),  # marked and dead
        _choose_accent(style, _AMBER),  # alive since the start
        rgba(_GREY),  # a boundary
    ]
    # The tint of dead cells is faint on purpose, so it is never replaced.
    taken = [*choose_live_colours(style, StateInfo()), preferred[0]]
    marks = _keep_apart(preferred[1:], style, taken, _LEAST_DISTANCE)
    return [TRANSPARENT, TRANSPARENT, preferred[0], *marks]


def choose_fate_colours(style: Style) -> list[RGBA]:
    """Return the colours of cells that will stay dead, be born, die and survive."""
    being_born = scale_opacity(rgba(style.born_color), 0.35)
    dying = rgba(style.died_color) if style.died_color else _choose_accent(style, _RED)
    return [TRANSPARENT, being_born, dying, TRANSPARENT]


def choose_period_colours(style: Style, periods: Sequence[int]) -> list[RGBA]:
    """Return a live cell's colour outside a period map, and then for each of its periods.

    The stator is grey. The longest period, which is most of the rotor, has the first colour.
    """
    count = sum(period > 1 for period in periods)
    hues = [
        colors.to_hex(colorsys.hsv_to_rgb(n * _GOLDEN_RATIO % 1, 0.6, 0.85)) for n in range(count)
    ]
    names = (*_SPARE_GREYS[1:], *hues) if _is_monochrome(style) else (*_PERIOD_COLOURS, *hues)
    stator = rgba(_GREY)
    rotor = _keep_apart(list(map(rgba, names[:count])), style, [stator], _LEAST_DISTANCE)
    return [TRANSPARENT, *[stator] * (1 in periods), *reversed(rotor)]


def tint_for_dead_cells(live_colours: Sequence[RGBA]) -> list[RGBA]:
    return [
        scale_opacity(colour, _PERIOD_OPACITY) if colour[3] else colour for colour in live_colours
    ]


def _choose_dead_colour(style: Style, age: int) -> RGBA:
    """Return the colour of a cell that died `age` generations ago."""
    colour = rgba(style.died_color or style.color)
    if age < style.trail:
        remaining = np.ceil((1 - age / style.trail) * _TRAIL_STEPS) / _TRAIL_STEPS
        return scale_opacity(colour, _TRAIL_OPACITY * (0.1 * remaining + 0.9 * remaining**2))
    if style.color_by == "change" and age == 0:
        return scale_opacity(colour, _JUST_DIED_OPACITY)
    return TRANSPARENT


def _choose_numbered_colours(style: Style, info: StateInfo) -> list[RGBA]:
    """Return colours for states that are merely different from one another, from state 2 on."""
    # States whose numbers are close get colours that are not.
    colours = _sample_unlike_live_cells(style, np.arange(info.total - 2) * _GOLDEN_RATIO % 1)
    if not colours or _has_own_colormap(style):
        return colours
    first, rest = colours[: _STATES_KEPT_APART - 1], colours[_STATES_KEPT_APART - 1 :]
    if _is_monochrome(style):  # So many greys fit only if they are evenly spaced.
        first = list(map(rgba, _SPARE_GREYS[: len(first)]))
    taken = [*choose_live_colours(style, info), *choose_dead_colours(style)]
    return [*_keep_apart(first, style, taken, _AMPLE_DISTANCE), *rest]


def _keep_apart(
    preferred: Sequence[RGBA], style: Style, taken: Sequence[RGBA], distance: float
) -> list[RGBA]:
    """Return the colours, with a spare one for each that is too like one before it.

    They are also kept from the background and from those that are `taken`. If no spare colour is
    at the wanted distance, the farthest is used.
    """
    spares = list(map(rgba, _SPARE_GREYS if _is_monochrome(style) else _SPARE_COLOURS))
    chosen: list[RGBA] = []
    for colour in preferred:
        candidates = [colour, *spares]
        nearest = _measure_distances(candidates, [TRANSPARENT, *taken, *chosen], style).min(axis=1)
        chosen.append(candidates[np.minimum(nearest, distance).argmax()])
    return chosen


def _measure_distances(
    rows: Sequence[RGBA], columns: Sequence[RGBA], style: Style
) -> NDArray[np.float64]:
    """Return how different each of some colours looks from each of others, on the background."""
    page = rgba(style.background)
    if is_transparent(page):
        page = rgba("#000000" if is_dark(style) else "#ffffff")
    first, second = (to_lab([composite(each, page) for each in side]) for side in (rows, columns))
    distances: NDArray[np.float64] = np.linalg.norm(first[:, None] - second, axis=-1)
    return distances


def _choose_decay_colours(style: Style, state_count: int) -> list[RGBA]:
    """Return ever fainter colours for the dying states of a Generations rule, from state 2 on."""
    exact_stages = np.linspace(0, 1, state_count)[: state_count - 2]
    stages = np.round(exact_stages * _DECAY_STEPS) / _DECAY_STEPS
    colours = _sample_unlike_live_cells(style, stages)
    # `died_color` comes before the colormap, unless only the colormap is the user's own choice.
    is_theme_colour = is_from_built_in_theme("died_color", style.died_color)
    if style.died_color and not (is_theme_colour and _has_own_colormap(style)):
        colours = len(stages) * [rgba(style.died_color)]
    opacities = 0.8 - 0.72 * stages
    faded = list(map(scale_opacity, colours, opacities))
    if 1 < len(faded) < _STATES_KEPT_APART and is_theme_colour and not _has_own_colormap(style):
        # A colormap can get stronger just as the states get fainter, so that two of them match.
        plain = [scale_opacity(rgba(style.born_color), opacity) for opacity in opacities]
        if _measure_smallest_step(faded, style) < _LEAST_STEP:
            return max(faded, plain, key=lambda ramp: _measure_smallest_step(ramp, style))
    return faded


def _measure_smallest_step(colours: Sequence[RGBA], style: Style) -> float:
    distances = _measure_distances(colours, colours, style)
    return float(distances[np.triu_indices(len(colours), 1)].min())


def _choose_accent(style: Style, colour: str) -> RGBA:
    """Return this colour, or grey if the style is for printing without colour."""
    return rgba(_GREY if _is_monochrome(style) else colour)


def _is_monochrome(style: Style) -> bool:
    return _is_grey(style.color) and _is_grey(style.born_color)


def _is_grey(colour: str) -> bool:
    red, green, blue, _ = rgba(colour)
    return red == green == blue


def _apply_colour_of_state_1(style: Style, info: StateInfo) -> Style:
    """Return the style with `color` set to the colour that is given for state 1, if one is.

    State 1 is the live cell of any other style, so `change` still works on it. So does `age`, but
    only in a rule with two states and a style with no `state_colors`.
    """
    colour = _collect_given_colours(style, info).get(1)
    if not colour:
        return style
    color_by = style.color_by
    if color_by == "age" and (info.total != 2 or style.state_colors):
        color_by = "none"
    update = {"color": colors.to_hex(colour, keep_alpha=True), "color_by": color_by}
    return style.model_copy(update=update)


def _collect_given_colours(style: Style, info: StateInfo) -> dict[int, RGBA]:
    """Return the colours that `style.state_colors`, or else the rule's file, gives to states.

    A rule file's colours were chosen for a dark page. Any that would vanish on this background is
    blended with the colour of the text.
    """
    style_colours = Colours.of(style)
    given = {}
    for state, name in _choose_rule_file_colours(style, info).items():
        colour = rgba(name)
        if math.dist(colour[:3], style_colours.background[:3]) < _LEAST_VISIBLE_DISTANCE:
            colour = composite(scale_opacity(style_colours.text, 0.4), colour)
        given[state] = colour
    own = dict(style.state_colors)
    return given | {n: rgba(own[state]) for n, state in enumerate(info.states) if state in own}


def _choose_rule_file_colours(style: Style, info: StateInfo) -> dict[int, str]:
    """Return the colours in a rule's file, or in their place the user's own colormap."""
    if info.colours is None:
        return {}
    if info.total == 2 or info.is_life_history or not _has_own_colormap(style):
        return info.colours
    samples = _sample_colormap(_load_colormap(style.colormap), np.linspace(0, 1, info.total - 1))
    return {
        state: colors.to_hex(colour, keep_alpha=True) for state, colour in enumerate(samples, 1)
    }


def _has_own_colormap(style: Style) -> bool:
    """Return whether the user chose the colormap, as opposed to a built-in theme."""
    return not is_from_built_in_theme("colormap", style.colormap)


def _sample_unlike_live_cells(style: Style, shares: NDArray[Any]) -> list[RGBA]:
    """Return colours along the colormap, leaving out the end that is most like the live cells.

    A share of 0 is the nearest to that end, and 1 is the other end.
    """
    colormap = _load_colormap(style.colormap)
    live = rgba(style.color)
    starts_like_live_cells = math.dist(colormap(0.0), live) < math.dist(colormap(1.0), live)
    places = 0.35 + 0.65 * shares
    return _sample_colormap(colormap, places if starts_like_live_cells else 1 - places)


def _sample_colormap(colormap: colors.Colormap, places: NDArray[Any]) -> list[RGBA]:
    return [(r, g, b, a) for r, g, b, a in colormap(places).tolist()]


def _load_colormap(given: str | tuple[str, ...]) -> colors.Colormap:
    """Return matplotlib's colormap with this lower-case name, or one that blends these colours."""
    if isinstance(given, str):
        name = next(name for name in matplotlib.colormaps if name.lower() == given)
        return matplotlib.colormaps[name]
    stops = [rgba(stop) for stop in given]
    if len(stops) == 1:  # matplotlib needs one for each end.
        stops *= 2
    return colors.LinearSegmentedColormap.from_list("lifegen", stops)
