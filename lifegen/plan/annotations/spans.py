"""Finds the frames in which each label and overlay is shown, and those in which it fades.

In the code, `from` and `to` are called `first` and `last`. Each is a generation or a `SceneTime`.

Fades need all the scenes, since one at either end of a scene depends on its neighbour. What the
frames on both sides of a join show alike does not fade.
"""

import math
from bisect import bisect_left, bisect_right
from collections import defaultdict
from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass, replace
from fractions import Fraction
from itertools import groupby, pairwise
from typing import TypeVar

import numpy as np

from lifegen.base.errors import InputError, Place, Problem
from lifegen.config.schema.labels import NO_DRIFT, Label, SceneTime, TimedText
from lifegen.config.schema.style import Style
from lifegen.plan.annotations.model import Overlay, PlannedLabel, Slot, Span
from lifegen.plan.model import Plan, Scene
from lifegen.plan.timing.timeline import Timeline

_NO_TEXT = -1
_Item = TypeVar("_Item", PlannedLabel, Overlay)
# Says where in a scene an annotation is: the index of its panel, or None outside the panels, and
# its slot, or None for a label.
_Place = tuple[int | None, Slot | None]
# Holds what one frame shows. In each place, it maps each annotation's `look` to its `dim`.
_Shown = Mapping[_Place, Mapping[object, float]]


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


def add_fades(plan: Plan, scenes_in_film: int) -> Plan:
    """Return the plan with its fades. It may have fewer scenes than the whole film has."""
    is_first_frame_dwelt_on = plan.is_loop or plan.hold[0] > 0 or plan.frames == 1
    scenes = []
    for index, scene in enumerate(plan.scenes):
        before = plan.scenes[index - 1] if index else None
        after = plan.scenes[index + 1] if index + 1 < len(plan.scenes) else None
        fader = _SceneFader(
            scene=scene,
            fps=plan.fps,
            shown_before=_list_shown(before, before.frames - 1) if before else {},
            shown_after=_list_shown(after, 0) if after else {},
            ends_in_cross_fade=bool(after and after.fade),
            skips_opening_fade=index == 0 and is_first_frame_dwelt_on,
            ends_film=index + 1 == scenes_in_film,
        )
        scenes.append(fader.add_fades())
    return replace(plan, scenes=tuple(scenes))


def _list_shown(scene: Scene, frame: int) -> _Shown:
    owned: dict[int | None, Sequence[PlannedLabel | Overlay]] = {None: scene.overlays}
    for index, panel in enumerate(scene.panels):
        owned[index] = [*panel.labels, *panel.overlays]
    shown: dict[_Place, dict[object, float]] = defaultdict(dict)
    for owner, items in owned.items():
        for item in items:
            if frame in item.span.frames:
                shown[owner, _slot_of(item)][item.look] = item.dim
    return shown


def _slot_of(item: PlannedLabel | Overlay) -> Slot | None:
    return item.slot if isinstance(item, Overlay) else None


@dataclass(frozen=True)
class _SceneFader:
    """Adds the fades of one scene."""

    scene: Scene
    fps: Fraction
    shown_before: _Shown  # in the frame before the scene
    shown_after: _Shown  # in the frame after it
    ends_in_cross_fade: bool
    # Whether `text_fade` is left out at its start, as its first frame is held or comes round again.
    skips_opening_fade: bool
    ends_film: bool

    def add_fades(self) -> Scene:
        scene = self.scene
        panels = []
        for index, panel in enumerate(scene.panels):
            labels = self._fade_all(panel.labels, index, panel.style)
            overlays = self._fade_all(panel.overlays, index, panel.style)
            panels.append(replace(panel, labels=labels, overlays=overlays))
        overlays = self._fade_all(scene.overlays, None, scene.style)
        return replace(scene, panels=tuple(panels), overlays=overlays)

    def _fade_all(
        self, items: Sequence[_Item], panel_index: int | None, style: Style
    ) -> tuple[_Item, ...]:
        """Return the items with their fades. Those of one slot must come together."""
        faded: list[_Item] = []
        for slot, group in groupby(items, key=_slot_of):
            place = panel_index, slot
            faded += self._join_dimming([self._fade(item, place, style) for item in group], place)
        return tuple(faded)

    def _fade(self, item: _Item, place: _Place, style: Style) -> _Item:
        span = item.span
        seconds = style.text_fade if item.fade is None else item.fade
        fade_in = fade_out = round(seconds * self.fps)
        if span.frames.start == 0:
            is_there_already = item.look in self.shown_before.get(place, {})
            if is_there_already or (self.skips_opening_fade and item.fade is None):
                fade_in = 0
        if span.frames.stop == self.scene.frames:
            stays = item.look in self.shown_after.get(place, {})
            if stays or (self.ends_film and span.is_open_ended):
                fade_out = 0
        # However short its time, it is shown in full for at least one frame.
        longest_fade = max(0, len(span.frames) - 1) // (2 if fade_in and fade_out else 1)
        span = span._replace(
            fade_in=min(fade_in, longest_fade), fade_out=min(fade_out, longest_fade)
        )
        return replace(item, span=span)

    def _join_dimming(self, items: Sequence[_Item], place: _Place) -> tuple[_Item, ...]:
        """Return the items, each knowing how dim the cells are just before it and just after."""
        # `dims[n + 1]` is the strongest `dim` in frame n. The two ends are the frames just before
        # and just after the scene. A cross-fade drops whatever was fading out.
        dims = np.zeros(self.scene.frames + 2)
        if not self.ends_in_cross_fade:
            dims[-1] = max(self.shown_after.get(place, {}).values(), default=0)
        if not self.scene.fade:
            dims[0] = max(self.shown_before.get(place, {}).values(), default=0)
        for item in items:
            during = dims[item.span.frames.start + 1 : item.span.frames.stop + 1]
            np.maximum(during, item.dim, out=during)

        def join(item: _Item) -> _Item:
            frames = item.span.frames
            around = dims[[frames.start, frames.stop + 1]]
            before, after = np.minimum(around / item.dim, 1).tolist()
            return replace(
                item, span=item.span._replace(dimming_before=before, dimming_after=after)
            )

        return tuple(join(item) if item.dim and item.span.frames else item for item in items)
