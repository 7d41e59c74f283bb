"""Defines `PatchEncoder`, the base class of the APNG and WebP encoders.

Both formats store a frame as a patch: the rectangle that changed since the frame before, in full
colour. This module finds the patches, and a subclass writes them in its own container.
"""

from typing import ClassVar, NamedTuple

import numpy as np

from lifegen.base.rendered import Pixels, RenderedFrame
from lifegen.encode.encoder import Encoder, Encoding, pack_pixels
from lifegen.encode.palette import PaletteChooser
from lifegen.encode.timing import Clock

# WebP counts in milliseconds. APNG could be finer, but browsers cut its delays down to those.
TICKS_PER_SECOND = 1000


class Patch(NamedTuple):
    """Holds a rectangle of pixels, and its place in the picture."""

    left: int
    top: int
    pixels: Pixels  # without alpha if the picture is opaque

    @property
    def size(self) -> tuple[int, int]:
        """The width and the height."""
        return self.pixels.shape[1], self.pixels.shape[0]


class PatchEncoder(Encoder):
    """Holds each patch back until the picture changes, so that a pause is one long frame."""

    ALIGNMENT: ClassVar[int] = 1  # A patch's left and top are multiples of this.

    def __init__(self, encoding: Encoding) -> None:
        super().__init__(encoding)
        self._palettes = PaletteChooser(encoding.gradient_steps)
        self._last_pixels = np.zeros((encoding.height, encoding.width, 4), np.uint8)
        self._pending: Patch | None = None  # None only before the first frame
        self._pending_ticks = 0  # how long it has been shown so far
        self._clock = Clock(TICKS_PER_SECOND)
        self.file = encoding.path.open("wb")

    def add(self, frame: RenderedFrame) -> None:
        if frame.redrawn:
            self._start_patch_if_changed(self._palettes.reduce_colours(frame))
        self._pending_ticks += self._clock.advance(frame.duration)

    def _start_patch_if_changed(self, pixels: Pixels) -> None:
        differs = pack_pixels(pixels) != pack_pixels(self._last_pixels)
        if not self._pending:
            differs[:] = True
        rows = np.flatnonzero(differs.any(axis=1))
        if not len(rows):
            return
        self.write_pending()
        columns = np.flatnonzero(differs.any(axis=0))
        left = int(columns[0] - columns[0] % self.ALIGNMENT)
        top = int(rows[0] - rows[0] % self.ALIGNMENT)
        region = np.s_[top : rows[-1] + 1, left : columns[-1] + 1]
        self._last_pixels[region] = pixels[region]
        channels = 3 if self.encoding.is_opaque else 4
        self._pending = Patch(left, top, pixels[region][..., :channels].copy())

    def write_pending(self) -> None:
        """Write the patch that is held back. A subclass's `finish` must call this first."""
        if self._pending:
            self.write_patch(self._pending, self._pending_ticks)
        self._pending_ticks = 0

    def write_patch(self, patch: Patch, ticks: int) -> None:
        """Write a frame to `file`, to be shown for this many ticks of the clock."""
        raise NotImplementedError

    def close(self) -> None:
        self.file.close()
