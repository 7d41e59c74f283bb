"""Fits labels to the cells: the object that each one tracks, and the cells that it should avoid.

The user is told of any label, title or caption that is never seen.
"""

from bisect import bisect_left, bisect_right
from collections import defaultdict
from collections.abc import Iterator, Sequence, Sized
from dataclasses import replace
from fractions import Fraction

from lifegen.analysis.census import SURROUNDINGS, find_object_near
from lifegen.analysis.species import Sighting
from lifegen.base import limits
from lifegen.base.errors import quote_value
from lifegen.base.geometry import Box, Window
from lifegen.config.schema.labels import Label, Point, box_around
from lifegen.life.cells import NO_CELLS, Cells
from lifegen.plan.annotations.model import PlannedLabel, Slot, Span
from lifegen.plan.drafts import PanelDraft
from lifegen.plan.model import Panel, Plan
from lifegen.plan.sources.base import FrameSource, Snapshot
from lifegen.plan.timing.timeline import Timeline, spread_generations

_FARTHEST = 3  # cells from a label's target to the object that it means
_CHECKS_FOR_LOSS = 40  # generations that are looked at
_NEAR = 16  # cells
_LARGEST_SURROUNDINGS = 500  # cells across; around so large a box, single cells do not matter
_SAMPLES = 6
_FRAMES_TO_SEARCH = 100  # for each label
_MOST_TO_NAME = 5


def track_objects(
    labels: Sequence[PlannedLabel], panel: PanelDraft, warnings: list[str]
) -> tuple[PlannedLabel, ...]:
    """Return the labels, with a velocity for each that has `track: auto`. Add to `warnings`."""
    earlier_labels = panel.previous.labels if panel.previous else ()
    earlier = {each.label: each for each in earlier_labels if each.span.frames or each.is_lost}
    tracked = []
    for planned in labels:
        if planned.label.track == "auto" and planned.span.frames:
            if same := earlier.get(planned.label):  # It keeps to the object that it began with.
                planned = replace(planned, track=same.track, tracked_from=same.tracked_from)
                if same.is_lost and same.last_generation is not None:
                    planned = _end_after(same.last_generation, planned, panel.timeline)
            else:
                planned = _track_object(planned, panel, warnings)
        tracked.append(planned)
    return tuple(tracked)


def _track_object(planned: PlannedLabel, panel: PanelDraft, warnings: list[str]) -> PlannedLabel:
    """Return a label that moves with whatever is at its target when it appears."""
    generation = planned.first_generation or panel.timeline.start
    target = _find_target(planned.label)
    snapshot = panel.source.open_reader(generation)(generation)
    colony = snapshot.colony_within(target.grown(SURROUNDINGS))
    sighting = find_object_near(colony, target, _FARTHEST) if colony else None
    if sighting and sighting.species.repeats:
        if lost_at := _find_loss(sighting, generation, planned, panel):
            warnings.append(
                f"{name_label(planned.label)} ends early, as its object is gone "
                f"by generation {lost_at:,}"
            )
            planned = _end_after(lost_at - 1, planned, panel.timeline)
        return replace(planned, track=sighting.species.velocity, tracked_from=generation)
    # A puffer is no object, as it never repeats. If the whole colony is one, the label follows it.
    hints = panel.source.find_hints() if sighting else None
    if hints and hints.period and any(hints.displacement):
        dx, dy = hints.displacement
        track: Point = Fraction(dx, hints.period), Fraction(dy, hints.period)
        return replace(planned, track=track, tracked_from=generation)
    cause = "what is there is still reacting" if sighting else "nothing is there"
    warnings.append(
        f"{name_label(planned.label)} has `track: auto`, but stays still: "
        f"at generation {generation:,}, {cause}"
    )
    return planned


def _end_after(generation: int, planned: PlannedLabel, timeline: Timeline) -> PlannedLabel:
    """Return a label that is not shown after a generation, so that it points at nothing gone."""
    frames = planned.span.frames
    kept = frames[: bisect_right(frames, generation, key=timeline.generation)]
    span = planned.span if kept == frames else Span(kept, is_open_ended=False)
    return replace(planned, span=span, last_generation=generation, is_lost=True)


def _find_loss(
    sighting: Sighting, first: int, planned: PlannedLabel, panel: PanelDraft
) -> int | None:
    """Return the generation from which an object seems to be gone while its label is due."""
    period = sighting.species.period
    dx, dy = sighting.species.displacement
    last_frame = planned.span.frames[-1]
    periods = (panel.timeline.generation(last_frame) - first) // period
    read = panel.source.open_reader(first + periods * period)

    def is_gone_after(count: int) -> bool:
        box = sighting.box.moved(count * dx, count * dy)
        return not read(first + count * period).count(Window(box)).any()

    checked = spread_generations(0, periods, _CHECKS_FOR_LOSS)
    last_seen = max((count for count in checked if not is_gone_after(count)), default=0)
    if last_seen == periods:
        return None
    between = range(last_seen + 1, checked[checked.index(last_seen) + 1])
    return first + period * (between.start + bisect_left(between, True, key=is_gone_after))


def _find_target(label: Label) -> Box:
    """Return what a label points at: the tip of its arrow, its box or cells, or else its place."""
    point = label.arrow or (None if label.outline else label.at)
    target = box_around(point) if point else label.marked_box
    assert target
    return target


