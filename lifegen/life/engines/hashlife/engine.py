"""Defines `HashLifeEngine`, which lets regular patterns skip vast numbers of generations.

HashLife keeps the colony as a quadtree of shared squares, called nodes, and remembers the *future*
of each: what its centre becomes some generations later. `kernels.py` computes the futures and
describes the arrays. This module sizes the root for each jump, and manages the memory.
"""

import math
import time
from typing import Any

import numpy as np
from numpy.typing import NDArray

from lifegen.base.geometry import Ints
from lifegen.life.colony import Body
from lifegen.life.engines import OutgrownError
from lifegen.life.engines.bitwise import make_scratch
from lifegen.life.engines.circuits import make_program
from lifegen.life.engines.hashlife import kernels
from lifegen.life.quadtree import LEAF_LEVEL, Quadtree
from lifegen.rules.rule import Rule

_BYTES_PER_NODE = 90  # with its population, its slots, and what garbage collection needs
_MOST_LEVELS = 512
_SPARE_NODES = 5 * _MOST_LEVELS  # enough to pad the root, which adds five nodes a level
_NODES_TO_INDEX_AT_ONCE = 2_000_000  # so that Ctrl-C can get through
_LEAST_CAPACITY = 2**16  # nodes
# The greatest shares of the store that may be in use after garbage collection:
_FULLEST_WITH_FUTURES = 0.6
_FULLEST = 0.9


