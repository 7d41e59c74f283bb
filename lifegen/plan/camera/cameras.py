"""Defines the cameras. A camera is plain data that gives a `View` for each moment of a scene."""

import math
from bisect import bisect_right
from dataclasses import dataclass
from fractions import Fraction
from typing import NamedTuple, TypeAlias

import numpy as np
from numpy.typing import NDArray

from lifegen.analysis.species import Velocity
from lifegen.base.geometry import Cell
from lifegen.plan.camera.view import View
from lifegen.plan.layout.rect import Rect
from lifegen.plan.sources.hints import AT_REST

_COASTING_TIME = 0.25  # seconds in which the camera of the scene before loses most of its speed


class Moment(NamedTuple):
    """Holds the time since the start of a scene, both in seconds and in generations."""

    seconds: Fraction
    generations: Fraction


BEGINNING = Moment(Fraction(0), Fraction(0))


@dataclass(frozen=True)
class LinearCamera:
    """Stays put, or pans at a steady number of cells a generation to keep pace with a ship."""

    first: View
    velocity: Velocity = AT_REST

    @property
    def is_still(self) -> bool:
        return not any(self.velocity)

    def view_at(self, moment: Moment) -> View:
        return self.first if self.is_still else self.advanced(moment.generations).first

    def advanced(self, generations: Fraction | int) -> "LinearCamera":
        """Return the same camera for a scene that starts so many generations later."""
        dx, dy = self.velocity
        return LinearCamera(self.first.moved(generations * dx, generations * dy), self.velocity)


@dataclass(frozen=True)
class KeyframeCamera:
    """Eases from each of its views to the next, reaching each at its time in seconds."""

    times: tuple[Fraction, ...]
    views: tuple[View, ...]

    @property
    def is_still(self) -> bool:
        return len(set(self.views)) == 1

    def view_at(self, moment: Moment) -> View:
        time = moment.seconds
        passed = bisect_right(self.times, time)
        if passed == 0:
            return self.views[0]
        if passed == len(self.times) or time == self.times[passed - 1]:
            return self.views[passed - 1]
        begins, ends = self.times[passed - 1 : passed + 1]
        return ease(self.views[passed - 1], self.views[passed], (time - begins) / (ends - begins))


@dataclass(frozen=True)
class PathCamera:
    """Follows a path that `smoothing.py` has sampled at a series of times in seconds.

    The centres count from `origin`, so that floats are precise enough however far away that is.
    """

    origin: Cell
    plot: Rect
    times: NDArray[np.float64]
    centres: NDArray[np.float64]  # a row of x and y for each time
    zooms: NDArray[np.float64]  # the logarithm of the cells to a pixel
    is_still = False

    def view_at(self, moment: Moment) -> View:
        time = float(moment.seconds)
        tracks = (*self.centres.T, self.zooms)
        dx, dy, zoom = (float(np.interp(time, self.times, track)) for track in tracks)
        x, y = self.origin
        scale = Fraction(math.exp(-zoom))
        return View.centred(x + Fraction(dx), y + Fraction(dy), scale, self.plot)


@dataclass(frozen=True)
class TransitionCamera:
    """Starts from one view, still moving as it was, and eases into another camera."""

    first: View
    frame_before: View  # the view one frame before `first`, which gives its speed
    fps: Fraction
    seconds: Fraction  # how long the transition takes
    destination: LinearCamera | KeyframeCamera | PathCamera
    is_still = False

    def view_at(self, moment: Moment) -> View:
        if moment.seconds >= self.seconds:
            return self.destination.view_at(moment)
        if not moment.seconds:
            return self.first
        # The old movement dies away exponentially. This is how far it gets, in frames of it.
        frames = float(self.fps) * _COASTING_TIME * -math.expm1(-moment.seconds / _COASTING_TIME)
        coasted = self.frame_before.interpolated(self.first, 1 + frames)
        return ease(coasted, self.destination.view_at(moment), moment.seconds / self.seconds)


Camera: TypeAlias = LinearCamera | KeyframeCamera | PathCamera | TransitionCamera


def without_transition(camera: Camera) -> LinearCamera | KeyframeCamera | PathCamera:
    return camera.destination if isinstance(camera, TransitionCamera) else camera


def ease(start: View, end: View, progress: Fraction) -> View:
    """Interpolate between two views, starting and stopping gently."""
    if start == end:  # This saves the arithmetic while a camera rests.
        return start
    smoothstep = float(progress) ** 2 * (3 - 2 * float(progress))
    return start.interpolated(end, smoothstep)
