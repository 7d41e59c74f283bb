"""Turning `plot_range` into a shape for the plot and a camera to fill it."""

from collections.abc import Callable
from dataclasses import replace
from fractions import Fraction
from typing import NamedTuple

from lifegen.analysis.survey import Run, action_in
from lifegen.base.geometry import Box, around
from lifegen.config.schema.plot_range import Keyframe, Range
from lifegen.plan import camera, pursuit
from lifegen.plan.camera import BEGINNING, Arriving, Camera, Keyframed, Steady, View
from lifegen.plan.layout import Layout, Shape
from lifegen.plan.subjects import Subject, at_rest
from lifegen.plan.timeline import Timeline

_ORIGIN = Box(0, 0, 0, 0)
_MOVING_IN = Fraction(3, 2)  # seconds from an overview to the action
_WIDEST = 2.0  # an automatic picture's longer side over its shorter


class Framing(NamedTuple):
    shape: Shape
    reach: int  # roughly the largest coordinate that will be in view
    camera_for: Callable[[Layout], Camera]


def frame(
    wanted: Subject | Range | list[Keyframe], aspect: Fraction | None, timeline: Timeline, run: Run
) -> Framing:
    if isinstance(wanted, Range):
        framing = _explicit(wanted, aspect)
    elif isinstance(wanted, list):
        framing = _keyframed(wanted, aspect, timeline, run)
    elif len(wanted.boxes) > 1:
        framing = _following(wanted, timeline)
    else:
        framing = _tracking(wanted, timeline) if any(wanted.velocity) else _still(wanted)
    return framing._replace(shape=Shape(Fraction(1), aspect)) if aspect else framing


def _explicit(limits: Range, aspect: Fraction | None) -> Framing:
    def camera_for(layout: Layout) -> Camera:
        if aspect or layout.is_filled:
            return Steady(camera.view_of(limits, layout.plot, is_stretched=bool(aspect)))
        return Steady(View(limits.x0, limits.y0, layout.scale, layout.scale))

    return Framing(Shape(limits.width, limits.height), int(max(map(abs, limits))), camera_for)


def _keyframed(
    keyframes: list[Keyframe], aspect: Fraction | None, timeline: Timeline, run: Run
) -> Framing:
    framings = [_at_keyframe(keyframe, aspect, run) for keyframe in keyframes]
    clock = timeline if timeline.step else replace(timeline, step=Fraction(1))

    def camera_for(layout: Layout) -> Camera:
        filled = replace(layout, is_filled=True)
        times = tuple(clock.time_of(keyframe.at) for keyframe in keyframes)
        views = tuple(framing.camera_for(filled).view_at(BEGINNING) for framing in framings)
        path = Keyframed(times, views)
        return path if timeline.step else Steady(path.view_at(BEGINNING))

    reach = max(framing.reach for framing in framings)
    return Framing(framings[0].shape._replace(is_loose=True), reach, camera_for)


def _at_keyframe(keyframe: Keyframe, aspect: Fraction | None, run: Run) -> Framing:
    if isinstance(keyframe.range, Range):
        return _explicit(keyframe.range, aspect)
    shown = run.origin + keyframe.at
    run = run.holding(shown)
    universe = run.universe_at(shown - run.origin)
    action = action_in(universe) if keyframe.range == "auto" else None
    return _still(at_rest(action or universe.box, run))


def _shape_around(box: Box) -> Shape:
    width, height = camera.padded(box)
    tallness = min(_WIDEST, max(1 / _WIDEST, height / width))
    return Shape(Fraction(1), Fraction(tallness), is_loose=True)


def _still(subject: Subject) -> Framing:
    shown = subject.boxes.get(0, _ORIGIN)
    grid = subject.grid
    fills_grid = bool(grid and 2 * shown.width > grid.width and 2 * shown.height > grid.height)
    if grid and fills_grid:
        shown = grid
    return Framing(
        _shape_around(shown),
        shown.reach + shown.side // 2,
        lambda layout: Steady(camera.framing(shown, layout.plot, is_snug=fills_grid)),
    )


def _tracking(ship: Subject, timeline: Timeline) -> Framing:
    """Keep pace with a spaceship. After a period, the picture is the same to the pixel."""
    envelope = ship.boxes[0]

    def camera_for(layout: Layout) -> Camera:
        view = camera.framing(envelope, layout.plot)
        return Steady(
            view._replace(x=view.x + ship.lead[0], y=view.y + ship.lead[1]), ship.velocity
        )

    travelled = int((timeline.last - timeline.start) * max(map(abs, ship.velocity)))
    return Framing(_shape_around(envelope), envelope.reach + envelope.side + travelled, camera_for)


def _following(subject: Subject, timeline: Timeline) -> Framing:
    boxes = subject.boxes
    follow = pursuit.eager if subject.is_eager else pursuit.following
    overview = subject.overview
    shown = [*boxes.values(), *filter(None, [overview])]

    def camera_for(layout: Layout) -> Camera:
        path = follow(timeline, boxes, layout.plot)
        if not overview:
            return path
        first = camera.framing(overview, layout.plot).snapped()
        seconds = min(_MOVING_IN, timeline.frames / timeline.fps / 2)
        return Arriving(first, first, timeline.fps, seconds, path)

    largest = around(*(box.moved(-box.x0, -box.y0) for box in shown)) or _ORIGIN
    return Framing(_shape_around(largest), max(box.reach + box.side for box in shown), camera_for)
