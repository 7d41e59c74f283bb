"""What part of the plane the plot shows at each moment.

Positions are exact fractions, so that a view far from the origin is as steady as one near it.
"""

import math
from bisect import bisect_right
from dataclasses import dataclass
from fractions import Fraction
from typing import NamedTuple, TypeAlias

import numpy as np
from numpy.typing import NDArray

from lifegen.base.geometry import Box, Cell, Window
from lifegen.config.schema.plot_range import Range
from lifegen.plan.layout import Rect

Span: TypeAlias = tuple[Fraction | int, Fraction | int]

HALF = Fraction(1, 2)
FAR = 100_000  # pixels; what lies further out of view is drawn as if it were here
# In pixels. Finer blocks would cost more and show no more.
_SMALLEST_CELL = 0.5
_SMALLEST_BLOCK = 0.7
_COASTING = 0.25  # seconds in which a camera that is let go loses most of its speed
FEWEST_CELLS = 9  # across the plot's longer side, however small the colony


class View(NamedTuple):
    """The coordinates at the plot's lower left corner, and pixels per cell on each axis."""

    x: Fraction
    y: Fraction
    across: Fraction
    up: Fraction

    @staticmethod
    def centred(x: Fraction, y: Fraction, pitch: Fraction, plot: Rect) -> "View":
        return View(x - plot.width / pitch / 2, y - plot.height / pitch / 2, pitch, pitch)

    @property
    def pitch(self) -> Fraction:
        return min(self.across, self.up)

    @property
    def is_sharp(self) -> bool:
        """Whether cells are a whole number of pixels."""
        return self.across.denominator == self.up.denominator == 1

    def snapped(self) -> "View":
        """As it is drawn: if cells are whole pixels, then their edges lie between pixels."""
        if not self.is_sharp:
            return self
        x = -HALF - math.floor((-HALF - self.x) * self.across + HALF) / self.across
        y = -HALF - math.floor((-HALF - self.y) * self.up + HALF) / self.up
        return self._replace(x=x, y=y)

    def window(self, plot: Rect, overhang: float = 0.0) -> Window:
        """The blocks under the plot, and up to `overhang` pixels beyond it."""
        pitch = float(self.pitch)
        shift = 0 if pitch > _SMALLEST_CELL else math.ceil(math.log2(_SMALLEST_BLOCK / pitch))
        spare = Fraction(math.ceil(overhang))

        def span(start: Fraction, pixels: int, pitch: Fraction) -> tuple[int, int]:
            low, high = start - spare / pitch + HALF, start + (pixels + spare) / pitch + HALF
            return math.floor(low) >> shift, math.ceil(high) - 1 >> shift

        across, up = span(self.x, plot.width, self.across), span(self.y, plot.height, self.up)
        return Window(Box(*across, *up), shift)

    def rect_around(self, xs: Span, ys: Span, plot: Rect) -> Rect | None:
        """The pixels of the cells from the first x and y to the last, unless none is in view."""
        across = ((x - self.x) * self.across for x in (xs[0] - HALF, xs[1] + HALF))
        up = ((y - self.y) * self.up for y in (ys[0] - HALF, ys[1] + HALF))
        x0, x1, y0, y1 = (max(-FAR, min(FAR, round(edge))) for edge in (*across, *up))
        if x1 < 0 or y1 < 0 or x0 > plot.width or y0 > plot.height:
            return None
        return Rect(plot.x + x0, plot.y + y0, x1 - x0, y1 - y0)

    def merging(self, shift: int) -> float:
        """How near blocks of this size are to giving way to the next, from 0 to 1."""
        block = float(self.pitch) * 2**shift
        smallest = _SMALLEST_BLOCK if shift else _SMALLEST_CELL
        return min(1.0, max(0.0, (1.4 - block / smallest) / 0.4))

    @property
    def steady_block_width(self) -> float:
        """The width in pixels at which a moving camera draws each block.

        During a zoom out, blocks shrink and then double, over and over. Drawn at their true width,
        sparse cells would brighten and dim with them. This width only grows, up to that of the
        largest block.
        """
        return min(2 * _SMALLEST_BLOCK, _SMALLEST_BLOCK**2 / float(self.pitch))


class Moment(NamedTuple):
    """Since the start of a scene."""

    seconds: Fraction
    generations: Fraction


BEGINNING = Moment(Fraction(0), Fraction(0))


@dataclass(frozen=True)
class Steady:
    """A view that stays put, or drifts by so many cells a generation."""

    first: View
    velocity: tuple[Fraction, Fraction] = (Fraction(0), Fraction(0))

    @property
    def is_still(self) -> bool:
        return not any(self.velocity)

    def view_at(self, moment: Moment) -> View:
        if self.is_still:
            return self.first
        dx, dy = (moment.generations * speed for speed in self.velocity)
        return self.first._replace(x=self.first.x + dx, y=self.first.y + dy)


