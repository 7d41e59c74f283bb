"""Defines `Plan`: a config with every `auto` settled, as frozen data that can be pickled.

A plan is scenes one after another, and a scene is panels side by side. A clip has one scene.
"""

from bisect import bisect_right
from dataclasses import dataclass, replace
from fractions import Fraction
from functools import cached_property
from itertools import accumulate
from typing import NamedTuple

from lifegen.base.geometry import Window
from lifegen.base.subtitles import Cue
from lifegen.config.assets.audio import Sound
from lifegen.config.assets.fonts import FontFile
from lifegen.config.assets.series import Series
from lifegen.config.fields import fill_fields
from lifegen.config.schema.boxes import PlotRange
from lifegen.config.schema.narration import Track
from lifegen.config.schema.style import Style
from lifegen.life.cells import Cells
from lifegen.plan.annotations.model import (
    Annotations,
    Card,
    Overlay,
    PlannedLabel,
    Schedule,
    ShownOverlay,
    Slot,
)
from lifegen.plan.camera.camera import Camera
from lifegen.plan.camera.view import Lattice, View
from lifegen.plan.layout.grid import Page
from lifegen.plan.layout.metrics import Insets, Rect
from lifegen.plan.layout.panel import Layout
from lifegen.plan.sources.base import FrameSource
from lifegen.plan.timing.timeline import Timeline

_LONGEST_STRIDE = 6
_LONGEST_NAME = 200  # characters of a pattern's name that a caption shows
_ASSUMED_GROWTH = 100  # the peak population over the first, if no graph has counted it
_LONGEST_TWEENED_STEP = Fraction(1, 2)  # A generation must last two frames for a tween to show.


class GraphPoint(NamedTuple):
    """Holds a graph's least and greatest number at, or around, one generation. NaN is a gap."""

    generation: int
    low: float
    high: float


class PartLabel(NamedTuple):
    """Holds what a legend calls one part of a colony, and its colour. None is the style's."""

    text: str
    colour: str | None


class PeriodTints(NamedTuple):
    """Holds a period map as it is drawn. A cell's state is the number of its period, from 1."""

    cells: Cells
    periods: tuple[int, ...]  # those of all the scene's panels, so that each has one colour
    has_other_cells: bool  # that are alive at some time, and are not in the map


