"""Defines `Boards`, a run of boards that can be read in any order, and `Survey`, which sums it up.

A board holds either *states*, which are whole numbers from 0 to 255, or *values*, which are any
other numbers. Its row 0 is at the top. Boards are numbered from 0, as generations are.
"""

import hashlib
import math
from abc import ABC, abstractmethod
from collections.abc import Iterable
from typing import Any, NamedTuple, TypeAlias

import numpy as np
from numpy.typing import NDArray

from lifegen.base import limits
from lifegen.base.geometry import Box
from lifegen.boards.checks import check_same_shape, make_empty_error

Board: TypeAlias = NDArray[Any]


class Survey(NamedTuple):
    """Holds what must be known about all the boards of a run before any is drawn."""

    length: int = 0  # how many boards there are
    shape: tuple[int, ...] = ()  # the rows and the columns of each
    has_values: bool = False  # as opposed to states
    lowest: float = math.inf  # of the finite numbers
    highest: float = -math.inf
    digest: str = ""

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
        check_same_shape(board.shape, self.shape, self.length)
        finite = board[np.isfinite(board)] if board.dtype.kind == "f" else board
        digest = hashlib.sha256(f"{self.digest}{board.shape}{board.dtype.str}".encode())
        digest.update(np.ascontiguousarray(board).data)
        return Survey(
            length=self.length + 1,
            shape=board.shape,
            has_values=self.has_values or board.dtype != np.uint8,
            lowest=min(self.lowest, float(finite.min())) if finite.size else self.lowest,
            highest=max(self.highest, float(finite.max())) if finite.size else self.highest,
            digest=digest.hexdigest(),
        )

    @property
    def box(self) -> Box:
        """The cells that a board covers. Column c of row r is the cell (c, −r)."""
        rows, columns = self.shape
        return Box(0, columns - 1, 1 - rows, 0)


def narrow_states(board: Board) -> Board:
    """Return a board as `uint8` if it holds states, and otherwise as it is."""
    if board.dtype.kind == "f":
        has_states = ((board == 0) | (board == 1)).all()
    else:
        has_states = board.min() >= 0 and board.max() < limits.STATES
    return board.astype(np.uint8, copy=False) if has_states else board


class Boards(ABC):
    """Gives any board of a run. Several threads may read at once."""

    survey: Survey

    @property
    def digest(self) -> str:
        """A hash of all the boards, for fingerprints."""
        return self.survey.digest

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
        board: Board = self._array[number]
        return board
