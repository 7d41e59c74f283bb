"""Draws `style.legend`, the key to a panel's colours.

Its entries are set in rows, as words are set in lines.
"""

from collections.abc import Iterator, Sequence
from fractions import Fraction
from typing import NamedTuple

import numpy as np
from matplotlib.path import Path

from lifegen.base.rendered import RGBA
from lifegen.config.schema.style import OLDEST_COLOURED_AGE, Style
from lifegen.draw.axes import choose_round_step, format_numbers, list_multiples
from lifegen.draw.canvas.paths import FilledPath, make_rectangles, make_rounded_rectangle
from lifegen.draw.cells import schemes
from lifegen.draw.colours import PaletteEntry, is_transparent, rgba, scale_opacity
from lifegen.draw.overlays import OverlayPainter
from lifegen.draw.typesetting import BASELINE_DROP, CAP_HEIGHT, SHRINK_STEP, TextStyle, outline_line
from lifegen.plan.annotations.model import Card, Slot
from lifegen.plan.layout.metrics import LINE_HEIGHT, Rect
from lifegen.plan.model import Panel, PeriodTints
from lifegen.plan.sources.base import StateInfo

_MOST_STATES_TO_LIST = 12  # More are shown as one bar.
_MOST_PARTS_TO_LIST = 24
_LIFE_HISTORY_STATES = ("once alive", "marked", "marked, dead", "alive from the start", "wall")
# In ems:
_SWATCH = 0.75  # the side of a single colour's square
_WIDEST_BAR = 6
_COLOUR_BAR = 20  # if there is room
_SHORTEST_COLOUR_BAR = 11  # beside its title
_TICK = 0.3
_BETWEEN_NUMBERS = 0.8
_GAP = 0.4  # between colours and their words
_SPACING = 1.2  # between entries

_MOST_TICK_STEPS = 7
_OUTLINE_OPACITY = 0.6
_ROUNDNESS = 0.2  # a swatch's corner radius over its side


class LegendEntry(NamedTuple):
    """Holds one colour and its meaning, or a bar of colours with words at its ends.

    A legend's title is an entry with no colours. A colour bar, which is for values, has `limits`.
    """

    colours: Sequence[RGBA]
    text: str  # to the right of them
    text_before: str = ""
    limits: tuple[float, float] | None = None


def list_legend_entries(panel: Panel) -> list[LegendEntry]:
    """Return a panel's title for its legend, if it has one, and then an entry for each colour."""
    style = panel.style
    title = [LegendEntry([], style.legend_title)] if style.legend_title else []
    if limits := panel.value_limits:
        colours = schemes.choose_value_colours(style, schemes.VALUE_STEPS_IN_PALETTE)
        return [*title, LegendEntry(colours, "", limits=limits)]
    info = panel.source.state_info
    live = schemes.choose_live_colours(style, info)
    names = dict(style.state_names)
    if 0 in names and 0 not in info.listed:
        title.append(LegendEntry([schemes.TRANSPARENT], names[0]))
    if info.listed and info.listed != (1,):
        states = _explain_each_state(schemes.choose_colour_of_each_state(style, info), names)
        return [*title, *states, *_explain_changes(style, live), *_explain_history(style)]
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
    if not tints or tints.has_other_cells:
        entries += _explain_states(style, info)
    return title + entries


def choose_ticks(limits: tuple[float, float], most_steps: int) -> dict[float, str]:
    """Return round numbers within the limits, with their labels. There are two at least."""
    low, high = sorted(Fraction(str(end)) for end in limits)
    if low == high:
        return {float(low): format_numbers([Fraction(f"{float(low):.6g}")])[0]}
    # A limit of 0.9996 should still get its tick at 1. No eye could tell them apart.
    slack = (high - low) / 500
    step = choose_round_step((high - low) / most_steps)
    while len(numbers := list_multiples(step, low - slack, high + slack)) < 2:
        step = choose_round_step(step * 2 / 5)
    return dict(zip(map(float, numbers), format_numbers(numbers), strict=True))


