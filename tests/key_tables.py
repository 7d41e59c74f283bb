"""The tables of keys in `docs/config.md`. To refresh them: `python -m tests.key_tables`."""

import json
from typing import Any

from lifegen.config.model import Config
from tests.helpers import ROOT

_HEADINGS = {
    "Config": "Top level",
    "Scene": "A scene",
    "Arrangement": "`layout`",
    "Part": "A part of `colony`",
    "Soup": "A `soup`",
    "Keyframe": "A keyframe of `plot_range`",
    "Style": "`style`",
    "Label": "A label in `style.labels`",
    "TimedText": "An entry in a list of titles or captions",
    "Output": "`output`",
    "Track": "A track in `output.audio`",
    "Expect": "`expect`",
}


def key_reference() -> str:
    """Markdown tables of every key."""
    top = Config.model_json_schema()
    lines = []
    for name, heading in _HEADINGS.items():
        schema = top["$defs"].get(name, top)
        lines += [f"### {heading}", "", schema["description"], ""]
        lines += ["| Key | Default | Meaning |", "| --- | --- | --- |"]
        for key, entry in schema["properties"].items():
            if name == "Scene" and key in top["properties"]:
                continue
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


if __name__ == "__main__":
    page = ROOT / "docs/config.md"
    prose = page.read_text("utf-8").partition("### Top level")[0]
    page.write_text(prose + key_reference(), "utf-8")
