"""The few marks that a picture is made of, on any matplotlib renderer."""

import math
from collections.abc import Iterable, Iterator, Sequence
from functools import cache, cached_property, lru_cache
from typing import Any, TypeAlias

import numpy as np
from matplotlib.backend_bases import GraphicsContextBase, RendererBase
from matplotlib.backends.backend_agg import RendererAgg
from matplotlib.path import Path
from matplotlib.transforms import Affine2D, Bbox, IdentityTransform, Transform
from numpy.typing import ArrayLike, NDArray

from lifegen.base.rendered import RGBA
from lifegen.draw.canvas.dirty import DirtyRegions
from lifegen.draw.canvas.grid_lines import rule_paper
from lifegen.draw.colours import over
from lifegen.plan.layout.rect import Rect

Floats: TypeAlias = NDArray[np.float64]
Point: TypeAlias = tuple[float, float]
Mark: TypeAlias = tuple[Path, RGBA]
Batches: TypeAlias = Iterable[tuple[RGBA, int]]  # a colour, and how many in a row have it

UPRIGHT = (1, 1)
_PIXELS = IdentityTransform()
_COPIES_AT_ONCE = 2000
_AS_COMPLEX = np.array([1, 1j])
_BOX_CODES = np.array([Path.MOVETO, *3 * [Path.LINETO], Path.CLOSEPOLY], np.uint8)
_QUARTER_CIRCLES = np.array([Path.arc(90 * turn, 90 * turn + 90, 1).vertices for turn in range(4)])
_ROUNDED_CODES = np.array(
    [Path.MOVETO, *(4 * [Path.LINETO, *3 * [Path.CURVE4]])[1:], Path.CLOSEPOLY], np.uint8
)


def path_of(vertices: ArrayLike, codes: Any = None) -> Path:
    path = Path(vertices, codes)
    path.should_simplify = False
    return path


