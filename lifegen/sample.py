"""Reads what each frame of a plan shows from its sources, as grids of numbers without colour.

A `Frame` has a `Raster` for each panel. A raster is never much larger than the plot, however large
the colony. Zoomed in, its grids have an entry for each cell. Zoomed out, they have one for each
square block of cells.
"""

from collections import deque
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass, replace
from functools import lru_cache
from itertools import islice
from typing import NamedTuple, TypeAlias

import numpy as np
from numpy.typing import NDArray

from lifegen.analysis.census import SURROUNDINGS, take_census
from lifegen.analysis.species import Sighting
from lifegen.base.geometry import Box, Counts, Window
from lifegen.boards.blocks import align_with_first_row
from lifegen.plan.annotations.model import Annotations, ShownOverlay, drop_fading
from lifegen.plan.camera.view import View
from lifegen.plan.model import Panel, Plan
from lifegen.plan.sources.base import FrameSource, Reader, Snapshot, Values
from lifegen.plan.sources.boards import BoardSource
from lifegen.rules.transitions import States

_SMALLEST_NUMBERED_CELL = 8  # pixels
_SMALLEST_NAMED_CELL = 2
_NO_ANNOTATIONS = Annotations()
Ages: TypeAlias = NDArray[np.uint8]  # generations since a change, up to the tracker's depth
_MOST_FRAMES_TO_SKIP = 6  # When the preview drops a few frames, reading on is quicker than seeking.


@dataclass(frozen=True, eq=False)
class Raster:
    """Holds what one panel shows in one frame. Frames in which nothing changes share a raster.

    Each grid has an entry for each block of `window`, lowest row first. Apart from `counts`, a grid
    is there only if the style needs it.
    """

    generation: int
    population: int  # 0 unless the panel `counts_population`
    view: View
    window: Window
    counts: Counts  # the live cells in the block
    ages: Ages | None  # the generations since it last changed
    states: States | None  # its commonest state, if there are more than two
    values: Values | None  # its mean value, if the cells have values in place of states
    part_colours: States | None  # its commonest index into the source's `part_colours`
    history: States | None  # its commonest LifeHistory state
    periods: States | None  # its commonest state in the panel's `period_tints`
    neighbours: NDArray[np.int32] | None  # for `style.numbers`
    objects: Sequence[Sighting]  # for `style.names`
    next: "Raster | None" = None  # the same view a generation later
    tween: float = 0.0  # how far the cells have turned into those of `next`, from 0 to 1
    annotations: Annotations = _NO_ANNOTATIONS


class RasterRequest(NamedTuple):
    """Says which generation to read, and for which view."""

    generation: int
    view: View
    window: Window
    tween: float = 0.0


class PanelSampler:
    """Reads one panel's rasters. Any order of requests works, but forward is quickest."""

    def __init__(self, panel: Panel) -> None:
        self._has_boards = isinstance(panel.source, BoardSource)
        self._now = _GenerationSampler(panel)
        self._next = _GenerationSampler(panel) if panel.needs_next_generation else None

    def sample(self, requests: Sequence[RasterRequest]) -> Raster:
        """Return the raster of the first request.

        The others are those that will follow within the reach of the style's ages and trails. Their
        windows are watched from now on, so that the generations need not be run twice.
        """
        if self._has_boards:
            requests = [
                each._replace(window=align_with_first_row(each.window)) for each in requests
            ]
        raster = self._now.sample(requests)
        if not self._next:
            return raster
        later = [request._replace(generation=request.generation + 1) for request in requests]
        return replace(raster, next=self._next.sample(later), tween=requests[0].tween)

    def forget_ages(self) -> None:
        """Start the ages afresh. Call this before asking for a window that was not announced."""
        self._now.ages.forget()
        if self._next:
            self._next.ages.forget()


