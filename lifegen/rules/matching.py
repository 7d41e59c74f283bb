"""From a list of transitions, of which the first that matches wins, to the nodes of a tree.

A node stands for the transitions that still match, as an integer with a bit for each.
"""

from collections.abc import Mapping

import numpy as np
from numpy.typing import NDArray

from lifegen.base import limits
from lifegen.base.errors import InputError

Choices = tuple[int, ...]  # for each cell, a bit for each state that it may be in

_MOST_WORK = 20_000_000_000  # bits compared
_BITS_TO_AN_ENTRY = 5000  # of like cost


def nodes_for(transitions: Mapping[Choices, int], states: int) -> NDArray[np.int32]:
    """Some transition must match every case."""
    allows = _allowed(list(transitions), states)
    matching = [(1 << len(transitions)) - 1]
    levels = []
    work = 0
    for depth in range(allows.shape[1]):
        work += len(matching) * states * (len(transitions) + _BITS_TO_AN_ENTRY)
        if work > _MOST_WORK or len(matching) * states > limits.TREE_ENTRIES:
            raise tree_too_large()
        by_state = [_as_bits(allows[:, depth, state]) for state in range(states)]
        certain = _as_bits(allows[:, depth + 1 :].all(axis=(1, 2)))
        numbers: dict[int, int] = {}
        rests = (_up_to_first(bits & allowed, certain) for bits in matching for allowed in by_state)
        level = [numbers.setdefault(rest, len(numbers)) for rest in rests]
        levels.append(np.array(level, np.int32).reshape(-1, states))
        matching = list(numbers)
    results = list(transitions.values())
    return merge_levels(levels, [results[bits.bit_length() - 1] for bits in matching])


def tree_too_large() -> InputError:
    return InputError("the table is past the limit on the size of the tree that it makes")


def _allowed(choices: list[Choices], states: int) -> NDArray[np.bool_]:
    """By transition, cell and state."""
    kinds: dict[int, int] = {}
    numbers = [[kinds.setdefault(mask, len(kinds)) for mask in cells] for cells in choices]
    table = np.array([[mask >> state & 1 for state in range(states)] for mask in kinds], bool)
    return table.take(np.array(numbers), axis=0)


def _as_bits(flags: NDArray[np.bool_] | np.bool_) -> int:
    return int.from_bytes(np.packbits(flags, bitorder="little").tobytes(), "little")


def _up_to_first(bits: int, certain: int) -> int:
    """Transitions after one that is certain to match do not matter."""
    sure = bits & certain
    return bits & (sure ^ sure - 1) if sure else bits


def merge_levels(levels: list[NDArray[np.int32]], results: list[int]) -> NDArray[np.int32]:
    """Return the nodes of all levels, numbered from the last level up, with equal nodes as one."""
    renamed = np.array(results, np.int32)
    merged: list[NDArray[np.int32]] = []
    for level in levels[::-1]:
        nodes, numbers = np.unique(renamed[level], axis=0, return_inverse=True)
        renamed = (numbers.ravel() + sum(map(len, merged))).astype(np.int32)
        merged.append(nodes)
    return np.vstack(merged)
