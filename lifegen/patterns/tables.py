"""Reads tables, as spreadsheets, pandas, NumPy and Markdown write them.

    0 0          x,y,alive          | row | col |          ,0,1,2
    1 0          0,0,1              | --- | --- |          0,0,1,0
    2 0          1,0,0              | 0   | 0   |          1,0,0,1
                 2,0,1              | 0   | 1   |          2,1,1,1

A table lists cells if it has two columns of numbers, or columns named `x` and `y`, or `row` and
`col`. y counts upwards, and `row` downwards. Any other table is a grid, with a cell in each field.
Above either kind there may be titles, and a header that names or numbers the columns.

`read_columns` reads a third kind: columns of any numbers, under a header that names them.
"""

import csv
import math
import re
from array import array
from collections.abc import Iterable, Iterator, Sequence
from contextlib import suppress
from decimal import Decimal
from functools import lru_cache
from itertools import islice, takewhile
from statistics import median_low
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from lifegen.base.errors import InputError, quote_value
from lifegen.base.files import make_error_at, simplify_spaces
from lifegen.base.geometry import Cell
from lifegen.life.cells import Cells, check_reach
from lifegen.life.colony import Colony, centre_on_grid
from lifegen.patterns import grid
from lifegen.patterns.comments import check_rule_in_prose
from lifegen.patterns.conversion import make_colony
from lifegen.patterns.grid import Line
from lifegen.rules.rule import RuleContext

NOT_A_CELL = "a cell is two whole numbers, x and y"
# The names of a column, or of a key in JSON, that says whether a cell is alive, or when.
STATE_NAMES = ("alive", "is_alive", "isalive", "live", "living", "on", "state", "status", "value")
TIME_NAMES = ("frame", "gen", "generation", "step", "t", "tick", "time")

_INDEX_NAMES = ("", "#", "i", "id", "index", "n", "unnamed: 0")
_AXIS_NAMES = {
    "x": "x",
    "y": "y",
    "col": "x",
    "cols": "x",
    "column": "x",
    "row": "row",
    "rows": "row",
}
_STATE_WORDS = dict.fromkeys(["1", "1.0", "true", "yes", "alive", "live", "on"], True)
_STATE_WORDS |= dict.fromkeys(["0", "0.0", "false", "no", "dead", "off"], False)

_DELIMITERS = "\t;|,"  # A comma is last, since it may also be a decimal point.
_NUMBER = re.compile(r"[+-]?[0-9]{1,40}(?:[.,][0-9]{0,40})?(?:[eE][+-]?[0-9]{1,2})?")  # `-1.5e+03`
# Excel's `sep=;`, or the `| --- | --- |` under the header of a Markdown table.
_LAYOUT_LINE = re.compile(r'"?sep=.[",;\s]*+|[ |:]*+-{2}[ :-]*+\|[ |:-]*+')
_FORMULA_ERROR = r"(?:N/A|[A-Z/0]{3,7}[!?])"  # after the `#` of `#N/A`, `#REF!` or `#DIV/0!`
# One of those at the start of a line, followed by another field.
_FAILED_FORMULA = re.compile(rf"(?m)^#{_FORMULA_ERROR}(?=[,;\t]| +-?\d)")
# How pandas, R, Excel and YAML write what is not a plain number.
_NUMBER_WORDS = dict.fromkeys(["", "na", "n/a", "#n/a", "<na>", "null", "none", ".nan"], math.nan)
_NUMBER_WORDS |= {".inf": math.inf, "-.inf": -math.inf, "true": 1.0, "false": 0.0}
_MAYBE_THOUSANDS = re.compile(r"[-+−]?[1-9][0-9]{0,2}[.,][0-9]{3}")
_COMMENT = re.compile(rf"\s*#(?!{_FORMULA_ERROR}) *")
_OTHER_DIGITS = set("23456789")  # than those of a matrix
_MOST_HEADING_ROWS = 5
_SAMPLE_ROWS = 100  # that are enough to tell what kind of table it is


