"""Reduces frames to at most 255 colours, for GIF and for other images that must fit `max_size`.

A frame usually lists its gradients: each colour that its style draws, with the background that the
colour's edges blend into. A palette made from those serves for a whole scene. A frame of a
cross-fade has no such list, and gets a palette of its own from its commonest colours.
"""

import mmap
from collections.abc import Sequence
from typing import TypeAlias

import numpy as np
from numpy.typing import NDArray

from lifegen.base.rendered import Gradient, Pixels, RenderedFrame
from lifegen.encode.encoder import pack_pixels

Indices: TypeAlias = NDArray[np.uint8]  # into a palette
_RgbRows: TypeAlias = NDArray[np.uint8]  # a row of red, green and blue for each colour

TRANSPARENT_INDEX = 0
_MOST_COLOURS = 255  # besides the transparent one
_FADE_COLOURS_PER_STEP = 16  # how many a cross-fade may have for each step allowed in a gradient
_CHANNEL_WEIGHTS = np.array([3, 4, 2], np.float32)  # the eye's sensitivity to red, green and blue
_COLOURS_AT_ONCE = 4096  # This bounds the size of the table of distances.

# A packed pixel is 0xAABBGGRR.
_RGB_MASK = 0xFFFFFF
_HALF_OPAQUE = 0x80000000


class Palette:
    """Maps each colour to the nearest of some candidates, the same way in every frame.

    A candidate gets its index when it is first used, so a simple picture needs few bits a pixel.
    """

    def __init__(self, candidates: _RgbRows) -> None:
        self._candidates = candidates
        # In both of these tables, 0 means that there is no index yet.
        self._index_of_candidate = np.zeros(len(candidates), np.uint8)
        # `np.zeros` would ask for huge pages, and so clear megabytes for the sake of a few colours.
        self._index_of_rgb = np.frombuffer(mmap.mmap(-1, _RGB_MASK + 1), np.uint8)
        self.colours = [(0, 0, 0, 0)]  # the RGBA of each index so far

    def look_up(self, pixels: NDArray[np.uint32]) -> Indices:
        """Return the index of each packed pixel. Those less than half opaque become transparent."""
        rgb = pixels & _RGB_MASK
        indices = self._index_of_rgb.take(rgb)
        if not indices.all():
            self._match_new_colours(np.unique(rgb[indices == 0]))
            indices = self._index_of_rgb.take(rgb)
        indices *= pixels >= _HALF_OPAQUE  # The others become 0, the transparent index.
        return indices

    def _match_new_colours(self, rgb: NDArray[np.uint32]) -> None:
        """Record the index of the nearest candidate to each of these packed colours."""
        # Half the squared distance from a colour w to a candidate c is c·c/2 - w·c + w·w/2. The
        # last term is the same for all candidates, and is left out. Whole numbers keep this exact.
        wanted = _unpack_rgb(rgb).astype(np.float32)
        weighted = self._candidates * _CHANNEL_WEIGHTS
        half_squares = (weighted * self._candidates).sum(axis=1) / 2
        for first in range(0, len(rgb), _COLOURS_AT_ONCE):
            batch = slice(first, first + _COLOURS_AT_ONCE)
            nearest = (half_squares - wanted[batch] @ weighted.T).argmin(axis=1)
            is_new = self._index_of_candidate[nearest] == 0
            for candidate in np.unique(nearest[is_new]):
                self._index_of_candidate[candidate] = len(self.colours)
                red, green, blue = self._candidates[candidate].tolist()
                self.colours.append((red, green, blue, 255))
            self._index_of_rgb[rgb[batch]] = self._index_of_candidate[nearest]


