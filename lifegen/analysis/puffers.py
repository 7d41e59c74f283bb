"""Recognises patterns that travel and grow.

A *puffer* is a moving engine that leaves debris behind, and a *rake* is one that leaves only ships.
Seen from its engine, either is the same after a period, except at the far end of its trail. A
*breeder* or a *spacefiller* grows ever faster. An *interval* is a number of generations that is
thought to be a multiple of the period.
"""

from collections.abc import Callable, Iterator
from fractions import Fraction
from typing import NamedTuple

import numpy as np

from lifegen.analysis.pieces import expand_to_clumps, find_clumps
from lifegen.analysis.ships import find_debris, recognise_ship
from lifegen.base.geometry import Cell, Ints
from lifegen.life.cells import Cells
from lifegen.rules.rule import Rule

_MOST_PAIRS = 1200**2  # of cells, roughly, that are compared to guess a displacement
_DISPLACEMENTS_TO_TRY = 4
_BLOCK_SHIFT = 4  # Cells in touching blocks of side 2 ** this may yet disturb each other.
_MOST_CLUMPS = 400  # that are examined to find the front
_FEWEST_INTERVALS = 4  # over which growth must be seen to speed up evenly


class Puffer(NamedTuple):
    """Describes a puffer or a rake as it is at one generation."""

    displacement: Cell  # in one interval
    steady: Cells  # the engine, and as much of its trail as is regular
    front: Cell
    is_rake: bool


def recognise_puffer(
    cells: Cells, run_interval: Callable[[Cells], Cells], interval: int, rule: Rule
) -> Puffer | None:
    """Return these cells as a `Puffer` if they are a puffer or a rake, or else None.

    `run_interval` must return any cells as they are `interval` generations later.
    """
    later = run_interval(cells)
    furthest = interval * rule.transition.neighbourhood.reach
    for dx, dy in _guess_displacements(cells - later, later - cells, furthest):
        # Seen from the engine, few cells may be lost, and just as many in the next interval.
        lost = cells - later.moved(-dx, -dy)
        if 3 * lost.population > cells.population:
            continue
        gained = later - cells.moved(dx, dy)
        lost_next = later.moved(dx, dy) - run_interval(later)
        if lost_next.population != lost.population:
            continue
        # Seen from its stream, a gun is much the same. But the stream alone only moves.
        lost_clumps = expand_to_clumps(cells, lost, rule)
        stream = cells - lost_clumps
        if stream.population and run_interval(stream) == stream.moved(dx, dy):
            continue
        steady = _drop_cells_near(cells, lost)
        if front := _find_front(steady, (dx, dy), interval, rule):
            debris_gained = _count_debris(expand_to_clumps(later, gained, rule), rule)
            debris_lost = _count_debris(lost_clumps, rule)
            return Puffer((dx, dy), steady, front, is_rake=debris_gained <= debris_lost)
    return None


def _guess_displacements(removed: Cells, added: Cells, furthest: int) -> Iterator[Cell]:
    """Yield the few displacements that take the most removed cells onto added ones, best first."""
    stride = 1 + removed.population * added.population // _MOST_PAIRS
    sample = removed.in_reading_order().where(np.s_[::stride])
    dxs = np.subtract.outer(added.xs, sample.xs).ravel()
    dys = np.subtract.outer(added.ys, sample.ys).ravel()
    is_possible = np.maximum(np.abs(dxs), np.abs(dys)) <= furthest
    # Each displacement is packed into one number, so that equal ones can be counted.
    side = 2 * furthest + 1
    packed = (dxs[is_possible] + furthest) * side + dys[is_possible] + furthest
    distinct, counts = np.unique(packed, return_counts=True)
    commonest = distinct[np.argsort(-counts, kind="stable")[:_DISPLACEMENTS_TO_TRY]]
    for number in commonest.tolist():
        yield number // side - furthest, number % side - furthest


def _drop_cells_near(cells: Cells, others: Cells) -> Cells:
    """Return the cells whose blocks neither hold any of the others nor touch a block that does."""
    neighbour_offsets = [(dx << 32) + dy for dx in (-1, 0, 1) for dy in (-1, 0, 1)]
    nearby_blocks = np.add.outer(np.unique(_block_keys_of(others)), neighbour_offsets)
    return cells.where(~np.isin(_block_keys_of(cells), nearby_blocks))


def _block_keys_of(cells: Cells) -> Ints:
    keys: Ints = ((cells.xs >> _BLOCK_SHIFT) << 32) + (cells.ys >> _BLOCK_SHIFT)
    return keys


def _find_front(steady: Cells, displacement: Cell, interval: int, rule: Rule) -> Cell | None:
    """Return the foremost cell, leaving aside any ships that are sent on ahead."""
    if not steady.population:
        return None
    dx, dy = displacement
    velocity = Fraction(dx, interval), Fraction(dy, interval)
    clumps = find_clumps(steady, rule)
    how_far_ahead = clumps.find_edges().astype(float) @ np.array([dx, dx, dy, dy])
    for number in np.argsort(-how_far_ahead, kind="stable")[:_MOST_CLUMPS]:
        clump = clumps[number]
        ship = recognise_ship(clump, rule)
        if not ship or ship.species.velocity == velocity:
            foremost = int(np.argmax(clump.xs * float(dx) + clump.ys * float(dy)))
            return int(clump.xs[foremost]), int(clump.ys[foremost])
    return None


def _count_debris(cells: Cells, rule: Rule) -> int:
    """Return how many of the cells are in clumps that are not ships."""
    return sum(clump.population for clump in find_debris(cells, rule))


def grows_quadratically(populations: Ints) -> bool:
    """Return whether, for some interval, growth has been speeding up by just the same amount.

    `populations` has one for each generation so far.
    """
    latest_first = populations[::-1]

    def measure_acceleration(ago: Ints | int, interval: Ints | int) -> Ints:
        """Return the growth in the interval that ended `ago`, minus that in the one before."""
        end = latest_first[ago]
        middle = latest_first[ago + interval]
        start = latest_first[ago + 2 * interval]
        acceleration: Ints = end - 2 * middle + start
        return acceleration

    # Three moments rule out most intervals. Any that is left is tried on three quarters of the run.
    intervals = np.arange(1, len(populations) // _FEWEST_INTERVALS)
    latest = measure_acceleration(0, intervals)
    is_candidate = latest > 0
    is_candidate &= latest == measure_acceleration(intervals // 3, intervals)
    is_candidate &= latest == measure_acceleration(intervals - 1, intervals)
    for interval in intervals[is_candidate].tolist():
        moments = np.arange(len(populations) * 3 // 4 - 2 * interval)
        if np.ptp(measure_acceleration(moments, interval)) == 0:
            return True
    return False
