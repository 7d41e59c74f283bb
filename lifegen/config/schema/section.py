"""Defines what all the models share: the base class `Section`, `key` and `validate_as`.

A section is one mapping in a config, such as `style`. `key` declares one of its keys. `validate_as`
runs pydantic, and rewords its errors as messages that point at the place of each mistake.
"""

from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass, field
from functools import cache
from itertools import groupby, islice
from pathlib import Path
from typing import Any, get_args

from pydantic import BaseModel, ConfigDict, Field, TypeAdapter, ValidationError, model_validator

from lifegen.base.errors import InputError, Problem, find_close_match, quote_value
from lifegen.boards.model import Boards
from lifegen.config.assets.fonts import FontName
from lifegen.config.assets.formulas import Formula
from lifegen.config.schema import values
from lifegen.config.schema.colours import ColourName
from lifegen.config.tree import as_tree, locate
from lifegen.rules.rule import Rule

_MOST_PROBLEMS_IN_A_LIST = 10
# What matplotlib, ffmpeg and other programs call some of lifegen's keys.
_OTHER_WORDS_FOR_KEY = {
    "colony": ("pattern", "cells"),
    "duration": ("length", "seconds"),
    "generations": ("frames", "gens", "steps", "iterations", "stop", "end"),
    "plot_range": ("range", "xlim", "ylim", "extent", "zoom", "camera", "view"),
    "output.audio": ("sound", "music"),
    "output.fps": ("framerate", "frame_rate", "interval", "delay"),
    "output.path": ("filename", "file"),
    "output.size": ("figsize", "width", "height", "resolution"),
    "style.background": ("bg", "background_color", "facecolor"),
    "style.colormap": ("cmap", "palette"),
    "style.limits": ("vmin", "vmax", "clim"),
    "style.marker": ("shape",),
    "style.point_size": ("markersize", "cell_size"),
    "style.text_size": ("fontsize", "font_size"),
}
_KEY_OF_OTHER_WORD = {word: key for key, words in _OTHER_WORDS_FOR_KEY.items() for word in words}

# Those words have that meaning only in these sections. The `width` of a label is no picture's size.
_GENERAL_SECTIONS = {"style", "output", "scenes", "panels"}
# This lets one letter be missing from a word of four, or be wrong in a word of six.
_LEAST_SIMILARITY = 0.82


def key(default: Any, description: str, shown: Any = None, **options: Any) -> Any:
    """Declare a key of a config, as a pydantic field. A default of `...` makes it required.

    The description appears in `lifegen schema` and in the manual. `shown` is the default as a user
    would write it, where that differs.
    """
    extra = {} if shown is None else {"default": shown}
    return Field(default, description=description, json_schema_extra=extra, **options)


@dataclass
class ValidationContext:
    """Collects what the validators come across. They get it from pydantic as `info.context`."""

    inputs: list[Path] = field(default_factory=list)  # every file that was read
    # Checking these needs matplotlib, which is slow to import, so that is left until later.
    unchecked_names: list[ColourName | FontName | Formula] = field(default_factory=list)
    # Each run of boards is opened once. Those from Python are filed by the id of what was given.
    board_files: dict[Path, Boards] = field(default_factory=dict)
    boards_in_memory: dict[int, tuple[object, Boards]] = field(default_factory=dict)
    rule: Rule | None = None  # while a colony is read, the rule that the config gives for it

    def find_unknown_names(self) -> list[Problem]:
        """Check the colours, colormaps, fonts and formulas, and return their problems."""
        problems = [name.find_problem() for name in dict.fromkeys(self.unchecked_names)]
        return [problem for problem in problems if problem]


class Section(BaseModel):
    """A frozen mapping of known keys. A key left empty takes its default."""

    model_config = ConfigDict(frozen=True, extra="forbid", defer_build=True)

    @model_validator(mode="before")
    @classmethod
    def _drop_empty_keys(cls, given: Any) -> Any:
        names = cls.key_names()
        if not isinstance(given, Mapping):
            example = ", ".join(list(names)[:3])
            raise values.wrong_value_error(given, f"a mapping with keys such as {example}")
        # An unknown key stays even if it is empty, so that it is reported.
        entries = as_tree(given).items()
        return {name: value for name, value in entries if value is not None or name not in names}

    @classmethod
    def key_names(cls) -> dict[str, Any]:
        """Return the keys as users type them, with their types."""
        return {info.alias or name: info.annotation for name, info in cls.model_fields.items()}


