"""Makes a camera that keeps a changing box in view, either in still shots or on a smooth path.

The input is the box around the colony's action at some of the frames, which are the *samples*.

A *story* is a run that does not loop, and whose length and view lifegen has chosen. It gets a few
still *shots*, with a short move between each two. A camera that glides all the time changes every
pixel, and makes a GIF ten times as large. For the same reason, the grid is shown only in the first
shot and the last.

`plot_range: follow` gets the smooth path. That is a centre and a *zoom* for each sample. The zoom
is the logarithm of the cells to a pixel, so a larger zoom is a wider view.
"""

import math
from fractions import Fraction
from functools import reduce
from itertools import pairwise
from typing import Literal, NamedTuple

import numpy as np
from numpy.lib.stride_tricks import sliding_window_view
from numpy.typing import NDArray

from lifegen.base.geometry import Box
from lifegen.plan.camera.camera import Camera, ease
from lifegen.plan.camera.view import FEWEST_CELLS, View, fit_in_focus
from lifegen.plan.layout.metrics import Rect
from lifegen.plan.layout.panel import Layout
from lifegen.plan.timing.timeline import Timeline

# The set of shots with the least cost is chosen. Each second of a view that is wider than the
# colony needs has a cost: 1 if it is twice as wide, 4 if it is four times as wide, and so on.
_COST_OF_A_MOVE = 2.5
_WEIGHT_OF_FIRST_FRAME = 4.0  # in seconds; it is held, and its few cells must look large
_WEIGHT_OF_LAST_FRAME = 3.0
# In seconds:
_SHORTEST_SHOT = 1.2  # with its moves; the first may be shorter
_SHORTEST_MOVE = 0.5
_MOVE_PER_DOUBLING = 0.45
_LONGEST_MOVE = 2.0
_GRID_FADE = 0.08

_MOST_WIDENINGS = 12
_WIDENING_DIVISOR = 16  # Each widening adds this part of a box's side all round.
_SPARE_CELLS = 1
_OUTWARD = np.array([-1, 1, -1, 1])  # the direction of x0, x1, y0 and y1 from a box's middle
_Samples = NDArray[np.float64]  # Its first axis is time.

# For the smooth path, in seconds:
_LONGEST_LULL = 1.6  # The camera does not move in on a colony that is soon as large again.
_PAN_RADIUS = 0.5  # Smoothing looks twice this far ahead and behind.
_ZOOM_RADIUS = 0.3
_FASTEST_ZOOM_OUT = math.log(1.7)  # in a second
_FASTEST_ZOOM_IN = math.log(1.4)
_MARGIN = 1.06  # the view's side over the colony's


class _Shot(NamedTuple):
    """Holds the cells that a still view shows, and the first frame that it is made for."""

    first_frame: int
    box: Box
    view: View


class _Move(NamedTuple):
    """Holds the frames at which a move leaves one shot and arrives at the next."""

    departure: int
    arrival: int
    loses_cells: bool  # whether any are out of view on the way


def make_story_camera(timeline: Timeline, boxes: dict[int, Box], layout: Layout) -> Camera:
    """Return a camera that keeps the action in view. `boxes` is by frame, in order from frame 0."""
    shots = _choose_shots(boxes, float(timeline.fps), layout)
    moves = _time_moves(shots, boxes, timeline, layout)
    for _ in range(_MOST_WIDENINGS):
        losing = [index for index, move in enumerate(moves) if move.loses_cells]
        if not losing:
            break
        # The colony outruns the camera, so the closer of the two shots gives way.
        for index in {_find_closer_shot(shots, move) for move in losing}:
            shots[index] = _widen(shots[index], layout)
        moves = _time_moves(shots, boxes, timeline, layout)
    keyframes = _list_keyframes(shots, moves, timeline)
    return Camera.through_keyframes(timeline, list(keyframes.items()))


def _make_shot(first_frame: int, box: Box, layout: Layout) -> _Shot:
    return _Shot(first_frame, box, fit_in_focus(box, layout).snapped())


def _find_closer_shot(shots: list[_Shot], move: int) -> int:
    """Return the index of the shot, at either end of a move, that has more pixels to a cell."""
    before, after = move, move + 1
    return after if shots[after].view.scale > shots[before].view.scale else before


def _widen(shot: _Shot, layout: Layout) -> _Shot:
    margin = 1 + shot.box.side // _WIDENING_DIVISOR
    return _make_shot(shot.first_frame, shot.box.grown(margin), layout)


def _choose_shots(boxes: dict[int, Box], fps: float, layout: Layout) -> list[_Shot]:
    frames = list(boxes)
    shots = []
    for first, end in pairwise([*_choose_shot_starts(boxes, fps, layout.focus), len(frames)]):
        shown = reduce(Box.union, (boxes[frame] for frame in frames[first:end]))
        shots.append(_make_shot(frames[first], shown, layout))
    return shots


