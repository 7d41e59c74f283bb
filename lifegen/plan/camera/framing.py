"""Turns what a plot must show into a `Framing`: a shape for the plot, and a camera to fill it.

This takes two steps, because the layout needs the shape and the camera needs the layout.
"""

from collections.abc import Callable
from dataclasses import replace
from fractions import Fraction
from typing import NamedTuple, TypeAlias

from lifegen.base.geometry import Box
from lifegen.config.schema.boxes import AxisLimits, Keyframe
from lifegen.plan.camera.camera import Camera
from lifegen.plan.camera.following import follow_gently, make_story_camera
from lifegen.plan.camera.targets import ORIGIN_CELL, CameraTarget, project_target, still_target
from lifegen.plan.camera.view import (
    Lattice,
    View,
    fit_in_focus,
    fit_view,
    limits_around,
    padded_size,
)
from lifegen.plan.layout.panel import Layout, Shape
from lifegen.plan.sources.base import NOTHING_KNOWN, FrameSource
from lifegen.plan.timing.timeline import Timeline

# What a plot must show: what the planner found for `auto`, `all` or `follow`, or what was given.
Subject: TypeAlias = CameraTarget | AxisLimits | list[Keyframe]

_CHART_ASPECT = Fraction(5, 8)
_WIDEST_SHAPE = 2.0  # an automatic plot's longer side over its shorter


class Framing(NamedTuple):
    """Holds what the layout needs to know of a plot, and a way to make its camera afterwards."""

    shape: Shape
    reach: int  # roughly the largest coordinate in view, which decides the room for ticks
    make_camera: Callable[[Layout, Timeline], Camera]


def choose_framing(
    subject: Subject,
    aspect: Fraction | None,
    timeline: Timeline,
    source: FrameSource,
    lattice: Lattice,
) -> Framing:
    """Return the framing of a subject. `aspect` is `style.aspect`, which overrides its shape."""
    if isinstance(subject, AxisLimits):
        framing = _frame_limits(subject, aspect)
    elif isinstance(subject, list):
        framings = [_frame_one_keyframe(each, aspect, source, lattice) for each in subject]
        framing = _frame_keyframes(subject, framings)
    elif len(subject.boxes) > 1:
        framing = _frame_changing_box(subject)
    elif any(subject.velocity):
        framing = _frame_ship(subject, timeline)
    else:
        framing = _frame_still_box(subject)
    return framing._replace(shape=Shape(Fraction(1), aspect)) if aspect else framing


def frame_chart(aspect: Fraction | None) -> Framing:
    """Return the framing of `graph: only`. It draws no cells, so its camera shows hardly any."""
    one_cell = _frame_limits(limits_around(ORIGIN_CELL), aspect=Fraction(1))
    return one_cell._replace(shape=Shape(Fraction(1), aspect or _CHART_ASPECT, not aspect))


def _frame_limits(limits: AxisLimits, aspect: Fraction | None) -> Framing:
    def make_camera(layout: Layout, timeline: Timeline) -> Camera:
        view = View.stretched(limits, layout.plot)
        if layout.fills_room and not aspect:
            # The plot has another shape, so one axis shows more than its limits.
            x = (limits.x0 + limits.x1) / 2
            y = (limits.y0 + limits.y1) / 2
            view = View.centred(x, y, view.scale, layout.plot)
        elif not aspect:
            view = View(limits.x0, limits.y0, layout.scale, layout.scale)
        return Camera(timeline, {0: view})

    return Framing(Shape(limits.width, limits.height), int(max(map(abs, limits))), make_camera)


def _frame_keyframes(keyframes: list[Keyframe], framings: list[Framing]) -> Framing:
    """Return a framing that goes from each keyframe's own framing to the next."""

    def make_camera(layout: Layout, timeline: Timeline) -> Camera:
        # A pause never reaches another generation. Any speed will do to find its first view.
        clock = timeline if timeline.step else replace(timeline, step=Fraction(1), frames=0)
        filled = replace(layout, fills_room=True)
        frames = [clock.time_of(keyframe.at) * clock.fps for keyframe in keyframes]
        views = [framing.make_camera(filled, clock).view_at(0) for framing in framings]
        return Camera.through_keyframes(clock, list(zip(frames, views, strict=True)))

    reach = max(framing.reach for framing in framings)
    return Framing(framings[0].shape._replace(is_flexible=True), reach, make_camera)


def _frame_one_keyframe(
    keyframe: Keyframe, aspect: Fraction | None, source: FrameSource, lattice: Lattice
) -> Framing:
    if isinstance(keyframe.range, AxisLimits):
        return _frame_limits(lattice.project_limits(keyframe.range), aspect)
    (snapshot,) = source.visit([keyframe.at])
    action = snapshot.action_box() if keyframe.range == "auto" else None
    target = still_target(action or snapshot.box, source)
    moment = Timeline(keyframe.at, step=Fraction(0), frames=1, fps=Fraction(1), generations=0)
    return _frame_still_box(project_target(target, lattice, NOTHING_KNOWN, moment, source))


def _frame_still_box(target: CameraTarget) -> Framing:
    box = target.boxes.get(0, ORIGIN_CELL)
    grid = target.grid
    fills_grid = bool(grid and 2 * box.width > grid.width and 2 * box.height > grid.height)
    if grid and fills_grid:
        box = grid

    def make_camera(layout: Layout, timeline: Timeline) -> Camera:
        if fills_grid:
            return Camera(timeline, {0: fit_view(box, layout.plot, has_margin=False)})
        return Camera(timeline, {0: fit_in_focus(box, layout)})

    return Framing(_shape_around(box), box.reach + box.side // 2, make_camera)


def _frame_ship(ship: CameraTarget, timeline: Timeline) -> Framing:
    """Keep pace with a ship, so that after a period the picture is the same to the pixel."""
    box = ship.boxes[0]

    def make_camera(layout: Layout, timeline: Timeline) -> Camera:
        return Camera(timeline, {0: fit_in_focus(box, layout).moved(*ship.offset)}, ship.velocity)

    travelled = int((timeline.last - timeline.start) * max(map(abs, ship.velocity)))
    return Framing(_shape_around(box), box.reach + box.side + travelled, make_camera)


def _frame_changing_box(target: CameraTarget) -> Framing:
    def make_camera(layout: Layout, timeline: Timeline) -> Camera:
        if target.is_story:
            return make_story_camera(timeline, target.boxes, layout)
        return follow_gently(timeline, target.boxes, layout)

    boxes = target.boxes.values()
    widest = max(box.width for box in boxes)
    tallest = max(box.height for box in boxes)
    shape = _shape_around(Box(1, widest, 1, tallest))
    return Framing(shape, max(box.reach + box.side for box in boxes), make_camera)


def _shape_around(box: Box) -> Shape:
    width, height = padded_size(box)
    aspect = min(_WIDEST_SHAPE, max(1 / _WIDEST_SHAPE, height / width))
    return Shape(Fraction(1), Fraction(aspect), is_flexible=True)
