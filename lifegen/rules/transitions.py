"""What becomes of a cell, for whole grids of states at once. A family of rules is one class."""

from dataclasses import dataclass
from functools import cached_property
from typing import TypeAlias

import numpy as np
from numpy.typing import NDArray

from lifegen.rules.neighbourhoods import MOORE, Neighbourhood

States: TypeAlias = NDArray[np.uint8]


class Transition:
    """State 0 is the background. Grids have their lowest row first."""

    states: int
    neighbourhood: Neighbourhood

    def apply(self, padded: States) -> States:
        """The next states of a stack of grids, less the border that only feeds them."""
        raise NotImplementedError

    def is_live(self, grid: States) -> NDArray[np.bool_]:
        """Which cells count as live neighbours."""
        return grid > 0


@dataclass(frozen=True)
class LifeLike(Transition):
    birth: frozenset[int]
    survival: frozenset[int]
    states: int = 2
    neighbourhood: Neighbourhood = MOORE

    @cached_property
    def _next(self) -> States:
        fates = [n in counts for n in range(9) for counts in (self.birth, self.survival)]
        return np.array(fates, np.uint8)

    def apply(self, padded: States) -> States:
        around = self.neighbourhood
        new: States = self._next.take(2 * around.sums(padded > 0) + around.inside(padded))
        return new
