"""Defines the tree that holds a config's settings before they are validated, and merges trees.

A tree is made of `LocatedDict`, `LocatedList` and `LocatedText`. Each behaves as the built-in type,
and also remembers its `Place` (file, line and column), so that a message can point at a mistake.
Settings that come from Python are ordinary objects within a `LocatedDict`, and have no place.

All inheritance in a config is a merge of one tree over another: `--set` over the config, the config
over the file that it extends, a scene over the top level, and a style over its theme.
"""

from collections.abc import Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any, Self

from lifegen.base import limits
from lifegen.base.errors import InputError, Place, Problem
from lifegen.base.files import expand_path

# From Python, these may hold iterators, or mappings that do. Those under `boards` may never end.
_KEYS_WITH_CELLS = {"colony", "cells", "add", "remove", "labels", "scenes", "panels"}
_PARENTS_OF_NAMES = ("series", "leaves", "state_colors", "state_names")
# The keys by which a part can give its pattern. It must have exactly one of them.
PART_FORMS = frozenset({"cells", "name", "file", "text", "soup"})
# The key of a part that was typed as a bare value, such as `glider`, and then given more keys.
BARE_PART = "(pattern)"
_LISTS_OF_PARTS = ("colony", "add")
# These keys take either one item or a list.
_ONE_OR_MORE = (*_LISTS_OF_PARTS, "labels", "title", "caption", "path", "format", "tags", "audio")
# In these lists, an item that is not a mapping is short for one with just this key.
_KEY_OF_BARE_ITEM = {"audio": "file", "title": "text", "caption": "text"}
_RIVAL_KEYS = {"colony": "boards", "boards": "colony"}
_MOST_DIGITS = 8  # in the number of a list's item


class LocatedText(str):
    """Holds a YAML scalar exactly as typed. The key that it belongs to decides what it means."""

    place = Place()
    folder = Path()  # of the file that it was typed in, for relative paths

    def at(self, place: Place, folder: Path = folder) -> Self:
        """Record where this text was typed, and return it."""
        self.place = place
        self.folder = folder
        return self


class LocatedList(list[Any]):
    """Holds a YAML sequence and the place where it starts."""

    def __init__(self, items: Iterable[Any], place: Place) -> None:
        super().__init__(items)
        self.place = place


class LocatedDict(dict[str, Any]):
    """Holds a YAML mapping, the place where it starts, and the place of each of its keys."""

    def __init__(self, place: Place | None = None) -> None:
        self.place = place or Place()
        self.key_places: dict[str, Place] = {}

    def put(self, key: str, value: Any, place: Place | None = None) -> None:
        """Set a key's value, and record where the key was typed."""
        self[key] = value
        self.key_places[key] = place or Place()

    def has_value(self, key: str) -> bool:
        """Return whether a key is present and has not been left empty."""
        return self.get(key) is not None

    def clone(self) -> "LocatedDict":
        """Return a shallow copy that, unlike `dict.copy`, keeps the places."""
        return self.without()

    def without(self, *keys: str) -> "LocatedDict":
        """Return a copy that lacks these keys."""
        rest = LocatedDict(self.place)
        for key, value in self.items():
            if key not in keys:
                rest.put(key, value, self.key_places.get(key))
        return rest

    def only(self, *keys: str) -> "LocatedDict":
        """Return a copy that has no keys but these."""
        other_keys = self.keys() - keys
        return self.without(*other_keys)


def place_of(value: object) -> Place:
    """Return where a value was typed, or an empty place if it came from Python."""
    return value.place if isinstance(value, LocatedText | LocatedList | LocatedDict) else Place()


def folder_of(value: object) -> Path:
    """Return the folder of the file that a text was typed in, or else the current folder."""
    return value.folder if isinstance(value, LocatedText) else Path()


def path_of(value: str | Path) -> Path:
    """Return the path of an input file, which is relative to the file that names it."""
    return folder_of(value) / expand_path(value)


def input_error_at(value: object, message: str) -> InputError:
    """Return an error that points at the place where a value was typed."""
    return InputError(Problem(message, place_of(value)))


def normalise_key(key: object, parent: str = "") -> str:
    """Return a key as it is named in the models, so that `Text-Colour` means `text_color`.

    Under some parents the keys are names or numbers, which stay as they were typed.
    """
    if parent in _PARENTS_OF_NAMES:
        return str(key).strip()
    return str(key).strip().lower().replace("-", "_").replace("colour", "color")


def as_tree(settings: Mapping[Any, Any], depth: int = 0, parent: str = "") -> LocatedDict:
    """Convert a Python mapping, and the mappings that are its values, into a tree.

    A mapping that is already a tree is returned as it is.
    """
    if depth > limits.CONFIG_DEPTH:
        raise InputError(f"settings are nested deeper than the limit of {limits.CONFIG_DEPTH}")
    if isinstance(settings, LocatedDict):
        return settings
    tree = LocatedDict()
    for key, value in settings.items():
        name = normalise_key(key, parent)
        if isinstance(value, Mapping):
            tree.put(name, as_tree(value, depth + 1, name))
        else:
            tree.put(
                name, _expand_iterators(value, depth + 1) if name in _KEYS_WITH_CELLS else value
            )
    return tree


def as_plain(value: Any) -> Any:
    """Return a tree, or any value in it, as Python's own dicts, lists and strings."""
    if isinstance(value, dict):
        return {key: as_plain(item) for key, item in value.items()}
    if isinstance(value, list):
        return list(map(as_plain, value))
    return str(value) if isinstance(value, str) else value


