"""Reads tables of cells, as spreadsheets and Markdown write them, with a cell in each row.

    0 0          A blinker          | row | col |
    1 0          x,y,alive          | --- | --- |
    2 0          0,0,1              | 0   | 0   |
                 1,0,1              | 0   | 1   |
                 2,0,1              | 0   | 2   |

Two columns with no names are x and y. y counts upwards, but a column named `row` downwards.

`detection.py` picks this reader when a text looks like such a table.
"""

import re
from collections.abc import Iterator
from decimal import Decimal
from typing import NamedTuple

import numpy as np

from lifegen.base.errors import quote_value
from lifegen.base.files import make_error_at
from lifegen.base.geometry import Cell
from lifegen.life.cells import Cells, check_reach, make_reach_error
from lifegen.life.colony import Colony, colony_of
from lifegen.patterns.comments import find_content_start, make_metadata, reject_spreadsheet_errors
from lifegen.rules.rule import RuleContext


class _Axes(NamedTuple):
    """Names the two columns that give a cell's position."""

    x_name: str
    y_name: str
    y_sign: int  # -1 if the column counts downwards


class _Heading(NamedTuple):
    """Describes the lines above a table's numbers."""

    end: int  # the offset at which the rows start
    title: list[str]
    names: list[str]  # of the columns, in lower case


# `-12`, `3.` or `3.00`, but not `3.000`, which in some countries is three thousand.
WHOLE_NUMBER = r"[+-]?[0-9]++(?:\.0{0,2}+)?"
NOT_A_CELL = "a cell is two whole numbers, x and y"
# The names of a column, or of a key in JSON, that says whether a cell is alive.
STATE_NAMES = frozenset(
    {"alive", "is_alive", "isalive", "live", "living", "on", "state", "status", "value"}
)

_STATE_WORDS = dict.fromkeys(["1", "1.0", "true", "yes", "alive", "live", "on"], True)
_STATE_WORDS |= dict.fromkeys(["0", "0.0", "false", "no", "dead", "off"], False)
_INDEX_NAMES = ("", "#", "i", "id", "index", "n", "unnamed: 0")
_TIME_NAMES = ("frame", "gen", "generation", "step", "t", "tick", "time")
_X_AND_Y = _Axes("x", "y", 1)
_KNOWN_AXES = [_X_AND_Y, _Axes("col", "row", -1), _Axes("column", "row", -1)]

_NUMBER = re.compile(r"[+-]?[0-9]{1,40}(?:\.[0-9]{0,40})?(?:[eE][+-]?[0-9]{1,2})?")  # `-1.5e+03`
_DELIMITER = re.compile(r"[,;\t|]")
_PADDING = r"""[ \t,;|"']*+"""  # what may be at either end of a row
_GAP = r"""[ \t,;|"']++"""  # what is between two numbers
# A line of two or more numbers and nothing else: `1,0,1` or `| 0 | 2.5 |`.
_ROW_OF_NUMBERS = re.compile(
    rf"(?m)^{_PADDING}(?>{_NUMBER.pattern})(?:{_GAP}(?>{_NUMBER.pattern}))++{_PADDING}$"
)
# Lines that each have two whole numbers or none: `0,0\n1,0\n`.
_ROWS_OF_PAIRS = re.compile(
    rf"(?:{_PADDING}(?:{WHOLE_NUMBER}{_GAP}{WHOLE_NUMBER}{_PADDING})?(?:\n|\Z))*+"
)
# Any line but a blank one, a comment, or the `| --- | --- |` under a Markdown table's heading.
_CONTENT_LINE = re.compile(rf"(?m)^(?![ \t]*+#|{_PADDING}$|[ |:]*+-[ :-]*+\|[ |:-]*+$)[^\n]+")
# A million characters, and the rest of any number that they end in.
_CHUNK = re.compile(r"(?s).{1,1000000}[0-9.]*")
_INTEGER_PART = re.compile(r"(-?[0-9]+)(?:\.0*)?")  # the `-3` of `-3.0`

_HEADING_SIZE = 2000  # characters
_MOST_TITLE_LINES = 4
_LONGEST_NUMBER = 30  # characters; a longer one is refused without being converted


def recognises(text: str) -> bool:
    start = find_content_start(text)
    return _find_heading(text[: start + _HEADING_SIZE].replace("−", "-"), start) is not None


def read(text: str, rules: RuleContext) -> Colony:
    """Return the colony in a table, with any title as its comments. A table names no rule."""
    text = text.replace("−", "-")  # a typeset minus sign
    reject_spreadsheet_errors(text)
    start = find_content_start(text)
    heading = _find_heading(text[: start + _HEADING_SIZE], start)
    assert heading
    if heading.names == ["x", "y"] and _ROWS_OF_PAIRS.fullmatch(text, heading.end):
        cells = parse_pairs(text[heading.end :])
    else:
        cells = Cells.of(_read_row_by_row(text, heading))
    return colony_of(cells, metadata=make_metadata(heading.title))


def parse_state(word: str) -> bool | None:
    """Return whether a word such as `1` or `dead` means alive, or None if it means neither."""
    return _STATE_WORDS.get(word.lower())


