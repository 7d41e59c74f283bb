"""Pictures as colonies: the dark, opaque pixels are alive."""

import re
from typing import Any

import numpy as np
from numpy.typing import NDArray

from lifegen.base import limits
from lifegen.base.errors import InputError
from lifegen.life.cells import Cells
from lifegen.life.colony import Colony, colony_of

_SIGNATURE = re.compile(
    rb"(?s)\x89PNG|\xff\xd8\xff|GIF8[79]a|BM....\0\0\0\0|RIFF....WEBP|II\*\0|MM\0\*"
    rb"|P[1-6]\s++(?:#[^\n]*+\s++)*+\d++\s++\d"
)
_LUMA = np.array([77, 150, 29], np.uint16)  # of 256


def recognises(data: bytes) -> bool:
    return bool(_SIGNATURE.match(data))


def read(data: bytes, width: int | None = None, invert: bool = False) -> Colony:
    """A cell for each pixel, unless a `width` in cells scales the picture."""
    lightness, is_opaque = _pixels(data)
    is_inked = is_opaque & ((lightness >= 128) if invert else (lightness < 128))
    return colony_of(Cells.of_grid(_scaled(is_inked, width) if width else is_inked))


def _pixels(data: bytes) -> tuple[NDArray[np.uint8], NDArray[np.bool_]]:
    """The lightness of each pixel of the first frame, and whether it is opaque."""
    import imageio.v3 as imageio  # Most colonies are not pictures.

    try:
        header = imageio.improps(data, index=0, plugin="pillow")
        _check_area(*header.shape[:2])
        if header.dtype.itemsize > 1:  # Pillow would clip 16 bits, and not scale them.
            deep = imageio.imread(data, index=0, plugin="pillow", rotate=True)
            return _scale_to_bytes(deep), np.isfinite(deep)
        pixels = imageio.imread(data, index=0, plugin="pillow", mode="RGBA", rotate=True)
    except InputError:
        raise
    except Exception as error:  # Pillow's decoders have no one kind of error.
        raise InputError(f"cannot read the picture: {error.__cause__ or error}") from None
    if _is_zeros_and_ones(pixels):
        pixels = pixels * np.array([255, 255, 255, 1], np.uint8)
    lightness = sum(pixels[..., channel] * weight for channel, weight in enumerate(_LUMA))
    return np.right_shift(lightness, 8).astype(np.uint8), pixels[..., 3] >= 128


def _is_zeros_and_ones(pixels: NDArray[np.uint8]) -> bool:
    """Return whether an RGBA picture is an array of 0 and 1 that was saved without scaling."""
    colours = pixels[..., :3]
    return bool(colours.max() == 1 and colours.min() == 0 and pixels[..., 3].min() == 255)


def _scale_to_bytes(deep: NDArray[Any]) -> NDArray[np.uint8]:
    """Scale grey values of more than 8 bits, or floats, to run from 0 to 255.

    A file does not say how much of its type's range it uses. So white is taken to be the largest
    number with as many bits as the brightest pixel: 1 for floats up to 1, and 4,095 for 12 bits.
    """
    values = np.nan_to_num(deep.astype(np.float32), copy=False, posinf=0, neginf=0)
    bits = max(1, int(values.max()).bit_length())
    if deep.dtype.kind != "f" and values.min() == values.max():  # One grey gives no clue.
        bits = max(bits, 16)
    values *= 256 / (2**bits - 1)
    return np.asarray(values.clip(0, 255), np.uint8)


def _scaled(is_inked: NDArray[np.bool_], width: int) -> NDArray[np.bool_]:
    """A cell is alive if at least half of it is inked."""
    from PIL import Image

    height = max(1, round(width * is_inked.shape[0] / is_inked.shape[1]))
    _check_area(height, width)
    ink = Image.fromarray(is_inked * np.uint8(255))
    return np.asarray(ink.resize((width, height), Image.Resampling.BOX)) >= 128


def _check_area(height: int, width: int) -> None:
    if width * height > limits.PICTURE_SIDE**2:
        limit = f"{limits.PICTURE_SIDE**2:,} pixels"
        raise InputError(f"a picture of {width:,}×{height:,} is over the limit of {limit}")