class _Row(NamedTuple):
    """Holds a line of a table, and its fields."""

    line: Line
    fields: list[str]

    @property
    def filled(self) -> list[str]:
        return [field for field in self.fields if field]


def recognises(text: str) -> bool:
    """Return whether a text starts like a table, though it may have mistakes."""
    lines = grid.sample_lines(text.replace("−", "-"))[:_SAMPLE_ROWS]
    lines = lines[1:] if grid.has_size_line(lines) else lines
    delimiter = _choose_delimiter(lines)
    rows: list[_Row] = []
    with suppress(InputError):  # One line at a time, a stray quotation mark hides no others.
        rows += (row for line in lines for row in _split_fields([line], delimiter) if row.filled)
    heading = _take_heading(rows)
    body = rows[len(heading) :]
    if heading and not body:  # It may be a table with no cells.
        names = heading[-1].filled
        return bool(_find_axes(names)) and all(name.lower() in _AXIS_NAMES for name in names)
    if heading and _find_axes(heading[-1].fields):
        return any(_NUMBER.fullmatch(field) for row in body for field in row.fields)
    if not body or len(heading) > _MOST_HEADING_ROWS:
        return False
    has_numbers = any(
        len(row.filled) > 1 and all(map(_NUMBER.fullmatch, row.filled)) for row in body
    )
    has_fields = any(len(row.fields) > 1 for row in body)
    return has_numbers or (
        has_fields and all(_is_value(each) for row in body[:2] for each in row.filled)
    )


def read(text: str, rules: RuleContext) -> Colony:
    """Return the colony in a table, with any titles among its comments."""
    if failed := _FAILED_FORMULA.search(text):  # It would pass for a comment.
        raise make_error_at(text, failed.start(), f"expected a number, not {failed[0]}")
    lines = grid.split_lines(text.replace("−", "-"))  # a typeset minus sign
    comments = grid.find_comments(lines)
    size, lines = grid.select_rows(lines, comments)
    delimiter = _choose_delimiter(lines[:_SAMPLE_ROWS])
    sample = list(
        islice((row for row in _split_fields(lines, delimiter) if row.filled), _SAMPLE_ROWS)
    )
    heading = _take_heading(sample)
    body = sample[len(heading) :]
    header = _choose_header(heading, comments, body, delimiter)
    start = body[0].line.number if heading and body else 0
    rows = _split_fields([line for line in lines if line.number >= start and body], delimiter)
    titles = [Line(row.line.number, "!" + " ".join(row.filled)) for row in heading if row != header]
    rule, metadata = grid.read_comments(sorted(comments + titles), rules)
    for row in heading:
        check_rule_in_prose(row.line.text, str(rule), row.line.number)
    names = [name.lower() for name in header.fields] if header else []
    if _find_axes(names):
        return make_colony(_read_positions(rows, names), rule, metadata)
    if not body:
        raise lines[0].make_error(NOT_A_CELL)
    if _has_index(names, body):
        rows = (_Row(line, fields[1:]) for line, fields in rows)
        body = [_Row(line, fields[1:]) for line, fields in body]
    if _lists_positions(body):
        if size:
            raise size.make_error(NOT_A_CELL)
        cells = _read_positions((_Row(row.line, row.filled) for row in rows), ["x", "y"])
        return make_colony(cells, rule, metadata)
    return make_colony(centre_on_grid(_read_grid(list(rows), size), rule.topology), rule, metadata)


