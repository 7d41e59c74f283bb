"""Finds out which pieces repeat when each is run on its own, for `search.py`.

The pieces run together in `Lanes`, in rounds that double in length. After each round, those that
are unlikely to come back to their first shape are dropped. Work is counted in cells stepped, so
the answer is the same on every machine.
"""

from collections.abc import Iterable, Sequence
from typing import NamedTuple

import numpy as np

from lifegen.base import limits
from lifegen.base.geometry import Cell
from lifegen.census.lanes import Lanes, split_lanes
from lifegen.census.pieces import Piece, measure_groups
from lifegen.life.cells import Cells
from lifegen.rules.rule import Rule

COMMON_PERIOD = 4  # It is the length of the first round, which is run whatever it costs.

_MOST_WORK = 3_000_000  # cells stepped in all the other rounds
_COST_OF_A_TILE = 300  # in cells; a rule that is not two states on a 3×3 block runs on tiles
_MOST_GROWTH = 4  # An object's population is taken to stay within this factor ...
_SPARKS = 60  # ... and this many cells more.


class Cycle(NamedTuple):
    """Says after how many generations a shape comes back, and how far it has moved by then."""

    period: int
    displacement: Cell


class _Trial(NamedTuple):
    """Holds a piece that is still being run, and its cells now. They started at the origin."""

    piece: Piece
    cells: Cells


def find_cycles(pieces: Iterable[Piece], rule: Rule, longest_period: int) -> dict[int, Cycle]:
    """Return the cycle of each shape that repeats, by the shape's hash."""
    by_shape = {piece.shape_hash: piece for piece in pieces if _is_small_enough(piece)}
    trials = [_Trial(piece, piece.cells.at_origin()) for piece in by_shape.values()]
    cycles: dict[int, Cycle] = {}
    generations = range(1, COMMON_PERIOD + 1)
    work_left = _MOST_WORK
    while trials and generations:
        trials = _run_round(trials, rule, generations, cycles)
        reached = generations[-1]
        generations = range(reached + 1, min(2 * reached, longest_period) + 1)
        # Half of the work is kept for later rounds. The smallest trials go first.
        trials.sort(key=lambda trial: trial.cells.population)
        costs = len(generations) * np.cumsum([_estimate_cost(trial, rule) for trial in trials])
        del trials[costs.searchsorted(work_left // 2, "right") :]
        work_left -= int(costs[len(trials) - 1]) if trials else 0
    return cycles


def _is_small_enough(piece: Piece) -> bool:
    return max(piece.cells.population, piece.box.side) <= limits.OBJECT_SIZE


def _estimate_cost(trial: _Trial, rule: Rule) -> int:
    tile = _COST_OF_A_TILE * rule.transition.neighbourhood.reach
    return trial.cells.population + (0 if rule.is_binary_3x3 else tile)


def _run_round(
    trials: Sequence[_Trial], rule: Rule, generations: range, cycles: dict[int, Cycle]
) -> list[_Trial]:
    """Run trials through some generations, add to `cycles`, and return the trials that are open."""
    count = len(trials)
    original_hashes = np.array([trial.piece.shape_hash for trial in trials])
    was_inverted = trials[0].piece.cells.is_inverted
    lanes = Lanes([trial.cells for trial in trials], rule)
    is_open = np.ones(count, bool)
    hashes_at_round_start = None
    for generation in generations:
        cells, owners = lanes.step()
        if cells.is_inverted != was_inverted:  # The background blinks, and is in its other phase.
            continue
        x0, y0, hashes = measure_groups(cells, owners, count)
        for lane in np.flatnonzero(is_open & (hashes == original_hashes)).tolist():
            cycles[trials[lane].piece.shape_hash] = Cycle(
                generation, (int(x0[lane]), int(y0[lane]))
            )
        is_open &= hashes != original_hashes
        if hashes_at_round_start is None:
            hashes_at_round_start = hashes
        else:  # One that repeats a later shape has died, or has become some other object.
            is_open &= hashes != hashes_at_round_start
        if not is_open.any():
            return []
    latest = zip(trials, split_lanes(cells, owners, count), is_open, strict=True)
    return [
        _Trial(trial.piece, now)
        for trial, now, is_still_open in latest
        if is_still_open and now.population <= _MOST_GROWTH * trial.piece.cells.population + _SPARKS
    ]
