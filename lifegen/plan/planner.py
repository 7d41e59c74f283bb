"""Config → Plan: each scene in turn, and then the whole."""

import math
from collections.abc import Sequence
from dataclasses import dataclass, field, replace
from fractions import Fraction
from typing import NamedTuple

from lifegen.base import limits
from lifegen.base.errors import InputError, Problem, blaming
from lifegen.config import films
from lifegen.config.loading import check_names
from lifegen.config.schema import settings
from lifegen.config.schema.model import Config, origin_of, scenes_of
from lifegen.config.schema.output import VIDEOS, Target
from lifegen.config.schema.pace import USUAL_FPS, frames_in
from lifegen.config.schema.plot_range import Range
from lifegen.config.schema.size import PictureSize
from lifegen.config.schema.style import Style
from lifegen.plan import checks
from lifegen.plan.dark import brighten_scene
from lifegen.plan.layout import Company, Shape, lay_out, metrics_for
from lifegen.plan.openings import Planned
from lifegen.plan.page import Page
from lifegen.plan.plan import Plan, Scene
from lifegen.plan.scenes import PlannedScene, ScenePlanner
from lifegen.plan.timeline import NO_HOLD

_READING = 15  # characters a second
_TIME_TO_LOOK = Fraction(3, 2)  # seconds that a card lasts beyond its reading


class Purpose(NamedTuple):
    """How an output's format bears on its picture."""

    is_still: bool = False  # It has no fades, and if no length is given, is framed for itself.
    is_video: bool = False  # Its text keeps a safe margin.
    poster: int | None = None  # It is a still of this generation.


def purpose_of(config: Config, target: Target) -> Purpose:
    """Formats that make no difference to this config have the same purpose."""
    if config.scenes:
        return Purpose(is_still=target.is_still)
    if target.is_poster and config.poster is not None:
        return Purpose(is_still=True, poster=config.poster)
    styles = [config.style, *(panel.style for panel in config.panels)]
    has_text = any(style.has_text_around for style in styles)
    return Purpose(
        is_still=target.is_still and not (target.is_poster or settings.pace_of(config).has_length),
        is_video=target.format in VIDEOS and has_text and isinstance(config.output.pixels, int),
    )


def plan_for(config: Config, purpose: Purpose | None = None, scale: float = 1) -> Plan:
    """`scale` shrinks the picture, for the sake of a budget."""
    is_still, is_video, poster = purpose or Purpose()
    check_names(config)
    size = _scaled(config.output.pixels, scale)
    inches = config.output.inches
    dpi = inches and (size if isinstance(size, int) else max(size)) / inches
    if config.scenes and isinstance(size, int):
        size = _film_size(config, size)
    is_pinned = is_video or (isinstance(size, tuple) and bool(config.scenes or not dpi))
    planner = _Planner(config, size, is_still, is_pinned, dpi, poster)
    with blaming(origin_of(config).source):
        scenes = planner.scenes()
    if origin_of(config).is_dark_twin:
        scenes = tuple(map(brighten_scene, scenes))
    plan = _whole(config, scenes, size)
    if not (is_still or config.scene):  # Part of a run need not show every label.
        never_due, out_of_view = checks.find_hidden_labels(plan.panels)
        planner.notes += checks.describe_never_due(never_due)
        planner.warnings += checks.describe_out_of_view(out_of_view)
    pace = settings.pace_of(config)
    is_timed = config.scenes or config.output.fps or pace.is_timed or pace.has_length
    said = replace(plan, notes=tuple(planner.notes), warnings=tuple(planner.warnings))
    return replace(said, dpi=dpi, is_self_paced=not is_timed)


