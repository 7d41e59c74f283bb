"""Themes: YAML files of style keys that lie under a config's own."""

from collections.abc import Callable
from functools import cache
from pathlib import Path
from typing import Any

from lifegen.base import limits
from lifegen.base.errors import did_you_mean, quoted
from lifegen.base.files import is_file
from lifegen.config.assets.patterns import input_file
from lifegen.config.schema import values
from lifegen.config.schema.style import Style
from lifegen.config.yaml import text as yaml_text
from lifegen.config.yaml.tree import LocatedDict, input_error_at, merge_trees, path_of

_FOLDER = Path(__file__).parent
_DEFAULT = "light"
_ALIASES = {"colourblind": "colorblind"}
_CLEARABLE = ("title", "caption")
# A theme's choice on the right was made to go with its choice on the left.
_DEPENDENTS = {"background": ("text_color", "grid_color"), "color": ("color_by",)}


@cache
def descriptions() -> dict[str, str]:
    """Each built-in theme's name, and the comment that opens its file."""
    files = sorted(_FOLDER.glob("*.yaml"), key=lambda path: (path.stem != _DEFAULT, path.stem))
    return {path.stem: path.read_text("utf-8").partition("\n")[0].lstrip("# ") for path in files}


@cache
def _built_in(name: str) -> LocatedDict:
    path = _FOLDER / f"{name}.yaml"
    return yaml_text.parse(path.read_text("utf-8"), f"theme {name}", _FOLDER)[0] or LocatedDict()


def built_in_name(theme: Any) -> str | None:
    name = values.word_of(theme).replace("-", "").replace(" ", "")
    name = _ALIASES.get(name, name)
    return name if name in descriptions() else None


def is_from_built_in_theme(key: str, value: object) -> bool:
    """Say whether a style's value is one that a built-in theme gives, and so not the user's own."""
    default = Style.model_fields[key].default
    given = (_built_in(name).get(key, default) for name in descriptions())
    return any(value == (tuple(each) if isinstance(each, list) else each) for each in given)


def themed(style: LocatedDict, read: Callable[[Path], LocatedDict], depth: int = 0) -> LocatedDict:
    """A style laid over its theme. `read` loads a user's theme file."""
    theme = style.get("theme") or _DEFAULT
    if name := built_in_name(theme):
        base = _built_in(name)
    elif not isinstance(theme, str | Path):
        raise values.unexpected(theme, "a theme's name or file for style.theme")
    elif not (path_of(theme).suffix or is_file(path_of(theme))):
        hint = did_you_mean(str(theme), descriptions(), f"use {', '.join(descriptions())}")
        raise input_error_at(theme, f"style.theme: unknown theme {quoted(theme)}{hint}")
    elif depth > limits.CONFIG_DEPTH:
        raise input_error_at(theme, "style.theme: these theme files form a cycle")
    else:
        name = Path(theme).stem
        base = themed(_style_in(read(input_file(theme))), read, depth + 1)
    own = style.without(*(key for key in style if style[key] is None and key not in _CLEARABLE))
    whole = merge_trees(base.without(*_displaced(own)), own)
    whole["theme"] = name
    return whole


def keys_in_files(theme: Any, read: Callable[[Path], LocatedDict]) -> set[str]:
    """Return the style keys that a user's theme file gives, with the files that it builds on."""
    keys: set[str] = set()
    for _ in range(limits.CONFIG_DEPTH):  # `themed` reports a cycle, and any other mistake.
        if built_in_name(theme) or not (isinstance(theme, str | Path) and is_file(path_of(theme))):
            break
        style = _style_in(read(path_of(theme)))
        keys |= style.keys()
        theme = style.get("theme")
    return keys


def _style_in(theme_file: LocatedDict) -> LocatedDict:
    """A theme file is a list of style keys, with or without `style:` above them."""
    inner = theme_file.get("style")
    return inner if isinstance(inner, LocatedDict) else theme_file.without("name", "description")


def _displaced(own: LocatedDict) -> list[str]:
    displaced = [dependent for key in own for dependent in _DEPENDENTS.get(key, ())]
    # A transparent picture is still meant for a page about as light or dark as its theme.
    is_clear = values.word_of(own.get("background")) in ("transparent", "none")
    return [key for key in displaced if not (is_clear and key == "text_color")]
