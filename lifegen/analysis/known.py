"""Defines `KnownShapes`, an index of the catalogue's objects in every phase and orientation.

It names shapes without running them. It also finds objects whose cells lie well
apart, such as a shuttle between its blocks, and guns, which repeat only apart from their gliders.

A *footprint* is the box that holds an object in all its phases, moving along with it if it moves.
"""

from collections import defaultdict
from collections.abc import Iterator, Sequence
from functools import cache
from typing import NamedTuple

import numpy as np

from lifegen.analysis.cycles import Lanes, find_cycles, split_lanes
from lifegen.analysis.pieces import (
    Piece,
    concatenate,
    join_groups,
    label_close_cells,
    make_pieces,
)
from lifegen.analysis.ships import GLIDER_PERIOD
from lifegen.analysis.species import REACTING, Footprint, Species
from lifegen.base.geometry import Box
from lifegen.life.cells import ORIENTATIONS, Cells, Orientation
from lifegen.life.colony import body_of
from lifegen.patterns.catalogue import Classic, load_classics
from lifegen.rules.rule import CONWAY

_REPEATING_FAMILIES = ("still life", "oscillator", "spaceship")
_LONGEST_PERIOD = 64  # of any classic in those families
_GLIDER_CELLS = 5
_ROW_SPACING = 1024  # between phases that are laid out together; each is less than half as tall


class _Phase(NamedTuple):
    """Holds one phase of a classic. Its species' footprint counts from (0, 0), not its corner."""

    cells: Cells
    species: Species


class _Template(NamedTuple):
    """Lists the pieces of a phase that has several, as seen from the largest of them."""

    population: int
    others: tuple[tuple[int, int, int], ...]  # each one's shape, and the offset of its corner


class KnownShapes:
    """Holds the species of each known shape, and can put a shape together from its pieces."""

    def __init__(self, phases: Sequence[_Phase]) -> None:
        self.species: dict[int, Species] = {}  # by the hash of the shape
        self._templates: dict[int, list[_Template]] = defaultdict(list)  # by their largest piece
        # The phases are laid out in a column, so that one pass labels the pieces of them all.
        # Turning a phase does not change which of its cells are close.
        cells, owners = concatenate([phase.cells for phase in phases])
        labels = label_close_cells(cells.at(cells.xs, cells.ys + _ROW_SPACING * owners), CONWAY)
        _, first_cells = np.unique(labels, return_index=True)
        for way in ORIENTATIONS:
            turned = way.turn(cells)
            pieces_by_row = defaultdict(list)
            for row, piece in zip(owners[first_cells], make_pieces(turned, labels), strict=True):
                pieces_by_row[row].append(piece)
            for row, whole in enumerate(make_pieces(turned, owners)):
                if whole.shape_hash not in self.species:
                    species = _turn(phases[row].species, way)
                    self.species[whole.shape_hash] = _count_from_corner(species, whole.box)
                    self._add_template(pieces_by_row[row])

    def _add_template(self, pieces: list[Piece]) -> None:
        largest, *others = sorted(pieces, key=lambda piece: -piece.cells.population)
        if others:
            x, y = largest.box.x0, largest.box.y0
            offsets = tuple((each.shape_hash, each.box.x0 - x, each.box.y0 - y) for each in others)
            population = sum(piece.cells.population for piece in pieces)
            self._templates[largest.shape_hash].append(_Template(population, offsets))

    def join_pieces(self, pieces: Sequence[Piece]) -> list[Piece]:
        """Return the pieces, with any that make up a known object joined. The largest wins."""
        free = {_locate(piece): piece for piece in pieces}
        matches = []
        for anchor in free:
            shape, x, y = anchor
            for template in self._templates.get(shape, ()):
                if all((other, x + dx, y + dy) in free for other, dx, dy in template.others):
                    others = [(other, x + dx, y + dy) for other, dx, dy in template.others]
                    matches.append((template.population, [anchor, *others]))
        groups = []
        for _, members in sorted(matches, reverse=True):
            if all(member in free for member in members):
                groups.append([free.pop(member) for member in members])
        return [*free.values(), *join_groups(groups)]


def _locate(piece: Piece) -> tuple[int, int, int]:
    return piece.shape_hash, piece.box.x0, piece.box.y0