def boxes(x0: ArrayLike, y0: ArrayLike, x1: ArrayLike, y1: ArrayLike) -> Path:
    """One path of many rectangles. Filled as one, they show no seams where they touch."""
    x0, y0, x1, y1 = np.broadcast_arrays(x0, y0, x1, y1)
    corners = np.stack([x0, y0, x1, y0, x1, y1, x0, y1, x0, y0], axis=-1).reshape(-1, 2)
    return path_of(corners, np.tile(_BOX_CODES, len(corners) // 5))


def ring(inner: Rect, thickness: int) -> Path:
    outer = inner.grown(thickness)
    return boxes(
        [outer.x, inner.right, outer.x, outer.x],
        [outer.y, outer.y, outer.y, inner.top],
        [inner.x, outer.right, outer.right, outer.right],
        [outer.top, outer.top, inner.y, outer.top],
    )


def rounded_box(x: float, y: float, width: float, height: float, radius: float) -> Path:
    left, right, low, high = x + radius, x + width - radius, y + radius, y + height - radius
    centres = np.array([[(right, high)], [(left, high)], [(left, low)], [(right, low)]])
    corners = (radius * _QUARTER_CIRCLES + centres).reshape(-1, 2)
    return path_of(np.vstack([corners, corners[:1]]), _ROUNDED_CODES)


def copies(shape: Path, points: Floats) -> Iterator[Path]:
    """A shape at each point, in as few paths as Agg's rasteriser has room for."""
    outline = np.asarray(shape.vertices) @ _AS_COMPLEX  # NumPy adds pairs slowly.
    size = len(shape)
    for first in range(0, len(points), _COPIES_AT_ONCE):
        some = points[first : first + _COPIES_AT_ONCE]
        vertices = np.add.outer(some @ _AS_COMPLEX, outline).view(float)
        yield path_of(vertices.reshape(-1, 2), _repeated(shape)[: len(some) * size])


@lru_cache(maxsize=1)
def _repeated(shape: Path) -> NDArray[np.uint8]:
    return np.tile(np.asarray(shape.codes, np.uint8), _COPIES_AT_ONCE)


def _bounds_of(path: Path) -> list[float]:
    """x0, y0, x1 and y1 of its vertices. `get_extents` would solve every curve."""
    axes = np.array(np.transpose(path.vertices), order="C")
    return [*axes.min(axis=1).tolist(), *axes.max(axis=1).tolist()]


@cache
def _marker_nudge() -> Transform:
    """Undoes the half pixel by which Agg shifts markers. Measured, as it is not documented."""
    probe: Any = RendererAgg(4, 4, 72)  # type: ignore[no-untyped-call]
    marker = boxes(0, 0, 2, 2)
    point = path_of(np.ones((1, 2)))
    probe.draw_markers(_plain_context(probe), marker, _PIXELS, point, _PIXELS, (0, 0, 0, 1))
    ink = np.asarray(probe.buffer_rgba())[::-1, :, 3]
    dx, dy = (np.average(np.arange(4) - 1.5, weights=ink.sum(axis)) for axis in (0, 1))
    return Affine2D().translate(-round(2 * dx) / 2, -round(2 * dy) / 2)


def _plain_context(renderer: RendererBase) -> GraphicsContextBase:
    context = renderer.new_gc()
    context.set_linewidth(0)
    context.set_snap(False)
    return context


def joined(paths: Sequence[Path]) -> Path:
    vertices = [np.empty((0, 2)), *(np.asarray(path.vertices) for path in paths)]
    codes = [np.empty(0, np.uint8), *(np.asarray(path.codes) for path in paths)]
    return path_of(np.concatenate(vertices), np.concatenate(codes))


def moved(path: Path, dx: float, dy: float) -> Path:
    return path_of(np.add(path.vertices, (dx, dy)), path.codes)


def arrow(tail: Point, tip: Point, width: float, halo: float = 0.0) -> Path:
    """With a shaft of this width, and grown by `halo` all round."""
    length = math.dist(tail, tip)
    head = min(5 * width, 0.7 * length)
    neck = length - head - halo
    shaft = width / 2 + halo
    barb = 0.42 * head + 2 * halo
    side = [(-halo, shaft), (neck, shaft), (neck, barb)]
    outline = [*side, (length + 2.5 * halo, 0), *((x, -y) for x, y in side[::-1]), side[0]]
    turn = Affine2D().rotate(math.atan2(tip[1] - tail[1], tip[0] - tail[0])).translate(*tail)
    return path_of(turn.transform(outline), [Path.MOVETO, *6 * [Path.LINETO], Path.CLOSEPOLY])


@lru_cache(maxsize=64)
def _placing(scale: float, plot: Rect, signs: tuple[int, int]) -> tuple[Transform, Transform, Bbox]:
    """From pixels to a renderer's units: for places, for markers, and the plot itself."""
    bounds = Bbox.from_bounds(*np.multiply(plot, scale))
    if scale == 1 and signs == UPRIGHT:
        return _PIXELS, _PIXELS, bounds
    x, y = plot.x + plot.width / 2, plot.y + plot.height / 2
    places = Affine2D().translate(-x, -y).scale(*signs).translate(x, y).scale(scale)
    return places, Affine2D().scale(*signs).scale(scale), bounds


def _flatten_image(pixels: NDArray[np.uint8], matte: RGBA) -> NDArray[np.uint8]:
    opacity = pixels[..., 3:] / np.float32(255)
    flat = np.full_like(pixels, 255)
    under = 255 * np.array(matte[:3], np.float32)
    flat[..., :3] = np.rint(pixels[..., :3] * opacity + under * (1 - opacity))
    return flat


def pixels_an_inch(renderer: Any) -> float:
    return float(renderer.points_to_pixels(72) * renderer.get_image_magnification())


class Surface:
    """Draws with explicit settings only, so that no rcParam has a say.

    `signs` has −1 for an axis that runs backwards, along which all is mirrored.
    `dirty` is told of every mark. Whoever gives it has drawn nothing but paper under the plot.
    If `matte` is set, translucent colours are blended with it and drawn opaque.
    """

    matte: RGBA | None = None

    def __init__(
        self,
        renderer: RendererBase,
        plot: Rect,
        is_clipped: bool,
        signs: tuple[int, int] = UPRIGHT,
        dirty: DirtyRegions | None = None,
    ) -> None:
        self._renderer = renderer
        self._context = _plain_context(renderer)
        self._signs = signs
        self._dirty = dirty
        self._scale = 1 / renderer.get_image_magnification()  # SVG and PDF count in points.
        self._places, self._markers, self._bounds = _placing(self._scale, plot, signs)
        self.plot = plot
        self.is_vector = not isinstance(renderer, RendererAgg)
        if is_clipped:
            self._context.set_clip_rectangle(self._bounds)

    def fill(self, path: Path, colour: RGBA) -> None:
        if len(path):
            self._renderer.draw_path(self._context, path, self._places, self._flatten(colour))
            self._trace(*_bounds_of(path))

    def _flatten(self, colour: RGBA) -> RGBA:
        return over(colour, self.matte) if self.matte else colour

    def _trace(self, x0: float, y0: float, x1: float, y1: float) -> None:
        if self._dirty:
            self._dirty.add_box(x0, y0, x1, y1)

    def legible(self, text: Path, middle: Point) -> Path:
        """Mirrored about its middle, if that undoes the surface's own mirroring."""
        if self._signs == UPRIGHT:
            return text
        return path_of(np.subtract(text.vertices, middle) * self._signs + middle, text.codes)

    def stroke(self, points: Floats, colour: RGBA, width: float) -> None:
        self._context.set_foreground(self._flatten(colour), isRGBA=True)
        self._context.set_linewidth(width * 72 / pixels_an_inch(self._renderer))
        self._renderer.draw_path(self._context, path_of(points), self._places)
        self._context.set_linewidth(0)
        self._trace(*(points.min(axis=0) - 4 * width), *(points.max(axis=0) + 4 * width))

    def repeat(self, marker: Path, points: Floats, batches: Batches, may_snap: bool) -> None:
        """To snap, Agg draws the marker once, and copies it to the pixel nearest each point."""
        if self._dirty:
            x0, y0, x1, y1 = _bounds_of(marker)
            self._dirty.add_marks(points[:, 0] + x0, points[:, 1] + y0, x1 - x0, y1 - y0)
        draw = self._stamp if may_snap and self._signs == UPRIGHT else self._fill_copies
        first = 0
        for colour, count in batches:
            if count:
                draw(marker, points[first : first + count], self._flatten(colour))
                first += count

    def _fill_copies(self, marker: Path, points: Floats, colour: RGBA) -> None:
        for path in copies(marker, points):
            self._renderer.draw_path(self._context, path, self._places, colour)

    def _stamp(self, marker: Path, points: Floats, colour: RGBA) -> None:
        context, nudge = self._context, self._markers
        if not self.is_vector:
            context, nudge = self._stamping, _marker_nudge()
        self._renderer.draw_markers(context, marker, nudge, path_of(points), self._places, colour)

    @cached_property
    def _stamping(self) -> GraphicsContextBase:
        """Agg lets markers run one pixel past the right and the bottom of their clipping box."""
        context = _plain_context(self._renderer)
        if clip := self._context.get_clip_rectangle():
            context.set_clip_rectangle(Bbox([[clip.x0, clip.y0 + 1], [clip.x1 - 1, clip.y1]]))
        return context

    def image(self, pixels: NDArray[np.uint8]) -> None:
        """RGBA pixels over the plot, bottom row first."""
        if self.matte:
            pixels = _flatten_image(pixels, self.matte)
        turned = pixels[:: self._signs[1], :: self._signs[0]]
        self._renderer.draw_image(self._context, self._bounds.x0, self._bounds.y0, turned)
        self._trace(self.plot.x, self.plot.y, self.plot.right, self.plot.top)

    def rule(self, xs: Floats, ys: Floats, thickness: int, colour: RGBA) -> None:
        """Lines right across the plot, placed from its corner, and no darker where they cross."""
        plot = self.plot
        if self._dirty:  # Agg would take several times as long.
            screen = np.asarray(self._renderer.buffer_rgba())  # type: ignore[attr-defined]
            paper = screen[plot.to_region(len(screen)).slices]
            rule_paper(paper[::-1], xs, ys, thickness, colour)
            self._trace(plot.x, plot.y, plot.right, plot.top)
            return
        lefts = np.concatenate([plot.x + xs, np.full(len(ys), plot.x)])
        bottoms = np.concatenate([np.full(len(xs), plot.y), plot.y + ys])
        shapes = [[thickness, plot.height], [plot.width, thickness]]
        widths, heights = np.repeat(shapes, [len(xs), len(ys)], axis=0).T
        self.fill(boxes(lefts, bottoms, lefts + widths, bottoms + heights), colour)

    def close(self) -> None:
        self._context.restore()
