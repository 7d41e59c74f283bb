"""Parses the notations for rules that look only at the 3×3 block around a cell, for `rule.py`.

    B3/S23 or 23/3    the counts of live neighbours for birth and for survival
    B2/S34H           the same in the hexagonal neighbourhood, or with V in von Neumann's
    B3/S2-i34q        Hensel notation, whose letters name arrangements of the neighbours
    345/2/4           Generations: survival, birth and the number of states
    MAPARYXfhZo...    a bit for every possible block, in base 64

Many variants are accepted, and each rule is given its one standard spelling.
"""

import base64
import re
from typing import NamedTuple

from lifegen.base import limits
from lifegen.base.errors import InputError
from lifegen.rules import hensel
from lifegen.rules.hensel import Conditions
from lifegen.rules.neighbourhoods import (
    HEXAGONAL,
    MOORE,
    VON_NEUMANN,
    Neighbourhood,
    compass_offsets,
)
from lifegen.rules.transitions import (
    BLOCK_COUNT,
    CENTRE_BIT,
    READING_ORDER,
    CountingTransition,
    LookupTransition,
    Transition,
    group_into_spans,
)

_BIRTH = f"(?P<birth>{hensel.COUNTS})"
_SURVIVAL = f"(?P<survival>{hensel.COUNTS})"
# The ways to write the counts, in lower case.
_COUNT_FORMS = (
    rf"b{_BIRTH}(?:[/_]?s{_SURVIVAL}|/)?",  # `b3/s23`, `b3s23`, `b2`
    rf"s{_SURVIVAL}[/_]?b{_BIRTH}",  # `s23/b3`
    rf"b{_BIRTH}/(?=\d){_SURVIVAL}",  # `b3/23`
    rf"s?{_SURVIVAL}/b?{_BIRTH}",  # `23/3`
)
_SHAPE = "(?P<shape>[hv]?)"
_STATES = r"(?P<states>\d{1,9})"
# The ways to write a whole rule. COUNTS stands for any one of `_COUNT_FORMS`.
_RULE_FORMS = (
    f"COUNTS{_SHAPE}",  # `b2/s34h`
    f"COUNTS{_SHAPE}(?:[/_][cg]?|g){_STATES}",  # `345/2/4`, `b2/s34h/c4`
    f"COUNTS(?:[/_][cg]?|g){_STATES}{_SHAPE}",  # `34/2/4h`
    f"g{_STATES}/?COUNTS{_SHAPE}",  # `g4b2s345`
)
_NEIGHBOURHOODS = {"": MOORE, "h": HEXAGONAL, "v": VON_NEUMANN}

# `MAP`, 86, 22 or 6 digits of base 64, and perhaps a number of states: `MAPARYXfg/3`.
_MAP = re.compile(r"(?ai)map([a-z\d+/]{86}|[a-z\d+/]{22}|[a-z\d+/]{6})(?:==)?(?:/(\d{1,9}))?")
# By the number of digits: the neighbourhood, and its cells from the highest bit of an index down.
_MAP_LAYOUTS = {
    86: (MOORE, READING_ORDER),
    22: (HEXAGONAL, compass_offsets("S SE W C E NW N")),
    6: (VON_NEUMANN, compass_offsets("N W C E S")),
}

_SURVIVAL_ONLY = re.compile(rf"s{hensel.COUNTS}[hv]?(?:history|super)?")  # `s23`, `s23history`
_MINUS_WITHOUT_LETTERS = re.compile(r"(?<=[0-9])-(?=[0-9/_bs]|$)")  # the `-` in `b2-3/s`


class NamedTransition(NamedTuple):
    """Holds a transition, and its standard spelling."""

    name: str
    transition: Transition


def read(text: str) -> NamedTransition | None:
    """Return the rule that a text describes, or None if it is in none of these notations."""
    if match := _MAP.fullmatch(text):
        return _read_map(match[1], parse_state_count(match[2]))
    for rule_form in _RULE_FORMS:
        for count_form in _COUNT_FORMS:
            form = rule_form.replace("COUNTS", count_form)
            if match := re.fullmatch(form, text.lower(), re.ASCII):
                parts = match.groupdict("")
                states = parse_state_count(parts.get("states"))
                return _read_counts(parts["birth"], parts["survival"], parts["shape"], states)
    return None


