"""Reads the `panels` of a scene, which are plots that play side by side and in step.

`scenes.py` calls `list_panel_trees` for the keys typed in each panel, and then `add_panels`, which
merges those over the keys of the scene and validates them.
"""

from collections.abc import Iterator, Mapping, Sequence
from itertools import islice
from typing import Any

from lifegen.base import limits
from lifegen.base.errors import InputError, Problem, errors_at
from lifegen.config.assets.builder import ColonyBuilder, choose_rule
from lifegen.config.load.sources import TreeReader
from lifegen.config.loaded import LoadedPanel, LoadedScene
from lifegen.config.schema import values
from lifegen.config.schema.model import Config
from lifegen.config.schema.pace import Pace
from lifegen.config.schema.section import validate_as
from lifegen.config.schema.settings import Scene, Settings
from lifegen.config.yaml.merge import merge_trees
from lifegen.config.yaml.tree import LocatedDict, as_tree, input_error_at, locate, nest_value

# The keys that a panel may give itself, and those that it takes from its scene.
_PANEL_KEYS = (
    "colony",
    "boards",
    "rule",
    "start",
    "plot_range",
    "style",
    "name",
    "expect",
    "extends",
)
_INHERITED_KEYS = (
    "rule",
    "start",
    "plot_range",
    "style",
    "engine",
    "memory",
    "move",
    *Pace._fields,
)


def make_builder(settings: Settings, tree: LocatedDict, label: str) -> ColonyBuilder:
    """Return the builder of the colony in these settings. If they have `boards`, it has no parts.

    `tree` holds the same settings as typed and `label` names the config, both for messages.
    """
    with errors_at(locate(tree, ["colony"])):
        rule = choose_rule(settings.parts, settings.rule)
    return ColonyBuilder(settings.parts, rule, settings.memory, label)


def list_panel_trees(reader: TreeReader, scene_tree: LocatedDict) -> list[LocatedDict]:
    """Return the unchecked keys of each panel that a scene lists, without any that it inherits."""
    typed = scene_tree.get("panels")
    if typed is None:
        return []
    with errors_at(locate(scene_tree, ["panels"])):
        if isinstance(typed, Mapping):
            typed = _expand_shorthand(as_tree(typed))
        items = list(typed) if values.is_list(typed) else []
        if not 1 <= len(items) <= limits.PANELS:
            wanted = f"a list of 1 to {limits.PANELS} panels, or lists such as {{start: [0, 1]}}"
            raise InputError(f"panels: expected {wanted}")
        return [_read_own_tree(reader, item) for item in items]


def gives_cells(tree: LocatedDict) -> bool:
    return tree.has_value("colony") or tree.has_value("boards")


def all_give_cells(panel_trees: Sequence[LocatedDict]) -> bool:
    """Return whether there are panels and each has its own cells, so the scene needs none."""
    return bool(panel_trees) and all(map(gives_cells, panel_trees))


def copy_cells(settings: Settings, scene: Scene) -> Scene:
    """Return a scene or a panel with the `colony` or the `boards` of the settings above it."""
    # A key counts in a fingerprint once it is set, even to nothing.
    update = {"boards": settings.boards} if settings.boards else {"parts": settings.parts}
    return scene.model_copy(update=update)


def _expand_shorthand(shorthand: LocatedDict) -> list[LocatedDict]:
    """Expand `{start: [0, 1]}` to `[{start: 0}, {start: 1}]`.

    A value that is not a list is given to every panel.
    """
    entries = list(_flatten_shorthand(shorthand))
    lengths = sorted({len(typed) for _, typed in entries if isinstance(typed, list)})
    if len(lengths) > 1:
        counts = " and ".join(map(str, lengths))
        raise input_error_at(shorthand, f"panels: the lists must be of one length, not {counts}")
    panel_count = lengths[0] if lengths else 0
    panels = []
    for index in range(panel_count):
        panel = LocatedDict(shorthand.place)
        for path, typed in entries:
            value = typed[index] if isinstance(typed, list) else typed
            if isinstance(value, Mapping):
                value = as_tree(value)
            key_place = locate(shorthand, path, at_key=True)
            panel = merge_trees(panel, nest_value(path, value, key_place))
        panels.append(panel)
    return panels


def _flatten_shorthand(shorthand: LocatedDict, *path: str) -> Iterator[tuple[Sequence[str], Any]]:
    """Yield the path and the value of each key, and of each key under `style`."""
    for name, value in shorthand.items():
        if name == "style" and isinstance(value, LocatedDict):
            yield from _flatten_shorthand(value, *path, name)
        elif isinstance(value, list | tuple | range):
            # One item beyond the limit is enough for a huge range to be refused.
            yield (*path, name), list(islice(value, limits.PANELS + 1))
        else:
            yield (*path, name), value


def _read_own_tree(reader: TreeReader, item: Any) -> LocatedDict:
    """Return one panel's keys after its `extends`. Report and drop any that only a scene takes."""
    if not isinstance(item, Mapping):
        raise values.wrong_value_error(item, "a panel, such as {start: 4}")
    own_tree = as_tree(item)
    forbidden_keys = {*Scene.key_names(), *Config.key_names()} - set(_PANEL_KEYS)
    for name in own_tree:
        if name in forbidden_keys:
            message = f"a panel takes no `{name}`, as panels play in step; put it beside `panels`"
            reader.problems.append(Problem(message, own_tree.key_places[name]))
    return reader.apply_extends(own_tree).without(*forbidden_keys)


def add_panels(
    reader: TreeReader, scene: LoadedScene, panel_trees: Sequence[LocatedDict], label: str
) -> LoadedScene:
    """Validate these panels, and return the scene with them.

    A panel that has mistakes is left out, and its mistakes go to `reader.problems`.
    """
    panels = []
    for own_tree in panel_trees:
        place = own_tree.place if own_tree.place.file else locate(scene.tree, ["panels"])
        with reader.collect_problems(), errors_at(place):
            panels.append(_read_panel(reader, scene, own_tree, label))
    if not panels:
        return scene
    keys = scene.keys.model_copy(update={"panels": tuple(panel.keys for panel in panels)})
    builder = panels[0].builder if all_give_cells(panel_trees) else scene.builder
    return LoadedScene(keys, scene.tree, builder, tuple(panels))


def _read_panel(
    reader: TreeReader, scene: LoadedScene, own_tree: LocatedDict, label: str
) -> LoadedPanel:
    """Merge a panel's own keys over its scene's, and validate them."""
    has_own_cells = gives_cells(own_tree)
    # The scene's title is drawn once, above all the panels.
    no_title = nest_value(["style", "title"], None)
    inherited = merge_trees(scene.tree.only(*_INHERITED_KEYS), no_title)
    inherited.place = own_tree.place
    tree = merge_trees(inherited, own_tree)
    keys: Scene = validate_as(Scene, reader.apply_theme(tree), reader.context)
    # The scene's patterns have been read already, so they are shared and not read again.
    keys = keys.model_copy(update={"add": scene.keys.add})
    if scene.keys.remove:  # Setting it when it is empty would change released fingerprints.
        keys = keys.model_copy(update={"remove": scene.keys.remove})
    if not has_own_cells:
        keys = copy_cells(scene.keys, keys)
    needs_own_builder = has_own_cells or (scene.builder and own_tree.has_value("rule"))
    builder = make_builder(keys, tree, label) if needs_own_builder else scene.builder
    return LoadedPanel(keys, tree, own_tree, builder)
