"""Reading a config's scenes, each laid over the top level, and checking them together."""

from collections.abc import Iterator, Mapping, Sequence
from typing import Any

from lifegen.base import limits
from lifegen.base.errors import InputError, Problem, did_you_mean, error_location, quoted
from lifegen.config.load.panels import have_colonies, make_builder, typed_panels, with_panels
from lifegen.config.load.sources import TreeReader
from lifegen.config.loaded import LoadedScene
from lifegen.config.schema import values
from lifegen.config.schema.model import Config
from lifegen.config.schema.pace import USUAL_FPS
from lifegen.config.schema.section import validate_as
from lifegen.config.schema.settings import Scene, Settings, pace_of
from lifegen.config.timing import FilmClock, timing_of
from lifegen.config.yaml.tree import LocatedDict, from_python, input_error_at, locate, merge_trees

_OF_THE_WHOLE = ("output", "scenes", "scene", "poster")
_FOR_EVERY_SCENE = ("style", "layout", "engine", "memory")
_FOR_A_NEW_COLONY = ("rule", "start", "plot_range", "panels")  # One that carries on has its own.
_FOR_CELLS = ("colony", "add", "generations", "speed", "step", "expect", *_FOR_A_NEW_COLONY)


def read_scenes(
    reader: TreeReader, tree: LocatedDict, top: Config | None, label: str
) -> tuple[LoadedScene, ...]:
    """`top` is None if it has mistakes. The scenes are then still read, for theirs."""
    if tree.get("scenes") is None:
        scenes = [_whole_clip(reader, top, tree, label)]
    else:
        scenes = list(_Film(reader, tree, top, label).scenes())
    if top and (contradiction := pace_of(top).contradiction(top.output.fps or USUAL_FPS)):
        name, cause = contradiction
        reader.problems.append(Problem(f"{name}: {cause}", locate(tree, [name])))
    reader.problems += _find_timing_problems(scenes, top)
    return tuple(filter(None, scenes))


def _whole_clip(
    reader: TreeReader, top: Config | None, tree: LocatedDict, label: str
) -> LoadedScene | None:
    panels = typed_panels(reader, tree)
    if tree.get("colony") is None and not have_colonies(panels):
        raise InputError(Problem("'colony' is required", locate(tree, [])))
    given = top.model_fields_set & Settings.model_fields.keys() - {"name", "expect"} if top else ()
    keys = Scene.model_construct(**{name: getattr(top, name) for name in given})
    builder = make_builder(top, tree, label) if top else None
    scene = with_panels(reader, LoadedScene(keys, tree.without("colony"), builder), panels, label)
    return scene if top else None


