"""Cells and matrices as Python, JSON, NumPy and Mathematica write them. In pairs, y is up."""

import json
import re
from typing import Any

from lifegen.base.errors import InputError, quoted
from lifegen.base.files import error_at
from lifegen.life.cells import Cells
from lifegen.life.colony import Colony, colony_of
from lifegen.patterns import grid
from lifegen.patterns.comments import content_start, metadata_in
from lifegen.patterns.tables import NOT_A_CELL, STATE_NAMES, WHOLE, cells_in_pairs, state_of
from lifegen.rules.rule import CONWAY, RuleContext

_ASSIGNMENT = r"\s*+(?:\w++\s*+:?=\s*+)?(?:(?:np\.|numpy\.)?array(?=\())?"
_LIST_START = re.compile(rf"(?i){_ASSIGNMENT}(?=[\[({{][\s\[({{]*+(?:[-+\d\])}}]|true|false))")
_PUNCTUATION = r"[\s,;\[\](){}]"
_PAIRS = re.compile(rf"(?:[\[({{]\s*+{WHOLE}[\s,]++{WHOLE}[\s,]*+[\])}}]|{_PUNCTUATION})*+")
_INNERMOST = re.compile(r"[\[({]([^\[\](){}]*+)[\])}]")
_BIT = r"(?:[01](?:\.0*+)?|true|false)(?=[\s,\])}])"
_MATRIX = re.compile(rf"(?i)(?:[\[({{]\s*+(?:{_BIT}[\s,]*+)++[\])}}]|{_PUNCTUATION})*+")
_DTYPE = re.compile(r"dtype=[\w.]+")
_JSON_START = re.compile(r'\s*+(?:\[\s*+)?\{\s*+"|\s*+\[\s*+"')


def recognises(text: str) -> bool:
    start = content_start(text)
    head = text[: start + 1000].replace("−", "-")
    return bool(_LIST_START.match(head, start) or _JSON_START.match(head, start))


def read(text: str, rules: RuleContext) -> Colony:
    text = text.replace("−", "-")
    start = content_start(text)
    opening = _LIST_START.match(text, start)
    if not opening:
        return _from_json(_decoded(text, start), rules)
    text = _DTYPE.sub(lambda match: " " * len(match[0]), text)
    return colony_of(_in_brackets(text, opening.end()))


def _in_brackets(text: str, start: int) -> Cells:
    is_matrix = _starts_with_row(text, start)
    sound = (_MATRIX if is_matrix else _PAIRS).match(text, start)
    if sound and sound.end() < len(text):
        cause = f"{NOT_A_CELL}, and a row of a grid has only 0 and 1" if is_matrix else NOT_A_CELL
        raise error_at(text, sound.end(), cause)
    if any(text.count(pair[0], start) != text.count(pair[1], start) for pair in ("()", "[]", "{}")):
        raise error_at(text, len(text.rstrip()), "the list of cells has unbalanced brackets")
    return _matrix(text, start) if is_matrix else cells_in_pairs(text[start:])


def _starts_with_row(text: str, start: int) -> bool:
    """Two numbers are a cell, but any other count of them is a row, and so are two booleans."""
    first = _INNERMOST.search(text, start)
    words = re.findall(r"[^\s,]+", first[1].lower()) if first else []
    return len(words) not in (0, 2) or not {"true", "false"}.isdisjoint(words)


def _matrix(text: str, start: int) -> Cells:
    rows: list[str] = []
    for row in _INNERMOST.finditer(text, start):
        digits = row[1].lower().replace("true", "1").replace("false", "0")
        rows.append(re.sub(r"\.0*|[\s,]+", "", digits))
        if len(rows[-1]) != len(rows[0]):
            cause = f"this row has {len(rows[-1])} cells, but the first has {len(rows[0])}"
            raise error_at(text, row.start(), cause)
    return grid.cells_in("\n".join(rows), "1")


def _decoded(text: str, start: int) -> Any:
    try:
        return json.loads(text[start:])
    except json.JSONDecodeError as error:
        raise error_at(text, start + error.pos, f"not valid JSON: {error.msg}") from None
    except (RecursionError, ValueError):
        raise InputError("the JSON is nested too deeply, or has too long a number") from None


def _from_json(value: Any, rules: RuleContext) -> Colony:
    if isinstance(value, list):
        return colony_of(_cells_in_json(value))
    lists = [key for key in value if isinstance(value[key], list) and _may_be_cells(value[key])]
    if len(lists) > 1:
        raise InputError(f"it is unclear whether {lists[0]!r} or {lists[1]!r} holds the cells")
    if not lists:
        raise InputError('no pattern here: expected JSON such as {"cells": [[0, 0], [1, 0]]}')
    name, author, about = (str(value.get(key) or "") for key in ("name", "author", "description"))
    rule = rules.parse(value.get("rule") or value.get("rules") or CONWAY)
    return colony_of(_cells_in_json(value[lists[0]]), rule, metadata_in([about], name, author))


def _may_be_cells(items: list[Any]) -> bool:
    """As opposed to a list of tags, or a size."""
    first = items[0] if items else []
    return isinstance(first, list | dict) or (isinstance(first, str) and grid.is_row(first))


def _cells_in_json(items: list[Any]) -> Cells:
    if all(isinstance(item, str) for item in items):
        return grid.from_rows(items)
    if all(isinstance(item, dict) for item in items):
        return Cells.of((item.get("x"), item.get("y")) for item in items if _is_alive(item))
    return Cells.of(items)


def _is_alive(cell: dict[str, Any]) -> bool:
    if not {"x", "y"} <= cell.keys():
        raise InputError(f"a cell needs an x and a y, which {quoted(cell)} lacks")
    for key, value in cell.items():
        state = state_of(str(value))
        if key.lower() in STATE_NAMES and state is not None:
            return state
        if key.lower() in STATE_NAMES or value is False:
            raise InputError(f'it is unclear whether {quoted(cell)} is alive; use "alive": true')
    return True
