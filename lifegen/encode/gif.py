"""Defines `GifEncoder`, which gives each scene a palette and stores only what each frame changes.

This module finds the pixels that changed, and `gif_frames.py` compresses them. lifegen writes the
container itself, around Pillow's LZW coder, so that each frame can use as few bits a symbol as it
needs and be coded in whichever of two ways is smaller. ffmpeg's encoder does neither.
"""

import pickle
import shutil
import tempfile

import numpy as np

from lifegen.base.cores import count_cores, make_python_command
from lifegen.base.programs import Program
from lifegen.base.rendered import RenderedFrame
from lifegen.encode import gif_blocks
from lifegen.encode.encoder import Encoder, Encoding, find_true_indices, pack_pixels
from lifegen.encode.gif_frames import FrameChange, FrameCoder, Positions, run_coder_process
from lifegen.encode.palette import Indices, Palette, PaletteChooser
from lifegen.encode.timing import Clock

# With this many pixels in all its frames, a GIF is compressed in a second process.
_WORTH_A_PROCESS = 100_000_000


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
