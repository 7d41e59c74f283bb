"""What each frame shows. A raster is bounded by the screen, and has no colours in it."""

from collections import deque
from collections.abc import Iterable, Iterator
from dataclasses import dataclass
from functools import lru_cache
from itertools import groupby, tee
from typing import NamedTuple

from lifegen.base.geometry import Counts, Window
from lifegen.life.universe import Universe
from lifegen.plan.camera import View
from lifegen.plan.plan import Panel, Plan
from lifegen.sample.history import Ages, History


@dataclass(frozen=True)
class Raster:
    """One panel at one instant."""

    generation: int
    population: int
    view: View
    window: Window
    counts: Counts  # live cells in each block of the window
    since: Ages | None  # generations since each last changed, if the style wants to know


class Frame(NamedTuple):
    number: int
    scene: int
    rasters: tuple[Raster, ...]  # one for each of the scene's panels


class _Request(NamedTuple):
    generation: int
    view: View
    window: Window


def sample(plan: Plan, numbers: Iterable[int]) -> Iterator[Frame]:
    """These frames of a plan. Any order works, but forward is quickest."""
    for scene, group in groupby(numbers, key=lambda number: plan.at(number)[0]):
        panels = plan.scenes[scene].panels
        wanted, *copies = tee(group, 1 + len(panels))
        streams = [
            rasters(panel, (plan.at(number)[1] for number in copy))
            for panel, copy in zip(panels, copies, strict=True)
        ]
        for number, *shown in zip(wanted, *streams, strict=True):
            yield Frame(number, scene, tuple(shown))


def rasters(panel: Panel, frames: Iterable[int]) -> Iterator[Raster]:
    run = panel.run
    universe = Universe(run.colony, run.engine, run.memory, horizon=panel.timeline.last)
    history = History(panel.style.lookback)
    for coming in _looking_ahead(_requests(panel, frames), history.depth):
        generation, view, window = coming[0]
        since = None
        if history.depth:
            _catch_up(history, universe, coming)
            counts, since = history.recall(window)
        else:
            universe.go_to(generation)
            counts = universe.count(window)
        yield Raster(generation, universe.population, view, window, counts, since)


def _requests(panel: Panel, frames: Iterable[int]) -> Iterator[_Request]:
    plot = panel.layout.plot
    overhang = float(panel.style.point_size or 0) * plot.width / 2
    window_of = lru_cache(maxsize=1)(lambda view: view.window(plot, overhang))
    for frame in frames:
        view = panel.view_at(frame)
        yield _Request(panel.timeline.generation(frame), view, window_of(view))


def _looking_ahead(requests: Iterator[_Request], generations: int) -> Iterator[deque[_Request]]:
    """Each request, followed by those that come within so many generations of it."""
    coming: deque[_Request] = deque()
    for request in requests:
        while coming and not (
            coming[-1].generation <= request.generation <= coming[0].generation + generations
        ):
            yield coming
            coming.popleft()
        coming.append(request)
    while coming:
        yield coming
        coming.popleft()


def _catch_up(history: History, universe: Universe, coming: deque[_Request]) -> None:
    """Leap to where the next request's history begins, then watch each step from there."""
    target = coming[0].generation
    if target < history.generation:
        history.forget()
    for generation in range(max(history.generation + 1, target - history.depth), target + 1):
        universe.go_to(generation)
        horizon = generation + history.depth
        history.observe(universe, (soon.window for soon in coming if soon.generation <= horizon))
