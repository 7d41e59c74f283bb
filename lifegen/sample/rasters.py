"""Reads a panel's source into a `Raster`: grids of numbers for the cells that are in view.

A raster is never much larger than the plot, however large the colony. Zoomed in, its grids have an
entry for each cell. Zoomed out, they have one for each square block of cells.
"""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from lifegen.analysis.census import SURROUNDINGS, take_census
from lifegen.analysis.species import Sighting
from lifegen.base.geometry import Counts, Window
from lifegen.boards.blocks import align_with_first_row
from lifegen.plan.annotations.model import Annotations
from lifegen.plan.camera.view import View
from lifegen.plan.model import Panel
from lifegen.plan.sources.base import FrameSource, Reader, Snapshot, Values
from lifegen.plan.sources.boards import BoardSource
from lifegen.rules.transitions import States
from lifegen.sample.ages import Ages, AgeTracker

_SMALLEST_NUMBERED_CELL = 8  # pixels
_SMALLEST_NAMED_CELL = 2
_NO_ANNOTATIONS = Annotations()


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
    part_colours: States | None = None  # its commonest index into `Panel.part_colours`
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
        self.ages = AgeTracker(panel.style.lookback)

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