def read_columns(text: str) -> tuple[Line, dict[str, NDArray[np.float64]]]:
    """Return a table's header, and the numbers under each name in it, with NaN for an empty field.

    A column that only numbers the rows, and has no name or is called `generation`, is left out.
    """
    header, rows, delimiter = _split_columns(grid.split_lines(simplify_spaces(text).rstrip()))
    names = [" ".join(name.split()) for name in header.fields]
    for line, fields in rows:
        if len(fields) < len(list(filter(None, names))) or any(fields[len(names) :]):
            cause = f"expected {len(names)} fields, as in the header, not {len(fields)}"
            raise line.make_error(cause)
        fields += [""] * (len(names) - len(fields))
    has_decimal_commas = _has_decimal_commas(rows, delimiter)
    columns: dict[str, NDArray[np.float64]] = {}
    for index, name in enumerate(names):
        fields = [row.fields[index] for row in rows]
        if name.lower() in ("", "#", "unnamed: 0"):
            if any(fields) and not _counts_up(fields):
                raise header.line.make_error(f"column {index + 1} has no name")
            continue
        if name in columns:
            raise header.line.make_error(f"two columns are called {quote_value(name)}")
        numbers = [parse_number(field, has_decimal_commas) for field in fields]
        for count, (row, field, number) in enumerate(zip(rows, fields, numbers, strict=True)):
            if number is None or (name == "generation" and number != count):
                wanted = "a number" if number is None else f"{count}, as rows count from 0,"
                cause = f"expected {wanted} under {quote_value(name)}, not {quote_value(field)}"
                raise row.line.make_error(cause, max(0, row.line.text.find(field)))
        if name != "generation":
            columns[name] = np.array(numbers, np.float64)
    return header.line, columns


def parse_number(field: str, has_decimal_comma: bool = False) -> float | None:
    """Return a field's number, NaN if it says that there is none, or None if it is no number."""
    field = field.strip().replace("−", "-")
    try:
        return float(field.replace(",", ".") if has_decimal_comma else field)
    except ValueError:
        return _NUMBER_WORDS.get(field.lower())


def _split_columns(lines: list[Line]) -> tuple[_Row, list[_Row], str]:
    """Return the header of a table of numbers, the rows below it, and their delimiter."""
    comments = [line for line in lines if _COMMENT.match(line.text)]
    lines = [line for line in lines if not _COMMENT.match(line.text)]
    filled = [line for line in lines if line.text.strip()][:_SAMPLE_ROWS]
    delimiter = _choose_delimiter(filled)
    sample = [row for row in _split_fields(filled, delimiter) if row.filled]
    heading = list(takewhile(lambda row: not _is_numbers(row), sample[:-1]))[:_MOST_HEADING_ROWS]
    if not sample or (len(sample) == 1 and not (comments or _is_numbers(sample[0]))):
        raise InputError("expected a header of names, and below it a row for each generation")
    first = sample[len(heading)]
    width = len(first.fields)
    for line in reversed([line for line in comments if line.number < first.line.number]):
        words = line._replace(text=_COMMENT.sub("", line.text, count=1))  # as NumPy writes a header
        heading += (row for each in delimiter + ", " for row in _split_fields([words], each))
    # Of these, the header is the first that is nearest to having a name for each column.
    heading = [row for row in heading if row.filled and not _is_numbers(row)]
    if not heading:
        raise first.line.make_error("expected a header above this, with a name for each column")
    header = min(heading, key=lambda row: abs(len(row.filled) + (not row.fields[0]) - width))
    is_one_column = (width, delimiter) == (1, " ") or (len(header.fields), delimiter) == (1, ",")
    if is_one_column:  # Then a space is part of its name, and a comma part of a number.
        delimiter = "\t"
        (header,) = _split_fields([header.line], delimiter)
    elif len(header.fields) == width - 1 and first.fields[0] in ("0", "1"):
        header.fields.insert(0, "")  # R leaves out the field above the rows' numbers.
    rows = list(_split_fields([ln for ln in lines if ln.number > header.line.number], delimiter))
    while rows and not (rows[-1].filled or '"' in rows[-1].line.text):
        rows.pop()
    # With several columns a blank line is no row, and pandas writes a lone NaN as `""`.
    rows = [row for row in rows if row.line.text.strip() or is_one_column]
    for row in rows:
        if not (row.filled or '"' in row.line.text):
            raise row.line.make_error("this row is empty; delete it, or write nan for a gap")
    return header, rows, delimiter


def _is_numbers(row: _Row) -> bool:
    """Return whether a row starts with a number, and at least half of its fields are numbers."""
    are_numbers = [parse_number(field, has_decimal_comma=True) is not None for field in row.filled]
    return all(are_numbers) or (are_numbers[0] and 2 * sum(are_numbers) >= len(are_numbers))


