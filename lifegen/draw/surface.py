"""The few marks that a picture is made of, on any matplotlib renderer."""

from collections.abc import Iterator
from functools import cache, lru_cache
from typing import Any, TypeAlias

import numpy as np
from matplotlib.backend_bases import GraphicsContextBase, RendererBase
from matplotlib.backends.backend_agg import RendererAgg
from matplotlib.path import Path
from matplotlib.transforms import Affine2D, Bbox, IdentityTransform, Transform
from numpy.typing import ArrayLike, NDArray

from lifegen.draw.colours import RGBA
from lifegen.plan.layout import Rect

Floats: TypeAlias = NDArray[np.float64]

_PIXELS = IdentityTransform()
_COPIES_AT_ONCE = 2000
_bbox_of = lru_cache(maxsize=64)(Bbox.from_bounds)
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


def rounded_box(x: float, y: float, width: float, height: float, radius: float) -> Path:
    left, right, low, high = x + radius, x + width - radius, y + radius, y + height - radius
    centres = np.array([[(right, high)], [(left, high)], [(left, low)], [(right, low)]])
    corners = (radius * _QUARTER_CIRCLES + centres).reshape(-1, 2)
    return path_of(np.vstack([corners, corners[:1]]), _ROUNDED_CODES)


def copies(shape: Path, points: Floats) -> Iterator[Path]:
    """A shape at each point, in as few paths as Agg's rasteriser has room for."""
    outline = np.asarray(shape.vertices).ravel()
    size = len(shape)
    for first in range(0, len(points), _COPIES_AT_ONCE):
        some = points[first : first + _COPIES_AT_ONCE]
        vertices = np.tile(some, size) + outline
        yield path_of(vertices.reshape(-1, 2), _repeated(shape)[: len(some) * size])


@lru_cache(maxsize=1)
def _repeated(shape: Path) -> NDArray[np.uint8]:
    return np.tile(np.asarray(shape.codes, np.uint8), _COPIES_AT_ONCE)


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


class Surface:
    """Draws with explicit settings only, so that no rcParam has a say."""

    def __init__(self, renderer: RendererBase, plot: Rect, is_clipped: bool) -> None:
        self._renderer = renderer
        self._context = _plain_context(renderer)
        self.plot = plot
        self.is_vector = not isinstance(renderer, RendererAgg)
        if is_clipped:
            self._context.set_clip_rectangle(_bbox_of(*plot))

    def fill(self, path: Path, colour: RGBA) -> None:
        if len(path):
            self._renderer.draw_path(self._context, path, _PIXELS, colour)

    def stroke(self, points: Floats, colour: RGBA, width: float) -> None:
        self._context.set_foreground(colour, isRGBA=True)
        self._context.set_linewidth(width)
        self._renderer.draw_path(self._context, path_of(points), _PIXELS)
        self._context.set_linewidth(0)

    def stamp(self, marker: Path, points: Floats, colour: RGBA) -> None:
        """Agg rasterises the marker once, and copies it to the pixel nearest each point."""
        nudge = _PIXELS if self.is_vector else _marker_nudge()
        self._renderer.draw_markers(self._context, marker, nudge, path_of(points), _PIXELS, colour)

    def image(self, pixels: NDArray[np.uint8]) -> None:
        """RGBA pixels over the plot, bottom row first."""
        self._renderer.draw_image(self._context, self.plot.x, self.plot.y, pixels)

    def close(self) -> None:
        self._context.restore()