def _count_from_corner(species: Species, box: Box) -> Species:
    assert species.footprint
    x0, x1, y0, y1 = species.footprint
    return species._replace(footprint=(x0 - box.x0, x1 - box.x0, y0 - box.y0, y1 - box.y0))


@cache
def load_known_shapes() -> KnownShapes:
    """Return the index of the catalogue's objects in Conway's rule."""
    classics = [classic for classic in load_classics() if classic.rule == CONWAY]
    seeds = [body_of(classic.colony()).to_cells() for classic in classics]
    species = _identify_classics(classics, seeds)
    phases: list[_Phase] = []
    for each, run in zip(species, _run_classics(species, seeds), strict=True):
        phases += _add_footprints(each, _remove_gliders(run) if each.kind == "gun" else run)
    return KnownShapes(phases)


def _identify_classics(classics: Sequence[Classic], seeds: Sequence[Cells]) -> list[Species]:
    """Return each classic's species. One that does not repeat is known only by its first shape."""
    pieces = make_pieces(*concatenate(seeds))
    pairs = list(zip(classics, pieces, strict=True))
    repeating = [piece for classic, piece in pairs if classic.family in _REPEATING_FAMILIES]
    cycles = find_cycles(repeating, CONWAY, _LONGEST_PERIOD)
    found = []
    for classic, piece in pairs:
        species = cycles.get(piece.shape_hash, REACTING)
        if classic.family == "gun":
            species = Species("gun", classic.period or 1)
        found.append(species._replace(name=classic.key))
    return found


def _run_classics(species: Sequence[Species], seeds: Sequence[Cells]) -> list[list[Cells]]:
    """Return each classic's phases. A gun runs twice round, as its first lap may lack a spark."""
    lengths = [each.period * (2 if each.kind == "gun" else 1) for each in species]
    runs = [[seed] for seed in seeds]
    while unfinished := [run for run, n in zip(runs, lengths, strict=True) if len(run) < n]:
        lanes = Lanes([run[-1] for run in unfinished], CONWAY)
        for run, cells in zip(unfinished, split_lanes(*lanes.step(), len(unfinished)), strict=True):
            run.append(cells)
    return runs


def _remove_gliders(run: Sequence[Cells]) -> list[Cells]:
    """Return a gun's phases without the gliders that have come free, which are objects too."""
    cells, generations = concatenate(run)
    column = cells.at(cells.xs, cells.ys + _ROW_SPACING * generations)
    pieces = make_pieces(column, label_close_cells(column, CONWAY))
    small = (piece for piece in pieces if piece.cells.population == _GLIDER_CELLS)
    cycles = find_cycles(small, CONWAY, GLIDER_PERIOD)
    ships = {shape for shape, cycle in cycles.items() if any(cycle.displacement)}
    gliders = Cells.union(piece.cells for piece in pieces if piece.shape_hash in ships)
    is_kept = ~column.shared_with(gliders)
    return split_lanes(cells.where(is_kept), generations[is_kept], len(run))


def _add_footprints(species: Species, run: Sequence[Cells]) -> Iterator[_Phase]:
    """Yield each phase with its footprint.

    The phases' boxes are moved back by the ship's drift, so that they can be joined. The joined
    box is then moved forward again to where each phase is.
    """
    vx, vy = map(float, species.velocity)
    drifts = np.arange(len(run))[:, None] * [vx, vx, vy, vy]
    boxes = np.array([cells.box for cells in run]) - drifts
    x0, _, y0, _ = boxes.min(axis=0)
    _, x1, _, y1 = boxes.max(axis=0)
    for cells, footprint in zip(run, (drifts + np.array([x0, x1, y0, y1])).tolist(), strict=True):
        yield _Phase(cells, species._replace(footprint=tuple(footprint)))


def _turn(species: Species, orientation: Orientation) -> Species:
    assert species.footprint
    x0, x1, y0, y1 = species.footprint
    (ax, ay), (bx, by) = orientation.apply(x0, y0), orientation.apply(x1, y1)
    footprint: Footprint = min(ax, bx), max(ax, bx), min(ay, by), max(ay, by)
    displacement = orientation.apply(*species.displacement)
    return species._replace(footprint=footprint, displacement=displacement)
