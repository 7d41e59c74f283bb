"""Reads the `panels` of a scene, which are plots that play side by side and in step.

Each panel's own keys are merged over those of its scene, validated, and resolved to a `PanelSpec`.
A scene that lists no panels is its own only panel.
"""

from collections.abc import Mapping, Sequence
from dataclasses import replace
from functools import reduce
from typing import Any

from lifegen.base import limits
from lifegen.base.errors import InputError, Problem, errors_at
from lifegen.base.units import divide_rounding_up
from lifegen.config.assets.builder import ColonyBuilder, choose_rule
from lifegen.config.fields import CAPTION_FIELDS, list_fields
from lifegen.config.load import sweeps
from lifegen.config.load.sources import TreeReader
from lifegen.config.load.sweeps import Axis, Variant
from lifegen.config.model import Config
from lifegen.config.schema import values
from lifegen.config.schema.pace import Pace
from lifegen.config.schema.section import explain_unknown_key, list_sections, validate_as
from lifegen.config.schema.settings import Arrangement, Scene, Settings
from lifegen.config.schema.style import Style
from lifegen.config.spec import PanelSpec
from lifegen.config.tree import (
    LocatedDict,
    LocatedList,
    Places,
    as_tree,
    input_error_at,
    locate,
    merge_trees,
    nest_value,
    place_of,
)

