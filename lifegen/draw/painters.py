"""Which painters a panel needs, each with its own few values."""

from collections.abc import Iterator

from lifegen.base.rendered import RGBA
from lifegen.config.schema.labels import Label
from lifegen.config.schema.style import Style, fill_caption
from lifegen.draw.axes.graph import CursorPainter, CurvePainter
from lifegen.draw.axes.painters import (
    BackgroundPainter,
    BoundsPainter,
    EdgePainter,
    FramePainter,
    GridPainter,
    TickPainter,
)
from lifegen.draw.canvas.artists import Painter
from lifegen.draw.cells.colormap import CellColormap
from lifegen.draw.cells.numbers import NumberPainter
from lifegen.draw.cells.painter import ROUNDNESS, CellPainter
from lifegen.draw.cells.transform import GRID_IS_FULL
from lifegen.draw.colours import Colours, faded, rgba
from lifegen.draw.labels.painter import LabelPainter, TintPainter
from lifegen.draw.labels.shapes import StyledLabel
from lifegen.draw.text import typesetting
from lifegen.draw.text.captions import TextPainter, alignment
from lifegen.draw.text.typesetting import TextStyle
from lifegen.plan.camera.view import HALF
from lifegen.plan.layout.metrics import TICK_SCALE, TITLE_SCALE
from lifegen.plan.layout.rect import Rect
from lifegen.plan.model import Panel

_LABEL_SCALE = 0.9


def painters_for(panel: Panel, paper: RGBA, is_flattened: bool) -> Iterator[Painter]:
    """From the bottom up. No layer covers one that changes more often, so each can be kept."""
    style = panel.style
    layout = panel.layout
    colours = Colours.of(style)
    align = alignment(style, usual=0.5 * layout.is_in_grid)
    is_from_top = layout.has_fixed_text_layout or layout.is_in_grid
    face = TextStyle(layout.font, style.font, align=align, is_from_top=is_from_top)
    curve = None
    if colours.background != paper:
        yield BackgroundPainter(colours.background, layout.area)
    if style.frame:
        yield FramePainter(colours.text, layout.line)
    elif style.grid is True and layout.is_in_grid and _ends_with_its_cells(panel):
        yield EdgePainter(colours.grid, layout.line)
    if style.title and layout.title:
        bold = face.scaled(1 if layout.is_in_grid else TITLE_SCALE)._replace(is_bold=True)
        yield TextPainter(style.title, layout.title, bold, colours.text)
    if style.graph and layout.graph:
        curve = CurvePainter(panel.populations, layout.graph, face, layout.line, colours)
        yield curve
    if style.ticks:
        border = layout.line * style.frame
        yield TickPainter(colours.text, face.scaled(TICK_SCALE), layout.line, border, layout.area)
    yield from within_the_plot(panel, layout.font, layout.line, is_flattened)
    if style.caption and layout.caption:
        yield _caption_painter(panel, style.caption, layout.caption, face, colours.text)
    if curve:
        yield CursorPainter(curve, colours.text)


def within_the_plot(
    panel: Panel, font: float, line: int, is_flattened: bool = False
) -> Iterator[Painter]:
    """Yield the painters of the plot's contents, from the bottom up.

    In a flattened picture nothing is translucent, so what would show through goes on top instead.
    """
    style = panel.style
    colours = Colours.of(style)
    tones = CellColormap(panel)
    border = line if style.grid is True else 0
    point_size = float(style.point_size or 0)
    cells = CellPainter(tones, ROUNDNESS[style.marker], point_size, border, panel.may_move)
    annotations = _annotations(panel, font)
    lines = list(_line_painters(panel, line))
    if not is_flattened:
        yield from [*lines, cells]
    elif panel.view_at(0).scale < 1 and not point_size:  # The cells may be one opaque image.
        yield from [TintPainter(annotations), cells, *lines]
    else:
        yield from [TintPainter(annotations), *lines, cells]
    if style.numbers != "none":
        yield NumberPainter(tones, colours, style.font, float(style.text_size), line, border)
    if annotations:
        yield LabelPainter(annotations, colours, panel.label_inset, has_tints=not is_flattened)


def _line_painters(panel: Panel, line: int) -> Iterator[Painter]:
    colours = Colours.of(panel.style)
    if panel.style.grid:
        yield GridPainter(panel.style.grid, colours.grid, line)
    if grid := panel.source.grid:
        yield BoundsPainter(grid, faded(colours.text, 0.45), line)


def _annotations(panel: Panel, font: float) -> list[StyledLabel]:
    style = panel.style
    face = TextStyle(_LABEL_SCALE * font, style.font, align=0.5)
    return [
        StyledLabel(label, crowd, face.scaled(float(label.size)), _colour_of(label, style))
        for label, crowd in zip(style.labels, panel.label_obstacles, strict=True)
    ]


def _ends_with_its_cells(panel: Panel) -> bool:
    view = panel.view_at(0)
    is_ruled = view.scale >= GRID_IS_FULL * panel.layout.line
    return is_ruled and not panel.may_move and view.x % 1 == view.y % 1 == HALF


def _colour_of(label: Label, style: Style) -> RGBA:
    if label.color or label.cells:
        return rgba(label.color or style.born_color)
    return Colours.of(style).text


def _caption_painter(
    panel: Panel, text: str, band: Rect, face: TextStyle, colour: RGBA
) -> TextPainter:
    def caption(generation: int, population: int) -> str:
        fields = {"name": panel.name[:200], "rule": panel.source.rule_name}
        return fill_caption(text, generation=generation, population=population, **fields)

    populations = [count for _, count in panel.populations] or [100 * panel.source.seed.population]
    longest = caption(panel.timeline.last, max(populations))
    # Sized for the longest that it is likely to get, it does not keep shrinking.
    return TextPainter(caption, band, typesetting.fitted(longest, band, face)[1], colour)
