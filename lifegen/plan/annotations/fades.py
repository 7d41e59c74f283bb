"""Gives a plan's labels, titles, captions and cards their fades.

`plan/planner.py` calls `add_fades` once the scenes are planned, since a fade at either end of a
scene depends on its neighbour. What looks the same on both sides of a cut does not fade there.
"""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from fractions import Fraction
from typing import TypeVar

from lifegen.config.schema.style import Style
from lifegen.plan.annotations.model import PlannedLabel, PlannedText
from lifegen.plan.model import Plan, Scene

_Item = TypeVar("_Item", PlannedLabel, PlannedText)
# Where in a scene some annotations are: a field of `Scene` or `Panel`, and the panel's index.
_Slot = tuple[str, int]
_Looks = set[tuple[_Slot, object]]

_HEADINGS: _Slot = ("headings", 0)
_PANEL_FIELDS = ("labels", "titles", "captions")


def add_fades(plan: Plan, scenes_in_film: int) -> Plan:
    """Return the plan with its fades. It may have fewer scenes than the whole film has."""
    scenes = []
    for index, scene in enumerate(plan.scenes):
        before = plan.scenes[index - 1] if index else None
        after = plan.scenes[index + 1] if index + 1 < len(plan.scenes) else None
        fader = _SceneFader(
            scene=scene,
            fps=plan.fps,
            shown_before=_list_looks(before, before.frames - 1) if before else set(),
            shown_after=_list_looks(after, 0) if after else set(),
            opens_whole=index == 0 and (plan.is_loop or plan.hold[0] > 0 or plan.frames == 1),
            ends_film=index + 1 == scenes_in_film,
        )
        scenes.append(fader.add_fades())
    return replace(plan, scenes=tuple(scenes))


def _list_looks(scene: Scene, frame: int) -> _Looks:
    """Return what a frame shows: the slot and the look of each annotation."""
    slots: dict[_Slot, Sequence[PlannedLabel | PlannedText]] = {_HEADINGS: scene.headings}
    for index, panel in enumerate(scene.panels):
        slots |= {(field, index): getattr(panel, field) for field in _PANEL_FIELDS}
    return {
        (slot, item.look)
        for slot, items in slots.items()
        for item in items
        if frame in item.span.frames
    }


@dataclass(frozen=True)
class _SceneFader:
    """Adds the fades of one scene."""

    scene: Scene
    fps: Fraction
    shown_before: _Looks  # in the frame before the scene
    shown_after: _Looks
    # Whether its first frame is held or comes round again, so the style's fade-in would be a flaw.
    opens_whole: bool
    ends_film: bool

    def add_fades(self) -> Scene:
        scene = self.scene
        panels = []
        for index, panel in enumerate(scene.panels):
            changes = {
                field: self._fade_all(getattr(panel, field), (field, index), panel.style)
                for field in _PANEL_FIELDS
            }
            panels.append(replace(panel, **changes))  # type: ignore[arg-type]
        headings = self._fade_all(scene.headings, _HEADINGS, scene.style)
        return replace(scene, panels=tuple(panels), headings=headings)

    def _fade_all(self, items: Sequence[_Item], slot: _Slot, style: Style) -> tuple[_Item, ...]:
        return tuple(self._fade(item, slot, style) for item in items)

    def _fade(self, item: _Item, slot: _Slot, style: Style) -> _Item:
        span = item.span
        seconds = style.text_fade if item.fade is None else item.fade
        fade_in = fade_out = round(seconds * self.fps)
        if span.frames.start == 0:
            is_there_already = (slot, item.look) in self.shown_before
            if is_there_already or (self.opens_whole and item.fade is None):
                fade_in = 0
        if span.frames.stop == self.scene.frames:
            stays = (slot, item.look) in self.shown_after
            if stays or (self.ends_film and span.is_open_ended):
                fade_out = 0
        # However short its time, it is whole for at least one frame.
        most = max(0, len(span.frames) - 1) // (2 if fade_in and fade_out else 1)
        faded = span._replace(fade_in=min(fade_in, most), fade_out=min(fade_out, most))
        return replace(item, span=faded)
