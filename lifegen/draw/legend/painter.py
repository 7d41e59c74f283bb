"""Defines `LegendPainter`, which sets a legend's entries in rows, as words are set in lines."""

from collections.abc import Iterator, Sequence

import numpy as np

from lifegen.base.rendered import RGBA
from lifegen.draw.canvas.paths import FilledPath, make_rectangles, make_rounded_rectangle
from lifegen.draw.colours import PaletteEntry
from lifegen.draw.legend.entries import LegendEntry
from lifegen.draw.text.overlays import OverlayPainter
from lifegen.draw.text.typesetting import CAP_HEIGHT, TextStyle, outline_line
from lifegen.plan.annotations.model import Card, Slot
from lifegen.plan.layout.metrics import LINE_HEIGHT
from lifegen.plan.layout.rect import Rect

# In ems:
_SWATCH = 0.75  # the side of a single colour's square
_WIDEST_BAR = 6
_COLOUR_BAR = 14
_GAP = 0.4  # between colours and their words
_SPACING = 1.2  # between entries

_SHRINK_STEP = 0.95
_ROUNDNESS = 0.2  # a swatch's corner radius over its side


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
