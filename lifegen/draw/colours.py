"""Works out the colours that a style leaves unsaid, and does arithmetic on RGBA colours."""

from typing import NamedTuple

import numpy as np
from matplotlib import colors
from numpy.typing import ArrayLike, NDArray

from lifegen.base.rendered import RGBA
from lifegen.config.schema.colours import rgba as rgba
from lifegen.config.schema.style import Style

_LIGHT_TEXT = "#dfe4ec"
_DARK_TEXT = "#2b3040"
_GRID_OPACITY = 0.13
_NEAR_BLACK = (0.05, 0.05, 0.08, 1.0)
_WHITE = (1.0, 1.0, 1.0, 1.0)
_LEGIBLE_CONTRAST = 0.5  # a difference in lightness
_RGB_TO_XYZ = np.array(
    [[0.4124, 0.3576, 0.1805], [0.2126, 0.7152, 0.0722], [0.0193, 0.1192, 0.9505]]
)


class PaletteEntry(NamedTuple):
    """Declares a colour that a painter uses, so that a GIF's palette can include it."""

    colour: RGBA
    shades: int  # how many steps between it and its background are worth keeping
    background: RGBA | None = None  # what it is drawn on, if that is not the panel's background


class Colours(NamedTuple):
    """Holds the main colours of a style."""

    background: RGBA
    cell: RGBA
    text: RGBA
    grid: RGBA

    @staticmethod
    def of(style: Style) -> "Colours":
        """Return a style's colours. Unless it gives them, text and grid suit the background."""
        text = rgba(style.text_color or (_LIGHT_TEXT if is_dark(style) else _DARK_TEXT))
        grid = rgba(style.grid_color) if style.grid_color else scale_opacity(text, _GRID_OPACITY)
        return Colours(rgba(style.background), rgba(style.color), text, grid)


def is_dark(style: Style) -> bool:
    """Return whether a style has a dark background.

    If the background is transparent, light cells show that it is meant for a dark page.
    """
    background = rgba(style.background)
    if is_transparent(background):
        return lightness_of(rgba(style.color)) > 0.6
    return lightness_of(background) < 0.5


def is_transparent(colour: RGBA) -> bool:
    """Return whether a colour has no opacity at all."""
    return colour[3] == 0


def pack_colours(colours: NDArray[np.floating]) -> NDArray[np.uint32]:
    """Turn each row of RGBA, from 0 to 1, into one number that holds a pixel's four bytes."""
    return np.rint(255 * colours).astype(np.uint8).view(np.uint32)[:, 0]


def to_css_colour(colour: str) -> str:
    """Return a colour of a style as `#rrggbbaa`."""
    return colors.to_hex(rgba(colour), keep_alpha=True)


def scale_opacity(colour: RGBA, factor: float) -> RGBA:
    return *colour[:3], float(colour[3] * factor)


def lightness_of(colour: RGBA) -> float:
    """Return how light a colour looks, from 0 to 1, leaving its opacity aside."""
    return 0.3 * colour[0] + 0.59 * colour[1] + 0.11 * colour[2]


def to_lab(colours: ArrayLike) -> NDArray[np.float64]:
    """Return colours in CIELAB, where a distance of about 2 can just be seen. Alpha is ignored."""
    rgb = np.asarray(colours, float)[..., :3]
    linear = np.where(rgb > 0.04045, ((rgb + 0.055) / 1.055) ** 2.4, rgb / 12.92)
    xyz = linear @ _RGB_TO_XYZ.T / _RGB_TO_XYZ.sum(axis=1)
    x, y, z = np.where(xyz > 0.008856, np.cbrt(xyz), 7.787 * xyz + 16 / 116).T
    return np.stack([116 * y - 16, 500 * (x - y), 200 * (y - z)], axis=-1)


def composite(colour: RGBA, background: RGBA) -> RGBA:
    """Return a colour as it looks on a background, with the opacity of the more opaque one."""
    share = 1.0 if is_transparent(background) else colour[3]
    channels = zip(colour[:3], background[:3], strict=True)
    red, green, blue = (front * share + back * (1 - share) for front, back in channels)
    return red, green, blue, max(colour[3], background[3])


def choose_legible_colour(background: RGBA, preferred: RGBA) -> RGBA:
    """Return the preferred colour if it stands out from the background, or else black or white."""
    if abs(lightness_of(background) - lightness_of(preferred)) > _LEGIBLE_CONTRAST:
        return preferred
    return _NEAR_BLACK if lightness_of(background) > 0.53 else _WHITE
