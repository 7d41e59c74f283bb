"""Reads and writes Golly's macrocell format, which holds a quadtree and so suits huge patterns.

    [M2] (golly 4.2)
    #R B3/S23
    .*$..*$***$
    4 0 0 0 1

Each line is a node, numbered from 1, and the last is the root. A leaf is an 8×8 picture, with `$`
after each row. Any other node is its level n, for a square of side 2**n, and the numbers of its
north-west, north-east, south-west and south-east quadrants. The number 0 is an empty square.

The tree is read and written without listing its cells. Under a rule with more than two states there
are no pictures, and a node of level 1 has the states of four cells, as in `1 2 1 0 3`. A `Quadtree`
cannot hold states, so those cells are listed one by one.
"""

import re
from collections.abc import Sequence
from itertools import islice

import numpy as np

from lifegen.base import limits
from lifegen.base.errors import InputError
from lifegen.base.files import make_error_at
from lifegen.base.version import __version__
from lifegen.life.cells import Cells, check_count, check_reach
from lifegen.life.colony import Body, Colony, body_of, metadata_of, rule_of
from lifegen.life.quadtree import LEAF_LEVEL, Quadtree, find_distinct_rows, group_in_fours
from lifegen.patterns.comments import (
    find_content_start,
    find_tagged_lines,
    format_comments,
    parse_rule_at,
    read_tagged_metadata,
)
from lifegen.patterns.conversion import choose_generation_to_save, count_file_states, make_colony
from lifegen.rules.rule import RuleContext

_PICTURE_LEVEL = LEAF_LEVEL - 1  # A leaf of `Quadtree` is made of four of the file's 8×8 pictures.
_CONTENT_LINE = re.compile(r"(?m)^[ \t]*+([^#\s][^\n]*)")  # neither blank nor a comment
_PICTURE = re.compile(r"(?:[.*]{0,8}+\$){0,8}+(?:[.*]{0,8}+)")  # `.*$..*$***$`
_GENERATION = re.compile(r"-?\d{1,80}\s*")  # the `100` of `#G 100`
# `Quadtree` has the southern quadrants first, and the file the northern.
_FILE_ORDER = [2, 3, 0, 1]
_NODE = re.compile(r"([0-9]{1,9})" + r"[ \t]++([0-9]{1,12})" * 4)  # `2 0 0 0 1`
# For each quadrant in the file's order, 1 if it is in that half of its square.
_EAST = np.array([0, 1, 0, 1])
_NORTH = np.array([1, 1, 0, 0])
_LARGEST_REPORTED_POPULATION = 10**30  # A tree's true population can be too large for a float.


def _format_row(byte: int) -> str:
    """Return a row of a picture, such as `.*`, from a byte whose lowest bit is the left cell."""
    return "".join("*" if byte >> x & 1 else "." for x in range(8)).rstrip(".")


_ROW_OF_BYTE = [_format_row(byte) for byte in range(256)]
_BYTE_OF_ROW = {row: byte for byte, row in enumerate(_ROW_OF_BYTE)}


def recognises(text: str) -> bool:
    start = find_content_start(text)
    return text[start : start + 200].lstrip().startswith("[M2]")


def read(text: str, rules: RuleContext) -> Colony:
    """Return the colony in a macrocell file of either kind."""
    rule = rules.default
    rule_text = ""
    generation = None
    for line in find_tagged_lines(text):
        if line["tag"] == "R":
            rule_text = line["rest"]
            rule = parse_rule_at(text, line.start("rest"), rule_text, rules)
        elif line["tag"] == "G" and _GENERATION.fullmatch(line["rest"]):
            generation = int(line["rest"])
    content_lines = _CONTENT_LINE.finditer(text, find_content_start(text))
    node_lines = list(islice(content_lines, 1, None))  # The first is `[M2]`.
    # Only the multi-state kind has nodes of level 1.
    has_states = bool(node_lines) and node_lines[0][1].startswith(("1 ", "1\t"))
    states = count_file_states(rule, rule_text)
    nodes = _MultiStateNodeReader(states) if has_states else _NodeReader()
    for line in node_lines:
        try:
            nodes.add_line(line[1].rstrip())
        except InputError as error:
            raise make_error_at(text, line.start(1), str(error)) from None
    metadata = read_tagged_metadata(text)._replace(generation=generation)
    return make_colony(nodes.build_body(), rule, metadata, rule_text)


