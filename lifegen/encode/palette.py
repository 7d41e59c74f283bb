"""A scene's palette is made from its style's colours. A cross-fade's is made for each frame."""

import mmap
from collections.abc import Sequence

import numpy as np
from numpy.typing import NDArray

from lifegen.base.rendered import Gradient, Pixels, RenderedFrame
from lifegen.encode.encoder import packed

CLEAR = 0
_ROOM = 255
_COLOURS_A_STEP = 16
_SENSITIVITY = np.array([3, 4, 2], np.float32)  # of the eye to red, green and blue


class Palette:
    """Maps each colour to the nearest of at most 255, the same way in every frame.

    Colours are numbered as they first appear, so a simple picture needs few bits a pixel.
    """

    def __init__(self, choices: NDArray[np.uint8]) -> None:
        self._choices = choices
        self._numbers = np.zeros(len(self._choices), np.uint8)
        # NumPy would ask for huge pages, and so clear megabytes for the sake of a few colours.
        self._known = np.frombuffer(mmap.mmap(-1, 1 << 24), np.uint8)
        self.colours = [(0, 0, 0, 0)]

    def numbers(self, pixels: NDArray[np.uint32]) -> NDArray[np.uint8]:
        """The palette number of each pixel. A mostly transparent one is `CLEAR`."""
        rgb = pixels & 0xFFFFFF
        numbers = self._known.take(rgb)
        if not numbers.all():
            self._learn(np.unique(rgb[numbers == 0]))
            numbers = self._known.take(rgb)
        numbers *= pixels >= 0x80000000
        return numbers

    def _learn(self, rgb: NDArray[np.uint32]) -> None:
        # Squared distance, less a term that all choices share. Whole numbers keep it exact.
        wanted = rgb.astype("<u4").view(np.uint8).reshape(-1, 4)[:, :3].astype(np.float32)
        weighted = self._choices * _SENSITIVITY
        sizes = (weighted * self._choices).sum(axis=1) / 2
        for first in range(0, len(rgb), 4096):
            part = slice(first, first + 4096)
            nearest = (sizes - wanted[part] @ weighted.T).argmin(axis=1)
            for choice in np.unique(nearest[self._numbers[nearest] == 0]):
                self._numbers[choice] = len(self.colours)
                red, green, blue = self._choices[choice].tolist()
                self.colours.append((red, green, blue, 255))
            self._known[rgb[part]] = self._numbers[nearest]


class Palettes:
    """`most_steps` limits the shades between an ink and its paper, to save space."""

    def __init__(self, most_steps: int | None) -> None:
        self._most_steps = most_steps or _ROOM
        self._latest: tuple[Sequence[Gradient] | None, Palette] | None = None

    def of(self, frame: RenderedFrame) -> Palette:
        """The same one for as long as the colours stay the same."""
        if not frame.gradients:
            room = min(_ROOM, _COLOURS_A_STEP * self._most_steps)
            self._latest = None, Palette(_commonest(frame.pixels, room))
        elif not self._latest or self._latest[0] != frame.gradients:
            self._latest = frame.gradients, Palette(_choices(frame.gradients, self._most_steps))
        return self._latest[1]

    def reduced(self, frame: RenderedFrame) -> Pixels:
        """In fewer colours, if that was asked for."""
        if self._most_steps == _ROOM:
            return frame.pixels
        palette = self.of(frame)
        numbers = palette.numbers(packed(frame.pixels).ravel())
        return np.array(palette.colours, np.uint8).take(numbers, 0).reshape(frame.pixels.shape)


def _commonest(pixels: Pixels, room: int) -> NDArray[np.uint8]:
    """The commonest of each group of like colours, so that flat areas keep theirs exactly."""
    colours, counts = np.unique(packed(pixels) & 0xFFFFFF, return_counts=True)
    ranked = colours[np.argsort(-counts, kind="stable")].astype("<u4")
    for blur in range(8):
        _, firsts = np.unique(ranked & (0xFF << blur & 0xFF) * 0x010101, return_index=True)
        flat = np.arange(min(len(ranked), room // 4))
        if len(kept := np.union1d(firsts, flat)) <= room:
            break
    return ranked[kept[:room]].view(np.uint8).reshape(-1, 4)[:, :3]


def _choices(ramps: Sequence[Gradient], most_steps: int) -> NDArray[np.uint8]:
    """Both ends of every ramp, and as many of the steps between as there is room for."""
    most_steps = min(most_steps, max(steps for _, _, steps in ramps))
    while True:
        blends = []
        for under, over, steps in ramps:
            # On a transparent background an edge is either there or not.
            count = min(steps, most_steps) if under[3] >= 0.5 else 1
            share = np.linspace(0, over[3], count + 1) if under[3] >= 0.5 else np.ones(1)
            blends.append(under[:3] + share[:, None] * np.subtract(over, under)[:3])
        choices = np.unique(np.rint(255 * np.vstack(blends)).astype(np.uint8), axis=0)
        if len(choices) <= _ROOM or most_steps == 1:
            return choices[np.linspace(0, len(choices) - 1, min(len(choices), _ROOM), dtype=int)]
        most_steps -= 1
