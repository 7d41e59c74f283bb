"""Defines the matplotlib artists through which a figure calls lifegen's drawing code."""

from matplotlib.artist import Artist
from matplotlib.backend_bases import RendererBase

from lifegen.base.rendered import RGBA
from lifegen.draw.canvas.dirty import DirtyRegions
from lifegen.draw.canvas.painter import Painter
from lifegen.draw.canvas.paths import FilledPath
from lifegen.draw.canvas.surface import NOT_INVERTED, AxisDirections, Surface
from lifegen.plan.layout.rect import Rect
from lifegen.sample.rasters import Raster

_FARTHEST_LIMIT = 1e11  # An Axes' limits are floats, and further out they would lose the cells.


class Layer(Artist):
    """Wraps one painter as an artist. The Axes that it is added to is the painter's plot."""

    def __init__(self, painter: Painter) -> None:
        super().__init__()
        self.painter = painter
        self.raster: Raster | None = None
        self.matte: RGBA | None = None  # If set, colours are blended with it and drawn opaque.

    def show(self, raster: Raster) -> None:
        """Set the raster that the next `draw` paints."""
        self.raster = raster

    def draw(self, renderer: RendererBase, dirty: DirtyRegions | None = None) -> None:
        """Run the painter, and record in `dirty` where it draws."""
        if not (self.raster and self.get_visible()):
            return
        surface = Surface(
            renderer,
            self._measure_plot(renderer.get_image_magnification()),
            is_clipped=self.painter.is_clipped,
            directions=self._get_axis_directions(),
            dirty=dirty,
            matte=self.matte,
        )
        self.painter.paint_under_veils(surface, self.raster)
        surface.close()

    def _measure_plot(self, magnification: float = 1) -> Rect:
        """Return the Axes' rectangle in whole pixels. `magnification` is the pixels to a unit."""
        assert self.axes
        corners = magnification * self.axes.bbox.get_points()
        x0, y0, x1, y1 = map(round, corners.ravel().tolist())
        return Rect(x0, y0, x1 - x0, y1 - y0)

    def _get_axis_directions(self) -> AxisDirections:
        return NOT_INVERTED


class ColonyArtist(Layer):
    """Draws a colony's cells, and keeps the limits of its Axes at the cells that are in view."""

    def show(self, raster: Raster) -> None:
        view = raster.view
        has_moved = not self.raster or self.raster.view is not view
        if self.axes and has_moved and max(abs(view.x), abs(view.y)) < _FARTHEST_LIMIT:
            limits = view.limits(self._measure_plot())
            bounds = limits.x0, limits.y0, limits.width, limits.height
            # `set_xlim` and `set_ylim` take several times as long.
            self.axes.viewLim.bounds = tuple(map(float, bounds))
        super().show(raster)


class PageArtist(Artist):
    """Fills the shapes that belong to no panel, such as a card's text, in the picture's pixels."""

    def __init__(self) -> None:
        super().__init__()
        self.shapes: list[FilledPath] = []
        self.matte: RGBA | None = None  # If set, colours are blended with it and drawn opaque.

    def draw(self, renderer: RendererBase) -> None:
        no_plot = Rect(0, 0, 0, 0)
        surface = Surface(renderer, no_plot, is_clipped=False, matte=self.matte)
        for path, colour in self.shapes:
            surface.fill(path, colour)
        surface.close()
