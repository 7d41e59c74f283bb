"""RGBA to 4:2:0 video with the BT.709 matrix, converting only what changed since the last frame."""

import numpy as np
from numpy.typing import NDArray

from lifegen.encode.encoder import Colour, Pixels, packed, places_in

_RED, _BLUE = 0.2126, 0.0722
_LUMA = np.array([_RED, 1 - _RED - _BLUE, _BLUE, 0])
_CHROMA = np.array([([0, 0, 1, 0] - _LUMA) / (1 - _BLUE), ([1, 0, 0, 0] - _LUMA) / (1 - _RED)]) / 2
# From the 16 bytes of a 2×2 block to its four Y values, its U and its V.
_ROWS = np.vstack([np.kron(np.eye(4), _LUMA * 219), np.tile(_CHROMA * 224 / 4, 4)])
_MATRIX = (_ROWS / 255).astype(np.float32)
_OFFSETS = np.array([[16.5]] * 4 + [[128.5]] * 2, np.float32)
_BLOCKS_AT_ONCE = 8192  # few enough to stay in the cache, and for BLAS to stay on one thread


class Planes:
    """A frame as ffmpeg's `yuv420p`, or `yuva420p` if a colour is given to hide under alpha."""

    def __init__(self, width: int, height: int, hidden: Colour | None) -> None:
        self.width, self.height = width + width % 2, height + height % 2
        area = self.width * self.height
        self.data = np.zeros(area * 3 // 2 + area * bool(hidden), np.uint8)
        ends = [area, area * 5 // 4, area * 3 // 2]
        self._y, self._u, self._v, self._alpha = np.split(self.data, ends)
        self._hidden = hidden and packed(np.array([*np.multiply(hidden[:3], 255), 0], np.uint8))
        self._last = np.zeros((self.height // 2, 2, self.width // 2), np.uint64)
        self._is_first = True

    def update(self, pixels: Pixels) -> None:
        if pixels.shape[:2] != (self.height, self.width):
            spare = self.height - pixels.shape[0], self.width - pixels.shape[1]
            pixels = np.pad(pixels, [(0, spare[0]), (0, spare[1]), (0, 0)], "edge")
        colours = packed(pixels)
        if self._hidden is not None:
            self._alpha[:] = pixels[..., 3].ravel()
            # Neighbours share their chroma, so what is invisible must not tint the edges.
            colours = np.where(pixels[..., 3] == 0, self._hidden, colours)
        pairs = colours.view(np.uint64).reshape(self._last.shape)
        differs = pairs != self._last
        if self._is_first:
            differs[:] = True
        blocks = places_in((differs[:, 0] | differs[:, 1]).ravel())
        for first in range(0, len(blocks), _BLOCKS_AT_ONCE):
            self._convert(pairs.ravel(), blocks[first : first + _BLOCKS_AT_ONCE])
        self._is_first = False

    def _convert(self, pairs: NDArray[np.uint64], blocks: NDArray[np.intp]) -> None:
        row = self.width // 2
        upper = blocks + blocks // row * row
        lower = upper + row
        last = self._last.ravel()
        both = np.empty((len(blocks), 2), np.uint64)
        last[upper] = both[:, 0] = pairs.take(upper)
        last[lower] = both[:, 1] = pairs.take(lower)
        values = (_MATRIX @ both.view(np.uint8).astype(np.float32).T + _OFFSETS).astype(np.uint16)
        luma = self._y.view("<u2")
        luma[upper], luma[lower] = values[0] | values[1] << 8, values[2] | values[3] << 8
        self._u[blocks], self._v[blocks] = values[4], values[5]
