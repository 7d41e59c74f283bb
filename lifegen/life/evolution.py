"""Defines the public functions that run a colony, or count its neighbours, without drawing it.

They follow the article that this package grew from, so each also takes a plain list of cells.
"""

from collections.abc import Iterable, Iterator
from numbers import Integral

from lifegen.base import limits
from lifegen.base.errors import InputError, quote_value
from lifegen.base.geometry import Box, Cell
from lifegen.base.units import parse_bytes
from lifegen.life.cells import Cells, parse_cell
from lifegen.life.colony import Colony, as_colony, body_of, rule_of
from lifegen.life.universe import Universe, find_states_around


def count_neighbours(cell: Cell, colony: Colony | Iterable[Cell]) -> int:
    """Return how many of a cell's neighbours are alive, in the neighbourhood of the colony's rule.

    >>> count_neighbours((0, 0), [(0, 1), (1, 1)])
    2
    """
    colony = as_colony(colony)
    rule = rule_of(colony)
    x, y = parse_cell(cell)
    if rule.topology and rule.topology.is_torus:
        x, y = rule.topology.wrap_position(x, y)
    is_live = rule.transition.is_live(find_states_around(Universe(colony), Box.of_cell(x, y)))
    return int(rule.transition.neighbourhood.count_neighbours(is_live).item())


def colony_area(colony: Colony | Iterable[Cell]) -> frozenset[Cell]:
    """Return the colony's cells together with all the neighbours of its live ones.

    >>> len(colony_area([(0, 0)]))
    9
    """
    colony = as_colony(colony)
    rule = rule_of(colony)
    neighbourhood = rule.transition.neighbourhood
    cells = body_of(colony).to_cells().with_ghosts(rule.topology, neighbourhood.reach)
    live = cells.where(rule.transition.is_live(cells.states))
    neighbours = [live.at(live.xs + dx, live.ys + dy) for dx, dy in neighbourhood.offsets]
    area = Cells.union([cells, *neighbours])
    return frozenset(area.within(rule.topology.box) if rule.topology else area)


def next_generation(colony: Colony | Iterable[Cell]) -> Colony:
    """Return the colony one generation later.

    >>> next_generation([(-1, 0), (0, 0), (1, 0)])
    Colony([(0, 1), (0, 0), (0, -1)])
    """
    return evolve(colony, 1)


def evolve(
    colony: Colony | Iterable[Cell],
    n: int,
    *,
    engine: str = "auto",
    memory: int | str = limits.DEFAULT_MEMORY,
) -> Colony:
    """Return the colony `n` generations later.

    >>> r_pentomino = [(1, 2), (2, 2), (0, 1), (1, 1), (1, 0)]
    >>> evolve(r_pentomino, 1103).population
    116

    `engine` is `auto`, `sparse`, `tiles` or `hashlife`, which all give the same cells. `memory` is
    the most that the engine may use, in bytes or as text such as `"2GB"`.
    """
    if not isinstance(n, Integral) or not 0 <= n <= limits.GENERATION:
        raise InputError(
            f"expected from 0 to {limits.GENERATION:.0e} whole generations, not {quote_value(n)}"
        )
    universe = Universe(as_colony(colony), engine, parse_bytes(memory))
    universe.go_to(int(n))
    return universe.colony()


def generations(colony: Colony | Iterable[Cell]) -> Iterator[Colony]:
    """Yield the colony at generation 0, 1, 2 and so on, without end.

    >>> later = generations([(0, 0), (1, 0)])
    >>> next(later).population, next(later).population
    (2, 0)
    """
    universe = Universe(as_colony(colony))
    while True:
        yield universe.colony()
        universe.go_to(universe.generation + 1)
