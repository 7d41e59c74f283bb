"""Drawing a panel's labels together, so that their words keep clear of each other."""

from collections.abc import Sequence
from fractions import Fraction
from functools import lru_cache

from lifegen.draw.canvas.artists import Changes, Painter
from lifegen.draw.canvas.surface import Mark, Surface, rounded_box
from lifegen.draw.colours import Colours, PaletteEntry, faded, over
from lifegen.draw.labels import placement
from lifegen.draw.labels.shapes import TINT, PlacedLabel, StyledLabel, middle_of
from lifegen.plan.camera.view import View
from lifegen.plan.layout.rect import Rect
from lifegen.sample.rasters import Raster


class LabelPainter(Painter):
    """Draws a panel's labels. Words keep `inset` pixels from the plot's sides.

    Without `has_tints`, the fill of highlighted cells is left to a `TintPainter`.
    """

    changes = Changes.EVERY_FRAME
    is_clipped = True

    def __init__(
        self, annotations: Sequence[StyledLabel], colours: Colours, inset: int, has_tints: bool
    ) -> None:
        self._has_tints = has_tints
        self._annotations = annotations
        self._colours = colours
        self._inset = inset
        self._backing = faded(colours.background, 0.85)
        self._drifts = any(any(each.label.track) for each in annotations)
        self._laid_out = lru_cache(maxsize=1)(self._lay_out)

    @property
    def palette_entries(self) -> list[PaletteEntry]:
        palette_entries = [PaletteEntry(each.colour, 8) for each in self._annotations]
        cell = over(self._colours.cell, self._colours.background)
        tints = (each.colour for each in self._annotations if each.label.cells)
        return [
            *palette_entries,
            *(PaletteEntry(faded(c, TINT), 1, under) for c in tints for under in (cell, None)),
        ]

    def paint(self, surface: Surface, raster: Raster) -> None:
        due = tuple(each for each in self._annotations if each.label.is_due(raster.generation))
        generation = raster.generation + Fraction(raster.tween) if self._drifts else Fraction(0)
        shapes, words = self._laid_out(surface.plot, raster.view, due, generation)
        for shape in shapes:
            surface.fill(*shape)
        for room, (text, colour) in words:
            surface.fill(rounded_box(*room, 0.22 * min(room.height, room.width)), self._backing)
            surface.fill(surface.legible(text, middle_of(room)), colour)

    def _lay_out(
        self, plot: Rect, view: View, due: tuple[StyledLabel, ...], generation: Fraction
    ) -> tuple[list[Mark], list[tuple[Rect, Mark]]]:
        inset = min(self._inset, plot.width // 4)
        board = placement.OccupancyMap(
            plot._replace(x=plot.x + inset, width=plot.width - 2 * inset)
        )
        shapes: list[Mark] = []
        words = []
        for annotation in due:
            pinned = PlacedLabel(annotation, plot, view.snapped(), generation)
            room = pinned.room_on(board)
            if self._has_tints:
                shapes += pinned.highlight_tint()
            shapes += pinned.highlight_border()
            shapes += pinned.outline()
            shapes += pinned.arrow(room, self._backing)
            if room:
                words.append((room, (pinned.words(room), annotation.colour)))
        return shapes, words


class TintPainter(Painter):
    """Fills highlighted cells from beneath the live ones, for a format with no transparency."""

    changes = Changes.EVERY_FRAME
    is_clipped = True

    def __init__(self, annotations: Sequence[StyledLabel]) -> None:
        self._annotations = annotations

    @property
    def palette_entries(self) -> list[PaletteEntry]:
        return [PaletteEntry(faded(each.colour, TINT), 1) for each in self._annotations]

    def paint(self, surface: Surface, raster: Raster) -> None:
        for annotation in self._annotations:
            if annotation.label.is_due(raster.generation):
                pinned = PlacedLabel(
                    annotation, surface.plot, raster.view.snapped(), raster.generation
                )
                for shape in pinned.highlight_tint():
                    surface.fill(*shape)
