"""A style's colours, worked out."""

from typing import NamedTuple

import numpy as np
from matplotlib import colors
from numpy.typing import NDArray

from lifegen.base.rendered import RGBA
from lifegen.config.schema.colours import rgba as rgba
from lifegen.config.schema.style import Style


class PaletteEntry(NamedTuple):
    colour: RGBA
    shades: int  # how many steps between it and the background are worth keeping in a palette
    under: RGBA | None = None  # if it is not the background


class Colours(NamedTuple):
    background: RGBA
    cell: RGBA
    text: RGBA
    grid: RGBA

    @staticmethod
    def of(style: Style) -> "Colours":
        text = rgba(style.text_color or ("#dfe4ec" if is_dark(style) else "#2b3040"))
        grid = rgba(style.grid_color) if style.grid_color else faded(text, 0.13)
        return Colours(rgba(style.background), rgba(style.color), text, grid)


def is_dark(style: Style) -> bool:
    """On a transparent background, the cells tell what kind of page is meant."""
    background = rgba(style.background)
    return lightness(background) < 0.5 if background[3] else lightness(rgba(style.color)) > 0.6


def packed_colours(colours: NDArray[np.floating]) -> NDArray[np.uint32]:
    """Each row of RGBA as a pixel."""
    return np.rint(255 * colours).astype(np.uint8).view(np.uint32)[:, 0]


def css_colour(colour: str) -> str:
    return colors.to_hex(rgba(colour), keep_alpha=True)


def faded(colour: RGBA, share: float) -> RGBA:
    return *colour[:3], float(colour[3] * share)


def lightness(colour: RGBA) -> float:
    return 0.3 * colour[0] + 0.59 * colour[1] + 0.11 * colour[2]


def over(colour: RGBA, under: RGBA) -> RGBA:
    """As it looks on that."""
    share = colour[3] if under[3] else 1.0
    red, green, blue = (
        a * share + b * (1 - share) for a, b in zip(colour[:3], under[:3], strict=True)
    )
    return red, green, blue, max(colour[3], under[3])


def legible_on(under: RGBA, wanted: RGBA) -> RGBA:
    """That colour if it stands out, and otherwise black or white."""
    if abs(lightness(under) - lightness(wanted)) > 0.5:
        return wanted
    return (0.05, 0.05, 0.08, 1.0) if lightness(under) > 0.53 else (1.0, 1.0, 1.0, 1.0)
