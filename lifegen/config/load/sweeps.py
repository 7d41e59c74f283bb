"""Reads a config's `vary` key, and makes the settings of each of its variants.

An *axis* is one key with a list of values. A *variant* has one value from each axis, and is just
the config with those values set, as if by `--set`. The last word of an axis's key is a *field*,
which stands for the value in captions, in `name` and in the paths of outputs.
"""

import math
import os
import re
from collections.abc import Callable, Collection, Iterator, KeysView, Mapping, Sequence, ValuesView
from pathlib import Path
from typing import Any, NamedTuple

import numpy as np

from lifegen.base import limits
from lifegen.base.errors import InputError, Place, Problem, errors_at, quote_value
from lifegen.base.files import is_folder
from lifegen.config.fields import fill_fields
from lifegen.config.load.overrides import add_section
from lifegen.config.schema import values
from lifegen.config.tree import (
    LocatedDict,
    LocatedList,
    LocatedText,
    as_tree,
    locate,
    merge_trees,
    nest_value,
    path_of,
    place_of,
)

_RANGE = re.compile(r"([-+]?\d{1,60}) *\.\. *([-+]?\d{1,60})")
_LONGEST_VALUE = 100  # characters; a field stands for a longer value by its number in the list
_KEYS_THAT_HOLD_CAPTIONS = ("scenes", "panels", "style")


class Axis(NamedTuple):
    """Holds a key, as the path to it from the top of a config, and the values that it takes."""

    path: tuple[str, ...]
    values: Sequence[Any]
    place: Place  # of the key

    @property
    def key(self) -> str:
        return ".".join(self.path)

    @property
    def field(self) -> str:
        """The last word of its key. The number of a list's item is no word."""
        return next((step for step in self.path[::-1] if not step.isdecimal()), self.key)

    @property
    def is_series(self) -> bool:
        """Whether its values are the numbers of one series, whose name is then its field."""
        return self.path[-2:-1] == ("series",)

    def describe_value(self, index: int) -> str:
        """Return one of its values as it was typed, or else its number, counting from 1."""
        text = _as_typed(self.values[index])
        return text if text and len(text) <= _LONGEST_VALUE and "\n" not in text else str(index + 1)


class Variant(NamedTuple):
    """Holds what sets one variant apart: an override of some keys, and the text of each field."""

    override: LocatedDict
    fields: dict[str, str]

    @staticmethod
    def of(axes: Sequence[Axis], indexes: Sequence[int]) -> "Variant":
        """Return the variant that has the value at each index from each axis."""
        override = LocatedDict(axes[0].place)
        for axis, index in zip(axes, indexes, strict=True):
            value = axis.values[index]
            value = as_tree(value) if isinstance(value, Mapping) else value
            override = merge_trees(override, nest_value(axis.path, value, axis.place))
        fields = {axis.field: axis.describe_value(n) for axis, n in zip(axes, indexes, strict=True)}
        return Variant(override, fields)


def count_variants(axes: Sequence[Axis]) -> int:
    return math.prod(len(axis.values) for axis in axes)


def choose_variant(axes: Sequence[Axis], number: int) -> Variant:
    """Return the nth combination of values, counting from 0. The first axis changes slowest."""
    indexes: list[int] = []
    for axis in reversed(axes):
        number, index = divmod(number, len(axis.values))
        indexes.insert(0, index)
    return Variant.of(axes, indexes)


def read_axes(tree: LocatedDict) -> list[Axis]:
    """Return the axes under a config's `vary`, or raise an InputError that lists their mistakes."""
    typed = tree.get("vary")
    if typed is None:
        return []
    place = locate(tree, ["vary"], at_key=True)
    if not isinstance(typed, LocatedDict):
        wanted = "keys and lists of their values, such as {rule: [Life, HighLife]}"
        raise InputError(Problem(f"vary: expected {wanted}", place))
    axes: list[Axis] = []
    problems: list[Problem] = []
    vary = _spell_with_dots(typed)
    for key in filter(vary.has_value, vary):
        try:
            with errors_at(vary.key_places[key]):
                axes.append(_read_axis(key, vary[key], vary.key_places[key], axes))
        except InputError as error:
            problems += error.problems
    if (count := count_variants(axes)) > limits.VARIANTS:
        cause = f"vary: this makes {count:,} variants, and the limit is {limits.VARIANTS:,}"
        problems.append(Problem(cause, place))
    if problems:
        raise InputError(*problems)
    return axes


