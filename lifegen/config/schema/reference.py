"""The JSON Schema and the docs' key reference, both from the models that validate."""

import json
from typing import Any

from lifegen.config.schema.model import Config

_HEADINGS = {
    "Config": "Top level",
    "Part": "A part of `colony`",
    "Soup": "A `soup`",
    "Keyframe": "A keyframe of `plot_range`",
    "Style": "`style`",
    "Label": "A label in `style.labels`",
    "Output": "`output`",
    "Expect": "`expect`",
}


def json_schema() -> dict[str, Any]:
    schema = Config.model_json_schema()
    # A config that extends another can leave the colony to it.
    schema["anyOf"] = [{"required": schema.pop("required")}, {"required": ["extends"]}]
    dialect = "https://json-schema.org/draft/2020-12/schema"
    return {"$schema": dialect, **schema, "title": "lifegen config"}


def key_reference() -> str:
    """Markdown tables of every key."""
    top = Config.model_json_schema()
    lines = []
    for name, heading in _HEADINGS.items():
        schema = top["$defs"].get(name, top)
        lines += [f"### {heading}", "", schema["description"], ""]
        lines += ["| Key | Default | Meaning |", "| --- | --- | --- |"]
        for key, entry in schema["properties"].items():
            default = (
                "required" if key in schema.get("required", ()) else _shown(entry.get("default"))
            )
            lines.append(f"| `{key}` | {default} | {entry['description']} |")
        lines.append("")
    return "\n".join(lines)


def _shown(default: Any) -> str:
    if default in (None, []):
        return ""
    return f"`{default if isinstance(default, str) else json.dumps(default)}`"
