"""Parses Larger than Life rules, which count the neighbours within a range.

There are three notations:

    R5,C0,M1,S34..58,B34..45,NM    Golly's
    5,34,45,34,58                  Kellie Evans's: the range, then limits for birth and survival
    R2,C2,S6-9,B7-8,NM             HROT (higher-range outer-totalistic), which has lists of counts

R is the range, called `reach` here, and C is the number of states. M1 says that a cell counts
itself. S and B are the counts for survival and birth. N is the neighbourhood's shape.
"""

import re

from lifegen.base import limits
from lifegen.base.errors import InputError
from lifegen.rules.neighbourhoods import Neighbourhood, make_neighbourhood
from lifegen.rules.notation import NamedTransition, parse_state_count
from lifegen.rules.transitions import CountingTransition, group_into_spans

_NUMBER = r"\d{1,9}"
_SHAPE = r"(?:,N(?P<shape>[MNC]))?"
# `R5,C0,M1,S34..58,B34..45,NM`
_GOLLY = re.compile(
    rf"R(?P<reach>{_NUMBER}),C(?P<states>{_NUMBER}),M(?P<middle>[01]),"
    rf"S(?P<s_min>{_NUMBER})\.\.(?P<s_max>{_NUMBER}),"
    rf"B(?P<b_min>{_NUMBER})\.\.(?P<b_max>{_NUMBER}){_SHAPE}",
    re.ASCII,
)
_EVANS = re.compile(",".join(5 * [f"({_NUMBER})"]), re.ASCII)  # `5,34,45,34,58`
_SPAN = r"\d{1,9}+(?:-\d{1,9}+)?"  # `6-9` or `11`
_SPANS = rf"(?:{_SPAN}(?:,{_SPAN})*)?"  # `6-9,11` or nothing
# `R2,C2,S6-9,11,B7-8,NM`
_HROT = re.compile(
    rf"R(?P<reach>{_NUMBER}),C(?P<states>{_NUMBER}),"
    rf"S(?P<survival>{_SPANS}),B(?P<birth>{_SPANS}){_SHAPE}",
    re.ASCII,
)


def read(text: str) -> NamedTransition | None:
    """Return the rule that a text describes, or None if it is not meant as Larger than Life."""
    text = text.upper()
    if match := _EVANS.fullmatch(text):
        reach, b_min, b_max, s_min, s_max = match.groups()
        text = f"R{reach},C0,M1,S{s_min}..{s_max},B{b_min}..{b_max}"
    if match := _GOLLY.fullmatch(text):
        return _read_golly_notation(match)
    if match := _HROT.fullmatch(text):
        return _read_hrot_notation(match)
    if re.match(r"R\d+,", text):
        examples = "R5,C0,M1,S34..58,B34..45,NM or R2,C2,S6-9,B7-8,NM"
        raise InputError(f"Larger than Life is written as {examples}, ending in NM, NN or NC")
    return None


def _read_golly_notation(match: re.Match[str]) -> NamedTransition:
    reach = int(match["reach"])
    shape = match["shape"] or "M"
    middle = int(match["middle"])  # 1 if a cell counts itself
    neighbourhood = _make_checked_neighbourhood(shape, reach)
    largest_count = neighbourhood.size + middle
    birth = _make_span(int(match["b_min"]), int(match["b_max"]), largest_count)
    survival = _make_span(int(match["s_min"]), int(match["s_max"]), largest_count)
    states = _read_state_count(match["states"])
    counts = f"S{survival[0]}..{survival[-1]},B{birth[0]}..{birth[-1]}"
    name = f"R{reach},C{states if states > 2 else 0},M{middle},{counts},N{shape}"
    # A transition never counts the cell itself, which under M1 adds 1 to a live cell's count.
    survival = range(max(0, survival.start - middle), survival.stop - middle)
    return NamedTransition(name, CountingTransition((birth,), (survival,), neighbourhood, states))


def _read_hrot_notation(match: re.Match[str]) -> NamedTransition:
    reach = int(match["reach"])
    shape = match["shape"] or "M"
    neighbourhood = _make_checked_neighbourhood(shape, reach)
    survival = _parse_spans(match["survival"], neighbourhood.size)
    birth = _parse_spans(match["birth"], neighbourhood.size)
    states = _read_state_count(match["states"])
    name = f"R{reach},C{states},S{_format_spans(survival)},B{_format_spans(birth)},N{shape}"
    return NamedTransition(name, CountingTransition(birth, survival, neighbourhood, states))


def _parse_spans(text: str, largest_count: int) -> tuple[range, ...]:
    """Return the counts in a list such as `6-9,11`, sorted, with spans that touch made one."""
    counts: set[int] = set()
    for span in filter(None, text.split(",")):
        ends = span.split("-")
        counts.update(_make_span(int(ends[0]), int(ends[-1]), largest_count))
    return group_into_spans(counts)


def _format_spans(spans: tuple[range, ...]) -> str:
    return ",".join(f"{span[0]}-{span[-1]}" if len(span) > 1 else str(span[0]) for span in spans)


def _make_checked_neighbourhood(shape: str, reach: int) -> Neighbourhood:
    if not 1 <= reach <= limits.RANGE:
        raise InputError(f"the range must be from 1 to {limits.RANGE}, not {reach}")
    return make_neighbourhood(shape, reach)


def _read_state_count(digits: str) -> int:
    """Return the number of states. C0 and C1 both mean two."""
    return 2 if int(digits) < 2 else parse_state_count(digits)


def _make_span(least: int, most: int, largest_count: int) -> range:
    """Return the counts from `least` to `most` inclusive, after checking that they can occur."""
    if least > most:
        raise InputError(f"the counts from {least} to {most} are reversed")
    if most > largest_count:
        raise InputError(f"it counts {most}, but the neighbourhood has only {largest_count} cells")
    return range(least, most + 1)
