"""Which generation each frame of a scene shows."""

import math
from dataclasses import dataclass
from fractions import Fraction

NO_HOLD = (Fraction(0), Fraction(0))


@dataclass(frozen=True)
class Timeline:
    start: int
    step: Fraction  # generations a frame, at first; 0 in a pause
    frames: int
    fps: Fraction
    generations: int  # how many it covers, so the next scene starts this much later
    hold: tuple[Fraction, Fraction] = NO_HOLD
    is_loop: bool = False  # The frame after the last would equal the first.
    growth: float = 0.0  # in a ramp, the logarithm of each frame's step over the one before
    beat: int = 0  # the period of the streams that must not seem to run backwards, if any
    lead_in: int = 0  # frames in which it gathers speed from rest

    def elapsed(self, frame: int) -> Fraction:
        """Generations since the start, with the share of the present one that has passed."""
        if 0 <= frame < self.lead_in:
            return self.step * frame**3 / (3 * self.lead_in**2)
        if not self.growth:
            return self.step * (frame - 2 * self.lead_in // 3)
        return self.step * Fraction(math.expm1(self.growth * frame) / self.growth)

    def step_at(self, frame: int) -> Fraction:
        return self.step * Fraction(math.exp(self.growth * frame)) if self.growth else self.step

    def time_of(self, generation: int) -> Fraction:
        """In seconds from the first frame. Before and after a ramp, the speed is steady."""
        elapsed = generation - self.start
        if not self.growth or elapsed <= 0:
            return elapsed / (self.step * self.fps)
        if (beyond := elapsed - self.elapsed(self.frames)) >= 0:
            return (self.frames + beyond / self.step_at(self.frames)) / self.fps
        return Fraction(math.log1p(elapsed / self.step * self.growth) / self.growth) / self.fps

    def generation(self, frame: int) -> int:
        return self.start + math.floor(self._steadied(frame) if self.beat else self.elapsed(frame))

    def _steadied(self, frame: int) -> Fraction:
        """A stream looks the same after each beat, so a step of over half a beat seems to go back.

        Where the step is over a third, each frame is held back by less than a beat, to the
        generation in which the stream has moved on by just that third.
        """
        third = self.beat // 3
        if self.step_at(frame) <= third:
            return self.elapsed(frame)
        since = math.ceil(math.log(third / self.step) / self.growth) if self.step < third else 0
        apparent = math.floor(self.elapsed(since)) + third * (frame - since)
        return self.elapsed(frame) - (self.elapsed(frame) - apparent) % self.beat

    @property
    def last(self) -> int:
        return self.generation(self.frames - 1)

    @property
    def is_frozen(self) -> bool:
        """Whether it shows one generation, and not as the whole of a loop."""
        return not self.step or (self.last == self.start and not self.is_loop)

    def sample_frames(self, most: int) -> list[int]:
        """At most so many frames, evenly spread from the first to the last."""
        count = min(most, self.frames)
        return [i * (self.frames - 1) // max(1, count - 1) for i in range(count)]

    def sample(self, most: int) -> list[int]:
        """The generations of those frames."""
        return sorted(set(map(self.generation, self.sample_frames(most))))
