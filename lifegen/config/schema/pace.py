"""Parses times and speeds, and defines `Pace`, which says how long and how fast a scene plays.

Any two of `generations`, `speed` and `duration` give the third. `step`, the generations in a frame,
is another way to give the speed. A speed of 0 is a *pause*. A *ramp* is a pair of speeds, and goes
geometrically from the first to the second.
"""

import math
import re
from fractions import Fraction
from typing import Annotated, Any, NamedTuple, TypeAlias

from pydantic import NonNegativeFloat, PositiveFloat

from lifegen.base import limits
from lifegen.base.units import divide_rounding_up
from lifegen.config.schema import values
from lifegen.config.tree import input_error_at

Speed: TypeAlias = Fraction | tuple[Fraction, Fraction]  # generations a second, or a ramp

USUAL_FPS = Fraction(25)
# The frame rates to try for a given speed, best first. A GIF counts in hundredths of a second, so
# only the first four can be played quite evenly, and browsers play none above 50.
_GOOD_RATES = [Fraction(100, ticks) for ticks in (4, 5, 2, 3)]
_GOOD_RATES += map(Fraction, [24, 30, *range(21, 50)])
_SECONDS_PER_UNIT = {"ms": Fraction(1, 1000), "min": Fraction(60), "m": Fraction(60)}
_WITH_UNIT = re.compile(r"(?P<amount>.*?) *(?P<unit>ms|min|m|s|secs?|seconds?)?")
_CLOCK = re.compile(r"(?:(\d{1,3}):)?(\d{1,5}):([0-5]\d(?:\.\d{1,9})?)", re.A)  # [h:]m:ss
# A ramp's exact length involves a logarithm and cannot be typed, so it may be off by this share.
_RAMP_TOLERANCE = Fraction(1, 100)


def as_seconds(value: Any) -> Fraction | None:
    """Return the seconds in a time such as `4`, `250ms` or `1:30`, or None if it is no time."""
    word = values.word_of(value)[: values.LONGEST_MATCHED_TEXT]
    if clock := _CLOCK.fullmatch(word):
        hours, minutes, seconds = clock.groups()
        return 3600 * int(hours or 0) + 60 * int(minutes) + Fraction(seconds)
    typed = _WITH_UNIT.fullmatch(word)
    if not (typed and typed["unit"]):
        return values.as_number(value)
    amount = values.as_number(typed["amount"])
    return None if amount is None else amount * _SECONDS_PER_UNIT.get(typed["unit"], 1)


def _parse_seconds(value: Any) -> Fraction:
    seconds = as_seconds(value)
    if seconds is None or not 0 <= seconds <= limits.SECONDS:
        raise values.wrong_value_error(
            value, f"up to {limits.SECONDS:,} seconds, such as 4, 4s or 1:30"
        )
    return seconds


def _parse_duration(value: Any) -> Fraction | None:
    if values.word_of(value) == "auto":
        return None
    seconds = _parse_seconds(value)
    if not seconds:
        raise input_error_at(value, "it must be more than 0 seconds")
    return seconds


def _parse_rate(value: Any) -> Fraction:
    """Parse one number of generations a second."""
    rate = values.as_number(value)
    if rate is None or not (rate == 0 or 1 / limits.SECONDS <= rate <= limits.GENERATION):
        raise values.wrong_value_error(value, "generations a second, or a ramp such as [15, 900]")
    return rate


def _parse_speed(value: Any) -> Speed | None:
    if values.word_of(value) == "auto":
        return None
    if not values.is_list(value):
        return _parse_rate(value)
    ends = list(value)
    if len(ends) != 2:
        raise values.wrong_value_error(value, "a ramp of two speeds, such as [15, 900]")
    first, last = map(_parse_rate, ends)
    if not (first and last):
        raise input_error_at(value, "a ramp multiplies the speed, so it cannot start or end at 0")
    return first, last


Seconds = Annotated[Fraction, values.parsed_by(_parse_seconds, NonNegativeFloat | str)]
Duration = Annotated[Fraction | None, values.parsed_by(_parse_duration, PositiveFloat | str)]
_Ramp = tuple[PositiveFloat | str, PositiveFloat | str]
SpeedOrRamp = Annotated[
    Speed | None, values.parsed_by(_parse_speed, NonNegativeFloat | str | _Ramp)
]


def mean_speed(speed: Speed) -> Fraction:
    """Return the average speed over time. For a ramp, that is the logarithmic mean of its ends."""
    if isinstance(speed, Fraction):
        return speed
    first, last = speed
    growth = math.log(last / first)
    return (last - first) / Fraction(growth) if abs(growth) > 1e-9 else first


def count_frames(seconds: Fraction, fps: Fraction) -> int:
    """Return how many frames last this long, which is at least one."""
    return max(1, round(seconds * fps))


