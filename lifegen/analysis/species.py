"""Defines `Species`, which is what is known of a shape, and `Sighting`, which is one in place."""

from fractions import Fraction
from typing import Literal, NamedTuple, TypeAlias

from lifegen.base.geometry import Box, Cell
from lifegen.life.cells import Cells

Kind = Literal[
    "empty",
    "still life",
    "oscillator",
    "spaceship",
    "gun",
    "puffer",
    "rake",
    "breeder",
    "spacefiller",
    "dies",
    "settles",
    "unknown",
]
Footprint: TypeAlias = tuple[float, float, float, float]  # x0, x1, y0 and y1, in cells
Velocity: TypeAlias = tuple[Fraction, Fraction]  # cells a generation, along x and y


class Species(NamedTuple):
    """Describes one phase of an object, in one orientation, wherever it lies."""

    kind: Kind  # `unknown` if it does not repeat, and the next two then mean nothing
    period: int = 1
    displacement: Cell = (0, 0)  # in one period
    name: str | None = None  # its key in the catalogue
    # For one with a name, the box that all its phases fit in, from this phase's lower left corner.
    # That box stays still, or glides along with a ship, however the object flickers inside it.
    footprint: Footprint | None = None

    @staticmethod
    def of_cycle(period: int, displacement: Cell) -> "Species":
        """Return the species of a shape that comes back after a period, having moved this far."""
        if any(displacement):
            return Species("spaceship", period, displacement)
        return Species("oscillator" if period > 1 else "still life", period)

    @property
    def repeats(self) -> bool:
        """Whether it has a period, as a gun does too."""
        return self.kind != "unknown"

    @property
    def velocity(self) -> Velocity:
        dx, dy = self.displacement
        return Fraction(dx, self.period), Fraction(dy, self.period)

    @property
    def noun(self) -> str:
        """Its name, or else a phrase such as `period 2 oscillator`."""
        if self.name:
            return self.name
        if not self.repeats:
            return "reaction"
        return self.kind if self.kind == "still life" else f"period {self.period} {self.kind}"

    def describe(self) -> str:
        """Return a phrase such as `glider, moving south-east`."""
        dx, dy = self.displacement
        if dx or dy:
            vertical = "north" if dy > 0 else "south" if dy else ""
            horizontal = "east" if dx > 0 else "west" if dx else ""
            return f"{self.noun}, moving {'-'.join(filter(None, [vertical, horizontal]))}"
        return f"{self.name}, period {self.period}" if self.name and self.period > 1 else self.noun


REACTING = Species("unknown")


class Sighting(NamedTuple):
    """Holds one object where it lies. Over the edge of a torus, its box reaches off the grid."""

    cells: Cells
    box: Box
    species: Species
