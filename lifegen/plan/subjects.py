"""What an automatic `plot_range` must show."""

import math
from collections.abc import Iterator, Sequence
from fractions import Fraction
from typing import NamedTuple

from lifegen.analysis.identity import Identity, nose_of, slowest_speed
from lifegen.analysis.ships import Velocity
from lifegen.analysis.survey import Run, action_in
from lifegen.base.geometry import Box, around
from lifegen.config.schema.labels import Label, box_at
from lifegen.config.schema.plot_range import Range
from lifegen.life.colony import body_of, rule_of
from lifegen.plan.camera import HALF
from lifegen.plan.pacing import Brief, time_to_fill
from lifegen.plan.stories import sights_of
from lifegen.plan.timeline import Timeline

_ORIGIN = Box(0, 0, 0, 0)
AT_REST = (Fraction(0), Fraction(0))
_LARGEST_DIAGRAM = 80  # cells
_LEAST_TRAIL = 64  # cells
_MOST_ROOM_FOR_ESCAPED_SHIPS = 2  # a still's side, over that of the action alone
_ACTION_SAMPLES = 120
_CAMERA_SAMPLES = 200
_PHASE_SAMPLES = 600
_ROUGH_PHASE_SAMPLES = 24  # for a puffer, whose trail leaves the picture anyway


class Subject(NamedTuple):
    boxes: dict[int, Box]  # by frame; only the first, unless the camera follows
    velocity: Velocity = AT_REST  # of a ship to keep pace with
    lead: Velocity = AT_REST  # the part of a cell by which it is ahead of its box
    grid: Box | None = None
    is_eager: bool = False  # whether a camera that follows keeps close
    overview: Box | None = None  # what it opens on, before it moves in


def velocity_of(identity: Identity) -> Velocity:
    dx, dy = identity.displacement or (0, 0)
    return Fraction(dx, identity.period or 1), Fraction(dy, identity.period or 1)


def subject_of(brief: Brief, identity: Identity, timeline: Timeline, run: Run) -> Subject:
    is_moving = timeline.frames > 1 and timeline.step
    if brief.plot_range == "all":
        box = None
        for universe in run.visit(timeline.sample(timeline.frames)):
            box = around(box, universe.box)
        return at_rest(box, run)
    if brief.rides_with(identity) and is_moving:
        return _tracked(identity, timeline, run)
    is_periodic = identity.kind in ("still life", "oscillator", "empty")
    if brief.plot_range == "follow" and not is_periodic:
        return _followed(timeline, run, keeps_ships=identity.kind in ("gun", "breeder"))
    if brief.is_free and is_moving and not (timeline.is_loop or is_periodic):
        boxes, overview = sights_of(identity, timeline, run)
        return at_rest(None, run)._replace(boxes=boxes, overview=overview, is_eager=True)
    return at_rest(_action(identity, timeline, run), run)


def at_rest(box: Box | None, run: Run) -> Subject:
    topology = rule_of(run.colony).topology
    return Subject({0: box} if box else {}, grid=topology.box if topology else None)


def with_labels(subject: Subject, labels: Sequence[Label], first: int, last: int) -> Subject:
    """Widened for arrows, boxes and highlights. Words alone show only if their place is in view."""
    marks = [subject.boxes.get(0)]
    for label in labels:
        shown = max(first, label.first)
        if label.marked and shown <= last and label.is_due(shown):
            box = around(label.marked, label.at and box_at(label.at)) or _ORIGIN
            drifts = zip(label.drift(shown), subject.velocity, strict=True)
            marks.append(box.moved(*(round(d - v * (shown - first)) for d, v in drifts)))
    whole = around(*marks)
    return subject._replace(boxes={0: whole}) if whole and len(subject.boxes) <= 1 else subject


