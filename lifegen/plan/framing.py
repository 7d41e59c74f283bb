"""Turning `plot_range` into a shape for the plot and a camera to fill it."""

import math
from collections.abc import Callable
from dataclasses import replace
from fractions import Fraction
from typing import NamedTuple

from lifegen.analysis.identity import Identity, slowest_speed
from lifegen.analysis.survey import Run, action_in
from lifegen.base.geometry import Box, around
from lifegen.config.schema.plot_range import Keyframe, PlotRange, Range
from lifegen.life.colony import body_of, rule_of
from lifegen.plan import camera
from lifegen.plan.camera import BEGINNING, Camera, Keyframed, Steady, View
from lifegen.plan.layout import Layout, Shape
from lifegen.plan.timeline import Timeline

_ORIGIN = Box(0, 0, 0, 0)
_WIDEST = 2.0  # an automatic picture's longer side over its shorter
_ACTION_SAMPLES = 120
_CAMERA_SAMPLES = 200
_PHASE_SAMPLES = 600


class Framing(NamedTuple):
    shape: Shape
    reach: int  # roughly the largest coordinate that will be in view
    camera_for: Callable[[Layout], Camera]


def frame(
    plot_range: PlotRange, aspect: Fraction | None, identity: Identity, timeline: Timeline, run: Run
) -> Framing:
    is_moving = timeline.frames > 1 and timeline.step
    if isinstance(plot_range, Range):
        framing = _explicit(plot_range, aspect)
    elif isinstance(plot_range, list):
        framing = _keyframed(plot_range, aspect, timeline, run)
    elif plot_range == "all":
        box = None
        for universe in run.visit(timeline.sample(timeline.frames)):
            box = around(box, universe.box)
        framing = _still(box, run)
    elif identity.kind == "spaceship" and is_moving:
        framing = _tracking(identity, timeline, run)
    elif plot_range == "follow" and identity.kind not in ("still life", "oscillator", "empty"):
        framing = _following(timeline, run, keeps_ships=identity.kind == "gun")
    else:
        framing = _still(_action(identity, timeline, run), run)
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
    return _still(action or universe.box, run)


def _shape_around(box: Box) -> Shape:
    width, height = camera.padded(box)
    tallness = min(_WIDEST, max(1 / _WIDEST, height / width))
    return Shape(Fraction(1), Fraction(tallness), is_loose=True)


def _still(box: Box | None, run: Run) -> Framing:
    shown = box or _ORIGIN
    topology = rule_of(run.colony).topology
    grid = topology.box if topology else None
    fills_grid = bool(grid and 2 * shown.width > grid.width and 2 * shown.height > grid.height)
    if grid and fills_grid:
        shown = grid
    return Framing(
        _shape_around(shown),
        shown.reach + shown.side // 2,
        lambda layout: Steady(camera.framing(shown, layout.plot, is_snug=fills_grid)),
    )


def _one_period(start: int, period: int) -> range:
    return range(start, start + period, -(-period // _PHASE_SAMPLES))


def _action(identity: Identity, timeline: Timeline, run: Run) -> Box | None:
    if timeline.is_frozen:
        return run.boxes([timeline.start])[0]
    if identity.kind in ("still life", "oscillator"):
        return around(*run.boxes(_one_period(0, identity.period or 1)))
    if identity.kind == "gun":
        return _gun_and_stream(identity, run)
    if identity.settles_at is not None and timeline.start >= identity.settles_at:
        return run.action(timeline.sample(8) if timeline.start else [0], body_of(run.colony).box)
    return run.action(timeline.sample(_ACTION_SAMPLES))


def _gun_and_stream(gun: Identity, run: Run) -> Box:
    """The gun, and enough of each stream to show a few ships."""
    period = gun.period or 1
    settled = gun.settles_at or 0
    phases = range(settled, settled + period, -(-period // 60))
    body = run.action(sorted({0, *phases})) or _ORIGIN
    speed = slowest_speed(gun)
    room = min(max(math.ceil(3 * period * speed), body.side // 3), body.side * 2 // 3)
    field = body.grown(room)
    laps = math.ceil(field.side / speed / period)
    for universe in run.visit([phase + laps * period for phase in phases[:: 1 + len(phases) // 8]]):
        body = around(body, universe.body().within(field).box) or body
    return body


def _tracking(ship: Identity, timeline: Timeline, run: Run) -> Framing:
    """Keep pace with a spaceship. After a period, the picture is the same to the pixel."""
    period = ship.period or 1
    dx, dy = ship.displacement or (0, 0)
    phases = _one_period(0, period)
    boxes = [
        box.moved(-round(dx * time / period), -round(dy * time / period))
        for phase, box in zip(phases, run.boxes(phases), strict=True)
        for time in (phase, phase + 1)
        if box
    ]
    envelope = (around(*boxes) or _ORIGIN).grown(1)

    def camera_for(layout: Layout) -> Camera:
        view = camera.framing(envelope, layout.plot)
        laps = Fraction(timeline.start, period)
        first = view._replace(x=view.x + laps * dx, y=view.y + laps * dy)
        return Steady(first, (Fraction(dx, period), Fraction(dy, period)))

    travelled = timeline.last * max(abs(dx), abs(dy)) // period
    return Framing(_shape_around(envelope), envelope.reach + envelope.side + travelled, camera_for)


def _following(timeline: Timeline, run: Run, keeps_ships: bool) -> Framing:
    boxes = {}
    box = _ORIGIN
    frames = timeline.sample_frames(_CAMERA_SAMPLES)
    universes = run.visit([timeline.generation(frame) for frame in frames])
    for frame, universe in zip(frames, universes, strict=True):
        action = None if keeps_ships else action_in(universe)
        box = action or universe.box or box  # When the colony dies, the camera stays there.
        boxes[frame] = box
    largest = around(*(box.moved(-box.x0, -box.y0) for box in boxes.values())) or _ORIGIN
    return Framing(
        _shape_around(largest),
        max(box.reach + box.side for box in boxes.values()),
        lambda layout: camera.following(timeline, boxes, layout.plot),
    )
