"""Which generation a video shows at each moment, for a gallery's player."""

from collections.abc import Iterator
from dataclasses import astuple, dataclass
from itertools import groupby

from lifegen.encode.encoder import Clock
from lifegen.encode.video import least_frames, rate_of
from lifegen.plan.plan import Plan


@dataclass
class _Stretch:
    """Generations at even steps, each on screen for as many of the video's frames."""

    first: int | None  # None for a card
    step: int
    ticks: int
    count: int

    def takes(self, generation: int | None, ticks: int) -> bool:
        if generation is None or self.first is None or ticks != self.ticks:
            return False
        if self.count == 1:
            self.step = generation - self.first
        return generation == self.first + self.step * self.count


def cues_of(plan: Plan) -> str:
    """The video's rate, then its stretches, as in `25;0,4,1,30`. After those it starts over."""
    stretches: list[_Stretch] = []
    for generation, ticks in _stops(plan):
        if stretches and stretches[-1].takes(generation, ticks):
            stretches[-1].count += 1
        else:
            stretches.append(_Stretch(generation, 0, ticks, 1))
    written = (",".join("" if n is None else str(n) for n in astuple(s)) for s in stretches)
    return ";".join([f"{float(rate_of(plan.fps, plan.is_self_paced)):.10g}", *written])


def _stops(plan: Plan) -> Iterator[tuple[int | None, int]]:
    rate = rate_of(plan.fps, plan.is_self_paced)
    clock = Clock(rate)
    ticks = [clock.ticks(plan.seconds(frame)) for frame in range(plan.frames)]
    if not plan.is_loop:
        ticks[-1] += max(0, least_frames(rate, plan.is_self_paced) - sum(ticks))
    for generation, frames in groupby(range(plan.frames), lambda n: _generation_at(plan, n)):
        yield generation, sum(ticks[frame] for frame in frames)


def _generation_at(plan: Plan, frame: int) -> int | None:
    scene, number = plan.at(frame)
    panels = plan.scenes[scene].panels
    return panels[0].run.origin + panels[0].timeline.generation(number) if panels else None
