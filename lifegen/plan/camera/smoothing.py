"""Makes a smooth path for a camera that must keep a changing box in view.

A path is a centre and a zoom for each of a series of frames. The zoom is the logarithm of the cells
to a pixel, so a larger zoom is a wider view.
"""

from fractions import Fraction
from typing import Literal

import numpy as np
from numpy.lib.stride_tricks import sliding_window_view
from numpy.typing import NDArray

from lifegen.base.geometry import Box
from lifegen.plan.camera.camera import Camera
from lifegen.plan.camera.fitting import FEWEST_CELLS
from lifegen.plan.camera.view import View
from lifegen.plan.layout.panel import Layout
from lifegen.plan.layout.rect import Rect
from lifegen.plan.timing.timeline import Timeline

Series = NDArray[np.float64]  # Its first axis is time.

_GENTLE_RADIUS = 20  # frames; smoothing looks twice this far ahead and behind


def follow_gently(timeline: Timeline, boxes: dict[int, Box], layout: Layout) -> Camera:
    """Return the camera for `plot_range: follow`, which pans and zooms no faster than need be."""
    edges = _edges_of(boxes)
    radius = max(1, len(boxes) // max(14, timeline.frames // _GENTLE_RADIUS))
    middles = edges.mean(axis=2)
    centres = np.stack([_smooth(axis, radius, "odd") for axis in middles.T], axis=1)
    zooms = _smooth_from_above(_zoom_to_hold(edges, centres, layout.focus), radius)
    x, _, y, _ = boxes[0]
    path = {
        frame: View.centred(x + Fraction(dx), y + Fraction(dy), Fraction(scale), layout.plot)
        for frame, (dx, dy), scale in zip(boxes, centres, np.exp(-zooms), strict=True)
    }
    return Camera(timeline, path)


def _edges_of(boxes: dict[int, Box]) -> Series:
    """Return the boxes' edges by frame, axis and end, counted from the first box's corner."""
    # Far from the origin, floats would lose whole cells.
    x, _, y, _ = boxes[0]
    return np.array([box.moved(-x, -y) for box in boxes.values()], float).reshape(-1, 2, 2)


def _zoom_to_hold(edges: Series, centres: Series, plot: Rect) -> Series:
    """Return the least zoom at which a view with each centre holds its box, with a margin."""
    cells_needed = 2.2 * np.abs(edges - centres[:, :, None]).max(axis=2) + 4
    cells_per_pixel = (cells_needed / [plot.width, plot.height]).max(axis=1)
    closest = 2 * FEWEST_CELLS / max(plot.width, plot.height)
    zooms: Series = np.log(np.maximum(cells_per_pixel, closest))
    return zooms


def _smooth_from_above(zooms: Series, radius: int) -> Series:
    """Smooth zooms without ever making a view narrower than it was."""
    nearby = sliding_window_view(np.pad(zooms, 2 * radius, "edge"), 4 * radius + 1)
    return _smooth(nearby.max(axis=1), radius, "even")


def _smooth(track: Series, radius: int, mirror: Literal["even", "odd"]) -> Series:
    """Return a weighted mean over two radii each way, mirroring the track at its ends.

    An odd mirror keeps a steady drift steady.
    """
    weights = np.hanning(4 * radius + 3)[1:-1]
    extended = np.pad(track, 2 * radius, "reflect", reflect_type=mirror)
    return np.convolve(extended, weights / weights.sum(), "valid")
