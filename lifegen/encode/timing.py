"""Defines `VideoTiming`, which fits frames of any duration to a video's fixed frame rate."""

import math
from fractions import Fraction

from lifegen.encode.encoder import Clock

# Some sites refuse a video that is slower or shorter than this.
_LEAST_FPS = 24
_LEAST_SECONDS = 3


class VideoTiming:
    """Counts how many times a video must store each frame that it is given.

    The video encoder and the gallery's player both use it, so they agree on what is shown when.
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
        copies = self._clock.ticks(seconds)
        self._stored += copies
        return copies

    @property
    def extra_copies(self) -> int:
        """How many more times to store the last frame, so that the video is long enough."""
        return 0 if self._is_loop else max(0, self._least_frames - self._stored)

    @property
    def least_plays(self) -> int:
        """How many times a loop must play to be long enough. A loop is repeated, not held."""
        return -(-self._least_frames // self._stored) if self._is_loop else 0

    @property
    def duration(self) -> Fraction:
        """The seconds of one play, once every frame has been counted."""
        return (self._stored + self.extra_copies) / self.rate
