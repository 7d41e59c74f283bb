"""Cells as an image, for when they are too small or too many to draw one by one."""

import math
from functools import lru_cache
from typing import NamedTuple, TypeAlias

import numpy as np
from numpy.typing import NDArray

from lifegen.base.rendered import RGBA, Pixels
from lifegen.draw.canvas.surface import Floats
from lifegen.draw.cells.transform import CellTransform
from lifegen.draw.colours import packed_colours
from lifegen.plan.layout.rect import Rect
from lifegen.sample.rasters import Raster

Levels: TypeAlias = NDArray[np.float32]

_LONE_CELL = 0.42  # the least opacity of a pixel that holds one cell
_MOST_EXPOSURE = 4.0
_NEAR, _FAR = 1 / 9, 3  # cells in a pixel, between which the exposure is raised
_FULL_PLOT = 0.5  # the mean opacity of a plot that needs no more exposure
_BAND = 16  # pixels


def exact_image(tones: Pixels, colours: list[RGBA], lattice: CellTransform, plot: Rect) -> Pixels:
    """For cells of a whole number of pixels."""
    for axis, pitch in enumerate((lattice.up, lattice.across)):
        tones = tones.repeat(int(pitch), axis) if pitch > 1 else tones
    left, bottom = -int(lattice.x), -int(lattice.y)
    shown = tones[max(0, bottom) :, max(0, left) :][: plot.height, : plot.width]
    table = packed_colours(np.array(colours))
    return _unpacked(shown * table[1] if len(table) == 2 else table.take(shown))


class Spread(NamedTuple):
    """How blocks lie along one axis of the plot."""

    start: float
    pitch: float
    pixels: int
    fill: float  # the share of a block's width that is inked
    merging: float  # how far each pair of blocks is blended into one
    parity: int  # 1 if the first block is the second of its pair
    least_width: float  # in pixels; a narrower block is blurred to this width


def shaded_image(
    raster: Raster, tones: Pixels, colours: list[RGBA], across: Spread, up: Spread
) -> Pixels:
    """For cells of any size."""
    capacity = 1 / float(math.prod(raster.view.size_in_pixels(1, 1)))  # cells in a pixel
    # A block's trail weighs as much as one cell.
    weights = raster.counts if len(colours) == 2 else np.maximum(raster.counts, tones > 0)
    gathered = _gathered(weights, across, up)
    inked = np.flatnonzero(gathered > 1e-4 * min(1.0, capacity))
    cells = gathered.ravel()[inked]
    opacities = _exposed(_opacity(cells, capacity), gathered.size, capacity)
    table = np.array(colours, np.float32)
    image = np.zeros(gathered.size, np.uint32)
    if len(colours) == 2:
        shades = np.linspace(table[1] * [1, 1, 1, 0], table[1], 256)
        levels = np.rint(255 * opacities).astype(np.uint8)
        image[inked] = packed_colours(shades).take(levels)
    else:
        table[:, :3] *= table[:, 3:]
        sums = [_gathered(channel.take(tones) * weights, across, up) for channel in table.T]
        mixed = np.stack([total.ravel()[inked] for total in sums], axis=1)
        mixed[:, :3] /= np.maximum(mixed[:, 3:], 1e-30)
        mixed[:, 3] *= opacities / cells
        image[inked] = packed_colours(mixed.clip(0, 1))
    return _unpacked(image.reshape(gathered.shape))


def _opacity(cells: Levels, capacity: float) -> Levels:
    """How dark a pixel is that holds so many cells and could hold `capacity`.

    Down to about 0.65 pixels a cell this is plain coverage, so nothing jumps as a zoom passes one
    pixel. Beyond, one cell keeps a fixed share and a power law spreads the rest up to a full pixel.
    """
    if capacity * _LONE_CELL <= 1:
        return (cells / np.float32(capacity)).clip(max=1)
    power = np.float32(math.log(1 / _LONE_CELL) / math.log(capacity))
    shades: Levels = np.float32(_LONE_CELL) * np.minimum(cells, cells**power)
    return shades.clip(max=1)


def _exposed(levels: Levels, pixels: int, capacity: float) -> Levels:
    """Brighter, as far as the plot is empty: a few far cells must not be dim specks."""
    distance = min(1.0, max(0.0, math.log(capacity / _NEAR, _FAR / _NEAR)))
    emptiness = max(0.0, 1 - float(levels.sum()) / pixels / _FULL_PLOT)
    # If the exposure fell any faster as the plot fills, more cells would make a fainter picture.
    exposure = 1 + (_MOST_EXPOSURE - 1) * distance**2 * emptiness**2
    brighter: Levels = 1 - (1 - levels) ** np.float32(exposure)
    return brighter


def _gathered(blocks: NDArray[np.generic], across: Spread, up: Spread) -> Levels:
    """Share each block's count among the pixels that it overlaps."""
    rows = np.zeros((up.pixels, blocks.shape[1]), np.float32)
    for pixels, sources, shares in _bands(up, blocks.shape[0]):
        np.matmul(shares, blocks[sources], out=rows[pixels], dtype=np.float32)
    gathered = np.zeros((up.pixels, across.pixels), np.float32)
    for pixels, sources, shares in _bands(across, blocks.shape[1]):
        np.matmul(rows[:, sources], shares.T, out=gathered[:, pixels])
    return gathered


@lru_cache(maxsize=2)
def _bands(spread: Spread, count: int) -> list[tuple[slice, slice, Levels]]:
    """A few pixels at a time, the blocks under them, and each pixel's share of each block."""
    start, pitch, size, fill, merging, parity, least_width = spread
    firsts = np.arange(0, size, _BAND)
    pixels = (firsts[:, None] + np.arange(_BAND))[:, :, None]
    reach = min(count, math.ceil(_BAND / pitch) + 3)
    lowest = (np.floor((firsts - start) / pitch).astype(np.int64) - 1).clip(0, count - reach)
    blocks = (lowest[:, None] + np.arange(reach))[:, None, :]

    def share(end: NDArray[np.int64], width: int) -> Floats:
        drawn_width = max(width * pitch, least_width)
        high = start + end * pitch + (drawn_width - width * pitch) / 2
        overlap = np.minimum(high, pixels + 1) - np.maximum(high - fill * drawn_width, pixels)
        shares: Floats = overlap.clip(0) / drawn_width
        return shares

    pair_ends = (blocks + parity) // 2 * 2 + 2 - parity
    shares = (1 - merging) * share(blocks + 1, 1) + merging * share(pair_ends, 2)
    return [
        (slice(first, first + _BAND), slice(low, low + reach), band[: size - first])
        for first, low, band in zip(firsts, lowest, shares.astype(np.float32), strict=True)
    ]


def _unpacked(image: NDArray[np.uint32]) -> Pixels:
    return image.view(np.uint8).reshape(*image.shape, 4)
