"""What each frame shows. A raster is bounded by the screen, and has no colours in it."""

from collections import deque
from collections.abc import Iterable, Iterator
from dataclasses import dataclass, replace
from functools import lru_cache
from itertools import groupby, tee
from typing import NamedTuple

from lifegen.analysis.survey import Run
from lifegen.base.geometry import Counts, Window
from lifegen.life.universe import Universe
from lifegen.plan.camera import View
from lifegen.plan.plan import Panel, Plan
from lifegen.sample.history import Ages, History


@dataclass(frozen=True, eq=False)
class Raster:
    """One panel at one instant. While nothing changes, frames share one raster."""

    generation: int
    population: int
    view: View
    window: Window
    counts: Counts  # live cells in each block of the window
    since: Ages | None  # generations since each last changed, if the style wants to know
    next: "Raster | None" = None  # a generation later, if the style wants to know
    tween: float = 0.0  # how far it has turned into that


class Frame(NamedTuple):
    number: int
    scene: int
    rasters: tuple[Raster, ...]  # one for each of the scene's panels
    fade: float = 0.0  # how much of the picture before still shows
    before: "Frame | None" = None  # that picture, unless it is the blank before the first scene

    def looks_like(self, other: "Frame | None") -> bool:
        if not other or self.fade or other.fade:
            return False
        return self.scene == other.scene and self.rasters == other.rasters


class _Request(NamedTuple):
    generation: int
    view: View
    window: Window
    tween: float


def sample(plan: Plan, numbers: Iterable[int]) -> Iterator[Frame]:
    """These frames of a plan. Any order works, but forward is quickest."""
    for index, group in groupby(numbers, key=lambda number: plan.at(number)[0]):
        scene = plan.scenes[index]
        before = _ending_of(plan, index - 1) if index and scene.fade else None
        wanted, *copies = tee(group, 1 + len(scene.panels))
        streams = [
            rasters(panel, (plan.at(number)[1] for number in copy))
            for panel, copy in zip(scene.panels, copies, strict=True)
        ]
        for number, *shown in zip(wanted, *streams, strict=True):
            fade = max(0.0, 1 - (plan.at(number)[1] + 1) / (scene.fade + 1))
            yield Frame(number, index, tuple(shown), fade, before if fade else None)


def _ending_of(plan: Plan, index: int) -> Frame:
    scene = plan.scenes[index]
    return Frame(
        -1, index, tuple(next(rasters(panel, [scene.frames - 1])) for panel in scene.panels)
    )


def rasters(panel: Panel, frames: Iterable[int]) -> Iterator[Raster]:
    course = _Course(panel.run, horizon=panel.timeline.last)
    history = History(panel.style.lookback)
    ahead = int(panel.looks_ahead)
    last: tuple[_Request, Raster] | None = None
    for coming in _looking_ahead(_requests(panel, frames), history.depth + ahead):
        request = coming[0]
        if not last or request != last[0]:
            if history.depth or ahead:
                _catch_up(history, course, coming, ahead)
                last = request, _recalled(history, request, ahead)
            else:
                last = request, _counted(course.at(request.generation), request)
        yield last[1]


def _counted(universe: Universe, request: _Request) -> Raster:
    generation, view, window, _ = request
    return Raster(generation, universe.population, view, window, universe.count(window), None)


def _recalled(history: History, request: _Request, ahead: int) -> Raster:
    def raster_at(generation: int) -> Raster:
        population, counts, since = history.recall(generation, request.window)
        ages = since if history.depth else None
        return Raster(generation, population, request.view, request.window, counts, ages)

    now = raster_at(request.generation)
    return replace(now, next=raster_at(now.generation + 1), tween=request.tween) if ahead else now


class _Course:
    """A run and those that led up to it, by the generations that the film shows."""

    def __init__(self, run: Run, horizon: int) -> None:
        self._run = run
        self._horizon = horizon
        self._universes: dict[int, Universe] = {}  # only the one in use, by its run's origin

    def at(self, generation: int) -> Universe:
        run = self._run.holding(generation)
        universe = self._universes.get(run.origin)
        if not universe:
            universe = run.universe_at(generation - run.origin, self._horizon)
            self._universes = {run.origin: universe}
        universe.go_to(generation - run.origin)
        return universe


def _requests(panel: Panel, frames: Iterable[int]) -> Iterator[_Request]:
    plot = panel.layout.plot
    overhang = float(panel.style.point_size or 0) * plot.width / 2
    window_of = lru_cache(maxsize=1)(lambda view: view.window(plot, overhang))
    for frame in frames:
        view = panel.view_at(frame)
        generation = panel.run.origin + panel.timeline.generation(frame)
        yield _Request(generation, view, window_of(view), panel.tween_at(frame))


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


def _catch_up(history: History, course: _Course, coming: deque[_Request], ahead: int) -> None:
    """Leap to where the next request's history begins, then watch each step from there."""
    target = coming[0].generation
    if target + ahead < history.generation:
        history.forget()
    for generation in range(
        max(history.generation + 1, target - history.depth), target + ahead + 1
    ):
        horizon = generation + history.depth
        windows = (soon.window for soon in coming if soon.generation <= horizon)
        history.observe(course.at(generation), generation, windows)
