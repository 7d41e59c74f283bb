"""The JSON Schema and the docs' key reference, both from the models that validate."""

import json
from typing import Any

from lifegen.config.schema.model import Expect, Settings
from lifegen.config.schema.output import Output
from lifegen.config.schema.parts import Part, Soup
from lifegen.config.schema.plot_range import Keyframe
from lifegen.config.schema.section import Schema, Section
from lifegen.config.schema.style import Label, Style

_SECTIONS: dict[str, type[Section]] = {
    "Top level": Settings,
    "A part of `colony`": Part,
    "A `soup`": Soup,
    "A keyframe of `plot_range`": Keyframe,
    "`style`": Style,
    "A label in `style.labels`": Label,
    "`output`": Output,
    "`expect`": Expect,
}


def json_schema() -> Schema:
    sections = {model.__name__: _schema_of(model) for model in _SECTIONS.values()}
    top = sections.pop(Settings.__name__)
    # A config that extends another can leave the colony to it.
    top["anyOf"] = [{"required": top.pop("required")}, {"required": ["extends"]}]
    dialect = "https://json-schema.org/draft/2020-12/schema"
    return {"$schema": dialect, **top, "title": "lifegen config", "$defs": sections}


def _schema_of(model: type[Section]) -> Schema:
    schema: Schema = _linked(model.model_json_schema())
    schema.pop("$defs", None)
    for entry in schema["properties"].values():
        entry.pop("title", None)
        if entry.get("default") in (None, []) or "$ref" in entry:
            entry.pop("default", None)
    return schema


def _linked(schema: Any) -> Any:
    if isinstance(schema, list):
        return [_linked(item) for item in schema]
    if not isinstance(schema, dict):
        return schema
    if "section" in schema:
        return {"$ref": f"#/$defs/{schema['section']}"}
    return {name: _linked(item) for name, item in schema.items()}


def key_reference() -> str:
    """Markdown tables of every key."""
    lines = []
    for heading, model in _SECTIONS.items():
        schema = _schema_of(model)
        lines += [f"### {heading}", "", schema["description"], ""]
        lines += ["| Key | Default | Meaning |", "| --- | --- | --- |"]
        for name, entry in schema["properties"].items():
            default = "required" if name in schema.get("required", ()) else _shown(entry)
            lines.append(f"| `{name}` | {default} | {entry['description']} |")
        lines.append("")
    return "\n".join(lines)


def _shown(entry: Schema) -> str:
    if "default" not in entry:
        return ""
    default = entry["default"]
    return f"`{default if isinstance(default, str) else json.dumps(default)}`"
