"""Fades cells into the background: around a label with `dim`, and under overlaid text.

The soft shade under text is called a scrim, as it is in video editing.
"""

from collections.abc import Sequence
from fractions import Fraction
from functools import lru_cache

import numpy as np

from lifegen.base.rendered import RGBA
from lifegen.draw.canvas.painter import VeilPainter
from lifegen.draw.canvas.paths import Floats, move_path
from lifegen.draw.canvas.pixels import Mask, Veil
from lifegen.draw.canvas.surface import Surface, make_canvas
from lifegen.draw.cells.colormap import CellColormap
from lifegen.draw.colours import PaletteEntry, scale_opacity
from lifegen.draw.labels.shapes import PlacedLabel, StyledLabel
from lifegen.plan.annotations.model import ShownLabel
from lifegen.plan.camera.view import View
from lifegen.plan.layout.metrics import Rect
from lifegen.plan.layout.panel import Layout
from lifegen.sample import Raster

_STRENGTH = 0.72  # how far cells fade, right under the text
_FALLOFF = 1.9  # ems over which they come back

# The place of each text, and the share of `_STRENGTH` that its scrim has in one frame.
_Bands = tuple[tuple[Rect, float], ...]


class DimPainter(VeilPainter):
    """Dims the plot by the strongest `dim` that is shown, and leaves every such label bright."""

    def __init__(
        self, labels: Sequence[StyledLabel], background: RGBA, colormap: CellColormap
    ) -> None:
        self._labels = labels
        self.background = background
        self._colormap = colormap
        self._has_moving_label = any(each.label.dim and any(each.planned.track) for each in labels)
        self._make_mask_cached = lru_cache(maxsize=1)(self._make_mask)

    @property
    def palette_entries(self) -> list[PaletteEntry]:
        """Each cell's colour when it is dimmed, and the shades that it goes through on the way."""
        strongest = max(float(styled.label.dim) for styled in self._labels)
        _empty, *cell_colours = self._colormap.colours
        dimmed = [scale_opacity(colour, 1 - strongest) for colour in cell_colours]
        return [*self._colormap.faded_palette_entries, *(PaletteEntry(c, 1) for c in dimmed)]

    def list_veils(self, plot: Rect, raster: Raster) -> list[Veil]:
        dimming = tuple(
            shown for shown in raster.annotations.labels if self._labels[shown.number].label.dim
        )
        if not dimming:
            return []
        # If no label moves, the generation does not matter, and the last mask can be reused.
        generation = raster.generation + Fraction(raster.tween) if self._has_moving_label else 0
        return [(plot, self._make_mask_cached(plot, raster.view, dimming, generation))]

    def _make_mask(
        self, plot: Rect, view: View, dimming: tuple[ShownLabel, ...], generation: Fraction | int
    ) -> Mask:
        """Return how far to fade each pixel. The bright areas are drawn on a spare canvas."""
        strength = max(each.dimming * self._labels[each.number].label.dim for each in dimming)
        greatest_share = max(shown.dimming for shown in dimming)  # It is above 0 for any label.
        canvas = make_canvas(plot.width, plot.height)
        surface = Surface(canvas, plot, is_clipped=False)
        for shown in dimming:
            placed = PlacedLabel(self._labels[shown.number], plot, view.snapped(), generation)
            # This is 1 while a label fades along with the dimming. If the dimming stays, for the
            # sake of another label, this one's area fades into it.
            brightness = min(1.0, shown.opacity / greatest_share)
            for path in placed.outline_marked_area():
                surface.fill(move_path(path, -plot.x, -plot.y), (0, 0, 0, brightness))
        surface.close()
        # The canvas's alpha now holds each pixel's brightness, which this table turns into a fade.
        fade_by_brightness = np.linspace(255 * strength, 0, 256).round().astype(np.uint8)
        mask: Mask = fade_by_brightness.take(np.asarray(canvas.buffer_rgba())[..., 3])
        return mask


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
