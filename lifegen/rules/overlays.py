"""Rules that play another rule, and keep more about each cell in further states."""

from dataclasses import dataclass, replace
from functools import cached_property

import numpy as np
from numpy.typing import NDArray

from lifegen.rules.transitions import States, Transition

ALIVE, ONCE_ALIVE, MARKED_ALIVE, MARKED_DEAD, FIRST_ALIVE, WALL = range(1, 7)  # LifeHistory's
_IF_DEAD = [0, ONCE_ALIVE, ONCE_ALIVE, MARKED_DEAD, MARKED_DEAD, MARKED_DEAD, WALL]
_IF_ALIVE = [ALIVE, ALIVE, ALIVE, MARKED_ALIVE, MARKED_ALIVE, FIRST_ALIVE, WALL]
_HISTORY = np.array([_IF_DEAD, _IF_ALIVE], np.uint8).T.ravel()


@dataclass(frozen=True)
class Overlay(Transition):
    inner: Transition

    def __post_init__(self) -> None:
        object.__setattr__(self, "neighbourhood", self.inner.neighbourhood)
        object.__setattr__(self, "states", len(self.underlying))

    @property
    def underlying(self) -> States:
        """The inner rule's state for each of its own."""
        raise NotImplementedError

    @cached_property
    def inverse(self) -> Transition | None:
        return replace(self, inner=self.inner.inverse) if self.inner.inverse else None

    @property
    def fills(self) -> bool:
        return self.inner.fills

    def is_live(self, grid: States) -> NDArray[np.bool_]:
        return self.inner.is_live(self.underlying.take(grid))


@dataclass(frozen=True)
class History(Overlay):
    """LifeHistory's seven states, over any rule of two. A wall kills the live cells beside it."""

    @cached_property
    def underlying(self) -> States:
        return np.array([state % 2 for state in range(WALL + 1)], np.uint8)

    @property
    def stand_ins(self) -> States:
        return np.append(self.underlying[:WALL], WALL).astype(np.uint8)

    def apply(self, padded: States) -> States:
        old = self.neighbourhood.inside(padded)
        lives = self.inner.apply(self.underlying.take(padded))
        if (is_wall := padded == WALL).any():
            lives &= ~(old & (self.neighbourhood.sums(is_wall) > 0))
        new: States = _HISTORY.take(2 * old + lives)
        return new


@dataclass(frozen=True)
class HistoryWithStates(Overlay):
    """One more state, for a place that is empty but was not always."""

    @cached_property
    def underlying(self) -> States:
        return np.array([*range(self.inner.states), 0], np.uint8)

    @property
    def stand_ins(self) -> States:
        return self.inner.stand_ins[self.underlying]

    def apply(self, padded: States) -> States:
        new = self.inner.apply(self.underlying.take(padded))
        new[(new == 0) & (self.neighbourhood.inside(padded) != 0)] = self.inner.states
        return new


@dataclass(frozen=True)
class PartColours(Overlay):
    """A cell keeps its dye. A newborn takes its neighbours' commonest, or on a tie the first."""

    colour_count: int

    @cached_property
    def underlying(self) -> States:
        return np.array([0, *self.colour_count * [*range(1, self.inner.states)]], np.uint8)

    @cached_property
    def colour_of_state(self) -> States:
        return np.append(0, np.arange(self.colour_count).repeat(self.inner.states - 1)).astype(
            np.uint8
        )

    def combine(self, states: States, dyes: States) -> States:
        """Its own states for cells of the inner rule."""
        own: States = (states + dyes * np.uint8(self.inner.states - 1)) * (states != 0)
        return own

    def apply(self, padded: States) -> States:
        states = self.underlying.take(padded)
        dyes = self.colour_of_state.take(padded)
        is_live = self.inner.is_live(states)
        inherited = np.zeros_like(self.neighbourhood.inside(padded))
        most = 0
        for dye in np.flatnonzero(np.bincount(dyes[is_live])).tolist():
            votes = self.neighbourhood.sums(is_live & (dyes == dye))
            inherited[votes > most] = dye
            most = np.maximum(most, votes)
        old, kept = map(self.neighbourhood.inside, (states, dyes))
        return self.combine(self.inner.apply(states), np.where(old == 0, inherited, kept))
