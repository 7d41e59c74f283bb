"""GIF: a palette for each scene, and in each frame only what changed.

The container is written here, around Pillow's LZW coder, so that each frame can use as few bits a
symbol as it needs and be coded in whichever of two ways is smaller. ffmpeg's encoder does neither.
"""

import shutil
import struct
import tempfile
from dataclasses import dataclass
from fractions import Fraction
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray
from PIL import Image

from lifegen.encode.encoder import Clock, Encoder, Encoding, Picture, packed, places_in, split_delay
from lifegen.encode.palette import CLEAR, Palette, Palettes

_LONGEST_DELAY = 0xFFFF
_KEEP, _ERASE = 1, 2  # what becomes of a frame before the next is drawn
_EIGHT_BIT_COLOUR = 0x70
_TRIAL_EVERY = 24  # frames
_ALWAYS_TRY_BELOW = 40_000  # pixels
_SHORTEST_HOLE = 20

Numbers = NDArray[np.uint8]
Places = NDArray[np.intp]  # pixels, counted in reading order


class _Box(NamedTuple):
    left: int
    top: int
    width: int
    height: int


@dataclass
class _Frame:
    box: _Box
    data: bytes
    delay: int


class GifEncoder(Encoder):
    _palette: Palette
    _first_palette: Palette  # the one in the header; frames with another bring their own table

    def __init__(self, encoding: Encoding) -> None:
        super().__init__(encoding)
        self._palettes = Palettes(encoding.shades)
        self._clock = Clock.for_browsers(100, encoding.fps, "gif")
        self._last = np.zeros(encoding.width * encoding.height, np.uint32)
        self._screen = np.zeros((encoding.height, encoding.width), np.uint8)
        self._held: _Frame | None = None  # until the picture changes, so that a pause is one frame
        self._count = 0
        self._saved_by_holes = 0
        # The header holds the colours that were used, and in what order, so it is written last.
        self._spool = tempfile.TemporaryFile(dir=encoding.path.parent)  # noqa: SIM115

    def add(self, picture: Picture, seconds: Fraction) -> None:
        delay = self._clock.ticks(seconds)
        changed = np.empty(0, np.intp) if picture.is_repeat else self._update(picture)
        if self._held and not len(changed):
            self._held.delay += delay
            return
        self._flush()
        own_table = b"" if self._palette is self._first_palette else _table_of(self._palette)
        box, data = self._patch(changed)
        self._held = _Frame(box, _size_flags(own_table) + own_table + data, delay)
        self._count += 1

    def _update(self, picture: Picture) -> Places:
        """Bring the screen up to date, and say where it changed."""
        pixels = packed(picture.pixels).ravel()
        palette = self._palettes.of(picture)
        if not self._count:
            self._palette = self._first_palette = palette
        if palette is not self._palette:
            self._palette = palette
            self._last[:] = pixels
            self._screen.ravel()[:] = palette.numbers(pixels)
            return np.arange(len(pixels))
        redrawn = places_in(pixels != self._last)
        self._last[redrawn] = colours = pixels[redrawn]
        numbers = self._palette.numbers(colours)
        screen = self._screen.ravel()
        changed: Places = redrawn[numbers != screen[redrawn]]
        screen[redrawn] = numbers
        return changed

    def _patch(self, changed: Places) -> tuple[_Box, bytes]:
        width, height = self.encoding.width, self.encoding.height
        # No later frame can make a pixel transparent, so there each frame stands alone.
        shown = changed if self.encoding.is_opaque else np.flatnonzero(self._screen)
        box = _box_around(shown, width) if self._count else _Box(0, 0, width, height)
        if not (self._count and self.encoding.is_opaque):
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
        if only is None:
            patch = self._screen[box.top :, box.left :][: box.height, : box.width].copy()
        else:
            patch = np.full((box.height, box.width), CLEAR, np.uint8)
            width = self.encoding.width
            places = _bridged(only, min(_SHORTEST_HOLE, width - box.width or width))
            rows = places // width
            in_patch = places - rows * (width - box.width) - (box.top * box.width + box.left)
            patch.ravel()[in_patch] = self._screen.ravel()[places]
        return _lzw(patch)

    def _flush(self) -> None:
        if not (frame := self._held):
            return
        disposal = _KEEP if self.encoding.is_opaque else _ERASE
        for delay in split_delay(frame.delay, _LONGEST_DELAY):
            self._spool.write(struct.pack("<3sBHBx", b"!\xf9\x04", disposal << 2 | 1, delay, CLEAR))
            self._spool.write(struct.pack("<c4H", b",", *frame.box) + frame.data)

    def finish(self) -> None:
        self._flush()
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
        screen = b"GIF89a" + size + _size_flags(table, _EIGHT_BIT_COLOUR) + b"\0\0"
        # The count is of repeats after the first play, and 0 means for ever.
        loop = b"!\xff\x0bNETSCAPE2.0\x03\x01" + struct.pack("<Hx", max(0, encoding.plays - 1))
        return screen + table + (loop if encoding.plays != 1 else b"")

    def close(self) -> None:
        self._spool.close()


def _table_of(palette: Palette) -> bytes:
    bits = max(2, (len(palette.colours) - 1).bit_length())
    return b"".join(bytes(colour[:3]) for colour in palette.colours).ljust(3 << bits, b"\0")


def _size_flags(table: bytes, others: int = 0) -> bytes:
    return bytes([0x80 | others | (len(table) // 3).bit_length() - 2 if table else 0])


def _box_around(places: Places, width: int) -> _Box:
    if not len(places):
        return _Box(0, 0, 1, 1)
    columns = places % width
    top = int(places[0]) // width
    bottom = int(places[-1]) // width
    left = int(columns.min())
    return _Box(left, top, int(columns.max()) - left + 1, bottom - top + 1)


def _bridged(places: Places, shortest_hole: int) -> Places:
    """The places, and the short gaps between them: a tiny hole costs more than it saves."""
    steps = np.diff(places)
    before = np.flatnonzero((steps > 1) & (steps <= shortest_hole))
    lengths = steps[before] - 1
    starts = np.repeat(places[before] + 1 - (np.cumsum(lengths) - lengths), lengths)
    return np.concatenate([places, starts + np.arange(len(starts))])


def _lzw(numbers: Numbers) -> bytes:
    bits = max(2, int(numbers.max()).bit_length())
    return b"%c%b\0" % (bits, Image.fromarray(numbers).tobytes("gif", "L", bits))
