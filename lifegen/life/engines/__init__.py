"""Ways to run a rule, which give the same cells at very different costs."""

from typing import Protocol

from lifegen.base.geometry import Box, Counts, Ints, Window
from lifegen.life.colony import Body
from lifegen.rules.transitions import States


class Outgrown(Exception):
    """The colony no longer fits in the engine's memory allowance."""


class Countable(Protocol):
    @property
    def population(self) -> int: ...

    @property
    def box(self) -> Box | None: ...

    def count(self, window: Window) -> Counts:
        """How many live cells lie in each block of the window."""

    def states_in(self, window: Window) -> States:
        """The commonest state in each block of the window, or 0 if it is empty."""


class Engine(Protocol):
    """A colony that is stepped in place."""

    deadline: float  # by `time.perf_counter`; a leap that would pass it is given up

    def advance(self, generations: int) -> int:
        """Run at most this many generations, and say how many were run."""

    def census(self, generations: int) -> Ints:
        """Like `advance`, but give the population after each generation."""

    @property
    def view(self) -> Countable:
        """The live cells, until the next step."""

    def snapshot(self) -> Body:
        """The live cells, unaffected by later steps."""