class _Film:
    def __init__(
        self, reader: TreeReader, tree: LocatedDict, top: Config | None, label: str
    ) -> None:
        self._reader = reader
        self._tree = tree
        self._top = top
        self._label = label
        self._has_begun = False  # whether any scene so far had cells
        self._carried = LocatedDict()  # the last such scene's panels, as far as they carry on

    def scenes(self) -> Iterator[LoadedScene | None]:
        """None for one that has mistakes."""
        typed = self._tree["scenes"]
        place = locate(self._tree, ["scenes"])
        items = list(typed) if values.is_list(typed) else []
        if not 1 <= len(items) <= limits.SCENES:
            wanted = f"a list of 1 to {limits.SCENES:,} scenes, each starting with -"
            raise InputError(Problem(f"scenes: expected {wanted}", place))
        for number, item in enumerate(items, 1):
            scene = None
            where = (place.file, place.line) if place.line else (f"scene {number}", 0)
            with self._reader.collecting(), error_location(*where):
                scene = self._scene(self._own_keys(item))
            yield scene

    def _own_keys(self, item: Any) -> LocatedDict:
        if not isinstance(item, Mapping):
            raise values.unexpected(item, "a scene, such as {colony: glider, duration: 4}")
        own = from_python(item)
        for name in filter(own.__contains__, _OF_THE_WHOLE):
            message = f"`{name}` is for the whole film, so it belongs at the top level"
            self._reader.problems.append(Problem(message, own.key_places[name]))
        extended = self._reader.extended(own.without(*_OF_THE_WHOLE))
        if extended.get("scenes") is not None:
            raise InputError(Problem("a scene cannot extend a film", locate(own, ["extends"])))
        return extended.without(*_OF_THE_WHOLE)

    def _scene(self, own: LocatedDict) -> LoadedScene:
        is_card = own.get("card") is not None
        has_colony = own.get("colony") is not None
        is_new = not is_card and (has_colony or not self._has_begun)
        self._has_begun = self._has_begun or not is_card
        tree = self._laid_over(own, is_new, carries_on=not (is_new or is_card))
        panels = typed_panels(self._reader, tree)
        if is_card:
            self._check_card(own)
        else:
            self._carry(tree, panels)
        has_cells = has_colony or have_colonies(panels) or self._tree.get("colony") is not None
        if is_new and not has_cells:
            cause = "there is no colony to carry on; give one here or at the top level"
            self._reader.problems.append(Problem(cause, own.place))
        keys: Scene = validate_as(Scene, self._reader.with_theme(tree), self._reader.findings)
        if is_new and not has_colony and self._top:
            keys = keys.model_copy(update={"parts": self._top.parts})
        builder = make_builder(keys, tree, self._label) if is_new else None
        return with_panels(self._reader, LoadedScene(keys, tree, builder), panels, self._label)

    def _laid_over(self, own: LocatedDict, is_new: bool, carries_on: bool) -> LocatedDict:
        inherited = [*_FOR_EVERY_SCENE, *(_FOR_A_NEW_COLONY if is_new else ())]
        under = self._tree.only(*inherited, *([] if own.get("colony") is None else ["colony"]))
        if carries_on:
            under = merge_trees(under, self._carried)
        under.place = own.place
        return merge_trees(under.without("panels") if "panels" in own else under, own)

    def _carry(self, tree: LocatedDict, panels: Sequence[LocatedDict]) -> None:
        self._carried = tree.only("layout")
        if panels:
            self._carried.put("panels", [panel.only("style", "name") for panel in panels])

    def _check_card(self, own: LocatedDict) -> None:
        for name in _FOR_CELLS:
            if own.get(name) is not None:
                message = f"a card shows no cells, so it takes no `{name}`; begin another scene"
                self._reader.problems.append(Problem(message, own.key_places[name]))


def _find_timing_problems(
    scenes: Sequence[LoadedScene | None], top: Config | None
) -> list[Problem]:
    """Return the mistakes in timing that show without running anything."""
    clock = FilmClock((top.output.fps if top else None) or USUAL_FPS)
    for scene in scenes:
        if not scene:
            clock.forget_speed()
            continue
        timing = timing_of(scene, top)
        pace = clock.pace_for(timing)
        if fault := pace.fault(clock.fps):
            clock.problems.append(timing.problem(*fault))
        elif frames := pace.frames(clock.fps):
            clock.add_frames(timing, frames)
        if clock.is_past_limit:
            break
        if not scene.is_card:
            clock.end_at_speed(timing, pace.final_speed(clock.fps))
    return clock.problems


def number_of(scenes: Sequence[LoadedScene], tree: LocatedDict) -> int | None:
    """The scene that `scene` picks, counting from 1."""
    if tree.get("scene") is None:
        return None
    wanted = values.text(tree["scene"])
    if values.exact(wanted) in range(1, len(scenes) + 1):
        return int(values.exact(wanted) or 0)
    names = [(scene.keys.name or "").casefold() for scene in scenes]
    numbers = [number for number, name in enumerate(names, 1) if name == wanted.casefold()]
    if len(numbers) == 1:
        return numbers[0]
    hint = did_you_mean(wanted, filter(None, names), f"they are numbered 1 to {len(scenes)}")
    cause = f"there is no scene {quoted(wanted)}{hint}"
    if numbers:
        cause = (
            f"scenes {numbers[0]} and {numbers[1]} are both called {quoted(wanted)}; give a number"
        )
    raise input_error_at(tree["scene"], cause)