def add_obstacles(
    labels: Sequence[PlannedLabel], timeline: Timeline, source: FrameSource
) -> tuple[PlannedLabel, ...]:
    """Return the labels, each with the live cells that come near it.

    The cells are gathered from several generations. A label can then keep one place for its whole
    time, and not dodge about from frame to frame.
    """
    labels_by_generation = defaultdict(list)
    for index, label in enumerate(labels):
        for generation in _choose_generations(label, timeline):
            labels_by_generation[generation].append(index)
    found = defaultdict(list)
    read = source.open_reader(max(labels_by_generation, default=0))
    for generation, indexes in sorted(labels_by_generation.items()):
        snapshot = read(generation)
        for index in indexes:
            found[index].append(_find_cells_near(labels[index], snapshot, generation))
    return tuple(
        replace(label, obstacles=Cells.union(found[index])) if index in found else label
        for index, label in enumerate(labels)
    )


def _choose_generations(planned: PlannedLabel, timeline: Timeline) -> set[int]:
    """Return a few generations in a row, for the phases of a ship, and a few that are spread out.

    A label with nothing to place, such as words at a given spot, needs none.
    """
    label = planned.label
    first = max(timeline.start, planned.first_generation)
    last = timeline.last
    if planned.last_generation is not None:
        last = min(last, planned.last_generation)
    needs_placing = label.arrow or (label.text and not label.at)
    if not needs_placing or last < first or _surroundings(label).side > _LARGEST_SURROUNDINGS:
        return set()
    in_a_row = range(first, min(last, first + _SAMPLES))
    return {*in_a_row, *spread_generations(first, last, _SAMPLES)}


def _surroundings(label: Label) -> Box:
    assert label.marked_box
    return label.marked_box.grown(_NEAR)


def _find_cells_near(planned: PlannedLabel, snapshot: Snapshot, generation: int) -> Cells:
    box = _surroundings(planned.label)
    if box.reach > limits.COORDINATE:
        return NO_CELLS
    dx, dy = map(round, planned.drift(generation))
    counts = snapshot.count(Window(box.moved(dx, dy)))
    return Cells.of_grid(counts[::-1]).moved(box.x0, box.y1)


def report_hidden_labels(plan: Plan) -> Plan:
    """Add a note for each label that is never due, and a warning for each that is never in view."""
    never_due, out_of_view = _find_hidden_labels(plan.panels)
    return replace(
        plan,
        notes=(*plan.notes, *_describe_never_due(never_due), *_describe_hidden_texts(plan)),
        warnings=(*plan.warnings, *_describe_out_of_view(out_of_view)),
    )


def _find_hidden_labels(panels: Sequence[Panel]) -> tuple[list[Label], list[Label]]:
    """Return the labels that none of these panels shows: those never due, and those out of view."""
    labels: dict[Label, None] = {}
    due = set()
    seen = set()
    for panel in panels:
        for planned in panel.labels:
            label = planned.label
            labels[label] = None
            frames = _sample_frames(planned.span.frames) if label not in seen else ()
            if frames:
                due.add(label)
            if any(_is_in_view(planned, panel, frame) for frame in frames):
                seen.add(label)
    never_due = [label for label in labels if label not in due]
    return never_due, [label for label in labels if label in due and label not in seen]


def _sample_frames(frames: range) -> list[int]:
    return [*frames[:: 1 + len(frames) // _FRAMES_TO_SEARCH], *frames[-1:]]


def _is_in_view(planned: PlannedLabel, panel: Panel, frame: int) -> bool:
    label = planned.label
    view = panel.view_at(frame)
    dx, dy = planned.drift(panel.timeline.generation(frame))
    places: list[Box | None] = [label.marked_box, label.at and box_around(label.at)]
    return any(
        view.rect_around((x0 + dx, x1 + dx), (y0 + dy, y1 + dy), panel.layout.plot)
        for x0, x1, y0, y1 in filter(None, places)
    )


def _describe_never_due(labels: Sequence[Label]) -> Iterator[str]:
    for label in labels[:_MOST_TO_NAME]:
        yield f"{name_label(label)} is never shown, as no frame is between its `from` and `to`"
    yield from _count_the_rest(labels, "labels are never shown")


def _describe_hidden_texts(plan: Plan) -> Iterator[str]:
    given = [entry for panel in plan.panels for entry in panel.style.titles + panel.style.captions]
    shown = {overlay.text for panel in plan.panels for overlay in panel.overlays}
    for scene in plan.scenes:
        if scene.panels:  # The title above a grid of panels belongs to none of them.
            given += scene.style.titles
            shown |= {overlay.text for overlay in scene.overlays if overlay.slot is Slot.TITLE}
    hidden = dict.fromkeys(entry.text for entry in given if entry.text not in shown)
    for text in list(hidden)[:_MOST_TO_NAME]:
        yield f"the text {quote_value(text)} is never shown; check its `from` and `to`"
    yield from _count_the_rest(hidden, "texts are never shown")


def _describe_out_of_view(labels: Sequence[Label]) -> Iterator[str]:
    for label in labels[:_MOST_TO_NAME]:
        hint = ""
        if label.track != "auto" and any(label.track):
            start = f"generation {label.first:,}" if isinstance(label.first, int) else label.first
            hint = f"; its `track` counts from {start}, which `from` sets"
        yield f"{name_label(label)} is never in view{hint}"
    yield from _count_the_rest(labels, "labels are never in view")


def _count_the_rest(hidden: Sized, words: str) -> Iterator[str]:
    if len(hidden) > _MOST_TO_NAME:
        yield f"{len(hidden) - _MOST_TO_NAME:,} more {words}"


def name_label(label: Label) -> str:
    """Return what a message calls a label."""
    return (
        f"the label {quote_value(label.text)}" if label.text else f"the label at {label.marked_box}"
    )
