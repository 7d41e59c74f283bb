"""Defines `CompiledStateEngine`, the fast engine for tiles with a byte for each cell.

It prepares the arguments that `kernels.py` describes, and shares the tiles among threads.
"""

import math
from collections.abc import Callable
from concurrent.futures import ThreadPoolExecutor
from functools import cached_property
from typing import Any, NamedTuple

import numpy as np

from lifegen.life.cells import Cells
from lifegen.life.engines.bitwise import THREADS
from lifegen.life.engines.states import kernels
from lifegen.life.engines.states.engine import StateEngine, Tiles, WakeFlags
from lifegen.rules.rule import Rule
from lifegen.rules.transitions import CountingTransition, Transition
from lifegen.rules.trees import tabulate

_CELLS_FOR_A_THREAD = 400_000  # Fewer are stepped sooner than another thread wakes up.
_CELLS_AT_ONCE = 50_000_000  # in one call to a kernel, so that Ctrl-C can get through


class _CompiledRule(NamedTuple):
    """Holds a kernel, and a rule in the form that the kernel takes."""

    kernel: Callable[..., None]
    rule: tuple[Any, ...]
    scratch_type: np.dtype[Any]  # holds any of its sums, or of its tree's nodes


class _Workspace(NamedTuple):
    """Holds the arrays that one thread works in."""

    buffers: tuple[Any, ...]
    scratch: Any


class CompiledStateEngine(StateEngine):
    """Replaces the NumPy step of `StateEngine` with a kernel that runs on several threads."""

    STINT_WORK = 100_000_000

    def __init__(self, cells: Cells, rule: Rule, memory: int) -> None:
        super().__init__(cells, rule, memory)
        self._rules = {
            is_inverted: _compile_rule(rule.transition.for_phase(is_inverted))
            for is_inverted in (False, True)
        }
        self._border_words = math.ceil(self._reach / kernels.CELLS_PER_WORD)
        self._workspaces: list[_Workspace] = []  # one for each thread

    def _step_tiles(self, tiles: Tiles) -> WakeFlags:
        view = self.view
        flags = np.empty((len(tiles), 9), bool)
        words = view.grids.reshape(2, len(view.positions), -1).view(np.uint64)
        now = words[view.parity]
        later = words[1 - view.parity]
        shape = view.side, self._reach, view.side // kernels.CELLS_PER_WORD, self._border_words
        links = view.links[tiles]
        limits = self._find_grid_limits(tiles)
        kernel, rule, _ = self._rules[self._is_inverted]

        def step(part: slice, workspace: _Workspace) -> None:
            batch = now, later, shape, links[part], limits[part], flags[part]
            kernel(batch, workspace.buffers, rule, workspace.scratch)

        threads, share = self._divide_work(len(tiles))
        while len(self._workspaces) < threads:
            self._workspaces.append(self._make_workspace())
        for first in range(0, len(tiles), share * threads):
            starts = range(first, first + share * threads, share)
            own, *others = (slice(start, start + share) for start in starts)
            helpers = self._threads.map(step, others, self._workspaces[1:]) if others else ()
            step(own, self._workspaces[0])
            list(helpers)  # This waits for them, and raises any error of theirs.
        return flags

    def _divide_work(self, tile_count: int) -> tuple[int, int]:
        """Return how many threads to use, and how many tiles each should take at a time."""
        passes = 1 if self._transition.neighbourhood.is_square else self._reach
        tile_cost = self.view.side**2 * passes
        threads = max(1, min(THREADS, tile_count, tile_count * tile_cost // _CELLS_FOR_A_THREAD))
        share = max(1, min(math.ceil(tile_count / threads), _CELLS_AT_ONCE // tile_cost))
        return threads, share

    def _make_workspace(self) -> _Workspace:
        side = self.view.side
        stride = side + 2 * self._border_words * kernels.CELLS_PER_WORD
        size = (side + 2 * self._reach) * stride
        padded, new = np.zeros((2, size), np.uint8)
        buffers = padded, padded.view(np.uint64), new, new.view(np.uint64)
        return _Workspace(buffers, np.zeros((3, size + 64), self._rules[False].scratch_type))

    @cached_property
    def _threads(self) -> ThreadPoolExecutor:
        return ThreadPoolExecutor(THREADS - 1)


def _compile_rule(transition: Transition) -> _CompiledRule:
    """Choose the kernel for a transition, and convert the transition for it."""
    if not isinstance(transition, CountingTransition):
        tree = tabulate(transition)
        rule = tree.nodes.ravel().view(np.uint32), np.array(tree.order), np.uint32(tree.states)
        return _CompiledRule(kernels.step_tree, rule, np.dtype(np.uint32))
    neighbourhood = transition.neighbourhood
    sum_type = np.min_scalar_type(neighbourhood.size + 1)
    conditions = []
    for state, spans in [(0, transition.birth), (1, transition.survival)]:
        # The kernel's totals include the cell itself, so they are higher by its state.
        conditions += [(state, span[0] + state, span[-1] + state) for span in spans if span]
    counting_rule = (
        np.array(neighbourhood.spans),
        neighbourhood.is_square,
        np.array(conditions, sum_type).reshape(-1, 3),
        transition.states,
    )
    return _CompiledRule(kernels.step_counting, counting_rule, sum_type)