def _has_decimal_commas(rows: list[_Row], delimiter: str) -> bool:
    """Return whether a table's commas are decimal points. Refuse a mark that may be for thousands.

    The usual decimal mark is a comma between semicolons, and otherwise a point. The other is taken
    for one only if the usual one is absent, and some number could not be thousands.
    """
    usual, other = ",." if delimiter == ";" else ".,"
    fields = [(line, field) for line, fields in rows for field in fields if other in field]
    marked = [(line, field) for line, field in fields if parse_number(field, True) is not None]
    if not marked:
        return usual == ","
    is_mixed = any(usual in field for row in rows for field in row.fields)
    doubtful = [(line, field) for line, field in marked if _MAYBE_THOUSANDS.fullmatch(field)]
    if doubtful and (is_mixed or len(doubtful) == len(marked)):
        line, field = doubtful[0]
        cause = (
            f"the {other!r} in {quote_value(field)} may mark thousands or decimals; "
            f"write numbers as in 1234{usual}5"
        )
        raise line.make_error(cause, max(0, line.text.find(field)))
    return True


def parse_state(word: str) -> bool | None:
    """Return whether a word such as `1` or `dead` means alive, or None if it means neither."""
    return _STATE_WORDS.get(word.lower())


def _choose_delimiter(lines: Sequence[Line]) -> str:
    """Return the delimiter that is in most of these lines, or a space if there is none."""
    texts = [line.text for line in lines if not _is_words(re.split(r"[\s;|,]", line.text))]

    def count_lines(delimiter: str) -> tuple[int, int]:
        inside = sum(delimiter in text.strip(f" {_DELIMITERS}") for text in texts)
        return inside, sum(delimiter in text for text in texts)

    texts = texts or [line.text for line in lines]
    best = max(_DELIMITERS, key=count_lines)
    inside, anywhere = count_lines(best)
    is_spaced = any(" " in text.strip(f" {_DELIMITERS}") for text in texts)
    return best if inside or (anywhere and not is_spaced) else " "


def _split_fields(lines: Sequence[Line], delimiter: str) -> Iterator[_Row]:
    """Yield the rows of these lines. A quoted field may go on over several."""
    lines = [line for line in lines if not _LAYOUT_LINE.fullmatch(line.text)]
    texts = (line.text for line in lines)
    if delimiter == " ":
        texts = (" ".join(text.split()) for text in texts)
    reader = csv.reader(texts, delimiter=delimiter, skipinitialspace=delimiter != " ")
    start = 0
    try:
        for fields in reader:
            if reader.line_num > start + 1 and '"' not in lines[reader.line_num - 1].text:
                raise lines[start].make_error("a quotation mark here is never closed")
            yield _Row(lines[start], [field.strip(" \t';") for field in fields])
            start = reader.line_num
    except csv.Error as error:
        raise lines[start].make_error(f"not valid CSV: {error}") from None


def _is_value(field: str) -> bool:
    """Return whether a field is a number, or one cell of a grid."""
    is_symbol = len(field) == 1 and (grid.is_row(field) or not field.isalpha())
    return is_symbol or bool(_NUMBER.fullmatch(field)) or field.lower() in ("true", "false", "nan")


def _is_words(fields: list[str]) -> bool:
    """Return whether a row is mostly words. Any other is part of the table, however mistyped."""
    words = [field for field in fields if any(map(str.isalpha, field)) and not _is_value(field)]
    return 2 * len(words) > len(list(filter(None, fields)))


def _counts_up(fields: Sequence[str]) -> bool:
    """Return whether these fields are 0, 1, 2 and so on, or 1, 2, 3 and so on."""
    numbers = [str(number) for number in range(len(fields) + 1)]
    return list(fields) in (numbers[:-1], numbers[1:])


