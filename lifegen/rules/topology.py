"""Bounded grids, and how their edges are joined: the one home of wrapping."""

import re
from collections.abc import Iterator
from typing import NamedTuple, TypeVar

import numpy as np

from lifegen.base import limits
from lifegen.base.errors import InputError, quoted
from lifegen.base.geometry import Box, Ints

Place = TypeVar("Place", int, Ints)

_OTHER_GRIDS = {"k": "a Klein bottle", "c": "a cross-surface", "s": "a sphere"}


class Topology(NamedTuple):
    """A torus or a bounded plane. A side of 0 is unbounded."""

    wraps: bool
    width: int
    height: int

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
        for down in {-self.height, 0, self.height} if self.wraps else ():
            for across in {-self.width, 0, self.width}:
                yield columns + across, rows + down

    def __str__(self) -> str:
        return f"{'T' if self.wraps else 'P'}{self.width},{self.height}"


def topology_of(suffix: str, spelling: str) -> Topology | None:
    """From what follows a rule's colon."""
    match = re.fullmatch(r"([tp])([0-9]+)(?:,([0-9]+))?", suffix)
    if not match:
        shape = _OTHER_GRIDS.get(suffix[0], "a shifted, twisted or unknown grid")
        raise InputError(f"unsupported rule {quoted(spelling)}: it is a rule on {shape}")
    width, height = int(match[2]), int(match[3] or match[2])
    if max(width, height) > limits.GRID_SIDE:
        raise InputError(f"a grid's side is limited to {limits.GRID_SIDE:,}: {quoted(spelling)}")
    return Topology(match[1] == "t", width, height) if width or height else None