# The keys that a panel may give itself, and those that it takes from its scene.
_PANEL_KEYS = (
    "colony",
    "boards",
    "series",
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
            typed = _expand_shorthand(as_tree(typed), scene_tree, top_tree)
        items = list(typed) if values.is_list(typed) else []
        if not 1 <= len(items) <= limits.PANELS:
            wanted = (
                f"a list of 1 to {limits.PANELS} panels, lists such as {{start: [0, 1]}}, or vary"
            )
            raise InputError(f"panels: expected {wanted}")
        return [_read_own_tree(reader, item) for item in items]


def fit_columns_to_titles(layout: Arrangement, count: int, tree: LocatedDict) -> Arrangement:
    """Return the layout of so many panels, with the columns that the titles on its edges imply."""
    across, down = len(layout.column_titles), len(layout.row_titles)
    if not (across or down):
        return layout
    name, titles = ("column_titles", across) if across else ("row_titles", down)
    columns = min(count, layout.columns or across or count // down)
    if not count:
        cause = "these are for a grid, so they need `panels`"
    elif across and layout.columns not in (None, across):
        name, cause = "columns", f"this is {layout.columns}, but the column titles make {across}"
    elif across > count or (count % titles and not layout.columns):
        cause = f"{count} panel{'s' * (count > 1)} cannot be shared equally among {titles} titles"
    elif down and down != (rows := divide_rounding_up(count, columns)):
        name = "row_titles"
        cause = f"expected {rows}, one for each row of {count} panels, {columns} across, not {down}"
    else:
        return layout.model_copy(update={"columns": columns})
    raise InputError(Problem(f"layout.{name}: {cause}", locate(tree, ["layout", name])))


def gives_cells(tree: LocatedDict) -> bool:
    return tree.has_value("colony") or tree.has_value("boards")


def all_give_cells(panel_trees: Sequence[LocatedDict]) -> bool:
    """Return whether there are panels and each has its own cells, so the scene needs none."""
    return bool(panel_trees) and all(map(gives_cells, panel_trees))


def expand_varied_panels(tree: LocatedDict, axes: Sequence[Axis]) -> LocatedDict | None:
    """Return a config with a list in place of each `panels: vary`, or None if it has none."""
    scenes = tree["scenes"] if values.is_list(tree.get("scenes")) else []
    if not any(map(_has_varied_panels, [tree, *scenes])):
        return None
    expanded: LocatedDict = _list_varied_panels(tree, tree, axes).clone()
    if scenes:
        items = (_list_varied_panels(scene, tree, axes) for scene in scenes)
        expanded["scenes"] = LocatedList(items, locate(tree, ["scenes"]))
    return expanded


def _has_varied_panels(scene: Any) -> bool:
    return isinstance(scene, LocatedDict) and values.word_of(scene.get("panels")) == "vary"


def _list_varied_panels(scene: Any, top_tree: LocatedDict, axes: Sequence[Axis]) -> Any:
    """Return a scene with a panel for each variant, and with titles that tell them apart."""
    if not _has_varied_panels(scene):
        return scene
    count = sweeps.count_variants(axes)
    if not axes:
        cause = "this needs a `vary` at the top level, such as `vary: {rule: [Life, HighLife]}`"
        raise input_error_at(scene["panels"], f"panels: {cause}")
    if count > limits.PANELS:
        cause = f"`vary` makes {count:,} variants, and the limit is {limits.PANELS} panels"
        raise input_error_at(scene["panels"], f"panels: {cause}")
    variants = [sweeps.choose_variant(axes, number) for number in range(count)]
    panels = _make_panel_trees(axes, variants, scene, top_tree)
    titles = [[_make_title(*entry) for entry in variant.fields.items()] for variant in variants]
    layout: dict[str, Any] = {}
    if len(axes) > 1:
        columns = len(axes[-1].values)
        layout["column_titles"] = [title[-1] for title in titles[:columns]]
        layout["row_titles"] = [", ".join(title[:-1]) for title in titles[::columns]]
    elif not _shows_field(_find_caption(scene, top_tree), axes[0].field):
        headed = (nest_value(["style", "title"], title) for (title,) in titles)
        panels = list(map(merge_trees, headed, panels))
    defaults = merge_trees(as_tree({"layout": layout} if layout else {}), top_tree.only("layout"))
    defaults.place = scene.place
    expanded = merge_trees(defaults, scene)
    expanded["panels"] = LocatedList(panels, place_of(scene["panels"]))
    return expanded


def _make_title(field: str, value: str) -> str:
    """Return the words over one value of a key. A number means little without its key."""
    if field == "start":
        return f"Generation {value}"
    is_bare = values.as_number(value) is not None or values.as_boolean(value) is not None
    return f"{field} = {value}" if is_bare or value.startswith("[") else value


def _find_caption(scene: LocatedDict, top_tree: LocatedDict) -> LocatedDict:
    """Return a tree with just the caption that a scene has or inherits, and its `math`."""
    style = merge_trees(top_tree.only("style"), scene.only("style")).get("style")
    if not isinstance(style, LocatedDict):
        return LocatedDict()
    return nest_value(["style"], style.only("caption", "math"))


def _shows_field(caption: LocatedDict, field: str) -> bool:
    same_facts = {"start": "generation", "colony": "name"}
    return bool({field, same_facts.get(field)} & set(list_fields(str(caption))))


def _expand_shorthand(
    shorthand: LocatedDict, scene: LocatedDict, top_tree: LocatedDict
) -> list[LocatedDict]:
    """Expand `{start: [0, 1]}` to `[{start: 0}, {start: 1}]`.

    Unlike those of `vary`, the lists go in step. A value that is not a list is for every panel.
    """
    entries = list(sweeps.flatten_keys(shorthand, _is_section))
    lists = {
        path: sweeps.list_values(typed, "panels", limits.PANELS)
        for path, typed, _ in entries
        # Within a part, `at: [1, 2]` is one value.
        if path[0] != "colony" or path[-1] in _SINGLE_PART_KEYS or ".".join(path) in shorthand
    }
    lengths = sorted({len(listed) for listed in lists.values() if listed})
    if len(lengths) > 1:
        counts = " and ".join(map(str, lengths))
        raise input_error_at(shorthand, f"panels: the lists must be of one length, not {counts}")
    count = max(lengths, default=0)
    axes = [Axis(path, lists.get(path) or [typed] * count, place) for path, typed, place in entries]
    variants = [Variant.of(axes, [number] * len(axes)) for number in range(count)]
    for variant in variants:
        for field in CAPTION_FIELDS:  # Each panel fills these in from what it shows.
            variant.fields.pop(field, None)
    return _make_panel_trees(axes, variants, scene, top_tree)


def _make_panel_trees(
    axes: Sequence[Axis], variants: Sequence[Variant], scene: LocatedDict, top_tree: LocatedDict
) -> list[LocatedDict]:
    """Return each variant as the keys of a panel, with any caption or name that shows its values.

    A key such as `colony.soup.seed` changes the `colony` that the panels would otherwise share.
    """
    colony = (scene if gives_cells(scene) else top_tree).only("colony")
    changes_colony = any(axis.path[0] == "colony" and len(axis.path) > 1 for axis in axes)
    caption = _find_caption(scene, top_tree)
    name = (scene if scene.has_value("name") else top_tree).only("name")
    series = {axis.field for axis in axes if axis.is_series}  # Their fields are numbers.
    panels = []
    for override, all_fields in variants:
        fields = {name: text for name, text in all_fields.items() if name not in series}
        shared = [colony] if changes_colony else []
        shared += [texts for texts in (caption, name) if fields.keys() & list_fields(str(texts))]
        panel = reduce(merge_trees, [*shared, override], LocatedDict(override.place))
        panels.append(sweeps.fill_texts(panel, fields))
    return panels


def _is_section(path: Sequence[str], keys: LocatedDict) -> bool:
    """Return whether a mapping in the shorthand holds lists, as opposed to being one value."""
    return path == ("style",) or _varies_part(path, keys)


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
    if name in ("output", "layout"):
        return f"`{name}` is for all the panels, so its keys belong under `{name}`, beside them"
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
    panel = resolve_panel(keys, tree, builder)
    return keys, replace(panel, series=scene.series + panel.series)


def resolve_panel(keys: Scene, tree: LocatedDict, builder: ColonyBuilder | None) -> PanelSpec:
    """Return the spec of a panel with these keys, which `tree` holds as they were typed."""
    return PanelSpec(
        name=keys.name,
        builder=builder,
        boards=keys.boards,
        series=keys.series,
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
