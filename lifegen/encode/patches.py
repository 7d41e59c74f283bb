"""What APNG and WebP share: each frame is the rectangle that changed, in full colour."""

from typing import ClassVar, NamedTuple

import numpy as np

from lifegen.base.rendered import Pixels, RenderedFrame
from lifegen.encode.encoder import Clock, Encoder, Encoding, packed
from lifegen.encode.palette import Palettes


class Patch(NamedTuple):
    left: int
    top: int
    pixels: Pixels

    @property
    def size(self) -> tuple[int, int]:
        return self.pixels.shape[1], self.pixels.shape[0]


class PatchEncoder(Encoder):
    """Holds each patch back until the picture changes, so that a pause is one long frame."""

    ALIGNMENT: ClassVar[int] = 1

    def __init__(self, encoding: Encoding, clock: Clock) -> None:
        super().__init__(encoding)
        self._palettes = Palettes(encoding.shades)
        self._screen = np.zeros((encoding.height, encoding.width, 4), np.uint8)
        self._held: Patch | None = None
        self._clock = clock
        self._ticks = 0
        self.file = encoding.path.open("wb")

    def add(self, frame: RenderedFrame) -> None:
        if frame.redrawn:
            self._update(self._palettes.reduced(frame))
        self._ticks += self._clock.ticks(frame.duration)

    def _update(self, pixels: Pixels) -> None:
        differs = packed(pixels) != packed(self._screen)
        if not self._held:
            differs[:] = True
        rows = np.flatnonzero(differs.any(axis=1))
        if len(rows):
            self.flush()
            columns = np.flatnonzero(differs.any(axis=0))
            left, top = (int(edge[0] - edge[0] % self.ALIGNMENT) for edge in (columns, rows))
            region = np.s_[top : rows[-1] + 1, left : columns[-1] + 1]
            self._screen[region] = pixels[region]
            self._held = Patch(left, top, pixels[region][..., : 4 - self.encoding.is_opaque].copy())

    def flush(self) -> None:
        if self._held:
            self.write(self._held, self._ticks)
        self._ticks = 0

    def write(self, patch: Patch, ticks: int) -> None:
        raise NotImplementedError

    def close(self) -> None:
        self.file.close()
