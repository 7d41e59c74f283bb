"""Converts the exact durations of frames to the whole units of time that files can store.

Animated images give each frame a delay in ticks, which `Clock` counts. A video has a fixed frame
rate, so `VideoTiming` repeats a frame to make it last longer.
"""

import math
from fractions import Fraction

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
    """Counts how many times a video must store each frame that it is given.

    If `is_self_paced`, the user chose neither length nor rate, and both may be raised.
    """

    def __init__(self, fps: Fraction, is_self_paced: bool, is_loop: bool) -> None:
        self.rate = fps * math.ceil(_LEAST_FPS / fps) if is_self_paced else fps
        self._least_frames = math.ceil(_LEAST_SECONDS * self.rate) if is_self_paced else 0
        self._is_loop = is_loop
        self._clock = Clock(self.rate)
        self._stored = 0

    def count_copies(self, seconds: Fraction) -> int:
        """Return how many times to store the next frame, for it to last this long."""
        copies = self._clock.advance(seconds)
        self._stored += copies
        return copies

    @property
    def extra_copies(self) -> int:
        """How many more times to store the last frame, so that the video is long enough."""
        return 0 if self._is_loop else max(0, self._least_frames - self._stored)

    def count_plays(self, wanted: int) -> int:
        """Return how many plays to store, where `wanted` is 0 for an endless loop.

        A video cannot play for ever, so such a loop is repeated only until it is long enough.
        """
        if wanted or not self._is_loop:
            return max(1, wanted)
        return max(1, math.ceil(Fraction(self._least_frames, self._stored)))

    @property
    def duration(self) -> Fraction:
        """The seconds of one play, once every frame has been counted."""
        return (self._stored + self.extra_copies) / self.rate
