"""The forms of `colony`: one or more parts, each a pattern and what to do with it."""

import os
from collections.abc import Mapping
from fractions import Fraction
from pathlib import Path
from typing import Annotated, Any, Self

from pydantic import ValidationInfo, model_validator

from lifegen import limits
from lifegen.config import values
from lifegen.config.section import (
    CELL,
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
from lifegen.config.tree import PART_FORMS, mistake, nested, path_of, place_of
from lifegen.errors import InputError, Problem, did_you_mean, quoted
from lifegen.files import is_file
from lifegen.life.colony import Colony
from lifegen.life.geometry import Cell
from lifegen.patterns import catalogue
from lifegen.patterns.files import SUFFIXES, is_pattern, parse_pattern, read_pattern


def _cells(value: Any) -> Colony:
    if isinstance(value, Colony):
        return value
    if isinstance(value, str):
        return _text(value)
    if not values.is_list(value):
        raise values.unexpected(value, "a list of cells such as [[0, 0], [1, 0]]")
    return Colony(values.each(value, values.cell))


def _name(value: Any) -> Colony:
    name = values.text(value)
    if not (classic := catalogue.find(name)):
        raise mistake(value, f"no pattern is called {quoted(name)}{catalogue.suggestion(name)}")
    return classic.colony()


def _file(value: Any, info: ValidationInfo) -> Colony:
    if not isinstance(value, str | os.PathLike):
        raise values.unexpected(value, "a path")
    path = input_file(value)
    if info.context:
        info.context.inputs.append(path)
    return read_pattern(path)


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


def _text(value: Any) -> Colony:
    if not isinstance(value, str):
        raise values.unexpected(value, "the text of a pattern")
    try:
        return parse_pattern(value)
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


_CELLS = list_of(list_of(WHOLE, 2))


class Part(Section):
    """One of the first five keys, then any of the rest, which are applied in this order."""

    cells: Annotated[Colony | None, Read(_cells, _CELLS)] = key(None, "A list of `[x, y]`.")
    name: Annotated[Colony | None, Read(_name, TEXT)] = key(None, "A pattern in the catalogue.")
    file: Annotated[Colony | None, Read(_file, TEXT)] = key(
        None, "A pattern file, relative to the config."
    )
    text: Annotated[Colony | None, Read(_text, TEXT)] = key(None, "RLE, a picture or an apgcode.")
    soup: Soup | None = key(None, "A random rectangle.")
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
        return self

    @property
    def pattern(self) -> Colony | Soup:
        forms = (self.cells, self.name, self.file, self.text, self.soup)
        return next(form for form in forms if form is not None)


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
    if isinstance(value, str | os.PathLike):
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
    return isinstance(value, Mapping | Colony | os.PathLike)


def _parts(value: Any, info: ValidationInfo) -> tuple[Part, ...]:
    if isinstance(value, list | tuple) and value and _is_part(value[0]):
        return values.each(value, lambda item: _part(item, info))
    return (_part(value, info),)


PARTS = Read(_parts, any_of(TEXT, _CELLS, shaped(Part), list_of(any_of(TEXT, shaped(Part)))))
