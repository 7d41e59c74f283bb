"""Defines transitions, which compute the next generation of whole grids of states with NumPy.

A transition is the part of a rule that says what becomes of a cell. Each family of rules has one
class: two are here, and the others are in `trees.py` and `overlays.py`.
"""

from collections.abc import Iterable
from dataclasses import dataclass, replace
from functools import cached_property
from typing import TypeAlias

import numpy as np
from numpy.typing import NDArray

from lifegen.rules.neighbourhoods import MOORE, Neighbourhood, compass_offsets

States: TypeAlias = NDArray[np.uint8]

# A 3×3 block of live and dead cells is numbered by an index with a bit for each cell.
READING_ORDER = compass_offsets("NW N NE W C E SW S SE")  # from the highest bit of an index down
CENTRE_BIT = 1 << 4
BLOCK_COUNT = 1 << 9


class Transition:
    """Defines what every transition offers.

    State 0 is the background. Grids have their lowest row first.
    """

    states: int  # how many there are
    neighbourhood: Neighbourhood

    def apply(self, padded: States) -> States:
        """Return the next states of a grid, or of a stack of grids.

        `padded` has a border as wide as the neighbourhood's reach, which the result leaves out.
        """
        raise NotImplementedError

    def is_live(self, grid: States) -> NDArray[np.bool_]:
        """Return which cells count as live neighbours."""
        return grid > 0

    @property
    def states_as_neighbours(self) -> States:
        """For each state, the lowest state that has the same effect on the cells around it."""
        return np.arange(self.states, dtype=np.uint8)

    @property
    def inverse(self) -> "Transition | None":
        """The transition for every other generation if the background blinks, as under B0."""
        return None

    @property
    def fills_empty_space(self) -> bool:
        """Whether cells are born in empty space, so that the whole grid must be stepped."""
        return False

    def for_phase(self, is_inverted: bool) -> "Transition":
        """Return the transition for one generation. In an inverted one, the background is alive."""
        if is_inverted and self.inverse:
            return self.inverse
        return self


class DecayingTransition(Transition):
    """Runs a rule of births and survivals, which subclasses decide. Only state 1 is alive.

    With more than two states, as in Generations rules, a cell that fails to survive passes through
    each higher state and then returns to 0. Until then it is no neighbour, and cannot be reborn.
    """

    def find_births_and_survivals(self, is_live: NDArray[np.bool_]) -> NDArray[np.bool_]:
        """Return which cells inside the border meet the condition for birth or for survival."""
        raise NotImplementedError

    def is_live(self, grid: States) -> NDArray[np.bool_]:
        return np.equal(grid, 1)

    @property
    def states_as_neighbours(self) -> States:
        return self.is_live(super().states_as_neighbours).view(np.uint8)

    def apply(self, padded: States) -> States:
        lives = self.find_births_and_survivals(self.is_live(padded))
        if self.states == 2:
            return lives.view(np.uint8)
        old = self.neighbourhood.strip_border(padded)
        has_higher_state = (old > 0) & (old < self.states - 1)
        decayed = (old + np.uint8(1)) * has_higher_state  # The mask sends all the others to 0.
        return np.where(lives & (old <= 1), np.uint8(1), decayed)


@dataclass(frozen=True)
class LookupTransition(DecayingTransition):
    """Runs any rule on the 3×3 block by looking the block up in a table."""

    table: bytes  # for each index of a block (see `READING_ORDER`), 1 if its centre will be alive
    neighbourhood: Neighbourhood = MOORE
    states: int = 2
    inverted_table: bytes | None = None  # for every other generation, if the background blinks

    @staticmethod
    def from_table(table: bytes, neighbourhood: Neighbourhood, states: int) -> "LookupTransition":
        """Return the transition for a table, which may have B0: birth with no live neighbours.

        B0 would fill the plane. So, as in Golly, it is emulated with tables that keep only the
        cells that differ from the background.
        """
        if not table[0]:
            return LookupTransition(table, neighbourhood, states)
        # Flipping a table's entries inverts its output, and reversing them inverts its input.
        flipped = bytes(1 - entry for entry in table)
        if table[-1]:  # The background is alive for ever.
            return LookupTransition(flipped[::-1], neighbourhood, states)
        return LookupTransition(flipped, neighbourhood, states, inverted_table=table[::-1])

    @cached_property
    def inverse(self) -> "LookupTransition | None":
        if not self.inverted_table:
            return None
        return replace(self, table=self.inverted_table, inverted_table=self.table)

    @cached_property
    def count_masks(self) -> tuple[int, int] | None:
        """The counts for birth and for survival, each with bit n set for n live neighbours.

        It is None if more than the count of the eight neighbours matters, or the background blinks.
        """
        if self.inverse:
            return None
        birth: dict[int, int] = {}
        survival: dict[int, int] = {}
        for index, lives in enumerate(self.table):
            outcomes = survival if index & CENTRE_BIT else birth
            count = (index & ~CENTRE_BIT).bit_count()
            if outcomes.setdefault(count, lives) != lives:
                return None
        birth_mask = sum(lives << count for count, lives in birth.items())
        survival_mask = sum(lives << count for count, lives in survival.items())
        return birth_mask, survival_mask

    def find_births_and_survivals(self, is_live: NDArray[np.bool_]) -> NDArray[np.bool_]:
        ones = is_live.view(np.uint8)
        # Three cells side by side make three bits, and three such rows make a block's index.
        rows = (4 * ones[..., :-2] + 2 * ones[..., 1:-1] + ones[..., 2:]).astype(np.uint16)
        index = 64 * rows[..., 2:, :] + 8 * rows[..., 1:-1, :] + rows[..., :-2, :]
        lives: NDArray[np.bool_] = np.frombuffer(self.table, bool).take(index)
        return lives


@dataclass(frozen=True)
class CountingTransition(DecayingTransition):
    """Runs Generations and Larger than Life, in which only the count of live neighbours matters."""

    birth: tuple[range, ...]  # spans of counts, which never include the cell itself
    survival: tuple[range, ...]
    neighbourhood: Neighbourhood
    states: int

    @property
    def fills_empty_space(self) -> bool:
        return any(0 in span for span in self.birth)

    def find_births_and_survivals(self, is_live: NDArray[np.bool_]) -> NDArray[np.bool_]:
        counts = self.neighbourhood.count_neighbours(is_live)
        was_live = self.neighbourhood.strip_border(is_live)
        lives = np.zeros_like(was_live)
        for spans, is_candidate in [(self.birth, ~was_live), (self.survival, was_live)]:
            for span in spans:
                lives |= is_candidate & (counts >= span.start) & (counts < span.stop)
        return lives


def group_into_spans(counts: Iterable[int]) -> tuple[range, ...]:
    """Return numbers as sorted ranges of consecutive ones: 2, 3 and 5 make 2 to 3, and 5 to 5."""
    spans: list[range] = []
    for count in sorted(set(counts)):
        if spans and spans[-1].stop == count:
            spans[-1] = range(spans[-1].start, count + 1)
        else:
            spans.append(range(count, count + 1))
    return tuple(spans)
