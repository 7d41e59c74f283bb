"""Lists of cells as Mathematica, Python and spreadsheets write them. y is up."""

import re

import numpy as np

from lifegen.files import error_at
from lifegen.life.cells import Cells, check_reach
from lifegen.life.colony import Colony, colony_of
from lifegen.patterns.notes import content_start

_WHOLE = r"[+-]?[0-9]++(?:\.0*+)?"
_ANY = r"[+-]?[0-9][0-9.eE]*+"
_PADDING, _GAP = r"""[ \t,;|"']*+""", r"""[ \t,;|"']++"""

_LIST_START = re.compile(r"\s*+(?:\w++\s*+:?=\s*+)?(?=[\[({][\s\[({]*+[-+\d\])}])")
_LIST = re.compile(rf"(?:[\[({{]\s*+{_WHOLE}\s*+,\s*+{_WHOLE}[\s,]*+[\])}}]|[\s,;\[\](){{}}])*+")

_ROW = re.compile(rf"(?m)^{_PADDING}{_ANY}(?:{_GAP}{_ANY})++{_PADDING}$")
_TABLE = re.compile(
    rf"(?:{_PADDING}(?:{_WHOLE}{_GAP}{_WHOLE}{_PADDING}|#[^\n]*+)?(?:\n|\Z))*+",
)
_MOST_HEADING_LINES = 4  # a title and column names, not counting blank lines
_CHUNK = re.compile(r"(?s).{1,1000000}[0-9.]*")


def recognises(text: str) -> bool:
    start, text = content_start(text), text[:100_000].replace("−", "-")
    return bool(_LIST_START.match(text, start)) or _table_start(text, start) is not None


def read(text: str) -> Colony:
    text, start = text.replace("−", "-"), content_start(text)
    if opening := _LIST_START.match(text, start):
        return colony_of(_list(text, opening.end()))
    first_row = _table_start(text, start) or 0
    cells = _pairs(text, first_row, _TABLE)
    is_swapped = re.findall(r"\w+", text[start:first_row].lower())[-2:] == ["y", "x"]
    return colony_of(Cells(cells.ys, cells.xs) if is_swapped else cells)


def _table_start(text: str, start: int) -> int | None:
    """Where the numbers start, after any title and column names."""
    row = _ROW.search(text, start, start + 2000)
    if not row:
        return None
    heading = [line for line in text[start : row.start()].split("\n") if re.search(r"\w", line)]
    # A line that opens with a number is a mistyped cell, which must not pass for a heading.
    if any(re.match(rf"{_PADDING}{_ANY}(?:[,;\t|\"]|{_PADDING}$)", line) for line in heading):
        return start
    return row.start() if len(heading) <= _MOST_HEADING_LINES else None


def _list(text: str, start: int) -> Cells:
    cells = _pairs(text, start, _LIST)
    if any(
        text.count(left, start) != text.count(right, start) for left, right in ("()", "[]", "{}")
    ):
        raise error_at(text, len(text.rstrip()), "the list of cells has unbalanced brackets")
    return cells


def _pairs(text: str, start: int, form: re.Pattern[str]) -> Cells:
    sound = form.match(text, start)
    if sound and sound.end() < len(text):
        raise error_at(text, sound.end(), "a cell is two whole numbers, x and y")
    return cells_in_pairs(re.sub(r"#[^\n]*|\.0*", " ", text[start:]))


def cells_in_pairs(text: str) -> Cells:
    """The cells in a text known to hold whole numbers in pairs, and punctuation."""
    chunks = [np.empty(0, np.int64)]
    for chunk in _CHUNK.finditer(text):
        words = re.findall(r"-?[0-9]+", chunk[0])
        check_reach(float("inf") if max(map(len, words), default=0) > 30 else 0)
        numbers = list(map(int, words))
        check_reach(max(map(abs, numbers), default=0))
        chunks.append(np.array(numbers, np.int64))
    xs, ys = np.concatenate(chunks).reshape(-1, 2).T
    return Cells.distinct(xs, ys)
