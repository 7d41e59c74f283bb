"""Defines `PanelBlitter`, with which `SceneFigure` redraws only what changes in a panel.

Blitting is erasing what has changed by copying saved pixels over it, and then drawing only that
again. A panel's layers are of three kinds, from the bottom up:

- Those that never change, such as the title. With the background they make up the backdrop, which
  is drawn and saved once for each scene.
- View layers, such as the grid, which change when the camera moves. While it rests, they are saved
  too.
- Frame layers, such as the cells, which are drawn for every new raster.
"""

from typing import Any

import numpy as np
from matplotlib.axes import Axes

from lifegen.base.geometry import Region
from lifegen.base.rendered import RGBA
from lifegen.draw.canvas.artists import ColonyArtist, Layer
from lifegen.draw.canvas.dirty import DirtyRegions
from lifegen.draw.canvas.painter import Changes
from lifegen.draw.cells.painter import CellPainter
from lifegen.draw.colours import composite, rgba
from lifegen.draw.painters import make_panel_painters
from lifegen.plan.model import Panel
from lifegen.sample.rasters import Raster


class _SavedPixels:
    """Holds a copy of an area of Agg's canvas, and can put parts of it back."""

    def __init__(self, renderer: Any, area: Region) -> None:
        self._canvas = np.asarray(renderer.buffer_rgba())
        self._area = area
        self._pixels = self._canvas[area.slices].copy()

    def restore(self, regions: list[Region]) -> None:
        y, x = self._area.top, self._area.left
        for top, bottom, left, right in regions:
            saved = self._pixels[top - y : bottom - y, left - x : right - x]
            self._canvas[top:bottom, left:right] = saved


class PanelBlitter:
    """Puts a panel's layers in an Axes, and redraws those that change from frame to frame.

    Before the first `redraw`, call `hide_changing_layers`, draw the figure, and `save_backdrop`.
    With `is_flattened`, everything is drawn in opaque colours.
    """

    _backdrop: _SavedPixels

    def __init__(
        self, axes: Axes, panel: Panel, scene_background: RGBA, is_flattened: bool
    ) -> None:
        self._layout = layout = panel.layout
        x, y, width, height = layout.plot
        axes.set_position(
            (x / layout.width, y / layout.height, width / layout.width, height / layout.height)
        )
        matte = composite(rgba(panel.style.background), scene_background) if is_flattened else None
        self.layers: list[Layer] = []
        for painter in make_panel_painters(panel, scene_background, is_flattened):
            layer = ColonyArtist(painter) if isinstance(painter, CellPainter) else Layer(painter)
            layer.matte = matte
            axes.add_artist(layer)
            self.layers.append(layer)
        self._area = layout.area.to_region(layout.height)
        self._backdrop_with_view_layers: _SavedPixels | None = None
        self._under_view_layers = DirtyRegions(layout.width, layout.height)
        self._under_frame_layers = DirtyRegions(layout.width, layout.height)
        self._last_raster: Raster | None = None

    def show(self, raster: Raster) -> None:
        """Give the layers a raster, without drawing it."""
        for layer in self.layers:
            layer.show(raster)

    def hide_changing_layers(self) -> None:
        for layer in self.layers:
            layer.set_visible(layer.painter.changes is Changes.NEVER)

    def save_backdrop(self, renderer: Any) -> None:
        """Copy the panel's area of the canvas, and make the hidden layers visible again."""
        self._backdrop = _SavedPixels(renderer, self._area)
        self._last_raster = None  # It is no longer on the canvas.
        for layer in self.layers:
            layer.set_visible(True)

    def redraw(self, renderer: Any, raster: Raster) -> list[Region]:
        """Draw the raster that `show` was given, and return the regions that may have changed."""
        if raster is self._last_raster:
            return []
        is_at_rest = self._last_raster is not None and raster.view == self._last_raster.view
        changed = self._under_frame_layers
        if is_at_rest and self._backdrop_with_view_layers:
            self._backdrop_with_view_layers.restore(changed.list_regions(self._area))
        else:
            changed |= self._under_view_layers
            self._backdrop.restore(changed.list_regions(self._area))
            self._under_view_layers = self._draw_layers(Changes.WITH_THE_VIEW, renderer)
            changed |= self._under_view_layers
            # While the camera moves, a copy would be out of date by the next frame.
            saved = _SavedPixels(renderer, self._area) if is_at_rest else None
            self._backdrop_with_view_layers = saved
        self._under_frame_layers = self._draw_layers(Changes.EVERY_FRAME, renderer)
        self._last_raster = raster
        return (changed | self._under_frame_layers).list_regions(self._area)

    def _draw_layers(self, changes: Changes, renderer: Any) -> DirtyRegions:
        """Draw the layers of one kind, and return where they drew."""
        dirty = DirtyRegions(self._layout.width, self._layout.height)
        for layer in self.layers:
            if layer.painter.changes is changes:
                layer.draw(renderer, dirty)
        return dirty
