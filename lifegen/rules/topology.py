"""Defines `Topology`, a bounded grid and the way its edges are joined. All wrapping is done here.

A rule gives its grid after a colon, in Golly's notation:

    P30,20     a plane of 30×20 cells, beyond which all cells are dead
    T30,20     a torus, whose opposite edges are joined
    T30+5,20   a torus whose top and bottom edges are joined with a shift of 5 cells
    K30*,20    a Klein bottle, whose top and bottom edges are joined with a twist, or reversed
    C30,20     a cross-surface, in which both pairs of edges are twisted
    S30        a sphere, whose top edge is joined to the left, and right edge to the bottom

Engines can run any of them as a plane by adding ghosts: copies of the cells near an edge, placed
just beyond the edge that it is joined to.
"""

import math
import re
from collections.abc import Iterator
from itertools import product
from typing import NamedTuple, TypeVar

import numpy as np

from lifegen.base import limits
from lifegen.base.errors import InputError
from lifegen.base.geometry import Box, Ints

Coordinate = TypeVar("Coordinate", int, Ints)

_SIDE = r"([0-9]{1,12})(\*?)([+-][0-9]{1,12})?"  # a length, a twist and a shift: `30`, `30*+1`
_SUFFIX = re.compile(rf"([PTKCS]){_SIDE}(?:,{_SIDE})?")  # `T30+5,20`, `S30`


