"""Defines `Painter`, the base class of everything that is drawn in a panel.

`draw/painters.py` chooses the painters that a panel needs, and `artists.py` puts them in an Axes.
"""

from collections.abc import Sequence
from dataclasses import dataclass
from enum import Enum, auto

from lifegen.base.rendered import RGBA
from lifegen.draw.canvas.surface import Surface
from lifegen.draw.colours import PaletteEntry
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

    @property
    def palette_entries(self) -> list[PaletteEntry]:
        """Every colour that it uses, so that a palette can be chosen before anything is drawn."""
        return [PaletteEntry(self.colour, self.shades)]

    def paint(self, surface: Surface, raster: Raster) -> None:
        """Draw this part of the panel for the generation and the view that the raster holds."""
        raise NotImplementedError


@dataclass
class PainterStack(Painter):
    """Runs several painters as one, from the bottom up, and clips them all to the plot.

    It draws only in a caller's own Axes, so it needs no palette.
    """

    painters: Sequence[Painter]
    is_clipped = True

    def paint(self, surface: Surface, raster: Raster) -> None:
        for painter in self.painters:
            painter.paint(surface, raster)
