"""Reads grids, which are rows of one dead and one live symbol, and writes them as `.cells` files.

    !Name: Glider        3 3           # A boat
    .O.                  - # -         ##.
    ..O                  - - #         #.#
    OOO                  # # #         .#.

A symbol from `_DEAD` is dead, and the other symbol is alive. The top row comes first, after any
line that gives the size. A comment starts with `!` or `#`, though `#` is also a common live symbol.
Whatever could be read in two ways is refused.
"""

import re
from collections.abc import Sequence
from itertools import takewhile
from typing import NamedTuple

import numpy as np

from lifegen.base import limits
from lifegen.base.errors import InputError, Place, Problem
from lifegen.life.cells import Cells, check_count
from lifegen.life.colony import Colony, PatternMetadata, centre_on_grid, metadata_of
from lifegen.patterns.comments import (
    find_content_start,
    format_comments,
    make_metadata,
    parse_rule_in,
)
from lifegen.patterns.conversion import list_two_state_cells, make_colony
from lifegen.rules.rule import CONWAY, Rule, RuleContext

_DEAD = ".-_0·□░⬜"
_ALIVE = "O*oX#x1█■●⬛"  # the usual ones, though any symbol that is not dead will do
_MIXABLE = set("O*oX")  # `.cells` files mix these freely
_SEPARATORS = " \t,;"
_SAMPLE_SIZE = 20_000  # characters that are enough to tell a format by

_ROW = re.compile(rf"[{re.escape(_DEAD + _ALIVE + _SEPARATORS)}]+")  # `.O.` or `0, 1, 0`
_WORD = re.compile(rf"[^#{re.escape(_DEAD + _SEPARATORS)}]{{2,}}")  # `Boat`, but also `OO`
_SPACED_COMMENT = re.compile(r"#++[A-Z]?\s")  # how `# Boat` and `#N Boat` start
_BANNER = re.compile(r"#++ *+(?:([^#])\1{2,}+ *+)?#*+|#?(..)\2{2,}+.?")  # `###`, `# ---`, `#-#-#-#`
_RULE = re.compile(r"(?i)[ \t]*+[!#][ \t]*+rule[ \t]*+[:=][ \t]*+(.+)")  # `!Rule: B36/S23`
_SIZE = re.compile(r"[ \t]*+\d{1,9}(?:[ \t,;x×]++\d{1,9})?[ \t,;]*+")  # `3 3`, `10x20` or `8`
_NUMBER = r"""["']?[-−+.]*+\d[-+.\deE]*+["']?"""  # `-3`, `1.0e+00` or `"2"`, but also `.1.`
_NUMBERS = re.compile(rf"\s*+(?:{_NUMBER}(?:\s++|$)){{2,}}+")  # `0 1 0` or `-3.0 12`
_TWO_NUMBERS = re.compile(rf"[\s,;]*+{_NUMBER}[\s,;]++{_NUMBER}[\s,;]*+")
_ADJACENT_SYMBOLS = re.compile(rf"[^{_SEPARATORS}\n]{{2}}")  # `.O`, but not `. O`
_INNER_SPACE = re.compile(r"(?<=\S)[ \t]++(?=\S)")  # the space in `O O`


class Line(NamedTuple):
    """Holds a line of a file as it was typed."""

    number: int
    text: str

    def make_error(self, cause: str, offset: int = 0) -> InputError:
        return InputError(Problem(cause, Place("", self.number, offset + 1, self.text)))


def split_lines(text: str) -> list[Line]:
    return [Line(number, line) for number, line in enumerate(text.split("\n"), 1)]


def sample_lines(text: str) -> list[Line]:
    """Return enough of a text's first lines, apart from blanks and comments, to tell its format."""
    end = find_content_start(text) + _SAMPLE_SIZE
    lines = split_lines(text[:end])
    comments = set(find_comments(lines))
    content = [line for line in lines if line.text.strip() and line not in comments]
    is_last_cut = len(text) > end and len(content) > 2
    return content[:-1] if is_last_cut else content


def recognises(text: str) -> bool:
    """Return whether a text starts like a grid, though it may have mistakes.

    Rows of numbers, and rows with commas or tabs between their cells, are a table instead.
    """
    lines = sample_lines(text)
    if not lines:
        return text.lstrip().startswith("!")  # a `.cells` file with no cells
    rows = [line.text for line in (lines[1:] if has_size_line(lines) else lines)]
    has_fields = re.search("[,;\t]", "".join(rows)) and has_separate_symbols(lines)
    if has_fields or re.search("[,;]", rows[0]) or _NUMBERS.fullmatch(rows[0]):
        return False
    if is_row(rows[0]) or rows[0].lstrip().startswith("#") or _has_two_symbols(rows):
        return True
    strays = {symbol for symbol in rows[0] if not is_row(symbol)}
    has_one_stray = len(strays) == 1 and strays.isdisjoint("23456789$!b")  # Those would be RLE.
    return has_one_stray and len(rows) > 1 and is_row(rows[1]) and not _NUMBERS.fullmatch(rows[1])


