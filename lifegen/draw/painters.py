"""Which painters a panel needs, each with its own few values."""

from collections.abc import Iterator

from lifegen.draw import lettering
from lifegen.draw.artists import Painter
from lifegen.draw.axes import FramePainter, GridPainter, TickPainter
from lifegen.draw.cells import ROUNDNESS, CellPainter
from lifegen.draw.colours import Colours, Tones
from lifegen.draw.graph import CursorPainter, CurvePainter
from lifegen.draw.labels import LabelPainter
from lifegen.draw.text import TextPainter, filled
from lifegen.plan.layout import TICK_SCALE, TITLE_SCALE, Rect
from lifegen.plan.plan import Panel


def painters_for(panel: Panel) -> Iterator[Painter]:
    """From the bottom up. No layer covers one that changes more often, so each can be kept."""
    style = panel.style
    layout = panel.layout
    colours = Colours.of(style)
    curve = None
    if style.frame:
        yield FramePainter(colours.text, layout.line)
    if style.title and layout.title:
        face = lettering.Face(TITLE_SCALE * layout.font, is_bold=True, is_from_top=layout.is_pinned)
        yield TextPainter(style.title, layout.title, face, colours.text)
    if style.graph and layout.graph:
        curve = CurvePainter(panel.census, layout.graph, layout.font, layout.line, colours)
        yield curve
    if style.ticks:
        border = layout.line * style.frame
        yield TickPainter(colours.text, TICK_SCALE * layout.font, layout.line, border, layout.width)
    if style.grid:
        yield GridPainter(style.grid, colours.grid, layout.line)
    yield _cell_painter(panel)
    if style.labels:
        yield LabelPainter(style.labels, layout.font, colours)
    if style.caption and layout.caption:
        yield _caption_painter(panel, style.caption, layout.caption, colours)
    if curve:
        yield CursorPainter(curve, colours.text)


def _cell_painter(panel: Panel) -> CellPainter:
    style = panel.style
    tones = Tones(style, panel.is_shaded)
    border = panel.layout.line if style.grid is True else 0
    return CellPainter(
        tones, ROUNDNESS[style.marker], float(style.point_size or 0), border, panel.pans
    )


def _caption_painter(panel: Panel, text: str, band: Rect, colours: Colours) -> TextPainter:
    def caption(generation: int, population: int) -> str:
        fields = {"name": panel.name[:200], "rule": str(panel.run.colony.rule)}
        return filled(text, generation=generation, population=population, **fields)

    populations = [count for _, count in panel.census] or [100 * panel.run.colony.population]
    longest = caption(panel.run.origin + panel.timeline.last, max(populations))
    # Sized for the longest that it is likely to get, it does not keep shrinking.
    face = lettering.Face(panel.layout.font, is_from_top=panel.layout.is_pinned)
    return TextPainter(caption, band, lettering.fitted(longest, band, face)[1], colours.text)
