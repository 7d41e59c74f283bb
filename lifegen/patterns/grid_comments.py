"""Finds the comment lines of a grid, for `grid.py`.

A comment starts with `!` or `#`. But `#` is also a common live symbol, so a row may start with it:

    ##########    a banner, which is a comment that only sets off the others
    # A boat      a comment
    ##########    a banner
    ##.           a row
    #.#           a row
    .#.
"""

import re
from itertools import takewhile

from lifegen.patterns.comments import find_content_start
from lifegen.patterns.damaged_rows import RowShape
from lifegen.patterns.grid_symbols import (
    ALIVE,
    DEAD,
    HASH_GRID_SYMBOLS,
    ROW,
    SAMPLE_SIZE,
    SEPARATORS,
)

Line = re.Match[str]  # of `_POSSIBLE_COMMENT`; its group 1 is what follows the `!` or `#`

_POSSIBLE_COMMENT = re.compile(r"(?m)^[ \t]*+[!#]([^\n]*)\n?")  # `!Name: Boat`, but also `#.#`
# `####`, `# --- #` or `#-#-#-#`
_BANNER = re.compile(r"#++[ \t]*+(?:([^#])\1{2,}+ *+)?#*+|#?(..)\2{2,}+.?")


def find_comments(text: str) -> list[Line]:
    """Return the lines that start with `!` or `#`, apart from rows whose live symbol is `#`."""
    lines = list(_POSSIBLE_COMMENT.finditer(text))
    hash_lines = [line for line in lines if line[0].lstrip().startswith("#")]
    if not hash_lines:
        return lines
    other_rows = _POSSIBLE_COMMENT.sub("", text)
    symbols = set(other_rows)
    if _has_other_live_symbol(symbols) and not _has_row_of_hashes(hash_lines, other_rows):
        return lines
    dead_symbols = symbols.intersection(DEAD) or set(DEAD)
    allowed = {"#", "\n", *SEPARATORS, *dead_symbols}
    rows = {line for line in hash_lines if set(line[0]) <= allowed}
    if symbols <= HASH_GRID_SYMBOLS:
        shape = RowShape([*other_rows.split("\n"), *(row[0] for row in rows)], SEPARATORS)
        rows |= {line for line in hash_lines if shape.nearly_fits(line[0])}
    rows -= _find_banners(lines, rows, widths={len(row) for row in other_rows.split()})
    return [line for line in lines if line not in rows]


def remove_comments(text: str, comments: list[Line]) -> str:
    starts = [0, *(line.end() for line in comments)]
    ends = [*(line.start() for line in comments), len(text)]
    return "".join(text[start:end] for start, end in zip(starts, ends, strict=True))


def _has_other_live_symbol(symbols: set[str]) -> bool:
    """Return whether rows with these symbols have a live one that is not `#`."""
    is_matrix = set("01") <= symbols <= set(f"01{SEPARATORS}\n")
    # A `1` or an `x` may come from a line that gives the grid's size, such as `10x10`.
    certainly_alive = set(ALIVE) - set("#1x")
    return is_matrix or bool(symbols & certainly_alive)


def _has_row_of_hashes(hash_lines: list[Line], other_rows: str) -> bool:
    """Return whether a line such as `#..#` has the width and the dead symbol of the other rows.

    If so, `#` is a live symbol, and any other live symbol is a stray one.
    """
    rows = other_rows[:SAMPLE_SIZE].split()
    if not rows or not all(map(ROW.fullmatch, rows)):
        return False
    dead_symbols = set(DEAD).intersection("".join(rows))
    if len(dead_symbols) != 1:
        return False
    symbols = {"#", *dead_symbols}
    widths = {len(row) for row in rows}
    candidates = (line[0].strip() for line in hash_lines)
    return any(set(row) == symbols and {len(row)} == widths for row in candidates)


def _find_banners(lines: list[Line], rows: set[Line], widths: set[int]) -> set[Line]:
    """Return the lines that could pass for rows, but only set off the comments at a file's top.

    `rows` are those of `lines` that could be rows, and `widths` are those of all the other rows.
    """
    content_start = find_content_start(lines[0].string)
    comment_indents = {_indent_of(line[0]) for line in lines if line not in rows}

    def is_in_heading(line: Line) -> bool:
        if line.end() > content_start:
            return False
        if line not in rows:
            return True
        # Where every row starts with `#`, only its look tells the first row from a banner.
        return bool(_BANNER.fullmatch(line[0].strip())) and _indent_of(line[0]) in comment_indents

    heading = list(takewhile(is_in_heading, lines))
    comment_indexes = [index for index, line in enumerate(heading) if line not in rows]
    if not comment_indexes:
        return set()
    last_comment = comment_indexes[-1]
    banners = heading[:last_comment]  # No row comes before the heading's last comment.
    if last_comment + 1 < len(heading):  # The line after it may close the heading.
        line = heading[last_comment + 1]
        text = line[0].strip()
        is_repeat = text in (banner[0].strip() for banner in banners)
        has_wrong_width = len(widths) == 1 and len(text) not in widths
        is_all_hashes = not text.strip("#")
        if is_repeat or (has_wrong_width and is_all_hashes):
            banners.append(line)
    return set(banners)


def _indent_of(line: str) -> int:
    return len(line) - len(line.lstrip())
