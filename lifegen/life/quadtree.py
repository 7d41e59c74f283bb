"""Defines `Quadtree`, a set of cells as a tree of shared squares, which may be too large to list.

A node of level n is a square of side 2**n with four quadrants: south-west, south-east, north-west,
north-east. At level `LEAF_LEVEL` each quadrant is an 8×8 bitmap, with the cell (x, y) in bit
8y + x. Above that level, each is the number of another node. Node 0 is the empty square of any
level, and the root is centred on the origin.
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

LEAF_LEVEL = 4  # the level of the smallest nodes, which are 16 cells wide
_LARGEST_COUNT = 1e37  # so that a block's count fits in a float32
# For each of the four quadrants, 1 if it is on that side.
_EAST = np.array([0, 1, 0, 1])
_NORTH = np.array([0, 0, 1, 1])


@dataclass(frozen=True, eq=False)
class Quadtree:
    """Holds a tree of two-state cells as arrays that are indexed by node number.

    `quadrants` has a row of four for each node. `populations` has each node's live cells, which a
    float keeps exactly up to 2**53. `root` is a node's number, and `level` is that node's level.
    """

    quadrants: Ints
    populations: NDArray[np.float64]
    root: int
    level: int

    @staticmethod
    def of(cells: "Cells | Quadtree") -> "Quadtree":
        """Return the canonical tree for a set of cells, so that equal sets get equal arrays."""
        if isinstance(cells, Quadtree):
            return cells.to_canonical()
        reach = cells.box.reach if cells.box else 0
        level = max(LEAF_LEVEL + 1, reach.bit_length() + 1)
        half_side = 1 << (level - 1)
        xs = cells.xs + half_side
        ys = cells.ys + half_side
        # Each cell starts as an 8×8 bitmap with one bit set. Grouping adds those together.
        values = np.int64(1) << ((ys & 7) * 8 + (xs & 7))
        xs = xs >> 3
        ys = ys >> 3
        builder = _TreeBuilder()
        for _ in range(LEAF_LEVEL, level + 1):
            xs, ys, quadrants = group_in_fours(xs, ys, values)
            values = builder.add_level(quadrants)
        return builder.build(values).to_canonical()

    def to_canonical(self) -> "Quadtree":
        """Return a copy with no unused or repeated nodes, and with the smallest possible root."""
        return self._rebuild()._trim_root()

    @cached_property
    def population(self) -> int:
        if self.populations[self.root] < 2**53:
            return int(self.populations[self.root])
        # A float is no longer exact, so the sums are done again in Python's integers.
        leaves, *higher = self.list_levels()
        exact = np.zeros(len(self.populations), object)
        exact[leaves] = self.populations[leaves].astype(np.int64).tolist()
        for nodes in higher:
            exact[nodes] = exact[self.quadrants[nodes]].sum(axis=1)
        return int(exact[self.root])

    @cached_property
    def box(self) -> Box | None:
        if not self.root:
            return None
        x0, x1 = self._find_edge(0, is_high=False), self._find_edge(0, is_high=True)
        y0, y1 = self._find_edge(1, is_high=False), self._find_edge(1, is_high=True)
        return Box(x0, x1, y0, y1)

    @cached_property
    def digest(self) -> str:
        """A hash that is the same for any two trees with the same cells."""
        return hashlib.sha256(self.to_canonical().quadrants.astype("<i8").data).hexdigest()

    def list_levels(self) -> list[Ints]:
        """Return the numbers of the nodes in use at each level, from the leaves up."""
        levels = [np.array([self.root] if self.root else [], np.int64)]
        for _ in range(LEAF_LEVEL, self.level):
            below = np.unique(self.quadrants[levels[-1]])
            levels.append(below[below != 0])
        return levels[::-1]

    def to_cells(self) -> Cells:
        """Return all the cells as a list, or raise `InputError` if they are too many or too far."""
        box = self.box or Box(0, 0, 0, 0)
        check_count(self.population)
        check_reach(box.reach)
        return self.within(box)

    def within(self, box: Box) -> Cells:
        columns, rows, _ = self._find_blocks(Window(box))
        return Cells(columns + box.x0, rows + box.y0)

    def count(self, window: Window) -> Counts:
        """Return how many cells lie in each block, visiting only the nodes within the window."""
        grid = window.make_empty_grid()
        columns, rows, counts = self._find_blocks(window)
        np.add.at(grid.reshape(-1), rows * grid.shape[1] + columns, counts.astype(grid.dtype))
        return grid

    def states_in(self, window: Window) -> NDArray[np.uint8]:
        return (self.count(window) > 0).view(np.uint8)

    def _find_blocks(self, window: Window) -> tuple[Ints, Ints, NDArray[Any]]:
        """Return the column, row and population of the window's occupied blocks.

        The tree is descended a level at a time. A block may be listed many times, in parts.
        """
        box = window.cells
        stop = max(window.shift, LEAF_LEVEL - 1)
        # The root's quadrants meet at the origin, so each also lies in one block of any size.
        level = max(self.level - 1, stop)
        nodes = self.quadrants[self.root]
        blocks = box.in_blocks(level)
        if blocks.reach > 2**62:
            return np.empty(0, np.int64), np.empty(0, np.int64), np.empty(0)
        xs, ys, nodes = _keep_visible(_EAST - 1 - blocks.x0, _NORTH - 1 - blocks.y0, nodes, blocks)
        while level > stop:
            level -= 1
            # Positions count from the window's corner, so they stay small however far it is.
            parents, blocks = blocks, box.in_blocks(level)
            xs = (2 * xs - (blocks.x0 - 2 * parents.x0))[:, None] + _EAST
            ys = (2 * ys - (blocks.y0 - 2 * parents.y0))[:, None] + _NORTH
            xs, ys, nodes = _keep_visible(
                xs.ravel(), ys.ravel(), self.quadrants[nodes].ravel(), blocks
            )
        if window.shift >= LEAF_LEVEL:
            return xs, ys, np.minimum(self.populations[nodes], _LARGEST_COUNT)
        return _split_bitmaps(xs, ys, nodes, window)

    def _find_edge(self, axis: int, is_high: bool) -> int:
        """Return the lowest or highest x (axis 0) or y (axis 1), following only outermost nodes."""
        is_outer = (_NORTH if axis else _EAST) == is_high
        position = -(1 << (self.level - 1))
        nodes = np.array([self.root])
        for level in range(self.level - 1, LEAF_LEVEL - 2, -1):
            quadrants = self.quadrants[nodes]
            has_outer_cells = bool(quadrants[:, is_outer].any())
            nodes = np.unique(quadrants[:, is_outer if has_outer_cells else ~is_outer])
            is_in_upper_half = has_outer_cells == is_high
            if is_in_upper_half:
                position += 1 << level
        bits = np.flatnonzero(_unpack_bits(np.bitwise_or.reduce(nodes, keepdims=True)))
        offsets = bits >> 3 if axis else bits & 7
        return position + int(offsets.max() if is_high else offsets.min())

    def _rebuild(self) -> "Quadtree":
        """Return a copy with the nodes in use renumbered in a fixed order, and repeats merged."""
        builder = _TreeBuilder()
        new_numbers = np.zeros(len(self.quadrants), np.int64)
        for height, nodes in enumerate(self.list_levels()):
            quadrants = self.quadrants[nodes]
            new_numbers[nodes] = builder.add_level(new_numbers[quadrants] if height else quadrants)
        return builder.build(new_numbers[[self.root]])

    def _trim_root(self) -> "Quadtree":
        """Return the tree with its root cut down to the smallest centre that holds every cell."""
        top = self.quadrants[self.root]
        level = self.level
        while level > LEAF_LEVEL + 1:
            inner = self.quadrants[top, [3, 2, 1, 0]]  # the four that meet at the centre
            if np.count_nonzero(self.quadrants[top]) > np.count_nonzero(inner):
                break
            top = inner
            level = level - 1
        if level == self.level:
            return self
        quadrants = np.vstack([self.quadrants, top])
        return Quadtree(quadrants, self.populations, len(self.quadrants), level)._rebuild()


class _TreeBuilder:
    """Numbers the distinct nodes of a tree, a level at a time from the leaves up."""

    def __init__(self) -> None:
        self._quadrants = [np.zeros((1, 4), np.int64)]
        self._weights = np.zeros(1)

    def add_level(self, quadrants: Ints) -> Ints:
        """Add the next level's nodes, given their quadrants, and return the number of each."""
        numbers = np.zeros(len(quadrants), np.int64)
        occupied = quadrants.any(axis=1)
        distinct, inverse = find_distinct_rows(quadrants[occupied])
        numbers[occupied] = len(self._weights) + inverse
        if len(self._quadrants) == 1:  # These are leaves.
            populations = np.bitwise_count(distinct.view(np.uint64)).sum(axis=1, dtype=np.float64)
        else:
            populations = self._weights[distinct].sum(axis=1)
        self._quadrants.append(distinct)
        self._weights = np.concatenate([self._weights, populations])
        return numbers

    def build(self, top: Ints) -> Quadtree:
        """Return the tree. `top` holds the root's number, or is empty if there are no cells."""
        level = LEAF_LEVEL + len(self._quadrants) - 2
        return Quadtree(np.vstack(self._quadrants), self._weights, int(top.sum()), level)


