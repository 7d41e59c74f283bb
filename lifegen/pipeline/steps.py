"""The one way through: Config → Plan → Frames → pixels → encoders → Result."""

from collections.abc import Iterator, Sequence
from contextlib import ExitStack
from functools import partial

from lifegen.base.files import draft_of
from lifegen.base.progress import Progress
from lifegen.config.facts import check_claims, notes_on, warnings_on
from lifegen.config.schema.model import Config, check_length, dark_twin
from lifegen.config.schema.output import VIDEOS, Target
from lifegen.draw.figure import Drawer
from lifegen.draw.shading import Pixels
from lifegen.pipeline import budget
from lifegen.pipeline.fingerprint import stamp_for
from lifegen.pipeline.outputs import install
from lifegen.pipeline.recording import Draft, record
from lifegen.pipeline.result import Result
from lifegen.pipeline.sound_notes import compare_sound_length
from lifegen.plan.planner import Purpose, plan_for, purpose_of
from lifegen.sample.frames import sample


def produce(config: Config, targets: Sequence[Target], progress: Progress | None = None) -> Result:
    """Write every target, or none of them."""
    check_claims(config)
    notes = [*notes_on(config), *_without_sound(config, targets)]
    warnings = warnings_on(config)
    with ExitStack() as cleanup:
        drafts = [
            Draft(target, cleanup.enter_context(draft_of(target.path)), stamp_for(config, target))
            for target in targets
        ]
        for (purpose, is_dark), group in _by_picture(config, drafts).items():
            themed = dark_twin(config) if is_dark else config
            plan = plan_for(themed, purpose)
            check_length(config, plan.frames, plan.fps, [draft.target for draft in group])
            notes += plan.notes
            warnings += record(plan, group, config.output, progress)
            for draft in group:
                notes += compare_sound_length(config, plan, draft)
                again = partial(_redo, themed, purpose, draft, progress)
                notes += budget.meet(config.output, draft, plan, again)
        paths = [path for draft in drafts for path in install(draft.path, draft.target)]
    return Result(paths, list(dict.fromkeys(notes)), list(dict.fromkeys(warnings)), config.name)


def pictures(config: Config) -> Iterator[Pixels]:
    """Every frame as RGB, or RGBA if the background is transparent."""
    check_claims(config)
    plan = plan_for(config)
    drawer = Drawer(plan)
    channels = 3 if plan.is_opaque else 4
    for frame in sample(plan, range(plan.frames)):
        yield drawer.draw(frame)[..., :channels].copy()


def _by_picture(config: Config, drafts: list[Draft]) -> dict[tuple[Purpose, bool], list[Draft]]:
    """One run feeds every output whose picture is the same."""
    groups: dict[tuple[Purpose, bool], list[Draft]] = {}
    for draft in drafts:
        picture = purpose_of(config, draft.target), draft.target.is_dark
        groups.setdefault(picture, []).append(draft)
    return groups


def _without_sound(config: Config, targets: Sequence[Target]) -> list[str]:
    silent = (target for target in targets if target.format not in VIDEOS and not target.is_poster)
    note = "{} has no sound: only MP4 and WebM can hold output.audio"
    return [note.format(target.path) for target in silent if config.output.audio]


def _redo(
    config: Config, purpose: Purpose, draft: Draft, progress: Progress | None, trade: budget.Trade
) -> None:
    plan = plan_for(config, purpose, trade.scale).thinned(trade.stride)
    cheaper = draft._replace(
        shades=trade.shades, coarseness=trade.coarseness, sound_kbps=trade.sound_kbps
    )
    record(plan, [cheaper], config.output, progress)
