"""Defines `Painter`, the base class of everything that is drawn in a panel."""

from collections.abc import Sequence
from dataclasses import dataclass
from enum import Enum, auto

from lifegen.base.rendered import RGBA
from lifegen.draw.canvas.surface import Surface
from lifegen.draw.canvas.veil import Veil
from lifegen.draw.colours import PaletteEntry
from lifegen.plan.layout.rect import Rect
from lifegen.sample.rasters import Raster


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
    """Runs several painters as one, from the bottom up, and clips them all to the plot.

    It draws only in a caller's own Axes, so it needs no palette.
    """

    painters: Sequence[Painter]
    is_clipped = True

    def paint(self, surface: Surface, raster: Raster) -> None:
        for painter in self.painters:
            painter.paint_under_veils(surface, raster)