def flatten_keys(
    tree: LocatedDict, is_section: Callable[[tuple[str, ...], LocatedDict], bool], *parents: str
) -> Iterator[tuple[tuple[str, ...], Any, Place]]:
    """Yield the whole path, the value and the place of each key, and of those in its sections."""
    for name, value in tree.items():
        path = add_section([*parents, *name.split(".")])
        if isinstance(value, LocatedDict) and is_section(path, value):
            yield from flatten_keys(value, is_section, *path)
        else:
            yield path, value, tree.key_places[name]


def _spell_with_dots(vary: LocatedDict) -> LocatedDict:
    """Return the keys of `vary` in full, however they were spelled. `--set` nests them."""
    dotted = LocatedDict(vary.place)
    for path, value, place in flatten_keys(vary, lambda path, keys: True):
        dotted.put(".".join(path), value, place)
    return dotted


def _read_axis(key: str, given: Any, place: Place, earlier: Sequence[Axis]) -> Axis:
    path = tuple(key.split("."))
    if not all(path) or len(path) > limits.CONFIG_DEPTH or path[0] == "vary":
        raise InputError(f"vary: expected a key such as colony.soup.seed, not {quote_value(key)}")
    listed = list_values(given, f"vary.{key}", limits.VARIANTS)
    if listed is None:
        cause = "expected a list of values, such as [a, b], or whole numbers such as 1..4"
        raise InputError(Problem(f"vary.{key}: {cause}", place_of(given)))
    axis = Axis(path, listed, place)
    for other in earlier:
        if other.field == axis.field:
            raise InputError(
                f"vary: {other.key} and {key} both end in `{axis.field}`, so the field "
                f"{{{axis.field}}} could stand for either; vary only one of them"
            )
    return axis


def list_values(given: Any, key: str, most: int) -> Sequence[Any] | None:
    """Return the values in a list or in a range such as `1..4`, or None for anything else."""
    if isinstance(given, str) and (ends := _RANGE.fullmatch(given.strip())):
        given = range(int(ends[1]), int(ends[2]) + 1)
    if isinstance(given, set | KeysView | ValuesView) or (
        isinstance(given, np.ndarray) and given.ndim == 1
    ):
        given = list(given)
    if not isinstance(given, list | tuple | range):
        return None
    if not given:
        raise InputError(f"{key}: the list of values is empty")
    if given[most:]:  # A range may be too long for `len`.
        raise InputError(f"{key}: there are more than the limit of {most:,} values")
    return given


def merge_settings(base: LocatedDict, override: LocatedDict) -> LocatedDict:
    """Merge an override over a config's keys. If it sets a key that varies, that has one value.

    So `--set rule=Life` picks some of a sweep's variants, where it would otherwise do nothing.
    """
    old, new = base.get("vary"), override.get("vary", LocatedDict())
    if not (isinstance(old, LocatedDict) and isinstance(new, LocatedDict)):
        return merge_trees(base, override)
    merged = merge_trees(base.without("vary"), override)
    vary = _spell_with_dots(old)
    for key in vary:
        value: Any = override
        for step in key.split("."):
            value = value.get(step) if isinstance(value, Mapping) else None
        if value is not None:
            vary[key] = [value]
    changes = _spell_with_dots(new)
    for key, value in changes.items():
        vary.put(key, value, changes.key_places[key])
    merged.put("vary", vary, base.key_places["vary"])
    return merged


