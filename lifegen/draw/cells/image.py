"""Makes an image of cells, for when they are too small or too many for markers.

If cells are a whole number of pixels, each is simply repeated. Otherwise the raster is resampled:
each block, which is one of its entries, shares its live cells among the pixels that it overlaps.
A pixel's opacity then follows from how many cells it holds, and from its capacity, which is how
many it could hold. Images have their bottom row first.
"""

import math
from functools import lru_cache
from typing import NamedTuple, TypeAlias

import numpy as np
from numpy.typing import NDArray

from lifegen.base.rendered import RGBA, Pixels
from lifegen.draw.canvas.paths import Floats
from lifegen.draw.cells.colormap import ColourIndices
from lifegen.draw.cells.transform import CellTransform
from lifegen.draw.colours import pack_colours
from lifegen.plan.layout.metrics import Rect
from lifegen.sample import Raster

Float32s: TypeAlias = NDArray[np.float32]

_LONE_CELL_OPACITY = 0.42  # the least opacity of a pixel that holds one cell
_MOST_EXPOSURE = 4.0
_NEAR_CAPACITY, _FAR_CAPACITY = 1 / 9, 3  # Between these, the exposure rises to its most.
_FULL_PLOT_OPACITY = 0.5  # the mean opacity of a plot that needs no more exposure
_BAND = 16  # the pixels along an axis that are resampled by one matrix


class BlockAxis(NamedTuple):
    """Describes how a raster's blocks lie along one axis of the plot. Lengths are in pixels."""

    start: float  # where the first block begins
    block_size: float
    pixels: int  # the plot's length
    fill: float  # the share of a block's width that is coloured
    merging: float  # how far each pair of blocks is blended into one, from 0 to 1
    parity: int  # 1 if the first block is the second of its pair
    least_width: float  # A narrower block is blurred to this width.
    is_staggered: bool = False  # See `stagger_axes`.


def stagger_axes(x_axis: BlockAxis, y_axis: BlockAxis) -> tuple[BlockAxis, BlockAxis]:
    """Return the axes for a hexagonal lattice, in which each row slides by half a block.

    Each block is drawn as two halves, which do line up in columns, as in a wall of bricks.
    """
    halves = x_axis._replace(block_size=x_axis.block_size / 2, merging=0.0, is_staggered=True)
    return halves._replace(fill=1.0), y_axis._replace(fill=1.0)


def make_sharp_image(
    indices: ColourIndices, colours: list[RGBA], transform: CellTransform, plot: Rect
) -> Pixels:
    """Return the image of cells that are a whole number of pixels, given their colour indices."""
    for axis, size in enumerate((transform.block_height, transform.block_width)):
        if size > 1:
            indices = indices.repeat(int(size), axis)
    left = max(0, -int(transform.x))
    bottom = max(0, -int(transform.y))
    in_plot = indices[bottom : bottom + plot.height, left : left + plot.width]
    table = pack_colours(np.array(colours))
    if len(table) == 2:  # The indices are 0 or 1, and multiplying is quicker than looking up.
        return _unpack_pixels(in_plot * table[1])
    return _unpack_pixels(table.take(in_plot))


def make_shaded_image(
    raster: Raster,
    indices: ColourIndices,
    colours: list[RGBA],
    x_axis: BlockAxis,
    y_axis: BlockAxis,
) -> Pixels:
    """Return the image of cells of any size, with each pixel shaded by how many it holds."""
    capacity = 1 / float(math.prod(raster.view.size_in_pixels(1, 1)))
    has_one_colour = len(colours) == 2  # The first is always transparent.
    # A block with a colour but no live cells, as in a trail, counts as one cell.
    weights = raster.counts if has_one_colour else np.maximum(raster.counts, indices > 0)
    cells_per_pixel = _resample(weights, x_axis, y_axis)
    # From here on, only the pixels that hold something are worked on.
    occupied = np.flatnonzero(cells_per_pixel > 1e-4 * min(1.0, capacity))
    cells = cells_per_pixel.ravel()[occupied]
    opacities = _raise_exposure(_opacity_of(cells, capacity), cells_per_pixel.size, capacity)
    table = np.array(colours, np.float32)
    image = np.zeros(cells_per_pixel.size, np.uint32)
    if has_one_colour:
        colour = table[1]
        shades = np.linspace(colour * [1, 1, 1, 0], colour, 256)
        levels = np.rint(255 * opacities).astype(np.uint8)
        image[occupied] = pack_colours(shades).take(levels)
    else:
        # Colours are averaged with premultiplied alpha, so that a faint one counts for less.
        table[:, :3] *= table[:, 3:]
        sums = [_resample(channel.take(indices) * weights, x_axis, y_axis) for channel in table.T]
        mixed = np.stack([total.ravel()[occupied] for total in sums], axis=1)
        mixed[:, :3] /= np.maximum(mixed[:, 3:], 1e-30)
        mixed[:, 3] *= opacities / cells
        image[occupied] = pack_colours(mixed.clip(0, 1))
    return _unpack_pixels(image.reshape(cells_per_pixel.shape))


