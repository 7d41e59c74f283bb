"""Rules on the 3×3 block, in the spellings that people use: B/S, Hensel, Generations and MAP."""

import base64
import re
from typing import NamedTuple

from lifegen.base import limits
from lifegen.base.errors import InputError
from lifegen.rules import hensel
from lifegen.rules.neighbourhoods import HEXAGONAL, MOORE, VON_NEUMANN, Neighbourhood, bearings
from lifegen.rules.transitions import CENTRE, READING_ORDER, Counting, Lookup, Transition, spans_of

_BIRTH = f"(?P<birth>{hensel.COUNTS})"
_SURVIVAL = f"(?P<survival>{hensel.COUNTS})"
_BODIES = (
    rf"b{_BIRTH}(?:[/_]?s{_SURVIVAL}|/)?",
    rf"s{_SURVIVAL}[/_]?b{_BIRTH}",
    rf"b{_BIRTH}/(?=\d){_SURVIVAL}",
    rf"s?{_SURVIVAL}/b?{_BIRTH}",
)
_SHAPE = "(?P<shape>[hv]?)"
_STATES = r"(?P<states>\d{1,9})"
_FRAMES = (
    f"BODY{_SHAPE}",
    f"BODY{_SHAPE}(?:[/_][cg]?|g){_STATES}",
    f"BODY(?:[/_][cg]?|g){_STATES}{_SHAPE}",
    f"g{_STATES}/?BODY{_SHAPE}",
)
_SHAPES = {"": MOORE, "h": HEXAGONAL, "v": VON_NEUMANN}
_MAP = re.compile(r"(?ai)map([a-z\d+/]{86}|[a-z\d+/]{22}|[a-z\d+/]{6})(?:==)?(?:/(\d{1,9}))?")
_MAP_CELLS = {
    86: (MOORE, READING_ORDER),
    22: (HEXAGONAL, bearings("S SE W C E NW N")),
    6: (VON_NEUMANN, bearings("N W C E S")),
}
_SURVIVAL_ONLY = re.compile(rf"s{hensel.COUNTS}[hv]?(?:history|super)?")
_IDLE_MINUS = re.compile(r"(?<=[0-9])-(?=[0-9/_bs]|$)")


class Spelled(NamedTuple):
    """A transition, and its standard spelling."""

    name: str
    transition: Transition


def read(text: str) -> Spelled | None:
    """None if it is in none of these notations."""
    if match := _MAP.fullmatch(text):
        return _from_map(match[1], checked_states(match[2]))
    for frame in _FRAMES:
        for body in _BODIES:
            if match := re.fullmatch(frame.replace("BODY", body), text.lower(), re.A):
                parts = match.groupdict("")
                states = checked_states(parts.get("states"))
                return _from_counts(parts["birth"], parts["survival"], parts["shape"], states)
    return None


def expand_shorthand(text: str) -> str:
    """Rewrite two loose spellings that Golly accepts: `S23` is `B/S23`, and `B2-3/S` is `B23/S`.

    The minus is Hensel's, with no letters to take away. It never makes a range.
    """
    text = "".join(text.lower().split())
    # Only the square neighbourhood has letters, and in Larger than Life a minus is a range.
    if not re.search(r"[hv,]", text.removesuffix("history")):
        text = _IDLE_MINUS.sub("", text)
    return f"b/{text}" if _SURVIVAL_ONLY.fullmatch(text) else text


def checked_states(typed: str | None) -> int:
    if not 2 <= (states := int(typed or 2)) <= limits.STATES:
        raise InputError(f"a rule has from 2 to {limits.STATES} states, not {states}")
    return states


def _from_counts(birth: str, survival: str, shape: str, states: int) -> Spelled:
    around = _SHAPES[shape]
    if most := re.search(f"[{around.size + 1}-9]", birth + survival):
        words = {8: "eight", 6: "six", 4: "four"}
        raise InputError(f"it counts {most[0]}, but a cell has {words[around.size]} neighbours")
    conditions = hensel.conditions_in(birth), hensel.conditions_in(survival)
    born, kept = map(hensel.spelled, conditions)
    is_totalistic = not re.search("[a-z]", born + kept)
    if shape and not is_totalistic:
        raise InputError("Hensel's letters are only for the square neighbourhood")
    name = (f"B{born}/S{kept}" if states == 2 else f"{kept}/{born}/{states}") + shape.upper()
    table = _table(conditions, around if shape else None)
    transition = _lookup(table, around, states)
    if is_totalistic and states > 2:
        transition = Counting(spans_of(conditions[0]), spans_of(conditions[1]), around, states)
    return Spelled(name, transition)


def _table(conditions: tuple[hensel.Conditions, ...], around: Neighbourhood | None) -> bytes:
    """`around` is given if only the count of some of the eight neighbours matters."""
    if around:
        mask = hensel.index_of(around.offsets)
        return bytes((i & mask).bit_count() in conditions[bool(i & CENTRE)] for i in range(512))
    table = bytearray(512)
    for centre, counts in zip((0, CENTRE), conditions, strict=True):
        for count, letters in counts.items():
            for letter in letters:
                for index in hensel.arrangements(count, letter):
                    table[index | centre] = 1
    return bytes(table)


def _lookup(table: bytes, around: Neighbourhood, states: int) -> Transition:
    if table[0] and states > 2:
        raise InputError("a Generations rule cannot have B0")
    return Lookup.emulating(table, around, states)


def _from_map(code: str, states: int) -> Spelled:
    around, cells = _MAP_CELLS[len(code)]
    data = base64.b64decode(f"{code}==")
    bits = [hensel.index_of([cell]) for cell in cells[::-1]]
    places = (sum(1 << n for n, bit in enumerate(bits) if index & bit) for index in range(512))
    table = bytes(data[place // 8] >> 7 - place % 8 & 1 for place in places)
    name = f"MAP{base64.b64encode(data).decode().rstrip('=')}" + (
        f"/{states}" if states > 2 else ""
    )
    return Spelled(name, _lookup(table, around, states))
