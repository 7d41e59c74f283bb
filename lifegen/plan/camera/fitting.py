"""Fits a view around a box of cells, with a margin and a scale that look right."""

import math
from fractions import Fraction

from lifegen.base.geometry import Box
from lifegen.plan.camera.view import View
from lifegen.plan.layout.panel import Layout
from lifegen.plan.layout.rect import Rect

FEWEST_CELLS = 9  # across the plot's longer side, however small the colony
_SMALL_SCALE = 6  # pixels a cell, below which one pixel more or less is a large change


def padded_size(box: Box) -> tuple[float, float]:
    """Return a box's width and height in cells, with a margin."""
    margin = max(3, 0.1 * box.side, FEWEST_CELLS - box.side)
    return box.width + margin, box.height + margin


def fit_view(box: Box, plot: Rect, has_margin: bool = True) -> View:
    """Return a view centred on a box, at a whole number of pixels a cell if they are that large."""
    tightest = min(Fraction(plot.width, box.width), Fraction(plot.height, box.height))
    scale = tightest
    if has_margin:
        width, height = padded_size(box)
        scale = Fraction(min(plot.width / width, plot.height / height))
        if 1 <= tightest < _SMALL_SCALE:
            # Rounding down could halve so small a scale, so the margin gives way instead.
            scale = max(Fraction(1), min(tightest * Fraction(49, 50), scale + 1))
    if scale >= 1:
        scale = Fraction(math.floor(scale))
    return View.centred(Fraction(box.x0 + box.x1, 2), Fraction(box.y0 + box.y1, 2), scale, plot)


def fit_in_focus(box: Box, layout: Layout) -> View:
    """Return a view of the whole plot, in which a box fits the part that no text covers."""
    return fit_view(box, layout.focus).recentred(layout.focus, layout.plot)
