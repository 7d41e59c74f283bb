"""Draws a plan's frames once, and feeds them to the encoder of each output.

Each output is written as a draft: a temporary file beside it.
"""

from collections.abc import Iterator, Sequence
from contextlib import ExitStack, suppress
from pathlib import Path
from typing import NamedTuple

from lifegen.base.progress import Progress
from lifegen.base.writing import discard_draft, reporting_write_errors
from lifegen.config.schema.output import Target
from lifegen.config.spec import FilmSpec
from lifegen.draw.colours import rgba
from lifegen.draw.fonts import warn_about_text
from lifegen.draw.renderer import FrameRenderer
from lifegen.encode.encoder import Encoder, Encoding, start_encoder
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
    plan: Plan, drafts: Sequence[DraftFile], spec: FilmSpec, progress: Progress | None
) -> list[str]:
    """Write each draft from one pass over the plan, and return any warnings."""
    renderer = FrameRenderer(plan)
    wanted_frames = {draft.target: _choose_frames(plan, draft.target) for draft in drafts}
    numbers = _join_ranges(list(wanted_frames.values()))
    shows_cells: dict[int, bool] = {}  # by the index of each scene that was drawn
    with ExitStack() as cleanup:
        encoders = {draft.target: _open_encoder(draft, plan, spec, cleanup) for draft in drafts}
        for done, number in enumerate(numbers, 1):
            frame = renderer.render(number)
            for target, encoder in encoders.items():
                if number in wanted_frames[target]:
                    with reporting_write_errors(target.path):
                        encoder.add(frame)
            scene, _ = plan.locate(number)
            shows_cells[scene] = shows_cells.get(scene) or frame.shows_cells()
            if progress:
                progress(done, len(numbers))
        for target, encoder in encoders.items():
            with reporting_write_errors(target.path):
                encoder.finish()
    empty_scenes = [
        scene
        for scene, has_cells in shows_cells.items()
        if not has_cells and any(not panel.style.is_chart for panel in plan.scenes[scene].panels)
    ]
    return [
        *plan.warnings,
        *(_explain_empty_scene(plan, scene) for scene in empty_scenes),
        *warn_of_missing_letters(plan),
        *_warn_of_empty_subtitles(plan, drafts),
    ]


def _choose_frames(plan: Plan, target: Target) -> range:
    """Return the numbers of the frames that a target needs: all of them, one, or none."""
    if target.format.is_text:
        return range(0)
    if target.is_still:
        number = plan.poster if target.is_poster else plan.still
        return range(number, number + 1)
    return range(plan.frames)


def _join_ranges(ranges: list[range]) -> Sequence[int]:
    """Return all the frames that several targets need, in order."""
    longest = max(ranges, key=len)
    return longest if len(longest) > 1 else sorted(set().union(*ranges))


def _open_encoder(draft: DraftFile, plan: Plan, spec: FilmSpec, cleanup: ExitStack) -> Encoder:
    """Start a draft's encoder, which `cleanup` will close."""
    discard_draft(draft.path)
    with reporting_write_errors(draft.target.path):
        encoder = start_encoder(_make_encoding(draft, plan, spec))
    cleanup.callback(_close_encoder, encoder)
    return encoder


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
        is_loop=plan.is_loop,
        is_self_paced=plan.is_self_paced,
        gradient_steps=draft.gradient_steps,
        crf_offset=draft.crf_offset,
        sound_kbps=draft.sound_kbps,
    )


def _close_encoder(encoder: Encoder) -> None:
    with suppress(OSError):  # A full disk fails again on the last flush, and is already reported.
        encoder.close()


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
        texts = [(scene.style, " ".join(overlay.text for overlay in scene.overlays))]
        texts += [(panel.style, panel.text) for panel in scene.panels]
        for style, text in texts:
            if warning := warn_about_text(text, style.font):
                yield warning


def _warn_of_empty_subtitles(plan: Plan, drafts: Sequence[DraftFile]) -> Iterator[str]:
    for draft in drafts:
        if draft.target.format.is_subtitles and not plan.cues:
            yield f"{draft.target.path} is empty, as no `says` or output.subtitles has a cue in it"
