"""Defines `Simulation`, which says how to compute any generation of a film's colony.

A simulation is plain data. To run it, ask it for a `Universe` or a `SimulationReader`.
"""

from bisect import bisect_right
from dataclasses import dataclass, replace

from lifegen.life.cells import NO_CELLS, Cells
from lifegen.life.checkpoints import CHECKPOINTS, ProgressSaver
from lifegen.life.colony import Colony
from lifegen.life.universe import Universe


@dataclass(frozen=True, eq=False)
class Segment:
    """Holds a colony that runs undisturbed from one generation on.

    A new segment begins wherever a film adds cells or changes the rule.
    """

    colony: Colony
    first_generation: int = 0
    part_colours: tuple[str | None, ...] = (None,)  # of all parts so far; None is the style's
    # The cells that joined as it began. Each one's state is its index in `part_colours`, plus 1.
    coloured_cells: Cells = NO_CELLS


@dataclass(frozen=True)
class Simulation:
    """Holds a colony's segments in order, and the settings to run them with.

    Every method takes generations as the film numbers them, from the start of the first segment.
    """

    segments: tuple[Segment, ...]
    engine: str
    memory: int

    @staticmethod
    def of(colony: Colony, engine: str, memory: int) -> "Simulation":
        return Simulation((Segment(colony),), engine, memory)

    @property
    def latest(self) -> Segment:
        return self.segments[-1]

    def segment_at(self, generation: int) -> Segment:
        """Return the segment that contains a generation."""
        return self.segments[self._count_begun_by(generation) - 1]

    def rewound_to(self, generation: int) -> "Simulation":
        """Return the simulation without the changes that were made after a generation."""
        return replace(self, segments=self.segments[: self._count_begun_by(generation)])

    def followed_by(self, segment: Segment) -> "Simulation":
        return replace(self, segments=(*self.segments, segment))

    def _count_begun_by(self, generation: int) -> int:
        return bisect_right(self.segments, generation, key=lambda segment: segment.first_generation)

    def universe_at(self, generation: int, horizon: int = 0) -> Universe:
        """Return a new universe at a generation. `horizon` is the last that it will be run to."""
        segment = self.segment_at(generation)
        first = segment.first_generation
        universe = Universe(segment.colony, self.engine, self.memory, horizon, first)
        if checkpoint := CHECKPOINTS.find(segment, generation):
            universe.resume(checkpoint.body, checkpoint.generation)
        if CHECKPOINTS.allowance:
            universe.after_stint = ProgressSaver(segment)
        universe.go_to(generation)
        CHECKPOINTS.save_start(segment, universe)
        return universe


class SimulationReader:
    """Runs a simulation to any generations in turn, keeping one universe while they go forward."""

    def __init__(self, simulation: Simulation, horizon: int) -> None:
        self._simulation = simulation
        self._horizon = horizon
        self._segment: Segment | None = None
        self._universe: Universe | None = None

    def go_to(self, generation: int) -> Universe:
        """Return a universe at this generation, which the next call may move on."""
        segment = self._simulation.segment_at(generation)
        universe = self._universe
        if not universe or segment is not self._segment or universe.generation > generation:
            universe = self._universe = None  # Two universes must not be held at once.
            universe = self._universe = self._simulation.universe_at(generation, self._horizon)
            self._segment = segment
        universe.go_to(generation)
        return universe