def choose_fps(speed: Fraction) -> Fraction:
    """Return a whole frame rate that shows every generation for the same time, if there is one."""
    whole_rates = map(Fraction, range(int(min(_GOOD_RATES)), int(max(_GOOD_RATES)) + 1))
    multiples = (rate for rate in (*_GOOD_RATES, *whole_rates) if speed and rate % speed == 0)
    return next(multiples, USUAL_FPS)


class PaceFault(NamedTuple):
    """Says why a pace cannot be played."""

    key: str  # the one that the message points at
    cause: str


class Pace(NamedTuple):
    """Holds what a config says about a scene's length and speed. None leaves a key automatic."""

    generations: int | None = None
    speed: Speed | None = None
    duration: Fraction | None = None
    step: int | None = None

    @property
    def is_timed(self) -> bool:
        """Whether it is given in terms of seconds, and so does not depend on the frame rate."""
        return self.speed is not None or self.duration is not None

    @property
    def is_settled(self) -> bool:
        """Whether at least two of the generations, the speed and the duration are given."""
        rate = self.step if self.speed is None else self.speed
        given = [value for value in (self.generations, rate, self.duration) if value is not None]
        return len(given) >= 2

    @property
    def has_length(self) -> bool:
        """Whether it fixes the generations to cover. Otherwise the planner chooses them."""
        return bool(self.generations or (self.duration and self.speed is not None))

    @property
    def fps(self) -> Fraction:
        """The automatic frame rate of a clip with this pace."""
        speed = self.final_speed(USUAL_FPS)
        is_steady = self.is_timed and not isinstance(self.speed, tuple)
        return choose_fps(speed) if speed and is_steady else USUAL_FPS

    def in_seconds(self, fps: Fraction) -> "Pace":
        """Return a pace that lasts as long at any frame rate as this one does at this rate."""
        if self.is_timed or not self.generations:
            return self
        return Pace(self.generations, speed=(self.step or 1) * fps)

    def frames(self, fps: Fraction) -> int | None:
        """Return the number of frames, or None if that depends on what the planner chooses."""
        if self.duration:
            return count_frames(self.duration, fps)
        if not self.generations:
            return None
        if self.speed:
            return count_frames(self.generations / mean_speed(self.speed), fps)
        return divide_rounding_up(self.generations, self.step or 1)

    def final_speed(self, fps: Fraction) -> Fraction | None:
        """Return the speed at the end, or None if that depends on what the planner chooses."""
        if self.speed is not None:
            return self.speed if isinstance(self.speed, Fraction) else self.speed[1]
        if not self.generations:
            return None
        return self.generations / self.duration if self.duration else (self.step or 1) * fps

    def filled_from(self, other: "Pace") -> "Pace":
        """Return this pace with its missing keys taken from another, where they do not conflict."""
        pace = self
        can_pause = bool(self.duration or other.duration) and not self.generations
        lacks_speed = pace.speed is None and not (pace.step or pace.is_settled)
        if lacks_speed and (other.speed or can_pause):
            pace = pace._replace(speed=other.speed)
        if not (pace.step or pace.is_timed):
            pace = pace._replace(step=other.step)
        if not (pace.generations or pace.is_settled or pace.speed == 0):
            pace = pace._replace(generations=other.generations)
        if not (pace.duration or pace.is_settled or pace.step):
            pace = pace._replace(duration=other.duration)
        return pace

    def find_contradiction(self, fps: Fraction) -> PaceFault | None:
        """Return the fault if the keys that are given disagree with each other."""
        if self.step and self.is_timed:
            other = "duration" if self.speed is None else "speed"
            cause = f"it cannot stand beside `{other}`, which sets the pace; remove one"
            return PaceFault("step", cause)
        if self.speed == 0 and self.generations:
            return PaceFault("speed", "a pause covers no generations; give it only a `duration`")
        if not (self.generations and self.speed and self.duration):
            return None
        implied = self.generations / mean_speed(self.speed)  # seconds
        tolerance = 1 / fps / 2  # half a frame
        if isinstance(self.speed, tuple):
            tolerance += _RAMP_TOLERANCE * implied
        if abs(implied - self.duration) <= tolerance:
            return None
        cause = (
            f"{self.generations:,} generations at this speed take {float(implied):.4g} s, not "
            f"{float(self.duration):g}; remove one of `generations`, `speed` and `duration`"
        )
        return PaceFault("duration", cause)

    def find_fault(self, fps: Fraction) -> PaceFault | None:
        """Return the fault if the keys disagree, a pause has no end, or the scene is too long."""
        if contradiction := self.find_contradiction(fps):
            return contradiction
        if self.speed == 0 and not self.duration:
            return PaceFault("speed", "a pause needs a `duration`")
        if (self.frames(fps) or 0) <= limits.FRAMES:
            return None
        cause = f"that is more than the limit of {limits.FRAMES:,} frames"
        if self.duration:
            return PaceFault("duration", cause)
        key_to_raise = "speed" if self.speed else "step"
        return PaceFault("generations", f"{cause}; raise `{key_to_raise}`")
