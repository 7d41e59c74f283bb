"""Catagolue's names for objects, such as `xq4_153` for the glider."""

import re

from lifegen.base.errors import InputError
from lifegen.life.cells import Cells
from lifegen.life.colony import Colony, PatternMetadata, colony_of
from lifegen.patterns.comments import content_start
from lifegen.rules.rule import RuleContext

_CODE = re.compile(r"\s*+(x([spq])([0-9]{1,9})_([0-9a-z]{1,1000000}))\s*+")
_STRIP_HEIGHT = 5


def recognises(text: str) -> bool:
    return bool(_CODE.fullmatch(text, content_start(text)))


def read(text: str, rules: RuleContext) -> Colony:
    match = _CODE.fullmatch(text, content_start(text))
    assert match
    code, kind, number, strips = match.groups()
    cells = _cells(strips)
    if kind == "s" and cells.population != int(number):
        raise InputError(f"the apgcode says {number} cells but spells {cells.population}")
    return colony_of(cells, metadata=PatternMetadata(name=code[:80]))


def _cells(strips: str) -> Cells:
    """Each digit is a column of five cells; w, x and y skip columns; z starts the next strip."""
    cells = []
    column = 0
    top = 0
    for symbol in re.findall(r"y.|.", strips):
        if symbol == "z":
            column = 0
            top = top + _STRIP_HEIGHT
        elif symbol == "y":
            raise InputError("the apgcode is cut short: it ends in y")
        elif symbol[0] in "wxy":
            column += {"w": 2, "x": 3}.get(symbol) or 4 + int(symbol[1], 36)
        else:
            bits = int(symbol, 32)
            cells += [(column, -top - row) for row in range(_STRIP_HEIGHT) if bits >> row & 1]
            column += 1
    return Cells.of(cells)
