"""A colony in motion: the only state in the pipeline."""

import time
from collections.abc import Callable
from typing import Literal, TypeAlias, get_args

import numpy as np

from lifegen.base import limits
from lifegen.base.errors import InputError, RenderError, did_you_mean, quoted
from lifegen.base.geometry import Box, Counts, Ints, Window
from lifegen.base.progress import report_generations, stop_if_cancelled
from lifegen.base.units import format_bytes
from lifegen.life.cells import Cells
from lifegen.life.colony import Body, Colony, body_of, colony_of, metadata_of, rule_of
from lifegen.life.engines import Countable, Engine, Outgrown, registry
from lifegen.life.engines.auto import EngineChooser
from lifegen.life.engines.registry import HASHLIFE, TILES
from lifegen.rules.transitions import States

EngineName = Literal["auto", "sparse", "tiles", "hashlife"]
ENGINES = get_args(EngineName)
_BYTES_TO_MOVE_A_CELL = 50
_LONGEST_REPLAY = 100_000  # generations
_SHORTEST_SEARCH = 2000  # generations; a shorter jump is over before a cycle would save much
_MOST_CELLS_TO_KEEP = 5_000_000
_LOOK_EVERY = 240  # generations, which the common periods divide

Stepper: TypeAlias = Callable[[Engine, int], int]  # steps an engine, and says how far it got


