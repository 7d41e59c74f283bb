"""Makes smooth paths for a camera that must keep a changing box in view.

A path is a centre and a zoom for each of a series of frames. The zoom is the logarithm of the cells
to a pixel, so a larger zoom is a wider view.

`framing.py` calls one of the two `follow_` functions.
"""

from typing import Literal

import numpy as np
from numpy.lib.stride_tricks import sliding_window_view
from numpy.typing import NDArray

from lifegen.base.geometry import Box
from lifegen.plan.camera.cameras import PathCamera
from lifegen.plan.camera.fitting import FEWEST_CELLS
from lifegen.plan.layout.rect import Rect
from lifegen.plan.timing.timeline import Timeline

Track = NDArray[np.float64]  # Its first axis is time.

# In frames:
_GENTLE_RADIUS = 20  # Smoothing looks twice its radius ahead and behind.
_CLOSE_RADIUS = 5
_WAIT_BEFORE_MOVING_IN = 25
_SHORTEST_REST = 48
_SETTLING_TIME = 14

_FASTEST_ZOOM = 0.06  # a frame
_ROOM_FOR_A_REST = 1.25  # how much wider than need be a view may be, so as to hold still


def follow_gently(timeline: Timeline, boxes: dict[int, Box], plot: Rect) -> PathCamera:
    """Return the camera for `plot_range: follow`, which pans and zooms no faster than need be."""
    edges = _edges_of(boxes)
    radius = max(1, len(boxes) // max(14, timeline.frames // _GENTLE_RADIUS))
    middles = edges.mean(axis=2)
    centres = np.stack([_smooth(axis, radius, "odd") for axis in middles.T], axis=1)
    zooms = _smooth_from_above(_zoom_to_hold(edges, centres, plot), radius)
    times = np.array([frame / timeline.fps for frame in boxes], float)
    return PathCamera((boxes[0].x0, boxes[0].y0), plot, times, centres, zooms)


def follow_closely(timeline: Timeline, boxes: dict[int, Box], plot: Rect) -> PathCamera:
    """Return the camera for an automatic story, which opens close on a seed and keeps close."""
    frames = np.arange(timeline.frames)
    sampled = _edges_of(boxes).reshape(-1, 4)
    in_every_frame = [np.interp(frames, list(boxes), edge) for edge in sampled.T]
    edges = np.stack(in_every_frame, axis=1).reshape(-1, 2, 2)
    centres = _aim_at(edges)
    zooms = _delay_moving_in(_zoom_to_hold(edges, centres, plot))
    zooms = _limit_zoom_speed(zooms)
    zooms = _smooth_from_above(zooms, _CLOSE_RADIUS // 2)
    _add_rests(centres, zooms, plot)
    zooms = _remove_dips(zooms)
    times = frames / float(timeline.fps)
    return PathCamera((boxes[0].x0, boxes[0].y0), plot, times, centres, zooms)


def _edges_of(boxes: dict[int, Box]) -> Track:
    """Return the boxes' edges by frame, axis and end, counted from the first box's corner."""
    x, _, y, _ = boxes[0]
    return np.array([box.moved(-x, -y) for box in boxes.values()], float).reshape(-1, 2, 2)


def _aim_at(edges: Track) -> Track:
    """Return smoothed centres. Close views count most, as errors in them are large on screen."""
    weights = (np.ptp(edges, axis=2).max(axis=1) + FEWEST_CELLS) ** -2
    sums = [_smooth(axis * weights, 2 * _CLOSE_RADIUS, "even") for axis in edges.mean(axis=2).T]
    centres: Track = np.stack(sums, axis=1) / _smooth(weights, 2 * _CLOSE_RADIUS, "even")[:, None]
    return centres


def _zoom_to_hold(edges: Track, centres: Track, plot: Rect) -> Track:
    """Return the least zoom at which a view with each centre holds its box, with a margin."""
    cells_needed = 2.2 * np.abs(edges - centres[:, :, None]).max(axis=2) + 4
    cells_per_pixel = (cells_needed / [plot.width, plot.height]).max(axis=1)
    closest = 2 * FEWEST_CELLS / max(plot.width, plot.height)
    zooms: Track = np.log(np.maximum(cells_per_pixel, closest))
    return zooms


def _delay_moving_in(zooms: Track) -> Track:
    """Keep each view as wide as any of those in the last second or so."""
    padded = np.pad(zooms, (_WAIT_BEFORE_MOVING_IN, 0), "edge")
    widest: Track = sliding_window_view(padded, _WAIT_BEFORE_MOVING_IN + 1).max(axis=1)
    return widest


def _limit_zoom_speed(zooms: Track) -> Track:
    """Widen views as little as possible so that the zoom never changes too fast."""
    slope = _FASTEST_ZOOM * np.arange(len(zooms))
    slow_to_move_in = np.maximum.accumulate(zooms + slope) - slope
    early_to_draw_back: Track = np.maximum.accumulate((slow_to_move_in - slope)[::-1])[::-1] + slope
    return early_to_draw_back


def _add_rests(centres: Track, zooms: Track, plot: Rect) -> None:
    """Change a path so that it holds still wherever one view would nearly do.

    That is calmer to watch, and makes far smaller files. The search goes from the end backwards.
    """
    size = np.array([plot.width, plot.height])
    end = len(zooms)
    while end >= _SHORTEST_REST:
        # Row n describes the one view that holds those of the n + 1 frames before `end`.
        halves = np.exp(zooms[:end, None]) * size / 2
        lows = np.minimum.accumulate((centres[:end] - halves)[::-1])
        highs = np.maximum.accumulate((centres[:end] + halves)[::-1])
        widest = ((highs - lows) / size).max(axis=1)
        closest = np.exp(np.minimum.accumulate(zooms[:end][::-1]))
        length = int(np.count_nonzero(widest <= _ROOM_FOR_A_REST * closest))
        if length < _SHORTEST_REST:
            end -= _CLOSE_RADIUS
            continue
        rest = slice(end - length, end)
        centre = (lows + highs)[length - 1] / 2
        cells_per_pixel = widest[length - 1]
        motion = _share_of_motion(rest, len(zooms))
        centres[rest] = centre + motion[:, None] * (centres[rest] - centre)
        zooms[rest] = np.log(cells_per_pixel + motion * (np.exp(zooms[rest]) - cells_per_pixel))
        end -= length


def _share_of_motion(rest: slice, frames: int) -> Track:
    """Return how much of the old path each frame of a rest keeps.

    That is 1 where the rest meets a movement, and eases to 0 as the camera stops.
    """
    within = np.arange(rest.start, rest.stop)
    never = np.full(len(within), np.inf)
    since_movement = within - rest.start if rest.start else never
    until_movement = rest.stop - 1 - within if rest.stop < frames else never
    settled = np.clip(np.minimum(since_movement, until_movement) / _SETTLING_TIME, 0, 1)
    motion: Track = 1 - settled**2 * (3 - 2 * settled)
    return motion


def _remove_dips(zooms: Track) -> Track:
    """Stop the camera from moving in only to draw back at once."""
    width = 2 * _SETTLING_TIME + 1
    widest_nearby = sliding_window_view(np.pad(zooms, width - 1, "edge"), width).max(axis=1)
    filled: Track = sliding_window_view(widest_nearby, width).min(axis=1)
    return filled


def _smooth_from_above(zooms: Track, radius: int) -> Track:
    """Smooth zooms without ever making a view narrower than it was."""
    nearby = sliding_window_view(np.pad(zooms, 2 * radius, "edge"), 4 * radius + 1)
    return _smooth(nearby.max(axis=1), radius, "even")


def _smooth(track: Track, radius: int, mirror: Literal["even", "odd"]) -> Track:
    """Return a weighted mean over two radii each way, mirroring the track at its ends.

    An odd mirror keeps a steady drift steady.
    """
    weights = np.hanning(4 * radius + 3)[1:-1]
    extended = np.pad(track, 2 * radius, "reflect", reflect_type=mirror)
    return np.convolve(extended, weights / weights.sum(), "valid")
