"""Grids: rows of one dead and one live symbol, top row first. `.cells` files are one kind.

A symbol from `_DEAD` is dead, and the other symbol is alive. A grid that has two of those, or two
symbols and neither of those, is refused.
"""

import re
import textwrap
from collections.abc import Iterator
from itertools import takewhile

import numpy as np

from lifegen.base.errors import InputError
from lifegen.base.files import error_at
from lifegen.life.cells import Cells, check_count
from lifegen.life.colony import Colony, fitted
from lifegen.patterns.comments import check_for_failed_formulas, content_start, metadata_in, rule_at
from lifegen.patterns.damaged_rows import RowShape
from lifegen.patterns.saved import colony_from
from lifegen.rules.rule import CONWAY, RuleContext

_DEAD = ".-_0·□░⬜"
_ALIVE = "O*oX#x1█■●⬛"
_PLAINTEXT_ALIVE = set("O*oX")  # `.cells` files mix these freely
_SEPARATORS = " \t,;"
_IN_HASH_GRID = {"#", "\n", *_SEPARATORS, *_DEAD}
_SAMPLE = 20_000  # characters that are enough to tell a grid by

_ROW = re.compile(rf"[{re.escape(_DEAD + _ALIVE + _SEPARATORS)}]+")
_COMMENT = re.compile(r"(?m)^[ \t]*+[!#]([^\n]*)\n?")
_BANNER = re.compile(
    r"#++[ \t]*+(?:([^#])\1{2,}+ *+)?#*+|#?(..)\2{2,}+.?"
)  # `####`, `# ---`, `#-#-#-#`
_RULE = re.compile(r"(?i)[ \t]*+[!#][ \t]*+rule[ \t]*+[:=][ \t]*+([^\n]+)")
_SIZE = re.compile(r"[ \t]*+(\d{1,9})(?:[ \t,;x×]++(\d{1,9}))?[ \t,;]*+")
_FIRST_LINE = re.compile(r"(?m)^[ \t]*+\S[^\n]*")
_TWO_NUMBERS = re.compile(r"[\s,;]*+[-\d.]*\d[-\d.]*+[\s,;]++[-\d.]*\d[-\d.]*+[\s,;]*+")
_SPELLED_OUT = re.compile(
    r'(?i)(?<![^\s,;])"?(?:([01])(?:\.0*+)?(?:e[+-]?0++)?|(true)|false)"?(?![^\s,;])'
)
_TOUCHING = re.compile(rf"[^{_SEPARATORS}\n]{{2}}")
_INNER_SPACE = re.compile(r"(?<=\S)[ \t]++(?=\S)")


def recognises(text: str) -> bool:
    lines = _uncommented(text, _comments(text[: 50 * _SAMPLE]))
    rows = [row for row in _in_digits(lines[:_SAMPLE]).split("\n") if row.strip()]
    if not rows:
        return text.lstrip().startswith("!")
    if len(rows) > 1 and _is_size(rows[0], rows[1]):
        del rows[0]
    elif _TWO_NUMBERS.fullmatch(lines.lstrip()[:200].partition("\n")[0]):
        return False
    if _ROW.fullmatch(rows[0]) and not _TWO_NUMBERS.fullmatch(rows[0][:200]):
        return bool(rows[0].strip(_SEPARATORS))
    return _has_two_symbols(rows[:-1] if len(lines) > _SAMPLE else rows) or _starts_damaged(rows)


def _starts_damaged(rows: list[str]) -> bool:
    """Return whether these are a grid of `#` with a stray symbol in its first row."""
    first = rows[0]
    if "#" not in first and re.search(r"[\d!$]", first):  # It may be RLE, or a cell's position.
        return False
    sound = [row for row in rows if set(row) <= _IN_HASH_GRID]
    return "#" in "".join(sound) and RowShape(sound, _SEPARATORS).nearly_fits(first)


def _has_two_symbols(rows: list[str]) -> bool:
    """Whether these are a rectangle of any two symbols, unless they make numbers or RLE."""
    symbols = set("".join(rows)) - set(_SEPARATORS)
    is_rectangle = len(rows) > 1 and len({len(row.rstrip()) for row in rows}) == 1
    return is_rectangle and len(symbols) == 2 and symbols.isdisjoint("23456789$![](){}")


