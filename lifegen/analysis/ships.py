"""Finding the spaceships among a colony's cells, and which of them have got away."""

from collections.abc import Iterable, Iterator
from fractions import Fraction
from functools import cache, lru_cache
from itertools import combinations
from typing import NamedTuple

import numpy as np

from lifegen.base import limits
from lifegen.base.geometry import Box, Cell, Ints
from lifegen.life.cells import Cells
from lifegen.life.colony import colony_of, fitted
from lifegen.life.engines.registry import uncompiled
from lifegen.life.universe import Universe
from lifegen.rules.rule import CONWAY, Rule

Velocity = tuple[Fraction, Fraction]

_LOOSER = 3  # A formation's blocks are 2 ** this times as wide as a clump's.
_LARGEST_SHIP = 3000  # cells
_LARGEST_FLEET = 8000
_COMMON_PERIOD = 4
_LONGEST_PERIOD = 200


class Ship(NamedTuple):
    cells: Cells
    period: int
    displacement: Cell

    @property
    def box(self) -> Box:
        assert self.cells.box
        return self.cells.box

    @property
    def velocity(self) -> Velocity:
        dx, dy = self.displacement
        return Fraction(dx, self.period), Fraction(dy, self.period)

    def after(self, generations: int, rule: Rule) -> Cells:
        """Its cells so many generations later, or earlier."""
        laps, phase = divmod(generations, self.period)
        dx, dy = self.displacement
        return stepped(self.cells, rule, phase).moved(laps * dx, laps * dy)


def stepped(cells: Cells, rule: Rule, generations: int) -> Cells:
    engine = uncompiled(cells, rule, limits.DEFAULT_MEMORY)
    while generations:
        generations -= engine.advance(generations)
    return engine.snapshot()


def _tight(rule: Rule) -> int:
    """Cells in touching blocks of 2 ** this belong to one clump."""
    return (2 * rule.transition.neighbourhood.reach).bit_length()


def _common_period(rule: Rule) -> int:
    return _COMMON_PERIOD if rule == CONWAY else 3 * _COMMON_PERIOD


