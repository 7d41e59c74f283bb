"""Defines `Colony`, the public class that holds live cells and the rule that they live by.

A colony has three parts: its *body* (the cells, as `Cells` or as a `Quadtree`), its `Rule`, and the
`PatternMetadata` from its file. The functions below the class give the rest of the package access
to those, and fit cells onto bounded grids.
"""

import sys
from collections.abc import Iterable, Iterator
from typing import NamedTuple, TypeAlias

import numpy as np
from numpy.typing import ArrayLike

from lifegen.base import HOOKS, limits
from lifegen.base.errors import InputError, LifegenError, quote_value
from lifegen.base.geometry import Box, Cell, Window
from lifegen.life.cells import Cells, parse_cell, parse_state_grid
from lifegen.life.quadtree import Quadtree
from lifegen.rules.rule import CONWAY, Rule
from lifegen.rules.topology import Topology
from lifegen.rules.transitions import States

_MOST_CELLS_IN_A_REPR = 16

# A colony's cells without its rule, in either of the two forms that they can take.
Body: TypeAlias = Cells | Quadtree


class TooManyForLen(LifegenError, OverflowError):
    """Raised by `len(colony)` if the population does not fit in a machine word, as Python needs."""


class PatternMetadata(NamedTuple):
    """Holds what a pattern file says about its pattern."""

    name: str | None = None
    author: str | None = None
    comments: tuple[str, ...] = ()
    generation: int | None = None  # how long it had already run when it was saved
    has_script: bool = False  # for LifeViewer
    warning: str | None = None  # about cells that were left out
    markings: Cells | None = None  # LifeHistory's states, where they say more than alive or dead

    def after(self, generations: int) -> "PatternMetadata":
        """Return the metadata for the pattern some generations later. Markings do not last."""
        age = None if self.generation is None else max(0, self.generation + generations)
        return self._replace(generation=age, markings=None if generations else self.markings)


class Colony:
    """Holds a set of live cells and the rule that they live by. It cannot be changed.

    >>> blinker = Colony([(0, 0), (1, 0), (2, 0)])
    >>> blinker.population
    3

    x runs to the right and y up. Two colonies are equal when they have the same cells and rule.
    """

    __slots__ = ("_body", "_metadata", "_rule")
    _body: Body
    _rule: Rule
    _metadata: PatternMetadata

    def __init__(self, cells: Iterable[Cell] = (), rule: str | None = None) -> None:
        if isinstance(cells, Colony):
            self._set_parts(cells._body, Rule.from_user(rule or cells._rule), cells._metadata)
        else:
            self._set_parts(Cells.of(cells), Rule.from_user(rule or CONWAY), PatternMetadata())

    def _set_parts(self, body: Body, rule: Rule, metadata: PatternMetadata) -> None:
        body = _conform_to_rule(rule, body) if isinstance(body, Cells) else body
        self._body = _wrap_onto_grid(body, rule.topology) if rule.topology else body
        self._rule = rule
        self._metadata = metadata

    @classmethod
    def from_array(cls, grid: ArrayLike, rule: str | None = None) -> "Colony":
        """Return the colony drawn in a grid of states. Column c of row r is the cell (c, −r).

        >>> Colony.from_array([[1, 1], [1, 1]])
        Colony([(0, 0), (1, 0), (0, -1), (1, -1)])
        """
        chosen = Rule.from_user(rule or CONWAY)
        cells = Cells.of_grid(parse_state_grid(grid, chosen.transition.states))
        return colony_of(centre_on_grid(cells, chosen.topology), chosen)

    def to_array(self) -> States:
        """Return the states within the colony's bounds as a grid, with the top row first.

        >>> Colony([(0, 0), (1, 1)]).to_array().tolist()
        [[0, 1], [1, 0]]
        """
        if not (box := self._body.box):
            return np.zeros((0, 0), np.uint8)
        if box.width * box.height > limits.ARRAY_AREA:
            size = f"{box.width:,}×{box.height:,} cells"
            raise InputError(f"an array of {size} is past the limit of {limits.ARRAY_AREA:,}")
        cells = self._body.to_cells()
        grid = np.zeros((box.height, box.width), np.uint8)
        grid[box.y1 - cells.ys, cells.xs - box.x0] = cells.states
        return grid

    @property
    def population(self) -> int:
        """The number of cells that are not in the background's state."""
        return self._body.population

    @property
    def bounds(self) -> tuple[tuple[int, int], tuple[int, int]] | None:
        """The box around the cells as `((x0, x1), (y0, y1))`, inclusive, or None if it is empty."""
        box = self._body.box
        return ((box.x0, box.x1), (box.y0, box.y1)) if box else None

    @property
    def rule(self) -> str:
        """The rule in its standard spelling, such as `B3/S23`."""
        return self._rule

    @property
    def name(self) -> str | None:
        return self._metadata.name

    @property
    def author(self) -> str | None:
        return self._metadata.author

    @property
    def comments(self) -> tuple[str, ...]:
        return self._metadata.comments

    def __len__(self) -> int:
        if self.population > sys.maxsize:
            raise TooManyForLen(f"len() cannot count {self.population:,} cells; use .population")
        return self.population

    def __bool__(self) -> bool:
        return self.population > 0

    def __iter__(self) -> Iterator[Cell]:
        return iter(self._body.to_cells().in_reading_order())

    def state(self, cell: Cell) -> int:
        """Return the state of one cell. The background's state is 0.

        >>> Colony([(1, 0)]).state((1, 0))
        1
        """
        x, y = parse_cell(cell)
        return int(self._body.states_in(Window(Box.of_cell(x, y))).item())

    def __contains__(self, cell: object) -> bool:
        try:
            return self.state(parse_cell(cell)) > 0
        except InputError:
            return False

    def __eq__(self, other: object) -> bool:
        if not isinstance(other, Colony):
            return NotImplemented
        if self._summarise() != other._summarise():
            return False
        if isinstance(self._body, Cells) and isinstance(other._body, Cells):
            return self._body == other._body
        if not (is_binary(self._body) and is_binary(other._body)):
            return False
        return Quadtree.of(self._body).digest == Quadtree.of(other._body).digest

    def __hash__(self) -> int:
        return hash(self._summarise())

    def _summarise(self) -> tuple[str, int, Box | None]:
        """Return facts that are cheap to find, and that equal colonies share in either form."""
        return self._rule, self.population, self._body.box

    def __repr__(self) -> str:
        if self.population > _MOST_CELLS_IN_A_REPR or not is_binary(self._body):
            return f"<Colony of {self.population:,} cells, {self._body.box}, {self._rule}>"
        rule = "" if self._rule == CONWAY else f", rule={self._rule!r}"
        return f"Colony({list(self)}{rule})"

    def _repr_png_(self) -> bytes:
        """Return the picture that a notebook shows for the colony."""
        return HOOKS["portrait"](self)


