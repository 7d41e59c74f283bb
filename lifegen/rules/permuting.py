"""Builds the tree of a rule table whose symmetry is `permute`.

One line of such a table stands for up to 40,320 orders of its neighbours, too many to list for
`matching.py`. Here each neighbour that the tree looks at uses up any one entry of a transition
that allows its state. A node stands for the entries that each transition has left.
"""

from collections.abc import Iterable, Mapping
from functools import cache
from typing import TypeAlias

import numpy as np
from numpy.typing import NDArray

from lifegen.base import limits
from lifegen.rules.matching import Choices, merge_levels, tree_too_large

# Each pair is the entries that a transition has left, sorted, and its position in the table.
Node: TypeAlias = frozenset[tuple[Choices, int]]

_MOST_WORK = 30_000_000  # pairs tried against a state


def nodes_for(transitions: Mapping[Choices, int], states: int) -> NDArray[np.int32]:
    """Return the tree's nodes. The neighbours of each transition must be sorted.

    The first transition that matches wins, and some transition must match every case.
    """
    builder = _Builder(list(transitions), states)
    levels = [builder.read_centre()]
    for _ in next(iter(transitions))[1:]:
        levels.append(builder.read_neighbour())
    results = list(transitions.values())
    # With no entries left, each node holds only the transition that wins.
    return merge_levels(levels, [results[position] for ((_, position),) in builder.nodes])


class _Builder:
    """Makes one level of the tree at a time, from the root down."""

    def __init__(self, transitions: list[Choices], states: int) -> None:
        self.nodes: dict[Node, int] = {}  # those that the latest level leads to, and their numbers
        self._transitions = transitions
        self._states = states
        self._work = 0
        self._use_up = cache(_use_up_entry)
        # States that no entry tells apart lead to the same node, so only the first is tried.
        entries = {entry for choices in transitions for entry in choices[1:]}
        firsts: dict[tuple[int, ...], int] = {}
        self._first_alike = [
            firsts.setdefault(tuple(entry >> state & 1 for entry in entries), state)
            for state in range(states)
        ]

    def read_centre(self) -> NDArray[np.int32]:
        """Return the root, which looks at the cell itself."""
        root = [
            self._add_node(
                (choices[1:], position)
                for position, choices in enumerate(self._transitions)
                if choices[0] >> state & 1
            )
            for state in range(self._states)
        ]
        return np.array([root], np.int32)

    def read_neighbour(self) -> NDArray[np.int32]:
        """Return the next level, which looks at one more neighbour."""
        parents, self.nodes = self.nodes, {}
        tried = sorted(set(self._first_alike))
        self._work += len(tried) * sum(map(len, parents))
        if self._work > _MOST_WORK or len(parents) * self._states > limits.TREE_ENTRIES:
            raise tree_too_large()
        level = np.zeros((len(parents), self._states), np.int32)
        for row, parent in zip(level, parents, strict=True):
            row[tried] = [self._add_child(parent, state) for state in tried]
        return level[:, self._first_alike]

    def _add_child(self, parent: Node, state: int) -> int:
        return self._add_node(
            (rest, position)
            for entries, position in parent
            for rest in self._use_up(entries, state)
        )

    def _add_node(self, pairs: Iterable[tuple[Choices, int]]) -> int:
        """Return the number of the node for these pairs, without those that can never win."""
        earliest: dict[Choices, int] = {}
        for entries, position in pairs:
            if position <= earliest.get(entries, position):
                earliest[entries] = position
        any_state = (1 << self._states) - 1
        certain = (any_state,) * len(next(iter(earliest)))
        last = earliest.get(certain, len(self._transitions))
        node = frozenset(pair for pair in earliest.items() if pair[1] <= last)
        return self.nodes.setdefault(node, len(self.nodes))


def _use_up_entry(entries: Choices, state: int) -> tuple[Choices, ...]:
    """Return what is left after each way of giving this state to one of the entries."""
    places = (entries.index(entry) for entry in set(entries) if entry >> state & 1)
    return tuple(entries[:place] + entries[place + 1 :] for place in places)
