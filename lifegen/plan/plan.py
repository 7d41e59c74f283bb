"""A Plan: a config with every `auto` settled, as plain data that can be pickled.

A film is scenes one after another, and a scene is panels side by side. A clip has one of each.
"""

from bisect import bisect_right
from dataclasses import dataclass, replace
from fractions import Fraction
from functools import cached_property
from itertools import accumulate

from lifegen.analysis.survey import Run
from lifegen.config.schema.style import Style
from lifegen.life.cells import Cells
from lifegen.life.colony import rule_of
from lifegen.plan.camera import Camera, Moment, Steady, View
from lifegen.plan.layout import Layout
from lifegen.plan.page import Page
from lifegen.plan.timeline import Timeline

_LONGEST_STRIDE = 6
_LONGEST_TWEENED_STEP = Fraction(1, 2)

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
    crowds: tuple[Cells, ...]  # for each label
    pans: bool  # whether the view changes, here or in the scenes that it is one with
    is_continued: bool  # whether the generation after its last is seen next
    is_in_film: bool
    poster: int  # the frame that best stands for it

    def view_at(self, frame: int) -> View:
        if isinstance(self.camera, Steady) and self.camera.is_still:
            return self.camera.first
        return self.camera.view_at(Moment(frame / self.timeline.fps, self.timeline.elapsed(frame)))

    def tween_at(self, frame: int) -> float:
        """How far cells have turned into the next generation, as they do late in their own."""
        timeline = self.timeline
        if not self.style.tween or timeline.step_at(frame) > _LONGEST_TWEENED_STEP:
            return 0.0
        passed, share = divmod(timeline.elapsed(frame), 1)
        if passed + 1 >= timeline.generations and not self.is_continued:
            return 0.0
        return max(0.0, float(1 - (1 - share) / self.style.tween))

    @property
    def text(self) -> str:
        """All the letters that it draws."""
        return self.style.all_text + self.name * ("{name" in (self.style.caption or ""))

    @property
    def looks_ahead(self) -> bool:
        """Whether drawing a generation may need the next."""
        slowest = min(self.timeline.step, self.timeline.step_at(self.timeline.frames))
        is_tweened = bool(self.style.tween) and 0 < slowest <= _LONGEST_TWEENED_STEP
        return is_tweened or self.style.color_by == "fate"

    @property
    def is_shaded(self) -> bool:
        """Whether cells are ever about as small as pixels, and so drawn in shades."""
        views = map(self.view_at, self.timeline.sample_frames(20))
        return any(view.pitch < 2 and not view.is_sharp for view in views)

    @property
    def is_bold(self) -> bool:
        """Whether all that moves is distinct marks in one colour, with nothing faint or fine."""
        style = self.style
        is_fine = style.grid or style.caption or style.tween or style.numbers != "none"
        is_faint = style.lookback or style.history or style.color_by == "fate"
        is_faint = is_faint or rule_of(self.run.colony).transition.states > 2
        return not (self.pans or is_fine or is_faint) and self.view_at(0).pitch >= 4


@dataclass(frozen=True)
class Scene:
    """Panels that play in step, or a card, which has none."""

    frames: int
    style: Style
    page: Page
    panels: tuple[Panel, ...] = ()
    card: tuple[str, ...] = ()  # its text and subtitle
    fade: int = 0  # frames
    name: str | None = None

    @property
    def heading(self) -> str:
        """What to call it, even if it has no name."""
        return self.name or (self.card[0] if self.card else self.panels[0].name)


@dataclass(frozen=True)
class Plan:
    width: int
    height: int
    fps: Fraction
    hold: tuple[Fraction, Fraction]  # extra seconds on the first and last frames
    is_loop: bool  # The frame after the last would equal the first.
    scenes: tuple[Scene, ...]
    played: range  # the frames of those scenes that make this output
    still: int = 0  # the frame that a still shows
    poster: int = 0  # the frame that best stands for the whole
    notes: tuple[str, ...] = ()  # what was chosen for the user
    warnings: tuple[str, ...] = ()
    dpi: Fraction | None = None  # if it has a size on paper
    is_self_paced: bool = False  # whether lifegen chose both its length and its rate

    @cached_property
    def starts(self) -> list[int]:
        """Each scene's first frame in the whole film, and then the film's length."""
        return [0, *accumulate(scene.frames for scene in self.scenes)]

    @property
    def frames(self) -> int:
        return len(self.played)

    @property
    def panels(self) -> list[Panel]:
        return [panel for scene in self.scenes for panel in scene.panels]

    @property
    def is_opaque(self) -> bool:
        return all(scene.style.is_opaque for scene in self.scenes)

    @property
    def is_bold(self) -> bool:
        is_plain = not any(scene.card or scene.fade for scene in self.scenes)
        return is_plain and all(panel.is_bold for panel in self.panels)

    def at(self, frame: int) -> tuple[int, int]:
        """The number of the scene that holds a frame, and the frame's number within it."""
        in_film = self.played.start + frame * self.played.step
        scene = bisect_right(self.starts, in_film, hi=len(self.scenes)) - 1
        return scene, in_film - self.starts[scene]

    def begins(self, scene: int) -> Fraction:
        """When a scene begins, in seconds from the first frame that is played."""
        frames = Fraction(self.starts[scene] - self.played.start, self.played.step)
        return frames / self.fps + (self.hold[0] if frames > 0 else 0)

    def chapters(self) -> list[tuple[Fraction, str]]:
        """When each scene with a name begins, if it is played."""
        named = ((n, scene.name) for n, scene in enumerate(self.scenes))
        return [(self.begins(n), name) for n, name in named if name and self.begins(n) >= 0]

    def thinned(self, stride: int) -> "Plan":
        """Every nth frame, at the same pace."""
        return replace(self, fps=self.fps / stride, played=self.played[::stride])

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
