"""Defines `EngineChooser`, which picks the engine for `engine: auto` as a run goes on.

A run starts on the sparse engine, and stays there while that costs less than starting Numba would.
Then it moves to tiles. Nothing can tell beforehand whether a pattern is regular enough for
HashLife, so a long run gives HashLife a trial, and keeps whichever engine is quicker.

A *stint* is one call to an engine. Call `choose_next_engine` before each, and `record_stint` after.
A *jump* is the number of generations that the universe was asked to advance by, and a *leap* is the
number that HashLife is asked for in one stint.
"""

import math
from collections.abc import Iterator
from dataclasses import dataclass, field
from typing import ClassVar

from lifegen.base import limits
from lifegen.life.colony import Body
from lifegen.life.engines.registry import (
    HASHLIFE,
    SPARSE,
    TILES,
    can_leap,
    is_tile_engine_compiled,
    is_tile_engine_loaded,
    list_engines_for,
)
from lifegen.life.quadtree import Quadtree
from lifegen.rules.rule import Rule

# Rough costs in seconds. Only their ratios matter, and those vary little between machines.
# A generation costs an engine's `STEP_COST`, plus its `CELL_COST` for each live cell.
_SPARSE_STEP_COST = 30e-6
_SPARSE_CELL_COST = 0.1e-6
_STATES_STEP_COST = 200e-6
_STATES_CELL_COST = 0.3e-6
_TILE_STEP_COST = 1e-6
_TILE_CELL_COST = 2e-9
_JUMP_COST = 10 * _SPARSE_STEP_COST  # overhead for each jump, which is not held against HashLife
_ENGINE_CHANGE_COST = 0.004  # once the new engine is loaded
_NUMBA_STARTUP_COST = 0.9  # to import Numba and load the kernels, once in a process
_COMPILING_COST = 4.0  # in place of that, if they are not yet in Numba's cache

_MOST_JOBS_TO_COUNT = 10  # A batch starts with its longest jobs, so later ones are less like them.
_LONG_RUN = 4.0  # seconds still to go, below which neither HashLife nor tiles is given up
_QUICK_LEAP = 0.02  # seconds
_STINTS_TO_TIME = 3
_TRIAL_BACKOFF = 4  # After a failed trial, the next waits until the run is this many times as old.

_SOUP_LIFETIME = 10_000  # generations; a shorter run is over before HashLife could learn much
_SHORTEST_LEAP = 16  # HashLife gains little on jumps shorter than this
_MOST_CELLS_TO_LIST = 1_000_000
_TOO_LONG_FOR_TILES = 2**26  # generations


