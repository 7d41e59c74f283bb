"""Settings given on the command line or as keywords, to be laid over a source's own."""

from collections.abc import Mapping
from pathlib import Path
from typing import Any

from lifegen.base import limits
from lifegen.base.errors import InputError, Place, quoted
from lifegen.config.schema.model import Config
from lifegen.config.schema.output import Output
from lifegen.config.schema.style import Style
from lifegen.config.yaml import text as yaml_text
from lifegen.config.yaml.tree import (
    LocatedDict,
    LocatedText,
    from_python,
    merge_trees,
    nest_value,
    standard_key,
)

_PROSE = ("title", "caption", "card", "subtitle", "scene", "name", "description")
_SECTIONS: dict[str, type[Style | Output]] = {"style": Style, "output": Output}


def from_assignment(assignment: str) -> LocatedDict:
    """`style.color=teal`, where the value is YAML."""
    dotted, equals, typed = assignment.partition("=")
    path = dotted.strip().split(".")
    if not equals or not all(path) or len(path) > limits.CONFIG_DEPTH:
        raise InputError(f"--set takes key.path=VALUE, not {quoted(assignment)}")
    label = f"--set {dotted}"
    return nest_value(path, _value(typed, label, is_prose=path[-1] in _PROSE), Place(label))


def _value(typed: str, label: str, is_prose: bool) -> Any:
    """On a command line `#` starts no comment, and the shell has already taken the quotes."""
    is_quoted = typed[:1] in ("'", '"') and typed[-1] == typed[0]
    if typed.startswith("#") or (is_prose and not is_quoted and typed not in ("", "null")):
        return LocatedText(typed).at(Place(label))
    value, problems = yaml_text.parse(typed, label, Path())
    if problems:
        raise InputError(*problems)
    return value


def from_keywords(keywords: Mapping[str, Any]) -> LocatedDict:
    """Keywords, where `fps=10` is short for `output={"fps": 10}`."""
    tree = LocatedDict()
    for key, value in from_python(keywords).items():
        homes = [home for home, section in _SECTIONS.items() if key in section.key_names()]
        path = [key] if key in Config.key_names() else [*homes, standard_key(key)]
        tree = merge_trees(tree, nest_value(path, value))
    return tree


def from_paths(paths: Any) -> LocatedDict:
    """Output paths that replace the config's, if there are any."""
    return LocatedDict() if paths is None or paths == [] else nest_value(["output", "path"], paths)
