"""Defines `PagePainter`, which draws what a scene shows outside its panels.

That is a card, or else the title over a grid of panels and the arrows between them, and subtitles.
"""

from collections.abc import Sequence

from matplotlib.path import Path

from lifegen.base.rendered import Gradient
from lifegen.draw.canvas.paths import FilledPath, make_arrow
from lifegen.draw.colours import Colours, composite
from lifegen.draw.text import typesetting
from lifegen.draw.text.overlays import SUBTITLE_BACKING, OverlayPainter, alignment_of
from lifegen.draw.text.typesetting import CENTRED, TextStyle
from lifegen.plan.annotations.model import ShownOverlay, Slot
from lifegen.plan.layout.grid import PanelArrow
from lifegen.plan.layout.metrics import TICK_SCALE, TITLE_SCALE
from lifegen.plan.model import Scene

_SUBTITLE_COLOUR = (1.0, 1.0, 1.0, 1.0)
_TEXT_SHADES = 16  # that a GIF's palette keeps


class PagePainter:
    """Makes the shapes outside one scene's panels. `gradients` lists their colours."""

    def __init__(self, scene: Scene) -> None:
        style, page = scene.style, scene.page
        colours = Colours.of(style)
        size = page.metrics.font * float(style.text_size)
        body_style = TextStyle(size, style.font, align=CENTRED, has_math=style.math)
        align = alignment_of(style, default=CENTRED)
        title_style = body_style.scaled(TITLE_SCALE)._replace(is_bold=True, align=align)
        subtitle_style = TextStyle(page.subtitle_font, style.font, align=CENTRED)
        looks = {
            Slot.CARD: (body_style, colours.text),
            Slot.TITLE: (title_style, colours.text),
            Slot.SUBTITLE: (subtitle_style, _SUBTITLE_COLOUR),
        }
        self._painters = [
            OverlayPainter(slot, box, *looks[slot]) for slot, box in page.boxes.items()
        ]
        self._arrows = [
            FilledPath(path, colours.text)
            for arrow in page.arrows
            for path in _outline_panel_arrow(arrow, body_style)
        ]
        self.gradients = []
        if page.arrows or page.boxes.keys() & {Slot.CARD, Slot.TITLE}:
            self.gradients.append(Gradient(colours.background, colours.text, _TEXT_SHADES))
        if Slot.SUBTITLE in page.boxes:
            backing = composite(SUBTITLE_BACKING, colours.background)
            self.gradients.append(Gradient(colours.background, SUBTITLE_BACKING, 2))
            self.gradients.append(Gradient(backing, _SUBTITLE_COLOUR, 8))

    def list_shapes(self, overlays: Sequence[ShownOverlay]) -> list[FilledPath]:
        """Return the shapes of a frame that shows these overlays."""
        shapes = list(self._arrows)
        for painter in self._painters:
            shapes += painter.list_shapes(overlays)
        return shapes


def _outline_panel_arrow(arrow: PanelArrow, body_style: TextStyle) -> list[Path]:
    """Return the arrow between two panels, and the number of generations that it stands for."""
    gap = arrow.room
    em = body_style.size
    x = gap.x + gap.width / 2
    y = gap.y + gap.height / 2
    gap_length = gap.height if arrow.is_downward else gap.width
    half_length = max(0.4 * em, min(0.33 * gap_length, 2 * em))
    if arrow.is_downward:
        tail, tip = (x, y + half_length), (x, y - half_length)
    else:
        tail, tip = (x - half_length, y), (x + half_length, y)
    paths = [make_arrow(tail, tip, width=0.11 * em)]
    if arrow.generations:
        number = f"{arrow.generations:,}".replace("-", "−")
        number_style = body_style.scaled(1.1 * TICK_SCALE)
        if arrow.is_downward:  # The number goes to the right of the arrow.
            left = x + 0.5 * em
            baseline = y - typesetting.CAP_HEIGHT * number_style.size / 2
        else:  # It goes above.
            left = x - number_style.width_of(number) / 2 - 0.08 * em
            baseline = y + 0.45 * em
        paths.append(typesetting.outline_line(number, left, baseline, number_style))
    return paths
