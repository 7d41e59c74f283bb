"""Defines the painters of a panel's title and of its caption.

`draw/painters.py` makes them. Each raster says which text is shown, and how far it has faded.
"""

from dataclasses import dataclass
from functools import cache

from lifegen.base.rendered import RGBA
from lifegen.config.schema.style import Style, fill_caption
from lifegen.draw.canvas.painter import Changes, Painter
from lifegen.draw.canvas.surface import Surface
from lifegen.draw.colours import scale_opacity
from lifegen.draw.text.typesetting import (
    CENTRED,
    FLUSH_LEFT,
    FLUSH_RIGHT,
    TextStyle,
    fit_text,
    outline_paragraph,
)
from lifegen.plan.layout.rect import Rect
from lifegen.plan.model import Panel
from lifegen.sample.rasters import Raster

_ALIGNMENTS = {"left": FLUSH_LEFT, "center": CENTRED, "right": FLUSH_RIGHT}
_LONGEST_NAME = 200  # characters of a pattern's name that a caption shows
_ASSUMED_GROWTH = 100  # the peak population over the first, if the plan has not counted it


def alignment_of(style: Style, default: float) -> float:
    """Return `style.align` as a value for `TextStyle.align`, or the default if it is not set."""
    return _ALIGNMENTS.get(style.align or "", default)


@dataclass
class TitlePainter(Painter):
    """Draws the frame's title, wrapped and shrunk to fit a box."""

    box: Rect
    text_style: TextStyle
    colour: RGBA
    changes: Changes = Changes.EVERY_FRAME

    def paint(self, surface: Surface, raster: Raster) -> None:
        if title := raster.annotations.title:
            for line in outline_paragraph(title.text, self.box, self.text_style):
                surface.fill(line, scale_opacity(self.colour, title.opacity))


class CaptionPainter(Painter):
    """Draws the frame's caption with its fields filled in, wrapped and shrunk to fit a box."""

    changes = Changes.EVERY_FRAME

    def __init__(self, panel: Panel, box: Rect, text_style: TextStyle, colour: RGBA) -> None:
        self._panel = panel
        self._box = box
        self._text_style = text_style
        self.colour = colour
        self._fit_style_cached = cache(self._fit_style)

    def paint(self, surface: Surface, raster: Raster) -> None:
        if caption := raster.annotations.caption:
            text = self._fill(caption.text, raster.generation, raster.population)
            for line in outline_paragraph(text, self._box, self._fit_style_cached(caption.text)):
                surface.fill(line, scale_opacity(self.colour, caption.opacity))

    def _fill(self, template: str, generation: int, population: int) -> str:
        panel = self._panel
        return fill_caption(
            template,
            has_math=panel.style.math,
            generation=generation,
            population=population,
            name=panel.name[:_LONGEST_NAME],
            rule=panel.source.rule_name,
        )

    def _fit_style(self, template: str) -> TextStyle:
        """Return a style that suits the longest that a caption may get, so it need not shrink."""
        panel = self._panel
        if panel.populations:
            peak = max(population for _, population in panel.populations)
        else:
            peak = _ASSUMED_GROWTH * panel.source.seed.population
        longest = self._fill(template, panel.timeline.last, peak)
        _, fitted_style = fit_text(longest, self._box, self._text_style)
        return fitted_style
