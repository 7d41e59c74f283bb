"""Reads a picture, such as a PNG, as a colony in which the dark, opaque pixels are alive.

The simplest picture is a PBM file, in which 1 is black:

    P1
    3 3
    0 1 0
    0 0 1
    1 1 1
"""

import re
from typing import Any

import numpy as np
from numpy.typing import NDArray

from lifegen.base import limits
from lifegen.base.errors import InputError
from lifegen.life.cells import Cells
from lifegen.life.colony import Colony, colony_of

# The first bytes of PNG, JPEG, GIF, BMP, WebP and TIFF, or a Netpbm header such as `P1 3 3`.
_SIGNATURE = re.compile(
    rb"(?s)\x89PNG|\xff\xd8\xff|GIF8[79]a|BM....\0\0\0\0|RIFF....WEBP|II\*\0|MM\0\*"
    rb"|P[1-6]\s++(?:#[^\n]*+\s++)*+\d++\s++\d"
)
_LUMA_WEIGHTS = np.array([77, 150, 29], np.uint16)  # of red, green and blue, out of 256
_HALF = 128  # of the range of a byte


def recognises(data: bytes) -> bool:
    return bool(_SIGNATURE.match(data))


def read(data: bytes, width: int | None = None, invert: bool = False) -> Colony:
    """Return a colony with a cell for each pixel, or scaled to be `width` cells wide.

    With `invert`, the light pixels are alive instead.
    """
    lightness, is_opaque = _decode_pixels(data)
    has_live_colour = lightness >= _HALF if invert else lightness < _HALF
    is_alive = is_opaque & has_live_colour
    if width:
        is_alive = _resize(is_alive, width)
    return colony_of(Cells.of_grid(is_alive))


def _decode_pixels(data: bytes) -> tuple[NDArray[np.uint8], NDArray[np.bool_]]:
    """Return the lightness of each pixel of the first frame, and whether it is opaque."""
    import imageio.v3 as imageio  # It is slow to import, and few colonies are pictures.

    try:
        header = imageio.improps(data, index=0, plugin="pillow")
        _check_area(*header.shape[:2])
        if header.dtype.itemsize > 1:  # Pillow would clip 16 bits, and not scale them.
            greys = imageio.imread(data, index=0, plugin="pillow", rotate=True)
            return _scale_to_bytes(greys), np.isfinite(greys)
        pixels = imageio.imread(data, index=0, plugin="pillow", mode="RGBA", rotate=True)
    except InputError:
        raise
    except Exception as error:  # Pillow's decoders have no one kind of error.
        raise InputError(f"cannot read the picture: {error.__cause__ or error}") from None
    if _is_zeros_and_ones(pixels):
        pixels = pixels * np.array([255, 255, 255, 1], np.uint8)
    lightness = sum(pixels[..., channel] * weight for channel, weight in enumerate(_LUMA_WEIGHTS))
    return np.right_shift(lightness, 8).astype(np.uint8), pixels[..., 3] >= _HALF


def _is_zeros_and_ones(pixels: NDArray[np.uint8]) -> bool:
    """Return whether an RGBA picture is an array of 0 and 1 that was saved without scaling."""
    colours = pixels[..., :3]
    return bool(colours.max() == 1 and colours.min() == 0 and pixels[..., 3].min() == 255)


def _scale_to_bytes(greys: NDArray[Any]) -> NDArray[np.uint8]:
    """Scale grey values of more than 8 bits, or floats, to run from 0 to 255.

    A file does not say how much of its type's range it uses. So white is guessed from the brightest
    pixel: it is the next number of the form 2**bits - 1, such as 1, 4,095 or 65,535.
    """
    values = np.nan_to_num(greys.astype(np.float32), copy=False, posinf=0, neginf=0)
    bits = max(1, int(values.max()).bit_length())
    if greys.dtype.kind != "f" and values.min() == values.max():  # One grey gives no clue.
        bits = max(bits, 16)
    values *= 256 / (2**bits - 1)
    return np.asarray(values.clip(0, 255), np.uint8)


def _resize(is_alive: NDArray[np.bool_], width: int) -> NDArray[np.bool_]:
    """Return a grid of this width, in which a cell is alive if at least half of its area was."""
    from PIL import Image

    height = max(1, round(width * is_alive.shape[0] / is_alive.shape[1]))
    _check_area(height, width)
    image = Image.fromarray(is_alive * np.uint8(255))
    return np.asarray(image.resize((width, height), Image.Resampling.BOX)) >= _HALF


def _check_area(height: int, width: int) -> None:
    if width * height > limits.PICTURE_SIDE**2:
        limit = f"{limits.PICTURE_SIDE**2:,} pixels"
        raise InputError(f"a picture of {width:,}×{height:,} is over the limit of {limit}")
