"""Planning the panels of one scene: their runs, pace, places and cameras."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from fractions import Fraction
from itertools import groupby
from typing import NamedTuple

from lifegen.analysis import lineage
from lifegen.analysis.survey import Run
from lifegen.analysis.words import in_words
from lifegen.base.errors import blaming
from lifegen.config.films import speeds_after
from lifegen.config.schema.model import Config, origin_of
from lifegen.config.schema.pace import Pace
from lifegen.config.schema.plot_range import Keyframe, Range
from lifegen.config.schema.settings import Scene
from lifegen.config.schema.size import PictureSize
from lifegen.config.schema.style import Style
from lifegen.life.colony import body_of
from lifegen.plan import checks, cuts, pacing, speeds, subjects, together
from lifegen.plan.camera import BEGINNING, Camera, later
from lifegen.plan.crowds import crowds_for
from lifegen.plan.framing import Framing, frame
from lifegen.plan.layout import Company, Layout, Metrics, Shape, lay_out
from lifegen.plan.openings import Opening, Planned, opening_of
from lifegen.plan.page import Page, Sheet, arranged
from lifegen.plan.plan import Census, Panel
from lifegen.plan.timeline import Timeline

_GRAPH_POINTS = 1200
_FILM_SHAPE = Shape(Fraction(16), Fraction(9), is_loose=True)
_TICK_LENGTH_IN_A_FILM = 5


class PlannedScene(NamedTuple):
    page: Page
    panels: list[Planned]
    note: str | None
    warnings: list[str]


@dataclass(frozen=True)
class ScenePlanner:
    config: Config
    scene: Scene
    before: Sequence[Planned]  # the panels of the last scene that had any
    company: Company
    size: PictureSize
    is_alone: bool
    poster: int | None  # the generation to show alone, in place of `start`

    def plan(self) -> PlannedScene:
        openings = [self._opening(number, keys) for number, keys in enumerate(self.scene.shown)]
        if self.scene.layout.share:
            openings = together.comparable(openings)
        lead, timelines = together.in_step(openings)
        for opening, timeline in zip(openings, timelines, strict=True):
            checks.check_history_and_colours(opening.keys, opening.run, timeline.last)
        framings = self._framings(openings, timelines)
        starts = [o.run.origin + t.start for o, t in zip(openings, timelines, strict=True)]
        page, layouts = self._lay_out(framings, starts)
        cameras = list(map(self._camera, openings, framings, timelines, layouts))
        delay = max(map(_delay, openings, timelines, cameras, layouts))
        for number, opening in enumerate(openings):
            if delay and opening.brief.start is None:
                timelines[number] = replace(
                    timelines[number], start=timelines[number].start + delay
                )
                cameras[number] = later(cameras[number], delay)
        planned = list(map(self._planned, openings, timelines, layouts, cameras))
        leading = next(p.panel for o, p in zip(openings, planned, strict=True) if o is lead)
        note = None if lead.brief.pace.has_length else _note(leading, in_words(lead.identity))
        warnings = [warning for opening in openings for warning in opening.warnings]
        if strobing := speeds.strobing(leading.timeline, lead.brief.pace, lead.identity):
            warnings.append(strobing)
        return PlannedScene(page, planned, note, warnings)

    @property
    def _is_laid_out_as_before(self) -> bool:
        return len(self.before) == len(self.scene.shown)

    @property
    def _is_diagram(self) -> bool:
        """Whether its panels are free to take the shape of what they show."""
        must_fill = self.config.scenes or (
            isinstance(self.size, tuple) and self.scene.layout.gap == 0
        )
        return bool(self.scene.panels) and not must_fill

    def _opening(self, number: int, keys: Scene) -> Opening:
        """As many panels as before carry on one each. Otherwise all carry on from the first."""
        before = self.before[number * self._is_laid_out_as_before] if keys.carries_on else None
        if self.poster is not None:
            lead = (keys.start or 0) - (self.scene.shown[0].start or 0)
            keys = keys.model_copy(update={"start": max(0, self.poster + lead)})
        # A still that is alone has no given length, and is one frame, framed for itself.
        pace = Pace(1) if self.is_alone else self.scene.pace_under(self.config, self._speeds_before)
        return opening_of(self.config, keys, before, pace)

    @property
    def _speeds_before(self) -> list[Fraction]:
        """Panels play in step, so one with a colony of its own takes the speed of the others."""
        return self.before[0].speeds if self.scene.carries_on else []

    def _keeps_camera(self, opening: Opening, timeline: Timeline) -> bool:
        wanted = opening.brief.plot_range
        is_automatic = isinstance(wanted, list) or (wanted == "follow" and timeline.step)
        is_told = opening.keys.has("plot_range") or is_automatic
        return bool(opening.before) and self._is_laid_out_as_before and not is_told

    def _framings(self, openings: list[Opening], timelines: list[Timeline]) -> list[Framing | None]:
        pairs = dict(enumerate(zip(openings, timelines, strict=True)))
        framed = {n: pair for n, pair in pairs.items() if not self._keeps_camera(*pair)}
        wanted = {n: _wanted(*pair) for n, pair in framed.items()}
        automatic = {n: it for n, it in wanted.items() if isinstance(it, subjects.Subject)}
        if automatic and self.scene.layout.share:
            automatic = dict.fromkeys(automatic, subjects.joined(list(automatic.values())))
        for number, subject in automatic.items():
            wanted[number] = subjects.in_whole_cells(subject) if self._is_diagram else subject
        return [
            frame(wanted[n], opening.keys.style.aspect, timeline, opening.run)
            if n in framed
            else None
            for n, (opening, timeline) in pairs.items()
        ]

    def _lay_out(
        self, framings: list[Framing | None], starts: list[int]
    ) -> tuple[Page, list[Layout]]:
        scene = self.scene
        shapes = list(map(self._shape, scene.shown, framings))
        reach = max(framing.reach if framing else 0 for framing in framings)
        tick_length = _TICK_LENGTH_IN_A_FILM if self.config.scenes else len(str(reach)) + 1
        if scene.panels:
            place = scene.place_of("panels")
            with blaming(place.file, place.line):
                sheet = Sheet(scene.style, scene.layout, self.company, shapes, starts, tick_length)
                return arranged(sheet, self.size)
        with blaming(origin_of(self.config).source):
            layout = lay_out(self.company, self.size, shapes[0], tick_length)
        return Page(Metrics(layout.font, layout.line)), [layout]

    def _shape(self, keys: Scene, framing: Framing | None) -> Shape:
        """In a film the plot is as large as can be, and stays so from scene to scene."""
        if framing and not self.config.scenes:
            return framing.shape
        if keys.style.aspect:
            return Shape(Fraction(1), keys.style.aspect)
        return Shape(Fraction(1), Fraction(1), is_loose=True) if self.scene.panels else _FILM_SHAPE

    def _camera(
        self, opening: Opening, framing: Framing | None, timeline: Timeline, layout: Layout
    ) -> Camera:
        before = opening.before and opening.before.panel
        if not (before and self._is_laid_out_as_before):
            assert framing
            return framing.camera_for(layout)
        start = opening.run.origin + timeline.start
        camera = framing.camera_for(layout) if framing else cuts.kept(before, layout.plot, start)
        return cuts.arriving(before, opening.keys, camera, timeline, layout.plot)

    def _planned(
        self, opening: Opening, timeline: Timeline, layout: Layout, camera: Camera
    ) -> Planned:
        keys, _, run, *_ = opening
        panel = Panel(
            name=self._name(keys, run),
            run=run,
            style=_in_its_dye(keys.style, run),
            timeline=timeline,
            layout=layout,
            camera=camera,
            census=_census(timeline, run) if keys.style.graph else (),
            crowds=crowds_for(keys.style.labels, timeline, run),
            pans=len(self.company.sequence) > len(self.scene.shown) or not camera.is_still,
            is_continued=timeline.is_loop,
            is_in_film=bool(self.config.scenes),
            poster=_poster(opening, timeline, layout, camera),
        )
        natural = timeline.step_at(timeline.frames) * timeline.fps
        speed = opening.brief.pace.final_speed(timeline.fps) or natural
        return Planned(panel, opening.plot_range, speeds_after(speed, self._speeds_before))

    def _name(self, keys: Scene, run: Run) -> str:
        is_only_one = not (self.config.scenes or self.scene.panels)
        is_named = is_only_one or origin_of(self.config).tree.get("name")
        own = None if is_named and not keys.tree.get("colony") else run.colony.name
        return keys.name or self.scene.name or own or self.config.name


def _wanted(opening: Opening, timeline: Timeline) -> subjects.Subject | Range | list[Keyframe]:
    plot_range = opening.brief.plot_range
    if not isinstance(plot_range, str):
        return plot_range
    run = opening.run
    is_past_in_view = opening.brief.has_history and timeline.is_frozen
    seen = lineage.remembered(run) if is_past_in_view else run
    subject = subjects.subject_of(opening.brief, opening.identity, timeline, seen)
    shown = run.origin + timeline.start, run.origin + timeline.last
    return subjects.with_labels(subject, opening.keys.style.labels, *shown)


def _delay(opening: Opening, timeline: Timeline, camera: Camera, layout: Layout) -> int:
    """A loop closes only once a gun's stream, or a ship's history, reaches out of view."""
    kind = opening.identity.kind
    is_growing = kind in ("gun", "puffer", "rake") or (
        kind == "spaceship" and opening.brief.has_history
    )
    if not (is_growing and timeline.is_loop and opening.brief.start is None):
        return 0
    field = camera.view_at(BEGINNING).window(layout.plot).cells
    if kind == "gun":
        field = field.union(body_of(opening.run.colony).box or field)
    return pacing.time_to_fill(field.grown(field.side // 8), opening.identity)


def _poster(opening: Opening, timeline: Timeline, layout: Layout, camera: Camera) -> int:
    """The first frame, unless that shows only a speck of a seed."""
    seed = body_of(opening.run.colony).box
    is_known_by_its_seed = opening.brief.is_free and opening.identity.kind in ("settles", "dies")
    if not seed or timeline.is_loop or is_known_by_its_seed:
        return 0
    view = camera.view_at(BEGINNING)
    plot = layout.plot
    share = max(seed.width * view.across / plot.width, seed.height * view.up / plot.height)
    return 0 if share > 0.5 else timeline.frames * 3 // 4


def _in_its_dye(style: Style, run: Run) -> Style:
    """A colony of one colour needs no companion to keep its dyes."""
    if len(run.dyes) > 1 or not run.dyes[0]:
        return style
    color_by = "none" if style.color_by == "age" else style.color_by
    return style.model_copy(update={"color": run.dyes[0], "color_by": color_by})


def _census(timeline: Timeline, run: Run) -> Census:
    """Of the run that is shown, or if only one generation is, of all that led up to it."""
    shown = [run.origin + generation for generation in timeline.sample(_GRAPH_POINTS)]
    if timeline.is_frozen:
        shown = sorted({shown[0] * n // _GRAPH_POINTS for n in range(_GRAPH_POINTS + 1)})
    census = []
    for origin, generations in groupby(shown, key=lambda number: run.holding(number).origin):
        universes = run.holding(origin).visit([number - origin for number in generations])
        census += [(origin + universe.generation, universe.population) for universe in universes]
    return tuple(census)


def _note(panel: Panel, kind: str) -> str:
    timeline = panel.timeline
    origin = panel.run.origin
    if timeline.frames == 1:
        return f"{panel.name} is {kind}; showing generation {origin + timeline.start:,}"
    span = f"generations {origin + timeline.start:,}–{origin + timeline.last:,}"  # noqa: RUF001
    step = f", step {int(timeline.step):,}" if timeline.step > 1 and timeline.step % 1 == 0 else ""
    pace = f"{timeline.frames:,} frames at {float(timeline.fps):g} fps"
    verb = "looping" if timeline.is_loop else "showing"
    return f"{panel.name} is {kind}; {verb} {span}{step}, in {pace}"
