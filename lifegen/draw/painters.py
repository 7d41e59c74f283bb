"""Chooses the painters that a panel needs, and gives each the few values that it draws from.

To draw something new in a panel, write a `Painter` and add it here.
"""

from collections.abc import Iterator

from lifegen.base.rendered import RGBA
from lifegen.config.schema.labels import Label
from lifegen.config.schema.style import Style
from lifegen.draw.axes import (
    BackgroundPainter,
    BoundsPainter,
    FramePainter,
    GridEdgePainter,
    GridPainter,
    TickPainter,
)
from lifegen.draw.canvas.painter import Changes, Painter, VeilPainter
from lifegen.draw.cells.colormap import make_colormap
from lifegen.draw.cells.numbers import NumberPainter
from lifegen.draw.cells.painter import ROUNDNESS, CellPainter
from lifegen.draw.cells.transform import FULL_GRID_SCALE
from lifegen.draw.colours import Colours, composite, rgba, scale_opacity
from lifegen.draw.dimming import DimPainter, ScrimPainter
from lifegen.draw.graph import ChartPainter, CursorPainter, CurvePainter
from lifegen.draw.labels.painter import LabelPainter, NamePainter, TintPainter
from lifegen.draw.labels.shapes import StyledLabel
from lifegen.draw.legend import LegendPainter, list_legend_entries
from lifegen.draw.overlays import OverlayPainter, alignment_of
from lifegen.draw.typesetting import CENTRED, FLUSH_LEFT, TextStyle
from lifegen.plan.annotations.model import Slot
from lifegen.plan.camera.view import HALF
from lifegen.plan.layout.metrics import TICK_SCALE
from lifegen.plan.model import Panel

_LABEL_SCALE = 0.9  # the size of a label's text over that of body text
_NAME_SCALE = 0.7  # likewise, for the names of objects
_BOUNDS_OPACITY = 0.45


def make_panel_painters(
    panel: Panel, scene_background: RGBA, is_flattened: bool
) -> Iterator[Painter]:
    """Yield all of a panel's painters, from the bottom up.

    None covers one that changes more often, so the pixels of the lower layers can be saved.
    """
    style = panel.style
    layout = panel.layout
    colours = Colours.of(style)
    background = composite(colours.background, scene_background)
    if colours.background != scene_background:
        yield BackgroundPainter(colours.background, layout.area)
    if style.is_chart:
        yield from _make_chart_painters(panel)
        return
    if style.frame:
        yield FramePainter(colours.text, layout.line)
    elif style.grid is True and layout.is_in_grid and _is_aligned_with_grid_lines(panel):
        yield GridEdgePainter(colours.grid, layout.line)
    overlays = list(_make_overlay_painters(panel))
    if panel.has_scrims:  # Then they lie on the cells, and must be drawn again whenever those are.
        for painter in overlays:
            painter.changes = Changes.EVERY_FRAME
    yield from (painter for painter in overlays if painter.changes is Changes.NEVER)
    if style.ticks:
        yield TickPainter(
            colour=colours.text,
            text_style=_choose_body_style(panel).scaled(TICK_SCALE),
            line_width=layout.line,
            frame_width=layout.line if style.frame else 0,
            area=layout.area,
        )
    yield from make_plot_painters(
        panel, layout.font, layout.line, background, panel.has_scrims, is_flattened
    )
    yield from (painter for painter in overlays if painter.changes is not Changes.NEVER)


def _make_chart_painters(panel: Panel) -> Iterator[Painter]:
    """Yield the painters of a panel with `graph: only`."""
    colours = Colours.of(panel.style)
    layout = panel.layout
    text_style = _choose_body_style(panel)
    chart = ChartPainter(panel, layout.plot, text_style)
    yield chart
    yield from _make_overlay_painters(panel)
    if panel.has_cursor:
        yield CursorPainter(chart, colours.text)


