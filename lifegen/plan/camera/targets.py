"""Finds what a camera must keep in view when `plot_range` is `auto`, `all` or `follow`."""

import math
from collections.abc import Iterator, Sequence
from fractions import Fraction
from typing import NamedTuple

from lifegen.analysis.species import Velocity
from lifegen.base.geometry import Box, bounding_box
from lifegen.base.units import divide_rounding_up
from lifegen.config.schema.boxes import AxisLimits, PlotRange
from lifegen.config.schema.labels import box_around
from lifegen.plan.annotations.model import PlannedLabel
from lifegen.plan.camera.autoframe import frame_story
from lifegen.plan.camera.view import HALF, Lattice, limits_around
from lifegen.plan.sources.base import AT_REST, FrameSource, Hints, Snapshot
from lifegen.plan.timing.auto import TimingRequest
from lifegen.plan.timing.timeline import Timeline

ORIGIN_CELL = Box(0, 0, 0, 0)  # what is shown if there are no cells
_LARGEST_DIAGRAM = 80  # cells across
_SHORTEST_TRAIL = 64  # cells behind a puffer
_MOST_ROOM_FOR_ESCAPED_SHIPS = 2  # a still's side, over that of the action alone
# How many generations are looked at:
_ACTION_SAMPLES = 120  # of a run that one still view must hold
_ASH_SAMPLES = 8  # of a run that has already settled
_FOLLOW_SAMPLES = 200  # of a run that the camera follows
_PHASE_SAMPLES = 600  # of one period
_GUN_PHASE_SAMPLES = 60
_PUFFER_PHASE_SAMPLES = 24  # Its trail leaves the picture anyway.


class CameraTarget(NamedTuple):
    """Holds the boxes of cells that a camera must keep in view."""

    boxes: dict[int, Box]  # by frame; only frame 0 unless the camera follows; none if no cells
    velocity: Velocity = AT_REST  # of a ship to keep pace with
    offset: Velocity = AT_REST  # the fraction of a cell by which that ship is ahead of its box
    grid: Box | None = None  # the edges of a bounded grid
    is_story: bool = False  # If so, changing boxes get a few still shots, and not a smooth path.


def find_fixed_limits(
    plot_range: PlotRange, source: FrameSource, lattice: Lattice
) -> AxisLimits | None:
    """Return the limits, in the plane, that a config gives or that show a whole board, if any."""
    if plot_range == "auto" and source.whole_view:
        plot_range = limits_around(source.whole_view)
    return lattice.project_limits(plot_range) if isinstance(plot_range, AxisLimits) else None


def find_target(
    request: TimingRequest, hints: Hints, timeline: Timeline, source: FrameSource
) -> CameraTarget:
    """Return the target for a panel whose `plot_range` is `auto`, `all` or `follow`."""
    is_moving = timeline.frames > 1 and timeline.step
    if request.plot_range == "all":
        box = None
        for snapshot in source.visit(timeline.sample_generations(timeline.frames)):
            box = bounding_box(box, snapshot.box)
        return still_target(box, source)
    if request.camera_tracks(hints) and is_moving:
        return _track_ship(hints, timeline, source)
    if request.plot_range == "follow" and not hints.repeats_in_place:
        return _follow_colony(hints, timeline, source)
    is_story = is_moving and not (timeline.is_loop or hints.repeats_in_place or hints.adds_rows)
    if request.is_fully_automatic and is_story:
        return CameraTarget(frame_story(hints, timeline, source), grid=source.grid, is_story=True)
    return still_target(_find_action(hints, timeline, source), source)


def still_target(box: Box | None, source: FrameSource) -> CameraTarget:
    return CameraTarget({0: box} if box else {}, grid=source.grid)


def include_labels(
    target: CameraTarget, labels: Sequence[PlannedLabel], timeline: Timeline, lattice: Lattice
) -> CameraTarget:
    """Widen a target of one box for arrows, boxes and highlights. Words alone do not widen it."""
    if len(target.boxes) > 1:
        return target
    whole = target.boxes.get(0)
    for planned in labels:
        label = planned.label
        appears = max(timeline.start, planned.first_generation)
        if label.marked_box and appears <= timeline.last and planned.is_shown_at(appears):
            box = label.marked_box.union(box_around(label.at)) if label.at else label.marked_box
            # By the time that the label appears, both it and the camera may have moved.
            dx, dy = lattice.to_plane(*planned.drift(appears))
            dx -= target.velocity[0] * (appears - timeline.start)
            dy -= target.velocity[1] * (appears - timeline.start)
            whole = bounding_box(whole, lattice.project_box(box).moved(round(dx), round(dy)))
    return target._replace(boxes={0: whole}) if whole else target


