"""Works on pixels with NumPy, where Agg would be slow or unable: grid lines, veils and cross-fades.

A veil fades what has been drawn into the background. On Agg's canvas the pixels themselves are
changed. An SVG or a PDF gets a translucent sheet of the background's colour, which looks the same.
But no sheet can fade anything into a transparent background, so there each mark under a veil is
drawn less opaque instead.
"""

from collections.abc import Iterable
from typing import TypeAlias

import numpy as np
from numpy.typing import NDArray

from lifegen.base.rendered import RGBA, Pixels
from lifegen.draw.colours import is_transparent, pack_colours
from lifegen.plan.layout.metrics import Rect

_FULL = 255
# How far to fade each pixel, from 0 to 255, top row first. One column will do for all columns.
Mask: TypeAlias = NDArray[np.uint8]
Veil: TypeAlias = tuple[Rect, Mask]  # some whole rows of a plot, and how far to fade them
_ROWS_AT_ONCE = 32  # few enough to stay in the processor's cache


def write_grid_pixels(
    pixels: NDArray[np.uint8],
    xs: NDArray[np.float64],
    ys: NDArray[np.float64],
    thickness: int,
    colour: RGBA,
) -> None:
    """Draw lines whose left and lower edges are at `xs` and `ys`.

    `pixels` is RGBA, with the bottom row first, and must be all of one colour. A grid has only a
    few different rows of pixels, so each is made once and then copied.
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
    """Return how much of each pixel along an axis lies under the lines, from 0 to 255."""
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


def fade_pixels(pixels: Pixels, mask: Mask, background: RGBA) -> None:
    """Blend pixels with the background, in place. Most are the background, and are skipped."""
    packed = pixels.view(np.uint32)[..., 0]
    packed_background = pack_colours(np.array([background]))
    is_drawn = packed != packed_background[0]
    colours = packed[is_drawn].view(np.uint8).reshape(-1, 4)
    shares = np.broadcast_to(mask, packed.shape)[is_drawn].astype(np.uint16)
    # Fading into nothing changes only the opacity.
    channels = [3] if is_transparent(background) else range(4)
    for channel in channels:
        target = packed_background.view(np.uint8)[channel]
        colours[:, channel] = (colours[:, channel] * (255 - shares) + target * shares + 127) // 255
    packed[is_drawn] = colours.view(np.uint32)[:, 0]


def make_veil_image(mask: Mask, width: int, background: RGBA) -> Pixels:
    """Return a sheet of the background's colour, as opaque as a mask says, bottom row first."""
    image = np.empty((len(mask), width, 4), np.uint8)
    image[..., :3] = np.multiply(background[:3], 255).round()
    image[..., 3] = mask[::-1]
    return image


def measure_opacities(veils: Iterable[Veil], plot: Rect) -> NDArray[np.float32]:
    """Return the share of its opacity that each pixel of a plot keeps, bottom row first."""
    opacities = np.ones((plot.height, plot.width), np.float32)
    for area, mask in veils:
        opacities[area.y - plot.y : area.top - plot.y] *= 1 - mask[::-1] / 255
    return opacities


def cross_fade(picture: Pixels, before: Pixels, share: float) -> Pixels:
    """Return a new picture that is `share` of `before`, from 0 to 1, and the rest `picture`."""
    mixed = np.empty_like(picture)
    for top in range(0, len(picture), _ROWS_AT_ONCE):
        rows = slice(top, top + _ROWS_AT_ONCE)
        is_opaque = min(picture[rows, :, 3].min(), before[rows, :, 3].min()) == 255
        mix = _mix_opaque if is_opaque else _mix_translucent
        mixed[rows] = mix(picture[rows], before[rows], share)
    return mixed


def _mix_opaque(picture: Pixels, before: Pixels, share: float) -> Pixels:
    """Mix in 16-bit integers, with weights that add up to 256. Adding 128 rounds the result."""
    weight = np.uint16(round(256 * share))
    mixed: Pixels = (picture * (256 - weight) + before * weight + 128) >> 8
    return mixed


def _mix_translucent(picture: Pixels, before: Pixels, share: float) -> Pixels:
    """Weight each colour by its opacity too, as the colour of a transparent pixel means nothing."""
    new_weight = picture[..., 3:] * np.float32(1 - share)
    old_weight = before[..., 3:] * np.float32(share)
    opacity = new_weight + old_weight
    weighted_sum = picture[..., :3] * new_weight + before[..., :3] * old_weight
    colours = weighted_sum / np.maximum(opacity, 1e-6)
    return np.concatenate([colours, opacity], axis=-1).round().astype(np.uint8)
