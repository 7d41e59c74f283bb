"""A colony in motion: the only state in the pipeline."""

import time
from collections.abc import Callable

import numpy as np

from lifegen import limits
from lifegen.errors import InputError, RenderError, did_you_mean, quoted
from lifegen.life.colony import Body, Colony, body_of, colony_of, credits_of, rule_of
from lifegen.life.engines import Engine, Outgrown
from lifegen.life.engines.choice import HASHLIFE, SPARSE, TILES, Chooser
from lifegen.life.engines.sparse import SparseEngine
from lifegen.life.geometry import Box, Counts, Ints, Window
from lifegen.units import format_bytes

ENGINES = ("auto", SPARSE, TILES, HASHLIFE)
_BYTES_TO_MOVE_A_CELL = 50


class Universe:
    """Runs a colony forward. `horizon`, the last generation wanted, helps to pick the engine."""

    def __init__(
        self,
        colony: Colony,
        engine: str = "auto",
        memory: int = limits.DEFAULT_MEMORY,
        horizon: int = 0,
    ) -> None:
        if engine not in ENGINES:
            hint = did_you_mean(str(engine), ENGINES, f"choose from {', '.join(ENGINES)}")
            raise InputError(f"unknown engine {quoted(engine)}{hint}")
        self.generation, self.rule = 0, rule_of(colony)
        self._credits, self._memory, self._horizon = credits_of(colony), memory, horizon
        self._chooser = Chooser(is_bounded=bool(self.rule.grid)) if engine == "auto" else None
        if engine == HASHLIFE and self.rule.grid:  # A quadtree has no edges to join.
            engine = TILES
        self.engine = self._chooser.first(body_of(colony)) if self._chooser else engine
        # The engine starts with the first step: generation 0 needs no compiled code.
        self._now: Engine | Body = body_of(colony)

    @property
    def population(self) -> int:
        return self._now.population

    @property
    def box(self) -> Box | None:
        return self._now.box

    def count(self, window: Window) -> Counts:
        return self._now.count(window)

    def body(self) -> Body:
        return self._now if isinstance(self._now, Body) else self._now.snapshot()

    def colony(self) -> Colony:
        return colony_of(self.body(), self.rule, self._credits)

    def go_to(self, generation: int) -> None:
        """Run on to a generation, in stints short enough for Ctrl-C to get through."""
        jump = generation - self.generation
        while self.generation < generation:
            self._stint(jump, generation, lambda engine, most: engine.advance(most))

    def census(self, generation: int) -> Ints:
        """Run on to a generation, and give the population of each one on the way."""
        stints = [np.empty(0, np.int64)]

        def count(engine: Engine, most: int) -> int:
            stints.append(engine.census(most))
            return len(stints[-1])

        while self.generation < generation:
            self._stint(1, generation, count)
        return np.concatenate(stints)

    def _stint(self, jump: int, target: int, run: Callable[[Engine, int], int]) -> None:
        try:
            if self._chooser:
                self.generation += self._judged_stint(self._chooser, jump, target, run)
            else:
                self.generation += run(self._engine(self.engine), target - self.generation)
        except Outgrown:
            self._fall_back()
        except MemoryError:  # An engine may be left half-resized, so there is no carrying on.
            raise RenderError(
                f"after generation {self.generation:,} the machine ran out of memory, short of "
                f"the {format_bytes(self._memory)} that the `memory` setting allows"
            ) from None

    def _judged_stint(
        self, chooser: Chooser, jump: int, target: int, run: Callable[[Engine, int], int]
    ) -> int:
        population, remaining = self.population, max(target, self._horizon) - self.generation
        advice = chooser.advise(self.engine, jump, remaining, population)
        if self.engine == HASHLIFE != advice and not self._change_to(advice):
            self._chooser = None  # Only HashLife can hold it.
            return 0
        engine = self._engine(advice)
        most = target - self.generation
        started = time.perf_counter()
        done = run(engine, min(most, chooser.leap) if self.engine == HASHLIFE else most)
        chooser.record(self.engine, done, population, time.perf_counter() - started)
        return done

    def _change_to(self, name: str) -> bool:
        """Move the colony to another engine, if it fits there and on the way."""
        if self.population * _BYTES_TO_MOVE_A_CELL > self._memory:
            return False
        try:
            self._engine(name)
        except (Outgrown, InputError):  # too many cells to list, or too far out
            return False
        return True

    def _fall_back(self) -> None:
        """Left to choose, try a more compact engine before giving up."""
        if self._chooser and self.engine == SPARSE and self._change_to(TILES):
            return
        can_leap = self._chooser and self.engine != HASHLIFE and not self.rule.grid
        if can_leap and self._change_to(HASHLIFE):
            self._chooser = None
            return
        raise RenderError(
            f"after generation {self.generation:,} the colony outgrew its memory allowance of "
            f"{format_bytes(self._memory)}; raise it with the `memory` setting, "
            f"as in --set memory={max(1, round(self._memory * 4e-9))}GB"
        ) from None

    def _engine(self, name: str) -> Engine:
        if isinstance(self._now, Body) or name != self.engine:
            self._now, self.engine = self._build(name), name
        return self._now

    def _build(self, name: str) -> Engine:
        # The compiled engines are imported late because Numba takes over half a second to load.
        if name == HASHLIFE:
            from lifegen.life.engines.hashlife import HashLifeEngine

            return HashLifeEngine(self.body(), self.rule, self._memory)
        if name == TILES:
            from lifegen.life.engines.tiles import TileEngine

            return TileEngine(self.body().listed(), self.rule, self._memory)
        return SparseEngine(self.body().listed(), self.rule, self._memory)