def _explain_live_cells(style: Style, info: StateInfo, live: list[RGBA]) -> LegendEntry:
    """Return the entry for state 1. `live` has its colour at each age."""
    ages = list(dict.fromkeys(live))
    if style.color_by == "age" and len(ages) > 1:
        return LegendEntry(ages, f"{OLDEST_COLOURED_AGE}+ generations old", text_before="newborn")
    if name := dict(style.state_names).get(1):
        return LegendEntry(live[-1:], name)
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
    colours = dict(enumerate(schemes.choose_state_colours(style, info)[2:], 2))
    names = dict(style.state_names)
    if info.is_life_history:
        yield from _explain_each_state(colours, dict(enumerate(_LIFE_HISTORY_STATES, 2)) | names)
        return
    if info.is_decaying and colours and names.keys().isdisjoint(colours):
        yield LegendEntry(list(dict.fromkeys(colours.values())), "dying")
    else:
        yield from _explain_each_state(colours, names)
    yield from _explain_history(style)


def _explain_each_state(colours: dict[int, RGBA], names: dict[int, str]) -> Iterator[LegendEntry]:
    """Yield an entry for each state. If many have no name, those share one bar."""
    unnamed = [state for state in colours if state not in names]
    has_bar = len(unnamed) >= _MOST_STATES_TO_LIST
    for state, colour in colours.items():
        if state in names or not has_bar:
            yield LegendEntry([colour], names.get(state, f"state {state}".replace("-", "−")))
    if has_bar:
        first, last = (str(unnamed[end]).replace("-", "−") for end in (0, -1))
        yield LegendEntry([colours[state] for state in unnamed], last, f"states {first}")


def _explain_history(style: Style) -> Iterator[LegendEntry]:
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
            colour for entry in self._entries if not entry.limits for colour in entry.colours
        ]
        return [*super().palette_entries, *(PaletteEntry(colour, 1) for colour in swatches)]

    def make_shapes(self, content: str | Card, longest: str) -> list[FilledPath]:
        if self._entries[-1].limits:
            return list(self._make_colour_bar_shapes())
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

    def _make_colour_bar_shapes(self) -> Iterator[FilledPath]:
        """Yield a colour bar above its ticks. Its title is above it or beside it."""
        box, style = self.box, self.text_style
        *titles, bar = self._entries
        assert bar.limits
        title = titles[0].text if titles else ""
        while True:
            em = style.size
            beside = style.width_of(title) + _SPACING * em if title else 0
            is_above = bool(title) and box.height >= 3 * LINE_HEIGHT * em
            indent = 0 if is_above else beside
            rows = 3 if is_above else 2
            needed = max(style.width_of(title), indent + _SHORTEST_COLOUR_BAR * em)
            if needed <= box.width and rows * LINE_HEIGHT * em <= box.height:
                break
            style = style.scaled(SHRINK_STEP)
        ticks, before, length, after = _fit_ticks(bar.limits, box.width - indent, style)
        width = max(indent + before + length + after, style.width_of(title))
        start = box.x + style.align * (box.width - width)
        left = round(start + (width + indent + before - length - after) / 2)
        right = left + round(length)
        # The bar is centred on the last row but one, and the numbers are just below it.
        middle = box.y + box.height / 2 + (1.5 - rows / 2) * LINE_HEIGHT * em
        bottom = round(middle - _SWATCH * em / 2)
        top = bottom + max(1, round(_SWATCH * em))
        if is_above:
            x = left + (length - style.width_of(title)) / 2
            x = max(box.x, min(x, box.right - style.width_of(title)))
            yield FilledPath(outline_line(title, x, top + 1.4 * _GAP * em, style), self.colour)
        elif title:
            baseline = middle - BASELINE_DROP * em
            yield FilledPath(outline_line(title, start, baseline, style), self.colour)
        low, high = bar.limits
        colours = bar.colours if low != high else bar.colours[:1]
        yield from _make_bar_shapes(colours, left, right, bottom, top)
        line = max(1, round(em / 16))
        yield FilledPath(_outline_box(left, bottom, right, top, line), self.colour)
        for number, label in ticks.items():
            x = left - line + round(_place_on_bar(number, bar.limits) * (right - left + line))
            tick_bottom = bottom - line - max(1, round(_TICK * em))
            yield FilledPath(make_rectangles(x, tick_bottom, x + line, bottom - line), self.colour)
            baseline = tick_bottom - (CAP_HEIGHT + 0.25) * em
            text = outline_line(label, x + (line - style.width_of(label)) / 2, baseline, style)
            yield FilledPath(text, self.colour)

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
            style = style.scaled(SHRINK_STEP)

    def _make_entry_shapes(
        self, entry: LegendEntry, x: float, middle: float, style: TextStyle
    ) -> Iterator[FilledPath]:
        """Yield an entry's words and colours, from `x` rightwards, centred on a height."""
        em = style.size
        baseline = middle - BASELINE_DROP * em
        if entry.text_before:
            yield FilledPath(outline_line(entry.text_before, x, baseline, style), self.colour)
            x += style.width_of(entry.text_before) + _GAP * em
        width = _measure_colours(entry) * em
        side = max(1, round(_SWATCH * em))
        bottom = round(middle - side / 2)
        if len(entry.colours) > 1:
            yield from _make_bar_shapes(entry.colours, x, x + width, bottom, bottom + side)
        elif entry.colours and is_transparent(entry.colours[0]):
            line = max(1, round(em / 16))
            inside = Rect(round(x), bottom, side, side).grown(-line)
            outline = _outline_box(inside.x, inside.y, inside.right, inside.top, line)
            yield FilledPath(outline, scale_opacity(self.colour, _OUTLINE_OPACITY))
        elif entry.colours:
            swatch = make_rounded_rectangle(round(x), bottom, side, side, _ROUNDNESS * side)
            yield FilledPath(swatch, entry.colours[0])
        left = x + width + _GAP * em if entry.colours else x
        text = outline_line(entry.text, left, baseline, style._replace(is_bold=not entry.colours))
        yield FilledPath(text, self.colour)


