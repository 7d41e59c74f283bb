"""A set of cells as a tree of shared squares, which can be far too large to list.

A node of level n is a square of side 2**n with four quadrants: south-west, south-east,
north-west, north-east. At `LEAF` level each quadrant is an 8×8 bitmap, with the cell (x, y) in bit
8y + x; above it, each is the number of another node. Node 0 is the empty square of any level, and
the root is centred on the origin.
"""

import hashlib
from collections.abc import Iterator
from dataclasses import dataclass
from functools import cached_property
from typing import Any

import numpy as np
from numpy.typing import NDArray

from lifegen.base.geometry import Box, Counts, Ints, Window
from lifegen.life.cells import Cells, check_count, check_reach

LEAF = 4
_EAST = np.array([0, 1, 0, 1])
_NORTH = np.array([0, 0, 1, 1])


@dataclass(frozen=True, eq=False)
class Quadtree:
    """`weights` holds each node's population, which a float keeps exactly up to 2**53."""

    quadrants: Ints
    weights: NDArray[np.float64]
    root: int
    level: int

    @staticmethod
    def of(cells: "Cells | Quadtree") -> "Quadtree":
        """The standard form of a set: equal sets get equal arrays."""
        if isinstance(cells, Quadtree):
            return cells.standard()
        reach = cells.box.reach if cells.box else 0
        level = max(LEAF + 1, reach.bit_length() + 1)
        xs, ys = cells.xs + (1 << level - 1), cells.ys + (1 << level - 1)
        values = np.int64(1) << ((ys & 7) * 8 + (xs & 7))
        xs = xs >> 3
        ys = ys >> 3
        builder = _Builder()
        for _ in range(LEAF, level + 1):
            xs, ys, quadrants = group_in_fours(xs, ys, values)
            values = builder.add_level(quadrants)
        return builder.tree(values).standard()

    def standard(self) -> "Quadtree":
        """A copy with no unused or repeated nodes and the smallest root."""
        return self._rebuilt()._trimmed()

    @cached_property
    def population(self) -> int:
        if self.weights[self.root] < 2**53:
            return int(self.weights[self.root])
        leaves, *higher = self.levels()
        exact = np.zeros(len(self.weights), object)
        exact[leaves] = self.weights[leaves].astype(np.int64).tolist()
        for nodes in higher:
            exact[nodes] = exact[self.quadrants[nodes]].sum(axis=1)
        return int(exact[self.root])

    @cached_property
    def box(self) -> Box | None:
        if not self.root:
            return None
        return Box(*(self._edge(axis, high) for axis in (0, 1) for high in (False, True)))

    @cached_property
    def digest(self) -> str:
        return hashlib.sha256(self.standard().quadrants.astype("<i8").data).hexdigest()

    def levels(self) -> list[Ints]:
        """The nodes in use at each level, from the leaves up."""
        levels = [np.array([self.root] if self.root else [], np.int64)]
        for _ in range(LEAF, self.level):
            below = np.unique(self.quadrants[levels[-1]])
            levels.append(below[below != 0])
        return levels[::-1]

    def listed(self) -> Cells:
        box = self.box or Box(0, 0, 0, 0)
        check_count(self.population)
        check_reach(box.reach)
        return self.within(box)

    def within(self, box: Box) -> Cells:
        columns, rows, _ = self._blocks(Window(box))
        return Cells(columns + box.x0, rows + box.y0)

    def count(self, window: Window) -> Counts:
        """How many cells lie in each block, visiting only nodes that the window can see."""
        grid = window.blank()
        columns, rows, counts = self._blocks(window)
        np.add.at(grid.reshape(-1), rows * grid.shape[1] + columns, counts.astype(grid.dtype))
        return grid

    def states_in(self, window: Window) -> NDArray[np.uint8]:
        return (self.count(window) > 0).view(np.uint8)

    def _blocks(self, window: Window) -> tuple[Ints, Ints, NDArray[Any]]:
        """Column, row and population of occupied blocks; one block may be named many times."""
        box = window.cells
        stop = max(window.shift, LEAF - 1)
        # The root's quadrants meet at the origin, so each also lies in one block of any size.
        level = max(self.level - 1, stop)
        nodes = self.quadrants[self.root]
        blocks = _coarse(box, level)
        if blocks.reach > 2**62:
            return np.empty(0, np.int64), np.empty(0, np.int64), np.empty(0)
        xs, ys, nodes = _seen(_EAST - 1 - blocks.x0, _NORTH - 1 - blocks.y0, nodes, blocks)
        while level > stop:
            level -= 1
            # Positions count from the window's corner, so they stay small however far it is.
            parents, blocks = blocks, _coarse(box, level)
            xs = (2 * xs - (blocks.x0 - 2 * parents.x0))[:, None] + _EAST
            ys = (2 * ys - (blocks.y0 - 2 * parents.y0))[:, None] + _NORTH
            xs, ys, nodes = _seen(xs.ravel(), ys.ravel(), self.quadrants[nodes].ravel(), blocks)
        if window.shift >= LEAF:
            return xs, ys, np.minimum(self.weights[nodes], 1e37)
        return _blocks_of_bitmaps(xs, ys, nodes, window)

    def _edge(self, axis: int, high: bool) -> int:
        """The lowest or highest coordinate of a live cell, following only the outermost nodes."""
        outer = (_NORTH if axis else _EAST) == high
        position = -(1 << self.level - 1)
        nodes = np.array([self.root])
        for level in range(self.level - 1, LEAF - 2, -1):
            quadrants = self.quadrants[nodes]
            reached = bool(quadrants[:, outer].any())
            nodes = np.unique(quadrants[:, outer if reached else ~outer])
            position += (reached == high) << level
        bits = np.flatnonzero(_bits(np.bitwise_or.reduce(nodes, keepdims=True)))
        offsets = bits >> 3 if axis else bits & 7
        return position + int(offsets.max() if high else offsets.min())

    def _rebuilt(self) -> "Quadtree":
        builder = _Builder()
        renamed = np.zeros(len(self.quadrants), np.int64)
        for height, nodes in enumerate(self.levels()):
            quadrants = self.quadrants[nodes]
            renamed[nodes] = builder.add_level(renamed[quadrants] if height else quadrants)
        return builder.tree(renamed[[self.root]])

    def _trimmed(self) -> "Quadtree":
        top = self.quadrants[self.root]
        level = self.level
        while level > LEAF + 1:
            inner = self.quadrants[top, [3, 2, 1, 0]]
            if np.count_nonzero(self.quadrants[top]) > np.count_nonzero(inner):
                break
            top = inner
            level = level - 1
        if level == self.level:
            return self
        quadrants = np.vstack([self.quadrants, top])
        return Quadtree(quadrants, self.weights, len(self.quadrants), level)._rebuilt()