class Topology(NamedTuple):
    """Describes a bounded plane, torus, Klein bottle, cross-surface or sphere."""

    kind: str  # its letter in a rule: P, T, K, C or S
    width: int  # A side of 0 is unbounded.
    height: int
    is_transposed: bool = False  # whether the twist or the shift is of the left and right edges
    shift: int = 0

    @property
    def wraps(self) -> bool:
        """Whether its edges are joined."""
        return self.kind != "P"

    @property
    def is_plane_or_torus(self) -> bool:
        """Whether it is a plane, or a torus with no shift."""
        return self.kind in "PT" and not self.shift

    @property
    def is_torus(self) -> bool:
        """Whether it is a torus with no shift."""
        return self.wraps and self.is_plane_or_torus

    @property
    def box(self) -> Box:
        """The grid's cells, around the origin as in Golly.

        Where a side is even, the extra row is at the top, or the extra column on the left.
        """
        far = 2 * limits.COORDINATE
        left, top = -(self.width // 2), self.height // 2
        x0, x1 = (left, left + self.width - 1) if self.width else (-far, far)
        y0, y1 = (top - self.height + 1, top) if self.height else (-far, far)
        return Box(x0, x1, y0, y1)

    def wrap_position(self, x: Coordinate, y: Coordinate) -> tuple[Coordinate, Coordinate]:
        """Return the position within an unshifted torus that any position stands for."""
        box = self.box
        return (x - box.x0) % box.width + box.x0, (y - box.y0) % box.height + box.y0

    def find_ghosts(self, xs: Ints, ys: Ints, reach: int) -> tuple[Ints, Ints, Ints]:
        """Return the ghosts of these cells that lie within `reach` outside the grid.

        The result is three arrays: the index of the cell that each ghost copies, its x and its y.
        """
        box = self.box
        near_edge = np.flatnonzero(~box.grown(-reach).contains_cells(xs, ys))
        empty = near_edge[:0]
        found = [(empty, empty, empty)]
        for columns, rows in self._list_copies(xs[near_edge] - box.x0, box.y1 - ys[near_edge]):
            copy_xs, copy_ys = columns + box.x0, box.y1 - rows
            is_ghost = box.grown(reach).contains_cells(copy_xs, copy_ys)
            is_ghost &= ~box.contains_cells(copy_xs, copy_ys)
            found.append((near_edge[is_ghost], copy_xs[is_ghost], copy_ys[is_ghost]))
        indexes, ghost_xs, ghost_ys = map(np.concatenate, zip(*found, strict=True))
        return indexes, ghost_xs, ghost_ys

    def _list_copies(self, columns: Ints, rows: Ints) -> Iterator[tuple[Ints, Ints]]:
        """Yield the cells' columns and rows in each copy of the grid that is laid around it.

        Columns and rows count from the top left corner of the grid itself.
        """
        if self.kind in "CS":
            yield from self._list_corner_copies(columns, rows)
            yield from self._list_side_copies(columns, rows)
        elif self.is_transposed:
            transposed = self._replace(width=self.height, height=self.width, is_transposed=False)
            for copy_rows, copy_columns in transposed._list_copies(rows, columns):
                yield copy_columns, copy_rows
        elif self.wraps:
            # These are sets, so that an unbounded side has only the offset 0.
            for row_offset in {-self.height, 0, self.height}:
                copy_columns = self._twist_and_shift(columns, row_offset) if row_offset else columns
                for column_offset in {-self.width, 0, self.width}:
                    yield copy_columns + column_offset, rows + row_offset

    def _twist_and_shift(self, columns: Ints, row_offset: int) -> Ints:
        """Return the columns in the copy above the grid, if `row_offset` is negative, or below."""
        if self.kind == "K":
            return (self.width - 1 - columns - self.shift) % self.width
        shift = self.shift if row_offset < 0 else -self.shift
        return (columns + shift) % self.width if shift else columns

    def _list_side_copies(self, columns: Ints, rows: Ints) -> Iterator[tuple[Ints, Ints]]:
        """Yield the copies beyond the four edges of a cross-surface or a sphere."""
        width, height = self.width, self.height
        if self.kind == "C":
            yield width - 1 - columns, rows - height
            yield width - 1 - columns, rows + height
            yield columns - width, height - 1 - rows
            yield columns + width, height - 1 - rows
        else:  # The top is joined to the left, and the right to the bottom.
            yield rows, -1 - columns
            yield rows, 2 * width - 1 - columns
            yield -1 - rows, columns
            yield 2 * width - 1 - rows, columns

    def _list_corner_copies(self, columns: Ints, rows: Ints) -> Iterator[tuple[Ints, Ints]]:
        """Yield the copies beyond the four corners of a cross-surface or a sphere.

        Each is the grid turned half round about that corner, so a corner cell is its own neighbour.
        """
        for last_column, last_row in product((-1, 2 * self.width - 1), (-1, 2 * self.height - 1)):
            yield last_column - columns, last_row - rows

    def __str__(self) -> str:
        if self.kind == "S":
            return f"S{self.width}"
        twist = "*" if self.kind == "K" else ""
        shift = f"{self.shift:+}" if self.shift else ""
        if self.is_transposed:
            return f"{self.kind}{self.width},{self.height}{twist}{shift}"
        return f"{self.kind}{self.width}{twist}{shift},{self.height}"


def parse_topology(suffix: str) -> Topology | None:
    """Return the grid that the text after a rule's colon gives, or None for the unbounded plane."""
    text = "".join(suffix.upper().split())
    if not text:
        return None
    match = _SUFFIX.fullmatch(text)
    if not match:
        raise InputError("a grid is written like T30,20, P30,20, T30+5,20, K30*,20, C30,20 or S30")
    kind, width, width_twist, width_shift, height, height_twist, height_shift = match.groups("")
    # A Klein bottle with no `*` is twisted at its left and right edges.
    is_transposed = bool(height_twist or height_shift) or (kind == "K" and not width_twist)
    grid = Topology(
        kind=kind,
        width=int(width),
        height=int(height or width),
        is_transposed=is_transposed,
        shift=int(width_shift or height_shift or 0),
    )
    _check_grid(
        grid,
        is_twisted=bool(width_twist or height_twist),
        changes_both_pairs=bool(width_twist or width_shift) and is_transposed,
    )
    return _normalise_shift(grid) if grid.width or grid.height else None


def _normalise_shift(grid: Topology) -> Topology:
    """Return a grid with its shift as Golly takes it, which is less than the side.

    On a Klein bottle only an even side can have a shift, and any shift there becomes 1.
    """
    if not grid.shift:
        return grid._replace(is_transposed=grid.is_transposed and grid.kind == "K")
    side = grid.height if grid.is_transposed else grid.width
    shift = int(math.fmod(grid.shift, side))  # Unlike %, this keeps the sign.
    if grid.kind == "K":
        return grid._replace(shift=1 if shift and side % 2 == 0 else 0)
    return grid._replace(shift=shift, is_transposed=grid.is_transposed and shift != 0)


def _check_grid(grid: Topology, is_twisted: bool, changes_both_pairs: bool) -> None:
    """Refuse a grid that is too large, or whose sides, twist or shift do not suit its kind."""
    if max(grid.width, grid.height) > limits.GRID_SIDE:
        raise InputError(f"a grid's side is limited to {limits.GRID_SIDE:,}")
    if changes_both_pairs:
        raise InputError("only one pair of edges can be twisted or shifted")
    if (is_twisted and grid.kind != "K") or (grid.shift and grid.kind not in "TK"):
        raise InputError("only a Klein bottle takes a *, and only that and a torus take a shift")
    if not (grid.is_plane_or_torus or (grid.width and grid.height)):
        raise InputError("only a plane or an unshifted torus can have a side of 0")
    if grid.kind == "S" and grid.width != grid.height:
        raise InputError("a sphere has one size")
