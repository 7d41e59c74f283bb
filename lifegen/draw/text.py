"""The title and the caption."""

import re
from collections.abc import Callable

from lifegen.draw import lettering
from lifegen.draw.artists import Painter
from lifegen.draw.colours import RGBA, Ink
from lifegen.draw.surface import Surface
from lifegen.plan.layout import TITLE_SCALE, Rect
from lifegen.sample.frames import Raster

_FIELD = re.compile(r"\{(generation|population|name|rule)(?::(,|0?\d{1,2},?)d?)?\}")


def filled(caption: str, **fields: str | int) -> str:
    """Fill in the known fields, with `:,` or a width for numbers. All else stays as typed."""

    def fill(match: re.Match[str]) -> str:
        value = fields[match[1]]
        return format(value, match[2] or "") if isinstance(value, int) else value

    return _FIELD.sub(fill, caption)


class TitlePainter(Painter):
    def __init__(self, text: str, band: Rect, font: float, colour: RGBA) -> None:
        self._lines = lettering.paragraph(text, band, TITLE_SCALE * font, is_bold=True)
        self._colour = colour
        self.inks = [Ink(colour, 8)]

    def paint(self, surface: Surface, raster: Raster) -> None:
        for line in self._lines:
            surface.fill(line, self._colour)


class CaptionPainter(Painter):
    """Sized for the `longest` that it is likely to get, so that it does not keep shrinking."""

    moves = True

    def __init__(
        self,
        caption: Callable[[int, int], str],
        longest: str,
        band: Rect,
        font: float,
        colour: RGBA,
    ) -> None:
        self._caption = caption
        self._band = band
        self._size = lettering.fitted(longest, band, font)[1]
        self._colour = colour
        self.inks = [Ink(colour, 8)]

    def paint(self, surface: Surface, raster: Raster) -> None:
        text = self._caption(raster.generation, raster.population)
        for line in lettering.paragraph(text, self._band, self._size):
            surface.fill(line, self._colour)
