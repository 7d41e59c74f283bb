"""The engine for tiles of states, with its step compiled and shared among all cores."""

from collections.abc import Callable
from concurrent.futures import ThreadPoolExecutor
from functools import cached_property
from typing import Any, NamedTuple

import numpy as np

from lifegen.life.cells import Cells
from lifegen.life.engines.bitwise import THREADS
from lifegen.life.engines.states import kernels
from lifegen.life.engines.states.engine import Flags, StateEngine, Tiles
from lifegen.rules.rule import Rule
from lifegen.rules.transitions import Counting, Transition
from lifegen.rules.trees import tabulated

_CELLS_FOR_A_THREAD = 400_000  # Fewer are stepped sooner than another thread wakes up.
_CELLS_AT_ONCE = 50_000_000  # before Ctrl-C gets a turn


class _Method(NamedTuple):
    kernel: Callable[..., None]
    rule: tuple[Any, ...]
    number: np.dtype[Any]  # the type of its sums or nodes


class CompiledStateEngine(StateEngine):
    STINT_WORK = 100_000_000

    def __init__(self, cells: Cells, rule: Rule, memory: int) -> None:
        super().__init__(cells, rule, memory)
        self._methods = [_method(rule.transition.phase(phase)) for phase in (False, True)]
        self._rooms: list[tuple[Any, ...]] = []  # for each thread

    def _step_tiles(self, tiles: Tiles) -> Flags:
        view = self.view
        flags = np.empty((len(tiles), 9), bool)
        words = view.grids.reshape(2, len(view.places), -1).view(np.uint64)
        shape = view.side, self._reach, view.side // 8, -(-self._reach // 8)
        common = words[view.parity], words[1 - view.parity], shape
        links = view.links[tiles]
        inside = self._inside(tiles)
        kernel, rule, _ = self._methods[self._is_inverted]

        def step(part: slice, room: tuple[Any, ...]) -> None:
            kernel((*common, links[part], inside[part], flags[part]), room[0], rule, room[1])

        cost = view.side**2 * (1 if self._transition.neighbourhood.is_square else self._reach)
        threads = max(1, min(THREADS, len(tiles), len(tiles) * cost // _CELLS_FOR_A_THREAD))
        share = max(1, min(-(-len(tiles) // threads), _CELLS_AT_ONCE // cost))
        while len(self._rooms) < threads:
            self._rooms.append(self._room())
        for first in range(0, len(tiles), share * threads):
            own, *others = (
                np.s_[first + n * share : first + (n + 1) * share] for n in range(threads)
            )
            helpers = self._threads.map(step, others, self._rooms[1:]) if others else ()
            step(own, self._rooms[0])
            list(helpers)
        return flags

    def _room(self) -> tuple[Any, ...]:
        side = self.view.side
        size = (side + 2 * self._reach) * (side + 16 * -(-self._reach // 8))
        padded, new = np.zeros((2, size), np.uint8)
        buffers = padded, padded.view(np.uint64), new, new.view(np.uint64)
        return buffers, np.zeros((3, size + 64), self._methods[0].number)

    @cached_property
    def _threads(self) -> ThreadPoolExecutor:
        return ThreadPoolExecutor(THREADS - 1)


def _method(transition: Transition) -> _Method:
    if not isinstance(transition, Counting):
        tree = tabulated(transition)
        rule = tree.nodes.ravel().view(np.uint32), np.array(tree.order), np.uint32(tree.states)
        return _Method(kernels.step_tree, rule, np.dtype(np.uint32))
    around = transition.neighbourhood
    number = np.min_scalar_type(around.size + 1)
    # The totals include the cell itself.
    by_state = enumerate([transition.birth, transition.survival])
    conditions = [(n, span[0] + n, span[-1] + n) for n, spans in by_state for span in spans if span]
    shape = np.array(around.spans), around.is_square
    counting = *shape, np.array(conditions, number).reshape(-1, 3), transition.states
    return _Method(kernels.step_counting, counting, number)
