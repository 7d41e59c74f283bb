"""Defines `Surface`, through which painters draw on any matplotlib renderer: Agg, SVG or PDF.

It records the *dirty* regions, which painters have drawn on. Only those need be erased before the
next frame, or compared with it by an encoder.
"""

import math
from collections.abc import Iterable, Sequence
from functools import cache, cached_property, lru_cache
from itertools import count
from typing import Any, TypeAlias

import numpy as np
from matplotlib.backend_bases import GraphicsContextBase, RendererBase
from matplotlib.backends.backend_agg import RendererAgg
from matplotlib.path import Path
from matplotlib.transforms import Affine2D, Bbox, IdentityTransform, Transform
from numpy.typing import ArrayLike, NDArray

from lifegen.base.geometry import Region
from lifegen.base.rendered import RGBA
from lifegen.draw.canvas.paths import (
    Floats,
    Point,
    bounds_of,
    copy_to_points,
    make_path,
    make_rectangles,
)
from lifegen.draw.canvas.pixels import (
    Mask,
    Veil,
    fade_pixels,
    make_veil_image,
    measure_opacities,
    write_grid_pixels,
)
from lifegen.draw.colours import composite, scale_opacity
from lifegen.plan.layout.metrics import Rect

_BAND_HEIGHT = 32  # rows
_COST_OF_A_REGION = 16_000  # pixels that NumPy gets through in the time it takes to start on one
ColourRuns: TypeAlias = Iterable[tuple[RGBA, int]]  # a colour, and how many points in a row have it
AxisDirections: TypeAlias = tuple[int, int]  # for x and y: 1, or −1 if the axis is inverted

NOT_INVERTED = (1, 1)
_IDENTITY = IdentityTransform()
_POINTS_PER_INCH = 72


