"""Reads lists of cells and matrices, as Python, JSON, NumPy and Mathematica write them.

cells = [(0, 0), (1, 0), (2, 0)]                   pairs of x and y, with y up
{{0, 1, 0}, {0, 0, 1}, {1, 1, 1}}                  a matrix, top row first
{"name": "Domino", "cells": [[0, 0], [1, 0]]}      JSON, which may also give a rule
[{"x": 0, "y": 0}, {"x": 1, "y": 0}]
[".O.", "..O", "OOO"]

`detection.py` picks this reader when a text looks like such a list.
"""

import json
import re
from typing import Any

from lifegen.base.errors import InputError, quote_value
from lifegen.base.files import make_error_at
from lifegen.life.cells import Cells
from lifegen.life.colony import Colony, colony_of
from lifegen.patterns import grid
from lifegen.patterns.comments import find_content_start, make_metadata
from lifegen.patterns.tables import NOT_A_CELL, STATE_NAMES, WHOLE_NUMBER, parse_pairs, parse_state
from lifegen.rules.rule import CONWAY, RuleContext

# What may come before the first bracket: `cells = `, `glider := ` or `a = np.array`.
_ASSIGNMENT = r"\s*+(?:\w++\s*+:?=\s*+)?(?:(?:np\.|numpy\.)?array(?=\())?"
# The same, if brackets follow and then a number, a boolean or a closing bracket: `cells = [(0`.
_LIST_START = re.compile(rf"(?i){_ASSIGNMENT}(?=[\[({{][\s\[({{]*+(?:[-+\d\])}}]|true|false))")
_JSON_START = re.compile(r'\s*+(?:\[\s*+)?\{\s*+"|\s*+\[\s*+"')  # `{"`, `[{"` or `["`
_PUNCTUATION = r"[\s,;\[\](){}]"
# Pairs in any kind of brackets, and punctuation: `[(0, 0), {1, -2}]`.
_PAIRS = re.compile(
    rf"(?:[\[({{]\s*+{WHOLE_NUMBER}[\s,]++{WHOLE_NUMBER}[\s,]*+[\])}}]|{_PUNCTUATION})*+"
)
_BIT = r"(?:[01](?:\.0*+)?|true|false)(?=[\s,\])}])"  # `1`, `0.`, `1.0` or `true`
# Rows of bits in any kind of brackets, and punctuation: `[[0, 1, 0], [1. 1. 1.]]`.
_MATRIX = re.compile(rf"(?i)(?:[\[({{]\s*+(?:{_BIT}[\s,]*+)++[\])}}]|{_PUNCTUATION})*+")
_INNERMOST = re.compile(r"[\[({]([^\[\](){}]*+)[\])}]")  # brackets with none inside: `(0, 1)`
_DTYPE = re.compile(r"dtype=[\w.]+")  # NumPy's `dtype=np.uint8`


def recognises(text: str) -> bool:
    start = find_content_start(text)
    head = text[: start + 1000].replace("−", "-")
    return bool(_LIST_START.match(head, start) or _JSON_START.match(head, start))


def read(text: str, rules: RuleContext) -> Colony:
    """Return the colony in a list, a matrix or JSON."""
    text = text.replace("−", "-")  # a typeset minus sign
    start = find_content_start(text)
    opening = _LIST_START.match(text, start)
    if not opening:
        return _read_json(_decode_json(text, start), rules)
    # Spaces keep all else in its place, for the sake of errors.
    text = _DTYPE.sub(lambda match: " " * len(match[0]), text)
    return colony_of(_read_brackets(text, opening.end()))


