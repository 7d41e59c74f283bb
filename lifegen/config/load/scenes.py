"""Reads and validates a config's scenes, for `loader.py`.

A config with a `scenes` key is a *film*. Each of its scenes is merged over what it inherits from
the top level, and is one of three kinds: a *card*, which shows only text; a scene that begins a new
colony; or a scene that *carries on* with the colony of the scene before.

A config with no `scenes` key is a *clip*, and its top level becomes its only scene.
"""

from collections.abc import Iterator, Mapping, Sequence
from typing import Any

from lifegen.base import limits
from lifegen.base.errors import InputError, Problem, did_you_mean, error_location, quote_value
from lifegen.config.load.panels import (
    add_panels,
    all_give_cells,
    copy_cells,
    gives_cells,
    list_panel_trees,
    make_builder,
)
from lifegen.config.load.sources import TreeReader
from lifegen.config.loaded import LoadedScene
from lifegen.config.schema import values
from lifegen.config.schema.model import Config
from lifegen.config.schema.pace import USUAL_FPS
from lifegen.config.schema.section import validate_as
from lifegen.config.schema.settings import Scene, Settings, pace_of
from lifegen.config.timing import FilmClock, timing_of
from lifegen.config.yaml.merge import merge_trees
from lifegen.config.yaml.tree import LocatedDict, as_tree, input_error_at, locate

_TOP_LEVEL_ONLY = ("output", "scenes", "scene", "poster")
_INHERITED_BY_EVERY_SCENE = ("style", "layout", "engine", "memory")
# A scene that carries on gets these from the scene before, and not from the top level.
_INHERITED_BY_NEW_COLONY = ("rule", "start", "plot_range", "panels")
_NOT_FOR_CARDS = (
    "colony",
    "boards",
    "add",
    "remove",
    "generations",
    "speed",
    "step",
    "expect",
    *_INHERITED_BY_NEW_COLONY,
)


def read_scenes(
    reader: TreeReader, tree: LocatedDict, top_level: Config | None, label: str
) -> tuple[LoadedScene, ...]:
    """Return the scenes of a config's tree, and add their mistakes to `reader.problems`.

    `top_level` is None if it has mistakes. The scenes are then still read, so that theirs are
    reported too. `label` names the config in messages.
    """
    if tree.has_value("scenes"):
        scenes = list(_FilmReader(reader, tree, top_level, label).read_scenes())
    else:
        scenes = [_read_clip(reader, tree, top_level, label)]
    if top_level:
        fps = top_level.output.fps or USUAL_FPS
        if fault := pace_of(top_level).find_contradiction(fps):
            place = locate(tree, [fault.key])
            reader.problems.append(Problem(f"{fault.key}: {fault.cause}", place))
    reader.problems += _find_timing_problems(scenes, top_level)
    reader.problems += _check_voice_count(scenes)
    return tuple(scene for scene in scenes if scene)


def _read_clip(
    reader: TreeReader, tree: LocatedDict, top_level: Config | None, label: str
) -> LoadedScene | None:
    """Return the only scene of a clip, or None if the top level has mistakes."""
    panel_trees = list_panel_trees(reader, tree)
    if not gives_cells(tree) and not all_give_cells(panel_trees):
        raise InputError(Problem("'colony' is required", locate(tree, [])))
    fields = {}
    builder = None
    if top_level:
        scene_fields = Settings.model_fields.keys() - {"name", "expect"}
        given_fields = top_level.model_fields_set & scene_fields
        fields = {name: getattr(top_level, name) for name in given_fields}
        builder = make_builder(top_level, tree, label)
    scene = LoadedScene(Scene.model_construct(**fields), tree.without("colony"), builder)
    # The panels are read even under a top level with mistakes, so that theirs are reported too.
    scene = add_panels(reader, scene, panel_trees, label)
    return scene if top_level else None


