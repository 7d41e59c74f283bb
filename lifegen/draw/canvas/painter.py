"""Defines `Painter`, the base of all that a panel draws, and the artists that run painters."""

from collections.abc import Sequence
from dataclasses import dataclass
from enum import Enum, auto

from matplotlib.artist import Artist
from matplotlib.backend_bases import RendererBase

from lifegen.base.rendered import RGBA
from lifegen.draw.canvas.paths import FilledPath
from lifegen.draw.canvas.pixels import Veil
from lifegen.draw.canvas.surface import NOT_INVERTED, AxisDirections, DirtyRegions, Surface
from lifegen.draw.colours import PaletteEntry
from lifegen.plan.layout.metrics import Rect
from lifegen.sample import Raster

_FARTHEST_LIMIT = 1e11  # An Axes' limits are floats, and further out they would lose the cells.


class Changes(Enum):
    """Says how often a painter's output changes within a scene, and so must be drawn again."""

    NEVER = auto()
    WITH_THE_VIEW = auto()
    EVERY_FRAME = auto()


class Painter:
    """Draws one part of a panel, such as its cells or its title, in or around the plot.

    A subclass defines `paint`, and either sets `colour` or overrides `palette_entries`.
    """

    colour: RGBA
    shades = 8  # how many steps between its colour and the background a GIF's palette should keep
    changes = Changes.NEVER
    is_clipped = False  # whether what it draws is cut off at the plot's edges
    under: Sequence["VeilPainter"] = ()  # the veils above it, if the background is not opaque

    @property
    def palette_entries(self) -> list[PaletteEntry]:
        """Every colour that it uses, so that a palette can be chosen before anything is drawn."""
        return [PaletteEntry(self.colour, self.shades)]

    def paint(self, surface: Surface, raster: Raster) -> None:
        """Draw this part of the panel for the generation and the view that the raster holds."""
        raise NotImplementedError

    def paint_under_veils(self, surface: Surface, raster: Raster) -> None:
        """Paint, already as faint as it must be if the veils above it will be unable to fade it."""
        painters = () if surface.can_change_pixels else self.under
        surface.set_veils(
            [veil for each in painters for veil in each.list_veils(surface.plot, raster)]
        )
        self.paint(surface, raster)


class VeilPainter(Painter):
    """Fades parts of the plot into the background. A subclass defines `list_veils`."""

    background: RGBA
    changes = Changes.EVERY_FRAME
    is_clipped = True

    def list_veils(self, plot: Rect, raster: Raster) -> Sequence[Veil]:
        raise NotImplementedError

    def paint(self, surface: Surface, raster: Raster) -> None:
        for area, mask in self.list_veils(surface.plot, raster):
            surface.draw_veil(area, mask, self.background)


@dataclass
class PainterStack(Painter):
    """Runs several painters as one, from the bottom up, and clips them all to the plot."""

    painters: Sequence[Painter]
    is_clipped = True

    def paint(self, surface: Surface, raster: Raster) -> None:
        for painter in self.painters:
            painter.paint_under_veils(surface, raster)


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
