"""Reads a pattern in each form that a config can give it: cells, rows, a name, a file or text.

The `read_` functions are validators. pydantic passes `info` only to one that has two required
parameters. `info.context` is then the loader's `ValidationContext`, or None.
"""

import os
from collections.abc import Callable, Sequence
from dataclasses import dataclass, field, replace
from functools import cached_property, partial
from typing import Annotated, Any, Literal

import numpy as np
from pydantic import ValidationInfo

from lifegen.base import limits
from lifegen.base.errors import InputError, Problem, error_location, quote_value
from lifegen.base.files import is_file, read_bytes
from lifegen.config.assets.files import find_input_file, record_input_file
from lifegen.config.schema import values
from lifegen.config.schema.section import validate_as
from lifegen.config.schema.values import CellPosition, expecting
from lifegen.config.tree import folder_of, input_error_at, path_of, place_of
from lifegen.life.colony import Colony, body_of, colony_of, metadata_of, rule_of
from lifegen.patterns import catalogue, grid
from lifegen.patterns.files import SUFFIXES, is_pattern, parse_colony
from lifegen.rules.files import SUFFIXES as RULE_SUFFIXES
from lifegen.rules.rule import Rule, RuleContext

# What the JSON Schema accepts as cells: pairs of coordinates, or the rows of a grid.
CellList = list[CellPosition | list[Literal[0, 1] | bool] | str]


class Pattern:
    """Holds a pattern's colony, and a function that can read it again.

    So a batch need not hold the cells of every source at once: it can `release` them.
    """

    def __init__(self, read: Callable[[], Colony], colony: Colony | None = None) -> None:
        self._read = read
        self.colony = read() if colony is None else colony
        self.rule = rule_of(self.colony)
        self.metadata = metadata_of(self.colony)
        self.population = self.colony.population

    @cached_property
    def colony(self) -> Colony:
        """The cells, which are read again if they have been released."""
        return self._read()

    @cached_property
    def digest(self) -> str:
        """A hash of the cells."""
        return body_of(self.colony).digest

    def release(self) -> None:
        """Let go of the cells, and keep all that is known about them."""
        _ = self.digest  # It is cached now, while the cells are still here.
        self.__dict__.pop("colony", None)


def parse_pattern_text(text: str | bytes, rules: RuleContext) -> Pattern:
    """Read a pattern from its text, which may name its rule."""
    colony = parse_colony(text, rules)
    # It may be read again on a machine that does not have its rule's file.
    with_its_rule = RuleContext(expected=rule_of(colony))
    return Pattern(partial(parse_colony, text, with_its_rule), colony)


def _expected_rule_of(info: ValidationInfo | None) -> Rule | None:
    """Return the rule that the config gives for the colony that is being read, if any."""
    return info.context.rule if info and info.context else None


def read_cells(value: Any, info: ValidationInfo | None) -> Pattern:
    """Read a list of cells, the rows of a grid, an array, a colony or a pattern's text."""
    if isinstance(value, str):
        return read_pattern_text(value, info)
    if not values.is_list(value):
        raise values.wrong_value_error(value, "a list of cells such as [[0, 0], [1, 0]]")
    if isinstance(value, Colony | np.ndarray):
        return Pattern(partial(Colony, Colony(value)))
    items = list(value)
    if are_text_rows(items):
        return Pattern(partial(Colony, colony_of(grid.read_rows(items))))
    is_grid = bool(items) and _is_row_of_states(items[0])
    kind = list[list[_State]] if is_grid else list[CellPosition]
    return Pattern(partial(Colony, Colony(validate_as(kind, items))))


def are_text_rows(items: Sequence[Any]) -> bool:
    """Return whether these items are a grid's rows as text, such as `.O.`.

    Two numbers, such as `[10, 11]`, could be rows too, but are more likely a lone cell.
    """
    if len(items) < 2 or not all(isinstance(item, str) and grid.is_row(item) for item in items):
        return False
    return len(items) > 2 or any(not item.lstrip("-").isdigit() for item in items)