def _choose_shot_starts(boxes: dict[int, Box], fps: float, focus: Rect) -> list[int]:
    """Return the index of the sample at which each shot begins, by dynamic programming.

    `focus` is the part of the plot that no text covers.
    """
    edges = _edges_of(boxes)
    times = np.array(list(boxes)) / fps
    weights = np.gradient(times)  # the seconds that each sample stands for
    weights[[0, -1]] = _WEIGHT_OF_FIRST_FRAME, _WEIGHT_OF_LAST_FRAME
    needed = _measure_spans(edges, focus)
    # For each n, the least cost of the first n samples, and where their shots then begin.
    best: list[tuple[float, list[int]]] = [(0.0, [])]
    for end in range(1, len(boxes) + 1):
        shown = _measure_spans(_join_from_each(edges[:end]), focus)
        # Row n is for a last shot that begins at sample n, and column m is for sample m. That shot
        # shows only the samples from n on, which are the upper triangle.
        waste = np.triu((shown[:, None] - needed[:end]) ** 2)
        costs = waste @ weights[:end]
        costs += [cost + _COST_OF_A_MOVE for cost, _ in best]
        is_too_short = times[end - 1] - times[:end] < _SHORTEST_SHOT
        costs[1:][is_too_short[1:]] = math.inf
        first = int(costs.argmin())
        best.append((costs[first], [*best[first][1], first]))
    return best[-1][1]


def _join_from_each(edges: _Samples) -> _Samples:
    """Return, for each row of x0, x1, y0 and y1, the box around that row and all the later ones."""
    joined: _Samples = np.maximum.accumulate((edges * _OUTWARD)[::-1])[::-1] * _OUTWARD
    return joined


def _measure_spans(edges: _Samples, focus: Rect) -> _Samples:
    """Return the base 2 logarithm of the cells to a pixel that each box needs."""
    sizes = edges[:, 1::2] - edges[:, ::2] + FEWEST_CELLS  # No view is closer than that.
    spans: _Samples = np.log2((sizes / [focus.width, focus.height]).max(axis=1))
    return spans


def _list_keyframes(shots: list[_Shot], moves: list[_Move], timeline: Timeline) -> dict[int, View]:
    """Return the views at the frames where moves and the grid's fades begin and end, in order.

    A view's `grid_share` is how strongly the grid is drawn, from 0 to 1.
    """
    keyframes = {0: shots[0].view}
    if not moves:
        return keyframes
    fade = max(1, round(_GRID_FADE * timeline.fps))
    keyframes[max(0, moves[0].departure - fade)] = shots[0].view
    for (before, after), move in zip(pairwise(shots), moves, strict=True):
        keyframes[move.departure] = before.view._replace(grid_share=0.0)
        keyframes[move.arrival] = after.view._replace(grid_share=0.0)
    arrival = moves[-1].arrival
    keyframes[max(arrival, min(arrival + fade, timeline.frames - 1))] = shots[-1].view
    return keyframes


def _time_moves(
    shots: list[_Shot], boxes: dict[int, Box], timeline: Timeline, layout: Layout
) -> list[_Move]:
    moves: list[_Move] = []
    for before, after in pairwise(shots):
        # The first frame is left as it is, with its grid.
        free = range(moves[-1].arrival if moves else 1, timeline.frames)
        moves.append(_time_move(before, after, free, boxes, timeline.fps, layout))
    return moves


def _time_move(
    before: _Shot, after: _Shot, free: range, boxes: dict[int, Box], fps: Fraction, layout: Layout
) -> _Move:
    """Return a move within the `free` frames, as late as can be without losing sight of cells."""
    doublings = abs(math.log2(after.view.scale / before.view.scale))
    seconds = min(_LONGEST_MOVE, max(_SHORTEST_MOVE, _MOVE_PER_DOUBLING * doublings))
    length = max(1, min(math.ceil(seconds * fps), len(free) - 1))
    latest = max(free.start, min(after.first_frame - 1, free.stop - 1 - length))
    earliest = max(free.start, latest - length)
    views = [ease(before.view, after.view, Fraction(step, length)) for step in range(length + 1)]
    focus = layout.focus
    views = [view.reframed(layout.plot, focus) for view in views]
    limits = np.array(
        [view.moved(-before.box.x0, -before.box.y0).limits(focus) for view in views], float
    )
    frames = [frame for frame in boxes if before.first_frame <= frame <= latest + length]
    edges = np.array(
        [boxes[frame].moved(-before.box.x0, -before.box.y0) for frame in frames], float
    )

    def measure_loss(departure: int) -> float:
        """Return by how many cells, summed over the frames, the colony comes too near an edge."""
        shown = limits[np.clip(np.subtract(frames, departure), 0, length)]
        overhangs = (edges - shown) * _OUTWARD + _SPARE_CELLS
        return float(overhangs.max(axis=1).clip(min=0).sum())

    # Of equal losses, `min` takes the first, which here is the latest.
    departure = min(range(latest, earliest - 1, -1), key=measure_loss)
    return _Move(departure, departure + length, loses_cells=measure_loss(departure) > 0)


