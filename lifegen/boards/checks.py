"""Refuses what cannot be drawn as boards, with a message that says how to mend it."""

import math
from typing import Any

import numpy as np
from numpy.typing import NDArray

from lifegen.base import limits
from lifegen.base.errors import InputError

_COLOUR_CHANNELS = (3, 4)
_KINDS_OF_DATA = {"O": "Python objects", "U": "text", "S": "text", "c": "complex numbers"}


def parse_board(given: object, number: int) -> NDArray[Any]:
    """Return one item of the user's iterable as an array. What is masked becomes background."""
    try:
        board = np.asanyarray(given)
    except ValueError:
        raise InputError(f"board {number:,} has rows of different lengths") from None
    if not board.ndim:
        kind = type(given).__name__
        raise InputError(f"board {number:,} should be a 2-D array, but its type is {kind}")
    check_board(board.shape, board.dtype, number)
    return np.asarray(np.ma.filled(board, np.nan if board.dtype.kind == "f" else 0))


def check_run(shape: tuple[int, ...], dtype: np.dtype[Any]) -> None:
    """Refuse an array that does not hold numbers in the shape (time, rows, columns)."""
    if shape[:1] == (0,):
        raise make_empty_error()
    if len(shape) < 3 and not dtype.hasobject:
        hint = "; for a single board, use board[None]" if len(shape) == 2 else ""
        raise InputError(f"expected the shape (time, rows, columns), not {shape}{hint}")
    check_board(shape[1:], dtype, number=0)


def check_board(shape: tuple[int, ...], dtype: np.dtype[Any], number: int) -> None:
    """Refuse a board that does not hold real numbers in rows and columns."""
    name = f"board {number:,}"
    if dtype.kind not in "biuf":
        contents = _KINDS_OF_DATA.get(dtype.kind, f"the type {dtype}")
        raise InputError(f"{name} holds {contents}; a board needs booleans or real numbers")
    if len(shape) == 3 and shape[2] in _COLOUR_CHANNELS:
        raise InputError(
            f"{name} has the shape {shape}, like an RGB picture; a board has one number for each "
            "cell, and the style gives the colours"
        )
    if len(shape) != 2 or min(shape) < 1:
        raise InputError(f"{name} has the shape {shape}, but a board needs rows and columns")
    if math.prod(shape) > limits.BOARD_CELLS:
        raise InputError(f"{name} has the shape {shape}; the limit is {limits.BOARD_CELLS:,} cells")


def check_same_shape(shape: tuple[int, ...], first_shape: tuple[int, ...], number: int) -> None:
    if number and shape != first_shape:
        raise InputError(f"board {number:,} has the shape {shape}, but board 0 has {first_shape}")


def make_empty_error(hint: str = "") -> InputError:
    return InputError(f"there are no boards, not even board 0{hint}")
