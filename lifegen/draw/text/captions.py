"""Defines `TextPainter`, which draws a panel's title or its caption.

`draw/painters.py` makes one for each.
"""

from collections.abc import Callable
from dataclasses import dataclass

from lifegen.base.rendered import RGBA
from lifegen.config.schema.style import Style
from lifegen.draw.canvas.painter import Changes, Painter
from lifegen.draw.canvas.surface import Surface
from lifegen.draw.text.typesetting import (
    CENTRED,
    FLUSH_LEFT,
    FLUSH_RIGHT,
    TextStyle,
    outline_paragraph,
)
from lifegen.plan.layout.rect import Rect
from lifegen.sample.rasters import Raster

_ALIGNMENTS = {"left": FLUSH_LEFT, "center": CENTRED, "right": FLUSH_RIGHT}


def alignment_of(style: Style, default: float) -> float:
    """Return `style.align` as a value for `TextStyle.align`, or the default if it is not set."""
    return _ALIGNMENTS.get(style.align or "", default)


@dataclass
class TextPainter(Painter):
    """Draws text, wrapped and shrunk to fit a box.

    A title's text is a string. A caption's is a function of the generation and the population.
    """

    text: str | Callable[[int, int], str]
    box: Rect
    text_style: TextStyle
    colour: RGBA

    def __post_init__(self) -> None:
        self.changes = Changes.EVERY_FRAME if callable(self.text) else Changes.NEVER

    def paint(self, surface: Surface, raster: Raster) -> None:
        text = self.text(raster.generation, raster.population) if callable(self.text) else self.text
        for line in outline_paragraph(text, self.box, self.text_style):
            surface.fill(line, self.colour)
