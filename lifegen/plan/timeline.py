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

    def moment(self, frame: int) -> Fraction:
        return self.start + frame * self.step

    def generation(self, frame: int) -> int:
        return self.start + frame * self.step.numerator // self.step.denominator

    @property
    def last(self) -> int:
        return self.generation(self.frames - 1)

    def seconds(self, frame: int) -> Fraction:
        seconds = 1 / self.fps
        if frame == 0:
            seconds += self.hold[0]
        return seconds + self.hold[1] if frame == self.frames - 1 else seconds

    def sample(self, most: int) -> list[int]:
        """The generations of at most so many frames, evenly spread from the first to the last."""
        count = min(most, self.frames)
        frames = (i * (self.frames - 1) // max(1, count - 1) for i in range(count))
        return sorted(set(map(self.generation, frames)))

    def strides(self) -> list[int]:
        """Each n for which every nth frame still makes a fair animation, and a closed loop."""
        possible = range(2, 1 + min(6, self.frames // 4))
        return [n for n in possible if not (self.is_loop and self.frames % n)]

    def thinned(self, stride: int) -> "Timeline":
        """Every nth frame, at the same pace."""
        frames = math.ceil(self.frames / stride)
        return replace(self, step=self.step * stride, frames=frames, fps=self.fps / stride)
