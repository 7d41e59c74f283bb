"""The types of values. Each reads YAML's text or Python's objects, and gives its JSON Schema."""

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
from lifegen.base.errors import InputError, did_you_mean, quoted
from lifegen.base.units import parse_bytes
from lifegen.config.yaml.tree import input_error_at

Item = TypeVar("Item")

_DECIMAL = re.compile(r"[-+]?(?:\d{1,80}(?:\.\d{0,80})?|\.\d{1,80})(?:e[-+]?\d{1,2})?", re.I | re.A)
_POWER = re.compile(r"(\d{1,3}) *(?:\^|\*\*) *(\d{1,3})", re.A)
_RATIO = re.compile(r"([-+]?\d{1,9}) */ *([1-9]\d{0,8})", re.A)
_BOOLEANS = {"true": True, "yes": True, "on": True, "false": False, "no": False, "off": False}


def unexpected(value: Any, wanted: str, hint: str = "") -> InputError:
    if isinstance(value, Mapping):
        return input_error_at(value, f"expected {wanted}, not a mapping")
    shown = "nothing" if value is None else quoted(value)
    return input_error_at(value, f"expected {wanted}, not {shown}{hint}")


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


def as_boolean(value: Any) -> bool | None:
    return bool(value) if isinstance(value, bool | np.bool_) else _BOOLEANS.get(word_of(value))


def word_of(value: Any) -> str:
    return value.strip().lower() if isinstance(value, str) else ""


def is_list(value: Any) -> bool:
    return isinstance(value, Iterable) and not isinstance(value, str | bytes | Mapping)


def text(value: Any) -> str:
    if isinstance(value, Mapping):
        raise input_error_at(
            value, "expected text; put it in quotes if it starts with { or has a colon"
        )
    if not isinstance(value, str | Real):
        raise unexpected(value, "text")
    return str(value).strip().encode(errors="replace").decode()


def expecting(wanted: str, convert: Callable[[Any], Any] = lambda value: value) -> WrapValidator:
    """Converts a value for its type to check, and words a failure as "expected `wanted`"."""

    def validate(value: Any, check: Callable[[Any], Any]) -> Any:
        try:
            return check(convert(value))
        except pydantic.ValidationError:
            raise unexpected(value, wanted) from None

    return WrapValidator(validate)


def _annotating(expanded: Callable[[Any], Any]) -> GetPydanticSchema:
    """An annotation that replaces a type with whatever `expanded` makes of it."""
    return GetPydanticSchema(lambda source, handler: handler.generate_schema(expanded(source)))


def between(low: float, high: float) -> Any:
    """For an `int` or a `Fraction`."""
    span = " to ".join(f"{n:.0e}" if abs(n) >= 10**12 else f"{n:,}" for n in (low, high))
    bounds = Field(ge=low, le=high)

    def as_int(value: Any) -> int | None:
        number = exact(value)
        return int(number) if number is not None and number.denominator == 1 else None

    def as_fraction(value: Any) -> Fraction:
        number = exact(value)
        if number is None or not Fraction(str(low)) <= number <= Fraction(str(high)):
            raise unexpected(value, f"a number from {span}")
        return number

    whole = Annotated[int, bounds, expecting(f"a whole number from {span}", as_int)]
    # pydantic would describe a Fraction to editors as a string.
    fraction = Annotated[Any, parsed_by(as_fraction, Annotated[float, bounds])]
    return _annotating(lambda kind: whole if kind is int else fraction)


def parsed_by(parse: Callable[..., Any], accepts: Any) -> Any:
    """For a value that only lifegen can read. `accepts` is the type that editors are told of."""
    return _annotating(lambda _: Annotated[Any, BeforeValidator(parse), _described_as(accepts)])


def shorthand(expand: Callable[[Any], Any], also: Any) -> Any:
    """Accepts values of the type `also`, which `expand` turns into the usual form."""
    return _annotating(
        lambda kind: Annotated[kind, BeforeValidator(expand), _described_as(kind | also)]
    )


def _described_as(kind: Any) -> GetPydanticSchema:
    """Unlike pydantic's `json_schema_input_type`, it costs nothing until a schema is asked for."""
    return GetPydanticSchema(
        None, lambda _, handler: handler(pydantic.TypeAdapter(kind).core_schema)
    )


def or_word(word: str) -> Any:
    """A word such as `auto` stands for None."""
    return shorthand(lambda value: None if word_of(value) == word else value, Literal[word])


def pair(wanted: str) -> BeforeValidator:
    def two_items(value: Any) -> list[Any]:
        if isinstance(value, str) and (match := re.fullmatch(r"\((.*?),(.*)\)", value[:200])):
            return list(match.groups())
        if not is_list(value) or len(items := list(value)) != 2:
            raise unexpected(value, wanted)
        return items

    return BeforeValidator(two_items)


def at_most(count: int) -> BeforeValidator:
    def counted(value: Any) -> Any:
        if isinstance(value, list | tuple) and len(value) > count:
            raise input_error_at(value, f"there are {len(value):,}, and the limit is {count:,}")
        return value

    return BeforeValidator(counted)


def _choice(words: Any) -> Any:
    *others, last = get_args(words)

    def chosen(value: Any) -> str:
        word = re.sub(r"[_-]", " ", word_of(value)).removeprefix(".")
        if word not in get_args(words):
            hint = did_you_mean(word, get_args(words))
            raise unexpected(value, f"{', '.join(others)} or {last}", hint)
        return word

    return Annotated[words, BeforeValidator(chosen)]


def _one_or_more(items: Any) -> Any:
    listed = shorthand(lambda value: list(value) if is_list(value) else [value], get_args(items)[0])
    return Annotated[items, listed]


def _drawn_text(value: Any) -> str:
    if len(found := text(value)) > limits.TEXT_LENGTH:
        raise input_error_at(value, f"text to draw is limited to {limits.TEXT_LENGTH} characters")
    return found


Choice = Annotated[Item, _annotating(_choice)]  # of a Literal's words, in any case
OneOrMore = Annotated[tuple[Item, ...], _annotating(_one_or_more)]
OrAuto = Annotated[Item | None, or_word("auto")]

Flag = Annotated[StrictBool, expecting("true or false", as_boolean)]
Words = Annotated[str, parsed_by(text, str | float)]
DrawnText = Annotated[str, parsed_by(_drawn_text, str | float)]
Bytes = Annotated[int, parsed_by(parse_bytes, str | int)]
Generation = Annotated[int, between(0, limits.GENERATION)]
Count = Annotated[int, between(1, limits.GENERATION)]
Coordinate = Annotated[Fraction, between(-10 * limits.GENERATION, 10 * limits.GENERATION)]
_Position = Annotated[int, between(-limits.COORDINATE, limits.COORDINATE)]
CellAt = Annotated[tuple[_Position, _Position], pair("a cell, which is two numbers [x, y]")]
