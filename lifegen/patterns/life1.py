"""Life 1.05 (blocks of pictures) and Life 1.06 (a cell to a line), which Golly reads as one."""

import re

import numpy as np

from lifegen.files import error_at
from lifegen.life.cells import Cells, check_reach
from lifegen.life.colony import Colony, body_of, colony_of, credits_of
from lifegen.life.rule import CONWAY
from lifegen.patterns import plaintext
from lifegen.patterns.coordinates import cells_in_pairs
from lifegen.patterns.notes import comment_lines, content_start, credits_in, rule_at, tagged_lines

_HEADER = re.compile(r"(?im)^[ \t]*+#[ \t]*+life[ \t]*+1\.0[56]")
_BLOCK = re.compile(r"(?m)^[ \t]*+#P\b")
_PIECE = re.compile(
    r"""(?mx) ^[ \t]*+ (?:
      \#P (?:[ \t]*+ (?P<x>[+-]?\d{1,30}) [ \t,]++ (?P<y>[+-]?\d{1,30}))? [ \t]*+ $
    | \#(?!P[ \t]*[-+\d])[^\n]* | $
    | (?P<picture> (?:[ \t]*+ [.*O]++ [ \t]*+ (?:\n|\Z))++ )
    | (?P<pairs> (?:[ \t]*+ [+-]?\d++ [ \t,]++ [+-]?\d++ [ \t]*+ (?:\n|\Z))++ )
    | (?P<fault>.) )"""
)


def recognises(text: str) -> bool:
    start = content_start(text)
    if _HEADER.search(text, 0, start):
        return True
    return bool(_BLOCK.search(text, 0, start)) and plaintext.recognises(text)


def read(text: str) -> Colony:
    rule, comments = CONWAY, []
    for note in tagged_lines(text):
        if note["tag"] == "R":
            rule = rule_at(text, note.start("rest"), note["rest"])
        elif note["tag"] == "N" and not note["rest"]:
            rule = CONWAY
        elif note["tag"] in ("D", "C"):
            comments.append(note["rest"])
    return colony_of(Cells.union(_pieces(text)), rule, credits_in(comments))


def _pieces(text: str) -> list[Cells]:
    pieces, column, row = [], 0, 0
    for piece in _PIECE.finditer(text):
        if piece["fault"]:
            cause = "expected a row of . and *, two whole numbers, or `#P x y`"
            raise error_at(text, piece.start(), cause)
        if piece["x"]:
            column, row = int(piece["x"]), int(piece["y"])
            check_reach(max(abs(column), abs(row)))
        elif piece["picture"]:
            rows = piece["picture"].split()
            pieces.append(plaintext.cells_in("\n".join(rows)).moved(column, -row))
            row += len(rows)
        elif piece["pairs"]:
            listed = cells_in_pairs(piece["pairs"])
            pieces.append(Cells(listed.xs, -listed.ys))
    return pieces


def write(colony: Colony) -> str:
    cells = body_of(colony).listed().in_reading_order()
    rule = "" if colony.rule == CONWAY else f"#R {colony.rule}\n"
    numbers = tuple(np.stack([cells.xs, -cells.ys], 1).ravel().tolist())
    lines = "%d %d\n" * cells.population % numbers
    return f"#Life 1.06\n{comment_lines(credits_of(colony), '#D ')}{rule}{lines}"
