"""YAML to a located tree, and back.

PyYAML would turn `001100` into 576 and `no` into False, so the tree is built from its parser's
events, with every scalar left as typed.
"""

import re
from collections.abc import Iterator, Mapping
from dataclasses import replace
from pathlib import Path
from typing import Any

import yaml

from lifegen.base import limits
from lifegen.base.errors import InputError, Place, Problem, quoted
from lifegen.config.yaml.tree import (
    LocatedDict,
    LocatedList,
    LocatedText,
    merge_trees,
    place_of,
    standard_key,
)

_LOADER = getattr(yaml, "CSafeLoader", yaml.SafeLoader)
_NULLS = ("", "~", "null", "Null", "NULL")
_HARMLESS_TAG = re.compile(r"!|tag:yaml\.org,2002:(str|int|float|bool|seq|map)")
_COMMENTED_VALUE = re.compile(r"\s*:?\s+(#[^\s#]+)")
_NUMBER = re.compile(r"[-+]?\.?\d[\d._e+-]*")
_HINTS = {
    r"^```": "remove the Markdown fence",
    r"^ *\t": "indent with spaces, not tabs",
    r"[\[,]\s*#[0-9a-fA-F]{3}": 'put colours in quotes, as in "#ff0000"',
    r"[“”‘’]": "use straight quotes",  # noqa: RUF001
    r":\s+[!*%@`&]": "put the value in quotes, or after a | on its own lines",
    r"^\s*[.*O]+\s*$": "put a | after the key and indent the picture under it",
    r":\s+[^\s\"'{].*:\s": "put text that contains a colon in quotes",
    r":\s+\{\w+\}\s*\S": "put text that starts with { in quotes",
    r'"[^"]*\\': "use / in paths, or single quotes",
    r"^\s*\w+:\S": "put a space after the colon",
}


def parse(text: str, file: str, folder: Path, first_line: int = 1) -> tuple[Any, list[Problem]]:
    """The tree in a YAML text, and the mistakes that did not stop it being read."""
    if len(text) > limits.CONFIG_BYTES:
        limit = f"{limits.CONFIG_BYTES // 10**6} MB"
        raise InputError(Problem(f"a config is limited to {limit}", Place(file)))
    builder = _Builder(text, file, folder, first_line)
    try:
        return builder.document(), builder.problems
    except (yaml.YAMLError, UnicodeError) as error:
        raise InputError(*builder.problems, builder.syntax_problem(error)) from None


