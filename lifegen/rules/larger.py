"""Larger than Life, in its own spellings and in HROT's."""

import re

from lifegen.base import limits
from lifegen.base.errors import InputError
from lifegen.rules.neighbourhoods import Neighbourhood, of_range
from lifegen.rules.notation import Spelled, checked_states
from lifegen.rules.transitions import Counting, spans_of

_N = r"(\d{1,9})"
_FULL = re.compile(rf"R{_N},C{_N},M([01]),S{_N}\.\.{_N},B{_N}\.\.{_N}(?:,N([MNC]))?", re.A)
_SHORT = re.compile(",".join(5 * [_N]), re.A)
_SPAN = r"\d{1,9}+(?:-\d{1,9}+)?"
_LIST = rf"((?:{_SPAN}(?:,{_SPAN})*)?)"
_HROT = re.compile(rf"R{_N},C{_N},S{_LIST},B{_LIST}(?:,N([MNC]))?", re.A)


def read(text: str) -> Spelled | None:
    """None if it is not meant as such a rule."""
    text = text.upper()
    if short := _SHORT.fullmatch(text):
        text = "R{0},C0,M1,S{3}..{4},B{1}..{2}".format(*short.groups())
    if match := _FULL.fullmatch(text):
        return _with_limits(*map(int, match.groups()[:-1]), shape=match[8] or "M")
    if match := _HROT.fullmatch(text):
        return _with_lists(int(match[1]), int(match[2]), match[3], match[4], match[5] or "M")
    if re.match(r"R\d+,", text):
        examples = "R5,C0,M1,S34..58,B34..45,NM or R2,C2,S6-9,B7-8,NM"
        raise InputError(f"Larger than Life is written as {examples}, ending in NM, NN or NC")
    return None


def _with_limits(*numbers: int, shape: str) -> Spelled:
    reach, states, middle, least_kept, most_kept, least_born, most_born = numbers
    around = _neighbourhood(shape, reach)
    birth = _span(least_born, most_born, around.size + middle)
    kept = _span(least_kept, most_kept, around.size + middle)
    survival = range(max(0, kept.start - middle), kept.stop - middle)
    counts = f"S{least_kept}..{most_kept},B{least_born}..{most_born}"
    name = f"R{reach},C{states if states > 2 else 0},M{middle},{counts},N{shape}"
    return Spelled(name, Counting((birth,), (survival,), around, _states(states)))


def _with_lists(reach: int, states: int, kept: str, born: str, shape: str) -> Spelled:
    around = _neighbourhood(shape, reach)
    survival, birth = (_spans_in(counts, around.size) for counts in (kept, born))
    name = f"R{reach},C{_states(states)},S{_listed(survival)},B{_listed(birth)},N{shape}"
    return Spelled(name, Counting(birth, survival, around, _states(states)))


def _spans_in(counts: str, most: int) -> tuple[range, ...]:
    ends = ([int(end) for end in span.split("-")] for span in counts.split(",") if span)
    return spans_of(count for span in ends for count in _span(span[0], span[-1], most))


def _listed(spans: tuple[range, ...]) -> str:
    return ",".join(f"{span[0]}-{span[-1]}" if len(span) > 1 else str(span[0]) for span in spans)


def _neighbourhood(shape: str, reach: int) -> Neighbourhood:
    if not 1 <= reach <= limits.RANGE:
        raise InputError(f"the range must be from 1 to {limits.RANGE}, not {reach}")
    return of_range(shape, reach)


def _states(typed: int) -> int:
    return checked_states(str(max(2, typed)))


def _span(least: int, most: int, largest: int) -> range:
    if least > most:
        raise InputError(f"the counts from {least} to {most} are reversed")
    if most > largest:
        raise InputError(f"it counts {most}, but the neighbourhood has only {largest} cells")
    return range(least, most + 1)
