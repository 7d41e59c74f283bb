"""Makes a video in segments, each of which comes from the cache, a worker or this process.

A segment's *key* is a hash of all that decides its bytes: its excerpt of the plan, how it is
encoded, and the versions of the programs and fonts that draw it. A worker is given only what has
been hashed, so nothing else can change a pixel.
"""

import shutil
from collections.abc import Generator, Iterator, Sequence
from contextlib import closing
from dataclasses import dataclass, replace
from functools import cached_property, partial
from itertools import groupby, pairwise
from math import inf
from pathlib import Path
from typing import NamedTuple

import numpy as np

from lifegen.base.cores import choose_worker_count
from lifegen.base.errors import LifegenError, RenderError
from lifegen.base.kernel_cache import digest_sources
from lifegen.base.programs import find_ffmpeg_version
from lifegen.base.rendered import RGBA
from lifegen.base.version import __version__
from lifegen.base.writing import reporting_write_errors
from lifegen.draw.fonts import MATPLOTLIB_VERSION, identify_fonts
from lifegen.encode.encoder import Encoding
from lifegen.encode.muxing import check_sound, join_segments
from lifegen.encode.timing import VideoTiming
from lifegen.pipeline.fingerprint import hash_value
from lifegen.pipeline.takes import ScenesWithCells, Take, record_takes
from lifegen.plan.model import Plan
from lifegen.plan.segments import add_checkpoints, cut_into_segments, make_excerpt
from lifegen.workers.pool import Allowance, Pool, TaskFailure

_NO_COLOUR: RGBA = (0, 0, 0, 0)
_NO_LIMITS = Allowance(seconds=inf, memory=inf)

# Rough costs, which decide only how many workers are started.
_SECONDS_FOR_A_FRAME = 0.002
_SECONDS_FOR_A_PIXEL = 4e-9
_LEAST_SECONDS_FOR_A_WORKER = 3  # It takes one or two to start.
_WORKER_BYTES = 250_000_000
_BYTES_FOR_A_PIXEL = 130  # Most of them are the encoder's.
_BYTES_FOR_A_CELL = 100


class VideoOptions(NamedTuple):
    """Says where a video's segments may come from. None of this changes the video."""

    reads_cache: bool = True
    jobs: int | None = None  # the most workers; None leaves that to the cores and the memory
    scheduler: str | None = None  # the address of a Dask scheduler


class Tools(NamedTuple):
    """Holds the versions of the programs that make a segment."""

    lifegen: str  # with a digest of its source, which changes between releases too
    matplotlib: str
    numpy: str
    ffmpeg: str

    @staticmethod
    def here() -> "Tools":
        own = f"{__version__} ({digest_sources(packages=('.',))})"
        return Tools(own, MATPLOTLIB_VERSION, np.__version__, find_ffmpeg_version())


@dataclass(frozen=True)
class Segment:
    """Holds one stretch of one video."""

    take: Take  # Its frames are those of the whole plan.
    excerpt: Plan
    tools: Tools
    fonts: list[object]  # values that identify the installed fonts which draw its text

    @property
    def path(self) -> Path:
        """The temporary file that it is written to."""
        return self.take.encoding.path

    @cached_property
    def key(self) -> str:
        encoding = replace(self.take.encoding, frames=0)  # That is the length of the whole video.
        return hash_value([self.excerpt, encoding, self.tools, self.fonts])


class Video:
    """Holds the segments of one video. Their files go in `folder`, until `join` joins them."""

    def __init__(self, plan: Plan, take: Take, folder: Path, tools: Tools) -> None:
        self._take = take  # of the whole video
        self._timing = VideoTiming(plan)
        with reporting_write_errors(take.output):
            check_sound(take.encoding)  # It is encoded last, when a failure would waste time.
            folder.mkdir()
        self.segments = []
        for number, frames in enumerate(cut_into_segments(plan)):
            excerpt = make_excerpt(plan, frames)
            own = Take(frames, self._make_encoding(frames, folder / str(number)), take.output)
            self.segments.append(Segment(own, excerpt, tools, _list_fonts(excerpt)))

    def _make_encoding(self, frames: range, path: Path) -> Encoding:
        """Return a segment's encoding, which says nothing of sound, chapters or the like."""
        whole, timing = self._take.encoding, self._timing
        copies = timing.copies[frames.start : frames.stop]
        return Encoding(
            path=path,
            format=whole.format,
            width=whole.width,
            height=whole.height,
            frames=whole.frames,
            fps=timing.rate,
            duration=sum(copies) / timing.rate,
            plays=1,
            is_opaque=whole.is_opaque,
            is_flat_graphics=whole.is_flat_graphics,
            fingerprint="",
            foreground=_NO_COLOUR if whole.is_opaque else whole.foreground,
            crf_offset=whole.crf_offset,
            copies=copies,
        )

    def join(self) -> None:
        """Write the whole video, once every segment's file is there."""
        whole = self._take.encoding
        parts = [segment.take.encoding for segment in self.segments]
        with reporting_write_errors(self._take.output):
            join_segments(whole, parts, self._timing.count_plays(whole.plays))