class _Builder:
    def __init__(self, text: str, file: str, folder: Path, first_line: int) -> None:
        self._text = text
        self._lines = text.split("\n")
        self._file = file
        self._folder = folder
        self._first_line = first_line
        self._events: Iterator[Any] = yaml.parse(text, _LOADER)
        self._anchors: dict[str, tuple[Any, int, int]] = {}  # value, size, height
        self._size = self._aliased = self._deepest = 0
        self.problems: list[Problem] = []

    def _place(self, event: Any) -> Place:
        return self._place_at(event.start_mark.line, event.start_mark.column)

    def _place_at(self, line: int, column: int) -> Place:
        excerpt = self._lines[line] if line < len(self._lines) else ""
        return Place(self._file, line + self._first_line, column + 1, excerpt)

    def _stop(self, event: Any, message: str) -> InputError:
        return InputError(*self.problems, Problem(message, self._place(event)))

    def document(self) -> Any:
        tree = None
        for event in self._events:
            if isinstance(event, yaml.DocumentStartEvent):
                value = self._value(next(self._events), 0)
                if tree is not None and value is not None:
                    raise self._stop(event, "a config is one YAML document; remove this ---")
                tree = tree if value is None else value
        return tree

    def _value(self, event: Any, depth: int) -> Any:
        if isinstance(event, yaml.AliasEvent):
            return self._alias(event, depth)
        self._check_depth(event, depth)
        if event.tag and not _HARMLESS_TAG.fullmatch(event.tag):
            tag = event.tag.replace("tag:yaml.org,2002:", "!!")
            raise self._stop(event, f"the YAML tag {quoted(tag)} is not allowed; quote plain text")
        size = self._size
        deepest = self._deepest
        self._size = size + 1
        self._deepest = depth
        if isinstance(event, yaml.ScalarEvent):
            value: Any = self._scalar(event)
        elif isinstance(event, yaml.SequenceStartEvent):
            value = self._sequence(event, depth)
        else:
            value = self._mapping(event, depth)
        if event.anchor:
            self._anchors[event.anchor] = value, self._size - size, self._deepest - depth
        self._deepest = max(deepest, self._deepest)
        return value

    def _check_depth(self, event: Any, depth: int) -> None:
        if depth > limits.CONFIG_DEPTH:
            raise self._stop(event, f"nesting is limited to {limits.CONFIG_DEPTH} levels")

    def _alias(self, event: Any, depth: int) -> Any:
        if event.anchor not in self._anchors:
            raise self._stop(event, "YAML takes * for an alias; quote the text or put it after |")
        value, size, height = self._anchors[event.anchor]
        self._check_depth(event, depth + height)
        self._size = self._size + size
        self._aliased = self._aliased + size
        self._deepest = max(self._deepest, depth + height)
        if self._aliased > limits.ALIASED_VALUES:
            raise self._stop(event, f"aliases are limited to {limits.ALIASED_VALUES:,} values")
        return value

    def _scalar(self, event: Any) -> LocatedText | None:
        if not event.style and not event.tag and event.value in _NULLS:
            return None
        return LocatedText(event.value).at(self._place(event), self._folder)

    def _children(self, depth: int) -> Iterator[tuple[Any, Any]]:
        while not isinstance(event := next(self._events), yaml.CollectionEndEvent):
            yield self._value(event, depth + 1), event

    def _sequence(self, start: Any, depth: int) -> LocatedList:
        items = LocatedList([value for value, _ in self._children(depth)], self._place(start))
        return self._regrouped(items) if start.flow_style else items

    def _regrouped(self, items: LocatedList) -> LocatedList:
        """Mend Python's `(0, 1)`, which YAML splits into the texts `(0` and `1)`."""
        mended = LocatedList([], items.place)
        index = 0
        while index < len(items):
            pair = items[index : index + 2]
            is_text = len(pair) == 2 and all(isinstance(half, LocatedText) for half in pair)
            if is_text and pair[0].startswith("(") and pair[1].endswith(")"):
                halves = [LocatedText(half.strip("() ")).at(half.place) for half in pair]
                mended.append(LocatedList(halves, pair[0].place))
                index += 2
            else:
                mended.append(pair[0])
                index += 1
        return mended

    def _mapping(self, start: Any, depth: int) -> LocatedDict | LocatedList:
        children = list(self._children(depth))
        place = self._place(start)
        entries = list(zip(children[::2], children[1::2], strict=True))
        # Mathematica's `{0, 1}` is, to YAML, a mapping with keys and no values.
        if entries and all(value is None and _is_element(key) for (key, _), (value, _) in entries):
            return LocatedList([key for (key, _), _ in entries], place)
        keys = LocatedDict(place)
        inherited = LocatedDict(place)
        for (key, key_event), (value, _) in entries:
            if not isinstance(key, LocatedText):
                raise self._stop(key_event, "expected the name of a key here")
            if key == "<<":
                for base in value if isinstance(value, LocatedList) else [value]:
                    inherited = (
                        merge_trees(base, inherited) if isinstance(base, LocatedDict) else inherited
                    )
            elif self._is_sound(keys, key, value):
                keys.put(standard_key(key), value, key.place)
        return merge_trees(inherited.without(*keys), keys) if inherited else keys

    def _is_sound(self, keys: LocatedDict, key: LocatedText, value: Any) -> bool:
        place = key.place
        if first := keys.key_places.get(standard_key(key)):
            message = f"'{key}' is given twice; it is already on line {first.line}"
            self.problems.append(Problem(message, place))
            return False
        after_key = place.column - 1 + len(key)
        if value is None and (hidden := _COMMENTED_VALUE.match(place.excerpt, after_key)):
            message = f'{key}: YAML takes # for a comment, so quote it: {key}: "{hidden[1]}"'
            at_value = Place(place.file, place.line, hidden.start(1) + 1, place.excerpt)
            self.problems.append(Problem(message, at_value))
        return True

    def syntax_problem(self, error: Exception) -> Problem:
        marks = [getattr(error, name, None) for name in ("problem_mark", "context_mark")]
        places = [self._place_at(mark.line, mark.column) for mark in marks if mark]
        if not places:
            odd = re.search(r"[\x00-\x08\x0b-\x1f\x7f-\x9f\ud800-\udfff\ufffe\uffff]", self._text)
            before = self._text[: odd.start() if odd else 0].split("\n")
            place = self._place_at(len(before) - 1, len(before[-1]))
            return Problem("YAML does not allow this control character", place)
        cause = f"not valid YAML: {getattr(error, 'problem', error)}"
        # A quote or bracket that is left open is noticed only on a later line.
        for place in [*places, self._place_at(max(0, places[0].line - self._first_line - 1), 0)]:
            for symptom, hint in _HINTS.items():
                if found := re.search(symptom, place.excerpt[:300]):
                    column = place.column if place in places else found.end()
                    return Problem(f"{cause}; {hint}", replace(place, column=column))
        opened = f" (in what starts on line {places[-1].line})" if len(places) > 1 else ""
        return Problem(cause + opened, places[0])


def _is_element(key: Any) -> bool:
    return isinstance(key, LocatedList) or (
        isinstance(key, LocatedText) and bool(_NUMBER.fullmatch(key))
    )


def expect_mapping(tree: Any, file: str, example: str) -> LocatedDict:
    if isinstance(tree, LocatedDict):
        return tree
    found = "it is empty" if tree is None else "this is not a mapping of keys to values"
    place = place_of(tree) if tree else Place(file, 1, 1)
    raise InputError(Problem(f"{found}; expected lines such as `{example}`", place))


class _Dumper(yaml.SafeDumper):
    """Writes scalars as they were typed: `parse` reads them by their key, not by their look."""

    def ignore_aliases(self, data: Any) -> bool:
        return True

    def represent_data(self, data: Any) -> yaml.Node:
        if isinstance(data, Mapping):
            return self.represent_mapping("tag:yaml.org,2002:map", data, flow_style=False)
        if isinstance(data, list | tuple):
            is_flat = not any(isinstance(item, Mapping) for item in data)
            return self.represent_sequence("tag:yaml.org,2002:seq", data, flow_style=is_flat)
        if not isinstance(data, str):
            return super().represent_data(data)
        tag = self.resolve(yaml.ScalarNode, data, (data not in _NULLS, False))  # type: ignore[no-untyped-call]
        text = data.encode(errors="replace").decode()  # A shell can pass bytes that are no text.
        return yaml.ScalarNode(tag, text, style="|" if "\n" in data else None)


def dump(tree: Mapping[str, Any]) -> str:
    return yaml.dump(tree, Dumper=_Dumper, allow_unicode=True, sort_keys=False, width=100)
