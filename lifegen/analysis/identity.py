"""What a colony turns out to be.

The colony is run with its population recorded. A repeat in that record suggests a period, and the
cells themselves then confirm it. Work is counted in cells stepped, so the answer is the same on
every machine.
"""

import math
from bisect import bisect_left
from collections.abc import Callable, Iterable, Iterator
from dataclasses import dataclass, field
from fractions import Fraction
from functools import lru_cache
from typing import Literal

import numpy as np

from lifegen.analysis.puffers import as_puffer, is_breeding
from lifegen.analysis.ships import Ship, clumps_touching, is_parting, never_meet, only_ships
from lifegen.base import limits
from lifegen.base.errors import LifegenError
from lifegen.base.geometry import Box, Cell, Ints
from lifegen.base.units import next_multiple
from lifegen.life.cells import Cells
from lifegen.life.colony import Colony, as_colony, body_of, colony_of, rule_of
from lifegen.life.engines.registry import fits_in_bits
from lifegen.life.universe import Universe
from lifegen.rules.rule import Rule

Kind = Literal[
    "empty",
    "still life",
    "oscillator",
    "spaceship",
    "gun",
    "puffer",
    "rake",
    "breeder",
    "dies",
    "settles",
    "unknown",
]
GROWING = ("puffer", "rake", "breeder")

LONGEST_RUN = 2**17  # generations
MOST_WORK = 400_000_000  # cells stepped
MOST_CELLS = 1_000_000

_LEAST_WORK = 20_000_000  # for the sake of even the shortest render
_WORK_PER_RENDERED_STEP = 200  # steps of the colony as it is at generation 0
_COST_OF_A_CHECK = 500  # in steps
_COST_OF_A_GLANCE = 20_000  # in cells
_COST_OF_A_TILE_OF_STATES = 1000
_SHORTEST_BREEDING = 1000  # generations
_FIRST_LOOK = 12
_SHIP_PERIODS = 12  # a multiple of those of the common ships
_SPARK_ROOM = 8  # how far beyond its box in one phase an oscillator is taken to reach
_SHORTEST_LAP = 32  # generations in which any common ship leaves its own footprint


@dataclass(frozen=True)
class Identity:
    """`period` is that of the ash if the colony settles; `displacement` is per period."""

    kind: Kind
    period: int | None = None
    displacement: Cell | None = None
    settles_at: int | None = None
    _slowest: Fraction = field(default=Fraction(1), repr=False, compare=False)
    _nose: Cell = field(default=(0, 0), repr=False, compare=False)
    _light: int = field(default=1, repr=False, compare=False)


def slowest_speed(gun: Identity) -> Fraction:
    """Of the ships that leave a gun, in cells a generation along their faster axis."""
    return gun._slowest


def nose_of(puffer: Identity) -> Cell:
    """Where its front would be at generation 0, had it always been running."""
    return puffer._nose


def speed_of_light(ship: Identity) -> int:
    """In cells a generation, under its rule."""
    return ship._light


def identify(colony: Colony | Iterable[Cell]) -> Identity:
    """`identify(glider).kind` is `spaceship`. It is `unknown` if fixed work cannot tell."""
    return identify_within(as_colony(colony), LONGEST_RUN)


def identify_within(colony: Colony, generations: int, rendered: int | None = None) -> Identity:
    """Identify a colony from at most this many of its generations.

    If the answer is only for a render that covers `rendered` generations, the work is kept in
    proportion to that.
    """
    body = body_of(colony)
    if not body.box:
        is_lasting = not rule_of(colony).transition.fills
        return Identity("empty", settles_at=0) if is_lasting else Identity("unknown")
    if body.population > MOST_CELLS or body.box.reach > limits.COORDINATE // 2:
        return Identity("unknown")
    work = MOST_WORK
    if rendered is not None:
        step = _cost_of_step(body.listed(), rule_of(colony))
        work = min(work, _LEAST_WORK + _WORK_PER_RENDERED_STEP * rendered * step)
    return _identify(colony, min(generations, LONGEST_RUN), work)