class PaletteChooser:
    """Gives each frame its palette. `most_steps` limits the shades in a gradient, to save space."""

    def __init__(self, most_steps: int | None) -> None:
        self._most_steps = most_steps or _MOST_COLOURS
        self._palette: Palette | None = None  # the latest
        self._gradients: Sequence[Gradient] | None = None  # those that it was made from

    def choose_palette(self, frame: RenderedFrame) -> Palette:
        """Return a frame's palette, which is the same object until the gradients change."""
        if not frame.gradients:
            most_colours = min(_MOST_COLOURS, _FADE_COLOURS_PER_STEP * self._most_steps)
            self._palette = Palette(_find_commonest_colours(frame.pixels, most_colours))
            self._gradients = None
        elif not self._palette or self._gradients != frame.gradients:
            self._palette = Palette(_sample_gradients(frame.gradients, self._most_steps))
            self._gradients = frame.gradients
        return self._palette

    def reduce_colours(self, frame: RenderedFrame) -> Pixels:
        """Return a frame's pixels in its palette's colours, or unchanged if there is no limit."""
        if self._most_steps == _MOST_COLOURS:
            return frame.pixels
        palette = self.choose_palette(frame)
        indices = palette.look_up(pack_pixels(frame.pixels).ravel())
        colours = np.array(palette.colours, np.uint8)
        return colours.take(indices, axis=0).reshape(frame.pixels.shape)


def _unpack_rgb(packed: NDArray[np.uint32]) -> _RgbRows:
    return packed.astype("<u4").view(np.uint8).reshape(-1, 4)[:, :3]


def _find_commonest_colours(pixels: Pixels, most_colours: int) -> _RgbRows:
    """Return the commonest of each group of like colours, so that flat areas keep theirs exactly.

    Colours are alike if they differ only in their low bits. More bits are ignored until the groups
    are few enough. A quarter of the palette goes to the commonest colours, however alike they are.
    """
    colours, counts = np.unique(pack_pixels(pixels) & _RGB_MASK, return_counts=True)
    ranked = colours[np.argsort(-counts, kind="stable")].astype("<u4")
    top_ranks = np.arange(min(len(ranked), most_colours // 4))
    for ignored_bits in range(8):
        channel_mask = (0xFF << ignored_bits) & 0xFF
        rgb_mask = channel_mask * 0x010101  # the same in all three bytes
        _, first_of_each_group = np.unique(ranked & rgb_mask, return_index=True)
        chosen = np.union1d(first_of_each_group, top_ranks)
        if len(chosen) <= most_colours:
            break
    return _unpack_rgb(ranked[chosen[:most_colours]])


def _sample_gradients(gradients: Sequence[Gradient], most_steps: int) -> _RgbRows:
    """Return both ends of every gradient, and as many shades between as there is room for."""
    most_steps = min(most_steps, max(gradient.steps for gradient in gradients))
    while True:
        shades = np.vstack([_list_shades(gradient, most_steps) for gradient in gradients])
        colours = np.unique(np.rint(255 * shades).astype(np.uint8), axis=0)
        if len(colours) <= _MOST_COLOURS:
            return colours
        if most_steps == 1:
            return _thin_out(colours, first=np.rint(255 * shades[0]).astype(np.uint8))
        most_steps -= 1


def _thin_out(colours: _RgbRows, first: NDArray[np.uint8]) -> _RgbRows:
    """Fill a palette from too many colours. Each one taken is the furthest from those before it."""
    chosen = [first]
    distances = np.full(len(colours), np.inf)
    while len(chosen) < _MOST_COLOURS:
        differences = colours.astype(np.float32) - chosen[-1]
        distances = np.minimum(distances, differences**2 @ _CHANNEL_WEIGHTS)
        chosen.append(colours[distances.argmax()])
    return np.array(chosen)


def _list_shades(gradient: Gradient, most_steps: int) -> NDArray[np.float64]:
    """Return rows of RGB, each channel from 0 to 1, from a gradient's background to its colour."""
    background, colour, steps = gradient
    is_background_opaque = background[3] >= 0.5
    if is_background_opaque:
        opacities = np.linspace(0, colour[3], min(steps, most_steps) + 1)
    else:
        opacities = np.ones(1)  # On a transparent background an edge is either there or not.
    difference = np.subtract(colour, background)[:3]
    shades: NDArray[np.float64] = background[:3] + opacities[:, None] * difference
    return shades
