"""`engine: auto`: which engine suits a job, judged again as the job goes on.

The sparse engine is kept while it costs less than loading Numba would. No rule can tell whether a
pattern is regular enough for HashLife, so a long job tries it, and keeps whichever is quicker.
"""

import math
import sys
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
    fits_in_bits,
    supporting,
)
from lifegen.life.quadtree import Quadtree
from lifegen.rules.rule import Rule

# Rough costs in seconds. Only their ratios matter, and those vary little between machines.
_SPARSE_STEP = 30e-6
_SPARSE_CELL = 0.1e-6
_STATES_STEP = 200e-6
_STATES_CELL = 0.3e-6
_LOADING_NUMBA = 0.9
_CHANGING_ENGINE = 0.004
_TILE_CELL = 2e-9
_TILE_STEP = 1e-6
_LONG_JOB = 4.0

_SOUP_LIFETIME = 10_000  # generations; a shorter run is over before HashLife could learn much
_SHORTEST_LEAP = 16  # HashLife gains little on jumps shorter than this
_MOST_CELLS_TO_EXPAND = 1_000_000
_ASTRONOMICAL = 2**26  # generations


@dataclass
class EngineChooser:
    """Watches what each stint of a run costs, and advises on the next."""

    rule: Rule
    _cost_of_all_runs: ClassVar[float] = 0.0  # on the sparse engine; Numba is loaded only once
    leap: int = 64  # generations that HashLife is asked for at a time
    _sparse_cost: float = 0.0  # reckoned, not timed, so a busy machine never loads Numba
    _seconds: float = 0.0
    _trial_ends: float = 0.5
    _next_trial: float = 0.0
    _tile_cell: float = _TILE_CELL
    _paces: list[float] = field(default_factory=list)
    _outgrown: set[str] = field(default_factory=set)
    _only: str | None = None
    _may_start_on_hashlife: bool = True
    _has_stalled: bool = False

    @property
    def _pace(self) -> float:
        """Seconds a generation: the best of three stints, as one may have loaded or grown."""
        return min(self._paces) if len(self._paces) == 3 else 0.0

    def first(self, body: Body) -> str:
        """The engine to hold a colony that has not been stepped yet."""
        if isinstance(body, Quadtree) and can_leap(self.rule):
            is_far = body.box and body.box.reach > limits.COORDINATE
            if is_far or body.population > _MOST_CELLS_TO_EXPAND:
                return HASHLIFE
        return SPARSE

    def cannot_leave(self, engine: str) -> None:
        """The engine that was advised has no room for the colony."""
        if engine == HASHLIFE:
            self._only = engine
        self._next_trial = 4 * self._seconds
        self._may_start_on_hashlife = False

    def patience(self, leap: int, population: int) -> float:
        """The seconds after which a leap of HashLife's is given up: far more than tiles need."""
        if self._only:
            return math.inf
        on_tiles = leap * (self._tile_cell * population + _TILE_STEP)
        return 1 + self._seconds / 2 + 2 * on_tiles

    def fallbacks(self, outgrown: str) -> Iterator[str]:
        """The engines left to try, now that this one is out of memory."""
        self._outgrown.add(outgrown)
        for engine in supporting(self.rule)[1:]:
            if engine not in self._outgrown:
                self._only = engine if self._outgrown - {SPARSE} else None
                yield engine
                self._outgrown.add(engine)

    def record(self, engine: str, generations: int, population: int, seconds: float) -> None:
        """Note a stint that started with this population."""
        if engine == SPARSE:
            cost = self._cost_without_numba(generations, population)
            self._sparse_cost += cost
            EngineChooser._cost_of_all_runs += cost
            return
        self._seconds += seconds
        self._has_stalled = not generations
        if self._has_stalled:
            return
        self._paces = [*self._paces[-2:], seconds / generations]
        if engine == TILES:
            self._tile_cell = min(self._paces) / max(population, 1)
        elif generations == self.leap:
            self.leap *= 8 if seconds < 0.02 else 2

    def has_a_say(self, engine: str, jump: int) -> bool:
        """Tiles are best for short jumps, so their cells need not be counted to judge those."""
        return engine != TILES or jump >= _SHORTEST_LEAP

    def advise(self, engine: str, jump: int, remaining: int, population: int) -> str:
        """The engine for a jump, with `remaining` generations expected in all."""
        if self._only:
            return self._only
        may_leap = jump >= _SHORTEST_LEAP and can_leap(self.rule)
        if engine == SPARSE:
            module = "tiles.engine" if fits_in_bits(self.rule) else "states.compiled"
            is_loaded = f"lifegen.life.engines.{module}" in sys.modules
            price = _CHANGING_ENGINE if is_loaded else _LOADING_NUMBA
            spent = self._sparse_cost if is_loaded else EngineChooser._cost_of_all_runs
            if max(spent, self._cost_without_numba(remaining, population)) < price:
                return SPARSE
            is_endless = remaining >= _ASTRONOMICAL and population <= _MOST_CELLS_TO_EXPAND
            return HASHLIFE if may_leap and is_endless and self._may_start_on_hashlife else TILES
        if engine == TILES:
            if not may_leap or self._pace * (remaining - _SOUP_LIFETIME) < _LONG_JOB:
                return TILES
            return TILES if self._seconds < self._next_trial else self._try_hashlife(remaining)
        is_slower = self._pace > 2 * self._tile_cell * population + _SPARSE_STEP * 10 / jump
        has_lost = is_slower and self._seconds > self._trial_ends
        if self._has_stalled or (has_lost and self._pace * remaining > _LONG_JOB):
            self._has_stalled = False
            self._next_trial = 4 * self._seconds
            self._paces = []
            return TILES
        return HASHLIFE

    def _try_hashlife(self, remaining: int) -> str:
        # HashLife starts slowly, so the longer the job, the longer it is given to prove itself.
        patience = min(0.1 * self._pace * remaining, 2 + self._seconds)
        self._trial_ends = self._seconds + patience
        self.leap = _SHORTEST_LEAP
        self._paces = []
        return HASHLIFE

    def _cost_without_numba(self, generations: int, population: int) -> float:
        if not self.rule.is_plain:
            return generations * (_STATES_STEP + _STATES_CELL * population)
        return generations * (_SPARSE_STEP + _SPARSE_CELL * population) if population else 0.0
