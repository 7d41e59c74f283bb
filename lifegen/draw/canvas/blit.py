"""A panel's layers in its Axes, of which only those that change are drawn again."""

from typing import Any

import numpy as np
from matplotlib.axes import Axes

from lifegen.base.geometry import Region
from lifegen.base.rendered import RGBA
from lifegen.draw.canvas.artists import Changes, ColonyArtist, Layer
from lifegen.draw.canvas.dirty import DirtyRegions
from lifegen.draw.cells.painter import CellPainter
from lifegen.draw.colours import over, rgba
from lifegen.draw.painters import painters_for
from lifegen.plan.model import Panel
from lifegen.sample.rasters import Raster


class _Kept:
    """A copy of an area of the picture."""

    def __init__(self, renderer: Any, area: Region) -> None:
        self._screen = np.asarray(renderer.buffer_rgba())
        self._area = area
        self._pixels = self._screen[area.slices].copy()

    def restore(self, regions: list[Region]) -> None:
        y, _, x, _ = self._area
        for top, bottom, left, right in regions:
            kept = self._pixels[top - y : bottom - y, left - x : right - x]
            self._screen[top:bottom, left:right] = kept


class PanelBlitter:
    _backdrop: _Kept  # the layers that never change

    def __init__(self, axes: Axes, panel: Panel, paper: RGBA, is_flattened: bool) -> None:
        self._layout = layout = panel.layout
        x, y, width, height = layout.plot
        axes.set_position(
            (x / layout.width, y / layout.height, width / layout.width, height / layout.height)
        )
        painters = painters_for(panel, paper, is_flattened)
        self.layers = [(ColonyArtist if isinstance(p, CellPainter) else Layer)(p) for p in painters]
        for layer in self.layers:
            axes.add_artist(layer)
            layer.matte = over(rgba(panel.style.background), paper) if is_flattened else None
        self._area = layout.area.to_region(layout.height)
        self._ground: _Kept | None = None  # the backdrop, and the layers that change with the view
        self._on_backdrop = self._on_ground = DirtyRegions(layout.width, layout.height)
        self._drawn: Raster | None = None

    def show(self, raster: Raster) -> None:
        for layer in self.layers:
            layer.show(raster)

    def hide_what_changes(self) -> None:
        for layer in self.layers:
            layer.set_visible(layer.painter.changes is Changes.NEVER)

    def keep_backdrop(self, renderer: Any) -> None:
        self._backdrop = _Kept(renderer, self._area)
        for layer in self.layers:
            layer.set_visible(True)

    def redraw(self, renderer: Any, raster: Raster) -> list[Region]:
        """Gives the regions that may have changed."""
        if raster is self._drawn:
            return []
        is_at_rest = self._drawn and raster.view == self._drawn.view
        touched = self._on_ground
        if is_at_rest and self._ground:
            self._ground.restore(touched.regions(self._area))
        else:
            touched |= self._on_backdrop
            self._backdrop.restore(touched.regions(self._area))
            self._on_backdrop = self._draw(Changes.WITH_THE_VIEW, renderer)
            touched |= self._on_backdrop
            self._ground = _Kept(renderer, self._area) if is_at_rest else None
        self._on_ground = self._draw(Changes.EVERY_FRAME, renderer)
        self._drawn = raster
        return (touched | self._on_ground).regions(self._area)

    def _draw(self, changes: Changes, renderer: Any) -> DirtyRegions:
        dirty = DirtyRegions(self._layout.width, self._layout.height)
        for layer in self.layers:
            if layer.painter.changes is changes:
                layer.draw(renderer, dirty)
        return dirty
