"""Defines `TrialPart`, a part from the catalogue that the author is trying out in the preview.

It gives the YAML that would add the part, and says what would become of it. `routes.py` makes one
from each of the page's requests about a part.
"""

from collections.abc import Iterator
from dataclasses import dataclass, replace
from functools import cached_property

from lifegen.analysis.fates import HORIZON, LONGEST_RECOVERY, PlaceFinder, SoloRun, find_fate
from lifegen.base.errors import InputError
from lifegen.base.geometry import Box, Cell
from lifegen.config.model import Config
from lifegen.life.cells import Cells
from lifegen.life.colony import Colony, body_of, rule_of
from lifegen.life.symmetry import ORIENTATIONS, Orientation
from lifegen.patterns.catalogue import Classic
from lifegen.preview.plots import ShownPlot

# What lies more than this many cells from a part is left out of its trial.
_FARTHEST_CAUSE = 2 * (HORIZON + LONGEST_RECOVERY)


@dataclass(frozen=True)
class TrialPart:
    """Holds a part, its place, and when it joins a panel's colony."""

    classic: Classic
    orientation: Orientation
    centre: Cell
    plot: ShownPlot
    joins_at_scene_start: bool  # Otherwise it joins at the generation that is shown.

    @property
    def generation(self) -> int:
        return self.plot.panel.timeline.start if self.joins_at_scene_start else self.plot.generation

    @cached_property
    def _turned_cells(self) -> Cells:
        return self.orientation.turn(body_of(self.classic.colony()).to_cells())

    @property
    def at(self) -> Cell:
        """The value of its `at` key, which moves the middle of its box to `centre`."""
        box = self._turned_cells.box
        assert box
        return self.centre[0] - (box.x0 + box.x1) // 2, self.centre[1] - (box.y0 + box.y1) // 2

    @cached_property
    def cells(self) -> Cells:
        return self._turned_cells.moved(*self.at)

    @property
    def box(self) -> Box:
        assert self.cells.box
        return self.cells.box

    def write_keys(self) -> str:
        """Return the part as a config has it, such as `{name: eater, rotate: 90, at: [3, 4]}`."""
        keys = [f"name: {self.classic.key}"]
        if self.orientation.is_flipped:
            keys.append("flip: x")
        if self.orientation.quarter_turns:
            keys.append(f"rotate: {90 * self.orientation.quarter_turns}")
        return f"{{{', '.join(keys)}, at: {list(self.at)}}}"

    def describe_fate(self) -> tuple[str, str]:
        """Return `survives`, `destroyed` or `unknown`, and a phrase that says more."""
        colony = self._read_colony()
        covered = self.cells & body_of(colony).to_cells()
        if covered.population == self.cells.population:
            return "unknown", f"already there at generation {self.generation:,}"
        if covered.population:
            return "destroyed", f"lands on live cells at generation {self.generation:,}"
        solo = SoloRun(self.cells, rule_of(colony))
        fate = find_fate(colony, solo)
        if fate.hit_at is None and fate.destroyed_at is None:
            verb = "survives" if solo.repeats else "runs"
            return "unknown", f"{verb}, untouched up to generation {self.generation + HORIZON:,}"
        if fate.hit_at is None:
            return "unknown", f"dies by itself at generation {self._count_on(fate.destroyed_at)}"
        if not solo.repeats:
            return "unknown", f"meets other cells at generation {self._count_on(fate.hit_at)}"
        if fate.destroyed_at is None:
            return "survives", f"survives, first hit at generation {self._count_on(fate.hit_at)}"
        return "destroyed", f"destroyed at generation {self._count_on(fate.destroyed_at)}"

    def _count_on(self, elapsed: int | None) -> str:
        return f"{self.generation + (elapsed or 0):,}"

    def find_safe_places(self) -> list["TrialPart"]:
        """Return the part at nearby places where it is hit and survives.

        If it has none as it is turned, the other orientations are tried until one has some.
        """
        colony = self._read_colony()
        finder = PlaceFinder(colony, self.box)
        for part in self._list_different_orientations():
            solo = SoloRun(part.cells, rule_of(colony))
            x, y = part.centre
            if solo.repeats and (offsets := finder.find_offsets(solo)):
                return [replace(part, centre=(x + dx, y + dy)) for dx, dy in offsets]
        return []

    def _list_different_orientations(self) -> Iterator["TrialPart"]:
        shapes = set()
        for orientation in [self.orientation, *ORIENTATIONS]:
            part = replace(self, orientation=orientation)
            if part.cells not in shapes:
                shapes.add(part.cells)
                yield part

    def _read_colony(self) -> Colony:
        """Return all of the colony that could affect the part while it is watched."""
        colony = self.plot.read_colony(self.box.grown(_FARTHEST_CAUSE), self.generation)
        if colony is None or rule_of(colony).transition.fills_empty_space:
            raise InputError("a part cannot be tried here, as it cannot be run on its own")
        grid = rule_of(colony).topology
        if grid and not grid.box.contains(self.box):
            raise InputError(f"the part must lie on the grid, {grid.box}")
        return colony


def write_yaml(part: TrialPart, config: Config, scene_index: int) -> tuple[str, str]:
    """Return the YAML that adds a part, and a sentence on where to paste it."""
    scene_number = scene_index + 1 if config.scenes else None
    keys = part.write_keys()
    start = part.plot.panel.timeline.start
    where = " of this panel" if part.plot.panel.layout.is_in_grid else ""
    if scene_number is None and part.generation == 0:
        return f"- {keys}", f"Add this to the list under “colony”{where}."
    if scene_number is None:
        earlier = [f"  - generations: {part.generation - start}"] if part.generation > start else []
        lines = ["scenes:", *earlier, f"  - add: [{keys}]"]
        return "\n".join(lines), "Paste this at the top level. It makes the clip a film."
    if part.generation == start:
        return f"add: [{keys}]", f"Paste this into scene {scene_number}."
    advice = (
        f"Paste this on an empty line after scene {scene_number}. To avoid a jump, "
        f"give that scene {part.generation - start} generations."
    )
    indent = " " * max(0, config.origin.place_of("scenes").column - 1)
    return f"{indent}- {{start: {part.generation}, duration: 5, add: [{keys}]}}", advice