class Universe:
    """Runs a colony, on whichever engine suits the job.

    The colony is numbered `first_generation`. `horizon`, the last generation that will be wanted,
    helps to pick the engine.
    """

    def __init__(
        self,
        colony: Colony,
        engine: str = "auto",
        memory: int = limits.DEFAULT_MEMORY,
        horizon: int = 0,
        first_generation: int = 0,
    ) -> None:
        if engine not in ENGINES:
            hint = did_you_mean(str(engine), ENGINES, f"choose from {', '.join(ENGINES)}")
            raise InputError(f"unknown engine {quoted(engine)}{hint}")
        self.generation = first_generation
        self._first_generation = first_generation
        self.rule = rule_of(colony)
        self._first = colony
        self._memory = memory
        self._horizon = horizon
        able = registry.supporting(self.rule)
        self._chooser = EngineChooser(self.rule) if engine == "auto" and len(able) > 1 else None
        self._furthest = 0  # the last generation that any engine has reached
        engine = engine if engine in able else able[-1]
        self.engine = self._chooser.first(body_of(colony)) if self._chooser else engine
        # The engine starts with the first step: generation 0 needs no compiled code.
        self._now: Engine | Body = body_of(colony)

    @property
    def _cells(self) -> Countable:
        return self._now if isinstance(self._now, Body) else self._now.view

    @property
    def population(self) -> int:
        return self._cells.population

    @property
    def box(self) -> Box | None:
        return self._cells.box

    def count(self, window: Window) -> Counts:
        return self._cells.count(window)

    def states_in(self, window: Window) -> States:
        return self._cells.states_in(window)

    def body(self) -> Body:
        return self._now if isinstance(self._now, Body) else self._now.snapshot()

    def colony(self) -> Colony:
        metadata = metadata_of(self._first).after(self.generation - self._first_generation)
        return colony_of(self.body(), self.rule, metadata)

    def resume(self, body: Body, generation: int) -> None:
        """Take these as the cells of a generation, which an earlier run reached."""
        self._now = body
        self.generation = generation
        if self._chooser:
            self.engine = self._chooser.first(body)

    def go_to(self, generation: int) -> None:
        """Run to a generation, in stints short enough for Ctrl-C to get through."""
        if generation < self.generation:  # Life cannot run backwards.
            self._now = body_of(self._first)
            self.generation = self._first_generation
        start = self.generation
        jump = generation - start
        horizon = max(generation, self._horizon)
        is_worth_watching = jump > _SHORTEST_SEARCH and not registry.can_leap(self.rule)
        cycle = _CycleFinder() if is_worth_watching else None
        while self.generation < generation:
            report_generations(max(0, self.generation - start), jump)
            stop = min(generation, cycle.next_look(self.generation)) if cycle else generation
            self._stint(jump, stop, horizon, lambda engine, most: engine.advance(most))
            if cycle and self.generation == stop and (period := cycle.period(self)):
                self.generation += (generation - self.generation) // period * period
                cycle = None
        report_generations(jump, jump)

    def census(self, generation: int) -> Ints:
        """Run on to a generation, and give the population of each one on the way."""
        stints = [np.empty(0, np.int64)]

        def count(engine: Engine, most: int) -> int:
            stints.append(engine.census(most))
            return len(stints[-1])

        while self.generation < generation:
            self._stint(1, generation, max(generation, self._horizon), count)
        return np.concatenate(stints)

    def _stint(self, jump: int, stop: int, horizon: int, run: Stepper) -> None:
        stop_if_cancelled()
        try:
            if self._chooser and self._chooser.has_a_say(self.engine, jump):
                done = self._judged_stint(self._chooser, jump, stop, horizon, run)
                self.generation += done
            else:
                self.generation += run(self._engine(self.engine), stop - self.generation)
        except Outgrown:
            self._fall_back()
        except MemoryError:  # An engine may be left half-resized, so there is no carrying on.
            raise RenderError(
                f"after generation {self.generation:,} the machine ran out of memory, short of "
                f"the {format_bytes(self._memory)} that the `memory` setting allows"
            ) from None

    def _judged_stint(
        self, chooser: EngineChooser, jump: int, stop: int, horizon: int, run: Stepper
    ) -> int:
        population = self.population
        advice = chooser.advise(self.engine, jump, horizon - self.generation, population)
        if advice != self.engine and HASHLIFE in (advice, self.engine):
            if not (self._change_to(advice) or (advice == TILES and self._start_again_on(TILES))):
                chooser.cannot_leave(self.engine)
            return 0
        engine = self._engine(advice)
        most = stop - self.generation
        started = time.perf_counter()
        if self.engine == HASHLIFE:
            # The remainder goes first, while the colony is smallest.
            most = most % chooser.leap or chooser.leap
            engine.deadline = started + chooser.patience(most, population)
        done = run(engine, most)
        chooser.record(self.engine, done, population, time.perf_counter() - started)
        return done

    def _change_to(self, name: str) -> bool:
        """Move the colony to another engine, if it fits there and on the way."""
        is_listed_anew = not isinstance(self._now, Cells)
        if is_listed_anew and self.population * _BYTES_TO_MOVE_A_CELL > self._memory:
            return False
        try:
            self._engine(name)
        except (Outgrown, InputError):  # too many cells to list, or too far out
            return False
        return True

    def _fall_back(self) -> None:
        """Left to choose, try each engine that may be more compact before giving up."""
        self._furthest = max(self._furthest, self.generation)
        for name in self._chooser.fallbacks(self.engine) if self._chooser else ():
            if self._change_to(name) or (name == TILES and self._start_again_on(name)):
                return
        raise RenderError(
            f"after generation {self._furthest:,} the colony outgrew its memory allowance of "
            f"{format_bytes(self._memory)}; raise it with the `memory` setting, "
            f"as in --set memory={max(1, round(self._memory * 4e-9))}GB"
        ) from None

    def _start_again_on(self, name: str) -> bool:
        """For a colony that has grown too large to move, but that another engine can grow."""
        reached = self.generation
        if reached - self._first_generation > _LONGEST_REPLAY:
            return False
        now, self._now = self._now, body_of(self._first)
        if not self._change_to(name):
            self._now = now
            return False
        del now  # The two engines must not both be held.
        self.generation = self._first_generation
        self.go_to(reached)
        return True

    def _engine(self, name: str) -> Engine:
        if isinstance(self._now, Body) or name != self.engine:
            self._now = registry.start(name, self.body(), self.rule, self._memory)
            self.engine = name
        return self._now


class _CycleFinder:
    """Brent's method: one earlier state is kept, and replaced after ever longer times."""

    def __init__(self) -> None:
        self._kept: Body | None = None
        self._kept_at = 0
        self._patience = _LOOK_EVERY

    def next_look(self, generation: int) -> int:
        return generation - generation % _LOOK_EVERY + _LOOK_EVERY

    def period(self, universe: Universe) -> int | None:
        """A multiple of the period, if the colony is as it was."""
        elapsed = universe.generation - self._kept_at
        kept = self._kept
        if kept and kept.population == universe.population and kept == universe.body():
            return elapsed
        if elapsed >= self._patience and universe.population <= _MOST_CELLS_TO_KEEP:
            self._kept = universe.body()
            self._kept_at = universe.generation
            self._patience *= 2
        return None
