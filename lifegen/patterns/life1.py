"""Reads Life 1.05, Life 1.06 and Xlife, from which both come, and writes Life 1.06.

    #Life 1.05        #Life 1.06
    #P -1 -1          0 -1
    .*.               1 0
    ..*               -1 1
    ***               0 1
                      1 1

Life 1.05 has blocks of rows, each after the position of its top left corner. Life 1.06 has a pair
of numbers for each cell. Xlife may mix the two, and has no header. In all of them, y is down.
"""

import io
import re
from collections.abc import Iterator

import numpy as np

from lifegen.base.files import make_error_at
from lifegen.life.cells import Cells, check_reach, make_reach_error
from lifegen.life.colony import Colony, metadata_of
from lifegen.patterns import grid
from lifegen.patterns.comments import (
    find_content_start,
    find_tagged_lines,
    format_comments,
    parse_rule_at,
    read_tagged_metadata,
)
from lifegen.patterns.conversion import list_two_state_cells, make_colony
from lifegen.rules.rule import CONWAY, RuleContext

_HEADER = re.compile(r"(?im)^[ \t]*+#[ \t]*+life[ \t]*+1\.0[56]")  # `#Life 1.05`
# The line that starts a block: `#P -1 -1`, `#R 10 20` or `#A`.
_BLOCK_START = re.compile(r"(?m)^[ \t]*+#[PRA](?:[ \t]*+[+-]?\d++[ \t,]++[+-]?\d++)?[ \t]*+$")
# Xlife's named block, `#B glider`, or its inclusion of one, `#I :glider 10 20`.
_INCLUDE = re.compile(r"(?m)^[ \t]*+#(?:B[ \t]++\S++|I[ \t]++\S++(?:[ \t]++-?\d++)*+)[ \t]*+$")
# One piece of a file. The five alternatives are:
#   the start of a block, such as `#P -1 -1`;
#   a blank line or a comment, but not a mistyped `#P 1` or a row such as `#..#`;
#   consecutive rows, such as `.*.`;
#   consecutive pairs of numbers, such as `0 -1`;
#   anything else, which is a mistake.
_PIECE = re.compile(
    r"""(?mx) ^[ \t]*+ (?:
      \#(?P<tag>[PRA]) (?:[ \t]*+ (?P<x>[+-]?\d{1,30}) [ \t,]++ (?P<y>[+-]?\d{1,30}))? [ \t]*+ $
    | \#(?!P[ \t]*[-+\d]|\#*+\.[.\#]*+$)[^\n]* | $
    | (?P<rows> (?:[ \t]*+ [.*O]++ [ \t]*+ (?:\n|\Z))++ )
    | (?P<pairs> (?:[ \t]*+ [+-]?[0-9]++ [ \t,]++ [+-]?[0-9]++ [ \t]*+ (?:\n|\Z))++ )
    | (?P<mistake>.) )"""
)


def recognises(text: str) -> bool:
    """Return whether a text has a header, or has Xlife's tags and then a row or a pair."""
    start = find_content_start(text)
    if _HEADER.search(text, 0, start):
        return True
    first_line = text[start : start + 1000].partition("\n")[0]
    first_piece = _PIECE.match(first_line)
    has_xlife_tags = _BLOCK_START.search(text, 0, start) or _INCLUDE.search(text, 0, start)
    return bool(has_xlife_tags and first_piece and not first_piece["mistake"])


def read(text: str, rules: RuleContext) -> Colony:
    """Return the colony in any of the three formats."""
    if include := _INCLUDE.search(text):
        cause = "Xlife's #B blocks and #I includes are not supported; save it from Xlife as RLE"
        raise make_error_at(text, include.start(), cause)
    rule = CONWAY
    for line in find_tagged_lines(text):
        if line["tag"] in ("R", "U") and not _BLOCK_START.match(line[0]):
            rule = parse_rule_at(text, line.start("rest"), line["rest"], rules)
        elif line["tag"] == "N" and not line["rest"]:  # `#N` alone asks for the normal rule.
            rule = CONWAY
    return make_colony(Cells.union(_read_blocks(text)), rule, read_tagged_metadata(text))


def _read_blocks(text: str) -> Iterator[Cells]:
    """Yield the cells of each stretch of rows or of pairs. Pairs after `#R x y` are relative."""
    column = row = 0
    are_pairs_relative = False
    for piece in _PIECE.finditer(text):
        if piece["mistake"]:
            cause = "expected a row of . and *, two whole numbers, or `#P x y`"
            raise make_error_at(text, piece.start(), cause)
        if piece["tag"]:
            are_pairs_relative = piece["tag"] == "R" and bool(piece["x"])
        if piece["x"]:
            column, row = int(piece["x"]), int(piece["y"])
            check_reach(max(abs(column), abs(row)))
        elif piece["rows"]:
            rows = piece["rows"].split()
            yield grid.find_live_cells("\n".join(rows), alive="*O").moved(column, -row)
            row += len(rows)
        elif piece["pairs"]:
            cells = _read_pairs(piece["pairs"])
            yield cells.moved(column, -row) if are_pairs_relative else cells


def _read_pairs(text: str) -> Cells:
    """Return the cells in lines that each have two whole numbers."""
    try:
        pairs = np.loadtxt(io.StringIO(text.replace(",", " ")), np.int64, ndmin=2)
    except ValueError:  # A number has more than 64 bits.
        raise make_reach_error() from None
    check_reach(max(int(pairs.max()), -int(pairs.min())))
    return Cells.distinct(pairs[:, 0], -pairs[:, 1])


def write(colony: Colony) -> str:
    """Return a colony as Life 1.06."""
    cells = list_two_state_cells(colony).in_reading_order()
    comments = format_comments(metadata_of(colony), "#D ")
    rule = "" if colony.rule == CONWAY else f"#R {colony.rule}\n"
    numbers = tuple(np.stack([cells.xs, -cells.ys], axis=1).ravel().tolist())
    template = "%d %d\n" * cells.population  # One template is much quicker than one for each cell.
    return f"#Life 1.06\n{comments}{rule}{template % numbers}"
