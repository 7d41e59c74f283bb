"""Defines the types of a config's values, such as `Flag` and `Generation`, and ways to make more.

A value arrives either as text from YAML, exactly as typed, or as a Python object. Each type here
accepts both, words its own error, and describes itself in the JSON Schema. The file holds:

1. Plain functions that read one raw value, such as `as_number`.
2. Functions that return an annotation for pydantic, as in `Annotated[int, between(1, 10)]`.
3. The types that the models share.
"""

import re
from collections.abc import Callable, Iterable, Mapping
from decimal import Decimal
from fractions import Fraction
from numbers import Rational, Real
from typing import Annotated, Any, Literal, TypeVar, get_args

import numpy as np
import pydantic
from pydantic import BeforeValidator, Field, GetPydanticSchema, StrictBool, WrapValidator

from lifegen.base import limits
from lifegen.base.errors import InputError, did_you_mean, quote_value
from lifegen.base.units import parse_bytes
from lifegen.config.tree import input_error_at

Item = TypeVar("Item")

_DECIMAL = re.compile(r"[-+]?(?:\d{1,80}(?:\.\d{0,80})?|\.\d{1,80})(?:e[-+]?\d{1,2})?", re.I | re.A)
_POWER = re.compile(r"(\d{1,3}) *(?:\^|\*\*) *(\d{1,3})", re.A)
_RATIO = re.compile(r"([-+]?\d{1,9}) */ *([1-9]\d{0,8})", re.A)
_BOOLEANS = {"true": True, "yes": True, "on": True, "false": False, "no": False, "off": False}
# A regular expression is tried on no more than this many characters, so that it cannot take long.
LONGEST_MATCHED_TEXT = 200
_LEAST_SCIENTIFIC = 10**12  # A message writes a bound of this size or more as 1e+12.


# Reading one raw value


def wrong_value_error(value: Any, wanted: str, hint: str = "") -> InputError:
    """Return the error "expected `wanted`, not `value`", which points at the value."""
    if isinstance(value, Mapping):
        return input_error_at(value, f"expected {wanted}, not a mapping")
    shown = "nothing" if value is None else quote_value(value)
    return input_error_at(value, f"expected {wanted}, not {shown}{hint}")


def as_number(value: Any) -> Fraction | None:
    """Return the exact, finite number that a value stands for, or None if there is none.

    Text may be a decimal (`0.25`, `1e6`), a power (`2^20`) or a ratio (`1/4`).
    """
    if isinstance(value, bool):
        return None
    if isinstance(value, Rational):
        return Fraction(int(value.numerator), int(value.denominator))
    if not isinstance(value, str | Real):
        return None
    typed = str(value).strip().replace("_", "").replace("−", "-")
    if _DECIMAL.fullmatch(typed):
        return Fraction(Decimal(typed))
    if power := _POWER.fullmatch(typed):
        return Fraction(int(power[1]) ** int(power[2]))
    if ratio := _RATIO.fullmatch(typed):
        return Fraction(int(ratio[1]), int(ratio[2]))
    return None


def _as_whole_number(value: Any) -> int | None:
    number = as_number(value)
    return int(number) if number is not None and number.denominator == 1 else None


def as_boolean(value: Any) -> bool | None:
    """Return the meaning of a boolean or of a word such as `yes`, or None for any other value."""
    if isinstance(value, bool | np.bool_):
        return bool(value)
    return _BOOLEANS.get(word_of(value))


def word_of(value: Any) -> str:
    """Return a string stripped and in lower case, or "" for a value that is not a string."""
    return value.strip().lower() if isinstance(value, str) else ""


def is_list(value: Any) -> bool:
    """Return whether a value can stand for a list: any iterable but text, bytes or a mapping."""
    return isinstance(value, Iterable) and not isinstance(value, str | bytes | Mapping)


