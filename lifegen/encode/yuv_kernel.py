"""Converts RGBA pixels to YUV 4:2:0 with Numba, which pays when frames change a lot.

It converts whole regions, which takes less time than NumPy needs to find what changed in them.
A pixel is the number 0xAABBGGRR. Red and blue are masked out together, which leaves room above each
for the sum of four pixels. Weights are whole numbers of 65,536ths.
"""

from typing import Any

import numpy as np

from lifegen.base.compiling import inlined, kernel

# Black has a Y of 16, and grey has a U and V of 128. The extra half is for rounding.
_LUMA_OFFSET = int(16.5 * 2**16)
_CHROMA_OFFSET = int(128.5 * 2**16)
_RED_AND_BLUE = 0xFF00FF
_GREEN = 0xFF00


@inlined
def _apply_weights(red_and_blue: Any, green: Any, weights: Any, offset: int) -> Any:
    """Return one Y, U or V value, from channels that are masked but not yet shifted down."""
    red = red_and_blue & 0xFFFF
    blue = red_and_blue >> 16
    total = red * weights[0] + (green >> 8) * weights[1] + blue * weights[2] + offset
    return np.int32(total) >> 16


@inlined
def _write_luma(pixels: Any, weights: Any, y: Any) -> None:
    """Write the Y of a row of pixels to the start of `y`."""
    for x in range(len(pixels)):
        y[x] = _apply_weights(pixels[x] & _RED_AND_BLUE, pixels[x] & _GREEN, weights, _LUMA_OFFSET)


@inlined
def _sum_block(upper: Any, lower: Any, x: int, mask: int) -> Any:
    """Add up the masked channels of the 2×2 block that starts at column `x` of two rows."""
    return (upper[x] & mask) + (upper[x + 1] & mask) + (lower[x] & mask) + (lower[x + 1] & mask)


@inlined
def _write_chroma(upper: Any, lower: Any, weights: Any, u: Any, v: Any) -> None:
    """Write the U and V of the blocks in two rows of pixels to the starts of `u` and `v`."""
    for x in range(len(upper) // 2):
        red_and_blue = _sum_block(upper, lower, 2 * x, _RED_AND_BLUE)
        green = _sum_block(upper, lower, 2 * x, _GREEN)
        u[x] = _apply_weights(red_and_blue, green, weights[0], _CHROMA_OFFSET)
        v[x] = _apply_weights(red_and_blue, green, weights[1], _CHROMA_OFFSET)


@kernel
def convert_regions(colours: Any, regions: Any, weights: Any, y: Any, u: Any, v: Any) -> None:
    """Convert each region, widened to whole blocks of 2×2, into the flat planes `y`, `u` and `v`.

    `weights` has a row for each plane.
    """
    width = colours.shape[1]
    for number in range(len(regions)):
        top, bottom, left, right = regions[number]
        left -= left % 2
        right += right % 2
        for row in range(top - top % 2, bottom, 2):
            upper = colours[row][left:right]
            lower = colours[row + 1][left:right]
            _write_luma(upper, weights[0], y[row * width + left :])
            _write_luma(lower, weights[0], y[(row + 1) * width + left :])
            block = row * width // 4 + left // 2
            _write_chroma(upper, lower, weights[1:], u[block:], v[block:])
