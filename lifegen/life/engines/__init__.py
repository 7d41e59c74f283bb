"""Defines `Engine`, the interface through which a `Universe` advances a colony.

All engines give the same cells, at very different costs:

- `sparse.py` lists the cells in NumPy. It has nothing to compile, and suits small colonies.
- `tiles/` keeps a bit for each cell, and is the fastest for large, chaotic colonies.
- `hashlife/` remembers what it has computed, so regular patterns can skip many generations.
- `states/` keeps a byte for each cell, for the rules and grids that the others cannot run.

`registry.py` says which engines can run a rule, and `auto.py` chooses among those.

A *stint* is one call to an engine. An engine may stop before it has run all the generations that
were asked for, so that the caller can report progress, notice Ctrl-C or change to another engine.
"""

from typing import Protocol

from lifegen.base.geometry import Box, Counts, Ints, Window
from lifegen.life.colony import Body
from lifegen.rules.transitions import States


class OutgrownError(Exception):
    """Raised when a colony no longer fits in an engine, usually for lack of allowed memory."""


class CellView(Protocol):
    """Answers questions about a colony's cells, however they are stored."""

    @property
    def population(self) -> int: ...

    @property
    def box(self) -> Box | None: ...

    def count(self, window: Window) -> Counts:
        """Return how many live cells lie in each block of the window."""

    def states_in(self, window: Window) -> States:
        """Return the commonest state in each block of the window, or 0 if it is empty."""


class Engine(Protocol):
    """Holds a colony's cells and advances them in place."""

    # A time by `time.perf_counter`, after which HashLife abandons a stint. The others ignore it.
    deadline: float

    def advance(self, generations: int) -> int:
        """Run at most this many generations, and return how many were run."""

    def advance_and_count(self, generations: int) -> Ints:
        """Run at most this many generations, and return the population after each."""

    @property
    def view(self) -> CellView:
        """The live cells, which are valid only until the next step."""

    def snapshot(self) -> Body:
        """Return the live cells in a form that later steps do not affect."""
