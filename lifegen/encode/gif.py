"""GIF: a palette for each scene, and in each frame only what changed.

The container is written here, around Pillow's LZW coder, so that each frame can use as few bits a
symbol as it needs and be coded in whichever of two ways is smaller. ffmpeg's encoder does neither.
"""

import pickle
import shutil
import struct
import tempfile

import numpy as np

from lifegen.base.cores import count_cores, python_running
from lifegen.base.rendered import RenderedFrame
from lifegen.encode.encoder import Clock, Encoder, Encoding, packed, places_in
from lifegen.encode.gif_frames import Change, FrameCoder, Numbers, Places, serve, size_flags
from lifegen.encode.palette import Palette, Palettes
from lifegen.encode.programs import Program

_EIGHT_BIT_COLOUR = 0x70
_WORTH_A_PROCESS = 100_000_000  # pixels in all frames


class GifEncoder(Encoder):
    _palette: Palette
    _first_palette: Palette  # the one in the header; frames with another bring their own table

    def __init__(self, encoding: Encoding) -> None:
        super().__init__(encoding)
        area = encoding.width * encoding.height
        self._palettes = Palettes(encoding.shades)
        self._clock = Clock.for_browsers(100, encoding)
        self._last = np.zeros(area, np.uint32)
        self._screen = np.zeros(area, np.uint8)
        self._held: Change | None = None  # until the picture changes, so that a pause is one frame
        # The header holds the colours that were used, and in what order, so it is written last.
        self._spool = tempfile.TemporaryFile(dir=encoding.path.parent)  # noqa: SIM115
        form = encoding.width, encoding.height, int(encoding.is_opaque)
        self._coder = FrameCoder(*form)
        self._helper = None
        if area * encoding.frames >= _WORTH_A_PROCESS and count_cores() > 1:
            self._helper = Program("the GIF coder", [*python_running(serve), *form], self._spool)

    def add(self, frame: RenderedFrame) -> None:
        delay = self._clock.ticks(frame.duration)
        places, numbers = self._update(frame)
        if self._held and not len(places):
            self._held = self._held._replace(delay=self._held.delay + delay)
            return
        self._flush()
        own_table = b"" if self._palette is self._first_palette else _table_of(self._palette)
        self._held = Change(places.astype(np.int32), numbers, own_table, delay)

    def _update(self, frame: RenderedFrame) -> tuple[Places, Numbers]:
        """Bring the screen up to date, and say where it changed, and to what."""
        if not frame.redrawn:
            return np.empty(0, np.intp), np.empty(0, np.uint8)
        pixels = packed(frame.pixels).ravel()
        palette = self._palettes.of(frame)
        if not self._held:
            self._first_palette = palette
        if not self._held or palette is not self._palette:
            self._palette = palette
            self._last[:] = pixels
            self._screen[:] = numbers = palette.numbers(pixels)
            return np.arange(len(pixels)), numbers
        redrawn = self._differences(frame)
        self._last[redrawn] = colours = pixels.take(redrawn)
        numbers = palette.numbers(colours)
        is_changed = numbers != self._screen.take(redrawn)
        self._screen[redrawn] = numbers
        return redrawn[is_changed], numbers[is_changed]

    def _differences(self, frame: RenderedFrame) -> Places:
        pixels = packed(frame.pixels)
        last = self._last.reshape(pixels.shape)
        differs = np.zeros(pixels.shape, bool)
        for region in frame.redrawn:
            part = region.slices
            np.not_equal(pixels[part], last[part], out=differs[part])
        return places_in(differs.ravel())

    def _flush(self) -> None:
        if self._held and self._helper:
            self._helper.write(pickle.dumps(self._held, pickle.HIGHEST_PROTOCOL))
        elif self._held:
            self._coder.write(self._held, self._spool)

    def finish(self) -> None:
        self._flush()
        if self._helper:
            self._helper.finish()
        stamp = self.encoding.stamp.encode()
        with self.encoding.path.open("wb") as file:
            file.write(self._header())
            self._spool.seek(0)
            shutil.copyfileobj(self._spool, file)
            file.write(b"!\xfe%c%b\0;" % (len(stamp), stamp))

    def _header(self) -> bytes:
        encoding = self.encoding
        table = _table_of(self._first_palette)
        size = struct.pack("<2H", encoding.width, encoding.height)
        screen = b"GIF89a" + size + size_flags(table, _EIGHT_BIT_COLOUR) + b"\0\0"
        # The count is of repeats after the first play, and 0 means for ever.
        loop = b"!\xff\x0bNETSCAPE2.0\x03\x01" + struct.pack("<Hx", max(0, encoding.plays - 1))
        return screen + table + (loop if encoding.plays != 1 else b"")

    def close(self) -> None:
        if self._helper:
            self._helper.close()
        self._spool.close()


def _table_of(palette: Palette) -> bytes:
    bits = max(2, (len(palette.colours) - 1).bit_length())
    return b"".join(bytes(colour[:3]) for colour in palette.colours).ljust(3 << bits, b"\0")