def parse_text(value: Any) -> str:
    """Return a string or a number as stripped text, with `?` for what UTF-8 cannot encode."""
    if isinstance(value, Mapping):
        message = "expected text; put it in quotes if it starts with { or has a colon"
        raise input_error_at(value, message)
    if not isinstance(value, str | Real):
        raise wrong_value_error(value, "text")
    return str(value).strip().encode(errors="replace").decode()


def parse_drawn_text(value: Any) -> str:
    words = parse_text(value)
    if len(words) > limits.TEXT_LENGTH:
        raise input_error_at(value, f"text to draw is limited to {limits.TEXT_LENGTH} characters")
    return words


def list_states(value: Any, wanted: str) -> list[tuple[int, Any]]:
    """Return the pairs of a mapping whose keys are cell states, in order of state."""
    if not isinstance(value, Mapping):
        raise wrong_value_error(value, wanted)
    if len(value) > limits.STATES:
        raise input_error_at(value, f"there are {len(value):,}, and the limit is {limits.STATES}")
    pairs = {}
    for typed, item in value.items():
        state = _as_whole_number({"True": 1, "False": 0}.get(typed, typed))
        if state is None or abs(state) > 2**53:
            raise input_error_at(value, f"a state is a whole number, not {quote_value(typed)}")
        pairs[state] = item
    return sorted(pairs.items())


# Annotations, for use as in `Annotated[SomeType, annotation]`


def expecting(wanted: str, convert: Callable[[Any], Any] = lambda value: value) -> WrapValidator:
    """Return an annotation that words any failure of the type as "expected `wanted`".

    The value goes through `convert` before the type checks it.
    """

    def validate(value: Any, check: Callable[[Any], Any]) -> Any:
        try:
            return check(convert(value))
        except pydantic.ValidationError:
            raise wrong_value_error(value, wanted) from None

    return WrapValidator(validate)


def between(low: float, high: float) -> Any:
    """Return an annotation that reads an `int` or a `Fraction` from `low` to `high` inclusive."""
    span = f"{_format_bound(low)} to {_format_bound(high)}"
    bounds = Field(ge=low, le=high)

    def parse_fraction(value: Any) -> Fraction:
        number = as_number(value)
        # By way of `str`, a bound of 0.1 is exactly a tenth and not the nearest float.
        if number is None or not Fraction(str(low)) <= number <= Fraction(str(high)):
            raise wrong_value_error(value, f"a number from {span}")
        return number

    int_type = Annotated[int, bounds, expecting(f"a whole number from {span}", _as_whole_number)]
    # pydantic would describe a Fraction to editors as a string.
    fraction_type = Annotated[Any, parsed_by(parse_fraction, Annotated[float, bounds])]
    return _replace_type(lambda declared: int_type if declared is int else fraction_type)


def _format_bound(bound: float) -> str:
    return f"{bound:.0e}" if abs(bound) >= _LEAST_SCIENTIFIC else f"{bound:,}"


def parsed_by(parse: Callable[..., Any], accepts: Any) -> Any:
    """Return an annotation that leaves all the reading and checking of a value to `parse`.

    `accepts` is the type that the JSON Schema gives to editors. `parse` takes the raw value. If it
    has a second required parameter, pydantic also passes it a `ValidationInfo`.
    """
    return _replace_type(lambda _: Annotated[Any, BeforeValidator(parse), _describe_as(accepts)])


def with_shorthand(expand: Callable[[Any], Any], shorthand_type: Any) -> Any:
    """Return an annotation that also accepts values of `shorthand_type`.

    Every value goes through `expand`, which must turn a shorthand into the usual form.
    """

    def add_shorthand(declared: Any) -> Any:
        return Annotated[declared, BeforeValidator(expand), _describe_as(declared | shorthand_type)]

    return _replace_type(add_shorthand)


def or_word(word: str) -> Any:
    """Return an annotation that reads a word, such as `auto`, as None."""
    return with_shorthand(lambda value: None if word_of(value) == word else value, Literal[word])


