"""A Plan: a config with every `auto` settled, as plain data that can be pickled.

A film is scenes one after another, and a scene is panels side by side. A clip has one of each.
"""

from bisect import bisect_right
from dataclasses import dataclass
from fractions import Fraction
from functools import cached_property
from itertools import accumulate

from lifegen.analysis.survey import Run
from lifegen.config.schema.style import Style
from lifegen.plan.camera import Camera, View
from lifegen.plan.layout import Layout
from lifegen.plan.timeline import Timeline

_LONGEST_STRIDE = 6

Census = tuple[tuple[int, int], ...]  # generations and their populations


@dataclass(frozen=True)
class Panel:
    """One colony, seen through one camera. Its frames count from the start of its scene."""

    name: str
    run: Run
    style: Style
    timeline: Timeline
    layout: Layout
    camera: Camera
    census: Census  # for the graph

    def view_at(self, frame: int) -> View:
        return self.camera.view_at(frame / self.timeline.fps)

    @property
    def is_shaded(self) -> bool:
        """Whether cells are ever about as small as pixels, and so drawn in shades."""
        views = map(self.view_at, self.timeline.sample_frames(20))
        return any(view.pitch < 2 and not view.is_sharp for view in views)

    @property
    def is_bold(self) -> bool:
        """Whether all that moves is distinct marks in one colour, with nothing faint or fine."""
        has_fine_marks = self.style.lookback or self.style.grid or self.style.caption
        return self.camera.is_still and not has_fine_marks and self.view_at(0).pitch >= 4


@dataclass(frozen=True)
class Scene:
    """Panels that play in step."""

    panels: tuple[Panel, ...]

    @property
    def frames(self) -> int:
        return self.panels[0].timeline.frames


@dataclass(frozen=True)
class Plan:
    width: int
    height: int
    fps: Fraction
    hold: tuple[Fraction, Fraction]  # extra seconds on the first and last frames
    is_loop: bool  # The frame after the last would equal the first.
    scenes: tuple[Scene, ...]
    poster: int  # the frame that best stands for the whole
    notes: tuple[str, ...]  # what was chosen for the user

    @cached_property
    def _starts(self) -> list[int]:
        return [0, *accumulate(scene.frames for scene in self.scenes)]

    @property
    def frames(self) -> int:
        return self._starts[-1]

    @property
    def panels(self) -> list[Panel]:
        return [panel for scene in self.scenes for panel in scene.panels]

    def at(self, frame: int) -> tuple[int, int]:
        """The number of the scene that holds a frame, and the frame's number within it."""
        scene = bisect_right(self._starts, frame, hi=len(self.scenes)) - 1
        return scene, frame - self._starts[scene]

    def seconds(self, frame: int) -> Fraction:
        """How long a frame is shown."""
        seconds = 1 / self.fps
        if frame == 0:
            seconds += self.hold[0]
        if frame == self.frames - 1:
            seconds += self.hold[1]
        return seconds

    def strides(self) -> list[int]:
        """Each n for which every nth frame still makes a fair animation, and a closed loop."""
        possible = range(2, 1 + min(_LONGEST_STRIDE, self.frames // 4))
        return [n for n in possible if not (self.is_loop and self.frames % n)]
