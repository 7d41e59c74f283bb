"""RGBA to 4:2:0 video with the BT.709 matrix, converting only what changed since the last frame.

NumPy does it unless so much changes that Numba is worth loading. The sums are exact, so the bytes
are the same either way, and on every machine.
"""

import sys
from collections.abc import Sequence

import numpy as np
from numpy.typing import NDArray

from lifegen.base.geometry import Region
from lifegen.base.rendered import RGBA, Pixels
from lifegen.encode.encoder import packed, places_in

_RED, _BLUE = 0.2126, 0.0722
_LUMA = np.array([_RED, 1 - _RED - _BLUE, _BLUE, 0])
_CHROMA = np.array([([0, 0, 1, 0] - _LUMA) / (1 - _BLUE), ([1, 0, 0, 0] - _LUMA) / (1 - _RED)]) / 2
# In 65,536ths: for Y from a pixel, and for U and V from the sum of a block of 2×2.
_SHARES = np.vstack([_LUMA * 219, _CHROMA * 224 / 4]) / 255
_WEIGHTS = tuple(map(tuple, np.rint(_SHARES * 2**16).astype(np.int32)))
# From the 16 bytes of a block to its four Y values, its U and its V.
_ROWS = np.vstack([np.kron(np.eye(4), _WEIGHTS[0]), np.tile(_WEIGHTS[1:], 4)])
_MATRIX = np.ascontiguousarray(_ROWS.T / 2**16, np.float32)
_OFFSETS = np.array([[16.5]] * 4 + [[128.5]] * 2, np.float32)
_BLOCKS_AT_ONCE = 4096  # few enough to stay in the cache, and for BLAS to stay on one thread
_BUSY_FRAME = 30_000  # blocks, which take NumPy a millisecond
_LEAST_WORK = 8_000_000
_FRAMES_TO_JUDGE_BY = 8


class Planes:
    """A frame as ffmpeg's `yuv420p`, or `yuva420p` if a colour is given to hide under alpha."""

    def __init__(self, width: int, height: int, hidden: RGBA | None, frames: int) -> None:
        self.width, self.height = width + width % 2, height + height % 2
        area = self.width * self.height
        self.data = np.zeros(area * 3 // 2 + area * bool(hidden), np.uint8)
        ends = [area, area * 5 // 4, area * 3 // 2]
        self._y, self._u, self._v, self._alpha = np.split(self.data, ends)
        self._hidden = hidden and packed(np.array([*np.multiply(hidden[:3], 255), 0], np.uint8))
        self._last = np.zeros((self.height, self.width // 2), np.uint64)  # pairs of pixels
        self._frames = frames
        self._updates = 0
        self._work = 0  # blocks converted since the first frame

    def update(self, pixels: Pixels, redrawn: Sequence[Region]) -> None:
        colours = self._colours_of(pixels)
        if self._is_worth_compiling():  # Once it is, the kernel is loaded, and so it stays so.
            from lifegen.encode.yuv_kernel import convert

            convert(colours, np.array(redrawn), _WEIGHTS, self._y, self._u, self._v)
            return
        pairs = colours.view(np.uint64)
        blocks = self._changed(pairs, redrawn)
        for first in range(0, len(blocks), _BLOCKS_AT_ONCE):
            self._convert(pairs.ravel(), blocks[first : first + _BLOCKS_AT_ONCE])
        self._work += len(blocks) if self._updates else 0
        self._updates += 1

    def _is_worth_compiling(self) -> bool:
        """It goes by how busy frames are, so that a longer film needs no more memory."""
        per_frame = self._work / max(_FRAMES_TO_JUDGE_BY, self._updates)
        is_busy = per_frame > _BUSY_FRAME and per_frame * self._frames > _LEAST_WORK
        return is_busy or "lifegen.base.compiling" in sys.modules

    def _colours_of(self, pixels: Pixels) -> NDArray[np.uint32]:
        if pixels.shape[:2] != (self.height, self.width):
            spare = self.height - pixels.shape[0], self.width - pixels.shape[1]
            pixels = np.pad(pixels, [(0, spare[0]), (0, spare[1]), (0, 0)], "edge")
        if self._hidden is None:
            return packed(pixels)
        self._alpha[:] = pixels[..., 3].ravel()
        # Neighbours share their chroma, so what is invisible must not tint the edges.
        return np.where(pixels[..., 3] == 0, self._hidden, packed(pixels))

    def _changed(self, pairs: NDArray[np.uint64], redrawn: Sequence[Region]) -> NDArray[np.intp]:
        """The numbers of the blocks that differ from last time."""
        differs = np.full(pairs.shape, not self._updates)
        for top, bottom, left, right in redrawn if self._updates else ():
            part = np.s_[top:bottom, left // 2 : (right + 1) // 2]
            np.not_equal(pairs[part], self._last[part], out=differs[part])
        return places_in((differs[::2] | differs[1::2]).ravel())

    def _convert(self, pairs: NDArray[np.uint64], blocks: NDArray[np.intp]) -> None:
        row = self.width // 2
        upper = blocks + blocks // row * row
        lower = upper + row
        last = self._last.ravel()
        both = np.empty((len(blocks), 2), np.uint64)
        last[upper] = both[:, 0] = pairs.take(upper)
        last[lower] = both[:, 1] = pairs.take(lower)
        sums = both.view(np.uint8).astype(np.float32) @ _MATRIX
        values = np.add(sums.T, _OFFSETS, order="C").astype(np.uint16)
        luma = self._y.view("<u2")
        luma[upper], luma[lower] = values[0] | values[1] << 8, values[2] | values[3] << 8
        self._u[blocks], self._v[blocks] = values[4], values[5]
