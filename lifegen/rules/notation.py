"""Parses the notations for rules that look only at the 3×3 block around a cell.

    B3/S23 or 23/3    the counts of live neighbours for birth and for survival
    B2/S34H           the same in the hexagonal neighbourhood, or with V in von Neumann's
    B3/S2-i34q        Hensel notation, whose letters name arrangements of the neighbours
    345/2/4           Generations: survival, birth and the number of states
    MAPARYXfhZo...    a bit for every possible block, in base 64
    W30               one of Wolfram's one-dimensional rules

A letter after a count names one arrangement of that many live neighbours, with its rotations and
mirror images. So `4q` is four neighbours in the arrangement q, and `2-i` is two in any but i.

Many variants are accepted, and each rule is given its one standard spelling.
"""

import base64
import re
from collections.abc import Iterable
from functools import cache
from typing import NamedTuple

from lifegen.base import limits
from lifegen.base.errors import InputError
from lifegen.base.geometry import Cell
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

# A regular expression for what follows a B or an S: `23`, `2-i34q` or nothing.
_COUNTS = r"(?:[0-9](?:-?[aceijknqrtwyz]+)?)*"

# By count and letter, the live neighbours of one such arrangement. For a count from 5 up, a letter
# names the arrangement of the dead neighbours instead.
_LETTERS = {
    0: {"": ""},
    1: {"c": "NE", "e": "N"},
    2: {"c": "NE SE", "e": "N E", "k": "N SE", "a": "N NE", "i": "N S", "n": "NE SW"},
    3: {
        "c": "NE SE SW",
        "e": "N E S",
        "k": "N E SW",
        "a": "N NE E",
        "i": "NE E SE",
        "n": "N NE SE",
        "y": "N SE SW",
        "q": "N NE SW",
        "j": "N E SE",
        "r": "N NE S",
    },
    4: {
        "c": "NE SE SW NW",
        "e": "N E S W",
        "k": "N E SE SW",
        "a": "N NE E SE",
        "i": "N NE SE S",
        "n": "NE E SE SW",
        "y": "N NE SE SW",
        "q": "N NE E SW",
        "j": "N E S SW",
        "r": "N NE E S",
        "t": "N SE S SW",
        "w": "NE E S SW",
        "z": "N NE S SW",
    },
}

Conditions = dict[int, frozenset[str]]  # for each count, the letters that are meant
_BIRTH = f"(?P<birth>{_COUNTS})"
_SURVIVAL = f"(?P<survival>{_COUNTS})"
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

_SURVIVAL_ONLY = re.compile(rf"s{_COUNTS}[hv]?(?:history|super)?")  # `s23`, `s23history`
_MINUS_WITHOUT_LETTERS = re.compile(r"(?<=[0-9])-(?=[0-9/_bs]|$)")  # the `-` in `b2-3/s`
_WOLFRAM = re.compile(r"(?:w|rule-?)(\d{1,9})", re.IGNORECASE | re.ASCII)
_LAST_WOLFRAM_NUMBER = 254
_TOP_ROW_SHIFT = 6  # The row above is the three highest of the nine bits in a block's index.


class NamedTransition(NamedTuple):
    """Holds a transition, and its standard spelling."""

    name: str
    transition: Transition


def read(text: str) -> NamedTransition | None:
    """Return the rule that a text describes, or None if it is in none of these notations.

    Wolfram's rules are left to `read_wolfram`, since a rule file may have such a name.
    """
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
    birth = _parse_conditions(birth_text)
    survival = _parse_conditions(survival_text)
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
    birth_text = _format_conditions(birth)
    survival_text = _format_conditions(survival)
    if states == 2:
        return f"B{birth_text}/S{survival_text}"
    return f"{survival_text}/{birth_text}/{states}"


