"""A colony: live cells and the rule that they live by."""

import sys
from collections.abc import Iterable, Iterator
from typing import NamedTuple, TypeAlias

import numpy as np
from numpy.typing import ArrayLike

from lifegen.base import HOOKS, limits
from lifegen.base.errors import InputError, LifegenError, quoted
from lifegen.base.geometry import Box, Cell, Window
from lifegen.life.cells import Cells, as_cell, as_states
from lifegen.life.quadtree import Quadtree
from lifegen.rules.rule import CONWAY, Rule
from lifegen.rules.topology import Topology
from lifegen.rules.transitions import States

Body: TypeAlias = Cells | Quadtree


class TooManyForLen(LifegenError, OverflowError):
    """Python holds a length in a machine word."""


class PatternMetadata(NamedTuple):
    """What a pattern file says about its pattern."""

    name: str | None = None
    author: str | None = None
    comments: tuple[str, ...] = ()
    generation: int | None = None  # how long it had already run when it was saved
    has_script: bool = False  # for LifeViewer
    warning: str | None = None  # about cells that were left out
    markings: Cells | None = None  # LifeHistory's states, where they say more than alive or dead

    def after(self, generations: int) -> "PatternMetadata":
        age = None if self.generation is None else self.generation + generations
        return self._replace(generation=age, markings=None if generations else self.markings)


class Colony:
    """`Colony([(0, 0), (1, 0), (2, 0)])` is a blinker: immutable, x to the right and y up.

    Two colonies are equal when they have the same cells and the same rule.
    """

    __slots__ = ("_body", "_metadata", "_rule")
    _body: Body
    _rule: Rule
    _metadata: PatternMetadata

    def __init__(self, cells: Iterable[Cell] = (), rule: str | None = None) -> None:
        if isinstance(cells, Colony):
            self._fill(cells._body, Rule.given(rule or cells._rule), cells._metadata)
        else:
            self._fill(Cells.of(cells), Rule.given(rule or CONWAY), PatternMetadata())

    def _fill(self, body: Body, rule: Rule, metadata: PatternMetadata) -> None:
        body = _under(rule, body) if isinstance(body, Cells) else body
        self._body = _on_grid(body, rule.topology) if rule.topology else body
        self._rule = rule
        self._metadata = metadata

    @classmethod
    def from_array(cls, grid: ArrayLike, rule: str | None = None) -> "Colony":
        """`Colony.from_array([[1, 1], [1, 1]])` is a block. Column c of row r is (c, −r)."""
        chosen = Rule.given(rule or CONWAY)
        cells = Cells.of_grid(as_states(grid, chosen.transition.states))
        return colony_of(fitted(cells, chosen.topology), chosen)

    def to_array(self) -> States:
        """`glider.to_array()` is a 3×3 grid: the states over its bounds, top row first."""
        if not (box := self._body.box):
            return np.zeros((0, 0), np.uint8)
        if box.width * box.height > limits.ARRAY_AREA:
            size = f"{box.width:,}×{box.height:,} cells"
            raise InputError(f"an array of {size} is past the limit of {limits.ARRAY_AREA:,}")
        cells = self._body.listed()
        grid = np.zeros((box.height, box.width), np.uint8)
        grid[box.y1 - cells.ys, cells.xs - box.x0] = cells.states
        return grid

    @property
    def population(self) -> int:
        """The number of cells that are not in the background's state."""
        return self._body.population

    @property
    def bounds(self) -> tuple[tuple[int, int], tuple[int, int]] | None:
        """`((x0, x1), (y0, y1))`, inclusive; None if there are no cells."""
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
        return iter(self._body.listed().in_reading_order())

    def state(self, cell: Cell) -> int:
        """`glider.state((1, 0))` is 1. The background's state is 0."""
        x, y = as_cell(cell)
        return int(self._body.states_in(Window(Box(x, x, y, y))).item())

    def __contains__(self, cell: object) -> bool:
        try:
            return self.state(as_cell(cell)) > 0
        except InputError:
            return False

    def __eq__(self, other: object) -> bool:
        if not isinstance(other, Colony):
            return NotImplemented
        if self._outline() != other._outline():
            return False
        if isinstance(self._body, Cells) and isinstance(other._body, Cells):
            return self._body == other._body
        if not (is_binary(self._body) and is_binary(other._body)):
            return False
        return Quadtree.of(self._body).digest == Quadtree.of(other._body).digest

    def __hash__(self) -> int:
        return hash(self._outline())

    def _outline(self) -> tuple[str, int, Box | None]:
        return self._rule, self.population, self._body.box

    def __repr__(self) -> str:
        if self.population > 16 or not is_binary(self._body):
            return f"<Colony of {self.population:,} cells, {self._body.box}, {self._rule}>"
        rule = "" if self._rule == CONWAY else f", rule={self._rule!r}"
        return f"Colony({list(self)}{rule})"

    def _repr_png_(self) -> bytes:
        """How a notebook shows a colony."""
        return HOOKS["portrait"](self)


# The rest of the package works on a colony's parts through these, which keeps them off the
# public class.


def colony_of(body: Body, rule: Rule = CONWAY, metadata: PatternMetadata | None = None) -> Colony:
    colony = object.__new__(Colony)
    colony._fill(body, rule, metadata or PatternMetadata())
    return colony


def body_of(colony: Colony) -> Body:
    return colony._body


def rule_of(colony: Colony) -> Rule:
    return colony._rule


def metadata_of(colony: Colony) -> PatternMetadata:
    return colony._metadata


def as_colony(cells: Colony | Iterable[Cell]) -> Colony:
    """Accept a plain list of cells wherever a colony is wanted, as the article does."""
    if isinstance(cells, str):
        raise InputError(f"expected a Colony, not the text {quoted(cells)}; try parse_pattern")
    return cells if isinstance(cells, Colony) else Colony(cells)


def is_binary(body: Body) -> bool:
    """Whether its places are all that there is to say."""
    return isinstance(body, Quadtree) or not (body.has_states or body.is_inverted)


def _under(rule: Rule, cells: Cells) -> Cells:
    if cells.has_states and (highest := cells.states.max()) >= rule.transition.states:
        raise InputError(f"the colony has cells in state {highest}, which the rule {rule} lacks")
    return cells if rule.transition.inverse else cells.inverted(False)


def fits_on(grid: Topology, box: Box) -> bool:
    """As it lies, or once it is wrapped round a torus."""
    room = grid.box
    is_small_enough = box.width <= room.width and box.height <= room.height
    return room.holds(box) or (grid.wraps and grid.is_plain and is_small_enough)


def _on_grid(body: Body, grid: Topology) -> Body:
    if not (box := body.box) or grid.box.holds(box):
        return body
    if not fits_on(grid, box):
        raise InputError(f"the cells ({box}) do not fit on the grid {grid} ({grid.box})")
    cells = body.listed()
    return cells.at(*grid.wrapped(cells.xs, cells.ys))


def fitted(body: Body, grid: Topology | None) -> Body:
    shift = shift_onto(grid, body)
    return body.listed().moved(*shift) if any(shift) else body


def shift_onto(grid: Topology | None, body: Body) -> Cell:
    """What centres a pattern that was drawn with no grid in mind and lies outside this one."""
    if not grid or not (box := body.box) or grid.box.holds(box):
        return 0, 0
    return -(box.width // 2) - box.x0, box.height // 2 - box.y1
