"""Turns a `FilmSpec` into a `Plan`: each scene in turn, and then the film as a whole."""

from dataclasses import replace

from lifegen.base.errors import InputError, error_location
from lifegen.config.load.dark import brighten_film
from lifegen.config.schema.pace import USUAL_FPS
from lifegen.config.spec import FilmSpec, SceneSpec
from lifegen.config.timing import FilmClock
from lifegen.plan.annotations.labels import report_hidden_labels
from lifegen.plan.annotations.model import Card, Overlay, Slot, Span
from lifegen.plan.annotations.spans import add_fades
from lifegen.plan.drafts import SceneDraft
from lifegen.plan.layout.context import LineCounter, make_contexts
from lifegen.plan.layout.passes import choose_picture_size, lay_out_card
from lifegen.plan.model import Panel, Plan, Scene
from lifegen.plan.narration import add_soundtrack, add_subtitles
from lifegen.plan.scene import LegendLister, plan_page_overlays, plan_panels
from lifegen.plan.timing.timeline import NO_HOLD


def plan_film(film: FilmSpec, count_lines: LineCounter, list_legend: LegendLister) -> Plan:
    """Return the plan of a film or a clip. `count_lines` measures its titles and captions."""
    if film.is_dark_twin:
        film = brighten_film(film)
    with error_location(film.source):
        planner = _ScenePlanner(film, count_lines, list_legend)
        scenes = planner.plan_scenes()
    plan = _join_scenes(film, scenes)
    plan = replace(plan, notes=tuple(planner.notes), warnings=tuple(planner.warnings))
    if film.fades_text:
        plan = add_fades(plan, len(film.scenes))
    plan = add_soundtrack(film, plan)
    plan = add_subtitles(film, plan)
    plan = _drop_scenes_after_selected(film, plan)
    plan = _choose_still_and_poster(film, plan)
    shows_whole_run = not film.is_still and film.selected_scene is None
    return report_hidden_labels(plan) if shows_whole_run else plan


class _ScenePlanner:
    """Plans a film's scenes in order, keeping what passes from each scene to the next."""

    def __init__(self, film: FilmSpec, count_lines: LineCounter, list_legend: LegendLister) -> None:
        self._list_legend = list_legend
        self._film = film
        self._size = choose_picture_size(film, count_lines)
        self._contexts = make_contexts(film, count_lines)
        self._clock = FilmClock(film.fps or film.scenes[0].timing.own.fps, film.unplayable_fps)
        self._previous_panels: tuple[Panel, ...] = ()
        self.notes: list[str] = []
        self.warnings: list[str] = []

    def plan_scenes(self) -> tuple[Scene, ...]:
        """Plan the scenes in order, as far as they matter to the output."""
        scenes = []
        for index, spec in enumerate(self._film.scenes[: _count_scenes_to_plan(self._film)]):
            scene = self._plan_cells(spec, index) if spec.panels else self._plan_card(spec)
            self._clock.add_frames(spec.timing, scene.frames)
            fade = 0 if self._film.is_still else round(spec.timing.fade * self._clock.fps)
            scenes.append(replace(scene, fade=fade))
            if self._clock.is_past_limit:
                break
        if self._clock.problems:
            raise InputError(*self._clock.problems)
        return tuple(scenes)

    def _plan_card(self, spec: SceneSpec) -> Scene:
        assert isinstance(self._size, tuple)
        frames = self._clock.pace_for(spec.timing).frames(self._clock.fps) or 1
        page = lay_out_card(self._film, self._size)
        span = Span(range(frames), is_open_ended=True)
        card = Overlay(Slot.CARD, Card(spec.card, spec.subtitle), span)
        return Scene(spec.name, frames, spec.style, page, overlays=(card,))

    def _plan_cells(self, spec: SceneSpec, index: int) -> Scene:
        context = self._contexts[index]
        assert context
        draft = SceneDraft(
            self._film, spec, self._size, context, self._previous_panels, is_first=index == 0
        )
        pace = self._clock.pace_for(spec.timing)
        panels = self._previous_panels = plan_panels(draft, pace, self._list_legend)
        timeline = panels[0].timeline
        automatic_speed = timeline.step_at(timeline.frames) * timeline.fps
        speed = pace.final_speed(self._clock.step_fps) or automatic_speed
        self._clock.end_at_speed(spec.timing, speed)
        if self._film.selected_scene in (None, index):
            prefix = f"scene {index + 1}: " if self._film.is_film else ""
            self.notes += [prefix + note for note in draft.notes]
            self.warnings += [prefix + warning for warning in draft.warnings]
        overlays = plan_page_overlays(draft)
        return Scene(spec.name, timeline.frames, spec.style, draft.page, panels, overlays)


def _count_scenes_to_plan(film: FilmSpec) -> int:
    """Return how many scenes, from the first, have an effect on those that are played."""
    if film.selected_scene is None:
        return len(film.scenes)
    if film.has_sound:  # Music fades out at the film's end, and goes quiet before a voice.
        return len(film.scenes)
    if film.fades_text:  # The next scene decides whether text fades out or stays.
        return film.selected_scene + 2
    return film.selected_scene + 1


def _drop_scenes_after_selected(film: FilmSpec, plan: Plan) -> Plan:
    if film.selected_scene is None:
        return plan
    return replace(plan, scenes=plan.scenes[: film.selected_scene + 1])


def _join_scenes(film: FilmSpec, scenes: tuple[Scene, ...]) -> Plan:
    """Return the plan that plays these scenes. What the spec leaves open comes from the first."""
    timeline = scenes[0].panels[0].timeline if scenes[0].panels else None
    lengths = [scene.frames for scene in scenes]
    played = range(sum(lengths))
    if film.selected_scene is not None:
        start = sum(lengths[: film.selected_scene])
        played = range(start, start + lengths[film.selected_scene])
    return Plan(
        width=scenes[0].page.width,
        height=scenes[0].page.height,
        fps=film.fps or (timeline.fps if timeline else USUAL_FPS),
        hold=film.hold or (timeline.hold if timeline else NO_HOLD),
        is_loop=film.conventions.may_loop and bool(timeline and timeline.is_loop),
        scenes=scenes,
        played=played,
        dpi=film.dpi,
        is_self_paced=film.is_self_paced,
    )


def _choose_still_and_poster(film: FilmSpec, plan: Plan) -> Plan:
    """Set the frames that a still and a poster show. Both are from the first scene with cells."""
    played = range(film.selected_scene or 0, len(plan.scenes))
    index = next((index for index in played if plan.scenes[index].panels), played[0])
    still = plan.starts[index] - plan.played.start
    poster = None if film.poster is None else _find_frame_showing(plan, film.poster)
    if poster is None:
        panels = plan.scenes[index].panels
        poster = still + (panels[0].poster if panels else 0)
    return replace(plan, still=still, poster=poster)


def _find_frame_showing(plan: Plan, wanted: int) -> int | None:
    """Return the first frame that shows this generation or a later one."""
    for frame in range(plan.frames):
        generation = plan.generation_at(frame)
        if generation is not None and generation >= wanted:
            return frame
    return None
