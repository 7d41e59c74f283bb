"""The article's functions."""

from collections.abc import Iterable, Iterator
from numbers import Integral

from lifegen.base import limits
from lifegen.base.errors import InputError, quoted
from lifegen.base.geometry import Cell
from lifegen.base.units import parse_bytes
from lifegen.life.cells import as_cell
from lifegen.life.colony import Colony, as_colony, rule_of
from lifegen.life.universe import Universe
from lifegen.rules.rule import Topology

_AROUND = [(dx, dy) for dx in (-1, 0, 1) for dy in (-1, 0, 1) if dx or dy]


def count_neighbours(cell: Cell, colony: Colony | Iterable[Cell]) -> int:
    """`count_neighbours((0, 0), [(0, 1), (1, 1)])` is 2: the live cells of the eight around."""
    colony = as_colony(colony)
    return sum(near in colony for near in _neighbours(as_cell(cell), rule_of(colony).topology))


def colony_area(colony: Colony | Iterable[Cell]) -> frozenset[Cell]:
    """`colony_area([(0, 0)])` has nine cells: the live ones, and all that touch them."""
    colony = as_colony(colony)
    topology = rule_of(colony).topology
    return frozenset(near for cell in colony for near in (cell, *_neighbours(cell, topology)))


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


def _neighbours(cell: Cell, topology: Topology | None) -> list[Cell]:
    near = [(cell[0] + dx, cell[1] + dy) for dx, dy in _AROUND]
    if not topology:
        return near
    x0, x1, y0, y1 = box = topology.box
    if topology.wraps:
        return [((x - x0) % box.width + x0, (y - y0) % box.height + y0) for x, y in near]
    return [(x, y) for x, y in near if x0 <= x <= x1 and y0 <= y <= y1]
