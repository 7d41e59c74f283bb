"""Defines `CellColormap`, which looks up the colour of each cell in a raster.

A panel's cells are drawn in a short list of colours, which `schemes.py` chooses. Painters are given
each cell's index into that list. Index 0 is transparent, so such a cell is not drawn.
"""

from collections.abc import Iterable
from typing import Any

import numpy as np
from numpy.typing import NDArray

from lifegen.base.rendered import RGBA
from lifegen.config.schema.style import Style
from lifegen.draw.cells import schemes
from lifegen.draw.colours import PaletteEntry
from lifegen.plan.model import Panel
from lifegen.plan.sources.base import Values
from lifegen.sample import Raster

ColourIndices = NDArray[Any]  # unsigned indices into `CellColormap.colours`

# The shades of a live cell's colour that a GIF's palette keeps:
_SHADES_FOR_TINY_CELLS = 16
_SHADES_FOR_EDGES = 6
_SHADES_FOR_FADES = 18


class CellColormap:
    """Turns a raster's ages, states and other grids into indices into `colours`.

    `colours` is in the order in which markers are drawn, with the faintest first. There is a lookup
    table for each grid. Where a table gives 0, the cell keeps the colour that it had so far.
    """

    def __init__(self, panel: Panel) -> None:
        style = panel.style
        state_info = panel.source.state_info
        dead = schemes.choose_dead_colours(style)
        live = schemes.choose_live_colours(style, state_info)
        parts = schemes.choose_part_colours(panel.source.part_colours)
        states = schemes.choose_state_colours(style, state_info)
        history = schemes.choose_history_colours(style) if style.history else []
        fates = schemes.choose_fate_colours(style) if style.color_by == "fate" else []
        tints = panel.period_tints
        live_periods = schemes.choose_period_colours(style, tints.periods) if tints else []
        dead_periods = schemes.tint_for_dead_cells(live_periods)
        dead_history, live_history = history[::2], history[1::2]
        in_drawing_order = [
            schemes.TRANSPARENT,
            *dead_history,
            *dead_periods,
            *reversed(dead),
            *reversed(states),
            *live,
            *parts,
            *live_history,
            *live_periods,
            *fates,
        ]
        self.colours = list(dict.fromkeys(in_drawing_order))

        strong_colours = {*live, *states, *parts, *live_history, *live_periods, *fates}
        shades = _SHADES_FOR_TINY_CELLS if panel.is_shaded else _SHADES_FOR_EDGES
        self.palette_entries = [
            PaletteEntry(colour, shades if colour in strong_colours else 1)
            for colour in self.colours[1:]
        ]

        # These are for a painter that fades cells into the background.
        self.faded_palette_entries = [
            PaletteEntry(colour, _SHADES_FOR_FADES)
            for colour in self.colours[1:]
            if colour in strong_colours
        ]

        self._by_age = self._make_table(dead + live)
        self._live_offset = np.uint16(len(dead))  # where the ages of live cells start in that table
        self._by_state = self._make_table(states)
        self._by_part = self._make_table(parts)
        self._by_history = self._make_table(history)
        self._by_period = self._make_table(dead_periods), self._make_table(live_periods)
        self._by_fate = self._make_table(fates)
        self._shows_births = style.color_by == "change"

    def _make_table(self, colours: Iterable[RGBA]) -> ColourIndices:
        indices = [self.colours.index(colour) for colour in colours]
        return np.array(indices, np.uint8 if len(self.colours) <= 256 else np.uint16)

    def look_up(self, raster: Raster) -> ColourIndices:
        """Return the colour index of each of a raster's entries."""
        is_occupied = raster.counts > 0
        if raster.ages is None:
            indices: ColourIndices = is_occupied.view(np.uint8) * self._by_age[-1]
        else:
            indices = self._by_age.take(raster.ages + is_occupied * self._live_offset)
        # In a rule with more than two states, only state 1 counts as live.
        is_live = is_occupied if raster.states is None else raster.states == 1
        if raster.states is not None:
            indices = _overlay(indices, self._by_state.take(raster.states))
        if raster.history is not None:
            # LifeHistory's odd states are for live cells. The others must not cover a trail.
            is_odd = raster.history % 2 == 1
            shows_history = np.where(is_occupied, is_odd, (indices == 0) & ~is_odd)
            indices = _overlay(indices, self._by_history.take(raster.history) * shows_history)
        if raster.part_colours is not None:
            # If births have a colour of their own, a newborn cell keeps it.
            shows_part = is_live & (raster.ages != 0) if self._shows_births else is_live
            indices = _overlay(indices, self._by_part.take(raster.part_colours) * shows_part)
        if raster.periods is not None:
            when_dead, when_live = (table.take(raster.periods) for table in self._by_period)
            indices = _overlay(
                indices, np.where(is_occupied, when_live, when_dead * (indices == 0))
            )
        if raster.next and len(self._by_fate):
            later = raster.next
            will_live = later.counts > 0 if later.states is None else later.states == 1
            fates = 2 * is_live + will_live  # 0 stays dead, 1 is born, 2 dies and 3 survives.
            indices = _overlay(indices, self._by_fate.take(fates))
        return indices


class ValueColormap(CellColormap):
    """Turns a raster's values into indices into `colours`, which run along `style.colormap`."""

    def __init__(self, style: Style, limits: tuple[float, float]) -> None:
        self._low, self._high = limits
        self.colours = [schemes.TRANSPARENT, *schemes.choose_value_colours(style)]
        kept = schemes.choose_value_colours(style, schemes.VALUE_STEPS_IN_PALETTE)
        self.palette_entries = [PaletteEntry(colour, 1) for colour in kept]
        self.faded_palette_entries = []

    def look_up(self, raster: Raster) -> ColourIndices:
        shares = self._measure_shares(raster)
        if raster.next and raster.tween:
            is_in_both = (raster.counts > 0) & (raster.next.counts > 0)
            shares += is_in_both * raster.tween * (self._measure_shares(raster.next) - shares)
        steps = np.minimum(shares * schemes.VALUE_STEPS, schemes.VALUE_STEPS - 1)
        indices: ColourIndices = (steps.astype(np.uint16) + 1) * (raster.counts > 0)
        return indices

    def _measure_shares(self, raster: Raster) -> Values:
        """Return how far each value is from the lower limit to the upper, from 0 to 1."""
        assert raster.values is not None
        within = raster.values.clip(min(self._low, self._high), max(self._low, self._high))
        shares: Values = (within - self._low) / (self._high - self._low or 1)
        return shares


def make_colormap(panel: Panel) -> CellColormap:
    limits = panel.value_limits
    return ValueColormap(panel.style, limits) if limits else CellColormap(panel)


def _overlay(below: ColourIndices, above: ColourIndices) -> ColourIndices:
    """Return the indices of `above`, and where those are 0, the indices of `below`."""
    return np.where(above > 0, above, below)
