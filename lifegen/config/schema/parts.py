"""The forms of `colony`: one or more parts, each a pattern and what to do with it."""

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
from lifegen.base.errors import InputError, Problem, error_location
from lifegen.config.assets import patterns
from lifegen.config.assets.patterns import FileContents, Pattern
from lifegen.config.schema import values
from lifegen.config.schema.colours import Colour
from lifegen.config.schema.section import Section, ValidationContext, key, validate_as
from lifegen.config.schema.values import CellAt, Choice, Flag, Generation, between
from lifegen.config.yaml.tree import (
    BARE_PART,
    PART_FORMS,
    LocatedDict,
    merge_trees,
    nest_value,
    place_of,
)
from lifegen.life.cells import check_count
from lifegen.life.colony import Colony
from lifegen.patterns import picture
from lifegen.rules.rule import RuleContext


def _both_sides(value: Any) -> Any:
    if isinstance(value, str) and "x" in value:
        return value.split("x")
    return value if values.is_list(value) else (value, value)


def _degrees(value: Any) -> int | None:
    degrees = values.exact(value)
    return None if degrees is None or degrees % 90 else int(degrees % 360)


_Side = Annotated[int, between(1, limits.SOUP_AREA)]
_Sides = Annotated[tuple[_Side, _Side], values.pair("[width, height]")]
_Rotation = Annotated[
    int, Field(multiple_of=90), values.expecting("a multiple of 90 degrees", _degrees)
]


class Soup(Section):
    """A random rectangle centred on the origin. The same keys always give the same cells."""

    size: Annotated[_Sides, values.shorthand(_both_sides, _Side)] = key(
        ..., "`[width, height]` in cells, or one number for a square."
    )
    density: Annotated[Fraction, between(0, 1)] = key(
        Fraction(35, 100), "The chance that a cell is alive.", 0.35
    )
    seed: Annotated[int, between(0, 2**128)] = key(1, "Picks the soup.")

    @model_validator(mode="after")
    def _check_area(self) -> Self:
        if self.size[0] * self.size[1] > limits.SOUP_AREA:
            raise InputError(f"a soup's area is limited to {limits.SOUP_AREA:,} cells")
        return self

    @property
    def population(self) -> int:
        """On average."""
        return round(self.size[0] * self.size[1] * self.density)


class Part(Section):
    """One of the first five keys, then any of the rest, which are applied in this order."""

    cells: Annotated[Pattern | None, values.parsed_by(patterns.read_cells, patterns.CellList)] = (
        key(None, "A list of `[x, y]`, or the rows of a grid.")
    )
    name: Annotated[Pattern | None, values.parsed_by(patterns.read_name, str)] = key(
        None, "A pattern in the catalogue."
    )
    file: Annotated[FileContents | None, values.parsed_by(patterns.read_file, str)] = key(
        None, "A pattern file or a picture, relative to the config."
    )
    text: Annotated[Pattern | None, values.parsed_by(patterns.read_text, str)] = key(
        None, "RLE, a grid or an apgcode."
    )
    soup: Soup | None = key(None, "A random rectangle.")
    width: Annotated[int, between(1, limits.PICTURE_SIDE)] | None = key(
        None, "Scale a picture to this many cells across. Default: a cell for each pixel."
    )
    invert: Flag = key(False, "Take a picture's light pixels, not its dark ones.")
    advance: Generation = key(0, "Run the part on its own for this many generations.")
    flip: Choice[Literal["x", "y"]] | None = key(None, "Negate this coordinate: `x` or `y`.")
    rotate: _Rotation = key(0, "Degrees anticlockwise about the origin, a multiple of 90.")
    at: CellAt | None = key(None, "Move by `[dx, dy]`.")
    color: Colour | None = key(None, "Its cells' colour, which those born of them inherit.")

    @model_validator(mode="after")
    def _check_form(self) -> Self:
        if len(given := sorted(PART_FORMS & self.model_fields_set)) != 1:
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
        if not self.file:
            given = self.cells or self.name or self.text or self.soup
            assert given
            return given
        with error_location(self.file.name):
            if self.width or self.invert:
                return Pattern(partial(picture.read, self.file.data, self.width, self.invert))
            rules = RuleContext(Path(self.file.name).parent, self.file.expected_rule)
            return patterns.parse_pattern_text(self.file.data, rules)


def _part(value: Any, context: ValidationContext) -> Any:
    other_keys = LocatedDict()
    if isinstance(value, LocatedDict) and BARE_PART in value:
        value, other_keys = value[BARE_PART], value.without(BARE_PART)
    if isinstance(value, Mapping):
        return validate_as(Part, value, context)
    if isinstance(value, str | os.PathLike | FileContents):
        form = patterns.form_of(value, context.rule) if isinstance(value, str) else "file"
    else:
        form = "cells"
    spelled_out = merge_trees(nest_value([form], value, place_of(value)), other_keys)
    try:
        return validate_as(Part, spelled_out, context)
    except InputError as error:  # The user never typed the key, so the message must not name it.
        bare = (Problem(p.message.removeprefix(f"{form}: "), p.place) for p in error.problems)
        raise InputError(*bare) from None


def _is_part(value: Any) -> bool:
    """Whether an item of a list is a whole part, and not a cell."""
    if isinstance(value, str):
        return values.exact(value) is None and not value.startswith("(")
    if isinstance(value, list | tuple):
        return bool(value) and values.is_list(value[0])
    is_array = isinstance(value, np.ndarray) and value.ndim == 2
    return is_array or isinstance(value, Mapping | Colony | os.PathLike)


def _parts(value: Any, info: ValidationInfo) -> tuple[Part, ...]:
    is_list = isinstance(value, list | tuple) and value and _is_part(value[0])
    items = value if is_list and not patterns.are_rows(value) else [value]
    # The copy shares its lists with the original, which therefore gets all that is found.
    context = replace(info.context or ValidationContext(), rule=(info.data or {}).get("rule"))
    parts = []
    problems: list[Problem] = []
    population = 0
    for item in items:
        try:
            parts.append(_part(item, context))
            pattern = parts[-1].pattern
            population += pattern.population
            if isinstance(pattern, Pattern):
                patterns.note_rule(pattern.rule, info)
        except InputError as error:
            problems += error.problems
        if len(items) > 1:
            check_count(population)  # before any more are read
    if problems:
        raise InputError(*problems)
    return tuple(parts)


Parts = Annotated[
    tuple[Part, ...], values.parsed_by(_parts, str | patterns.CellList | Part | list[str | Part])
]
