"""Places one plot, with its title, caption and graph, in a picture or in a panel of one."""

from dataclasses import dataclass, replace
from fractions import Fraction
from typing import NamedTuple

from lifegen.base import limits
from lifegen.base.errors import InputError
from lifegen.config.schema.size import PictureSize
from lifegen.plan.layout.context import LayoutContext
from lifegen.plan.layout.margins import Margins
from lifegen.plan.layout.rect import Rect

_ROUNDS_TO_SETTLE = 4
_NARROW_PLOT = 0.7  # of the picture's width; text is not squeezed to line up with a narrower one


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
    title: Rect | None
    caption: Rect | None
    graph: Rect | None
    scale: Fraction  # pixels for each unit of the plot's shape, before rounding
    font: float  # the size of body text
    line: int  # the thickness of thin lines
    fills_room: bool  # The plot takes all the room that there is, whatever its shape.
    has_fixed_text_layout: bool  # Text keeps to the picture's edges, and not to the plot's.
    is_in_grid: bool = False

    def placed_in_grid(self, x: int, y: int, picture: tuple[int, int]) -> "Layout":
        """Return the layout moved to a place in a larger picture."""
        return replace(
            self,
            width=picture[0],
            height=picture[1],
            area=self.area.moved(x, y),
            plot=self.plot.moved(x, y),
            title=self.title and self.title.moved(x, y),
            caption=self.caption and self.caption.moved(x, y),
            graph=self.graph and self.graph.moved(x, y),
            is_in_grid=True,
        )


def lay_out_single_plot(
    context: LayoutContext, size: PictureSize, shape: Shape, tick_length: int
) -> Layout:
    """Lay out a picture with one plot. If `size` is only its longer side, choose the other."""
    if isinstance(size, tuple):
        return place_plot(size, Margins(context, size, tick_length), shape)
    # The shorter side depends on the margins, which depend on the shorter side.
    picture = (size, size)
    for _ in range(_ROUNDS_TO_SETTLE):
        margins = Margins(context, picture, tick_length)
        picture = _size_around(shape, margins, size)
    return place_plot(picture, margins, shape)


def _size_around(shape: Shape, margins: Margins, longer_side: int) -> tuple[int, int]:
    """Return the size of a picture that just holds a plot of this shape, and its margins."""
    scale = min(
        (longer_side - margins.horizontal) / shape.width,
        (longer_side - margins.vertical) / shape.height,
    )
    shortest = longer_side // 3 if margins.has_text else limits.SMALLEST_PICTURE_SIDE

    def tidy(side: int) -> int:
        if shape.is_flexible:
            side += side % 2  # Video needs even sides.
        return min(longer_side, max(shortest, side))

    width = round(shape.width * scale) + margins.horizontal
    height = round(shape.height * scale) + margins.vertical
    return tidy(width), tidy(height)


def place_plot(area: tuple[int, int], margins: Margins, shape: Shape) -> Layout:
    """Return the layout with the largest plot that fits in an area, centred as far as can be."""
    width, height = area
    room_width = width - margins.horizontal
    room_height = height - margins.vertical
    if min(room_width, room_height) < 1:
        raise InputError(
            f"a picture of {width}×{height} leaves no room for the plot; "
            "raise output.size, or drop some of the margin and text"
        )
    scale = min(room_width / shape.width, room_height / shape.height)
    plot_width = room_width if shape.is_flexible else max(1, round(shape.width * scale))
    plot_height = room_height if shape.is_flexible else max(1, round(shape.height * scale))
    x = min(max((width - plot_width) // 2, margins.left), width - margins.right - plot_width)
    y = min(max((height - plot_height) // 2, margins.bottom), height - margins.top - plot_height)
    plot = Rect(x, y, plot_width, plot_height)
    # Fixed text is placed as if the plot were as tall as can be, and too narrow to line up with.
    anchor = Rect(0, margins.bottom, 0, room_height) if margins.has_fixed_text_layout else plot
    title, caption, graph = _place_bands(width, margins, anchor)
    return Layout(
        width=width,
        height=height,
        area=Rect(0, 0, width, height),
        plot=plot,
        title=title,
        caption=caption,
        graph=graph,
        scale=scale,
        font=margins.font,
        line=margins.line,
        fills_room=shape.is_flexible,
        has_fixed_text_layout=margins.has_fixed_text_layout,
    )


def _place_bands(
    width: int, margins: Margins, plot: Rect
) -> tuple[Rect | None, Rect | None, Rect | None]:
    """Return the places of the title, the caption and the graph, lined up with the plot."""
    left = margins.text_inset_x
    right = width - margins.text_inset_x
    if plot.width >= _NARROW_PLOT * width:
        left = max(left, plot.x - margins.border)
        right = min(right, plot.right + margins.border)

    def band(y: int, height: int) -> Rect | None:
        return Rect(left, y, max(1, right - left), height) if height else None

    graph_y = plot.y - margins.border - margins.ticks_below
    if margins.graph:
        graph_y -= margins.gap + margins.graph
    title = band(plot.top + margins.border + margins.gap, margins.title)
    caption = band(graph_y - margins.gap - margins.caption, margins.caption)
    return title, caption, band(graph_y, margins.graph)
