"""Defines `TrialPart`, a part from the catalogue that the author is trying out in the preview."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from functools import cached_property
from typing import Any

from lifegen.analysis.fates import (
    HORIZON,
    LONGEST_RECOVERY,
    Fate,
    PlaceFinder,
    SoloRun,
    watch_part,
)
from lifegen.base.errors import InputError
from lifegen.base.geometry import Box, Cell
from lifegen.life.cells import ORIENTATIONS, Cells, Orientation
from lifegen.life.colony import Colony, body_of, rule_of
from lifegen.patterns.catalogue import Classic
from lifegen.plan.model import Panel
from lifegen.preview.plots import ShownPlot, read_colony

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
    def is_beside_other_panels(self) -> bool:
        return self.plot.panel_count > 1

    @property
    def generation(self) -> int:
        """When it joins. A config can add cells to one of several panels only at the outset."""
        if self.is_beside_other_panels:
            return 0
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

    @property
    def keys(self) -> dict[str, Any]:
        """The part as a config has it, such as `{name: eater, rotate: 90, at: [3, 4]}`."""
        keys: dict[str, Any] = {"name": self.classic.key}
        if self.orientation.is_flipped:
            keys["flip"] = "x"
        if self.orientation.quarter_turns:
            keys["rotate"] = 90 * self.orientation.quarter_turns
        return keys | {"at": list(self.at)}

    def is_only_difference(self, old: Panel, new: Panel, is_added: bool) -> bool:
        """Return whether two panels are alike as it joins, but for the part if it is added."""
        before, after = (read_colony(each, self._reach, self.generation) for each in (old, new))
        if before is None or after is None:  # Boards follow no rule, and cannot have changed.
            return before is after
        expected = body_of(before).to_cells()
        if is_added:
            expected = Cells.union([self.cells, expected])
        return before.rule == after.rule and body_of(after).to_cells() == expected

    def describe_fate(self, panels: Sequence[Panel]) -> tuple[str, str]:
        """Return `survives`, `destroyed` or `unknown`, and a phrase that says more.

        `panels` are those of a film that has the part, from the one that it joins onwards.
        """
        colony = self.read_colony()
        covered = self.cells & body_of(colony).to_cells()
        if covered.population == self.cells.population:
            return "unknown", f"already there at generation {self.generation:,}"
        if covered.population:
            return "destroyed", f"lands on live cells at generation {self.generation:,}"
        solo = SoloRun(self.cells, rule_of(colony))
        fate = self._watch(solo, panels)
        if fate.hit_at is None and fate.destroyed_at is None:
            verb = "survives" if solo.repeats else "runs"
            return "unknown", f"{verb}, untouched up to generation {self._count_on(HORIZON)}"
        if fate.hit_at is None:
            return "unknown", f"dies by itself at generation {self._count_on(fate.destroyed_at)}"
        if not solo.repeats:
            return "unknown", f"meets other cells at generation {self._count_on(fate.hit_at)}"
        if fate.destroyed_at is None:
            hit, last = self._count_on(fate.hit_at), self._count_on(HORIZON)
            return "survives", f"survives up to generation {last}, first hit at {hit}"
        return "destroyed", f"destroyed at generation {self._count_on(fate.destroyed_at)}"

    def _watch(self, solo: SoloRun, panels: Sequence[Panel]) -> Fate:
        """Return the part's fate, with whatever later scenes add, remove or do to the rule."""
        changes = {
            max(0, panel.source.seed.generation - self.generation): panel for panel in panels
        }
        colonies = {}
        for elapsed, panel in ({0: panels[0]} | changes).items():
            if elapsed <= HORIZON + LONGEST_RECOVERY:
                colony = read_colony(panel, self._reach, self.generation + elapsed)
                assert colony is not None
                colonies[elapsed] = colony
        return watch_part(colonies, solo)

    def _count_on(self, elapsed: int | None) -> str:
        return f"{self.generation + (elapsed or 0):,}"

    def search_nearby(self) -> list["TrialPart"]:
        """Return the part at nearby places where it is hit and survives.

        If it has none as it is turned, the other orientations are tried until one has some.
        """
        colony = self.read_colony()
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

    @property
    def _reach(self) -> Box:
        return self.box.grown(_FARTHEST_CAUSE)

    def read_colony(self) -> Colony:
        """Return all of the colony that could affect the part while it is watched."""
        colony = read_colony(self.plot.panel, self._reach, self.generation)
        if colony is None or rule_of(colony).transition.fills_empty_space:
            raise InputError("a part cannot be tried here, as it cannot be run on its own")
        grid = rule_of(colony).topology
        if grid and not grid.box.contains(self.box):
            raise InputError(f"the part must lie on the grid, {grid.box}")
        return colony
