"""`generations`, `speed` and `duration`: any two give the third."""

import math
import re
from fractions import Fraction
from typing import Annotated, Any, NamedTuple, TypeAlias

from pydantic import NonNegativeFloat, PositiveFloat

from lifegen.base import limits
from lifegen.config.schema import values
from lifegen.config.yaml.tree import input_error_at

Speed: TypeAlias = Fraction | tuple[Fraction, Fraction]  # a second's generations, or a ramp of them

USUAL_FPS = Fraction(25)
_UNITS = {"ms": Fraction(1, 1000), "min": Fraction(60), "m": Fraction(60)}
_WITH_UNIT = re.compile(r"(.*?) *(ms|min|m|s|secs?|seconds?)?")
_CLOCK = re.compile(r"(?:(\d{1,3}):)?(\d{1,5}):([0-5]\d(?:\.\d{1,9})?)", re.A)
_RAMP_TOLERANCE = Fraction(1, 100)  # The length of a ramp is no number that can be typed.


def _seconds(value: Any) -> Fraction:
    word = values.word_of(value)[:200]
    if clock := _CLOCK.fullmatch(word):
        seconds: Fraction | None = (
            3600 * int(clock[1] or 0) + 60 * int(clock[2]) + Fraction(clock[3])
        )
    elif (typed := _WITH_UNIT.fullmatch(word)) and typed[2]:
        amount = values.exact(typed[1])
        seconds = amount and amount * _UNITS.get(typed[2], 1)
    else:
        seconds = values.exact(value)
    if seconds is None or not 0 <= seconds <= limits.SECONDS:
        raise values.unexpected(value, f"up to {limits.SECONDS:,} seconds, such as 4, 4s or 1:30")
    return seconds


def _duration(value: Any) -> Fraction | None:
    if values.word_of(value) == "auto":
        return None
    if not (seconds := _seconds(value)):
        raise input_error_at(value, "it must be more than 0 seconds")
    return seconds


def _rate(value: Any) -> Fraction:
    rate = values.exact(value)
    if rate is None or not (rate == 0 or 1 / limits.SECONDS <= rate <= limits.GENERATION):
        raise values.unexpected(value, "generations a second, or a ramp such as [15, 900]")
    return rate


def _speed(value: Any) -> Speed | None:
    if values.word_of(value) == "auto":
        return None
    if not values.is_list(value):
        return _rate(value)
    if len(ends := list(value)) != 2:
        raise values.unexpected(value, "a ramp of two speeds, such as [15, 900]")
    first, last = map(_rate, ends)
    if not (first and last):
        raise input_error_at(value, "a ramp multiplies the speed, so it cannot start or end at 0")
    return first, last


Seconds = Annotated[Fraction, values.parsed_by(_seconds, NonNegativeFloat | str)]
Duration = Annotated[Fraction | None, values.parsed_by(_duration, PositiveFloat | str)]
_Ramp = tuple[PositiveFloat | str, PositiveFloat | str]
SpeedOrRamp = Annotated[Speed | None, values.parsed_by(_speed, NonNegativeFloat | str | _Ramp)]


def mean_of(speed: Speed) -> Fraction:
    if isinstance(speed, Fraction):
        return speed
    first, last = speed
    growth = math.log(last / first)
    return (last - first) / Fraction(growth) if abs(growth) > 1e-9 else first


def frames_in(seconds: Fraction, fps: Fraction) -> int:
    return max(1, round(seconds * fps))


class Pace(NamedTuple):
    """What a config says about time. None leaves it open."""

    generations: int | None = None
    speed: Speed | None = None
    duration: Fraction | None = None
    step: int | None = None

    @property
    def is_timed(self) -> bool:
        return self.speed is not None or self.duration is not None

    @property
    def is_settled(self) -> bool:
        """Whether nothing about it is left to choose."""
        rate = self.step if self.speed is None else self.speed
        return sum(told is not None for told in (self.generations, rate, self.duration)) >= 2

    @property
    def has_length(self) -> bool:
        """Whether the generations to cover are given, as opposed to those of the automatic run."""
        return bool(self.generations or (self.duration and self.speed is not None))

    def frames(self, fps: Fraction) -> int | None:
        """None if that depends on the automatic run."""
        if self.duration:
            return frames_in(self.duration, fps)
        if not self.generations:
            return None
        if self.speed:
            return frames_in(self.generations / mean_of(self.speed), fps)
        return -(-self.generations // (self.step or 1))

    def final_speed(self, fps: Fraction) -> Fraction | None:
        """None if that depends on the automatic run."""
        if self.speed is not None:
            return self.speed if isinstance(self.speed, Fraction) else self.speed[1]
        if not self.generations:
            return None
        return self.generations / self.duration if self.duration else (self.step or 1) * fps

    def filled_from(self, other: "Pace") -> "Pace":
        """With as much of the other's as is missing here, and does not contradict it."""
        pace = self
        can_pause = bool(self.duration or other.duration) and not self.generations
        if pace.speed is None and not (pace.step or pace.is_settled) and (other.speed or can_pause):
            pace = pace._replace(speed=other.speed)
        if not (pace.step or pace.is_timed):
            pace = pace._replace(step=other.step)
        if not (pace.generations or pace.is_settled or pace.speed == 0):
            pace = pace._replace(generations=other.generations)
        if not (pace.duration or pace.is_settled or pace.step):
            pace = pace._replace(duration=other.duration)
        return pace

    def contradiction(self, fps: Fraction) -> tuple[str, str] | None:
        """The key to blame, and why."""
        if self.step and self.is_timed:
            other = "duration" if self.speed is None else "speed"
            return "step", f"it cannot stand beside `{other}`, which sets the pace; remove one"
        if self.speed == 0 and self.generations:
            return "speed", "a pause covers no generations; give it only a `duration`"
        if not (self.generations and self.speed and self.duration):
            return None
        implied = self.generations / mean_of(self.speed)
        slack = 1 / fps / 2 + isinstance(self.speed, tuple) * _RAMP_TOLERANCE * implied
        if abs(implied - self.duration) <= slack:
            return None
        return "duration", (
            f"{self.generations:,} generations at this speed take {float(implied):.4g} s, not "
            f"{float(self.duration):g}; remove one of `generations`, `speed` and `duration`"
        )

    def fault(self, fps: Fraction) -> tuple[str, str] | None:
        """Why it cannot be played: the key to blame, and the cause."""
        if contradiction := self.contradiction(fps):
            return contradiction
        if self.speed == 0 and not self.duration:
            return "speed", "a pause needs a `duration`"
        if (self.frames(fps) or 0) <= limits.FRAMES:
            return None
        cause = f"that is more than the limit of {limits.FRAMES:,} frames"
        if self.duration:
            return "duration", cause
        return "generations", f"{cause}; raise `{'speed' if self.speed else 'step'}`"
