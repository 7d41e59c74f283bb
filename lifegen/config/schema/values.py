"""Reading a value as the type that its key expects, from YAML's text or from Python's objects."""

import re
from collections.abc import Callable, Iterable, Mapping
from decimal import Decimal
from fractions import Fraction
from numbers import Rational, Real
from typing import Any, TypeVar

import numpy as np

from lifegen.base import limits
from lifegen.base.errors import InputError, Problem, did_you_mean, quoted
from lifegen.config.yaml.tree import mistake, place_of

Value = TypeVar("Value")
Parser = Callable[[Any], Value]

_DECIMAL = re.compile(r"[-+]?(?:\d{1,80}(?:\.\d{0,80})?|\.\d{1,80})(?:e[-+]?\d{1,2})?", re.I | re.A)
_POWER = re.compile(r"(\d{1,3}) *(?:\^|\*\*) *(\d{1,3})", re.A)
_RATIO = re.compile(r"(\d{1,9}) */ *([1-9]\d{0,8})", re.A)
_BOOLEANS = {"true": True, "yes": True, "on": True, "false": False, "no": False, "off": False}
_MOST_PROBLEMS_IN_A_LIST = 10


def unexpected(value: Any, wanted: str) -> InputError:
    if isinstance(value, Mapping):
        return mistake(value, f"expected {wanted}, not a mapping")
    shown = "nothing" if value is None else quoted(value)
    return mistake(value, f"expected {wanted}, not {shown}")


def exact(value: Any) -> Fraction | None:
    """The finite number that a value stands for, if any."""
    if isinstance(value, bool):
        return None
    if isinstance(value, Rational):
        return Fraction(int(value.numerator), int(value.denominator))
    if not isinstance(value, str | Real):
        return None
    text = str(value).strip().replace("_", "").replace("−", "-")
    if _DECIMAL.fullmatch(text):
        return Fraction(Decimal(text))
    if power := _POWER.fullmatch(text):
        return Fraction(int(power[1]) ** int(power[2]))
    return Fraction(int(ratio[1]), int(ratio[2])) if (ratio := _RATIO.fullmatch(text)) else None


def _span(low: float, high: float) -> str:
    def shown(limit: float) -> str:
        return f"{limit:.0e}" if abs(limit) >= 10**12 else f"{limit:,}"

    return f"from {shown(low)} to {shown(high)}"


def number(low: float, high: float) -> Parser[Fraction]:
    def parse(value: Any) -> Fraction:
        found = exact(value)
        if found is None or not Fraction(str(low)) <= found <= Fraction(str(high)):
            raise unexpected(value, f"a number {_span(low, high)}")
        return found

    return parse


def whole(low: int, high: int) -> Parser[int]:
    def parse(value: Any) -> int:
        found = exact(value)
        if found is None or found.denominator != 1 or not low <= found <= high:
            raise unexpected(value, f"a whole number {_span(low, high)}")
        return int(found)

    return parse


def as_boolean(value: Any) -> bool | None:
    return bool(value) if isinstance(value, bool | np.bool_) else _BOOLEANS.get(word_of(value))


def boolean(value: Any) -> bool:
    if (found := as_boolean(value)) is None:
        raise unexpected(value, "true or false")
    return found


def word_of(value: Any) -> str:
    return value.strip().lower() if isinstance(value, str) else ""


def text(value: Any) -> str:
    if isinstance(value, Mapping):
        raise mistake(value, "expected text; put it in quotes if it starts with { or has a colon")
    if not isinstance(value, str | Real):
        raise unexpected(value, "text")
    return str(value).strip().encode(errors="replace").decode()


def drawn_text(value: Any) -> str:
    if len(found := text(value)) > limits.TEXT_LENGTH:
        raise mistake(value, f"text to draw is limited to {limits.TEXT_LENGTH} characters")
    return found


def choice(*words: str) -> Parser[str]:
    def parse(value: Any) -> str:
        word = re.sub(r"[_-]", " ", word_of(value))
        if word not in words:
            listed = f"{', '.join(words[:-1])} or {words[-1]}"
            raise mistake(value, f"{unexpected(value, listed).problems[0].message}{hint(word)}")
        return word

    def hint(word: str) -> str:
        return did_you_mean(word, words)

    return parse


def unless(word: str, parse: Parser[Value]) -> Parser[Value | None]:
    """Like `parse`, but a word such as `auto` stands for None."""
    return lambda value: None if word_of(value) == word else parse(value)


def is_list(value: Any) -> bool:
    return isinstance(value, Iterable) and not isinstance(value, str | bytes | Mapping)


def each(values: Iterable[Any], parse: Parser[Value]) -> tuple[Value, ...]:
    """Parse every item, and report the bad ones together."""
    parsed: list[Value] = []
    problems: list[Problem] = []
    for value in values:
        try:
            parsed.append(parse(value))
        except InputError as error:
            here = place_of(value)
            problems += [p if p.place.file else Problem(p.message, here) for p in error.problems]
        if len(problems) >= _MOST_PROBLEMS_IN_A_LIST:
            break
    if problems:
        raise InputError(*problems)
    return tuple(parsed)


def one_or_more(parse: Parser[Value]) -> Parser[tuple[Value, ...]]:
    return lambda value: each(value if is_list(value) else [value], parse)


def pair(parse: Parser[Value], wanted: str) -> Parser[tuple[Value, Value]]:
    def parse_pair(value: Any) -> tuple[Value, Value]:
        if isinstance(value, str) and (match := re.fullmatch(r"\((.*?),(.*)\)", value[:200])):
            value = match.groups()
        items = list(value) if is_list(value) else []
        if len(items) != 2:
            raise unexpected(value, wanted)
        first, second = each(items, parse)
        return first, second

    return parse_pair


generation = whole(0, limits.GENERATION)
cell = pair(whole(-limits.COORDINATE, limits.COORDINATE), "a cell, which is two numbers [x, y]")
coordinate = number(-10 * limits.GENERATION, 10 * limits.GENERATION)
