"""Reads grids: rows of one dead and one live symbol, top row first. `.cells` files are one kind.

    !Name: Glider        0,1,0        3 3
    .O.                  0,0,1        - # -
    ..O                  1,1,1        - - #
    OOO                               # # #

A symbol from `grid_symbols.DEAD` is dead, and the other symbol is alive. A grid that has two of
those, or two symbols and neither of those, is refused. Cells may have separators between them, and
a first line may give the size. A grid of 0 and 1 is called a matrix.
"""

import re
import textwrap
from collections.abc import Iterator

import numpy as np

from lifegen.base.errors import InputError
from lifegen.base.files import make_error_at
from lifegen.life.cells import Cells, check_count
from lifegen.life.colony import Colony, centre_on_grid
from lifegen.patterns.comments import make_metadata, parse_rule_at, reject_spreadsheet_errors
from lifegen.patterns.conversion import make_colony
from lifegen.patterns.damaged_rows import RowShape
from lifegen.patterns.grid_comments import find_comments, remove_comments
from lifegen.patterns.grid_symbols import (
    ALIVE,
    DEAD,
    HASH_GRID_SYMBOLS,
    ROW,
    SAMPLE_SIZE,
    SEPARATORS,
)
from lifegen.rules.rule import CONWAY, RuleContext

_PLAINTEXT_ALIVE = set("O*oX")  # `.cells` files mix these freely
_COMMENT_SEARCH_SIZE = 50 * SAMPLE_SIZE  # characters
_ROW_SAMPLE_SIZE = 200  # characters that are enough to tell a row from a pair of numbers

_RULE = re.compile(r"(?i)[ \t]*+[!#][ \t]*+rule[ \t]*+[:=][ \t]*+([^\n]+)")  # `!Rule: B36/S23`
_SIZE = re.compile(r"[ \t]*+(\d{1,9})(?:[ \t,;x×]++(\d{1,9}))?[ \t,;]*+")  # `3 3`, `10x20`, `8`
_NON_BLANK_LINE = re.compile(r"(?m)^[ \t]*+\S[^\n]*")
# `0, 1` or `-3.0 12`, which is more likely a cell's position than a row.
_TWO_NUMBERS = re.compile(r"[\s,;]*+[-\d.]*\d[-\d.]*+[\s,;]++[-\d.]*\d[-\d.]*+[\s,;]*+")
# A whole field such as `1.0`, `0.000e+00`, `"1"` or `TRUE`. Its groups are the digit and `true`.
_LONG_BIT = re.compile(
    r'(?i)(?<![^\s,;])"?(?:([01])(?:\.0*+)?(?:e[+-]?0++)?|(true)|false)"?(?![^\s,;])'
)
# A quick sign that there are such fields: `1.0`, `1. 0`, `1e`, `true`, `false` or a quote mark.
_SIGN_OF_LONG_BITS = re.compile(r'(?i)[01]\.(?:0|[ ,;\t][01])|[01]e|true|false|"')
_ADJACENT_SYMBOLS = re.compile(rf"[^{SEPARATORS}\n]{{2}}")  # `.O`, but not `. O`
_INNER_SPACE = re.compile(r"(?<=\S)[ \t]++(?=\S)")  # the space in `O O`
_SPACED_ROW = re.compile(r" *\S(?: \S)+")  # `O O O`
_EMPTY_FIELD = re.compile(r"(?<![^,\n]),")  # a comma that ends no field: the second in `1,,1`


def recognises(text: str) -> bool:
    """Return whether a text starts like a grid, though it may have mistakes."""
    content = remove_comments(text, find_comments(text[:_COMMENT_SEARCH_SIZE]))
    rows = [row for row in _shorten_bits(content[:SAMPLE_SIZE]).split("\n") if row.strip()]
    if not rows:
        return text.lstrip().startswith("!")  # a `.cells` file with no cells
    first_line = content.lstrip()[:_ROW_SAMPLE_SIZE].partition("\n")[0]
    if len(rows) > 1 and _is_size(rows[0], next_row=rows[1]):
        del rows[0]
    elif _is_two_numbers(first_line):
        return False
    if ROW.fullmatch(rows[0]) and not _is_two_numbers(rows[0]):
        return bool(rows[0].strip(SEPARATORS))
    whole_rows = rows[:-1] if len(content) > SAMPLE_SIZE else rows
    return _has_two_symbols(whole_rows) or _starts_damaged(rows)


