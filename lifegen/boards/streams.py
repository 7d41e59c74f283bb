"""Takes boards from a list, a generator or any other iterable, and keeps them in a temporary file.

A render goes over a run several times, but an iterator can be read only once, and may be too long
to keep in memory. It may also never end, so no board is taken until it is known how many are shown.
"""

import sys
import tempfile
import threading
import weakref
from array import array
from collections.abc import Iterable, Iterator, Sized
from contextlib import contextmanager
from itertools import chain, islice
from typing import Any

import numpy as np

from lifegen.base import limits
from lifegen.base.errors import InputError, Place, RenderError, errors_at
from lifegen.base.progress import stop_if_cancelled
from lifegen.base.units import format_bytes
from lifegen.boards.model import (
    Board,
    Boards,
    Survey,
    fill_mask,
    make_empty_error,
    narrow_states,
    parse_board,
)


class BoardStream(Boards):
    """Reads an iterable once, and copies each board, which its maker may then go on to change."""

    def __init__(self, boards: Iterable[object]) -> None:
        self.survey = Survey()  # of the boards that have been taken so far
        self._may_be_endless = not isinstance(boards, Sized)
        self._remaining = chain(boards)  # Unlike `iter`, this runs none of the user's code yet.
        self._spool = Spool()

    def take(self, length: int | None, place: Place) -> None:
        """Go on until the stream holds this many boards, or with None, all of them.

        A list is always taken whole. `place` is for messages. An exception from the user's own
        code passes through unchanged.
        """
        more = None
        if length and self._may_be_endless:
            more = max(0, min(length - self.survey.length, sys.maxsize))
        for given in islice(self._remaining, more):
            stop_if_cancelled()
            with errors_at(place):
                self._append(given)
                if self._may_be_endless and not length:
                    self._refuse_if_endless()
        if not self.survey.length:
            with errors_at(place):
                hint = "; an iterator that has been read once is empty"
                raise make_empty_error(hint if self._may_be_endless else "")

    def _append(self, given: object) -> None:
        board = narrow_states(parse_board(given, self.survey.length))
        survey = self.survey.including(board)
        self._spool.append(fill_mask(board))
        self.survey = survey
        vars(self).pop("integers", None)  # What was cached is of the earlier boards only.

    def _refuse_if_endless(self) -> None:
        if self.survey.length > limits.ENDLESS_BOARDS or self._spool.size > limits.BOARD_BYTES:
            raise InputError(
                f"the boards have not ended by board {self.survey.length - 1:,}; give "
                "`generations` or `duration`. Without either, the limit is "
                f"{limits.ENDLESS_BOARDS:,} boards or {format_bytes(limits.BOARD_BYTES)}"
            )

    def read(self, number: int) -> Board:
        return self._spool.read(number)


class Spool:
    """Stores boards of one shape in a file, which the system removes however the process ends."""

    def __init__(self) -> None:
        with _reporting_disk_errors():
            self._file = tempfile.TemporaryFile(prefix="lifegen-")  # noqa: SIM115
        weakref.finalize(self, self._file.close)
        self._lock = threading.Lock()
        self._shape: tuple[int, ...] = ()
        self._types: list[np.dtype[Any]] = []  # A run may begin with integers and go on to floats.
        self._offsets = array("q", [0])  # where each board starts, and then where the last ends

    @property
    def size(self) -> int:
        """The bytes in the file."""
        return self._offsets[-1]

    def append(self, board: Board) -> None:
        with self._lock, _reporting_disk_errors():
            self._file.seek(self.size)
            self._file.write(np.ascontiguousarray(board).data)
            self._file.flush()
            self._shape = board.shape
            self._types.append(board.dtype)
            self._offsets.append(self._file.tell())

    def read(self, number: int) -> Board:
        start, end = self._offsets[number : number + 2]
        with self._lock:
            self._file.seek(start)
            data = self._file.read(end - start)
        return np.frombuffer(data, self._types[number]).reshape(self._shape)


@contextmanager
def _reporting_disk_errors() -> Iterator[None]:
    try:
        yield
    except OSError as error:
        raise RenderError(
            f"cannot keep the boards in a temporary file: {error.strerror}; "
            "the variable TMPDIR chooses its folder"
        ) from None
