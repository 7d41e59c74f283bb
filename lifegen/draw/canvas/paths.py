"""Builds the matplotlib paths that painters fill: rectangles, polygons, lines and arrows."""

import math
from collections.abc import Iterator, Sequence
from functools import lru_cache
from typing import Any, NamedTuple, TypeAlias

import numpy as np
from matplotlib.path import Path
from matplotlib.transforms import Affine2D
from numpy.typing import ArrayLike, NDArray

from lifegen.base.rendered import RGBA
from lifegen.plan.camera.view import HEX

Floats: TypeAlias = NDArray[np.float64]
Point: TypeAlias = tuple[float, float]

HEXAGON_HEIGHT = 4 / 3  # in rows, as each row's corners reach into the next

_COPIES_AT_ONCE = 2000
_AS_COMPLEX = np.array([1, 1j])  # A matrix product with this turns each (x, y) into x + iy.
_RECTANGLE_CODES = np.array([Path.MOVETO, *3 * [Path.LINETO], Path.CLOSEPOLY], np.uint8)
_QUARTER_CIRCLES = np.array([Path.arc(90 * turn, 90 * turn + 90, 1).vertices for turn in range(4)])
_CORNER_CODES = 3 * [Path.CURVE4]
_ROUNDED_RECTANGLE_CODES = np.array(
    [Path.MOVETO, *_CORNER_CODES, *3 * [Path.LINETO, *_CORNER_CODES], Path.CLOSEPOLY], np.uint8
)


class FilledPath(NamedTuple):
    """Holds a path and the colour to fill it with."""

    path: Path
    colour: RGBA


def make_path(vertices: ArrayLike, codes: Any = None) -> Path:
    """Return a path that matplotlib will not simplify, whatever the user's rcParams say."""
    path = Path(vertices, codes)
    path.should_simplify = False
    return path


def make_rectangles(x0: ArrayLike, y0: ArrayLike, x1: ArrayLike, y1: ArrayLike) -> Path:
    """Return one path of one or many rectangles. Each edge is a number or an array.

    Rectangles that are filled as one path show no seams where they touch.
    """
    x0, y0, x1, y1 = np.broadcast_arrays(x0, y0, x1, y1)
    corners = np.stack([x0, y0, x1, y0, x1, y1, x0, y1, x0, y0], axis=-1).reshape(-1, 2)
    count = len(corners) // len(_RECTANGLE_CODES)
    return make_path(corners, np.tile(_RECTANGLE_CODES, count))


def make_band(inner: Floats, outer: Floats, share: float) -> Path:
    """Return the band between two polygons, or its first share as a pen would draw it."""
    inner_loop, outer_loop = (np.vstack([each, each[:1]]) @ _AS_COMPLEX for each in (inner, outer))
    distances = np.cumsum(np.abs(np.diff(outer_loop, prepend=outer_loop[0])))
    reached = np.minimum(distances, share * distances[-1])
    there = np.interp(reached, distances, outer_loop)
    back = np.interp(reached[::-1], distances, inner_loop)
    return make_polygons(np.concatenate([there, back]).view(float).reshape(1, -1, 2))


def make_rounded_rectangle(x: float, y: float, width: float, height: float, radius: float) -> Path:
    """Return a rectangle, from its lower left corner, whose corners are arcs of this radius."""
    left, right = x + radius, x + width - radius
    bottom, top = y + radius, y + height - radius
    centres = np.array([[(right, top)], [(left, top)], [(left, bottom)], [(right, bottom)]])
    corners = (radius * _QUARTER_CIRCLES + centres).reshape(-1, 2)
    return make_path(np.vstack([corners, corners[:1]]), _ROUNDED_RECTANGLE_CODES)