def read(text: str, rules: RuleContext) -> Colony:
    """Return the colony that a grid draws, under the rule of its first `!Rule:` comment if any."""
    reject_spreadsheet_errors(text)
    comments = find_comments(text)
    rule = CONWAY
    for comment in comments:
        if rule_line := _RULE.match(text, comment.start()):
            rule = parse_rule_at(text, rule_line.start(1), rule_line[1], rules)
            break
    metadata = make_metadata(comment[1] for comment in comments if not _RULE.match(comment[0]))
    cells = _GridReader(text, comments).read_cells()
    return make_colony(centre_on_grid(cells, rule.topology), rule, metadata)


def is_row(text: str) -> bool:
    """Return whether a text has nothing but the usual dead and live symbols, and separators."""
    return bool(ROW.fullmatch(text))


def read_rows(rows: list[str]) -> Cells:
    """Return the cells of a grid that is given as a list of rows, such as `[".O.", "OOO"]`."""
    if rows and not (all(is_row(row) for row in rows if row) or _has_two_symbols(rows)):
        raise InputError("no pattern here: expected rows such as .O.")
    return _GridReader("\n".join(rows), comments=[]).read_cells()


def find_live_cells(rows: str, alive: str) -> Cells:
    """Return the cells that have a symbol from `alive`, with the top left corner at (0, 0).

    The rows have one character for each cell, and line breaks between them.
    """
    check_count(sum(rows.count(symbol) for symbol in alive))
    for symbol in alive:
        rows = rows.replace(symbol, "O")
    codes = np.frombuffer(b"\n" + rows.encode("ascii", "replace"), np.uint8)
    live_offsets = np.flatnonzero(codes == ord("O"))
    line_breaks = np.flatnonzero(codes == ord("\n"))  # one before each row
    row_numbers = np.searchsorted(line_breaks, live_offsets) - 1
    return Cells(live_offsets - line_breaks[row_numbers] - 1, -row_numbers)


def _starts_damaged(rows: list[str]) -> bool:
    """Return whether these are a grid of `#` with a stray symbol in its first row."""
    first = rows[0]
    if "#" not in first and re.search(r"[\d!$]", first):  # It may be RLE, or a cell's position.
        return False
    undamaged = [row for row in rows if set(row) <= HASH_GRID_SYMBOLS]
    return "#" in "".join(undamaged) and RowShape(undamaged, SEPARATORS).nearly_fits(first)


def _has_two_symbols(rows: list[str]) -> bool:
    """Return whether these are a rectangle of any two symbols, unless of numbers, lists or RLE."""
    symbols = set("".join(rows)) - set(SEPARATORS)
    is_rectangle = len(rows) > 1 and len({len(row.rstrip()) for row in rows}) == 1
    return is_rectangle and len(symbols) == 2 and symbols.isdisjoint("23456789$![](){}")


def _is_two_numbers(line: str) -> bool:
    return bool(_TWO_NUMBERS.fullmatch(line[:_ROW_SAMPLE_SIZE]))


def _is_size(line: str, next_row: str) -> bool:
    """Return whether a first line gives the size of the grid below, and is not itself a row."""
    if not _SIZE.fullmatch(line) or _is_two_numbers(next_row):
        return False
    is_matrix = set(line + next_row) <= set(f"01{SEPARATORS}")
    if is_matrix:  # `10` is also a row, but not of a grid that is wider.
        return len(line.strip()) < len(next_row.strip()) and not line.lstrip().startswith("0")
    return set(line) != {"1"}  # `111` is a row of live cells.