@dataclass(frozen=True)
class Keyframed:
    """Eases from each view to the next."""

    times: tuple[Fraction, ...]
    views: tuple[View, ...]

    @property
    def is_still(self) -> bool:
        return len(set(self.views)) == 1

    def view_at(self, moment: Moment) -> View:
        time = moment.seconds
        later = bisect_right(self.times, time)
        if later in (0, len(self.times)) or time == self.times[later - 1]:
            return self.views[max(0, later - 1)]
        begins, ends = self.times[later - 1 : later + 1]
        return _eased(self.views[later - 1], self.views[later], (time - begins) / (ends - begins))


@dataclass(frozen=True)
class Following:
    """Passes through sampled centres, which count from `origin`, and logarithms of the zoom."""

    origin: Cell
    plot: Rect
    times: NDArray[np.float64]
    tracks: tuple[NDArray[np.float64], ...]
    is_still = False

    def view_at(self, moment: Moment) -> View:
        time = float(moment.seconds)
        dx, dy, out = (float(np.interp(time, self.times, track)) for track in self.tracks)
        x, y = self.origin
        return View.centred(x + Fraction(dx), y + Fraction(dy), Fraction(math.exp(-out)), self.plot)


@dataclass(frozen=True)
class Arriving:
    """Takes over from the scene before, at the speed that it had, and eases into another camera."""

    first: View
    earlier: View  # where the camera was a frame before
    fps: Fraction
    seconds: Fraction
    then: Steady | Keyframed | Following
    is_still = False

    def view_at(self, moment: Moment) -> View:
        if moment.seconds >= self.seconds:
            return self.then.view_at(moment)
        if not moment.seconds:
            return self.first
        frames = float(self.fps) * _COASTING * -math.expm1(-moment.seconds / _COASTING)
        coasted = _mixed(self.earlier, self.first, 1 + frames)
        return _eased(coasted, self.then.view_at(moment), moment.seconds / self.seconds)


Camera: TypeAlias = Steady | Keyframed | Following | Arriving


def destination(camera: Camera) -> Steady | Keyframed | Following:
    return camera.then if isinstance(camera, Arriving) else camera


def later(camera: Camera, generations: Fraction | int) -> Camera:
    """A camera that keeps pace with a ship, for a start so much later."""
    if not isinstance(camera, Steady):
        return camera
    return Steady(camera.view_at(Moment(Fraction(0), Fraction(generations))), camera.velocity)


def _eased(start: View, end: View, progress: Fraction) -> View:
    return _mixed(start, end, float(progress) ** 2 * (3 - 2 * float(progress)))


def _mixed(start: View, end: View, share: float) -> View:
    x, across = _between(start.x, start.across, end.x, end.across, share)
    y, up = _between(start.y, start.up, end.y, end.up, share)
    return View(x, y, across, up)


def padded(box: Box) -> tuple[float, float]:
    """A box's width and height with room to breathe."""
    room = max(3, 0.1 * box.side, FEWEST_CELLS - box.side)
    return box.width + room, box.height + room


def framing(box: Box, plot: Rect, is_snug: bool = False) -> View:
    """A view of a box, at a whole number of pixels per cell where cells are that large."""
    width, height = padded(box)
    pitch = Fraction(min(plot.width / width, plot.height / height))
    snug = min(Fraction(plot.width, box.width), Fraction(plot.height, box.height))
    # Rounding down could halve a small pitch, so there the padding gives way instead.
    if is_snug or 1 <= snug < 6:
        pitch = snug if is_snug else max(Fraction(1), min(snug * Fraction(49, 50), pitch + 1))
    pitch = Fraction(math.floor(pitch)) if pitch >= 1 else pitch
    return View.centred(Fraction(box.x0 + box.x1, 2), Fraction(box.y0 + box.y1, 2), pitch, plot)


def view_of(limits: Range, plot: Rect, is_stretched: bool) -> View:
    view = View(limits.x0, limits.y0, plot.width / limits.width, plot.height / limits.height)
    centre = (limits.x0 + limits.x1) / 2, (limits.y0 + limits.y1) / 2
    return view if is_stretched else View.centred(*centre, view.pitch, plot)


def _between(
    start: Fraction, pitch: Fraction, end: Fraction, end_pitch: Fraction, progress: float
) -> tuple[Fraction, Fraction]:
    """Zoom by equal ratios in equal times, and pan in step, so that one point stays put."""
    if abs(end_pitch / pitch - 1) < 1e-6:
        share = Fraction(progress)
        return start + (end - start) * share, pitch + (end_pitch - pitch) * share
    now = Fraction(float(pitch) * float(end_pitch / pitch) ** progress)
    return start + (end - start) * (1 / now - 1 / pitch) / (1 / end_pitch - 1 / pitch), now
