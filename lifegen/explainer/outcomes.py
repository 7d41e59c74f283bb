"""Says in words what a reaction makes, from what has been measured of it."""

from collections import Counter
from collections.abc import Sequence

from lifegen.analysis.census import find_objects
from lifegen.analysis.identity import describe_identity, details_of
from lifegen.analysis.objects import count_sightings, describe_counts
from lifegen.analysis.ships import move_object
from lifegen.analysis.species import Sighting
from lifegen.analysis.syntheses import GROWING_KINDS, Reaction
from lifegen.life.cells import Cells
from lifegen.life.colony import body_of
from lifegen.life.evolution import evolve
from lifegen.rules.rule import CONWAY


def describe_outcome(reaction: Reaction, most_kinds: int) -> str:
    """Return a sentence such as `3 gliders make a pulsar.`"""
    identity = reaction.identity
    inputs = count_sightings(reaction.objects, CONWAY)
    targets = [each for each in reaction.objects if each.species.kind != "spaceship"]
    ships = describe_counts(count_sightings(reaction.ships, CONWAY), most_kinds)
    kept = count_sightings(targets, CONWAY)
    subject = f"{ships} and {describe_counts(kept, most_kinds - 1)}" if targets else ships
    if reaction.passing_product_at:
        size = cells_of_product(reaction).population
        shape = name_passing_product(reaction) or f"the sheet's shape of {size} cells"
        return as_sentence(f"{subject} make {shape}, for a moment")
    if identity.kind in GROWING_KINDS:
        return as_sentence(f"{subject} make {_name_machine(reaction)}")
    if identity.kind == "dies":
        return as_sentence(f"{subject} destroy each other")
    if not reaction.leaves:
        return as_sentence(f"{subject} collide")
    if targets and _are_unharmed(targets, reaction):
        hit = "hits" if len(reaction.ships) == 1 else "hit"
        survive = "survives" if len(targets) == 1 else "survive"
        rest = describe_counts(Counter(reaction.leaves) - Counter(kept), most_kinds)
        words = f"{ships} {hit} {describe_counts(kept, most_kinds)}, which {survive}"
        if rest == ships and _is_turned(reaction):
            return as_sentence(f"{words}, and it flies off in a new direction")
        return as_sentence(words if rest == "nothing" else f"{words}, and the result is {rest}")
    verb = "leave" if reaction.leaves.keys() <= inputs.keys() else "make"
    return as_sentence(f"{subject} {verb} {describe_counts(reaction.leaves, most_kinds)}")


def _is_turned(reaction: Reaction) -> bool:
    """Return whether one ship goes into a reaction, and one comes out in another direction."""
    ships = [*reaction.ships, *find_objects(details_of(reaction.identity).ships, CONWAY)]
    return len(ships) == 2 and ships[0].species.velocity != ships[1].species.velocity


def _are_unharmed(targets: Sequence[Sighting], reaction: Reaction) -> bool:
    """Return whether some objects end a reaction as if it had never happened."""
    end = reaction.identity.settles_at or 0
    outcome = body_of(evolve(reaction.colony, end)).to_cells()
    is_counted = Counter(reaction.leaves) >= Counter(count_sightings(targets, CONWAY))
    return is_counted and not any((move_object(t, end, CONWAY) - outcome).box for t in targets)


def _name_machine(reaction: Reaction) -> str:
    """Return the name of the gun that a reaction builds, or else what kind of pattern it builds."""
    identity = reaction.identity
    if identity.kind == "gun":
        later = evolve(reaction.colony, (identity.settles_at or 0) + 2 * (identity.period or 1))
        objects = find_objects(body_of(later).to_cells(), CONWAY, is_quick=True)
        if guns := [each for each in objects if each.species.kind == "gun"]:
            return describe_counts(count_sightings(guns, CONWAY))
    return describe_identity(identity)


def cells_of_product(reaction: Reaction) -> Cells:
    """Return what a reaction leaves, or else the shape that it is shown to pass through."""
    if reaction.passing_product_at:
        return body_of(evolve(reaction.colony, reaction.passing_product_at)).to_cells()
    details = details_of(reaction.identity)
    return Cells.union([details.ash, details.ships])


def name_passing_product(reaction: Reaction) -> str | None:
    """Return a phrase such as `an R-pentomino`, if that shape is one known object."""
    first, *others = find_objects(cells_of_product(reaction), CONWAY, is_quick=True)
    is_named = first.species.name and not others
    return describe_counts(count_sightings([first], CONWAY)) if is_named else None


def as_sentence(words: str) -> str:
    return f"{words[0].upper()}{words[1:]}."
