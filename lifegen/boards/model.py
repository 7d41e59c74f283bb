"""Defines `Boards`, a run of boards that can be read in any order, and says what a board may be.

A board holds either *states*, which are whole numbers from 0 to 255, or *values*, which are any
other numbers, unless they are integers that a style treats as states. Its row 0 is at the top.
Boards are numbered from 0, as generations are.
"""

import hashlib
import math
from abc import ABC, abstractmethod
from collections.abc import Iterable
from functools import cached_property
from typing import Any, NamedTuple, TypeAlias

import numpy as np
from numpy.typing import NDArray

from lifegen.base import limits
from lifegen.base.errors import InputError
from lifegen.base.geometry import Box

Board: TypeAlias = NDArray[Any]

_COLOUR_CHANNELS = (3, 4)
_KINDS_OF_DATA = {"O": "Python objects", "U": "text", "S": "text", "c": "complex numbers"}


class Survey(NamedTuple):
    """Holds what must be known about all the boards of a run before any is drawn."""

    length: int = 0  # how many boards there are
    shape: tuple[int, ...] = ()  # the rows and the columns of each
    has_values: bool = False  # as opposed to states
    lowest: float = math.inf  # of the finite numbers
    highest: float = -math.inf
    digest: str = ""
    has_floats: bool = False  # among its values

    @staticmethod
    def of(boards: Iterable[Board]) -> "Survey":
        """Return the survey of a whole run. Raise an InputError if it has no boards."""
        survey = Survey()
        for board in boards:
            survey = survey.including(narrow_states(board))
        if not survey.length:
            raise make_empty_error()
        return survey

    def including(self, board: Board) -> "Survey":
        """Return the survey with one more board, which has been through `narrow_states`."""
        if self.length and board.shape != self.shape:
            raise InputError(
                f"board {self.length:,} has the shape {board.shape}, but board 0 has {self.shape}"
            )
        has_values = board.dtype != np.uint8
        has_floats = board.dtype.kind == "f"
        board = fill_mask(board)
        finite = board[np.isfinite(board)] if board.dtype.kind == "f" else board
        digest = hashlib.sha256(f"{self.digest}{board.shape}{board.dtype.str}".encode())
        digest.update(np.ascontiguousarray(board).data)
        return Survey(
            length=self.length + 1,
            shape=board.shape,
            has_values=self.has_values or has_values,
            lowest=min(self.lowest, float(finite.min())) if finite.size else self.lowest,
            highest=max(self.highest, float(finite.max())) if finite.size else self.highest,
            digest=digest.hexdigest(),
            has_floats=self.has_floats or has_floats,
        )

    @property
    def box(self) -> Box:
        """The cells that a board covers. Column c of row r is the cell (c, −r)."""
        rows, columns = self.shape
        return Box(0, columns - 1, 1 - rows, 0)


def narrow_states(board: Board) -> Board:
    """Return a board as `uint8` if it holds states, and otherwise as it is. Any mask is kept."""
    numbers = np.ma.filled(board, 0)
    if board.dtype.kind == "f":
        has_states = ((numbers == 0) | (numbers == 1)).all()
    else:
        has_states = numbers.min() >= 0 and numbers.max() < limits.STATES
    if not has_states:
        return board
    states = numbers.astype(np.uint8, copy=False)
    return np.ma.masked_array(states, np.ma.getmask(board)) if np.ma.is_masked(board) else states


def fill_mask(board: Board) -> Board:
    """Return a plain array, with NaN for any masked cells.

    A 0 would not do even for a board of states, since a later board may show that all are values.
    """
    if not np.ma.is_masked(board):
        return np.asarray(board)
    return np.asarray(np.ma.filled(board.astype(np.result_type(board, np.float32)), np.nan))


class Boards(ABC):
    """Gives any board of a run. Several threads may read at once."""

    survey: Survey

    @property
    def digest(self) -> str:
        """A hash of all the boards, for fingerprints."""
        return self.survey.digest

    @cached_property
    def integers(self) -> frozenset[int] | None:
        """The numbers on the boards, or None if they are floats or are too many to be states."""
        if self.survey.has_floats:
            return None
        found: set[int] = set()
        for board in map(self.read, range(self.survey.length)):
            found.update(int(n) for n in np.unique(board)[: limits.STATES + 1] if not np.isnan(n))
            if len(found - {0}) >= limits.STATES:
                return None
        return frozenset(found)

    @abstractmethod
    def read(self, number: int) -> Board:
        """Return one board, which the caller must not change."""

    def __repr__(self) -> str:
        return f"<{self.survey.length} boards of shape {self.survey.shape}>"


class BoardArray(Boards):
    """Reads boards from an array of shape (time, rows, columns), without copying it."""

    def __init__(self, array: NDArray[Any]) -> None:
        self._array = array
        self.survey = Survey.of(array)

    def read(self, number: int) -> Board:
        return fill_mask(self._array[number])


def parse_board(given: object, number: int) -> NDArray[Any]:
    """Return one item of the user's iterable as an array, which may be a masked one."""
    try:
        board = np.asanyarray(given)
    except ValueError:
        raise InputError(f"board {number:,} has rows of different lengths") from None
    if not board.ndim:
        kind = type(given).__name__
        raise InputError(f"board {number:,} should be a 2-D array, but its type is {kind}")
    _check_board(board.shape, board.dtype, number)
    return board if np.ma.is_masked(board) else np.asarray(board)


def check_run(shape: tuple[int, ...], dtype: np.dtype[Any]) -> None:
    """Refuse an array that does not hold numbers in the shape (time, rows, columns)."""
    if shape[:1] == (0,):
        raise make_empty_error()
    if len(shape) < 3 and not dtype.hasobject:
        hint = "; for a single board, use board[None], or run it as the `colony`"
        cause = f"expected the shape (time, rows, columns), not {shape}"
        raise InputError(cause + hint if len(shape) == 2 else cause)
    _check_board(shape[1:], dtype, number=0)
    if shape[0] > limits.FRAMES:
        raise InputError(
            f"there are {shape[0]:,} boards, and the limit is {limits.FRAMES:,}; "
            "keep some of them, as in boards[::10]"
        )


def _check_board(shape: tuple[int, ...], dtype: np.dtype[Any], number: int) -> None:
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


def make_empty_error(hint: str = "") -> InputError:
    return InputError(f"there are no boards, not even board 0{hint}")
