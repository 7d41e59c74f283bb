"""Defines `LifeSource`, the `FrameSource` that gets its cells by running a `Simulation`."""

import math
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field, replace

import numpy as np
from numpy.typing import NDArray

from lifegen.analysis import survey
from lifegen.analysis.identity import (
    LONGEST_RUN,
    MOST_CELLS,
    describe_identity,
    details_of,
    identify_within,
)
from lifegen.analysis.measures import PeriodMap, map_periods
from lifegen.analysis.ships import GLIDER_PERIOD
from lifegen.analysis.species import Kind
from lifegen.analysis.syntheses import is_built_from_objects
from lifegen.base import limits
from lifegen.base.geometry import Box, Counts, Ints, Window
from lifegen.life.cells import Cells
from lifegen.life.colony import Colony, body_of, colony_of, rule_of
from lifegen.life.quadtree import Quadtree
from lifegen.life.shadows import shadow_with_colours, shadow_with_history
from lifegen.life.simulation import Simulation, SimulationReader
from lifegen.life.universe import Universe, count_neighbours_in
from lifegen.plan.sources.base import (
    NOTHING_KNOWN,
    FrameSource,
    Hints,
    Reader,
    Seed,
    Snapshot,
    StateInfo,
)
from lifegen.rules.overlays import ONCE_ALIVE, History, PartColours
from lifegen.rules.rule import Rule
from lifegen.rules.transitions import States

_HINTS_BY_KIND: dict[Kind, Hints] = {
    "empty": Hints(repeats_in_place=True),
    "still life": Hints(repeats_in_place=True),
    "oscillator": Hints(repeats_in_place=True, may_flicker=True),
    "spaceship": Hints(travels=True),
    "gun": Hints(emits_stream=True),
    "puffer": Hints(leaves_trail=True, is_open_ended=True),
    "rake": Hints(leaves_trail=True, is_open_ended=True),
    "breeder": Hints(is_made_of_streams=True, is_open_ended=True),
    "spacefiller": Hints(is_open_ended=True),
    "dies": Hints(comes_to_rest=True),
    "settles": Hints(comes_to_rest=True, leaves_ash=True),
    "unknown": NOTHING_KNOWN,
}
_WOLFRAM_HINTS = Hints("a one-dimensional pattern", adds_rows=True)
# On an empty grid the highway begins after about 10,000 steps, which `identify` cannot afford.
_ANT_HINTS = Hints("a pattern that ends in a highway", story_length=11_500)
_MOST_CELLS_TO_LIST = 500_000
_MOST_CELLS_TO_COPY = 100_000
_COUNTS_AT_ONCE = 64


class LifeSnapshot(Snapshot):
    """Shows the generation that a universe is at."""

    def __init__(self, universe: Universe) -> None:
        self._universe = universe

    @property
    def population(self) -> int:
        return self._universe.population

    @property
    def box(self) -> Box | None:
        return self._universe.box

    def count(self, window: Window) -> Counts:
        return self._universe.count(window)

    def states(self, window: Window) -> States | None:
        has_states = self._universe.rule.transition.states > 2
        return self._universe.states_in(window) if has_states else None

    def neighbour_counts(self, box: Box) -> NDArray[np.int32]:
        return count_neighbours_in(self._universe, box)

    def box_within(self, box: Box) -> Box | None:
        return self._universe.body().within(box).box

    def state_populations(self) -> Ints:
        return np.bincount(self._universe.body().to_cells().states)[1:]

    def cells_within(self, box: Box) -> Cells | None:
        if self.population > _MOST_CELLS_TO_LIST or box.reach > limits.COORDINATE:
            return None
        return self._universe.body().within(box).to_cells()

    def colony_within(self, box: Box) -> Colony | None:
        if box.reach > limits.COORDINATE:
            return None
        return colony_of(self._universe.body().within(box), self._universe.rule)

    def action_box(self, known: Box | None = None) -> Box | None:
        return survey.find_action(self._universe, known)


class _PartColourSnapshot(LifeSnapshot):
    """Shows a shadow with colours, giving each cell's colour as its state."""

    def states(self, window: Window) -> States:
        transition = self._universe.rule.transition
        assert isinstance(transition, PartColours)
        return transition.colour_of_state.take(self._universe.states_in(window))


class _HistorySnapshot(LifeSnapshot):
    """Shows a shadow with history, in LifeHistory's states whatever its rule."""

    def states(self, window: Window) -> States:
        states = self._universe.states_in(window)
        if isinstance(self._universe.rule.transition, History):
            return states
        return (states > 0) * np.uint8(ONCE_ALIVE)


