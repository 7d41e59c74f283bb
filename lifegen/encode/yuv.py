"""Converts RGBA frames to the raw video that ffmpeg reads: YUV 4:2:0, with the BT.709 matrix.

Y (luma) is the brightness of each pixel. U and V (chroma) give the colour of each block of 2×2
pixels. Each of the three is stored as a plane of bytes, and only what changed since the last frame
is converted again.

NumPy does the work, unless so much changes that Numba is worth loading for `yuv_kernel.py`. The
sums are exact, so the bytes are the same either way, and on every machine.
"""

import sys
from collections.abc import Sequence

import numpy as np
from numpy.typing import NDArray

from lifegen.base.geometry import Region
from lifegen.base.kernel_cache import is_compiled
from lifegen.base.rendered import RGBA, Pixels
from lifegen.encode.encoder import find_true_indices, pack_pixels

# BT.709's weights of red, green, blue and alpha, for Y from 0 to 1 and U and V from -0.5 to 0.5.
_KR = 0.2126
_KB = 0.0722
_TO_Y = np.array([_KR, 1 - _KR - _KB, _KB, 0])
_TO_U = ([0, 0, 1, 0] - _TO_Y) / (1 - _KB) / 2
_TO_V = ([1, 0, 0, 0] - _TO_Y) / (1 - _KR) / 2

# Video uses only some of a byte's values: Y goes up from 16, and U and V lie around 128.
_LUMA_RANGE = 219
_CHROMA_RANGE = 224
_OFFSETS = np.array([[16.5]] * 4 + [[128.5]] * 2, np.float32)  # with a half, for rounding

# The weights for bytes: of one pixel for Y, and of the sum of a block's four pixels for U and V.
_EXACT_WEIGHTS = (
    np.array([_TO_Y * _LUMA_RANGE, _TO_U * _CHROMA_RANGE / 4, _TO_V * _CHROMA_RANGE / 4]) / 255
)
_FIXED_POINT_ONE = 2**16
_WEIGHTS = tuple(map(tuple, np.rint(_EXACT_WEIGHTS * _FIXED_POINT_ONE).astype(np.int32)))

# This matrix takes the 16 bytes of a block to its four Y values, its U and its V.
_LUMA_ROWS = np.kron(np.eye(4), _WEIGHTS[0])
_CHROMA_ROWS = np.tile(_WEIGHTS[1:], 4)
_BLOCK_MATRIX = np.ascontiguousarray(
    np.vstack([_LUMA_ROWS, _CHROMA_ROWS]).T / _FIXED_POINT_ONE, np.float32
)
_BLOCKS_AT_ONCE = 4096  # few enough to stay in the cache, and for BLAS to stay on one thread

# Numba is worth loading if more blocks than these change in the average frame, and in the film.
_BLOCKS_IN_A_BUSY_FRAME = 30_000  # which take NumPy a millisecond
_BLOCKS_IN_A_BUSY_FILM = 8_000_000
_BLOCKS_TO_REPAY_COMPILING = 30_000_000  # if the kernel is not yet in Numba's cache
_FEWEST_FRAMES_TO_AVERAGE = 8
_FRAMES_BETWEEN_LOOKS = 8  # at Numba's cache, which another process may be filling


