"""Compresses the frames of a GIF, given the pixels that each one changes.

A frame of an opaque GIF stores only the rectangle around its changes. The unchanged pixels in that
rectangle are either repeated, or made transparent so that the frame before shows through, whichever
compresses better.

For a long GIF this runs as a process of its own. A thread would not help, since Pillow's one public
call that takes a code size holds the interpreter's lock.
"""

import os
import pickle
import sys
from contextlib import suppress
from typing import IO, NamedTuple, TypeAlias

import numpy as np
from numpy.typing import NDArray

from lifegen.encode import gif_blocks
from lifegen.encode.gif_blocks import ImageArea
from lifegen.encode.palette import Indices
from lifegen.encode.timing import split_delay

Positions: TypeAlias = NDArray[np.signedinteger]  # of pixels, each `row * width + column`, sorted

# A trial compresses a frame both ways, which is too slow to do for every large frame.
_FRAMES_BETWEEN_TRIALS = 24
_ALWAYS_TRY_BELOW = 40_000  # pixels
_SHORTEST_TRANSPARENT_RUN = 20  # pixels; a shorter one costs more than it saves


class FrameChange(NamedTuple):
    """Says how one frame differs from the one before, and how long it is shown."""

    positions: Positions
    indices: Indices  # the new palette index at each position
    local_colour_table: bytes  # empty if the frame uses the global one
    delay: int  # in hundredths of a second


class FrameCoder:
    """Keeps a copy of the GIF's screen, applies each change to it, and writes it as a frame."""

    def __init__(self, width: int, height: int, is_opaque: bool) -> None:
        self._screen = np.zeros((height, width), np.uint8)  # palette indices
        self._is_opaque = is_opaque
        self._frames_written = 0
        self._saved_by_transparency = 0  # bytes, summed over trials, of which the latest count most

    def write(self, change: FrameChange, file: IO[bytes]) -> None:
        self._screen.ravel()[change.positions] = change.indices
        area = self._choose_area(change.positions)
        if self._is_opaque and self._frames_written:
            image_data = self._compress_the_smaller_way(area, change.positions)
        else:
            image_data = self._compress_all(area)
        disposal = (
            gif_blocks.DO_NOT_DISPOSE if self._is_opaque else gif_blocks.RESTORE_TO_BACKGROUND
        )
        for delay in split_delay(change.delay, gif_blocks.LONGEST_DELAY):
            file.write(gif_blocks.make_graphic_control_extension(disposal, delay))
            file.write(gif_blocks.make_image_descriptor(area, change.local_colour_table))
            file.write(change.local_colour_table + image_data)
        self._frames_written += 1

    def _choose_area(self, changed: Positions) -> ImageArea:
        """Return the part of the screen that the next frame must store."""
        height, width = self._screen.shape
        if not self._frames_written:
            return ImageArea(0, 0, width, height)
        if self._is_opaque:
            return _find_area_around(changed, width)
        # Drawing over a pixel cannot make it transparent again. So on a transparent background
        # each frame is erased, and the next stores all that is visible.
        return _find_area_around(np.flatnonzero(self._screen), width)

    def _compress_the_smaller_way(self, area: ImageArea, changed: Positions) -> bytes:
        """Return the smaller coding of an area. Between trials, use the one that has done best."""
        is_trial_due = self._frames_written % _FRAMES_BETWEEN_TRIALS == 1
        if not is_trial_due and area.width * area.height >= _ALWAYS_TRY_BELOW:
            if self._saved_by_transparency >= 0:
                return self._compress_changes(area, changed)
            return self._compress_all(area)
        only_changes = self._compress_changes(area, changed)
        all_pixels = self._compress_all(area)
        saved = len(all_pixels) - len(only_changes)
        self._saved_by_transparency = saved + self._saved_by_transparency // 2
        return only_changes if saved >= 0 else all_pixels

    def _compress_all(self, area: ImageArea) -> bytes:
        """Return the image data of an area, with its unchanged pixels repeated."""
        rows = self._screen[area.top : area.top + area.height]
        return _compress_columns(rows, area)

    def _compress_changes(self, area: ImageArea, changed: Positions) -> bytes:
        """Return the image data of an area, with long runs of unchanged pixels made transparent."""
        rows = self._screen[area.top : area.top + area.height]
        changed_in_rows = changed - area.top * rows.shape[1]
        mask = _mask_changes(changed_in_rows, rows.size).reshape(rows.shape)
        return _compress_columns(rows * mask, area)  # The transparent index is 0.


def _compress_columns(rows: Indices, area: ImageArea) -> bytes:
    """Return the image data of an area, given the screen's rows from its top to its bottom."""
    indices = np.ascontiguousarray(rows[:, area.left : area.left + area.width])
    return gif_blocks.make_image_data(indices)


def _find_area_around(positions: Positions, screen_width: int) -> ImageArea:
    """Return the smallest area that holds these pixels. An image has at least one pixel."""
    if not len(positions):
        return ImageArea(0, 0, 1, 1)
    # NumPy divides far faster than it takes remainders.
    columns = positions - positions // screen_width * screen_width
    top = int(positions[0]) // screen_width
    bottom = int(positions[-1]) // screen_width
    left = int(columns.min())
    right = int(columns.max())
    return ImageArea(left, top, width=right - left + 1, height=bottom - top + 1)


def _mask_changes(changed: Positions, size: int) -> NDArray[np.uint8]:
    """Return a flat mask that is 1 at the changed pixels and in the short gaps between them."""
    before_long_gaps = np.flatnonzero(np.diff(changed) > _SHORTEST_TRANSPARENT_RUN)
    # The mask is runs of 0 and of 1 in turn, with 0 first and last. These are their boundaries.
    edges = np.empty(2 * len(before_long_gaps) + 4, np.intp)
    edges[[0, 1, -2, -1]] = 0, changed[0], changed[-1] + 1, size
    edges[2:-2:2] = changed[before_long_gaps] + 1  # where each long gap starts
    edges[3:-2:2] = changed[before_long_gaps + 1]  # and where it ends
    run_values = (np.arange(len(edges) - 1) & 1).astype(np.uint8)
    return run_values.repeat(np.diff(edges))


def run_coder_process() -> None:
    """Run the coder's process. A failure ends it with one line, which the parent quotes."""
    try:
        _code_frames()
    except OSError as error:
        sys.exit(error.strerror or str(error))
    except MemoryError:
        sys.exit("out of memory")


def _code_frames() -> None:
    """Read pickled changes from standard input, and write frames to standard output."""
    width, height, is_opaque = map(int, sys.argv[1:])
    coder = FrameCoder(width, height, bool(is_opaque))
    with os.fdopen(sys.stdout.fileno(), "wb") as file, suppress(EOFError):
        while True:
            coder.write(pickle.load(sys.stdin.buffer), file)