def _opacity_of(cells: Float32s, capacity: float) -> Float32s:
    """Return the opacity of pixels that hold so many cells, and could hold `capacity`.

    Down to about 0.65 pixels a cell this is plain coverage, so nothing jumps as a zoom passes one
    pixel. Beyond, one cell keeps a fixed share and a power law spreads the rest up to a full pixel.
    """
    if capacity * _LONE_CELL_OPACITY <= 1:
        return (cells / np.float32(capacity)).clip(max=1)
    power = np.float32(math.log(1 / _LONE_CELL_OPACITY) / math.log(capacity))
    opacities: Float32s = np.float32(_LONE_CELL_OPACITY) * np.minimum(cells, cells**power)
    return opacities.clip(max=1)


def _raise_exposure(opacities: Float32s, plot_pixels: int, capacity: float) -> Float32s:
    """Return higher opacities for a far and empty plot, so that its few cells are not dim specks.

    An exposure of n is like drawing each pixel n times over.
    """
    zoom_out = math.log(capacity / _NEAR_CAPACITY, _FAR_CAPACITY / _NEAR_CAPACITY)
    distance = min(1.0, max(0.0, zoom_out))
    emptiness = max(0.0, 1 - float(opacities.sum()) / plot_pixels / _FULL_PLOT_OPACITY)
    # If the exposure fell any faster as the plot fills, more cells would make a fainter picture.
    exposure = 1 + (_MOST_EXPOSURE - 1) * distance**2 * emptiness**2
    raised: Float32s = 1 - (1 - opacities) ** np.float32(exposure)
    return raised


def _resample(blocks: NDArray[np.generic], x_axis: BlockAxis, y_axis: BlockAxis) -> Float32s:
    """Share each block's value among the pixels that it overlaps: first along y, then along x."""
    if x_axis.is_staggered:
        blocks = _stagger(blocks)
    rows = np.zeros((y_axis.pixels, blocks.shape[1]), np.float32)
    for pixels, sources, shares in _make_band_matrices(y_axis, blocks.shape[0]):
        np.matmul(shares, blocks[sources], out=rows[pixels], dtype=np.float32)
    resampled = np.zeros((y_axis.pixels, x_axis.pixels), np.float32)
    for pixels, sources, shares in _make_band_matrices(x_axis, blocks.shape[1]):
        np.matmul(rows[:, sources], shares.T, out=resampled[:, pixels])
    return resampled


def _stagger(blocks: NDArray[np.generic]) -> Float32s:
    """Return the halves of the blocks, with each row moved one half further than the row below."""
    rows, columns = blocks.shape
    width = 2 * columns + rows
    # Rows that are written one longer than they are read each start one place further along.
    written = np.zeros((rows, width + 1), np.float32)
    halves = blocks.astype(np.float32) / 2
    written[:, 0 : 2 * columns : 2] = written[:, 1 : 2 * columns : 2] = halves
    return written.ravel()[: rows * width].reshape(rows, width)


@lru_cache(maxsize=2)
def _make_band_matrices(axis: BlockAxis, block_count: int) -> list[tuple[slice, slice, Float32s]]:
    """Return each band of pixels, the blocks under it, and each pixel's share of each block.

    One matrix for the whole axis would be nearly all zeros, so there is a small one for each band.
    """
    first_pixels = np.arange(0, axis.pixels, _BAND)
    blocks_per_band = min(block_count, math.ceil(_BAND / axis.block_size) + 3)
    first_blocks = np.floor((first_pixels - axis.start) / axis.block_size).astype(np.int64) - 1
    first_blocks = first_blocks.clip(0, block_count - blocks_per_band)
    # These two broadcast to the shape (band, pixel, block).
    pixels = (first_pixels[:, None] + np.arange(_BAND))[:, :, None]
    blocks = (first_blocks[:, None] + np.arange(blocks_per_band))[:, None, :]

    def measure_shares(ends: NDArray[np.int64], group_size: int) -> Floats:
        """Return each pixel's share of the groups of blocks that stop just before `ends`."""
        true_width = group_size * axis.block_size
        drawn_width = max(true_width, axis.least_width)
        high = axis.start + ends * axis.block_size + (drawn_width - true_width) / 2
        low = high - axis.fill * drawn_width
        overlap = np.minimum(high, pixels + 1) - np.maximum(low, pixels)
        shares: Floats = overlap.clip(0) / drawn_width
        return shares

    pair_ends = (blocks + axis.parity) // 2 * 2 + 2 - axis.parity
    alone = measure_shares(blocks + 1, group_size=1)
    in_pairs = measure_shares(pair_ends, group_size=2)
    matrices = ((1 - axis.merging) * alone + axis.merging * in_pairs).astype(np.float32)
    bands = []
    for pixel, block, matrix in zip(first_pixels, first_blocks, matrices, strict=True):
        in_plot = matrix[: axis.pixels - pixel]  # The last band may be short.
        bands.append((slice(pixel, pixel + _BAND), slice(block, block + blocks_per_band), in_plot))
    return bands


def _unpack_pixels(image: NDArray[np.uint32]) -> Pixels:
    return image.view(np.uint8).reshape(*image.shape, 4)
