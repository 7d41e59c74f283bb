"""Defines `Species`, which is what a census knows about a shape, and puts that into words."""

from fractions import Fraction
from typing import NamedTuple, TypeAlias

from lifegen.analysis.identity import Kind, kind_of_cycle
from lifegen.base.geometry import Cell
from lifegen.census.cycles import Cycle

Footprint: TypeAlias = tuple[float, float, float, float]  # x0, x1, y0 and y1, in cells


class Species(NamedTuple):
    """Describes one phase of an object, in one orientation, wherever it lies."""

    kind: Kind
    period: int | None = None
    displacement: Cell | None = None
    name: str | None = None  # its key in the catalogue
    # For one with a name, the box that all its phases fit in, from this phase's lower left corner.
    # That box stays still, or glides along with a ship, however the object flickers inside it.
    footprint: Footprint | None = None

    @staticmethod
    def of_cycle(cycle: Cycle) -> "Species":
        return Species(kind_of_cycle(cycle.period, cycle.displacement), *cycle)

    @property
    def velocity(self) -> tuple[Fraction, Fraction]:
        """The cells that it moves in a generation."""
        dx, dy = self.displacement or (0, 0)
        return Fraction(dx, self.period or 1), Fraction(dy, self.period or 1)

    @property
    def noun(self) -> str:
        """Its name, or else a phrase such as `period 2 oscillator`."""
        if self.name:
            return self.name
        if self.kind == "unknown":
            return "reaction"
        return self.kind if self.kind == "still life" else f"period {self.period} {self.kind}"

    def describe(self) -> str:
        """Return a phrase such as `glider, moving south-east`."""
        dx, dy = self.displacement or (0, 0)
        if dx or dy:
            vertical = "north" if dy > 0 else "south" if dy else ""
            horizontal = "east" if dx > 0 else "west" if dx else ""
            return f"{self.noun}, moving {'-'.join(filter(None, [vertical, horizontal]))}"
        has_phases = (self.period or 1) > 1
        return f"{self.name}, period {self.period}" if self.name and has_phases else self.noun


REACTING = Species("unknown")
