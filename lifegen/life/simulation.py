"""Defines `Simulation`, which says how to compute any generation of a film's colony.

A simulation is plain data. To run it, ask it for a `Universe` or a `SimulationReader`. Life cannot
run backwards, so each run starts from the latest *checkpoint* before it: the cells as they were at
a generation that an earlier run reached.
"""

import threading
import time
from bisect import bisect_right
from dataclasses import dataclass, field, replace
from itertools import pairwise
from typing import NamedTuple
from weakref import WeakKeyDictionary

from lifegen.life.cells import NO_CELLS, Cells
from lifegen.life.colony import Body, Colony, body_of, rule_of
from lifegen.life.quadtree import Quadtree
from lifegen.life.universe import Universe

_MOST_CELLS = 2_000_000  # in the checkpoint of an era's start
_LEAST_SECONDS_BETWEEN = 0.02  # of simulation
_MOST_SHARE_OF_TIME = 0.25  # that saving may add to a run
_BYTES_PER_CELL = 17
_BYTES_PER_CHECKPOINT = 1000  # whatever its cells
_MOST_CHECKPOINTS = 2000  # Choosing one to drop takes a look at all of a colony's.


class Checkpoint(NamedTuple):
    generation: int
    body: Body


@dataclass(frozen=True, eq=False)
class Era:
    """Holds a colony that runs undisturbed from one generation on.

    A new era begins wherever a film adds cells or changes the rule.
    """

    colony: Colony
    first_generation: int = 0
    part_colours: tuple[str | None, ...] = (None,)  # of all parts so far; None is the style's
    # The cells that joined as it began. Each one's state is its index in `part_colours`, plus 1.
    coloured_cells: Cells = NO_CELLS
    # Unlike those in the cache, this checkpoint goes along to another process.
    checkpoint: Checkpoint | None = field(default=None, compare=False)


@dataclass(frozen=True)
class Simulation:
    """Holds a colony's eras in order, and the settings to run them with.

    Every method takes generations as the film numbers them, from the start of the first era.
    """

    eras: tuple[Era, ...]
    engine: str = field(compare=False)  # All engines give the same cells.
    memory: int = field(compare=False)

    @staticmethod
    def of(colony: Colony, engine: str, memory: int) -> "Simulation":
        return Simulation((Era(colony),), engine, memory)

    @property
    def latest(self) -> Era:
        return self.eras[-1]

    def era_at(self, generation: int) -> Era:
        """Return the era that contains a generation."""
        return self.eras[self._count_begun_by(generation) - 1]

    def rewound_to(self, generation: int) -> "Simulation":
        """Return the simulation without the changes that were made after a generation."""
        return replace(self, eras=self.eras[: self._count_begun_by(generation)])

    def followed_by(self, era: Era) -> "Simulation":
        return replace(self, eras=(*self.eras, era))

    def with_checkpoint(self, generation: int) -> "Simulation":
        """Run to a generation, and return the simulation with its cells, if they fit in memory."""
        era = self.era_at(generation)
        if generation == era.first_generation:
            return self
        universe = self.universe_at(generation)
        if _BYTES_PER_CELL * universe.population > self.memory:
            return self
        resumed = replace(era, checkpoint=CHECKPOINTS.save_start(era, universe))
        return replace(self, eras=tuple(resumed if each is era else each for each in self.eras))

    def _count_begun_by(self, generation: int) -> int:
        return bisect_right(self.eras, generation, key=lambda era: era.first_generation)

    def universe_at(self, generation: int, horizon: int = 0) -> Universe:
        """Return a new universe at a generation. `horizon` is the last that it will be run to."""
        era = self.era_at(generation)
        first = era.first_generation
        universe = Universe(era.colony, self.engine, self.memory, horizon, first)
        if checkpoint := CHECKPOINTS.find(era, generation):
            universe.resume(checkpoint.body, checkpoint.generation)
        if CHECKPOINTS.allowance:
            universe.after_stint = ProgressSaver(era)
        universe.go_to(generation)
        if generation > first and universe.population <= _MOST_CELLS:
            CHECKPOINTS.save_start(era, universe)
        return universe


class SimulationReader:
    """Runs a simulation to any generations in turn, keeping one universe while they go forward."""

    def __init__(self, simulation: Simulation, horizon: int) -> None:
        self._simulation = simulation
        self._horizon = horizon
        self._era: Era | None = None
        self._universe: Universe | None = None

    def go_to(self, generation: int) -> Universe:
        """Return a universe at this generation, which the next call may move on."""
        era = self._simulation.era_at(generation)
        universe = self._universe
        if not universe or era is not self._era or universe.generation > generation:
            universe = self._universe = None  # Two universes must not be held at once.
            universe = self._universe = self._simulation.universe_at(generation, self._horizon)
            self._era = era
        universe.go_to(generation)
        return universe


