"""Recognises spaceships among a colony's cells, and says which of them have got away.

A group of cells is a ship if, run on its own, it takes the same shape again in another place.
"""

from collections.abc import Iterable, Iterator
from functools import cache, lru_cache
from itertools import combinations

import numpy as np

from lifegen.analysis.cycles import find_cycles, list_phases
from lifegen.analysis.pieces import (
    MOST_CELLS_IN_SHIPS,
    concatenate,
    find_clumps,
    find_formations,
    make_pieces,
)
from lifegen.analysis.species import REACTING, Sighting, Species, Velocity
from lifegen.base.geometry import Box
from lifegen.life.cells import Cells
from lifegen.life.colony import colony_of
from lifegen.life.universe import Universe
from lifegen.rules.rule import CONWAY, Rule

GLIDER_PERIOD = 4  # which is also that of the other common ships

_LARGEST_SHIP = 3000  # cells
_WIDEST_SHIP = 750  # cells
_LONGEST_PERIOD = 200  # that is looked for in a whole formation
_LONGEST_CLUMP_PERIOD = 25  # and in each of its clumps
_FLEET_CLEARANCE = 6  # cells, times the speed of light


def move_object(sighting: Sighting, generations: int, rule: Rule) -> Cells:
    """Return an object's cells so many generations later, or earlier if that is negative."""
    _, box, species = sighting
    periods, phase = divmod(generations, species.period)
    dx, dy = species.displacement
    shape = _find_phase(shape_of(sighting, rule), rule.with_topology(None), phase)
    return shape.moved(box.x0 + periods * dx, box.y0 + periods * dy)


def shape_of(sighting: Sighting, rule: Rule) -> Cells:
    """Return an object's cells at the origin, joined up if it lies across the edge of a torus."""
    cells, box, _ = sighting
    xs, ys = cells.xs - box.x0, cells.ys - box.y0
    if grid := rule.topology:
        xs, ys = xs % (grid.width or box.width), ys % (grid.height or box.height)
    return cells.at(xs, ys)


@lru_cache(maxsize=2048)
def _find_phase(cells: Cells, rule: Rule, phase: int) -> Cells:
    return list_phases(cells, rule, phase + 1)[-1] if phase else cells


def _choose_common_period(rule: Rule) -> int:
    """Return the longest period that a quick search for a ship should allow."""
    return GLIDER_PERIOD if rule == CONWAY else 3 * GLIDER_PERIOD


def recognise_ship(cells: Cells, rule: Rule, longest_period: int | None = None) -> Sighting | None:
    """Return these cells as a ship if on their own they are one, or else None."""
    box = cells.box
    if not box or cells.population > _LARGEST_SHIP or box.side > _WIDEST_SHIP:
        return None
    species = _find_species(cells.at_origin(), rule, longest_period or _choose_common_period(rule))
    return Sighting(cells, box, species) if species.kind == "spaceship" else None


@lru_cache(maxsize=2048)
def _find_species(cells: Cells, rule: Rule, longest_period: int) -> Species:
    if rule.transition.fills_empty_space:  # Nothing can be run on its own.
        return REACTING
    rule = rule.with_topology(None)
    if longest_period > _choose_common_period(rule):
        longest_period = _find_longest_echo(cells, rule, longest_period)
    if not longest_period:
        return REACTING
    (piece,) = make_pieces(*concatenate([cells]))
    return find_cycles([piece], rule, longest_period).get(piece.shape_hash, REACTING)


def _find_longest_echo(cells: Cells, rule: Rule, longest_period: int) -> int:
    """Return the longest period with which the population repeats, or 0 if there is none.

    Counting cells is far quicker than comparing shapes, and rules out most of what is no ship.
    """
    later = Universe(colony_of(cells, rule)).record_populations(longest_period + GLIDER_PERIOD)
    populations = [cells.population, *later.tolist()]
    periods = range(longest_period, 0, -1)
    return next((n for n in periods if populations[n:] == populations[:-n]), 0)


def find_debris(cells: Cells, rule: Rule) -> Iterator[Cells]:
    """Yield the clumps that are not ships, the largest first."""
    return (clump for clump in find_clumps(cells, rule) if not recognise_ship(clump, rule))


def split_into_ships(cells: Cells, rule: Rule) -> list[Sighting] | None:
    """Return the ships that these cells make up, or None if anything else is among them."""
    if cells.population > MOST_CELLS_IN_SHIPS:
        return None
    ships = []
    for formation in find_formations(cells, rule):
        # A large ship can be a formation of pieces, none of which would fly alone.
        found = (
            _recognise_all(find_clumps(formation, rule), rule, _choose_common_period(rule))
            or _recognise_all([formation], rule, _LONGEST_PERIOD)
            or _recognise_all(find_clumps(formation, rule), rule, _LONGEST_CLUMP_PERIOD)
        )
        if not found:
            return None
        ships += found
    return ships


def _recognise_all(clumps: Iterable[Cells], rule: Rule, longest_period: int) -> list[Sighting]:
    """Return each clump as a ship, or an empty list if any of them is not one."""
    ships = []
    for clump in clumps:
        if not (ship := recognise_ship(clump, rule, longest_period)):
            return []
        ships.append(ship)
    return ships


def stays_clear(box: Box, other: Box, velocity: Velocity, clearance: int) -> bool:
    """Return whether `box` is clear of `other` and, at this relative velocity, always will be."""
    vx, vy = velocity
    other = other.grown(clearance)
    return (
        (box.x0 > other.x1 and vx >= 0)
        or (box.x1 < other.x0 and vx <= 0)
        or (box.y0 > other.y1 and vy >= 0)
        or (box.y1 < other.y0 and vy <= 0)
    )


def will_never_meet(ships: Iterable[Sighting], light_speed: int) -> bool:
    """Return whether all fleets have passed each other. A fleet is the ships of one velocity."""
    fleets: dict[Velocity, Box] = {}
    for ship in ships:
        velocity = ship.species.velocity
        fleets[velocity] = fleets.get(velocity, ship.box).union(ship.box)
    clearance = _FLEET_CLEARANCE * light_speed
    for first, second in combinations(fleets, 2):
        relative_velocity = first[0] - second[0], first[1] - second[1]
        if not stays_clear(fleets[first], fleets[second], relative_velocity, clearance):
            return False
    return True


def find_box_without_escaping_ships(cells: Cells, rule: Rule) -> Box | None:
    """Return the box around a colony, leaving out the ships at its edges that are heading out."""
    if not cells.box or rule.topology:
        return cells.box
    clumps = find_clumps(cells, rule)
    edges = clumps.find_edges()
    stays = np.ones(len(clumps), bool)
    ship_in = cache(lambda number: recognise_ship(clumps[number], rule))
    # A ship may hide another that is leaving by a different side, so go round twice.
    for side in (0, 1, 2, 3) * 2:  # left, right, bottom and top, as in a `Box`
        axis = side // 2
        outward = 1 if side % 2 else -1
        for number in np.argsort(-outward * edges[:, side], kind="stable"):
            if stays[number]:
                ship = ship_in(number)
                if not ship or ship.species.displacement[axis] * outward <= 0:
                    break
                stays[number] = False
    if not stays.any():
        return None
    lowest = edges[stays].min(axis=0).tolist()
    highest = edges[stays].max(axis=0).tolist()
    return Box(lowest[0], highest[1], lowest[2], highest[3])