def _fit_ticks(
    limits: tuple[float, float], room: float, style: TextStyle
) -> tuple[dict[float, str], float, float, float]:
    """Return as many ticks as are easy to read on a colour bar, and three widths that fit the room.

    Those are how far its numbers stick out to the left, its length, and the same to the right.
    """
    longest = min(room, _COLOUR_BAR * style.size)
    for most_steps in range(_MOST_TICK_STEPS, 0, -1):
        ticks = choose_ticks(limits, most_steps)
        places = [(_place_on_bar(n, limits), style.width_of(text) / 2) for n, text in ticks.items()]
        widest = 2 * max(half for _, half in places)
        length = max(1, min(longest, room - widest))
        if len(ticks) == 1:
            break
        if abs(places[1][0] - places[0][0]) * length >= widest + _BETWEEN_NUMBERS * style.size:
            break
    before = max(1, *(half - share * length for share, half in places))
    after = max(1, *(half - (1 - share) * length for share, half in places))
    return ticks, before, length, after


def _place_on_bar(number: float, limits: tuple[float, float]) -> float:
    """Return how far along a colour bar a number is, from 0 to 1."""
    low, high = limits
    return min(1, max(0, (number / 2 - low / 2) / (high / 2 - low / 2))) if low != high else 0.5


def _make_bar_shapes(
    colours: Sequence[RGBA], left: float, right: float, bottom: int, top: int
) -> Iterator[FilledPath]:
    all_opaque = all(colour[3] == 1 for colour in colours)
    edges = np.linspace(left, right, len(colours) + 1).round()
    for start, end, colour in zip(edges, edges[1:], colours, strict=False):
        # A PDF viewer shows seams between colours that only touch, so each reaches under the rest.
        yield FilledPath(
            make_rectangles(start, bottom, edges[-1] if all_opaque else end, top), colour
        )


def _outline_box(x0: int, y0: int, x1: int, y1: int, line: int) -> Path:
    """Return a line of this thickness just outside a box."""
    return make_rectangles(
        [x0 - line, x0 - line, x0 - line, x1],
        [y0 - line, y1, y0, y0],
        [x1 + line, x1 + line, x0, x1 + line],
        [y0, y1 + line, y1, y1],
    )


def _measure_colours(entry: LegendEntry) -> float:
    """Return the width of an entry's swatch or bar, in ems."""
    return min(_WIDEST_BAR, _SWATCH * (len(entry.colours) + 1) / 2)


def _measure_entry(entry: LegendEntry, style: TextStyle) -> float:
    if not entry.colours:
        return style._replace(is_bold=True).width_of(entry.text)
    texts = [text for text in (entry.text_before, entry.text) if text]
    ems = _measure_colours(entry) + _GAP * len(texts)
    return ems * style.size + sum(map(style.width_of, texts))


def _measure_row(row: Sequence[LegendEntry], style: TextStyle) -> float:
    spacing = (len(row) - 1) * _SPACING * style.size
    return spacing + sum(_measure_entry(entry, style) for entry in row)
