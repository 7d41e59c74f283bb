"""Defines the models of what is shown for part of a scene: `TimedText` and `Label`.

A timed text is one entry in a list of titles or captions. A label is words, an arrow, a box or
highlighted cells. Its places are in the coordinates of cells, so it stays with them when the camera
moves.

Both have `from` and `to`. Each of those is an *instant*: a generation if it is a bare number, or a
`SceneTime` if it has a unit.
"""

import math
from collections.abc import Mapping
from dataclasses import dataclass
from fractions import Fraction
from typing import Annotated, Any, Literal, Self

from pydantic import model_validator

from lifegen.base import limits
from lifegen.base.errors import InputError
from lifegen.base.geometry import Box, bounding_box
from lifegen.config.assets import patterns
from lifegen.config.schema import values
from lifegen.config.schema.boxes import LabelBox
from lifegen.config.schema.colours import Colour
from lifegen.config.schema.pace import Seconds, as_seconds
from lifegen.config.schema.section import Section, key, validate_as
from lifegen.config.schema.values import (
    CellPosition,
    Coordinate,
    DrawnText,
    Generation,
    as_pair,
    between,
    parsed_by,
)
from lifegen.life.cells import Cells
from lifegen.life.colony import body_of

Point = tuple[Fraction, Fraction]
NO_DRIFT: Point = Fraction(0), Fraction(0)

_Place = Annotated[tuple[Coordinate, Coordinate], as_pair("a place [x, y]")]
# The shorthand changes no value. It only tells editors that text such as `1/4` is allowed.
_Drift = Annotated[Fraction, between(-500, 500), values.with_shorthand(lambda ratio: ratio, str)]
_Velocity = Annotated[tuple[_Drift, _Drift], as_pair("cells a generation, [dx, dy], or auto")]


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


def _parse_track(value: Any) -> Any:
    return "auto" if values.word_of(value) == "auto" else validate_as(_Velocity, value)


_Track = Annotated[Point | Literal["auto"], parsed_by(_parse_track, _Velocity | Literal["auto"])]


def _parse_cells(value: Any) -> Cells:
    """Parse the cells to highlight: one `[x, y]`, or anything that a part's `cells` accepts."""
    has_two_items = isinstance(value, list | tuple) and len(value) == 2
    if has_two_items and all(values.as_number(item) is not None for item in value):
        value = [value]
    pattern = patterns.read_cells(value, info=None)
    return body_of(pattern.colony).to_cells()


class Label(Section):
    """Words, an arrow, a box or highlighted cells, pinned to a place in the universe."""

    text: DrawnText | None = key(None, "The words.")
    at: _Place | None = key(
        None,
        "The `[x, y]` of the middle of the words. By default they go beside what the label marks.",
    )
    arrow: _Place | None = key(
        None, "The `[x, y]` that an arrow points to. It starts from `at`, or from the words."
    )
    box: LabelBox = key(
        None, "Draw an outline around the cells `[[x0, x1], [y0, y1]]`, with both ends included."
    )
    cells: Annotated[
        Cells | None, parsed_by(_parse_cells, str | CellPosition | patterns.CellList)
    ] = key(None, "Cells to highlight.")
    color: Colour | None = key(
        None,
        "Its colour. The default is the style's `text_color`, or its `born_color` for `cells`.",
    )
    size: Annotated[Fraction, between(0.1, 10)] = key(
        Fraction(1), "A factor for the size of its words and lines.", 1
    )
    first: Instant = key(
        0,
        "The first generation in which it is shown. With a unit, as in `2s`, it is a time in "
        "the scene.",
        alias="from",
    )
    last: Instant | None = key(
        None,
        "The last generation in which it is shown, or the time at which it has gone. By default "
        "it stays.",
        alias="to",
    )
    track: _Track = key(
        NO_DRIFT,
        "Its velocity in cells a generation, such as `[1/4, -1/4]`. It starts to move at "
        "`from`. With `auto`, it moves with the object that it marks.",
        [0, 0],
    )
    fade: Seconds | None = key(
        None,
        "The seconds that it takes to appear and disappear. An arrow or a box is drawn on bit "
        "by bit. The default is `style.text_fade`.",
    )
    dim: Annotated[Fraction, between(0, 1)] = key(
        Fraction(0), "How much to fade everything outside its `box` or `cells`, from 0 to 1.", 0
    )

    @model_validator(mode="after")
    def _check_keys(self) -> Self:
        check_order(self.first, self.last)
        if self.dim and not (self.box or self.cells):
            raise InputError("`dim` needs a `box` or `cells`, to say what stays bright")
        if self.text is None and not (self.box or self.cells or (self.arrow and self.at)):
            raise InputError("a label needs `text`, `box` or `cells`, or an `arrow` from `at`")
        if not (self.at or self.arrow or self.box or self.cells):
            raise InputError("a label's `text` needs a place: give `at`, `arrow`, `box` or `cells`")
        return self

    @property
    def outline(self) -> tuple[Point, Point] | None:
        """The `((x0, x1), (y0, y1))` of its `box`, or else of its `cells`, if it has either."""
        if self.box or not (self.cells and self.cells.box):
            return self.box
        x0, x1, y0, y1 = map(Fraction, self.cells.box)
        return (x0, x1), (y0, y1)

    @property
    def marked_box(self) -> Box | None:
        """The bounding box of its `cells`, its `box` and its arrow's tip, before any drift."""
        boxes: list[Box | None] = []
        if self.cells:
            boxes.append(self.cells.box)
        if self.arrow:
            boxes.append(box_around(self.arrow))
        if self.box:
            (x0, x1), (y0, y1) = self.box
            boxes += [box_around((x0, y0)), box_around((x1, y1))]
        return bounding_box(*boxes)


def box_around(point: Point) -> Box:
    """Return the smallest box with whole coordinates that contains a point."""
    x, y = point
    return Box(math.floor(x), math.ceil(x), math.floor(y), math.ceil(y))