class CheckpointCache:
    """Keeps each era's latest starting point, and as many others as `allowance` bytes hold.

    Playing forward needs no allowance. With one, any earlier generation can be reached quickly.
    """

    def __init__(self) -> None:
        self.allowance = 0
        self._latest: WeakKeyDictionary[Era, Checkpoint] = WeakKeyDictionary()
        # The others are filed by an era's contents, so they serve a config that is loaded anew.
        # The era that was used last comes last.
        self._kept: dict[object, dict[int, Body]] = {}
        self._bytes = 0
        self._lock = threading.Lock()

    def find(self, era: Era, generation: int) -> Checkpoint | None:
        """Return an era's latest checkpoint that is not after a generation, if there is one."""
        found = [each for each in (era.checkpoint, self._latest.get(era)) if each]
        if self.allowance:
            key = _describe_contents(era)
            with self._lock:
                bodies = self._kept.get(key, {})
                if reached := max((n for n in bodies if n <= generation), default=None):
                    found.append(Checkpoint(reached, bodies[reached]))
        usable = (each for each in found if each.generation <= generation)
        return max(usable, key=lambda each: each.generation, default=None)

    def save_start(self, era: Era, universe: Universe) -> Checkpoint:
        """Save the generation at which a run begins, as the next run often begins near it."""
        checkpoint = self._latest.get(era)
        if not checkpoint or checkpoint.generation != universe.generation:
            self._latest[era] = checkpoint = Checkpoint(universe.generation, universe.body())
        self._keep(era, checkpoint)
        return checkpoint

    def save_progress(self, era: Era, universe: Universe) -> None:
        """Save a generation that a run has reached, if the allowance has room for it."""
        if _BYTES_PER_CELL * universe.population <= self.allowance // 2:
            self._keep(era, Checkpoint(universe.generation, universe.body()))

    def _keep(self, era: Era, checkpoint: Checkpoint) -> None:
        if not self.allowance:
            return
        key = _describe_contents(era)
        with self._lock:
            bodies = self._kept[key] = self._kept.pop(key, {})
            if checkpoint.generation not in bodies:
                bodies[checkpoint.generation] = checkpoint.body
                self._bytes += _count_bytes(checkpoint.body)
            if len(bodies) > _MOST_CHECKPOINTS:
                self._drop_one(key)
            while self._bytes > self.allowance:
                self._drop_one(next(iter(self._kept)))

    def _drop_one(self, key: object) -> None:
        """Drop the checkpoint of an era that leaves the shortest gap behind."""
        bodies = self._kept[key]
        generations = sorted(bodies)
        gaps = [later - earlier for earlier, later in pairwise([0, *generations])]
        self._bytes -= _count_bytes(bodies.pop(generations[gaps.index(min(gaps))]))
        if not bodies:
            del self._kept[key]


CHECKPOINTS = CheckpointCache()


@dataclass
class ProgressSaver:
    """Saves checkpoints as a universe runs, but not so often that it slows the run much."""

    era: Era
    _seconds_to_next: float = field(default=_LEAST_SECONDS_BETWEEN, init=False)

    def __call__(self, universe: Universe, seconds: float) -> None:
        """Take note that the universe has run for so many more seconds."""
        self._seconds_to_next -= seconds
        if self._seconds_to_next <= 0:
            started = time.perf_counter()
            CHECKPOINTS.save_progress(self.era, universe)
            cost = time.perf_counter() - started
            self._seconds_to_next = max(_LEAST_SECONDS_BETWEEN, cost / _MOST_SHARE_OF_TIME)


def _describe_contents(era: Era) -> object:
    """Return a key that is equal for two eras that have the same future."""
    rule = rule_of(era.colony)
    # A rule with an overlay, for colours or history, has the name of the plain rule.
    overlay = type(rule.transition), rule.transition.states
    return rule.definition, overlay, era.first_generation, body_of(era.colony).digest


def _count_bytes(body: Body) -> int:
    if isinstance(body, Quadtree):
        return _BYTES_PER_CHECKPOINT + body.quadrants.nbytes + body.populations.nbytes
    return _BYTES_PER_CHECKPOINT + _BYTES_PER_CELL * body.population