def has_separate_symbols(lines: list[Line]) -> bool:
    """Return whether the lines after any size have a separator between every two symbols."""
    rows = lines[1:] if has_size_line(lines) else lines
    return not any(_ADJACENT_SYMBOLS.search(row.text) for row in rows)


def read(text: str, rules: RuleContext) -> Colony:
    """Return the colony that a grid draws."""
    lines = split_lines(text)
    comments = find_comments(lines)
    rule, metadata = read_comments(comments, rules)
    size, lines = select_rows(lines, comments)
    cells = read_cells(lines, _remove_spacing(lines), size)
    return make_colony(centre_on_grid(cells, rule.topology), rule, metadata)


def is_row(text: str) -> bool:
    """Return whether a text has nothing but the usual dead and live symbols, and separators."""
    return bool(_ROW.fullmatch(text))


def read_rows(rows: list[str]) -> Cells:
    """Return the cells of a grid that is given as a list of rows, such as `[".O.", "OOO"]`."""
    if rows and not (all(is_row(row) for row in rows if row) or _has_two_symbols(rows)):
        raise InputError("no pattern here: expected rows such as .O.")
    lines = split_lines(re.sub("[,;]", " ", "\n".join(rows)))
    return read_cells(lines, _remove_spacing(lines))


def _has_two_symbols(rows: list[str]) -> bool:
    """Return whether these are a rectangle of any two symbols, unless of numbers, lists or RLE."""
    symbols = set("".join(rows)) - set(_SEPARATORS)
    is_rectangle = len(rows) > 1 and len({len(row.rstrip()) for row in rows}) == 1
    return is_rectangle and len(symbols) == 2 and symbols.isdisjoint("23456789$![](){}")


def find_comments(lines: list[Line]) -> list[Line]:
    """Return the lines that start with `!` or `#`, apart from rows whose live symbol is `#`."""
    marked = [line for line in lines if line.text.lstrip().startswith(("!", "#"))]
    if not any(line.text.lstrip().startswith("#") for line in marked):
        return marked
    content = [line for line in lines if line.text.strip()]
    plain = sorted(set(content).difference(marked))
    hashed = [line for line in marked if is_row(line.text)]
    if plain and _SIZE.fullmatch(plain[0].text):
        follows_row = hashed and hashed[0] < plain[0] and is_row(plain[0].text)
        plain = plain if follows_row else plain[1:]
    plain_rows = [line.text.rstrip() for line in plain]
    hash_rows = [line.text.rstrip() for line in hashed]
    widths = set(map(len, plain_rows + hash_rows))
    remarks = {line for line in marked if _is_remark(line.text, widths)}
    if not _has_hash_cells(plain_rows, hash_rows, has_remarks=bool(remarks)):
        return marked
    return sorted({*remarks, *_find_banners(content, remarks)})


def _has_hash_cells(plain_rows: list[str], hash_rows: list[str], has_remarks: bool) -> bool:
    """Return whether `#` is a cell, given the rows without it at their start and those with it."""
    symbols = set("".join(plain_rows))
    if "#" in symbols and all(map(is_row, plain_rows)):
        return True
    if symbols.isdisjoint(_ALIVE.replace("#", "") + "23456789$!"):
        return "#" in symbols or bool(hash_rows)
    # Something else is alive. Then a row such as `#..` has a stray symbol, and must not be skipped.
    if not all(map(is_row, plain_rows)) or _TWO_NUMBERS.fullmatch(plain_rows[0]):
        return False
    widths = set(map(len, plain_rows))
    for row in hash_rows:
        has_dead_cell = not symbols.intersection(_DEAD).isdisjoint(row)
        if has_dead_cell and not _BANNER.fullmatch(row):
            return True
        if {len(row)} == widths and (has_dead_cell or not has_remarks):
            return True
    return False