def read(text: str, rules: RuleContext) -> Colony:
    check_for_failed_formulas(text)
    comments = _comments(text)
    named = next(filter(None, (_RULE.match(text, line.start()) for line in comments)), None)
    rule = rule_at(text, named.start(1), named[1], rules) if named else CONWAY
    metadata = metadata_in(line[1] for line in comments if not _RULE.match(line[0]))
    cells = _Grid(text, comments).cells()
    return colony_from(fitted(cells, rule.topology), rule, "", metadata)


def _comments(text: str) -> list[re.Match[str]]:
    """The lines that start with `!` or `#`, but for rows whose live symbol is `#`."""
    lines = list(_COMMENT.finditer(text))
    hashed = [line for line in lines if line[0].lstrip().startswith("#")]
    if not hashed:
        return lines
    others = _COMMENT.sub("", text)
    symbols = set(others)
    if _has_other_live_symbol(symbols) and not _has_row_of_hashes(hashed, others):
        return lines
    allowed = {"#", "\n", *_SEPARATORS, *(symbols & set(_DEAD) or _DEAD)}
    rows = {line for line in hashed if set(line[0]) <= allowed}
    if symbols <= _IN_HASH_GRID:
        shape = RowShape([*others.split("\n"), *(row[0] for row in rows)], _SEPARATORS)
        rows |= {line for line in hashed if shape.nearly_fits(line[0])}
    rows -= _banners(lines, rows, widths={len(row) for row in others.split()})
    return [line for line in lines if line not in rows]


def _has_other_live_symbol(symbols: set[str]) -> bool:
    is_matrix = set("01") <= symbols <= set(f"01{_SEPARATORS}\n")
    return is_matrix or bool(symbols & set(_ALIVE) - set("#1x"))


def _has_row_of_hashes(hashed: list[re.Match[str]], others: str) -> bool:
    """Return whether a line such as `#..#` has the width and the dead symbol of the other rows.

    If so, `#` is a live symbol, and any other live symbol is a stray one.
    """
    rows = others[:_SAMPLE].split()
    if not rows or not all(map(_ROW.fullmatch, rows)):
        return False
    symbols = {"#", *set(_DEAD).intersection("".join(rows))}
    widths = {len(row) for row in rows}
    typed = (line[0].strip() for line in hashed)
    return len(symbols) == 2 and any(set(row) == symbols and {len(row)} == widths for row in typed)


def _banners(
    lines: list[re.Match[str]], rows: set[re.Match[str]], widths: set[int]
) -> set[re.Match[str]]:
    """The would-be rows that only set off the comments at the top of a file."""
    end = content_start(lines[0].string)
    indents = {_indent_of(line[0]) for line in lines if line not in rows}

    def is_in_heading(line: re.Match[str]) -> bool:
        """Where every row starts with `#`, only its look tells the first row from a banner."""
        is_like_banner = _BANNER.fullmatch(line[0].strip()) and _indent_of(line[0]) in indents
        return line.end() <= end and bool(line not in rows or is_like_banner)

    heading = list(takewhile(is_in_heading, lines))
    worded = [number for number, line in enumerate(heading) if line not in rows]
    if not worded:
        return set()
    banners = heading[: worded[-1]]
    for line in heading[worded[-1] + 1 :][:1]:
        typed = line[0].strip()
        is_echo = typed in (banner[0].strip() for banner in banners)
        does_not_fit = len(widths) == 1 and len(typed) not in widths and not typed.strip("#")
        if is_echo or does_not_fit:
            banners.append(line)
    return set(banners)


def _indent_of(line: str) -> int:
    return len(line) - len(line.lstrip())


def _uncommented(text: str, comments: list[re.Match[str]]) -> str:
    starts = [0, *(line.end() for line in comments)]
    ends = [*(line.start() for line in comments), len(text)]
    return "".join(text[start:end] for start, end in zip(starts, ends, strict=True))


