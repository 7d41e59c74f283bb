"""Finds and reads Golly's `.rule` files, and the older `.table` and `.tree` files.

    @RULE Example
    @TABLE
    n_states:2
    neighborhood:vonNeumann
    symmetries:rotate4
    0,1,0,0,0,1
    @COLORS
    1 255 128 0

The rule itself is in a `@TABLE` or a `@TREE`, and either becomes a `Tree`. A rule that is given by
name is looked for beside the file that names it, and then in the folders in `LIFEGEN_RULES`.
"""

import hashlib
import os
import re
from collections.abc import Sequence
from dataclasses import dataclass, field, replace
from functools import lru_cache
from itertools import product
from pathlib import Path
from typing import NamedTuple

import numpy as np

from lifegen.base import limits
from lifegen.base.errors import InputError, error_location, make_printable, quote_value
from lifegen.base.files import decode_text, expand_path, is_file, read_bytes, simplify_spaces
from lifegen.base.progress import report_input
from lifegen.rules import tables
from lifegen.rules.colours import read_colours
from lifegen.rules.neighbourhoods import MOORE, VON_NEUMANN, compass_offsets
from lifegen.rules.notation import parse_state_count
from lifegen.rules.trees import Tree

_ENVIRONMENT_VARIABLE = "LIFEGEN_RULES"
LEGACY_SUFFIXES = (".table", ".tree")  # Each holds the one section that it is named for.
SUFFIXES = (".rule", *LEGACY_SUFFIXES)
_HEADER_KEYS = ("num_states", "num_neighbors", "num_nodes")
_HEADER_LINE = re.compile(r"(\w+)\s*=\s*([0-9]{1,9})")  # `num_states=2`
_NODE_LINE = re.compile(r"(?:[0-9]{1,9}+(?:\s++|$))++")  # `3 1 1`

# For each `num_neighbors`: the neighbourhood, and the cell that each level tests, root first.
_NEIGHBOURHOODS = {
    4: (VON_NEUMANN, compass_offsets("N W E S C")),
    8: (MOORE, compass_offsets("NW NE SW SE N W E S C")),
}


@dataclass(frozen=True)
class RuleFile:
    """Holds a rule file that has been read. Two are equal if they have the same text.

    It keeps the file's bytes, so that it can be sent to a worker and be copied into a gallery.
    """

    digest: str  # the SHA-256 of its text
    data: bytes = field(repr=False, compare=False)
    tree: Tree = field(repr=False, compare=False)
    colours: dict[int, str] = field(repr=False, compare=False)  # by state, such as `#ff8000`
    path: Path | None = field(default=None, repr=False, compare=False)


class Line(NamedTuple):
    """Holds one line of a rule file without its comment, and its number for error messages."""

    number: int
    text: str


class Section(NamedTuple):
    """Holds the lines under one `@` heading, apart from blank lines and comments."""

    heading_line_number: int
    lines: list[Line]


def _list_folders(first: Path | None) -> list[Path]:
    """Return the folders to search, each once: this one, and then those in `LIFEGEN_RULES`."""
    folders = [first] if first else []
    listed = os.environ.get(_ENVIRONMENT_VARIABLE, "").split(os.pathsep)
    folders += [expand_path(folder) for folder in listed if folder]
    return list(dict.fromkeys(folders))


def _is_safe_file_name(name: str) -> bool:
    """Return whether a name stays in its folder. A stranger's pattern must not lead to others."""
    return bool(re.fullmatch(r"[^/\\:\0]+", name))


def find_rule_file(
    name: str, folder: Path | None, suffixes: Sequence[str] = (".rule",)
) -> RuleFile | None:
    """Read the first file that has this name and one of these suffixes, if there is one."""
    if not _is_safe_file_name(name):
        return None
    for searched_folder, suffix in product(_list_folders(folder), suffixes):
        path = searched_folder / f"{name}{suffix}"
        if is_file(path):
            return read_rule_file(path)
        report_input(path)  # It may yet be saved there, which `--watch` should notice.
    return None


def read_rule_file(path: Path) -> RuleFile:
    """Read the `.rule`, `.table` or `.tree` file at a path."""
    report_input(path)
    with error_location(str(path)):
        data = read_bytes(path, limits.RULE_BYTES)
        if path.suffix.lower() in LEGACY_SUFFIXES:
            return replace(_read_legacy(data, path.stem, path.suffix), path=path)
        return replace(read(data), path=path)


def make_not_found_error(name: str, folder: Path | None) -> InputError:
    """Return the error for a rule that is not known, which says where its file was looked for."""
    cause = "it is not written like B3/S23, and `lifegen rules` has no such name"
    if not _is_safe_file_name(name):
        return InputError(cause)
    folders = " or ".join(repr(str(path)) for path in _list_folders(folder))
    if folders:
        where = f"there is no {name}.rule in {folders}, nor a .table or .tree"
    else:
        where = f"no folder was searched for {name}.rule"
    return InputError(f"{cause}; {where} ({_ENVIRONMENT_VARIABLE} lists the folders of rule files)")