@dataclass
class _Planner:
    config: Config
    size: PictureSize
    is_still: bool
    is_pinned: bool
    dpi: Fraction | None
    poster: int | None
    notes: list[str] = field(default_factory=list)
    warnings: list[str] = field(default_factory=list)
    _before: Sequence[Planned] = ()

    def scenes(self) -> tuple[Scene, ...]:
        """Those after a chosen scene have no bearing on it."""
        typed = scenes_of(self.config)
        fps = self.config.output.fps or USUAL_FPS
        scenes = []
        problems: list[Problem] = []
        frames = 0
        for index, company in enumerate(self._companies()[: self.config.scene]):
            keys = typed[index]
            scene = self._with_cells(index, company) if keys.shown else self._card(keys, fps)
            problems += keys.overruns(scene.frames, fps)
            if (frames := frames + scene.frames) > limits.FRAMES:
                raise InputError(*problems, films.too_long(keys))
            fade = 0 if self.is_still else round(keys.fade * fps)
            scenes.append(replace(scene, fade=fade, name=keys.name))
        if problems:
            raise InputError(*problems)
        return tuple(scenes)

    def _companies(self) -> list[Company]:
        scenes = scenes_of(self.config)
        film = [scene.style for scene in scenes if scene.shown and not scene.panels]
        sequence: list[Style] = []
        count = 0
        companies = []
        for scene in scenes:
            if scene.shown and (scene.assembly or len(scene.panels) != count):
                sequence = []
                count = len(scene.panels)
            sequence += [panel.style for panel in scene.shown]
            companies.append(
                Company(sequence, sequence if count else film, self.is_pinned, self.dpi)
            )
        return companies

    def _card(self, keys: settings.Scene, fps: Fraction) -> Scene:
        assert isinstance(self.size, tuple)
        page = Page(metrics_for(self.size, self.dpi))
        texts = (keys.card or "", keys.subtitle or "")
        return Scene(frames_in(_reading_time(keys), fps), keys.style, page, card=texts)

    def _with_cells(self, index: int, company: Company) -> Scene:
        config = self.config
        keys, *later = scenes_of(config)[index : index + 2]
        is_alone = self.is_still and not config.scenes
        planned = ScenePlanner(
            config, keys, self._before, company, self.size, is_alone, self.poster
        ).plan()
        self._before = planned.panels
        if config.scene in (None, index + 1):
            self._report(f"scene {index + 1}: " if config.scenes else "", keys, planned)
        panels = tuple(each.panel for each in planned.panels)
        if config.scenes:
            is_continued = any(scene.carries_on and scene.start is None for scene in later)
            panels = tuple(replace(panel, is_continued=is_continued) for panel in panels)
        return Scene(panels[0].timeline.frames, keys.style, planned.page, panels)

    def _report(self, prefix: str, keys: settings.Scene, planned: PlannedScene) -> None:
        self.notes += [prefix + planned.note] if planned.note else []
        self.warnings += [prefix + warning for warning in planned.warnings]
        if keys.move and not keys.carries_on:
            self.warnings.append(f"{prefix}`move` does nothing, as the scene has its own colony")


def _whole(config: Config, scenes: tuple[Scene, ...], size: PictureSize) -> Plan:
    if not config.scenes:
        panel = scenes[0].panels[0]
        timeline = panel.timeline
        hold = config.output.hold or timeline.hold
        picture = panel.layout.width, panel.layout.height
        played = range(timeline.frames)
        return Plan(*picture, timeline.fps, hold, timeline.is_loop, scenes, played, 0, panel.poster)
    assert isinstance(size, tuple)
    fps = config.output.fps or USUAL_FPS
    plan = Plan(*size, fps, config.output.hold or NO_HOLD, False, scenes, range(0))
    first = config.scene - 1 if config.scene else 0
    shown = next((n for n in range(first, len(scenes)) if scenes[n].panels), first)
    still = plan.starts[shown] - plan.starts[first]
    poster = still + sum(panel.poster for panel in scenes[shown].panels[:1])
    played = range(plan.starts[first], plan.starts[-1])
    plan = replace(plan, played=played, still=still)
    told = _frame_showing(plan, config.poster)
    return replace(plan, poster=poster if told is None else told)


def _film_size(config: Config, longer: int) -> tuple[int, int]:
    """The shape of the first scene with cells if it gives its range, and else that of a screen."""
    first = next((scene for scene in config.scenes if scene.card is None), config.scenes[0])
    if first.panels or not isinstance(first.plot_range, Range):
        return longer, max(limits.SMALLEST_PICTURE_SIDE, 2 * math.ceil(longer * 9 / 32))
    shape = Shape(first.plot_range.width, first.plot_range.height)
    layout = lay_out(Company([first.style], [first.style], is_pinned=True), longer, shape, 5)
    return layout.width, layout.height


def _reading_time(card: settings.Scene) -> Fraction:
    letters = len(card.card or "") + len(card.subtitle or "")
    return card.duration or card.fade + _TIME_TO_LOOK + Fraction(letters, _READING)


def _scaled(size: PictureSize, scale: float) -> PictureSize:
    def side(pixels: int) -> int:
        return max(limits.SMALLEST_PICTURE_SIDE, round(pixels * scale / 2) * 2)

    if scale == 1:
        return size
    return side(size) if isinstance(size, int) else (side(size[0]), side(size[1]))


def _frame_showing(plan: Plan, generation: int | None) -> int | None:
    """The first in a film that shows this generation, or one just after it."""
    for frame in range(plan.frames) if generation is not None else ():
        scene, number = plan.at(frame)
        for panel in plan.scenes[scene].panels[:1]:
            if panel.run.origin + panel.timeline.generation(number) >= (generation or 0):
                return frame
    return None
