"""Which generation each frame shows, and for how long."""

import math
from dataclasses import dataclass, replace
from fractions import Fraction

NO_HOLD = (Fraction(0), Fraction(0))


@dataclass(frozen=True)
class Timeline:
    """`step` is below 1 only where the camera glides on between generations."""

    start: int
    step: Fraction
    frames: int
    fps: Fraction
    hold: tuple[Fraction, Fraction] = NO_HOLD
    is_loop: bool = False  # The frame after the last would equal the first.

    def time_of(self, generation: int) -> Fraction:
        """In seconds from the first frame."""
        return (generation - self.start) / (self.step * self.fps)

    def generation(self, frame: int) -> int:
        return self.start + frame * self.step.numerator // self.step.denominator

    @property
    def last(self) -> int:
        return self.generation(self.frames - 1)

    def sample_frames(self, most: int) -> list[int]:
        """At most so many frames, evenly spread from the first to the last."""
        count = min(most, self.frames)
        return [i * (self.frames - 1) // max(1, count - 1) for i in range(count)]

    def sample(self, most: int) -> list[int]:
        """The generations of those frames."""
        return sorted(set(map(self.generation, self.sample_frames(most))))

    def thinned(self, stride: int) -> "Timeline":
        """Every nth frame, at the same pace."""
        frames = math.ceil(self.frames / stride)
        return replace(self, step=self.step * stride, frames=frames, fps=self.fps / stride)
