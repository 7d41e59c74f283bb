"""Defines `Timeline`, which says which generation each frame of a scene shows."""

import math
from dataclasses import dataclass
from fractions import Fraction

NO_HOLD = (Fraction(0), Fraction(0))


@dataclass(frozen=True)
class Timeline:
    """Maps the frames of a scene, counted from 0, to generations.

    The speed is steady unless `growth` makes it a ramp, or `lead_in` starts it from rest.
    """

    start: int  # the generation of the first frame
    step: Fraction  # generations a frame, at first; 0 in a pause
    frames: int
    fps: Fraction
    generations: int  # how many it covers
    hold: tuple[Fraction, Fraction] = NO_HOLD  # extra seconds on the first and last frames
    is_loop: bool = False  # The frame after the last would equal the first.
    growth: float = 0.0  # in a ramp, the logarithm of each frame's step over the one before
    stream_period: int = 0  # of streams that must not seem to run backwards, if there are any
    lead_in: int = 0  # frames in which it gathers speed from rest

    def elapsed(self, frame: int) -> Fraction:
        """Return the generations from the start to a frame, which need not be a whole number."""
        if 0 <= frame < self.lead_in:
            return self.step * frame**3 / (3 * self.lead_in**2)
        if not self.growth:
            return self.step * (frame - count_frames_lost(self.lead_in))
        return self.step * Fraction(math.expm1(self.growth * frame) / self.growth)

    def step_at(self, frame: int) -> Fraction:
        """Return the speed at a frame, in generations a frame. Any lead-in is ignored."""
        return self.step * Fraction(math.exp(self.growth * frame)) if self.growth else self.step

    def time_of(self, generation: int) -> Fraction:
        """Return the seconds from the first frame to a generation, which may be out of range.

        Before and after a ramp, the speed is taken to be steady. Any lead-in is ignored.
        """
        elapsed = generation - self.start
        if not self.growth or elapsed <= 0:
            return elapsed / (self.step * self.fps)
        if (beyond := elapsed - self.elapsed(self.frames)) >= 0:
            return (self.frames + beyond / self.step_at(self.frames)) / self.fps
        return Fraction(math.log1p(elapsed / self.step * self.growth) / self.growth) / self.fps

    def generation(self, frame: int) -> int:
        """Return the generation that a frame shows."""
        elapsed = self._elapsed_without_strobe(frame) if self.stream_period else self.elapsed(frame)
        return self.start + math.floor(elapsed)

    def _elapsed_without_strobe(self, frame: int) -> Fraction:
        """Return `elapsed`, held back by less than a period so that streams seem to go forward.

        A stream looks the same after each period, so a step of over half a period seems to go
        backwards, as a wagon wheel does on film. Wherever the step is over a third of a period,
        each frame shows a generation in which the stream has moved on by just that third.
        """
        third = self.stream_period // 3
        if self.step_at(frame) <= third:
            return self.elapsed(frame)
        first_fast_frame = 0
        if self.step < third:
            first_fast_frame = math.ceil(math.log(third / self.step) / self.growth)
        apparent = math.floor(self.elapsed(first_fast_frame)) + third * (frame - first_fast_frame)
        return self.elapsed(frame) - (self.elapsed(frame) - apparent) % self.stream_period

    @property
    def last(self) -> int:
        """The generation of the last frame."""
        return self.generation(self.frames - 1)

    @property
    def end(self) -> int:
        """The generation at which a scene that carries on from this one starts."""
        return self.start + self.generations

    @property
    def is_frozen(self) -> bool:
        """Whether it shows one generation only, as a pause or a still does."""
        return not self.step or (self.last == self.start and not self.is_loop)

    def sample_frames(self, most: int) -> list[int]:
        """Return at most this many frames, evenly spread from the first to the last."""
        count = min(most, self.frames)
        return [index * (self.frames - 1) // max(1, count - 1) for index in range(count)]

    def sample_generations(self, most: int) -> list[int]:
        """Return the generations of `sample_frames`, each once and in order."""
        return sorted(set(map(self.generation, self.sample_frames(most))))


def count_frames_lost(lead_in: int) -> int:
    """Return how many frames longer a run becomes if it gathers speed for so many frames.

    The speed rises as the square of the time, so those frames cover a third of what they would.
    """
    return 2 * lead_in // 3


def spread_generations(first: int, last: int, steps: int) -> list[int]:
    """Return the generations from one to another, or if there are more, those at so many steps."""
    return sorted({first + (last - first) * n // steps for n in range(steps + 1)})