def validate_as(kind: Any, tree: Any, context: ValidationContext | None = None) -> Any:
    """Return an unchecked value as the type `kind`, which may be a model or any annotated type.

    Raise an InputError that lists the mistakes, each at the place where it was typed.
    """
    try:
        return _make_adapter(kind).validate_python(tree, context=context)
    except ValidationError as error:
        problems: list[Problem] = []
        for _, details in groupby(error.errors(), key=lambda detail: _join_keys(detail["loc"])):
            for detail in islice(details, _MOST_PROBLEMS_IN_A_LIST):
                problems += _reword_error(kind, tree, detail)
        raise InputError(*problems) from None


@cache
def _make_adapter(kind: Any) -> TypeAdapter[Any]:
    return TypeAdapter(kind)


def _join_keys(path: tuple[Any, ...]) -> str:
    """Return a path as a dotted name, such as `style.labels.at`, without its list indices."""
    return ".".join(step for step in path if isinstance(step, str))


def _reword_error(kind: Any, tree: Any, detail: Any) -> Iterator[Problem]:
    """Yield the problems for one entry of a pydantic error."""
    path = detail["loc"]
    name = _join_keys(path)
    value_place = locate(tree, path)
    cause = detail.get("ctx", {}).get("error")  # what one of lifegen's validators raised
    if detail["type"] == "extra_forbidden":
        parents = [step for step in path[:-1] if isinstance(step, str)]
        message = explain_unknown_key(str(path[-1]), parents, dict(list_sections(kind)))
        yield Problem(message, locate(tree, path, at_key=True))
    elif detail["type"] == "missing":
        yield Problem(f"'{name}' is required", value_place)
    elif isinstance(cause, InputError):
        for problem in cause.problems:
            place = problem.place if problem.place.file else value_place
            # A mistake in a pattern file is that file's, whichever key led to it.
            if name and place.file == value_place.file:
                yield Problem(f"{name}: {problem.message}", place)
            else:
                yield Problem(problem.message, place)
    else:
        yield Problem(f"{name}: {detail['msg']}", value_place)


def list_sections(kind: Any, prefix: str = "") -> Iterator[tuple[str, list[str]]]:
    """Yield the prefix, such as "style.", and the keys of each section within a type."""
    for inner in get_args(kind):
        yield from list_sections(inner, prefix)
    if isinstance(kind, type) and issubclass(kind, Section):
        yield prefix, list(kind.key_names())
        for name, annotation in kind.key_names().items():
            yield from list_sections(annotation, f"{prefix}{name}.")


def explain_unknown_key(
    unknown: str, parents: Sequence[str], keys_by_prefix: Mapping[str, list[str]]
) -> str:
    """Return the message for an unknown key, which stands under the keys in `parents`.

    `keys_by_prefix` holds the keys of every section, under a prefix such as "style." or "".

    A wrong hint is worse than none. So a key is suggested only if it is the same key in another
    section, lifegen's name for a well-known word, or a slip of the keyboard away.
    """
    own_prefix = "".join(f"{parent}." for parent in parents)
    siblings = keys_by_prefix.get(own_prefix, [])
    message = f"unknown key {quote_value(own_prefix + unknown)}"
    is_general = "output." in keys_by_prefix and _GENERAL_SECTIONS.issuperset(parents)
    if is_general and unknown in _KEY_OF_OTHER_WORD:
        return f"{message}; did you mean '{_KEY_OF_OTHER_WORD[unknown]}'?"
    prefixes = sorted(keys_by_prefix, key=_rank_section)
    for prefix in prefixes:
        if unknown in keys_by_prefix[prefix]:
            where = f"under '{prefix.removesuffix('.')}'" if prefix else "at the top level"
            return f"{message}; it belongs {where}, as '{prefix}{unknown}'"
    if match := _find_misspelt_key(unknown, siblings):
        return f"{message}; did you mean '{match}'?"
    for prefix in prefixes:
        if match := _find_misspelt_key(unknown, keys_by_prefix[prefix]):
            return f"{message}; did you mean '{prefix}{match}'?"
    return f"{message}; the keys here are {', '.join(siblings)}"


def _rank_section(prefix: str) -> tuple[int, bool]:
    """Return a sort key that puts outer sections first, and then those that are most used."""
    return prefix.count("."), prefix not in ("style.", "output.")


def _find_misspelt_key(typed: str, keys: Sequence[str]) -> str | None:
    """Return the key that has the same letters in another order, or very nearly the same ones."""
    for key in keys:
        if sorted(key) == sorted(typed):
            return key
    return find_close_match(typed, keys, _LEAST_SIMILARITY)
