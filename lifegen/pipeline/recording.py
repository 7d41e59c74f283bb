"""Records a plan into each of its outputs, and warns of what looked wrong in it.

Each output is written as a draft: a temporary file beside it. A video has a take for each of its
segments, which are then joined, and any other output is one take.
"""

import logging
from collections.abc import Iterator, Sequence
from contextlib import ExitStack, closing
from pathlib import Path
from typing import NamedTuple

from lifegen.base.progress import Progress
from lifegen.base.writing import reserve_draft
from lifegen.config.schema.output import Target
from lifegen.config.spec import FilmSpec
from lifegen.draw.colours import rgba
from lifegen.draw.fonts import warn_about_text
from lifegen.encode.encoder import Encoding
from lifegen.pipeline.cache import SegmentCache
from lifegen.pipeline.segments import (
    Segment,
    Video,
    VideoOptions,
    count_workers,
    draw_on_workers,
    find_tools,
)
from lifegen.pipeline.takes import ScenesWithCells, Take, count_frames, record_takes
from lifegen.plan.model import Plan
from lifegen.plan.populations import iterate_population_rows


class QualityReduction(NamedTuple):
    """Holds all that has been given up to make a file smaller. By default that is nothing."""

    gradient_steps: int | None = None  # the most shades to keep in a gradient, in an image
    crf_offset: int = 0  # added to a video's constant rate factor (CRF), which lowers its bitrate
    scale: float = 1.0  # of the picture's width and height
    stride: int = 1  # One frame in this many is kept.
    sound_kbps: int | None = None


class DraftFile(NamedTuple):
    """Holds a target, its temporary file, and any quality that is given up for size."""

    target: Target
    path: Path
    fingerprint: str
    reduction: QualityReduction = QualityReduction()  # Its scale and stride go into the plan.


def record_drafts(
    plan: Plan,
    drafts: Sequence[DraftFile],
    spec: FilmSpec,
    progress: Progress | None,
    options: VideoOptions,
) -> list[str]:
    """Write each draft, and return any warnings."""
    takes = [
        Take(_choose_frames(plan, each.target), _make_encoding(each, plan, spec), each.target.path)
        for each in drafts
    ]
    whole_videos = [take for take in takes if take.encoding.format.is_video]
    others = [take for take in takes if not take.encoding.format.is_video]
    with ExitStack() as cleanup:
        videos = []
        if whole_videos:
            tools = find_tools(options, whole_videos[0].output)
            for take in whole_videos:
                folder = cleanup.enter_context(reserve_draft(take.output))
                videos.append(Video(plan, take, folder, tools))
        writer = _TakeWriter(plan, progress, options)
        writer.write([segment for video in videos for segment in video.segments], others)
        for video in videos:
            video.join()
    return [
        *plan.warnings,
        *_warn_of_empty_scenes(plan, takes, writer.scenes_with_cells),
        *warn_of_missing_letters(plan),
        *_warn_of_empty_subtitles(plan, drafts),
    ]


class _TakeWriter:
    """Writes takes in the quickest way, and notes the scenes in which they show live cells."""

    def __init__(self, plan: Plan, progress: Progress | None, options: VideoOptions) -> None:
        self.scenes_with_cells: set[int] = set()
        self._plan = plan
        self._progress = progress
        self._options = options
        self._cache = SegmentCache()
        self._frames_drawn = self._frames_to_draw = 0

    def write(self, segments: list[Segment], others: list[Take]) -> None:
        """Take each segment from the cache, or else from a worker, and draw what is left here."""
        options = self._options
        missing = self._restore(segments) if options.reads_cache else segments
        missing_takes = [segment.take for segment in missing]
        # If a GIF needs every frame drawn here in any case, workers would only draw them twice.
        draws_all_here = any(len(take.frames) > 1 for take in others) and not options.scheduler
        workers = 0 if draws_all_here else count_workers(self._plan, missing, options)
        if workers:
            self._frames_to_draw = count_frames(missing_takes) + count_frames(others)
            self._draw_on_workers(missing, workers)
            self._draw_here([], others)
        else:
            self._frames_to_draw = count_frames(missing_takes + others)
            self._draw_here(missing, others)

    def _restore(self, segments: list[Segment]) -> list[Segment]:
        """Copy segments out of the cache, and return those that it lacks."""
        missing = []
        for segment in segments:
            scenes = self._cache.restore(segment.key, segment.path)
            if scenes is None:
                missing.append(segment)
            else:
                self._note_scenes(segment.take, scenes)
        if (restored := len(segments) - len(missing)) and len(segments) > 1:
            log = logging.getLogger("lifegen")
            log.info("%d of %d segments come from the cache", restored, len(segments))
        return missing

    def _draw_on_workers(self, segments: list[Segment], workers: int) -> None:
        self._report_frames(0)  # The first segment may be a long time coming.
        with closing(draw_on_workers(segments, workers, self._options.scheduler)) as finished:
            for group, scenes in finished:
                for segment in group:
                    self._cache.store(segment.key, segment.path, scenes)
                    self._note_scenes(segment.take, scenes)
                self._report_frames(len(group[0].take.frames))

    def _draw_here(self, segments: list[Segment], others: list[Take]) -> None:
        takes = [segment.take for segment in segments] + others
        with closing(record_takes(self._plan, takes, self._report_frames)) as finished:
            for index, scenes in finished:
                if index < len(segments):
                    self._cache.store(segments[index].key, segments[index].path, scenes)
                self._note_scenes(takes[index], scenes)

    def _note_scenes(self, take: Take, scenes: ScenesWithCells) -> None:
        first_scene, _ = self._plan.locate(take.frames.start)
        self.scenes_with_cells.update(first_scene + scene for scene in scenes)

    def _report_frames(self, count: int = 1) -> None:
        self._frames_drawn += count
        if self._progress:
            self._progress(self._frames_drawn, self._frames_to_draw)


