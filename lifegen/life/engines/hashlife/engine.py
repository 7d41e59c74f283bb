"""HashLife: remembers the future of every square it meets, so regular patterns leap ahead."""

import math
import time
from typing import Any

import numpy as np
from numpy.typing import NDArray

from lifegen.base.geometry import Ints
from lifegen.life.colony import Body
from lifegen.life.engines import Outgrown
from lifegen.life.engines.bitwise import scratch_for
from lifegen.life.engines.circuits import program_for
from lifegen.life.engines.hashlife import kernels as kernels
from lifegen.life.quadtree import LEAF, Quadtree
from lifegen.rules.rule import Rule

_BYTES_PER_NODE = 90  # itself, its weight, its slots, and the collector's notes
_LEVELS = 512
_INDEX_STINT = 2_000_000


class HashLifeEngine:
    """Owns the node store: grows it up to the allowance, then collects its garbage."""

    deadline = math.inf

    def __init__(self, body: Body, rule: Rule, memory: int) -> None:
        tree = Quadtree.of(body)
        self._program = tuple(program_for(rule.transition))
        self._root = tree.root
        self._level = tree.level
        self._most_nodes = min(memory // _BYTES_PER_NODE, 2**31 - 1)
        self._states = np.zeros(1, kernels.STATE)
        self._state = self._states[0]
        self._stack = np.zeros((_LEVELS, kernels.FRAME), np.int64)
        self._scratch = scratch_for(1, np.uint32)[0]
        self._jumps: dict[int, int] = {}
        self._load(tree)

    def _load(self, tree: Quadtree) -> None:
        count = self._state["nodes"] = len(tree.quadrants)
        if count > 0.9 * self._most_nodes - 2 * _LEVELS:
            raise Outgrown
        self._nodes = np.zeros(count, kernels.NODE)
        self._quadrants[:] = tree.quadrants
        self._nodes["full"] = self._nodes["jump"] = kernels.UNKNOWN
        for height, nodes in enumerate(tree.levels()):
            self._nodes["level"][nodes] = LEAF + height
        self._resize(max(2**16, 2 * count))

    @property
    def _quadrants(self) -> Ints:
        return self._nodes.view(np.int64).reshape(len(self._nodes), -1)[:, :4]

    def advance(self, generations: int) -> int:
        if self._root:
            self._pad_for(generations)
            future = self._jump(generations)
            if future is None:
                return 0
            self._root = future
            self._level -= 1
            self._trim()
        return generations

    def census(self, generations: int) -> Ints:
        return np.array([min(self.view.population, 2**62)] if self.advance(1) else [], np.int64)

    def _pad_for(self, generations: int) -> None:
        """Surround the colony with so much space that it cannot leave the root's centre."""
        self._reserve()
        level = max(self._level + 2, generations.bit_length() + 3)
        while self._level < level:
            sw, se, nw, ne = self._quadrants[self._root].tolist()
            corners = (0, 0, 0, sw), (0, 0, se, 0), (0, nw, 0, 0), (ne, 0, 0, 0)
            padded = [self._join(self._level, *corner) for corner in corners]
            self._level += 1
            self._root = self._join(self._level, *padded)

    def _trim(self) -> None:
        self._reserve()
        while self._level > LEAF + 1:
            children = self._quadrants[self._quadrants[self._root]]
            inner = children[[0, 1, 2, 3], [3, 2, 1, 0]]
            if np.count_nonzero(children) > np.count_nonzero(inner):
                return
            self._level -= 1
            self._root = self._join(self._level, *inner.tolist())

    def _join(self, level: int, *quadrants: int) -> int:
        return int(kernels.join(self._states, self._nodes, self._slots, level, quadrants))

    def _jump(self, generations: int) -> int | None:
        """The root's centre that much later, unless the deadline comes first."""
        bits = np.array([generations >> bit & 1 for bit in range(self._level)])
        self._state["jump"] = self._jumps.setdefault(generations, len(self._jumps))
        self._state["lowest_bit"] = bits.argmax()
        self._state["level"] = self._state["top"] = self._level
        kernels.enter(self._nodes, self._stack[self._level], self._root, kernels.PARTIAL)
        while True:
            store = self._states, self._nodes, self._slots
            status, future = kernels.run(*store, self._stack, bits, self._program, self._scratch)
            if status == kernels.FINISHED or time.perf_counter() > self.deadline:
                self._stack[: self._level + 1] = 0
                return future if status == kernels.FINISHED else None
            if status == kernels.NO_ROOM:
                del store  # The old arrays must not outlive their replacement.
                self._make_room()

    def _reserve(self) -> None:
        if self._state["nodes"] + 5 * _LEVELS > len(self._nodes):
            self._make_room()

    def _make_room(self) -> None:
        if len(self._nodes) < self._most_nodes:
            self._resize(16 * len(self._nodes))  # Nodes take no memory until they are used.
            return
        kept = self._reachable(with_futures=True)
        if np.count_nonzero(kept) > 0.6 * len(self._nodes):
            kept = self._reachable(with_futures=False)
        if np.count_nonzero(kept) > 0.9 * len(self._nodes) - 5 * _LEVELS:
            raise Outgrown
        self._keep(kept)

    def _reachable(self, with_futures: bool) -> NDArray[np.bool_]:
        roots = np.unique(np.append(self._stack[:, : kernels.NODE_AT + 1], self._root))
        kept = np.zeros(self._state["nodes"], bool)
        pending = np.empty(len(kept), np.int32)
        kept[roots] = True
        pending[: len(roots)] = roots
        kernels.mark(self._nodes, kept, pending, len(roots), with_futures)
        return kept

    def _keep(self, kept: NDArray[np.bool_]) -> None:
        renamed: NDArray[Any] = np.cumsum(kept, dtype=np.int32)
        renamed -= 1
        kernels.compact(self._nodes, kept, renamed)
        squares = self._stack[:, : kernels.NODE_AT + 1]
        squares[:] = renamed[squares]
        self._root = int(renamed[self._root])
        self._state["nodes"] = renamed[-1] + 1
        self._resize(len(self._nodes))

    def _resize(self, capacity: int) -> None:
        capacity = min(capacity, self._most_nodes)
        count = int(self._state["nodes"])
        self._slots = np.empty(0, np.int64)
        self._weights = np.zeros(capacity)
        if capacity != len(self._nodes):
            nodes = np.zeros(capacity, kernels.NODE)
            nodes.view(np.uint8)[: self._nodes.nbytes] = self._nodes.view(np.uint8)
            self._nodes = nodes
        self._slots = np.zeros(1 << (capacity * 3 // 2).bit_length(), np.int64)
        for first in range(1, count, _INDEX_STINT):
            kernels.index(self._nodes, self._slots, first, min(count, first + _INDEX_STINT))

    @property
    def view(self) -> Quadtree:
        """A view of the store, good until the next step."""
        kernels.weigh(self._nodes, self._weights, self._root, np.empty(_LEVELS, np.int64))
        return Quadtree(self._quadrants, self._weights, self._root, self._level)

    def snapshot(self) -> Quadtree:
        return self.view.standard()