class _FilmReader:
    """Reads a film's scenes in order, and remembers what each hands on to the next."""

    def __init__(
        self, reader: TreeReader, top_tree: LocatedDict, top_level: Config | None, label: str
    ) -> None:
        self._reader = reader
        self._top_tree = top_tree
        self._top_level = top_level
        self._label = label
        self._has_shown_cells = False  # in any scene so far
        self._carried_keys = LocatedDict()  # what the last scene with cells hands on

    def read_scenes(self) -> Iterator[LoadedScene | None]:
        """Yield each scene, or None for one whose mistakes stopped it being read."""
        typed = self._top_tree["scenes"]
        place = locate(self._top_tree, ["scenes"])
        items = list(typed) if values.is_list(typed) else []
        if not 1 <= len(items) <= limits.SCENES:
            wanted = f"a list of 1 to {limits.SCENES:,} scenes, each starting with -"
            raise InputError(Problem(f"scenes: expected {wanted}", place))
        for number, item in enumerate(items, 1):
            scene = None
            # Scenes that came from Python have no line, so messages give their number.
            file = place.file if place.line else f"scene {number}"
            with self._reader.collect_problems(), error_location(file, place.line):
                scene = self._read_scene(self._read_own_tree(item))
            yield scene

    def _read_own_tree(self, item: Any) -> LocatedDict:
        """Return a scene's keys after its `extends`. Report and drop any that are for the film."""
        if not isinstance(item, Mapping):
            raise values.wrong_value_error(item, "a scene, such as {colony: glider, duration: 4}")
        own_tree = as_tree(item)
        for name in _TOP_LEVEL_ONLY:
            if name in own_tree:
                message = f"`{name}` is for the whole film, so it belongs at the top level"
                self._reader.problems.append(Problem(message, own_tree.key_places[name]))
        extended = self._reader.apply_extends(own_tree.without(*_TOP_LEVEL_ONLY))
        if extended.has_value("scenes"):
            raise InputError(Problem("a scene cannot extend a film", locate(own_tree, ["extends"])))
        return extended.without(*_TOP_LEVEL_ONLY)

    def _read_scene(self, own_tree: LocatedDict) -> LoadedScene:
        """Merge a scene's own keys over those that it inherits, and validate it and its panels."""
        is_card = own_tree.has_value("card")
        has_colony = gives_cells(own_tree)
        carries_on = not is_card and not has_colony and self._has_shown_cells
        begins_colony = not is_card and not carries_on
        if not is_card:
            self._has_shown_cells = True

        tree = self._inherit_keys(own_tree, begins_colony=begins_colony, carries_on=carries_on)
        panel_trees = list_panel_trees(self._reader, tree)
        if is_card:
            self._check_card(own_tree)
        else:
            self._save_carried_keys(tree, panel_trees)
        needs_top_colony = begins_colony and not has_colony
        if needs_top_colony:
            self._check_colony_is_given(own_tree, panel_trees)

        keys: Scene = validate_as(Scene, self._reader.apply_theme(tree), self._reader.context)
        if needs_top_colony and self._top_level:
            keys = copy_cells(self._top_level, keys)
        builder = make_builder(keys, tree, self._label) if begins_colony else None
        return add_panels(self._reader, LoadedScene(keys, tree, builder), panel_trees, self._label)

    def _inherit_keys(
        self, own_tree: LocatedDict, begins_colony: bool, carries_on: bool
    ) -> LocatedDict:
        """Return a scene's own keys, merged over those of the top level and the scene before."""
        names = list(_INHERITED_BY_EVERY_SCENE)
        if begins_colony:
            names += _INHERITED_BY_NEW_COLONY
        if own_tree.has_value("colony"):
            names.append("colony")  # so that `colony: {rotate: 90}` can change the top level's
        inherited = self._top_tree.only(*names)
        if carries_on:
            inherited = merge_trees(inherited, self._carried_keys)
        if "panels" in own_tree:
            inherited = inherited.without("panels")
        inherited.place = own_tree.place
        return merge_trees(inherited, own_tree)

    def _save_carried_keys(self, tree: LocatedDict, panel_trees: Sequence[LocatedDict]) -> None:
        """Keep a scene's layout, and its panels' styles and names, for a scene that carries on."""
        self._carried_keys = tree.only("layout")
        if panel_trees:
            self._carried_keys.put("panels", [panel.only("style", "name") for panel in panel_trees])

    def _check_card(self, own_tree: LocatedDict) -> None:
        for name in _NOT_FOR_CARDS:
            if own_tree.has_value(name):
                message = f"a card shows no cells, so it takes no `{name}`; begin another scene"
                self._reader.problems.append(Problem(message, own_tree.key_places[name]))

    def _check_colony_is_given(
        self, own_tree: LocatedDict, panel_trees: Sequence[LocatedDict]
    ) -> None:
        """Report a first scene without a `colony`, unless its panels or the top level give one."""
        if not (all_give_cells(panel_trees) or gives_cells(self._top_tree)):
            cause = "there is no colony to carry on; give one here or at the top level"
            self._reader.problems.append(Problem(cause, own_tree.place))


def _find_timing_problems(
    scenes: Sequence[LoadedScene | None], top_level: Config | None
) -> list[Problem]:
    """Return the mistakes in timing that show without running anything."""
    given_fps = top_level.output.fps if top_level else None
    clock = FilmClock(given_fps or USUAL_FPS)
    for scene in scenes:
        if not scene:
            clock.forget_speed()
            continue
        timing = timing_of(scene, top_level)
        pace = clock.pace_for(timing)
        if fault := pace.find_fault(clock.fps):
            clock.problems.append(timing.problem(fault.key, fault.cause))
        elif frames := pace.frames(clock.fps):
            clock.add_frames(timing, frames)
        if clock.is_past_limit:
            break
        if not scene.is_card:
            clock.end_at_speed(timing, pace.final_speed(clock.fps))
    return clock.problems


def _check_voice_count(scenes: Sequence[LoadedScene | None]) -> list[Problem]:
    """Return a problem that points at the first voice beyond the limit, if there is one."""
    spoken = [scene for scene in scenes if scene and scene.keys.voice]
    if len(spoken) <= limits.VOICES:
        return []
    cause = f"voice: there are {len(spoken):,} in the film, and the limit is {limits.VOICES:,}"
    return [Problem(cause, locate(spoken[limits.VOICES].tree, ["voice"]))]


def find_selected_scene(scenes: Sequence[LoadedScene], tree: LocatedDict) -> int | None:
    """Return the number, from 1, of the scene that the `scene` key picks by number or by name."""
    if not tree.has_value("scene"):
        return None
    wanted = values.parse_text(tree["scene"])
    typed_number = values.as_number(wanted)
    if typed_number is not None and typed_number in range(1, len(scenes) + 1):
        return int(typed_number)
    names = [(scene.keys.name or "").casefold() for scene in scenes]
    matches = [number for number, name in enumerate(names, 1) if name == wanted.casefold()]
    if len(matches) == 1:
        return matches[0]
    if matches:
        first, second = matches[:2]
        cause = f"scenes {first} and {second} are both called {quote_value(wanted)}; give a number"
    else:
        hint = did_you_mean(wanted, filter(None, names), f"they are numbered 1 to {len(scenes)}")
        cause = f"there is no scene {quote_value(wanted)}{hint}"
    raise input_error_at(tree["scene"], cause)
