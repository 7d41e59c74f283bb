"""Defines `PlaceFinder`, which finds nearby places at which a part is hit and survives.

That is how the preview helps to put an eater in the path of a glider. A full test of each place
would take too long, so there are three steps:

1. The colony is run once without the part, to see when it would first touch each place.
2. From that moment, a short run of what is nearby shows whether the part may recover.
3. Only those places get the full test of `fates.py`.
"""

from itertools import islice

import numpy as np

from lifegen.analysis.cycles import Lanes, split_lanes
from lifegen.analysis.fates import (
    HORIZON,
    LONGEST_RECOVERY,
    SoloRun,
    find_fate,
    is_intact,
    read_cells,
)
from lifegen.base.geometry import Box, Cell
from lifegen.life.cells import Cells
from lifegen.life.colony import Colony, rule_of
from lifegen.life.universe import Universe

SEARCH_RADIUS = 8  # cells
_TOUCH = 2  # Cells this close to each other have a neighbour in common.
_SHORT_RUN_MARGIN = 40  # cells around the part that take part in the short run
# The generations after the first touch at which the short run looks. They are unevenly spaced, so
# that a part that a stream keeps hitting is seen between two hits.
_LOOKS = (13, 22, 37, 47, LONGEST_RECOVERY)
_MOST_PLACES = 8
_MOST_FULL_TESTS = 24


class PlaceFinder:
    """Searches around one box of a colony, for any parts that start within that box."""

    def __init__(self, colony: Colony, box: Box) -> None:
        self._colony = colony
        self._corner = box.x0, box.y0
        universe = Universe(colony, horizon=HORIZON)
        surroundings = box.grown(SEARCH_RADIUS + _SHORT_RUN_MARGIN)
        self._nearby_cells = []  # for each generation
        for generation in range(HORIZON + 1):
            universe.go_to(generation)
            self._nearby_cells.append(read_cells(universe, surroundings))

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
                    if alone.box and is_intact(alone, result.within(part.choose_box(alone, move))):
                        hopeful.add(move)
        return hopeful


def _list_moves_touching(dx: int, dy: int) -> list[Cell]:
    """Return the moves, within the search, that bring a part's cell close to one so far from it."""
    xs = range(max(-SEARCH_RADIUS, dx - _TOUCH), min(SEARCH_RADIUS, dx + _TOUCH) + 1)
    ys = range(max(-SEARCH_RADIUS, dy - _TOUCH), min(SEARCH_RADIUS, dy + _TOUCH) + 1)
    return [(x, y) for x in xs for y in ys]
