"""Defines `DimPainter`, which fades all of a plot but what its labels with `dim` mark."""

from collections.abc import Sequence
from fractions import Fraction
from functools import lru_cache

import numpy as np

from lifegen.base.rendered import RGBA
from lifegen.draw.canvas.painter import VeilPainter
from lifegen.draw.canvas.paths import move_path
from lifegen.draw.canvas.surface import Surface, make_canvas
from lifegen.draw.canvas.veil import Mask, Veil
from lifegen.draw.cells.colormap import CellColormap
from lifegen.draw.colours import PaletteEntry, scale_opacity
from lifegen.draw.labels.shapes import PlacedLabel, StyledLabel
from lifegen.plan.annotations.model import ShownLabel
from lifegen.plan.camera.view import View
from lifegen.plan.layout.rect import Rect
from lifegen.sample.rasters import Raster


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