def in_whole_cells(subject: Subject) -> Subject | Range:
    """A small, still figure is framed along the edges of cells, as in a textbook."""
    box = subject.boxes.get(0)
    is_still = len(subject.boxes) == 1 and not any(subject.velocity)
    if not (box and is_still) or box.side > _LARGEST_DIAGRAM or subject.grid:
        return subject
    box = box.grown(1 + box.side // 20)
    wider, taller = (max(0, -(-(box.side // 2 - side) // 2)) for side in (box.width, box.height))
    x0, x1, y0, y1 = box
    return Range(x0 - wider - HALF, x1 + wider + HALF, y0 - taller - HALF, y1 + taller + HALF)


def joined(subjects: Sequence[Subject]) -> Subject:
    """For panels that share a view."""
    if len(subjects) == 1:
        return subjects[0]
    boxes = {}
    for frame in max((subject.boxes for subject in subjects), key=len):
        shown = (subject.boxes.get(frame) or subject.boxes.get(0) for subject in subjects)
        boxes[frame] = around(*shown) or _ORIGIN
    return subjects[0]._replace(boxes=boxes, grid=around(*(subject.grid for subject in subjects)))


def _one_period(start: int, period: int, most: int = _PHASE_SAMPLES) -> range:
    return range(start, start + period, -(-period // most))


def _action(identity: Identity, timeline: Timeline, run: Run) -> Box | None:
    if timeline.is_frozen:
        return _action_in_one_generation(run, timeline.start)
    if identity.kind in ("still life", "oscillator"):
        return around(*run.boxes(_one_period(0, identity.period or 1)))
    if identity.kind == "gun":
        return _gun_and_stream(identity, run)
    if identity.settles_at is not None and timeline.start >= identity.settles_at:
        return run.action(timeline.sample(8) if timeline.start else [0], body_of(run.colony).box)
    return run.action(timeline.sample(_ACTION_SAMPLES))


def _action_in_one_generation(run: Run, generation: int) -> Box | None:
    """Return the box around all the cells, unless escaped ships would make the rest tiny."""
    universe = run.universe_at(generation)
    action = action_in(universe) if generation else None
    if not (universe.box and action):
        return universe.box
    action = around(action, body_of(run.colony).box) or action
    if universe.box.side <= _MOST_ROOM_FOR_ESCAPED_SHIPS * action.side:
        return universe.box
    return universe.body().within(action.grown(action.side // 3)).box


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


def _tracked(ship: Identity, timeline: Timeline, run: Run) -> Subject:
    period = ship.period or 1
    dx, dy = ship.displacement or (0, 0)
    is_ship = ship.kind == "spaceship"
    phases = _one_period(0, period, _PHASE_SAMPLES if is_ship else _ROUGH_PHASE_SAMPLES)
    seen = run.boxes(phases) if is_ship else _fronts(ship, phases, run)
    boxes = [
        box.moved(-round(dx * time / period), -round(dy * time / period))
        for phase, box in zip(phases, seen, strict=True)
        for time in (phase, phase + 1)
        if box
    ]
    envelope = (around(*boxes) or _ORIGIN).grown(1)
    velocity = velocity_of(ship)
    (x, ahead_x), (y, ahead_y) = (divmod(speed * timeline.start, 1) for speed in velocity)
    return Subject({0: envelope.moved(x, y)}, velocity, (ahead_x, ahead_y))


def _fronts(puffer: Identity, phases: range, run: Run) -> Iterator[Box | None]:
    """In each phase, its engine and a stretch of its trail, moved back to its first period."""
    period = puffer.period or 1
    dx, dy = puffer.displacement or (0, 0)
    seed = body_of(run.colony).box or _ORIGIN
    x, y = nose_of(puffer)
    field = Box(x, x, y, y).grown(max(_LEAST_TRAIL, seed.side + 3 * max(abs(dx), abs(dy)) // 2))
    laps = ((puffer.settles_at or 0) + time_to_fill(field, puffer)) // period + 1
    for universe in run.visit([laps * period + phase for phase in phases]):
        near = field.moved(*(universe.generation * way // period for way in (dx, dy)))
        box = universe.body().within(near).box
        yield box and box.moved(-laps * dx, -laps * dy)


def _followed(timeline: Timeline, run: Run, keeps_ships: bool) -> Subject:
    boxes = {}
    box = _ORIGIN
    frames = timeline.sample_frames(_CAMERA_SAMPLES)
    universes = run.visit([timeline.generation(frame) for frame in frames])
    for frame, universe in zip(frames, universes, strict=True):
        action = None if keeps_ships else action_in(universe)
        box = action or universe.box or box  # When the colony dies, the camera stays there.
        boxes[frame] = box
    return Subject(boxes)
