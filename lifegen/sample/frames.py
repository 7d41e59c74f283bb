"""Gives what any frame of a plan shows, as a `Frame` with a raster for each panel."""

from collections import deque
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import replace
from functools import lru_cache
from itertools import islice
from typing import NamedTuple

from lifegen.plan.annotations.model import ShownOverlay, drop_fading
from lifegen.plan.model import Panel, Plan
from lifegen.sample.rasters import PanelSampler, Raster, RasterRequest

_MOST_FRAMES_TO_SKIP = 6  # When the preview drops a few frames, reading on is quicker than seeking.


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
