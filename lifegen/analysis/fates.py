"""Finds what becomes of a part that is added to a colony, and nearby places where it survives.

The part is run alone, and also with the colony. In any generation it is *intact* if its cells, and
those next to them, are the same in both runs.
"""

from collections.abc import Mapping
from itertools import islice, product
from typing import NamedTuple

import numpy as np

from lifegen.analysis.census import find_objects
from lifegen.analysis.cycles import Lanes, split_lanes
from lifegen.base.geometry import Box, Cell, Window
from lifegen.life.cells import Cells
from lifegen.life.colony import Colony, body_of, colony_of, rule_of
from lifegen.life.universe import Universe
from lifegen.rules.rule import Rule

HORIZON = 500  # generations for which a part is watched
LONGEST_RECOVERY = 60  # A part that is not intact for this many generations in a row is destroyed.
SEARCH_RADIUS = 8  # cells
_TOUCH = 2  # Cells this close to each other have a neighbour in common.
_SHORT_RUN_MARGIN = 40  # cells around the part that take part in the short run
# The generations after the first touch at which the short run looks. They are unevenly spaced, so
# that a part that a stream keeps hitting is seen between two hits.
_LOOKS = (13, 22, 37, 47, LONGEST_RECOVERY)
_MOST_PLACES = 8
_MOST_FULL_TESTS = 24


class Fate(NamedTuple):
    """Says when a part is first disturbed and when it is destroyed, counting from when it joins."""

    hit_at: int | None = None
    destroyed_at: int | None = None


class SoloRun:
    """Holds a part's cells in each generation of its run alone, for as long as is ever watched."""

    def __init__(self, cells: Cells, rule: Rule) -> None:
        plane_rule = rule.with_topology(None)
        kinds = {each.species.kind for each in find_objects(cells, plane_rule)}
        self.repeats = "unknown" not in kinds
        assert cells.box
        # A gun is not harmed by what happens to its gliders once they have left it.
        self._own_box = cells.box.grown(1) if "gun" in kinds else None
        universe = Universe(colony_of(cells, plane_rule))
        self._grid = rule.topology
        self._generations = []
        for generation in range(HORIZON + LONGEST_RECOVERY + 1):
            universe.go_to(generation)
            now = universe.body().to_cells()
            self._generations.append(now.within(self._own_box) if self._own_box else now)

    def cells_at(self, generation: int, offset: Cell) -> Cells:
        """Return the part's cells at a generation, had it been moved by an offset."""
        cells = self._generations[generation].moved(*offset)
        grid = self._grid
        if grid and grid.is_torus:
            return cells.at(*grid.wrap_position(cells.xs, cells.ys))
        return cells

    def choose_box(self, cells: Cells, offset: Cell) -> Box:
        """Return the box in which to compare the two runs, given the result of `cells_at`."""
        assert cells.box
        return self._own_box.moved(*offset) if self._own_box else cells.box.grown(1)


def find_fate(colony: Colony, part: SoloRun, offset: Cell) -> Fate:
    """Return what becomes of a part that joins a colony, moved by an offset."""
    cells = Cells.union([part.cells_at(0, offset), body_of(colony).to_cells()])
    return watch_part({0: colony_of(cells, rule_of(colony))}, part, offset)


def watch_part(colonies: Mapping[int, Colony], part: SoloRun, offset: Cell = (0, 0)) -> Fate:
    """Return what becomes of a part within a colony.

    `colonies` holds the whole colony at generation 0, and at any later one at which it is changed.
    """
    hit_at = None
    last_intact = -1
    for generation in range(HORIZON + LONGEST_RECOVERY + 1):
        if generation in colonies:
            universe, changed_at = Universe(colonies[generation], horizon=HORIZON), generation
        alone = part.cells_at(generation, offset)
        if not alone.box:  # It has died by itself.
            return Fate(hit_at, generation)
        universe.go_to(generation - changed_at)
        if _is_intact(alone, _read_cells(universe, part.choose_box(alone, offset))):
            last_intact = generation
            if generation >= HORIZON:
                break
        elif hit_at is None:
            hit_at = generation
        if generation - last_intact >= LONGEST_RECOVERY:
            return Fate(hit_at, last_intact + 1)
    return Fate(hit_at)


def _read_cells(universe: Universe, box: Box) -> Cells:
    """Return the cells in a box, without listing those of the whole universe."""
    return Cells.of_grid(universe.states_in(Window(box))[::-1]).moved(box.x0, box.y1)