def find_distinct_rows(rows: Ints) -> tuple[Ints, Ints]:
    """Return the distinct rows, and for each given row its index among those.

    This does the job of `np.unique(axis=0, return_inverse=True)`, several times faster.
    """
    order = np.lexsort(rows.T)
    ordered = rows[order]
    is_new = np.ones(len(rows), bool)
    is_new[1:] = (ordered[1:] != ordered[:-1]).any(axis=1)
    inverse = np.empty(len(rows), np.int64)
    inverse[order] = np.cumsum(is_new) - 1
    return ordered[is_new], inverse


def group_in_fours(xs: Ints, ys: Ints, values: Ints) -> tuple[Ints, Ints, Ints]:
    """Group squares that hold `values` into squares of twice the side.

    Return the x, the y and the four quadrants of each. Values at the same position are added.
    """
    parents, parent_indices = find_distinct_rows(np.stack([xs >> 1, ys >> 1], axis=1))
    quadrants = np.zeros((len(parents), 4), np.int64)
    np.add.at(quadrants.reshape(-1), parent_indices * 4 + (ys & 1) * 2 + (xs & 1), values)
    return parents[:, 0], parents[:, 1], quadrants


def _keep_visible(xs: Ints, ys: Ints, values: Ints, blocks: Box) -> tuple[Ints, Ints, Ints]:
    """Return the entries that are not 0 and that lie in `blocks`, counting from its corner."""
    is_visible = (values != 0) & (xs >= 0) & (xs < blocks.width) & (ys >= 0) & (ys < blocks.height)
    return xs[is_visible], ys[is_visible], values[is_visible]


