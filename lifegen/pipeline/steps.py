"""Runs the whole pipeline: a `Config` becomes a `Plan`, then frames, then files.

A target is one output that the user asked for. It is first written as a draft, a temporary file
beside it, and the drafts are moved into place only when all of them are finished.
"""

import tempfile
from collections.abc import Iterator, Sequence
from contextlib import ExitStack
from dataclasses import replace
from functools import partial
from pathlib import Path
from typing import NamedTuple

from lifegen.base.formats import FORMATS
from lifegen.base.progress import Progress
from lifegen.base.rendered import Pixels
from lifegen.base.writing import reserve_draft
from lifegen.config.adapt import shrink_picture
from lifegen.config.checks import check_claims, list_notes, list_warnings
from lifegen.config.model import Config
from lifegen.config.schema.output import Target
from lifegen.config.schema.settings import pace_of
from lifegen.config.spec import FilmSpec
from lifegen.config.targets import check_length, refuse_empty_subtitles
from lifegen.pipeline.budget import fit_to_budget
from lifegen.pipeline.fingerprint import make_output_fingerprint
from lifegen.pipeline.outputs import Guard, install_drafts
from lifegen.pipeline.planning import plan_config
from lifegen.pipeline.recording import DraftFile, QualityReduction, record_drafts
from lifegen.pipeline.result import Playback, Result
from lifegen.pipeline.segments import VideoOptions
from lifegen.pipeline.sound_notes import compare_sound_length, note_silent_targets
from lifegen.plan.model import Plan
from lifegen.sample import FrameSampler

_USUAL_OPTIONS = VideoOptions()


class Production(NamedTuple):
    """Holds the result of a render, and the plan that each target was finally written from."""

    result: Result
    plans: dict[Target, Plan]


def produce_outputs(
    config: Config,
    targets: Sequence[Target],
    progress: Progress | None = None,
    guard: Guard | None = None,
    options: VideoOptions = _USUAL_OPTIONS,
) -> Production:
    """Write every target. If one fails, none is written.

    The `guard` protects the user's files. A folder that is lifegen's alone needs none.
    """
    if guard:
        guard.check_targets(config, targets)
    check_claims(config)
    notes = list_notes(config) + note_silent_targets(config.spec, targets)
    warnings = list_warnings(config)
    plans = {}
    with ExitStack() as cleanup:
        drafts = []
        for target in targets:
            draft_path = cleanup.enter_context(reserve_draft(target.path))
            drafts.append(DraftFile(target, draft_path, make_output_fingerprint(config, target)))
        # A mistake in any of the plans shows before anything is drawn.
        groups = [
            (spec, group, _plan_targets(config, spec, [draft.target for draft in group]))
            for spec, group in _group_by_spec(config, drafts)
        ]
        for spec, group, plan in groups:
            notes += plan.notes
            warnings += record_drafts(plan, group, spec, progress, options)
            for draft in group:
                notes += compare_sound_length(spec, plan, draft.target)
                record_again = partial(_record_smaller, config, spec, draft, progress, options)
                fitted = fit_to_budget(spec.max_size, draft, plan, record_again)
                plans[draft.target] = fitted.plan
                notes += fitted.notes
        paths = install_drafts({draft.target: draft.path for draft in drafts}, guard)
    playback = Playback.of(plans, config.spec.plays)
    notes, warnings = list(dict.fromkeys(notes)), list(dict.fromkeys(warnings))
    return Production(Result(paths, notes, warnings, config.name, playback), plans)


def render_to_bytes(
    config: Config, suffix: str, options: VideoOptions = _USUAL_OPTIONS
) -> tuple[Result, bytes]:
    """Render to a temporary file, and return the result with that file's contents."""
    with tempfile.TemporaryDirectory(prefix="lifegen-") as folder:
        path = Path(folder, f"colony.{suffix}")
        result, _ = produce_outputs(config, [Target(path, FORMATS[suffix])], options=options)
        return result, path.read_bytes()


def render_frames(config: Config) -> Iterator[Pixels]:
    """Yield every frame as RGB, or as RGBA if the background is transparent."""
    from lifegen.draw.renderer import FrameRenderer  # A render from the cache draws nothing.

    check_claims(config)
    plan = plan_config(config)
    renderer = FrameRenderer(plan)
    channels = 3 if plan.is_opaque else 4
    for number in range(plan.frames):
        yield renderer.render(number).pixels[..., :channels].copy()


def _group_by_spec(
    config: Config, drafts: list[DraftFile]
) -> list[tuple[FilmSpec, list[DraftFile]]]:
    """Group the drafts that have the same picture, so that it is planned and drawn only once."""
    groups: list[tuple[FilmSpec, list[DraftFile]]] = []
    for draft in drafts:
        spec = config.spec_for(draft.target)
        if same := next((group for other, group in groups if other == spec), None):
            same.append(draft)
        else:
            groups.append((spec, [draft]))
    return groups


def _plan_targets(config: Config, spec: FilmSpec, targets: list[Target]) -> Plan:
    """Return the plan for targets that have one picture, or refuse those that it cannot give."""
    plan = plan_config(config, spec)
    check_length(config, plan.frames, plan.fps, targets)
    if not plan.cues:
        # One silent scene of a narrated film can still be rendered in all of the film's formats.
        refuse_empty_subtitles(
            config, [target for target in targets if target.is_typed or not config.scene]
        )
    # An automatic run ends, and its camera moves, so that there are cells in view.
    may_be_empty = config.scenes or config.plot_range != "auto" or pace_of(config).has_length
    if may_be_empty and config.poster is None and any(target.is_poster for target in targets):
        plan = replace(plan, poster=_find_poster_with_cells(plan))
    return plan


def _find_poster_with_cells(plan: Plan) -> int:
    """Return the planned poster's frame or, if its cells have died or left, a frame with some."""
    firsts = [start - plan.played.start for start in plan.starts[:-1]]
    sampler = FrameSampler(plan)
    for frame in dict.fromkeys([plan.poster, plan.still, *firsts]):
        if frame in range(plan.frames) and any(
            raster.counts.any() for raster in sampler.sample(frame).rasters
        ):
            return frame
    return plan.poster


def _record_smaller(
    config: Config,
    spec: FilmSpec,
    draft: DraftFile,
    progress: Progress | None,
    options: VideoOptions,
    reduction: QualityReduction,
) -> Plan:
    """Write a draft again at a lower quality, and return the plan that was used."""
    plan = plan_config(config, shrink_picture(spec, reduction.scale)).with_stride(reduction.stride)
    record_drafts(plan, [draft._replace(reduction=reduction)], spec, progress, options)
    return plan
