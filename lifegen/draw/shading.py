"""Cells as an image, for when they are too small or too many to draw one by one."""

import math
from typing import NamedTuple, TypeAlias

import numpy as np
from numpy.typing import NDArray

from lifegen.draw.colours import RGBA
from lifegen.draw.lattice import Lattice
from lifegen.draw.surface import Floats
from lifegen.plan.layout import Rect
from lifegen.sample.frames import Raster

Levels: TypeAlias = NDArray[np.float32]
Pixels: TypeAlias = NDArray[np.uint8]

_LONE_CELL = 0.42  # the least opacity of a pixel that holds one cell


def exact_image(tones: Pixels, colours: list[RGBA], lattice: Lattice, plot: Rect) -> Pixels:
    """For cells of a whole number of pixels."""
    for axis, pitch in enumerate((lattice.up, lattice.across)):
        tones = tones.repeat(int(pitch), axis) if pitch > 1 else tones
    left, bottom = -int(lattice.x), -int(lattice.y)
    shown = tones[max(0, bottom) :, max(0, left) :][: plot.height, : plot.width]
    table = _packed(np.array(colours))
    return _unpacked(shown * table[1] if len(table) == 2 else table.take(shown))


class Spread(NamedTuple):
    """How blocks lie along one axis of the plot."""

    start: float
    pitch: float
    pixels: int
    fill: float  # the share of a block's width that is inked
    merging: float  # how far each pair of blocks is blended into one
    parity: int  # 1 if the first block is the second of its pair


def shaded_image(
    raster: Raster, tones: Pixels, colours: list[RGBA], across: Spread, up: Spread
) -> Pixels:
    """For cells of any size."""
    capacity = 1 / float(raster.view.across * raster.view.up)  # cells in a pixel
    # A block's trail weighs as much as one cell.
    weights = raster.counts if raster.since is None else np.maximum(raster.counts, tones > 0)
    gathered = _gathered(weights, across, up)
    inked = np.flatnonzero(gathered > 1e-4 * min(1.0, capacity))
    cells = gathered.ravel()[inked]
    table = np.array(colours, np.float32)
    image = np.zeros(gathered.size, np.uint32)
    if len(colours) == 2:
        shades = np.linspace(table[1] * [1, 1, 1, 0], table[1], 256)
        levels = np.rint(255 * opacity(cells, capacity)).astype(np.uint8)
        image[inked] = _packed(shades).take(levels)
    else:
        table[:, :3] *= table[:, 3:]
        sums = [_gathered(channel.take(tones) * weights, across, up) for channel in table.T]
        mixed = np.stack([total.ravel()[inked] for total in sums], axis=1)
        mixed[:, :3] /= np.maximum(mixed[:, 3:], 1e-30)
        mixed[:, 3] *= opacity(cells, capacity) / cells
        image[inked] = _packed(mixed.clip(0, 1))
    return _unpacked(image.reshape(gathered.shape))


def opacity(cells: Levels, capacity: float) -> Levels:
    """How dark a pixel is that holds so many cells and could hold `capacity`.

    Down to about 0.65 pixels a cell this is plain coverage, so nothing jumps as a zoom passes one
    pixel. Beyond, one cell keeps a fixed share and a power law spreads the rest up to a full pixel.
    """
    if capacity * _LONE_CELL <= 1:
        return (cells / np.float32(capacity)).clip(max=1)
    power = np.float32(math.log(1 / _LONE_CELL) / math.log(capacity))
    shades: Levels = np.float32(_LONE_CELL) * np.minimum(cells, cells**power)
    return shades.clip(max=1)


def _gathered(blocks: NDArray[np.generic], across: Spread, up: Spread) -> Levels:
    """Share each block's count among the pixels that it overlaps."""
    return _shared_out(_shared_out(blocks, 0, up), 1, across)


def _shared_out(blocks: NDArray[np.generic], axis: int, spread: Spread) -> Levels:
    start, pitch, size, fill, merging, parity = spread
    pixels = np.arange(size)
    extra = int(merging > 0)

    def share(end: NDArray[np.int64], width: int) -> Floats:
        high = start + end * pitch
        overlap = np.minimum(high, pixels + 1) - np.maximum(high - fill * width * pitch, pixels)
        shares: Floats = overlap.clip(0) / (width * pitch)
        return shares

    first = np.floor((pixels - start) / pitch).astype(np.int64)
    total = np.zeros((size, blocks.shape[1]) if axis == 0 else (blocks.shape[0], size), np.float32)
    for block in first + np.arange(-extra, math.ceil(1 / pitch) + 1 + extra)[:, None]:
        pair_end = (block + parity) // 2 * 2 + 2 - parity
        shares = (1 - merging) * share(block + 1, 1) + merging * share(pair_end, 2)
        shares *= (block >= 0) & (block < blocks.shape[axis])
        weights = np.expand_dims(np.float32(shares), 1 - axis)
        total += blocks.take(block, axis, mode="clip") * weights
    return total


def _packed(colours: NDArray[np.floating]) -> NDArray[np.uint32]:
    return np.rint(255 * colours).astype(np.uint8).view(np.uint32)[:, 0]


def _unpacked(image: NDArray[np.uint32]) -> Pixels:
    return image.view(np.uint8).reshape(*image.shape, 4)
