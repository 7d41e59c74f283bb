"""Unchecked settings: plain texts, lists and mappings that remember where they were typed."""

from collections.abc import Iterable, Mapping, Sequence
from pathlib import Path
from typing import Any, Self

from lifegen.base import limits
from lifegen.base.errors import InputError, Place, Problem
from lifegen.base.files import expand_path

PART_FORMS = frozenset({"cells", "name", "file", "text", "soup"})
# The key of a part that was typed as a bare value, such as `glider`, and then given more keys.
BARE_PART = "(pattern)"
_LISTS_OF_PARTS = ("colony", "add")
_ONE_OR_MORE = (*_LISTS_OF_PARTS, "labels", "path", "format", "tags")


class LocatedText(str):
    """A YAML scalar exactly as typed. The key that it belongs to decides what it means."""

    place = Place()
    folder = Path()

    def at(self, place: Place, folder: Path = folder) -> Self:
        self.place = place
        self.folder = folder
        return self


class LocatedList(list[Any]):
    def __init__(self, items: Iterable[Any], place: Place) -> None:
        super().__init__(items)
        self.place = place


class LocatedDict(dict[str, Any]):
    def __init__(self, place: Place | None = None) -> None:
        self.place = place or Place()
        self.key_places: dict[str, Place] = {}

    def put(self, key: str, value: Any, place: Place | None = None) -> None:
        self[key] = value
        self.key_places[key] = place or Place()

    def without(self, *keys: str) -> "LocatedDict":
        rest = LocatedDict(self.place)
        for key in filter(lambda key: key not in keys, self):
            rest.put(key, self[key], self.key_places.get(key))
        return rest

    def only(self, *keys: str) -> "LocatedDict":
        return self.without(*self.keys() - keys)


def place_of(value: object) -> Place:
    return value.place if isinstance(value, LocatedText | LocatedList | LocatedDict) else Place()


def folder_of(value: object) -> Path:
    return value.folder if isinstance(value, LocatedText) else Path()


def path_of(value: str | Path) -> Path:
    """An input path, which is relative to the file that names it."""
    return folder_of(value) / expand_path(value)


def input_error_at(value: object, message: str) -> InputError:
    return InputError(Problem(message, place_of(value)))


def standard_key(key: object) -> str:
    return str(key).strip().lower().replace("-", "_").replace("colour", "color")


def from_python(settings: Mapping[Any, Any], depth: int = 0) -> LocatedDict:
    if depth > limits.CONFIG_DEPTH:
        raise InputError(f"settings are nested deeper than the limit of {limits.CONFIG_DEPTH}")
    if isinstance(settings, LocatedDict):
        return settings
    keys = LocatedDict()
    for key, value in settings.items():
        nested = from_python(value, depth + 1) if isinstance(value, Mapping) else value
        keys.put(standard_key(key), nested)
    return keys


def nest_value(path: Sequence[str], value: Any, place: Place | None = None) -> LocatedDict:
    """`a.b = value` as `{a: {b: value}}`."""
    keys = LocatedDict(place)
    keys.put(
        standard_key(path[0]), nest_value(path[1:], value, place) if path[1:] else value, place
    )
    return keys


def merge_trees(base: LocatedDict, override: LocatedDict) -> LocatedDict:
    """Lay `override` over `base`. Mappings merge, numbers pick list items, the rest replaces."""
    whole = base.without()
    whole.place = base.place if base.place.file else override.place
    for key, value in override.items():
        whole.put(key, _merged_value(key, base.get(key), value), override.key_places.get(key))
    return whole


def _merged_value(key: str, old: Any, new: Any) -> Any:
    if old is None or not isinstance(new, LocatedDict):
        return new
    has_numbers = any(map(str.isdecimal, new))
    if isinstance(old, list | tuple) and (has_numbers or key == "scenes"):
        return _merged_items(key, old, new)
    if has_numbers and key in _ONE_OR_MORE:
        return _merged_items(key, [old], new)
    if not isinstance(old, LocatedDict):
        return new
    if key == "colony" and PART_FORMS & new.keys():
        # A part has one form, so naming another displaces the old one.
        old = old.without(BARE_PART, *PART_FORMS - new.keys())
    return merge_trees(old, new)


def _merged_items(key: str, items: Sequence[Any], changes: LocatedDict) -> LocatedList:
    """Change the items of a list by their numbers: `scenes.2.speed=5` changes the second scene."""
    whole = LocatedList(items, place_of(items))
    for number, change in changes.items():
        index = int(number) - 1 if number.isdecimal() and len(number) < 9 else -1
        if not 0 <= index < len(whole):
            wanted = f"{key}.N or {key}.N.KEY, with N from 1 to {len(whole)}"
            raise input_error_at(changes, f"expected {wanted}, not {key}.{number}")
        whole[index] = _merged_item(key, whole[index], change)
    return whole


def _merged_item(list_key: str, item: Any, change: Any) -> Any:
    if isinstance(item, Mapping):
        item = from_python(item)
    has_keys = isinstance(change, LocatedDict) and not any(map(str.isdecimal, change))
    if not (has_keys and list_key in _LISTS_OF_PARTS):
        return _merged_value(f"{list_key}.N", item, change)
    part = item if isinstance(item, LocatedDict) else nest_value([BARE_PART], item, place_of(item))
    return _merged_value("colony", part, change)


def locate(tree: Any, path: Sequence[str | int], at_key: bool = False) -> Place:
    """The place of the value at `path`, or of the nearest thing that holds it."""
    place = place_of(tree)
    for depth, step in enumerate(path, 1):
        if isinstance(tree, LocatedDict) and isinstance(step, str) and step in tree:
            place = tree.key_places.get(step, place)
            tree = tree[step]
            if at_key and depth == len(path):
                break
        elif isinstance(tree, list) and isinstance(step, int) and step < len(tree):
            tree = tree[step]
        place = place_of(tree) if place_of(tree).file else place
    return place