def parse_pairs(text: str) -> Cells:
    """Return the cells in a text known to hold only pairs of whole numbers and punctuation."""
    chunks = [np.empty(0, np.int64)]
    for chunk in _CHUNK.finditer(text):
        words = _INTEGER_PART.findall(chunk[0])
        if max(map(len, words), default=0) > _LONGEST_NUMBER:
            raise make_reach_error()
        numbers = list(map(int, words))
        check_reach(max(map(abs, numbers), default=0))
        chunks.append(np.array(numbers, np.int64))
    xs, ys = np.concatenate(chunks).reshape(-1, 2).T
    return Cells.distinct(xs, ys)


def _split_fields(line: str) -> list[str]:
    """Return a line's fields in lower case. Spaces separate them only if nothing else does."""
    fields = _DELIMITER.split(line) if _DELIMITER.search(line) else line.split()
    return [field.strip(" \"'").lower() for field in fields]


def _find_axes(names: list[str]) -> _Axes | None:
    for axes in _KNOWN_AXES:
        if axes.x_name in names and axes.y_name in names:
            return axes
    return None


def _find_heading(text: str, start: int) -> _Heading | None:
    """Return the text above the numbers, which may be nothing, or None if this is no table."""
    title: list[str] = []
    has_numbers = bool(_ROW_OF_NUMBERS.search(text, start))
    for line in _CONTENT_LINE.finditer(text, start):
        names = _split_fields(line[0].rstrip(" ,;\t|"))
        if _find_axes(names) and (has_numbers or _DELIMITER.search(line[0])):
            return _Heading(line.end(), title, names)
        if has_numbers and not _is_title(line[0]):
            if len(title) > _MOST_TITLE_LINES:
                return None
            return _Heading(line.start(), title, ["x", "y"])
        title.append(line[0].strip(" ,;\t|\"'"))
    return None


def _is_title(line: str) -> bool:
    """Return whether a line is words, and not a row of the table.

    A line with no word, or with a number and at most one more field, is a row, however mistyped.
    """
    fields = list(filter(None, _split_fields(line)))
    is_cell = len(fields) <= 2 and any(map(_NUMBER.fullmatch, fields))
    return not is_cell and not _ROW_OF_NUMBERS.fullmatch(line) and any(map(str.isalpha, line))


def _read_row_by_row(text: str, heading: _Heading) -> Iterator[Cell]:
    """Yield the live cells slowly, for a table with other columns, unusual numbers or mistakes."""
    axes = _find_axes(heading.names) or _X_AND_Y
    lines = list(_CONTENT_LINE.finditer(text, heading.end))
    rows = [_read_row(line, heading.names) for line in lines]
    known_names = (axes.x_name, axes.y_name, *_INDEX_NAMES)
    other_names = [name for name in heading.names if name not in known_names]
    state_name = next((name for name in other_names if name in STATE_NAMES), None)
    for name in other_names:
        words = [row.get(name, "") for row in rows]
        _check_column(name, lines, words, is_state=name == state_name)
    for line, row in zip(lines, rows, strict=True):
        x, y = _parse_position(line, [row.get(axes.x_name, ""), row.get(axes.y_name, "")])
        if not state_name or parse_state(row[state_name]):
            yield x, axes.y_sign * y


def _read_row(line: re.Match[str], names: list[str]) -> dict[str, str]:
    """Return a line's fields by the names of their columns. Refuse a line that has too many."""
    fields = _split_fields(line[0])
    if len(names) == 2:
        fields = list(filter(None, fields))
    if any(fields[len(names) :]):
        raise make_error_at(line.string, line.start(), NOT_A_CELL)
    return dict(zip(names, fields, strict=False))


def _check_column(name: str, lines: list[re.Match[str]], words: list[str], is_state: bool) -> None:
    """Refuse a column that may say that some rows are not live cells of this generation."""
    states = [parse_state(word) for word in words]
    if is_state and None in states:
        row = states.index(None)
        cause = f"expected 0 or 1 in the column {name!r}, not {quote_value(words[row])}"
    elif name in _TIME_NAMES and len(set(words)) > 1:
        row = next(row for row, word in enumerate(words) if word != words[0])
        cause = f"the column {name!r} changes here; keep the rows of one generation"
    elif not is_state and set(states) == {True, False}:
        row = states.index(False)
        cause = (
            f"it is unclear whether {quote_value(name)} says which cells live; if so, call it alive"
        )
    else:
        return
    raise make_error_at(lines[row].string, lines[row].start(), cause)


def _parse_position(line: re.Match[str], fields: list[str]) -> Cell:
    """Return two fields of a line as whole numbers."""
    numbers = [Decimal(field) for field in fields if _NUMBER.fullmatch(field)]
    if len(numbers) != 2 or any(number != int(number) for number in numbers):
        raise make_error_at(line.string, line.start(), NOT_A_CELL)
    # If both end in `.000`, that is only how the numbers were formatted.
    if fields[0].endswith(".000") != fields[1].endswith(".000"):
        raise make_error_at(
            line.string, line.start(), "write thousands without a point, as in 1000"
        )
    return int(numbers[0]), int(numbers[1])
