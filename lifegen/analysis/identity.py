"""Defines `identify`, which finds out what kind of pattern a colony is, and its period.

The colony is run with its population recorded. A repeat in that record suggests a period, and the
cells themselves then confirm it.

Work is counted in cells stepped, not in seconds, so the answer is the same on every machine.

*Ash* is the still lifes and oscillators that are left when a colony settles. An *interval* is a
number of generations that is thought to be a multiple of the period.
"""

import math
from collections.abc import Iterable, Iterator
from dataclasses import dataclass, field
from fractions import Fraction
from functools import lru_cache
from typing import NamedTuple

import numpy as np

from lifegen.analysis.periods import Trend, find_first_generation, find_trend, reduce_period
from lifegen.analysis.pieces import expand_to_clumps
from lifegen.analysis.puffers import grows_quadratically, recognise_puffer
from lifegen.analysis.ships import (
    GLIDER_PERIOD,
    move_object,
    split_into_ships,
    stays_clear,
    will_never_meet,
)
from lifegen.analysis.species import Kind, Sighting, Species
from lifegen.base import limits
from lifegen.base.errors import LifegenError
from lifegen.base.geometry import Box, Cell, Ints
from lifegen.base.units import round_up_to_multiple
from lifegen.life.cells import NO_CELLS, Cells
from lifegen.life.colony import Colony, as_colony, body_of, colony_of, rule_of
from lifegen.life.engines.registry import fits_in_bits
from lifegen.life.universe import Universe, run_cells
from lifegen.rules.rule import Rule

LONGEST_RUN = 2**17  # generations
_MOST_WORK = 400_000_000  # cells stepped
MOST_CELLS = 1_000_000

_LEAST_WORK = 20_000_000  # is allowed for even the shortest render
_WORK_PER_RENDERED_STEP = 200  # steps of the colony as it is at generation 0
_COST_OF_FINDING_SHIPS = 500  # in steps
_COST_OF_COMPARING = 20_000  # in cells, for comparing one generation with generation 0
_COST_OF_A_TILE_OF_STATES = 1000  # in cells
_COST_OF_A_TILE_OF_BITS = 40  # in cells
_COST_OF_A_SMALL_COLONY = 1000  # in cells
_SMALL_POPULATION = 200
_TILE_SHIFT = 6  # A tile is 2 ** this cells wide.
_SHORTEST_BREEDING = 1000  # generations
_SHORTEST_FILLING = 300
_DENSEST_BREEDER = 0.1  # the share of its box that is alive
_WIDEST_SPARSE_PUFFER = 2000  # cells, for a seed that is wider than it has cells
_SHORTEST_ADVANCE = 12  # generations between samples
_GENERATIONS_TO_CONFIRM = 8  # for which populations must repeat before cells are compared
_SHIP_PERIODS = 12  # a multiple of the periods of the common ships
_SPARK_CLEARANCE = 8  # how far beyond its box in one phase an oscillator is taken to reach
_SHORTEST_INTERVAL = 32  # generations in which any common ship leaves its own footprint


class Details(NamedTuple):
    """Holds what else is found out while a colony is identified. It is not for users."""

    light_speed: int = 1  # cells a generation
    stream_speed: Fraction = Fraction(1)  # of a gun's slowest ships, along their faster axis
    front: Cell = (0, 0)  # of a puffer at generation 0, had it always been running
    # What a colony settles into, at some generation after it has:
    ash: Cells = NO_CELLS
    ships: Cells = NO_CELLS


@dataclass(frozen=True)
class Identity:
    """Says what kind of pattern a colony is, and how it repeats.

    `displacement` is how far it moves in one `period`. If the colony settles, `period` is that of
    its ash, or of its ships if it leaves no ash. `settles_at` is the generation from which it is
    regular, or dead. Whatever is unknown or does not apply is None.
    """

    kind: Kind
    period: int | None = None
    displacement: Cell | None = None
    settles_at: int | None = None
    _details: Details = field(default=Details(), repr=False, compare=False)


def details_of(identity: Identity) -> Details:
    return identity._details