@dataclass(frozen=True)
class Panel:
    """Holds one source of cells, seen through one camera.

    Its methods take frames that count from the start of its scene.
    """

    name: str
    source: FrameSource
    style: Style
    part_labels: tuple[PartLabel, ...]  # for the legend
    period_tints: PeriodTints | None  # for `color_by: period`
    plot_range: PlotRange  # as the config gave it, for a scene that carries on from this one
    timeline: Timeline
    layout: Layout
    camera: Camera
    lattice: Lattice
    series: tuple[Series, ...]
    graph_points: tuple[GraphPoint, ...]  # if the style has a graph
    counts_population: bool  # in every frame, which takes time
    labels: tuple[PlannedLabel, ...]
    label_insets: Insets  # the pixels that the words of labels keep from the plot's edges
    overlays: tuple[Overlay, ...]  # its titles, captions, legend and graph
    may_move: bool  # whether the view changes, here or in the scenes that it is one shot with
    is_continued: bool  # whether the generation after its last is seen next
    has_cursor: bool  # on its graph
    poster: int  # the frame that best stands for it
    graph_reach: tuple[float, ...] = ()  # numbers that its small graph must have room for

    def view_at(self, frame: int) -> View:
        view = self.camera.view_at(frame)
        return view._replace(lattice=self.lattice) if self.lattice.is_hex else view

    def annotations_at(self, frame: int, generation: int, population: int) -> Annotations:
        """Return what a frame shows besides its cells. The numbers are for its caption."""
        due_labels, due_overlays = (schedule.find_due(frame) for schedule in self._schedules)
        overlays = []
        for overlay in (self.overlays[index] for index in due_overlays):
            shown = overlay.shown_at(frame)
            if overlay.slot is Slot.CAPTION:
                own = {each.name: each.number_at(generation) for each in self.series}
                widest = {each.name: each.widest for each in self.series}
                shown = shown._replace(
                    content=self._fill_caption(overlay.text, generation, population, own),
                    longest=self._fill_caption(overlay.text, *self._largest_numbers, widest),
                )
            overlays.append(shown)
        labels = (self.labels[number].shown_at(frame, number) for number in due_labels)
        return Annotations(tuple(labels), tuple(overlays))

    @cached_property
    def _schedules(self) -> list[Schedule]:
        return [Schedule([item.span for item in items]) for items in (self.labels, self.overlays)]

    @cached_property
    def _largest_numbers(self) -> tuple[int, float]:
        """Its last generation and its peak population, or else a guess at that."""
        if self.graph_points and not self.graphed_series:
            return self.timeline.last, max(point.high for point in self.graph_points)
        return self.timeline.last, _ASSUMED_GROWTH * self.source.seed.population

    @property
    def graphed_series(self) -> Series | None:
        """The series that its graph plots, or None for the population."""
        return next((each for each in self.series if each.name == self.style.graph_series), None)

    def _fill_caption(
        self, template: str, generation: int, population: float, series: dict[str, float]
    ) -> str:
        fields: dict[str, str | float] = {
            "generation": generation,
            "population": population,
            "name": self.name[:_LONGEST_NAME],
            "rule": self.source.rule_name,
        }
        return fill_fields(template, {**fields, **series}, self.style.math)

    def window_of(self, view: View, plot: Rect) -> Window:
        """Return the cells to read for a view, with any outside it whose markers reach into it."""
        overhang = float(self.style.point_size or 0) * plot.width / 2
        return view.window(plot, overhang)

    def tween_at(self, frame: int) -> float:
        """Return how far, from 0 to 1, a frame's cells have turned into the next generation."""
        timeline = self.timeline
        if not self.style.tween or timeline.step_at(frame) > _LONGEST_TWEENED_STEP:
            return 0.0
        whole, part = divmod(timeline.elapsed(frame), 1)
        is_last_generation = whole + 1 >= timeline.generations
        if is_last_generation and not self.is_continued:
            return 0.0
        return max(0.0, float(1 - (1 - part) / self.style.tween))

    @property
    def shows_name(self) -> bool:
        """Whether a caption has the field `{name}`."""
        return any("{name" in overlay.text for overlay in self.overlays)

    @property
    def text(self) -> str:
        """All of the user's text that it draws, for checking that the fonts have its letters."""
        style = self.style
        texts = [overlay.text for overlay in self.overlays]
        texts += [planned.label.text or "" for planned in self.labels]
        texts.append(self.name if self.shows_name else "")
        if style.legend:
            texts += [style.legend_title, *dict(style.state_names).values()]
            texts += [label.text for label in self.part_labels]
        return "".join([*texts, style.graph_series if style.graph else ""])

    @property
    def value_limits(self) -> tuple[float, float] | None:
        """The values at the two ends of the colormap, or None if its cells have states."""
        found = self.source.state_info.value_range
        if not found:
            return None
        low, high = self.style.limits or found
        return float(low), float(high)

    @property
    def dims_cells(self) -> bool:
        """Whether some cells may be faded, by a label's `dim` or by the scrim under text."""
        return self.has_scrims or any(label.dim for label in self.labels)

    @property
    def has_scrims(self) -> bool:
        """Whether it draws text or a graph over its cells."""
        return bool(self.layout.overlay_insets and self.overlays)

    @property
    def needs_next_generation(self) -> bool:
        """Whether drawing a generation may need the one after it, for a tween or for fates."""
        slowest = min(self.timeline.step, self.timeline.step_at(self.timeline.frames))
        is_tweened = bool(self.style.tween) and 0 < slowest <= _LONGEST_TWEENED_STEP
        return is_tweened or self.style.color_by == "fate"

    @property
    def is_shaded(self) -> bool:
        """Whether cells are ever about as small as pixels, and so are drawn in shades."""
        views = map(self.view_at, self.timeline.sample_frames(20))
        return any(view.scale < 2 and not view.is_sharp for view in views)

    @property
    def is_flat_graphics(self) -> bool:
        """Whether all that moves is large marks in one colour, which video can encode faster."""
        style = self.style
        has_fine_detail = style.grid or style.caption or style.tween or style.numbers != "none"
        has_tints = style.lookback or style.history or style.color_by in ("fate", "period")
        has_states = self.source.state_info.total > 2 or self.value_limits
        has_fades = style.has_fades or self.dims_cells
        if self.may_move or style.names or has_fine_detail or has_tints or has_states or has_fades:
            return False
        if style.is_chart or self.lattice.is_hex:
            return False
        return self.view_at(0).scale >= 4


@dataclass(frozen=True)
class Scene:
    """Holds either panels that play in step, or a card."""

    name: str | None  # A scene with a name starts a chapter.
    frames: int
    style: Style
    page: Page
    panels: tuple[Panel, ...] = ()
    overlays: tuple[Overlay, ...] = ()  # its card or the titles over its panels, and subtitles
    fade: int = 0  # the frames of its cross-fade from the picture before

    def overlays_at(self, frame: int) -> tuple[ShownOverlay, ...]:
        """Return what a frame shows outside the panels."""
        due = self._schedule.find_due(frame)
        return tuple(self.overlays[index].shown_at(frame) for index in due)

    @cached_property
    def _schedule(self) -> Schedule:
        return Schedule([overlay.span for overlay in self.overlays])

    @property
    def card(self) -> Card | None:
        contents = (overlay.content for overlay in self.overlays)
        return next((content for content in contents if isinstance(content, Card)), None)

    @property
    def texts(self) -> list[tuple[str, str | FontFile | None]]:
        """The user's text outside the panels and then in each of them, each with its font."""
        outside = " ".join(overlay.text for overlay in self.overlays)
        return [(outside, self.style.font), *((each.text, each.style.font) for each in self.panels)]

    @property
    def heading(self) -> str:
        """What to call it, even if it has no name."""
        return self.name or (self.card.text if self.card else self.panels[0].name)


