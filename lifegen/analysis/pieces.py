"""Groups cells by how close together they lie.

The plane is divided into square blocks, and occupied blocks that touch, even at a corner, belong to
one *clump*. A `Piece` is a group that may be an object. It carries a hash of its shape, so that the
thousands of blocks in a field of ash are examined only once.
"""

from collections import defaultdict
from collections.abc import Iterator, Sequence
from typing import NamedTuple

import numpy as np

from lifegen.base.geometry import Box, Ints
from lifegen.life.cells import Cells
from lifegen.rules.rule import Rule

MOST_CELLS_IN_SHIPS = 8000  # Any more are not examined to see whether they are all ships.

_FORMATION_SHIFT = 3  # A formation's blocks are 2 ** this times as wide as a clump's.
_NEXT_ROW = 1 << 32  # A block's key is its row times this, plus its column.
# Any large odd numbers would do. These are those of the SplitMix64 generator.
_ODD_FACTORS = np.array([0x9E3779B97F4A7C15, 0xBF58476D1CE4E5B9, 0x94D049BB133111EB], np.uint64)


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


class Piece(NamedTuple):
    """Holds some cells, their box, and a hash that is the same wherever that shape lies."""

    cells: Cells
    box: Box
    shape_hash: int


def measure_groups(cells: Cells, groups: Ints, count: int) -> tuple[Ints, Ints, Ints]:
    """Return each group's least x, its least y, and its shape's hash, which is 0 if it is empty.

    `groups` has the number of each cell's group.
    """
    x0, y0 = np.full((2, count), np.iinfo(np.int64).max)
    np.minimum.at(x0, groups, cells.xs)
    np.minimum.at(y0, groups, cells.ys)
    hashes = cells.states.astype(np.uint64)
    for offsets in (cells.xs - x0[groups], cells.ys - y0[groups]):
        hashes = _scramble(hashes) + offsets.astype(np.uint64)
    # A sum does not depend on the order of the cells.
    shapes = np.zeros(count, np.int64)
    np.add.at(shapes, groups, _scramble(hashes).view(np.int64))
    return x0, y0, shapes


def _scramble(numbers: np.ndarray) -> np.ndarray:
    for factor in _ODD_FACTORS:
        numbers = numbers * factor
        numbers ^= numbers >> np.uint64(31)
    return numbers


def make_pieces(cells: Cells, labels: Ints) -> list[Piece]:
    """Return a piece for each different label, with the cells that have it."""
    if not cells.population:
        return []
    order = np.argsort(labels, kind="stable")
    cells = cells.where(order)
    is_first = np.diff(labels[order], prepend=-1) > 0
    starts = np.flatnonzero(is_first)
    x0, y0, shapes = measure_groups(cells, is_first.cumsum() - 1, len(starts))
    x1, y1 = (np.maximum.reduceat(values, starts) for values in (cells.xs, cells.ys))
    stops = [*starts[1:], cells.population]
    rows = np.stack([starts, stops, shapes, x0, x1, y0, y1], axis=1).tolist()
    return [Piece(cells.where(slice(a, b)), Box(*box), shape) for a, b, shape, *box in rows]


def concatenate(parts: Sequence[Cells]) -> tuple[Cells, Ints]:
    """Return the cells of one or more parts, and for each cell the index of its part."""
    xs = np.concatenate([part.xs for part in parts])
    ys = np.concatenate([part.ys for part in parts])
    states = np.concatenate([part.states for part in parts])
    owners = np.repeat(np.arange(len(parts)), [part.population for part in parts])
    return Cells(xs, ys, states, parts[0].is_inverted), owners


def join_groups(groups: Sequence[Sequence[Piece]]) -> list[Piece]:
    """Return each group of pieces as one piece."""
    if not groups:
        return []
    cells, owners = concatenate([piece.cells for group in groups for piece in group])
    group_of_piece = np.repeat(np.arange(len(groups)), [len(group) for group in groups])
    return make_pieces(cells, group_of_piece[owners])


def label_close_cells(cells: Cells, rule: Rule, looseness: int = 0) -> Ints:
    """Return a label for each cell, which it shares with all that can affect it or a neighbour.

    Each step of `looseness` about doubles the gap that can lie between cells with one label.
    """
    shift = (rule.transition.neighbourhood.reach - 1).bit_length()
    return label_clumps(cells, shift + looseness, most_apart=2)


def group_pieces(pieces: Sequence[Piece], rule: Rule, looseness: int) -> list[list[Piece]]:
    """Return the pieces in groups that lie close together."""
    if not pieces:
        return []
    cells, owners = concatenate([piece.cells for piece in pieces])
    labels = label_close_cells(cells, rule, looseness)
    # Each label is linked to the pieces that have it. Labels are numbered after the pieces.
    roots = label_components(len(pieces) + cells.population, owners, len(pieces) + labels)
    groups = defaultdict(list)
    for piece, root in zip(pieces, roots.tolist(), strict=False):
        groups[root].append(piece)
    return list(groups.values())
