"""Patterns that travel and grow: puffers and rakes, and breeders, which grow ever faster.

Seen from its engine, a puffer is the same after a period, but for the far end of its trail.
"""

from collections.abc import Callable, Iterator
from fractions import Fraction
from typing import NamedTuple

import numpy as np

from lifegen.analysis.ships import as_ship, clumps_of, clumps_touching
from lifegen.base.geometry import Cell, Ints
from lifegen.life.cells import Cells
from lifegen.rules.rule import Rule

_MOST_VOTERS = 1200
_CANDIDATES = 4
_ZONE = 4  # Cells in touching blocks of 2 ** this may yet be disturbed by each other.
_MOST_CLUMPS = 400
_LEAST_LAPS = 4  # over which growth must be seen to speed up evenly
_DENSEST_BREEDER = 0.1  # A pattern that fills its box with cells is not making anything.


class Puffer(NamedTuple):
    displacement: Cell  # in a lap
    steady: Cells  # the engine, and as much of its trail as is regular
    nose: Cell
    is_rake: bool


def as_puffer(
    cells: Cells, after_a_lap: Callable[[Cells], Cells], lap: int, rule: Rule
) -> Puffer | None:
    later = after_a_lap(cells)
    furthest = lap * rule.transition.neighbourhood.reach
    for shift in _likely_shifts(cells - later, later - cells, furthest):
        lost = cells - later.moved(-shift[0], -shift[1])
        if 3 * lost.population > cells.population:
            continue
        gained = later - cells.moved(*shift)
        if (later.moved(*shift) - after_a_lap(later)).population != lost.population:
            continue
        # Seen from its stream, a gun is much the same. But the stream alone only moves.
        stream = cells - clumps_touching(cells, lost, rule)
        if stream.population and after_a_lap(stream) == stream.moved(*shift):
            continue
        steady = _clear_of(cells, lost)
        if nose := _nose(steady, shift, lap, rule):
            debris = _not_ships(clumps_touching(later, gained, rule), rule)
            debris -= _not_ships(clumps_touching(cells, lost, rule), rule)
            return Puffer(shift, steady, nose, is_rake=debris <= 0)
    return None


def _likely_shifts(gone: Cells, come: Cells, furthest: int) -> Iterator[Cell]:
    """Those that take most of the cells that went onto cells that came."""
    few = gone.in_reading_order()
    few = few.where(np.s_[:: 1 + few.population * come.population // _MOST_VOTERS**2])
    dxs, dys = (np.subtract.outer(*axes).ravel() for axes in [(come.xs, few.xs), (come.ys, few.ys)])
    is_possible = np.maximum(np.abs(dxs), np.abs(dys)) <= furthest
    side = 2 * furthest + 1
    ballots = (dxs[is_possible] + furthest) * side + dys[is_possible] + furthest
    shifts, votes = np.unique(ballots, return_counts=True)
    for shift in shifts[np.argsort(-votes, kind="stable")[:_CANDIDATES]].tolist():
        yield shift // side - furthest, shift % side - furthest


def _clear_of(cells: Cells, others: Cells) -> Cells:
    def blocks(of: Cells) -> Ints:
        numbers: Ints = (of.xs >> _ZONE << 32) + (of.ys >> _ZONE)
        return numbers

    around = [(dx << 32) + dy for dx in (-1, 0, 1) for dy in (-1, 0, 1)]
    return cells.where(~np.isin(blocks(cells), np.add.outer(np.unique(blocks(others)), around)))


def _nose(steady: Cells, shift: Cell, lap: int, rule: Rule) -> Cell | None:
    """The foremost cell, leaving aside any ships that are sent on ahead."""
    if not steady.population:
        return None
    clumps = clumps_of(steady, rule)
    ahead = clumps.edges().astype(float) @ np.repeat(shift, 2)
    for number in np.argsort(-ahead, kind="stable")[:_MOST_CLUMPS]:
        clump = clumps[number]
        ship = as_ship(clump, rule)
        if not ship or ship.velocity == (Fraction(shift[0], lap), Fraction(shift[1], lap)):
            first = int(np.argmax(clump.xs * float(shift[0]) + clump.ys * float(shift[1])))
            return int(clump.xs[first]), int(clump.ys[first])
    return None


def _not_ships(cells: Cells, rule: Rule) -> int:
    return sum(clump.population for clump in clumps_of(cells, rule) if not as_ship(clump, rule))


def is_breeding(populations: Ints, cells: Cells) -> bool:
    """Whether, over some lap, growth has been speeding up by just the same amount."""
    if not cells.box or cells.population > _DENSEST_BREEDER * cells.box.width * cells.box.height:
        return False
    backwards = populations[::-1]
    laps = np.arange(1, len(backwards) // _LEAST_LAPS)

    def speeding(back: Ints | int, lap: Ints | int) -> Ints:
        gain: Ints = backwards[back] - 2 * backwards[back + lap] + backwards[back + 2 * lap]
        return gain

    now = speeding(0, laps)
    laps = laps[(now > 0) & (now == speeding(laps // 3, laps)) & (now == speeding(laps - 1, laps))]
    spans = ((np.arange(len(backwards) * 3 // 4 - 2 * lap), lap) for lap in laps.tolist())
    return any(np.ptp(speeding(*span)) == 0 for span in spans)
