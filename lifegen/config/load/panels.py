"""Reads the `panels` of a scene, which are plots that play side by side and in step.

Each panel's own keys are merged over those of its scene, validated, and resolved to a `PanelSpec`.
A scene that lists no panels is its own only panel.
"""

from collections.abc import Iterator, Mapping, Sequence
from itertools import islice
from typing import Any

from lifegen.base import limits
from lifegen.base.errors import InputError, Place, Problem, errors_at
from lifegen.config.assets.builder import ColonyBuilder, choose_rule
from lifegen.config.load.sources import TreeReader
from lifegen.config.model import Config
from lifegen.config.schema import values
from lifegen.config.schema.pace import Pace
from lifegen.config.schema.section import explain_unknown_key, list_sections, validate_as
from lifegen.config.schema.settings import Scene, Settings
from lifegen.config.schema.style import Style
from lifegen.config.spec import PanelSpec
from lifegen.config.tree import (
    LocatedDict,
    Places,
    as_tree,
    input_error_at,
    locate,
    merge_trees,
    nest_value,
)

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
# These keys of a part take one value, so a list of them must be one for each panel.
_SINGLE_PART_KEYS = {"name", "file", "advance", "flip", "rotate", "label", "seed", "density"}
# A chart, which is `graph: only`, has axes of its own and no cells.
_NOT_IN_A_CHART = {"labels": (), "tween": 0} | dict.fromkeys(
    ["ticks", "frame", "overlay", "legend", "names"], False
)


def make_builder(settings: Settings, tree: LocatedDict, label: str) -> ColonyBuilder:
    """Return the builder of the colony in these settings. If they have `boards`, it has no parts.

    `tree` holds the same settings as typed and `label` names the config, both for messages.
    """
    with errors_at(locate(tree, ["colony"])):
        rule = choose_rule(settings.parts, settings.rule)
    return ColonyBuilder(settings.parts, rule, settings.memory, label)


def list_panel_trees(
    reader: TreeReader, scene_tree: LocatedDict, top_tree: LocatedDict
) -> list[LocatedDict]:
    """Return the unchecked keys of each panel that a scene lists, without any that it inherits."""
    typed = scene_tree.get("panels")
    if typed is None:
        return []
    with errors_at(locate(scene_tree, ["panels"])):
        if isinstance(typed, Mapping):
            colony = (scene_tree if gives_cells(scene_tree) else top_tree).only("colony")
            typed = _expand_shorthand(as_tree(typed), colony)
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
    return scene.model_copy(update={"boards": settings.boards, "parts": settings.parts})


def _expand_shorthand(shorthand: LocatedDict, colony: LocatedDict) -> list[LocatedDict]:
    """Expand `{start: [0, 1]}` to `[{start: 0}, {start: 1}]`.

    A value that is not a list is given to every panel. A key such as `colony.soup.seed` changes
    the `colony` that the panels would otherwise share.
    """
    entries = list(_flatten_shorthand(shorthand))
    lengths = sorted({len(typed) for _, typed, _ in entries if isinstance(typed, list)})
    if len(lengths) > 1:
        counts = " and ".join(map(str, lengths))
        raise input_error_at(shorthand, f"panels: the lists must be of one length, not {counts}")
    panel_count = lengths[0] if lengths else 0
    changes_colony = any(path[0] == "colony" and len(path) > 1 for path, _, _ in entries)
    panels = []
    for index in range(panel_count):
        panel = merge_trees(
            LocatedDict(shorthand.place), colony if changes_colony else LocatedDict()
        )
        for path, typed, key_place in entries:
            value = typed[index] if isinstance(typed, list) else typed
            if isinstance(value, Mapping):
                value = as_tree(value)
            panel = merge_trees(panel, nest_value(path, value, key_place))
        panels.append(panel)
    return panels