def _take_heading(rows: list[_Row]) -> list[_Row]:
    """Return the titles and the header with which these rows start."""
    for count, row in enumerate(rows):
        if _find_axes(row.fields) and not any(map(_NUMBER.fullmatch, row.fields)):
            return rows[: count + 1]
        if not _is_words(row.fields):
            numbers = row.filled[1:] if row.fields[0].lower() in _INDEX_NAMES[1:] else row.filled
            # Two numbers are a cell, unless they stand above an index and two more columns.
            widths = {len(each.filled) for each in rows[count + 1 :]}
            is_wide = len(numbers) > 2 or (
                len(numbers) == 2 and widths == {3} and not row.fields[0]
            )
            is_numbered = is_wide and _counts_up(numbers) and bool(widths)
            return rows[: count + 1 if is_numbered else count]
    return rows


def _choose_header(
    heading: list[_Row], comments: list[Line], body: list[_Row], delimiter: str
) -> _Row | None:
    """Return the row that names or numbers the columns. NumPy writes it as a comment."""
    if heading:
        is_header = _find_axes(heading[-1].fields) or len(heading[-1].filled) > 1
        is_title = delimiter == " " and not _find_axes(heading[-1].fields)
        return heading[-1] if is_header and not is_title else None
    above = [line for line in comments if body and line.number < body[0].line.number]
    for line in above[-1:]:
        names = re.split(r"[\s;|,]+", re.sub(r"^\s*[#!] *", "", line.text).rstrip())
        if _find_axes(names) and len(names) == len(body[0].fields):
            return _Row(line, names)
    return None


def _find_axes(names: list[str]) -> tuple[int, int, int] | None:
    """Return the columns of x and y, and -1 if that of y counts downwards or else 1."""
    lowered = [name.lower() for name in names]
    axes = [_AXIS_NAMES.get(name) for name in lowered]
    if len(list(filter(None, names))) == 2:  # Then `pos_x` or `Y (up)` can mean nothing else.
        words = (re.findall("[a-z]+", name) for name in lowered)
        axes = [next(filter(None, map(_AXIS_NAMES.get, each)), None) for each in words]
    if "x" in axes and "y" in axes:
        return lowered.index("x") if "x" in lowered else axes.index("x"), axes.index("y"), 1
    return (axes.index("x"), axes.index("row"), -1) if "x" in axes and "row" in axes else None


def _has_index(names: list[str], rows: list[_Row]) -> bool:
    """Return whether the first column only numbers the rows, as pandas and R write it."""
    numbers = [row.fields[0] for row in rows]
    if not _counts_up(numbers) or len(rows[0].fields) < 3:
        return False
    if names and (names[0] in _INDEX_NAMES or len(names) == len(rows[0].fields) - 1):
        return True
    # With nothing to announce it, it must have a 2, which is no cell, and stand beside a grid.
    return "2" in numbers and len(rows[0].filled) > 3


def _lists_positions(rows: list[_Row]) -> bool:
    """Return whether a table that does not name its columns lists cells, and is not a grid."""
    fields = {field for row in rows for field in row.filled}
    if all(map(_find_symbol, fields)) and fields.isdisjoint(_OTHER_DIGITS):
        if not all(map(_NUMBER.fullmatch, fields)):
            return False
        if fields == {"1"}:  # In such a grid, the dead cells are the empty fields.
            return len({tuple(row.fields) for row in rows}) == 1 and len(rows[0].filled) == 2
    return median_low(len(row.filled) for row in rows) <= 2


@lru_cache
def _find_symbol(field: str) -> str | None:
    """Return the one character that stands for a field of a grid, or None if it is no cell."""
    if len(field) <= 1:
        return field or " "  # A spreadsheet leaves a dead cell's field empty.
    if _NUMBER.fullmatch(field):
        return {Decimal(0): "0", Decimal(1): "1"}.get(Decimal(field.replace(",", ".")))
    return {"false": "0", "true": "1"}.get(field.lower())


