"""Pictures: `.` for a dead cell and `O` for a live one, with `!` before comments (`.cells`)."""

import re
import textwrap

import numpy as np

from lifegen import limits
from lifegen.errors import InputError
from lifegen.files import error_at
from lifegen.life.cells import Cells, check_count
from lifegen.life.colony import Colony, body_of, colony_of, credits_of, fitted
from lifegen.life.rule import CONWAY
from lifegen.patterns.notes import comment_lines, content_start, credits_in, rule_at

_ALIVE = b"O*oX"
_ROW = re.compile(r"[ \t]*+[.O*oX][.O*oX \t]*+(?:\n|\Z)")
_COMMENT = re.compile(r"(?m)^[ \t]*+[!#]([^\n]*)\n?")
_RULE = re.compile(r"(?im)^[ \t]*+[!#][ \t]*+rule[ \t]*+[:=][ \t]*+([^\n]+)")
_FAULT = re.compile(r"(?m)^[ \t]*+[!#][^\n]*|([^.O*oX \t\n]|(?<=\S)[ \t]++(?=\S))")


def recognises(text: str) -> bool:
    start = content_start(text)
    return bool(_ROW.match(text, start)) or (start == len(text) and text.lstrip()[:1] == "!")


def read(text: str) -> Colony:
    start = content_start(text)
    # Blank lines straight after the comments are rows; those that open a file are not.
    comments = list(_COMMENT.finditer(text, 0, start))
    picture = _COMMENT.sub("", text[comments[-1].end() if comments else start :])
    if picture.encode("ascii", "replace").translate(None, b".\n" + _ALIVE):
        _check(text, start)
        picture = textwrap.dedent(picture)
    named = _RULE.search(text, 0, start)
    rule = rule_at(text, named.start(1), named[1]) if named else CONWAY
    credits = credits_in(line[1] for line in comments if not _RULE.match(line[0]))
    return colony_of(fitted(cells_in(picture), rule.grid), rule, credits)


def _check(text: str, start: int) -> None:
    fault = next((match for match in _FAULT.finditer(text, start) if match[1]), None)
    if fault and fault[1][0] in " \t":
        raise error_at(
            text,
            fault.start(),
            "a picture cannot have spaces in a row: use . for a dead cell and give each row its "
            "own line (YAML folds rows into one line unless they follow a |)",
        )
    if fault:
        cause = f"unexpected {fault[1]!r} in a picture, which has . for dead cells and O for live"
        raise error_at(text, fault.start(), cause)


def cells_in(picture: str) -> Cells:
    """The live cells of a picture whose top left corner is (0, 0)."""
    data = b"\n" + picture.encode("ascii", "replace")
    check_count(sum(data.count(symbol) for symbol in _ALIVE))
    is_alive = np.zeros(256, bool)
    is_alive[list(_ALIVE)] = True
    codes = np.frombuffer(data, np.uint8)
    live, breaks = np.flatnonzero(is_alive[codes]), np.flatnonzero(codes == ord("\n"))
    rows = np.searchsorted(breaks, live) - 1
    return Cells(live - breaks[rows] - 1, -rows)


def write(colony: Colony) -> str:
    cells = body_of(colony).listed().at_origin()
    # Golly knows the format by a first line that starts with `!`.
    head = comment_lines(credits_of(colony), "!")
    head += f"!Rule: {colony.rule}\n" if colony.rule != CONWAY or not head else ""
    if not (box := cells.box):
        return head
    if (box.width + 1) * box.height > limits.PATTERN_BYTES - len(head):
        raise InputError(f"a picture of {box.width:,}×{box.height:,} cells is too large; use RLE")
    picture = np.full((box.height, box.width + 1), ord("."), np.uint8)
    picture[box.y1 - cells.ys, cells.xs], picture[:, -1] = ord("O"), ord("\n")
    return head + picture.tobytes().decode()
