"""The forms in which a config gives a pattern: cells, rows, a name, a file or text."""

import os
from collections.abc import Callable, Sequence
from dataclasses import dataclass, field, replace
from functools import cached_property, partial
from pathlib import Path
from typing import Annotated, Any, Literal

import numpy as np
from pydantic import ValidationInfo

from lifegen.base import limits
from lifegen.base.errors import InputError, Problem, did_you_mean, error_location, quoted
from lifegen.base.files import is_file, read_bytes
from lifegen.base.progress import report_input
from lifegen.config.schema import values
from lifegen.config.schema.section import validate_as
from lifegen.config.schema.values import CellAt, expecting
from lifegen.config.yaml.tree import folder_of, input_error_at, path_of, place_of
from lifegen.life.colony import Colony, body_of, colony_of, metadata_of, rule_of
from lifegen.patterns import catalogue, grid
from lifegen.patterns.files import SUFFIXES, colony_in, is_pattern
from lifegen.rules.files import SUFFIXES as RULE_SUFFIXES
from lifegen.rules.rule import Rule, RuleContext

CellList = list[CellAt | list[Literal[0, 1] | bool] | str]


class Pattern:
    """A colony, and how to read it again, so that a batch need not hold every source's cells."""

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
        return body_of(self.colony).digest

    def release(self) -> None:
        """Let go of the cells, and keep all that is known about them."""
        if self.digest:
            self.__dict__.pop("colony", None)


def parse_pattern_text(text: str | bytes, rules: RuleContext) -> Pattern:
    """Read a pattern that may name its rule."""
    colony = colony_in(text, rules)
    # It may be read again on a machine that does not have its rule's file.
    with_its_rule = RuleContext(expected=rule_of(colony))
    return Pattern(partial(colony_in, text, with_its_rule), colony)


def expected_rule(info: ValidationInfo | None) -> Rule | None:
    """Return the rule that the config gives for the colony that is being read, if any."""
    return info.context.rule if info and info.context else None


def read_cells(value: Any, info: ValidationInfo | None) -> Pattern:
    if isinstance(value, str):
        return read_text(value, info)
    if not values.is_list(value):
        raise values.unexpected(value, "a list of cells such as [[0, 0], [1, 0]]")
    if isinstance(value, Colony | np.ndarray):
        return Pattern(partial(Colony, Colony(value)))
    items = list(value)
    if are_rows(items):
        return Pattern(partial(Colony, colony_of(grid.from_rows(items))))
    kind = list[list[_State]] if items and _is_row(items[0]) else list[CellAt]
    return Pattern(partial(Colony, Colony(validate_as(kind, items))))


def are_rows(items: Sequence[Any]) -> bool:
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


def _state(value: Any) -> bool | None:
    number = values.exact(value)
    return number == 1 if number in (0, 1) else values.as_boolean(value)


_State = Annotated[bool, expecting("0 or 1 in a row of a grid", _state)]


def read_name(value: Any) -> Pattern:
    name = values.text(value)
    if not (classic := catalogue.find(name)):
        raise input_error_at(
            value, f"no pattern is called {quoted(name)}{catalogue.suggestion(name)}"
        )
    return Pattern(classic.colony)


@dataclass(frozen=True)
class FileContents:
    """A file that has been read, or standard input."""

    name: str
    data: bytes = field(repr=False)
    expected_rule: Rule | None = None  # the rule that the config gives for it


def read_file(value: Any, info: ValidationInfo) -> FileContents:
    if isinstance(value, FileContents):
        return replace(value, expected_rule=expected_rule(info))
    if not isinstance(value, str | os.PathLike):
        raise values.unexpected(value, "a path")
    path = _noted_file(value, info)
    with error_location(str(path)):
        return FileContents(str(path), read_bytes(path, limits.PATTERN_BYTES), expected_rule(info))


def whole_file(value: Any, info: ValidationInfo, limit: int) -> tuple[Path, bytes]:
    """A font or a sound that a config names."""
    path = _noted_file(value, info)
    if path.stat().st_size > limit:
        raise InputError(f"{path} is larger than the limit of {limit // 10**6} MB")
    return path, read_bytes(path, limit)


def _noted_file(value: Any, info: ValidationInfo) -> Path:
    path = input_file(value)
    if info.context:
        info.context.inputs.append(path)
    return path


def input_file(value: Any) -> Path:
    """The file that a config names, which must exist."""
    path = path_of(value)
    report_input(path)
    if is_file(path):
        return path
    if is_file(from_windows := path.parent / path.name.replace("\\", "/")):
        report_input(from_windows)
        return from_windows
    try:
        neighbours = [entry.name for entry in path.parent.iterdir()]
    except (OSError, ValueError):
        neighbours = []
    hint = did_you_mean(path.name, neighbours)
    raise input_error_at(value, f"there is no file {str(path)[:300]!r}{hint}")


def read_rule(value: Any, info: ValidationInfo) -> Rule:
    spelling = value if isinstance(value, Rule | os.PathLike) else values.text(value)
    if str(spelling).lower().endswith(RULE_SUFFIXES):
        input_file(value)  # for its message, if there is none
    return note_rule(Rule.given(spelling, folder_of(value)), info)


def note_rule(rule: Rule, info: ValidationInfo) -> Rule:
    if info.context and rule.file and rule.file.path:
        info.context.inputs.append(rule.file.path)
    return rule


def read_text(value: Any, info: ValidationInfo | None) -> Pattern:
    if not isinstance(value, str):
        raise values.unexpected(value, "the text of a pattern")
    try:
        return parse_pattern_text(str(value), RuleContext(folder_of(value), expected_rule(info)))
    except InputError as error:
        if (problem := error.problems[0]).place.file:  # The mistake is in a rule file.
            raise
        line = f" (line {problem.place.line} of the pattern)" if "\n" in value.strip() else ""
        raise InputError(Problem(problem.message + line, place_of(value))) from None


def form_of(text: str, rule: Rule | None = None) -> str:
    """Whether a string is meant as a `file`, a `name` or the `text` of a pattern."""
    if "\n" in text.strip() or "$" in text or "=" in text:
        return "file" if is_file(path_of(text)) else "text"
    if is_file(path := path_of(text)):
        return "file"
    if catalogue.find(text):
        return "name"
    if path.suffix.lower() in SUFFIXES or "/" in text or "\\" in text:
        return "file"
    return (
        "text"
        if is_pattern(text, RuleContext(expected=rule))
        else "file"
        if path.suffix
        else "name"
    )
