"""Reads and writes apgcodes, which are Catagolue's names for objects. This one is the glider:

    xq4_153

It starts with `xs` and the population of a still life, `xp` and the period of an oscillator, or
`xq` and the period of a spaceship. After the underscore come the cells, in strips five rows high.
"""

import re
from collections.abc import Iterable

import numpy as np

from lifegen.base.errors import InputError
from lifegen.life.cells import ORIENTATIONS, Cells
from lifegen.life.colony import Colony, PatternMetadata, colony_of
from lifegen.patterns.comments import find_content_start
from lifegen.rules.rule import RuleContext

# `xq4_153`. The groups are the whole code, its kind, its number and its strips.
_CODE = re.compile(r"\s*+(x([spq])([0-9]{1,9})_([0-9a-z]{1,1000000}))\s*+")
_STRIP_HEIGHT = 5
_LONGEST_NAME = 80
_DIGITS = "0123456789abcdefghijklmnopqrstuvwxyz"
_BLANK_COLUMNS = re.compile("0{2,39}")  # as many as one symbol can skip


def recognises(text: str) -> bool:
    return bool(_CODE.fullmatch(text, find_content_start(text)))


def read(text: str, rules: RuleContext) -> Colony:
    """Return the object, with its code as its name. An apgcode names no rule."""
    match = _CODE.fullmatch(text, find_content_start(text))
    assert match
    code, kind, number, strips = match.groups()
    cells = _decode_strips(strips)
    if kind == "s" and cells.population != int(number):
        raise InputError(f"the apgcode says {number} cells but encodes {cells.population}")
    return colony_of(cells, metadata=PatternMetadata(name=code[:_LONGEST_NAME]))


def _decode_strips(strips: str) -> Cells:
    """Return the cells of the part after the underscore.

    Each digit of base 32 is a column of five cells, with the top one in its lowest bit. The letters
    w, x and y skip empty columns, and z starts the next strip.
    """
    cells = []
    column = 0
    top = 0
    for symbol in re.findall(r"y.|.", strips):  # A y takes the next character as its count.
        if symbol == "z":
            column = 0
            top += _STRIP_HEIGHT
        elif symbol == "w":
            column += 2
        elif symbol == "x":
            column += 3
        elif symbol == "y":
            raise InputError("the apgcode is cut short: it ends in y")
        elif symbol[0] == "y":
            column += 4 + int(symbol[1], 36)
        else:
            bits = int(symbol, 32)
            cells += [(column, -top - row) for row in range(_STRIP_HEIGHT) if bits >> row & 1]
            column += 1
    return Cells.of(cells)


def encode_phases(phases: Iterable[Cells]) -> str:
    """Return the part after the underscore, for an object that has these phases.

    Of the codes for all its phases and orientations, that is the first of the shortest.
    """
    codes = (_encode_strips(way.turn(cells)) for cells in phases for way in ORIENTATIONS)
    return min(codes, key=lambda code: (len(code), code))


def _encode_strips(cells: Cells) -> str:
    box = cells.box
    assert box
    strips, rows = np.divmod(box.y1 - cells.ys, _STRIP_HEIGHT)
    digits = np.zeros((strips.max() + 1, box.width), np.int64)
    np.add.at(digits, (strips, cells.xs - box.x0), 1 << rows)
    texts = ("".join(_DIGITS[digit] for digit in strip).rstrip("0") for strip in digits.tolist())
    return _BLANK_COLUMNS.sub(_encode_blanks, "z".join(texts))


def _encode_blanks(blanks: re.Match[str]) -> str:
    count = len(blanks[0])
    return {2: "w", 3: "x"}.get(count) or f"y{_DIGITS[count - 4]}"
