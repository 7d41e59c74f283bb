"""What a panel shows at one instant. A raster is bounded by the screen, and has no colours."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass, replace
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from lifegen.analysis import lineage
from lifegen.analysis.survey import Run
from lifegen.base.geometry import Counts, Window
from lifegen.config.schema.style import Style
from lifegen.life.neighbours import neighbour_counts
from lifegen.life.universe import Universe
from lifegen.plan.camera import View
from lifegen.rules.overlays import ONCE_ALIVE, Dyed, History
from lifegen.rules.transitions import States
from lifegen.sample.ages import Ages, Watcher

SMALLEST_NUMBERED = 8  # pixels a cell


@dataclass(frozen=True, eq=False)
class Raster:
    """While nothing changes, frames share one. Each grid is there only if the style needs it."""

    generation: int
    population: int  # 0 unless it is shown
    view: View
    window: Window
    counts: Counts  # live cells in each block of the window
    since: Ages | None = None  # generations since each last changed
    states: States | None = None  # its commonest, if the rule has several
    dyes: States | None = None  # the number of its commonest dye
    marks: States | None = None  # its commonest LifeHistory state
    neighbours: NDArray[np.int32] | None = None
    next: "Raster | None" = None  # a generation later
    tween: float = 0.0  # how far it has turned into that


class Request(NamedTuple):
    generation: int
    view: View
    window: Window
    tween: float = 0.0


class Sampler:
    """Any order of requests works, but forward is quickest."""

    def __init__(self, run: Run, style: Style, horizon: int, looks_ahead: bool) -> None:
        self._style = style
        self._course = _Course(run, horizon)
        self._watcher = Watcher(style.lookback)
        self._dyed = _Course(run, horizon, lineage.dyed) if len(run.dyes) > 1 else None
        self._remembered = _Course(run, horizon, lineage.remembered) if style.history else None
        self._ahead = Sampler(run, style, horizon, looks_ahead=False) if looks_ahead else None

    def forget(self) -> None:
        """Before a window is asked for that was not among those coming."""
        self._watcher.forget()
        if self._ahead:
            self._ahead.forget()

    def raster(self, coming: Sequence[Request]) -> Raster:
        """For the first request. The others are those that its ages will matter to."""
        generation, view, window, tween = coming[0]
        counts, since = self._watched(coming) if self._watcher.depth else (None, None)
        universe = self._course.at(generation)
        states = universe.states_in(window) if universe.rule.transition.states > 2 else None
        is_numbered = self._style.numbers != "none" and view.pitch >= SMALLEST_NUMBERED
        raster = Raster(
            generation,
            universe.population if self._style.caption or self._style.graph else 0,
            view,
            window,
            universe.count(window) if counts is None else counts,
            since,
            states,
            _dyes_in(self._dyed.at(generation), window) if self._dyed else None,
            _marks_in(self._remembered.at(generation), window) if self._remembered else None,
            neighbour_counts(universe, window.cells) if is_numbered else None,
        )
        if not self._ahead:
            return raster
        later = [request._replace(generation=request.generation + 1) for request in coming]
        return replace(raster, next=self._ahead.raster(later), tween=tween)

    def _watched(self, coming: Sequence[Request]) -> tuple[Counts, Ages]:
        """Leap to where the first request's past begins, then watch each step from there."""
        watcher = self._watcher
        target = coming[0].generation
        if target < watcher.generation:
            watcher.forget()
        for generation in range(max(watcher.generation + 1, target - watcher.depth), target + 1):
            horizon = generation + watcher.depth
            windows = (soon.window for soon in coming if soon.generation <= horizon)
            watcher.observe(self._course.at(generation), generation, windows)
        return watcher.recall(coming[0].window)


def _dyes_in(universe: Universe, window: Window) -> States:
    transition = universe.rule.transition
    assert isinstance(transition, Dyed)
    return transition.dye_of.take(universe.states_in(window))


def _marks_in(universe: Universe, window: Window) -> States:
    states = universe.states_in(window)
    if isinstance(universe.rule.transition, History):
        return states
    return (states > 0) * np.uint8(ONCE_ALIVE)


class _Course:
    """A run and those that led up to it, or their companions, by the generations of the film."""

    def __init__(self, run: Run, horizon: int, seen_as: Callable[[Run], Run] | None = None) -> None:
        self._run = run
        self._horizon = horizon
        self._seen_as = seen_as
        self._universes: dict[int, Universe] = {}  # only the one in use, by its run's origin

    def at(self, generation: int) -> Universe:
        run = self._run.holding(generation)
        universe = self._universes.get(run.origin)
        if not universe or universe.generation > generation - run.origin:
            played = self._seen_as(run) if self._seen_as else run
            universe = played.universe_at(generation - run.origin, self._horizon)
            self._universes = {run.origin: universe}
        universe.go_to(generation - run.origin)
        return universe
