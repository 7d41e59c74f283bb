"""Smooth paths for a camera that must keep a box in view in each frame."""

import numpy as np
from numpy.lib.stride_tricks import sliding_window_view
from numpy.typing import NDArray

from lifegen.base.geometry import Box
from lifegen.plan.camera import FEWEST_CELLS, Following
from lifegen.plan.layout import Rect
from lifegen.plan.timeline import Timeline

Track = NDArray[np.float64]

_EASING = 20  # frames; a following camera looks twice this far ahead and behind
_QUICK_EASING = 5
_FASTEST_ZOOM = 0.06  # a frame, as a logarithm
_PATIENCE = 25  # frames before an eager camera moves in again
_SHORTEST_REST = 48  # frames
_SETTLING = 14  # frames
_RESTING_ROOM = 1.25  # how much wider than need be a view may be, for the sake of a rest


def following(timeline: Timeline, boxes: dict[int, Box], plot: Rect) -> Following:
    """Pans and zooms no faster than need be."""
    x, _, y, _ = boxes[0]
    edges = _edges(boxes)
    radius = max(1, len(boxes) // max(14, timeline.frames // _EASING))
    centres = np.stack([_smoothed(axis, radius, "odd") for axis in edges.mean(axis=2).T], axis=1)
    zoom = _never_below(_zoom_for(edges, centres, plot), radius)
    times = np.array([frame / timeline.fps for frame in boxes], float)
    return Following((x, y), plot, times, (*centres.T, zoom))


def eager(timeline: Timeline, boxes: dict[int, Box], plot: Rect) -> Following:
    """Opens close on a seed, and keeps close."""
    x, _, y, _ = boxes[0]
    frames = np.arange(timeline.frames)
    sampled = _edges(boxes).reshape(-1, 4).T
    edges = np.stack([np.interp(frames, list(boxes), edge) for edge in sampled], 1).reshape(
        -1, 2, 2
    )
    # A close view has the most say in the aim, as a small error there is a large one on screen.
    weights = (np.ptp(edges, axis=2).max(axis=1) + FEWEST_CELLS) ** -2
    aims = [_smoothed(axis * weights, 2 * _QUICK_EASING, "even") for axis in edges.mean(axis=2).T]
    centres = np.stack(aims, axis=1) / _smoothed(weights, 2 * _QUICK_EASING, "even")[:, None]
    needed = np.pad(_zoom_for(edges, centres, plot), (_PATIENCE, 0), "edge")
    zoom = sliding_window_view(needed, _PATIENCE + 1).max(axis=1)
    slope = _FASTEST_ZOOM * frames
    zoom = np.maximum.accumulate(zoom + slope) - slope
    zoom = np.maximum.accumulate((zoom - slope)[::-1])[::-1] + slope
    zoom = _never_below(zoom, _QUICK_EASING // 2)
    _add_rests(centres, zoom, plot)
    zoom = _without_dips(zoom)
    return Following((x, y), plot, frames / float(timeline.fps), (*centres.T, zoom))


def _add_rests(centres: Track, zoom: Track, plot: Rect) -> None:
    """Hold still wherever one view would nearly do. That is calmer, and makes far smaller files."""
    size = np.array([plot.width, plot.height])
    end = len(zoom)
    while end >= _SHORTEST_REST:
        # The view around those of the last frame, of the last two, and so on.
        halves = np.exp(zoom[:end, None]) * size / 2
        lows = np.minimum.accumulate((centres[:end] - halves)[::-1])
        highs = np.maximum.accumulate((centres[:end] + halves)[::-1])
        widest = ((highs - lows) / size).max(axis=1)
        closest = np.exp(np.minimum.accumulate(zoom[:end][::-1]))
        length = int(np.count_nonzero(widest <= _RESTING_ROOM * closest))
        if length < _SHORTEST_REST:
            end -= _QUICK_EASING
            continue
        rest = slice(end - length, end)
        centre = (lows + highs)[length - 1] / 2
        scale = widest[length - 1]
        loose = _looseness(rest, len(zoom))
        centres[rest] = centre + loose[:, None] * (centres[rest] - centre)
        zoom[rest] = np.log(scale + loose * (np.exp(zoom[rest]) - scale))
        end -= length


def _without_dips(zoom: Track) -> Track:
    """It is not worth moving in only to draw back at once."""
    zoom = np.pad(zoom, 2 * _SETTLING, "edge")
    for extreme in (np.max, np.min):
        nearby = sliding_window_view(zoom, 2 * _SETTLING + 1)
        zoom = extreme(nearby, axis=1)
    return zoom


def _looseness(rest: slice, frames: int) -> Track:
    """From 1 at an end of a rest that meets a movement, to 0 once the camera has stopped."""
    within = np.arange(rest.start, rest.stop)
    since = within - rest.start if rest.start else np.inf
    until = rest.stop - 1 - within if rest.stop < frames else np.full(len(within), np.inf)
    settled = np.clip(np.minimum(since, until) / _SETTLING, 0, 1)
    loose: Track = 1 - settled**2 * (3 - 2 * settled)
    return loose


def _edges(boxes: dict[int, Box]) -> Track:
    """By frame, axis and end, counted from the first box's corner."""
    x, _, y, _ = boxes[0]
    return np.array([box.moved(-x, -y) for box in boxes.values()], float).reshape(-1, 2, 2)


def _zoom_for(edges: Track, centres: Track, plot: Rect) -> Track:
    """The logarithm of the cells to a pixel."""
    needed = 2.2 * np.abs(edges - centres[:, :, None]).max(axis=2) + 4
    cells_per_pixel = (needed / [plot.width, plot.height]).max(axis=1)
    zoom: Track = np.log(
        np.maximum(cells_per_pixel, 2 * FEWEST_CELLS / max(plot.width, plot.height))
    )
    return zoom


def _never_below(zoom: Track, radius: int) -> Track:
    """Smoothing the greatest need nearby never dips below the need of the moment."""
    nearby = sliding_window_view(np.pad(zoom, 2 * radius, "edge"), 4 * radius + 1)
    return _smoothed(nearby.max(axis=1), radius, "even")


def _smoothed(track: Track, radius: int, mirror: str) -> Track:
    """A weighted mean over ±2 radii. An odd mirror at the ends keeps a steady drift steady."""
    weights = np.hanning(4 * radius + 3)[1:-1]
    extended = np.pad(track, 2 * radius, "reflect", reflect_type=mirror)  # type: ignore[call-overload]
    return np.convolve(extended, weights / weights.sum(), "valid")