class _Builder:
    """Numbers the distinct nodes of a tree, a level at a time from the leaves up."""

    def __init__(self) -> None:
        self._quadrants = [np.zeros((1, 4), np.int64)]
        self._weights = np.zeros(1)

    def add_level(self, quadrants: Ints) -> Ints:
        """The number that each of these nodes gets."""
        numbers = np.zeros(len(quadrants), np.int64)
        occupied = quadrants.any(axis=1)
        distinct, which = distinct_rows(quadrants[occupied])
        numbers[occupied] = len(self._weights) + which
        if len(self._quadrants) == 1:
            weights = np.bitwise_count(distinct.view(np.uint64)).sum(axis=1, dtype=np.float64)
        else:
            weights = self._weights[distinct].sum(axis=1)
        self._quadrants.append(distinct)
        self._weights = np.concatenate([self._weights, weights])
        return numbers

    def tree(self, top: Ints) -> Quadtree:
        level = LEAF + len(self._quadrants) - 2
        return Quadtree(np.vstack(self._quadrants), self._weights, int(top.sum()), level)


def distinct_rows(rows: Ints) -> tuple[Ints, Ints]:
    """What `np.unique(axis=0, return_inverse=True)` gives, several times faster."""
    order = np.lexsort(rows.T)
    ordered = rows[order]
    fresh = np.ones(len(rows), bool)
    fresh[1:] = (ordered[1:] != ordered[:-1]).any(axis=1)
    which = np.empty(len(rows), np.int64)
    which[order] = np.cumsum(fresh) - 1
    return ordered[fresh], which


def group_in_fours(xs: Ints, ys: Ints, values: Ints) -> tuple[Ints, Ints, Ints]:
    """The squares twice the size that these squares fall in, and their quadrants."""
    parents, which = distinct_rows(np.stack([xs >> 1, ys >> 1], axis=1))
    quadrants = np.zeros((len(parents), 4), np.int64)
    np.add.at(quadrants.reshape(-1), which * 4 + (ys & 1) * 2 + (xs & 1), values)
    return parents[:, 0], parents[:, 1], quadrants


def _coarse(box: Box, shift: int) -> Box:
    return Box(*(edge >> shift for edge in box))


def _seen(xs: Ints, ys: Ints, nodes: Ints, blocks: Box) -> tuple[Ints, Ints, Ints]:
    seen = (nodes != 0) & (xs >= 0) & (xs < blocks.width) & (ys >= 0) & (ys < blocks.height)
    return xs[seen], ys[seen], nodes[seen]


def _bits(bitmaps: Ints) -> NDArray[np.bool_]:
    return np.unpackbits(bitmaps.astype("<i8").view(np.uint8), bitorder="little").view(bool)


def _blocks_of_bitmaps(
    xs: Ints, ys: Ints, bitmaps: Ints, window: Window
) -> tuple[Ints, Ints, Ints]:
    """Split 8×8 bitmaps into the window's blocks, which are no larger."""
    box = window.cells
    shift = window.shift
    which, dxs, dys, counts = map(np.concatenate, zip(*_pieces(bitmaps, shift), strict=True))
    columns = (xs[which] * 8 + dxs - box.x0 % 8) >> shift
    rows = (ys[which] * 8 + dys - box.y0 % 8) >> shift
    return _seen(columns, rows, counts, window.blocks)


def _pieces(bitmaps: Ints, shift: int) -> Iterator[tuple[Ints, Ints, Ints, Ints]]:
    if not shift:
        bits = np.flatnonzero(_bits(bitmaps))
        yield bits >> 6, bits & 7, bits >> 3 & 7, np.ones(len(bits), np.int64)
        return
    side = 1 << shift
    corner = sum(((1 << side) - 1) << 8 * row for row in range(side))
    for dy, dx in np.ndindex(8 // side, 8 // side):
        counts = np.bitwise_count(bitmaps.view(np.uint64) & (corner << side * (8 * dy + dx)))
        which = np.flatnonzero(counts)
        offsets = np.full(len(which), side)
        yield which, offsets * dx, offsets * dy, counts[which].astype(np.int64)