def _in_digits(rows: str) -> str:
    """With `1.0`, `"1"` and `TRUE`, as NumPy and spreadsheets write them, made plain."""
    if not re.search(r'(?i)[01]\.(?:0|[ ,;\t][01])|[01]e|true|false|"', rows[:_SAMPLE]):
        return rows
    return _SPELLED_OUT.sub(lambda word: word[1] or ("1" if word[2] else "0"), rows)


def _is_size(line: str, row: str) -> bool:
    """Whether a first line gives the size of the grid below, and is not itself a row."""
    if not _SIZE.fullmatch(line) or _TWO_NUMBERS.fullmatch(row[:200]):
        return False
    is_matrix = set(line + row) <= set(f"01{_SEPARATORS}")
    if is_matrix:  # `10` is also a row, but not of a grid that is wider.
        return len(line.strip()) < len(row.strip()) and not line.lstrip().startswith("0")
    return not set(line) <= {"1"}


class _Grid:
    """The rows of a text. Every error points into the text as it was typed."""

    def __init__(self, text: str, comments: list[re.Match[str]]) -> None:
        self._text = text
        self._comments = {line.start() for line in comments}
        self._start = 0
        self._size: re.Match[str] | None = None
        lines = self._lines()
        first = next(lines, None)
        second = next(lines, None)
        if first and second and _is_size(first[0], _in_digits(second[0])):
            self._size = first
            self._start = first.end() + 1
        # Blank lines straight after the comments are rows; those that open a file are not.
        top = second if self._size else first
        heading = [c.end() for c in comments if not top or c.start() < top.start()]
        self._has_heading = bool(heading) and not self._size
        skipped = max([self._start, *heading])
        below = [line for line in comments if line.start() >= skipped]
        self._rows = _in_digits(_uncommented(text, below)[skipped:])

    def _lines(self) -> Iterator[re.Match[str]]:
        lines = _FIRST_LINE.finditer(self._text, self._start)
        return (line for line in lines if line.start() not in self._comments)

    def _error(self, pattern: str, cause: str) -> InputError:
        """An error at the first place in the rows that matches."""
        finder = re.compile(pattern)
        places = (finder.search(self._text, *line.span()) for line in self._lines())
        found = next(filter(None, places), None)
        return error_at(self._text, found.start() if found else self._start, cause)

    def cells(self) -> Cells:
        symbols = set(self._rows) - set(f"{_SEPARATORS}\n")
        alive = self._live_symbols(symbols)
        rows = self._packed(has_dead=bool(symbols - alive) or alive == {"1"})
        if "0" in symbols and alive <= {"1"}:
            # A matrix spells out its dead rows, so a blank line is none.
            rows = re.sub(r"(?m)^ *\n", "", rows)
            self._check_rectangle(rows)
        self._check_size(rows)
        return cells_in(rows, "".join(alive))

    def _live_symbols(self, symbols: set[str]) -> set[str]:
        ordered = sorted(symbols, key=self._rows.find)
        dead = [symbol for symbol in ordered if symbol in _DEAD]
        alive = [symbol for symbol in ordered if symbol not in _DEAD]
        if dead == ["."] and set(alive) <= _PLAINTEXT_ALIVE:
            return set(alive)
        if len(dead) < 2 and len(alive) < 2:
            return set(alive)
        if not dead and _TOUCHING.search(self._rows) and _spaces_are_cells(self._rows):
            dead = [" "]
        elif len(ordered) == 2:
            first, second = ordered
            cause = f"it is unclear whether {first!r} or {second!r} is the dead cell; use . for it"
            raise self._error(re.escape(second), cause)
        kept = dead[:1] + sorted(alive, key=lambda symbol: symbol not in _ALIVE)[:1]
        stray = next(symbol for symbol in ordered if symbol not in kept)
        known = " and ".join(map(repr, kept))
        cause = f"unexpected {stray!r} beside {known}: a grid has one dead and one live symbol"
        raise self._error(re.escape(stray), cause)

    def _packed(self, has_dead: bool) -> str:
        """A character for each cell."""
        rows = self._rows
        if not self._has_heading:
            rows = re.sub(r"\A\n+", "", rows)
        if not any(separator in rows for separator in _SEPARATORS):
            return rows
        is_separated = not _TOUCHING.search(rows)
        if "," in rows or ";" in rows:
            return self._between_commas(rows, is_separated)
        if not (has_dead or "\t" in rows.strip()) and _spaces_are_cells(rows):
            if is_separated and _could_be_solid(rows):
                symbol = rows.strip()[0]
                cause = f"it is unclear whether the spaces between {symbol!r} are dead cells"
                raise self._error(_INNER_SPACE.pattern, f"{cause}; use . for those")
            return rows
        if not self._has_heading:
            rows = re.sub(r"\A\s*\n", "", rows)
        if not _INNER_SPACE.search(rows):
            return textwrap.dedent(rows)
        if is_separated and has_dead:
            return re.sub(r"[ \t]+", "", rows)
        if is_separated:
            return self._between_commas(rows.replace("\t", ","), is_separated)
        raise self._error(
            _INNER_SPACE.pattern,
            "a grid cannot have spaces in a row: use . for a dead cell and give each row its "
            "own line (YAML folds rows into one line unless they follow a |)",
        )

    def _between_commas(self, rows: str, is_separated: bool) -> str:
        if not is_separated:
            cause = "a grid with commas has one symbol between each two"
            raise self._error(_TOUCHING.pattern, cause)
        fields = re.sub(r"[ \t]+", "", rows).replace(";", ",")
        # A spreadsheet leaves a dead cell's field empty.
        return re.sub(r"(?<![^,\n]),", " ", fields).replace(",", "")

    def _check_rectangle(self, rows: str) -> None:
        """Numbers in rows of unequal length are more likely to be something else."""
        widths = [len(row) for row in rows.splitlines()]
        for width, line in zip(widths, self._lines(), strict=False):
            if width != widths[0]:
                cause = f"this row has {width} cells, but the first has {widths[0]}"
                raise error_at(self._text, line.start(), cause)

    def _check_size(self, rows: str) -> None:
        if not self._size:
            return
        stated = [int(side) for side in re.findall(r"\d+", self._size[0])]
        lines = [line.rstrip() for line in rows.rstrip().split("\n")]
        shorter, longer = sorted([max(map(len, lines)), len(lines)])
        if shorter > min(stated) or (longer > max(stated) and len(stated) == 2):
            cause = f"this looks like a size, but the grid is {max(map(len, lines))}×{len(lines)}"
            raise error_at(self._text, self._size.start(), cause)