def _shorten_bits(rows: str) -> str:
    """Return rows with a plain 0 or 1 for the `1.0`, `"1"` and `TRUE` of NumPy and spreadsheets."""
    if not _SIGN_OF_LONG_BITS.search(rows[:SAMPLE_SIZE]):
        return rows
    return _LONG_BIT.sub(_digit_of, rows)


def _digit_of(long_bit: re.Match[str]) -> str:
    digit, true = long_bit.groups()
    if digit:
        return digit
    return "1" if true else "0"


class _GridReader:
    """Turns the rows of one text into cells. Every error points into the text as it was typed."""

    def __init__(self, text: str, comments: list[re.Match[str]]) -> None:
        self._text = text
        self._comment_starts = {comment.start() for comment in comments}
        self._start = 0  # the offset after any line that gives the size
        self._size_line: re.Match[str] | None = None
        lines = self._find_row_lines()
        top_row = next(lines, None)
        second = next(lines, None)
        if top_row and second and _is_size(top_row[0], next_row=_shorten_bits(second[0])):
            self._size_line = top_row
            self._start = top_row.end() + 1
            top_row = second
        heading = [line for line in comments if not top_row or line.start() < top_row.start()]
        # Blank lines straight after the comments are rows; those that open a file are not.
        self._keeps_blank_top_rows = bool(heading) and not self._size_line
        rows_start = max([self._start, *(line.end() for line in heading)])
        later_comments = [line for line in comments if line.start() >= rows_start]
        self._rows = _shorten_bits(remove_comments(text, later_comments)[rows_start:])

    def read_cells(self) -> Cells:
        symbols = set(self._rows) - set(f"{SEPARATORS}\n")
        alive = self._choose_live_symbols(symbols)
        # Rows of nothing but 1 are a matrix, whose dead symbol would be 0.
        has_dead_symbol = bool(symbols - alive) or alive == {"1"}
        rows = self._remove_separators(has_dead_symbol)
        if "0" in symbols and alive <= {"1"}:
            # A matrix writes a dead row as zeros, so a blank line is not a row.
            rows = re.sub(r"(?m)^ *\n", "", rows)
            self._check_rectangle(rows)
        self._check_size(rows)
        return find_live_cells(rows, "".join(alive))

    def _find_row_lines(self) -> Iterator[re.Match[str]]:
        """Return the lines of the typed text that are not blank, comments or the size."""
        lines = _NON_BLANK_LINE.finditer(self._text, self._start)
        return (line for line in lines if line.start() not in self._comment_starts)

    def _error_at_first(self, regex: str, cause: str) -> InputError:
        """Return an error that points at the first place in the rows where `regex` matches."""
        compiled = re.compile(regex)
        for line in self._find_row_lines():
            if found := compiled.search(self._text, line.start(), line.end()):
                return make_error_at(self._text, found.start(), cause)
        return make_error_at(self._text, self._start, cause)

    def _choose_live_symbols(self, symbols: set[str]) -> set[str]:
        """Return those of the grid's symbols that are alive, or refuse a grid that is unclear."""
        ordered = sorted(symbols, key=self._rows.find)
        dead = [symbol for symbol in ordered if symbol in DEAD]
        alive = [symbol for symbol in ordered if symbol not in DEAD]
        if dead == ["."] and set(alive) <= _PLAINTEXT_ALIVE:
            return set(alive)
        if len(dead) < 2 and len(alive) < 2:
            return set(alive)
        # There are too many symbols. All that remains is to choose the error.
        if not dead and _ADJACENT_SYMBOLS.search(self._rows) and _are_spaces_cells(self._rows):
            dead = [" "]
        elif len(ordered) == 2:
            first, second = ordered
            cause = f"it is unclear whether {first!r} or {second!r} is the dead cell; use . for it"
            raise self._error_at_first(re.escape(second), cause)
        usual_first = sorted(alive, key=lambda symbol: symbol not in ALIVE)
        intended = dead[:1] + usual_first[:1]
        stray = next(symbol for symbol in ordered if symbol not in intended)
        known = " and ".join(map(repr, intended))
        cause = f"unexpected {stray!r} beside {known}: a grid has one dead and one live symbol"
        raise self._error_at_first(re.escape(stray), cause)

    def _remove_separators(self, has_dead_symbol: bool) -> str:
        """Return the rows with one character for each cell.

        A space may be a dead cell, indentation or a separator, and the whole grid decides which.
        """
        rows = self._rows
        if not self._keeps_blank_top_rows:
            rows = rows.lstrip("\n")
        if not any(separator in rows for separator in SEPARATORS):
            return rows
        is_separated = not _ADJACENT_SYMBOLS.search(rows)
        if "," in rows or ";" in rows:
            if not is_separated:
                cause = "a grid with commas has one symbol between each two"
                raise self._error_at_first(_ADJACENT_SYMBOLS.pattern, cause)
            return _remove_commas(rows)
        if not has_dead_symbol and "\t" not in rows.strip() and _are_spaces_cells(rows):
            if is_separated and _could_be_solid(rows):
                symbol = rows.strip()[0]
                cause = f"it is unclear whether the spaces between {symbol!r} are dead cells"
                raise self._error_at_first(_INNER_SPACE.pattern, f"{cause}; use . for those")
            return rows
        if not self._keeps_blank_top_rows:
            rows = re.sub(r"\A\s*\n", "", rows)  # Lines of spaces are now known to be blank too.
        if not _INNER_SPACE.search(rows):
            return textwrap.dedent(rows)
        if is_separated and has_dead_symbol:
            return re.sub(r"[ \t]+", "", rows)
        if is_separated:
            return _remove_commas(rows.replace("\t", ","))
        raise self._error_at_first(
            _INNER_SPACE.pattern,
            "a grid cannot have spaces in a row: use . for a dead cell and give each row its "
            "own line (YAML folds rows into one line unless they follow a |)",
        )

    def _check_rectangle(self, rows: str) -> None:
        """Refuse a matrix with rows of unequal length, which is more likely something else."""
        widths = [len(row) for row in rows.splitlines()]
        for width, line in zip(widths, self._find_row_lines(), strict=False):
            if width != widths[0]:
                cause = f"this row has {width} cells, but the first has {widths[0]}"
                raise make_error_at(self._text, line.start(), cause)

    def _check_size(self, rows: str) -> None:
        """Refuse a grid that is larger than its first line says.

        The sides may be given in either order. A single number limits only the shorter side.
        """
        if not self._size_line:
            return
        stated = [int(side) for side in re.findall(r"\d+", self._size_line[0])]
        lines = [line.rstrip() for line in rows.rstrip().split("\n")]
        width, height = max(map(len, lines)), len(lines)
        shorter, longer = sorted([width, height])
        if shorter > min(stated) or (longer > max(stated) and len(stated) == 2):
            cause = f"this looks like a size, but the grid is {width}×{height}"
            raise make_error_at(self._text, self._size_line.start(), cause)


def _remove_commas(rows: str) -> str:
    """Return a character for each field between commas or semicolons."""
    fields = re.sub(r"[ \t]+", "", rows).replace(";", ",")
    # A spreadsheet leaves a dead cell's field empty.
    return _EMPTY_FIELD.sub(" ", fields).replace(",", "")


def _are_spaces_cells(rows: str) -> bool:
    """Return whether spaces lie inside a row or pad all to one width, and so do not just indent."""
    lines = rows.strip("\n").split("\n")
    is_padded = len(set(map(len, lines))) == 1 and any(line.endswith(" ") for line in lines)
    return is_padded or bool(_INNER_SPACE.search(rows))


def _could_be_solid(rows: str) -> bool:
    """Return whether every row is the same `O O O`, which could be stripes or a solid block."""
    lines = {line.rstrip() for line in rows.split("\n") if line.strip()}
    return len(lines) == 1 and bool(_SPACED_ROW.fullmatch(lines.pop()))
