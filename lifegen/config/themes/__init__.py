"""Applies themes, which are YAML files of style keys that give a config's `style` its defaults.

The built-in themes are the files in this folder. `style.theme` may also name a user's own file,
which can name another theme in turn.
"""

from collections.abc import Callable
from functools import cache
from pathlib import Path
from typing import Any

from lifegen.base import limits
from lifegen.base.errors import InputError, did_you_mean, quote_value
from lifegen.base.files import is_file
from lifegen.config.assets.files import find_input_file
from lifegen.config.schema import values
from lifegen.config.schema.colours import is_transparent_word
from lifegen.config.schema.style import Style
from lifegen.config.tree import LocatedDict, input_error_at, merge_trees, path_of
from lifegen.config.yaml_text import parse_yaml

_FOLDER = Path(__file__).parent
DEFAULT_THEME = "light"
_ALIASES = {"colourblind": "colorblind"}
# Leaving one of these keys empty removes the theme's value. Any other empty key keeps it.
_CLEARABLE = ("title", "caption")
# A theme's values for the keys on the right were chosen to go with its value for the key on the
# left. So a style that replaces the one on the left loses those on the right.
_DEPENDENTS = {"background": ("text_color", "grid_color"), "color": ("color_by",)}


@cache
def describe_themes() -> dict[str, str]:
    """Return each built-in theme's name and the comment that opens its file, the default first."""
    files = sorted(_FOLDER.glob("*.yaml"), key=lambda path: (path.stem != DEFAULT_THEME, path.stem))
    return {path.stem: _read_opening_comment(path) for path in files}


def _read_opening_comment(path: Path) -> str:
    first_line = path.read_text("utf-8").partition("\n")[0]
    return first_line.lstrip("# ")


@cache
def _read_built_in(name: str) -> LocatedDict:
    text = (_FOLDER / f"{name}.yaml").read_text("utf-8")
    style, _ = parse_yaml(text, f"theme {name}", _FOLDER)
    return style or LocatedDict()


def find_built_in_name(theme: Any) -> str | None:
    """Return the name of the built-in theme that a `style.theme` value means, or else None."""
    name = values.word_of(theme).replace("-", "").replace(" ", "")
    name = _ALIASES.get(name, name)
    return name if name in describe_themes() else None


def is_from_built_in_theme(key: str, value: object) -> bool:
    """Return whether a style's value is one that a built-in theme gives, and so not the user's."""
    default = Style.model_fields[key].default
    for name in describe_themes():
        theme_value = _read_built_in(name).get(key, default)
        if isinstance(theme_value, list):
            theme_value = tuple(theme_value)
        if value == theme_value:
            return True
    return False


def merge_over_theme(
    style: LocatedDict, read_file: Callable[[Path], LocatedDict], depth: int = 0
) -> LocatedDict:
    """Return a style merged over its theme.

    `read_file` loads a user's theme file, and `depth` counts the theme files that led here.
    """
    theme = style.get("theme") or DEFAULT_THEME
    if name := find_built_in_name(theme):
        base = _read_built_in(name)
    else:
        _check_theme_file(theme, depth)
        name = Path(theme).stem
        theme_style = _style_of(read_file(find_input_file(theme)))
        base = merge_over_theme(theme_style, read_file, depth + 1)
    empty_keys = [key for key in style if style[key] is None and key not in _CLEARABLE]
    own_style = style.without(*empty_keys)
    merged = merge_trees(base.without(*_find_displaced_keys(own_style)), own_style)
    merged["theme"] = name
    return merged


def _check_theme_file(theme: Any, depth: int) -> None:
    """Refuse a theme that is not built in, unless it could be the path of a theme file."""
    if not isinstance(theme, str | Path):
        raise values.wrong_value_error(theme, "a theme's name or file for style.theme")
    path = path_of(theme)
    if not (path.suffix or is_file(path)):
        hint = did_you_mean(str(theme), describe_themes(), f"use {', '.join(describe_themes())}")
        raise input_error_at(theme, f"style.theme: unknown theme {quote_value(theme)}{hint}")
    if depth > limits.CONFIG_DEPTH:
        raise input_error_at(theme, "style.theme: these theme files form a cycle")


def find_keys_in_files(theme: Any, read_file: Callable[[Path], LocatedDict]) -> set[str]:
    """Return the style keys that a user's theme file gives, with the files that it builds on."""
    keys: set[str] = set()
    for _ in range(limits.CONFIG_DEPTH):  # `merge_over_theme` reports a cycle, or any mistake.
        if find_built_in_name(theme) or not isinstance(theme, str | Path):
            break
        try:
            path = find_input_file(theme)
        except InputError:
            break
        style = _style_of(read_file(path))
        keys |= style.keys()
        theme = style.get("theme")
    return keys


def _style_of(theme_file: LocatedDict) -> LocatedDict:
    """Return the style keys in a theme file, which may or may not have `style:` above them."""
    inner = theme_file.get("style")
    return inner if isinstance(inner, LocatedDict) else theme_file.without("name", "description")


def _find_displaced_keys(own_style: LocatedDict) -> list[str]:
    """Return the theme's keys to drop, because this style replaces what they were chosen for."""
    displaced: list[str] = []
    for key in own_style:
        displaced += _DEPENDENTS.get(key, ())
    # A transparent picture is still meant for a page about as light or dark as its theme.
    if is_transparent_word(own_style.get("background")):
        displaced.remove("text_color")
    return displaced
