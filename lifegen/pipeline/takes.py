"""Draws a plan's frames once each, and feeds them to every encoder that wants them.

A *take* is a run of frames that goes into one file: a whole GIF, the one frame of a still, or a
segment of a video.
"""

from collections import deque
from collections.abc import Callable, Generator, Sequence
from contextlib import suppress
from pathlib import Path
from typing import NamedTuple, TypeAlias

from lifegen.base.rendered import RenderedFrame
from lifegen.base.writing import discard_draft, reporting_write_errors
from lifegen.encode.encoder import Encoding, start_encoder
from lifegen.plan.model import Plan

# The scenes in which a take showed live cells, for the warning about an empty one. They count from
# the take's first scene, so they stay true of a cached segment when other scenes come or go.
ScenesWithCells: TypeAlias = list[int]


class Take(NamedTuple):
    """Asks for some frames to be written to a file. Subtitles and tables have no frames."""

    frames: range
    encoding: Encoding
    output: Path  # the file that messages name, as the one that is written is temporary


def count_frames(takes: Sequence[Take]) -> int:
    """Return how many frames must be drawn for these takes together."""
    return len(set().union(*(take.frames for take in takes)))


def record_takes(
    plan: Plan, takes: Sequence[Take], on_frame: Callable[[], None] = lambda: None
) -> Generator[tuple[int, ScenesWithCells], None, None]:
    """Write each take. As one ends, yield its index and the scenes in which it showed live cells.

    An encoder runs only from its take's first frame to its last, so memory does not grow with the
    number of takes.
    """
    if any(take.frames for take in takes):
        from lifegen.draw.renderer import FrameRenderer  # A render from the cache draws nothing.

        renderer = FrameRenderer(plan)
    waiting = deque(sorted(range(len(takes)), key=lambda index: takes[index].frames.start))
    running: dict[int, _Recorder] = {}
    try:
        while waiting or running:
            if not running:  # Skip any frames that no take wants.
                number = takes[waiting[0]].frames.start
            while waiting and takes[waiting[0]].frames.start == number:
                index = waiting.popleft()
                running[index] = _Recorder(plan, takes[index])
            if recorders := [each for each in running.values() if number in each.take.frames]:
                frame = renderer.render(number)
                for recorder in recorders:
                    recorder.add(frame)
                on_frame()
                number += 1
            ended = [index for index in running if number not in takes[index].frames]
            for index in ended:
                running[index].finish()
                yield index, running.pop(index).scenes_with_cells
    finally:
        for recorder in running.values():
            recorder.close()


class _Recorder:
    """Feeds one take's encoder, and notes the scenes in which it sees live cells."""

    def __init__(self, plan: Plan, take: Take) -> None:
        self.take = take
        self.scenes_with_cells: ScenesWithCells = []
        self._plan = plan
        self._first_scene, _ = plan.locate(take.frames.start)
        discard_draft(take.encoding.path)
        with reporting_write_errors(take.output):
            self._encoder = start_encoder(take.encoding)

    def add(self, frame: RenderedFrame) -> None:
        with reporting_write_errors(self.take.output):
            self._encoder.add(frame)
        scene = self._plan.locate(frame.number)[0] - self._first_scene
        if scene not in self.scenes_with_cells[-1:] and frame.shows_cells():
            self.scenes_with_cells.append(scene)

    def finish(self) -> None:
        with reporting_write_errors(self.take.output):
            self._encoder.finish()
        self.close()

    def close(self) -> None:
        # A full disk fails again on the last flush, and is already reported.
        with suppress(OSError):
            self._encoder.close()
