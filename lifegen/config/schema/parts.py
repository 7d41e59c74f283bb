"""The forms of `colony`: one or more parts, each a pattern and what to do with it."""

import os
from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass, field
from fractions import Fraction
from functools import cached_property, partial
from pathlib import Path
from typing import Annotated, Any, Self

import numpy as np
from pydantic import ValidationInfo, model_validator

from lifegen.base import limits
from lifegen.base.errors import InputError, Problem, blaming, did_you_mean, quoted
from lifegen.base.files import is_file, read_bytes
from lifegen.base.geometry import Cell
from lifegen.config.schema import values
from lifegen.config.schema.section import (
    CELL,
    FLAG,
    GENERATION,
    NUMBER,
    TEXT,
    WHOLE,
    Read,
    Section,
    any_of,
    at_least,
    checked,
    key,
    list_of,
    one_of,
    shaped,
)
from lifegen.config.yaml.tree import PART_FORMS, mistake, nested, path_of, place_of
from lifegen.life.cells import check_count
from lifegen.life.colony import Colony, body_of, colony_of, credits_of, rule_of
from lifegen.patterns import catalogue, grid, picture
from lifegen.patterns.files import SUFFIXES, is_pattern, parse_pattern


class Pattern:
    """A colony, and how to read it again, so that a batch need not hold every source's cells."""

    def __init__(self, read: Callable[[], Colony]) -> None:
        self._read = read
        self.rule = rule_of(self.colony)
        self.credits = credits_of(self.colony)
        self.population = self.colony.population

    @cached_property
    def colony(self) -> Colony:
        return self._read()

    @cached_property
    def digest(self) -> str:
        return body_of(self.colony).digest

    def release(self) -> None:
        """Let go of the cells, and keep all that is known about them."""
        if self.digest:
            self.__dict__.pop("colony", None)


def _cells(value: Any) -> Pattern:
    if isinstance(value, str):
        return _text(value)
    if not values.is_list(value):
        raise values.unexpected(value, "a list of cells such as [[0, 0], [1, 0]]")
    if isinstance(value, Colony | np.ndarray):
        return Pattern(partial(Colony, Colony(value)))
    items = list(value)
    if _are_rows(items):
        return Pattern(partial(Colony, colony_of(grid.from_rows(items))))
    parse: values.Parser[Any] = _row if items and _is_row(items[0]) else values.cell
    return Pattern(partial(Colony, Colony(values.each(items, parse))))


def _are_rows(items: Sequence[Any]) -> bool:
    """Whether these are a grid's rows, such as `.O.`. `[10, 11]` is more likely a lone cell."""
    if len(items) < 2 or not all(isinstance(item, str) and grid.is_row(item) for item in items):
        return False
    return len(items) > 2 or any(not item.lstrip("-").isdigit() for item in items)


def _is_row(item: Any) -> bool:
    """Two numbers are a cell, but any other count of 0 and 1 is a row, and so are two booleans."""
    if not isinstance(item, list | tuple | np.ndarray) or not len(item):
        return False
    is_numeric = values.as_boolean(item[0]) is None
    return not is_numeric or (len(item) != 2 and all(values.exact(n) in (0, 1) for n in item))


def _row(item: Any) -> tuple[bool, ...]:
    def state(value: Any) -> bool:
        if values.exact(value) in (0, 1):
            return values.exact(value) == 1
        if (is_alive := values.as_boolean(value)) is None:
            raise values.unexpected(value, "0 or 1 in a row of a grid")
        return is_alive

    if not values.is_list(item):
        raise values.unexpected(item, "a row such as [0, 1, 0]")
    return values.each(item, state)


def _name(value: Any) -> Pattern:
    name = values.text(value)
    if not (classic := catalogue.find(name)):
        raise mistake(value, f"no pattern is called {quoted(name)}{catalogue.suggestion(name)}")
    return Pattern(classic.colony)


@dataclass(frozen=True)
class Contents:
    """A file that has been read, or standard input."""

    name: str
    data: bytes = field(repr=False)


def _file(value: Any, info: ValidationInfo) -> Contents:
    if isinstance(value, Contents):
        return value
    if not isinstance(value, str | os.PathLike):
        raise values.unexpected(value, "a path")
    path = input_file(value)
    if info.context:
        info.context.inputs.append(path)
    with blaming(str(path)):
        return Contents(str(path), read_bytes(path, limits.PATTERN_BYTES))


def input_file(value: Any) -> Path:
    """The file that a config names, which must exist."""
    path = path_of(value)
    if is_file(path):
        return path
    if is_file(from_windows := path.parent / path.name.replace("\\", "/")):
        return from_windows
    try:
        neighbours = [entry.name for entry in path.parent.iterdir()]
    except (OSError, ValueError):
        neighbours = []
    hint = did_you_mean(path.name, neighbours)
    raise mistake(value, f"there is no file {str(path)[:300]!r}{hint}")


def _text(value: Any) -> Pattern:
    if not isinstance(value, str):
        raise values.unexpected(value, "the text of a pattern")
    try:
        return Pattern(partial(parse_pattern, str(value)))
    except InputError as error:
        problem = error.problems[0]
        line = f" (line {problem.place.line} of the pattern)" if "\n" in value.strip() else ""
        raise InputError(Problem(problem.message + line, place_of(value))) from None