# The rest of the package reaches a colony's parts through these functions, so that the parts need
# not be attributes of the public class.


def colony_of(body: Body, rule: Rule = CONWAY, metadata: PatternMetadata | None = None) -> Colony:
    """Return a colony made from its parts. Raise `InputError` if the cells do not suit the rule."""
    colony = object.__new__(Colony)
    colony._set_parts(body, rule, metadata or PatternMetadata())
    return colony


def body_of(colony: Colony) -> Body:
    return colony._body


def rule_of(colony: Colony) -> Rule:
    return colony._rule


def metadata_of(colony: Colony) -> PatternMetadata:
    return colony._metadata


def as_colony(cells: Colony | Iterable[Cell]) -> Colony:
    """Return a colony as it is, or make one from a plain list of cells.

    The article that this package grew from uses plain lists, so public functions accept them.
    """
    if isinstance(cells, str):
        raise InputError(f"expected a Colony, not the text {quote_value(cells)}; try parse_pattern")
    return cells if isinstance(cells, Colony) else Colony(cells)


def is_binary(body: Body) -> bool:
    """Return whether every cell is simply alive, on a dead background."""
    return isinstance(body, Quadtree) or not (body.has_states or body.is_inverted)


def _conform_to_rule(rule: Rule, cells: Cells) -> Cells:
    """Check that the rule has the cells' states, and clear their inversion if it cannot blink."""
    if cells.has_states and (highest := cells.states.max()) >= rule.transition.states:
        raise InputError(f"the colony has cells in state {highest}, which the rule {rule} lacks")
    return cells if rule.transition.inverse else cells.with_inversion(False)


def fits_on(grid: Topology, box: Box) -> bool:
    """Return whether a box fits on a grid, either as it lies or once wrapped round a torus."""
    grid_box = grid.box
    is_small_enough = box.width <= grid_box.width and box.height <= grid_box.height
    return grid_box.contains(box) or (grid.is_torus and is_small_enough)


def _wrap_onto_grid(body: Body, grid: Topology) -> Body:
    """Return the cells with any that lie outside a torus wrapped onto it, if they can fit."""
    if not (box := body.box) or grid.box.contains(box):
        return body
    if not fits_on(grid, box):
        raise InputError(f"the cells ({box}) do not fit on the grid {grid} ({grid.box})")
    cells = body.to_cells()
    return cells.at(*grid.wrap_position(cells.xs, cells.ys))


def centre_on_grid(body: Body, grid: Topology | None) -> Body:
    """Return the cells centred on a bounded grid if any lie outside it, or else as they are."""
    shift = find_centring_shift(grid, body)
    return body.to_cells().moved(*shift) if any(shift) else body


def find_centring_shift(grid: Topology | None, body: Body) -> Cell:
    """Return the shift that centres a pattern on a grid, or (0, 0) if it lies within the grid.

    This is for patterns that were drawn with no grid in mind.
    """
    if not grid or not (box := body.box) or grid.box.contains(box):
        return 0, 0
    return -(box.width // 2) - box.x0, box.height // 2 - box.y1
