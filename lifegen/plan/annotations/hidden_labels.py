"""Finds the labels, titles and captions that a plan never shows, and tells the user about them."""

from collections.abc import Iterator, Sequence, Sized
from dataclasses import replace

from lifegen.base.errors import quote_value
from lifegen.base.geometry import Box
from lifegen.config.schema.labels import Label, box_around
from lifegen.plan.annotations.model import PlannedLabel, Slot
from lifegen.plan.model import Panel, Plan

_FRAMES_TO_SEARCH = 100  # for each label
_MOST_TO_NAME = 5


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
