"""Builds the blocks of a GIF file, which are named here as in the GIF89a specification.

A file has them in this order:

    header, logical screen descriptor, global colour table
    looping extension
    for each frame: graphic control extension, image descriptor, local colour table, image data
    comment extension, trailer
"""

import struct
from collections.abc import Sequence
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray
from PIL import Image

from lifegen.encode.palette import TRANSPARENT_INDEX

HEADER = b"GIF89a"
TRAILER = b";"
TICKS_PER_SECOND = 100
LONGEST_DELAY = 0xFFFF  # ticks

# Disposal methods, which say what becomes of a frame before the next is drawn.
DO_NOT_DISPOSE = 1
RESTORE_TO_BACKGROUND = 2

_EXTENSION_INTRODUCER = b"!"
_GRAPHIC_CONTROL_LABEL = b"\xf9"
_COMMENT_LABEL = b"\xfe"
_APPLICATION_LABEL = b"\xff"
_IMAGE_SEPARATOR = b","
_BLOCK_TERMINATOR = b"\0"

# Bits of the bytes that the specification calls packed fields.
_COLOUR_TABLE_FLAG = 0x80
_COLOUR_RESOLUTION_8_BITS = 0x70
_TRANSPARENT_COLOUR_FLAG = 0x01
_DISPOSAL_METHOD_SHIFT = 2

_LOOPING_APPLICATION = b"NETSCAPE2.0"
_LOOP_COUNT_SUB_BLOCK_ID = 1
_FEWEST_INDEX_BITS = 2  # LZW's minimum code size may be no less.


class ImageArea(NamedTuple):
    """Holds the rectangle of the logical screen that one frame covers, in pixels."""

    left: int
    top: int
    width: int
    height: int


def make_logical_screen_descriptor(width: int, height: int, global_table: bytes) -> bytes:
    packed_fields = _COLOUR_RESOLUTION_8_BITS | _make_colour_table_fields(global_table)
    background_index = 0
    pixel_aspect_ratio = 0  # not given
    return struct.pack("<2H3B", width, height, packed_fields, background_index, pixel_aspect_ratio)


def make_colour_table(colours: Sequence[tuple[int, int, int, int]]) -> bytes:
    """Return the RGB bytes of these RGBA colours, padded to a power of two of entries."""
    index_bits = max(_FEWEST_INDEX_BITS, (len(colours) - 1).bit_length())
    table = b"".join(bytes(colour[:3]) for colour in colours)
    return table.ljust(3 * 2**index_bits, b"\0")


def make_looping_extension(plays: int) -> bytes:
    """Return the block that makes a GIF play this many times, or for ever if `plays` is 0."""
    if plays == 1:
        return b""
    loop_count = max(0, plays - 1)  # It counts the repeats after the first play, and 0 is for ever.
    sub_block = struct.pack("<BH", _LOOP_COUNT_SUB_BLOCK_ID, loop_count)
    return _make_extension(_APPLICATION_LABEL, _LOOPING_APPLICATION, sub_block)


def make_graphic_control_extension(disposal_method: int, delay: int) -> bytes:
    packed_fields = (disposal_method << _DISPOSAL_METHOD_SHIFT) | _TRANSPARENT_COLOUR_FLAG
    sub_block = struct.pack("<BHB", packed_fields, delay, TRANSPARENT_INDEX)
    return _make_extension(_GRAPHIC_CONTROL_LABEL, sub_block)


def make_image_descriptor(area: ImageArea, local_table: bytes) -> bytes:
    return _IMAGE_SEPARATOR + struct.pack("<4HB", *area, _make_colour_table_fields(local_table))


def make_image_data(indices: NDArray[np.uint8]) -> bytes:
    """Compress a grid of palette indices with LZW, using the smallest code size that holds them."""
    minimum_code_size = max(_FEWEST_INDEX_BITS, int(indices.max()).bit_length())
    sub_blocks = Image.fromarray(indices).tobytes("gif", "L", minimum_code_size)
    return b"".join([bytes([minimum_code_size]), sub_blocks, _BLOCK_TERMINATOR])


def make_comment_extension(text: str) -> bytes:
    return _make_extension(_COMMENT_LABEL, text.encode())


def _make_extension(label: bytes, *sub_blocks: bytes) -> bytes:
    """Return an extension block. Each sub-block follows a byte that gives its size."""
    data = b"".join(bytes([len(sub_block)]) + sub_block for sub_block in sub_blocks)
    return _EXTENSION_INTRODUCER + label + data + _BLOCK_TERMINATOR


def _make_colour_table_fields(table: bytes) -> int:
    """Return the bits with which a descriptor says that this colour table, if any, follows it."""
    if not table:
        return 0
    entries = len(table) // 3
    size_of_colour_table = entries.bit_length() - 2  # A size of n means 2**(n + 1) entries.
    return _COLOUR_TABLE_FLAG | size_of_colour_table
