"""Defines `Universe`, which runs a colony to any generation and answers questions about it there.

It is the only changing state in the pipeline. It drives one engine at a time (see `engines/`), in
*stints*: calls that are short enough to let progress be reported and Ctrl-C get through. Between
stints it may move the colony to an engine that is quicker or needs less memory.
"""

import time
from collections.abc import Callable
from typing import Literal, TypeAlias, get_args

import numpy as np
from numpy.typing import NDArray

from lifegen.base import limits
from lifegen.base.errors import InputError, RenderError, did_you_mean, quote_value
from lifegen.base.geometry import Box, Counts, Ints, Window
from lifegen.base.progress import report_generations, stop_if_cancelled
from lifegen.base.units import format_bytes
from lifegen.life.cells import Cells
from lifegen.life.colony import Body, Colony, body_of, colony_of, metadata_of, rule_of
from lifegen.life.engines import CellView, Engine, OutgrownError, registry
from lifegen.life.engines.auto import EngineChooser
from lifegen.life.engines.registry import HASHLIFE, TILES
from lifegen.rules.rule import Rule
from lifegen.rules.transitions import States

EngineName = Literal["auto", "sparse", "tiles", "hashlife"]
ENGINES = get_args(EngineName)
_BYTES_TO_MOVE_A_CELL = 50
_LONGEST_REPLAY = 100_000  # generations
_SHORTEST_JUMP_TO_FIND_CYCLES = 2000  # generations; on a shorter one, a cycle would save little
_MOST_CELLS_TO_KEEP = 5_000_000  # as a copy, to look for a cycle
_CYCLE_CHECK_INTERVAL = 240  # generations, which the common periods divide

# Runs an engine for at most so many generations, and returns how many it ran.
StintRunner: TypeAlias = Callable[[Engine, int], int]
OUTSIDE = -1  # in place of a count, for a cell outside the colony's area


