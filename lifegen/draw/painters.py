"""Chooses the painters that a panel needs, and gives each the few values that it draws from.

To draw something new in a panel, write a `Painter` and add it here.
"""

from collections.abc import Iterator

from lifegen.base.rendered import RGBA
from lifegen.config.schema.labels import Label
from lifegen.config.schema.style import Style, fill_caption
from lifegen.draw.axes.graph import CursorPainter, CurvePainter
from lifegen.draw.axes.painters import (
    BackgroundPainter,
    BoundsPainter,
    FramePainter,
    GridEdgePainter,
    GridPainter,
    TickPainter,
)
from lifegen.draw.canvas.painter import Painter
from lifegen.draw.cells.colormap import CellColormap
from lifegen.draw.cells.numbers import NumberPainter
from lifegen.draw.cells.painter import ROUNDNESS, CellPainter
from lifegen.draw.cells.transform import FULL_GRID_SCALE
from lifegen.draw.colours import Colours, rgba, scale_opacity
from lifegen.draw.labels.painter import LabelPainter, TintPainter
from lifegen.draw.labels.shapes import StyledLabel
from lifegen.draw.text import typesetting
from lifegen.draw.text.captions import TextPainter, alignment_of
from lifegen.draw.text.typesetting import CENTRED, FLUSH_LEFT, TextStyle
from lifegen.plan.camera.view import HALF
from lifegen.plan.layout.metrics import TICK_SCALE, TITLE_SCALE
from lifegen.plan.layout.rect import Rect
from lifegen.plan.model import Panel

_LABEL_SCALE = 0.9  # the size of a label's text over that of body text
_BOUNDS_OPACITY = 0.45
_LONGEST_NAME = 200  # characters of a pattern's name that a caption shows
_ASSUMED_GROWTH = 100  # the peak population over the first, if the plan has not counted it


def make_panel_painters(
    panel: Panel, scene_background: RGBA, is_flattened: bool
) -> Iterator[Painter]:
    """Yield all of a panel's painters, from the bottom up.

    None covers one that changes more often, so `PanelBlitter` can save the lower layers' pixels.
    """
    style = panel.style
    layout = panel.layout
    colours = Colours.of(style)
    body_style = TextStyle(
        layout.font,
        style.font,
        align=alignment_of(style, default=CENTRED if layout.is_in_grid else FLUSH_LEFT),
        is_top_aligned=layout.has_fixed_text_layout or layout.is_in_grid,
    )
    curve = None
    if colours.background != scene_background:
        yield BackgroundPainter(colours.background, layout.area)
    if style.frame:
        yield FramePainter(colours.text, layout.line)
    elif style.grid is True and layout.is_in_grid and _is_aligned_with_grid_lines(panel):
        yield GridEdgePainter(colours.grid, layout.line)
    if style.title and layout.title:
        title_scale = 1 if layout.is_in_grid else TITLE_SCALE
        title_style = body_style.scaled(title_scale)._replace(is_bold=True)
        yield TextPainter(style.title, layout.title, title_style, colours.text)
    if style.graph and layout.graph:
        curve = CurvePainter(panel.populations, layout.graph, body_style, layout.line, colours)
        yield curve
    if style.ticks:
        yield TickPainter(
            colour=colours.text,
            text_style=body_style.scaled(TICK_SCALE),
            line_width=layout.line,
            frame_width=layout.line if style.frame else 0,
            panel_area=layout.area,
        )
    yield from make_plot_painters(panel, layout.font, layout.line, is_flattened)
    if style.caption and layout.caption:
        yield _make_caption_painter(panel, style.caption, layout.caption, body_style, colours.text)
    if curve:
        yield CursorPainter(curve, colours.text)


def make_plot_painters(
    panel: Panel, font_size: float, line_width: int, is_flattened: bool = False
) -> Iterator[Painter]:
    """Yield the painters of the plot's contents, from the bottom up.

    In a flattened picture nothing is translucent, so what would show through goes on top instead.
    """
    style = panel.style
    colours = Colours.of(style)
    colormap = CellColormap(panel)
    grid_width = line_width if style.grid is True else 0
    point_size = float(style.point_size or 0)
    cells = CellPainter(
        colormap=colormap,
        roundness=ROUNDNESS[style.marker],
        point_size=point_size,
        grid_width=grid_width,
        may_move=panel.may_move,
    )
    labels = _style_labels(panel, font_size)
    lines = list(_make_line_painters(panel, line_width))
    if not is_flattened:
        yield from [*lines, cells]
    elif panel.view_at(0).scale < 1 and not point_size:  # The cells may be one opaque image.
        yield from [TintPainter(labels), cells, *lines]
    else:
        yield from [TintPainter(labels), *lines, cells]
    if style.numbers != "none":
        yield NumberPainter(
            colormap=colormap,
            colours=colours,
            font=style.font,
            text_scale=float(style.text_size),
            line_width=line_width,
            grid_width=grid_width,
        )
    if labels:
        yield LabelPainter(labels, colours, panel.label_inset, has_tints=not is_flattened)


def _make_line_painters(panel: Panel, line_width: int) -> Iterator[Painter]:
    """Yield the painters of the grid lines and of a bounded universe's edge, if there are any."""
    colours = Colours.of(panel.style)
    if panel.style.grid:
        yield GridPainter(panel.style.grid, colours.grid, line_width)
    if bounds := panel.source.grid:
        yield BoundsPainter(bounds, scale_opacity(colours.text, _BOUNDS_OPACITY), line_width)


def _style_labels(panel: Panel, font_size: float) -> list[StyledLabel]:
    """Return a panel's labels, each with its text style, its colour and the cells to avoid."""
    style = panel.style
    usual_style = TextStyle(_LABEL_SCALE * font_size, style.font, align=CENTRED)
    labels = []
    for label, obstacles in zip(style.labels, panel.label_obstacles, strict=True):
        text_style = usual_style.scaled(float(label.size))
        labels.append(StyledLabel(label, obstacles, text_style, _colour_of(label, style)))
    return labels


def _is_aligned_with_grid_lines(panel: Panel) -> bool:
    """Return whether the view is still, starts at a cell's corner and shows the grid in full."""
    view = panel.view_at(0)
    has_full_grid = view.scale >= FULL_GRID_SCALE * panel.layout.line
    return has_full_grid and not panel.may_move and view.x % 1 == view.y % 1 == HALF


def _colour_of(label: Label, style: Style) -> RGBA:
    if label.color:
        return rgba(label.color)
    return rgba(style.born_color) if label.cells else Colours.of(style).text


def _make_caption_painter(
    panel: Panel, template: str, box: Rect, text_style: TextStyle, colour: RGBA
) -> TextPainter:
    """Return the painter of a caption.

    Its size suits the longest that the caption is likely to get, so it does not keep shrinking.
    """

    def format_caption(generation: int, population: int) -> str:
        fields = {"name": panel.name[:_LONGEST_NAME], "rule": panel.source.rule_name}
        return fill_caption(template, generation=generation, population=population, **fields)

    if panel.populations:
        peak = max(population for _, population in panel.populations)
    else:
        peak = _ASSUMED_GROWTH * panel.source.seed.population
    longest = format_caption(panel.timeline.last, peak)
    _, fitted_style = typesetting.fit_text(longest, box, text_style)
    return TextPainter(format_caption, box, fitted_style, colour)
