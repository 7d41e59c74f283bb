"""Splits a piece that repeats into the objects that it is made of.

Two blocks side by side are two objects, as each would last without the other. The two halves of a
beacon are one, as they would not flash apart. So the piece is cut into parts that do not touch, and
each is run alone. Wherever that differs from running the whole, the parts there are joined.
"""

import numpy as np

from lifegen.analysis.clumps import label_clumps, label_components
from lifegen.analysis.cycles import Lanes, list_phases
from lifegen.analysis.pieces import Piece, make_pieces
from lifegen.analysis.species import Species
from lifegen.base.geometry import Ints
from lifegen.life.cells import Cells
from lifegen.rules.rule import Rule

_Links = list[tuple[int, int]]  # pairs of parts that belong together


def split_into_objects(piece: Piece, species: Species, rule: Rule) -> list[Piece]:
    """Return the smallest parts of a piece that repeat on their own, moved to the origin."""
    cells = piece.cells.at_origin()
    labels = label_clumps(cells, shift=0)
    phases: list[Cells] = []
    while (labels := np.unique(labels, return_inverse=True)[1]).any():
        phases = phases or list_phases(cells, rule, species.period + 1)
        links = _find_links(phases, labels, species, rule)
        if not links:
            break
        firsts, seconds = np.array(links).T
        labels = label_components(labels.max() + 1, firsts, seconds)[labels]
    return make_pieces(cells, labels)


def _find_links(phases: list[Cells], labels: Ints, species: Species, rule: Rule) -> _Links:
    """Run the parts that the labels give, and return the first of them that need each other."""
    first = phases[0]
    lanes = Lanes([first.where(labels == label) for label in range(labels.max() + 1)], rule)
    cells, owners = first, labels
    for whole in phases[1:]:
        later, later_owners = lanes.step()
        if differences := _find_differences(whole, later):
            return _link_around(differences, cells, owners, rule.transition.neighbourhood.reach)
        cells, owners = later, later_owners
    # No part affects another. But a spark dies on its own, and belongs to the part that remakes it.
    dx, dy = species.displacement
    maker_of = dict(zip(cells.moved(-dx, -dy), owners.tolist(), strict=True))
    pairs = zip(labels.tolist(), map(maker_of.__getitem__, first), strict=True)
    return [(part, maker) for part, maker in pairs if part != maker]


def _find_differences(whole: Cells, parts: Cells) -> set[tuple[int, int]]:
    """Return the places where separate runs differ from the run of the whole, or overlap."""
    expected = whole.to_dict()
    pairs = zip(parts, parts.states.tolist(), strict=True)
    wrong = {cell for cell, state in pairs if expected.pop(cell, None) != state}
    return wrong | expected.keys()


def _link_around(places: set[tuple[int, int]], cells: Cells, owners: Ints, reach: int) -> _Links:
    """Return links between all the parts that have a cell within reach of one of the places."""
    links = []
    for x, y in places:
        is_near = (np.abs(cells.xs - x) <= reach) & (np.abs(cells.ys - y) <= reach)
        first, *others = np.unique(owners[is_near]).tolist()
        links += [(first, other) for other in others]
    return links
