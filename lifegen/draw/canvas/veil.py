"""Fades what has been drawn into the background, for a label's `dim` and for the scrim under text.

On Agg's canvas the pixels themselves are changed. A translucent sheet of the background's colour
would look the same, and is what an SVG or a PDF gets. But a sheet would take Agg several times as
long, and it cannot fade anything into a transparent background. There, each mark under a veil is
drawn less opaque instead.
"""

from collections.abc import Iterable
from typing import TypeAlias

import numpy as np
from numpy.typing import NDArray

from lifegen.base.rendered import RGBA, Pixels
from lifegen.draw.colours import is_transparent, pack_colours
from lifegen.plan.layout.rect import Rect

# How far to fade each pixel, from 0 to 255, top row first. One column will do for all columns.
Mask: TypeAlias = NDArray[np.uint8]
Veil: TypeAlias = tuple[Rect, Mask]  # some whole rows of a plot, and how far to fade them


def fade_pixels(pixels: Pixels, mask: Mask, background: RGBA) -> None:
    """Blend pixels with the background, in place. Most are the background, and are skipped."""
    packed = pixels.view(np.uint32)[..., 0]
    packed_background = pack_colours(np.array([background]))
    is_drawn = packed != packed_background[0]
    colours = packed[is_drawn].view(np.uint8).reshape(-1, 4)
    shares = np.broadcast_to(mask, packed.shape)[is_drawn].astype(np.uint16)
    # Fading into nothing changes only the opacity.
    channels = [3] if is_transparent(background) else range(4)
    for channel in channels:
        target = packed_background.view(np.uint8)[channel]
        colours[:, channel] = (colours[:, channel] * (255 - shares) + target * shares + 127) // 255
    packed[is_drawn] = colours.view(np.uint32)[:, 0]


def make_veil_image(mask: Mask, width: int, background: RGBA) -> Pixels:
    """Return a sheet of the background's colour, as opaque as a mask says, bottom row first."""
    image = np.empty((len(mask), width, 4), np.uint8)
    image[..., :3] = np.multiply(background[:3], 255).round()
    image[..., 3] = mask[::-1]
    return image


def measure_opacities(veils: Iterable[Veil], plot: Rect) -> NDArray[np.float32]:
    """Return the share of its opacity that each pixel of a plot keeps, bottom row first."""
    opacities = np.ones((plot.height, plot.width), np.float32)
    for area, mask in veils:
        opacities[area.y - plot.y : area.top - plot.y] *= 1 - mask[::-1] / 255
    return opacities
