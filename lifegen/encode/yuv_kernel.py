"""The compiled half of `yuv`. It converts a region sooner than NumPy can compare it."""

from typing import Any

import numpy as np

from lifegen.base.compiling import inlined, kernel

_BLACK, _GREY = 33 << 15, 257 << 15  # 16.5 and 128.5, in 65,536ths
_RED_AND_BLUE, _GREEN = 0xFF00FF, 0xFF00


@inlined
def _weighed(red_and_blue: Any, green: Any, weights: Any, offset: int) -> Any:
    red = red_and_blue & 0xFFFF
    blue = red_and_blue >> 16
    return np.int32(red * weights[0] + (green >> 8) * weights[1] + blue * weights[2] + offset) >> 16


@inlined
def _luma(pixels: Any, weights: Any, y: Any) -> None:
    for x in range(len(pixels)):
        y[x] = _weighed(pixels[x] & _RED_AND_BLUE, pixels[x] & _GREEN, weights, _BLACK)


@inlined
def _sum_of(upper: Any, lower: Any, x: int, mask: int) -> Any:
    return (upper[x] & mask) + (upper[x + 1] & mask) + (lower[x] & mask) + (lower[x + 1] & mask)


@inlined
def _chroma(upper: Any, lower: Any, weights: Any, u: Any, v: Any) -> None:
    for x in range(len(upper) // 2):
        red_and_blue = _sum_of(upper, lower, 2 * x, _RED_AND_BLUE)
        green = _sum_of(upper, lower, 2 * x, _GREEN)
        u[x] = _weighed(red_and_blue, green, weights[0], _GREY)
        v[x] = _weighed(red_and_blue, green, weights[1], _GREY)


@kernel
def convert(colours: Any, regions: Any, weights: Any, y: Any, u: Any, v: Any) -> None:
    width = colours.shape[1]
    for number in range(len(regions)):
        top, bottom, left, right = regions[number]
        left -= left % 2
        right += right % 2
        for row in range(top - top % 2, bottom, 2):
            upper = colours[row][left:right]
            lower = colours[row + 1][left:right]
            _luma(upper, weights[0], y[row * width + left :])
            _luma(lower, weights[0], y[(row + 1) * width + left :])
            block = row * width // 4 + left // 2
            _chroma(upper, lower, weights[1:], u[block:], v[block:])
