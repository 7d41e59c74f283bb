"""Golly's macrocell format: a quadtree, a node to a line, read and written without expanding it."""

import re
from itertools import islice

import numpy as np

from lifegen.base.errors import InputError
from lifegen.base.files import error_at
from lifegen.base.version import __version__
from lifegen.life.cells import Cells
from lifegen.life.colony import Body, Colony, body_of, metadata_of, rule_of
from lifegen.life.quadtree import LEAF, Quadtree
from lifegen.patterns.comments import (
    comment_lines,
    content_start,
    metadata_by_tag,
    rule_at,
    tagged_lines,
)
from lifegen.patterns.macrocell_states import NODE, StateNodes, check_node, lines_with_states
from lifegen.patterns.saved import colony_from, generation_to_save, states_under
from lifegen.rules.rule import RuleContext

_BITMAP = LEAF - 1  # the level of the file's 8×8 pictures
_LINE = re.compile(r"(?m)^[ \t]*+([^#\s][^\n]*)")
_PICTURE = re.compile(r"(?:[.*]{0,8}+\$){0,8}+(?:[.*]{0,8}+)")
_ROWS = ["".join(".*"[byte >> x & 1] for x in range(8)).rstrip(".") for byte in range(256)]
_BYTES = {row: byte for byte, row in enumerate(_ROWS)}


def recognises(text: str) -> bool:
    start = content_start(text)
    return text[start : start + 200].lstrip().startswith("[M2]")


def read(text: str, rules: RuleContext) -> Colony:
    rule = rules.default
    spelling = ""
    generation = None
    for note in tagged_lines(text):
        if note["tag"] == "R":
            spelling = note["rest"]
            rule = rule_at(text, note.start("rest"), note["rest"], rules)
        elif note["tag"] == "G" and re.fullmatch(r"-?\d{1,80}\s*", note["rest"]):
            generation = int(note["rest"])
    lines = list(islice(_LINE.finditer(text, content_start(text)), 1, None))  # after `[M2]`
    has_states = bool(lines) and lines[0][1].startswith(("1 ", "1\t"))
    nodes = StateNodes(states_under(rule, spelling)) if has_states else _Nodes()
    for line in lines:
        try:
            nodes.add(line[1].rstrip())
        except InputError as error:
            raise error_at(text, line.start(1), str(error)) from None
    metadata = metadata_by_tag(text)._replace(generation=generation)
    return colony_from(nodes.body(), rule, spelling, metadata)


class _Nodes:
    """The lines read so far. The file numbers them from 1, and uses 0 for an empty square."""

    def __init__(self) -> None:
        self._levels = [_BITMAP]
        self._values = [0]  # each a bitmap, or a row of the table
        self._table: list[list[int]] = [[0, 0, 0, 0]]

    def add(self, line: str) -> None:
        if node := NODE.fullmatch(line):
            self._add_node(*map(int, node.groups()))
        elif _PICTURE.fullmatch(line) and not "".join(line.split("$")[8:]):
            rows = bytes(_BYTES[row.rstrip(".")] for row in line.split("$")[:8])
            self._levels.append(_BITMAP)
            self._values.append(int.from_bytes(rows.ljust(8, b"\0"), "big", signed=True))
        else:
            raise InputError("expected an 8×8 picture of . * $, or a level and four node numbers")

    def _add_node(self, level: int, nw: int, ne: int, sw: int, se: int) -> None:
        if level < LEAF:
            raise InputError("in a file of 8×8 pictures, the lowest level is 4")
        check_node(level, (nw, ne, sw, se), self._levels)
        quadrants = [self._values[child] for child in (sw, se, nw, ne)]
        self._levels.append(level)
        self._values.append(len(self._table) if any(quadrants) else 0)
        self._table.append(quadrants)

    def body(self) -> Body:
        level = self._levels[-1]
        root = self._values[-1]
        if level > LEAF:
            return Quadtree(np.array(self._table), np.empty(0), root, level).standard()
        corners = [(-8, -8), (0, -8), (-8, 0), (0, 0)] if level == LEAF else [(-4, -4)]
        bitmaps = self._table[root] if level == LEAF else [root]
        return Cells.of(
            (x + bit % 8, y + bit // 8)
            for (x, y), bitmap in zip(corners, bitmaps, strict=True)
            for bit in range(64)
            if bitmap >> bit & 1
        )


def write(colony: Colony) -> str:
    rule = rule_of(colony)
    body = body_of(colony)
    lines = _lines_for(Quadtree.of(body)) if rule.is_plain else lines_with_states(body.listed())
    head = f"[M2] (lifegen {__version__})\n#R {rule}\n"
    if (generation := generation_to_save(colony)) is not None:
        head += f"#G {generation}\n"
    return head + comment_lines(metadata_of(colony), "#C ") + "".join(f"{line}\n" for line in lines)


def _lines_for(tree: Quadtree) -> list[str]:
    levels = tree.levels()
    bitmaps = np.unique(np.append(tree.quadrants[levels[0]], 0))
    bitmaps = bitmaps[bitmaps != 0]
    lines = [_picture(bitmap) for bitmap in bitmaps.tolist()]
    for level, nodes in enumerate(levels, LEAF):
        # A standard tree numbers its nodes level by level, as the file must.
        quadrants = tree.quadrants[nodes][:, [2, 3, 0, 1]]
        numbers = bitmaps.searchsorted(quadrants) + 1 if level == LEAF else quadrants + len(bitmaps)
        children = np.where(quadrants != 0, numbers, 0).tolist()
        lines += [f"{level} {nw} {ne} {sw} {se}" for nw, ne, sw, se in children]
    return lines


def _picture(bitmap: int) -> str:
    return "".join(f"{_ROWS[row]}$" for row in bitmap.to_bytes(8, "big", signed=True).rstrip(b"\0"))
