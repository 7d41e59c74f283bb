"""Defines `ScrimPainter`, which fades the cells under overlaid text so that it can be read.

A scrim is a video editor's word for such a soft shade.
"""

from functools import lru_cache

import numpy as np

from lifegen.base.rendered import RGBA
from lifegen.draw.canvas.painter import VeilPainter
from lifegen.draw.canvas.paths import Floats
from lifegen.draw.canvas.veil import Veil
from lifegen.draw.cells.colormap import CellColormap
from lifegen.draw.colours import PaletteEntry
from lifegen.plan.layout.panel import Layout
from lifegen.plan.layout.rect import Rect
from lifegen.sample.rasters import Raster

_STRENGTH = 0.72  # how far cells fade, right under the text
_FALLOFF = 1.9  # ems over which they come back

# The place of each text, and the share of `_STRENGTH` that its scrim has in one frame.
_Bands = tuple[tuple[Rect, float], ...]


class ScrimPainter(VeilPainter):
    """Fades the rows of cells under each text that a frame shows, and less and less beside them."""

    def __init__(self, layout: Layout, background: RGBA, colormap: CellColormap) -> None:
        self._layout = layout
        self._falloff = max(1, round(_FALLOFF * layout.font))
        self.background = background
        self._colormap = colormap

    @property
    def palette_entries(self) -> list[PaletteEntry]:
        return self._colormap.faded_palette_entries

    def list_veils(self, plot: Rect, raster: Raster) -> list[Veil]:
        boxes = self._layout.boxes
        shown = (each for each in raster.annotations.overlays if each.slot in boxes)
        bands = tuple((boxes[each.slot], each.dimming) for each in shown)
        return _make_scrims(bands, self._falloff, plot)


@lru_cache(maxsize=8)
def _make_scrims(bands: _Bands, falloff: int, plot: Rect) -> list[Veil]:
    """Return each stretch of rows that some scrim covers, and how far each of its rows is faded."""
    shares = np.zeros(plot.height)
    for place, dimming in bands:
        np.maximum(shares, dimming * _shade_rows(place, falloff, plot), out=shares)
    strengths = np.rint(255 * _STRENGTH * shares).astype(np.uint8)
    edges = np.flatnonzero(np.diff(strengths > 0, prepend=False, append=False))
    return [
        (Rect(plot.x, plot.y + low, plot.width, high - low), strengths[low:high][::-1, None])
        for low, high in edges.reshape(-1, 2).tolist()
    ]


def _shade_rows(text: Rect, falloff: int, plot: Rect) -> Floats:
    """Return a share for each row of the plot, lowest first: 1 under a text, and 0 far from it."""
    # Near the plot's edge there is no room for the cells to come back, so the scrim runs on to it.
    bottom = text.y if text.y - falloff > plot.y else plot.y
    top = text.top if text.top + falloff < plot.top else plot.top
    rows = np.arange(plot.y, plot.top)
    distance = np.maximum(bottom - rows, rows - (top - 1)) / falloff
    shares: Floats = (1 + np.cos(np.pi * distance.clip(0, 1))) / 2
    return shares
