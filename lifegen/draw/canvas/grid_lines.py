"""A grid on blank paper, as pixels. It has only a few different rows, so each is made once."""

import numpy as np
from numpy.typing import NDArray

from lifegen.base.rendered import RGBA
from lifegen.draw.colours import packed_colours

_FULL = 255


def rule_paper(
    paper: NDArray[np.uint8],
    xs: NDArray[np.float64],
    ys: NDArray[np.float64],
    thickness: int,
    colour: RGBA,
) -> None:
    """`paper` is RGBA pixels of one colour, bottom row first. The lines start at `xs` and `ys`."""
    height, width, _ = paper.shape
    shades = _shades(colour, paper[0, 0] / _FULL)
    across = _coverage(xs, thickness, width)
    levels, kinds = np.unique(_coverage(ys, thickness, height), return_inverse=True)
    crossed = np.add.outer(levels, np.arange(_FULL + 1))  # as Agg has it
    rows = shades.take(crossed, mode="clip").take(across, axis=1)
    for pixels, kind in zip(paper.view(np.uint32)[..., 0], kinds.tolist(), strict=True):
        pixels[:] = rows[kind]


def _coverage(starts: NDArray[np.float64], thickness: int, size: int) -> NDArray[np.intp]:
    """How much of each pixel along an axis lies under a line, from 0 to 255."""
    starts = starts[:, None]
    pixels = np.floor(starts) + np.arange(thickness + 1)
    shares = np.minimum(starts + thickness, pixels + 1) - np.maximum(starts, pixels)
    is_inside = (pixels >= 0) & (pixels < size)
    covered = np.bincount(pixels[is_inside].astype(np.intp), shares[is_inside], size)
    return np.array(np.rint(_FULL * covered.clip(0, 1)), np.intp)


def _shades(colour: RGBA, paper: NDArray[np.float64]) -> NDArray[np.uint32]:
    """The pixel for each coverage."""
    ink = np.linspace(0, colour[3], _FULL + 1)[:, None]
    opacity = ink + paper[3] * (1 - ink)
    share = ink / np.maximum(opacity, 1e-9)
    mixed = np.hstack([paper[:3] + share * np.subtract(colour[:3], paper[:3]), opacity])
    return packed_colours(mixed)
