"""Defines `BoardFile`, which reads the boards in a `.npy` or `.npz` file one at a time.

`numpy.load` would hold the whole array in memory. With `mmap_mode` it would not, but then saving
the file again during a preview would crash the process. Nothing here unpickles.
"""

import math
import os
import zipfile
import zlib
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import dataclass
from functools import cached_property
from pathlib import Path
from tokenize import TokenError
from typing import IO, Any, NamedTuple

import numpy as np
from numpy.lib import format as npy

from lifegen.base import limits
from lifegen.base.errors import InputError, error_location, quote_value
from lifegen.base.progress import stop_if_cancelled
from lifegen.base.units import format_bytes
from lifegen.boards.model import Board, Boards, Survey, check_run, make_empty_error, narrow_states
from lifegen.boards.streams import Spool

SUFFIXES = (".npy", ".npz")
_ZIP_MAGIC = b"PK"
# What zipfile raises for a damaged archive. An encrypted one gives a RuntimeError.
_ZIP_ERRORS = (zipfile.BadZipFile, zlib.error, EOFError, RuntimeError)


class _Header(NamedTuple):
    """Holds what the start of an NPY file says about its array."""

    shape: tuple[int, ...]
    is_fortran_order: bool  # If so, each board is scattered through the whole file.
    dtype: np.dtype[Any]

    @property
    def board_bytes(self) -> int:
        return math.prod(self.shape[1:]) * self.dtype.itemsize


@dataclass(frozen=True, repr=False)
class BoardFile(Boards):
    """Reads a file's boards. It keeps no file open, so the user is free to replace it."""

    path: Path
    header: _Header
    survey: Survey

    @staticmethod
    def open(path: Path) -> "BoardFile":
        """Return a file's boards, once all of them have been read and checked."""
        with error_location(str(path)):
            with _open_array(path) as (file, header):
                survey = Survey.of(_read_all(file, header))
            return BoardFile(path.absolute(), header, survey)

    def read(self, number: int) -> Board:
        can_seek = self.can_seek
        with error_location(str(self.path)):
            if not can_seek:
                return self._unpacked.read(number)
            with self._open_again() as file:
                file.seek(number * self.header.board_bytes, os.SEEK_CUR)
                return _read_board(file, self.header, number)

    @cached_property
    def can_seek(self) -> bool:
        """Whether one board can be read without unpacking them all."""
        with error_location(str(self.path)), self._open_again() as file:
            return not _needs_unpacking(file, self.header)

    @cached_property
    def _unpacked(self) -> Spool:
        """A copy of all the boards, made on first use."""
        with self._open_again() as file:
            spool = Spool()
            for board in _read_all(file, self.header):
                spool.append(narrow_states(board))
        return spool

    @contextmanager
    def _open_again(self) -> Iterator[IO[bytes]]:
        with _open_array(self.path) as (file, header):
            if header != self.header:
                raise InputError("it has changed since it was loaded")
            yield file

    def __reduce__(self) -> tuple[Any, ...]:
        """Pickle it without the spool, which another process makes for itself."""
        return BoardFile, (self.path, self.header, self.survey)


def holds_boards(path: Path) -> bool:
    """Return whether a file in a folder of sources is meant as boards, and not as other data."""
    try:
        with _open_array(path) as (_, header):
            return len(header.shape) == 3
    except InputError:
        # A damaged `.npy` is loaded, to report it. A `.npz` most likely has several arrays.
        return path.suffix.lower() == ".npy"


def _read_all(file: IO[bytes], header: _Header) -> Iterator[Board]:
    check_run(header.shape, header.dtype)
    length = header.shape[0]
    size = length * header.board_bytes
    if _needs_unpacking(file, header) and size > limits.BOARD_BYTES:
        raise InputError(
            f"its {length:,} boards unpack to {format_bytes(size)}, past the limit of "
            f"{format_bytes(limits.BOARD_BYTES)}; a .npy file in C order has no such limit"
        )
    if header.is_fortran_order:
        data = file.read(size)
        if len(data) < size:
            raise InputError(f"it is cut short, and should have {length:,} boards")
        yield from np.frombuffer(data, header.dtype).reshape(header.shape, order="F")
        return
    for number in range(length):
        stop_if_cancelled()
        yield _read_board(file, header, number)


def _needs_unpacking(file: IO[bytes], header: _Header) -> bool:
    return isinstance(file, zipfile.ZipExtFile) or header.is_fortran_order


def _read_board(file: IO[bytes], header: _Header, number: int) -> Board:
    data = file.read(header.board_bytes)
    if len(data) < header.board_bytes:
        raise InputError(
            f"it is cut short at board {number:,}, but should have {header.shape[0]:,}"
        )
    return np.frombuffer(data, header.dtype).reshape(header.shape[1:])


@contextmanager
def _open_array(path: Path) -> Iterator[tuple[IO[bytes], _Header]]:
    """Yield a file's only array as a stream of its data, with its header."""
    try:
        with path.open("rb") as file:
            is_zip = file.peek().startswith(_ZIP_MAGIC)
            with _open_only_member(file) if is_zip else file as array:
                yield array, _read_header(array)
    except OSError as error:
        raise InputError(f"cannot read it: {error.strerror or error}") from None


@contextmanager
def _open_only_member(file: IO[bytes]) -> Iterator[IO[bytes]]:
    """Yield the array in a `.npz` file. Damage may show only as the caller reads it."""
    try:
        with zipfile.ZipFile(file) as archive, archive.open(_find_array(archive)) as member:
            yield member
    except _ZIP_ERRORS:
        raise InputError("it is damaged or cut short, and cannot be unpacked") from None


def _find_array(archive: zipfile.ZipFile) -> str:
    names = [name for name in archive.namelist() if name.endswith(".npy")]
    if not names:
        raise make_empty_error()
    if len(names) > 1:
        shown = quote_value([name.removesuffix(".npy") for name in names])
        raise InputError(
            f"it holds {len(names):,} arrays, {shown}; save just one, of the shape "
            "(time, rows, columns)"
        )
    return names[0]


def _read_header(file: IO[bytes]) -> _Header:
    try:
        version = npy.read_magic(file)
        read = npy.read_array_header_1_0 if version == (1, 0) else npy.read_array_header_2_0
        return _Header(*read(file))
    except (ValueError, TypeError, SyntaxError, TokenError):
        raise InputError("it is not an array that NumPy saved, or its start is damaged") from None