class _NodeReader:
    """Collects the nodes of a two-state file, line by line, in the layout that `Quadtree` uses."""

    def __init__(self) -> None:
        # These two are indexed by the file's node numbers, in which 0 is the empty square.
        self._levels = [_PICTURE_LEVEL]
        self._values = [0]  # for a picture its 64 bits, and otherwise an index into `_quadrants`
        self._quadrants: list[list[int]] = [[0, 0, 0, 0]]  # the values of each node's children

    def add_line(self, line: str) -> None:
        if node := _NODE.fullmatch(line):
            self._add_node(*map(int, node.groups()))
            return
        rows = line.split("$")
        if not _PICTURE.fullmatch(line) or any(rows[8:]):
            raise InputError("expected an 8×8 picture of . * $, or a level and four node numbers")
        row_bytes = bytes(_BYTE_OF_ROW[row.rstrip(".")] for row in rows[:8])
        self._levels.append(_PICTURE_LEVEL)
        self._values.append(int.from_bytes(row_bytes.ljust(8, b"\0"), "big", signed=True))

    def _add_node(self, level: int, nw: int, ne: int, sw: int, se: int) -> None:
        if level < LEAF_LEVEL:
            raise InputError("in a file of 8×8 pictures, the lowest level is 4")
        _check_node(level, (nw, ne, sw, se), self._levels)
        quadrants = [self._values[child] for child in (sw, se, nw, ne)]
        self._levels.append(level)
        self._values.append(len(self._quadrants) if any(quadrants) else 0)
        self._quadrants.append(quadrants)

    def build_body(self) -> Body:
        """Return the last node, centred on the origin: as a quadtree, or as cells if it is tiny."""
        level = self._levels[-1]
        root = self._values[-1]
        if level > LEAF_LEVEL:
            return Quadtree(np.array(self._quadrants), np.empty(0), root, level).to_canonical()
        if level == LEAF_LEVEL:
            corners = [(-8, -8), (0, -8), (-8, 0), (0, 0)]
            bitmaps = self._quadrants[root]
        else:
            corners = [(-4, -4)]
            bitmaps = [root]
        cells = []
        for (x, y), bitmap in zip(corners, bitmaps, strict=True):
            cells += [(x + bit % 8, y + bit // 8) for bit in range(64) if bitmap >> bit & 1]
        return Cells.of(cells)


def _check_node(level: int, children: Sequence[int], earlier_levels: Sequence[int]) -> None:
    """Refuse a node unless each of its children is empty, or an earlier node one level down."""
    if level > limits.MACROCELL_LEVEL:
        raise InputError(f"a node's level is limited to {limits.MACROCELL_LEVEL}")
    for child in children:
        if child >= len(earlier_levels) or (child and earlier_levels[child] != level - 1):
            raise InputError(f"node {child} is not an earlier node of level {level - 1}")


class _MultiStateNodeReader:
    """Collects the nodes of a file line by line, and then lists the cells of the last."""

    def __init__(self, states: int) -> None:
        self._states = states
        # These are indexed by the file's node numbers, in which 0 is the empty square.
        self._levels = [0]
        self._quadrants = [[0, 0, 0, 0]]
        self._populations = [0]

    def add_line(self, line: str) -> None:
        node = _NODE.fullmatch(line)
        if not node or int(node[1]) == 0:
            raise InputError("expected a level and four numbers")
        level, *quadrants = map(int, node.groups())
        if level == 1:
            highest = max(quadrants)
            if highest >= self._states:
                raise InputError(f"there is no state {highest}, as the rule has {self._states}")
            population = 4 - quadrants.count(0)
        else:
            _check_node(level, quadrants, self._levels)
            # A node with no cells becomes 0, so that it is never expanded.
            quadrants = [child if self._populations[child] else 0 for child in quadrants]
            population = sum(self._populations[child] for child in quadrants)
        self._levels.append(level)
        self._quadrants.append(quadrants)
        self._populations.append(population)

    def build_body(self) -> Cells:
        """Return the cells of the last node, by splitting its squares a level at a time."""
        check_count(min(self._populations[-1], _LARGEST_REPORTED_POPULATION))
        quadrants = np.array(self._quadrants)
        # The root's quadrants meet at the origin. Positions count in squares of the current level.
        values = quadrants[-1]  # node numbers, until the last level makes them states
        xs, ys = _EAST - 1, _NORTH - 1
        for _ in range(1, self._levels[-1]):
            is_used = values != 0
            xs, ys = xs[is_used], ys[is_used]
            check_reach(int(max(np.abs(xs).max(initial=0), np.abs(ys).max(initial=0))))
            xs = (2 * xs[:, None] + _EAST).ravel()
            ys = (2 * ys[:, None] + _NORTH).ravel()
            values = quadrants[values[is_used]].ravel()
        cells = Cells(xs, ys, values.astype(np.uint8)).where(values != 0)
        check_reach(cells.box.reach if cells.box else 0)
        return cells


def write(colony: Colony) -> str:
    """Return a colony as macrocell, of the multi-state kind unless its rule is a plain one."""
    rule = rule_of(colony)
    body = body_of(colony)
    if rule.is_binary_3x3:
        lines = _format_nodes(Quadtree.of(body))
    else:
        lines = _format_state_nodes(body.to_cells())
    header = f"[M2] (lifegen {__version__})\n#R {rule}\n"
    generation = choose_generation_to_save(colony)
    if generation is not None:
        header += f"#G {generation}\n"
    header += format_comments(metadata_of(colony), "#C ")
    return header + "".join(f"{line}\n" for line in lines)


def _format_nodes(tree: Quadtree) -> list[str]:
    """Return a line for each distinct picture, and then for each node from the lowest level up."""
    levels = tree.list_levels()
    bitmaps = np.unique(np.append(tree.quadrants[levels[0]], 0))
    bitmaps = bitmaps[bitmaps != 0]
    lines = [_format_picture(bitmap) for bitmap in bitmaps.tolist()]
    for level, nodes in enumerate(levels, LEAF_LEVEL):
        quadrants = tree.quadrants[nodes][:, _FILE_ORDER]
        # A standard tree numbers its nodes level by level, as the file must after its pictures.
        is_leaf = level == LEAF_LEVEL
        numbers = bitmaps.searchsorted(quadrants) + 1 if is_leaf else quadrants + len(bitmaps)
        children = np.where(quadrants != 0, numbers, 0).tolist()
        lines += [f"{level} {nw} {ne} {sw} {se}" for nw, ne, sw, se in children]
    return lines


def _format_picture(bitmap: int) -> str:
    row_bytes = bitmap.to_bytes(8, "big", signed=True).rstrip(b"\0")
    return "".join(f"{_ROW_OF_BYTE[byte]}$" for byte in row_bytes)


def _format_state_nodes(cells: Cells) -> list[str]:
    """Return a line for each distinct node of the tree that holds these cells, the root last."""
    if not cells.box:
        return []
    root_level = cells.box.reach.bit_length() + 1
    half_side = 1 << (root_level - 1)
    xs, ys = cells.xs + half_side, cells.ys + half_side
    values = cells.states.astype(np.int64)  # states at first, and then node numbers
    lines: list[str] = []
    for level in range(1, root_level + 1):
        xs, ys, quadrants = group_in_fours(xs, ys, values)
        nodes, indexes = find_distinct_rows(quadrants)
        values = indexes + len(lines) + 1
        lines += [f"{level} {nw} {ne} {sw} {se}" for sw, se, nw, ne in nodes.tolist()]
    return lines