def _is_remark(text: str, widths: set[int]) -> bool:
    """Return whether a line is no row of `#`, not even one with a few stray symbols."""
    stripped = text.strip()
    if stripped.startswith("!") or stripped in ("#C", "#D", "#N"):
        return True
    words = [word for word in _WORD.findall(stripped) if not is_row(word)]
    if _SPACED_COMMENT.match(stripped) and any(map(str.isalnum, "".join(words))):
        return True
    # `#Boat` and `#====` are remarks too, unless they are just as wide as a row.
    has_long_word = any(sum(map(str.isalpha, word)) > 2 for word in words)
    is_ruled = bool(words and _BANNER.fullmatch(stripped))
    return (has_long_word or is_ruled) and len(text.rstrip()) not in widths


def _find_banners(lines: list[Line], remarks: set[Line]) -> list[Line]:
    """Return the lines such as `#####` that only set off the comments at the top of a grid of `#`.

    The one above the comments and the one below could be rows. They are banners if they are alike,
    and must otherwise show by their width what they are.
    """
    opening = list(takewhile(lambda line: line in remarks or _BANNER.fullmatch(line.text), lines))
    ends = [end for end, line in enumerate(opening, 1) if line in remarks and line.text[0] == "#"]
    if not ends:
        return []
    heading = opening[: ends[-1]]
    above, below = heading[0], opening[len(heading) : len(heading) + 1]
    if below and below[0].text in (line.text for line in heading):
        return heading + below
    rows = [line.text.rstrip() for line in lines[len(heading + below) :] if line not in remarks]
    widths = set(map(len, rows))
    unclear = "it is unclear whether this is a row or a comment; start comments with !"
    if above not in remarks and len(above.text.rstrip()) == max(widths, default=0):
        raise above.make_error(unclear)
    if not (below and rows) or len(below[0].text.rstrip()) == max(widths):
        return heading
    if len(widths) == 1 and any(row[-1] in _DEAD for row in rows):  # No row was left short.
        return heading + below
    raise below[0].make_error(unclear)


def read_comments(comments: list[Line], rules: RuleContext) -> tuple[Rule, PatternMetadata]:
    """Return the rule of the first `!Rule:` comment, or else Conway's, and what the others say."""
    rule = None
    remarks = []
    for line in comments:
        found = _RULE.match(line.text)
        if not found:
            remarks.append(line.text.lstrip()[1:])
        elif not rule:
            place = Place("", line.number, found.start(1) + 1, line.text)
            rule = parse_rule_in(place, found[1].rstrip(",;"), rules)
    return rule or CONWAY, make_metadata(remarks)


def select_rows(lines: list[Line], comments: list[Line]) -> tuple[Line | None, list[Line]]:
    """Return the line that gives a grid's size, if any, and the lines of its rows.

    Blank lines straight after the opening comments are rows, but those that open a file are not.
    """
    skipped = set(comments)
    rest = [line for line in lines if line not in skipped]
    content = [line for line in rest if line.text.strip()]
    if not content:
        return None, []
    size = content[0] if has_size_line(content) else None
    # Where spaces are dead, a row with no live cell is as wide as the others.
    width = len(content[-1].text)
    rows = [
        line for line in rest if line != size and (line.text.strip() or len(line.text) == width)
    ]
    top = rows[0].number
    heading_ends = [line.number + 1 for line in comments if line.number < top]
    first = heading_ends[-1] if heading_ends and not size else top
    return size, [line for line in rest if first <= line.number <= rows[-1].number]


def has_size_line(lines: Sequence[Line]) -> bool:
    """Return whether the first of these lines, none of them blank, is meant as the grid's size."""
    if len(lines) < 2 or not _SIZE.fullmatch(lines[0].text):
        return False
    first, second = lines[0].text.strip(), lines[1].text.strip()
    if _TWO_NUMBERS.fullmatch(second):
        return False  # Both are positions of cells.
    if not is_row(first) or len(set(first + second).difference(_SEPARATORS)) > 2:
        return True
    # `10` or `11 10` could also be a row, but then it would be as wide as the next.
    sides = [int(side) for side in re.findall(r"\d+", first)]
    return len(first) != len(second) and sides != [1] and len(lines) - 1 in sides


