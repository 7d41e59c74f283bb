"""Works out how much room the title, caption, legend, graph, ticks and frame take around one plot.

The plot gets whatever room is left. With `style.overlay`, it gets all but the subtitles' room.
"""

import math
from collections.abc import Collection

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
    Metrics,
    choose_metrics,
    is_portrait,
)
from lifegen.plan.layout.rect import Insets

_ONE_ROW_LEGEND = 24  # ems; a narrower legend gets a second row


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
        self._is_in_grid = grid_metrics is not None
        self._metrics = grid_metrics or choose_metrics(area, context.dpi)
        self.line = self._metrics.line
        self.font = self._metrics.font * float(max(style.text_size for style in context.styles))
        self.gap = round(0.5 * self.font)  # between the plot and a band of text, and between bands
        self.has_text = any(style.has_text_outside_plot for style in context.styles)
        self.is_overlaid = not self._is_in_grid and all(s.can_overlay for s in context.styles)
        is_fixed = context.has_fixed_text_layout or self.is_overlaid
        self.has_fixed_text_layout = is_fixed and not self._is_in_grid
        self.subtitle_rows = 0 if self._is_in_grid else context.subtitle_rows_in(area)
        self.title_font = self._choose_title_scale() * self.font
        self._choose_outer_margins()
        self._choose_bands()
        self._add_up_sides(tick_length)

    def _choose_title_scale(self) -> float:
        if self._is_in_grid:
            return 1
        return OVERLAID_TITLE_SCALE if self.is_overlaid else TITLE_SCALE

    def _choose_outer_margins(self) -> None:
        """Set `text_insets`, the distances that text keeps from the edges."""
        styles = self._context.styles
        self._safe_x = self._safe_y = 0
        if self.has_fixed_text_layout:
            self._safe_x, self._safe_y = (math.ceil(SAFE_MARGIN * side) for side in self._area)
        if self._is_in_grid:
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
        if any(style.title for style in context.styles):
            self.title = self._measure_band(context.titles, self.title_font)
        if any(style.caption for style in context.styles):
            self.caption = self._measure_band(context.captions, self.font)
        if any(style.legend for style in context.styles):
            rows = 1 if self._area[0] >= _ONE_ROW_LEGEND * self.font else 2
            self.legend = math.ceil(rows * LINE_HEIGHT * TICK_SCALE * self.font)
        if any(style.has_graph_band for style in context.styles):
            curve = max(3 * self.font, 0.13 * self._area[1])
            self.graph = round(curve + LINE_HEIGHT * TICK_SCALE * self.font)

    def _measure_band(self, samples: Collection[TextSample], size: float) -> int:
        width = self._area[0] - 2 * self.text_insets.sides
        lines = max(self._context.lines_for(sample, size, width) for sample in samples)
        largest_share = 0.4 if self._is_in_grid else 0.2 * max(1, self.font / self._metrics.font)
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
        lower_bands = [self.graph, self.legend, self.caption]
        lower_edge = self.text_insets.bottom if self.subtitle_rows else edge_y
        below_ticks = self._stack(lower_bands, self.text_insets.bottom, lower_edge)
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
