"""Reads the `@TREE` section of a rule file into a `Tree`. `files.py` calls it.

    num_states=2
    num_neighbors=4
    num_nodes=5
    1 0 1
    2 0 0
    3 1 1
    4 2 2
    5 3 3

Each line after the header is a node: its level, and then an entry for each state. At level 1 an
entry is the cell's next state. Above that it is the number of an earlier node, counted from 0. The
last node is the root. In this sample, every cell stays as it is.
"""

import re

import numpy as np

from lifegen.base.errors import InputError, error_location, quote_value
from lifegen.rules.neighbourhoods import MOORE, VON_NEUMANN, compass_offsets
from lifegen.rules.notation import parse_state_count
from lifegen.rules.sections import Line
from lifegen.rules.trees import Tree

_HEADER_KEYS = ("num_states", "num_neighbors", "num_nodes")
_HEADER_LINE = re.compile(r"(\w+)\s*=\s*([0-9]{1,9})")  # `num_states=2`
_NODE_LINE = re.compile(r"(?:[0-9]{1,9}+(?:\s++|$))++")  # `3 1 1`

# For each `num_neighbors`: the neighbourhood, and the cell that each level tests, root first.
_NEIGHBOURHOODS = {
    4: (VON_NEUMANN, compass_offsets("N W E S C")),
    8: (MOORE, compass_offsets("NW NE SW SE N W E S C")),
}


def read(lines: list[Line]) -> Tree:
    """Return the tree that a section's lines describe."""
    header_lines, node_lines = lines[:3], lines[3:]
    states, neighbours, node_count = _read_header(header_lines)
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


def _read_header(lines: list[Line]) -> list[int]:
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
