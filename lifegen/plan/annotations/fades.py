"""Gives a plan's labels and overlays their fades.

That needs all the scenes, since a fade at either end of a scene depends on its neighbour. What the
frames on both sides of a join show alike does not fade.
"""

from collections import defaultdict
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, replace
from fractions import Fraction
from itertools import groupby
from typing import TypeVar

import numpy as np

from lifegen.config.schema.style import Style
from lifegen.plan.annotations.model import Overlay, PlannedLabel, Slot
from lifegen.plan.model import Plan, Scene

_Item = TypeVar("_Item", PlannedLabel, Overlay)
# Says where in a scene an annotation is: the index of its panel, or None outside the panels, and
# its slot, or None for a label.
_Place = tuple[int | None, Slot | None]
# Holds what one frame shows. In each place, it maps each annotation's `look` to its `dim`.
_Shown = Mapping[_Place, Mapping[object, float]]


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
