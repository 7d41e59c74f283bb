"""A set of cells, listed one by one in NumPy arrays."""

import hashlib
from collections.abc import Iterable, Iterator
from contextlib import suppress
from functools import cached_property
from numbers import Real
from typing import Any

import numpy as np
from numpy.typing import NDArray

from lifegen.base import limits
from lifegen.base.errors import InputError, quoted
from lifegen.base.geometry import Box, Cell, Counts, Ints, Window, bounding_box
from lifegen.rules.topology import Topology
from lifegen.rules.transitions import States


class Cells:
    """Distinct cells in any order. Never changed once made."""

    _states: States | None = None  # if any may be other than 1
    is_inverted = False  # Under B0 the background may be alive, and these the dead cells.

    def __init__(
        self, xs: Ints, ys: Ints, states: States | None = None, is_inverted: bool = False
    ) -> None:
        self.xs = xs
        self.ys = ys
        self._states = states
        self.is_inverted = is_inverted

    @staticmethod
    def of(cells: Iterable[Any]) -> "Cells":
        """From pairs of whole numbers, which may repeat, or from rows of 0 and 1."""
        if isinstance(cells, str | bytes) or not np.iterable(cells):
            raise InputError(f"expected cells such as [(0, 0), (1, 0)], not {quoted(cells)}")
        items = cells if isinstance(cells, np.ndarray) else list(cells)
        if len(items) and _is_row(items[0]):
            return Cells.of_grid(_as_grid(items))
        pairs = np.array([as_cell(cell) for cell in items], object).reshape(-1, 2)
        check_reach(int(abs(pairs).max(initial=0)))
        xs, ys = pairs.astype(np.int64).T
        return Cells.distinct(xs, ys)

    @staticmethod
    def of_grid(grid: NDArray[Any]) -> "Cells":
        """Column c of row r is the cell (c, −r)."""
        check_count(int(np.count_nonzero(grid)))
        rows, columns = np.nonzero(grid)
        states = grid[rows, columns].astype(np.uint8) if grid.max(initial=0) > 1 else None
        return Cells(columns.astype(np.int64), -rows.astype(np.int64), states)

    @staticmethod
    def distinct(xs: Ints, ys: Ints, states: States | None = None) -> "Cells":
        """From coordinates that may repeat."""
        _, first = np.unique(_keys(Cells(xs, ys))[0], return_index=True)
        return Cells(xs, ys, states).where(first)

    @staticmethod
    def union(parts: Iterable["Cells"]) -> "Cells":
        """Where they overlap, a cell has its state from the first."""
        joined = [NO_CELLS]
        population = 0
        for part in parts:  # They may be made one by one, and then the limit stops the making.
            population += part.population
            check_count(population)
            joined.append(part)
        xs = np.concatenate([part.xs for part in joined])
        ys = np.concatenate([part.ys for part in joined])
        has_states = any(part.has_states for part in joined)
        states = np.concatenate([part.states for part in joined]) if has_states else None
        return Cells.distinct(xs, ys, states).inverted(any(part.is_inverted for part in joined))

    @property
    def states(self) -> States:
        return np.ones(self.population, np.uint8) if self._states is None else self._states

    @property
    def has_states(self) -> bool:
        return self._states is not None and bool((self._states != 1).any())

    def at(self, xs: Ints, ys: Ints) -> "Cells":
        """Each of them in a new place."""
        return Cells(xs, ys, self._states, self.is_inverted)

    def inverted(self, is_inverted: bool) -> "Cells":
        is_so = is_inverted == self.is_inverted
        return self if is_so else Cells(self.xs, self.ys, self._states, is_inverted)

    def in_states(self, states: States | int | None) -> "Cells":
        given = np.full(self.population, states, np.uint8) if isinstance(states, int) else states
        return Cells(self.xs, self.ys, given, self.is_inverted)

    @property
    def population(self) -> int:
        return len(self.xs)

    @cached_property
    def box(self) -> Box | None:
        if not self.population:
            return None
        return Box(int(self.xs.min()), int(self.xs.max()), int(self.ys.min()), int(self.ys.max()))

    @cached_property
    def digest(self) -> str:
        """The same for the same set of cells, on every machine."""
        ordered = self.in_reading_order()
        digest = hashlib.sha256(ordered.xs.astype("<i8").data)
        digest.update(ordered.ys.astype("<i8").data)
        if self.has_states:
            digest.update(ordered.states.data)
        digest.update(b"inverted" * self.is_inverted)
        return digest.hexdigest()

    def listed(self) -> "Cells":
        return self

    def in_reading_order(self) -> "Cells":
        """Top row first, each row from the left."""
        return self.where(np.argsort(_keys(self)[0], kind="stable"))

    def where(self, chosen: NDArray[Any] | slice) -> "Cells":
        states = None if self._states is None else self._states[chosen]
        return Cells(self.xs[chosen], self.ys[chosen], states, self.is_inverted)

    def within(self, box: Box) -> "Cells":
        return self.where(box.covers(self.xs, self.ys))

    def ghosts(self, topology: Topology, reach: int = 1) -> "Cells":
        """The cells near a grid's edges, as they are seen beyond the edges joined to those."""
        numbers, xs, ys = topology.ghosts(self.xs, self.ys, reach)
        return self.where(numbers).at(xs, ys)

    def with_ghosts(self, topology: Topology | None, reach: int = 1) -> "Cells":
        if not topology:
            return self
        ghosts = self.ghosts(topology, reach)
        states = None if self._states is None else np.append(self._states, ghosts.states)
        xs = np.append(self.xs, ghosts.xs)
        return Cells(xs, np.append(self.ys, ghosts.ys), states, self.is_inverted)

    def moved(self, dx: int, dy: int) -> "Cells":
        if not self.box:
            return self
        check_reach(self.box.moved(dx, dy).reach)
        return self.at(self.xs + dx, self.ys + dy)

    def at_origin(self) -> "Cells":
        """The same shape with its lower left corner at (0, 0)."""
        return self.at(self.xs - self.box.x0, self.ys - self.box.y0) if self.box else self

    def count(self, window: Window) -> Counts:
        """How many cells lie in each block of the window."""
        grid = window.blank()
        seen = self.within(window.cells)
        if seen.population:
            np.add.at(grid.reshape(-1), seen._blocks_in(window), grid.dtype.type(1))
        return grid

    def states_in(self, window: Window) -> States:
        """The commonest state in each block of the window, or of those the lowest."""
        grid = np.zeros(window.blank().shape, np.uint8)
        seen = self.within(window.cells)
        if seen.population:
            pairs, counts = np.unique(
                seen._blocks_in(window) << 8 | seen.states, return_counts=True
            )
            ranks = np.zeros(grid.size, np.int64)
            np.maximum.at(ranks, pairs >> 8, counts << 8 | ~pairs & 255)
            grid.reshape(-1)[pairs >> 8] = ~ranks[pairs >> 8] & 255
        return grid

    def _blocks_in(self, window: Window) -> Ints:
        shift = min(window.shift, 63)
        rows = (self.ys >> shift) - window.blocks.y0
        columns = (self.xs >> shift) - window.blocks.x0
        numbers: Ints = rows * window.blocks.width + columns
        return numbers

    def __sub__(self, other: "Cells") -> "Cells":
        return self.where(~self.shared_with(other))

    def __and__(self, other: "Cells") -> "Cells":
        return self.where(self.shared_with(other))

    def shared_with(self, other: "Cells") -> NDArray[np.bool_]:
        mine, theirs = _keys(self, other)
        return np.isin(mine, theirs, assume_unique=True)

    def __iter__(self) -> Iterator[Cell]:
        return zip(self.xs.tolist(), self.ys.tolist(), strict=True)

    def __eq__(self, other: object) -> bool:
        return isinstance(other, Cells) and self.box == other.box and self.digest == other.digest

    def __repr__(self) -> str:
        return f"<Cells {self.digest}>"

    def __hash__(self) -> int:
        return hash(self.digest)


