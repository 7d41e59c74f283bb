"""Builds the tree of a rule table for `tables.py`, unless its symmetry is `permute`.

The table is a list of transitions, of which the first that matches a cell and its neighbours gives
the next state. Each level of the tree tests one more of those cells. A node stands for the set of
transitions that still match, which is held as an integer with bit n for transition n.
"""

from collections.abc import Mapping

import numpy as np
from numpy.typing import NDArray

from lifegen.base import limits
from lifegen.base.errors import InputError

# What a transition matches: for the cell and then each neighbour, bit s is set if state s will do.
StateMasks = tuple[int, ...]

_MOST_WORK = 20_000_000_000  # bits compared
_WORK_FOR_AN_ENTRY = 5000  # Making one entry of a node costs as much as comparing so many bits.


def build_nodes(transitions: Mapping[StateMasks, int], states: int) -> NDArray[np.int32]:
    """Return the tree's nodes, given the next state for each transition.

    Some transition must match every case.
    """
    allows = _unpack_masks(list(transitions), states)
    all_transitions = (1 << len(transitions)) - 1
    nodes = [all_transitions]  # those of the current level
    levels = []
    work = 0
    for depth in range(allows.shape[1]):
        work += len(nodes) * states * (len(transitions) + _WORK_FOR_AN_ENTRY)
        if work > _MOST_WORK or len(nodes) * states > limits.TREE_ENTRIES:
            raise make_too_large_error()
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
    return merge_levels(levels, [results[node.bit_length() - 1] for node in nodes])


def make_too_large_error() -> InputError:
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


def merge_levels(levels: list[NDArray[np.int32]], results: list[int]) -> NDArray[np.int32]:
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
