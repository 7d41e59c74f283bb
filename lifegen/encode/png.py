"""PNG stills, and numbered sequences, written by imageio, and APNG, whose frames it compresses."""

import struct
import zlib
from collections.abc import Iterator
from fractions import Fraction
from pathlib import Path

import imageio.v3 as imageio
from PIL.PngImagePlugin import PngInfo

from lifegen.base.rendered import Pixels, RenderedFrame
from lifegen.encode.encoder import Clock, Encoder, Encoding, split_delay
from lifegen.encode.palette import Palettes
from lifegen.encode.patches import Patch, PatchEncoder

_SIGNATURE = b"\x89PNG\r\n\x1a\n"
_LONGEST_DELAY = 0xFFFF
# A delay may be any fraction of a second, but browsers cut it down to whole milliseconds.
_TICK_RATE = 1000


def _chunk(kind: bytes, data: bytes = b"") -> bytes:
    return struct.pack(">I", len(data)) + kind + data + struct.pack(">I", zlib.crc32(kind + data))


def _picture_data(png: bytes) -> Iterator[bytes]:
    at = len(_SIGNATURE)
    while at < len(png):
        length, kind = struct.unpack_from(">I4s", png, at)
        if kind == b"IDAT":
            yield png[at + 8 : at + 8 + length]
        at += length + 12


def _compressed(pixels: Pixels, stamp: str, dpi: Fraction | None = None) -> bytes:
    text = PngInfo()
    text.add_text("Comment", stamp)
    density = dpi and (float(dpi), float(dpi))
    return imageio.imwrite(
        "<bytes>",
        pixels,
        extension=".png",
        plugin="pillow",
        is_batch=False,
        pnginfo=text,
        dpi=density,
    )


class PngEncoder(Encoder):
    def __init__(self, encoding: Encoding) -> None:
        super().__init__(encoding)
        self._palettes = Palettes(encoding.shades)

    def add(self, frame: RenderedFrame) -> None:
        self._write(self.encoding.path, frame, self.encoding.stamp)

    def _write(self, path: Path, frame: RenderedFrame, stamp: str) -> None:
        pixels = self._palettes.reduced(frame)
        channels = pixels[..., :3] if self.encoding.is_opaque else pixels
        path.write_bytes(_compressed(channels, stamp, self.encoding.dpi))


class SequenceEncoder(PngEncoder):
    """Fills a folder with files named 0, 1, 2, … The last one's stamp says that it is the last."""

    _count = 0

    def add(self, frame: RenderedFrame) -> None:
        self.encoding.path.mkdir(exist_ok=True)
        ending = " last" if self._count == self.encoding.frames - 1 else ""
        self._write(self.encoding.path / str(self._count), frame, self.encoding.stamp + ending)
        self._count += 1


class ApngEncoder(PatchEncoder):
    def __init__(self, encoding: Encoding) -> None:
        super().__init__(encoding, Clock.for_browsers(_TICK_RATE, encoding))
        self._frames = self._serial = 0
        self.file.write(self._header())

    def _header(self) -> bytes:
        encoding = self.encoding
        colour_type = 2 if encoding.is_opaque else 6
        kind = struct.pack(">2I2B3x", encoding.width, encoding.height, 8, colour_type)
        animation = struct.pack(">2I", self._frames, encoding.plays)
        return _SIGNATURE + _chunk(b"IHDR", kind) + _chunk(b"acTL", animation)

    def write(self, patch: Patch, ticks: int) -> None:
        data = b"".join(_picture_data(_compressed(patch.pixels, "")))
        for delay in split_delay(ticks, _LONGEST_DELAY):
            control = struct.pack(">4I2H2x", *patch.size, patch.left, patch.top, delay, _TICK_RATE)
            self._numbered(b"fcTL", control)
            if self._frames:
                self._numbered(b"fdAT", data)
            else:
                self.file.write(_chunk(b"IDAT", data))
            self._frames += 1

    def _numbered(self, kind: bytes, data: bytes) -> None:
        self.file.write(_chunk(kind, struct.pack(">I", self._serial) + data))
        self._serial += 1

    def finish(self) -> None:
        self.flush()
        self.file.write(_chunk(b"tEXt", b"Comment\0" + self.encoding.stamp.encode()))
        self.file.write(_chunk(b"IEND"))
        self.file.seek(0)
        self.file.write(self._header())
        self.file.close()
