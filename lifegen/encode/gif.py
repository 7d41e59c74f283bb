"""Writes a GIF, which has a palette for each scene and stores only what each frame changes.

`GifEncoder` finds the pixels that changed, and `FrameCoder` compresses the rectangle around them.
The unchanged pixels in it are either repeated, or made transparent so that the frame before shows
through, whichever is smaller. Each frame also uses as few bits a symbol as it needs. Neither
ffmpeg's encoder nor imageio's does that, so the container is written here, around Pillow's LZW.
"""

import os
import pickle
import shutil
import sys
import tempfile
from contextlib import suppress
from typing import IO, NamedTuple, TypeAlias

import numpy as np
from numpy.typing import NDArray

from lifegen.base.cores import count_cores, make_python_command
from lifegen.base.programs import Program
from lifegen.base.rendered import RenderedFrame
from lifegen.encode import gif_blocks
from lifegen.encode.encoder import Encoder, Encoding, find_true_indices, pack_pixels
from lifegen.encode.gif_blocks import ImageArea
from lifegen.encode.palette import Indices, Palette, PaletteChooser
from lifegen.encode.timing import Clock, split_delay

# With this many pixels in all its frames, a GIF is compressed in a second process. A thread would
# not help, since Pillow's one public call that takes a code size holds the interpreter's lock.
_WORTH_A_PROCESS = 100_000_000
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


class GifEncoder(Encoder):
    """Writes a GIF. A frame is held back until the picture changes, so a pause is one frame."""

    _palette: Palette  # that of the latest frame
    _global_palette: Palette  # that of the first frame; any other goes in a local colour table

    def __init__(self, encoding: Encoding) -> None:
        super().__init__(encoding)
        area = encoding.width * encoding.height
        self._palettes = PaletteChooser(encoding.gradient_steps)
        self._clock = Clock(gif_blocks.TICKS_PER_SECOND)
        # The latest frame in reading order, as packed RGBA and as palette indices.
        self._last_colours = np.zeros(area, np.uint32)
        self._last_indices = np.zeros(area, np.uint8)
        self._pending: FrameChange | None = None  # None only before the first frame
        # The global colour table comes before the frames, but is not known until all are seen.
        self._frames_file = tempfile.TemporaryFile(dir=encoding.path.parent)  # noqa: SIM115
        self._coder = FrameCoder(encoding.width, encoding.height, encoding.is_opaque)
        self._coder_process = None
        if area * encoding.frames >= _WORTH_A_PROCESS and count_cores() > 1:
            arguments = [encoding.width, encoding.height, int(encoding.is_opaque)]
            command = [*make_python_command(run_coder_process), *arguments]
            self._coder_process = Program("the GIF coder", command, self._frames_file)

    def add(self, frame: RenderedFrame) -> None:
        delay = self._clock.advance(frame.duration)
        positions, indices = self._take_changes(frame)
        if self._pending and not len(positions):
            self._pending = self._pending._replace(delay=self._pending.delay + delay)
            return
        self._write_pending()
        local_table = b""
        if self._palette is not self._global_palette:
            local_table = gif_blocks.make_colour_table(self._palette.colours)
        self._pending = FrameChange(positions.astype(np.int32), indices, local_table, delay)

    def _take_changes(self, frame: RenderedFrame) -> tuple[Positions, Indices]:
        """Make this the latest frame, and return where its indices changed, and to what."""
        if not frame.redrawn:
            return np.empty(0, np.intp), np.empty(0, np.uint8)
        pixels = pack_pixels(frame.pixels).ravel()
        palette = self._palettes.choose_palette(frame)
        is_first_frame = not self._pending
        if is_first_frame:
            self._global_palette = palette
        if is_first_frame or palette is not self._palette:
            self._palette = palette
            indices = palette.look_up(pixels)
            self._last_colours[:] = pixels
            self._last_indices[:] = indices
            return np.arange(len(pixels)), indices
        positions = self._find_changed_colours(frame)
        colours = pixels.take(positions)
        self._last_colours[positions] = colours
        indices = palette.look_up(colours)
        # Two colours that are nearly the same may share an index.
        is_changed = indices != self._last_indices.take(positions)
        self._last_indices[positions] = indices
        return positions[is_changed], indices[is_changed]

    def _find_changed_colours(self, frame: RenderedFrame) -> Positions:
        """Return the pixels that differ from the latest frame. Only redrawn regions can differ."""
        pixels = pack_pixels(frame.pixels)
        last = self._last_colours.reshape(pixels.shape)
        differs = np.zeros(pixels.shape, bool)
        for region in frame.redrawn:
            part = region.slices
            np.not_equal(pixels[part], last[part], out=differs[part])
        return find_true_indices(differs.ravel())

    def _write_pending(self) -> None:
        if not self._pending:
            return
        if self._coder_process:
            self._coder_process.write(pickle.dumps(self._pending, pickle.HIGHEST_PROTOCOL))
        else:
            self._coder.write(self._pending, self._frames_file)

    def finish(self) -> None:
        self._write_pending()
        if self._coder_process:
            self._coder_process.finish()
        with self.encoding.path.open("wb") as file:
            file.write(self._make_opening_blocks())
            self._frames_file.seek(0)
            shutil.copyfileobj(self._frames_file, file)
            file.write(gif_blocks.make_comment_extension(self.encoding.fingerprint))
            file.write(gif_blocks.TRAILER)

    def _make_opening_blocks(self) -> bytes:
        """Return all that comes before the first frame."""
        encoding = self.encoding
        global_table = gif_blocks.make_colour_table(self._global_palette.colours)
        return (
            gif_blocks.HEADER
            + gif_blocks.make_logical_screen_descriptor(
                encoding.width, encoding.height, global_table
            )
            + global_table
            + gif_blocks.make_looping_extension(encoding.plays)
        )

    def close(self) -> None:
        if self._coder_process:
            self._coder_process.close()
        self._frames_file.close()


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
    """Read pickled changes from standard input, and write frames to standard output.

    A failure ends the process with one line, which its parent quotes.
    """
    width, height, is_opaque = map(int, sys.argv[1:])
    try:
        coder = FrameCoder(width, height, bool(is_opaque))
        with os.fdopen(sys.stdout.fileno(), "wb") as file, suppress(EOFError):
            while True:
                coder.write(pickle.load(sys.stdin.buffer), file)
    except OSError as error:
        sys.exit(error.strerror or str(error))
    except MemoryError:
        sys.exit("out of memory")