def _is_intact(alone: Cells, among_others: Cells) -> bool:
    """Return whether a part's cells are all there, with no other cell next to any of them."""
    own = alone.to_dict()
    found = among_others.to_dict()
    if not own.items() <= found.items():
        return False
    steps = list(product((-1, 0, 1), repeat=2))
    others = found.keys() - own.keys()
    return not any((x + dx, y + dy) in own for x, y in others for dx, dy in steps)


class PlaceFinder:
    """Finds places near a box at which a part is hit and survives, as an eater does in a stream.

    A full test of each place would take too long. So the colony is first run without the part, to
    see when it would touch each place. From that moment, a short run of what is nearby shows
    whether the part may recover. Only those places get the full test.
    """

    def __init__(self, colony: Colony, box: Box) -> None:
        self._colony = colony
        self._corner = box.x0, box.y0
        universe = Universe(colony, horizon=HORIZON)
        surroundings = box.grown(SEARCH_RADIUS + _SHORT_RUN_MARGIN)
        self._nearby_cells = []  # for each generation
        for generation in range(HORIZON + 1):
            universe.go_to(generation)
            self._nearby_cells.append(_read_cells(universe, surroundings))

    def find_offsets(self, part: SoloRun) -> list[Cell]:
        """Return moves after which the part is hit and survives, the shortest first."""
        touches = self._find_first_touches(part)
        hopeful = sorted(self._screen(part, touches), key=lambda move: move[0] ** 2 + move[1] ** 2)
        safe = (offset for offset in hopeful[:_MOST_FULL_TESTS] if self._survives_hit(part, offset))
        return list(islice(safe, _MOST_PLACES))

    def _survives_hit(self, part: SoloRun, offset: Cell) -> bool:
        grid = rule_of(self._colony).topology
        box = part.cells_at(0, offset).box
        if grid and box and not grid.box.contains(box):
            return False
        fate = find_fate(self._colony, part, offset)
        return fate.hit_at is not None and fate.destroyed_at is None

    def _find_first_touches(self, part: SoloRun) -> dict[Cell, int]:
        """Return the generation at which the colony first touches the part, for each move of it."""
        touches: dict[Cell, int] = {}
        gaps: set[Cell] = set()  # from a cell of the part to a cell of the colony, at any time
        reach = SEARCH_RADIUS + _TOUCH
        for generation, nearby in enumerate(self._nearby_cells):
            alone = part.cells_at(generation, (0, 0))
            if not alone.box:
                break
            near = nearby.within(alone.box.grown(reach))
            dxs, dys = near.xs[:, None] - alone.xs, near.ys[:, None] - alone.ys
            is_close = np.maximum(np.abs(dxs), np.abs(dys)) <= reach
            new_gaps = set(zip(dxs[is_close].tolist(), dys[is_close].tolist(), strict=True)) - gaps
            gaps |= new_gaps
            for dx, dy in new_gaps:
                touches = dict.fromkeys(_list_moves_touching(dx, dy), generation) | touches
        # A part that touches the colony from the start is not placed clear of it.
        return {move: generation for move, generation in touches.items() if generation}

    def _screen(self, part: SoloRun, touches: dict[Cell, int]) -> set[Cell]:
        """Return the moves after which the part is seen intact soon after it is first touched."""
        if not touches:
            return set()
        x, y = self._corner
        starts = [
            Cells.union([part.cells_at(generation, move), self._nearby_cells[generation]])
            for move, generation in touches.items()
        ]
        rule = rule_of(self._colony).with_topology(None)
        lanes = Lanes([cells.moved(-x, -y) for cells in starts], rule)
        hopeful = set()
        for elapsed in range(1, _LOOKS[-1] + 1):
            cells, owners = lanes.step()
            if elapsed in _LOOKS:
                results = split_lanes(cells.moved(x, y), owners, len(starts))
                for (move, generation), result in zip(touches.items(), results, strict=True):
                    alone = part.cells_at(generation + elapsed, move)
                    if alone.box and _is_intact(alone, result.within(part.choose_box(alone, move))):
                        hopeful.add(move)
        return hopeful


def _list_moves_touching(dx: int, dy: int) -> list[Cell]:
    """Return the moves, within the search, that bring a part's cell close to one so far from it."""
    xs = range(max(-SEARCH_RADIUS, dx - _TOUCH), min(SEARCH_RADIUS, dx + _TOUCH) + 1)
    ys = range(max(-SEARCH_RADIUS, dy - _TOUCH), min(SEARCH_RADIUS, dy + _TOUCH) + 1)
    return [(x, y) for x in xs for y in ys]
