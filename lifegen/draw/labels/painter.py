"""Defines `LabelPainter`, which draws all of a panel's labels, so that their texts keep apart."""

from collections.abc import Sequence
from fractions import Fraction
from functools import lru_cache

from lifegen.draw.canvas.painter import Changes, Painter
from lifegen.draw.canvas.paths import FilledPath, make_rounded_rectangle
from lifegen.draw.canvas.surface import Surface
from lifegen.draw.colours import Colours, PaletteEntry, composite, scale_opacity
from lifegen.draw.labels.placement import OccupancyMap, centre_of
from lifegen.draw.labels.shapes import PlacedLabel, StyledLabel
from lifegen.plan.camera.view import View
from lifegen.plan.layout.rect import Rect
from lifegen.sample.rasters import Raster

_BACKING_OPACITY = 0.85  # of the background's colour, behind text and around arrows
_TEXT_BOX_ROUNDNESS = 0.22  # a corner's radius over the shorter side


class LabelPainter(Painter):
    """Draws a panel's labels. Their text keeps `inset` pixels from the plot's sides.

    Without `has_tints`, the fill of highlighted cells is left to a `TintPainter`.
    """

    changes = Changes.EVERY_FRAME
    is_clipped = True

    def __init__(
        self, labels: Sequence[StyledLabel], colours: Colours, inset: int, has_tints: bool
    ) -> None:
        self._labels = labels
        self._colours = colours
        self._inset = inset
        self._has_tints = has_tints
        self._backing_colour = scale_opacity(colours.background, _BACKING_OPACITY)
        self._has_drift = any(any(styled.label.track) for styled in labels)
        self._lay_out_cached = lru_cache(maxsize=1)(self._lay_out)

    @property
    def palette_entries(self) -> list[PaletteEntry]:
        entries = [PaletteEntry(styled.colour, shades=8) for styled in self._labels]
        live_cell = composite(self._colours.cell, self._colours.background)
        for styled in self._labels:
            if styled.label.cells:
                entries.append(PaletteEntry(styled.tint, shades=1, background=live_cell))
                entries.append(PaletteEntry(styled.tint, shades=1))
        return entries

    def paint(self, surface: Surface, raster: Raster) -> None:
        due = tuple(
            styled for styled in self._labels if styled.label.is_shown_at(raster.generation)
        )
        # If no label drifts, the generation does not matter, and the last layout can be reused.
        generation = raster.generation + Fraction(raster.tween) if self._has_drift else Fraction(0)
        shapes, texts = self._lay_out_cached(surface.plot, raster.view, due, generation)
        for shape in shapes:
            surface.fill(*shape)
        for box, text in texts:
            radius = _TEXT_BOX_ROUNDNESS * min(box.height, box.width)
            surface.fill(make_rounded_rectangle(*box, radius), self._backing_colour)
            surface.fill(surface.unmirror_text(text.path, centre_of(box)), text.colour)

    def _lay_out(
        self, plot: Rect, view: View, labels: tuple[StyledLabel, ...], generation: Fraction
    ) -> tuple[list[FilledPath], list[tuple[Rect, FilledPath]]]:
        """Return the labels' highlights, boxes and arrows, and then each text with its box.

        Earlier labels have the first choice of place.
        """
        inset = min(self._inset, plot.width // 4)
        occupancy = OccupancyMap(plot._replace(x=plot.x + inset, width=plot.width - 2 * inset))
        shapes: list[FilledPath] = []
        texts = []
        for styled in labels:
            placed = PlacedLabel(styled, plot, view.snapped(), generation)
            text_box = placed.reserve_text_box(occupancy)
            if self._has_tints:
                shapes += placed.make_highlight_tint()
            shapes += placed.make_highlight_border()
            shapes += placed.make_box()
            shapes += placed.make_arrow(text_box, self._backing_colour)
            if text_box:
                texts.append((text_box, placed.make_text(text_box)))
        return shapes, texts


class TintPainter(Painter):
    """Fills highlighted cells from beneath the live ones, for a format with no transparency."""

    changes = Changes.EVERY_FRAME
    is_clipped = True

    def __init__(self, labels: Sequence[StyledLabel]) -> None:
        self._labels = labels

    @property
    def palette_entries(self) -> list[PaletteEntry]:
        return [PaletteEntry(styled.tint, shades=1) for styled in self._labels]

    def paint(self, surface: Surface, raster: Raster) -> None:
        for styled in self._labels:
            if styled.label.is_shown_at(raster.generation):
                placed = PlacedLabel(styled, surface.plot, raster.view.snapped(), raster.generation)
                for shape in placed.make_highlight_tint():
                    surface.fill(*shape)
