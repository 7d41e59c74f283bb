"""Defines `Camera`, which is plain data that gives a `View` for each frame of a scene."""

import math
from bisect import bisect_left, bisect_right
from collections.abc import Iterable, Sequence
from dataclasses import dataclass, replace
from fractions import Fraction
from functools import cached_property
from itertools import pairwise

from lifegen.analysis.species import Velocity
from lifegen.plan.camera.view import View
from lifegen.plan.sources.base import AT_REST
from lifegen.plan.timing.timeline import Timeline

_MOST_SAMPLES = 1000  # of one move; a shorter one has a sample for every frame
_COASTING_TIME = 0.25  # seconds in which the camera of the scene before loses most of its speed


@dataclass(frozen=True)
class Camera:
    """Follows a path that is sampled at some of a scene's frames, of which the first is frame 0.

    After the last sample it stays put, or pans at a steady `velocity` to keep pace with a ship.
    """

    timeline: Timeline
    path: dict[int, View]  # in order
    velocity: Velocity = AT_REST

    @staticmethod
    def through_keyframes(
        timeline: Timeline, keyframes: Sequence[tuple[Fraction | int, View]]
    ) -> "Camera":
        """Return a camera that eases from each view to the next, reaching each at its frame.

        Those frames need not be whole, or lie within the scene.
        """
        times = [time for time, _ in keyframes]

        def view_at(frame: int) -> View:
            passed = bisect_right(times, frame)
            begins, start = keyframes[max(0, passed - 1)]
            if passed == len(keyframes) or frame <= begins:
                return start
            ends, end = keyframes[passed]
            return ease(start, end, Fraction(frame - begins) / (ends - begins))

        frames = {0}
        for (begins, start), (ends, end) in pairwise(keyframes):
            if start != end:
                frames.update(_sample_move(math.floor(begins), math.ceil(ends), timeline))
        return Camera(timeline, {frame: view_at(frame) for frame in sorted(frames)})

    @cached_property
    def _frames(self) -> list[int]:
        return list(self.path)

    @cached_property
    def is_still(self) -> bool:
        return not any(self.velocity) and len(set(self.path.values())) == 1

    def view_at(self, frame: int) -> View:
        passed = bisect_right(self._frames, frame)
        sample = self._frames[passed - 1]
        view = self.path[sample]
        if passed == len(self._frames) and any(self.velocity):
            return self._pan(view, self.timeline.elapsed(frame) - self.timeline.elapsed(sample))
        if passed == len(self._frames) or frame == sample:
            return view
        next_sample = self._frames[passed]
        return view.interpolated(self.path[next_sample], (frame - sample) / (next_sample - sample))

    def during(self, frames: range) -> "Camera":
        """Return a camera that has the same views in these frames, and knows of no others."""
        first = bisect_right(self._frames, frames[0]) - 1
        kept = self._frames[first : bisect_left(self._frames, frames[-1]) + 1]
        return replace(self, path={0: self.path[kept[0]]} | {n: self.path[n] for n in kept})

    def advanced(self, generations: Fraction | int) -> "Camera":
        """Return the same camera for a scene that starts so many generations later."""
        path = {frame: self._pan(view, generations) for frame, view in self.path.items()}
        return replace(self, path=path)

    def _pan(self, view: View, generations: Fraction | int) -> View:
        dx, dy = self.velocity
        return view.moved(generations * dx, generations * dy)

    def eased_from(self, frame_before: View, first: View, seconds: Fraction) -> "Camera":
        """Return a camera that starts at a view, still moving as it was, and joins this one."""
        length = seconds * self.timeline.fps  # in frames
        coasting = _COASTING_TIME * float(self.timeline.fps)
        path = {0: first}
        for frame in _sample_move(1, math.ceil(length), self.timeline):
            # The old movement dies away exponentially. This is how far it gets, in frames of it.
            coasted = frame_before.interpolated(first, 1 - coasting * math.expm1(-frame / coasting))
            own = self.view_at(frame)
            path[frame] = ease(coasted, own, frame / length) if frame < length else own
        rest = {frame: view for frame, view in self.path.items() if frame > math.ceil(length)}
        return replace(self, path=path | rest)


def _sample_move(first: int, last: int, timeline: Timeline) -> Iterable[int]:
    """Return frames from one to another, with both ends, but none that lie outside the scene.

    The frame after the scene's last counts as within it, as the next scene may start from there.
    """
    first, last = max(0, first), min(last, timeline.frames)
    stride = 1 + (last - first) // _MOST_SAMPLES
    return [*range(first, last, stride), last] if first <= last else []


def ease(start: View, end: View, progress: Fraction) -> View:
    """Interpolate between two views, starting and stopping gently."""
    return start.interpolated(end, float(progress) ** 2 * (3 - 2 * float(progress)))
