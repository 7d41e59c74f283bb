"""Defines `find_fate`, which says what becomes of a part that is added to a colony.

The part is run alone, and also with the colony. In any generation it is *intact* if its cells, and
those next to them, are the same in both runs. The preview tells the author the result.
"""

from itertools import product
from typing import NamedTuple

from lifegen.analysis.census import find_objects
from lifegen.base.geometry import Box, Cell, Window
from lifegen.life.cells import Cells
from lifegen.life.colony import Colony, body_of, colony_of, rule_of
from lifegen.life.universe import Universe
from lifegen.rules.rule import Rule

HORIZON = 500  # generations for which a part is watched
LONGEST_RECOVERY = 60  # A part that is not intact for this many generations in a row is destroyed.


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
        own_box = cells.box.grown(1) if "gun" in kinds else None
        universe = Universe(colony_of(cells, plane_rule))
        self._own_box = own_box
        self._grid = rule.topology
        self._generations = []
        for generation in range(HORIZON + LONGEST_RECOVERY + 1):
            universe.go_to(generation)
            now = universe.body().to_cells()
            self._generations.append(now.within(own_box) if own_box else now)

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


def find_fate(colony: Colony, part: SoloRun, offset: Cell = (0, 0)) -> Fate:
    """Return what becomes of a part that joins a colony, moved by an offset."""
    cells = Cells.union([part.cells_at(0, offset), body_of(colony).to_cells()])
    universe = Universe(colony_of(cells, rule_of(colony)), horizon=HORIZON)
    hit_at = None
    last_intact = -1
    for generation in range(HORIZON + LONGEST_RECOVERY + 1):
        alone = part.cells_at(generation, offset)
        if not alone.box:  # It has died by itself.
            return Fate(hit_at, generation)
        universe.go_to(generation)
        if is_intact(alone, read_cells(universe, part.choose_box(alone, offset))):
            last_intact = generation
            if generation >= HORIZON:
                break
        elif hit_at is None:
            hit_at = generation
        if generation - last_intact >= LONGEST_RECOVERY:
            return Fate(hit_at, last_intact + 1)
    return Fate(hit_at)


def read_cells(universe: Universe, box: Box) -> Cells:
    """Return the cells in a box, without listing those of the whole universe."""
    return Cells.of_grid(universe.states_in(Window(box))[::-1]).moved(box.x0, box.y1)


def is_intact(alone: Cells, among_others: Cells) -> bool:
    """Return whether a part's cells are all there, with no other cell next to any of them."""
    own = alone.to_dict()
    found = among_others.to_dict()
    if not own.items() <= found.items():
        return False
    steps = list(product((-1, 0, 1), repeat=2))
    others = found.keys() - own.keys()
    return not any((x + dx, y + dy) in own for x, y in others for dx, dy in steps)