def _make_totalistic_table(
    birth: Conditions, survival: Conditions, neighbourhood: Neighbourhood
) -> bytes:
    """Return the lookup table of a rule that only counts some of the eight neighbours."""
    neighbour_bits = _index_of(neighbourhood.offsets)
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
                for index in _list_arrangements(count, letter):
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
    cell_bits = [_index_of([cell]) for cell in reversed(cells)]
    table = bytearray(BLOCK_COUNT)
    for index in range(BLOCK_COUNT):
        map_index = sum(1 << place for place, bit in enumerate(cell_bits) if index & bit)
        byte, bit_from_top = divmod(map_index, 8)
        table[index] = (data[byte] >> (7 - bit_from_top)) & 1
    name = "MAP" + base64.b64encode(data).decode().rstrip("=")
    if states > 2:
        name += f"/{states}"
    return NamedTransition(name, _make_lookup(bytes(table), neighbourhood, states))


def _index_of(cells: Iterable[Cell]) -> int:
    """Return the index into a lookup table of the 3×3 block in which these offsets are alive."""
    return sum(256 >> READING_ORDER.index(cell) for cell in cells)


def _letters_of(count: int) -> frozenset[str]:
    return frozenset(_LETTERS[min(count, 8 - count)])


@cache
def _list_arrangements(count: int, letter: str) -> frozenset[int]:
    """Return the indexes of the 3×3 blocks, with a dead centre, that a count and letter name."""
    cells = compass_offsets(_LETTERS[min(count, 8 - count)][letter])
    indexes = set()
    for _ in range(4):
        cells = tuple((-y, x) for x, y in cells)  # a quarter turn
        mirrored = [(-x, y) for x, y in cells]
        indexes |= {_index_of(cells), _index_of(mirrored)}
    if count > 4:  # These were the dead neighbours.
        all_neighbours = _index_of(MOORE.offsets)
        return frozenset(index ^ all_neighbours for index in indexes)
    return frozenset(indexes)


def _parse_conditions(text: str) -> Conditions:
    """Return the letters that a text such as `2-a34q` allows for each count."""
    conditions: Conditions = {}
    for digit, minus, letters in re.findall(r"([0-8])(-?)([a-z]*)", text):
        count = int(digit)
        all_letters = _letters_of(count)
        if wrong := sorted(set(letters) - all_letters):
            known = "".join(sorted(all_letters)) or "none"
            raise InputError(f"{count} takes no letter {wrong[0]!r} (its letters: {known})")
        allowed = all_letters - set(letters) if minus or not letters else frozenset(letters)
        conditions[count] = conditions.get(count, frozenset()) | allowed
    return {count: letters for count, letters in conditions.items() if letters}


def _format_conditions(conditions: Conditions) -> str:
    """Return the standard spelling. Like Golly, use a minus wherever that makes it shorter."""
    words = []
    for count, letters in sorted(conditions.items()):
        excluded = _letters_of(count) - letters
        if not excluded:
            words.append(str(count))
            continue
        plain_form = "".join(sorted(letters))
        minus_form = "-" + "".join(sorted(excluded))
        words.append(f"{count}{min(plain_form, minus_form, key=len)}")
    return "".join(words)


def read_wolfram(text: str) -> NamedTransition | None:
    """Return the rule that a text such as `W30` or `rule30` names, or None for any other text.

    As in Golly, it runs on the plane, and each generation adds a row below. A live cell stays
    alive. The three cells above a dead one, read in binary, pick one bit of the rule's number.
    """
    match = _WOLFRAM.fullmatch(text)
    if not match:
        return None
    number = int(match[1])
    if number > 255:  # 255 is refused below, as it is odd.
        raise InputError(f"a Wolfram rule's number is from 0 to {_LAST_WOLFRAM_NUMBER}")
    if number % 2:
        raise InputError(
            "a Wolfram rule's number must be even; "
            "an odd one gives birth under three dead cells, and so would fill the plane"
        )
    table = bytes(
        bool(index & CENTRE_BIT or number >> (index >> _TOP_ROW_SHIFT) & 1)
        for index in range(BLOCK_COUNT)
    )
    return NamedTransition(f"W{number}", LookupTransition(table))
