"""Makes shadow simulations, which track what a plain one forgets: colours of parts, and history.

A shadow has the same live cells as its simulation, under a rule from `rules/overlays.py` that keeps
the extra information in further states.

A simulation is a list of *eras*: a new one begins wherever a scene changes the cells or the
rule. A *part* is one of the patterns that a config's colony is made of.
"""

from collections.abc import Callable, Sequence
from dataclasses import replace
from weakref import WeakKeyDictionary

import numpy as np

from lifegen.base import limits
from lifegen.base.errors import InputError
from lifegen.life.cells import NO_CELLS, Cells
from lifegen.life.colony import Colony, body_of, colony_of, metadata_of, rule_of
from lifegen.life.simulation import Era, Simulation
from lifegen.rules.overlays import ONCE_ALIVE, History, HistoryWithStates, PartColours

# Makes the first colony of an era's shadow, given the shadow of all the eras before it.
_ColonyMaker = Callable[[Era, Simulation | None], Colony]

# Each era's shadow is made once, so that it keeps its checkpoint from scene to scene.
_COLOUR_SHADOWS: WeakKeyDictionary[Era, Era] = WeakKeyDictionary()
_HISTORY_SHADOWS: WeakKeyDictionary[Era, Era] = WeakKeyDictionary()


def colour_parts(
    era: Era,
    earlier_colours: Sequence[str | None],
    parts: Sequence[tuple[str | None, Cells]],
) -> Era:
    """Return a copy of an era, with the colours and cells of the parts that it adds.

    Where parts overlap, a coloured one wins over a plain one, and a later one over an earlier.
    """
    colours = tuple(dict.fromkeys([*earlier_colours, *(colour for colour, _ in parts)]))
    most = (limits.STATES - 1) // (rule_of(era.colony).transition.states - 1)
    if len(colours) > most:
        cause = f"under this rule, parts can have at most {most} colours, not {len(colours)}"
        raise InputError(cause)
    latest_first = parts[::-1]
    winners_first = sorted(latest_first, key=lambda part: part[0] is None)
    numbered = (cells.with_states(colours.index(colour) + 1) for colour, cells in winners_first)
    return replace(era, part_colours=colours, coloured_cells=Cells.union(numbered))


def shadow_with_colours(simulation: Simulation) -> Simulation:
    """Return the shadow in which each cell's state also says which part's colour it has."""
    return _make_shadow(simulation, _make_coloured_colony, _COLOUR_SHADOWS)


def shadow_with_history(simulation: Simulation) -> Simulation:
    """Return the shadow in which a cell that has died is marked as once alive, for ever."""
    return _make_shadow(simulation, _make_history_colony, _HISTORY_SHADOWS)


def _make_shadow(
    simulation: Simulation, make_colony: _ColonyMaker, made: WeakKeyDictionary[Era, Era]
) -> Simulation:
    shadows: list[Era] = []
    for era in simulation.eras:
        if era not in made:
            before = replace(simulation, eras=tuple(shadows)) if shadows else None
            made[era] = Era(make_colony(era, before), era.first_generation)
        shadows.append(made[era])
    return replace(simulation, eras=tuple(shadows))


def _cells_handed_over(before: Simulation, era: Era) -> Cells:
    """Return the cells that the earlier shadow has reached as this era begins."""
    return before.universe_at(era.first_generation).body().to_cells()


def _make_coloured_colony(era: Era, before: Simulation | None) -> Colony:
    rule = rule_of(era.colony)
    cells = body_of(era.colony).to_cells().in_reading_order()
    inherited = NO_CELLS
    old_transition = rule_of(before.latest.colony).transition if before else None
    if before and isinstance(old_transition, PartColours) and old_transition.colour_count > 1:
        inherited = _cells_handed_over(before, era)
        inherited = inherited.with_states(
            old_transition.colour_of_state.take(inherited.states) + np.uint8(1)
        )
    # The first of these to have a cell gives its colour. Any cell left over has colour 0.
    coloured = Cells.union([era.coloured_cells, inherited, cells.with_states(None)]) & cells
    colour_numbers = coloured.in_reading_order().states - np.uint8(1)
    transition = PartColours(rule.transition, len(era.part_colours))
    states = transition.combine(cells.states, colour_numbers)
    return colony_of(cells.with_states(states), rule.with_overlay(transition))


def _make_history_colony(era: Era, before: Simulation | None) -> Colony:
    rule = rule_of(era.colony)
    if rule.has_walls:  # Only LifeHistory has walls, and that already marks dead cells.
        return era.colony
    cells = body_of(era.colony).to_cells()
    past = _cells_handed_over(before, era) if before else NO_CELLS
    if (states := rule.transition.states) > 2:
        whole = Cells.union([cells, past.with_states(states)])
        return colony_of(whole, rule.with_overlay(HistoryWithStates(rule.transition)))
    if before and not isinstance(rule_of(before.latest.colony).transition, History):
        past = past.with_states(ONCE_ALIVE)
    marked = Cells.union([metadata_of(era.colony).markings or NO_CELLS, past])
    if rule.topology:
        marked = marked.within(rule.topology.box)
    # LifeHistory's odd states are alive. A mark is kept only if it agrees with the live cells.
    agrees = marked.shared_with(cells) == (marked.states % 2 == 1)
    whole = Cells.union([marked.where(agrees), cells, marked.with_states(ONCE_ALIVE)])
    return colony_of(whole, rule.with_overlay(History(rule.transition)))
