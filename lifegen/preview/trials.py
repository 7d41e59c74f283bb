"""Finds the YAML that adds a tried part to a config, and the film that it then gives.

Where a part may be written depends on much of a config. So each likely change is made to the
config's text, which is then loaded and planned. The first whose film has the part, in the right
panel and at the right generation, is the one that the author is offered.
"""

from collections.abc import Iterator, Mapping
from dataclasses import replace
from typing import Any, NamedTuple

from lifegen.base.errors import InputError
from lifegen.config.load.panels import list_panel_trees
from lifegen.config.load.sources import TreeReader, parse_snippet
from lifegen.config.tree import as_tree
from lifegen.config.yaml_text import dump_yaml
from lifegen.plan.model import Panel, Plan
from lifegen.plan.sources.life import LifeSource
from lifegen.preview.editing import find_edit, rewrite
from lifegen.preview.parts import TrialPart
from lifegen.preview.session import Version

Settings = Mapping[str, Any]  # of a config or a scene, as they are typed

_KEYS_NOT_CARRIED_ON = ("style", "engine", "memory")


class Trial(NamedTuple):
    """Holds the YAML that adds a part, and the panels in which the part is then seen."""

    yaml: str
    advice: str  # where to paste it
    panels: list[Panel]  # the one that it joins, and each that carries on from that in turn


class _Change(NamedTuple):
    """Holds a config's settings with the part added, and the index of the scene that it joins."""

    settings: Settings
    scene: int
    remark: str = ""  # on what else it does


def run_trial(part: TrialPart, version: Version) -> Trial:
    """Return a part's trial, or raise an InputError that says why no YAML can add it."""
    source = version.text
    typed = parse_snippet(source)
    tree = TreeReader().apply_extends(typed)
    causes = []
    for settings, scene, remark in _propose_changes(part, version.plan, tree):
        changed = {key: value for key, value in settings.items() if value != tree.get(key)}
        # Writing all of it again loses the comments, but survives the loss of an anchor.
        for text in (rewrite(source.text, tree, settings), dump_yaml({**typed, **changed})):
            try:
                plan = version.plan_film(replace(source, text=text))
            except InputError as error:
                causes.append(error.problems[0].message)
                continue
            if _has_joined(part, version.plan, plan, scene):
                panels = list(_follow_panel(plan, scene, part.plot.index))
                yaml, advice = _advise(version, text)
                return Trial(yaml, f"{advice} {remark}".rstrip(), panels)
            break
    cause = causes[0] if causes else "it would change other cells too, or `--set` would undo it"
    raise InputError(f"no YAML can add the part here: {cause}")


def find_safe_places(part: TrialPart, version: Version) -> list[TrialPart]:
    """Return the part at nearby places where it is hit and survives, in the film as a whole."""
    places = part.search_nearby()
    panels = _follow_panel(version.plan, part.plot.scene, part.plot.index)
    if all(panel.source.seed.generation <= part.generation for panel in panels):
        return places
    # The search leaves out what later scenes do to the colony, so each place needs a whole trial.
    fates = (place.describe_fate(run_trial(place, version).panels) for place in places)
    return [
        place for place, (verdict, _) in zip(places, fates, strict=True) if verdict == "survives"
    ]


def _advise(version: Version, text: str) -> tuple[str, str]:
    """Return what to paste so that the config has this text, and a sentence on where."""
    file = version.text.file
    if not version.config.origin.is_file:
        return text.rstrip("\n"), "Save this as a config in the current folder."
    lines, pasted = find_edit(version.text.text, text)
    if not lines:
        return pasted, f"Insert this after line {lines.start - 1} of {file}."
    which = f"lines {lines.start} to {lines[-1]}" if len(lines) > 1 else f"line {lines.start}"
    return pasted, f"Replace {which} of {file} with this."


def _propose_changes(part: TrialPart, plan: Plan, tree: Settings) -> Iterator[_Change]:
    """Yield the ways in which the part might be added, the smallest change first."""
    if part.is_beside_other_panels:
        yield from _add_to_one_panel(part, plan, tree)
        return
    if not tree.get("scenes") and part.generation == 0:
        for colony in _join_parts(tree.get("colony"), part):
            yield _Change({**tree, "colony": colony}, 0)
    yield from _add_in_a_scene(part, plan, tree)


