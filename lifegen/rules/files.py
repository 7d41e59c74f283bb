"""Reads Golly's `.rule` files, and the older `.table` and `.tree` files that they replaced."""

import hashlib
import re
from dataclasses import dataclass, field
from functools import lru_cache
from pathlib import Path

import numpy as np

from lifegen.base import limits
from lifegen.base.errors import InputError, error_location, printable, quoted
from lifegen.base.files import decode
from lifegen.rules import icons, tables
from lifegen.rules.neighbourhoods import MOORE, VON_NEUMANN, bearings
from lifegen.rules.notation import checked_states
from lifegen.rules.trees import Tree

LEGACY_SUFFIXES = (".table", ".tree")  # Each holds the one section that it is named for.
SUFFIXES = (".rule", *LEGACY_SUFFIXES)

_TREE_HEADER = ("num_states", "num_neighbors", "num_nodes")
_TREE_ORDERS = {
    4: (VON_NEUMANN, bearings("N W E S C")),
    8: (MOORE, bearings("NW NE SW SE N W E S C")),
}


@dataclass(frozen=True)
class RuleFile:
    """Whole, so that it can travel with a job and be copied into a gallery."""

    digest: str
    data: bytes = field(repr=False, compare=False)
    tree: Tree = field(repr=False, compare=False)
    colours: dict[int, str] = field(repr=False, compare=False)
    path: Path | None = field(default=None, repr=False, compare=False)


@lru_cache(maxsize=16)
def read(data: bytes) -> RuleFile:
    """Read the contents of a `.rule` file."""
    return _parse(decode(data, limits.RULE_BYTES), data)


@lru_cache(maxsize=16)
def read_legacy(data: bytes, name: str, suffix: str) -> RuleFile:
    """Read a `.table` or `.tree` file as the `.rule` file that means the same.

    The result's `data` is that `.rule` file, so a copy of it works wherever rule files do.
    """
    heading = f"@RULE {printable(name)}\n@{suffix.removeprefix('.').upper()}\n"
    text = heading + decode(data, limits.RULE_BYTES)
    return _parse(text, text.encode(), added_lines=heading.count("\n"))


def _parse(text: str, data: bytes, added_lines: int = 0) -> RuleFile:
    """Parse a rule file. Errors leave the lines added at its top out of their line numbers."""
    sections = _sections(text, first_line=1 - added_lines)
    kind = next((name for name in sections if name in ("TABLE", "TREE")), None)
    if not kind:
        raise InputError("a rule file needs a @TABLE or a @TREE")
    start, lines = sections[kind]
    with error_location(line=max(start, 1)):
        tree = tables.read(lines) if kind == "TABLE" else _tree(lines)
        if tree.apply(np.zeros((3, 3), np.uint8)).any():
            raise InputError("this rule changes state 0 in empty space, so it would fill the plane")
    colours = _colours(sections.get("COLORS", (0, []))[1], tree.states)
    colours = icons.separate_colours(colours, icons.read_icons(text))
    return RuleFile(hashlib.sha256(text.encode()).hexdigest(), data, tree, colours)


def _sections(text: str, first_line: int) -> dict[str, tuple[int, list[tuple[int, str]]]]:
    """By name, the number of its first line and the lines that say something."""
    sections: dict[str, tuple[int, list[tuple[int, str]]]] = {}
    lines: list[tuple[int, str]] = []
    for number, whole in enumerate(text.split("\n"), first_line):
        line = whole.partition("#")[0].strip()
        if heading := re.match(r"@(\w+)", line):
            lines = []
            sections.setdefault(heading[1].upper(), (number, lines))
        elif line:
            lines.append((number, line))
    return sections


def _tree(lines: list[tuple[int, str]]) -> Tree:
    states, neighbours, count = _tree_header(lines[:3])
    around, order = _TREE_ORDERS[neighbours]
    if count != len(lines) - 3:
        raise InputError(f"num_nodes is {count:,}, but the tree has {len(lines) - 3:,}")
    levels: list[int] = []
    nodes = []
    for number, line in lines[3:]:
        with error_location(line=number):
            level, *entries = _node(line, states, levels)
        levels.append(level)
        nodes.append(np.array(entries, np.int32))
    if levels[-1:] != [len(order)]:
        raise InputError(f"the last node must be the root, of level {len(order)}")
    return Tree(np.array(nodes), order, around, states)


def _tree_header(lines: list[tuple[int, str]]) -> list[int]:
    found = {}
    for number, line in lines:
        with error_location(line=number):
            if not (match := re.fullmatch(r"(\w+)\s*=\s*([0-9]{1,9})", line)):
                raise InputError(f"expected {', '.join(_TREE_HEADER)} as in num_states=2")
            found[match[1]] = int(match[2])
            checked_states(str(found.get("num_states", 2)))
            if found.get("num_neighbors", 8) not in _TREE_ORDERS:
                raise InputError(f"num_neighbors must be 4 or 8, not {match[2]}")
    if missing := [name for name in _TREE_HEADER if name not in found]:
        raise InputError(f"a tree must begin by giving its {' and '.join(missing)}")
    return [found[name] for name in _TREE_HEADER]


def _node(line: str, states: int, levels: list[int]) -> list[int]:
    words = line.split()
    if len(words) != states + 1 or not re.fullmatch(r"(?:[0-9]{1,9}+(?:\s++|$))++", line):
        raise InputError(f"expected a level and {states} numbers, not {quoted(line)}")
    level, *entries = numbers = list(map(int, words))
    for entry in set(entries):
        if level == 1 and entry >= states:
            raise InputError(f"there is no state {entry}, as num_states is {states}")
        if level != 1 and not (entry < len(levels) and levels[entry] == level - 1):
            raise InputError(f"node {entry} is not an earlier node of level {level - 1}")
    return numbers


def _colours(lines: list[tuple[int, str]], states: int) -> dict[int, str]:
    """Four numbers give a state's colour, and six a gradient. Golly passes over all else."""
    colours: dict[int, list[int]] = {}
    for _, line in lines:
        leading = re.match(r"(?:[0-9]{1,3}\b[\s,]*+){0,6}", line)
        numbers = [min(255, int(n)) for n in re.findall(r"[0-9]+", leading[0] if leading else "")]
        if len(numbers) == 6:
            gradient = np.linspace(numbers[:3], numbers[3:], states - 1).round().astype(int)
            colours |= dict(enumerate(gradient.tolist(), 1))
        elif len(numbers) >= 4 and 0 < numbers[0] < states:
            colours[numbers[0]] = numbers[1:4]
    return {state: f"#{bytes(channels).hex()}" for state, channels in colours.items()}