class DirtyRegions:
    """Holds the leftmost and rightmost x that was drawn on, for each band of a picture's rows.

    Bands count from the top of the picture. Boxes are given in pixels from its lower left corner.
    """

    def __init__(self, width: int, height: int) -> None:
        self._width = width
        self._height = height
        bands = math.ceil(height / _BAND_HEIGHT)
        self._lefts = np.full(bands, np.inf)
        self._rights = np.full(bands, -np.inf)

    def add_box(self, x0: float, y0: float, x1: float, y1: float) -> None:
        """Record a box, with a row to spare above and below."""
        first_band = max(0, int((self._height - y1 - 1) // _BAND_HEIGHT))
        last_band = max(-1, int((self._height - y0 + 1) // _BAND_HEIGHT))
        lefts = self._lefts[first_band : last_band + 1]
        rights = self._rights[first_band : last_band + 1]
        np.minimum(lefts, x0, out=lefts)
        np.maximum(rights, x1, out=rights)

    def add_equal_boxes(self, xs: ArrayLike, ys: ArrayLike, width: float, height: float) -> None:
        """Record many boxes of one size, given their lower left corners."""
        if height > self._height:
            self.add_box(0, 0, self._width, self._height)
            return
        top_rows = np.subtract(self._height - height - 1, ys)
        rights = np.add(xs, width)
        # Step down the boxes a band at a time, from a row above them to a row below.
        for offset in [*range(0, int(height) + 2, _BAND_HEIGHT), height + 2]:
            rows = top_rows + offset
            bands = (rows / _BAND_HEIGHT).astype(np.intp).clip(0, len(self._lefts) - 1)
            np.minimum.at(self._lefts, bands, xs)
            np.maximum.at(self._rights, bands, rights)

    def __or__(self, other: "DirtyRegions") -> "DirtyRegions":
        both = DirtyRegions(self._width, self._height)
        both._lefts = np.minimum(self._lefts, other._lefts)
        both._rights = np.maximum(self._rights, other._rights)
        return both

    def list_regions(self, area: Region) -> list[Region]:
        """Return rectangles that cover all that was drawn within an area.

        Each has a pixel to spare at its sides, for markers that snap to the nearest pixel.
        """
        lefts = (self._lefts - 1).clip(area.left, area.right).astype(int).tolist()
        rights = (self._rights + 2).clip(area.left, area.right).astype(int).tolist()
        bands = (
            Region(max(area.top, row), min(area.bottom, row + _BAND_HEIGHT), left, right)
            for row, left, right in zip(count(0, _BAND_HEIGHT), lefts, rights)
            if left < right and area.top - _BAND_HEIGHT < row < area.bottom
        )
        return _merge_bands(bands)


def _merge_bands(bands: Iterable[Region]) -> list[Region]:
    """Join each band to the region above it, wherever one larger region is quicker than two."""
    regions: list[Region] = []
    for band in bands:
        if regions:
            above = regions[-1]
            left = min(above.left, band.left)
            right = max(above.right, band.right)
            both = Region(above.top, band.bottom, left, right)
            if both.area <= above.area + band.area + _COST_OF_A_REGION:
                regions[-1] = both
                continue
        regions.append(band)
    return regions


class Surface:
    """Draws paths, markers, images and grids, at places that are given in the picture's pixels.

    Every setting is explicit, so that the user's rcParams change nothing. Call `close` when done.

    With `is_clipped`, nothing is drawn outside the plot.
    `directions` says which axes are inverted. Along those, everything is mirrored within the plot.
    `dirty` is told where each thing is drawn. A caller that gives it must be drawing with Agg, and
    must have drawn nothing but the background under the plot.
    If `matte` is given, translucent colours are blended with that colour and drawn opaque.
    """

    def __init__(
        self,
        renderer: RendererBase,
        plot: Rect,
        *,
        is_clipped: bool,
        directions: AxisDirections = NOT_INVERTED,
        dirty: DirtyRegions | None = None,
        matte: RGBA | None = None,
    ) -> None:
        self.plot = plot
        self.is_vector = not isinstance(renderer, RendererAgg)
        self.can_change_pixels = dirty is not None
        self._opacities: NDArray[np.float32] | None = None
        self._renderer = renderer
        self._context = _make_plain_context(renderer)
        self._directions = directions
        self._dirty = dirty
        self._matte = matte
        units_per_pixel = 1 / renderer.get_image_magnification()  # SVG and PDF count in points.
        transforms = _make_transforms(units_per_pixel, plot, directions)
        self._transform, self._marker_transform, self._plot_bbox = transforms
        if is_clipped:
            self._context.set_clip_rectangle(self._plot_bbox)

    def set_veils(self, veils: Sequence[Veil]) -> None:
        """Make what is drawn from now on less opaque, as far as these veils would fade it."""
        self._opacities = measure_opacities(veils, self.plot) if veils else None

    def fill(self, path: Path, colour: RGBA) -> None:
        if not len(path):
            return
        x0, y0, x1, y1 = bounds_of(path)
        if self._opacities is not None:
            centre = np.array([[(x0 + x1) / 2, (y0 + y1) / 2]])
            colour = scale_opacity(colour, self._find_opacities(centre)[0])
        self._renderer.draw_path(self._context, path, self._transform, self._flatten(colour))
        self._mark_dirty(x0, y0, x1, y1)

    def stroke(self, points: Floats, colour: RGBA, width: float) -> None:
        """Draw a line through some points."""
        self._context.set_foreground(self._flatten(colour), isRGBA=True)
        self._context.set_linewidth(width * _POINTS_PER_INCH / dpi_of(self._renderer))
        self._renderer.draw_path(self._context, make_path(points), self._transform)
        self._context.set_linewidth(0)
        margin = 4 * width  # for the joins at sharp corners
        self._mark_dirty(*(points.min(axis=0) - margin), *(points.max(axis=0) + margin))

    def draw_markers(
        self, marker: Path, points: Floats, colour_runs: ColourRuns, may_snap: bool
    ) -> None:
        """Fill a copy of a shape at each point.

        With `may_snap`, Agg draws the marker once and copies it to the pixel nearest each point,
        which is quicker.
        """
        if self._dirty:
            x0, y0, x1, y1 = bounds_of(marker)
            self._dirty.add_equal_boxes(points[:, 0] + x0, points[:, 1] + y0, x1 - x0, y1 - y0)
        snaps = may_snap and self._directions == NOT_INVERTED
        draw = self._draw_snapped_markers if snaps else self._draw_exact_markers
        first = 0
        for colour, length in colour_runs:
            run = points[first : first + length]
            first += length
            if self._opacities is not None:
                x0, y0, x1, y1 = bounds_of(marker)
                opacities = self._find_opacities(np.add(run, ((x0 + x1) / 2, (y0 + y1) / 2)))
                for opacity in np.unique(opacities):
                    draw(marker, run[opacities == opacity], scale_opacity(colour, opacity))
            elif length:
                draw(marker, run, self._flatten(colour))

    def draw_image(self, pixels: NDArray[np.uint8], rise: int = 0) -> None:
        """Draw RGBA pixels, bottom row first, from `rise` pixels above the plot's lower left."""
        if self._opacities is not None:
            pixels = pixels.copy()
            pixels[..., 3] = np.rint(pixels[..., 3] * self._opacities)
        if self._matte:
            pixels = _flatten_image(pixels, self._matte)
        x_direction, y_direction = self._directions
        mirrored = pixels[::y_direction, ::x_direction]
        y = self._plot_bbox.y0 + rise / self._renderer.get_image_magnification()
        self._renderer.draw_image(self._context, self._plot_bbox.x0, y, mirrored)
        self._mark_dirty(self.plot.x, self.plot.y, self.plot.right, self.plot.top)

    def draw_veil(self, area: Rect, mask: Mask, background: RGBA) -> None:
        """Fade what has been drawn into the background, in some whole rows of the plot."""
        if self.can_change_pixels:
            picture = np.asarray(self._renderer.buffer_rgba())  # type: ignore[attr-defined]
            fade_pixels(picture[area.to_region(len(picture)).slices], mask, background)
            self._mark_dirty(area.x, area.y, area.right, area.top)
        elif background[3] == 1:  # Otherwise what lies below was drawn after `set_veils`.
            image = make_veil_image(mask, area.width, background)
            self.draw_image(image, rise=area.y - self.plot.y)

    def draw_grid(self, xs: Floats, ys: Floats, thickness: int, colour: RGBA) -> None:
        """Draw lines right across the plot, which are no darker where they cross.

        `xs` and `ys` are the lines' left and lower edges, counted from the plot's corner.
        """
        plot = self.plot
        if self._dirty:
            # The plot is blank, so its pixels are set here. Agg would take several times as long.
            picture = np.asarray(self._renderer.buffer_rgba())  # type: ignore[attr-defined]
            plot_pixels = picture[plot.to_region(len(picture)).slices]
            write_grid_pixels(plot_pixels[::-1], xs, ys, thickness, colour)
            self._mark_dirty(plot.x, plot.y, plot.right, plot.top)
            return
        # The vertical lines come first, and then the horizontal ones.
        lefts = np.concatenate([plot.x + xs, np.full(len(ys), plot.x)])
        bottoms = np.concatenate([np.full(len(xs), plot.y), plot.y + ys])
        sizes = [[thickness, plot.height], [plot.width, thickness]]
        widths, heights = np.repeat(sizes, [len(xs), len(ys)], axis=0).T
        self.fill(make_rectangles(lefts, bottoms, lefts + widths, bottoms + heights), colour)

    def unmirror_text(self, text: Path, centre: Point) -> Path:
        """Return text that will read properly: on inverted axes, mirrored about its centre."""
        if self._directions == NOT_INVERTED:
            return text
        return make_path(np.subtract(text.vertices, centre) * self._directions + centre, text.codes)

    def close(self) -> None:
        self._context.restore()

    def _find_opacities(self, points: Floats) -> NDArray[np.float32]:
        """Return the share of its opacity that a mark keeps at each point, under the veils."""
        assert self._opacities is not None
        plot = self.plot
        inside = np.subtract(points, (plot.x, plot.y)).clip(0, (plot.width - 1, plot.height - 1))
        xs, ys = inside.astype(int).T
        opacities: NDArray[np.float32] = self._opacities[ys, xs]
        return opacities

    def _flatten(self, colour: RGBA) -> RGBA:
        return composite(colour, self._matte) if self._matte else colour

    def _mark_dirty(self, x0: float, y0: float, x1: float, y1: float) -> None:
        if self._dirty:
            self._dirty.add_box(x0, y0, x1, y1)

    def _draw_exact_markers(self, marker: Path, points: Floats, colour: RGBA) -> None:
        for path in copy_to_points(marker, points):
            self._renderer.draw_path(self._context, path, self._transform, colour)

    def _draw_snapped_markers(self, marker: Path, points: Floats, colour: RGBA) -> None:
        if self.is_vector:
            context, marker_transform = self._context, self._marker_transform
        else:
            context, marker_transform = self._agg_marker_context, _measure_marker_correction()
        self._renderer.draw_markers(
            context, marker, marker_transform, make_path(points), self._transform, colour
        )

    @cached_property
    def _agg_marker_context(self) -> GraphicsContextBase:
        """A context with a smaller clipping box.

        Agg lets markers run one pixel past the right and the bottom of theirs.
        """
        context = _make_plain_context(self._renderer)
        if clip := self._context.get_clip_rectangle():
            context.set_clip_rectangle(Bbox([[clip.x0, clip.y0 + 1], [clip.x1 - 1, clip.y1]]))
        return context


def make_canvas(width: int, height: int) -> Any:
    """Return an Agg renderer of its own, whose pixels start transparent."""
    return RendererAgg(width, height, _POINTS_PER_INCH)  # type: ignore[no-untyped-call]


def dpi_of(renderer: Any) -> float:
    """Return the pixels to an inch, even for a renderer that counts in points."""
    return float(renderer.points_to_pixels(_POINTS_PER_INCH) * renderer.get_image_magnification())


def _make_plain_context(renderer: RendererBase) -> GraphicsContextBase:
    """Return a graphics context that draws no edge around a path, and does not snap it."""
    context = renderer.new_gc()
    context.set_linewidth(0)
    context.set_snap(False)
    return context


@lru_cache(maxsize=64)
def _make_transforms(
    units_per_pixel: float, plot: Rect, directions: AxisDirections
) -> tuple[Transform, Transform, Bbox]:
    """Return the transforms from pixels to a renderer's units, and the plot in those units.

    The first transform is for places in the picture, and the second for the shapes of markers.
    """
    plot_bbox = Bbox.from_bounds(*np.multiply(plot, units_per_pixel))
    if units_per_pixel == 1 and directions == NOT_INVERTED:
        return _IDENTITY, _IDENTITY, plot_bbox
    x, y = plot.x + plot.width / 2, plot.y + plot.height / 2
    mirror = Affine2D().translate(-x, -y).scale(*directions).translate(x, y)
    marker_mirror = Affine2D().scale(*directions)
    return mirror.scale(units_per_pixel), marker_mirror.scale(units_per_pixel), plot_bbox


@cache
def _measure_marker_correction() -> Transform:
    """Return the transform that undoes the half pixel by which Agg shifts markers.

    The shift is not documented. So this draws a square that should land in the middle of a tiny
    canvas, and sees where it does land.
    """
    renderer = make_canvas(4, 4)
    square = make_rectangles(0, 0, 2, 2)
    point = make_path(np.ones((1, 2)))
    black = (0, 0, 0, 1)
    renderer.draw_markers(_make_plain_context(renderer), square, _IDENTITY, point, _IDENTITY, black)
    opacity = np.asarray(renderer.buffer_rgba())[::-1, :, 3]
    from_middle = np.arange(4) - 1.5
    dx = np.average(from_middle, weights=opacity.sum(axis=0))
    dy = np.average(from_middle, weights=opacity.sum(axis=1))
    return Affine2D().translate(-round(2 * dx) / 2, -round(2 * dy) / 2)


def _flatten_image(pixels: NDArray[np.uint8], matte: RGBA) -> NDArray[np.uint8]:
    """Return an opaque image that looks as this one would over a colour."""
    opacity = pixels[..., 3:] / np.float32(255)
    flat = np.full_like(pixels, 255)
    background = 255 * np.array(matte[:3], np.float32)
    flat[..., :3] = np.rint(pixels[..., :3] * opacity + background * (1 - opacity))
    return flat
