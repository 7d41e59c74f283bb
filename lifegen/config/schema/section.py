"""What the models share: how a key is declared, and how its mistakes are reported."""

from collections.abc import Iterator, Mapping
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any, TypeVar, get_args

from pydantic import (
    BaseModel,
    ConfigDict,
    Field,
    PlainValidator,
    ValidationError,
    WithJsonSchema,
    model_validator,
)

from lifegen.base import limits
from lifegen.base.errors import InputError, Problem, nearest, quoted
from lifegen.config.schema import values
from lifegen.config.schema.colours import ColourName
from lifegen.config.yaml.tree import from_python, locate

Schema = dict[str, Any]
Model = TypeVar("Model", bound="Section")

TEXT: Schema = {"type": "string"}
NUMBER: Schema = {"type": "number"}
WHOLE: Schema = {"type": "integer"}
BOOLEAN: Schema = {"type": "boolean"}
NOTHING: Schema = {"type": "null"}
AUTO: Schema = {"const": "auto"}


def any_of(*schemas: Schema) -> Schema:
    return {"anyOf": list(schemas)}


def list_of(item: Schema, length: int | None = None) -> Schema:
    sized = {"minItems": length, "maxItems": length} if length else {}
    return {"type": "array", "items": item, **sized}


def at_least(minimum: float, kind: Schema = WHOLE) -> Schema:
    return {**kind, "minimum": minimum}


@dataclass(frozen=True)
class Read:
    """Annotates a key with its parser, and with the JSON Schema of what that accepts."""

    parse: Any
    schema: Schema

    def __get_pydantic_core_schema__(self, source: Any, handler: Any) -> Any:
        # The parser alone decides the type, so pydantic is spared working out a schema for it.
        return PlainValidator(self.parse).__get_pydantic_core_schema__(Any, handler)

    def __get_pydantic_json_schema__(self, core: Any, handler: Any) -> Any:
        return WithJsonSchema(self.schema).__get_pydantic_json_schema__(core, handler)


def one_of(*words: str) -> Read:
    return Read(values.choice(*words), {"enum": list(words)})


FLAG = Read(values.boolean, BOOLEAN)
GENERATION = Read(values.generation, at_least(0))
CELL = Read(values.cell, list_of(WHOLE, 2))
COUNT = values.whole(1, limits.GENERATION)


def key(default: Any, description: str, shown: Any = None, **options: Any) -> Any:
    """A key of a config. `shown` is its default as a user would write it, where that differs."""
    extra = {} if shown is None else {"default": shown}
    return Field(default, description=description, json_schema_extra=extra, **options)


@dataclass
class Findings:
    """What validation comes across on its way."""

    inputs: list[Path] = field(default_factory=list)
    colour_names: list[ColourName] = field(default_factory=list)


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


def checked(model: type[Model], tree: Any, findings: Findings | None = None) -> Model:
    """Validate a tree, reporting every mistake at the place where it was typed."""
    try:
        return model.model_validate(tree, context=findings)
    except ValidationError as error:
        problems = [p for detail in error.errors() for p in _problems(model, tree, detail)]
        raise InputError(*problems) from None


def _problems(model: type[Section], tree: Any, detail: Any) -> Iterator[Problem]:
    path = detail["loc"]
    name = ".".join(str(step) for step in path if isinstance(step, str))
    if detail["type"] == "extra_forbidden":
        yield Problem(_unknown_key(model, path), locate(tree, path, at_key=True))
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


def _unknown_key(model: type[Section], path: tuple[Any, ...]) -> str:
    *parents, wrong = path
    homes = dict(_homes(model))
    here = "".join(f"{parent}." for parent in parents)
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


def _homes(model: type[Section], prefix: str = "") -> Iterator[tuple[str, list[str]]]:
    yield prefix, list(model.key_names())
    for name, annotation in model.key_names().items():
        for kind in (annotation, *get_args(annotation)):
            if isinstance(kind, type) and issubclass(kind, Section):
                yield from _homes(kind, f"{prefix}{name}.")


def shaped(model: type[Section]) -> Schema:
    """A stand-in for a model's JSON Schema, which `config.reference` fills in on demand."""
    return {"section": model.__name__}
