"""Writes down which generation a video shows at each moment, for the player in a gallery's page."""

from dataclasses import astuple, dataclass
from itertools import groupby

from lifegen.encode.timing import VideoTiming
from lifegen.plan.model import Plan


@dataclass
class _Cue:
    """Describes generations at even steps, each of which is on screen for the same time."""

    first: int | None  # the first generation; None for a title card, which shows none
    step: int
    video_frames: int  # for each generation
    count: int  # of generations

    def try_to_extend(self, generation: int | None, video_frames: int) -> bool:
        """Add a generation if it continues this cue, and return whether it did."""
        if generation is None or self.first is None or video_frames != self.video_frames:
            return False
        if self.count == 1:
            self.step = generation - self.first
        if generation != self.first + self.step * self.count:
            return False
        self.count += 1
        return True

    def to_text(self) -> str:
        """Return the fields in order, between commas. A card's first field is empty."""
        return ",".join("" if value is None else str(value) for value in astuple(self))


def write_cues(plan: Plan) -> str:
    """Return the video's frame rate and then the fields of each cue, as in `25;0,4,1,30`.

    After the last cue the video starts over.
    """
    timing = VideoTiming(plan.fps, plan.is_self_paced, plan.is_loop)
    copies = [timing.count_copies(plan.duration_of(frame)) for frame in range(plan.frames)]
    copies[-1] += timing.extra_copies
    cues: list[_Cue] = []
    for generation, frames in groupby(range(plan.frames), plan.generation_at):
        video_frames = sum(copies[frame] for frame in frames)
        if not (cues and cues[-1].try_to_extend(generation, video_frames)):
            cues.append(_Cue(generation, 0, video_frames, 1))
    rate = f"{float(timing.rate):.10g}"
    return ";".join([rate, *(cue.to_text() for cue in cues)])
