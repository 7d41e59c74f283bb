"""Defines `SpanFinder`, which turns the `from` and `to` of labels and texts into frames.

In the code, `from` and `to` are called `first` and `last`. Each is a generation or a `SceneTime`.
"""

import math
from bisect import bisect_left, bisect_right
from collections.abc import Callable, Sequence
from dataclasses import dataclass
from fractions import Fraction
from itertools import pairwise

import numpy as np

from lifegen.base.errors import InputError, Place, Problem
from lifegen.config.schema.labels import NO_DRIFT, Label, SceneTime, TimedText
from lifegen.config.schema.style import Style
from lifegen.plan.annotations.model import Overlay, PlannedLabel, Slot, Span
from lifegen.plan.timing.timeline import Timeline

_NO_TEXT = -1


@dataclass(frozen=True)
class SpanFinder:
    """Finds frames in one scene. `place_of` says where a key was typed, given its path."""

    timeline: Timeline
    first_hold: Fraction  # extra seconds on the scene's first frame
    place_of: Callable[..., Place]

    def plan_labels(self, style: Style) -> tuple[PlannedLabel, ...]:
        """Return a style's labels, without their obstacles."""
        return tuple(
            self._plan_label(label, self._find_span(label, "labels", index))
            for index, label in enumerate(style.labels)
        )

    def _plan_label(self, label: Label, span: Span) -> PlannedLabel:
        """Return a label with its generations. If it has no frames, those are an empty range."""
        timeline = self.timeline
        if isinstance(label.first, int):
            first = label.first
        else:
            first = timeline.generation(span.frames[0]) if span.frames else timeline.last + 1
        if isinstance(label.last, SceneTime):
            last: int | None = timeline.generation(span.frames[-1]) if span.frames else first - 1
        else:
            last = label.last
        track = NO_DRIFT if label.track == "auto" else label.track  # until its object is found
        return PlannedLabel(label, span, first, last, track, tracked_from=first)

    def plan_overlays(self, style: Style) -> tuple[Overlay, ...]:
        """Return the titles, captions, legend and graph that a style gives to a panel."""
        overlays = [
            *self.plan_texts(style.titles, Slot.TITLE),
            *self.plan_texts(style.captions, Slot.CAPTION),
        ]
        whole_scene = Span(range(self.timeline.frames), is_open_ended=True)
        if style.legend:
            overlays.append(Overlay(Slot.LEGEND, "", whole_scene))
        if style.has_graph_band:
            overlays.append(Overlay(Slot.GRAPH, "", whole_scene, fade=Fraction(0)))
        return tuple(overlays)

    def plan_texts(self, entries: Sequence[TimedText], slot: Slot) -> tuple[Overlay, ...]:
        """Return the entries of the style's `title` or `caption`, cut so that no two overlap."""
        if not entries:
            return ()
        key = slot.name.lower()
        spans = [self._find_span(entry, key, index) for index, entry in enumerate(entries)]
        shown = np.full(self.timeline.frames, _NO_TEXT)  # the index of each frame's entry
        for index, span in sorted(enumerate(spans), key=lambda pair: pair[1].frames.start):
            shown[span.frames.start : span.frames.stop] = index
        changes = (np.flatnonzero(np.diff(shown)) + 1).tolist()
        texts = []
        for start, stop in pairwise([0, *changes, len(shown)]):
            if (index := shown[start]) != _NO_TEXT:
                span = Span(range(start, stop), stop == len(shown) and spans[index].is_open_ended)
                texts.append(Overlay(slot, entries[index].text, span, entries[index].fade))
        return tuple(texts)

    def _find_span(self, entry: Label | TimedText, key: str, index: int) -> Span:
        """Return the span of the entry that has this index under a key of the style."""
        frames = self.timeline.frames
        start = self._find_start(entry.first)
        stop = self._find_stop(entry.last)
        # Other scenes may share the entry, so it is wrong only if both its ends are in this one.
        if 0 < stop < start < frames:
            cause = (
                f"'to' ({self._describe(entry.last, stop - 1)}) is before "
                f"'from' ({self._describe(entry.first, start)})"
            )
            raise InputError(Problem(f"style.{key}: {cause}", self.place_of("style", key, index)))
        return Span(range(start, min(stop, frames)), is_open_ended=stop > frames)

    def _find_start(self, first: int | SceneTime) -> int:
        """Return the first frame at or after an instant."""
        timeline = self.timeline
        if isinstance(first, int):
            return bisect_left(range(timeline.frames), first, key=timeline.generation)
        if not first.seconds:
            return 0
        # A time during the hold falls within frame 0, which began before it. So frame 1 is next.
        return max(1, math.ceil((first.seconds - self.first_hold) * timeline.fps))

    def _find_stop(self, last: int | SceneTime | None) -> int:
        """Return the first frame after a `to`. If `to` is past the scene, it is over `frames`."""
        timeline = self.timeline
        if isinstance(last, SceneTime):
            return self._find_start(last)  # A time is the first moment without the entry.
        if last is None or last > timeline.last:
            return timeline.frames + 1
        return bisect_right(range(timeline.frames), last, key=timeline.generation)

    def _describe(self, instant: int | SceneTime | None, frame: int) -> str:
        if isinstance(instant, SceneTime):
            return str(instant)
        seconds = SceneTime(self.first_hold + frame / self.timeline.fps)
        return f"generation {instant:,}, at {seconds}"
