"""Records a plan into each of its outputs, and warns of what looked wrong in it.

Each output is written as a draft: a temporary file beside it.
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
from lifegen.pipeline.takes import Take, count_frames, record_takes
from lifegen.plan.model import Plan
from lifegen.plan.populations import iterate_population_rows


class DraftFile(NamedTuple):
    """Holds a target, its temporary file, and any quality that is given up for size."""

    target: Target
    path: Path
    fingerprint: str
    # These are the fields of `budget.QualityReduction` that concern the encoder.
    gradient_steps: int | None = None
    crf_offset: int = 0
    sound_kbps: int | None = None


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
    filmed = [take for take in takes if take.encoding.format.is_video]
    others = [take for take in takes if not take.encoding.format.is_video]
    with ExitStack() as cleanup:
        videos = []
        if filmed:
            tools = find_tools(options, filmed[0].output)
            folders = [cleanup.enter_context(reserve_draft(take.output)) for take in filmed]
            videos = [Video(plan, *pair, tools) for pair in zip(filmed, folders, strict=True)]
        segments = [segment for video in videos for segment in video.segments]
        with_cells: set[int] = set()
        for take, scenes in _fill_takes(plan, others, segments, progress, options):
            first_scene, _ = plan.locate(take.frames.start)
            with_cells.update(first_scene + scene for scene in scenes)
        for video in videos:
            video.join()
    return [
        *plan.warnings,
        *_warn_of_empty_scenes(plan, takes, with_cells),
        *warn_of_missing_letters(plan),
        *_warn_of_empty_subtitles(plan, drafts),
    ]


def _fill_takes(
    plan: Plan,
    others: list[Take],
    segments: list[Segment],
    progress: Progress | None,
    options: VideoOptions,
) -> list[tuple[Take, list[int]]]:
    """Write segments and other takes. Return each with the scenes in which it showed live cells.

    A segment comes from the cache if it can, or else from a worker. What is left is drawn here.
    """
    cache = SegmentCache()
    done = []
    missing = []
    for segment in segments:
        path = segment.take.encoding.path
        scenes = cache.restore(segment.key, path) if options.reads_cache else None
        if scenes is None:
            missing.append(segment)
        else:
            done.append((segment.take, scenes))
    if done and len(segments) > 1:
        logging.getLogger("lifegen").info(
            "%d of %d segments come from the cache", len(done), len(segments)
        )
    # If a GIF needs every frame drawn here in any case, workers would only draw them twice.
    draws_all_here = any(len(take.frames) > 1 for take in others) and not options.scheduler
    workers = 0 if draws_all_here else count_workers(plan, missing, options)
    away, here = (missing, []) if workers else ([], missing)
    takes = [segment.take for segment in here] + others
    total = count_frames([segment.take for segment in away]) + count_frames(takes)
    drawn = 0

    def report(frames: int = 1) -> None:
        nonlocal drawn
        drawn += frames
        if progress:
            progress(drawn, total)

    if away:
        report(0)
        with closing(draw_on_workers(away, workers, options.scheduler)) as finished:
            for group, scenes in finished:
                for segment in group:
                    cache.store(segment.key, segment.take.encoding.path, scenes)
                    done.append((segment.take, scenes))
                report(len(group[0].take.frames))
    with closing(record_takes(plan, takes, report)) as recorded:
        for index, scenes in recorded:
            if index < len(here):
                cache.store(here[index].key, takes[index].encoding.path, scenes)
            done.append((takes[index], scenes))
    return done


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
        gradient_steps=draft.gradient_steps,
        crf_offset=draft.crf_offset,
        sound_kbps=draft.sound_kbps,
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