def describe_speed(identity: Identity) -> str | None:
    """Return a speed such as `c/4 diagonal` or `2c/5 orthogonal`, or None if it does not move."""
    if not (identity.displacement and any(identity.displacement)):
        return None
    lesser, greater = sorted(map(abs, identity.displacement))
    light_distance = (identity.period or 1) * identity._details.light_speed  # cells in one period
    is_oblique = lesser not in (0, greater)  # It moves neither straight nor at 45 degrees.
    if is_oblique:
        return f"({greater},{lesser})c/{light_distance} oblique"
    speed = Fraction(greater, light_distance)
    numerator = str(speed.numerator) if speed.numerator > 1 else ""
    denominator = f"/{speed.denominator}" if speed.denominator > 1 else ""
    direction = "diagonal" if lesser else "orthogonal"
    return f"{numerator}c{denominator} {direction}"


def describe_identity(identity: Identity) -> str:
    """Return a phrase such as `a period 30 gun`."""
    template = {
        "empty": "an empty colony",
        "still life": "a still life",
        "oscillator": "a period {period:,} oscillator",
        "spaceship": "a period {period:,} spaceship moving at {speed}",
        "gun": "a period {period:,} gun",
        "puffer": "a period {period:,} puffer moving at {speed}",
        "rake": "a period {period:,} rake moving at {speed}",
        "breeder": "a breeder",
        "spacefiller": "a spacefiller",
        "dies": "a pattern that dies at generation {end:,}",
        "settles": "a pattern that settles at generation {end:,}",
        "unknown": "a pattern with no known period or end",
    }[identity.kind]
    return template.format(
        period=identity.period, end=identity.settles_at, speed=describe_speed(identity)
    )


def identify(colony: Colony | Iterable[Cell]) -> Identity:
    """Return what kind of pattern a colony is, with its period and displacement.

    >>> identify([(1, 2), (2, 1), (0, 0), (1, 0), (2, 0)])
    Identity(kind='spaceship', period=4, displacement=(1, -1), settles_at=0)

    The kind is `unknown` if a fixed amount of work is not enough to tell.
    """
    return identify_within(as_colony(colony), LONGEST_RUN)


def identify_within(colony: Colony, generations: int, rendered: int | None = None) -> Identity:
    """Identify a colony from at most this many of its generations.

    If the answer is only for a render that covers `rendered` generations, the work is kept in
    proportion to that.
    """
    body = body_of(colony)
    if not body.box:
        is_lasting = not rule_of(colony).transition.fills_empty_space
        return Identity("empty", settles_at=0) if is_lasting else Identity("unknown")
    if body.population > MOST_CELLS or body.box.reach > limits.COORDINATE // 2:
        return Identity("unknown")
    work = _MOST_WORK
    if rendered is not None:
        step_cost = _estimate_step_cost(body.to_cells(), rule_of(colony))
        work = min(work, _LEAST_WORK + _WORK_PER_RENDERED_STEP * rendered * step_cost)
    return _identify(colony, min(generations, LONGEST_RUN), work)


@lru_cache(maxsize=2)  # `expect`, the timeline and the gallery all ask about the same colony.
def _identify(colony: Colony, generations: int, work: int) -> Identity:
    identifier = _Identifier(colony, work)
    try:
        while identifier.run_further(generations):
            identity = (
                identifier.recognise_death()
                or identifier.recognise_cycle()
                or identifier.recognise_steady_state()
                or identifier.recognise_breeder()
            )
            if identity:
                return identity
    except LifegenError:  # It outgrew the memory.
        pass
    return Identity("unknown")


class _MovingShips(NamedTuple):
    """Holds the ships whose cells an interval removes, and those whose cells it adds."""

    before: list[Sighting]
    after: list[Sighting]


