"""Measures what a colony does in the long run: which cells change, and which objects it makes.

The words are the Life community's. An oscillator's *rotor* is the cells that change, and its
*stator* is those that are always alive. *Heat* is the mean number of cells that change in a
generation, and *volatility* is the rotor's share of all those cells.

Each measure is None if it does not apply, or if a fixed amount of work is not enough to take it.
"""

from collections import Counter
from collections.abc import Iterator
from functools import lru_cache
from typing import Any, NamedTuple

import numpy as np

from lifegen.analysis.census import find_objects
from lifegen.analysis.identity import Identity, details_of, identify
from lifegen.analysis.objects import count_sightings
from lifegen.analysis.periods import list_prime_factors
from lifegen.analysis.pieces import concatenate
from lifegen.analysis.ships import find_box_without_escaping_ships
from lifegen.analysis.species import Sighting
from lifegen.base import limits
from lifegen.base.geometry import Box, Ints, bounding_box
from lifegen.life.cells import Cells
from lifegen.life.colony import Colony, colony_of, rule_of
from lifegen.life.universe import Universe

MEASURES = ("rotor", "stator", "heat", "volatility", "leaves")

_MOST_RECORDS = 10_000_000  # cells, over all the generations of a period
_COST_OF_A_GENERATION = 200  # in cells
_MOST_CELLS_TO_COUNT = 300_000  # that are split into objects
_MOST_CELLS_TO_COMPARE = 30_000  # in a gun or a puffer, with all that it has made
_SAMPLES_OF_AN_EXTENT = 60  # generations
_TIME_TO_SETTLE = 400  # generations, in which a puffer's exhaust becomes ash


class PeriodMap(NamedTuple):
    """Holds each cell that is ever alive in a cycle, and that cell's own period."""

    cells: Cells
    periods: Ints  # 1 for the stator
    is_whole: bool  # whether no other cell is ever alive

    @property
    def stator(self) -> int:
        return int((self.periods == 1).sum())

    @property
    def rotor(self) -> int:
        return len(self.periods) - self.stator


