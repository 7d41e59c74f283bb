"""Lists of cells as Mathematica, Python and spreadsheets write them. y is up."""

import re
from collections.abc import Iterator
from decimal import Decimal

import numpy as np

from lifegen.files import error_at
from lifegen.life.cells import Cells, check_reach
from lifegen.life.colony import Colony, colony_of
from lifegen.patterns.notes import content_start

_WHOLE = r"[+-]?[0-9]++(?:\.0{0,2}+)?"
_NUMBER = re.compile(r"[+-]?[0-9]{1,40}(?:\.[0-9]{0,40})?(?:[eE][+-]?[0-9]{1,2})?")
_PADDING, _GAP = r"""[ \t,;|"']*+""", r"""[ \t,;|"']++"""
_NOT_A_CELL = "a cell is two whole numbers, x and y"

_LIST_START = re.compile(r"\s*+(?:\w++\s*+:?=\s*+)?(?=[\[({][\s\[({]*+[-+\d\])}])")
_LIST = re.compile(rf"(?:[\[({{]\s*+{_WHOLE}\s*+,\s*+{_WHOLE}[\s,]*+[\])}}]|[\s,;\[\](){{}}])*+")

_ROW = re.compile(
    rf"(?m)^{_PADDING}(?>{_NUMBER.pattern})(?:{_GAP}(?>{_NUMBER.pattern}))++{_PADDING}$"
)
_COLUMN_NAMES = re.compile(r"(?im)^(?=[^\n]*\bx\b)(?=[^\n]*\by\b)[^\n]*[,;\t|][^\n]*\n")
_PLAIN_TABLE = re.compile(rf"(?:{_PADDING}(?:{_WHOLE}{_GAP}{_WHOLE}{_PADDING})?(?:\n|\Z))*+")
_SPREADSHEET_ERROR = re.compile(r"#(?:N/A|[A-Z/0]{3,7}[!?])")
_HEADING_SIZE, _MOST_HEADING_LINES = 2000, 4  # a title and column names
_CHUNK = re.compile(r"(?s).{1,1000000}[0-9.]*")


def recognises(text: str) -> bool:
    start, text = content_start(text), text[:100_000].replace("−", "-")
    return bool(_LIST_START.match(text, start)) or _table_start(text, start) is not None


def read(text: str) -> Colony:
    text, start = text.replace("−", "-"), content_start(text)
    if opening := _LIST_START.match(text, start):
        return colony_of(_list(text, opening.end()))
    if failed := _SPREADSHEET_ERROR.search(text):  # It would pass for a comment.
        raise error_at(text, failed.start(), f"{_NOT_A_CELL}, not {failed[0]}")
    first_row, names = _table_start(text, start) or (start, [])
    if names in ([], ["x", "y"]) and _PLAIN_TABLE.fullmatch(text, first_row):
        return colony_of(cells_in_pairs(text[first_row:]))
    return colony_of(Cells.of(_rows(text, first_row, names or ["x", "y"])))


def _fields(line: str) -> list[str]:
    fields = re.split(r"[,;\t|]", line) if re.search(r"[,;\t|]", line) else line.split()
    return [field.strip(" \"'").lower() for field in fields]


def _table_start(text: str, start: int) -> tuple[int, list[str]] | None:
    """Where the numbers start, and the columns' names if x and y are among them."""
    row = _ROW.search(text, start, start + _HEADING_SIZE)
    for header in _COLUMN_NAMES.finditer(
        text, start, row.start() if row else start + _HEADING_SIZE
    ):
        names = _fields(header[0].rstrip(" ,;\t|\n"))
        if {"x", "y"} <= set(names):
            return header.end(), names
    if not row:
        return None
    heading = list(re.compile(r"(?m)^[^\w\n]*+\w[^\n]*").finditer(text, start, row.start()))
    if len(heading) > _MOST_HEADING_LINES:
        return None
    # A line of one or two fields with a number in it is a mistyped cell, and no heading.
    for line in heading:
        fields = list(filter(None, _fields(line[0])))
        if len(fields) <= 2 and any(map(_NUMBER.fullmatch, fields)):
            return line.start(), []
    return row.start(), []


def _rows(text: str, start: int, names: list[str]) -> Iterator[tuple[int, int]]:
    """The slow way, for tables with other columns, other spellings of numbers, or mistakes."""
    columns = names.index("x"), names.index("y")
    for line in re.compile(r"(?m)^(?![ \t]*+#)[^\w\n]*+\w[^\n]*").finditer(text, start):
        fields = _fields(line[0]) if len(names) > 2 else list(filter(None, _fields(line[0])))
        typed = [fields[column] for column in columns if column < len(fields)]
        numbers = [Decimal(field) for field in typed if _NUMBER.fullmatch(field)]
        if len(numbers) != 2 or any(fields[len(names) :]) or any(n != int(n) for n in numbers):
            raise error_at(text, line.start(), _NOT_A_CELL)
        if sum(field.endswith(".000") for field in typed) == 1:
            raise error_at(text, line.start(), "write thousands without a point, as in 1000")
        yield int(numbers[0]), int(numbers[1])


def _list(text: str, start: int) -> Cells:
    sound = _LIST.match(text, start)
    if sound and sound.end() < len(text):
        raise error_at(text, sound.end(), _NOT_A_CELL)
    if any(text.count(pair[0], start) != text.count(pair[1], start) for pair in ("()", "[]", "{}")):
        raise error_at(text, len(text.rstrip()), "the list of cells has unbalanced brackets")
    return cells_in_pairs(text[start:])


def cells_in_pairs(text: str) -> Cells:
    """The cells in a text known to hold whole numbers in pairs, and punctuation."""
    chunks = [np.empty(0, np.int64)]
    for chunk in _CHUNK.finditer(text):
        words = re.findall(r"(-?[0-9]+)(?:\.0*)?", chunk[0])
        check_reach(float("inf") if max(map(len, words), default=0) > 30 else 0)
        numbers = list(map(int, words))
        check_reach(max(map(abs, numbers), default=0))
        chunks.append(np.array(numbers, np.int64))
    xs, ys = np.concatenate(chunks).reshape(-1, 2).T
    return Cells.distinct(xs, ys)