@dataclass
class EngineChooser:
    """Keeps track of what each stint of one run costs, and chooses the engine for the next."""

    rule: Rule
    leap: int = 64  # generations that HashLife is asked for at a time
    # Seconds on the sparse engine are estimated, not timed, so a busy machine never loads Numba.
    _sparse_cost: float = 0.0
    _sparse_cost_of_all_runs: ClassVar[float] = 0.0
    _jobs_sharing_numba: ClassVar[int] = 1
    # Seconds on the compiled engines are timed. Trials end and begin by this clock.
    _compiled_seconds: float = 0.0
    _trial_ends_at: float = 0.5
    _next_trial_at: float = 0.0
    _tile_cell_cost: float = _TILE_CELL_COST  # measured, once tiles have run
    _recent_timings: list[float] = field(default_factory=list)  # seconds a generation, by stint
    _outgrown_engines: set[str] = field(default_factory=set)
    _forced_engine: str | None = None  # set once no other engine has room for the colony
    _may_start_on_hashlife: bool = True
    _has_stalled: bool = False  # The last stint ran no generations.

    @classmethod
    def expect_more_jobs(cls, count: int) -> None:
        """Note how many more jobs this process will run. Each would gain if Numba were loaded."""
        cls._jobs_sharing_numba = min(1 + count, _MOST_JOBS_TO_COUNT)

    def choose_first_engine(self, body: Body) -> str:
        """Return the engine for cells that have not been stepped yet."""
        if isinstance(body, Quadtree) and can_leap(self.rule):
            coordinates_may_overflow = body.box and body.box.reach > limits.COORDINATE
            if coordinates_may_overflow or body.population > _MOST_CELLS_TO_LIST:
                return HASHLIFE
        return SPARSE

    def might_change_engine(self, engine: str, jump: int) -> bool:
        """Return whether `choose_next_engine` is worth calling, as it needs the cells counted.

        It is not for a short jump on tiles, which are the best engine for that.
        """
        return engine != TILES or jump >= _SHORTEST_LEAP

    def choose_next_engine(self, engine: str, *, jump: int, remaining: int, population: int) -> str:
        """Return the engine for the next stint, given the current one.

        `remaining` is how many more generations the whole run is expected to need.
        """
        if self._forced_engine:
            return self._forced_engine
        may_leap = jump >= _SHORTEST_LEAP and can_leap(self.rule)
        if engine == SPARSE:
            return self._choose_after_sparse(may_leap, remaining, population)
        if engine == TILES:
            return self._choose_after_tiles(may_leap, remaining)
        return self._choose_after_hashlife(jump, remaining, population)

    def choose_time_limit(self, leap: int, population: int) -> float:
        """Return the seconds after which HashLife abandons a leap: far more than tiles need."""
        if self._forced_engine:
            return math.inf
        seconds_on_tiles = leap * (self._tile_cell_cost * population + _TILE_STEP_COST)
        return 1 + self._compiled_seconds / 2 + 2 * seconds_on_tiles

    def choose_fallbacks(self, outgrown_engine: str) -> Iterator[str]:
        """Yield the compiled engines left to try, now that one engine is out of memory.

        If the caller's loop goes on, the engine that was just yielded is marked as outgrown too.
        Once any compiled engine has been outgrown, the next is kept for the rest of the run.
        """
        self._outgrown_engines.add(outgrown_engine)
        for engine in list_engines_for(self.rule)[1:]:
            if engine not in self._outgrown_engines:
                is_last_resort = bool(self._outgrown_engines - {SPARSE})
                self._forced_engine = engine if is_last_resort else None
                yield engine
                self._outgrown_engines.add(engine)

    def record_stint(
        self, engine: str, *, generations: int, population: int, seconds: float
    ) -> None:
        """Note what a stint cost. `population` is the one that it started with."""
        if engine == SPARSE:
            cost = self._estimate_sparse_cost(generations, population)
            self._sparse_cost += cost
            EngineChooser._sparse_cost_of_all_runs += cost
            return
        self._compiled_seconds += seconds
        self._has_stalled = not generations
        if self._has_stalled:
            return
        timings = [*self._recent_timings, seconds / generations]
        self._recent_timings = timings[-_STINTS_TO_TIME:]
        if engine == TILES:
            self._tile_cell_cost = min(self._recent_timings) / max(population, 1)
        elif generations == self.leap:
            self.leap *= 8 if seconds < _QUICK_LEAP else 2

    def record_failed_change(self, current_engine: str) -> None:
        """Note that the chosen engine had no room for the colony, which stays where it is."""
        if current_engine == HASHLIFE:
            self._forced_engine = HASHLIFE
        self._postpone_next_trial()
        self._may_start_on_hashlife = False

    def _choose_after_sparse(self, may_leap: bool, remaining: int, population: int) -> str:
        if not self._is_numba_worth_its_cost(remaining, population):
            return SPARSE
        needs_hashlife = remaining >= _TOO_LONG_FOR_TILES and population <= _MOST_CELLS_TO_LIST
        if may_leap and needs_hashlife and self._may_start_on_hashlife:
            return HASHLIFE
        return TILES

    def _is_numba_worth_its_cost(self, remaining: int, population: int) -> bool:
        """Return whether the sparse engine has cost, or will cost, as much as leaving it would."""
        cost_to_come = self._estimate_sparse_cost(remaining, population)
        if is_tile_engine_loaded(self.rule):
            return max(self._sparse_cost, cost_to_come) >= _ENGINE_CHANGE_COST
        # Numba starts only once, so every run in the process counts towards it.
        cost = max(self._sparse_cost_of_all_runs, cost_to_come) * self._jobs_sharing_numba
        if cost < _NUMBA_STARTUP_COST:
            return False
        return cost >= _COMPILING_COST or is_tile_engine_compiled(self.rule)

    def _estimate_sparse_cost(self, generations: int, population: int) -> float:
        if not self.rule.is_binary_3x3:
            return generations * (_STATES_STEP_COST + _STATES_CELL_COST * population)
        if not population:
            return 0.0
        return generations * (_SPARSE_STEP_COST + _SPARSE_CELL_COST * population)

    def _choose_after_tiles(self, may_leap: bool, remaining: int) -> str:
        if not may_leap or self._seconds_per_generation * (remaining - _SOUP_LIFETIME) < _LONG_RUN:
            return TILES
        if self._compiled_seconds < self._next_trial_at:
            return TILES
        self._begin_hashlife_trial(remaining)
        return HASHLIFE

    def _begin_hashlife_trial(self, remaining: int) -> None:
        # HashLife starts slowly, so the longer the run, the longer it is given to prove itself.
        length = min(0.1 * self._seconds_per_generation * remaining, 2 + self._compiled_seconds)
        self._trial_ends_at = self._compiled_seconds + length
        self.leap = _SHORTEST_LEAP
        self._recent_timings = []

    def _choose_after_hashlife(self, jump: int, remaining: int, population: int) -> str:
        slowest_allowed = 2 * self._tile_cell_cost * population + _JUMP_COST / jump
        is_slower = self._seconds_per_generation > slowest_allowed
        has_failed_trial = is_slower and self._compiled_seconds > self._trial_ends_at
        if self._has_stalled or (
            has_failed_trial and self._seconds_per_generation * remaining > _LONG_RUN
        ):
            self._has_stalled = False
            self._postpone_next_trial()
            self._recent_timings = []
            return TILES
        return HASHLIFE

    def _postpone_next_trial(self) -> None:
        self._next_trial_at = _TRIAL_BACKOFF * self._compiled_seconds

    @property
    def _seconds_per_generation(self) -> float:
        """The best of the last few stints, or 0 until there have been enough.

        Any one stint may have spent its time on loading code or growing arrays.
        """
        if len(self._recent_timings) < _STINTS_TO_TIME:
            return 0.0
        return min(self._recent_timings)