def _spaces_are_cells(rows: str) -> bool:
    """Spaces are only indentation, unless some lie inside a row or pad the rows to one width."""
    lines = rows.strip("\n").split("\n")
    is_padded = len(set(map(len, lines))) == 1 and any(line.endswith(" ") for line in lines)
    return is_padded or bool(_INNER_SPACE.search(rows))


def _could_be_solid(rows: str) -> bool:
    lines = {line.rstrip() for line in rows.split("\n") if line.strip()}
    return len(lines) == 1 and bool(re.fullmatch(r" *\S(?: \S)+", lines.pop()))


def is_row(text: str) -> bool:
    return bool(_ROW.fullmatch(text))


def from_rows(rows: list[str]) -> Cells:
    """A grid given as a list of texts."""
    text = "\n".join(rows)
    if rows and not (all(is_row(row) for row in rows if row) or _has_two_symbols(rows)):
        raise InputError("no pattern here: expected rows such as .O.")
    return _Grid(text, []).cells()


def cells_in(rows: str, alive: str) -> Cells:
    """The live cells of packed rows whose top left corner is (0, 0)."""
    check_count(sum(rows.count(symbol) for symbol in alive))
    for symbol in alive:
        rows = rows.replace(symbol, "O")
    codes = np.frombuffer(b"\n" + rows.encode("ascii", "replace"), np.uint8)
    live = np.flatnonzero(codes == ord("O"))
    breaks = np.flatnonzero(codes == ord("\n"))
    numbers = np.searchsorted(breaks, live) - 1
    return Cells(live - breaks[numbers] - 1, -numbers)
