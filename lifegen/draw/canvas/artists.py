"""The matplotlib artists that put painters into an Axes."""

from collections.abc import Sequence
from dataclasses import dataclass
from enum import Enum, auto

from matplotlib.artist import Artist
from matplotlib.backend_bases import RendererBase

from lifegen.base.rendered import RGBA
from lifegen.draw.canvas.dirty import DirtyRegions
from lifegen.draw.canvas.surface import UPRIGHT, Mark, Surface
from lifegen.draw.colours import PaletteEntry
from lifegen.plan.layout.rect import Rect
from lifegen.sample.rasters import Raster

_FARTHEST_LIMIT = 1e11  # An Axes' limits are floats, and further out they would lose the cells.


class Changes(Enum):
    """When a layer must be drawn again."""

    NEVER = auto()
    WITH_THE_VIEW = auto()
    EVERY_FRAME = auto()


class Painter:
    """Draws one aspect of a raster, in or around the plot."""

    colour: RGBA
    shades = 8  # how many steps between its colour and the paper a palette should keep
    changes = Changes.NEVER
    is_clipped = False  # to the plot

    @property
    def palette_entries(self) -> list[PaletteEntry]:
        """Every colour that it uses."""
        return [PaletteEntry(self.colour, self.shades)]

    def paint(self, surface: Surface, raster: Raster) -> None:
        raise NotImplementedError


@dataclass
class Stack(Painter):
    """Painters within the plot, from the bottom up."""

    painters: Sequence[Painter]
    is_clipped = True

    def paint(self, surface: Surface, raster: Raster) -> None:
        for painter in self.painters:
            painter.paint(surface, raster)


class Layer(Artist):
    """A painter whose plot is the Axes."""

    def __init__(self, painter: Painter) -> None:
        super().__init__()
        self.painter = painter
        self.raster: Raster | None = None
        self.matte: RGBA | None = None  # see `Surface`

    def show(self, raster: Raster) -> None:
        self.raster = raster

    def draw(self, renderer: RendererBase, dirty: DirtyRegions | None = None) -> None:
        if self.raster and self.get_visible():
            plot = self._plot(renderer.get_image_magnification())
            surface = Surface(renderer, plot, self.painter.is_clipped, self._signs(), dirty)
            surface.matte = self.matte
            self.painter.paint(surface, self.raster)
            surface.close()

    def _plot(self, magnification: float = 1) -> Rect:
        assert self.axes
        x0, y0, x1, y1 = map(round, (magnification * self.axes.bbox.get_points()).ravel().tolist())
        return Rect(x0, y0, x1 - x0, y1 - y0)

    def _signs(self) -> tuple[int, int]:
        return UPRIGHT


class ColonyArtist(Layer):
    """Draws a colony's cells, in an Axes that is in cell coordinates."""

    def show(self, raster: Raster) -> None:
        view = raster.view
        has_moved = not self.raster or self.raster.view is not view
        if self.axes and has_moved and max(abs(view.x), abs(view.y)) < _FARTHEST_LIMIT:
            limits = view.limits(self._plot())
            extent = limits.x0, limits.y0, limits.width, limits.height
            # `set_xlim` and `set_ylim` take several times as long.
            self.axes.viewLim.bounds = tuple(map(float, extent))
        super().show(raster)


class PageArtist(Artist):
    """Filled outlines that belong to the whole picture, in its pixels."""

    def __init__(self) -> None:
        super().__init__()
        self.marks: list[Mark] = []
        self.matte: RGBA | None = None  # see `Surface`

    def draw(self, renderer: RendererBase) -> None:
        surface = Surface(renderer, Rect(0, 0, 0, 0), is_clipped=False)
        surface.matte = self.matte
        for path, colour in self.marks:
            surface.fill(path, colour)
        surface.close()