class Voice(NamedTuple):
    """Holds a scene's recording, and the second of the film at which it starts."""

    sound: Sound
    start: Fraction

    @property
    def end(self) -> Fraction:
        return self.start + self.sound.seconds


class Soundtrack(NamedTuple):
    """Holds all the sound of a film, and says which stretch of it one output has."""

    tracks: tuple[Track, ...]
    voices: tuple[Voice, ...]  # in order
    # Both are 0, unless the output is one scene of the film.
    seconds_before: Fraction
    seconds_after: Fraction


@dataclass(frozen=True)
class Plan:
    """Holds everything needed to draw any frame of one output.

    Its methods take frames that count from the first one that is played.
    """

    width: int
    height: int
    fps: Fraction
    hold: tuple[Fraction, Fraction]  # extra seconds on the first and last frames
    is_loop: bool  # The frame after the last would equal the first.
    scenes: tuple[Scene, ...]
    played: range  # the frames of those scenes that are in this output
    dpi: Fraction | None  # if it has a size on paper
    is_self_paced: bool  # whether lifegen chose both its length and its frame rate
    still: int = 0  # the frame that a still shows
    poster: int = 0  # the frame that best stands for the whole
    soundtrack: Soundtrack | None = None
    cues: tuple[Cue, ...] = ()  # its subtitles, in order, timed from its first frame
    burns_subtitles: bool = False  # whether they are drawn into the picture
    notes: tuple[str, ...] = ()  # what was chosen for the user
    warnings: tuple[str, ...] = ()

    @cached_property
    def starts(self) -> list[int]:
        """Each scene's first frame in the whole film, and then the film's length."""
        return [0, *accumulate(scene.frames for scene in self.scenes)]

    @property
    def frames(self) -> int:
        return len(self.played)

    @property
    def duration(self) -> Fraction:
        """The seconds that one play lasts."""
        return self.frames / self.fps + sum(self.hold)

    @property
    def panels(self) -> list[Panel]:
        """The panels of all its scenes."""
        return [panel for scene in self.scenes for panel in scene.panels]

    @property
    def is_opaque(self) -> bool:
        return all(scene.style.is_opaque for scene in self.scenes)

    @property
    def is_flat_graphics(self) -> bool:
        """Whether every panel is flat graphics, and there are no cards, fades or subtitles."""
        has_cards_or_fades = any(scene.card or scene.fade for scene in self.scenes)
        if has_cards_or_fades or self.burns_subtitles:
            return False
        return all(panel.is_flat_graphics for panel in self.panels)

    def locate(self, frame: int) -> tuple[int, int]:
        """Return the index of the scene that holds a frame, and the frame's number within it."""
        in_film = self.played.start + frame * self.played.step
        index = bisect_right(self.starts, in_film, hi=len(self.scenes)) - 1
        return index, in_film - self.starts[index]

    def generation_at(self, frame: int) -> int | None:
        """Return the generation that a frame's first panel shows, or None for a card."""
        index, frame_in_scene = self.locate(frame)
        panels = self.scenes[index].panels
        return panels[0].timeline.generation(frame_in_scene) if panels else None

    def time_of(self, frame: Fraction | int) -> Fraction:
        """Return the second at which a frame appears."""
        return frame / self.fps + (self.hold[0] if frame > 0 else 0)

    def duration_of(self, frame: int) -> Fraction:
        """Return the seconds for which a frame is shown."""
        seconds = 1 / self.fps
        if frame == 0:
            seconds += self.hold[0]
        if frame == self.frames - 1:
            seconds += self.hold[1]
        return seconds

    def time_of_scene(self, index: int) -> Fraction:
        """Return the second at which a scene begins. It is negative before the output's start."""
        return self.time_of(Fraction(self.starts[index] - self.played.start, self.played.step))

    @property
    def start_in_film(self) -> Fraction:
        """The seconds of the film that come before this output."""
        return self.played.start / (self.fps * self.played.step)

    def film_time_of_scene(self, index: int) -> Fraction:
        """Return the second of the whole film at which a scene begins, or the one before ends."""
        seconds = self.starts[index] / (self.fps * self.played.step)
        return seconds + (self.hold[0] if index > 0 else 0)

    def chapters(self) -> list[tuple[Fraction, str]]:
        """Return the starting time and the name of each played scene that has a name."""
        named = [(self.time_of_scene(n), scene.name) for n, scene in enumerate(self.scenes)]
        return [(time, name) for time, name in named if name and time >= 0]

    def with_stride(self, stride: int) -> "Plan":
        """Return the plan with only every nth frame, played in the same time."""
        return replace(self, fps=self.fps / stride, played=self.played[::stride])

    def possible_strides(self) -> list[int]:
        """Return each stride that leaves enough frames to animate, and keeps a loop closed."""
        strides = range(2, 1 + min(_LONGEST_STRIDE, self.frames // 4))
        return [stride for stride in strides if not self.is_loop or self.frames % stride == 0]
