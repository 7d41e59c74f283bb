"""Tables of cells, as spreadsheets write them: two columns, or named ones. y is up."""

import re
from collections.abc import Iterator
from decimal import Decimal
from typing import NamedTuple

import numpy as np

from lifegen.base.errors import quoted
from lifegen.base.files import error_at
from lifegen.base.geometry import Cell
from lifegen.life.cells import Cells, check_reach
from lifegen.life.colony import Colony, colony_of
from lifegen.patterns.comments import check_for_failed_formulas, content_start, metadata_in
from lifegen.rules.rule import RuleContext

WHOLE = r"[+-]?[0-9]++(?:\.0{0,2}+)?"
NOT_A_CELL = "a cell is two whole numbers, x and y"
STATE_NAMES = frozenset(
    {"alive", "is_alive", "isalive", "live", "living", "on", "state", "status", "value"}
)

_STATES = dict.fromkeys(["1", "1.0", "true", "yes", "alive", "live", "on"], True)
_STATES |= dict.fromkeys(["0", "0.0", "false", "no", "dead", "off"], False)
_INDEX_NAMES = ("", "#", "i", "id", "index", "n", "unnamed: 0")
_TIME_NAMES = ("frame", "gen", "generation", "step", "t", "tick", "time")
_AXES = [("x", "y", 1), ("col", "row", -1), ("column", "row", -1)]  # Rows count downward.

_NUMBER = re.compile(r"[+-]?[0-9]{1,40}(?:\.[0-9]{0,40})?(?:[eE][+-]?[0-9]{1,2})?")
_PADDING = r"""[ \t,;|"']*+"""
_GAP = r"""[ \t,;|"']++"""
_ROW = re.compile(
    rf"(?m)^{_PADDING}(?>{_NUMBER.pattern})(?:{_GAP}(?>{_NUMBER.pattern}))++{_PADDING}$"
)
_PLAIN_TABLE = re.compile(rf"(?:{_PADDING}(?:{WHOLE}{_GAP}{WHOLE}{_PADDING})?(?:\n|\Z))*+")
# Any line but a blank one, a comment, or the dashes under a Markdown table's heading.
_LINE = re.compile(rf"(?m)^(?![ \t]*+#|{_PADDING}$|[ |:]*+-[ :-]*+\|[ |:-]*+$)[^\n]+")
_HEADING_SIZE = 2000  # characters
_MOST_TITLE_LINES = 4
_CHUNK = re.compile(r"(?s).{1,1000000}[0-9.]*")


class _Heading(NamedTuple):
    end: int
    title: list[str]
    names: list[str]


def recognises(text: str) -> bool:
    start = content_start(text)
    return _heading(text[: start + _HEADING_SIZE].replace("−", "-"), start) is not None


def read(text: str, rules: RuleContext) -> Colony:
    text = text.replace("−", "-")
    check_for_failed_formulas(text)
    start = content_start(text)
    heading = _heading(text[: start + _HEADING_SIZE], start)
    assert heading
    if heading.names == ["x", "y"] and _PLAIN_TABLE.fullmatch(text, heading.end):
        cells = cells_in_pairs(text[heading.end :])
    else:
        cells = Cells.of(_live_cells(text, heading))
    return colony_of(cells, metadata=metadata_in(heading.title))


def state_of(word: str) -> bool | None:
    """Whether a word such as `1` or `dead` says that a cell is alive, if it says either."""
    return _STATES.get(word.lower())


def _fields(line: str) -> list[str]:
    fields = re.split(r"[,;\t|]", line) if re.search(r"[,;\t|]", line) else line.split()
    return [field.strip(" \"'").lower() for field in fields]


def _axes(names: list[str]) -> tuple[str, str, int] | None:
    return next((axes for axes in _AXES if set(axes[:2]) <= set(names)), None)


def _heading(text: str, start: int) -> _Heading | None:
    """The lines above the numbers, or None if this is no table."""
    title: list[str] = []
    has_numbers = bool(_ROW.search(text, start))
    for line in _LINE.finditer(text, start):
        names = _fields(line[0].rstrip(" ,;\t|"))
        if _axes(names) and (has_numbers or re.search(r"[,;\t|]", line[0])):
            return _Heading(line.end(), title, names)
        if has_numbers and not _is_title(line[0]):
            is_brief = len(title) <= _MOST_TITLE_LINES
            return _Heading(line.start(), title, ["x", "y"]) if is_brief else None
        title.append(line[0].strip(" ,;\t|\"'"))
    return None


def _is_title(line: str) -> bool:
    """A line with no word, or with a number and one field more, is a cell, however mistyped."""
    fields = list(filter(None, _fields(line)))
    is_cell = len(fields) <= 2 and any(map(_NUMBER.fullmatch, fields))
    return not is_cell and not _ROW.fullmatch(line) and any(map(str.isalpha, line))


def _live_cells(text: str, heading: _Heading) -> Iterator[Cell]:
    """The slow way, for tables with other columns, other spellings of numbers, or mistakes."""
    names = heading.names
    across, down, sign = _axes(names) or _AXES[0]
    lines = list(_LINE.finditer(text, heading.end))
    rows = [_row(line, names) for line in lines]
    others = [name for name in names if name not in (across, down, *_INDEX_NAMES)]
    state = next((name for name in others if name in STATE_NAMES), None)
    for name in others:
        _check_column(name, lines, [row.get(name, "") for row in rows], is_state=name == state)
    for line, row in zip(lines, rows, strict=True):
        x, y = _cell(line, [row.get(across, ""), row.get(down, "")])
        if not state or state_of(row[state]):
            yield x, sign * y


def _row(line: re.Match[str], names: list[str]) -> dict[str, str]:
    fields = _fields(line[0])
    if len(names) == 2:
        fields = list(filter(None, fields))
    if any(fields[len(names) :]):
        raise error_at(line.string, line.start(), NOT_A_CELL)
    return dict(zip(names, fields, strict=False))


def _check_column(name: str, lines: list[re.Match[str]], words: list[str], is_state: bool) -> None:
    """Refuse a column that may say that some rows are not live cells of this generation."""
    states = [state_of(word) for word in words]
    if is_state and None in states:
        row = states.index(None)
        cause = f"expected 0 or 1 in the column {name!r}, not {quoted(words[row])}"
    elif name in _TIME_NAMES and len(set(words)) > 1:
        row = next(row for row, word in enumerate(words) if word != words[0])
        cause = f"the column {name!r} changes here; keep the rows of one generation"
    elif not is_state and set(states) == {True, False}:
        row = states.index(False)
        cause = f"it is unclear whether {quoted(name)} says which cells live; if so, call it alive"
    else:
        return
    raise error_at(lines[row].string, lines[row].start(), cause)


def _cell(line: re.Match[str], typed: list[str]) -> Cell:
    numbers = [Decimal(field) for field in typed if _NUMBER.fullmatch(field)]
    if len(numbers) != 2 or any(number != int(number) for number in numbers):
        raise error_at(line.string, line.start(), NOT_A_CELL)
    if sum(field.endswith(".000") for field in typed) == 1:
        raise error_at(line.string, line.start(), "write thousands without a point, as in 1000")
    return int(numbers[0]), int(numbers[1])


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
