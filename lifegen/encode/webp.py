"""Defines `WebpEncoder`, which writes lossless animated WebP.

libwebp's own animation encoder keeps every frame until the end, so imageio compresses the frames
one by one and the container is written here. It is a RIFF header and these chunks, named as in the
WebP container specification:

    VP8X  the features that the file uses, and the size of the canvas
    ANIM  the background colour and the loop count
    ANMF  for each frame: its rectangle, its duration, and a VP8L chunk of lossless image data
    XMP   metadata, which holds the fingerprint
"""

import struct
from typing import Any

import imageio.v3 as imageio

from lifegen.encode.encoder import Encoding
from lifegen.encode.patches import Patch, PatchEncoder
from lifegen.encode.timing import split_delay

_LONGEST_DURATION = 0xFFFFFF  # ticks
_LARGEST_FILE = 2**32 - 1024  # bytes

# Flags of VP8X.
_ALPHA_FLAG = 0x10
_XMP_FLAG = 0x04
_ANIMATION_FLAG = 0x02

_BACKGROUND_COLOUR = 0  # in ANIM: transparent
_DO_NOT_BLEND = b"\x02"  # the flags of ANMF, for a frame that replaces what is under it

_IMAGEIO_OPTIONS: Any = {
    "plugin": "pillow",
    "lossless": True,
    "method": 1,
    "quality": 60,
    "is_batch": False,
}
_XMP_TEMPLATE = (
    '<x:xmpmeta xmlns:x="adobe:ns:meta/">'
    '<rdf:RDF xmlns:rdf="http://www.w3.org/1999/02/22-rdf-syntax-ns#">'
    '<rdf:Description xmlns:xmp="http://ns.adobe.com/xap/1.0/" xmp:CreatorTool="{}"/>'
    "</rdf:RDF></x:xmpmeta>"
)


class WebpEncoder(PatchEncoder):
    """Writes an animated WebP. Its RIFF header is rewritten at the end, with the file's size."""

    ALIGNMENT = 2  # ANMF stores half of a frame's left and top.

    def __init__(self, encoding: Encoding) -> None:
        super().__init__(encoding)
        flags = _ANIMATION_FLAG | _XMP_FLAG
        if not encoding.is_opaque:
            flags |= _ALPHA_FLAG
        canvas_size = _pack_uint24(encoding.width - 1, encoding.height - 1)
        animation = struct.pack("<IH", _BACKGROUND_COLOUR, encoding.plays)
        self.file.write(_make_riff_header(file_size=0))
        self.file.write(_make_chunk(b"VP8X", struct.pack("<I", flags) + canvas_size))
        self.file.write(_make_chunk(b"ANIM", animation))

    def write_patch(self, patch: Patch, ticks: int) -> None:
        still = imageio.imwrite("<bytes>", patch.pixels, extension=".webp", **_IMAGEIO_OPTIONS)
        frame_data = still[still.index(b"VP8L") :]
        width, height = patch.size
        rectangle = _pack_uint24(patch.left // 2, patch.top // 2, width - 1, height - 1)
        for duration in split_delay(ticks, _LONGEST_DURATION):
            payload = rectangle + _pack_uint24(duration) + _DO_NOT_BLEND + frame_data
            self.file.write(_make_chunk(b"ANMF", payload))
        if self.file.tell() > _LARGEST_FILE:
            raise OSError("a WebP file is limited to 4 GB")

    def finish(self) -> None:
        self.write_pending()
        metadata = _XMP_TEMPLATE.format(self.encoding.fingerprint)
        self.file.write(_make_chunk(b"XMP ", metadata.encode()))
        file_size = self.file.tell() - 8  # It does not count "RIFF" or its own four bytes.
        self.file.seek(0)
        self.file.write(_make_riff_header(file_size))
        self.file.close()


def _make_riff_header(file_size: int) -> bytes:
    return b"RIFF" + struct.pack("<I", file_size) + b"WEBP"


def _make_chunk(fourcc: bytes, payload: bytes) -> bytes:
    """Return a RIFF chunk with this four-character code, padded to an even length."""
    padding = b"\0" * (len(payload) % 2)
    return fourcc + struct.pack("<I", len(payload)) + payload + padding


def _pack_uint24(*numbers: int) -> bytes:
    return b"".join(number.to_bytes(3, "little") for number in numbers)
