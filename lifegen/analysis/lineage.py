"""Companions of a run: the same cells under a rule that also keeps their dyes, or their past."""

from collections.abc import Callable, Sequence
from dataclasses import replace

import numpy as np

from lifegen.analysis.survey import Run
from lifegen.base import limits
from lifegen.base.errors import InputError
from lifegen.life.cells import NO_CELLS, Cells
from lifegen.life.colony import Colony, body_of, colony_of, credits_of, rule_of
from lifegen.rules.overlays import ONCE_ALIVE, Dyed, History, Remembering


def with_dyes(run: Run, parts: Sequence[tuple[str | None, Cells]]) -> Run:
    """A run that these parts have just joined. Where they overlap, a later colour wins."""
    dyes = tuple(dict.fromkeys([*(run.dyes if run.earlier else ()), *(c for c, _ in parts)]))
    most = (limits.STATES - 1) // (rule_of(run.colony).transition.states - 1)
    if len(dyes) > most:
        raise InputError(f"under this rule, parts can have at most {most} colours, not {len(dyes)}")
    from_the_top = sorted(parts, key=lambda part: part[0] is not None)[::-1]
    stained = Cells.union(cells.in_states(dyes.index(dye) + 1) for dye, cells in from_the_top)
    return replace(run, dyes=dyes, stained=stained)


def dyed(run: Run) -> Run:
    return _companion(run, _dyed_colony)


def remembered(run: Run) -> Run:
    return _companion(run, _remembered_colony)


def _companion(run: Run, begin: Callable[[Run, Run | None], Colony]) -> Run:
    """Each run of a film takes over from the companion of the one before."""
    before = None
    for link in (*run.earlier, run):
        if begin.__name__ not in link.companions:
            companion = Run(begin(link, before), link.engine, link.memory, link.origin)
            link.companions[begin.__name__] = companion
        before = link.companions[begin.__name__]
    assert before
    return before


def _handed_over(before: Run, run: Run) -> Cells:
    return before.universe_at(run.origin - before.origin).body().listed()


def _dyed_colony(run: Run, before: Run | None) -> Colony:
    rule = rule_of(run.colony)
    cells = body_of(run.colony).listed().in_reading_order()
    inherited = NO_CELLS
    if before and isinstance(old := rule_of(before.colony).transition, Dyed) and old.dyes > 1:
        inherited = _handed_over(before, run)
        inherited = inherited.in_states(old.dye_of.take(inherited.states) + np.uint8(1))
    stained = Cells.union([run.stained, inherited, cells.in_states(None)]) & cells
    transition = Dyed(rule.transition, len(run.dyes))
    states = transition.dyed(cells.states, stained.in_reading_order().states - np.uint8(1))
    return colony_of(cells.in_states(states), rule.overlaid(transition))


def _remembered_colony(run: Run, before: Run | None) -> Colony:
    rule = rule_of(run.colony)
    cells = body_of(run.colony).listed()
    past = _handed_over(before, run) if before else NO_CELLS
    if rule.has_walls:
        return run.colony
    if (states := rule.transition.states) > 2:
        whole = Cells.union([cells, past.in_states(states)])
        return colony_of(whole, rule.overlaid(Remembering(rule.transition)))
    if before and not isinstance(rule_of(before.colony).transition, History):
        past = past.in_states(ONCE_ALIVE)
    marked = Cells.union([credits_of(run.colony).markings or NO_CELLS, past])
    if rule.topology:
        marked = marked.within(rule.topology.box)
    is_right = marked.shared_with(cells) == (marked.states % 2 == 1)
    whole = Cells.union([marked.where(is_right), cells, marked.in_states(ONCE_ALIVE)])
    return colony_of(whole, rule.overlaid(History(rule.transition)))
