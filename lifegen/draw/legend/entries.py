"""Lists what a panel's legend explains: its ages, fates, states, values or coloured parts.

The colours come from `draw/cells/schemes.py`, as the cells' own do.
"""

import math
from collections.abc import Iterator, Sequence
from typing import NamedTuple

from lifegen.base.rendered import RGBA
from lifegen.config.schema.style import OLDEST_COLOURED_AGE, Style
from lifegen.draw.cells import schemes
from lifegen.draw.colours import is_transparent, rgba
from lifegen.plan.model import Panel
from lifegen.plan.sources.base import StateInfo

_MOST_STATES_TO_LIST = 12  # More are shown as one bar.
_MOST_PARTS_TO_LIST = 24
_COLOUR_BAR_STEPS = 100
_LIFE_HISTORY_STATES = ("once alive", "marked", "marked, dead", "alive from the start", "wall")


class LegendEntry(NamedTuple):
    """Holds one colour and its meaning, or a bar of colours with words at its ends."""

    colours: Sequence[RGBA]
    text: str  # to the right of them
    text_before: str = ""
    is_colour_bar: bool = False  # for values; it is longer than other bars


def list_legend_entries(panel: Panel) -> list[LegendEntry]:
    style = panel.style
    if limits := panel.value_limits:
        low, high = _format_limits(limits)
        colours = schemes.choose_value_colours(style, _COLOUR_BAR_STEPS)
        return [LegendEntry(colours, high, text_before=low, is_colour_bar=True)]
    info = panel.source.state_info
    live = schemes.choose_live_colours(style, info)
    entries = [
        LegendEntry([rgba(colour) if colour else live[-1]], text)
        for text, colour in panel.part_labels[:_MOST_PARTS_TO_LIST]
    ]
    has_plain_cells = None in panel.part_colours
    are_plain_cells_named = any(label.colour is None for label in panel.part_labels)
    if has_plain_cells and not are_plain_cells_named:
        entries.append(_explain_live_cells(style, info, live))
    entries += _explain_changes(style, live)
    entries += _explain_states(style, info)
    return entries


def _format_limits(limits: tuple[float, float]) -> list[str]:
    """Return the numbers at the ends of a colour bar, with enough digits to tell them apart."""
    low, high = limits
    span = abs(high - low)
    # An end that is next to nothing beside the other, such as 1e-17, is written as 0.
    ends = [0.0 if abs(end) < span / 2000 else end for end in limits]
    digits = 3 + (int(math.log10(max(map(abs, limits)) / span + 1)) if span else 0)
    rounded = [float(f"{end:.{digits}g}") for end in ends]
    return [f"{end:,.12g}".replace("-", "−") for end in rounded]


def _explain_live_cells(style: Style, info: StateInfo, live: list[RGBA]) -> LegendEntry:
    """Return the entry for state 1. `live` has its colour at each age."""
    ages = list(dict.fromkeys(live))
    if style.color_by == "age" and len(ages) > 1:
        return LegendEntry(ages, f"{OLDEST_COLOURED_AGE}+ generations old", text_before="newborn")
    has_numbered_states = info.total > 2 and not (info.is_decaying or info.is_life_history)
    if has_numbered_states:
        return LegendEntry(live[-1:], "state 1")
    words = {"change": "survived", "fate": "survives"}
    return LegendEntry(live[-1:], words.get(style.color_by, "alive"))


def _explain_changes(style: Style, live: list[RGBA]) -> Iterator[LegendEntry]:
    """Yield the entries for births, deaths and trails."""
    if style.color_by == "change":
        yield LegendEntry(live[:1], "born")
    if style.color_by == "fate":
        _, being_born, dying, _ = schemes.choose_fate_colours(style)
        yield LegendEntry([dying], "will die")
        yield LegendEntry([being_born], "will be born")
    dead = [colour for colour in schemes.choose_dead_colours(style) if not is_transparent(colour)]
    if dead:
        yield LegendEntry(list(dict.fromkeys(dead)), "died")


def _explain_states(style: Style, info: StateInfo) -> Iterator[LegendEntry]:
    """Yield the entries for the states from 2 on, and for `style.history`."""
    colours = schemes.choose_state_colours(style, info)[2:]
    if info.is_life_history:
        for colour, text in zip(colours, _LIFE_HISTORY_STATES, strict=True):
            yield LegendEntry([colour], text)
        return
    if info.is_decaying and colours:
        yield LegendEntry(list(dict.fromkeys(colours)), "dying")
    elif len(colours) >= _MOST_STATES_TO_LIST:
        yield LegendEntry(colours, str(info.total - 1), text_before="states 2")
    else:
        yield from (LegendEntry([colour], f"state {n}") for n, colour in enumerate(colours, 2))
    if style.history:
        yield LegendEntry([schemes.choose_history_colours(style)[2]], _LIFE_HISTORY_STATES[0])
