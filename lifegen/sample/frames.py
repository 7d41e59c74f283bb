"""What each frame of a plan shows."""

from collections import deque
from collections.abc import Iterable, Iterator
from functools import lru_cache
from itertools import groupby, tee
from typing import NamedTuple

from lifegen.plan.plan import Panel, Plan
from lifegen.sample.rasters import Raster, Request, Sampler


class Frame(NamedTuple):
    number: int
    scene: int
    rasters: tuple[Raster, ...]  # one for each of the scene's panels
    fade: float = 0.0  # how much of the picture before still shows
    before: "Frame | None" = None  # that picture, unless it is the blank before the first scene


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
    sampler = Sampler(panel.run, panel.style, panel.timeline.last, panel.looks_ahead)
    last: tuple[Request, Raster] | None = None
    for coming in _looking_ahead(_requests(panel, frames), panel.style.lookback):
        if not last or coming[0] != last[0]:
            last = coming[0], sampler.raster(coming)
        yield last[1]


def _requests(panel: Panel, frames: Iterable[int]) -> Iterator[Request]:
    plot = panel.layout.plot
    overhang = float(panel.style.point_size or 0) * plot.width / 2
    window_of = lru_cache(maxsize=1)(lambda view: view.window(plot, overhang))
    for frame in frames:
        view = panel.view_at(frame)
        generation = panel.run.origin + panel.timeline.generation(frame)
        yield Request(generation, view, window_of(view), panel.tween_at(frame))


def _looking_ahead(requests: Iterator[Request], generations: int) -> Iterator[deque[Request]]:
    """Each request, followed by those that come within so many generations of it."""
    coming: deque[Request] = deque()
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
