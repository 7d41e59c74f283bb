"""The one way through: Config → Plan → Frames → pixels → encoders → Result."""

from collections.abc import Iterator, Sequence
from contextlib import ExitStack
from functools import partial

from lifegen.base.files import draft_of
from lifegen.base.progress import Progress
from lifegen.config.facts import check_claims, notes_on
from lifegen.config.schema.model import Config, check_length
from lifegen.config.schema.output import Target
from lifegen.draw.figure import Drawer
from lifegen.draw.shading import Pixels
from lifegen.pipeline import budget
from lifegen.pipeline.fingerprint import stamp_for
from lifegen.pipeline.outputs import install
from lifegen.pipeline.recording import Draft, record
from lifegen.pipeline.result import Result
from lifegen.plan.planner import plan_for
from lifegen.sample.frames import sample


def produce(config: Config, targets: Sequence[Target], progress: Progress | None = None) -> Result:
    """Write every target, or none of them."""
    check_claims(config)
    notes = notes_on(config)
    warnings: list[str] = []
    with ExitStack() as cleanup:
        drafts = [
            Draft(target, cleanup.enter_context(draft_of(target.path)), stamp_for(config, target))
            for target in targets
        ]
        for is_still, group in _by_plan(config, drafts).items():
            plan = plan_for(config, is_still)
            check_length(config, plan.frames, plan.fps, [draft.target for draft in group])
            notes += plan.notes
            warnings += record(plan, group, config.output.plays, progress)
            for draft in group:
                again = partial(_redo, config, is_still, draft, progress)
                notes += budget.meet(config.output.max_size, draft, plan, again)
        paths = [path for draft in drafts for path in install(draft.path, draft.target)]
    return Result(paths, notes, list(dict.fromkeys(warnings)), config.name)


def pictures(config: Config) -> Iterator[Pixels]:
    """Every frame as RGB, or RGBA if the background is transparent."""
    check_claims(config)
    plan = plan_for(config)
    drawer = Drawer(plan)
    channels = 3 if config.style.is_opaque else 4
    for frame in sample(plan, range(plan.frames)):
        yield drawer.draw(frame)[..., :channels].copy()


def _by_plan(config: Config, drafts: list[Draft]) -> dict[bool, list[Draft]]:
    """One run feeds everything, but a still of a run with no given length is framed for itself."""
    groups: dict[bool, list[Draft]] = {}
    for draft in drafts:
        is_alone = draft.target.is_still and not draft.target.is_poster and not config.generations
        groups.setdefault(is_alone, []).append(draft)
    return groups


def _redo(
    config: Config, is_still: bool, draft: Draft, progress: Progress | None, trade: budget.Trade
) -> None:
    plan = plan_for(config, is_still, trade.scale, trade.stride)
    cheaper = draft._replace(shades=trade.shades, coarseness=trade.coarseness)
    record(plan, [cheaper], config.output.plays, progress)
