"""Cuts a plan into segments, which are the stretches of a video that are encoded one by one.

Each segment has an *excerpt*: a small plan of its own, from which its frames can be drawn. An
excerpt holds nothing of the rest of the film, not even its own place in it. So an edit to one scene
leaves the excerpts of the others as they were, unless it changes what they look like.
"""

from collections.abc import Iterable, Iterator
from dataclasses import replace
from itertools import pairwise
from typing import TypeVar

from lifegen.base.units import divide_rounding_up
from lifegen.config.schema.style import Style
from lifegen.plan.annotations.model import Overlay, PlannedLabel, Slot
from lifegen.plan.model import Panel, Plan, Scene
from lifegen.plan.timing.timeline import NO_HOLD

_Item = TypeVar("_Item", PlannedLabel, Overlay)

# A segment begins with a keyframe, which is large. x264 makes one this often in any case.
_FRAMES_BETWEEN_KEYFRAMES = 250
# A picture with fewer pixels than 1080p is quicker to draw, so it gets longer segments.
_USUAL_PIXELS = 1920 * 1080
_MOST_KEYFRAMES = 4
# A shorter segment is not worth its keyframe. One of a frame or two could not even be joined, as
# it has no B-frames, and so its timestamps lack the delay that those of the others have.
_FEWEST_FRAMES = 24


def cut_into_segments(plan: Plan) -> list[range]:
    """Return the frames of each segment. One begins with each scene, unless that is very short."""
    starts = [0]
    for cut in _propose_cuts(plan):
        if starts[-1] + _FEWEST_FRAMES <= cut <= plan.frames - _FEWEST_FRAMES:
            starts.append(cut)
    return list(map(range, starts, [*starts[1:], plan.frames]))


def _propose_cuts(plan: Plan) -> Iterator[int]:
    """Yield each scene's first frame, and in a long scene further frames, counted from that one."""
    keyframes = min(max(1, _USUAL_PIXELS // (plan.width * plan.height)), _MOST_KEYFRAMES)
    played = plan.played
    edges = [divide_rounding_up(start - played.start, played.step) for start in plan.starts]
    for first, stop in pairwise(edges):
        # A scene keeps a short tail, which would otherwise be tied to the scene after it.
        last = max(first, stop - _FEWEST_FRAMES)
        yield from range(first, last + 1, keyframes * _FRAMES_BETWEEN_KEYFRAMES)


def make_excerpt(plan: Plan, frames: range) -> Plan:
    """Return a plan that plays just these frames, and holds only what decides their pixels."""
    first_index, first = plan.locate(frames[0])
    last_index, last = plan.locate(frames[-1])
    scenes = []
    for index in range(first_index, last_index + 1):
        scene = plan.scenes[index]
        stop = last + 1 if index == last_index else scene.frames
        scenes.append(_trim_scene(scene, range(first if index == first_index else 0, stop)))
    if scenes[0].fade and first_index:  # It fades from the last frame of the scene before.
        before = plan.scenes[first_index - 1]
        scenes.insert(0, _trim_scene(before, range(before.frames)[-1:], is_ending=True))
        first += before.frames
    step = plan.played.step
    return Plan(
        width=plan.width,
        height=plan.height,
        fps=plan.fps,
        hold=NO_HOLD,
        is_loop=False,
        scenes=tuple(scenes),
        played=range(first, first + step * len(frames), step),
        dpi=plan.dpi,
        is_self_paced=False,
    )


def _trim_scene(scene: Scene, frames: range, is_ending: bool = False) -> Scene:
    """Return a scene without the words, the labels and the fade that these of its frames lack.

    With `is_ending`, they are just its last frame, as the next scene fades from it.
    """

    def keep_needed(items: Iterable[_Item]) -> tuple[_Item, ...]:
        return tuple(item for item in items if _is_needed(item, frames, is_ending))

    panels = (
        replace(panel, labels=keep_needed(panel.labels), overlays=keep_needed(panel.overlays))
        for panel in scene.panels
    )
    return replace(
        scene,
        name=None,
        style=_without_words(scene.style),
        panels=tuple(_trim_panel(panel, frames) for panel in panels),
        overlays=keep_needed(scene.overlays),
        fade=scene.fade if frames.start < scene.fade and not is_ending else 0,
    )


def _is_needed(item: PlannedLabel | Overlay, frames: range, is_ending: bool) -> bool:
    """Return whether an item decides any pixel. In an ending, what fades out is not drawn."""
    if isinstance(item, Overlay) and item.slot in (Slot.COLUMN_TITLE, Slot.ROW_TITLE):
        return True  # They share a size, so even one that is not drawn may shrink the others.
    shown = item.span.frames
    is_due = max(shown.start, frames.start) < min(shown.stop, frames.stop)
    return is_due and (not is_ending or item.span.opacity_at(frames[-1]) == 1)


def _trim_panel(panel: Panel, frames: range) -> Panel:
    return replace(
        panel,
        name=panel.name if panel.shows_name else "",
        style=_without_words(panel.style),
        camera=panel.camera.during(frames),
        poster=0,
    )


def _without_words(style: Style) -> Style:
    """Return a style without the keys that the planner has turned into overlays and labels."""
    return style.model_copy(update={"title": None, "caption": None, "labels": ()})


def add_checkpoints(excerpt: Plan) -> Plan:
    """Run an excerpt's colonies to where it begins, so that another process need not."""
    scenes = []
    for scene, start in zip(excerpt.scenes, excerpt.starts, strict=False):
        frame = min(max(0, excerpt.played.start - start), scene.frames - 1)
        panels = []
        for panel in scene.panels:
            generation = max(0, panel.timeline.generation(frame) - panel.style.lookback)
            source = panel.source.with_checkpoint(generation, panel.style.history)
            panels.append(replace(panel, source=source))
        scenes.append(replace(scene, panels=tuple(panels)))
    return replace(excerpt, scenes=tuple(scenes))
