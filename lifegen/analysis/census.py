"""Takes a census: splits cells into objects, and says what each one is.

An *object* is a group of cells that repeats when it is run on its own, and that cannot be split
into smaller such groups.

1. Cells that are close enough to affect each other make a piece.
2. Pieces that together make one of the catalogue's objects are joined.
3. Every other piece is run on its own, to see whether it repeats.
4. Those that do not are tried again with their neighbours, over ever wider gaps.
5. Ships that are about to hit each other, or some other object, are told apart.
6. Whatever repeats is split into the smallest parts that do. The rest is still reacting.

A piece *repeats* if it has a period, as a known gun does too. Any other has the species `REACTING`,
whose kind is `unknown`. Each step of *looseness* doubles the gap across which pieces are tried
together.
"""

from collections.abc import Iterator, Sequence

import numpy as np

from lifegen.analysis.cycles import COMMON_PERIOD, Lanes, find_cycles, list_phases
from lifegen.analysis.known import load_known_shapes
from lifegen.analysis.pieces import (
    Piece,
    group_pieces,
    join_groups,
    label_close_cells,
    label_clumps,
    label_components,
    make_pieces,
)
from lifegen.analysis.species import REACTING, Sighting, Species
from lifegen.base import limits
from lifegen.base.errors import InputError
from lifegen.base.geometry import Box, Cell, Ints
from lifegen.life.cells import Cells
from lifegen.life.colony import Colony, body_of, rule_of
from lifegen.life.universe import run_cells
from lifegen.rules.rule import CONWAY, Rule
from lifegen.rules.topology import Topology

# To find the object at a place, only the cells within this distance are needed. The catalogue's
# objects fit in it.
SURROUNDINGS = 56

_LOOSENESS_OF_RETRIES = (1, 2, 4)  # In Conway's rule, these bridge gaps of about 4, 8 and 32 cells.
_LOOSENESS_OF_REACTIONS = 1
_LARGEST_COLLISION = 400  # cells, in a piece that is searched for ships
_WIDEST_OVERHANG = 48  # cells by which an object may reach over the joined edge of a torus
_Links = list[tuple[int, int]]  # pairs of parts that belong together


def take_census(colony: Colony, is_quick: bool = False) -> list[Sighting]:
    """Return what `find_objects` does, or raise `InputError` if the colony is too large."""
    if colony.population > limits.CENSUS_CELLS:
        raise InputError(
            f"{colony.population:,} cells are too many to split into objects; "
            f"the limit is {limits.CENSUS_CELLS:,}"
        )
    return find_objects(body_of(colony).to_cells(), rule_of(colony), is_quick)


def find_objects(cells: Cells, rule: Rule, is_quick: bool = False) -> list[Sighting]:
    """Return objects that have every cell between them, in the reading order of their boxes.

    A quick search finds the catalogue's objects, but takes most others for reactions.
    """
    if cells.box and rule.transition.fills_empty_space:  # Nothing can be run on its own.
        return [Sighting(cells, cells.box, REACTING)]
    search = _Search(rule.with_topology(None), is_quick)
    grid = rule.topology
    if grid and grid.is_torus:
        found = list(_search_torus(search, cells, grid))
    else:
        found = search.find_objects(cells)
        if grid:
            found = [_check_against_edges(each, rule, grid) for each in found]
    return sorted(found, key=lambda each: (-each.box.y1, each.box.x0))


def find_object_near(colony: Colony, target: Box, farthest: int) -> Sighting | None:
    """Return the object that is nearest to a box, if one is within so many cells of it."""

    def rank(sighting: Sighting) -> tuple[int, int]:
        """Return the gap to the target, and then a number that is less for more cells within it."""
        xs, ys = sighting.cells.xs, sighting.cells.ys
        gaps = np.max([target.x0 - xs, xs - target.x1, target.y0 - ys, ys - target.y1], axis=0)
        gap = max(0, int(gaps.min()))
        if sighting.species.repeats and sighting.box.contains(target):
            gap = min(gap, farthest)  # The empty middle of a gun is part of the gun.
        return gap, -int((gaps <= 0).sum())

    nearest = min(take_census(colony), key=rank, default=None)
    return nearest if nearest and rank(nearest)[0] <= farthest else None


