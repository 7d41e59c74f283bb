"""Makes the camera of an automatic story: a few still *shots*, with a short move between each two.

A still shot has a whole number of pixels to a cell, and only the cells that change need be stored.
A camera that glides all the time changes every pixel, and makes a GIF ten times as large. For the
same reason, the grid is shown only in the first shot and the last.

`framing.py` calls `make_story_camera`.
"""

import math
from fractions import Fraction
from itertools import pairwise
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from lifegen.base.geometry import Box, bounding_box
from lifegen.plan.camera.cameras import KeyframeCamera, ease
from lifegen.plan.camera.fitting import FEWEST_CELLS, fit_in_focus
from lifegen.plan.camera.view import View, limits_around
from lifegen.plan.layout.panel import Layout
from lifegen.plan.layout.rect import Rect
from lifegen.plan.timing.timeline import Timeline

# A second of a view that is twice as wide as need be costs 1. The cheapest set of shots is chosen.
_COST_OF_A_MOVE = 2.5
_WEIGHT_OF_FIRST_FRAME = 4.0  # in seconds; the story is held there, and the seed must be large
_WEIGHT_OF_LAST_FRAME = 3.0
# In seconds:
_SHORTEST_SHOT = 1.2  # with its moves; the first may be shorter
_SHORTEST_MOVE = 0.3
_MOVE_PER_DOUBLING = 0.2
_LONGEST_MOVE = 1.0
_GRID_FADE = 0.08


class _Shot(NamedTuple):
    """Holds a still view, and the first frame whose cells it is made to show."""

    first_frame: int
    view: View


def make_story_camera(timeline: Timeline, boxes: dict[int, Box], layout: Layout) -> KeyframeCamera:
    """Return a camera that shows these boxes, which are given for some of the frames."""
    frames = list(boxes)
    starts = _choose_first_samples(boxes, float(timeline.fps), layout.focus)
    shots = []
    for first, end in pairwise([*starts, len(frames)]):
        shown = bounding_box(*(boxes[frame] for frame in frames[first:end]))
        assert shown
        shots.append(_Shot(frames[first], fit_in_focus(shown, layout).snapped()))
    keyframes = _list_keyframes(shots, boxes, timeline, layout.plot)
    times = tuple(frame / timeline.fps for frame in keyframes)
    return KeyframeCamera(times, tuple(keyframes.values()))


def _choose_first_samples(boxes: dict[int, Box], fps: float, plot: Rect) -> list[int]:
    """Return the index among the boxes at which each shot begins, by dynamic programming."""
    x, _, y, _ = boxes[0]
    edges = np.array([box.moved(-x, -y) for box in boxes.values()], float)
    times = np.array(list(boxes)) / fps
    weights = np.gradient(times)
    weights[[0, -1]] = _WEIGHT_OF_FIRST_FRAME, _WEIGHT_OF_LAST_FRAME
    needed = _measure_zooms(edges, plot)
    # For each n, the least cost of the first n samples, and where their shots then begin.
    best: list[tuple[float, list[int]]] = [(0.0, [])]
    for end in range(1, len(boxes) + 1):
        zooms = _measure_zooms(_join_from_each(edges[:end]), plot)
        # Row n is for a last shot that begins at sample n.
        costs = np.triu((zooms[:, None] - needed[:end]) ** 2) @ weights[:end]
        costs += [cost + _COST_OF_A_MOVE for cost, _ in best]
        is_too_short = times[end - 1] - times[:end] < _SHORTEST_SHOT
        costs[1:][is_too_short[1:]] = math.inf
        first = int(costs.argmin())
        best.append((costs[first], [*best[first][1], first]))
    return best[-1][1]


def _join_from_each(edges: NDArray[np.float64]) -> NDArray[np.float64]:
    """Return, for each row of x0, x1, y0 and y1, the box around that row and all the later ones."""
    outward = np.array([-1, 1, -1, 1])
    joined: NDArray[np.float64] = np.maximum.accumulate((edges * outward)[::-1])[::-1] * outward
    return joined


def _measure_zooms(edges: NDArray[np.float64], plot: Rect) -> NDArray[np.float64]:
    """Return the base 2 logarithm of the cells to a pixel that each box needs."""
    sizes = edges[:, 1::2] - edges[:, ::2] + FEWEST_CELLS
    zooms: NDArray[np.float64] = np.log2((sizes / [plot.width, plot.height]).max(axis=1))
    return zooms


def _list_keyframes(
    shots: list[_Shot], boxes: dict[int, Box], timeline: Timeline, plot: Rect
) -> dict[int, View]:
    """Return the views at the frames where moves and the grid's fades begin and end, in order."""
    keyframes = {0: shots[0].view}
    fade = max(1, round(_GRID_FADE * timeline.fps))
    arrival = 1  # The first frame is left as it is, with its grid.
    for before, after in pairwise(shots):
        move = _time_move(before, after, range(arrival, timeline.frames), boxes, timeline.fps, plot)
        if before is shots[0]:
            keyframes[max(0, move.start - fade)] = before.view
        keyframes.setdefault(move.start, before.view._replace(grid_share=0.0))
        arrival = move.stop
        keyframes[arrival] = after.view._replace(grid_share=0.0)
    if len(shots) > 1:
        keyframes[max(arrival, min(arrival + fade, timeline.frames - 1))] = shots[-1].view
    return keyframes


def _time_move(
    before: _Shot, after: _Shot, free: range, boxes: dict[int, Box], fps: Fraction, plot: Rect
) -> range:
    """Return the frames of a move, from the last of one shot up to the first of the next.

    It lies within the `free` frames, as late as it can without leaving any cells out of view.
    """
    doublings = abs(math.log2(after.view.scale / before.view.scale))
    seconds = min(_LONGEST_MOVE, _SHORTEST_MOVE + _MOVE_PER_DOUBLING * doublings)
    length = max(1, min(round(seconds * fps), len(free) - 1))
    latest = min(max(free.start, after.first_frame - 1), free.stop - 1 - length)
    starts = range(latest, max(free.start, latest - length) - 1, -1)
    nearby = {frame: box for frame, box in boxes.items() if abs(frame - latest) <= length + 1}

    def measure_loss(start: int) -> Fraction:
        shares = (min(1, max(0, frame - start) / length) for frame in nearby)
        views = (ease(before.view, after.view, Fraction(share)) for share in shares)
        losses = map(_measure_overhang, nearby.values(), views, len(nearby) * [plot])
        return sum(losses, Fraction(0))

    start = min(starts, key=measure_loss)
    return range(start, start + length)


def _measure_overhang(box: Box, view: View, plot: Rect) -> Fraction:
    """Return the most pixels by which a box, with a cell to spare, reaches out of a view."""
    shown = view.limits(plot)
    x0, x1, y0, y1 = limits_around(box.grown(1))
    return view.scale * max(Fraction(0), shown.x0 - x0, x1 - shown.x1, shown.y0 - y0, y1 - shown.y1)
