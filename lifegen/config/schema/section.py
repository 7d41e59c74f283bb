"""What the models share: how a key is declared, and how its mistakes are reported."""

from collections.abc import Iterator, Mapping
from dataclasses import dataclass, field
from functools import cache
from itertools import groupby, islice
from pathlib import Path
from typing import Any, get_args

from pydantic import BaseModel, ConfigDict, Field, TypeAdapter, ValidationError, model_validator

from lifegen.base.errors import InputError, Problem, nearest, quoted
from lifegen.config.assets.system_fonts import FontName
from lifegen.config.schema import values
from lifegen.config.schema.colours import ColourName
from lifegen.config.yaml.tree import from_python, locate
from lifegen.rules.rule import Rule

_MOST_PROBLEMS_IN_A_LIST = 10


def key(default: Any, description: str, shown: Any = None, **options: Any) -> Any:
    """A key of a config. `shown` is its default as a user would write it, where that differs."""
    extra = {} if shown is None else {"default": shown}
    return Field(default, description=description, json_schema_extra=extra, **options)


@dataclass
class ValidationContext:
    """What validation comes across on its way."""

    inputs: list[Path] = field(default_factory=list)
    names: list[ColourName | FontName] = field(default_factory=list)  # that only matplotlib knows
    rule: Rule | None = None  # while a colony is read, the rule that the config gives for it

    def unknown_names(self) -> list[Problem]:
        return [problem for name in dict.fromkeys(self.names) if (problem := name.problem())]


class Section(BaseModel):
    """A frozen mapping of known keys. A key left empty takes its default."""

    model_config = ConfigDict(frozen=True, extra="forbid", defer_build=True)

    @model_validator(mode="before")
    @classmethod
    def _drop_empty_keys(cls, given: Any) -> Any:
        if not isinstance(given, Mapping):
            example = ", ".join(list(cls.key_names())[:3])
            raise values.unexpected(given, f"a mapping with keys such as {example}")
        names = cls.key_names()
        return {k: v for k, v in from_python(given).items() if v is not None or k not in names}

    @classmethod
    def key_names(cls) -> dict[str, Any]:
        """The keys as users spell them, with their types."""
        return {info.alias or name: info.annotation for name, info in cls.model_fields.items()}


def validate_as(kind: Any, tree: Any, findings: ValidationContext | None = None) -> Any:
    """A tree as a value of this type, or every mistake in it at the place where it was typed."""
    try:
        return _adapter(kind).validate_python(tree, context=findings)
    except ValidationError as error:
        by_key = groupby(error.errors(), key=lambda detail: _dotted(detail["loc"]))
        details = [d for _, group in by_key for d in islice(group, _MOST_PROBLEMS_IN_A_LIST)]
        raise InputError(*(p for d in details for p in _problems(kind, tree, d))) from None


@cache
def _adapter(kind: Any) -> TypeAdapter[Any]:
    return TypeAdapter(kind)


def _dotted(path: tuple[Any, ...]) -> str:
    return ".".join(step for step in path if isinstance(step, str))


def _problems(kind: Any, tree: Any, detail: Any) -> Iterator[Problem]:
    path = detail["loc"]
    name = _dotted(path)
    if detail["type"] == "extra_forbidden":
        yield Problem(_unknown_key(kind, path), locate(tree, path, at_key=True))
    elif detail["type"] == "missing":
        yield Problem(f"'{name}' is required", locate(tree, path))
    elif isinstance(error := detail.get("ctx", {}).get("error"), InputError):
        for problem in error.problems:
            place = problem.place if problem.place.file else locate(tree, path)
            # A mistake in a pattern file is that file's, whichever key led to it.
            is_own = name and (place.file == locate(tree, path).file or not problem.place.file)
            yield Problem(f"{name}: {problem.message}" if is_own else problem.message, place)
    else:
        yield Problem(f"{name}: {detail['msg']}", locate(tree, path))


def _unknown_key(kind: Any, path: tuple[Any, ...]) -> str:
    *parents, wrong = path
    homes = dict(_homes(kind))
    here = "".join(f"{parent}." for parent in parents if isinstance(parent, str))
    siblings = homes.get(here, [])
    message = f"unknown key {quoted(here + str(wrong))}"
    nearest_first = sorted(homes.items(), key=lambda pair: pair[0].count("."))
    for home, names in nearest_first:
        if wrong in names:
            where = f"under '{home[:-1]}'" if home else "at the top level"
            return f"{message}; it belongs {where}, as '{home}{wrong}'"
    for home, names in [(here, siblings), *nearest_first]:
        if match := nearest(str(wrong), names):
            return f"{message}; did you mean '{match if home == here else home + match}'?"
    return f"{message}; the keys here are {', '.join(siblings)}"


def _homes(kind: Any, prefix: str = "") -> Iterator[tuple[str, list[str]]]:
    """The keys of each section within a type, by its dotted path."""
    for inner in get_args(kind):
        yield from _homes(inner, prefix)
    if isinstance(kind, type) and issubclass(kind, Section):
        yield prefix, list(kind.key_names())
        for name, annotation in kind.key_names().items():
            yield from _homes(annotation, f"{prefix}{name}.")
