"""Parses the `colony` and `add` keys, each of which becomes a tuple of `Part`s.

A part is a pattern and what to do with it, as in `{name: glider, rotate: 90}`. It may also be typed
as a bare value, such as `glider`, whose form (name, file, text or cells) is then worked out.
"""

import os
from collections.abc import Mapping
from dataclasses import replace
from fractions import Fraction
from functools import cached_property, partial
from pathlib import Path
from typing import Annotated, Any, Literal, Self

import numpy as np
from pydantic import Field, ValidationInfo, model_validator

from lifegen.base import limits
from lifegen.base.errors import InputError, Place, Problem, error_location
from lifegen.config.assets import patterns
from lifegen.config.assets.patterns import FileContents, Pattern
from lifegen.config.schema import values
from lifegen.config.schema.boxes import CellBox
from lifegen.config.schema.colours import Colour
from lifegen.config.schema.section import Section, ValidationContext, key, validate_as
from lifegen.config.schema.values import CellPosition, Choice, Flag, between
from lifegen.config.tree import (
    BARE_PART,
    PART_FORMS,
    LocatedDict,
    merge_trees,
    nest_value,
    place_of,
)
from lifegen.life.cells import check_count, is_grid_row
from lifegen.life.colony import Colony
from lifegen.patterns import picture
from lifegen.patterns.lists import SEVERAL_BOARDS
from lifegen.rules.rule import RuleContext


def _expand_soup_size(value: Any) -> Any:
    """Turn `64x32`, or one number for a square, into a width and a height."""
    if isinstance(value, str) and "x" in value:
        return value.split("x")
    return value if values.is_list(value) else (value, value)


def _as_rotation(value: Any) -> int | None:
    """Return an angle as 0, 90, 180 or 270 degrees, or None if it is no multiple of 90."""
    degrees = values.as_number(value)
    return None if degrees is None or degrees % 90 else int(degrees % 360)


_Side = Annotated[int, between(1, limits.SOUP_AREA)]
_Sides = Annotated[tuple[_Side, _Side], values.as_pair("[width, height]")]
_Rotation = Annotated[
    int, Field(multiple_of=90), values.expecting("a multiple of 90 degrees", _as_rotation)
]


class Soup(Section):
    """A random rectangle centred on the origin. The same keys always give the same cells."""

    size: Annotated[_Sides, values.with_shorthand(_expand_soup_size, _Side)] = key(
        ..., "`[width, height]` in cells, or one number for a square."
    )
    density: Annotated[Fraction, between(0, 1)] = key(
        Fraction(35, 100), "The chance that a cell is alive.", 0.35
    )
    seed: Annotated[int, between(0, 2**128)] = key(
        1, "The seed of the random numbers. Another seed gives another soup."
    )

    @model_validator(mode="after")
    def _check_area(self) -> Self:
        if self.size[0] * self.size[1] > limits.SOUP_AREA:
            raise InputError(f"a soup's area is limited to {limits.SOUP_AREA:,} cells")
        return self

    @property
    def population(self) -> int:
        """The number of live cells that such a soup has on average."""
        return round(self.size[0] * self.size[1] * self.density)


class Part(Section):
    """A part has one of the first five keys.

    It can also have any of the rest, which are applied in this order.
    """

    cells: Annotated[Pattern | None, values.parsed_by(patterns.read_cells, patterns.CellList)] = (
        key(None, "A list of `[x, y]`, or the rows of a grid.")
    )
    name: Annotated[Pattern | None, values.parsed_by(patterns.read_catalogue_pattern, str)] = key(
        None, "A pattern in the catalogue."
    )
    file: Annotated[FileContents | None, values.parsed_by(patterns.read_pattern_file, str)] = key(
        None, "A pattern file or a picture, relative to the config."
    )
    text: Annotated[Pattern | None, values.parsed_by(patterns.read_pattern_text, str)] = key(
        None, "RLE, a grid or an apgcode."
    )
    soup: Soup | None = key(None, "A random rectangle.")
    width: Annotated[int, between(1, limits.PICTURE_SIDE)] | None = key(
        None, "Scale a picture to this many cells across. By default, each pixel is a cell."
    )
    invert: Flag = key(
        False, "Make live cells of a picture's light pixels, instead of its dark ones."
    )
    crop: CellBox | None = key(None, "Keep only the cells in the box `[[x0, x1], [y0, y1]]`.")
    advance: Annotated[int, between(-limits.GENERATION, limits.GENERATION)] = key(
        0,
        "Run the part on its own for this many generations. A negative number runs its ships and "
        "oscillators backwards.",
    )
    flip: Choice[Literal["x", "y"]] | None = key(
        None, "Mirror the part. `x` swaps left and right, and `y` swaps top and bottom."
    )
    rotate: _Rotation = key(
        0, "Turn the part anticlockwise about the origin, by a multiple of 90 degrees."
    )
    at: CellPosition | None = key(None, "Move the part by `[dx, dy]`.")
    color: Colour | None = key(
        None, "The colour of its cells. Cells that are born from them inherit it."
    )
    label: values.DrawnText | None = key(None, "What `style.legend` calls it.")

    _place: Place = Place()

    @property
    def place(self) -> Place:
        """Where it was typed, for the mistakes that show only when it is built."""
        return self._place

    @model_validator(mode="after")
    def _check_form(self) -> Self:
        given = sorted(PART_FORMS & self.model_fields_set)
        if len(given) != 1:
            found = f", not {' and '.join(given)}" if given else ""
            raise InputError(f"a part needs one of cells, name, file, text or soup{found}")
        if (self.width or self.invert) and not (self.file and picture.recognises(self.file.data)):
            raise InputError("width and invert are for a `file` that is a picture")
        return self

    @property
    def title(self) -> str | None:
        """The name of its pattern, for messages."""
        return self.pattern.metadata.name if isinstance(self.pattern, Pattern) else "a soup"

    @cached_property
    def pattern(self) -> Pattern | Soup:
        """The part's pattern or soup, in whichever form it was given. A file is parsed here."""
        if not self.file:
            given = self.cells or self.name or self.text or self.soup
            assert given
            return given
        with error_location(self.file.name):
            if self.width or self.invert:
                return Pattern(partial(picture.read, self.file.data, self.width, self.invert))
            rules = RuleContext(Path(self.file.name).parent, self.file.expected_rule)
            return patterns.parse_pattern_text(self.file.data, rules)