def snap_to_cells(target: CameraTarget) -> CameraTarget | AxisLimits:
    """Turn a small, still target into axis limits along the edges of cells, as in a textbook."""
    box = target.boxes.get(0)
    is_still = len(target.boxes) == 1 and not any(target.velocity)
    if not (box and is_still) or box.side > _LARGEST_DIAGRAM or target.grid:
        return target
    box = box.grown(1 + box.side // 20)
    # The shorter side is widened to at least half of the longer.
    wider = max(0, math.ceil((box.side // 2 - box.width) / 2)) + HALF
    taller = max(0, math.ceil((box.side // 2 - box.height) / 2)) + HALF
    return AxisLimits(box.x0 - wider, box.x1 + wider, box.y0 - taller, box.y1 + taller)


def merge_targets(targets: Sequence[CameraTarget]) -> CameraTarget:
    """Return one target that holds all of these, for panels that share a view."""
    if len(targets) == 1:
        return targets[0]
    boxes = {}
    for frame in max((target.boxes for target in targets), key=len):
        shown = (target.boxes.get(frame) or target.boxes.get(0) for target in targets)
        boxes[frame] = bounding_box(*shown) or ORIGIN_CELL
    grid = bounding_box(*(target.grid for target in targets))
    is_story = any(target.is_story for target in targets)
    return targets[0]._replace(boxes=boxes, grid=grid, is_story=is_story)


def _sample_period(start: int, period: int, most: int) -> range:
    """Return at most this many generations, spread over one period."""
    return range(start, start + period, divide_rounding_up(period, most))


def _find_action(hints: Hints, timeline: Timeline, source: FrameSource) -> Box | None:
    """Return the box that one still view should show for a whole timeline."""
    seed = source.seed
    if timeline.is_frozen:
        return _find_action_in_one_generation(source, timeline.start)
    if hints.repeats_in_place:
        phases = _sample_period(seed.generation, hints.period or 1, _PHASE_SAMPLES)
        return bounding_box(*source.boxes(phases))
    if hints.emits_stream:
        return _find_gun_and_stream(hints, source)
    if hints.settles_at is not None and timeline.start >= hints.settles_at:
        is_at_seed = timeline.start == seed.generation
        generations = timeline.sample_generations(1 if is_at_seed else _ASH_SAMPLES)
        return _grow_around_action(seed.box, source, generations)
    return _grow_around_action(None, source, timeline.sample_generations(_ACTION_SAMPLES))


def _grow_around_action(
    box: Box | None, source: FrameSource, generations: Sequence[int]
) -> Box | None:
    """Grow a box to hold the action in these generations. Ships that leave do not widen it.

    Without a box to start from, all the cells of the first generation count as action.
    """
    for snapshot in source.visit(generations):
        box = bounding_box(box, snapshot.action_box(box)) if box else snapshot.box
    return box


def _find_action_in_one_generation(source: FrameSource, generation: int) -> Box | None:
    """Return the box around all the cells, unless escaped ships would make the rest tiny."""
    (snapshot,) = source.visit([generation])
    action = snapshot.action_box() if generation > source.seed.generation else None
    if not (snapshot.box and action):
        return snapshot.box
    action = bounding_box(action, source.seed.box) or action
    if snapshot.box.side <= _MOST_ROOM_FOR_ESCAPED_SHIPS * action.side:
        return snapshot.box
    return snapshot.box_within(action.grown(action.side // 3))


def _find_gun_and_stream(gun: Hints, source: FrameSource) -> Box:
    """Return the box around a gun, and enough of each of its streams to show a few ships."""
    period = gun.period or 1
    phases = _sample_period(gun.settles_at or 0, period, _GUN_PHASE_SAMPLES)
    generations = sorted({source.seed.generation, *phases})
    box = _grow_around_action(None, source, generations) or ORIGIN_CELL
    three_ships = math.ceil(3 * period * gun.stream_speed)
    surroundings = box.grown(min(max(three_ships, box.side // 3), box.side * 2 // 3))
    delay = period * math.ceil(surroundings.side / gun.stream_speed / period)
    a_few_phases = phases[:: 1 + len(phases) // 8]
    for snapshot in source.visit([phase + delay for phase in a_few_phases]):
        box = bounding_box(box, snapshot.box_within(surroundings)) or box
    return box


def _track_ship(ship: Hints, timeline: Timeline, source: FrameSource) -> CameraTarget:
    """Return the box that holds a ship, or a puffer's engine, in all its phases as it moves."""
    period = ship.period or 1
    dx, dy = ship.displacement
    seed = source.seed.generation
    if ship.travels:
        phases = _sample_period(0, period, _PHASE_SAMPLES)
        boxes = source.boxes([seed + phase for phase in phases])
    else:
        phases = _sample_period(0, period, _PUFFER_PHASE_SAMPLES)
        boxes = list(_find_puffer_fronts(ship, phases, source))
    # The camera keeps moving while a generation is on screen, so both ends of that time count.
    as_seen = [
        box.moved(-round(dx * time / period), -round(dy * time / period))
        for phase, box in zip(phases, boxes, strict=True)
        for time in (phase, phase + 1)
        if box
    ]
    envelope = (bounding_box(*as_seen) or ORIGIN_CELL).grown(1)
    x, offset_x = divmod(ship.velocity[0] * (timeline.start - seed), 1)
    y, offset_y = divmod(ship.velocity[1] * (timeline.start - seed), 1)
    return CameraTarget({0: envelope.moved(x, y)}, ship.velocity, (offset_x, offset_y))


def _find_puffer_fronts(puffer: Hints, phases: range, source: FrameSource) -> Iterator[Box | None]:
    """Yield, for each phase, the box around a puffer's engine and a stretch of its trail.

    The puffer is run until its trail is long enough. Each box is then moved back to where it would
    be in the first period.
    """
    period = puffer.period or 1
    dx, dy = puffer.displacement
    seed = source.seed
    x, y = puffer.front
    length = (seed.box or ORIGIN_CELL).side + 3 * max(abs(dx), abs(dy)) // 2
    surroundings = Box.of_cell(x, y).grown(max(_SHORTEST_TRAIL, length))
    time_to_settle = (puffer.settles_at or 0) - seed.generation
    periods = (time_to_settle + puffer.time_to_cross(surroundings)) // period + 1
    ages = [periods * period + phase for phase in phases]
    snapshots = source.visit([seed.generation + age for age in ages])
    for age, snapshot in zip(ages, snapshots, strict=True):
        box = snapshot.box_within(surroundings.moved(age * dx // period, age * dy // period))
        yield box and box.moved(-periods * dx, -periods * dy)


def _follow_colony(hints: Hints, timeline: Timeline, source: FrameSource) -> CameraTarget:
    keeps_ships = hints.emits_stream or hints.is_made_of_streams
    frames = timeline.sample_frames(_FOLLOW_SAMPLES)
    snapshots = source.visit([timeline.generation(frame) for frame in frames])
    boxes = {}
    box = ORIGIN_CELL
    for frame, snapshot in zip(frames, snapshots, strict=True):
        action = None if keeps_ships else snapshot.action_box()
        box = action or snapshot.box or box  # When the colony dies, the camera stays there.
        boxes[frame] = box
    return CameraTarget(boxes)


def project_target(
    target: CameraTarget, lattice: Lattice, hints: Hints, timeline: Timeline, source: FrameSource
) -> CameraTarget:
    """Convert a target from cell coordinates to the plane, if the lattice is hexagonal.

    A box of cells is a parallelogram there, which has far more room than a round colony needs. So
    wherever it can, this looks at the cells themselves.
    """
    if not (lattice.is_hex and target.boxes):
        return target
    # The box of a ship moves on, and that of a gun has room for a stream that is yet to come.
    if any(target.velocity) or hints.emits_stream:
        boxes = {frame: lattice.project_box(box) for frame, box in target.boxes.items()}
    elif len(target.boxes) == 1:
        generations = timeline.sample_generations(_ACTION_SAMPLES)
        boxes = {0: _project_contents(target.boxes[0], lattice, generations, source)}
    else:
        snapshots = source.visit([timeline.generation(frame) for frame in target.boxes])
        boxes = {
            frame: _project_cells_in(box, lattice, snapshot) or lattice.project_box(box)
            for (frame, box), snapshot in zip(target.boxes.items(), snapshots, strict=True)
        }
    return target._replace(
        boxes=boxes,
        velocity=_project_vector(target.velocity, lattice),
        offset=_project_vector(target.offset, lattice),
        grid=target.grid and lattice.project_box(target.grid).grown(1),
    )


def _project_contents(
    box: Box, lattice: Lattice, generations: Sequence[int], source: FrameSource
) -> Box:
    """Return the box of the plane around whatever is in a box of cells in these generations."""
    found = (_project_cells_in(box, lattice, snapshot) for snapshot in source.visit(generations))
    return bounding_box(*found) or lattice.project_box(box)


def _project_cells_in(box: Box, lattice: Lattice, snapshot: Snapshot) -> Box | None:
    cells = snapshot.cells_within(box)
    return lattice.project_box(box) if cells is None else lattice.project_cells(cells)


def _project_vector(vector: Velocity, lattice: Lattice) -> Velocity:
    across, up = lattice.to_plane(*vector)
    return Fraction(across), Fraction(up)