def _check_against_edges(sighting: Sighting, rule: Rule, grid: Topology) -> Sighting:
    """Return an object as a reaction if the edge of its grid disturbs it within one period."""
    cells, box, species = sighting
    reach = species.period * rule.transition.neighbourhood.reach
    if not species.repeats or grid.box.contains(box.grown(reach)):
        return sighting
    on_grid = run_cells(cells, rule, species.period)
    on_plane = run_cells(cells, rule.with_topology(None), species.period)
    return sighting if on_grid == on_plane else sighting._replace(species=REACTING)


def _search_torus(search: "_Search", cells: Cells, grid: Topology) -> Iterator[Sighting]:
    """Search the cells with copies of them around the grid, and yield each object only once."""
    overhang = min(_WIDEST_OVERHANG, grid.box.width, grid.box.height)
    found = search.find_objects(cells.with_ghosts(grid, overhang))
    unclaimed = dict(zip(cells, range(cells.population), strict=True))
    # An object that lies wholly off the grid may be cut short, so it claims its cells last.
    found.sort(key=lambda each: each.cells.within(grid.box).population == 0)
    for each in found:
        wrapped = each.cells.at(*grid.wrap_position(each.cells.xs, each.cells.ys))
        indexes = [unclaimed.pop(cell) for cell in wrapped if cell in unclaimed]
        own_cells = cells.where(np.array(indexes, int))
        if len(indexes) == each.cells.population:
            yield each._replace(cells=own_cells)
        elif own_cells.box:
            yield Sighting(own_cells, own_cells.box, REACTING)


