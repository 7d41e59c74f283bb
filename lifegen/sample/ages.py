"""How long ago each cell in view last changed, which gives both ages and trails."""

from collections.abc import Iterable
from typing import NamedTuple, TypeAlias

import numpy as np
from numpy.typing import NDArray

from lifegen.base.geometry import Box, Counts, Window
from lifegen.life.universe import Universe

Ages: TypeAlias = NDArray[np.uint8]


class _Watched(NamedTuple):
    window: Window
    counts: Counts
    states: Counts  # whatever shows a change
    since: Ages


class Watcher:
    """Watches the windows that coming frames will show, a generation at a time.

    It needs only the engine's counts, so it is the same for every engine. Zoomed out, it watches
    blocks: one has changed if its count has.
    """

    def __init__(self, depth: int) -> None:
        self.depth = depth
        self.forget()

    def forget(self) -> None:
        self.generation = -1
        self._watched: list[_Watched] = []

    def observe(self, universe: Universe, generation: int, windows: Iterable[Window]) -> None:
        if generation != self.generation + 1:
            self.forget()
        self.generation = generation
        self._watched = [self._look(universe, window) for window in _merged(windows)]

    def _look(self, universe: Universe, window: Window) -> _Watched:
        counts = universe.count(window)
        has_states = universe.rule.transition.states > 2 and not window.shift
        states = universe.states_in(window) if has_states else counts
        since = np.full(counts.shape, self.depth, np.uint8)
        if self.generation == 0:
            since[counts > 0] = 0
        for old in self._watched:
            if shared := _overlap(window, old.window):
                new_part = _part(window, shared)
                old_part = _part(old.window, shared)
                aged = (old.since[old_part] + 1) * (states[new_part] == old.states[old_part])
                np.minimum(since[new_part], aged, out=since[new_part])
        return _Watched(window, counts, states, since)

    def recall(self, window: Window) -> tuple[Counts, Ages]:
        whole = next(w for w in self._watched if _overlap(w.window, window) == window.blocks)
        part = _part(whole.window, window.blocks)
        return whole.counts[part], whole.since[part]


def _merged(windows: Iterable[Window]) -> list[Window]:
    """Join windows that lie close together, as a moving camera's mostly do."""
    merged: list[Window] = []
    for window in dict.fromkeys(windows):
        if merged and merged[-1].shift == window.shift:
            both = merged[-1].blocks.union(window.blocks)
            if both.width * both.height <= 3 * window.blocks.width * window.blocks.height:
                merged[-1] = Window(both, window.shift)
                continue
        merged.append(window)
    return merged


def _overlap(first: Window, second: Window) -> Box | None:
    a, b = first.blocks, second.blocks
    shared = Box(max(a.x0, b.x0), min(a.x1, b.x1), max(a.y0, b.y0), min(a.y1, b.y1))
    return shared if first.shift == second.shift and min(shared.width, shared.height) > 0 else None


def _part(window: Window, blocks: Box) -> tuple[slice, slice]:
    x0, x1, y0, y1 = blocks.moved(-window.blocks.x0, -window.blocks.y0)
    return slice(y0, y1 + 1), slice(x0, x1 + 1)