def make_hexagon(centre: Point, width: float, height: float, roundness: float) -> Path:
    """Return a hexagon with a corner at its top. `roundness` is the share of a side in each arc."""
    corners = np.multiply(HEX.polygon, (width, height / HEXAGON_HEIGHT)) + centre
    if not roundness:
        return make_polygons(corners[None])
    to_next = np.roll(corners, -1, axis=0) - corners
    # Each corner is a curve from a point before it, by way of the corner, to a point after it.
    before = corners - roundness * np.roll(to_next, 1, axis=0)
    curves = np.stack([before, corners, corners + roundness * to_next], axis=1).reshape(-1, 2)
    codes = [*6 * [Path.LINETO, Path.CURVE3, Path.CURVE3], Path.CLOSEPOLY]
    return make_path(np.vstack([curves, curves[:1]]), [Path.MOVETO, *codes[1:]])


def make_polygons(corners: Floats) -> Path:
    """Return one path of polygons, from an array with the axes (polygon, corner, x and y)."""
    count, sides, _ = corners.shape
    codes = np.array([Path.MOVETO, *(sides - 1) * [Path.LINETO], Path.CLOSEPOLY], np.uint8)
    closed = np.concatenate([corners, corners[:, :1]], axis=1)
    return make_path(closed.reshape(-1, 2), np.tile(codes, count))


def make_lines(starts: Floats, ends: Floats, thickness: float, overhang: float = 0.0) -> Path:
    """Return straight lines as one path to fill. Each runs `overhang` past both its ends."""
    along = (ends - starts) / np.maximum(np.hypot(*(ends - starts).T), 1e-9)[:, None]
    aside = along[:, ::-1] * (-thickness / 2, thickness / 2)
    starts, ends = starts - overhang * along, ends + overhang * along
    return make_polygons(np.stack([starts - aside, ends - aside, ends + aside, starts + aside], 1))


def make_arrow(tail: Point, tip: Point, width: float, halo: float = 0.0) -> Path:
    """Return the outline of an arrow whose shaft has this width, grown by `halo` all round."""
    length = math.dist(tail, tip)
    head_length = min(5 * width, 0.7 * length)
    head_start = length - head_length - halo
    half_shaft = width / 2 + halo
    half_head = 0.42 * head_length + 2 * halo
    # The arrow is built along the x axis, and then turned and moved into place.
    upper_side = [(-halo, half_shaft), (head_start, half_shaft), (head_start, half_head)]
    lower_side = [(x, -y) for x, y in reversed(upper_side)]
    outline = [*upper_side, (length + 2.5 * halo, 0), *lower_side, upper_side[0]]
    angle = math.atan2(tip[1] - tail[1], tip[0] - tail[0])
    vertices = Affine2D().rotate(angle).translate(*tail).transform(outline)
    return make_path(vertices, [Path.MOVETO, *6 * [Path.LINETO], Path.CLOSEPOLY])


def copy_to_points(shape: Path, points: Floats) -> Iterator[Path]:
    """Yield a copy of a shape at each point, in as few paths as Agg's rasteriser can take."""
    outline = np.asarray(shape.vertices) @ _AS_COMPLEX  # NumPy adds pairs slowly.
    size = len(shape)
    for first in range(0, len(points), _COPIES_AT_ONCE):
        batch = points[first : first + _COPIES_AT_ONCE]
        vertices = np.add.outer(batch @ _AS_COMPLEX, outline).view(float)
        yield make_path(vertices.reshape(-1, 2), _repeat_codes(shape)[: len(batch) * size])


@lru_cache(maxsize=1)
def _repeat_codes(shape: Path) -> NDArray[np.uint8]:
    return np.tile(np.asarray(shape.codes, np.uint8), _COPIES_AT_ONCE)


def join_paths(paths: Sequence[Path]) -> Path:
    vertices = [np.empty((0, 2)), *(np.asarray(path.vertices) for path in paths)]
    codes = [np.empty(0, np.uint8), *(np.asarray(path.codes) for path in paths)]
    return make_path(np.concatenate(vertices), np.concatenate(codes))


def move_path(path: Path, dx: float, dy: float) -> Path:
    return make_path(np.add(path.vertices, (dx, dy)), path.codes)


def bounds_of(path: Path) -> list[float]:
    """Return x0, y0, x1 and y1 of a path's vertices. `get_extents` would solve every curve."""
    xs_and_ys = np.array(np.transpose(path.vertices), order="C")
    return [*xs_and_ys.min(axis=1).tolist(), *xs_and_ys.max(axis=1).tolist()]