class _Identifier:
    """Runs a colony within a budget of work, and tests it for each kind of pattern.

    It records every generation's population, and keeps a *sample* of the cells wherever it pauses.
    Each `recognise` method returns an identity, or None if the run so far does not show one.
    A parameter `since` is the generation from which the population has been regular.
    """

    def __init__(self, colony: Colony, work: int) -> None:
        self._rule = rule_of(colony)
        self._light_speed = self._rule.transition.neighbourhood.reach
        self._whole_budget = work
        self._budget = work
        self._universe = Universe(colony)
        self._replay = Universe(colony)  # follows behind, to compare cells with generation 0
        self._populations: Ints = np.array([colony.population])
        self._samples = {0: body_of(colony).to_cells()}  # by generation

    @property
    def _now(self) -> int:
        return self._universe.generation

    def run_further(self, limit: int) -> bool:
        """Run a quarter as far again, up to generation `limit`. Return False if it cannot go on."""
        cells = self._samples[self._now]
        cost = _estimate_step_cost(cells, self._rule)
        more = min(max(_SHORTEST_ADVANCE, self._now // 4), limit - self._now, self._budget // cost)
        if more < max(1, self._now // 32) or cells.population > 2 * MOST_CELLS:
            return False
        self._budget -= more * cost
        self._populations = np.append(
            self._populations, self._universe.record_populations(self._now + more)
        )
        self._samples[self._now] = self._universe.body().to_cells()
        return True

    def _run(self, cells: Cells, generations: int) -> Cells:
        """Return any cells as they are some generations later, under the colony's rule."""
        return run_cells(cells, self._rule, generations)

    def _cells_at(self, generation: int) -> Cells:
        """Return the colony at an earlier generation, by running on from the sample before it."""
        sample = max(sample for sample in self._samples if sample <= generation)
        return self._run(self._samples[sample], generation - sample)

    def recognise_death(self) -> Identity | None:
        if self._populations[-1] or self._rule.transition.fills_empty_space:
            return None
        return Identity("dies", settles_at=int(self._populations.argmin()))

    def recognise_cycle(self) -> Identity | None:
        """Recognise a colony whose generation 0 has come round again, in place or moved."""
        populations = self._populations
        start = self._samples[0]
        record = populations.tobytes()
        shape = start.at_origin()
        candidates = np.flatnonzero(populations[:-_GENERATIONS_TO_CONFIRM] == populations[0])
        for period in candidates.tolist():
            # Every population from here on must repeat the record from its start.
            rest = memoryview(record)[populations.itemsize * period :]
            if period <= self._replay.generation or not record.startswith(rest):
                continue
            if self._budget < _COST_OF_COMPARING:
                return None
            self._budget -= _COST_OF_COMPARING
            self._replay.go_to(period)
            box = self._replay.box
            if not (box and start.box and shape.box == box.moved(-box.x0, -box.y0)):
                continue
            shift = box.x0 - start.box.x0, box.y0 - start.box.y0
            if self._can_travel(shift) and self._replay.body().to_cells().at_origin() == shape:
                kind = Species.of_cycle(period, shift).kind
                return Identity(
                    kind, period, shift, settles_at=0, _details=Details(self._light_speed)
                )
        return None

    def _can_travel(self, shift: Cell) -> bool:
        """Return whether a ship could move this way for ever: never along a bounded axis."""
        grid = self._rule.topology
        if not grid:
            return True
        dx, dy = shift
        return not (dx and grid.width) and not (dy and grid.height)

    def recognise_steady_state(self) -> Identity | None:
        """Recognise a colony whose population now holds level, or grows, in a periodic way."""
        trend = find_trend(self._populations, 1)
        if not trend:
            # The ships of a stream can all swell and shrink together, so that the swings grow with
            # the stream. Growth over a time that their periods divide hides that.
            trend = find_trend(self._populations, _SHIP_PERIODS)
            if not trend or trend.direction <= 0:
                return None
        if trend.direction < 0:
            return None
        if trend.direction > 0:
            return self._recognise_steady_growth(trend)
        if trend.period == 1 and self._only_states_change():
            period = self._find_period_of_states()
            return self._recognise_ash(period, trend.since) if period else None
        for interval in self._guess_intervals(trend.period, trend.since):
            if identity := self._recognise_ash(interval, trend.since):
                return identity
        return None

    def _recognise_steady_growth(self, trend: Trend) -> Identity | None:
        """Recognise a gun, puffer or rake, once its trend has held for half the run."""
        if trend.since > self._now // 2:
            return None
        interval = round_up_to_multiple(
            _SHORTEST_INTERVAL, 2 * math.lcm(trend.period, GLIDER_PERIOD)
        )
        return (
            self._recognise_gun(interval, trend.since)
            or self._recognise_puffer(interval, trend.since)
            or self._recognise_puffer(3 * interval, trend.since)
        )

    def _only_states_change(self) -> bool:
        """Return whether the last two samples have cells in the same places, as a circuit does."""
        before, now = list(self._samples.values())[-2:]
        has_states = self._rule.transition.states > 2
        return has_states and before.with_states(None) == now.with_states(None)

    def _find_period_of_states(self) -> int | None:
        """Find the period by comparing cells, for a colony whose population shows none."""
        cells = self._samples[self._now]
        cost = _estimate_step_cost(cells, self._rule)
        universe = Universe(colony_of(cells, self._rule))
        for period in range(1, max(_SHORTEST_INTERVAL, self._now // 2) + 1):
            self._budget -= cost
            universe.go_to(period)
            if universe.body().to_cells() == cells:
                return period
        return None

    def _guess_intervals(self, population_period: int, since: int) -> Iterator[int]:
        """Yield likely multiples of the period. A population can repeat sooner than cells do."""
        population_period = math.lcm(population_period, GLIDER_PERIOD)
        yield round_up_to_multiple(_SHORTEST_INTERVAL, 2 * population_period)
        if self._now > 2 * since and self._budget > self._whole_budget // 2:
            # Long enough for a train of ships to leave the whole of its own track.
            yield from (
                round_up_to_multiple(self._now // 2, odd * population_period) for odd in (3, 5)
            )
        if grid := self._rule.topology:
            crossings = (GLIDER_PERIOD * (side or 1) for side in (grid.width, grid.height))
            round_trip = math.lcm(population_period, *crossings)
            if round_trip <= self._now:  # A glider has come round the grid in this time.
                yield round_trip

    def _find_moving_ships(self, cells: Cells, interval: int) -> _MovingShips | None:
        """Return what an interval removes and what it adds, if both are nothing but ships."""
        self._budget -= (interval + _COST_OF_FINDING_SHIPS) * _estimate_step_cost(cells, self._rule)
        later = self._run(cells, interval)
        removed = cells - later
        added = later - cells
        if self._rule.topology and (removed.population or added.population):
            return None
        if movers := self._split_both_into_ships(removed, added):
            return movers
        # A ship that lands partly on another's old cells shows only in part.
        return self._split_both_into_ships(
            expand_to_clumps(cells, removed, self._rule), expand_to_clumps(later, added, self._rule)
        )

    def _split_both_into_ships(self, removed: Cells, added: Cells) -> _MovingShips | None:
        before = split_into_ships(removed, self._rule)
        if before is None:
            return None
        after = split_into_ships(added, self._rule)
        return None if after is None else _MovingShips(before, after)

    def _recognise_ash(self, interval: int, since: int) -> Identity | None:
        """Recognise a colony that has settled into ash and escaping ships, and find out when."""
        cells = self._samples[self._now]
        if not (movers := self._find_moving_ships(cells, interval)):
            return None
        ships = movers.before
        ash = cells - Cells.union(ship.cells for ship in ships)
        if not _have_escaped(ships, ash, self._light_speed) or self._run(ash, interval) != ash:
            return None
        period = reduce_period(interval, lambda generations: self._run(ash, generations) == ash)

        def is_settled(generation: int) -> bool:
            since_now = generation - self._now
            fleet = [move_object(ship, since_now, self._rule) for ship in ships]
            actual = self._cells_at(generation)
            return actual == Cells.union([self._run(ash, since_now % period), *fleet])

        # A period of the population that held only by chance can put `since` too late.
        settled_earlier = since > 0 and is_settled(since - 1)
        settles_at = find_first_generation(0 if settled_earlier else since, self._now, is_settled)
        is_only_ash = ash.population and not ships
        is_one_fleet = not ash.population and len({ship.species.velocity for ship in ships}) == 1
        if settles_at == 0 and (is_only_ash or is_one_fleet):
            return None  # It is an oscillator or a ship, as `recognise_cycle` will soon confirm.
        if not ash.population:
            period = math.lcm(*(ship.species.period for ship in ships))
        details = Details(ash=ash, ships=cells - ash)
        return Identity("settles", period, settles_at=settles_at, _details=details)

    def _recognise_gun(self, interval: int, since: int) -> Identity | None:
        """Recognise a colony that stays in place and sends out ever more ships."""
        cells = self._samples[self._now]
        if not (movers := self._find_moving_ships(cells, interval)):
            return None
        removed = sum(ship.cells.population for ship in movers.before)
        added = sum(ship.cells.population for ship in movers.after)
        if added <= removed:  # The growth has stopped, as when a stream reaches an eater.
            return None
        # What was already in place early on holds the gun, but not the heads of its streams.
        stationary = cells & self._cells_at(since + (self._now - since) % interval)
        box = stationary.box
        if not box:
            return None
        if not all(_have_escaped(ships, stationary, self._light_speed) for ships in movers):
            return None
        heads = Cells.union(ship.cells for ship in movers.before)
        inside = (cells - heads).within(box)
        period = reduce_period(interval, lambda time: self._run(cells, time).within(box) == inside)

        def is_regular(generation: int) -> bool:
            return self._find_moving_ships(self._cells_at(generation), interval) is not None

        starts_at = find_first_generation(since, self._now, is_regular)
        speeds = (max(map(abs, ship.species.velocity)) for ship in movers.after)
        return Identity(
            "gun", period, (0, 0), settles_at=starts_at, _details=Details(stream_speed=min(speeds))
        )

    def _recognise_puffer(self, interval: int, since: int) -> Identity | None:
        """Recognise a puffer or a rake, and reduce the interval to its true period."""
        cells = self._samples[self._now]
        cost = (4 * interval + _COST_OF_FINDING_SHIPS) * _estimate_step_cost(cells, self._rule)
        if self._rule.topology or self._now - since < 2 * interval or self._budget < 0:
            return None
        self._budget -= cost
        puffer = recognise_puffer(
            cells, lambda some: self._run(some, interval), interval, self._rule
        )
        if not puffer:
            return None
        x, y = puffer.front
        seed = self._samples[0].box
        if seed and seed.contains(Box.of_cell(x, y)):
            return None  # It may be burning along a track, which will run out.
        if seed and seed.side > max(_WIDEST_SPARSE_PUFFER, self._populations[0]):
            return Identity("unknown")  # Its parts lie far apart, and may meet only much later.
        dx, dy = puffer.displacement

        def repeats_after(time: int) -> bool:
            if dx * time % interval or dy * time % interval:
                return False
            moved = puffer.steady.moved(dx * time // interval, dy * time // interval)
            return not (moved - self._run(cells, time)).population

        period = reduce_period(interval, repeats_after)
        shift = dx * period // interval, dy * period // interval
        front = x - dx * self._now // interval, y - dy * self._now // interval
        kind: Kind = "rake" if puffer.is_rake else "puffer"
        return Identity(
            kind, period, shift, settles_at=since, _details=Details(self._light_speed, front=front)
        )

    def recognise_breeder(self) -> Identity | None:
        """Recognise growth that speeds up evenly. If it fills its box, it is a spacefiller's."""
        cells = self._samples[self._now]
        box = cells.box
        if not box or self._rule.topology:
            return None
        is_dense = cells.population > _DENSEST_BREEDER * box.width * box.height
        is_long_enough = self._now >= (_SHORTEST_FILLING if is_dense else _SHORTEST_BREEDING)
        if is_long_enough and grows_quadratically(self._populations):
            return Identity("spacefiller" if is_dense else "breeder")
        return None


def _estimate_step_cost(cells: Cells, rule: Rule) -> int:
    """Return the work of one generation, in cells.

    A lone glider takes as long to step as a whole tile of them, so tiles are counted too.
    """
    if not fits_in_bits(rule):
        neighbourhood = rule.transition.neighbourhood
        # A square is summed in two passes whatever its size, and any other shape row by row.
        passes = neighbourhood.reach // 8 if neighbourhood.is_square else neighbourhood.reach
        tile_cost = _COST_OF_A_TILE_OF_STATES * max(1, passes)
        overhead = 100 if rule.topology else 20  # in tiles
        return tile_cost * (cells.count_tiles(_TILE_SHIFT) + overhead)
    if cells.population < _SMALL_POPULATION:
        return _COST_OF_A_SMALL_COLONY
    return max(cells.population, _COST_OF_A_TILE_OF_BITS * cells.count_tiles(_TILE_SHIFT))


def _have_escaped(ships: list[Sighting], stationary: Cells, light_speed: int) -> bool:
    """Return whether the ships will never again meet the stationary cells, or each other."""
    box = stationary.box
    clearance = _SPARK_CLEARANCE * light_speed
    if box and not all(
        stays_clear(ship.box, box, ship.species.velocity, clearance) for ship in ships
    ):
        return False
    return will_never_meet(ships, light_speed)
