"""Places one plot in its area, with its title, caption, legend, graph, ticks and frame around it.

The plot gets whatever room those leave. With `style.overlay`, it gets all but the subtitles' room.
"""

import math
from collections.abc import Collection, Mapping
from dataclasses import dataclass
from fractions import Fraction
from typing import NamedTuple

from lifegen.base.errors import InputError
from lifegen.plan.annotations.model import Slot
from lifegen.plan.layout.context import LayoutContext, TextSample
from lifegen.plan.layout.metrics import (
    DIGIT_WIDTH,
    LINE_HEIGHT,
    OVERLAID_TITLE_SCALE,
    PHONE_BOTTOM,
    PHONE_TOP,
    SAFE_MARGIN,
    TICK_SCALE,
    TITLE_SCALE,
    Insets,
    Metrics,
    Rect,
    choose_metrics,
    is_portrait,
)

_ONE_ROW_LEGEND = 24  # ems; a narrower legend gets a second row
_NARROW_PLOT = 0.7  # of the picture's width; text is not squeezed to line up with a narrower one
_LEAST_FOCUS = 0.25  # of the plot's height
_LEAST_WIDTH_FOR_TWO = 26  # ems, from which an overlaid graph and a caption can be side by side


class Margins:
    """Holds the room, in pixels, that everything around a plot takes in an area of some size.

    `tick_length` is the number of characters in the longest number on an axis. `grid_metrics` is
    given for a panel of a grid, which takes its sizes and its outer margin from the grid.
    """

    def __init__(
        self,
        context: LayoutContext,
        area: tuple[int, int],
        tick_length: int,
        grid_metrics: Metrics | None = None,
    ) -> None:
        self._context = context
        self._area = area
        self.is_in_grid = grid_metrics is not None
        self._metrics = grid_metrics or choose_metrics(area, context.dpi)
        self.line = self._metrics.line
        self.font = self._metrics.font * float(max(style.text_size for style in context.styles))
        self.gap = round(0.5 * self.font)  # between the plot and a band of text, and between bands
        self.has_text = any(style.has_text_outside_plot for style in context.styles)
        self.is_overlaid = not self.is_in_grid and all(s.can_overlay for s in context.styles)
        is_fixed = context.has_fixed_text_layout or self.is_overlaid
        self.has_fixed_text_layout = is_fixed and not self.is_in_grid
        self.subtitle_rows = 0 if self.is_in_grid else context.subtitle_rows_in(area)
        self.title_font = self._choose_title_scale() * self.font
        self._choose_outer_margins()
        self._choose_bands()
        self._add_up_sides(tick_length)

    def _choose_title_scale(self) -> float:
        if self.is_in_grid:
            return 1
        return OVERLAID_TITLE_SCALE if self.is_overlaid else TITLE_SCALE

    def _choose_outer_margins(self) -> None:
        """Set `text_insets`, the distances that text keeps from the edges."""
        styles = self._context.styles
        self._safe_x = self._safe_y = 0
        if self.has_fixed_text_layout:
            self._safe_x, self._safe_y = (math.ceil(SAFE_MARGIN * side) for side in self._area)
        if self.is_in_grid:
            has_own_background = len({style.background for style in styles}) > 1
            self._margin = self.gap if has_own_background and self.has_text else 0
            self.text_insets = Insets(self._margin, self._margin, self._margin)
            return
        self._margin = round(max(style.margin for style in styles) * min(self._area))
        sides = max(self._margin, self._safe_x, round(0.7 * self.font))
        top = bottom = max(self._margin, self._safe_y, self.gap)
        if is_portrait(self._area) and any(style.overlay for style in styles):
            top = max(top, math.ceil(PHONE_TOP * self._area[1]))
            bottom = max(bottom, math.ceil(PHONE_BOTTOM * self._area[1]))
        if self.subtitle_rows:
            bottom = self.subtitle_rows + self.gap
        self.text_insets = Insets(sides, top, bottom)

    def _choose_bands(self) -> None:
        """Set the heights of `title`, `caption`, `legend` and `graph`, each 0 if there is none."""
        context = self._context
        self.title = self.caption = self.legend = self.graph = 0
        width = self._area[0] - 2 * self.text_insets.sides
        if any(style.title for style in context.styles):
            self.title = self._measure_band(context.titles, self.title_font, width)
        if any(style.has_graph_band for style in context.styles):
            curve = max(3 * self.font, 0 if self.is_overlaid else 0.13 * self._area[1])
            self.graph = round(curve + LINE_HEIGHT * TICK_SCALE * self.font)
        # In a wide picture, rows are what the cells are short of.
        self.is_graph_in_corner = (
            self.is_overlaid
            and width >= _LEAST_WIDTH_FOR_TWO * self.font
            and any(style.caption or style.legend for style in context.styles)
            and all(style.align in (None, "left") for style in context.styles)
        )
        captions, legend_width = context.captions, self._area[0]
        if self.is_graph_in_corner and context.graph_captions is not None:
            captions = context.graph_captions
            width = legend_width = width // 2 - self.gap
        self.caption_width = width
        if captions and any(style.caption for style in context.styles):
            self.caption = self._measure_band(captions, self.font, width)
        if not context.has_one_legend:
            self.legend = measure_legend(context, self.font, legend_width)

    def _measure_band(self, samples: Collection[TextSample], size: float, width: int) -> int:
        lines = max(self._context.lines_for(sample, size, width) for sample in samples)
        largest_share = 0.4 if self.is_in_grid else 0.2 * max(1, self.font / self._metrics.font)
        return min(round(lines * LINE_HEIGHT * size), round(largest_share * self._area[1]))

    def _add_up_sides(self, tick_length: int) -> None:
        """Set `left`, `right`, `top` and `bottom`, the whole room on each side of the plot."""
        styles = self._context.styles
        self.border = self.line if any(style.frame for style in styles) else 0
        self.ticks_below = ticks_left = 0
        edge_x = edge_y = self._margin
        if any(style.ticks for style in styles):
            size = TICK_SCALE * self.font
            self.ticks_below = round(1.7 * size)
            ticks_left = min(round((DIGIT_WIDTH * tick_length + 0.9) * size), self._area[0] // 4)
            edge_x = max(self._margin, round(0.8 * size), self._safe_x)
            edge_y = max(self._margin, round(0.8 * size), self._safe_y)
        self.left = edge_x + ticks_left + self.border
        self.right = edge_x + self.border
        self.top = self._stack([self.title], self.text_insets.top, edge_y) + self.border
        lower_edge = self.text_insets.bottom if self.subtitle_rows else edge_y
        stacks = [[self.graph, self.legend, self.caption]]
        if self.is_graph_in_corner:
            stacks = [[self.graph], [self.legend, self.caption]]
        below_ticks = max(self._stack(each, self.text_insets.bottom, lower_edge) for each in stacks)
        self.bottom = below_ticks + self.ticks_below + self.border

    def _stack(self, bands: list[int], inset: int, edge: int) -> int:
        """Return the height of some bands with their gaps and inset, or `edge` if there is none."""
        used = sum(band + self.gap for band in bands if band)
        return used + inset if used else edge

    @property
    def horizontal(self) -> int:
        """The width that is not the plot's."""
        return self.left + self.right

    @property
    def vertical(self) -> int:
        """The height that is not the plot's."""
        return self.subtitle_rows if self.is_overlaid else self.top + self.bottom


def measure_legend(context: LayoutContext, font: float, width: int) -> int:
    """Return the height of the band for a legend of this width, or 0 if no style has one."""
    if not any(style.legend for style in context.styles):
        return 0
    rows = 1 if width >= _ONE_ROW_LEGEND * font else 2
    if context.has_colour_bar:  # Its numbers take a row, and so may its title.
        rows = 1 + (rows if any(style.legend_title for style in context.styles) else 1)
    return math.ceil(rows * LINE_HEIGHT * TICK_SCALE * font)


class Shape(NamedTuple):
    """Holds a plot's proportions. A flexible shape gives way to fill whatever room there is."""

    width: Fraction
    height: Fraction
    is_flexible: bool = False


@dataclass(frozen=True)
class Layout:
    """Says where the parts of one panel go in the picture."""

    width: int  # of the whole picture
    height: int
    area: Rect  # the panel's share of the picture
    plot: Rect
    boxes: Mapping[Slot, Rect]  # for its overlays, and for those of the scenes around it
    scale: Fraction  # pixels for each unit of the plot's shape, before rounding
    font: float  # the size of body text
    title_font: float
    line: int  # the thickness of thin lines
    fills_room: bool  # The plot takes all the room that there is, whatever its shape.
    has_fixed_text_layout: bool  # Text keeps to the picture's edges, and not to the plot's.
    is_in_grid: bool  # whether its scene lists `panels`
    overlay_insets: Insets | None  # if text is drawn over the plot, the room that it takes

    @property
    def focus(self) -> Rect:
        """The part of the plot that no text covers, into which automatic views fit the colony."""
        plot = self.plot
        if not (self.overlay_insets and self.boxes):
            return plot
        _, top, bottom = self.overlay_insets
        share = min(1, (1 - _LEAST_FOCUS) * plot.height / max(1, top + bottom))
        return Insets(top=round(share * top), bottom=round(share * bottom)).shrink(plot)


def place_plot(area: Rect, picture: tuple[int, int], margins: Margins, shape: Shape) -> Layout:
    """Return the layout with the largest plot that fits in an area, centred as far as can be."""
    _, _, width, height = area
    room_width = width - margins.horizontal
    room_height = height - margins.vertical
    height_between_bands = height - margins.top - margins.bottom
    if min(room_width, height_between_bands) < 1:
        raise InputError(
            f"a picture of {width}×{height} leaves no room for the plot; "
            "raise output.size, or drop some of the margin and text"
        )
    scale = min(room_width / shape.width, room_height / shape.height)
    if margins.is_overlaid:
        plot = Rect(0, margins.subtitle_rows, width, room_height)
    elif shape.is_flexible:
        plot = _centre_plot((room_width, room_height), (width, height), margins)
    else:
        size = max(1, round(shape.width * scale)), max(1, round(shape.height * scale))
        plot = _centre_plot(size, (width, height), margins)
    # Fixed text is placed as if the plot were as tall as can be, and too narrow to line up with.
    tallest = Rect(0, margins.bottom, 0, height_between_bands)
    boxes = _place_bands(width, margins, tallest if margins.has_fixed_text_layout else plot)
    return Layout(
        width=picture[0],
        height=picture[1],
        area=area,
        plot=plot.moved(area.x, area.y),
        boxes={slot: box.moved(area.x, area.y) for slot, box in boxes.items()},
        scale=scale,
        font=margins.font,
        title_font=margins.title_font,
        line=margins.line,
        fills_room=shape.is_flexible or margins.is_overlaid,
        has_fixed_text_layout=margins.has_fixed_text_layout,
        is_in_grid=margins.is_in_grid,
        overlay_insets=_measure_overlaid_text(margins) if margins.is_overlaid else None,
    )


def _centre_plot(size: tuple[int, int], area: tuple[int, int], margins: Margins) -> Rect:
    """Return a plot of this size, as near to the middle of an area as its margins let it be."""
    width, height = size
    x = min(max((area[0] - width) // 2, margins.left), area[0] - margins.right - width)
    y = min(max((area[1] - height) // 2, margins.bottom), area[1] - margins.top - height)
    return Rect(x, y, width, height)


def _measure_overlaid_text(margins: Margins) -> Insets:
    """Return the room at each edge of the plot that text takes, or that it would keep clear of."""
    sides, top, bottom = margins.text_insets
    return Insets(sides, max(top, margins.top), max(bottom, margins.bottom) - margins.subtitle_rows)


def _place_bands(width: int, margins: Margins, plot: Rect) -> dict[Slot, Rect]:
    """Return the places of the title, graph, legend and caption, lined up with the plot."""
    left = margins.text_insets.sides
    right = width - margins.text_insets.sides
    if plot.width >= _NARROW_PLOT * width:
        left = max(left, plot.x - margins.border)
        right = min(right, plot.right + margins.border)

    width = max(1, right - left)
    boxes = {}
    if margins.title:
        y = plot.top + margins.border + margins.gap
        boxes[Slot.TITLE] = Rect(left, y, width, margins.title)
    if margins.is_graph_in_corner and margins.graph:
        return boxes | _place_beside_graph(left, right, margins)
    y = plot.y - margins.border - margins.ticks_below
    heights = {
        Slot.GRAPH: margins.graph,
        Slot.LEGEND: margins.legend,
        Slot.CAPTION: margins.caption,
    }
    for slot, height in heights.items():
        if height:
            y -= margins.gap + height
            boxes[slot] = Rect(left, y, width, height)
    return boxes


def _place_beside_graph(left: int, right: int, margins: Margins) -> dict[Slot, Rect]:
    """Return places at the foot of a picture: the graph's on the right, the text's on the left."""
    y = margins.text_insets.bottom
    half = (right - left) // 2
    boxes = {Slot.GRAPH: Rect(right - half, y, half, margins.graph)}
    for slot, height in [(Slot.CAPTION, margins.caption), (Slot.LEGEND, margins.legend)]:
        if height:
            boxes[slot] = Rect(left, y, margins.caption_width, height)
            y += height + margins.gap
    return boxes