@lru_cache(maxsize=2)  # `expect`, the timeline and the gallery all ask about the same colony.
def _identify(colony: Colony, generations: int, work: int) -> Identity:
    watch = _Watch(colony, work)
    try:
        while watch.run_further(generations):
            if (
                identity := watch.death()
                or watch.cycle()
                or watch.steady_state()
                or watch.breeding()
            ):
                return identity
    except LifegenError:  # It outgrew the memory.
        pass
    return Identity("unknown")


class _Watch:
    """A run with its record of populations, and its cells at each look so far."""

    def __init__(self, colony: Colony, work: int) -> None:
        self._rule = rule_of(colony)
        self._light = self._rule.transition.neighbourhood.reach
        self._whole_budget = work
        self._budget = work
        self._universe = Universe(colony)
        self._checker = Universe(colony)
        self._populations: Ints = np.array([colony.population])
        self._looks = {0: body_of(colony).listed()}

    @property
    def _now(self) -> int:
        return self._universe.generation

    def run_further(self, limit: int) -> bool:
        """Run a quarter as far again, if the limits allow."""
        cells = self._looks[self._now]
        cost = _cost_of_step(cells, self._rule)
        more = min(max(_FIRST_LOOK, self._now // 4), limit - self._now, self._budget // cost)
        if more < max(1, self._now // 32) or cells.population > 2 * MOST_CELLS:
            return False
        self._budget -= more * cost
        self._populations = np.append(self._populations, self._universe.census(self._now + more))
        self._looks[self._now] = self._universe.body().listed()
        return True

    def _run(self, cells: Cells, generations: int) -> Cells:
        universe = Universe(colony_of(cells, self._rule))
        universe.go_to(generations)
        return universe.body().listed()

    def _at(self, generation: int) -> Cells:
        look = max(look for look in self._looks if look <= generation)
        return self._run(self._looks[look], generation - look)

    def death(self) -> Identity | None:
        if self._populations[-1] or self._rule.transition.fills:
            return None
        return Identity("dies", settles_at=int(self._populations.argmin()))

    def cycle(self) -> Identity | None:
        """Whether generation 0 has come round again, in place or moved."""
        populations = self._populations
        start = self._looks[0]
        record = populations.tobytes()
        shape = start.at_origin()
        for period in np.flatnonzero(populations[:-8] == populations[0]).tolist():
            rest = memoryview(record)[8 * period :]
            if period <= self._checker.generation or not record.startswith(rest):
                continue
            if (budget := self._budget - _COST_OF_A_GLANCE) < 0:
                return None
            self._budget = budget
            self._checker.go_to(period)
            box = self._checker.box
            if not (box and start.box and shape.box == box.moved(-box.x0, -box.y0)):
                continue
            shift = box.x0 - start.box.x0, box.y0 - start.box.y0
            if self._can_travel(shift) and self._checker.body().listed().at_origin() == shape:
                still: Kind = "oscillator" if period > 1 else "still life"
                kind = "spaceship" if any(shift) else still
                return Identity(kind, period, shift, 0, _light=self._light)
        return None

    def _can_travel(self, shift: Cell) -> bool:
        """Nothing travels for ever along an axis that has an end, or that comes round."""
        grid = self._rule.topology
        return not grid or not ((shift[0] and grid.width) or (shift[1] and grid.height))

    def steady_state(self) -> Identity | None:
        """Whether all is now periodic but for ships that are leaving, and may be fired anew."""
        # The ships of a stream can all swell and shrink together, so that the swings grow with the
        # stream. Growth over a time that their periods divide hides that.
        plain = _trend(self._populations, 1)
        trend = plain or _trend(self._populations, _SHIP_PERIODS)
        if not trend or not (plain or trend[1] > 0):
            return None
        beat, gain, since = trend
        if gain < 0 or (gain and since > self._now // 2):
            return None
        if gain:
            lap = next_multiple(_SHORTEST_LAP, 2 * math.lcm(beat, 4))
            return self._gun(lap, since) or self._puffer(lap, since) or self._puffer(3 * lap, since)
        if beat == 1 and self._only_states_change():
            period = self._period_of_states()
            return self._ash(period, since) if period else None
        return next(filter(None, (self._ash(lap, since) for lap in self._laps(beat, since))), None)

    def _only_states_change(self) -> bool:
        """Say whether the last two looks had their cells in the same places, as a circuit has."""
        before, now = list(self._looks.values())[-2:]
        return self._rule.transition.states > 2 and before.in_states(None) == now.in_states(None)

    def _period_of_states(self) -> int | None:
        """Find the period by comparing cells, for a colony whose population shows none."""
        cells = self._looks[self._now]
        cost = _cost_of_step(cells, self._rule)
        universe = Universe(colony_of(cells, self._rule))
        for period in range(1, max(_SHORTEST_LAP, self._now // 2) + 1):
            self._budget -= cost
            universe.go_to(period)
            if universe.body().listed() == cells:
                return period
        return None

    def _laps(self, beat: int, since: int) -> Iterator[int]:
        """Likely multiples of the period. A population can repeat sooner than the cells do."""
        beat = math.lcm(beat, 4)
        yield next_multiple(_SHORTEST_LAP, 2 * beat)
        if self._now > 2 * since and self._budget > self._whole_budget // 2:
            # Long enough for a train of ships to leave the whole of its own track.
            yield from (next_multiple(self._now // 2, odd * beat) for odd in (3, 5))
        if grid := self._rule.topology:
            round_trip = math.lcm(beat, 4 * (grid.width or 1), 4 * (grid.height or 1))
            yield from [round_trip] * (round_trip <= self._now)

    def _movers(self, cells: Cells, lap: int) -> tuple[list[Ship], list[Ship]] | None:
        """What a lap takes away and what it adds, if both are nothing but ships."""
        self._budget -= (lap + _COST_OF_A_CHECK) * _cost_of_step(cells, self._rule)
        later = self._run(cells, lap)
        gone, come = cells - later, later - cells
        if self._rule.topology and (gone.population or come.population):
            return None
        if movers := self._both_ships(gone, come):
            return movers
        # A ship that lands partly on another's old cells shows only in part.
        return self._both_ships(
            clumps_touching(cells, gone, self._rule), clumps_touching(later, come, self._rule)
        )

    def _both_ships(self, gone: Cells, come: Cells) -> tuple[list[Ship], list[Ship]] | None:
        before = only_ships(gone, self._rule)
        after = None if before is None else only_ships(come, self._rule)
        return None if before is None or after is None else (before, after)

    def _ash(self, lap: int, since: int) -> Identity | None:
        cells = self._looks[self._now]
        if not (movers := self._movers(cells, lap)):
            return None
        ships = movers[0]
        ash = cells - Cells.union(ship.cells for ship in ships)
        if not _have_escaped(ships, ash, self._light) or self._run(ash, lap) != ash:
            return None
        period = _least_divisor(lap, lambda generations: self._run(ash, generations) == ash)

        def is_settled(generation: int) -> bool:
            since_now = generation - self._now
            fleet = [ship.after(since_now, self._rule) for ship in ships]
            return self._at(generation) == Cells.union([self._run(ash, since_now % period), *fleet])

        # A beat that held only by chance can put `since` too late.
        is_late = since > 0 and is_settled(since - 1)
        settles_at = _first(0 if is_late else since, self._now, is_settled)
        velocities = {ship.velocity for ship in ships}
        if settles_at == 0 and len(velocities) + bool(ash.population) == 1:
            return None  # It is an oscillator or a spaceship, which `cycle` will soon confirm.
        shown = period if ash.population else math.lcm(*(ship.period for ship in ships))
        return Identity("settles", shown, None, settles_at)

    def _gun(self, lap: int, since: int) -> Identity | None:
        cells = self._looks[self._now]
        if not (movers := self._movers(cells, lap)):
            return None
        taken, added = (sum(ship.cells.population for ship in ships) for ships in movers)
        if added <= taken:  # The growth has stopped, as when a stream reaches an eater.
            return None
        # What was already in place early on holds the gun, but not the heads of its streams.
        ground = cells & self._at(since + (self._now - since) % lap)
        if not ground.box or not all(_have_escaped(ships, ground, self._light) for ships in movers):
            return None
        box = ground.box
        heads = Cells.union(ship.cells for ship in movers[0])
        inside = (cells - heads).within(box)
        period = _least_divisor(lap, lambda time: self._run(cells, time).within(box) == inside)
        starts = _first(since, self._now, lambda time: bool(self._movers(self._at(time), lap)))
        speeds = (max(abs(ship.velocity[0]), abs(ship.velocity[1])) for ship in movers[1])
        return Identity("gun", period, (0, 0), starts, min(speeds))

    def _puffer(self, lap: int, since: int) -> Identity | None:
        cells = self._looks[self._now]
        cost = (4 * lap + _COST_OF_A_CHECK) * _cost_of_step(cells, self._rule)
        if self._rule.topology or self._now - since < 2 * lap or self._budget < 0:
            return None
        self._budget -= cost
        if not (puffer := as_puffer(cells, lambda some: self._run(some, lap), lap, self._rule)):
            return None
        x, y = puffer.nose
        if (seed := self._looks[0].box) and seed.holds(Box(x, x, y, y)):
            return None  # It may be burning along a track, which will run out.
        dx, dy = puffer.displacement

        def repeats_after(time: int) -> bool:
            if dx * time % lap or dy * time % lap:
                return False
            moved = puffer.steady.moved(dx * time // lap, dy * time // lap)
            return not (moved - self._run(cells, time)).population

        period = _least_divisor(lap, repeats_after)
        shift = dx * period // lap, dy * period // lap
        nose = puffer.nose[0] - dx * self._now // lap, puffer.nose[1] - dy * self._now // lap
        kind: Kind = "rake" if puffer.is_rake else "puffer"
        return Identity(kind, period, shift, since, _nose=nose, _light=self._light)

    def breeding(self) -> Identity | None:
        is_long_enough = self._now >= _SHORTEST_BREEDING and not self._rule.topology
        if is_long_enough and is_breeding(self._populations, self._looks[self._now]):
            return Identity("breeder")
        return None


def _trend(populations: Ints, lag: int) -> tuple[int, int, int] | None:
    """A period of the growth over `lag` generations, its sign, and when that rhythm began."""
    growth = populations[lag:] - populations[:-lag]
    if not (beat := _period_of_tail(growth)):
        return None
    misses = np.flatnonzero(growth[beat:] != growth[:-beat])
    since = int(misses[-1]) + 1 if len(misses) else 0
    return math.lcm(beat, lag), int(np.sign(growth[-beat:].sum())), since


def _period_of_tail(values: Ints) -> int | None:
    """The shortest period with which the last eighth of a record repeats what came before."""
    record = values[::-1].tobytes()  # `rfind` can take quadratic time, and `find` cannot.
    tail = record[: 8 * max(_FIRST_LOOK, len(values) // 8)]
    found = record.find(tail, 8)
    while found > 0 and found % 8:
        found = record.find(tail, found + 1)
    return found // 8 if found > 0 else None


def _cost_of_step(cells: Cells, rule: Rule) -> int:
    """In cells. A lone glider takes as long to step as a whole tile of them."""
    if not fits_in_bits(rule):
        tiles = Cells.distinct(cells.xs >> 6, cells.ys >> 6).population
        around = rule.transition.neighbourhood
        # A square is summed in two passes whatever its size, and any other shape row by row.
        passes = around.reach // 8 if around.is_square else around.reach
        tile = _COST_OF_A_TILE_OF_STATES * max(1, passes)
        return tile * (tiles + (100 if rule.topology else 20))
    if cells.population < 200:
        return 1000
    return max(cells.population, 40 * Cells.distinct(cells.xs >> 6, cells.ys >> 6).population)


def _have_escaped(ships: list[Ship], ground: Cells, light: int) -> bool:
    box = ground.box
    room = _SPARK_ROOM * light
    if box and not all(is_parting(ship.box, box, ship.velocity, room) for ship in ships):
        return False
    return never_meet(ships, light)


def _least_divisor(period: int, repeats_after: Callable[[int], bool]) -> int:
    """Reduce a period to the shortest one, a prime factor at a time."""
    rest = period
    factor = 2
    while rest > 1:
        if rest % factor:
            factor += 1
            continue
        rest //= factor
        if repeats_after(period // factor):
            period //= factor
    return period


def _first(low: int, high: int, holds: Callable[[int], bool]) -> int:
    """The first generation from which something holds. It is usually `low`, and `high` at most."""
    stride = 1
    while low + stride - 1 < high and not holds(low + stride - 1):
        low = low + stride
        stride = 2 * stride
    return low + bisect_left(range(low, min(high, low + stride - 1)), True, key=holds)
