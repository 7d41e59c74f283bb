"""Reading the panels of a scene, each laid over it."""

from collections.abc import Iterator, Mapping, Sequence
from itertools import islice
from typing import Any

from lifegen.base import limits
from lifegen.base.errors import InputError, Problem, error_location
from lifegen.config.assets.builder import ColonyBuilder, choose_rule
from lifegen.config.load.sources import TreeReader
from lifegen.config.loaded import LoadedPanel, LoadedScene
from lifegen.config.schema import values
from lifegen.config.schema.model import Config
from lifegen.config.schema.pace import Pace
from lifegen.config.schema.section import validate_as
from lifegen.config.schema.settings import Scene, Settings
from lifegen.config.yaml.tree import (
    LocatedDict,
    from_python,
    input_error_at,
    locate,
    merge_trees,
    nest_value,
)

_OWN = ("colony", "rule", "start", "plot_range", "style", "name", "expect", "extends")
_INHERITED = ("rule", "start", "plot_range", "style", "engine", "memory", "move", *Pace._fields)


def make_builder(settings: Settings, tree: LocatedDict, label: str) -> ColonyBuilder:
    place = locate(tree, ["colony"])
    with error_location(place.file, place.line):
        rule = choose_rule(settings.parts, settings.rule)
    return ColonyBuilder(settings.parts, rule, settings.memory, label)


def typed_panels(reader: TreeReader, tree: LocatedDict) -> list[LocatedDict]:
    """Each panel's own keys."""
    if (typed := tree.get("panels")) is None:
        return []
    place = locate(tree, ["panels"])
    with error_location(place.file, place.line):
        items = _spelled_out(from_python(typed)) if isinstance(typed, Mapping) else typed
        if not values.is_list(items) or not 1 <= len(items := list(items)) <= limits.PANELS:
            wanted = f"a list of 1 to {limits.PANELS} panels, or lists such as {{start: [0, 1]}}"
            raise InputError(f"panels: expected {wanted}")
        return [_own_keys(reader, item) for item in items]


def have_colonies(typed: Sequence[LocatedDict]) -> bool:
    return bool(typed) and all(panel.get("colony") is not None for panel in typed)


def _spelled_out(lists: LocatedDict) -> list[LocatedDict]:
    """`{start: [0, 1]}` as `[{start: 0}, {start: 1}]`. What is not a list holds for all."""
    columns = list(_columns(lists))
    lengths = sorted({len(items) for _, items in columns if isinstance(items, list)})
    if len(lengths) > 1:
        counts = " and ".join(map(str, lengths))
        raise input_error_at(lists, f"panels: the lists must be of one length, not {counts}")
    panels = []
    for number in range(sum(lengths)):
        panel = LocatedDict(lists.place)
        for path, items in columns:
            value = items[number] if isinstance(items, list) else items
            value = from_python(value) if isinstance(value, Mapping) else value
            panel = merge_trees(panel, nest_value(path, value, locate(lists, path, at_key=True)))
        panels.append(panel)
    return panels


def _columns(lists: LocatedDict, *path: str) -> Iterator[tuple[Sequence[str], Any]]:
    for name, value in lists.items():
        if name == "style" and isinstance(value, LocatedDict):
            yield from _columns(value, *path, name)
        elif isinstance(value, list | tuple | range):
            yield (*path, name), list(islice(value, limits.PANELS + 1))
        else:
            yield (*path, name), value


def _own_keys(reader: TreeReader, item: Any) -> LocatedDict:
    if not isinstance(item, Mapping):
        raise values.unexpected(item, "a panel, such as {start: 4}")
    own = from_python(item)
    shared = (Scene.key_names().keys() | Config.key_names()) - set(_OWN)
    for name in filter(shared.__contains__, own):
        message = f"a panel takes no `{name}`, as panels play in step; put it beside `panels`"
        reader.problems.append(Problem(message, own.key_places[name]))
    return reader.extended(own).without(*shared)


def with_panels(
    reader: TreeReader, scene: LoadedScene, typed: Sequence[LocatedDict], label: str
) -> LoadedScene:
    """Return a scene with these panels. One with mistakes is left out, and the reader keeps them."""
    panels = []
    for own in typed:
        place = own.place if own.place.file else locate(scene.tree, ["panels"])
        with reader.collecting(), error_location(place.file, place.line):
            panels.append(_read_panel(reader, scene, own, label))
    if not panels:
        return scene
    keys = scene.keys.model_copy(update={"panels": tuple(panel.keys for panel in panels)})
    builder = panels[0].builder if have_colonies(typed) else scene.builder
    return LoadedScene(keys, scene.tree, builder, tuple(panels))


def _read_panel(
    reader: TreeReader, scene: LoadedScene, own: LocatedDict, label: str
) -> LoadedPanel:
    """Lay a panel's own keys over its scene's, and check them."""
    has_colony = own.get("colony") is not None
    # The scene's title stands once, above all the panels.
    under = merge_trees(scene.tree.only(*_INHERITED), nest_value(["style", "title"], None))
    under.place = own.place
    tree = merge_trees(under, own)
    keys: Scene = validate_as(Scene, reader.with_theme(tree), reader.findings)
    keys = keys.model_copy(update={"add": scene.keys.add})
    if not has_colony:
        keys = keys.model_copy(update={"parts": scene.keys.parts})
    needs_own_builder = has_colony or (scene.builder and own.get("rule") is not None)
    builder = make_builder(keys, tree, label) if needs_own_builder else scene.builder
    return LoadedPanel(keys, tree, own, builder)
