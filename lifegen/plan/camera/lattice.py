"""Defines `Lattice`, which says where cells lie in the plane that a camera looks at.

On the square lattice, the cell (x, y) lies at the point (x, y). On the hexagonal one, each row
slides half a cell to the right of the row below, and the rows are closer together. A cell then
touches its six neighbours, which in Golly's rules are the usual eight without NE and SW.

Cameras work in the plane and know nothing of lattices.
"""

import math
from fractions import Fraction
from itertools import product
from typing import NamedTuple, TypeAlias

from lifegen.base.geometry import Box, Cell
from lifegen.config.schema.boxes import AxisLimits
from lifegen.life.cells import Cells

Exact: TypeAlias = Fraction | int

HALF = Fraction(1, 2)

_SQUARE_CORNERS = ((1 / 2, -1 / 2), (1 / 2, 1 / 2), (-1 / 2, 1 / 2), (-1 / 2, -1 / 2))
_SQUARE_NEIGHBOURS = ((1, 0), (0, 1), (-1, 0), (0, -1))
_HEXAGON_CORNERS = (
    *((1 / 2, -1 / 3), (1 / 2, 1 / 3), (0.0, 2 / 3)),
    *((-1 / 2, 1 / 3), (-1 / 2, -1 / 3), (0.0, -2 / 3)),
)
_HEXAGON_NEIGHBOURS = ((1, 0), (0, 1), (-1, 1), (-1, 0), (0, -1), (1, -1))


class Lattice(NamedTuple):
    """Holds how rows of cells are stacked. Lengths are in widths of a cell."""

    slant: Exact  # how far each row slides to the right of the one below
    row_height: Exact

    @property
    def is_hex(self) -> bool:
        return bool(self.slant)

    @property
    def polygon(self) -> tuple[tuple[float, float], ...]:
        """A cell's corners, anticlockwise from the lower right, in cell widths and in rows.

        They count from its centre.
        """
        return _HEXAGON_CORNERS if self.is_hex else _SQUARE_CORNERS

    @property
    def neighbours(self) -> tuple[Cell, ...]:
        """The offset of the cell beyond each side of `polygon`. Side n starts at corner n."""
        return _HEXAGON_NEIGHBOURS if self.is_hex else _SQUARE_NEIGHBOURS

    @property
    def margin(self) -> Fraction:
        """How far beyond the centres of some cells their outline lies, in cell coordinates.

        A hexagon's corner is two thirds of a row from its centre.
        """
        return Fraction(2, 3) if self.is_hex else HALF

    def to_plane(self, x: Exact, y: Exact) -> tuple[Exact, Exact]:
        """Return the point of the plane that has these cell coordinates."""
        return (x + self.slant * y, self.row_height * y) if self.is_hex else (x, y)

    def to_cells(self, across: Fraction, up: Fraction) -> tuple[Fraction, Fraction]:
        """Return the cell coordinates of a point of the plane."""
        if not self.is_hex:
            return across, up
        y = up / self.row_height
        return across - self.slant * y, y

    def find_cell(self, x: Fraction, y: Fraction) -> Cell:
        """Return the cell that covers a point, which is given in cell coordinates."""
        if not self.is_hex:
            return math.floor(x + HALF), math.floor(y + HALF)
        xs, ys = ((math.floor(each), math.ceil(each)) for each in (x, y))
        return min(
            product(xs, ys), key=lambda cell: math.hypot(*self.to_plane(cell[0] - x, cell[1] - y))
        )

    def project_box(self, box: Box) -> Box:
        """Return a box of the plane that holds the centres of all the cells in a box."""
        left, bottom = self.to_plane(box.x0, box.y0)
        right, top = self.to_plane(box.x1, box.y1)
        return Box(math.floor(left), math.ceil(right), math.floor(bottom), math.ceil(top))

    def project_cells(self, cells: Cells) -> Box | None:
        """Return the smallest box of the plane that holds the centres of these cells."""
        if not (cells.box and self.is_hex):
            return cells.box
        in_half_cells = 2 * cells.xs + cells.ys
        left = math.floor(HALF * int(in_half_cells.min()))
        right = math.ceil(HALF * int(in_half_cells.max()))
        return self.project_box(cells.box)._replace(x0=left, x1=right)

    def project_limits(self, limits: AxisLimits) -> AxisLimits:
        """Return limits in the plane that show all of the cells within some limits."""
        if not self.is_hex:
            return limits
        tip = self.row_height * (self.margin - HALF)  # A hexagon reaches beyond its own row.
        # A whole row slides by the amount at its middle, which is this far inside the limits.
        inset = min(HALF, limits.height / 2)
        return AxisLimits(
            limits.x0 + self.slant * (limits.y0 + inset),
            limits.x1 + self.slant * (limits.y1 - inset),
            limits.y0 * self.row_height - tip,
            limits.y1 * self.row_height + tip,
        )


SQUARE = Lattice(0, 1)
HEX = Lattice(HALF, Fraction(1351, 1560))  # √3/2 to six places; a fraction keeps positions exact
