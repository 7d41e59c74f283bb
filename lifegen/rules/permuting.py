"""Builds the tree of a rule table whose symmetry is `permute`.

One line of such a table stands for up to 40,320 orders of its neighbours, too many to list for
`matching.py`. Here each neighbour that the tree looks at uses up any one entry of a transition
that allows its state. A node stands for the entries that each transition has left.

A transition is a line of the table, as `tables.py` passes it in. Its entries are bit masks of the
states that each cell may be in.
"""

from collections.abc import Iterable, Mapping
from functools import cache
from typing import TypeAlias

import numpy as np
from numpy.typing import NDArray

from lifegen.base import limits
from lifegen.rules.matching import StateMasks, make_too_large_error, merge_levels

# Each pair is the entries that a transition has left, sorted, and its position in the table.
Node: TypeAlias = frozenset[tuple[StateMasks, int]]

_MOST_WORK = 30_000_000  # pairs tried against a state


def build_nodes(transitions: Mapping[StateMasks, int], states: int) -> NDArray[np.int32]:
    """Return the tree's nodes. The neighbours of each transition must be sorted.

    The first transition that matches wins, and some transition must match every case.
    """
    builder = _LevelBuilder(list(transitions), states)
    levels = [builder.build_root()]
    neighbour_count = len(next(iter(transitions))) - 1
    for _ in range(neighbour_count):
        levels.append(builder.build_next_level())
    results = list(transitions.values())
    # With no entries left, each node holds only the transition that wins.
    return merge_levels(levels, [results[position] for ((_, position),) in builder.nodes])


class _LevelBuilder:
    """Makes one level of the tree at a time, from the root down."""

    def __init__(self, transitions: list[StateMasks], states: int) -> None:
        self.nodes: dict[Node, int] = {}  # those that the latest level leads to, and their numbers
        self._transitions = transitions
        self._states = states
        self._work = 0
        self._use_up = cache(_use_up_entry)
        # States that no entry tells apart lead to the same node, so only the first is tried.
        entries = {entry for masks in transitions for entry in masks[1:]}
        first_states: dict[tuple[int, ...], int] = {}
        self._first_alike: list[int] = []  # for each state
        for state in range(states):
            allowed_by = tuple(entry >> state & 1 for entry in entries)
            self._first_alike.append(first_states.setdefault(allowed_by, state))

    def build_root(self) -> NDArray[np.int32]:
        """Return the root, which looks at the cell itself."""
        root = []
        for state in range(self._states):
            pairs = (
                (masks[1:], position)
                for position, masks in enumerate(self._transitions)
                if masks[0] >> state & 1
            )
            root.append(self._add_node(pairs))
        return np.array([root], np.int32)

    def build_next_level(self) -> NDArray[np.int32]:
        """Return the next level, which looks at one more neighbour."""
        parents, self.nodes = self.nodes, {}
        tried = sorted(set(self._first_alike))
        self._work += len(tried) * sum(map(len, parents))
        if self._work > _MOST_WORK or len(parents) * self._states > limits.TREE_ENTRIES:
            raise make_too_large_error()
        level = np.zeros((len(parents), self._states), np.int32)
        for row, parent in zip(level, parents, strict=True):
            row[tried] = [self._add_child(parent, state) for state in tried]
        return level[:, self._first_alike]

    def _add_child(self, parent: Node, state: int) -> int:
        """Return the number of the node that follows `parent` if the neighbour has this state."""
        return self._add_node(
            (rest, position)
            for entries, position in parent
            for rest in self._use_up(entries, state)
        )

    def _add_node(self, pairs: Iterable[tuple[StateMasks, int]]) -> int:
        """Return the number of the node for these pairs, without those that can never win."""
        earliest: dict[StateMasks, int] = {}
        for entries, position in pairs:
            if position <= earliest.get(entries, position):
                earliest[entries] = position
        any_state = (1 << self._states) - 1
        # No transition can win after one whose remaining entries match anything.
        matches_anything = (any_state,) * len(next(iter(earliest)))
        last = earliest.get(matches_anything, len(self._transitions))
        node = frozenset(pair for pair in earliest.items() if pair[1] <= last)
        return self.nodes.setdefault(node, len(self.nodes))


def _use_up_entry(entries: StateMasks, state: int) -> tuple[StateMasks, ...]:
    """Return what is left after each way of giving this state to one of the entries."""
    places = (entries.index(entry) for entry in set(entries) if entry >> state & 1)
    return tuple(entries[:place] + entries[place + 1 :] for place in places)
