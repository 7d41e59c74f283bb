"""Works out how much room the title, caption, graph, ticks and frame take around one plot.

`panel.py` and `grid.py` give the plot whatever room is left.
"""

import math
from collections.abc import Collection

from lifegen.plan.layout.context import LayoutContext, TextSample
from lifegen.plan.layout.metrics import (
    DIGIT_WIDTH,
    LINE_HEIGHT,
    SAFE_MARGIN,
    TICK_SCALE,
    TITLE_SCALE,
    Metrics,
    choose_metrics,
)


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
        self.has_fixed_text_layout = context.has_fixed_text_layout and not self._is_in_grid
        self._choose_outer_margins()
        self._choose_bands()
        self._add_up_sides(tick_length)

    def _choose_outer_margins(self) -> None:
        """Set `text_inset_x` and `text_inset_y`, the distances that text keeps from the edges."""
        styles = self._context.styles
        self._safe_x = self._safe_y = 0
        if self.has_fixed_text_layout:
            self._safe_x, self._safe_y = (math.ceil(SAFE_MARGIN * side) for side in self._area)
        if self._is_in_grid:
            has_own_background = len({style.background for style in styles}) > 1
            self._margin = self.gap if has_own_background and self.has_text else 0
            self.text_inset_x = self.text_inset_y = self._margin
        else:
            self._margin = round(max(style.margin for style in styles) * min(self._area))
            self.text_inset_x = max(self._margin, self._safe_x, round(0.7 * self.font))
            self.text_inset_y = max(self._margin, self._safe_y, self.gap)

    def _choose_bands(self) -> None:
        """Set the heights of `title`, `caption` and `graph`, each 0 if no style has one."""
        context = self._context
        self.title = self.caption = self.graph = 0
        if any(style.title for style in context.styles):
            size = self.font if self._is_in_grid else TITLE_SCALE * self.font
            self.title = self._measure_band(context.titles, size)
        if any(style.caption for style in context.styles):
            self.caption = self._measure_band(context.captions, self.font)
        if any(style.graph for style in context.styles):
            curve = max(3 * self.font, 0.13 * self._area[1])
            self.graph = round(curve + LINE_HEIGHT * TICK_SCALE * self.font)

    def _measure_band(self, samples: Collection[TextSample], size: float) -> int:
        width = self._area[0] - 2 * self.text_inset_x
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
        self.top = self._stack([self.title], edge_y) + self.border
        self.bottom = (
            self._stack([self.graph, self.caption], edge_y) + self.ticks_below + self.border
        )

    def _stack(self, bands: list[int], edge: int) -> int:
        """Return the height of some bands with their gaps and inset, or `edge` if there is none."""
        used = sum(band + self.gap for band in bands if band)
        return used + self.text_inset_y if used else edge

    @property
    def horizontal(self) -> int:
        return self.left + self.right

    @property
    def vertical(self) -> int:
        return self.top + self.bottom
