"""Defines the encoders of PNG stills, numbered sequences of them, and animated PNG (APNG).

imageio writes the stills. It also compresses each frame of an APNG, whose container is written
here as a signature and these chunks, named as in the PNG specification:

    IHDR  image header
    acTL  animation control: the numbers of frames and of plays
    fcTL  frame control, before each frame: its rectangle and its delay
    IDAT  image data, for the first frame
    fdAT  frame data, for each later frame
    tEXt  text, which holds the fingerprint
    IEND  image trailer
"""

import struct
import zlib
from collections.abc import Iterator
from fractions import Fraction
from pathlib import Path

import imageio.v3 as imageio
from PIL.PngImagePlugin import PngInfo

from lifegen.base.rendered import Pixels, RenderedFrame
from lifegen.encode.encoder import Encoder, Encoding
from lifegen.encode.palette import PaletteChooser
from lifegen.encode.patches import TICKS_PER_SECOND, Patch, PatchEncoder
from lifegen.encode.timing import split_delay

_SIGNATURE = b"\x89PNG\r\n\x1a\n"
_CHUNK_HEADER = struct.Struct(">I4s")  # the length of the data, and the chunk's type
_CHUNK_CRC = struct.Struct(">I")

# Fields of IHDR.
_BIT_DEPTH = 8
_TRUECOLOUR = 2
_TRUECOLOUR_WITH_ALPHA = 6

# Fields of fcTL.
_DISPOSE_OP_NONE = 0  # The frame stays when the next is drawn.
_BLEND_OP_SOURCE = 0  # The frame replaces what is under it.
_LONGEST_DELAY = 0xFFFF  # ticks


class PngEncoder(Encoder):
    """Writes one frame as a PNG, with the fingerprint as its comment."""

    def __init__(self, encoding: Encoding) -> None:
        super().__init__(encoding)
        self._palettes = PaletteChooser(encoding.gradient_steps)

    def add(self, frame: RenderedFrame) -> None:
        self._write_still(self.encoding.path, frame, self.encoding.fingerprint)

    def _write_still(self, path: Path, frame: RenderedFrame, comment: str) -> None:
        pixels = self._palettes.reduce_colours(frame)
        channels = pixels[..., :3] if self.encoding.is_opaque else pixels
        path.write_bytes(make_png(channels, comment, self.encoding.dpi))


class SequenceEncoder(PngEncoder):
    """Fills a folder with PNG files named 0, 1, 2, …

    In the last one, the word "last" follows the fingerprint, to show that the sequence is whole.
    """

    _frames_written = 0

    def add(self, frame: RenderedFrame) -> None:
        folder = self.encoding.path
        folder.mkdir(exist_ok=True)
        comment = self.encoding.fingerprint
        if self._frames_written == self.encoding.frames - 1:
            comment += " last"
        self._write_still(folder / str(self._frames_written), frame, comment)
        self._frames_written += 1


class ApngEncoder(PatchEncoder):
    """Writes an animated PNG. Its opening is written again at the end, with the count of frames."""

    def __init__(self, encoding: Encoding) -> None:
        super().__init__(encoding)
        self._frames_written = 0
        self._sequence_number = 0
        self.file.write(self._make_opening())

    def _make_opening(self) -> bytes:
        """Return all that comes before the first frame."""
        encoding = self.encoding
        colour_type = _TRUECOLOUR if encoding.is_opaque else _TRUECOLOUR_WITH_ALPHA
        # The last three bytes are the compression, filter and interlace methods, which are all 0.
        header = struct.pack(">2I2B3x", encoding.width, encoding.height, _BIT_DEPTH, colour_type)
        animation_control = struct.pack(">2I", self._frames_written, encoding.plays)
        return _SIGNATURE + _make_chunk(b"IHDR", header) + _make_chunk(b"acTL", animation_control)

    def write_patch(self, patch: Patch, ticks: int) -> None:
        image_data = b"".join(_read_image_data(make_png(patch.pixels, comment="")))
        for delay in split_delay(ticks, _LONGEST_DELAY):
            self._write_numbered_chunk(b"fcTL", _make_frame_control(patch, delay))
            if self._frames_written:
                self._write_numbered_chunk(b"fdAT", image_data)
            else:
                self.file.write(_make_chunk(b"IDAT", image_data))
            self._frames_written += 1

    def _write_numbered_chunk(self, chunk_type: bytes, data: bytes) -> None:
        """Write a chunk that starts with the next sequence number, as fcTL and fdAT must."""
        self.file.write(_make_chunk(chunk_type, struct.pack(">I", self._sequence_number) + data))
        self._sequence_number += 1

    def finish(self) -> None:
        self.write_pending()
        self.file.write(_make_chunk(b"tEXt", b"Comment\0" + self.encoding.fingerprint.encode()))
        self.file.write(_make_chunk(b"IEND"))
        self.file.seek(0)
        self.file.write(self._make_opening())
        self.file.close()


def make_png(pixels: Pixels, comment: str, dpi: Fraction | None = None) -> bytes:
    """Return the bytes of a whole PNG file."""
    text = PngInfo()
    text.add_text("Comment", comment)
    return imageio.imwrite(
        "<bytes>",
        pixels,
        extension=".png",
        plugin="pillow",
        is_batch=False,
        pnginfo=text,
        dpi=(float(dpi), float(dpi)) if dpi else None,
    )


def _read_image_data(png: bytes) -> Iterator[bytes]:
    """Yield the data of each IDAT chunk in a PNG file."""
    chunk_start = len(_SIGNATURE)
    while chunk_start < len(png):
        length, chunk_type = _CHUNK_HEADER.unpack_from(png, chunk_start)
        data_start = chunk_start + _CHUNK_HEADER.size
        if chunk_type == b"IDAT":
            yield png[data_start : data_start + length]
        chunk_start = data_start + length + _CHUNK_CRC.size


def _make_frame_control(patch: Patch, delay: int) -> bytes:
    """Return the fields of an fcTL chunk that follow its sequence number."""
    rectangle = struct.pack(">4I", *patch.size, patch.left, patch.top)
    delay_fraction = struct.pack(">2H", delay, TICKS_PER_SECOND)
    return rectangle + delay_fraction + bytes([_DISPOSE_OP_NONE, _BLEND_OP_SOURCE])


def _make_chunk(chunk_type: bytes, data: bytes = b"") -> bytes:
    crc = zlib.crc32(chunk_type + data)
    return _CHUNK_HEADER.pack(len(data), chunk_type) + data + _CHUNK_CRC.pack(crc)