def _soup_size(value: Any) -> tuple[int, int]:
    if isinstance(value, str) and "x" in value:
        value = value.split("x")
    side = values.whole(1, limits.SOUP_AREA)
    width, height = values.pair(side, "[width, height]")(
        value if values.is_list(value) else 2 * [value]
    )
    if width * height > limits.SOUP_AREA:
        raise mistake(value, f"a soup's area is limited to {limits.SOUP_AREA:,} cells")
    return width, height


def _rotation(value: Any) -> int:
    degrees = values.exact(value)
    if degrees is None or degrees % 90:
        raise values.unexpected(value, "a multiple of 90 degrees")
    return int(degrees % 360)


class Soup(Section):
    """A random rectangle centred on the origin. The same keys always give the same cells."""

    size: Annotated[tuple[int, int], Read(_soup_size, any_of(WHOLE, list_of(WHOLE, 2)))] = key(
        ..., "`[width, height]` in cells, or one number for a square."
    )
    density: Annotated[
        Fraction, Read(values.number(0, 1), {**at_least(0, NUMBER), "maximum": 1})
    ] = key(Fraction(35, 100), "The chance that a cell is alive.", 0.35)
    seed: Annotated[int, Read(values.whole(0, 2**128), at_least(0))] = key(1, "Picks the soup.")

    @property
    def population(self) -> int:
        """On average."""
        return round(self.size[0] * self.size[1] * self.density)


_CELLS = list_of(any_of(list_of(WHOLE, 2), list_of({"enum": [0, 1, True, False]}), TEXT))


class Part(Section):
    """One of the first five keys, then any of the rest, which are applied in this order."""

    cells: Annotated[Pattern | None, Read(_cells, _CELLS)] = key(
        None, "A list of `[x, y]`, or the rows of a grid."
    )
    name: Annotated[Pattern | None, Read(_name, TEXT)] = key(None, "A pattern in the catalogue.")
    file: Annotated[Contents | None, Read(_file, TEXT)] = key(
        None, "A pattern file or a picture, relative to the config."
    )
    text: Annotated[Pattern | None, Read(_text, TEXT)] = key(None, "RLE, a grid or an apgcode.")
    soup: Soup | None = key(None, "A random rectangle.")
    width: Annotated[int | None, Read(values.whole(1, limits.PICTURE_SIDE), at_least(1))] = key(
        None, "Scale a picture to this many cells across. Default: a cell for each pixel."
    )
    invert: Annotated[bool, FLAG] = key(False, "Draft a picture's light pixels, not its dark ones.")
    advance: Annotated[int, GENERATION] = key(
        0, "Run the part on its own for this many generations."
    )
    flip: Annotated[str | None, one_of("x", "y")] = key(None, "Negate this coordinate: `x` or `y`.")
    rotate: Annotated[int, Read(_rotation, {**WHOLE, "multipleOf": 90})] = key(
        0, "Degrees anticlockwise about the origin, a multiple of 90."
    )
    at: Annotated[Cell | None, CELL] = key(None, "Move by `[dx, dy]`.")

    @model_validator(mode="after")
    def _check_form(self) -> Self:
        if len(given := sorted(PART_FORMS & self.model_fields_set)) != 1:
            found = f", not {' and '.join(given)}" if given else ""
            raise InputError(f"a part needs one of cells, name, file, text or soup{found}")
        if (self.width or self.invert) and not (self.file and picture.recognises(self.file.data)):
            raise InputError("width and invert are for a `file` that is a picture")
        return self

    @cached_property
    def pattern(self) -> Pattern | Soup:
        if not self.file:
            given = self.cells or self.name or self.text or self.soup
            assert given
            return given
        with blaming(self.file.name):
            if self.width or self.invert:
                return Pattern(partial(picture.read, self.file.data, self.width, self.invert))
            return Pattern(partial(parse_pattern, self.file.data))


def form_of(text: str) -> str:
    """Whether a string is meant as a `file`, a `name` or the `text` of a pattern."""
    if "\n" in text.strip() or "$" in text or "=" in text:
        return "file" if is_file(path_of(text)) else "text"
    if is_file(path := path_of(text)):
        return "file"
    if catalogue.find(text):
        return "name"
    if path.suffix.lower() in SUFFIXES or "/" in text or "\\" in text:
        return "file"
    return "text" if is_pattern(text) else "file" if path.suffix else "name"


def _part(value: Any, info: ValidationInfo) -> Part:
    if isinstance(value, Mapping):
        return checked(Part, value, info.context)
    if isinstance(value, str | os.PathLike | Contents):
        form = form_of(value) if isinstance(value, str) else "file"
    else:
        form = "cells"
    spelled_out = nested([form], value, place_of(value))
    try:
        return checked(Part, spelled_out, info.context)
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
    items = value if is_list and not _are_rows(value) else [value]
    population = 0

    def counted(item: Any) -> Part | None:
        nonlocal population
        if population > limits.CELLS:  # Reading any more would only use up memory.
            return None
        part = _part(item, info)
        population += part.pattern.population
        return part

    parts = tuple(filter(None, values.each(items, counted)))
    if len(items) > 1:
        check_count(population)
    return parts


PARTS = Read(_parts, any_of(TEXT, _CELLS, shaped(Part), list_of(any_of(TEXT, shaped(Part)))))
