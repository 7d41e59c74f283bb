"""Takes syntheses apart, and runs them backwards.

In a *synthesis*, ships collide to build something. A *sheet* shows many side by side, often with
each one's result standing next to it. Each separate collision is a *reaction*.
"""

import math
from collections.abc import Iterator, Sequence
from functools import cache
from typing import NamedTuple

import numpy as np

from lifegen.analysis.census import find_objects
from lifegen.analysis.identity import Identity, identify_within
from lifegen.analysis.measures import count_leaves
from lifegen.analysis.pieces import concatenate, label_close_cells, label_components
from lifegen.analysis.ships import move_object
from lifegen.analysis.species import Sighting
from lifegen.base.errors import InputError
from lifegen.base.geometry import Ints
from lifegen.life.cells import Cells
from lifegen.life.colony import Colony, body_of, colony_of, rule_of
from lifegen.life.universe import Universe, run_cells
from lifegen.rules.rule import Rule

GROWING_KINDS = ("gun", "puffer", "rake")

_MOST_CELLS = 10_000  # in a synthesis or a sheet
_LONGEST_REACTION = 2048  # generations
_MOST_WORK = 2_000_000  # cells stepped, to see which objects meet
_COST_OF_A_GENERATION = 1000  # in cells
_MOST_TRIALS = 100  # groups of objects that are run by themselves
# If the reactions of a sheet spoil each other, objects that meet only after this long are apart.
_CUT_OFF_TIMES = (16, 32, 64, 128, 256)
_MOST_KINDS_IN_A_PRODUCT = 2
_LATEST_PASSING_PRODUCT = 150  # generations


class Reaction(NamedTuple):
    """Holds objects that collide, and what they become if nothing else is there."""

    objects: tuple[Sighting, ...]
    colony: Colony
    identity: Identity
    leaves: dict[str, int] | None
    # The generation at which it is just a shape that stands by on its sheet, but does not last.
    passing_product_at: int | None = None

    @property
    def ships(self) -> list[Sighting]:
        return [each for each in self.objects if each.species.kind == "spaceship"]

    @property
    def is_clean(self) -> bool:
        """Whether it builds something, as opposed to dying or making a mess."""
        has_few_kinds = 0 < len(self.leaves or ()) <= _MOST_KINDS_IN_A_PRODUCT
        return has_few_kinds or self.identity.kind in GROWING_KINDS or bool(self.passing_product_at)


def rewind(cells: Cells, rule: Rule, generations: int) -> Cells:
    """Return the cells that become these ones, with each ship moved back and each oscillator too.

    Raise an InputError if those cells would become anything else.
    """
    objects = find_objects(cells, rule)
    for _, box, species in objects:
        if species.kind in ("unknown", "gun"):
            what = "are still reacting" if species.kind == "unknown" else "are a gun"
            raise InputError(
                "advance: only ships, oscillators and still lifes can run backwards, and the "
                f"cells in {box} {what}"
            )
    earlier = rewind_objects(objects, rule, generations)
    if earlier is None:
        raise InputError(
            f"advance: its objects cannot run back {generations:,} generations, as they would meet "
            "each other, or an edge that is open or twisted, on the way; try fewer"
        )
    return earlier


def rewind_objects(objects: Sequence[Sighting], rule: Rule, generations: int) -> Cells | None:
    """Return objects as they were some generations ago, or None if that would not lead to them."""
    earlier = Cells.union(move_object(each, -generations, rule) for each in objects)
    grid = rule.topology
    if grid and not grid.is_torus and earlier.box and not grid.box.contains(earlier.box):
        return None
    on_grid = body_of(colony_of(earlier, rule)).to_cells()
    now = run_cells(on_grid, rule, generations)
    return on_grid if now == Cells.union(o.cells for o in objects) else None


def is_built_from_objects(colony: Colony, identity: Identity) -> bool:
    """Return whether a colony is not yet the gun, puffer or rake that its ships will build."""
    if identity.kind not in GROWING_KINDS or colony.population > _MOST_CELLS:
        return False
    seed = body_of(colony).to_cells()
    # A working gun may also be all gliders and still lifes, but then those come round again.
    periods = 1 + (identity.settles_at or 0) // (identity.period or 1)
    dx, dy = identity.displacement or (0, 0)
    later = run_cells(seed, rule_of(colony), periods * (identity.period or 1))
    if not (seed.moved(periods * dx, periods * dy) - later).population:
        return False
    kinds = {each.species.kind for each in find_objects(seed, rule_of(colony))}
    return "spaceship" in kinds and not kinds & {"unknown", "gun"}