def _read_grid(rows: list[_Row], size: Line | None) -> Cells:
    packed = []
    for line, fields in rows:
        symbols = list(map(_find_symbol, fields))
        if None in symbols:
            field = fields[symbols.index(None)]
            cause = (
                f"{NOT_A_CELL}, and a grid has one symbol in each field, not {quote_value(field)}"
            )
            if line == rows[0].line:
                cause += "; if this is a title or a header, delete it"
            raise line.make_error(cause, max(0, line.text.find(field)))
        packed.append("".join(filter(None, symbols)))
    symbols_used = set("".join(packed))
    if numbers := sorted(symbols_used & _OTHER_DIGITS):
        line = next(row.line for row in rows if numbers[0] in row.fields)
        cause = f"unexpected {numbers[0]!r}: {NOT_A_CELL}, and a grid of numbers has only 0 and 1"
        raise line.make_error(cause, line.text.find(numbers[0]))
    if len(symbols_used - {" "}) > 1:  # It has a dead symbol, so empty columns are only a margin.
        margin = min(len(row) - len(row.lstrip()) for row in packed if row.strip())
        packed = [row[margin:].rstrip() for row in packed]
        for (line, _), symbols_in_row in zip(rows, packed, strict=True):
            if " " in symbols_in_row:
                raise line.make_error("an empty field is unclear where other dead cells are marked")
    return grid.read_cells([row.line for row in rows], packed, size)


def _read_positions(rows: Iterable[_Row], names: list[str]) -> Cells:
    """Return the live cells of a table that has one cell in each row."""
    axes = _find_axes(names)
    assert axes
    x_column, y_column, y_sign = axes
    others = [
        _OtherColumn(column, name)
        for column, name in enumerate(names)
        if column not in (x_column, y_column) and name not in _INDEX_NAMES
    ]
    xs, ys = array("q"), array("q")
    for line, fields in rows:
        if not any(fields):
            continue
        if any(fields[len(names) :]):
            raise line.make_error(NOT_A_CELL)
        fields += [""] * (len(names) - len(fields))
        x, y = _parse_position(line, fields[x_column], fields[y_column])
        verdicts = [column.keeps(line, fields) for column in others]  # Each must see every row.
        if all(verdicts):
            check_reach(max(abs(x), abs(y)))
            xs.append(x)
            ys.append(y_sign * y)
    for column in others:
        column.check()
    return Cells.distinct(np.array(xs, np.int64), np.array(ys, np.int64))


class _OtherColumn:
    """Watches a column that may say that some rows are not live cells of this generation."""

    def __init__(self, column: int, name: str) -> None:
        self._column = column
        self._name = name
        self._first_word: str | None = None
        self._first_lines: dict[bool | None, Line] = {}  # by what the column's word there means

    def keeps(self, line: Line, fields: list[str]) -> bool:
        """Return whether a row is a live cell, as far as this column says."""
        word = fields[self._column]
        state = parse_state(word)
        self._first_lines.setdefault(state, line)
        self._first_word = self._first_word or word
        if self._name in TIME_NAMES and word != self._first_word:
            raise line.make_error(
                f"the column {self._name!r} changes here; keep the rows of one generation"
            )
        if self._name in STATE_NAMES and state is None:
            raise line.make_error(
                f"expected 0 or 1 in the column {self._name!r}, not {quote_value(word)}"
            )
        return bool(state) or self._name not in STATE_NAMES

    def check(self) -> None:
        """Refuse a column of both 0 and 1 whose name does not say what they mean."""
        if self._name not in STATE_NAMES and set(self._first_lines) == {True, False}:
            name = quote_value(self._name)
            cause = f"it is unclear whether {name} says which cells live; if so, call it alive"
            raise self._first_lines[False].make_error(cause)


def _parse_position(line: Line, x: str, y: str) -> Cell:
    """Return two fields of a line as whole numbers."""
    try:
        return int(x), int(y)
    except ValueError:
        numbers = [Decimal(each.replace(",", ".")) for each in (x, y) if _NUMBER.fullmatch(each)]
    if len(numbers) != 2 or any(number != int(number) for number in numbers):
        raise line.make_error(NOT_A_CELL)
    # If both end in `.000`, that is only how the numbers were formatted.
    if x.endswith((".000", ",000")) != y.endswith((".000", ",000")):
        raise line.make_error("write thousands without a point or a comma, as in 1000")
    return int(numbers[0]), int(numbers[1])