def as_pair(wanted: str) -> BeforeValidator:
    """Return an annotation that needs two items, as a list or as the text `(a, b)`.

    Any other value gets the error "expected `wanted`".
    """

    def split_pair(value: Any) -> list[Any]:
        if isinstance(value, str):
            match = re.fullmatch(r"\((.*?),(.*)\)", value[:LONGEST_MATCHED_TEXT])
            if match:
                return list(match.groups())
        items = list(value) if is_list(value) else []
        if len(items) != 2:
            raise wrong_value_error(value, wanted)
        return items

    return BeforeValidator(split_pair)


def at_most(count: int) -> BeforeValidator:
    """Return an annotation that refuses a list of more than `count` items."""

    def check_length(value: Any) -> Any:
        if isinstance(value, list | tuple) and len(value) > count:
            raise input_error_at(value, f"there are {len(value):,}, and the limit is {count:,}")
        return value

    return BeforeValidator(check_length)


def _replace_type(make_type: Callable[[Any], Any]) -> GetPydanticSchema:
    """Return an annotation that has pydantic validate `make_type(T)` in place of the type `T`.

    That lets an annotation depend on the type that it is attached to.
    """
    return GetPydanticSchema(lambda declared, handler: handler.generate_schema(make_type(declared)))


def _describe_as(kind: Any) -> GetPydanticSchema:
    """Return an annotation that gives a value the JSON Schema of the type `kind`.

    Unlike pydantic's `json_schema_input_type`, it costs nothing until a schema is asked for.
    """

    def make_json_schema(_: Any, handler: Any) -> Any:
        return handler(pydantic.TypeAdapter(kind).core_schema)

    return GetPydanticSchema(get_pydantic_json_schema=make_json_schema)


def _make_choice_type(literal: Any) -> Any:
    """Return a type that accepts the words of a `Literal`, in any case.

    A `_` or `-` stands for a space, and a leading dot, as in `.gif`, is ignored.
    """
    choices = get_args(literal)
    *others, last = choices

    def parse_choice(value: Any) -> str:
        word = re.sub(r"[_-]", " ", word_of(value)).removeprefix(".")
        if word not in choices:
            hint = did_you_mean(word, choices)
            raise wrong_value_error(value, f"{', '.join(others)} or {last}", hint)
        return word

    return Annotated[literal, BeforeValidator(parse_choice)]


def _make_one_or_more_type(tuple_type: Any) -> Any:
    """Return a type like `tuple[Item, ...]` that also accepts a lone item."""
    item_type = get_args(tuple_type)[0]
    return Annotated[tuple_type, with_shorthand(_as_list, item_type)]


def _as_list(value: Any) -> list[Any]:
    return list(value) if is_list(value) else [value]


# The types that the models share

Choice = Annotated[Item, _replace_type(_make_choice_type)]  # as in `Choice[Literal["x", "y"]]`
OneOrMore = Annotated[tuple[Item, ...], _replace_type(_make_one_or_more_type)]
OrAuto = Annotated[Item | None, or_word("auto")]

Flag = Annotated[StrictBool, expecting("true or false", as_boolean)]
PlainText = Annotated[str, parsed_by(parse_text, str | float)]
DrawnText = Annotated[str, parsed_by(parse_drawn_text, str | float)]  # of limited length
Bytes = Annotated[int, parsed_by(parse_bytes, str | int)]  # such as `500KB`
Generation = Annotated[int, between(0, limits.GENERATION)]
Count = Annotated[int, between(1, limits.GENERATION)]
# A position along an axis of the plot, which may lie between cells.
Coordinate = Annotated[Fraction, between(-10 * limits.GENERATION, 10 * limits.GENERATION)]
_CellCoordinate = Annotated[int, between(-limits.COORDINATE, limits.COORDINATE)]
CellPosition = Annotated[
    tuple[_CellCoordinate, _CellCoordinate], as_pair("a cell, which is two numbers [x, y]")
]