def _is_row_of_states(item: Any) -> bool:
    """Return whether an item of a list is a row of a grid, as opposed to a cell's coordinates.

    Two numbers are a cell, but any other count of 0 and 1 is a row, and so are two booleans.
    """
    if not isinstance(item, list | tuple | np.ndarray) or not len(item):
        return False
    if values.as_boolean(item[0]) is not None:
        return True
    return len(item) != 2 and all(values.as_number(state) in (0, 1) for state in item)


def _as_state(value: Any) -> bool | None:
    """Return whether a 0, a 1 or a boolean means a live cell, or None for any other value."""
    number = values.as_number(value)
    return number == 1 if number in (0, 1) else values.as_boolean(value)


_State = Annotated[bool, expecting("0 or 1 in a row of a grid", _as_state)]


def read_catalogue_pattern(value: Any) -> Pattern:
    """Look up a pattern by its name in the catalogue."""
    name = values.parse_text(value)
    entry = catalogue.find(name)
    if not entry:
        message = f"no pattern is called {quote_value(name)}{catalogue.suggest_name(name)}"
        raise input_error_at(value, message)
    return Pattern(entry.colony)


@dataclass(frozen=True)
class FileContents:
    """Holds the bytes of a file or of standard input, which have not been parsed yet."""

    name: str
    data: bytes = field(repr=False)
    expected_rule: Rule | None = None  # the rule that the config gives for it


def read_pattern_file(value: Any, info: ValidationInfo) -> FileContents:
    """Read the bytes of a pattern file. `Part` parses them, as its other keys may say how."""
    if isinstance(value, FileContents):
        return replace(value, expected_rule=_expected_rule_of(info))
    if not isinstance(value, str | os.PathLike):
        raise values.wrong_value_error(value, "a path")
    path = record_input_file(value, info)
    with error_location(str(path)):
        return FileContents(
            str(path), read_bytes(path, limits.PATTERN_BYTES), _expected_rule_of(info)
        )


def read_rule(value: Any, info: ValidationInfo) -> Rule:
    """Read a rule's notation, name or file."""
    spelling = value if isinstance(value, Rule | os.PathLike) else values.parse_text(value)
    is_path = str(spelling).lower().endswith(RULE_SUFFIXES)
    if is_path and find_input_file(value) != path_of(value):  # It was written on Windows.
        spelling = str(spelling).replace("\\", "/")
    rule = Rule.from_user(spelling, folder_of(value))
    record_rule_file(rule, info)
    return rule


def record_rule_file(rule: Rule, info: ValidationInfo) -> None:
    """Record a rule's file, if it has one, as one of the config's inputs."""
    if info.context and rule.file and rule.file.path:
        info.context.inputs.append(rule.file.path)


def read_pattern_text(value: Any, info: ValidationInfo | None) -> Pattern:
    """Read a pattern that is typed in the config, and point any error at its place there."""
    if not isinstance(value, str):
        raise values.wrong_value_error(value, "the text of a pattern")
    try:
        return parse_pattern_text(
            str(value), RuleContext(folder_of(value), _expected_rule_of(info))
        )
    except InputError as error:
        problem = error.problems[0]
        if problem.place.file:  # The mistake is in a rule file.
            raise
        line = f" (line {problem.place.line} of the pattern)" if "\n" in value.strip() else ""
        raise InputError(Problem(problem.message + line, place_of(value))) from None


def form_of(text: str, rule: Rule | None = None) -> str:
    """Return "file", "name" or "text", for the way in which a string gives a pattern.

    `rule` is the config's rule, which may be needed to recognise a pattern's text.
    """
    path = path_of(text)
    if is_file(path):
        return "file"
    if "\n" in text.strip() or "$" in text or "=" in text:
        return "text"
    if catalogue.find(text):
        return "name"
    if path.suffix.lower() in SUFFIXES or "/" in text or "\\" in text:
        return "file"
    if is_pattern(text, RuleContext(expected=rule)):
        return "text"
    # It is a mistake, so choose the form whose message will help most.
    return "file" if path.suffix else "name"