def _unpack_bits(bitmaps: Ints) -> NDArray[np.bool_]:
    return np.unpackbits(bitmaps.astype("<i8").view(np.uint8), bitorder="little").view(bool)


def _split_bitmaps(xs: Ints, ys: Ints, bitmaps: Ints, window: Window) -> tuple[Ints, Ints, Ints]:
    """Split 8×8 bitmaps into the window's blocks, which are no larger, for `_find_blocks`."""
    box = window.cells
    shift = window.shift
    pieces = _count_bitmap_blocks(bitmaps, shift)
    indices, dxs, dys, counts = map(np.concatenate, zip(*pieces, strict=True))
    columns = (xs[indices] * 8 + dxs - box.x0 % 8) >> shift
    rows = (ys[indices] * 8 + dys - box.y0 % 8) >> shift
    return _keep_visible(columns, rows, counts, window.blocks)


def _count_bitmap_blocks(bitmaps: Ints, shift: int) -> Iterator[tuple[Ints, Ints, Ints, Ints]]:
    """Yield arrays that describe the occupied blocks, 2**shift cells wide, within 8×8 bitmaps.

    They give each block's bitmap by index, its x and its y within that, and its population.
    """
    if not shift:
        bits = np.flatnonzero(_unpack_bits(bitmaps))
        yield bits >> 6, bits & 7, (bits >> 3) & 7, np.ones(len(bits), np.int64)
        return
    side = 1 << shift
    first_block_mask = sum(((1 << side) - 1) << (8 * row) for row in range(side))
    for dy, dx in np.ndindex(8 // side, 8 // side):
        mask = first_block_mask << (side * (8 * dy + dx))
        counts = np.bitwise_count(bitmaps.view(np.uint64) & mask)
        indices = np.flatnonzero(counts)
        offsets = np.full(len(indices), side)
        yield indices, offsets * dx, offsets * dy, counts[indices].astype(np.int64)