def _remove_spacing(lines: list[Line]) -> list[str]:
    """Return the rows with one character for each cell.

    A space may be a dead cell, indentation or a separator, and the whole grid decides which.
    """
    rows = [line.text for line in lines]
    text = "\n".join(rows)
    has_dead_symbol = any(symbol in text for symbol in _DEAD) or set(text.split()) == {"1"}
    if not _INNER_SPACE.search(text):
        is_padded = len(set(map(len, rows))) == 1 and any(row.endswith(" ") for row in rows)
        if is_padded and not has_dead_symbol:
            return rows
        indent = min((len(row) - len(row.lstrip()) for row in rows if row.strip()), default=0)
        return [row[indent:].rstrip() for row in rows]
    spaced = next(line for line in lines if _INNER_SPACE.search(line.text))
    offset = len(_INNER_SPACE.split(spaced.text)[0])
    is_separated = not _ADJACENT_SYMBOLS.search(text)
    if has_dead_symbol and is_separated:
        return ["".join(row.split()) for row in rows]
    if has_dead_symbol or "\t" in text:
        raise spaced.make_error(
            "a grid cannot have spaces in a row: use . for a dead cell and give each row its "
            "own line (YAML folds rows into one line unless they follow a |)",
            offset,
        )
    shapes = {row.rstrip() for row in rows if row.strip()}
    if len(shapes) == 1 and re.fullmatch(r" *\S(?: \S)+", shapes.pop()):  # stripes, or a solid
        cause = "it is unclear whether the spaces are dead cells; use . for those"
        raise spaced.make_error(cause, offset)
    return rows


def read_cells(lines: list[Line], rows: list[str], size: Line | None = None) -> Cells:
    """Return the cells in rows that have one character for each. `lines` has them as typed."""
    text = "\n".join(rows)
    symbols = sorted(set(text) - set(" \t\n"), key=text.find)
    alive = _choose_live_symbols(symbols, lines, has_spaces=" " in text)
    if set(symbols) <= set("01") and ("0" in symbols or " " not in text):
        matrix = {line: row.rstrip() for line, row in zip(lines, rows, strict=True) if row.strip()}
        _check_rectangle(matrix)
        if "0" in symbols:  # A matrix writes a dead row as zeros, so a blank line is not a row.
            rows = list(matrix.values())
    if size:
        _check_size(size, width=max(map(len, rows), default=0), height=len(rows))
    return find_live_cells("\n".join(rows), "".join(alive))


def _choose_live_symbols(symbols: list[str], lines: list[Line], has_spaces: bool) -> list[str]:
    """Return those of a grid's symbols that are alive, or refuse a grid that is unclear."""
    dead = [symbol for symbol in symbols if symbol in _DEAD]
    alive = [symbol for symbol in symbols if symbol not in _DEAD]
    if (dead == ["."] and set(alive) <= _MIXABLE) or (len(dead) < 2 and len(alive) < 2):
        return alive
    if has_spaces and not dead:
        dead = [" "]
    if len(dead + alive) == 2:
        first, stray = symbols
        cause = f"it is unclear whether {first!r} or {stray!r} is the dead cell; use . for it"
    else:
        intended = dead[:1] + sorted(alive, key=lambda symbol: symbol not in _ALIVE)[:1]
        stray = next(symbol for symbol in symbols if symbol not in intended)
        known = " and ".join(map(repr, intended))
        cause = f"unexpected {stray!r} beside {known}: a grid has one dead and one live symbol"
    line = next((line for line in lines if stray in line.text), lines[0])
    if line.text.lstrip().startswith("#"):
        cause += "; if this line is a comment, start it with !"
    raise line.make_error(cause, max(0, line.text.find(stray)))


def _check_rectangle(rows: dict[Line, str]) -> None:
    """Refuse a matrix with rows of unequal length, which is more likely something else."""
    width = len(next(iter(rows.values()), ""))
    for line, row in rows.items():
        if len(row) != width:
            raise line.make_error(f"this row has {len(row)} cells, but the first has {width}")


def _check_size(size: Line, width: int, height: int) -> None:
    """Refuse a size that is not the grid's. It has both sides in either order, or only one."""
    sides = sorted(int(side) for side in re.findall(r"\d+", size.text))
    if sides not in (sorted([width, height]), [width], [height]):
        raise size.make_error(
            f"this looks like a size, but the grid is {width}×{height}; correct it or delete it"
        )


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


def write(colony: Colony) -> str:
    """Return a colony as plaintext, which keeps its shape but not its position."""
    cells = list_two_state_cells(colony).at_origin()
    comments = format_comments(metadata_of(colony), "!")
    # Golly detects the format by a first line that starts with `!`, so there is always a comment.
    if colony.rule != CONWAY or not comments:
        comments += f"!Rule: {colony.rule}\n"
    box = cells.box
    if not box:
        return comments
    line_length = box.width + 1  # with its line break
    if line_length * box.height > limits.PATTERN_BYTES - len(comments):
        raise InputError(f"a picture of {box.width:,}×{box.height:,} cells is too large; use RLE")
    rows = np.full((box.height, line_length), ord("."), np.uint8)
    rows[box.y1 - cells.ys, cells.xs] = ord("O")
    rows[:, -1] = ord("\n")
    return comments + rows.tobytes().decode()
