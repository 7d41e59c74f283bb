"""Parses YAML into a tree of values that remember where they were typed, and writes YAML.

PyYAML would turn `001100` into 576 and `no` into False, so the tree is built from its parser's
events, with every scalar left as typed. Its syntax errors are reworded, with a hint where the
mistake is a common one.
"""

import re
from collections.abc import Iterator, Mapping
from dataclasses import replace
from pathlib import Path
from typing import Any, NamedTuple

import yaml

from lifegen.base import limits
from lifegen.base.errors import InputError, Place, Problem, quote_value
from lifegen.config.tree import (
    LocatedDict,
    LocatedList,
    LocatedText,
    merge_trees,
    normalise_key,
    place_of,
)

# What a line looks like, and how to mend it. The first that matches is used.
_HINTS = {
    r"^```": "remove the Markdown fence",
    r"^ *\t": "indent with spaces, not tabs",
    r"[\[,]\s*#[0-9a-fA-F]{3}": 'put colours in quotes, as in "#ff0000"',
    r"[“”‘’]": "use straight quotes",  # noqa: RUF001
    r":\s+[!*%@`&]": "put the value in quotes, or after a | on its own lines",
    r"^\s*[.*O]+\s*$": "put a | after the key and indent the picture under it",
    r"^[^{\[]*:\s+[^\s\"'{\[].*:\s": "put text that contains a colon in quotes",
    r"[{,]\s*\w+:\s+[^\s\"'{\[][^,{}]*:\s": "put text that contains a colon in quotes",
    r":\s+\{\w+\}\s*\S": "put text that starts with { in quotes",
    r'"[^"]*\\': "use / in paths, or single quotes",
    r"^\s*\w+:\S": "put a space after the colon",
}
_SEARCHED_COLUMNS = 300
_LONGEST_FLOW = 130  # characters, with Python's quotes, in a mapping that is written on one line
_FORBIDDEN_CHARACTER = re.compile(r"[\x00-\x08\x0b-\x1f\x7f-\x9f\ud800-\udfff\ufffe\uffff]")
NULL_SPELLINGS = ("", "~", "null", "Null", "NULL")

_LOADER = getattr(yaml, "CSafeLoader", yaml.SafeLoader)
_HARMLESS_TAG = re.compile(r"!|tag:yaml\.org,2002:(str|int|float|bool|seq|map)")
_COMMENTED_VALUE = re.compile(r"\s*:?\s+(#[^\s#]+)")  # what follows the key in `color: #ff0000`
_NUMBER = re.compile(r"[-+]?\.?\d[\d._e+-]*")
_PYTHON_PAIR = re.compile(r"\(\s*[-+.\d][^(),]*,\s*[-+.\d][^(),]*\)")  # such as `(0, -1/4)`


class SourceText:
    """Holds a YAML text, and converts positions in it to places in the file that it came from."""

    def __init__(self, text: str, file: str, first_line: int) -> None:
        self.text = text
        self.first_line = first_line  # of the text within its file, counting from 1
        self._file = file
        self._lines = text.split("\n")

    def place_at(self, line: int, column: int) -> Place:
        """Return the place of a position that counts from 0, as PyYAML's do."""
        excerpt = self._lines[line] if line < len(self._lines) else ""
        return Place(self._file, line + self.first_line, column + 1, excerpt)


def explain_syntax_error(error: Exception, source: SourceText) -> Problem:
    """Return the problem to report for an error that PyYAML raised."""
    marks = [getattr(error, name, None) for name in ("problem_mark", "context_mark")]
    places = [source.place_at(mark.line, mark.column) for mark in marks if mark]
    if not places:
        return Problem("YAML does not allow this control character", _find_bad_character(source))
    cause = f"not valid YAML: {getattr(error, 'problem', error)}"
    # A quote or bracket that is left open is noticed only on a later line.
    line_before = source.place_at(max(0, places[0].line - source.first_line - 1), 0)
    for place in [*places, line_before]:
        for symptom, hint in _HINTS.items():
            if found := re.search(symptom, place.excerpt[:_SEARCHED_COLUMNS]):
                column = place.column if place in places else found.end()
                return Problem(f"{cause}; {hint}", replace(place, column=column))
    if "expected <block end>" in cause or "did not find expected key" in cause:
        cause += "; check how far this line is indented"
    if len(places) > 1:
        cause += f" (in what starts on line {places[-1].line})"
    return Problem(cause, places[0])


