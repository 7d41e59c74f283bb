"""The article's functions."""

from collections.abc import Iterable, Iterator
from numbers import Integral

from lifegen.base import limits
from lifegen.base.errors import InputError, quoted
from lifegen.base.geometry import Box, Cell
from lifegen.base.units import parse_bytes
from lifegen.life.cells import Cells, as_cell
from lifegen.life.colony import Colony, as_colony, body_of, rule_of
from lifegen.life.neighbours import states_around
from lifegen.life.universe import Universe


def count_neighbours(cell: Cell, colony: Colony | Iterable[Cell]) -> int:
    """`count_neighbours((0, 0), [(0, 1), (1, 1)])` is 2: the live cells of the eight around."""
    colony = as_colony(colony)
    rule = rule_of(colony)
    x, y = as_cell(cell)
    if rule.topology and rule.topology.wraps and rule.topology.is_plain:
        x, y = rule.topology.wrapped(x, y)
    is_live = rule.transition.is_live(states_around(Universe(colony), Box(x, x, y, y)))
    return int(rule.transition.neighbourhood.sums(is_live).item())


def colony_area(colony: Colony | Iterable[Cell]) -> frozenset[Cell]:
    """`colony_area([(0, 0)])` has nine cells: the live ones, and all that touch them."""
    colony = as_colony(colony)
    rule = rule_of(colony)
    around = rule.transition.neighbourhood
    cells = body_of(colony).listed().with_ghosts(rule.topology, around.reach)
    live = cells.where(rule.transition.is_live(cells.states))
    area = Cells.union([cells, *(live.at(live.xs + dx, live.ys + dy) for dx, dy in around.offsets)])
    return frozenset(area.within(rule.topology.box) if rule.topology else area)


def next_generation(colony: Colony | Iterable[Cell]) -> Colony:
    """`next_generation([(-1, 0), (0, 0), (1, 0)])` is the blinker upright."""
    return evolve(colony, 1)


def evolve(
    colony: Colony | Iterable[Cell],
    n: int,
    *,
    engine: str = "auto",
    memory: int | str = limits.DEFAULT_MEMORY,
) -> Colony:
    """`evolve(acorn, 5206)` is the acorn 5,206 generations later, on any engine."""
    if not isinstance(n, Integral) or not 0 <= n <= limits.GENERATION:
        raise InputError(
            f"expected from 0 to {limits.GENERATION:.0e} whole generations, not {quoted(n)}"
        )
    universe = Universe(as_colony(colony), engine, parse_bytes(memory))
    universe.go_to(int(n))
    return universe.colony()


def generations(colony: Colony | Iterable[Cell]) -> Iterator[Colony]:
    """`for later in generations(colony): …` gives generation 0, 1, 2, … without end."""
    universe = Universe(as_colony(colony))
    while True:
        yield universe.colony()
        universe.go_to(universe.generation + 1)
