"""Defines `Hints`, which tell the automatic timing and cameras how a source's cells behave."""

import math
from dataclasses import dataclass
from fractions import Fraction

from lifegen.analysis.species import Velocity
from lifegen.base.geometry import Box, Cell
from lifegen.base.units import round_up_to_multiple

AT_REST: Velocity = (Fraction(0), Fraction(0))


@dataclass(frozen=True)
class Hints:
    """Describes how some cells behave, in terms of what a picture of them needs.

    `sources/life.py` has one set of hints for each kind of Life pattern.
    """

    description: str = ""  # for the user, such as "a period 30 gun"
    period: int | None = None
    displacement: Cell = (0, 0)  # in one period
    settles_at: int | None = None  # the generation from which it is regular

    is_open_ended: bool = False  # It may grow for ever, or nothing is known about it.
    repeats_in_place: bool = False  # It is the same after each period, as an oscillator is.
    may_flicker: bool = False  # At a generation a frame, a short period would strobe.
    travels: bool = False  # It is the same after each period but has moved, as a spaceship has.
    emits_stream: bool = False  # It stays in place and sends things out, as a gun does.
    leaves_trail: bool = False  # It travels and leaves things behind, as a puffer does.
    comes_to_rest: bool = False  # Its story ends at `settles_at`.
    leaves_ash: bool = False  # Something is still there to see after that.
    is_made_of_streams: bool = False  # What flies away is the point of it, as in a breeder.
    adds_rows: bool = False  # Each generation is one more row of a picture, as in Wolfram's rules.

    story_length: int | None = None  # generations, if that is known from its rule alone
    stream_speed: Fraction = Fraction(1)  # of the slowest thing that it emits, in cells
    front: Cell = (0, 0)  # where the front of a trail's maker is in the seed's generation

    @property
    def velocity(self) -> Velocity:
        dx, dy = self.displacement
        return Fraction(dx, self.period or 1), Fraction(dy, self.period or 1)

    def time_to_cross(self, box: Box) -> int:
        """Return the generations, in whole periods, in which its stream or trail spans a box."""
        speed = max(map(abs, self.velocity)) or self.stream_speed
        return round_up_to_multiple(math.ceil(box.side / speed), self.period or 1)


NOTHING_KNOWN = Hints(is_open_ended=True)
