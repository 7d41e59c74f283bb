"""Defines `ScrimPainter`, which fades the cells under overlaid text so that it can be read.

A scrim is a video editor's word for such a soft shade. `draw/painters.py` adds one for
`style.overlay`.
"""

from collections.abc import Sequence
from functools import lru_cache

import numpy as np

from lifegen.base.rendered import RGBA
from lifegen.draw.canvas.painter import Changes, Painter
from lifegen.draw.canvas.surface import Surface
from lifegen.draw.canvas.veil import Mask
from lifegen.draw.cells.colormap import CellColormap
from lifegen.draw.colours import PaletteEntry
from lifegen.plan.layout.rect import Rect
from lifegen.sample.rasters import Raster

_STRENGTH = 0.72  # how far cells fade, right under the text
_FALLOFF = 1.9  # ems over which they come back


class ScrimPainter(Painter):
    """Fades the cells in some rows of the picture, and less and less on either side of those."""

    changes = Changes.EVERY_FRAME
    is_clipped = True

    def __init__(
        self, bands: Sequence[range], font_size: float, background: RGBA, colormap: CellColormap
    ) -> None:
        self._bands = tuple(bands)
        self._falloff = max(1, round(_FALLOFF * font_size))
        self._background = background
        self._colormap = colormap

    @property
    def palette_entries(self) -> list[PaletteEntry]:
        return self._colormap.faded_palette_entries

    def paint(self, surface: Surface, raster: Raster) -> None:
        for band in self._bands:
            area, mask = _make_scrim(band, self._falloff, surface.plot)
            surface.draw_veil(area, mask, self._background)


@lru_cache(maxsize=8)
def _make_scrim(band: range, falloff: int, plot: Rect) -> tuple[Rect, Mask]:
    """Return the rows of the plot that a band's scrim covers, and how far each is faded."""
    # Near the plot's edge there is no room for the cells to come back, so the scrim runs on to it.
    bottom = band.start if band.start - falloff > plot.y else plot.y
    top = band.stop if band.stop + falloff < plot.top else plot.top
    rows = np.arange(max(plot.y, bottom - falloff), min(plot.top, top + falloff))[::-1]
    distance = np.maximum(bottom - rows, rows - (top - 1)).clip(0) / falloff
    strength = _STRENGTH * (1 + np.cos(np.pi * distance)) / 2
    mask = np.rint(255 * strength).astype(np.uint8)[:, None]
    return Rect(plot.x, int(rows[-1]), plot.width, len(rows)), mask
