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
from lifegen.base.geometry import Box, Cell, Counts, Ints, Window, around


class Cells:
    """Distinct cells in any order. Never changed once made."""

    def __init__(self, xs: Ints, ys: Ints) -> None:
        self.xs, self.ys = xs, ys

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
        return Cells(columns.astype(np.int64), -rows.astype(np.int64))

    @staticmethod
    def distinct(xs: Ints, ys: Ints) -> "Cells":
        """From coordinates that may repeat."""
        _, first = np.unique(_keys(Cells(xs, ys))[0], return_index=True)
        return Cells(xs[first], ys[first])

    @staticmethod
    def union(parts: Iterable["Cells"]) -> "Cells":
        joined = [NO_CELLS]
        population = 0
        for part in parts:  # They may be made one by one, and then the limit stops the making.
            population += part.population
            check_count(population)
            joined.append(part)
        xs = [part.xs for part in joined]
        ys = [part.ys for part in joined]
        return Cells.distinct(np.concatenate(xs), np.concatenate(ys))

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
        return digest.hexdigest()

    def listed(self) -> "Cells":
        return self

    def in_reading_order(self) -> "Cells":
        """Top row first, each row from the left."""
        return self.where(np.argsort(_keys(self)[0], kind="stable"))

    def where(self, chosen: NDArray[Any]) -> "Cells":
        return Cells(self.xs[chosen], self.ys[chosen])

    def within(self, box: Box) -> "Cells":
        xs, ys = self.xs, self.ys
        return self.where((xs >= box.x0) & (xs <= box.x1) & (ys >= box.y0) & (ys <= box.y1))

    def moved(self, dx: int, dy: int) -> "Cells":
        if not self.box:
            return self
        check_reach(self.box.moved(dx, dy).reach)
        return Cells(self.xs + dx, self.ys + dy)

    def at_origin(self) -> "Cells":
        """The same shape with its lower left corner at (0, 0)."""
        return Cells(self.xs - self.box.x0, self.ys - self.box.y0) if self.box else self

    def count(self, window: Window) -> Counts:
        """How many cells lie in each block of the window."""
        grid = window.blank()
        seen = self.within(window.cells)
        if seen.population:
            shift = min(window.shift, 63)
            rows = (seen.ys >> shift) - window.blocks.y0
            columns = (seen.xs >> shift) - window.blocks.x0
            np.add.at(grid.reshape(-1), rows * grid.shape[1] + columns, grid.dtype.type(1))
        return grid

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

    def __hash__(self) -> int:
        return hash(self.digest)


NO_CELLS = Cells(np.empty(0, np.int64), np.empty(0, np.int64))


def _keys(*sets: Cells) -> list[Ints]:
    """One number for each cell, comparable across the sets and rising in reading order."""
    box = around(*(cells.box for cells in sets)) or Box(0, 0, 0, 0)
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
    with suppress(ValueError):  # rows of unequal length
        grid = np.asarray(rows)
        if grid.ndim == 2 and grid.dtype.kind in "biuf" and ((grid == 0) | (grid == 1)).all():
            return grid
    wanted = "a cell is two whole numbers, (x, y), and a grid is equal rows of 0 and 1"
    raise InputError(f"{wanted}, not {quoted(rows[:3])}")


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
