"""Defines `NumberPainter`, which draws `style.numbers`: each cell's count of live neighbours."""

from dataclasses import dataclass

import numpy as np

from lifegen.base.geometry import Ints
from lifegen.base.rendered import RGBA
from lifegen.draw import typesetting
from lifegen.draw.canvas.painter import Changes, Painter
from lifegen.draw.canvas.surface import Surface
from lifegen.draw.cells.colormap import CellColormap
from lifegen.draw.cells.transform import make_transform
from lifegen.draw.colours import (
    Colours,
    PaletteEntry,
    choose_legible_colour,
    composite,
    is_transparent,
    scale_opacity,
)
from lifegen.draw.fonts import Font
from lifegen.life.universe import OUTSIDE
from lifegen.sample import Raster

_SMALLEST_FONT = 5.0  # in widths of a thin line; smaller numbers are left out
_FONT_SHARE = 0.6  # the size of the font over that of a cell
_DIGITS_AT_FULL_SIZE = 2  # A longer number shrinks to fit.
_KEY_BASE = 1 << 16  # more than any colour index
_SHADES = 6


@dataclass
class NumberPainter(Painter):
    """Writes a number in each cell, in a colour that can be read on the cell's own.

    A cell's count and its colour index are packed into one number, its key. All the cells with one
    key look alike, so they are drawn in one call. A cell with a negative key gets no number.
    """

    colormap: CellColormap
    colours: Colours
    font: Font
    text_scale: float  # `style.text_size`
    line_width: int
    grid_width: int  # the thickness of the lines between cells, or 0 for none
    changes = Changes.EVERY_FRAME
    is_clipped = True

    @property
    def palette_entries(self) -> list[PaletteEntry]:
        entries = []
        for cell_colour in self.colormap.colours:
            background = composite(cell_colour, self.colours.background)
            entries.append(PaletteEntry(self._choose_text_colour(cell_colour), _SHADES, background))
        return entries

    def paint(self, surface: Surface, raster: Raster) -> None:
        """Write the counts. Between two generations, those that change fade out and then in."""
        if raster.neighbours is None:
            return
        keys = self._make_keys(raster)
        if not (raster.next and raster.tween):
            self._write_numbers(surface, raster, keys, opacity=1)
            return
        next_keys = self._make_keys(raster.next)
        is_steady = keys == next_keys
        nearer_keys = next_keys if raster.tween > 0.5 else keys
        # This falls to 0 in the first third of the tween, and rises to 1 in the last.
        opacity = max(0.0, abs(3 * raster.tween - 1.5) - 0.5)
        self._write_numbers(surface, raster, np.where(is_steady, keys, OUTSIDE), opacity=1)
        self._write_numbers(surface, raster, np.where(is_steady, OUTSIDE, nearer_keys), opacity)

    def _choose_text_colour(self, cell_colour: RGBA) -> RGBA:
        background = self.colours.background
        is_faint = cell_colour[3] < 0.5
        if is_faint and is_transparent(background):  # What will lie behind the number is unknown.
            return self.colours.text
        return choose_legible_colour(composite(cell_colour, background), self.colours.text)

    def _make_keys(self, raster: Raster) -> Ints:
        """Return each cell's key, which is negative where its count is `OUTSIDE`."""
        assert raster.neighbours is not None
        keys: Ints = raster.neighbours.astype(np.int64) * _KEY_BASE + self.colormap.look_up(raster)
        return keys

    def _write_numbers(self, surface: Surface, raster: Raster, keys: Ints, opacity: float) -> None:
        transform = make_transform(raster.view, raster.window, self.grid_width)
        width, height = transform.block_width, transform.block_height
        font_size = min(_FONT_SHARE * self.text_scale, 1) * min(width, height)
        if font_size < _SMALLEST_FONT * self.line_width:
            return
        rows, columns = np.nonzero(keys >= 0)
        origin = surface.plot.x + transform.x, surface.plot.y + transform.y
        corners = transform.place_blocks(rows, columns, origin)
        centre = transform.centre
        may_snap = transform.is_sharp or surface.is_vector
        shown_keys = keys[rows, columns]
        for key in np.unique(shown_keys).tolist():
            count, colour_index = divmod(key, _KEY_BASE)
            digits = str(count)
            shrink = min(1, _DIGITS_AT_FULL_SIZE / len(digits))
            text_style = typesetting.TextStyle(font_size * shrink, self.font)
            text = typesetting.centre_outline(
                typesetting.outline_line(digits, 0, 0, text_style), *centre
            )
            marker = surface.unmirror_text(text, centre)
            colour = self._choose_text_colour(self.colormap.colours[colour_index])
            points = corners[shown_keys == key]
            colour_runs = [(scale_opacity(colour, opacity), len(points))]
            surface.draw_markers(marker, points, colour_runs, may_snap)
