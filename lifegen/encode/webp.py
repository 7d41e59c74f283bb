"""Lossless animated WebP.

libwebp's own animation encoder keeps every frame until the end, so imageio compresses the frames
one by one and the container is written here.
"""

import struct
from typing import Any

import imageio.v3 as imageio

from lifegen.encode.encoder import Clock, Encoding, split_delay
from lifegen.encode.patches import Patch, PatchEncoder

_LONGEST_DELAY = 0xFFFFFF
_LARGEST_FILE = 2**32 - 1024
_HAS_ALPHA, _HAS_XMP, _IS_ANIMATED = 0x10, 0x04, 0x02
_REPLACE = b"\x02"  # as opposed to blending with the frame before
_OPTIONS: Any = {
    "plugin": "pillow",
    "lossless": True,
    "method": 1,
    "quality": 60,
    "is_batch": False,
}
_XMP = (
    '<x:xmpmeta xmlns:x="adobe:ns:meta/">'
    '<rdf:RDF xmlns:rdf="http://www.w3.org/1999/02/22-rdf-syntax-ns#">'
    '<rdf:Description xmlns:xmp="http://ns.adobe.com/xap/1.0/" xmp:CreatorTool="{}"/>'
    "</rdf:RDF></x:xmpmeta>"
)


def _chunk(kind: bytes, data: bytes) -> bytes:
    return kind + struct.pack("<I", len(data)) + data + b"\0" * (len(data) % 2)


def _triples(*numbers: int) -> bytes:
    return b"".join(number.to_bytes(3, "little") for number in numbers)


class WebpEncoder(PatchEncoder):
    ALIGNMENT = 2

    def __init__(self, encoding: Encoding) -> None:
        super().__init__(encoding, Clock.for_browsers(1000, encoding))
        flags = _IS_ANIMATED | _HAS_XMP | (0 if encoding.is_opaque else _HAS_ALPHA)
        canvas = struct.pack("<I", flags) + _triples(encoding.width - 1, encoding.height - 1)
        self.file.write(b"RIFF\0\0\0\0WEBP" + _chunk(b"VP8X", canvas))
        self.file.write(_chunk(b"ANIM", struct.pack("<4xH", encoding.plays)))

    def write(self, patch: Patch, ticks: int) -> None:
        still = imageio.imwrite("<bytes>", patch.pixels, extension=".webp", **_OPTIONS)
        width, height = patch.size
        place = _triples(patch.left // 2, patch.top // 2, width - 1, height - 1)
        for delay in split_delay(ticks, _LONGEST_DELAY):
            picture = still[still.index(b"VP8L") :]
            self.file.write(_chunk(b"ANMF", place + _triples(delay) + _REPLACE + picture))
        if self.file.tell() > _LARGEST_FILE:
            raise OSError("a WebP file is limited to 4 GB")

    def finish(self) -> None:
        self.flush()
        self.file.write(_chunk(b"XMP ", _XMP.format(self.encoding.stamp).encode()))
        length = self.file.tell() - 8
        self.file.seek(4)
        self.file.write(struct.pack("<I", length))
        self.file.close()
