"""Draws `style.legend`, the key to a panel's colours.

Its entries are set in rows, as words are set in lines.
"""

import math
from collections.abc import Iterator, Sequence
from typing import NamedTuple

import numpy as np

from lifegen.base.rendered import RGBA
from lifegen.config.schema.style import OLDEST_COLOURED_AGE, Style
from lifegen.draw.canvas.paths import FilledPath, make_rectangles, make_rounded_rectangle
from lifegen.draw.cells import schemes
from lifegen.draw.colours import PaletteEntry, is_transparent, rgba
from lifegen.draw.overlays import OverlayPainter
from lifegen.draw.typesetting import CAP_HEIGHT, TextStyle, outline_line
from lifegen.plan.annotations.model import Card, Slot
from lifegen.plan.layout.metrics import LINE_HEIGHT, Rect
from lifegen.plan.model import Panel, PeriodTints
from lifegen.plan.sources.base import StateInfo

_MOST_STATES_TO_LIST = 12  # More are shown as one bar.
_MOST_PARTS_TO_LIST = 24
_COLOUR_BAR_STEPS = 100
_LIFE_HISTORY_STATES = ("once alive", "marked", "marked, dead", "alive from the start", "wall")
# In ems:
_SWATCH = 0.75  # the side of a single colour's square
_WIDEST_BAR = 6
_COLOUR_BAR = 14
_GAP = 0.4  # between colours and their words
_SPACING = 1.2  # between entries

_SHRINK_STEP = 0.95
_ROUNDNESS = 0.2  # a swatch's corner radius over its side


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
    has_plain_cells = None in panel.source.part_colours
    are_plain_cells_named = any(label.colour is None for label in panel.part_labels)
    if tints := panel.period_tints:
        entries = list(_explain_periods(style, tints))
        entries += [LegendEntry(live[-1:], "other cells")] if tints.has_other_cells else []
    elif has_plain_cells and not are_plain_cells_named:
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


def _explain_periods(style: Style, tints: PeriodTints) -> Iterator[LegendEntry]:
    colours = schemes.choose_period_colours(style, tints.periods)[1:]
    for period, colour in zip(tints.periods, colours, strict=True):
        yield LegendEntry([colour], f"period {period:,}" if period > 1 else "stator")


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


class LegendPainter(OverlayPainter):
    """Draws a legend in a box, and shrinks it if need be. `colour` is that of its words."""

    def __init__(
        self, entries: Sequence[LegendEntry], box: Rect, text_style: TextStyle, colour: RGBA
    ) -> None:
        super().__init__(Slot.LEGEND, box, text_style, colour)
        # An entry is one line, whatever a part's label has in it.
        self._entries = [entry._replace(text=" ".join(entry.text.split())) for entry in entries]

    @property
    def palette_entries(self) -> list[PaletteEntry]:
        # A colour bar's colours are those of the cells, which declare them.
        swatches = [
            colour for entry in self._entries if not entry.is_colour_bar for colour in entry.colours
        ]
        return [*super().palette_entries, *(PaletteEntry(colour, 1) for colour in swatches)]

    def make_shapes(self, content: str | Card, longest: str) -> list[FilledPath]:
        box = self.box
        rows, style = self._fit_rows()
        row_height = LINE_HEIGHT * style.size
        shapes: list[FilledPath] = []
        for number, row in enumerate(rows):
            middle = box.y + box.height / 2 + ((len(rows) - 1) / 2 - number) * row_height
            x = box.x + style.align * (box.width - _measure_row(row, style))
            for entry in row:
                shapes += self._make_entry_shapes(entry, x, middle, style)
                x += _measure_entry(entry, style) + _SPACING * style.size
        return shapes

    def _fit_rows(self) -> tuple[list[list[LegendEntry]], TextStyle]:
        """Return the entries in rows, and the largest style in which those fit the box."""
        style = self.text_style
        while True:
            rows: list[list[LegendEntry]] = []
            for entry in self._entries:
                if rows and _measure_row([*rows[-1], entry], style) <= self.box.width:
                    rows[-1].append(entry)
                else:
                    rows.append([entry])
            is_narrow_enough = all(_measure_row(row, style) <= self.box.width for row in rows)
            if is_narrow_enough and len(rows) * LINE_HEIGHT * style.size <= self.box.height:
                return rows, style
            style = style.scaled(_SHRINK_STEP)

    def _make_entry_shapes(
        self, entry: LegendEntry, x: float, middle: float, style: TextStyle
    ) -> Iterator[FilledPath]:
        """Yield an entry's words and colours, from `x` rightwards, centred on a height."""
        em = style.size
        baseline = middle - 0.45 * CAP_HEIGHT * em
        if entry.text_before:
            yield FilledPath(outline_line(entry.text_before, x, baseline, style), self.colour)
            x += style.width_of(entry.text_before) + _GAP * em
        width = _measure_colours(entry) * em
        side = max(1, round(_SWATCH * em))
        bottom = round(middle - side / 2)
        if len(entry.colours) == 1:
            swatch = make_rounded_rectangle(round(x), bottom, side, side, _ROUNDNESS * side)
            yield FilledPath(swatch, entry.colours[0])
        else:
            edges = np.linspace(x, x + width, len(entry.colours) + 1).round()
            for left, right, colour in zip(edges, edges[1:], entry.colours, strict=False):
                yield FilledPath(make_rectangles(left, bottom, right, bottom + side), colour)
        yield FilledPath(
            outline_line(entry.text, x + width + _GAP * em, baseline, style), self.colour
        )


def _measure_colours(entry: LegendEntry) -> float:
    """Return the width of an entry's swatch or bar, in ems."""
    count = len(entry.colours)
    if entry.is_colour_bar:
        return _COLOUR_BAR
    return min(_WIDEST_BAR, _SWATCH * (count + 1) / 2)


def _measure_entry(entry: LegendEntry, style: TextStyle) -> float:
    texts = [text for text in (entry.text_before, entry.text) if text]
    ems = _measure_colours(entry) + _GAP * len(texts)
    return ems * style.size + sum(map(style.width_of, texts))


def _measure_row(row: Sequence[LegendEntry], style: TextStyle) -> float:
    spacing = (len(row) - 1) * _SPACING * style.size
    return spacing + sum(_measure_entry(entry, style) for entry in row)
