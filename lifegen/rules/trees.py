"""Defines `Tree`, a transition that finds a cell's next state by walking down a decision tree.

Each level of the tree tests the state of one cell of the 3×3 block. Every rule file becomes a tree.
`tabulate` turns other transitions into trees too, so that one compiled kernel can run them all.
"""

from dataclasses import dataclass
from functools import lru_cache

import numpy as np
from numpy.typing import NDArray

from lifegen.base.geometry import Cell
from lifegen.rules.neighbourhoods import Neighbourhood
from lifegen.rules.transitions import States, Transition

_MOST_BLOCKS_TO_TRY = 300_000


@dataclass(frozen=True, eq=False)
class Tree(Transition):
    """Runs a rule that is given as a decision tree, like Golly's rule trees.

    Each node is a row of `nodes`, with an entry for each state that the tested cell may be in. The
    entry is the number of the next node, or at the last level the cell's next state.
    """

    nodes: NDArray[np.int32]  # The last is the root.
    order: tuple[Cell, ...]  # the offset of the cell that each level tests, root first
    neighbourhood: Neighbourhood
    states: int

    def apply(self, padded: States) -> States:
        height, width = self.neighbourhood.strip_border(padded).shape[-2:]
        entries = self.nodes.ravel()
        reached = np.array(len(self.nodes) - 1, np.int32)  # Every cell starts at the root.
        for dx, dy in self.order:
            tested = padded[..., 1 + dy :, 1 + dx :][..., :height, :width]
            reached = entries.take(reached * self.states + tested)
        return np.asarray(reached, np.uint8)


def can_tabulate(transition: Transition) -> bool:
    """Return whether a transition is a tree, or has few enough cases for `tabulate` to try."""
    neighbourhood = transition.neighbourhood
    if neighbourhood.reach > 1:
        return False
    if isinstance(transition, Tree):
        return True
    neighbour_states = len(set(transition.states_as_neighbours))
    block_count: int = transition.states * neighbour_states**neighbourhood.size
    return block_count <= _MOST_BLOCKS_TO_TRY


@lru_cache(maxsize=8)
def tabulate(transition: Transition) -> Tree:
    """Return the same rule as a tree, by applying it to every 3×3 block that it can tell apart."""
    if isinstance(transition, Tree):
        return transition
    neighbourhood = transition.neighbourhood
    order = (*neighbourhood.offsets, (0, 0))
    # Of the states that have the same effect as a neighbour, only one is tried.
    neighbour_states, column_of_state = np.unique(
        transition.states_as_neighbours, return_inverse=True
    )
    centre_states = np.arange(transition.states, dtype=np.uint8)
    states_by_level = [*neighbourhood.size * [neighbour_states], centre_states]
    entries = transition.apply(_make_all_blocks(order, states_by_level)).astype(np.int32)
    # From the last level up, each distinct row of entries is a node, which the level above lists.
    levels: list[NDArray[np.int32]] = []
    for states in reversed(states_by_level):
        nodes, numbers = np.unique(entries.reshape(-1, len(states)), axis=0, return_inverse=True)
        nodes_so_far = sum(map(len, levels))
        entries = (numbers + nodes_so_far).astype(np.int32)
        tests_neighbour = bool(levels)
        levels.append(nodes[:, column_of_state] if tests_neighbour else nodes)
    return Tree(np.vstack(levels), order, neighbourhood, transition.states)


def _make_all_blocks(order: tuple[Cell, ...], states_by_cell: list[States]) -> States:
    """Return a 3×3 block for each combination of states. The last cell varies fastest."""
    combinations = np.meshgrid(*states_by_cell, indexing="ij")
    blocks = np.zeros((combinations[0].size, 3, 3), np.uint8)
    for (dx, dy), states in zip(order, combinations, strict=True):
        blocks[:, 1 + dy, 1 + dx] = states.ravel()
    return blocks