def _choose_frames(plan: Plan, target: Target) -> range:
    """Return the numbers of the frames that a target needs: all of them, one, or none."""
    if target.format.is_text:
        return range(0)
    if target.is_still:
        number = plan.poster if target.is_poster else plan.still
        return range(number, number + 1)
    return range(plan.frames)


def _make_encoding(draft: DraftFile, plan: Plan, spec: FilmSpec) -> Encoding:
    has_own_cues = draft.target.format.is_subtitles or not plan.burns_subtitles
    first_scene, _ = plan.locate(0)
    return Encoding(
        path=draft.path,
        format=draft.target.format,
        is_sequence=draft.target.is_sequence,
        width=plan.width,
        height=plan.height,
        frames=plan.frames,
        fps=plan.fps,
        duration=plan.duration,
        plays=spec.plays,
        is_opaque=plan.is_opaque,
        is_flat_graphics=plan.is_flat_graphics,
        fingerprint=draft.fingerprint,
        foreground=rgba(plan.scenes[-1].style.color),
        chapters=plan.chapters(),
        opening_title=plan.scenes[first_scene].heading,
        soundtrack=plan.soundtrack,
        cues=plan.cues if has_own_cues else (),
        population_rows=iterate_population_rows(plan),
        dpi=plan.dpi,
        gradient_steps=draft.reduction.gradient_steps,
        crf_offset=draft.reduction.crf_offset,
        sound_kbps=draft.reduction.sound_kbps,
    )


def _warn_of_empty_scenes(plan: Plan, takes: list[Take], with_cells: set[int]) -> Iterator[str]:
    drawn: set[int] = set()
    for frames in (take.frames for take in takes if take.frames):
        drawn.update(range(plan.locate(frames[0])[0], plan.locate(frames[-1])[0] + 1))
    for scene in sorted(drawn - with_cells):
        if any(not panel.style.is_chart for panel in plan.scenes[scene].panels):
            yield _explain_empty_scene(plan, scene)


def _explain_empty_scene(plan: Plan, scene: int) -> str:
    """Return the warning for a scene in which no live cell was ever in view."""
    panel = plan.scenes[scene].panels[0]
    start = panel.timeline.start
    where = f"scene {scene + 1}: " if len(plan.scenes) > 1 else ""
    if box := panel.source.boxes([start])[0]:
        return f"{where}no live cell is ever inside the plot range; the colony starts at {box}"
    return f"{where}the colony is empty: there are no live cells at generation {start:,}"


def warn_of_missing_letters(plan: Plan) -> Iterator[str]:
    """Yield a warning for each text that cannot be drawn properly."""
    for scene in plan.scenes:
        for text, font in scene.texts:
            if warning := warn_about_text(text, font):
                yield warning


def _warn_of_empty_subtitles(plan: Plan, drafts: Sequence[DraftFile]) -> Iterator[str]:
    for draft in drafts:
        if draft.target.format.is_subtitles and not plan.cues:
            yield f"{draft.target.path} is empty, as no `says` or output.subtitles has a cue in it"