def _find_bad_character(source: SourceText) -> Place:
    """Return the place of the first character that YAML forbids, or else the start of the text."""
    found = _FORBIDDEN_CHARACTER.search(source.text)
    offset = found.start() if found else 0
    lines_so_far = source.text[:offset].split("\n")
    return source.place_at(len(lines_so_far) - 1, len(lines_so_far[-1]))


def parse_yaml(
    text: str, file: str, folder: Path, first_line: int = 1, key: str = ""
) -> tuple[Any, list[Problem]]:
    """Return the tree in a YAML text, and the mistakes that did not stop it being read.

    `file` and `first_line` are for messages. Paths in the text are relative to `folder`. `key`
    is what the text is the value of, if it is not a whole config.
    """
    if len(text) > limits.CONFIG_BYTES:
        limit = f"{limits.CONFIG_BYTES // 10**6} MB"
        raise InputError(Problem(f"a config is limited to {limit}", Place(file)))
    source = SourceText(text, file, first_line)
    builder = _TreeBuilder(source, folder)
    try:
        return builder.read_document(key), builder.problems
    except (yaml.YAMLError, UnicodeError) as error:
        raise InputError(*builder.problems, explain_syntax_error(error, source)) from None


def expect_mapping(tree: Any, file: str, example: str) -> LocatedDict:
    """Return a file's tree if it is a mapping, or else raise an error that shows `example`."""
    if isinstance(tree, LocatedDict):
        return tree
    found = "it is empty" if tree is None else "this is not a mapping of keys to values"
    place = place_of(tree) if tree else Place(file, 1, 1)
    raise InputError(Problem(f"{found}; expected lines such as `{example}`", place))


class _AnchoredValue(NamedTuple):
    """Holds a value that was named with `&anchor`, and what each alias of it adds to the tree."""

    value: Any
    value_count: int  # itself and all the values within it
    height: int  # levels of nesting below it