def _make_overlay_painters(panel: Panel) -> Iterator[Painter]:
    """Yield a painter for each slot in which a panel shows something."""
    layout = panel.layout
    colours = Colours.of(panel.style)
    body_style = _choose_body_style(panel)
    title_style = body_style._replace(size=layout.title_font, is_bold=True)
    for slot, overlay in {overlay.slot: overlay for overlay in panel.overlays}.items():
        box = layout.boxes.get(slot)
        if not box:  # The picture is too small for it to have a single row of pixels.
            continue
        if slot is Slot.GRAPH:
            curve = CurvePainter(panel, box, body_style)
            yield from (curve, CursorPainter(curve, colours.text))
            continue
        if slot is Slot.LEGEND:
            entries = list_legend_entries(panel)
            painter: Painter = LegendPainter(
                entries, box, body_style.scaled(TICK_SCALE), colours.text
            )
        else:
            text_style = title_style if slot is Slot.TITLE else body_style
            painter = OverlayPainter(slot, box, text_style, colours.text)
        if slot is not Slot.CAPTION and overlay.span.is_steady_for(panel.timeline.frames):
            painter.changes = Changes.NEVER
        yield painter


def _choose_body_style(panel: Panel) -> TextStyle:
    style = panel.style
    layout = panel.layout
    return TextStyle(
        layout.font,
        style.font,
        align=alignment_of(style, default=CENTRED if layout.is_in_grid else FLUSH_LEFT),
        is_top_aligned=layout.has_fixed_text_layout or layout.is_in_grid,
        has_math=style.math,
    )


def make_plot_painters(
    panel: Panel,
    font_size: float,
    line_width: int,
    background: RGBA,
    has_scrims: bool = False,
    is_flattened: bool = False,
) -> list[Painter]:
    """Return the painters of the plot's contents, from the bottom up.

    In a flattened picture nothing is translucent, so what would show through goes on top instead.
    """
    style = panel.style
    colours = Colours.of(style)
    colormap = make_colormap(panel)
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
        painters: list[Painter] = [*lines, cells]
    elif panel.view_at(0).scale < 1 and not point_size:  # The cells may be one opaque image.
        painters = [TintPainter(labels), cells, *lines]
    else:
        painters = [TintPainter(labels), *lines, cells]
    if style.numbers != "none":
        numbers = NumberPainter(
            colormap=colormap,
            colours=colours,
            font=style.font,
            text_scale=float(style.text_size),
            line_width=line_width,
            grid_width=grid_width,
        )
        painters.append(numbers)
    if has_scrims:
        painters.append(ScrimPainter(panel.layout, background, colormap))
    if style.names:
        name_style = TextStyle(_NAME_SCALE * font_size, style.font, align=CENTRED)
        painters.append(NamePainter(name_style, colours.text, panel.label_insets))
    if any(label.dim for label in panel.labels):
        painters.append(DimPainter(labels, background, colormap))
    if labels:
        painters.append(
            LabelPainter(labels, colours, panel.label_insets, has_tints=not is_flattened)
        )
    if background[3] < 1:
        for index, painter in enumerate(painters):
            above = painters[index + 1 :]
            painter.under = [each for each in above if isinstance(each, VeilPainter)]
    return painters


def _make_line_painters(panel: Panel, line_width: int) -> Iterator[Painter]:
    """Yield the painters of the grid lines and of a bounded universe's edge, if there are any."""
    colours = Colours.of(panel.style)
    if panel.style.grid:
        yield GridPainter(panel.style.grid, colours.grid, line_width)
    if bounds := panel.source.grid:
        yield BoundsPainter(bounds, scale_opacity(colours.text, _BOUNDS_OPACITY), line_width)


def _style_labels(panel: Panel, font_size: float) -> list[StyledLabel]:
    """Return a panel's labels, each with its text style and its colour."""
    style = panel.style
    usual_style = TextStyle(
        _LABEL_SCALE * font_size, style.font, align=CENTRED, has_math=style.math
    )
    labels = []
    for planned in panel.labels:
        text_style = usual_style.scaled(float(planned.label.size))
        colour = _colour_of(planned.label, style)
        labels.append(StyledLabel(planned, text_style, colour, panel.lattice))
    return labels


def _is_aligned_with_grid_lines(panel: Panel) -> bool:
    """Return whether the view is still, starts at a cell's corner and shows the grid in full."""
    view = panel.view_at(0)
    has_full_grid = view.scale >= FULL_GRID_SCALE * panel.layout.line
    is_still_and_square = not (panel.may_move or panel.lattice.is_hex)
    return has_full_grid and is_still_and_square and view.x % 1 == view.y % 1 == HALF


def _colour_of(label: Label, style: Style) -> RGBA:
    if label.color:
        return rgba(label.color)
    return rgba(style.born_color) if label.cells else Colours.of(style).text
