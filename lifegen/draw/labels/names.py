"""Draws `style.names`: each known object's name beside it."""

import math
from collections.abc import Iterator, Sequence
from fractions import Fraction

import numpy as np

from lifegen.analysis.species import Sighting
from lifegen.base.rendered import RGBA
from lifegen.draw import typesetting
from lifegen.draw.canvas.painter import Changes, Painter
from lifegen.draw.canvas.surface import Surface
from lifegen.draw.labels.placement import OccupancyMap, centre_of, list_boxes_beside
from lifegen.draw.typesetting import TextStyle
from lifegen.plan.layout.rect import Insets, Rect
from lifegen.sample.rasters import Raster

_SIDE_ROOM = 0.5  # ems, for both sides together
_BOX_HEIGHT = 1.25  # ems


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
