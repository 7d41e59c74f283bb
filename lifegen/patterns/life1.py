"""Life 1.05 (blocks of rows), Life 1.06 (a cell to a line) and Xlife, from which both come."""

import re
from collections.abc import Iterator

import numpy as np

from lifegen.base.files import error_at
from lifegen.life.cells import Cells, check_reach
from lifegen.life.colony import Colony, metadata_of
from lifegen.patterns import grid
from lifegen.patterns.comments import (
    comment_lines,
    content_start,
    metadata_by_tag,
    rule_at,
    tagged_lines,
)
from lifegen.patterns.saved import colony_from, places_of
from lifegen.patterns.tables import cells_in_pairs
from lifegen.rules.rule import CONWAY, RuleContext

_HEADER = re.compile(r"(?im)^[ \t]*+#[ \t]*+life[ \t]*+1\.0[56]")
_BLOCK = re.compile(r"(?m)^[ \t]*+#[PRA](?:[ \t]*+[+-]?\d++[ \t,]++[+-]?\d++)?[ \t]*+$")
_INCLUDE = re.compile(r"(?m)^[ \t]*+#(?:B[ \t]++\S++|I[ \t]++\S++(?:[ \t]++-?\d++)*+)[ \t]*+$")
_PIECE = re.compile(
    r"""(?mx) ^[ \t]*+ (?:
      \#(?P<tag>[PRA]) (?:[ \t]*+ (?P<x>[+-]?\d{1,30}) [ \t,]++ (?P<y>[+-]?\d{1,30}))? [ \t]*+ $
    | \#(?!P[ \t]*[-+\d]|\#*+\.[.\#]*+$)[^\n]* | $
    | (?P<rows> (?:[ \t]*+ [.*O]++ [ \t]*+ (?:\n|\Z))++ )
    | (?P<pairs> (?:[ \t]*+ [+-]?\d++ [ \t,]++ [+-]?\d++ [ \t]*+ (?:\n|\Z))++ )
    | (?P<fault>.) )"""
)


def recognises(text: str) -> bool:
    start = content_start(text)
    if _HEADER.search(text, 0, start):
        return True
    first = _PIECE.match(text[start : start + 1000].partition("\n")[0])
    is_xlife = _BLOCK.search(text, 0, start) or _INCLUDE.search(text, 0, start)
    return bool(is_xlife and first and not first["fault"])


def read(text: str, rules: RuleContext) -> Colony:
    if include := _INCLUDE.search(text):
        cause = "Xlife's #B blocks and #I includes are not supported; save it from Xlife as RLE"
        raise error_at(text, include.start(), cause)
    rule = CONWAY
    for note in tagged_lines(text):
        if note["tag"] in ("R", "U") and not _BLOCK.match(note[0]):
            rule = rule_at(text, note.start("rest"), note["rest"], rules)
        elif note["tag"] == "N" and not note["rest"]:
            rule = CONWAY
    return colony_from(Cells.union(_pieces(text)), rule, "", metadata_by_tag(text))


def _pieces(text: str) -> Iterator[Cells]:
    column = row = 0
    are_pairs_relative = False
    for piece in _PIECE.finditer(text):
        if piece["fault"]:
            cause = "expected a row of . and *, two whole numbers, or `#P x y`"
            raise error_at(text, piece.start(), cause)
        if piece["tag"]:
            are_pairs_relative = piece["tag"] == "R" and bool(piece["x"])
        if piece["x"]:
            column, row = int(piece["x"]), int(piece["y"])
            check_reach(max(abs(column), abs(row)))
        elif piece["rows"]:
            rows = piece["rows"].split()
            yield grid.cells_in("\n".join(rows), "*O").moved(column, -row)
            row += len(rows)
        elif piece["pairs"]:
            listed = cells_in_pairs(piece["pairs"])
            cells = Cells(listed.xs, -listed.ys)
            yield cells.moved(column, -row) if are_pairs_relative else cells


def write(colony: Colony) -> str:
    cells = places_of(colony).in_reading_order()
    rule = "" if colony.rule == CONWAY else f"#R {colony.rule}\n"
    numbers = tuple(np.stack([cells.xs, -cells.ys], 1).ravel().tolist())
    lines = "%d %d\n" * cells.population % numbers
    return f"#Life 1.06\n{comment_lines(metadata_of(colony), '#D ')}{rule}{lines}"
