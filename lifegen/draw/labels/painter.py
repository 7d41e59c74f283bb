"""Draws a panel's labels and the names of its objects, so that their texts keep apart."""

import math
from collections.abc import Iterator, Sequence
from fractions import Fraction
from functools import lru_cache
from typing import NamedTuple

import numpy as np

from lifegen.analysis.species import Sighting
from lifegen.base.rendered import RGBA
from lifegen.draw import typesetting
from lifegen.draw.canvas.painter import Changes, Painter
from lifegen.draw.canvas.paths import FilledPath, make_rounded_rectangle
from lifegen.draw.canvas.surface import Surface
from lifegen.draw.colours import Colours, PaletteEntry, composite, scale_opacity
from lifegen.draw.labels.placement import OccupancyMap, centre_of, list_boxes_beside
from lifegen.draw.labels.shapes import PlacedLabel, StyledLabel
from lifegen.draw.typesetting import TextStyle
from lifegen.plan.annotations.model import ShownLabel
from lifegen.plan.camera.view import View
from lifegen.plan.layout.metrics import Insets, Rect
from lifegen.sample import Raster

_BACKING_OPACITY = 0.85  # of the background's colour, behind text and around arrows
_TEXT_BOX_ROUNDNESS = 0.22  # a corner's radius over the shorter side
_SIDE_ROOM = 0.5  # ems, for both sides together
_BOX_HEIGHT = 1.25  # ems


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


class NamePainter(Painter):
    """Writes names where they cover no cell and no other name. Any other name is left out."""

    changes = Changes.EVERY_FRAME
    is_clipped = True

    def __init__(self, text_style: TextStyle, colour: RGBA, insets: Insets) -> None:
        self._text_style = text_style
        self._insets = insets
        self.colour = colour

    def paint(self, surface: Surface, raster: Raster) -> None:
        for name, box in self._place_names(raster, surface.plot):
            (outline,) = typesetting.outline_lines([name], self._text_style, box)
            surface.fill(surface.unmirror_text(outline, centre_of(box)), self.colour)

    def _place_names(self, raster: Raster, plot: Rect) -> Iterator[tuple[str, Rect]]:
        occupancy = OccupancyMap(self._insets.shrink(plot))
        places = [(each, _find_place(each, raster, plot)) for each in raster.objects]
        for _, place in places:
            if place:
                occupancy.take(place)
        for rect in _list_unnamed_cells(raster.objects, raster, plot):
            occupancy.take(rect)
        # Ships choose last, so that one that flies past does not push other names about.
        for sighting, place in sorted(places, key=lambda pair: any(pair[0].species.velocity)):
            name = sighting.species.name
            if name and place and sighting.species.kind != "unknown":
                candidates = list_boxes_beside(place, self._measure(name))
                if box := next(filter(occupancy.is_free, candidates), None):
                    occupancy.take(box)
                    yield name, box

    def _measure(self, name: str) -> tuple[int, int]:
        style = self._text_style
        width = style.width_of(name) + _SIDE_ROOM * style.size
        return math.ceil(width), math.ceil(_BOX_HEIGHT * style.size)


def _find_place(sighting: Sighting, raster: Raster, plot: Rect) -> Rect | None:
    """Return the pixels of an object's footprint, or None if it has none or is out of view."""
    species = sighting.species
    if not species.footprint:
        return None
    x0, x1, y0, y1 = map(Fraction, species.footprint)
    vx, vy = species.velocity
    x = sighting.box.x0 + vx * Fraction(raster.tween)
    y = sighting.box.y0 + vy * Fraction(raster.tween)
    return raster.view.snapped().rect_around((x + x0, x + x1), (y + y0, y + y1), plot)


def _list_unnamed_cells(objects: Sequence[Sighting], raster: Raster, plot: Rect) -> Iterator[Rect]:
    """Yield the pixels of each cell that is in no footprint, with a little room around them."""
    view = raster.view
    width, height = map(float, view.size_in_pixels(1, 1))
    size = math.ceil(2 * width), math.ceil(2 * height)
    for cells, box, species in objects:
        if not species.footprint:
            left, bottom = map(float, view.to_pixels(box.x0 - 1, box.y0 - 1))
            columns = cells.xs - box.x0 + float(view.lattice.slant) * (cells.ys - box.y0)
            xs = np.rint(plot.x + left + columns * width).astype(int).tolist()
            ys = np.rint(plot.y + bottom + (cells.ys - box.y0) * height).astype(int).tolist()
            yield from (Rect(x, y, *size) for x, y in zip(xs, ys, strict=True))
