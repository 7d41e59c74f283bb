"""Defines `Cells`, a set of cells listed one by one in NumPy arrays, and ways to check and turn it.

It is the usual form of a colony's cells: `quadtree.py` has the other, for patterns too large to
list. x runs to the right and y up. *Reading order* is the top row first, each row from the left.
"""

import hashlib
from collections.abc import Iterable, Iterator
from contextlib import suppress
from functools import cached_property
from numbers import Real
from typing import Any, NamedTuple, TypeVar

import numpy as np
from numpy.typing import NDArray

from lifegen.base import limits
from lifegen.base.errors import InputError, quote_value
from lifegen.base.geometry import Box, Cell, Counts, Ints, Window, bounding_box
from lifegen.rules.topology import Topology
from lifegen.rules.transitions import States

_Coordinate = TypeVar("_Coordinate", int, float, Ints)


class Cells:
    """Holds distinct cells in any order, as parallel arrays. It is never changed once made.

    Only cells that differ from the background are listed. That is usually dead, but under a B0
    rule it can be alive, and the set is then *inverted*. Set operations ignore states.
    """

    _states: States | None = None  # None if every cell is in state 1
    is_inverted = False  # If true, the background is alive and these are the dead cells.

    def __init__(
        self, xs: Ints, ys: Ints, states: States | None = None, is_inverted: bool = False
    ) -> None:
        self.xs = xs
        self.ys = ys
        self._states = states
        self.is_inverted = is_inverted

    @staticmethod
    def of(cells: Iterable[Any]) -> "Cells":
        """Return a user's cells, given as (x, y) pairs that may repeat, or as rows of 0 and 1."""
        if isinstance(cells, str | bytes) or not np.iterable(cells):
            raise InputError(f"expected cells such as [(0, 0), (1, 0)], not {quote_value(cells)}")
        items = cells if isinstance(cells, np.ndarray) else list(cells)
        if len(items) and is_grid_row(items[0]):
            return Cells.of_grid(_parse_grid(items))
        pairs = np.array([parse_cell(cell) for cell in items], object).reshape(-1, 2)
        check_reach(int(abs(pairs).max(initial=0)))
        xs, ys = pairs.astype(np.int64).T
        return Cells.distinct(xs, ys)

    @staticmethod
    def of_grid(grid: NDArray[Any]) -> "Cells":
        """Return the non-zero cells of a grid of states. Column c of row r is the cell (c, −r)."""
        check_count(int(np.count_nonzero(grid)))
        rows, columns = np.nonzero(grid)
        states = grid[rows, columns].astype(np.uint8) if grid.max(initial=0) > 1 else None
        return Cells(columns.astype(np.int64), -rows.astype(np.int64), states)

    @staticmethod
    def distinct(xs: Ints, ys: Ints, states: States | None = None) -> "Cells":
        """Return the cells at coordinates that may repeat. The first of any repeats is kept."""
        _, first = np.unique(_make_sort_keys(Cells(xs, ys))[0], return_index=True)
        return Cells(xs, ys, states).where(first)

    @staticmethod
    def union(parts: Iterable["Cells"]) -> "Cells":
        """Return the cells of all the parts. Where they overlap, the first gives the state."""
        pieces = [NO_CELLS]
        population = 0
        for part in parts:  # Checking as it goes stops a generator before it makes too many.
            population += part.population
            check_count(population)
            pieces.append(part)
        xs = np.concatenate([part.xs for part in pieces])
        ys = np.concatenate([part.ys for part in pieces])
        has_states = any(part.has_states for part in pieces)
        states = np.concatenate([part.states for part in pieces]) if has_states else None
        is_inverted = any(part.is_inverted for part in pieces)
        return Cells.distinct(xs, ys, states).with_inversion(is_inverted)

    @property
    def states(self) -> States:
        return np.ones(self.population, np.uint8) if self._states is None else self._states

    @property
    def has_states(self) -> bool:
        """Whether any cell is in a state other than 1."""
        return self._states is not None and bool((self._states != 1).any())

    def at(self, xs: Ints, ys: Ints) -> "Cells":
        """Return the same states at new coordinates, given one for each cell."""
        return Cells(xs, ys, self._states, self.is_inverted)

    def with_inversion(self, is_inverted: bool) -> "Cells":
        """Return the same list of cells, marked as lying on a live background or a dead one."""
        if is_inverted == self.is_inverted:
            return self
        return Cells(self.xs, self.ys, self._states, is_inverted)

    def with_states(self, states: States | int | None) -> "Cells":
        """Return the same cells with a state each, one state for all, or state 1 if given None."""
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
        """A hash of the cells and states, which is the same in any order and on any machine."""
        ordered = self.in_reading_order()
        digest = hashlib.sha256(ordered.xs.astype("<i8").data)
        digest.update(ordered.ys.astype("<i8").data)
        if self.has_states:
            digest.update(ordered.states.data)
        if self.is_inverted:
            digest.update(b"inverted")
        return digest.hexdigest()

    def to_cells(self) -> "Cells":
        """Return itself, so that a caller need not know whether it has `Cells` or a `Quadtree`."""
        return self

    def to_dict(self) -> dict[Cell, int]:
        """Return each cell's state, by its (x, y)."""
        return dict(zip(self, self.states.tolist(), strict=True))

    def in_reading_order(self) -> "Cells":
        """Return the cells sorted with the top row first, and each row from the left."""
        return self.where(np.argsort(_make_sort_keys(self)[0], kind="stable"))

    def where(self, chosen: NDArray[Any] | slice) -> "Cells":
        """Return the cells that a mask, an array of indices or a slice selects."""
        states = None if self._states is None else self._states[chosen]
        return Cells(self.xs[chosen], self.ys[chosen], states, self.is_inverted)

    def count_tiles(self, shift: int) -> int:
        """Return how many square tiles, each 2**shift cells wide, the cells lie in."""
        return Cells.distinct(self.xs >> shift, self.ys >> shift).population

    def within(self, box: Box) -> "Cells":
        return self.where(box.contains_cells(self.xs, self.ys))

    def find_ghosts(self, topology: Topology, reach: int) -> "Cells":
        """Return copies of the cells near a grid's edges, placed beyond the edges joined to those.

        With these *ghosts* added, one generation on the plane is right for a torus or the like.
        """
        numbers, xs, ys = topology.find_ghosts(self.xs, self.ys, reach)
        return self.where(numbers).at(xs, ys)

    def with_ghosts(self, topology: Topology | None, reach: int = 1) -> "Cells":
        if not topology:
            return self
        ghosts = self.find_ghosts(topology, reach)
        states = None if self._states is None else np.append(self._states, ghosts.states)
        xs = np.append(self.xs, ghosts.xs)
        ys = np.append(self.ys, ghosts.ys)
        return Cells(xs, ys, states, self.is_inverted)

    def moved(self, dx: int, dy: int) -> "Cells":
        if not self.box:
            return self
        check_reach(self.box.moved(dx, dy).reach)
        return self.at(self.xs + dx, self.ys + dy)

    def at_origin(self) -> "Cells":
        """Return the same shape with the lower left corner of its box at (0, 0)."""
        return self.at(self.xs - self.box.x0, self.ys - self.box.y0) if self.box else self

    def count(self, window: Window) -> Counts:
        """Return how many cells lie in each block of the window."""
        grid = window.make_empty_grid()
        visible = self.within(window.cells)
        if visible.population:
            np.add.at(grid.reshape(-1), visible._find_block_indices(window), grid.dtype.type(1))
        return grid

    def states_in(self, window: Window) -> States:
        """Return the commonest state in each block of the window. The lowest state wins a tie."""
        grid = np.zeros(window.make_empty_grid().shape, np.uint8)
        visible = self.within(window.cells)
        if visible.population:
            # Count each pair of a block and a state, with the state packed into the lowest byte.
            packed = (visible._find_block_indices(window) << 8) | visible.states
            pairs, counts = np.unique(packed, return_counts=True)
            blocks = pairs >> 8
            # A score is a count above an inverted state, so the highest is the one that is wanted.
            scores = (counts << 8) | (~pairs & 0xFF)
            best_scores = np.zeros(grid.size, np.int64)
            np.maximum.at(best_scores, blocks, scores)
            grid.reshape(-1)[blocks] = ~best_scores[blocks] & 0xFF
        return grid

    def _find_block_indices(self, window: Window) -> Ints:
        """Return the index of each cell's block in the window's flattened grid."""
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
        """Return, for each of these cells, whether `other` has a cell in the same place."""
        mine, theirs = _make_sort_keys(self, other)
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


