"""Planning the cells of one scene: where its run begins, its pace, and its camera."""

from dataclasses import dataclass, replace
from fractions import Fraction
from typing import NamedTuple

from lifegen.analysis.identity import Identity, identify, identify_within
from lifegen.analysis.survey import Run
from lifegen.analysis.words import in_words
from lifegen.base.errors import blaming
from lifegen.config.facts import check_expected
from lifegen.config.films import speeds_after
from lifegen.config.schema.assembly import Assembly
from lifegen.config.schema.model import Config, origin_of
from lifegen.config.schema.pace import USUAL_FPS, Pace
from lifegen.config.schema.plot_range import PlotRange
from lifegen.config.schema.settings import Scene
from lifegen.life.cells import Cells
from lifegen.life.colony import body_of, colony_of, credits_of, rule_of
from lifegen.plan import pacing, speeds
from lifegen.plan.camera import BEGINNING, Arriving, Camera, Moment, Steady, View
from lifegen.plan.framing import Framing, frame
from lifegen.plan.layout import Company, Layout, Rect, Shape, lay_out
from lifegen.plan.plan import Census, Panel
from lifegen.plan.timeline import Timeline

_GRAPH_POINTS = 1200
_GLANCE = 24  # generations in which a strobing oscillator shows itself
_LONG_LOOK = 2048
_MOST_CELLS_TO_GLANCE_AT = 5000
_USUAL_MOVE = Fraction(3, 2)  # seconds
_FILM_SHAPE = Shape(Fraction(16), Fraction(9), is_loose=True)
_TICK_LENGTH_IN_A_FILM = 5


class Planned(NamedTuple):
    """A panel, what the next scene can carry on from it, and what to tell the user."""

    panel: Panel
    plot_range: PlotRange
    speeds: list[Fraction]
    note: str | None
    warning: str | None