class HashLifeEngine:
    """Implements `Engine` by owning the store of nodes.

    The store grows up to the memory allowance. After that, its garbage is collected when it fills.
    """

    deadline = math.inf

    def __init__(self, body: Body, rule: Rule, memory: int) -> None:
        tree = Quadtree.of(body)
        self._program = tuple(make_program(rule.transition))
        self._root = tree.root
        self._level = tree.level
        self._most_nodes = min(memory // _BYTES_PER_NODE, 2**31 - 1)
        self._states = np.zeros(1, kernels.STATE)
        self._state = self._states[0]
        self._stack = np.zeros((_MOST_LEVELS, kernels.FRAME_LENGTH), np.int64)
        self._scratch = make_scratch(1, np.uint32)[0]
        self._jump_ids: dict[int, int] = {}  # by length, which may be too large for a kernel
        self._load(tree)

    def _load(self, tree: Quadtree) -> None:
        count = self._state["node_count"] = len(tree.quadrants)
        if count > _FULLEST * self._most_nodes - 2 * _MOST_LEVELS:
            raise OutgrownError
        self._nodes = np.zeros(count, kernels.NODE)
        self._quadrants[:] = tree.quadrants
        self._nodes["full"] = self._nodes["jump"] = kernels.UNKNOWN
        for height, nodes in enumerate(tree.list_levels()):
            self._nodes["level"][nodes] = LEAF_LEVEL + height
        self._resize(max(_LEAST_CAPACITY, 2 * count))

    @property
    def _quadrants(self) -> Ints:
        """A writable view of each node's four quadrants, in the form that `Quadtree` uses."""
        return self._nodes.view(np.int64).reshape(len(self._nodes), -1)[:, :4]

    def advance(self, generations: int) -> int:
        if self._root:
            self._pad_for(generations)
            future = self._compute_future(generations)
            if future is None:
                return 0
            self._root = future
            self._level -= 1
            self._trim()
        return generations

    def advance_and_count(self, generations: int) -> Ints:
        if not self.advance(1):
            return np.empty(0, np.int64)
        return np.array([min(self.view.population, 2**62)], np.int64)

    def _pad_for(self, generations: int) -> None:
        """Surround the colony with so much space that it cannot leave the root's centre."""
        self._ensure_spare_nodes()
        level = max(self._level + 2, generations.bit_length() + 3)
        while self._level < level:
            sw, se, nw, ne = self._quadrants[self._root].tolist()
            corners = (0, 0, 0, sw), (0, 0, se, 0), (0, nw, 0, 0), (ne, 0, 0, 0)
            padded = [self._join(self._level, *corner) for corner in corners]
            self._level += 1
            self._root = self._join(self._level, *padded)

    def _trim(self) -> None:
        """Replace the root with its centre for as long as that holds all the cells."""
        self._ensure_spare_nodes()
        while self._level > LEAF_LEVEL + 1:
            grandchildren = self._quadrants[self._quadrants[self._root]]
            inner = grandchildren[[0, 1, 2, 3], [3, 2, 1, 0]]  # the four that meet at the centre
            if np.count_nonzero(grandchildren) > np.count_nonzero(inner):
                return
            self._level -= 1
            self._root = self._join(self._level, *inner.tolist())

    def _join(self, level: int, *quadrants: int) -> int:
        """Return the number of the node with these quadrants, and add it if it is new."""
        return int(kernels.join(self._states, self._nodes, self._slots, level, quadrants))

    def _compute_future(self, generations: int) -> int | None:
        """Return the root's centre this much later, or None if the deadline comes first."""
        bits = np.array([(generations >> bit) & 1 for bit in range(self._level)])
        self._state["jump"] = self._jump_ids.setdefault(generations, len(self._jump_ids))
        self._state["lowest_bit"] = bits.argmax()
        self._state["level"] = self._state["root_level"] = self._level
        kernels.start_frame(self._nodes, self._stack[self._level], self._root, kernels.PARTIAL)
        while True:
            store = self._states, self._nodes, self._slots
            status, future = kernels.run(*store, self._stack, bits, self._program, self._scratch)
            if status == kernels.FINISHED or time.perf_counter() > self.deadline:
                self._stack[: self._level + 1] = 0
                return future if status == kernels.FINISHED else None
            if status == kernels.NO_ROOM:
                del store  # The old arrays must not outlive their replacement.
                self._make_room()

    def _ensure_spare_nodes(self) -> None:
        if self._state["node_count"] + _SPARE_NODES > len(self._nodes):
            self._make_room()

    def _make_room(self) -> None:
        """Grow the store if that is allowed, or else collect its garbage.

        Remembered futures are kept too, unless that would free too little.
        """
        if len(self._nodes) < self._most_nodes:
            self._resize(16 * len(self._nodes))  # Nodes take no memory until they are used.
            return
        is_kept = self._find_reachable(with_futures=True)
        if np.count_nonzero(is_kept) > _FULLEST_WITH_FUTURES * len(self._nodes):
            is_kept = self._find_reachable(with_futures=False)
        if np.count_nonzero(is_kept) > _FULLEST * len(self._nodes) - _SPARE_NODES:
            raise OutgrownError
        self._keep_only(is_kept)

    def _find_reachable(self, with_futures: bool) -> NDArray[np.bool_]:
        """Return, for each node, whether the root or the jump in progress leads to it."""
        roots = np.unique(np.append(self._stack[:, : kernels.FRAME_NODE + 1], self._root))
        is_kept = np.zeros(self._state["node_count"], bool)
        pending = np.empty(len(is_kept), np.int32)
        is_kept[roots] = True
        pending[: len(roots)] = roots
        kernels.mark_reachable(self._nodes, is_kept, pending, len(roots), with_futures)
        return is_kept

    def _keep_only(self, is_kept: NDArray[np.bool_]) -> None:
        """Drop all other nodes, and renumber these wherever they are referred to."""
        new_numbers: NDArray[Any] = np.cumsum(is_kept, dtype=np.int32)
        new_numbers -= 1
        kernels.compact_nodes(self._nodes, is_kept, new_numbers)
        nodes_on_stack = self._stack[:, : kernels.FRAME_NODE + 1]
        nodes_on_stack[:] = new_numbers[nodes_on_stack]
        self._root = int(new_numbers[self._root])
        self._state["node_count"] = new_numbers[-1] + 1
        self._resize(len(self._nodes))

    def _resize(self, capacity: int) -> None:
        """Give the store room for this many nodes, within the allowance, and rebuild its index."""
        capacity = min(capacity, self._most_nodes)
        count = int(self._state["node_count"])
        self._slots = np.empty(0, np.int64)  # This frees the old table first.
        self._populations = np.zeros(capacity)
        if capacity != len(self._nodes):
            nodes = np.zeros(capacity, kernels.NODE)
            nodes.view(np.uint8)[: self._nodes.nbytes] = self._nodes.view(np.uint8)
            self._nodes = nodes
        self._slots = np.zeros(1 << (capacity * 3 // 2).bit_length(), np.int64)
        for first in range(1, count, _NODES_TO_INDEX_AT_ONCE):
            kernels.index_nodes(
                self._nodes, self._slots, first, min(count, first + _NODES_TO_INDEX_AT_ONCE)
            )

    @property
    def view(self) -> Quadtree:
        """A tree that shares the store's arrays, and so is valid only until the next step."""
        kernels.count_populations(
            self._nodes, self._populations, self._root, np.empty(_MOST_LEVELS, np.int64)
        )
        return Quadtree(self._quadrants, self._populations, self._root, self._level)

    def snapshot(self) -> Quadtree:
        return self.view.to_canonical()
