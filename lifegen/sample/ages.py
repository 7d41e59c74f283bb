"""Works out how long ago each cell in view last changed, which gives both ages and trails."""

from collections.abc import Iterable
from typing import NamedTuple, TypeAlias

import numpy as np
from numpy.typing import NDArray

from lifegen.base.geometry import Box, Counts, Window
from lifegen.plan.sources.base import Snapshot

Ages: TypeAlias = NDArray[np.uint8]  # generations since a change, up to the tracker's depth


class _WatchedWindow(NamedTuple):
    """Holds the latest grids of one window."""

    window: Window
    counts: Counts
    compared: Counts  # the grid in which a change shows: the states, or else the counts
    ages: Ages


class AgeTracker:
    """Compares each generation with the one before, in the windows that coming frames will show.

    It needs only a snapshot's grids, so no engine has to keep a history. Zoomed out it compares
    blocks, and a block has changed if its count has. Ages stop growing at `depth`.
    """

    def __init__(self, depth: int) -> None:
        self.depth = depth
        self.forget()

    def forget(self) -> None:
        self.generation = -1  # the last one observed
        self._watched: list[_WatchedWindow] = []

    def observe(self, snapshot: Snapshot, generation: int, windows: Iterable[Window]) -> None:
        """Update the ages in these windows, by comparing a generation with the one before it.

        Where there is nothing to compare with, because a generation was skipped or the place was
        not being watched, cells get the greatest age.
        """
        if generation != self.generation + 1:
            self.forget()
        self.generation = generation
        self._watched = [self._watch(snapshot, window) for window in _merge_windows(windows)]

    def _watch(self, snapshot: Snapshot, window: Window) -> _WatchedWindow:
        counts = snapshot.count(window)
        is_zoomed_out = window.shift > 0  # Then only the counts are compared.
        states = None if is_zoomed_out else snapshot.states(window)
        compared = counts if states is None else states
        ages = np.full(counts.shape, self.depth, np.uint8)
        if self.generation == 0:
            ages[counts > 0] = 0
        for old in self._watched:
            if shared := _overlap(window, old.window):
                here = _slices_of(window, shared)
                there = _slices_of(old.window, shared)
                is_unchanged = compared[here] == old.compared[there]
                # Multiplying by False resets an age to 0, and is faster than `np.where`.
                new_ages = (old.ages[there] + 1) * is_unchanged
                np.minimum(ages[here], new_ages, out=ages[here])
        return _WatchedWindow(window, counts, compared, ages)

    def recall(self, window: Window) -> tuple[Counts, Ages]:
        """Return the counts and the ages in a window that was among those last observed."""
        whole = next(w for w in self._watched if _overlap(w.window, window) == window.blocks)
        part = _slices_of(whole.window, window.blocks)
        return whole.counts[part], whole.ages[part]


def _merge_windows(windows: Iterable[Window]) -> list[Window]:
    """Join windows that lie close together, as a moving camera's mostly do."""
    merged: list[Window] = []
    for window in dict.fromkeys(windows):
        if merged and merged[-1].shift == window.shift:
            both = merged[-1].blocks.union(window.blocks)
            if both.width * both.height <= 3 * window.blocks.width * window.blocks.height:
                merged[-1] = window._replace(blocks=both)
                continue
        merged.append(window)
    return merged


def _overlap(first: Window, second: Window) -> Box | None:
    """Return the blocks that two windows share. Windows with blocks of other sizes share none."""
    a, b = first.blocks, second.blocks
    shared = Box(max(a.x0, b.x0), min(a.x1, b.x1), max(a.y0, b.y0), min(a.y1, b.y1))
    return shared if first.shift == second.shift and min(shared.width, shared.height) > 0 else None


def _slices_of(window: Window, blocks: Box) -> tuple[slice, slice]:
    """Return the rows and columns of a window's grids that hold some of its blocks."""
    x0, x1, y0, y1 = blocks.moved(-window.blocks.x0, -window.blocks.y0)
    return slice(y0, y1 + 1), slice(x0, x1 + 1)
