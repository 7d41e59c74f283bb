"""Defines `Spool`, a temporary file that holds boards, so that they need not be kept in memory.

A render goes over a run several times, but an iterator or a compressed file can be read only from
start to end. `streams.py` and `files.py` copy those here.
"""

import tempfile
import threading
import weakref
from array import array
from collections.abc import Iterator
from contextlib import contextmanager
from typing import Any

import numpy as np

from lifegen.base.errors import RenderError
from lifegen.boards.model import Board


class Spool:
    """Stores boards of one shape. The system removes its file, however the process ends."""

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
