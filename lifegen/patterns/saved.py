"""From the cells and the rule in a file to its colony, and back, as Golly does it."""

from lifegen.base.errors import InputError
from lifegen.life.cells import Cells
from lifegen.life.colony import (
    Body,
    Colony,
    PatternMetadata,
    body_of,
    colony_of,
    fits_on,
    is_binary,
    metadata_of,
    rule_of,
)
from lifegen.rules.overlays import FIRST_ALIVE, ONCE_ALIVE, WALL
from lifegen.rules.rule import Rule

_SUPER_STATES = 26


def states_under(rule: Rule, spelling: str) -> int:
    """How many a file may use. Those of History and Super are marks, and odd ones are alive."""
    if rule.transition.states > 2 or rule.file:
        return rule.transition.states
    if "super" in spelling.lower():
        return _SUPER_STATES
    return WALL + 1 if "history" in spelling.lower() else 2


def colony_from(body: Body, rule: Rule, spelling: str, metadata: PatternMetadata) -> Colony:
    if rule.topology and body.box and not fits_on(rule.topology, body.box):
        kept = body.within(rule.topology.box)
        lost = f"{body.population - kept.population:,} of its {body.population:,} cells"
        warning = f"{lost} lie outside the grid {rule.topology} and are left out, as in Golly"
        body = kept
        metadata = metadata._replace(warning=warning)
    if rule.transition.inverse and (metadata.generation or 0) % 2:
        body = body.listed().inverted(True)
    if isinstance(body, Cells) and states_under(rule, spelling) > rule.transition.states:
        return _unmarked(body, rule, spelling, metadata)
    return colony_of(body, rule, metadata)


def _unmarked(cells: Cells, rule: Rule, spelling: str, metadata: PatternMetadata) -> Colony:
    states = cells.states
    if WALL in states and states_under(rule, spelling) == _SUPER_STATES:
        raise InputError("state 6 (F) is a wall, which lifegen runs under History but not Super")
    if WALL in states:
        return colony_of(cells, rule.with_walls(), metadata)
    markings = cells.where((states >= ONCE_ALIVE) & (states <= FIRST_ALIVE))
    metadata = metadata._replace(markings=markings if markings.population else None)
    return colony_of(cells.where(states % 2 == 1).in_states(None), rule, metadata)


def with_markings(colony: Colony) -> Colony:
    """As a History file has it, if it came from one."""
    markings = metadata_of(colony).markings
    rule = rule_of(colony)
    if not markings or rule.transition.states > 2:
        return colony
    marked = markings.within(rule.topology.box) if rule.topology else markings
    cells = body_of(colony).listed()
    is_right = marked.shared_with(cells) == (marked.states % 2 == 1)
    return colony_of(
        Cells.union([marked.where(is_right), cells]), rule.with_walls(), metadata_of(colony)
    )


def generation_to_save(colony: Colony) -> int | None:
    """Under B0, whether it is odd says which state the background is in."""
    generation = metadata_of(colony).generation
    body = body_of(colony)
    is_inverted = isinstance(body, Cells) and body.is_inverted
    return 1 if is_inverted and not (generation or 0) % 2 else generation


def places_of(colony: Colony) -> Cells:
    """For a format that can say no more than where cells are."""
    if not is_binary(body_of(colony)):
        raise InputError("this format cannot hold states or a B0 rule's phase; use .rle or .mc")
    return body_of(colony).listed()