def _make_sort_keys(*sets: Cells) -> list[Ints]:
    """Return a number for each cell, comparable across the sets and rising in reading order."""
    box = bounding_box(*(cells.box for cells in sets)) or Box(0, 0, 0, 0)
    if box.width * box.height < 2**63:
        return [(box.y1 - cells.ys) * box.width + (cells.xs - box.x0) for cells in sets]
    # The box has too many cells to number, so only occupied rows and columns are counted.
    columns = np.unique(np.concatenate([cells.xs for cells in sets]))
    rows = np.unique(np.concatenate([-cells.ys for cells in sets]))
    return [rows.searchsorted(-c.ys) * len(columns) + columns.searchsorted(c.xs) for c in sets]


def is_grid_row(item: Any) -> bool:
    """Return whether an item of a user's list is a row of a grid, rather than a cell.

    Two numbers are a cell, but any other count of them is a row, and so are two booleans.
    """
    if not isinstance(item, list | tuple | np.ndarray) or not np.iterable(item) or not len(item):
        return False
    return len(item) != 2 or isinstance(item[0], bool | np.bool_)


def _parse_grid(rows: Any) -> NDArray[Any]:
    with suppress(InputError):
        return parse_state_grid(rows, 2)
    wanted = "a cell is two whole numbers, (x, y), and a grid is equal rows of 0 and 1"
    raise InputError(f"{wanted}, not {quote_value(rows[:3])}")