NO_CELLS = Cells(np.empty(0, np.int64), np.empty(0, np.int64))


def _keys(*sets: Cells) -> list[Ints]:
    """One number for each cell, comparable across the sets and rising in reading order."""
    box = bounding_box(*(cells.box for cells in sets)) or Box(0, 0, 0, 0)
    if box.width * box.height < 2**63:
        return [(box.y1 - cells.ys) * box.width + (cells.xs - box.x0) for cells in sets]
    columns = np.unique(np.concatenate([cells.xs for cells in sets]))
    rows = np.unique(np.concatenate([-cells.ys for cells in sets]))
    return [rows.searchsorted(-c.ys) * len(columns) + columns.searchsorted(c.xs) for c in sets]


def _is_row(item: Any) -> bool:
    """Two numbers are a cell, but any other count of them is a row, and so are two booleans."""
    if not isinstance(item, list | tuple | np.ndarray) or not np.iterable(item) or not len(item):
        return False
    return len(item) != 2 or isinstance(item[0], bool | np.bool_)


def _as_grid(rows: Any) -> NDArray[Any]:
    with suppress(InputError):
        return as_states(rows, 2)
    wanted = "a cell is two whole numbers, (x, y), and a grid is equal rows of 0 and 1"
    raise InputError(f"{wanted}, not {quoted(rows[:3])}")


def as_states(rows: Any, states: int) -> NDArray[Any]:
    with suppress(ValueError):  # rows of unequal length
        grid = np.asarray(rows)
        if grid.ndim == 2 and grid.dtype.kind in "biuf" and np.isin(grid, range(states)).all():
            return grid
    raise InputError(f"expected equal rows of states from 0 to {states - 1}, not {quoted(rows)}")


def as_cell(cell: Any) -> Cell:
    """A pair of whole numbers, as Python integers."""
    try:
        x, y = cell
        if all(type(n) is int or (isinstance(n, Real) and n % 1 == 0) for n in (x, y)):
            return int(x), int(y)
    except (TypeError, ValueError):
        pass
    raise InputError(f"a cell is two whole numbers, (x, y), not {quoted(cell)}")


def check_reach(reach: float) -> None:
    if reach > limits.COORDINATE:
        raise InputError(f"a cell lies beyond the limit of ±{limits.COORDINATE:.0e} on coordinates")


def check_count(population: float) -> None:
    if population > limits.CELLS:
        raise InputError(
            f"{population:,.0f} live cells are too many to list (the limit is {limits.CELLS:,}); "
            "only the macrocell format (.mc) holds more"
        )