class _TreeBuilder:
    """Builds a tree from PyYAML's events.

    A few nested aliases can stand for billions of values. So the builder measures the tree as if
    every alias were written out, and stops at the limits.
    """

    def __init__(self, source: SourceText, folder: Path) -> None:
        self._source = source
        self._folder = folder
        self._events: Iterator[Any] = yaml.parse(source.text, _LOADER)
        self._anchors: dict[str, _AnchoredValue] = {}
        self._value_count = 0
        self._aliased_count = 0  # how many of those values came from aliases
        self._deepest = 0  # the greatest depth reached within the value that is being read
        self.problems: list[Problem] = []

    def read_document(self, key: str) -> Any:
        """Return the value of the text's only document that is not empty, or else None."""
        tree = None
        for event in self._events:
            if not isinstance(event, yaml.DocumentStartEvent):
                continue
            value = self._read_value(next(self._events), 0, key)
            if value is None:
                continue
            if tree is not None:
                raise self._error_at(event, "a config is one YAML document; remove this ---")
            tree = value
        return tree

    def _place_of(self, event: Any) -> Place:
        return self._source.place_at(event.start_mark.line, event.start_mark.column)

    def _error_at(self, event: Any, message: str) -> InputError:
        """Return the error for a mistake that ends the parsing, with the problems found so far."""
        return InputError(*self.problems, Problem(message, self._place_of(event)))

    def _read_value(self, event: Any, depth: int, key: str) -> Any:
        """Read the whole value that begins with this event, and that is under this key."""
        if isinstance(event, yaml.AliasEvent):
            return self._read_alias(event, depth)
        self._check_depth(event, depth)
        if event.tag and not _HARMLESS_TAG.fullmatch(event.tag):
            tag = event.tag.replace("tag:yaml.org,2002:", "!!")
            message = f"the YAML tag {quote_value(tag)} is not allowed; quote plain text"
            raise self._error_at(event, message)
        count_before = self._value_count
        deepest_before = self._deepest
        self._value_count += 1
        self._deepest = depth
        if isinstance(event, yaml.ScalarEvent):
            value: Any = self._read_scalar(event)
        elif isinstance(event, yaml.SequenceStartEvent):
            value = self._read_sequence(event, depth)
        else:
            value = self._read_mapping(event, depth, key)
        if event.anchor:
            self._anchors[event.anchor] = _AnchoredValue(
                value, value_count=self._value_count - count_before, height=self._deepest - depth
            )
        self._deepest = max(deepest_before, self._deepest)
        return value

    def _check_depth(self, event: Any, depth: int) -> None:
        if depth > limits.CONFIG_DEPTH:
            raise self._error_at(event, f"nesting is limited to {limits.CONFIG_DEPTH} levels")

    def _read_alias(self, event: Any, depth: int) -> Any:
        if event.anchor not in self._anchors:
            message = "YAML takes * for an alias; quote the text or put it after |"
            raise self._error_at(event, message)
        value, value_count, height = self._anchors[event.anchor]
        self._check_depth(event, depth + height)
        self._value_count += value_count
        self._aliased_count += value_count
        self._deepest = max(self._deepest, depth + height)
        if self._aliased_count > limits.ALIASED_VALUES:
            raise self._error_at(event, f"aliases are limited to {limits.ALIASED_VALUES:,} values")
        return value

    def _read_scalar(self, event: Any) -> LocatedText | None:
        is_plain = not event.style and not event.tag
        if is_plain and event.value in NULL_SPELLINGS:
            return None
        return LocatedText(event.value).at(self._place_of(event), self._folder)

    def _read_children(self, depth: int) -> Iterator[tuple[Any, Any]]:
        """Yield each value in the collection that has just begun, with its first event."""
        before = None  # In a mapping, what comes before a value is its key.
        while not isinstance(event := next(self._events), yaml.CollectionEndEvent):
            is_under_key = isinstance(event, yaml.MappingStartEvent) and isinstance(before, str)
            before = self._read_value(
                event, depth + 1, normalise_key(before) if is_under_key else ""
            )
            yield before, event

    def _read_sequence(self, start: Any, depth: int) -> LocatedList:
        children = [value for value, _ in self._read_children(depth)]
        items = LocatedList(children, self._place_of(start))
        return _rejoin_python_pairs(items) if start.flow_style else items

    def _read_mapping(self, start: Any, depth: int, parent: str) -> LocatedDict | LocatedList:
        children = list(self._read_children(depth))  # Keys and values alternate.
        keys = [key for key, _ in children[::2]]
        key_events = [event for _, event in children[::2]]
        values = [value for value, _ in children[1::2]]
        place = self._place_of(start)
        if _is_mathematica_list(keys, values):
            return LocatedList(keys, place)
        own = LocatedDict(place)
        inherited = LocatedDict(place)
        for key, key_event, value in zip(keys, key_events, values, strict=True):
            if not isinstance(key, LocatedText):
                raise self._error_at(key_event, "expected the name of a key here")
            if key == "<<":
                inherited = _apply_merge_key(inherited, value)
            else:
                self._add_entry(own, key, value, parent)
        return merge_trees(inherited.without(*own), own) if inherited else own

    def _add_entry(self, mapping: LocatedDict, key: LocatedText, value: Any, parent: str) -> None:
        """Put a key and its value in a mapping, or report the key if it is there already."""
        name = normalise_key(key, parent)
        if first := mapping.key_places.get(name):
            message = f"'{key}' is given twice; it is already on line {first.line}"
            self.problems.append(Problem(message, key.place))
            return
        if value is None:
            self._report_commented_value(key)
        mapping.put(name, value, key.place)

    def _report_commented_value(self, key: LocatedText) -> None:
        """Report a key that is empty only because YAML took its `#ff0000` for a comment."""
        place = key.place
        after_key = place.column - 1 + len(key)
        if comment := _COMMENTED_VALUE.match(place.excerpt, after_key):
            message = f'{key}: YAML takes # for a comment, so quote it: {key}: "{comment[1]}"'
            at_value = Place(place.file, place.line, comment.start(1) + 1, place.excerpt)
            self.problems.append(Problem(message, at_value))


