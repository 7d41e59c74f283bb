"""Builds overrides: small trees of settings that are merged over a source's own.

They come from `--set` and `-o` on the command line, and from the arguments of the Python API.
"""

import re
from collections.abc import Mapping, Sequence
from pathlib import Path
from typing import Any

from lifegen.base import limits
from lifegen.base.errors import InputError, Place, quote_value
from lifegen.config.schema.output import Output
from lifegen.config.schema.style import Style
from lifegen.config.tree import (
    LocatedDict,
    LocatedText,
    as_tree,
    merge_trees,
    nest_value,
    normalise_key,
)
from lifegen.config.yaml_text import parse_yaml

# The keys whose values are words for people, in which a colon or a comma is not YAML.
_PROSE_KEYS = (
    "title",
    "caption",
    "card",
    "subtitle",
    "says",
    "scene",
    "name",
    "description",
    "legend",
)
# The start of a list of titles or captions, such as `[{text: Hello, to: 2s}]`, which is YAML.
_TIMED_TEXTS = re.compile(r"""\[?\s*\{\s*["']?(text|from|to|fade)["']?\s*:""")
_SECTIONS: dict[str, type[Style | Output]] = {"style": Style, "output": Output}


def override_from_assignment(assignment: str) -> LocatedDict:
    """Parse the argument of a `--set`, such as `style.color=teal`, whose value is YAML."""
    dotted, equals, typed = assignment.partition("=")
    path = dotted.strip().split(".")
    if not equals or not all(path) or len(path) > limits.CONFIG_DEPTH:
        raise InputError(f"--set takes key.path=VALUE, not {quote_value(assignment)}")
    label = f"--set {dotted}"
    is_prose = path[-1] in _PROSE_KEYS and not _TIMED_TEXTS.match(typed)
    value = _parse_value(typed, label, is_prose, normalise_key(path[-1]))
    return nest_value(add_section(path), value, Place(label))


def _parse_value(typed: str, label: str, is_prose: bool, key: str) -> Any:
    """Parse a value as YAML, unless it is a `#` colour or unquoted prose.

    On a command line `#` starts no comment, and the shell has already taken the quotes.
    """
    is_quoted = typed[:1] in ("'", '"') and typed[-1] == typed[0]
    is_null = typed in ("", "null")
    if typed.startswith("#") or (is_prose and not is_quoted and not is_null):
        return LocatedText(typed).at(Place(label))
    value, problems = parse_yaml(typed, label, Path(), key=key)
    if problems:
        raise InputError(*problems)
    return value


def override_from_keywords(keywords: Mapping[str, Any]) -> LocatedDict:
    """Convert Python keywords, where `fps=10` is short for `output={"fps": 10}`."""
    tree = LocatedDict()
    for key, value in as_tree(keywords).items():
        tree = merge_trees(tree, nest_value(add_section([key]), value))
    return tree


def add_section(path: Sequence[str]) -> tuple[str, ...]:
    """Return a key's whole path, if it was given without its section, as `theme` may be."""
    name = normalise_key(path[0])
    return *(section for section, model in _SECTIONS.items() if name in model.key_names()), *path


def override_from_paths(paths: Any) -> LocatedDict:
    """Return an override of `output.path`, or an empty one if no paths are given."""
    if paths is None or paths == []:
        return LocatedDict()
    return nest_value(["output", "path"], paths)
