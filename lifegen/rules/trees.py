"""Rule trees: the next state is found by going down a level for each neighbour."""

from dataclasses import dataclass
from functools import lru_cache

import numpy as np
from numpy.typing import NDArray

from lifegen.base.geometry import Cell
from lifegen.rules.neighbourhoods import Neighbourhood
from lifegen.rules.transitions import States, Transition

_MOST_CASES = 300_000


@dataclass(frozen=True, eq=False)
class Tree(Transition):
    """Each node is a row with an entry for each state: a node, or at the last level a state."""

    nodes: NDArray[np.int32]  # The last is the root.
    order: tuple[Cell, ...]  # the cell that each level looks at
    neighbourhood: Neighbourhood
    states: int

    def apply(self, padded: States) -> States:
        height, width = self.neighbourhood.inside(padded).shape[-2:]
        entries = self.nodes.ravel()
        reached = np.array(len(self.nodes) - 1, np.int32)
        for dx, dy in self.order:
            seen = padded[..., 1 + dy :, 1 + dx :][..., :height, :width]
            reached = entries.take(reached * self.states + seen)
        return np.asarray(reached, np.uint8)


def can_tabulate(transition: Transition) -> bool:
    around = transition.neighbourhood
    if isinstance(transition, Tree) or around.reach > 1:
        return around.reach == 1
    cases: int = transition.states * len(set(transition.stand_ins)) ** around.size
    return cases <= _MOST_CASES


@lru_cache(maxsize=8)
def tabulated(transition: Transition) -> Tree:
    """The same rule as a tree, from what it makes of every 3×3 block."""
    if isinstance(transition, Tree):
        return transition
    around = transition.neighbourhood
    order = (*around.offsets, (0, 0))
    kinds, kind_of = np.unique(transition.stand_ins, return_inverse=True)
    choices = [*around.size * [kinds], np.arange(transition.states, dtype=np.uint8)]
    cases = np.meshgrid(*choices, indexing="ij")
    blocks = np.zeros((cases[0].size, 3, 3), np.uint8)
    for (dx, dy), states in zip(order, cases, strict=True):
        blocks[:, 1 + dy, 1 + dx] = states.ravel()
    entries = transition.apply(blocks).astype(np.int32)
    levels: list[NDArray[np.int32]] = []
    for choice in choices[::-1]:
        nodes, numbers = np.unique(entries.reshape(-1, len(choice)), axis=0, return_inverse=True)
        entries = (numbers + sum(map(len, levels))).astype(np.int32)
        levels.append(nodes[:, kind_of] if levels else nodes)
    return Tree(np.vstack(levels), order, around, transition.states)