def parse_state_grid(rows: Any, states: int) -> NDArray[Any]:
    """Return a user's rows as an array, or raise `InputError` unless all are states in range."""
    with suppress(ValueError):  # rows of unequal length
        grid = np.asarray(rows)
        if grid.ndim == 2 and grid.dtype.kind in "biuf" and np.isin(grid, range(states)).all():
            return grid
    raise InputError(
        f"expected equal rows of states from 0 to {states - 1}, not {quote_value(rows)}"
    )


def parse_cell(cell: Any) -> Cell:
    """Return a user's pair of whole numbers as Python integers, or raise `InputError`."""
    try:
        x, y = cell
        if all(type(n) is int or (isinstance(n, Real) and n % 1 == 0) for n in (x, y)):
            return int(x), int(y)
    except (TypeError, ValueError):
        pass
    raise InputError(f"a cell is two whole numbers, (x, y), not {quote_value(cell)}")


def check_reach(reach: float) -> None:
    """Raise `InputError` if a coordinate this far from the origin is beyond the limit."""
    if reach > limits.COORDINATE:
        raise make_reach_error()


def make_reach_error() -> InputError:
    """Return the error for a cell that is too far from the origin."""
    return InputError(f"a cell lies beyond the limit of ±{limits.COORDINATE:.0e} on coordinates")


def check_count(population: float) -> None:
    """Raise `InputError` if this many cells are too many to list."""
    if population > limits.CELLS:
        raise InputError(
            f"{population:,.0f} live cells are too many to list (the limit is {limits.CELLS:,}); "
            "only the macrocell format (.mc) holds more"
        )


class Orientation(NamedTuple):
    """Holds a flip from left to right, or none, and then a turn anticlockwise about (0, 0)."""

    is_flipped: bool = False
    quarter_turns: int = 0

    def apply(self, x: _Coordinate, y: _Coordinate) -> tuple[_Coordinate, _Coordinate]:
        if self.is_flipped:
            x = -x
        for _ in range(self.quarter_turns):
            x, y = -y, x
        return x, y

    def turn(self, cells: Cells) -> Cells:
        return cells.at(*self.apply(cells.xs, cells.ys))


ORIENTATIONS = tuple(Orientation(flip, turns) for flip in (False, True) for turns in range(4))
