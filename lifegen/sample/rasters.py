"""Reads a panel's source into a `Raster`: grids of numbers for the cells that are in view.

A raster is never much larger than the plot, however large the colony. Zoomed in, its grids have an
entry for each cell. Zoomed out, they have one for each square block of cells.
"""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass, replace
from typing import NamedTuple, TypeAlias

import numpy as np
from numpy.typing import NDArray

from lifegen.analysis.census import SURROUNDINGS, take_census
from lifegen.analysis.species import Sighting
from lifegen.base.geometry import Box, Counts, Window
from lifegen.boards.blocks import align_with_first_row
from lifegen.plan.annotations.model import Annotations
from lifegen.plan.camera.view import View
from lifegen.plan.model import Panel
from lifegen.plan.sources.base import FrameSource, Reader, Snapshot, Values
from lifegen.plan.sources.boards import BoardSource
from lifegen.rules.transitions import States

_SMALLEST_NUMBERED_CELL = 8  # pixels
_SMALLEST_NAMED_CELL = 2
_NO_ANNOTATIONS = Annotations()
Ages: TypeAlias = NDArray[np.uint8]  # generations since a change, up to the tracker's depth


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
    ages: Ages | None = None  # the generations since it last changed
    states: States | None = None  # its commonest state, if there are more than two
    values: Values | None = None  # its mean value, if the cells have values in place of states
    part_colours: States | None = None  # its commonest index into the source's `part_colours`
    history: States | None = None  # its commonest LifeHistory state
    neighbours: NDArray[np.int32] | None = None  # for `style.numbers`
    objects: Sequence[Sighting] = ()  # for `style.names`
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