class _Search:
    """Carries out one search on the unbounded plane, and remembers what each shape is."""

    def __init__(self, rule: Rule, is_quick: bool) -> None:
        self._rule = rule
        self._known = load_known_shapes() if rule == CONWAY else None
        self._named = self._known.species if self._known else {}
        self._longest_period = COMMON_PERIOD if is_quick else limits.OBJECT_PERIOD
        self._retries = () if is_quick else _LOOSENESS_OF_RETRIES
        self._cycles: dict[int, Species] = {}
        self._tried: set[int] = set()

    def find_objects(self, cells: Cells) -> list[Sighting]:
        pieces = make_pieces(cells, label_close_cells(cells, self._rule))
        if self._known:
            pieces = self._known.join_pieces(pieces)
        self._run_new_shapes(pieces)
        for looseness in self._retries:
            pieces = self._retry_with_neighbours(pieces, looseness)
        repeating, reacting = self._sort_by_repeating(self._part_colliding_ships(pieces))
        objects = self._split_all(repeating)
        objects += join_groups(group_pieces(reacting, self._rule, _LOOSENESS_OF_REACTIONS))
        return [Sighting(piece.cells, piece.box, self._species_of(piece)) for piece in objects]

    def _species_of(self, piece: Piece) -> Species:
        return self._named.get(piece.shape_hash) or self._cycles.get(piece.shape_hash, REACTING)

    def _repeats(self, piece: Piece) -> bool:
        return self._species_of(piece).repeats

    def _sort_by_repeating(self, pieces: Sequence[Piece]) -> tuple[list[Piece], list[Piece]]:
        repeating: list[Piece] = []
        reacting: list[Piece] = []
        for piece in pieces:
            (repeating if self._repeats(piece) else reacting).append(piece)
        return repeating, reacting

    def _run_new_shapes(self, pieces: Sequence[Piece], longest_period: int | None = None) -> None:
        """Find out which of some pieces repeat. One that fails a shorter test may be run again."""
        new = [
            p for p in pieces if p.shape_hash not in self._tried and p.shape_hash not in self._named
        ]
        if not longest_period:
            self._tried.update(piece.shape_hash for piece in new)
        self._cycles |= find_cycles(new, self._rule, longest_period or self._longest_period)

    def _retry_with_neighbours(self, pieces: list[Piece], looseness: int) -> list[Piece]:
        """Return the pieces, with each group of them that repeats only as a whole joined."""
        groups = list(self._propose_groups(pieces, looseness))
        joined = join_groups(groups)
        self._run_new_shapes(joined)
        free = {id(piece): piece for piece in pieces}
        for group, whole in zip(groups, joined, strict=True):
            if self._repeats(whole) and all(id(piece) in free for piece in group):
                for piece in group:
                    del free[id(piece)]
                free[id(whole)] = whole
        return list(free.values())

    def _propose_groups(self, pieces: list[Piece], looseness: int) -> Iterator[list[Piece]]:
        """Yield each group of reacting pieces: alone, with what rests nearby, and with ships."""
        repeating, reacting = self._sort_by_repeating(pieces)
        x0, x1, y0, y1 = np.array([piece.box for piece in repeating], int).reshape(-1, 4).T
        gap = 2 * self._rule.transition.neighbourhood.reach * 2**looseness
        for group in group_pieces(reacting, self._rule, looseness):
            if sum(piece.cells.population for piece in group) > limits.OBJECT_SIZE:
                continue
            boxes = np.array([piece.box.grown(gap) for piece in group])
            left, _, bottom, _ = boxes.min(axis=0)
            _, right, _, top = boxes.max(axis=0)
            is_near = (x1 >= left) & (x0 <= right) & (y1 >= bottom) & (y0 <= top)
            near = [repeating[index] for index in np.flatnonzero(is_near)]
            resting = [piece for piece in near if self._species_of(piece).kind != "spaceship"]
            yield group
            if resting:
                yield group + resting
            if len(near) > len(resting):
                yield group + near

    def _part_colliding_ships(self, pieces: list[Piece]) -> list[Piece]:
        """Return the pieces, with any that is only ships and what they will hit taken apart."""
        kept, reacting = self._sort_by_repeating(pieces)
        small = [piece for piece in reacting if piece.cells.population <= _LARGEST_COLLISION]
        kept += [piece for piece in reacting if piece.cells.population > _LARGEST_COLLISION]
        all_parts = [make_pieces(piece.cells, label_clumps(piece.cells, 0)) for piece in small]
        self._run_new_shapes([part for parts in all_parts for part in parts], COMMON_PERIOD)
        collisions = []
        for piece, parts in zip(small, all_parts, strict=True):
            ships = [part for part in parts if self._species_of(part).kind == "spaceship"]
            rest = piece.cells - Cells.union(ship.cells for ship in ships)
            if ships:
                targets = make_pieces(rest, label_close_cells(rest, self._rule))
                collisions.append((piece, ships, targets))
            else:
                kept.append(piece)
        self._run_new_shapes([target for _, _, targets in collisions for target in targets])
        for piece, ships, targets in collisions:
            kept += [*ships, *targets] if all(map(self._repeats, targets)) else [piece]
        return kept

    def _split_all(self, repeating: Sequence[Piece]) -> list[Piece]:
        """Return the objects in some pieces that repeat. Each shape is split only once."""
        parts_by_shape: dict[int, list[Piece]] = {}
        objects = []
        for piece in repeating:
            if piece.shape_hash in self._named:
                objects.append(piece)
                continue
            if piece.shape_hash not in parts_by_shape:
                cycle = self._cycles[piece.shape_hash]
                parts_by_shape[piece.shape_hash] = split_into_objects(piece, cycle, self._rule)
            x, y = piece.box.x0, piece.box.y0  # The parts' places count from this corner.
            for cells, box, shape in parts_by_shape[piece.shape_hash]:
                objects.append(Piece(cells.at(cells.xs + x, cells.ys + y), box.moved(x, y), shape))
        self._run_new_shapes(objects)
        return objects


def split_into_objects(piece: Piece, species: Species, rule: Rule) -> list[Piece]:
    """Return the smallest parts of a piece that repeat on their own, moved to the origin.

    Two blocks side by side are two objects, as each would last without the other. The two halves
    of a beacon are one, as they would not flash apart. So the piece is cut into parts that do not
    touch, and each is run alone. Wherever that differs from the whole, the parts there are joined.
    """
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


def _find_differences(whole: Cells, parts: Cells) -> set[Cell]:
    """Return the places where separate runs differ from the run of the whole, or overlap."""
    expected = whole.to_dict()
    pairs = zip(parts, parts.states.tolist(), strict=True)
    wrong = {cell for cell, state in pairs if expected.pop(cell, None) != state}
    return wrong | expected.keys()


def _link_around(places: set[Cell], cells: Cells, owners: Ints, reach: int) -> _Links:
    """Return links between all the parts that have a cell within reach of one of the places."""
    links = []
    for x, y in places:
        is_near = (np.abs(cells.xs - x) <= reach) & (np.abs(cells.ys - y) <= reach)
        first, *others = np.unique(owners[is_near]).tolist()
        links += [(first, other) for other in others]
    return links
