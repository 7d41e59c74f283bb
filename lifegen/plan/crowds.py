"""The cells that come near what a label marks, so that it can keep clear of them and keep still."""

from collections import defaultdict
from collections.abc import Sequence

from lifegen.analysis.survey import Run
from lifegen.base import limits
from lifegen.base.geometry import Box, Window
from lifegen.config.schema.labels import Label
from lifegen.life.cells import NO_CELLS, Cells
from lifegen.life.universe import Universe
from lifegen.plan.timeline import Timeline

_NEAR = 16  # cells
_LARGEST_FIELD = 500  # cells across; round so large a box, single cells do not matter
_LOOKS = 6


def crowds_for(labels: Sequence[Label], timeline: Timeline, run: Run) -> tuple[Cells, ...]:
    """For each label, as if it did not drift."""
    due = defaultdict(list)
    for number, label in enumerate(labels):
        for generation in _looks_at(label, run.origin + timeline.start, run.origin + timeline.last):
            due[generation - run.origin].append(number)
    seen = defaultdict(list)
    for universe in run.visit(sorted(due)) if due else ():
        for number in due[universe.generation]:
            seen[number].append(_near(labels[number], universe, run.origin))
    return tuple(Cells.union(seen[n]) if n in seen else NO_CELLS for n in range(len(labels)))


def _looks_at(label: Label, first: int, last: int) -> set[int]:
    """A few generations in a row, for the phases of a ship, and a few spread out."""
    first = max(first, label.first)
    last = last if label.last is None else min(last, label.last)
    has_choice = label.arrow or (label.text and not label.at)
    if not has_choice or last < first or _field(label).side > _LARGEST_FIELD:
        return set()
    spread = (first + (last - first) * n // _LOOKS for n in range(_LOOKS + 1))
    return {*range(first, min(last, first + _LOOKS)), *spread}


def _field(label: Label) -> Box:
    assert label.marked
    return label.marked.grown(_NEAR)


def _near(label: Label, universe: Universe, origin: int) -> Cells:
    field = _field(label)
    if field.reach > limits.COORDINATE:
        return NO_CELLS
    dx, dy = map(round, label.drift(origin + universe.generation))
    counts = universe.count(Window(field.moved(dx, dy)))
    return Cells.of_grid(counts[::-1]).moved(field.x0, field.y1)