def _add_in_a_scene(part: TrialPart, plan: Plan, tree: Settings) -> Iterator[_Change]:
    """Yield changes that give the part to the `add` of its scene, or of a new one."""
    index = part.plot.scene
    timeline = part.plot.panel.timeline
    is_clip = not tree.get("scenes")
    scenes: list[Settings] = list(tree.get("scenes") or [{}])
    scene = dict(scenes[index])
    if timeline.start and _find_first_scene(part, plan) == index:
        scene["start"] = str(timeline.start)  # An automatic one may not be chosen again.

    def replace_scene(*replacements: Settings, remark: str = "") -> _Change:
        settings = {**tree, "scenes": [*scenes[:index], *replacements, *scenes[index + 1 :]]}
        remark = "It makes the clip a film." if is_clip else remark
        return _Change(settings, index + len(replacements) - 1, remark)

    if part.generation == timeline.start:
        for added in _join_parts(scene.get("add"), part):
            yield replace_scene(scene | {"add": added})
        return
    first_speed, second_speed = _split_speed(part)
    rest = {"add": [part.keys], "speed": second_speed}
    # A clip with no length of its own may go on for as long as suits what the part does.
    if not is_clip or tree.get("generations") or tree.get("duration"):
        rest["generations"] = str(max(1, timeline.end - part.generation))
    rest |= {key: scene[key] for key in _KEYS_NOT_CARRIED_ON if key in scene}
    # Cutting a scene in two would put its words out of step, so such a scene is left whole.
    if not (scene.get("voice") or scene.get("says") or _has_times(scene.get("style"))):
        first = {key: value for key, value in scene.items() if key not in ("duration", "step")}
        first |= {"generations": str(part.generation - timeline.start), "speed": first_speed}
        yield replace_scene(first, rest, remark=f"It cuts scene {index + 1} in two.")
    remark = f"Scene {index + 1} stays whole, and the next goes back to where the part joins."
    yield replace_scene(scene, {"start": str(part.generation)} | rest, remark=remark)


def _add_to_one_panel(part: TrialPart, plan: Plan, tree: Settings) -> Iterator[_Change]:
    """Yield changes that give a panel its own `colony`, as a scene's `add` is for every panel."""
    index = _find_first_scene(part, plan)
    scenes: list[Settings] = list(tree.get("scenes") or [])
    scene = scenes[index] if scenes else tree
    owner = scene if "panels" in scene else tree
    panels: list[Settings] = list(list_panel_trees(TreeReader(), as_tree(owner), as_tree(tree)))
    if len(panels) != part.plot.panel_count:
        raise InputError("no YAML can add a part to only one of the panels that share a colony")
    panel = panels[part.plot.index]
    typed = panel.get("colony") or scene.get("colony") or tree.get("colony")
    for colony in _join_parts(typed, part):
        changed = {
            **scene,
            "panels": _with_item(panels, part.plot.index, {**panel, "colony": colony}),
        }
        yield _Change(
            {**tree, "scenes": _with_item(scenes, index, changed)} if scenes else changed, index
        )


def _with_item(items: list[Settings], index: int, item: Settings) -> list[Settings]:
    return [*items[:index], item, *items[index + 1 :]]


def _join_parts(typed: Any, part: TrialPart) -> list[list[Any]]:
    """Return what a `colony` or an `add` may become with one more part, the likeliest first."""
    if not isinstance(typed, list):
        return [[typed, part.keys] if typed else [part.keys]]
    as_parts, as_cells = [*typed, part.keys], [{"cells": typed}, part.keys]
    return [as_cells, as_parts] if typed and isinstance(typed[0], list) else [as_parts, as_cells]


def _split_speed(part: TrialPart) -> tuple[Any, Any]:
    """Return the scene's `speed` before and after the part joins, as it would be typed."""
    timeline = part.plot.panel.timeline
    first, middle, last = (
        f"{float(timeline.step_at(frame) * timeline.fps):.6g}"
        for frame in (0, part.plot.frame, timeline.frames)
    )
    return ([first, middle], [middle, last]) if timeline.growth else (first, last)


def _has_times(style: Any) -> bool:
    """Return whether a style has a label, a title or a caption that comes or goes."""
    if isinstance(style, Mapping):
        return "from" in style or "to" in style or any(map(_has_times, style.values()))
    return isinstance(style, list) and any(map(_has_times, style))


def _carries_on(later: Panel, earlier: Panel) -> bool:
    """Return whether two panels show one colony, as against two that merely look alike."""
    if not (isinstance(later.source, LifeSource) and isinstance(earlier.source, LifeSource)):
        return False
    return later.source.simulation.eras[0] is earlier.source.simulation.eras[0]


def _find_first_scene(part: TrialPart, plan: Plan) -> int:
    """Return the index of the scene that began the colony which a part is to join."""
    return next(
        index
        for index, scene in enumerate(plan.scenes)
        if any(_carries_on(part.plot.panel, panel) for panel in scene.panels)
    )


def _has_joined(part: TrialPart, before: Plan, after: Plan, scene: int) -> bool:
    """Return whether a scene of a changed plan gains the part at its generation, and no more."""
    old_panels = before.scenes[min(scene, part.plot.scene)].panels
    new_panels = after.scenes[scene].panels if scene < len(after.scenes) else ()
    if len(new_panels) != len(old_panels):
        return False
    joined = new_panels[part.plot.index]
    if joined.source.seed.generation != part.generation and part.generation:
        return False
    return all(
        part.is_only_difference(old, new, is_added=new is joined)
        for old, new in zip(old_panels, new_panels, strict=True)
    )


def _follow_panel(plan: Plan, scene: int, index: int) -> Iterator[Panel]:
    """Yield a panel and those that carry on from it, until the film goes back or leaves it."""
    panel = plan.scenes[scene].panels[index]
    yield panel
    for later_scene in plan.scenes[scene + 1 :]:
        if later_scene.card:
            continue
        later = next((each for each in later_scene.panels if _carries_on(each, panel)), None)
        if not later or later.timeline.start < panel.timeline.last:
            return
        yield (panel := later)
