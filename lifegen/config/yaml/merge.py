"""Merges one tree of settings over another.

All inheritance in a config works this way: `--set` over the config, the config over the file that
it extends, a scene over the top level, and a style over its theme.

A colony is a list of *parts*, each a pattern and where to put it. Parts have two special rules:

- A part that is a bare value, such as `glider`, becomes a mapping when it is given a key. So
  `--set colony.2.rotate=90` turns the second part, and does not replace it.
- A new way of giving the pattern replaces the old one. So `--set colony.name=acorn` drops `cells`.
"""

from collections.abc import Mapping, Sequence
from typing import Any

from lifegen.config.yaml.tree import (
    LocatedDict,
    LocatedList,
    as_tree,
    input_error_at,
    nest_value,
    place_of,
)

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


def merge_trees(base: LocatedDict, override: LocatedDict) -> LocatedDict:
    """Return a new tree with `override` merged over `base`.

    Mappings are merged key by key, and a key that is a number picks an item of a list. Any other
    value replaces the old one. `boards` and `colony` replace each other.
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
