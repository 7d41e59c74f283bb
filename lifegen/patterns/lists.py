"""Reads lists of cells and matrices, as JSON, Python, NumPy and Mathematica write them.

    cells = [(0, 0), (1, 0), (2, 0)]                   pairs of x and y, with y up
    {{0, 1, 0}, {0, 0, 1}, {1, 1, 1}}                  a matrix, top row first
    {"name": "Domino", "cells": [[0, 0], [1, 0]]}      JSON, which may also give a rule
    [{"x": 0, "y": 0}, {"x": 1, "y": 0}]
    [".O.", "..O", "OOO"]

The other languages' lists are respelled as JSON. A `.npy` file holds pairs or a matrix too.
"""

import io
import json
import re
from itertools import islice
from tokenize import TokenError
from typing import Any

import numpy as np

from lifegen.base.errors import InputError, quote_value
from lifegen.base.files import make_error_at
from lifegen.life.cells import Cells, is_grid_row, parse_cell, parse_state_grid
from lifegen.life.colony import Colony, colony_of
from lifegen.patterns import grid
from lifegen.patterns.comments import find_content_start, make_metadata
from lifegen.patterns.tables import NOT_A_CELL, STATE_NAMES, TIME_NAMES, parse_state
from lifegen.rules.rule import CONWAY, RuleContext

NPY_MAGIC = np.lib.format.MAGIC_PREFIX
SEVERAL_BOARDS = (
    "these are several boards, but a colony is one; to play them, use `lifegen.animate(boards)` "
    "in Python, or save them with `numpy.save` and give that file as `boards`"
)

# What may come before the first bracket: `cells = `, `glider := ` or `a = np.array`.
_ASSIGNMENT = r"\s*+(?:\w++\s*+:?=\s*+)?(?:(?:np\.|numpy\.)?array(?=\())?"
# The same, if brackets follow and then a number, a boolean or a closing bracket: `cells = [(0`.
_LIST_START = re.compile(rf"(?i){_ASSIGNMENT}(?=[\[({{][\s\[({{]*+(?:[-+\d\])}}]|true|false))")
_JSON_START = re.compile(r'\s*+(?:\[\s*+)?\{\s*+"|\s*+\[\s*+"')  # `{"`, `[{"` or `["`
_SQUARE_BRACKETS = str.maketrans("({)}", "[[]]")
# What JSON does without: NumPy's `dtype=uint8`, the point of `1.`, a sign `+`, or `;` after a list.
_NEEDLESS = re.compile(r"dtype=[\w.]++|(?<=\d)\.(?!\d)|(?<![\w.])\+|(?<=\]);")
_TRAILING_COMMA = re.compile(r",(?=\s*+\])")
_MISSING_COMMA = re.compile(r"(?<=[\w\]])\s(?=\s*+[-\w\[])|(?<=\])(?=\[)")  # NumPy prints `[0 1]`.
_INNERMOST = re.compile(r"[\[({][^\[\](){}]*+[\])}]")  # brackets with none inside: `(0, 1)`


def recognises(text: str) -> bool:
    start = find_content_start(text)
    head = text[: start + 1000].replace("−", "-")
    return bool(_LIST_START.match(head, start) or _JSON_START.match(head, start))


def read(text: str, rules: RuleContext) -> Colony:
    """Return the colony in a list, a matrix or JSON."""
    text = text.replace("−", "-")  # a typeset minus sign
    start = find_content_start(text)
    if opening := _LIST_START.match(text, start):
        return colony_of(_read_brackets(text, opening.end()))
    value = _decode_json(text[start:], text, start, "not valid JSON")
    return colony_of(_read_items(value)) if isinstance(value, list) else _read_object(value, rules)


def read_npy(data: bytes, rules: RuleContext) -> Colony:
    """Return the colony in a `.npy` file, as it would be read from an array in Python."""
    try:
        array = np.load(io.BytesIO(data), allow_pickle=False)
    except (ValueError, TypeError, SyntaxError, TokenError, EOFError, MemoryError):
        raise InputError("it is not an array of numbers that NumPy saved, or is damaged") from None
    if array.ndim != 2:
        cause = f"expected rows and columns, not the shape {array.shape}"
        raise InputError(SEVERAL_BOARDS if array.ndim == 3 else cause)
    if not (len(array) and is_grid_row(array[0])):
        return colony_of(Cells.of(array))
    states = parse_state_grid(array, rules.default.transition.states)
    return colony_of(Cells.of_grid(states), rules.default)


