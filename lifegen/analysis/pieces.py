"""Defines `Piece`, a group of cells that may be an object, and groups cells by their distances.

A piece carries a hash of its shape, so that the thousands of blocks in a field of ash are examined
only once.
"""

from collections import defaultdict
from collections.abc import Sequence
from typing import NamedTuple

import numpy as np

from lifegen.analysis.clumps import label_clumps, label_components
from lifegen.base.geometry import Box, Ints
from lifegen.life.cells import Cells
from lifegen.rules.rule import Rule

# Any large odd numbers would do. These are those of the SplitMix64 generator.
_ODD_FACTORS = np.array([0x9E3779B97F4A7C15, 0xBF58476D1CE4E5B9, 0x94D049BB133111EB], np.uint64)


class Piece(NamedTuple):
    """Holds some cells, their box, and a hash that is the same wherever that shape lies."""

    cells: Cells
    box: Box
    shape_hash: int


class Measures(NamedTuple):
    """Describes numbered groups of cells. Each array has an entry for each group."""

    x0: Ints
    y0: Ints
    shape_hashes: Ints  # 0 for a group with no cells


def measure_groups(cells: Cells, groups: Ints, count: int) -> Measures:
    """Return each group's lower left corner and its shape's hash. `groups` numbers the cells."""
    x0, y0 = np.full((2, count), np.iinfo(np.int64).max)
    np.minimum.at(x0, groups, cells.xs)
    np.minimum.at(y0, groups, cells.ys)
    hashes = cells.states.astype(np.uint64)
    for offsets in (cells.xs - x0[groups], cells.ys - y0[groups]):
        hashes = _scramble(hashes) + offsets.astype(np.uint64)
    # A sum does not depend on the order of the cells.
    shapes = np.zeros(count, np.int64)
    np.add.at(shapes, groups, _scramble(hashes).view(np.int64))
    return Measures(x0, y0, shapes)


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
