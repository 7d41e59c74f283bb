"""Reading the panels of a scene, each laid over it."""

from collections.abc import Iterator, Mapping, Sequence
from itertools import islice
from typing import Any

from lifegen.base import limits
from lifegen.base.errors import InputError, Problem, blaming
from lifegen.config.loaded import LoadedPanel, LoadedScene
from lifegen.config.schema import values
from lifegen.config.schema.assembly import Assembly, rule_for
from lifegen.config.schema.model import Config
from lifegen.config.schema.pace import Pace
from lifegen.config.schema.section import checked
from lifegen.config.schema.settings import Scene, Settings
from lifegen.config.trees import TreeReader
from lifegen.config.yaml.tree import Keys, from_python, locate, merged, mistake, nested

_OWN = ("colony", "rule", "start", "plot_range", "style", "name", "expect", "extends")
_INHERITED = ("rule", "start", "plot_range", "style", "engine", "memory", "move", *Pace._fields)


def assembly_for(settings: Settings, tree: Keys, label: str) -> Assembly:
    place = locate(tree, ["colony"])
    with blaming(place.file, place.line):
        rule = rule_for(settings.parts, settings.rule)
    return Assembly(settings.parts, rule, settings.memory, label)


def typed_panels(reader: TreeReader, tree: Keys) -> list[Keys]:
    """Each panel's own keys."""
    if (typed := tree.get("panels")) is None:
        return []
    place = locate(tree, ["panels"])
    with blaming(place.file, place.line):
        items = _spelled_out(from_python(typed)) if isinstance(typed, Mapping) else typed
        if not values.is_list(items) or not 1 <= len(items := list(items)) <= limits.PANELS:
            wanted = f"a list of 1 to {limits.PANELS} panels, or lists such as {{start: [0, 1]}}"
            raise InputError(f"panels: expected {wanted}")
        return [_own_keys(reader, item) for item in items]


def have_colonies(typed: Sequence[Keys]) -> bool:
    return bool(typed) and all(panel.get("colony") is not None for panel in typed)


def _spelled_out(lists: Keys) -> list[Keys]:
    """`{start: [0, 1]}` as `[{start: 0}, {start: 1}]`. What is not a list holds for all."""
    columns = list(_columns(lists))
    lengths = sorted({len(items) for _, items in columns if isinstance(items, list)})
    if len(lengths) > 1:
        counts = " and ".join(map(str, lengths))
        raise mistake(lists, f"panels: the lists must be of one length, not {counts}")
    panels = []
    for number in range(sum(lengths)):
        panel = Keys(lists.place)
        for path, items in columns:
            value = items[number] if isinstance(items, list) else items
            value = from_python(value) if isinstance(value, Mapping) else value
            panel = merged(panel, nested(path, value, locate(lists, path, at_key=True)))
        panels.append(panel)
    return panels


def _columns(lists: Keys, *path: str) -> Iterator[tuple[Sequence[str], Any]]:
    for name, value in lists.items():
        if name == "style" and isinstance(value, Keys):
            yield from _columns(value, *path, name)
        elif isinstance(value, list | tuple | range):
            yield (*path, name), list(islice(value, limits.PANELS + 1))
        else:
            yield (*path, name), value


def _own_keys(reader: TreeReader, item: Any) -> Keys:
    if not isinstance(item, Mapping):
        raise values.unexpected(item, "a panel, such as {start: 4}")
    own = from_python(item)
    shared = (Scene.key_names().keys() | Config.key_names()) - set(_OWN)
    for name in filter(shared.__contains__, own):
        message = f"a panel takes no `{name}`, as panels play in step; put it beside `panels`"
        reader.problems.append(Problem(message, own.key_places[name]))
    return reader.extended(own).without(*shared)


def with_panels(
    reader: TreeReader, scene: LoadedScene, typed: Sequence[Keys], label: str
) -> LoadedScene:
    """Return a scene with these panels. One with mistakes is left out, and the reader keeps them."""
    panels = []
    for own in typed:
        place = own.place if own.place.file else locate(scene.tree, ["panels"])
        with reader.collecting(), blaming(place.file, place.line):
            panels.append(_read_panel(reader, scene, own, label))
    if not panels:
        return scene
    keys = scene.keys.model_copy(update={"panels": tuple(panel.keys for panel in panels)})
    builder = panels[0].builder if have_colonies(typed) else scene.builder
    return LoadedScene(keys, scene.tree, builder, tuple(panels))


def _read_panel(reader: TreeReader, scene: LoadedScene, own: Keys, label: str) -> LoadedPanel:
    """Lay a panel's own keys over its scene's, and check them."""
    has_colony = own.get("colony") is not None
    # The scene's title stands once, above all the panels.
    under = merged(scene.tree.only(*_INHERITED), nested(["style", "title"], None))
    under.place = own.place
    tree = merged(under, own)
    keys: Scene = checked(Scene, reader.with_theme(tree), reader.findings)
    keys = keys.model_copy(update={"add": scene.keys.add})
    if not has_colony:
        keys = keys.model_copy(update={"parts": scene.keys.parts})
    needs_own_builder = has_colony or (scene.builder and own.get("rule") is not None)
    builder = assembly_for(keys, tree, label) if needs_own_builder else scene.builder
    return LoadedPanel(keys, tree, own, builder)
