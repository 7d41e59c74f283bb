"""Scenes: what each frame shows. One is bounded by the screen, and has no colours in it."""

from collections import deque
from collections.abc import Iterable, Iterator
from dataclasses import dataclass
from fractions import Fraction
from functools import lru_cache
from typing import NamedTuple

from lifegen.base.geometry import Counts, Window
from lifegen.life.universe import Universe
from lifegen.plan.camera import View
from lifegen.plan.plan import Plan
from lifegen.sample.history import Ages, History


@dataclass(frozen=True)
class Raster:
    frame: int
    moment: Fraction
    generation: int
    population: int
    view: View
    window: Window
    counts: Counts  # live cells in each block of the window
    since: Ages | None  # generations since each last changed, if the style wants to know


class _Shot(NamedTuple):
    frame: int
    moment: Fraction
    generation: int
    view: View
    window: Window


def rasters(plan: Plan, frames: Iterable[int]) -> Iterator[Raster]:
    """The rasters of these frames, which must be in order."""
    universe, history = plan.run.universe(plan.timeline.last), History(plan.history)
    for coming in _looking_ahead(_shots(plan, frames), history.depth):
        frame, moment, generation, view, window = coming[0]
        if history.depth:
            _catch_up(history, universe, coming)
            counts, since = history.recall(window)
        else:
            universe.go_to(generation)
            counts, since = universe.count(window), None
        yield Raster(frame, moment, generation, universe.population, view, window, counts, since)


def _shots(plan: Plan, frames: Iterable[int]) -> Iterator[_Shot]:
    plot = plan.layout.plot
    overhang = float(plan.style.point_size or 0) * plot.width / 2
    window_of = lru_cache(maxsize=1)(lambda view: view.window(plot, overhang))
    for frame in frames:
        moment = plan.timeline.moment(frame)
        view = plan.camera.view_at(moment)
        yield _Shot(frame, moment, plan.timeline.generation(frame), view, window_of(view))


def _looking_ahead(shots: Iterator[_Shot], generations: int) -> Iterator[deque[_Shot]]:
    """Each shot, followed by those that come within so many generations of it."""
    coming: deque[_Shot] = deque()
    for shot in shots:
        while coming and shot.generation > coming[0].generation + generations:
            yield coming
            coming.popleft()
        coming.append(shot)
    while coming:
        yield coming
        coming.popleft()


def _catch_up(history: History, universe: Universe, coming: deque[_Shot]) -> None:
    """Leap to where the next shot's history begins, then watch each step from there."""
    target = coming[0].generation
    for generation in range(max(history.generation + 1, target - history.depth), target + 1):
        universe.go_to(generation)
        soon = (shot.window for shot in coming if shot.generation <= generation + history.depth)
        history.observe(universe, soon)