class _GenerationSampler:
    """Reads the grids of single generations, with a reader for each source that the style needs."""

    def __init__(self, panel: Panel) -> None:
        source = panel.source
        last = panel.timeline.last
        self._style = panel.style
        self._period_tints = panel.period_tints
        self._counts_population = panel.counts_population
        self._read = source.open_reader(last)
        self._read_colours = _open_if_any(source.with_part_colours(), last)
        history = source.with_history() if panel.style.history else None
        self._read_history = _open_if_any(history, last)
        self.ages = _AgeTracker(panel.style.lookback)

    def sample(self, requests: Sequence[RasterRequest]) -> Raster:
        generation, view, window, _ = requests[0]
        style = self._style
        counts, ages = self._track_ages(requests) if self.ages.depth else (None, None)
        snapshot = self._read(generation)
        is_numbered = style.numbers != "none" and view.scale >= _SMALLEST_NUMBERED_CELL
        return Raster(
            generation=generation,
            population=snapshot.population if self._counts_population else 0,
            view=view,
            window=window,
            counts=snapshot.count(window) if counts is None else counts,
            ages=ages,
            states=snapshot.states(window),
            values=snapshot.values(window),
            part_colours=_states_from(self._read_colours, generation, window),
            history=_states_from(self._read_history, generation, window),
            periods=self._period_tints.cells.states_in(window) if self._period_tints else None,
            neighbours=snapshot.neighbour_counts(window.cells) if is_numbered else None,
            objects=_find_objects_in_view(snapshot, view, window) if style.names else (),
        )

    def _track_ages(self, requests: Sequence[RasterRequest]) -> tuple[Counts, Ages]:
        """Skip to as far back as ages reach, and watch each generation from there to the first."""
        tracker = self.ages
        wanted = requests[0].generation
        if wanted < tracker.generation:
            tracker.forget()
        for generation in range(max(tracker.generation + 1, wanted - tracker.depth), wanted + 1):
            reach = generation + tracker.depth
            windows = [request.window for request in requests if request.generation <= reach]
            tracker.observe(self._read(generation), generation, windows)
        return tracker.recall(requests[0].window)


def _find_objects_in_view(snapshot: Snapshot, view: View, window: Window) -> Sequence[Sighting]:
    """Return the objects in and around a view, unless they are too small to name."""
    if view.scale < _SMALLEST_NAMED_CELL:
        return ()
    colony = snapshot.colony_within(window.cells.grown(SURROUNDINGS))
    return take_census(colony, is_quick=True) if colony else ()


def _open_if_any(source: FrameSource | None, last_generation: int) -> Reader | None:
    return source.open_reader(last_generation) if source else None


def _states_from(read: Reader | None, generation: int, window: Window) -> States | None:
    return read(generation).states(window) if read else None


class _WatchedWindow(NamedTuple):
    """Holds the latest grids of one window."""

    window: Window
    counts: Counts
    compared: Counts  # the grid in which a change shows: the states, or else the counts
    ages: Ages


class _AgeTracker:
    """Compares each generation with the one before, in the windows that coming frames will show.

    It needs only a snapshot's grids, so no engine has to keep a history. Zoomed out it compares
    blocks, and a block has changed if its count has. Ages stop growing at `depth`.
    """

    def __init__(self, depth: int) -> None:
        self.depth = depth
        self.forget()

    def forget(self) -> None:
        self.generation = -1  # the last one observed
        self._watched: list[_WatchedWindow] = []

    def observe(self, snapshot: Snapshot, generation: int, windows: Iterable[Window]) -> None:
        """Update the ages in these windows, by comparing a generation with the one before it.

        Where there is nothing to compare with, because a generation was skipped or the place was
        not being watched, cells get the greatest age.
        """
        if generation != self.generation + 1:
            self.forget()
        self.generation = generation
        self._watched = [self._watch(snapshot, window) for window in _merge_windows(windows)]

    def _watch(self, snapshot: Snapshot, window: Window) -> _WatchedWindow:
        counts = snapshot.count(window)
        is_zoomed_out = window.shift > 0  # Then only the counts are compared.
        states = None if is_zoomed_out else snapshot.states(window)
        compared = counts if states is None else states
        ages = np.full(counts.shape, self.depth, np.uint8)
        if self.generation == 0:
            ages[counts > 0] = 0
        for old in self._watched:
            if shared := _overlap(window, old.window):
                here = _slices_of(window, shared)
                there = _slices_of(old.window, shared)
                is_unchanged = compared[here] == old.compared[there]
                # Multiplying by False resets an age to 0, and is faster than `np.where`.
                new_ages = (old.ages[there] + 1) * is_unchanged
                np.minimum(ages[here], new_ages, out=ages[here])
        return _WatchedWindow(window, counts, compared, ages)

    def recall(self, window: Window) -> tuple[Counts, Ages]:
        """Return the counts and the ages in a window that was among those last observed."""
        whole = next(w for w in self._watched if _overlap(w.window, window) == window.blocks)
        part = _slices_of(whole.window, window.blocks)
        return whole.counts[part], whole.ages[part]


def _merge_windows(windows: Iterable[Window]) -> list[Window]:
    """Join windows that lie close together, as a moving camera's mostly do."""
    merged: list[Window] = []
    for window in dict.fromkeys(windows):
        if merged and merged[-1].shift == window.shift:
            both = merged[-1].blocks.union(window.blocks)
            if both.width * both.height <= 3 * window.blocks.width * window.blocks.height:
                merged[-1] = window._replace(blocks=both)
                continue
        merged.append(window)
    return merged


