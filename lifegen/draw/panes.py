"""A panel's layers in its Axes, of which only those that change are drawn again."""

from typing import Any

from matplotlib.axes import Axes
from matplotlib.transforms import Bbox

from lifegen.draw.artists import Changes, ColonyArtist, Layer
from lifegen.draw.cells import CellPainter
from lifegen.draw.colours import RGBA
from lifegen.draw.painters import painters_for
from lifegen.plan.plan import Panel
from lifegen.sample.rasters import Raster


class Pane:
    def __init__(self, axes: Axes, panel: Panel, paper: RGBA) -> None:
        layout = panel.layout
        x, y, width, height = layout.plot
        axes.set_position(
            (x / layout.width, y / layout.height, width / layout.width, height / layout.height)
        )
        painters = painters_for(panel, paper)
        self.layers = [(ColonyArtist if isinstance(p, CellPainter) else Layer)(p) for p in painters]
        for layer in self.layers:
            axes.add_artist(layer)
        self._area = Bbox.from_bounds(*layout.area)
        self._backdrop: Any = None  # the layers that never change
        self._ground: Any = None  # those, and the layers that change only with the view
        self._drawn: Raster | None = None

    def show(self, raster: Raster) -> None:
        for layer in self.layers:
            layer.show(raster)

    def hide_what_changes(self) -> None:
        for layer in self.layers:
            layer.set_visible(layer.painter.changes is Changes.NEVER)

    def keep_backdrop(self, renderer: Any) -> None:
        self._backdrop = renderer.copy_from_bbox(self._area)
        for layer in self.layers:
            layer.set_visible(True)

    def redraw(self, renderer: Any, raster: Raster) -> None:
        if raster is self._drawn:
            return
        is_at_rest = self._drawn and raster.view == self._drawn.view
        if is_at_rest and self._ground:
            renderer.restore_region(self._ground)
        else:
            renderer.restore_region(self._backdrop)
            self._draw(Changes.WITH_THE_VIEW, renderer)
            self._ground = renderer.copy_from_bbox(self._area) if is_at_rest else None
        self._draw(Changes.EVERY_FRAME, renderer)
        self._drawn = raster

    def _draw(self, changes: Changes, renderer: Any) -> None:
        for layer in self.layers:
            if layer.painter.changes is changes:
                layer.draw(renderer)
