"""Defines overlays: transitions that run another rule, and use extra states to record more.

The cells live and die as under the inner rule, except beside LifeHistory's walls. The extra states
say where cells have been, or which part of the colony each descends from.
"""

from dataclasses import dataclass, replace
from functools import cached_property

import numpy as np
from numpy.typing import NDArray

from lifegen.rules.transitions import States, Transition

# The states of Golly's LifeHistory, after 0 for a cell that never lived. The odd ones are alive.
ALIVE, ONCE_ALIVE, MARKED_ALIVE, MARKED_DEAD, FIRST_ALIVE, WALL = range(1, 7)

# By its old state, a cell's next state if the inner rule leaves it dead, and if it leaves it alive.
_IF_DEAD = [0, ONCE_ALIVE, ONCE_ALIVE, MARKED_DEAD, MARKED_DEAD, MARKED_DEAD, WALL]
_IF_ALIVE = [ALIVE, ALIVE, ALIVE, MARKED_ALIVE, MARKED_ALIVE, FIRST_ALIVE, WALL]
_NEXT_STATE = np.array([_IF_DEAD, _IF_ALIVE], np.uint8).T.ravel()  # indexed by 2 * old + lives


@dataclass(frozen=True)
class Overlay(Transition):
    """Adds states to an inner transition. Each subclass says what they record."""

    inner: Transition

    def __post_init__(self) -> None:
        object.__setattr__(self, "neighbourhood", self.inner.neighbourhood)
        object.__setattr__(self, "states", len(self.inner_states))

    @property
    def inner_states(self) -> States:
        """For each of the overlay's states, the state that the inner rule sees."""
        raise NotImplementedError

    @cached_property
    def inverse(self) -> Transition | None:
        return replace(self, inner=self.inner.inverse) if self.inner.inverse else None

    @property
    def fills_empty_space(self) -> bool:
        return self.inner.fills_empty_space

    def is_live(self, grid: States) -> NDArray[np.bool_]:
        return self.inner.is_live(self.inner_states.take(grid))


@dataclass(frozen=True)
class History(Overlay):
    """Adds LifeHistory's seven states to a two-state rule. A wall kills live cells beside it."""

    @cached_property
    def inner_states(self) -> States:
        return np.array([state % 2 for state in range(WALL + 1)], np.uint8)

    @property
    def states_as_neighbours(self) -> States:
        return np.append(self.inner_states[:WALL], WALL).astype(np.uint8)

    def apply(self, padded: States) -> States:
        old = self.neighbourhood.strip_border(padded)
        lives = self.inner.apply(self.inner_states.take(padded))
        is_wall = padded == WALL
        if is_wall.any():
            is_beside_wall = self.neighbourhood.count_neighbours(is_wall) > 0
            lives &= ~(old & is_beside_wall)  # Bit 0 of `old` is set if the cell was alive.
        new: States = _NEXT_STATE.take(2 * old + lives)
        return new


@dataclass(frozen=True)
class HistoryWithStates(Overlay):
    """Adds one last state to a multi-state rule, for a cell that is empty but was not always."""

    @cached_property
    def inner_states(self) -> States:
        return np.array([*range(self.inner.states), 0], np.uint8)

    @property
    def states_as_neighbours(self) -> States:
        return self.inner.states_as_neighbours[self.inner_states]

    def apply(self, padded: States) -> States:
        new = self.inner.apply(self.inner_states.take(padded))
        was_ever_used = self.neighbourhood.strip_border(padded) != 0
        new[(new == 0) & was_ever_used] = self.inner.states
        return new


@dataclass(frozen=True)
class PartColours(Overlay):
    """Gives each cell a colour, to show which part of the colony it descends from.

    A cell keeps its colour. A newborn takes the commonest among its live neighbours, or on a tie
    the lowest. After state 0 come the inner rule's other states in colour 0, then in colour 1, and
    so on.
    """

    colour_count: int

    @cached_property
    def inner_states(self) -> States:
        states_of_one_colour = list(range(1, self.inner.states))
        return np.array([0, *self.colour_count * states_of_one_colour], np.uint8)

    @cached_property
    def colour_of_state(self) -> States:
        colours = np.arange(self.colour_count).repeat(self.inner.states - 1)
        return np.append(0, colours).astype(np.uint8)

    def combine(self, states: States, colours: States) -> States:
        """Return the overlay's states for cells that have these inner states and colours."""
        states_per_colour = np.uint8(self.inner.states - 1)
        # Multiplying by the mask keeps empty cells at 0.
        combined: States = (states + colours * states_per_colour) * (states != 0)
        return combined

    def apply(self, padded: States) -> States:
        states = self.inner_states.take(padded)
        colours = self.colour_of_state.take(padded)
        inherited = self._find_commonest_colours(colours, self.inner.is_live(states))
        was_empty = self.neighbourhood.strip_border(states) == 0
        new_colours = np.where(was_empty, inherited, self.neighbourhood.strip_border(colours))
        return self.combine(self.inner.apply(states), new_colours)

    def _find_commonest_colours(self, colours: States, is_live: NDArray[np.bool_]) -> States:
        """Return, for each cell inside the border, the commonest colour of its live neighbours."""
        commonest = np.zeros_like(self.neighbourhood.strip_border(colours))
        highest_counts = 0
        colours_in_use = np.flatnonzero(np.bincount(colours[is_live])).tolist()
        for colour in colours_in_use:
            counts = self.neighbourhood.count_neighbours(is_live & (colours == colour))
            commonest[counts > highest_counts] = colour
            highest_counts = np.maximum(highest_counts, counts)
        return commonest