class Universe:
    """Runs a colony, on the engine that is named or on whichever suits the job.

    The given colony is numbered `first_generation`. `horizon`, the last generation that will be
    wanted, helps to pick the engine. `memory` is the engine's allowance in bytes. If the named
    engine cannot run the rule, another is used.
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
            raise InputError(f"unknown engine {quote_value(engine)}{hint}")
        self.generation = first_generation
        self._first_generation = first_generation
        self.rule = rule_of(colony)
        self._first_colony = colony
        self._memory = memory
        self._horizon = horizon
        suitable = registry.list_engines_for(self.rule)
        has_choice = engine == "auto" and len(suitable) > 1
        self._chooser = EngineChooser(self.rule) if has_choice else None
        self._outgrown_at = 0  # the latest generation at which an engine ran out of memory
        if self._chooser:
            self.engine = self._chooser.choose_first_engine(body_of(colony))
        else:
            self.engine = engine if engine in suitable else suitable[-1]
        # Whatever holds the cells now. No engine is started until the first step, so that
        # generation 0 needs no compiled code.
        self._holder: Engine | Body = body_of(colony)
        # This is told of each stint of `go_to`, and of the seconds that it took.
        self.after_stint: Callable[[Universe, float], None] | None = None

    @property
    def _view(self) -> CellView:
        return self._holder if isinstance(self._holder, Body) else self._holder.view

    @property
    def population(self) -> int:
        return self._view.population

    @property
    def box(self) -> Box | None:
        return self._view.box

    def count(self, window: Window) -> Counts:
        """Return how many live cells lie in each block of the window."""
        return self._view.count(window)

    def states_in(self, window: Window) -> States:
        """Return the commonest state in each block of the window, or 0 if it is empty."""
        return self._view.states_in(window)

    def body(self) -> Body:
        """Return the current cells, in a form that later steps do not affect."""
        return self._holder if isinstance(self._holder, Body) else self._holder.snapshot()

    def colony(self) -> Colony:
        """Return the current cells with their rule and metadata."""
        metadata = metadata_of(self._first_colony).after(self.generation - self._first_generation)
        return colony_of(self.body(), self.rule, metadata)

    def resume(self, body: Body, generation: int) -> None:
        """Skip to a generation whose cells are known from an earlier run."""
        self._holder = body
        self.generation = generation
        if self._chooser:
            self.engine = self._chooser.choose_first_engine(body)

    def go_to(self, generation: int) -> None:
        """Run to a generation. An earlier one is reached by starting again from the first."""
        if generation < self.generation:  # Life cannot run backwards.
            self._holder = body_of(self._first_colony)
            self.generation = self._first_generation
        start = self.generation
        jump = generation - start
        horizon = max(generation, self._horizon)
        # Where HashLife cannot help, a long jump is cut short if the colony starts to repeat.
        needs_finder = jump > _SHORTEST_JUMP_TO_FIND_CYCLES and not registry.can_leap(self.rule)
        finder = _CycleFinder() if needs_finder else None
        while self.generation < generation:
            report_generations(max(0, self.generation - start), jump)
            stop = generation
            if finder:
                stop = min(stop, finder.next_check_after(self.generation))
            started = time.perf_counter()
            self._run_stint(_advance, jump=jump, stop=stop, horizon=horizon)
            if self.after_stint:
                self.after_stint(self, time.perf_counter() - started)
            if finder and self.generation == stop:
                period = finder.check_for_cycle(self)
                if period:
                    whole_periods = (generation - self.generation) // period
                    self.generation += whole_periods * period
                    finder = None
        report_generations(jump, jump)

    def record_populations(self, generation: int) -> Ints:
        """Run on to a generation, and return the population after each step on the way."""
        stints = [np.empty(0, np.int64)]

        def advance_and_count(engine: Engine, most: int) -> int:
            stints.append(engine.advance_and_count(most))
            return len(stints[-1])

        horizon = max(generation, self._horizon)
        while self.generation < generation:
            self._run_stint(advance_and_count, jump=1, stop=generation, horizon=horizon)
        return np.concatenate(stints)

    def _run_stint(self, run: StintRunner, *, jump: int, stop: int, horizon: int) -> None:
        """Advance part or all of the way to generation `stop`, or else change engine.

        `jump` is the whole number of generations that the caller asked to skip.
        """
        stop_if_cancelled()
        try:
            if self._chooser and self._chooser.might_change_engine(self.engine, jump):
                done = self._run_chosen_stint(
                    self._chooser, run, jump=jump, stop=stop, horizon=horizon
                )
                self.generation += done
            else:
                self.generation += run(self._ensure_engine(self.engine), stop - self.generation)
        except OutgrownError:
            self._fall_back()
        except MemoryError:  # An engine may be left half-resized, so there is no carrying on.
            raise RenderError(
                f"after generation {self.generation:,} the machine ran out of memory, short of "
                f"the {format_bytes(self._memory)} that the `memory` setting allows"
            ) from None

    def _run_chosen_stint(
        self, chooser: EngineChooser, run: StintRunner, *, jump: int, stop: int, horizon: int
    ) -> int:
        """Run a stint on the engine that the chooser picks, and return how many generations ran.

        A change to or from HashLife can fail, so it takes the place of a stint.
        """
        population = self.population
        remaining = horizon - self.generation
        chosen = chooser.choose_next_engine(
            self.engine, jump=jump, remaining=remaining, population=population
        )
        if chosen != self.engine and HASHLIFE in (chosen, self.engine):
            if not self._try_changing_to(chosen):
                chooser.record_failed_change(self.engine)
            return 0
        engine = self._ensure_engine(chosen)
        most = stop - self.generation
        started = time.perf_counter()
        if self.engine == HASHLIFE:
            # The part that is less than a whole leap goes first, while the colony is smallest.
            remainder = most % chooser.leap
            most = remainder or chooser.leap
            engine.deadline = started + chooser.choose_time_limit(most, population)
        done = run(engine, most)
        seconds = time.perf_counter() - started
        chooser.record_stint(self.engine, generations=done, population=population, seconds=seconds)
        return done

    def _try_changing_to(self, name: str) -> bool:
        """Continue on another engine by any means, and return whether that was possible."""
        if self._try_moving_to(name):
            return True
        return name == TILES and self._try_replaying_on(name)

    def _try_moving_to(self, name: str) -> bool:
        """Move the cells to another engine, and return whether they fitted there and on the way."""
        needs_copy = not isinstance(self._holder, Cells)
        if needs_copy and self.population * _BYTES_TO_MOVE_A_CELL > self._memory:
            return False
        try:
            self._ensure_engine(name)
        except (OutgrownError, InputError):  # too many cells to list, or too far out
            return False
        return True

    def _fall_back(self) -> None:
        """Change to an engine that may be more compact, or raise `RenderError` if none is left."""
        self._outgrown_at = max(self._outgrown_at, self.generation)
        if self._chooser:
            for name in self._chooser.choose_fallbacks(self.engine):
                if self._try_changing_to(name):
                    return
        suggested_gigabytes = max(1, round(self._memory * 4e-9))  # four times as much
        raise RenderError(
            f"after generation {self._outgrown_at:,} the colony outgrew its memory allowance of "
            f"{format_bytes(self._memory)}; raise it with the `memory` setting, "
            f"as in --set memory={suggested_gigabytes}GB"
        ) from None

    def _try_replaying_on(self, name: str) -> bool:
        """Replay the run so far on another engine, and return whether that was possible.

        This is for a colony that has grown too large to move, but that the other engine can hold.
        """
        reached = self.generation
        if reached - self._first_generation > _LONGEST_REPLAY:
            return False
        previous_holder = self._holder
        self._holder = body_of(self._first_colony)
        if not self._try_moving_to(name):
            self._holder = previous_holder
            return False
        del previous_holder  # The two engines must not both be held.
        self.generation = self._first_generation
        self.go_to(reached)
        return True

    def _ensure_engine(self, name: str) -> Engine:
        """Return the named engine, and start it with the current cells if it is not running."""
        if isinstance(self._holder, Body) or name != self.engine:
            self._holder = registry.start_engine(name, self.body(), self.rule, self._memory)
            self.engine = name
        return self._holder


def _advance(engine: Engine, most: int) -> int:
    return engine.advance(most)


class _CycleFinder:
    """Notices when a colony returns to an earlier state, by Brent's method.

    One earlier state is saved for comparison, and is replaced after ever longer times.
    """

    def __init__(self) -> None:
        self._saved: Body | None = None
        self._saved_at = 0
        self._replace_after = _CYCLE_CHECK_INTERVAL  # generations

    def next_check_after(self, generation: int) -> int:
        return generation - generation % _CYCLE_CHECK_INTERVAL + _CYCLE_CHECK_INTERVAL

    def check_for_cycle(self, universe: Universe) -> int | None:
        """Return a multiple of the period if the colony is in the saved state, or else None."""
        elapsed = universe.generation - self._saved_at
        saved = self._saved
        if saved and saved.population == universe.population and saved == universe.body():
            return elapsed
        if elapsed >= self._replace_after and universe.population <= _MOST_CELLS_TO_KEEP:
            self._saved = universe.body()
            self._saved_at = universe.generation
            self._replace_after *= 2
        return None


def run_cells(cells: Cells, rule: Rule, generations: int) -> Cells:
    """Return some cells as they are so many generations later."""
    universe = Universe(colony_of(cells, rule))
    universe.go_to(generations)
    return universe.body().to_cells()


def find_states_around(universe: Universe, box: Box) -> States:
    """Return the states in a box and in all its cells' neighbours, even across joined edges."""
    rule = universe.rule
    reach = rule.transition.neighbourhood.reach
    window = Window(box.grown(reach))
    if rule.topology:
        return universe.body().to_cells().with_ghosts(rule.topology, reach).states_in(window)
    return universe.states_in(window)


def count_neighbours_in(universe: Universe, box: Box) -> NDArray[np.int32]:
    """Return the number of live neighbours of each cell in a box, lowest row first.

    A cell gets `OUTSIDE` if it is off the grid, or is empty and has no live neighbours.
    """
    rule = universe.rule
    transition = rule.transition
    neighbourhood = transition.neighbourhood
    states = find_states_around(universe, box)
    is_live = transition.is_live(states)
    counts: NDArray[np.int32] = neighbourhood.count_neighbours(is_live).astype(np.int32)
    is_in_area = (counts > 0) | (neighbourhood.strip_border(states) > 0)
    if rule.topology and is_in_area.any():
        rows, columns = np.ogrid[: box.height, : box.width]
        is_in_area &= rule.topology.box.contains_cells(columns + box.x0, rows + box.y0)
    counts[~is_in_area] = OUTSIDE
    return counts
