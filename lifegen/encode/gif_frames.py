"""A GIF's frames: each is only what changed, coded in whichever of two ways is smaller.

For a long GIF this runs as a process of its own. A thread would not help, since Pillow's one public
call that takes a code size holds the interpreter's lock.
"""

import os
import pickle
import struct
import sys
from contextlib import suppress
from typing import IO, NamedTuple, TypeAlias

import numpy as np
from numpy.typing import NDArray
from PIL import Image

from lifegen.encode.encoder import split_delay
from lifegen.encode.palette import CLEAR

Numbers: TypeAlias = NDArray[np.uint8]  # in a palette
Places: TypeAlias = NDArray[np.signedinteger]  # pixels, counted in reading order

_LONGEST_DELAY = 0xFFFF
_KEEP, _ERASE = 1, 2  # what becomes of a frame before the next is drawn
_TRIAL_EVERY = 24  # frames
_ALWAYS_TRY_BELOW = 40_000  # pixels
_SHORTEST_HOLE = 20


class Change(NamedTuple):
    places: Places
    numbers: Numbers
    table: bytes  # of colours, if they are not those in the header
    delay: int


class _Box(NamedTuple):
    left: int
    top: int
    width: int
    height: int


class FrameCoder:
    def __init__(self, width: int, height: int, is_opaque: int) -> None:
        self._screen = np.zeros((height, width), np.uint8)
        self._is_opaque = is_opaque
        self._count = 0
        self._saved_by_holes = 0

    def write(self, change: Change, file: IO[bytes]) -> None:
        self._screen.ravel()[change.places] = change.numbers
        box, data = self._patch(change.places)
        disposal = _KEEP if self._is_opaque else _ERASE
        for delay in split_delay(change.delay, _LONGEST_DELAY):
            file.write(struct.pack("<3sBHBx", b"!\xf9\x04", disposal << 2 | 1, delay, CLEAR))
            file.write(struct.pack("<c4H", b",", *box) + size_flags(change.table))
            file.write(change.table + data)
        self._count += 1

    def _patch(self, changed: Places) -> tuple[_Box, bytes]:
        height, width = self._screen.shape
        # No later frame can make a pixel transparent, so there each frame stands alone.
        shown = changed if self._is_opaque else np.flatnonzero(self._screen)
        box = _box_around(shown, width) if self._count else _Box(0, 0, width, height)
        if not (self._count and self._is_opaque):
            return box, self._coded(box, None)
        # Unchanged pixels can be repeated or left as holes. Now and then, see which is smaller.
        if self._count % _TRIAL_EVERY != 1 and box.width * box.height >= _ALWAYS_TRY_BELOW:
            return box, self._coded(box, changed if self._saved_by_holes >= 0 else None)
        holed = self._coded(box, changed)
        whole = self._coded(box, None)
        saved = len(whole) - len(holed)
        self._saved_by_holes = saved + self._saved_by_holes // 2
        return box, holed if saved >= 0 else whole

    def _coded(self, box: _Box, only: Places | None) -> bytes:
        """A box of the screen, with holes everywhere but in `only` if that is given."""
        rows = self._screen[box.top : box.top + box.height]
        if only is not None:
            is_kept = _bridged(only - box.top * rows.shape[1], rows.size)
            rows = rows * is_kept.reshape(rows.shape)  # A hole is 0.
        return _lzw(np.ascontiguousarray(rows[:, box.left : box.left + box.width]))


def size_flags(table: bytes, others: int = 0) -> bytes:
    return bytes([0x80 | others | (len(table) // 3).bit_length() - 2 if table else 0])


def _box_around(places: Places, width: int) -> _Box:
    if not len(places):
        return _Box(0, 0, 1, 1)
    columns = places - places // width * width  # NumPy divides far faster than it takes remainders.
    top = int(places[0]) // width
    bottom = int(places[-1]) // width
    left = int(columns.min())
    return _Box(left, top, int(columns.max()) - left + 1, bottom - top + 1)


def _bridged(places: Places, size: int) -> NDArray[np.uint8]:
    """1 at the places, and in the short gaps between them: a tiny hole costs more than it saves."""
    before_holes = np.flatnonzero(np.diff(places) > _SHORTEST_HOLE)
    edges = np.empty(2 * len(before_holes) + 4, np.intp)
    edges[[0, 1, -2, -1]] = 0, places[0], places[-1] + 1, size
    edges[2:-2:2] = places[before_holes] + 1
    edges[3:-2:2] = places[before_holes + 1]
    return (np.arange(len(edges) - 1) & 1).astype(np.uint8).repeat(np.diff(edges))


def _lzw(numbers: Numbers) -> bytes:
    bits = max(2, int(numbers.max()).bit_length())
    return b"%c%b\0" % (bits, Image.fromarray(numbers).tobytes("gif", "L", bits))


def serve() -> None:
    """Run the coder's process. A failure ends it with one line, which the parent quotes."""
    try:
        _code_frames()
    except OSError as error:
        sys.exit(error.strerror or str(error))
    except MemoryError:
        sys.exit("out of memory")


def _code_frames() -> None:
    """Read pickled changes from standard input, and write frames to standard output."""
    coder = FrameCoder(*map(int, sys.argv[1:]))
    with os.fdopen(sys.stdout.fileno(), "wb") as file, suppress(EOFError):
        while True:
            coder.write(pickle.load(sys.stdin.buffer), file)
