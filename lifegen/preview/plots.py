"""Defines `ShownPlot`, which converts between the pixels of the page's picture and cells.

The page leaves all such sums to the server, where they are exact. Its pixels count from the top
left corner.
"""

import math
from bisect import bisect_left, bisect_right
from dataclasses import dataclass
from fractions import Fraction

import numpy as np

from lifegen.analysis.census import SURROUNDINGS, find_object_near
from lifegen.analysis.species import Sighting
from lifegen.base.geometry import Box, Cell, Window
from lifegen.life.colony import Colony
from lifegen.plan.camera.view import HALF, View
from lifegen.plan.model import Panel, Plan

Pixel = tuple[float, float]

_POINTER_REACH = 6  # pixels from the pointer to the object that it means
_FARTHEST_POINTER_REACH = 16  # cells


@dataclass(frozen=True)
class ShownPlot:
    """Holds one panel as one frame shows it."""

    panel: Panel
    frame: int  # within its scene
    scene: int  # the index of its scene
    index: int  # among that scene's panels
    panel_count: int  # in that scene

    @property
    def generation(self) -> int:
        return self.panel.timeline.generation(self.frame)

    @property
    def view(self) -> View:
        return self.panel.view_at(self.frame).snapped()

    def contains(self, pixel: Pixel) -> bool:
        if self.panel.style.is_chart:  # It has no cells to point at.
            return False
        x, y = self._measure_from_corner(pixel)
        return 0 <= x < self.panel.layout.plot.width and 0 < y <= self.panel.layout.plot.height

    def cell_at(self, pixel: Pixel) -> Cell:
        """Return the cell at a pixel. One outside the plot is first moved to its edge."""
        plot = self.panel.layout.plot
        x, y = self._measure_from_corner(pixel)
        inside = min(max(x, HALF), plot.width - HALF), min(max(y, HALF), plot.height - HALF)
        return self.panel.lattice.find_cell(*self.view.to_cells(*inside))

    def _measure_from_corner(self, pixel: Pixel) -> tuple[Fraction, Fraction]:
        layout = self.panel.layout
        x, y = map(Fraction, pixel)
        return x - layout.plot.x, layout.height - y - layout.plot.y

    def outline(self, box: Box) -> list[Pixel] | None:
        """Return the corners of a box of cells, or None if it is out of view."""
        layout = self.panel.layout
        view = self.view
        spans = (box.x0, box.x1), (box.y0, box.y1)
        if not view.rect_around(*spans, layout.plot):
            return None
        corners = view.corners_around(*spans, layout.plot)
        if view.lattice.is_hex and box.width == box.height == 1:
            size = np.array(view.size_in_pixels(1, 1), float)
            corners = (size * view.lattice.polygon + np.mean(corners, 0)).tolist()
        return [(x, layout.height - y) for x, y in corners]

    def describe_cell(self, cell: Cell) -> str | None:
        """Return a cell's value, or its state if there are more than two."""
        x, y = cell
        window = Window(Box.of_cell(x, y))
        (snapshot,) = self.panel.source.visit([self.generation])
        if (values := snapshot.values(window)) is not None:
            return f"value {values.item():.6g}" if snapshot.count(window).any() else "NaN"
        states = snapshot.states(window)
        return None if states is None else f"state {states.item()}"

    def find_object(self, cell: Cell) -> Sighting | None:
        x, y = cell
        target = Box.of_cell(x, y)
        reach = min(math.ceil(_POINTER_REACH / self.view.scale), _FARTHEST_POINTER_REACH)
        colony = read_colony(self.panel, target.grown(SURROUNDINGS), self.generation)
        return find_object_near(colony, target, reach) if colony else None


def read_colony(panel: Panel, box: Box, generation: int) -> Colony | None:
    """Return a panel's cells in a box at a generation, unless they follow no rule of lifegen's."""
    return panel.source.open_reader(generation)(generation).colony_within(box)


def list_plots(plan: Plan, number: int) -> list[ShownPlot]:
    scene, frame = plan.locate(number)
    panels = plan.scenes[scene].panels
    return [ShownPlot(each, frame, scene, index, len(panels)) for index, each in enumerate(panels)]


def step_by_generation(plan: Plan, number: int, is_forward: bool) -> int:
    """Return the first frame of the generation after a frame's, or before it."""
    if is_forward:
        return min(_list_frames_alike(plan, number).stop, plan.frames - 1)
    earlier = max(0, _list_frames_alike(plan, number).start - 1)
    return max(0, _list_frames_alike(plan, earlier).start)


def _list_frames_alike(plan: Plan, number: int) -> range:
    """Return the frames of a frame's scene that show its generation. For a card, that is all."""
    index, frame = plan.locate(number)
    scene = plan.scenes[index]
    frames = range(scene.frames)
    if scene.panels:
        generation_of = scene.panels[0].timeline.generation
        shown = generation_of(frame)
        start = bisect_left(frames, shown, key=generation_of)
        frames = range(start, bisect_right(frames, shown, key=generation_of))
    return range(number - frame + frames.start, number - frame + frames.stop)
