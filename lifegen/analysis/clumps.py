"""Splits a colony into *clumps*: groups of cells that lie close together.

The plane is divided into square blocks, and occupied blocks that touch, even at a corner, belong to
one clump.
"""

from collections.abc import Iterator

import numpy as np

from lifegen.base.geometry import Ints
from lifegen.life.cells import Cells
from lifegen.rules.rule import Rule

MOST_CELLS_IN_SHIPS = 8000  # Any more are not examined to see whether they are all ships.

_FORMATION_SHIFT = 3  # A formation's blocks are 2 ** this times as wide as a clump's.
_NEXT_ROW = 1 << 32  # A block's key is its row times this, plus its column.


class Clumps:
    """Holds a colony's cells, grouped by touching blocks that are 2**shift cells wide."""

    def __init__(self, cells: Cells, shift: int) -> None:
        labels = label_clumps(cells, shift)
        order = np.argsort(labels, kind="stable")
        self._cells = cells.where(order)
        # Where each clump starts among the cells, and then where the last one ends.
        self._starts = np.flatnonzero(np.diff(labels[order], prepend=-1, append=-2))

    def __len__(self) -> int:
        return len(self._starts) - 1 if self._cells.population else 0

    def __getitem__(self, number: int) -> Cells:
        span = slice(self._starts[number], self._starts[number + 1])
        return self._cells.where(span)

    def __iter__(self) -> Iterator[Cells]:
        """Yield the largest clumps first, as those are the least likely to be ships."""
        largest_first = np.argsort(-np.diff(self._starts), kind="stable")
        return map(self.__getitem__, largest_first[: len(self)])

    def find_edges(self) -> Ints:
        """Return a row for each clump, with its x0, x1, y0 and y1."""
        starts = self._starts[:-1]
        edges = []
        for coordinates in (self._cells.xs, self._cells.ys):
            edges.append(np.minimum.reduceat(coordinates, starts))
            edges.append(np.maximum.reduceat(coordinates, starts))
        return np.stack(edges, axis=1)


def find_clumps(cells: Cells, rule: Rule) -> Clumps:
    """Return groups of cells that are too far apart to affect each other in the next generation."""
    return Clumps(cells, _choose_block_shift(rule))


def find_formations(cells: Cells, rule: Rule) -> Clumps:
    """Return looser groups than clumps, which keep the separate pieces of a large ship together."""
    return Clumps(cells, _choose_block_shift(rule) + _FORMATION_SHIFT)


def expand_to_clumps(cells: Cells, some: Cells, rule: Rule) -> Cells:
    """Return the whole of each clump of `cells` that holds any of `some`.

    If `some` has more than `MOST_CELLS_IN_SHIPS` cells, it is returned as it is.
    """
    if not 0 < some.population <= MOST_CELLS_IN_SHIPS:
        return some
    labels = label_clumps(cells, _choose_block_shift(rule))
    return cells.where(np.isin(labels, labels[cells.shared_with(some)]))


def _choose_block_shift(rule: Rule) -> int:
    """Return the base 2 logarithm of the width of a clump's blocks."""
    return (2 * rule.transition.neighbourhood.reach).bit_length()


def label_clumps(cells: Cells, shift: int, most_apart: int = 1) -> Ints:
    """Return a number for each cell, which it shares with the rest of its clump.

    Blocks are 2**shift cells wide. Two belong together if they are at most `most_apart` blocks
    apart, so 1 means that they touch.
    """
    columns = _compress_coordinates(cells.xs >> shift, most_apart)
    rows = _compress_coordinates(cells.ys >> shift, most_apart)
    blocks, block_of_cell = np.unique(rows * _NEXT_ROW + columns, return_inverse=True)
    # Each pair of blocks is found once, from the block with the lower key.
    steps = range(-most_apart, most_apart + 1)
    offsets = np.array([dy * _NEXT_ROW + dx for dy in steps for dx in steps])
    wanted = blocks + offsets[offsets > 0, None]
    found = blocks.searchsorted(wanted).clip(max=len(blocks) - 1)
    is_occupied = blocks[found] == wanted
    labels = label_components(len(blocks), np.nonzero(is_occupied)[1], found[is_occupied])
    return labels[block_of_cell]


def label_components(count: int, firsts: Ints, seconds: Ints) -> Ints:
    """Return the lowest number that each number below `count` is linked to, by chains of pairs."""
    # This is union-find on whole arrays: point each higher label at a lower one that it touches,
    # and then follow the pointers to their ends.
    labels = np.arange(count)
    while (labels[firsts] != labels[seconds]).any():
        pairs = labels[firsts], labels[seconds]
        np.minimum.at(labels, np.maximum(*pairs), np.minimum(*pairs))
        while (labels[labels] != labels).any():
            labels = labels[labels]
    return labels


def _compress_coordinates(values: Ints, most_apart: int) -> Ints:
    """Return numbers of at most 31 bits, in the same order, keeping gaps up to `most_apart`."""
    if not len(values) or np.ptp(values) < 2**30:
        return values - values[:1] + 2**30
    distinct, inverse = np.unique(values, return_inverse=True)
    gaps = np.diff(distinct, prepend=distinct[:1] - 1)
    compressed: Ints = np.cumsum(np.minimum(gaps, most_apart + 1))[inverse]
    return compressed
