"""Defines the painters of a panel's background, grid lines and frame."""

from dataclasses import dataclass
from fractions import Fraction

import numpy as np

from lifegen.base.geometry import Box
from lifegen.base.rendered import RGBA
from lifegen.config.schema.style import GridLines
from lifegen.draw.canvas.painter import Changes, Painter
from lifegen.draw.canvas.paths import (
    HEXAGON,
    HEXAGON_HEIGHT,
    Floats,
    make_border,
    make_lines,
    make_outline,
    make_rectangles,
)
from lifegen.draw.canvas.surface import Surface
from lifegen.draw.cells.transform import make_transform
from lifegen.draw.colours import scale_opacity
from lifegen.plan.camera.view import View
from lifegen.plan.layout.rect import Rect
from lifegen.sample.rasters import Raster


@dataclass
class BackgroundPainter(Painter):
    """Fills the background of a panel, if that is not the same as the picture's."""

    colour: RGBA
    area: Rect | None = None  # Default: the plot
    shades = 1

    def paint(self, surface: Surface, raster: Raster) -> None:
        area = self.area or surface.plot
        surface.fill(make_rectangles(area.x, area.y, area.right, area.top), self.colour)


@dataclass
class GridPainter(Painter):
    """Draws `style.grid`: lines at the coordinates that it lists, or else between all cells."""

    lines: GridLines | bool
    colour: RGBA
    line_width: int
    changes = Changes.WITH_THE_VIEW
    shades = 6
    is_clipped = True

    def paint(self, surface: Surface, raster: Raster) -> None:
        if isinstance(self.lines, GridLines):
            self._paint_listed_lines(surface, raster.view, self.lines)
        elif raster.view.lattice.is_hex:
            self._paint_hexagon_borders(surface, raster)
        else:
            self._paint_cell_borders(surface, raster)

    def _paint_listed_lines(self, surface: Surface, view: View, lines: GridLines) -> None:
        xs = _keep_near_plot([view.to_pixels(x, 0)[0] for x in lines.x], surface.plot.width)
        ys = _keep_near_plot([view.to_pixels(0, y)[1] for y in lines.y], surface.plot.height)
        # Each line is centred on its coordinate, to the nearest whole pixel.
        offset = 0.5 - self.line_width / 2
        lefts = np.floor(xs + offset)
        bottoms = np.floor(ys + offset)
        if not view.lattice.is_hex:
            surface.draw_grid(lefts, bottoms, self.line_width, self.colour)
            return
        surface.draw_grid(lefts[:0], bottoms, self.line_width, self.colour)
        # The cells that have one x lie on a slanting line.
        plot = surface.plot
        x0, x1, y0, y1 = view.window(plot).cells
        ends = [view.to_pixels(x, y) for x in lines.x if x0 <= x <= x1 for y in (y0, y1)]
        points = np.add(np.array(ends, float).reshape(-1, 2), (plot.x, plot.y))
        surface.fill(make_lines(points[::2], points[1::2], self.line_width), self.colour)

    def _paint_hexagon_borders(self, surface: Surface, raster: Raster) -> None:
        """Draw three sides of each hexagon. The other three are its neighbours'."""
        transform = make_transform(raster.view, raster.window, self.line_width)
        if not (transform.gap and transform.grid_opacity):
            return
        plot = surface.plot
        width = transform.block_width
        corners = HEXAGON * (width, HEXAGON_HEIGHT * transform.block_height) + transform.centre
        sides = make_lines(corners[:3], corners[1:4], self.line_width)
        rows, columns = np.indices(raster.counts.shape).reshape(2, -1)
        points = transform.place_blocks(rows, columns, (plot.x + transform.x, plot.y + transform.y))
        visible = points[(points[:, 0] > plot.x - 2 * width) & (points[:, 0] < plot.right + width)]
        colour_runs = [(scale_opacity(self.colour, transform.grid_opacity), len(visible))]
        surface.draw_markers(sides, visible, colour_runs, may_snap=False)

    def _paint_cell_borders(self, surface: Surface, raster: Raster) -> None:
        transform = make_transform(raster.view, raster.window, self.line_width)
        if transform.gap and transform.grid_opacity:
            rows, columns = raster.counts.shape
            xs = transform.x + transform.block_width * np.arange(columns + 1)
            ys = transform.y + transform.block_height * np.arange(rows + 1)
            colour = scale_opacity(self.colour, transform.grid_opacity)
            surface.draw_grid(xs, ys, self.line_width, colour)


@dataclass
class BoundsPainter(Painter):
    """Draws a line just outside the cells of a bounded universe, such as a torus."""

    bounds: Box
    colour: RGBA
    line_width: int
    changes = Changes.WITH_THE_VIEW
    is_clipped = True

    def paint(self, surface: Surface, raster: Raster) -> None:
        x0, x1, y0, y1 = self.bounds
        inner = raster.view.snapped().rect_around((x0, x1), (y0, y1), surface.plot)
        if inner and raster.view.lattice.is_hex:
            corners = raster.view.corners_around((x0, x1), (y0, y1), surface.plot)
            surface.fill(make_outline(corners, self.line_width), self.colour)
        elif inner:
            surface.fill(make_border(inner, self.line_width), self.colour)


@dataclass
class FramePainter(Painter):
    """Draws a frame around the plot. It lies just outside, so cells never cover it."""

    colour: RGBA
    line_width: int
    shades = 1

    def paint(self, surface: Surface, raster: Raster) -> None:
        surface.fill(make_border(surface.plot, self.line_width), self.colour)


@dataclass
class GridEdgePainter(Painter):
    """Closes the grid along the top and the right of a plot that ends at the edges of cells.

    Each cell has its grid lines at its left and bottom, so these two fall outside the plot.
    """

    colour: RGBA
    line_width: int
    shades = 1

    def paint(self, surface: Surface, raster: Raster) -> None:
        plot = surface.plot
        right = plot.right + self.line_width
        top = plot.top + self.line_width
        lines = make_rectangles([plot.x, plot.right], [plot.top, plot.y], right, top)
        surface.fill(lines, self.colour)


def _keep_near_plot(places: list[Fraction], length: int) -> Floats:
    """Return the places along an axis of this length that are no more than that beyond its ends."""
    return np.array([float(place) for place in places if -length <= place <= 2 * length])