@dataclass(frozen=True)
class PanelPlanner:
    config: Config
    scene: Scene
    before: Planned | None  # None unless the scene carries on
    company: Company
    size: int | tuple[int, int]
    is_alone: bool  # A still of a run with no given length is one frame, framed for itself.

    def plan(self) -> Planned:
        run, start = self._run()
        check_expected(self.scene.expect, run.colony, self.scene.place_of)
        brief = self._brief(run, start)
        identity = _identity(brief, run)
        timeline = pacing.timeline_for(brief, identity, run)
        timeline = speeds.steadied(timeline, brief.pace, identity, run)
        layout, camera = self._view(brief.plot_range, identity, timeline, run)
        if identity.kind == "gun" and timeline.is_loop and start is None:
            field = camera.view_at(BEGINNING).window(layout.plot).cells
            field = field.union(body_of(run.colony).box or field).grown(field.side // 8)
            timeline = pacing.after_filling(timeline, identity, field)
        name = self._name(run)
        census = _census(timeline, run) if self.scene.style.graph else ()
        pans = len(self.company.sequence) > 1 or not camera.is_still
        style = self.scene.style
        speed = timeline.step_at(timeline.frames) * timeline.fps
        return Planned(
            Panel(name, run, style, timeline, layout, camera, census, pans, timeline.is_loop),
            self._plot_range(),
            speeds_after(brief.pace.final_speed(timeline.fps) or speed, self._speeds()),
            None if brief.pace.has_length else _note(name, identity, timeline, run.origin),
            speeds.strobing(timeline, brief.pace, identity),
        )

    def _run(self) -> tuple[Run, int | None]:
        """The run, and the generation of it to start at, unless that is left open."""
        scene = self.scene
        start = scene.start
        if self.before:
            run = self.before.panel.run
            timeline = self.before.panel.timeline
            shown = run.origin + timeline.start + timeline.generations if start is None else start
            run = replace(run.holding(shown), engine=scene.engine, memory=scene.memory)
            start = shown - run.origin
        else:
            assert scene.assembly
            run = Run(scene.assembly.colony, scene.engine, scene.memory)
        if scene.add or scene.rule not in (None, run.colony.rule):
            return self._changed(run, start or 0), None if start is None else 0
        return run, start

    def _changed(self, run: Run, generation: int) -> Run:
        """With cells added, or under another rule."""
        scene = self.scene
        rule = scene.rule or rule_of(run.colony)
        body = run.universe_at(generation).body()
        place = scene.place_of("add" if scene.add else "rule")
        with blaming(place.file, place.line):
            if scene.add:
                added = Assembly(scene.add, rule, scene.memory, "").colony
                body = Cells.union([body.listed(), body_of(added).listed()])
            return run.followed_by(colony_of(body, rule, credits_of(run.colony)), generation)

    def _speeds(self) -> list[Fraction]:
        return self.before.speeds if self.before else []

    def _plot_range(self) -> PlotRange:
        is_carried = self.before and not self.scene.has("plot_range")
        return self.before.plot_range if self.before and is_carried else self.scene.plot_range

    def _brief(self, run: Run, start: int | None) -> pacing.Brief:
        is_in_film = bool(self.config.scenes)
        pace = Pace(1) if self.is_alone else self.scene.pace_under(self.config, self._speeds())
        plot_range = self._plot_range()
        if isinstance(plot_range, list):
            plot_range = [k.model_copy(update={"at": k.at - run.origin}) for k in plot_range]
        fps = self.config.output.fps or (USUAL_FPS if is_in_film else None)
        return pacing.Brief(pace, start, plot_range, self.scene.style.lookback, fps, is_in_film)

    def _name(self, run: Run) -> str:
        is_named = origin_of(self.config).tree.get("name") or not self.config.scenes
        return self.scene.name or (None if is_named else run.colony.name) or self.config.name

    def _view(
        self, plot_range: PlotRange, identity: Identity, timeline: Timeline, run: Run
    ) -> tuple[Layout, Camera]:
        before = self.before.panel if self.before else None
        is_automatic = isinstance(plot_range, list) or (plot_range == "follow" and timeline.step)
        if before and not (self.scene.has("plot_range") or is_automatic):
            layout = self._layout(None)
            return layout, self._arriving(
                before, _kept(before, layout.plot, run.origin + timeline.start), timeline, layout
            )
        framing = frame(plot_range, self.scene.style.aspect, identity, timeline, run)
        layout = self._layout(framing)
        camera = framing.camera_for(layout)
        return layout, self._arriving(before, camera, timeline, layout) if before else camera

    def _layout(self, framing: Framing | None) -> Layout:
        aspect = self.scene.style.aspect
        shape = Shape(Fraction(1), aspect) if aspect else _FILM_SHAPE
        tick_length = _TICK_LENGTH_IN_A_FILM
        if framing and not self.config.scenes:
            shape = framing.shape
            tick_length = len(str(framing.reach)) + 1
        with blaming(origin_of(self.config).source):
            return lay_out(self.company, self.size, shape, tick_length)

    def _arriving(
        self, before: Panel, camera: Camera, timeline: Timeline, layout: Layout
    ) -> Camera:
        """Ease from the view before, unless there is no need or the scene asks for a cut."""
        assert not isinstance(camera, Arriving)
        move = _USUAL_MOVE if self.scene.move is None else self.scene.move
        seconds = min(move, (timeline.frames - 1) / timeline.fps)
        earlier, first = (_last_view(before, n, layout.plot) for n in (-1, 0))
        is_unbroken = first == camera.view_at(BEGINNING) and (
            earlier == first or not isinstance(camera, Steady) or not camera.is_still
        )
        has_jumped = self.scene.start is not None and not self.scene.has("plot_range")
        if not seconds or is_unbroken or has_jumped:
            return camera
        if isinstance(camera, Steady) and camera.is_still:
            camera = Steady(camera.first.snapped())
        return Arriving(first.snapped(), earlier.snapped(), timeline.fps, seconds, camera)


def _last_view(panel: Panel, offset: int, plot: Rect) -> View:
    """Just after a panel's last frame, or before that, with the same centre in another plot."""
    timeline = panel.timeline
    view = panel.view_at(timeline.frames + offset)
    dx = (panel.layout.plot.width - plot.width) / view.across / 2
    dy = (panel.layout.plot.height - plot.height) / view.up / 2
    return view._replace(x=view.x + dx, y=view.y + dy)


def _kept(before: Panel, plot: Rect, start: int) -> Steady:
    """The camera of the scene before: where it ended, and still keeping pace with any ship."""
    camera = before.camera.then if isinstance(before.camera, Arriving) else before.camera
    view = _last_view(before, 0, plot)
    if not isinstance(camera, Steady):
        return Steady(view)
    timeline = before.timeline
    jump = start - (before.run.origin + timeline.start + timeline.elapsed(timeline.frames))
    drifting = Steady(view, camera.velocity)
    return replace(drifting, first=drifting.view_at(Moment(Fraction(0), jump)))


def _identity(brief: pacing.Brief, run: Run) -> Identity:
    """As much as the automatic settings need to know, and no more."""
    pace = brief.pace
    if not pace.has_length:
        return identify(run.colony)
    is_moving = pace.generations != 1 and pace.speed != 0
    if is_moving and brief.plot_range in ("auto", "follow"):
        return identify_within(run.colony, _LONG_LOOK)
    if run.colony.population > _MOST_CELLS_TO_GLANCE_AT:
        return Identity("unknown")
    if is_moving and pace.is_timed and speeds.may_strobe(pace, brief.fps or USUAL_FPS):
        return identify_within(run.colony, _LONG_LOOK)
    return Identity("unknown") if brief.fps else identify_within(run.colony, _GLANCE)


def _census(timeline: Timeline, run: Run) -> Census:
    universes = run.visit(timeline.sample(_GRAPH_POINTS))
    return tuple((run.origin + universe.generation, universe.population) for universe in universes)


def _note(name: str, identity: Identity, timeline: Timeline, origin: int) -> str:
    first = origin + timeline.start
    if timeline.frames == 1:
        return f"{name} is {in_words(identity)}; showing generation {first:,}"
    span = f"generations {first:,}–{origin + timeline.last:,}"  # noqa: RUF001
    step = f", step {int(timeline.step):,}" if timeline.step > 1 and timeline.step % 1 == 0 else ""
    pace = f"{timeline.frames:,} frames at {float(timeline.fps):g} fps"
    verb = "looping" if timeline.is_loop else "showing"
    return f"{name} is {in_words(identity)}; {verb} {span}{step}, in {pace}"