class _Record:
    """Holds every live cell of a run of one period, with its generation and its state."""

    def __init__(self, phases: list[Cells]) -> None:
        # The last phase is the first again, though it may have moved.
        self.period = len(phases) - 1
        recorded, self._times = concatenate(phases)
        self._states = recorded.states
        columns, column = np.unique(recorded.xs, return_inverse=True)
        rows, row = np.unique(recorded.ys, return_inverse=True)
        places, self._places = np.unique(row * len(columns) + column, return_inverse=True)
        self.cells = Cells(columns[places % len(columns)], rows[places // len(columns)])
        self._keys = np.sort(self._make_keys(self._times) + self._states)

    def _make_keys(self, times: Ints) -> Ints:
        keys: Ints = (self._places * (self.period + 1) + times) * limits.STATES
        return keys

    def _find_states_at(self, times: Ints) -> Ints:
        """Return the state that each recorded cell has at another time."""
        wanted = self._make_keys(times)
        found = self._keys[self._keys.searchsorted(wanted).clip(max=len(self._keys) - 1)] - wanted
        return np.where((found > 0) & (found < limits.STATES), found, 0)

    def count_changes(self) -> int:
        """Return how often a cell has changed its state, or been born, in the whole period."""
        is_changed = self._find_states_at(self._times + 1) != self._states
        is_newborn = self._find_states_at(self._times - 1) == 0
        return int(is_changed[self._times < self.period].sum() + is_newborn[self._times > 0].sum())

    def find_periods(self) -> Ints:
        """Find each cell's period, by dividing out every factor after which it is the same."""
        periods = np.full(self.cells.population, self.period)
        for prime, times in Counter(list_prime_factors(self.period)).items():
            for power in range(1, times + 1):
                later = (self._times + self.period // prime**power) % self.period
                repeats = np.ones(len(periods), bool)
                repeats[self._places[self._find_states_at(later) != self._states]] = False
                periods[repeats] //= prime
        return periods


def _run_period(colony: Colony, first: int, period: int, stride: int = 1) -> Iterator[Cells]:
    """Yield the cells of one period, from a generation up to and including its end."""
    universe = Universe(colony, horizon=first + period)
    for generation in range(first, first + period + 1, stride):
        universe.go_to(generation)
        yield universe.body().to_cells()


@lru_cache(maxsize=1)  # The heat and the period map come from the same run.
def _record(colony: Colony, first: int, period: int, box: Box | None = None) -> _Record | None:
    """Return the record of one period, or of the part of it that lies in a box."""
    if rule_of(colony).transition.inverse or period * _COST_OF_A_GENERATION > _MOST_RECORDS:
        return None
    phases = []
    work = 0
    for cells in _run_period(colony, first, period):
        work += max(cells.population, _COST_OF_A_GENERATION)
        if work > _MOST_RECORDS:
            return None
        phases.append(cells.within(box) if box else cells)
    return _Record(phases)


def _measure_heat(colony: Colony, identity: Identity) -> float | None:
    """Return the heat of an oscillator or a spaceship."""
    if identity.kind not in ("oscillator", "spaceship") or not identity.period:
        return None
    record = _record(colony, 0, identity.period)
    return record.count_changes() / record.period if record else None


def map_periods(colony: Colony) -> PeriodMap | None:
    """Return the period map of an oscillator, of a gun's body, or of what a colony settles into."""
    identity = identify(colony)
    period = identity.period or 1
    ash = details_of(identity).ash
    is_whole = identity.kind in ("still life", "oscillator")
    record = None
    if is_whole:
        record = _record(colony, 0, period)
    elif identity.kind == "settles" and ash.population:
        record = _record(colony_of(ash, rule_of(colony)), 0, period)
    elif identity.kind == "gun":
        first = (identity.settles_at or 0) + period  # Its first lap may lack a spark.
        record = _record(colony, first, period, find_body_of_gun(colony, identity))
    return PeriodMap(record.cells, record.find_periods(), is_whole) if record else None


def find_body_of_gun(colony: Colony, gun: Identity) -> Box | None:
    """Return the box around a gun in all its phases, without the ships that have left it."""
    return find_extent(colony, gun.settles_at or 0, gun.period or 1)


def find_extent(colony: Colony, first: int, generations: int) -> Box | None:
    """Return the box that a colony keeps to in some generations, but for ships that leave."""
    phases = _run_period(colony, first, generations, 1 + generations // _SAMPLES_OF_AN_EXTENT)
    boxes = (find_box_without_escaping_ships(cells, rule_of(colony)) for cells in phases)
    return bounding_box(*boxes)


def count_leaves(colony: Colony, identity: Identity) -> dict[str, int] | None:
    """Return how many of each object a colony settles into, the commonest first."""
    details = details_of(identity)
    if identity.kind != "settles" or details.ash.population > _MOST_CELLS_TO_COUNT:
        return None
    rule = rule_of(colony)
    objects = _find_objects_at_rest(colony_of(details.ash, rule), identity.period or 1)
    objects += find_objects(details.ships, rule)
    # Where the census finds a reaction, it has failed to tell a large object from its neighbours.
    return count_sightings(objects, rule) if all(o.species.repeats for o in objects) else None


def _find_objects_at_rest(ash: Colony, period: int) -> list[Sighting]:
    """Return the objects in ash, in a phase in which none seems to be a ship, if there is one.

    A ship that stays in the ash is going back and forth, and so is part of an oscillator.
    """
    rule = rule_of(ash)
    may_search = not rule.topology and period * ash.population <= _MOST_CELLS_TO_COMPARE
    for cells in _run_period(ash, 0, period if may_search else 0):
        objects = find_objects(cells, rule)
        if all(each.species.kind != "spaceship" for each in objects):
            break
    return objects


def count_emissions(colony: Colony, identity: Identity) -> dict[str, int] | None:
    """Return how many of each object a gun, a puffer or a rake adds in each period.

    The result is None unless two periods in a row add just the same objects.
    """
    period = identity.period or 1
    first = (identity.settles_at or 0) + (period if identity.kind == "gun" else _TIME_TO_SETTLE)
    rule = rule_of(colony)
    counts: list[Counter[str]] = []
    for cells in _run_period(colony, first, 2 * period, period):
        if cells.population > _MOST_CELLS_TO_COMPARE:
            return None
        counts.append(Counter(count_sightings(find_objects(cells, rule), rule)))
    first_count, second_count, third_count = counts
    added = second_count - first_count
    is_steady = first_count + added == second_count and second_count + added == third_count
    return dict(added.most_common()) if is_steady and added and "reaction" not in added else None


def measure_colony(colony: Colony) -> dict[str, Any]:
    """Return each of the `MEASURES` of a colony."""
    identity = identify(colony)
    found = map_periods(colony) if identity.kind == "oscillator" else None
    return {
        "rotor": found.rotor if found else None,
        "stator": found.stator if found else None,
        "heat": _measure_heat(colony, identity),
        "volatility": found.rotor / len(found.periods) if found else None,
        "leaves": count_leaves(colony, identity),
    }
