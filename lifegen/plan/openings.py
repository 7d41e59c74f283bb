"""Where a panel's run begins, and what is asked of its timing."""

from dataclasses import replace
from fractions import Fraction
from typing import NamedTuple

from lifegen.analysis.identity import Identity, identify, identify_within
from lifegen.analysis.lineage import with_dyes
from lifegen.analysis.survey import Run
from lifegen.base.errors import blaming
from lifegen.config.facts import check_expected
from lifegen.config.schema.assembly import Assembly
from lifegen.config.schema.model import Config
from lifegen.config.schema.pace import USUAL_FPS, Pace
from lifegen.config.schema.plot_range import PlotRange
from lifegen.config.schema.settings import Scene
from lifegen.life.cells import Cells
from lifegen.life.colony import body_of, colony_of, credits_of, rule_of
from lifegen.plan import checks, speeds
from lifegen.plan.pacing import Brief
from lifegen.plan.plan import Panel
from lifegen.rules.rule import Rule

_GLANCE = 24  # generations in which a strobing oscillator shows itself
_LONG_LOOK = 2048
_MOST_CELLS_TO_GLANCE_AT = 5000


class Planned(NamedTuple):
    """A panel, and what the next scene can carry on from it."""

    panel: Panel
    plot_range: PlotRange
    speeds: list[Fraction]


class Opening(NamedTuple):
    keys: Scene
    before: Planned | None  # None unless it carries on
    run: Run
    plot_range: PlotRange  # as typed, here or in the scene before
    brief: Brief
    identity: Identity
    warnings: list[str]


def opening_of(config: Config, keys: Scene, before: Planned | None, pace: Pace) -> Opening:
    run, start = _run(keys, before)
    warnings = []
    if keys.add or _rule_for(keys, run) != run.colony.rule:
        warnings = checks.warn_of_touching_parts(keys, _rule_for(keys, run), run, start or 0)
        run = _changed(keys, run, start or 0)
        start = None if start is None else 0
    check_expected(keys.expect, run.colony, keys.place_of)
    typed = before.plot_range if before and not keys.has("plot_range") else keys.plot_range
    plot_range = typed
    if isinstance(typed, list):
        plot_range = [k.model_copy(update={"at": k.at - run.origin}) for k in typed]
    fps = config.output.fps or (USUAL_FPS if config.scenes else None)
    style = keys.style
    brief = Brief(pace, start, plot_range, style.lookback, style.history, fps, bool(config.scenes))
    return Opening(keys, before, run, typed, brief, _identity(brief, run), warnings)


def _run(keys: Scene, before: Planned | None) -> tuple[Run, int | None]:
    """The run, and the generation of it to start at, unless that is left open."""
    start = keys.start
    if before:
        run = before.panel.run
        timeline = before.panel.timeline
        shown = run.origin + timeline.start + timeline.generations if start is None else start
        run = replace(run.holding(shown), engine=keys.engine, memory=keys.memory)
        start = shown - run.origin
    else:
        assert keys.assembly
        run = _joined(Run(keys.assembly.colony, keys.engine, keys.memory), keys.assembly, keys)
    return run, start


def _rule_for(keys: Scene, run: Run) -> Rule:
    rule = keys.rule or rule_of(run.colony)
    return rule.with_walls() if rule_of(run.colony).has_walls else rule


def _changed(keys: Scene, run: Run, generation: int) -> Run:
    """With cells added, or under another rule."""
    rule = _rule_for(keys, run)
    body = run.universe_at(generation).body()
    added = Assembly(keys.add, rule, keys.memory, "")
    place = keys.place_of("add" if keys.add else "rule")
    with blaming(place.file, place.line):
        if keys.add:
            body = Cells.union([body_of(added.colony).listed(), body.listed()])
        credits = credits_of(run.colony)._replace(markings=credits_of(added.colony).markings)
        return _joined(run.followed_by(colony_of(body, rule, credits), generation), added, keys)


def _joined(run: Run, assembly: Assembly, keys: Scene) -> Run:
    if not any([*run.dyes, *assembly.colours]):
        return run
    place = keys.place_of("colony")
    with blaming(place.file, place.line):
        return with_dyes(run, assembly.coloured())


def _identity(brief: Brief, run: Run) -> Identity:
    """As much as the automatic settings need to know, and no more."""
    pace = brief.pace
    if not pace.has_length:
        return identify(run.colony)
    if brief.plot_range == "follow" and pace.generations and pace.generations > _LONG_LOOK // 2:
        return identify_within(run.colony, 2 * pace.generations)  # It may be a breeder.
    is_moving = pace.generations != 1 and pace.speed != 0
    rendered = speeds.as_told(0, pace, brief.fps or USUAL_FPS).generations
    if is_moving and brief.plot_range in ("auto", "follow"):
        return identify_within(run.colony, _LONG_LOOK, rendered)
    if run.colony.population > _MOST_CELLS_TO_GLANCE_AT:
        return Identity("unknown")
    if is_moving and pace.is_timed and speeds.may_strobe(pace, brief.fps or USUAL_FPS):
        return identify_within(run.colony, _LONG_LOOK, rendered)
    return Identity("unknown") if brief.fps else identify_within(run.colony, _GLANCE, rendered)
