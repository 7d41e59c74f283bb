"""Writes grid lines straight into the pixels of a blank plot, for `Surface.draw_grid`.

A grid has only a few different rows of pixels, so each is made once and then copied.
A pixel's coverage is how much of it lies under a line, from 0 to 255.
"""

import numpy as np
from numpy.typing import NDArray

from lifegen.base.rendered import RGBA
from lifegen.draw.colours import pack_colours

_FULL = 255


def write_grid_pixels(
    pixels: NDArray[np.uint8],
    xs: NDArray[np.float64],
    ys: NDArray[np.float64],
    thickness: int,
    colour: RGBA,
) -> None:
    """Draw lines whose left and lower edges are at `xs` and `ys`.

    `pixels` is RGBA, with the bottom row first, and must be all of one colour.
    """
    height, width, _ = pixels.shape
    shades = _make_shades(colour, background=pixels[0, 0] / _FULL)
    column_coverage = _measure_coverage(xs, thickness, width)
    row_coverage = _measure_coverage(ys, thickness, height)
    distinct_coverages, row_indices = np.unique(row_coverage, return_inverse=True)
    # Where lines cross, their coverages add up, to at most a full pixel. Agg does the same.
    summed = np.add.outer(distinct_coverages, np.arange(_FULL + 1))
    distinct_rows = shades.take(summed, mode="clip").take(column_coverage, axis=1)
    for row, index in zip(pixels.view(np.uint32)[..., 0], row_indices.tolist(), strict=True):
        row[:] = distinct_rows[index]


def _measure_coverage(starts: NDArray[np.float64], thickness: int, size: int) -> NDArray[np.intp]:
    """Return the coverage of each of `size` pixels along an axis, by lines from `starts` on."""
    starts = starts[:, None]
    pixels = np.floor(starts) + np.arange(thickness + 1)  # those that each line may touch
    overlaps = np.minimum(starts + thickness, pixels + 1) - np.maximum(starts, pixels)
    is_inside = (pixels >= 0) & (pixels < size)
    covered = np.bincount(pixels[is_inside].astype(np.intp), overlaps[is_inside], size)
    return np.array(np.rint(_FULL * covered.clip(0, 1)), np.intp)


def _make_shades(colour: RGBA, background: NDArray[np.float64]) -> NDArray[np.uint32]:
    """Return the packed pixel for each coverage of a background by a colour."""
    line_opacity = np.linspace(0, colour[3], _FULL + 1)[:, None]
    opacity = line_opacity + background[3] * (1 - line_opacity)
    line_share = line_opacity / np.maximum(opacity, 1e-9)
    rgb = background[:3] + line_share * np.subtract(colour[:3], background[:3])
    return pack_colours(np.hstack([rgb, opacity]))