def _read_brackets(text: str, start: int) -> Cells:
    """Return the cells of the pairs or the matrix whose first bracket is at `start`."""
    is_matrix = _starts_with_row(text, start)
    valid_part = (_MATRIX if is_matrix else _PAIRS).match(text, start)
    if valid_part and valid_part.end() < len(text):
        cause = f"{NOT_A_CELL}, and a row of a grid has only 0 and 1" if is_matrix else NOT_A_CELL
        raise make_error_at(text, valid_part.end(), cause)
    for opening, closing in [("(", ")"), ("[", "]"), ("{", "}")]:
        if text.count(opening, start) != text.count(closing, start):
            raise make_error_at(
                text, len(text.rstrip()), "the list of cells has unbalanced brackets"
            )
    return _read_matrix(text, start) if is_matrix else parse_pairs(text[start:])


def _starts_with_row(text: str, start: int) -> bool:
    """Return whether the first item is a row of a matrix, and not a cell.

    Two numbers are a cell, but any other count of them is a row, and so are two booleans.
    """
    first = _INNERMOST.search(text, start)
    words = re.findall(r"[^\s,]+", first[1].lower()) if first else []
    return len(words) not in (0, 2) or "true" in words or "false" in words


def _read_matrix(text: str, start: int) -> Cells:
    rows: list[str] = []
    for row in _INNERMOST.finditer(text, start):
        digits = row[1].lower().replace("true", "1").replace("false", "0")
        rows.append(re.sub(r"\.0*|[\s,]+", "", digits))  # `1.0, 0.0` becomes `10`.
        if len(rows[-1]) != len(rows[0]):
            cause = f"this row has {len(rows[-1])} cells, but the first has {len(rows[0])}"
            raise make_error_at(text, row.start(), cause)
    return grid.find_live_cells("\n".join(rows), alive="1")


def _decode_json(text: str, start: int) -> Any:
    try:
        return json.loads(text[start:])
    except json.JSONDecodeError as error:
        raise make_error_at(text, start + error.pos, f"not valid JSON: {error.msg}") from None
    except (RecursionError, ValueError):
        raise InputError("the JSON is nested too deeply, or has too long a number") from None


def _read_json(value: Any, rules: RuleContext) -> Colony:
    """Return the colony in a JSON list, or in an object that has one such list under any key."""
    if isinstance(value, list):
        return colony_of(_read_json_cells(value))
    keys = [key for key in value if isinstance(value[key], list) and _may_be_cells(value[key])]
    if len(keys) > 1:
        raise InputError(f"it is unclear whether {keys[0]!r} or {keys[1]!r} holds the cells")
    if not keys:
        raise InputError('no pattern here: expected JSON such as {"cells": [[0, 0], [1, 0]]}')
    name, author, about = (str(value.get(key) or "") for key in ("name", "author", "description"))
    rule = rules.parse(value.get("rule") or value.get("rules") or CONWAY)
    return colony_of(_read_json_cells(value[keys[0]]), rule, make_metadata([about], name, author))


def _may_be_cells(items: list[Any]) -> bool:
    """Return whether a list could hold cells or rows, as opposed to tags or a size."""
    if not items:
        return True
    first = items[0]
    return isinstance(first, list | dict) or (isinstance(first, str) and grid.is_row(first))


def _read_json_cells(items: list[Any]) -> Cells:
    if all(isinstance(item, str) for item in items):
        return grid.read_rows(items)
    if all(isinstance(item, dict) for item in items):
        return Cells.of((item.get("x"), item.get("y")) for item in items if _is_alive(item))
    return Cells.of(items)


def _is_alive(cell: dict[str, Any]) -> bool:
    """Return whether an object such as `{"x": 0, "y": 0, "alive": true}` is a live cell.

    It is alive unless it says otherwise. A `false` under an unknown key is refused as unclear.
    """
    if "x" not in cell or "y" not in cell:
        raise InputError(f"a cell needs an x and a y, which {quote_value(cell)} lacks")
    for key, value in cell.items():
        is_state_key = key.lower() in STATE_NAMES
        state = parse_state(str(value))
        if is_state_key and state is not None:
            return state
        if is_state_key or value is False:
            raise InputError(
                f'it is unclear whether {quote_value(cell)} is alive; use "alive": true'
            )
    return True
