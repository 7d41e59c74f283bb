"""Provides the NumPy shortcuts with which the encoders find the pixels that have changed."""

import numpy as np
from numpy.typing import NDArray

from lifegen.base.rendered import Pixels


def pack_pixels(pixels: Pixels) -> NDArray[np.uint32]:
    """Return a view of RGBA pixels in which each is one number, 0xAABBGGRR."""
    return pixels.view("<u4")[..., 0]


def find_true_indices(mask: NDArray[np.bool_]) -> NDArray[np.intp]:
    """Return `np.flatnonzero(mask)`, three times as fast for a flat mask that is mostly false.

    It reads the mask as words of eight entries, and looks inside only those that are not zero.
    """
    if len(mask) % 8:
        return np.flatnonzero(mask)
    words = mask.view(np.uint64)
    nonzero_words = np.flatnonzero(words != 0)
    found = np.flatnonzero(words.take(nonzero_words).view(bool))
    # `found >> 3` says which of the nonzero words holds an entry, and `found & 7` where in it.
    return (nonzero_words.take(found >> 3) << 3) | (found & 7)