def _read_brackets(text: str, start: int) -> Cells:
    """Return the cells of the pairs or the matrix whose first bracket is at `start`."""
    # Each step keeps every character in its place, so that an error points at what was typed.
    spelled = f"[{text[start:].lower().translate(_SQUARE_BRACKETS)}]"
    if spelled.count("[") != spelled.count("]"):
        raise make_error_at(text, len(text.rstrip()), "the list of cells has unbalanced brackets")
    spelled = _NEEDLESS.sub(lambda needless: " " * len(needless[0]), spelled)
    spelled = _MISSING_COMMA.sub(",", _TRAILING_COMMA.sub(" ", spelled))
    items = _decode_json(spelled, text, start - 1, f"{NOT_A_CELL}, and a row has only 0 and 1")
    while len(items) == 1 and (not items[0] or isinstance(items[0][0], list)):
        (items,) = items
    if mistake := _find_mistake(items):
        index, cause = mistake
        bracket = next(islice(_INNERMOST.finditer(text, start), index, None), None)
        raise make_error_at(text, bracket.start() if bracket else start, cause)
    return Cells.of(items)


def _decode_json(spelled: str, text: str, start: int, cause: str) -> Any:
    """Return the value of some JSON, which stands for `text` from `start` on."""
    try:
        return json.loads(spelled)
    except json.JSONDecodeError as error:
        offset = min(start + error.pos, len(text))
        raise make_error_at(text, offset, f"{cause}: {error.msg}") from None
    except (RecursionError, ValueError):
        raise InputError("the list is nested too deeply, or has too long a number") from None


def _find_mistake(items: list[Any]) -> tuple[int, str] | None:
    """Return the index of the first item that is neither a cell nor a row, and what is wrong."""
    is_matrix = bool(items) and is_grid_row(items[0])
    for index, item in enumerate(items):
        if isinstance(item, list) and item and isinstance(item[0], list):
            return index, SEVERAL_BOARDS
        if not is_matrix:
            try:
                parse_cell(item)
            except InputError as error:
                return index, str(error)
        elif not isinstance(item, list) or item.count(0) + item.count(1) != len(item):
            return index, f"{NOT_A_CELL}, and a row has only 0 and 1, not {quote_value(item)}"
        elif len(item) != len(items[0]):
            return index, f"this row has {len(item)} cells, but the first has {len(items[0])}"
    return None


def _read_object(value: dict[str, Any], rules: RuleContext) -> Colony:
    """Return the colony in a JSON object that has one list of cells, under any key."""
    keys = [key for key in value if isinstance(value[key], list) and _may_be_cells(value[key])]
    if len(keys) > 1:
        raise InputError(f"it is unclear whether {keys[0]!r} or {keys[1]!r} holds the cells")
    if not keys:
        raise InputError('no pattern here: expected JSON such as {"cells": [[0, 0], [1, 0]]}')
    name, author, about = (str(value.get(key) or "") for key in ("name", "author", "description"))
    rule = rules.parse(value.get("rule") or value.get("rules") or CONWAY)
    return colony_of(_read_items(value[keys[0]]), rule, make_metadata([about], name, author))


def _may_be_cells(items: list[Any]) -> bool:
    """Return whether a list could hold cells or rows, as opposed to tags or a size."""
    if not items:
        return True
    first = items[0]
    return isinstance(first, list | dict) or (isinstance(first, str) and grid.is_row(first))


def _read_items(items: list[Any]) -> Cells:
    """Return the cells of a JSON list of text rows, of objects, of pairs or of rows."""
    if all(isinstance(item, str) for item in items):
        return grid.read_rows(items)
    if all(isinstance(item, dict) for item in items):
        for key in TIME_NAMES:
            if any(item.get(key) != items[0].get(key) for item in items):
                raise InputError(f"the key {key!r} changes; keep the cells of one generation")
        return Cells.of((item["x"], item["y"]) for item in items if _is_alive(item))
    if mistake := _find_mistake(items):
        index, cause = mistake
        raise InputError(f"item {index + 1:,} of the list: {cause}")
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
