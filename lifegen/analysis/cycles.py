"""Runs many small patterns at once, each as if it were alone, and finds out which of them repeat.

One step of an engine takes about as long for a hundred such patterns as for one. The search for
cycles goes in rounds that double in length. After each round, the patterns that are unlikely to
come back to their first shape are dropped. Work is counted in cells stepped, so the answer is the
same on every machine.
"""

from collections.abc import Iterable, Sequence
from typing import NamedTuple

import numpy as np

from lifegen.analysis.pieces import Piece, concatenate, measure_groups
from lifegen.analysis.species import Species
from lifegen.base import limits
from lifegen.base.geometry import Ints
from lifegen.base.progress import stop_if_cancelled
from lifegen.life.cells import Cells
from lifegen.life.engines.registry import start_numpy_engine
from lifegen.rules.rule import Rule

COMMON_PERIOD = 4  # It is the length of the first round, which is run whatever it costs.

_MOST_WORK = 3_000_000  # cells stepped in all the other rounds
_COST_OF_A_TILE = 300  # in cells; a rule that is not two states on a 3×3 block runs on tiles
_MOST_GROWTH = 4  # An object's population is taken to stay within this factor ...
_SPARKS = 60  # ... and this many cells more.
# Each pattern has a lane of 2 ** this many rows. One of `limits.OBJECT_SIZE` that starts at the
# origin cannot leave its lane in any run that a census makes.
_LANE_SHIFT = 22
# Some engines work in square tiles. A small pattern that starts this far in needs only one.
_INSET = 24


class Lanes:
    """Runs patterns that lie near the origin, in one universe but far apart from each other."""

    def __init__(self, patterns: Sequence[Cells], rule: Rule) -> None:
        cells, lanes = concatenate(patterns)
        spread_out = cells.at(cells.xs + _INSET, cells.ys + _INSET + (lanes << _LANE_SHIFT))
        self._engine = start_numpy_engine(spread_out, rule, limits.DEFAULT_MEMORY)

    def step(self) -> tuple[Cells, Ints]:
        """Run one generation. Return all the cells, moved back, and the lane of each."""
        stop_if_cancelled()
        self._engine.advance(1)
        cells = self._engine.snapshot()
        # A pattern can grow below its start, so this rounds to the nearest lane.
        lanes = (cells.ys + (1 << (_LANE_SHIFT - 1))) >> _LANE_SHIFT
        return cells.at(cells.xs - _INSET, cells.ys - _INSET - (lanes << _LANE_SHIFT)), lanes


def split_lanes(cells: Cells, lanes: Ints, count: int) -> list[Cells]:
    """Return the cells of each lane, given the result of `Lanes.step`."""
    order = np.argsort(lanes, kind="stable")
    edges = lanes[order].searchsorted(np.arange(count + 1)).tolist()
    return [cells.where(order[edges[lane] : edges[lane + 1]]) for lane in range(count)]


def list_phases(cells: Cells, rule: Rule, period: int) -> list[Cells]:
    """Return a pattern that lies near the origin, in each generation of one period."""
    lanes = Lanes([cells], rule)
    return [cells, *(lanes.step()[0] for _ in range(period - 1))]


class _Trial(NamedTuple):
    """Holds a piece that is still being run, and its cells now. They started at the origin."""

    piece: Piece
    cells: Cells


def find_cycles(pieces: Iterable[Piece], rule: Rule, longest_period: int) -> dict[int, Species]:
    """Return the species of each shape that repeats, by the shape's hash."""
    by_shape = {piece.shape_hash: piece for piece in pieces if _is_small_enough(piece)}
    trials = [_Trial(piece, piece.cells.at_origin()) for piece in by_shape.values()]
    cycles: dict[int, Species] = {}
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
    trials: Sequence[_Trial], rule: Rule, generations: range, cycles: dict[int, Species]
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
            shift = int(x0[lane]), int(y0[lane])
            cycles[trials[lane].piece.shape_hash] = Species.of_cycle(generation, shift)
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
