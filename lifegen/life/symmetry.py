"""Defines `Orientation`, one of the eight ways to turn and flip a pattern on the square grid."""

from typing import NamedTuple, TypeVar

from lifegen.base.geometry import Ints
from lifegen.life.cells import Cells

_Coordinate = TypeVar("_Coordinate", int, float, Ints)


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
