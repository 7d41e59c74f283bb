"""Checks that the planner makes on a scene, because they need its colony, timeline or camera."""

from bisect import bisect_left, bisect_right
from collections.abc import Iterator, Sequence

from lifegen.analysis.identity import identify
from lifegen.analysis.survey import Run
from lifegen.base import limits
from lifegen.base.errors import InputError, Problem, blaming, quoted
from lifegen.base.geometry import Box
from lifegen.config.schema.assembly import Assembly
from lifegen.config.schema.labels import Label, box_at
from lifegen.config.schema.settings import Scene
from lifegen.life.cells import Cells
from lifegen.life.colony import rule_of
from lifegen.plan.plan import Panel
from lifegen.rules.neighbourhoods import MOORE
from lifegen.rules.rule import Rule

_FRAMES_TO_SEARCH = 100  # for each label
_MOST_LABELS_TO_NAME = 5


def warn_of_touching_parts(keys: Scene, rule: Rule, run: Run, generation: int) -> list[str]:
    """Return a warning for each part of a scene's `add` that lands on or beside a live cell."""
    if not keys.add:
        return []
    live = run.universe_at(generation).body()
    place = keys.place_of("add")
    with blaming(place.file, place.line):
        parts = Assembly(keys.add, rule, keys.memory, "").coloured()
        live = live.listed().with_ghosts(rule.topology)
    warnings = []
    for number, (part, (_, cells)) in enumerate(zip(keys.add, parts, strict=True), 1):
        if contact := _describe_contact(cells, live):
            name = f" ({part.title})" if part.title else ""
            warnings.append(
                f"part {number}{name} of `add` {contact} live cells at generation "
                f"{run.origin + generation:,}, so it will not run as it would alone"
            )
    return warnings


def _describe_contact(part: Cells, live: Cells) -> str | None:
    nearby = live.within(part.box.grown(1)) if part.box else part
    if (nearby & part).population:
        return "lands on"
    shifted = (part.at(part.xs + dx, part.ys + dy) for dx, dy in MOORE.offsets)
    return "touches" if any((nearby & cells).population for cells in shifted) else None


def check_history_and_colours(keys: Scene, run: Run, last_generation: int) -> None:
    """Refuse a `history`, or coloured parts, that cannot be computed up to the last generation.

    Both run the colony under a rule with further states, one generation at a time.
    """
    if keys.style.history:
        _check_spare_state(keys, run)
    needs_every_generation = keys.style.history or len(run.dyes) > 1
    is_far = run.origin + last_generation >= limits.STEPPED_GENERATIONS
    if needs_every_generation and is_far and not _may_repeat_in_place(run):
        feature = "`style.history`" if keys.style.history else "a part's `color`"
        cause = (
            f"{feature} must run every generation from 0, which is limited to "
            f"{limits.STEPPED_GENERATIONS:,} unless the colony repeats in place, and this would "
            f"reach {run.origin + last_generation:,}; remove it, or show earlier generations"
        )
        raise InputError(Problem(cause, keys.place_of("start" if keys.start else "generations")))


def _check_spare_state(keys: Scene, run: Run) -> None:
    for each in (*run.earlier, run):
        rule = rule_of(each.colony)
        if rule.transition.states >= limits.STATES:
            cause = (
                f"style.history: it needs a state of its own, and {rule} already has the limit of "
                f"{limits.STATES} states; remove it, or use a rule with fewer"
            )
            raise InputError(Problem(cause, keys.place_of("style", "history")))


def _may_repeat_in_place(run: Run) -> bool:
    """Say whether the run can come round to the same cells, after which an engine skips ahead."""
    grid = rule_of(run.colony).topology
    if grid and grid.width and grid.height:
        return True
    identity = identify(run.colony)
    if identity.settles_at is None:
        return False
    first = identity.settles_at
    before, after = run.boxes([first, first + 2 * (identity.period or 1)])
    return before == after and identity.kind != "gun"


def find_hidden_labels(panels: Sequence[Panel]) -> tuple[list[Label], list[Label]]:
    """Return the labels that none of these panels shows: those never due, and those out of view."""
    labels: dict[Label, None] = {}
    due = set()
    seen = set()
    for panel in panels:
        for label in panel.style.labels:
            labels[label] = None
            frames = _frames_when_due(label, panel) if label not in seen else ()
            if frames:
                due.add(label)
            if any(_is_in_view(label, panel, frame) for frame in frames):
                seen.add(label)
    never_due = [label for label in labels if label not in due]
    return never_due, [label for label in labels if label in due and label not in seen]


def _frames_when_due(label: Label, panel: Panel) -> list[int]:
    """Return a sample of the frames between the label's `from` and `to`."""
    frames = range(panel.timeline.frames)

    def generation_at(frame: int) -> int:
        return panel.run.origin + panel.timeline.generation(frame)

    if label.last is not None:
        frames = frames[: bisect_right(frames, label.last, key=generation_at)]
    frames = frames[bisect_left(frames, label.first, key=generation_at) :]
    return [*frames[:: 1 + len(frames) // _FRAMES_TO_SEARCH], *frames[-1:]]


def _is_in_view(label: Label, panel: Panel, frame: int) -> bool:
    view = panel.view_at(frame)
    dx, dy = label.drift(panel.run.origin + panel.timeline.generation(frame))
    places: list[Box | None] = [label.marked, label.at and box_at(label.at)]
    return any(
        view.rect_around((x0 + dx, x1 + dx), (y0 + dy, y1 + dy), panel.layout.plot)
        for x0, x1, y0, y1 in filter(None, places)
    )


def describe_never_due(labels: Sequence[Label]) -> Iterator[str]:
    for label in labels[:_MOST_LABELS_TO_NAME]:
        yield f"{_name_of(label)} is never shown, as no frame is between its `from` and `to`"


def describe_out_of_view(labels: Sequence[Label]) -> Iterator[str]:
    for label in labels[:_MOST_LABELS_TO_NAME]:
        hint = ""
        if any(label.track):
            hint = f"; its `track` counts from generation {label.first:,}, which `from` sets"
        yield f"{_name_of(label)} is never in view{hint}"
    if len(labels) > _MOST_LABELS_TO_NAME:
        yield f"{len(labels) - _MOST_LABELS_TO_NAME:,} more labels are never in view"


def _name_of(label: Label) -> str:
    return f"the label {quoted(label.text)}" if label.text else f"the label at {label.marked}"
