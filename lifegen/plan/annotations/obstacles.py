"""Finds the live cells that come near each label, so that its words and arrow can avoid them.

The cells are gathered from several generations. A label can then keep one place for its whole time,
and not dodge about from frame to frame.
"""

from collections import defaultdict
from collections.abc import Sequence
from dataclasses import replace

from lifegen.base import limits
from lifegen.base.geometry import Box, Window
from lifegen.config.schema.labels import Label
from lifegen.life.cells import NO_CELLS, Cells
from lifegen.plan.annotations.model import PlannedLabel
from lifegen.plan.sources.base import FrameSource, Snapshot
from lifegen.plan.timing.timeline import Timeline, spread_generations

_NEAR = 16  # cells
_LARGEST_SURROUNDINGS = 500  # cells across; around so large a box, single cells do not matter
_SAMPLES = 6


def add_obstacles(
    labels: Sequence[PlannedLabel], timeline: Timeline, source: FrameSource
) -> tuple[PlannedLabel, ...]:
    """Return the labels, each with the live cells that come near it."""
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
