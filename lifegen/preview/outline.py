"""Describes a session's status as JSON, from which the page builds its timeline and its messages.

Times are in seconds from the first frame.
"""

from collections.abc import Iterable, Iterator, Sequence
from fractions import Fraction
from typing import Any

from lifegen.base.errors import Problem
from lifegen.plan.annotations.model import PlannedLabel, Slot
from lifegen.plan.model import Plan
from lifegen.preview.session import Status, Version

Json = dict[str, Any]
_Item = tuple[Fraction, Fraction, str]  # when it starts, when it ends, and what to call it


def describe_status(status: Status) -> Json:
    return {
        "changes": status.changes,
        "isLoading": status.is_loading,
        "problems": describe_problems(status.problems),
        "film": status.version and _describe_version(status.version),
    }


def describe_problems(problems: Sequence[Problem]) -> list[Json]:
    return [
        {
            "place": str(problem.place),
            "message": problem.message,
            "excerpt": problem.place.format_excerpt().replace("\n    ", "\n").lstrip("\n"),
        }
        for problem in problems
    ]


def _describe_version(version: Version) -> Json:
    plan = version.plan
    rows = {
        "scenes": _list_scenes(plan),
        "texts": _list_texts(plan),
        "labels": _list_labels(plan),
        "cues": plan.cues,
        "sounds": _list_sounds(plan),
    }
    return {
        "version": version.number,
        "name": version.config.name,
        "width": plan.width,
        "height": plan.height,
        "frames": plan.frames,
        "fps": float(plan.fps),
        "firstHold": float(plan.hold[0]),
        "duration": float(plan.duration),
        "repeats": plan.is_loop,
        "hasSound": plan.soundtrack is not None,
        "burnsSubtitles": plan.burns_subtitles,
        "notes": list(dict.fromkeys(version.notes)),
        "warnings": list(dict.fromkeys(version.warnings)),
        **{name: _keep_played(items, plan) for name, items in rows.items()},
    }


def _keep_played(items: Iterable[_Item], plan: Plan) -> list[Json]:
    """Return the items that overlap the played time, cut to fit it, in order of their starts."""
    fitted = [
        (max(start, Fraction(0)), min(end, plan.duration), text) for start, end, text in items
    ]
    return [
        {"start": float(start), "end": float(end), "text": text}
        for start, end, text in sorted(dict.fromkeys(fitted), key=lambda item: item[0])
        if start < end
    ]


def _time_of(plan: Plan, scene_index: int, frame: int) -> Fraction:
    """Return when a scene's frame appears. The frame after the film's last is at its very end."""
    played_frame = plan.starts[scene_index] + frame - plan.played.start
    return plan.duration if played_frame >= plan.frames else plan.time_of(played_frame)


def _time_span(plan: Plan, scene_index: int, frames: range) -> tuple[Fraction, Fraction]:
    return _time_of(plan, scene_index, frames.start), _time_of(plan, scene_index, frames.stop)


def _list_scenes(plan: Plan) -> Iterator[_Item]:
    for index, scene in enumerate(plan.scenes):
        name = scene.name or (scene.card and scene.card.text) or ""
        title = f"{index + 1} {name}".strip() if len(plan.scenes) > 1 else scene.heading
        yield *_time_span(plan, index, range(scene.frames)), title


def _list_texts(plan: Plan) -> Iterator[_Item]:
    for index, scene in enumerate(plan.scenes):
        overlays = list(scene.overlays)
        for panel in scene.panels[:1]:  # The panels of a figure would crowd the row.
            overlays += panel.overlays
        texts = [each for each in overlays if each.slot in (Slot.TITLE, Slot.CAPTION)]
        yield from ((*_time_span(plan, index, text.span.frames), text.text) for text in texts)


def _list_labels(plan: Plan) -> Iterator[_Item]:
    for index, scene in enumerate(plan.scenes):
        for planned in (label for panel in scene.panels for label in panel.labels):
            yield *_time_span(plan, index, planned.span.frames), _name_label(planned)


def _name_label(planned: PlannedLabel) -> str:
    label = planned.label
    return label.text or ("box" if label.box else "cells" if label.cells else "arrow")


def _list_sounds(plan: Plan) -> Iterator[_Item]:
    if not plan.soundtrack:
        return
    skipped = plan.soundtrack.seconds_before
    for voice in plan.soundtrack.voices:
        yield voice.start - skipped, voice.end - skipped, voice.sound.path.name
    for track in plan.soundtrack.tracks:
        start = track.at - skipped
        end = plan.duration if track.loop else start + track.file.seconds - track.skip
        yield start, end, track.file.path.name
