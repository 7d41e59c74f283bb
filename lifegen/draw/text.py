"""The title and the caption."""

import re
from collections.abc import Callable
from dataclasses import dataclass

from lifegen.config.schema.style import FIELD, Style
from lifegen.draw import lettering
from lifegen.draw.artists import Changes, Painter
from lifegen.draw.colours import RGBA
from lifegen.draw.surface import Surface
from lifegen.plan.layout import Rect
from lifegen.sample.rasters import Raster


def alignment(style: Style, usual: float) -> float:
    return {"left": 0.0, "center": 0.5, "right": 1.0}.get(style.align or "", usual)


def filled(caption: str, **fields: str | int) -> str:
    """Fill in the known fields, with `:,` or a width for numbers. All else stays as typed."""

    def fill(match: re.Match[str]) -> str:
        value = fields[match[1]]
        return format(value, match[2] or "") if isinstance(value, int) else value

    return FIELD.sub(fill, caption)


@dataclass
class TextPainter(Painter):
    """Text in a band. A caption is a function of the generation and the population."""

    text: str | Callable[[int, int], str]
    band: Rect
    face: lettering.Face
    colour: RGBA

    def __post_init__(self) -> None:
        self.changes = Changes.EVERY_FRAME if callable(self.text) else Changes.NEVER

    def paint(self, surface: Surface, raster: Raster) -> None:
        text = self.text(raster.generation, raster.population) if callable(self.text) else self.text
        for line in lettering.paragraph(text, self.band, self.face):
            surface.fill(line, self.colour)
