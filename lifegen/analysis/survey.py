"""Looking over a run before it is drawn. Only boxes and counts are kept, never cells."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass

from lifegen.analysis.ships import box_without_escapees
from lifegen.base import limits
from lifegen.base.geometry import Box, around
from lifegen.life.colony import Colony
from lifegen.life.universe import Universe

_MOST_CELLS_TO_SIFT = 100_000


@dataclass(frozen=True)
class Run:
    """A colony and the means to run it, as often as needed."""

    colony: Colony
    engine: str
    memory: int

    def visit(self, generations: Sequence[int]) -> Iterator[Universe]:
        universe = Universe(self.colony, self.engine, self.memory, horizon=generations[-1])
        for generation in generations:
            universe.go_to(generation)
            yield universe

    def boxes(self, generations: Sequence[int]) -> list[Box | None]:
        return [universe.box for universe in self.visit(generations)]

    def action(self, generations: Sequence[int]) -> Box | None:
        """The box in which things happen. Ships that are leaving do not widen it."""
        box = None
        for universe in self.visit(generations):
            box = around(box, action_in(universe, box)) if box else universe.box
        return box


def action_in(universe: Universe, known: Box | None = None) -> Box | None:
    """The box around a colony less its escaping ships, unless all of it is within `known`."""
    box = universe.box
    if not box or (known and known.holds(box)):
        return box
    if universe.population > _MOST_CELLS_TO_SIFT or box.reach > limits.COORDINATE:
        return box
    return box_without_escapees(universe.body().listed(), universe.rule)