def _parse_part(value: Any, context: ValidationContext) -> Any:
    """Parse one part, which is a mapping of its keys or else a bare pattern."""
    other_keys = LocatedDict()
    if isinstance(value, LocatedDict) and BARE_PART in value:  # An override gave it more keys.
        other_keys = value.without(BARE_PART)
        value = value[BARE_PART]
    if isinstance(value, Mapping):
        return validate_as(Part, value, context)
    if isinstance(value, str):
        form = patterns.form_of(value, context.rule)
    elif isinstance(value, os.PathLike | FileContents):
        form = "file"
    else:
        form = "cells"
    tree = merge_trees(nest_value([form], value, place_of(value)), other_keys)
    try:
        return validate_as(Part, tree, context)
    except InputError as error:  # The user never typed the key, so the message must not name it.
        problems = [
            Problem(problem.message.removeprefix(f"{form}: "), problem.place)
            for problem in error.problems
        ]
        raise InputError(*problems) from None


def _is_list_of_parts(value: Any) -> bool:
    """Return whether a value lists parts, as opposed to the cells or the rows of one part."""
    if not isinstance(value, list | tuple) or not value:
        return False
    return _is_part(value[0]) and not patterns.are_text_rows(value)


def _is_part(item: Any) -> bool:
    """Return whether an item of a list is a whole part, and not a cell or a number."""
    if isinstance(item, str):
        return values.as_number(item) is None and not item.startswith("(")
    if isinstance(item, list | tuple):
        return bool(item) and values.is_list(item[0])
    is_array = isinstance(item, np.ndarray) and item.ndim == 2
    return is_array or isinstance(item, Mapping | Colony | os.PathLike)


def _are_boards(value: Any) -> bool:
    """Return whether a value is several bare grids of one shape, which must not be merged."""
    is_sequence = isinstance(value, list | tuple) or (isinstance(value, np.ndarray) and value.ndim)
    if not is_sequence or len(value) < 2:
        return False
    shapes = set()
    for item in value:
        is_list = isinstance(item, list | tuple | np.ndarray) and np.iterable(item)
        if not (is_list and len(item) and is_grid_row(item[0])):
            return False
        shapes.add((len(item), len(item[0])))
    return len(shapes) == 1


def _parse_parts(value: Any, info: ValidationInfo) -> tuple[Part, ...]:
    """Parse one part or a list of parts, and report the mistakes in all of them together."""
    if _are_boards(value):
        raise InputError(SEVERAL_BOARDS)
    items = value if _is_list_of_parts(value) else [value]
    rule = (info.data or {}).get("rule")  # `info.data` holds the keys that were validated earlier.
    # The copy shares its lists with the original, which therefore gets all that is found.
    context = replace(info.context or ValidationContext(), rule=rule)
    parts = []
    problems: list[Problem] = []
    population = 0
    for item in items:
        try:
            part = _parse_part(item, context)
            part._place = place_of(item)
            parts.append(part)
            population += part.pattern.population
            if isinstance(part.pattern, Pattern):
                patterns.record_rule_file(part.pattern.rule, info)
        except InputError as error:
            problems += error.problems
        if len(items) > 1:
            check_count(population)  # before any more are read
    if problems:
        raise InputError(*problems)
    return tuple(parts)


Parts = Annotated[
    tuple[Part, ...],
    values.parsed_by(_parse_parts, str | patterns.CellList | Part | list[str | Part]),
]