def _list_fonts(excerpt: Plan) -> list[object]:
    texts = [pair for scene in excerpt.scenes for pair in scene.texts]
    # In a cross-fade, a scene's subtitles are also drawn in the font of the scene before.
    texts += [
        (new.texts[0][0], old.style.font) for old, new in pairwise(excerpt.scenes) if new.fade
    ]
    return [identify_fonts(text, font) for text, font in texts]


def find_tools(options: VideoOptions, output: Path) -> Tools:
    """Return the versions that this process has, or else those on the cluster."""
    if not options.scheduler:
        with reporting_write_errors(output):
            return Tools.here()
    with Pool(1, _NO_LIMITS, options.scheduler) as pool:
        ((_, answer, _),) = pool.produce([_report_tools])
    if isinstance(answer, TaskFailure):
        raise RenderError(f"cannot draw {output}: {answer}")
    return answer


def _report_tools(_folder: Path) -> Tools:
    """Return a worker's own versions. As a task it is given a folder, but writes no file."""
    return Tools.here()


def count_workers(plan: Plan, segments: Sequence[Segment], options: VideoOptions) -> int:
    """Return how many workers should draw these segments, or 0 if this process is quicker alone."""
    stretches = {segment.take.frames for segment in segments}  # Formats share each one.
    if options.scheduler:
        return min(1, len(stretches))  # The cluster has its own.
    if len(stretches) < 2 or not all(panel.source.is_portable for panel in plan.panels):
        return 0
    pixels = plan.width * plan.height
    seconds = sum(map(len, stretches)) * (_SECONDS_FOR_A_FRAME + _SECONDS_FOR_A_PIXEL * pixels)
    videos = len({segment.take.output for segment in segments})
    cells = max((panel.source.seed.population for panel in plan.panels), default=0)
    memory = _WORKER_BYTES + _BYTES_FOR_A_PIXEL * pixels * videos + _BYTES_FOR_A_CELL * cells
    most = options.jobs or choose_worker_count(memory)
    workers = min(most, len(stretches), int(seconds / _LEAST_SECONDS_FOR_A_WORKER))
    return workers if workers > 1 else 0


def draw_on_workers(
    segments: Sequence[Segment], workers: int, scheduler: str | None
) -> Generator[tuple[list[Segment], ScenesWithCells], None, None]:
    """Have workers draw segments. Those with the same frames, in several formats, go together.

    As each such group ends, yield it with the scenes in which it showed live cells.
    """
    in_order = sorted(segments, key=lambda segment: segment.take.frames.start)
    groups = [list(group) for _, group in groupby(in_order, lambda segment: segment.take.frames)]

    def make_tasks() -> Iterator["partial[ScenesWithCells | TaskFailure]"]:
        # This process runs each colony once, just ahead of the workers.
        for group in groups:
            first = replace(group[0], excerpt=add_checkpoints(group[0].excerpt))
            yield partial(_draw_segment, first, [segment.take for segment in group])

    beside_the_video = segments[0].path.parent  # A temporary folder may be small.
    with (
        Pool(workers, _NO_LIMITS, scheduler, beside_the_video) as pool,
        closing(pool.produce(make_tasks())) as finished,
    ):
        for index, answer, folder in finished:
            if isinstance(answer, TaskFailure):
                raise RenderError(f"cannot draw {groups[index][0].take.output}: {answer}")
            for number, segment in enumerate(groups[index]):
                with reporting_write_errors(segment.take.output):
                    shutil.move(_path_in(folder, number), segment.path)
            yield groups[index], answer


def _path_in(folder: Path, number: int) -> Path:
    """Return where a task's nth file goes, in the layout that `Pool.produce` asks for."""
    return folder / str(number) / "segment"


def _draw_segment(
    segment: Segment, takes: list[Take], folder: Path
) -> ScenesWithCells | TaskFailure:
    """Draw a segment's excerpt into a file for each take. This runs in a worker."""
    excerpt = segment.excerpt
    for name, found, wanted in zip(Tools._fields, Tools.here(), segment.tools, strict=True):
        if found != wanted:  # Segments from different encoders may not play as one.
            return TaskFailure(f"one worker has {name} {found}, and another {wanted}")
    if _list_fonts(excerpt) != segment.fonts:
        return TaskFailure("a worker has other fonts than this machine; give a font's file")
    own = []
    for number, take in enumerate(takes):
        path = _path_in(folder, number)
        path.parent.mkdir(parents=True)
        own.append(Take(range(excerpt.frames), replace(take.encoding, path=path), take.output))
    try:
        (_, scenes), *_ = record_takes(excerpt, own)  # Every take shows the same scenes.
    except LifegenError as error:
        return TaskFailure(str(error))
    return scenes