def _apply_merge_key(inherited: LocatedDict, value: Any) -> LocatedDict:
    """Return `inherited` with the mappings that YAML's `<<` key names. Earlier ones win."""
    bases = value if isinstance(value, LocatedList) else [value]
    for base in bases:
        if isinstance(base, LocatedDict):
            inherited = merge_trees(base, inherited)
    return inherited


def _rejoin_python_pairs(items: LocatedList) -> LocatedList:
    """Mend each of Python's `(0, 1)` in a list, which YAML splits into the texts `(0` and `1)`."""
    mended = LocatedList([], items.place)
    index = 0
    while index < len(items):
        pair = items[index : index + 2]
        is_text = len(pair) == 2 and all(isinstance(half, LocatedText) for half in pair)
        if is_text and _PYTHON_PAIR.fullmatch(",".join(pair)):
            halves = [LocatedText(half.strip("() ")).at(half.place) for half in pair]
            mended.append(LocatedList(halves, pair[0].place))
            index += 2
        else:
            mended.append(pair[0])
            index += 1
    return mended


def _is_mathematica_list(keys: list[Any], values: list[Any]) -> bool:
    """Return whether a mapping is really a list like `{0, 1}`, which to YAML has only keys."""
    has_values = any(value is not None for value in values)
    return bool(keys) and not has_values and all(map(_is_number_or_list, keys))


def _is_number_or_list(value: Any) -> bool:
    if isinstance(value, LocatedText):
        return bool(_NUMBER.fullmatch(value))
    return isinstance(value, LocatedList)


def dump_yaml(tree: Any, is_compact: bool = False) -> str:
    """Return YAML that reads back to these values. Compact YAML has short mappings on one line."""
    dumper = _CompactDumper if is_compact else _Dumper
    return yaml.dump(
        tree, Dumper=dumper, allow_unicode=True, sort_keys=False, width=1000 if is_compact else 100
    )


class _Dumper(yaml.SafeDumper):
    """Writes scalars as they were typed, and a list on one line unless it holds a mapping.

    PyYAML would quote a text such as `12` or `no`, to keep it a string. That is needless here, as
    lifegen reads a scalar according to its key and not according to its look.
    """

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
        # PyYAML leaves out the quotes if a scalar has the tag that it would be given without them.
        implicit = (data not in NULL_SPELLINGS, False)
        tag = self.resolve(yaml.ScalarNode, data, implicit)  # type: ignore[no-untyped-call]
        text = data.encode(errors="replace").decode()  # A shell can pass bytes that are no text.
        return yaml.ScalarNode(tag, text, style="|" if "\n" in data else None)


class _CompactDumper(_Dumper):
    """Writes a mapping within another on one line if it is short, as a person would."""

    def represent_data(self, data: Any) -> yaml.Node:
        node = super().represent_data(data)
        if isinstance(node, yaml.MappingNode):
            node.flow_style = len(str(data)) <= _LONGEST_FLOW and "\\n" not in str(data)
        return node

    def serialize(self, node: yaml.Node) -> None:
        for outermost in node.value if isinstance(node, yaml.SequenceNode) else [node]:
            assert isinstance(outermost, yaml.CollectionNode)
            outermost.flow_style = False
        super().serialize(node)

    def increase_indent(self, flow: bool = False, indentless: bool = False) -> None:
        super().increase_indent(flow, indentless=False)  # PyYAML would not indent a list's items.