def find_reactions(
    colony: Colony, identity: Identity, is_synthesis: bool = False
) -> list[Reaction]:
    """Return the reactions of a synthesis or a sheet in reading order, or none for other colonies.

    Objects that no ship ever reaches are in no reaction. If the colony `is_synthesis` by its name,
    whatever else is at work in it is taken to stand by, to show the result.
    """
    rule = rule_of(colony)
    if identity.settles_at == 0 or colony.population > _MOST_CELLS or rule.topology:
        return []
    is_growing = identity.kind in GROWING_KINDS
    if is_growing and not (is_synthesis or is_built_from_objects(colony, identity)):
        return []
    objects = find_objects(body_of(colony).to_cells(), rule)
    is_ship = np.array([each.species.kind == "spaceship" for each in objects], bool)
    unsettled = [each.cells for each in objects if not each.species.repeats]
    strangers = sum(cells.population for cells in unsettled)
    if not is_ship.any() or (2 * strangers > colony.population and not is_synthesis):
        return []
    results = {cells.at_origin() for cells in unsettled} if is_synthesis else set()

    @cache
    def react(members: tuple[int, ...]) -> Reaction | None:
        own = tuple(objects[member] for member in members)
        if react.cache_info().currsize >= _MOST_TRIALS or not all(o.species.repeats for o in own):
            return None
        alone = colony_of(Cells.union(each.cells for each in own), rule)
        # With everything in it, the colony has been identified already.
        found = identity if alone == colony else identify_within(alone, 4 * _LONGEST_REACTION, 1000)
        if found.settles_at == 0:
            return None
        if passing := _find_passing_product(alone, results):
            return Reaction(own, alone, found, None, passing)
        if (idle := _find_bystander(own, alone, found)) is not None:
            return react(members[:idle] + members[idle + 1 :])
        return Reaction(own, alone, found, count_leaves(alone, found))

    def list_reactions(groups: Ints) -> list[Reaction]:
        all_members = (np.flatnonzero(groups == group) for group in np.unique(groups[is_ship]))
        found = (react(tuple(members.tolist())) for members in all_members if len(members) > 1)
        return list(filter(None, found))

    # The parts of an oscillator may first meet late in its period.
    end = (find_end_of_reaction(identity) or _LONGEST_REACTION) + (identity.period or 0)
    history = list(_trace_meetings(objects, rule, min(end, _LONGEST_REACTION)))
    reactions = list_reactions(history[-1])
    if (is_synthesis and not reactions) or not all(reaction.is_clean for reaction in reactions):
        sheets = [list_reactions(history[time]) for time in _CUT_OFF_TIMES if time < len(history)]
        best = max([*sheets, reactions], key=_count_useful_gliders)
        reactions = best if sum(reaction.is_clean for reaction in best) > 1 else reactions
    is_cut_short = len(history) <= (identity.settles_at or 0)
    if len(reactions) == 1 and is_cut_short and not strangers:  # More ships may be on their way.
        return [Reaction(tuple(objects), colony, identity, count_leaves(colony, identity))]
    return _in_reading_order(reactions)


def _find_passing_product(colony: Colony, shapes: set[Cells]) -> int | None:
    """Return the first generation at which a colony is one of some shapes, if that is soon."""
    sizes = {shape.population for shape in shapes}
    universe = Universe(colony)
    while sizes and universe.population and universe.generation < _LATEST_PASSING_PRODUCT:
        universe.go_to(universe.generation + 1)
        if universe.population in sizes and universe.body().to_cells().at_origin() in shapes:
            return universe.generation
    return None


def _find_bystander(objects: Sequence[Sighting], colony: Colony, identity: Identity) -> int | None:
    """Return the index of an object that a reaction comes close to, but does not need."""
    # A support of an oscillator may not be touched until late in its first period.
    end = (identity.settles_at or 0) + 2 * (identity.period or 1)
    if identity.kind != "settles" or end > _LONGEST_REACTION:
        return None
    rule = rule_of(colony)
    cells = body_of(colony).to_cells()
    outcome = run_cells(cells, rule, end)
    for index, each in enumerate(objects):
        unharmed = move_object(each, end, rule)
        is_kept = not (unharmed - outcome).population
        if is_kept and run_cells(cells - each.cells, rule, end) == outcome - unharmed:
            return index
    return None


def find_end_of_reaction(identity: Identity) -> int | None:
    """Return the generation by which a colony has settled, or has grown for one period."""
    if identity.kind in GROWING_KINDS:
        return (identity.settles_at or 0) + (identity.period or 1)
    return identity.settles_at


def _count_useful_gliders(reactions: Sequence[Reaction]) -> int:
    """Count the gliders that build something. Other ships often only stand for a result."""
    ships = [ship for reaction in reactions if reaction.is_clean for ship in reaction.ships]
    return sum(ship.species.name == "glider" for ship in ships)


def _trace_meetings(objects: Sequence[Sighting], rule: Rule, last: int) -> Iterator[Ints]:
    """Yield a label for each object in each generation. Objects that have met share a label."""
    cells, owners = concatenate([each.cells for each in objects])
    universe = Universe(colony_of(cells, rule), horizon=last)
    groups = np.arange(len(objects))
    work = 0
    yield groups
    while universe.generation < last and work < _MOST_WORK and cells.population:
        universe.go_to(universe.generation + 1)
        later = universe.body().to_cells()
        work += max(later.population, _COST_OF_A_GENERATION)
        # Each new cell lies beside an old one, and so has the label of the cells that made it.
        labels = label_close_cells(concatenate([cells, later])[0], rule)
        old_labels, new_labels = np.split(labels, [cells.population])
        owner_of_label = np.zeros(labels.max() + 1, int)
        owner_of_label[old_labels] = owners
        joined = label_components(len(objects), groups[owners], groups[owner_of_label[old_labels]])
        cells, owners, groups = later, owner_of_label[new_labels], joined[groups]
        yield groups


def _in_reading_order(reactions: Sequence[Reaction]) -> list[Reaction]:
    """Sort reactions into rows from the top, and each row from the left."""
    placed = [(box, each) for each in reactions if (box := body_of(each.colony).box)]
    ranked = []
    row, floor = 0, math.inf
    for box, reaction in sorted(placed, key=lambda pair: -(pair[0].y0 + pair[0].y1)):
        if box.y0 + box.y1 < 2 * floor:  # Its middle is below all of the row so far.
            row += 1
        floor = min(floor, box.y0)
        ranked.append(((row, box.x0), reaction))
    return [reaction for _, reaction in sorted(ranked, key=lambda pair: pair[0])]