def _expand_iterators(value: Any, depth: int) -> Any:
    """Return a value with lists in place of its iterators, as a tree may be read more than once."""
    if isinstance(value, Mapping):
        return as_tree(value, depth)
    if not (isinstance(value, Iterator) or type(value) in (list, tuple)):
        return value
    if depth > limits.CONFIG_DEPTH:
        return value  # It is refused when it is validated.
    items = (_expand_iterators(item, depth + 1) for item in value)
    return tuple(items) if isinstance(value, tuple) else list(items)


def nest_value(path: Sequence[str], value: Any, place: Place | None = None) -> LocatedDict:
    """Return a tree that holds one value. The path `["a", "b"]` gives `{a: {b: value}}`."""
    parents = ["", *map(normalise_key, path[:-1])]
    for parent, key in zip(reversed(parents), reversed(path), strict=True):
        tree = LocatedDict(place)
        tree.put(normalise_key(key, parent), value, place)
        value = tree
    return tree


def locate(tree: Any, path: Sequence[str | int], at_key: bool = False) -> Place:
    """Return the place of the value at `path`, or else of the nearest thing that holds it.

    With `at_key`, return the place of the last key in the path instead of its value's.
    """
    place = place_of(tree)
    for depth, step in enumerate(path, 1):
        if isinstance(tree, LocatedDict) and isinstance(step, str) and step in tree:
            place = tree.key_places.get(step, place)
            tree = tree[step]
            if at_key and depth == len(path):
                break
        elif isinstance(tree, list) and isinstance(step, int) and step < len(tree):
            tree = tree[step]
        if place_of(tree).file:
            place = place_of(tree)
    return place


@dataclass(frozen=True)
class Places:
    """Tells where each key of a tree was typed: `place_of("style", "title")` gives a `Place`."""

    tree: LocatedDict
    otherwise: Place = field(default_factory=Place)  # for keys that came from Python

    def __call__(self, *path: str | int) -> Place:
        place = locate(self.tree, path)
        return place if place.file else self.otherwise


def merge_trees(base: LocatedDict, override: LocatedDict) -> LocatedDict:
    """Return a new tree with `override` merged over `base`.

    Mappings are merged key by key, and a key that is a number picks an item of a list. Any other
    value replaces the old one. `boards` and `colony` replace each other.

    A colony is a list of *parts*, each a pattern and where to put it. Parts have two more rules:

    - A part that is a bare value, such as `glider`, becomes a mapping when it is given a key. So
      `--set colony.2.rotate=90` turns the second part, and does not replace it.
    - A new way of giving the pattern replaces the old. So `--set colony.name=acorn` drops `cells`.
    """
    displaced = [_RIVAL_KEYS[key] for key in _RIVAL_KEYS if override.has_value(key)]
    merged = base.without(*displaced)
    merged.place = base.place if base.place.file else override.place
    for key, value in override.items():
        merged.put(key, _merge_values(key, base.get(key), value), override.key_places.get(key))
    return merged


def _merge_values(key: str, old: Any, new: Any) -> Any:
    """Return the value that `key` has once `new` is merged over `old`."""
    if old is None or not isinstance(new, LocatedDict):
        return new
    picks_items = _has_numeric_keys(new)
    if isinstance(old, list | tuple) and (picks_items or key == "scenes"):
        return _merge_into_list(key, old, new)
    if picks_items and key in _ONE_OR_MORE:
        return _merge_into_list(key, [old], new)
    if key in _LISTS_OF_PARTS and isinstance(old, str) and not PART_FORMS & new.keys():
        return _merge_into_part(old, new)
    if not isinstance(old, LocatedDict):
        return new
    if key == "colony" and PART_FORMS & new.keys():
        # A part has one form, so naming another displaces the old one.
        other_forms = PART_FORMS - new.keys()
        old = old.without(BARE_PART, *other_forms)
    return merge_trees(old, new)


def _has_numeric_keys(tree: LocatedDict) -> bool:
    return any(map(str.isdecimal, tree))


def _merge_into_list(key: str, items: Sequence[Any], changes: LocatedDict) -> LocatedList:
    """Change the items of a list by their numbers: `scenes.2.speed=5` changes the second scene."""
    merged = LocatedList(items, place_of(items))
    for number, change in changes.items():
        is_number = number.isdecimal() and len(number) <= _MOST_DIGITS
        if not (is_number and 1 <= int(number) <= len(merged)):
            wanted = f"{key}.N or {key}.N.KEY, with N from 1 to {len(merged)}"
            raise input_error_at(changes, f"expected {wanted}, not {key}.{number}")
        index = int(number) - 1
        merged[index] = _merge_into_item(key, merged[index], change)
    return merged


def _merge_into_item(list_key: str, item: Any, change: Any) -> Any:
    """Return one item of the list under `list_key`, with a change merged over it."""
    if isinstance(item, Mapping):
        item = as_tree(item)
    sets_keys = isinstance(change, LocatedDict) and not _has_numeric_keys(change)
    if sets_keys and list_key in _KEY_OF_BARE_ITEM and not isinstance(item, LocatedDict):
        item = nest_value([_KEY_OF_BARE_ITEM[list_key]], item, place_of(item))
    if sets_keys and list_key in _LISTS_OF_PARTS:
        return _merge_into_part(item, change)
    return _merge_values(f"{list_key}.N", item, change)


def _merge_into_part(part: Any, change: LocatedDict) -> Any:
    """Return one part of a colony, with the keys of `change` set on it."""
    if not isinstance(part, LocatedDict):
        part = nest_value([BARE_PART], part, place_of(part))
    return _merge_values("colony", part, change)
