"""Parses `from` and `to`, which say when a label, a title or a caption is shown.

Each is an *instant*: a generation if it is a bare number, or a `SceneTime` if it has a unit. This
module also has `TimedText`, the model of one entry in a list of titles or captions.
"""

from collections.abc import Mapping
from dataclasses import dataclass
from fractions import Fraction
from typing import Annotated, Any, Self

from pydantic import model_validator

from lifegen.base import limits
from lifegen.base.errors import InputError
from lifegen.config.schema import values
from lifegen.config.schema.pace import Seconds, as_seconds
from lifegen.config.schema.section import Section, key, validate_as
from lifegen.config.schema.values import DrawnText, Generation


@dataclass(frozen=True)
class SceneTime:
    """Holds a time from the start of a scene."""

    seconds: Fraction

    def __str__(self) -> str:
        return f"{float(self.seconds):g} s"


def _parse_instant(value: Any) -> int | SceneTime:
    number = values.as_number(value)
    if number is None and as_seconds(value) is not None:
        return SceneTime(validate_as(Seconds, value))
    if number is None or number.denominator != 1:
        wanted = "a generation, which is a whole number, or a time with a unit, such as 2.5s"
        raise values.wrong_value_error(value, wanted)
    generation: int = validate_as(Generation, value)
    return generation


Instant = Annotated[int | SceneTime, values.parsed_by(_parse_instant, Generation | str)]


def check_order(first: int | SceneTime, last: int | SceneTime | None) -> None:
    """Refuse a `to` that comes before its `from`. The planner compares a time with a generation."""
    if isinstance(first, int) and isinstance(last, int) and last < first:
        raise InputError(f"'to' ({last}) is before 'from' ({first})")
    if not isinstance(last, SceneTime):
        return
    earliest = first if isinstance(first, SceneTime) else SceneTime(Fraction(0))
    if last.seconds < earliest.seconds:
        raise InputError(f"'to' ({last}) is before 'from' ({first})")
    if last == earliest:
        raise InputError(f"'to' ({last}) is the first moment without it, so it is never shown")


class TimedText(Section):
    """Text for part of a scene. Where two overlap, the one that began later is shown."""

    text: DrawnText = key(..., "The words.")
    first: Instant = key(0, "When it appears, as for a label.", alias="from")
    last: Instant | None = key(
        None, "When it ends, as for a label. By default it stays.", alias="to"
    )
    fade: Seconds | None = key(
        None, "The seconds that it takes to appear and disappear. The default is `style.text_fade`."
    )

    @model_validator(mode="after")
    def _check_order(self) -> Self:
        check_order(self.first, self.last)
        return self


_TimedTexts = Annotated[tuple[TimedText, ...], values.at_most(limits.TIMED_TEXTS)]


def _parse_text_or_list(value: Any) -> Any:
    # A mapping with no `text` is most likely words with a colon or braces, typed without quotes.
    is_one_entry = isinstance(value, Mapping) and "text" in value
    if is_one_entry or values.is_list(value):
        return validate_as(_TimedTexts, value if values.is_list(value) else [value])
    return values.parse_drawn_text(value)


TextOrList = Annotated[
    str | tuple[TimedText, ...],
    values.parsed_by(_parse_text_or_list, str | float | TimedText | list[TimedText]),
]


def as_timed_texts(value: str | tuple[TimedText, ...] | None) -> tuple[TimedText, ...]:
    """Return a title or a caption as a list of entries, whichever way it was given."""
    if isinstance(value, str) and value:
        return (TimedText.model_construct(text=value),)
    return value or ()
