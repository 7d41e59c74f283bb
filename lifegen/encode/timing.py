"""Converts the exact durations of frames to the whole units of time that files can store.

Animated images give each frame a delay in ticks, which `Clock` counts. A video has a fixed frame
rate, so `VideoTiming` repeats a frame to make it last longer.
"""

import math
from fractions import Fraction
from typing import TYPE_CHECKING

if TYPE_CHECKING:
    from lifegen.plan.model import Plan

# Some sites refuse a video that is slower or shorter than this.
_LEAST_FPS = 24
_LEAST_SECONDS = 3


class Clock:
    """Turns the durations of successive frames into whole ticks, so that rounding never adds up."""

    def __init__(self, ticks_per_second: Fraction | int) -> None:
        self._ticks_per_second = ticks_per_second
        self._exact_ticks = Fraction(1, 2)  # The half makes `int` round to the nearest tick.
        self._counted_ticks = 0

    def advance(self, seconds: Fraction) -> int:
        """Move on by one frame of this duration, and return its length in ticks."""
        self._exact_ticks += seconds * self._ticks_per_second
        ticks = int(self._exact_ticks) - self._counted_ticks
        self._counted_ticks += ticks
        return ticks


def split_delay(ticks: int, longest: int) -> list[int]:
    """Split a delay into nearly equal ones of at most `longest`, for which a frame is repeated."""
    repeats = max(1, math.ceil(Fraction(ticks, longest)))
    return [(ticks + repeat) // repeats for repeat in range(repeats)]


class VideoTiming:
    """Counts how many times a video must store each frame of a plan, in `copies`.

    If the user chose neither its length nor its rate, both may be raised.
    """

    def __init__(self, plan: "Plan") -> None:
        usual_copies = math.ceil(_LEAST_FPS / plan.fps) if plan.is_self_paced else 1
        self.rate = usual_copies * plan.fps
        self._least_frames = math.ceil(_LEAST_SECONDS * self.rate) if plan.is_self_paced else 0
        self._is_loop = plan.is_loop
        self.copies = [usual_copies] * plan.frames
        clock = Clock(self.rate)
        self.copies[0] += clock.advance(plan.hold[0])
        self.copies[-1] += clock.advance(plan.hold[1])
        if not plan.is_loop:
            self.copies[-1] += max(0, self._least_frames - sum(self.copies))

    def count_plays(self, wanted: int) -> int:
        """Return how many plays to store, where `wanted` is 0 for an endless loop.

        A video cannot play for ever, so such a loop is repeated only until it is long enough.
        """
        if wanted or not self._is_loop:
            return max(1, wanted)
        return max(1, math.ceil(Fraction(self._least_frames, sum(self.copies))))

    @property
    def duration(self) -> Fraction:
        """The seconds of one play."""
        return sum(self.copies) / self.rate
