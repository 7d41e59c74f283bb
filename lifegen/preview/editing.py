"""Changes the settings in a YAML text, and keeps every line that need not change.

A config's comments, anchors and layout are its author's. So the text is cut into entries by their
indentation, and only an entry whose value differs is written again. That is a guess at the text's
structure, so load the result before trusting it.
"""

import json
import re
from collections.abc import Mapping
from typing import Any, NamedTuple

from lifegen.config.tree import normalise_key
from lifegen.config.yaml_text import NULL_SPELLINGS, dump_yaml

_KEY = re.compile(r""" *["']?([\w-]+)["']? *:(?: +|$)""")
_DASH = re.compile(r" *-(?: |$)")
_NO_CONTENT = re.compile(r"\s*(#.*)?|---\s*")
_PLAIN_SCALAR = re.compile(r"-?\w([\w./ -]*\w)?")
_LONGEST_FLOW = 160  # characters; a longer value is written in block style


class Edit(NamedTuple):
    """Holds the text that takes the place of some lines, which count from 1 and may be none."""

    lines: range
    text: str


def rewrite(text: str, old: Mapping[str, Any], new: Mapping[str, Any]) -> str:
    """Return a text that has the settings `old`, changed so that it has `new`."""
    lines = _rewrite_block(text.rstrip("\n").split("\n"), old, new)
    return "\n".join(lines) + "\n" if lines else dump_yaml(new)


def find_edit(before: str, after: str) -> Edit:
    """Return the one edit that turns a text into another, leaving their common ends alone."""
    old, new = (text.rstrip("\n").split("\n") for text in (before, after))
    head, tail = _count_common_ends(old, new)
    return Edit(range(head + 1, len(old) - tail + 1), "\n".join(new[head : len(new) - tail]))


def _count_common_ends(old: list[Any], new: list[Any]) -> tuple[int, int]:
    """Return how many items two lists share at their starts, and how many more at their ends."""
    most = min(len(old), len(new))
    head = next((index for index in range(most) if old[index] != new[index]), most)
    rest = most - head
    return head, next((index for index in range(rest) if old[~index] != new[~index]), rest)


class _Entry(NamedTuple):
    """Holds the lines of one key or list item, and the comments and blank lines before it."""

    comments: list[str]
    lines: list[str]


def _rewrite_block(lines: list[str], old: Any, new: Any) -> list[str] | None:
    """Return the changed lines of a mapping or a list, or None if it is not in block style."""
    first = next((line for line in lines if not _NO_CONTENT.fullmatch(line)), "")
    margin = " " * (len(first) - len(first.lstrip(" ")))
    if isinstance(old, Mapping) and isinstance(new, Mapping) and _KEY.match(first):
        entries, last_comments = _split_entries(lines, margin, _KEY)
        return _rewrite_keys(entries, margin, old, new) + last_comments
    if isinstance(old, list) and isinstance(new, list) and _DASH.match(first):
        entries, last_comments = _split_entries(lines, margin, _DASH)
        if len(entries) == len(old):
            return _rewrite_items(entries, margin, old, new) + last_comments
    return None


def _split_entries(
    lines: list[str], margin: str, opening: re.Pattern[str]
) -> tuple[list[_Entry], list[str]]:
    """Return the entries that open at a margin, and any comments after the last."""
    entries: list[_Entry] = []
    comments: list[str] = []
    for line in lines:
        if _NO_CONTENT.fullmatch(line):
            comments.append(line)
            continue
        if opening.match(line) and not line.startswith(margin + " "):
            entries.append(_Entry(comments, [line]))
        else:
            entries[-1].lines.extend([*comments, line])
        comments = []
    return entries, comments


def _rewrite_keys(
    entries: list[_Entry], margin: str, old: Mapping[str, Any], new: Mapping[str, Any]
) -> list[str]:
    lines = []
    # Some of `old` may come from another file. A change to that is written here too.
    unwritten = {key: value for key, value in new.items() if key not in old or old[key] != value}
    for comments, (first, *rest) in entries:
        key = normalise_key(first.partition(":")[0].strip(" \"'"))
        lines += comments
        if key in unwritten:
            value = unwritten.pop(key)
            has_value_below = _NO_CONTENT.fullmatch(first.partition(":")[2])
            below = _rewrite_block(rest, old.get(key), value) if has_value_below else None
            lines += [first, *below] if below else _write_key(key, value, margin)
        elif key in new or key not in old:
            lines += [first, *rest]
    for key, value in unwritten.items():
        lines += _write_key(key, value, margin)
    return lines


def _rewrite_items(entries: list[_Entry], margin: str, old: list[Any], new: list[Any]) -> list[str]:
    """Return the lines of a list in which some items are changed, and more may follow those."""
    _, tail = _count_common_ends(old, new)
    kept = len(old) - tail
    lines = []
    for (comments, (first, *rest)), before, after in zip(entries[:kept], old, new, strict=False):
        lines += comments
        if before == after:
            lines += [first, *rest]
        elif block := _rewrite_block([first.replace("-", " ", 1), *rest], before, after):
            lines += [f"{margin}-{block[0][len(margin) + 1 :]}", *block[1:]]
        else:
            lines += _write_item(after, margin)
    for item in new[kept : len(new) - tail]:
        lines += _write_item(item, margin)
    return lines + [line for entry in entries[kept:] for line in entry.comments + entry.lines]


def _write_key(key: str, value: Any, margin: str) -> list[str]:
    is_list_of_sections = isinstance(value, list) and key in ("scenes", "panels")
    if is_list_of_sections:
        items = (line for item in value for line in _write_item(item, margin + "  "))
        return [f"{margin}{key}:", *items]
    return _choose_style(f"{key}: {_format_flow(value)}", {key: value}, margin)


def _write_item(item: Any, margin: str) -> list[str]:
    return _choose_style(f"- {_format_flow(item)}", [item], margin)


def _choose_style(flow: str, collection: Any, margin: str) -> list[str]:
    text = flow if len(flow) <= _LONGEST_FLOW else dump_yaml(collection).rstrip("\n")
    return [margin + line for line in text.split("\n")]


def _format_flow(value: Any) -> str:
    """Return a value on one line, such as `{name: eater, at: [3, 4]}`."""
    if isinstance(value, Mapping):
        pairs = (f"{_format_flow(key)}: {_format_flow(each)}" for key, each in value.items())
        return f"{{{', '.join(pairs)}}}"
    if isinstance(value, list):
        return f"[{', '.join(map(_format_flow, value))}]"
    if isinstance(value, str) and _PLAIN_SCALAR.fullmatch(value) and value not in NULL_SPELLINGS:
        return value
    return json.dumps(value, ensure_ascii=False)