def _overlap(first: Window, second: Window) -> Box | None:
    """Return the blocks that two windows share. Windows with blocks of other sizes share none."""
    a, b = first.blocks, second.blocks
    shared = Box(max(a.x0, b.x0), min(a.x1, b.x1), max(a.y0, b.y0), min(a.y1, b.y1))
    return shared if first.shift == second.shift and min(shared.width, shared.height) > 0 else None


def _slices_of(window: Window, blocks: Box) -> tuple[slice, slice]:
    """Return the rows and columns of a window's grids that hold some of its blocks."""
    x0, x1, y0, y1 = blocks.moved(-window.blocks.x0, -window.blocks.y0)
    return slice(y0, y1 + 1), slice(x0, x1 + 1)


class Frame(NamedTuple):
    """Holds the contents of one frame, before anything is drawn."""

    scene: int  # its index in the plan
    rasters: tuple[Raster, ...]  # one for each of the scene's panels
    overlays: tuple[ShownOverlay, ...]  # those outside the panels
    fade: float = 0.0  # the share of the picture before the scene that still shows


class FrameSampler:
    """Gives frame n of a plan. Any order works, but one frame after another is quickest."""

    def __init__(self, plan: Plan) -> None:
        self._plan = plan
        self._expected: tuple[int, int] | None = None  # the scene, and the frame in it, due next
        self._streams: list[Iterator[Raster]] = []  # one for each panel, from that frame on

    def sample(self, number: int) -> Frame:
        index, frame = self._plan.locate(number)
        scene = self._plan.scenes[index]
        stride = self._plan.played.step
        skipped = self._count_skipped(index, frame)
        if skipped is None:
            rest = range(frame, scene.frames, stride)
            self._streams = [sample_panel(panel, rest) for panel in scene.panels]
        self._expected = None  # If a stream fails, it cannot be used again.
        rasters = tuple(next(islice(stream, skipped, None)) for stream in self._streams)
        self._expected = index, frame + stride
        overlays = scene.overlays_at(frame)
        return Frame(index, rasters, overlays, fade=max(0.0, 1 - (frame + 1) / (scene.fade + 1)))

    def _count_skipped(self, index: int, frame: int) -> int | None:
        """Return how many frames of the streams come before this one, or None to start afresh."""
        if not self._expected or self._expected[0] != index:
            return None
        skipped = (frame - self._expected[1]) // self._plan.played.step
        return skipped if 0 <= skipped <= _MOST_FRAMES_TO_SKIP else None

    def sample_ending(self, index: int) -> Frame:
        """Return the last frame of a scene, for the next to fade from. It need not be played.

        Whatever was fading out is gone from it, so that no trace of it lies under the next title.
        """
        scene = self._plan.scenes[index]
        last = scene.frames - 1
        rasters = [next(sample_panel(panel, range(last, last + 1))) for panel in scene.panels]
        cleared = (replace(each, annotations=each.annotations.without_fading()) for each in rasters)
        return Frame(index, tuple(cleared), drop_fading(scene.overlays_at(last)))


def sample_panel(panel: Panel, frames: Sequence[int]) -> Iterator[Raster]:
    """Yield a panel's raster for each of these frames of its scene."""
    sampler = PanelSampler(panel)
    last_request = None
    upcoming = _look_ahead(_make_requests(panel, frames), panel.style.lookback)
    for frame, requests in zip(frames, upcoming, strict=True):
        if requests[0] != last_request:
            last_request = requests[0]
            raster = sampler.sample(requests)
        annotations = panel.annotations_at(frame, raster.generation, raster.population)
        if annotations != raster.annotations:
            raster = replace(raster, annotations=annotations)
        yield raster


def _make_requests(panel: Panel, frames: Iterable[int]) -> Iterator[RasterRequest]:
    plot = panel.layout.plot
    window_of = lru_cache(maxsize=1)(lambda view: panel.window_of(view, plot))
    length = panel.source.length
    for frame in frames:
        view = panel.view_at(frame)
        generation = panel.timeline.generation(frame)
        tween = panel.tween_at(frame)
        if length and generation >= length - 1:  # While the last board is held, time stands still.
            generation, tween = length - 1, 0.0
        yield RasterRequest(generation, view, window_of(view), tween)


def _look_ahead(
    requests: Iterator[RasterRequest], generations: int
) -> Iterator[deque[RasterRequest]]:
    """Yield each request, followed by those that come within so many generations of it."""
    waiting: deque[RasterRequest] = deque()

    def is_soon(request: RasterRequest) -> bool:
        latest = waiting[0].generation + generations
        return generations > 0 and waiting[-1].generation <= request.generation <= latest

    for request in requests:
        while waiting and not is_soon(request):
            yield waiting
            waiting.popleft()
        waiting.append(request)
    while waiting:
        yield waiting
        waiting.popleft()
