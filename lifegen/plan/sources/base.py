"""Defines `FrameSource`, the interface through which the planner and the sampler see cells.

Nothing above this interface knows how the cells are made. `LifeSource` makes them by simulation,
and `BoardSource` reads them from another program's arrays. A source needs only the abstract members
here. With the defaults of the others, the planner treats it as something that it knows nothing of.
"""

import math
from abc import ABC, abstractmethod
from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass
from fractions import Fraction
from typing import NamedTuple, TypeAlias

import numpy as np
from numpy.typing import NDArray

from lifegen.analysis.measures import PeriodMap
from lifegen.analysis.species import Velocity
from lifegen.base.geometry import Box, Cell, Counts, Ints, Window
from lifegen.base.units import round_up_to_multiple
from lifegen.life.cells import Cells
from lifegen.life.colony import Colony
from lifegen.rules.rule import Rule
from lifegen.rules.transitions import DecayingTransition, States

AT_REST: Velocity = (Fraction(0), Fraction(0))
Values: TypeAlias = NDArray[np.float64]


@dataclass(frozen=True)
class Hints:
    """Describes how some cells behave, in terms of what a picture of them needs."""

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
    is_built: bool = False  # Other objects first collide to make the gun or puffer that it becomes.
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


class Snapshot(ABC):
    """Shows one generation of a source. It is valid until its reader is asked for another."""

    @property
    @abstractmethod
    def population(self) -> int:
        """The number of cells that are not background."""

    @property
    @abstractmethod
    def box(self) -> Box | None:
        """The box around those cells, or None if there are none."""

    @abstractmethod
    def count(self, window: Window) -> Counts:
        """Return how many cells lie in each block of a window."""

    def states(self, window: Window) -> States | None:
        """Return the commonest state in each block of a window, or None if there are only two."""
        return None

    def values(self, window: Window) -> Values | None:
        """Return the mean value in each block of a window, or None if its cells have states."""
        return None

    def state_populations(self) -> Ints:
        """Return how many cells are in each state from 1 on. Zeros at the end may be left out."""
        return np.array([self.population])

    def neighbour_counts(self, box: Box) -> NDArray[np.int32] | None:
        """Return the numbers that `style.numbers` writes in a box, if the source has any."""
        return None

    def box_within(self, box: Box) -> Box | None:
        """Return a box around those of its cells that lie within a box."""
        return box

    def cells_within(self, box: Box) -> Cells | None:
        """Return its cells within a box, or None if they are too many to list cheaply."""
        return None

    def colony_within(self, box: Box) -> Colony | None:
        """Return its cells within a box as a colony, or None if they follow no known rule."""
        return None

    def action_box(self, known: Box | None = None) -> Box | None:
        """Return the box around its cells without those that are flying away for good.

        The search may be skipped if all the cells lie within `known`.
        """
        return self.box


# Returns the snapshot of a generation. Any order works, but forward is quickest.
Reader: TypeAlias = Callable[[int], Snapshot]


class Seed(NamedTuple):
    """Describes the cells that a source starts from, or that a scene last changed it to."""

    generation: int
    box: Box | None
    population: int
    can_leap: bool = False  # whether, though huge, it can cheaply skip very many generations


class StateInfo(NamedTuple):
    """Describes a source's states, so that they can be given colours."""

    total: int = 2  # with the background
    colours: dict[int, str] | None = None  # those that come with it, as from a rule file
    is_decaying: bool = False  # whether the states above 1 are the stages of a cell's death
    is_life_history: bool = False  # whether they are LifeHistory's seven
    value_range: tuple[float, float] | None = None  # if its cells have values in place of states
    # A raster's states run from 0 to 255. If the user's are others, these are theirs for 1, 2, …
    listed: tuple[int, ...] = ()

    @property
    def states(self) -> Sequence[int]:
        """The user's number for each of a raster's states."""
        return (0, *self.listed) if self.listed else range(self.total)

    @staticmethod
    def of(rule: Rule) -> "StateInfo":
        return StateInfo(
            total=rule.transition.states,
            colours=rule.file.colours if rule.file else None,
            is_decaying=isinstance(rule.transition, DecayingTransition),
            is_life_history=rule.has_walls,
        )


class FrameSource(ABC):
    """Gives the cells of any generation, numbered as the film numbers them.

    A source is part of a `Plan`, so it must be plain data.
    """

    @property
    @abstractmethod
    def seed(self) -> Seed:
        """The cells that it starts from."""

    @abstractmethod
    def open_reader(self, last_generation: int) -> Reader:
        """Return a new reader, for generations up to about this one."""

    def visit(self, generations: Sequence[int]) -> Iterator[Snapshot]:
        """Yield the snapshots of these generations, which should be in rising order."""
        return map(self.open_reader(generations[-1]), generations)

    def count_run(self, read: Reader, generations: range) -> Iterator[int]:
        """Yield the populations of a few generations in a row, between leaps of its reader."""
        return (read(generation).population for generation in generations)

    def boxes(self, generations: Sequence[int]) -> list[Box | None]:
        """Return the box around the cells of each of these generations."""
        return [snapshot.box for snapshot in self.visit(generations)]

    @property
    def name(self) -> str | None:
        """What a caption's `{name}` says, unless the config gives a name."""
        return None

    @property
    def rule_name(self) -> str:
        """What a caption's `{rule}` says."""
        return ""

    @property
    def grid(self) -> Box | None:
        """The edges of its world, if it has any."""
        return None

    @property
    def whole_view(self) -> Box | None:
        """The cells that `plot_range: auto` shows from edge to edge, if it need not search."""
        return None

    @property
    def length(self) -> int | None:
        """How many generations it has, or None if it has no end."""
        return None

    @property
    def is_hexagonal(self) -> bool:
        """Whether its cells have six neighbours."""
        return False

    @property
    def state_info(self) -> StateInfo:
        return StateInfo()

    @property
    def part_colours(self) -> tuple[str | None, ...]:
        """The colours of the parts that it was made from. None stands for the style's colour."""
        return (None,)

    def with_part_colours(self) -> "FrameSource | None":
        """Return a source whose states are indexes into `part_colours`, if there are several."""
        return None

    def with_history(self) -> "FrameSource | None":
        """Return a source whose states are LifeHistory's, if it can tell what has been alive."""
        return None

    @property
    def is_portable(self) -> bool:
        """Whether it can be sent to another process at little cost."""
        return True

    def with_checkpoint(self, generation: int, has_history: bool) -> "FrameSource":
        """Return an equal source that reaches a generation at once, even in another process."""
        return self

    def find_hints(self, within: int | None = None, rendered: int | None = None) -> Hints:
        """Return how its cells behave.

        The search may be kept to the first `within` generations, and in proportion to a render
        of `rendered` generations.
        """
        return NOTHING_KNOWN

    def map_periods(self) -> PeriodMap | None:
        """Return the cells of the cycle that it ends in, each with its own period, if it can."""
        return None

    def find_stream_period(self, first: int, last: int) -> int | None:
        """Return the period of the streams that it has by the end of a run, if it has any."""
        return None

    def find_last_reaction(
        self, generations: Sequence[int], period: int
    ) -> list[Box | None] | None:
        """Return, for each generation, the box around what leads up to its last change.

        What merely repeats with this period is no change. The result is None if it cannot tell.
        """
        return None
