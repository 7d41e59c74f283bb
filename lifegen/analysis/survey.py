"""Looking over a run before it is drawn. Only boxes and counts are kept, never cells."""

from bisect import bisect_right
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field, replace

import numpy as np

from lifegen.analysis.ships import box_without_escapees
from lifegen.base import limits
from lifegen.base.geometry import Box, around
from lifegen.life.cells import NO_CELLS, Cells
from lifegen.life.colony import Body, Colony
from lifegen.life.universe import Universe

_MOST_CELLS_TO_SIFT = 100_000
_MOST_CELLS_TO_KEEP = 2_000_000
_CENSUS_LENGTH = 360
_BEATS = range(8, 121)  # periods of streams that are looked for


@dataclass(frozen=True)
class Run:
    """A colony and the means to run it, as often as needed.

    Where a film adds cells or changes the rule, a new run begins. Its generations count from 0,
    and `origin` is the number that the film shows for that one.
    """

    colony: Colony
    engine: str
    memory: int
    origin: int = 0
    earlier: tuple["Run", ...] = ()
    dyes: tuple[str | None, ...] = (None,)  # the colours of its parts so far; None is the style's
    stained: Cells = NO_CELLS  # the cells that joined at its origin, each in its dye's number + 1
    # Where the latest visit began, so that each scene of a film need not start from 0.
    _bookmark: list[tuple[Body, int]] = field(default_factory=list, compare=False, repr=False)
    companions: dict[str, "Run"] = field(default_factory=dict, compare=False, repr=False)

    def holding(self, shown: int) -> "Run":
        """The run that has the generation which the film numbers so."""
        if shown >= self.origin:
            return self
        count = bisect_right(self.earlier, shown, key=lambda run: run.origin)
        return replace(self.earlier[count - 1], earlier=self.earlier[: count - 1])

    def followed_by(self, colony: Colony, generation: int) -> "Run":
        earlier = (*self.earlier, replace(self, earlier=()))
        return Run(colony, self.engine, self.memory, self.origin + generation, earlier, self.dyes)

    def universe_at(self, generation: int, horizon: int = 0) -> Universe:
        universe = Universe(self.colony, self.engine, self.memory, horizon)
        for body, marked in self._bookmark:
            if marked <= generation:
                universe.resume(body, marked)
        universe.go_to(generation)
        if generation and universe.population <= _MOST_CELLS_TO_KEEP:
            self._bookmark[:] = [(universe.body(), generation)]
        return universe

    def visit(self, generations: Sequence[int]) -> Iterator[Universe]:
        universe = self.universe_at(generations[0], horizon=generations[-1])
        for generation in generations:
            universe.go_to(generation)
            yield universe

    def boxes(self, generations: Sequence[int]) -> list[Box | None]:
        return [universe.box for universe in self.visit(generations)]

    def action(self, generations: Sequence[int], box: Box | None = None) -> Box | None:
        """The box in which things happen, grown from `box`. Ships that leave do not widen it."""
        for universe in self.visit(generations):
            box = around(box, action_in(universe, box)) if box else universe.box
        return box


def beat_of(universe: Universe) -> int | None:
    """The period of a colony's guns, as far as the ripple in its population shows one."""
    if universe.population > _MOST_CELLS_TO_KEEP:
        return None
    growth = np.diff(universe.census(universe.generation + _CENSUS_LENGTH)).astype(float)
    ripple = growth - growth.mean()
    echoes = np.array([ripple[lag:] @ ripple[:-lag] / (len(ripple) - lag) for lag in _BEATS])
    if echoes.max() <= 0.6 * ripple.var():
        return None
    return _BEATS[int(np.argmax(echoes > 0.9 * echoes.max()))]


def action_in(universe: Universe, known: Box | None = None) -> Box | None:
    """The box around a colony less its escaping ships, unless all of it is within `known`."""
    box = universe.box
    if not box or (known and known.holds(box)):
        return box
    if universe.population > _MOST_CELLS_TO_SIFT or box.reach > limits.COORDINATE:
        return box
    return box_without_escapees(universe.body().listed(), universe.rule)
