"""The title and the caption."""

from collections.abc import Callable
from dataclasses import dataclass

from lifegen.base.rendered import RGBA
from lifegen.config.schema.style import Style
from lifegen.draw.canvas.artists import Changes, Painter
from lifegen.draw.canvas.surface import Surface
from lifegen.draw.text import typesetting
from lifegen.plan.layout.rect import Rect
from lifegen.sample.rasters import Raster


def alignment(style: Style, usual: float) -> float:
    return {"left": 0.0, "center": 0.5, "right": 1.0}.get(style.align or "", usual)


@dataclass
class TextPainter(Painter):
    """Text in a band. A caption is a function of the generation and the population."""

    text: str | Callable[[int, int], str]
    band: Rect
    face: typesetting.TextStyle
    colour: RGBA

    def __post_init__(self) -> None:
        self.changes = Changes.EVERY_FRAME if callable(self.text) else Changes.NEVER

    def paint(self, surface: Surface, raster: Raster) -> None:
        text = self.text(raster.generation, raster.population) if callable(self.text) else self.text
        for line in typesetting.paragraph(text, self.band, self.face):
            surface.fill(line, self.colour)
