"""Converts between a colony and the cells that a file saves, in the way that Golly does.

A file and its colony can differ in three ways:

- A file may have cells outside its rule's bounded grid, and those are left out.
- Under a B0 rule whose background blinks, a file of an odd generation holds the dead cells.
- A rule such as LifeHistory or LifeSuper has extra states that only mark cells, and the odd ones
  are alive. The colony runs the plain rule, and keeps the marks in `PatternMetadata.markings`.
"""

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

_HISTORY_STATES = WALL + 1
_SUPER_STATES = 26


def count_file_states(rule: Rule, rule_text: str) -> int:
    """Return how many states a file may use.

    `rule_text` is the rule as the file has it, since `rule` has lost any `History` or `Super`.
    """
    if rule.transition.states > 2 or rule.file:
        return rule.transition.states
    if "super" in rule_text.lower():
        return _SUPER_STATES
    return _HISTORY_STATES if "history" in rule_text.lower() else 2


def make_colony(body: Body, rule: Rule, metadata: PatternMetadata, rule_text: str = "") -> Colony:
    """Return the colony for what a file holds. Formats that can hold marks give `rule_text`."""
    if rule.topology and body.box and not fits_on(rule.topology, body.box):
        inside = body.within(rule.topology.box)
        lost = f"{body.population - inside.population:,} of its {body.population:,} cells"
        warning = f"{lost} lie outside the grid {rule.topology} and are left out, as in Golly"
        body = inside
        metadata = metadata._replace(warning=warning)
    if rule.transition.inverse and _is_odd(metadata.generation):
        body = body.to_cells().with_inversion(True)
    if isinstance(body, Cells) and count_file_states(rule, rule_text) > rule.transition.states:
        return _separate_markings(body, rule, metadata, rule_text)
    return colony_of(body, rule, metadata)


def _separate_markings(
    cells: Cells, rule: Rule, metadata: PatternMetadata, rule_text: str
) -> Colony:
    """Return the colony of a History or Super file, with its marks moved to the metadata.

    Walls change how cells live, so a pattern that has any keeps all its states instead.
    """
    states = cells.states
    if WALL in states:
        if count_file_states(rule, rule_text) == _SUPER_STATES:
            raise InputError(
                "state 6 (F) is a wall, which lifegen runs under History but not Super"
            )
        return colony_of(cells, rule.with_walls(), metadata)
    markings = cells.where((states >= ONCE_ALIVE) & (states <= FIRST_ALIVE))
    metadata = metadata._replace(markings=markings if markings.population else None)
    return colony_of(cells.where(states % 2 == 1).with_states(None), rule, metadata)


def restore_markings(colony: Colony) -> Colony:
    """Return a colony in LifeHistory's states, ready to be saved, if its file had any marks."""
    markings = metadata_of(colony).markings
    rule = rule_of(colony)
    if not markings or rule.transition.states > 2:
        return colony
    if rule.topology:
        markings = markings.within(rule.topology.box)
    cells = body_of(colony).to_cells()
    # A mark is kept only if it still says rightly whether its cell is alive.
    is_current = markings.shared_with(cells) == (markings.states % 2 == 1)
    marked_cells = Cells.union([markings.where(is_current), cells])
    return colony_of(marked_cells, rule.with_walls(), metadata_of(colony))


def choose_generation_to_save(colony: Colony) -> int | None:
    """Return the generation to write, if any. It must be odd if B0's background is alive."""
    generation = metadata_of(colony).generation
    body = body_of(colony)
    is_inverted = isinstance(body, Cells) and body.is_inverted
    return 1 if is_inverted and not _is_odd(generation) else generation


def list_two_state_cells(colony: Colony) -> Cells:
    """Return the cells for a format that can only say where cells are, or refuse the colony."""
    if not is_binary(body_of(colony)):
        raise InputError("this format cannot hold states or a B0 rule's phase; use .rle or .mc")
    return body_of(colony).to_cells()


def _is_odd(generation: int | None) -> bool:
    return generation is not None and generation % 2 == 1
