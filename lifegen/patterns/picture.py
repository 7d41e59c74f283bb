"""Pictures as colonies: the dark, opaque pixels are alive."""

import re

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
            deep = imageio.imread(data, index=0, plugin="pillow", rotate=True).astype(np.uint16)
            return (deep >> 8).astype(np.uint8), np.ones(deep.shape, bool)
        pixels = imageio.imread(data, index=0, plugin="pillow", mode="RGBA", rotate=True)
    except InputError:
        raise
    except Exception as error:  # Pillow's decoders have no one kind of error.
        raise InputError(f"cannot read the picture: {error.__cause__ or error}") from None
    lightness = sum(pixels[..., channel] * weight for channel, weight in enumerate(_LUMA))
    return np.right_shift(lightness, 8).astype(np.uint8), pixels[..., 3] >= 128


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