@lru_cache(maxsize=16)
def read(data: bytes) -> RuleFile:
    """Read the contents of a `.rule` file."""
    return _parse(simplify_spaces(decode_text(data, limits.RULE_BYTES)), data)


@lru_cache(maxsize=16)
def _read_legacy(data: bytes, name: str, suffix: str) -> RuleFile:
    """Read a `.table` or `.tree` file as the `.rule` file that means the same.

    The result's `data` is that `.rule` file, so a copy of it works wherever rule files do.
    """
    heading = f"@RULE {make_printable(name)}\n@{suffix.removeprefix('.').upper()}\n"
    text = heading + simplify_spaces(decode_text(data, limits.RULE_BYTES))
    return _parse(text, text.encode(), added_lines=heading.count("\n"))


def _parse(text: str, data: bytes, added_lines: int = 0) -> RuleFile:
    """Parse a rule file. Errors leave the lines added at its top out of their line numbers."""
    sections = _split_sections(text, first_line_number=1 - added_lines)
    kind = next((name for name in sections if name in ("TABLE", "TREE")), None)
    if not kind:
        raise InputError("a rule file needs a @TABLE or a @TREE")
    section = sections[kind]
    with error_location(line=max(section.heading_line_number, 1)):
        tree = tables.read(section.lines) if kind == "TABLE" else _read_tree(section.lines)
        empty_space = np.zeros((3, 3), np.uint8)
        if tree.apply(empty_space).any():
            raise InputError("this rule changes state 0 in empty space, so it would fill the plane")
    colour_lines = sections["COLORS"].lines if "COLORS" in sections else []
    colours = read_colours(text, [line.text for line in colour_lines], tree.states)
    return RuleFile(hashlib.sha256(text.encode()).hexdigest(), data, tree, colours)


def _split_sections(text: str, first_line_number: int) -> dict[str, Section]:
    """Return the sections by name, in capitals with no `@`. If a name repeats, the first wins."""
    sections: dict[str, Section] = {}
    lines: list[Line] = []
    for number, whole_line in enumerate(text.split("\n"), first_line_number):
        line = whole_line.partition("#")[0].strip()
        if heading := re.match(r"@(\w+)", line):
            lines = []
            sections.setdefault(heading[1].upper(), Section(number, lines))
        elif line:
            lines.append(Line(number, line))
    return sections


def _read_tree(lines: list[Line]) -> Tree:
    """Return the tree that the lines under `@TREE` describe.

    After a header such as `num_states=2`, each line is a node: its level, and an entry for each
    state. At level 1 an entry is the cell's next state. Above that it is the number of an earlier
    node, counted from 0. The last node is the root.
    """
    header_lines, node_lines = lines[:3], lines[3:]
    states, neighbours, node_count = _read_tree_header(header_lines)
    neighbourhood, order = _NEIGHBOURHOODS[neighbours]
    if node_count != len(node_lines):
        raise InputError(f"num_nodes is {node_count:,}, but the tree has {len(node_lines):,}")
    levels: list[int] = []
    nodes = []
    for number, line in node_lines:
        with error_location(line=number):
            level, entries = _read_node(line, states, levels)
        levels.append(level)
        nodes.append(np.array(entries, np.int32))
    if not levels or levels[-1] != len(order):
        raise InputError(f"the last node must be the root, of level {len(order)}")
    return Tree(np.array(nodes), order, neighbourhood, states)


def _read_tree_header(lines: list[Line]) -> list[int]:
    """Return the values of `_HEADER_KEYS` in that order, whatever order the file has them in."""
    values = {}
    for number, line in lines:
        with error_location(line=number):
            match = _HEADER_LINE.fullmatch(line)
            if not match:
                raise InputError(f"expected {', '.join(_HEADER_KEYS)} as in num_states=2")
            values[match[1]] = int(match[2])
            # The checks are inside the loop so that an error gets the number of its line.
            parse_state_count(str(values.get("num_states", 2)))
            if values.get("num_neighbors", 8) not in _NEIGHBOURHOODS:
                raise InputError(f"num_neighbors must be 4 or 8, not {match[2]}")
    if missing := [key for key in _HEADER_KEYS if key not in values]:
        raise InputError(f"a tree must begin by giving its {' and '.join(missing)}")
    return [values[key] for key in _HEADER_KEYS]


def _read_node(line: str, states: int, earlier_levels: list[int]) -> tuple[int, list[int]]:
    """Return a node's level and entries, after checking what each entry refers to."""
    words = line.split()
    if len(words) != states + 1 or not _NODE_LINE.fullmatch(line):
        raise InputError(f"expected a level and {states} numbers, not {quote_value(line)}")
    level, *entries = map(int, words)
    for entry in set(entries):
        if level == 1:
            if entry >= states:
                raise InputError(f"there is no state {entry}, as num_states is {states}")
        elif entry >= len(earlier_levels) or earlier_levels[entry] != level - 1:
            raise InputError(f"node {entry} is not an earlier node of level {level - 1}")
    return level, entries
