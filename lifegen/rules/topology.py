"""Bounded grids, and how their edges are joined: the one home of wrapping."""

import math
import re
from collections.abc import Iterator
from itertools import product
from typing import NamedTuple, TypeVar

import numpy as np

from lifegen.base import limits
from lifegen.base.errors import InputError
from lifegen.base.geometry import Box, Ints

Place = TypeVar("Place", int, Ints)

_SIDE = r"([0-9]{1,12})(\*?)([+-][0-9]{1,12})?"
_SUFFIX = re.compile(rf"([PTKCS]){_SIDE}(?:,{_SIDE})?")


class Topology(NamedTuple):
    """A plane, torus, Klein bottle, cross-surface or sphere. A side of 0 is unbounded."""

    kind: str  # its letter in a rule: P, T, K, C or S
    width: int
    height: int
    is_turned: bool = False  # whether the twist or the shift is of the left and right edges
    shift: int = 0

    @property
    def wraps(self) -> bool:
        return self.kind != "P"

    @property
    def is_plain(self) -> bool:
        """Whether it is a plane, or a torus with no shift."""
        return self.kind in "PT" and not self.shift

    @property
    def box(self) -> Box:
        """Where Golly puts the grid: around the origin, its odd row or column up and left."""
        far = 2 * limits.COORDINATE
        left, top = -(self.width // 2), self.height // 2
        x0, x1 = (left, left + self.width - 1) if self.width else (-far, far)
        y0, y1 = (top - self.height + 1, top) if self.height else (-far, far)
        return Box(x0, x1, y0, y1)

    def wrapped(self, x: Place, y: Place) -> tuple[Place, Place]:
        """The cells of a torus that places stand for."""
        x0, _, y0, _ = box = self.box
        return (x - x0) % box.width + x0, (y - y0) % box.height + y0

    def ghosts(self, xs: Ints, ys: Ints, reach: int) -> tuple[Ints, Ints, Ints]:
        """Where cells also appear, just beyond the edges: each ghost's cell by number, x and y."""
        box = self.box
        rim = np.flatnonzero(~box.grown(-reach).covers(xs, ys))
        found = [(rim[:0], rim[:0], rim[:0])]
        for columns, rows in self._images(xs[rim] - box.x0, box.y1 - ys[rim]):
            places = columns + box.x0, box.y1 - rows
            is_ghost = box.grown(reach).covers(*places) & ~box.covers(*places)
            found.append((rim[is_ghost], places[0][is_ghost], places[1][is_ghost]))
        numbers, ghost_xs, ghost_ys = map(np.concatenate, zip(*found, strict=True))
        return numbers, ghost_xs, ghost_ys

    def _images(self, columns: Ints, rows: Ints) -> Iterator[tuple[Ints, Ints]]:
        """Cells as they lie in each copy of the grid around it, counted from its top left."""
        if self.kind in "CS":
            yield from self._images_at_corners(columns, rows)
            yield from self._images_at_sides(columns, rows)
        elif self.is_turned:
            turned = self._replace(width=self.height, height=self.width, is_turned=False)
            yield from ((across, down) for down, across in turned._images(rows, columns))
        elif self.wraps:
            for down in {-self.height, 0, self.height}:
                along = self._carried(columns, down) if down else columns
                yield from (
                    (along + across, rows + down) for across in {-self.width, 0, self.width}
                )

    def _carried(self, columns: Ints, down: int) -> Ints:
        """Across the top or the bottom edge."""
        if self.kind == "K":
            return (self.width - 1 - columns - self.shift) % self.width
        shift = self.shift if down < 0 else -self.shift
        return (columns + shift) % self.width if shift else columns

    def _images_at_sides(self, columns: Ints, rows: Ints) -> Iterator[tuple[Ints, Ints]]:
        width, height = self.width, self.height
        if self.kind == "C":
            yield from ((width - 1 - columns, rows + down) for down in (-height, height))
            yield from ((columns + across, height - 1 - rows) for across in (-width, width))
        else:  # The top is joined to the left, and the right to the bottom.
            yield from ((rows, mirror - columns) for mirror in (-1, 2 * width - 1))
            yield from ((mirror - rows, columns) for mirror in (-1, 2 * width - 1))

    def _images_at_corners(self, columns: Ints, rows: Ints) -> Iterator[tuple[Ints, Ints]]:
        """There, a corner cell is its own neighbour."""
        for across, down in product((-1, 2 * self.width - 1), (-1, 2 * self.height - 1)):
            yield across - columns, down - rows

    def __str__(self) -> str:
        if self.kind == "S":
            return f"S{self.width}"
        marks = "*" * (self.kind == "K") + (f"{self.shift:+}" if self.shift else "")
        first, second = ("", marks) if self.is_turned else (marks, "")
        return f"{self.kind}{self.width}{first},{self.height}{second}"


def topology_of(suffix: str) -> Topology | None:
    """From what follows a rule's colon."""
    if not (typed := "".join(suffix.upper().split())):
        return None
    if not (match := _SUFFIX.fullmatch(typed)):
        raise InputError("a grid is written like T30,20, P30,20, T30+5,20, K30*,20, C30,20 or S30")
    kind, width, twist, shift, height, other_twist, other_shift = match.groups("")
    is_turned = bool(other_twist or other_shift) or (kind == "K" and not twist)
    grid = Topology(
        kind, int(width), int(height or width), is_turned, int(shift or other_shift or 0)
    )
    has_both = bool(twist or shift) and is_turned
    if fault := _fault(grid, bool(twist or other_twist), has_both):
        raise InputError(fault)
    return _simplified(grid) if grid.width or grid.height else None


def _simplified(grid: Topology) -> Topology:
    """With its shift as Golly takes it. On a Klein bottle, only an even side has one, of 1."""
    if not grid.shift:
        return grid._replace(is_turned=grid.is_turned and grid.kind == "K")
    side = grid.height if grid.is_turned else grid.width
    shift = int(math.fmod(grid.shift, side))
    if grid.kind == "K":
        return grid._replace(shift=int(shift != 0 and side % 2 == 0))
    return grid._replace(shift=shift, is_turned=grid.is_turned and shift != 0)


def _fault(grid: Topology, is_twisted: bool, has_both: bool) -> str | None:
    if max(grid.width, grid.height) > limits.GRID_SIDE:
        return f"a grid's side is limited to {limits.GRID_SIDE:,}"
    if has_both:
        return "only one pair of edges can be twisted or shifted"
    if (is_twisted and grid.kind != "K") or (grid.shift and grid.kind not in "TK"):
        return "only a Klein bottle takes a *, and only that and a torus take a shift"
    if not (grid.is_plain or (grid.width and grid.height)):
        return "only a plane or an unshifted torus can have a side of 0"
    return "a sphere has one size" if grid.kind == "S" and grid.width != grid.height else None