@dataclass(frozen=True)
class LifeSource(FrameSource):
    """Gives the generations of a simulated colony, and what `analysis/` can find out about it."""

    simulation: Simulation
    snapshot_class: type[LifeSnapshot] = LifeSnapshot
    # Shadows are made when they are needed, unless they have been run ahead to a checkpoint.
    colour_shadow: Simulation | None = field(default=None, compare=False)
    history_shadow: Simulation | None = field(default=None, compare=False)

    @property
    def _rule(self) -> Rule:
        return rule_of(self.simulation.latest.colony)

    @property
    def seed(self) -> Seed:
        era = self.simulation.latest
        cells = body_of(era.colony)
        can_leap = isinstance(cells, Quadtree) and cells.population > MOST_CELLS
        return Seed(era.first_generation, cells.box, cells.population, can_leap)

    def open_reader(self, last_generation: int) -> Reader:
        reader = SimulationReader(self.simulation, last_generation)
        return lambda generation: self.snapshot_class(reader.go_to(generation))

    def count_run(self, read: Reader, generations: range) -> Iterator[int]:
        """Count on a copy, as a universe that leaps and steps in turn keeps changing engines."""
        simulation = self.simulation
        first, last = generations[0], generations[-1]
        snapshot = read(first)
        is_undisturbed = simulation.era_at(first) is simulation.era_at(last)
        box = snapshot.box if is_undisturbed and snapshot.population < _MOST_CELLS_TO_COPY else None
        colony = snapshot.colony_within(box) if box else None
        if colony is None:
            yield from super().count_run(read, generations)
            return
        yield snapshot.population
        copy = Universe(colony, simulation.engine, simulation.memory, last, first)
        while copy.generation < last:
            yield from copy.record_populations(
                min(last, copy.generation + _COUNTS_AT_ONCE)
            ).tolist()

    @property
    def name(self) -> str | None:
        return self.simulation.latest.colony.name

    @property
    def rule_name(self) -> str:
        return str(self._rule)

    @property
    def grid(self) -> Box | None:
        return self._rule.topology.box if self._rule.topology else None

    @property
    def state_info(self) -> StateInfo:
        return StateInfo.of(self._rule)

    @property
    def is_hexagonal(self) -> bool:
        return self._rule.is_hexagonal

    @property
    def part_colours(self) -> tuple[str | None, ...]:
        return self.simulation.latest.part_colours

    def with_part_colours(self) -> "LifeSource | None":
        if len(self.part_colours) < 2:
            return None
        shadow = self.colour_shadow or shadow_with_colours(self.simulation)
        return LifeSource(shadow, _PartColourSnapshot)

    def with_history(self) -> "LifeSource":
        shadow = self.history_shadow or shadow_with_history(self.simulation)
        return LifeSource(shadow, _HistorySnapshot)

    def with_checkpoint(self, generation: int, has_history: bool) -> "LifeSource":
        def run_ahead(source: LifeSource | None) -> Simulation | None:
            return source.simulation.with_checkpoint(generation) if source else None

        return replace(
            self,
            simulation=self.simulation.with_checkpoint(generation),
            colour_shadow=run_ahead(self.with_part_colours()),
            history_shadow=run_ahead(self.with_history() if has_history else None),
        )

    def find_hints(self, within: int | None = None, rendered: int | None = None) -> Hints:
        if self._rule.is_wolfram:
            return _WOLFRAM_HINTS
        if self._rule.name == "Langtons-Ant":
            return _ANT_HINTS
        era = self.simulation.latest
        identity = identify_within(era.colony, within or LONGEST_RUN, rendered)
        settles_at = identity.settles_at
        return replace(
            _HINTS_BY_KIND[identity.kind],
            description=describe_identity(identity),
            period=identity.period,
            displacement=identity.displacement or (0, 0),
            settles_at=None if settles_at is None else era.first_generation + settles_at,
            stream_speed=details_of(identity).stream_speed,
            front=details_of(identity).front,
            is_built=within is None and is_built_from_objects(era.colony, identity),
        )

    def map_periods(self) -> PeriodMap | None:
        return map_periods(self.simulation.latest.colony)

    def find_stream_period(self, first: int, last: int) -> int | None:
        # Starting at `first` leaves the checkpoint where the render will begin.
        universe = self.simulation.universe_at(first, horizon=last)
        universe.go_to(last)
        return survey.find_stream_period(universe)

    def find_last_reaction(
        self, generations: Sequence[int], period: int
    ) -> list[Box | None] | None:
        lag = math.lcm(period, GLIDER_PERIOD)
        now = SimulationReader(self.simulation, generations[-1])
        later = SimulationReader(self.simulation, generations[-1] + lag)
        return survey.trace_last_reaction((now.go_to(n), later.go_to(n + lag)) for n in generations)