def apply_fields(tree: LocatedDict, axes: Sequence[Axis], fields: Mapping[str, str]) -> LocatedDict:
    """Return a variant's settings with its fields filled in.

    If a scene or a panel has its own value for a key, the variant's would be false in a caption.
    That field is then left for the panel to fill in, if it can.
    """
    overruled = set(_list_inner_keys(tree))
    certain = (axis for axis in axes if axis.path not in overruled and not axis.is_series)
    filled = fill_texts(tree, {axis.field: fields[axis.field] for axis in certain})
    filled.update(fill_texts(tree.only("name"), fields))
    return filled


def refuse_ambiguous_fields(tree: LocatedDict, series_names: Collection[str]) -> None:
    """Raise an InputError if a field in a caption could stand for a varied key or for a series."""
    texts = tree.without("name", "vary")
    for axis in read_axes(tree):
        is_shared = axis.field in series_names and not axis.is_series
        if is_shared and fill_texts(texts, {axis.field: ""}) != fill_texts(texts, {}):
            cause = (
                f"vary: a caption's {{{axis.field}}} could stand for {axis.key} or for the series "
                f"`{axis.field}`; give the series another name"
            )
            raise InputError(Problem(cause, axis.place))


def _list_inner_keys(tree: LocatedDict) -> Iterator[tuple[str, ...]]:
    """Yield the path of each key that one of the scenes or the panels within some settings has."""
    for inner in (tree.get("scenes"), tree.get("panels")):
        for item in inner if isinstance(inner, list | tuple) else [inner]:
            if isinstance(item, LocatedDict):
                for path, _, _ in flatten_keys(item, lambda path, keys: True):
                    yield from (path[:length] for length in range(1, len(path) + 1))
                yield from _list_inner_keys(item)


def fill_texts(tree: LocatedDict, fields: Mapping[str, str], has_math: bool = False) -> LocatedDict:
    """Return settings with these fields filled in, in every caption and `name`."""
    style = tree.get("style")
    if isinstance(style, Mapping) and style.get("math") is not None:
        has_math = bool(values.as_boolean(style["math"]))

    def fill(value: Any, key: str) -> Any:
        if isinstance(value, list | tuple):
            return LocatedList([fill(item, key) for item in value], place_of(value))
        if isinstance(value, Mapping):
            return fill_texts(as_tree(value), fields, has_math)
        if not isinstance(value, str) or key in _KEYS_THAT_HOLD_CAPTIONS:
            return value
        filled = fill_fields(value, fields, has_math and key != "name")
        return LocatedText(filled).at(place_of(value))

    filled = tree.clone()
    for key in tree.keys() & {"name", "caption", "text", *_KEYS_THAT_HOLD_CAPTIONS}:
        filled[key] = fill(tree[key], key)
    return filled


def _as_typed(value: Any) -> str | None:
    """Return a value as it would be typed in a config, or None if it could not be."""
    if value is None or isinstance(value, bool):
        return {None: "null", True: "true", False: "false"}[value]
    if isinstance(value, str | os.PathLike) and _shows_outer_folders(value):
        return values.parse_text(Path(value).name)  # A field may end up on a public page.
    if isinstance(value, str | os.PathLike) or values.as_number(value) is not None:
        return values.parse_text(str(value))
    if isinstance(value, list | tuple | Mapping) and len(value) <= _LONGEST_VALUE:
        is_mapping = isinstance(value, Mapping)
        texts = list(map(_as_typed, value.values() if isinstance(value, Mapping) else value))
        if None in texts:
            return None
        if is_mapping:
            return "{" + ", ".join(map("{}: {}".format, value, texts)) + "}"
        return "[" + ", ".join(map(str, texts)) + "]"
    return getattr(value, "name", None)  # as a colony or a colormap has


def _shows_outer_folders(value: Any) -> bool:
    """Return whether a value is the path of a file that lies outside the config's own folder."""
    folder = Path(value).parent
    leads_out = bool(folder.anchor) or folder.parts[:1] in [("..",), ("~",)]
    return leads_out and folder != Path(folder.anchor) and is_folder(path_of(value).parent)