def _flatten_shorthand(
    shorthand: LocatedDict, *parents: str
) -> Iterator[tuple[Sequence[str], Any, Place | None]]:
    """Yield the path, the value and the place of each key, and of those nested in a section."""
    for name, value in shorthand.items():
        path = (*parents, *name.split("."))
        is_in_part = path[0] == "colony" and len(path) > 1
        may_be_list = not is_in_part or path[-1] in _SINGLE_PART_KEYS or "." in name
        if isinstance(value, LocatedDict) and (path == ("style",) or _varies_part(path, value)):
            yield from _flatten_shorthand(value, *path)
        elif isinstance(value, list | tuple | range):
            # One item beyond the limit is enough for a huge range to be refused.
            items = list(islice(value, limits.PANELS + 1))
            yield path, items if may_be_list else tuple(items), shorthand.key_places.get(name)
        else:
            yield path, value, shorthand.key_places.get(name)


def _varies_part(path: Sequence[str], keys: LocatedDict) -> bool:
    """Return whether a part or a soup has a list where it takes one value."""
    return path[0] == "colony" and any(
        _varies_part(path, value)
        if isinstance(value, LocatedDict)
        else name in _SINGLE_PART_KEYS and values.is_list(value)
        for name, value in keys.items()
    )


def _read_own_tree(reader: TreeReader, item: Any) -> LocatedDict:
    """Return one panel's keys after its `extends`. Report and drop any that it cannot have."""
    if not isinstance(item, Mapping):
        raise values.wrong_value_error(item, "a panel, such as {start: 4}")
    own_tree = as_tree(item)
    for name in own_tree.without(*_PANEL_KEYS):
        reader.problems.append(Problem(_explain_foreign_key(name), own_tree.key_places[name]))
    scene_keys = {*Scene.key_names(), *Config.key_names()} - set(_PANEL_KEYS)
    return reader.apply_extends(own_tree.only(*_PANEL_KEYS)).without(*scene_keys)


def _explain_foreign_key(name: str) -> str:
    """Return the message for a key that a panel cannot have."""
    if name in Scene.key_names() or name in Config.key_names():
        return f"a panel takes no `{name}`, as panels play in step; put it beside `panels`"
    sections = dict(list_sections(Config))
    for section in ("output", "layout"):
        if name in sections[f"{section}."] and name not in sections["colony.soup."]:
            return f"`{name}` is for all the panels, so it belongs under `{section}`, beside them"
    own = {prefix: keys for prefix, keys in sections.items() if prefix.startswith(_PANEL_KEYS)}
    return explain_unknown_key(name, [], {"": list(_PANEL_KEYS), **own})


def read_panel(
    reader: TreeReader, scene: PanelSpec, own_tree: LocatedDict, label: str
) -> tuple[Scene, PanelSpec]:
    """Return a panel's keys and its spec. `scene` is the spec of its scene, as if that had none."""
    # The scene's title is drawn once, above all the panels.
    no_title = nest_value(["style", "title"], None)
    inherited = merge_trees(scene.place_of.tree.only(*_INHERITED_KEYS), no_title)
    inherited.place = own_tree.place
    tree = merge_trees(inherited, own_tree)
    keys: Scene = validate_as(Scene, reader.apply_theme(tree), reader.context)
    # The scene's patterns have been read already, so they are shared and not read again.
    shared: dict[str, Any] = {"add": scene.added_parts, "remove": scene.removed_boxes}
    builder = scene.builder
    if builder and not gives_cells(own_tree):
        shared |= {"parts": builder.parts, "boards": scene.boards}
    keys = keys.model_copy(update=shared)
    if gives_cells(own_tree) or (builder and own_tree.has_value("rule")):
        builder = make_builder(keys, tree, label)
    return keys, resolve_panel(keys, tree, builder)


def resolve_panel(keys: Scene, tree: LocatedDict, builder: ColonyBuilder | None) -> PanelSpec:
    """Return the spec of a panel with these keys, which `tree` holds as they were typed."""
    return PanelSpec(
        name=keys.name,
        builder=builder,
        boards=keys.boards,
        added_parts=keys.add,
        removed_boxes=keys.remove,
        rule=keys.rule,
        start=keys.start,
        plot_range=keys.plot_range if tree.has_value("plot_range") else None,
        style=resolve_style(keys.style),
        expect=keys.expect,
        engine=keys.engine,
        memory=keys.memory,
        place_of=Places(tree),
    )


def resolve_style(style: Style) -> Style:
    """Return a style without the name of its theme, which has been applied, or any idle keys."""
    return style.model_copy(update={"theme": "", **(_NOT_IN_A_CHART if style.is_chart else {})})
