"""Builds the decision tree of a rule table.

The table is a list of transitions, of which the first that matches a cell and its neighbours gives
the next state. Some transition must match every case. Each level of the tree tests one more cell.
"""

from collections.abc import Iterable, Mapping
from functools import cache
from typing import TypeAlias

import numpy as np
from numpy.typing import NDArray

from lifegen.base import limits
from lifegen.base.errors import InputError

# What a transition matches: for the cell and then each neighbour, bit s is set if state s will do.
StateMasks = tuple[int, ...]

_MOST_WORK = 20_000_000_000  # bits compared
_WORK_FOR_AN_ENTRY = 5000  # Making one entry of a node costs as much as comparing so many bits.
# Each pair is the entries that a transition has left, sorted, and its position in the table.
Node: TypeAlias = frozenset[tuple[StateMasks, int]]

_MOST_PERMUTED_WORK = 30_000_000  # pairs tried against a state


def build_nodes(transitions: Mapping[StateMasks, int], states: int) -> NDArray[np.int32]:
    """Return the tree's nodes, given the next state for each transition.

    A node stands for the transitions that still match, as an integer with bit n for transition n.
    """
    allows = _unpack_masks(list(transitions), states)
    all_transitions = (1 << len(transitions)) - 1
    nodes = [all_transitions]  # those of the current level
    levels = []
    work = 0
    for depth in range(allows.shape[1]):
        work += len(nodes) * states * (len(transitions) + _WORK_FOR_AN_ENTRY)
        if work > _MOST_WORK or len(nodes) * states > limits.TREE_ENTRIES:
            raise _make_too_large_error()
        allowed_by_state = [_pack_bits(allows[:, depth, state]) for state in range(states)]
        # These transitions allow any state in all the cells that are still to be tested.
        certain = _pack_bits(allows[:, depth + 1 :].all(axis=(1, 2)))
        child_numbers: dict[int, int] = {}
        entries = []
        for node in nodes:
            for allowed in allowed_by_state:
                child = _drop_unreachable(node & allowed, certain)
                entries.append(child_numbers.setdefault(child, len(child_numbers)))
        levels.append(np.array(entries, np.int32).reshape(-1, states))
        nodes = list(child_numbers)
    results = list(transitions.values())
    # With every cell tested, each node holds only the transition that wins.
    return _merge_levels(levels, [results[node.bit_length() - 1] for node in nodes])


def _make_too_large_error() -> InputError:
    return InputError("the table is past the limit on the size of the tree that it makes")


def _unpack_masks(transitions: list[StateMasks], states: int) -> NDArray[np.bool_]:
    """Return an array that says, by transition, cell and state, whether the state is allowed."""
    # A table has few distinct masks, so each is numbered and unpacked only once.
    mask_numbers: dict[int, int] = {}
    numbers = []
    for masks in transitions:
        numbers.append([mask_numbers.setdefault(mask, len(mask_numbers)) for mask in masks])
    unpacked = []
    for mask in mask_numbers:
        unpacked.append([mask >> state & 1 for state in range(states)])
    return np.array(unpacked, bool).take(np.array(numbers), axis=0)


def _pack_bits(flags: NDArray[np.bool_] | np.bool_) -> int:
    """Return an integer whose bit n is `flags[n]`."""
    return int.from_bytes(np.packbits(flags, bitorder="little").tobytes(), "little")


def _drop_unreachable(matching: int, certain: int) -> int:
    """Return a set of transitions without any that follow one that is certain to match."""
    sure = matching & certain
    if not sure:
        return matching
    up_to_lowest_bit = sure ^ (sure - 1)
    return matching & up_to_lowest_bit


def _merge_levels(levels: list[NDArray[np.int32]], results: list[int]) -> NDArray[np.int32]:
    """Return the nodes of all levels, numbered from the last level up, with equal nodes as one.

    In `levels` the root comes first, and each entry is an index into the next level. The entries of
    the last level are indexes into `results`, which holds states.
    """
    new_numbers = np.array(results, np.int32)
    merged: list[NDArray[np.int32]] = []
    for level in reversed(levels):
        nodes, numbers = np.unique(new_numbers[level], axis=0, return_inverse=True)
        nodes_so_far = sum(map(len, merged))
        new_numbers = (numbers.ravel() + nodes_so_far).astype(np.int32)
        merged.append(nodes)
    return np.vstack(merged)


def build_permuted_nodes(transitions: Mapping[StateMasks, int], states: int) -> NDArray[np.int32]:
    """Return the nodes for the symmetry `permute`. Each transition's neighbours must be sorted.

    One transition stands for up to 40,320 orders of its neighbours, too many to list. So each
    neighbour that the tree looks at uses up any one entry that allows its state, and a node stands
    for the entries that each transition has left.
    """
    builder = _LevelBuilder(list(transitions), states)
    levels = [builder.build_root()]
    neighbour_count = len(next(iter(transitions))) - 1
    for _ in range(neighbour_count):
        levels.append(builder.build_next_level())
    results = list(transitions.values())
    # With no entries left, each node holds only the transition that wins.
    return _merge_levels(levels, [results[position] for ((_, position),) in builder.nodes])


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
        if self._work > _MOST_PERMUTED_WORK or len(parents) * self._states > limits.TREE_ENTRIES:
            raise _make_too_large_error()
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
