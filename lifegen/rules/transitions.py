"""What becomes of a cell, for whole grids of states at once. A family of rules is one class."""

from collections.abc import Iterable
from dataclasses import dataclass, replace
from functools import cached_property
from itertools import groupby
from typing import TypeAlias

import numpy as np
from numpy.typing import NDArray

from lifegen.rules.neighbourhoods import MOORE, Neighbourhood, bearings

States: TypeAlias = NDArray[np.uint8]

READING_ORDER = bearings("NW N NE W C E SW S SE")  # from the highest bit of an index down
CENTRE = 1 << 4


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

    @property
    def stand_ins(self) -> States:
        """For each state, the lowest that has the same effect as a neighbour."""
        return np.arange(self.states, dtype=np.uint8)

    @property
    def inverse(self) -> "Transition | None":
        """If the background blinks, the transition for every other generation."""
        return None

    @property
    def fills(self) -> bool:
        """Whether cells are born in empty space."""
        return False

    def phase(self, is_inverted: bool) -> "Transition":
        return (self.inverse if is_inverted else None) or self


class Decaying(Transition):
    """Only state 1 is alive. A cell that fails to survive passes through the higher states."""

    def lives(self, is_live: NDArray[np.bool_]) -> NDArray[np.bool_]:
        raise NotImplementedError

    def is_live(self, grid: States) -> NDArray[np.bool_]:
        return np.equal(grid, 1)

    @property
    def stand_ins(self) -> States:
        return self.is_live(super().stand_ins).view(np.uint8)

    def apply(self, padded: States) -> States:
        lives = self.lives(self.is_live(padded))
        if self.states == 2:
            return lives.view(np.uint8)
        old = self.neighbourhood.inside(padded)
        older = (old + np.uint8(1)) * ((old > 0) & (old < self.states - 1))
        return np.where(lives & (old <= 1), np.uint8(1), older)


@dataclass(frozen=True)
class Lookup(Decaying):
    """Any rule on the 3×3 block: a table of 512, whose index has the bits of `READING_ORDER`."""

    table: bytes
    neighbourhood: Neighbourhood = MOORE
    states: int = 2
    inverted_table: bytes | None = None

    @staticmethod
    def emulating(table: bytes, neighbourhood: Neighbourhood, states: int) -> "Lookup":
        """Under B0, Golly keeps only the cells that differ from the background."""
        if not table[0]:
            return Lookup(table, neighbourhood, states)
        flipped = bytes(1 - fate for fate in table)
        if table[-1]:  # The background is alive for ever.
            return Lookup(flipped[::-1], neighbourhood, states)
        return Lookup(flipped, neighbourhood, states, inverted_table=table[::-1])

    @cached_property
    def inverse(self) -> "Lookup | None":
        table = self.inverted_table
        return replace(self, table=table, inverted_table=self.table) if table else None

    @cached_property
    def masks(self) -> tuple[int, int] | None:
        """If only the count of eight neighbours matters: births and survivals, bit n for n."""
        counts = [(index & ~CENTRE).bit_count() for index in range(512)]
        masks = [0, 0]
        for index, count in enumerate(counts):
            masks[bool(index & CENTRE)] |= self.table[index] << count
        rebuilt = bytes(masks[bool(i & CENTRE)] >> count & 1 for i, count in enumerate(counts))
        return (masks[0], masks[1]) if rebuilt == self.table and not self.inverse else None

    def lives(self, is_live: NDArray[np.bool_]) -> NDArray[np.bool_]:
        ones = is_live.view(np.uint8)
        rows = (4 * ones[..., :-2] + 2 * ones[..., 1:-1] + ones[..., 2:]).astype(np.uint16)
        index = 64 * rows[..., 2:, :] + 8 * rows[..., 1:-1, :] + rows[..., :-2, :]
        lives: NDArray[np.bool_] = np.frombuffer(self.table, bool).take(index)
        return lives


@dataclass(frozen=True)
class Counting(Decaying):
    """Generations and Larger than Life: only the count of neighbours matters."""

    birth: tuple[range, ...]
    survival: tuple[range, ...]
    neighbourhood: Neighbourhood
    states: int

    @property
    def fills(self) -> bool:
        return any(0 in span for span in self.birth)

    def lives(self, is_live: NDArray[np.bool_]) -> NDArray[np.bool_]:
        counts = self.neighbourhood.sums(is_live)
        was_live = self.neighbourhood.inside(is_live)
        lives = np.zeros_like(was_live)
        for spans, is_meant in [(self.birth, ~was_live), (self.survival, was_live)]:
            for span in spans:
                lives |= is_meant & (counts >= span.start) & (counts < span.stop)
        return lives


def spans_of(counts: Iterable[int]) -> tuple[range, ...]:
    """As runs of consecutive numbers."""
    runs = groupby(enumerate(sorted(set(counts))), key=lambda pair: pair[1] - pair[0])
    lists = ([count for _, count in run] for _, run in runs)
    return tuple(range(run[0], run[-1] + 1) for run in lists)