class YuvFrame:
    """Holds a video's latest frame in `data`, as ffmpeg's `yuv420p`, padded to an even size.

    If `hidden_colour` is given, the format is `yuva420p`, which adds a plane of alpha, and fully
    transparent pixels are given that colour. `frames` is the length of the film.
    """

    def __init__(self, width: int, height: int, hidden_colour: RGBA | None, frames: int) -> None:
        self.pixel_format = "yuva420p" if hidden_colour else "yuv420p"
        self.width = width + width % 2
        self.height = height + height % 2
        area = self.width * self.height
        y_end = area
        u_end = y_end + area // 4
        v_end = u_end + area // 4
        self.data = np.zeros(v_end + area if hidden_colour else v_end, np.uint8)
        self._y, self._u, self._v, self._alpha = np.split(self.data, [y_end, u_end, v_end])
        self._hidden_pixel = None
        if hidden_colour:
            rgb = np.multiply(hidden_colour[:3], 255)
            self._hidden_pixel = pack_pixels(np.array([*rgb, 0], np.uint8))
        # Two neighbours in a row are handled as one 64-bit pair, so a block is two pairs.
        self._last_pairs = np.zeros((self.height, self.width // 2), np.uint64)
        self._frames = frames
        self._has_kernel = False  # whether it has been seen in Numba's cache
        self._updates = 0  # those done with NumPy
        self._blocks_converted = 0  # not counting the first frame

    def update(self, pixels: Pixels, redrawn: Sequence[Region]) -> None:
        """Bring `data` up to date with a frame that differs from the last only in `redrawn`."""
        colours = self._separate_alpha(self._pad_to_even_size(pixels))
        if self._is_worth_compiling():  # Once it is, nothing that decides it changes.
            from lifegen.encode.yuv_kernel import convert_regions

            convert_regions(colours, np.array(redrawn), _WEIGHTS, y=self._y, u=self._u, v=self._v)
            return
        pairs = colours.view(np.uint64)
        blocks = self._find_changed_blocks(pairs, redrawn)
        for first in range(0, len(blocks), _BLOCKS_AT_ONCE):
            self._convert_blocks(pairs.ravel(), blocks[first : first + _BLOCKS_AT_ONCE])
        if self._updates:
            self._blocks_converted += len(blocks)
        self._updates += 1

    def _is_worth_compiling(self) -> bool:
        """Return whether to use the kernel: if Numba is loaded already, or the frames are busy.

        Length alone never loads Numba, so that a longer film needs no more memory. Only a long
        and busy film is worth compiling for.
        """
        per_frame = self._blocks_converted / max(_FEWEST_FRAMES_TO_AVERAGE, self._updates)
        in_film = per_frame * self._frames
        is_busy = per_frame > _BLOCKS_IN_A_BUSY_FRAME and in_film > _BLOCKS_IN_A_BUSY_FILM
        if not (is_busy or "lifegen.base.compiling" in sys.modules):
            return False
        if not self._has_kernel and self._updates % _FRAMES_BETWEEN_LOOKS == 0:
            self._has_kernel = is_compiled("encode", "convert_regions")
        return self._has_kernel or in_film > _BLOCKS_TO_REPAY_COMPILING

    def _pad_to_even_size(self, pixels: Pixels) -> Pixels:
        height, width, _ = pixels.shape
        if (height, width) == (self.height, self.width):
            return pixels
        return np.pad(pixels, [(0, self.height - height), (0, self.width - width), (0, 0)], "edge")

    def _separate_alpha(self, pixels: Pixels) -> NDArray[np.uint32]:
        """Fill the alpha plane, if there is one, and return the packed colours to convert."""
        if self._hidden_pixel is None:
            return pack_pixels(pixels)
        alpha = pixels[..., 3]
        self._alpha[:] = alpha.ravel()
        # Neighbours share their chroma, so what is invisible must not tint the edges.
        return np.where(alpha == 0, self._hidden_pixel, pack_pixels(pixels))

    def _find_changed_blocks(
        self, pairs: NDArray[np.uint64], redrawn: Sequence[Region]
    ) -> NDArray[np.intp]:
        """Return the numbers, in reading order, of the blocks that differ from the last frame."""
        is_first_frame = not self._updates
        differs = np.full(pairs.shape, is_first_frame)
        if not is_first_frame:
            for top, bottom, left, right in redrawn:
                part = np.s_[top:bottom, left // 2 : (right + 1) // 2]
                np.not_equal(pairs[part], self._last_pairs[part], out=differs[part])
        return find_true_indices((differs[::2] | differs[1::2]).ravel())

    def _convert_blocks(self, pairs: NDArray[np.uint64], blocks: NDArray[np.intp]) -> None:
        """Write these blocks to the planes, and remember their pixels. `pairs` is flat."""
        pairs_per_row = self.width // 2
        # The positions in `pairs` of each block's upper and lower halves.
        upper = blocks + blocks // pairs_per_row * pairs_per_row
        lower = upper + pairs_per_row
        last_pairs = self._last_pairs.ravel()
        block_pixels = np.empty((len(blocks), 2), np.uint64)
        last_pairs[upper] = block_pixels[:, 0] = pairs.take(upper)
        last_pairs[lower] = block_pixels[:, 1] = pairs.take(lower)
        sums = block_pixels.view(np.uint8).astype(np.float32) @ _BLOCK_MATRIX
        values = np.add(sums.T, _OFFSETS, order="C").astype(np.uint16)
        upper_left, upper_right, lower_left, lower_right, u, v = values
        luma_pairs = self._y.view("<u2")
        luma_pairs[upper] = upper_left | (upper_right << 8)
        luma_pairs[lower] = lower_left | (lower_right << 8)
        self._u[blocks] = u
        self._v[blocks] = v


def compile_ahead() -> None:
    """Compile the kernel by calling it on no regions."""
    from lifegen.encode.yuv_kernel import convert_regions

    plane = np.zeros(4, np.uint8)
    convert_regions(np.zeros((2, 2), np.uint32), np.zeros((0, 4), int), _WEIGHTS, *3 * [plane])