def as_ship(cells: Cells, rule: Rule, longest_period: int | None = None) -> Ship | None:
    """These cells as a spaceship, if on their own they are one."""
    if cells.population > _LARGEST_SHIP or (cells.box and cells.box.side > _LARGEST_SHIP // 4):
        return None
    cycle = cycle_of(cells.at_origin(), rule, longest_period or _common_period(rule))
    return Ship(cells, *cycle) if cycle and any(cycle[1]) else None


@lru_cache(maxsize=2048)
def cycle_of(cells: Cells, rule: Rule, longest_period: int) -> tuple[int, Cell] | None:
    """The period after which a few cells take the same shape again, and how far they move."""
    shape = cells.at_origin()
    now = cells
    generation = 0
    populations = Universe(colony_of(fitted(cells, rule.topology), rule)).census(longest_period)
    for period in (np.flatnonzero(populations == cells.population) + 1).tolist():
        now = stepped(now, rule, period - generation)
        generation = period
        if now.box and cells.box and now.at_origin() == shape:
            return period, (now.box.x0 - cells.box.x0, now.box.y0 - cells.box.y0)
    return None


class Clumps:
    """A colony split into groups of cells that lie close together."""

    def __init__(self, cells: Cells, shift: int) -> None:
        labels = _labels(cells, shift)
        order = np.argsort(labels, kind="stable")
        self._cells = cells.where(order)
        self._starts = np.flatnonzero(np.diff(labels[order], prepend=-1, append=-2))

    def __len__(self) -> int:
        return len(self._starts) - 1 if self._cells.population else 0

    def __getitem__(self, number: int) -> Cells:
        span = slice(self._starts[number], self._starts[number + 1])
        return self._cells.where(span)

    def __iter__(self) -> Iterator[Cells]:
        """The largest first, as those are the least likely to be ships."""
        return map(self.__getitem__, np.argsort(-np.diff(self._starts), kind="stable")[: len(self)])

    def edges(self) -> Ints:
        """Each clump's x0, x1, y0 and y1."""
        axes = (self._cells.xs, self._cells.ys)
        starts = self._starts[:-1]
        ends = [end.reduceat(axis, starts) for axis in axes for end in (np.minimum, np.maximum)]
        return np.stack(ends, axis=1)


def clumps_of(cells: Cells, rule: Rule) -> Clumps:
    return Clumps(cells, _tight(rule))


def _labels(cells: Cells, shift: int) -> Ints:
    """A number for each cell that it shares with the rest of its clump."""
    columns, rows = (_ranks(axis >> shift) for axis in (cells.xs, cells.ys))
    blocks, block_of = np.unique(rows << 32 | columns, return_inverse=True)
    wanted = blocks + np.array([[1], [(1 << 32) - 1], [1 << 32], [(1 << 32) + 1]])
    found = blocks.searchsorted(wanted).clip(max=len(blocks) - 1)
    is_link = blocks[found] == wanted
    left, right = np.nonzero(is_link)[1], found[is_link]
    labels = np.arange(len(blocks))
    while (labels[left] != labels[right]).any():
        ends = labels[left], labels[right]
        np.minimum.at(labels, np.maximum(*ends), np.minimum(*ends))
        while (labels[labels] != labels).any():
            labels = labels[labels]
    return labels[block_of]


def _ranks(values: Ints) -> Ints:
    """Numbers of at most 31 bits, in the same order, that are adjacent where the values are."""
    if not len(values) or np.ptp(values) < 2**30:
        return values - values[:1] + 2**30
    distinct, which = np.unique(values, return_inverse=True)
    ranks: Ints = np.cumsum(np.minimum(np.diff(distinct, prepend=distinct[:1] - 1), 2))[which]
    return ranks


def clumps_touching(cells: Cells, some: Cells, rule: Rule) -> Cells:
    """The whole of each clump that holds any of `some`."""
    if not 0 < some.population <= _LARGEST_FLEET:
        return some
    labels = _labels(cells, _tight(rule))
    return cells.where(np.isin(labels, labels[cells.shared_with(some)]))


def only_ships(cells: Cells, rule: Rule) -> list[Ship] | None:
    """The ships that these cells make up, or None if anything else is among them."""
    if cells.population > _LARGEST_FLEET:
        return None
    ships = []
    for formation in Clumps(cells, _tight(rule) + _LOOSER):
        # A large ship can be a formation of pieces, none of which would fly alone.
        found = (
            _all_ships(clumps_of(formation, rule), rule, _common_period(rule))
            or _all_ships([formation], rule, _LONGEST_PERIOD)
            or _all_ships(clumps_of(formation, rule), rule, _LONGEST_PERIOD // 8)
        )
        if not found:
            return None
        ships += found
    return ships


def _all_ships(clumps: Iterable[Cells], rule: Rule, longest_period: int) -> list[Ship]:
    ships = []
    for clump in clumps:
        if not (ship := as_ship(clump, rule, longest_period)):
            return []
        ships.append(ship)
    return ships


def is_parting(box: Box, other: Box, velocity: Velocity, clearance: int) -> bool:
    """Whether `box` is clear of `other` and, at this relative velocity, always will be."""
    vx, vy = velocity
    other = other.grown(clearance)
    return (
        (box.x0 > other.x1 and vx >= 0)
        or (box.x1 < other.x0 and vx <= 0)
        or (box.y0 > other.y1 and vy >= 0)
        or (box.y1 < other.y0 and vy <= 0)
    )


def never_meet(ships: Iterable[Ship], light: int) -> bool:
    """Whether the fleets of ships with different velocities have all passed each other."""
    fleets: dict[Velocity, Box] = {}
    for ship in ships:
        fleets[ship.velocity] = fleets.get(ship.velocity, ship.box).union(ship.box)
    return all(
        is_parting(fleets[a], fleets[b], (a[0] - b[0], a[1] - b[1]), clearance=6 * light)
        for a, b in combinations(fleets, 2)
    )


def box_without_escapees(cells: Cells, rule: Rule) -> Box | None:
    """The box around a colony, less the ships at its edges that are heading out."""
    if not cells.box or rule.topology:
        return cells.box
    clumps = clumps_of(cells, rule)
    edges = clumps.edges()
    stays = np.ones(len(clumps), bool)
    ship_in = cache(lambda number: as_ship(clumps[number], rule))
    # A ship may hide another that is leaving by a different side, so go round twice.
    for side in (0, 1, 2, 3) * 2:
        outward = 1 if side % 2 else -1
        for number in np.argsort(-outward * edges[:, side], kind="stable"):
            if stays[number]:
                ship = ship_in(number)
                if not ship or ship.displacement[side // 2] * outward <= 0:
                    break
                stays[number] = False
    if not stays.any():
        return None
    lowest = edges[stays].min(axis=0).tolist()
    highest = edges[stays].max(axis=0).tolist()
    return Box(lowest[0], highest[1], lowest[2], highest[3])