def expand_shorthand(text: str) -> str:
    """Rewrite two loose spellings that Golly accepts: `S23` is `B/S23`, and `B2-3/S` is `B23/S`.

    The minus is Hensel's, with no letters to take away. It never makes a range.
    """
    text = "".join(text.lower().split())
    # Only the square neighbourhood has letters, and in Larger than Life a minus is a range.
    if not re.search(r"[hv,]", text.removesuffix("history")):
        text = _MINUS_WITHOUT_LETTERS.sub("", text)
    return f"b/{text}" if _SURVIVAL_ONLY.fullmatch(text) else text


def parse_state_count(digits: str | None) -> int:
    """Return a rule's number of states, which is 2 if none is given. Refuse one out of range."""
    states = int(digits or 2)
    if not 2 <= states <= limits.STATES:
        raise InputError(f"a rule has from 2 to {limits.STATES} states, not {states}")
    return states


def _read_counts(birth_text: str, survival_text: str, shape: str, states: int) -> NamedTransition:
    """Return the rule with these counts, which may have Hensel's letters."""
    neighbourhood = _NEIGHBOURHOODS[shape]
    if too_high := re.search(f"[{neighbourhood.size + 1}-9]", birth_text + survival_text):
        size = {8: "eight", 6: "six", 4: "four"}[neighbourhood.size]
        raise InputError(f"it counts {too_high[0]}, but a cell has {size} neighbours")
    birth = hensel.parse_conditions(birth_text)
    survival = hensel.parse_conditions(survival_text)
    name = _format_counts(birth, survival, states)
    is_totalistic = not re.search("[a-z]", name)  # Only the number of live neighbours matters.
    if shape and not is_totalistic:
        raise InputError("Hensel's letters are only for the square neighbourhood")
    if shape:
        table = _make_totalistic_table(birth, survival, neighbourhood)
    else:
        table = _make_hensel_table(birth, survival)
    transition = _make_lookup(table, neighbourhood, states)  # This also refuses a misplaced B0.
    if is_totalistic and states > 2:
        transition = CountingTransition(
            group_into_spans(birth), group_into_spans(survival), neighbourhood, states
        )
    return NamedTransition(name + shape.upper(), transition)


def _format_counts(birth: Conditions, survival: Conditions, states: int) -> str:
    """Return the standard spelling: `B3/S23` for two states, and `345/2/4` for more."""
    birth_text = hensel.format_conditions(birth)
    survival_text = hensel.format_conditions(survival)
    if states == 2:
        return f"B{birth_text}/S{survival_text}"
    return f"{survival_text}/{birth_text}/{states}"


def _make_totalistic_table(
    birth: Conditions, survival: Conditions, neighbourhood: Neighbourhood
) -> bytes:
    """Return the lookup table of a rule that only counts some of the eight neighbours."""
    neighbour_bits = hensel.index_of(neighbourhood.offsets)
    table = bytearray(BLOCK_COUNT)
    for index in range(BLOCK_COUNT):
        conditions = survival if index & CENTRE_BIT else birth
        if (index & neighbour_bits).bit_count() in conditions:
            table[index] = 1
    return bytes(table)


def _make_hensel_table(birth: Conditions, survival: Conditions) -> bytes:
    """Return the lookup table of a rule on all eight neighbours, with or without letters."""
    table = bytearray(BLOCK_COUNT)
    for centre, conditions in [(0, birth), (CENTRE_BIT, survival)]:
        for count, letters in conditions.items():
            for letter in letters:
                for index in hensel.list_arrangements(count, letter):
                    table[index | centre] = 1
    return bytes(table)


def _make_lookup(table: bytes, neighbourhood: Neighbourhood, states: int) -> Transition:
    if table[0] and states > 2:
        raise InputError("a Generations rule cannot have B0")
    return LookupTransition.from_table(table, neighbourhood, states)


def _read_map(digits: str, states: int) -> NamedTransition:
    """Return the rule whose table is these digits of base 64."""
    neighbourhood, cells = _MAP_LAYOUTS[len(digits)]
    data = base64.b64decode(f"{digits}==")
    # A MAP's index has a bit only for each cell that matters, and a lookup table's has all nine.
    cell_bits = [hensel.index_of([cell]) for cell in reversed(cells)]
    table = bytearray(BLOCK_COUNT)
    for index in range(BLOCK_COUNT):
        map_index = sum(1 << place for place, bit in enumerate(cell_bits) if index & bit)
        byte, bit_from_top = divmod(map_index, 8)
        table[index] = (data[byte] >> (7 - bit_from_top)) & 1
    name = "MAP" + base64.b64encode(data).decode().rstrip("=")
    if states > 2:
        name += f"/{states}"
    return NamedTransition(name, _make_lookup(bytes(table), neighbourhood, states))
