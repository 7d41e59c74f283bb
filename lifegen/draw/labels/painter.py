"""Defines `LabelPainter`, which draws all of a panel's labels, so that their texts keep apart."""

from collections.abc import Iterator, Sequence
from fractions import Fraction
from functools import lru_cache
from typing import NamedTuple

from lifegen.draw.canvas.painter import Changes, Painter
from lifegen.draw.canvas.paths import FilledPath, make_rounded_rectangle
from lifegen.draw.canvas.surface import Surface
from lifegen.draw.colours import Colours, PaletteEntry, composite, scale_opacity
from lifegen.draw.labels.placement import OccupancyMap, centre_of
from lifegen.draw.labels.shapes import PlacedLabel, StyledLabel
from lifegen.plan.annotations.model import ShownLabel
from lifegen.plan.camera.view import View
from lifegen.plan.layout.rect import Insets, Rect
from lifegen.sample.rasters import Raster

_BACKING_OPACITY = 0.85  # of the background's colour, behind text and around arrows
_TEXT_BOX_ROUNDNESS = 0.22  # a corner's radius over the shorter side


class _BoxedText(NamedTuple):
    box: Rect
    text: FilledPath
    opacity: float


class LabelPainter(Painter):
    """Draws a panel's labels. Their text keeps `insets` from the plot's edges.

    Without `has_tints`, the fill of highlighted cells is left to a `TintPainter`.
    """

    changes = Changes.EVERY_FRAME
    is_clipped = True

    def __init__(
        self, labels: Sequence[StyledLabel], colours: Colours, insets: Insets, has_tints: bool
    ) -> None:
        self._labels = labels
        self._colours = colours
        self._insets = insets
        self._has_tints = has_tints
        self._backing_colour = scale_opacity(colours.background, _BACKING_OPACITY)
        self._has_drift = any(any(styled.planned.track) for styled in labels)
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
        # If no label drifts, the generation does not matter, and the last layout can be reused.
        generation = raster.generation + Fraction(raster.tween) if self._has_drift else Fraction(0)
        shown = raster.annotations.labels
        shapes, texts = self._lay_out_cached(surface.plot, raster.view, shown, generation)
        for shape in shapes:
            surface.fill(*shape)
        for box, text, opacity in texts:
            radius = _TEXT_BOX_ROUNDNESS * min(box.height, box.width)
            backing_colour = scale_opacity(self._backing_colour, opacity)
            surface.fill(make_rounded_rectangle(*box, radius), backing_colour)
            outline = surface.unmirror_text(text.path, centre_of(box))
            surface.fill(outline, scale_opacity(text.colour, opacity))

    def _lay_out(
        self, plot: Rect, view: View, labels: tuple[ShownLabel, ...], generation: Fraction
    ) -> tuple[list[FilledPath], list[_BoxedText]]:
        """Return the labels' highlights, boxes and arrows, and then their texts.

        Earlier labels have the first choice of place.
        """
        occupancy = OccupancyMap(self._insets.shrink(plot))
        shapes = []
        texts = []
        for shown in labels:
            placed = PlacedLabel(self._labels[shown.number], plot, view.snapped(), generation)
            text_box = placed.reserve_text_box(occupancy)
            for path, colour in self._make_shapes(placed, text_box, shown.appearance):
                shapes.append(FilledPath(path, scale_opacity(colour, shown.opacity)))
            if text_box:
                texts.append(_BoxedText(text_box, placed.make_text(text_box), shown.opacity))
        return shapes, texts

    def _make_shapes(
        self, placed: PlacedLabel, text_box: Rect | None, appearance: float
    ) -> Iterator[FilledPath]:
        """Yield all of a label but its text. As it appears, its box and its arrow are drawn on."""
        share_drawn = 1 - (1 - appearance) ** 2  # The pen slows down as it arrives.
        if self._has_tints:
            yield from placed.make_highlight_tint()
        yield from placed.make_highlight_border()
        yield from placed.make_box(share_drawn)
        yield from placed.make_arrow(text_box, self._backing_colour, share_drawn)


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
        for shown in raster.annotations.labels:
            styled = self._labels[shown.number]
            placed = PlacedLabel(styled, surface.plot, raster.view.snapped(), raster.generation)
            for shape in placed.make_highlight_tint():
                surface.fill(*shape)
