"""The one way through: Config → Plan → Scenes → pixels → encoders → Result."""

from collections.abc import Iterator, Sequence
from contextlib import ExitStack
from functools import partial
from pathlib import Path

from lifegen import budget
from lifegen.config.model import Config, check_length
from lifegen.config.output import Target
from lifegen.direct.facts import check_claims, notes_on
from lifegen.direct.plan import plan
from lifegen.direct.scenes import scenes
from lifegen.draw.shading import Pixels
from lifegen.draw.stage import Stage
from lifegen.files import draft_of
from lifegen.fingerprint import stamp_for
from lifegen.progress import Progress
from lifegen.recording import Take, record
from lifegen.result import Result
from lifegen.targets import install


def produce(config: Config, targets: Sequence[Target], progress: Progress | None = None) -> Result:
    """Write every target, or none of them."""
    check_claims(config)
    notes = notes_on(config)
    warnings: list[str] = []
    with ExitStack() as drafts:
        takes = [
            Take(target, drafts.enter_context(draft_of(target.path)), stamp_for(config, target))
            for target in targets
        ]
        for is_still, group in _by_plan(config, takes).items():
            shooting = plan(config, is_still)
            timeline = shooting.timeline
            check_length(config, timeline.frames, timeline.fps, [take.target for take in group])
            notes += filter(None, [shooting.note])
            warnings += record(shooting, group, config.output.plays, progress)
            for take in group:
                again = partial(_retake, config, is_still, take, progress)
                notes += budget.meet(config.output.max_size, take, shooting, again)
        paths: list[Path] = [path for take in takes for path in install(take.draft, take.target)]
    return Result(paths, notes, list(dict.fromkeys(warnings)), config.name)


def pictures(config: Config) -> Iterator[Pixels]:
    """Every frame as RGB, or RGBA if the background is transparent."""
    check_claims(config)
    shooting = plan(config)
    stage, channels = Stage(shooting), 3 if config.style.is_opaque else 4
    for scene in scenes(shooting, range(shooting.timeline.frames)):
        yield stage.draw(scene)[..., :channels].copy()


def _by_plan(config: Config, takes: list[Take]) -> dict[bool, list[Take]]:
    """One run feeds everything, but a still of a run with no given length is framed for itself."""
    groups: dict[bool, list[Take]] = {}
    for take in takes:
        is_alone = take.target.is_still and not take.target.is_poster and not config.generations
        groups.setdefault(is_alone, []).append(take)
    return groups


def _retake(
    config: Config, is_still: bool, take: Take, progress: Progress | None, trade: budget.Trade
) -> None:
    shooting = plan(config, is_still, trade.scale, trade.stride)
    cheaper = take._replace(shades=trade.shades, coarseness=trade.coarseness)
    record(shooting, [cheaper], config.output.plays, progress)