def follow_gently(timeline: Timeline, boxes: dict[int, Box], layout: Layout) -> Camera:
    """Return the camera for `plot_range: follow`, which pans and zooms no faster than need be."""
    times = np.array(list(boxes)) / float(timeline.fps)
    interval = max(times[-1], 1 / float(timeline.fps)) / max(1, len(times) - 1)
    lull, pan, zoom = (
        max(1, round(seconds / interval))
        for seconds in (_LONGEST_LULL / 2, _PAN_RADIUS, _ZOOM_RADIUS)
    )
    outward = _OUTWARD.reshape(2, 2)
    edges = _fill_dips(_edges_of(boxes).reshape(-1, 2, 2) * outward, lull) * outward
    centres = np.stack([_smooth(axis, pan, "odd") for axis in edges.mean(axis=2).T], axis=1)
    focus = layout.focus
    needed = _fill_dips(_zoom_to_hold(edges, centres, focus), lull)
    zooms = _smooth_from_above(_limit_speed(needed, times), zoom)
    x, _, y, _ = boxes[0]
    views = (
        View.centred(x + Fraction(dx), y + Fraction(dy), Fraction(scale), focus)
        for (dx, dy), scale in zip(centres, np.exp(-zooms), strict=True)
    )
    path = (view.reframed(focus, layout.plot) for view in views)
    return Camera(timeline, dict(zip(boxes, path, strict=True)))


def _edges_of(boxes: dict[int, Box]) -> _Samples:
    """Return a row of x0, x1, y0 and y1 for each box, counted from the first box's corner."""
    # Far from the origin, floats would lose whole cells.
    x, _, y, _ = boxes[0]
    return np.array([box.moved(-x, -y) for box in boxes.values()], float)


def _zoom_to_hold(edges: _Samples, centres: _Samples, plot: Rect) -> _Samples:
    """Return the least zoom at which a view with each centre holds its box, with a margin."""
    cells_needed = 2 * _MARGIN * np.abs(edges - centres[:, :, None]).max(axis=2) + 2
    cells_per_pixel = (cells_needed / [plot.width, plot.height]).max(axis=1)
    closest = 2 * FEWEST_CELLS / max(plot.width, plot.height)
    zooms: _Samples = np.log(np.maximum(cells_per_pixel, closest))
    return zooms


def _fill_dips(track: _Samples, radius: int) -> _Samples:
    """Level the dips in a track that are under two radii long. A steady rise or fall is kept."""
    padding = [(2 * radius, 2 * radius)] + (track.ndim - 1) * [(0, 0)]
    window = 2 * radius + 1
    peaks = sliding_window_view(np.pad(track, padding, "edge"), window, axis=0).max(axis=-1)
    filled: _Samples = sliding_window_view(peaks, window, axis=0).min(axis=-1)
    return filled


def _limit_speed(zooms: _Samples, times: _Samples) -> _Samples:
    """Return the least zooms, no less than these, that never change too fast."""
    ahead = times - times[:, None]
    slack = np.maximum(_FASTEST_ZOOM_OUT * ahead, -_FASTEST_ZOOM_IN * ahead)
    limited: _Samples = (zooms - slack).max(axis=1)
    return limited


def _smooth_from_above(zooms: _Samples, radius: int) -> _Samples:
    """Smooth zooms without ever making a view narrower than it was."""
    smoothed = _smooth(zooms, radius, "even")
    shortfall = np.pad((zooms - smoothed).clip(min=0), 2 * radius, "edge")
    return smoothed + _smooth(
        sliding_window_view(shortfall, 4 * radius + 1).max(axis=1), radius, "even"
    )


def _smooth(track: _Samples, radius: int, mirror: Literal["even", "odd"]) -> _Samples:
    """Return a weighted mean over two radii each way, mirroring the track at its ends.

    An odd mirror keeps a steady drift steady.
    """
    weights = np.hanning(4 * radius + 3)[1:-1]
    extended = np.pad(track, 2 * radius, "reflect", reflect_type=mirror)
    return np.convolve(extended, weights / weights.sum(), "valid")
