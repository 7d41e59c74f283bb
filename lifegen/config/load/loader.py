"""Loads a source of any kind as a `Config`, and reports every mistake in it at once.

The Python API, the command line and the plugins all start here. A source is read into a tree of
unchecked values, overrides such as `--set` are merged over it, and then its top level, its scenes
and their panels are validated.
"""

from collections.abc import Sequence
from dataclasses import replace
from typing import Any

from lifegen.base.errors import InputError, error_location
from lifegen.base.files import make_name_readable
from lifegen.config.assets.builder import ColonyBuilder
from lifegen.config.load.formulas import list_formulas
from lifegen.config.load.panels import make_builder
from lifegen.config.load.scenes import find_selected_scene, read_scenes
from lifegen.config.load.sources import TreeReader
from lifegen.config.load.streams import has_streams, take_boards
from lifegen.config.loaded import (
    ConfigDetails,
    LoadedScene,
    Origin,
    details_of,
    origin_of,
    with_details,
)
from lifegen.config.schema.colours import is_transparent_word
from lifegen.config.schema.model import Config
from lifegen.config.schema.section import validate_as
from lifegen.config.yaml.merge import merge_trees
from lifegen.config.yaml.tree import LocatedDict, nest_value
from lifegen.rules.rule import CONWAY

_CELL_COLOUR_KEYS = {"color", "born_color", "died_color", "colormap", "state_colors"}


def load(source: Any, overrides: Sequence[LocatedDict] = ()) -> Config:
    """Load a config file, pattern file, pattern name, mapping, colony or loaded config.

    The overrides (see `overrides.py`) are merged over its settings, in order.
    """
    config = load_without_name_checks(source, overrides)
    check_names(config)
    return config


def load_without_name_checks(source: Any, overrides: Sequence[LocatedDict] = ()) -> Config:
    """Load like `load`, but leave colours, fonts and formulas for the planner to check.

    That check imports matplotlib, which an output that is up to date does not need. If the config
    has other mistakes, the names are checked here after all, so that one error lists everything.
    """
    if isinstance(source, Config) and not any(overrides):
        return source
    config = _read_config(source, overrides)
    if has_streams(config):
        check_names(config)  # A misspelt colour must not cost the user a long simulation.
        take_boards(config)
    return config


def _read_config(source: Any, overrides: Sequence[LocatedDict]) -> Config:
    """Return a source's config, or raise an InputError that lists all of its mistakes."""
    reader = TreeReader()
    label = ""
    with reader.collect_problems():
        tree, label, stem, is_file = reader.open(source)
        for override in overrides:
            tree = merge_trees(tree, reader.apply_extends(override))
        origin = Origin(
            source=label,
            stem=stem,
            is_file=is_file,
            tree=tree,
            themed_style=LocatedDict(),
            context=reader.context,
        )
        config = _build_config(reader, origin)
        if config and config.output.dark:
            twin = _load_dark_twin(reader, origin, config.output.dark)
            config = with_details(config, replace(details_of(config), dark_twin=twin))
        if config and not reader.problems:
            return config
    # Each scene validates the keys that it inherits, so one mistake can be found many times.
    unique_problems = dict.fromkeys([*reader.problems, *reader.context.find_unknown_names()])
    with error_location(label):
        raise InputError(*sorted(unique_problems, key=lambda problem: problem.place))


def check_names(config: Config) -> None:
    """Raise an InputError if the config has an unknown colour or font, or a bad formula."""
    if problems := origin_of(config).context.find_unknown_names():
        raise InputError(*problems)


def _build_config(reader: TreeReader, origin: Origin) -> Config | None:
    """Validate the origin's tree and return its config, or None if the reader has any problem."""
    tree = origin.tree
    themed_tree = reader.apply_theme(tree)
    top_level: Config | None = None
    with reader.collect_problems():
        top_level = validate_as(Config, themed_tree, reader.context)
    scenes = read_scenes(reader, tree, top_level, origin.source)
    reader.context.unchecked_names += list_formulas(scenes)
    if reader.problems or not top_level:
        return None
    builder = _choose_main_builder(top_level, scenes, origin)
    derived_fields: dict[str, Any] = {
        "name": _choose_name(top_level, builder, origin.stem),
        "rule": builder.rule,
        "scene": find_selected_scene(scenes, tree),
    }
    if tree.has_value("scenes"):
        derived_fields["scenes"] = tuple(scene.keys for scene in scenes)
    else:
        derived_fields["panels"] = scenes[0].keys.panels
    details = ConfigDetails(replace(origin, themed_style=themed_tree["style"]), builder, scenes)
    return with_details(top_level.model_copy(update=derived_fields), details)


def _choose_main_builder(
    top_level: Config, scenes: Sequence[LoadedScene], origin: Origin
) -> ColonyBuilder:
    """Return the builder of the top level's colony, or else that of the first scene with cells."""
    if origin.tree.has_value("scenes") and top_level.parts:
        return make_builder(top_level, origin.tree, origin.source)
    for scene in scenes:
        if scene.builder:
            return scene.builder
    # A film of nothing but cards has an empty colony.
    return ColonyBuilder((), top_level.rule or CONWAY, top_level.memory, origin.source)


def _choose_name(top_level: Config, builder: ColonyBuilder, stem: str) -> str:
    """Return the config's own `name`, or else its pattern's, or else one made from its file's."""
    if top_level.name:
        return top_level.name
    pattern_name = builder.metadata.name if top_level.parts else None
    return pattern_name or make_name_readable(stem)


def _load_dark_twin(reader: TreeReader, origin: Origin, theme: Any) -> Config | None:
    """Load the config again in the theme that `output.dark` names.

    The config's own text, grid and background colours are dropped, though a transparent background
    stays. So are those of its cell colours that the theme's file, if it is a user's, also gives.
    """
    style = origin.tree.get("style") or LocatedDict()
    style = style.without("text_color", "grid_color")
    if not is_transparent_word(style.get("background")):
        style = style.without("background")

    def build_with(style: LocatedDict) -> Config | None:
        tree = origin.tree.clone()
        tree["style"] = merge_trees(style, nest_value(["theme"], theme))
        return _build_config(reader, replace(origin, tree=tree, is_dark_twin=True))

    overruled = reader.find_theme_file_keys(theme) & _CELL_COLOUR_KEYS & style.keys()
    twin = build_with(style.without(*overruled))
    if twin and overruled:
        # Release 1.1.0 kept those cell colours, and `--check` must still accept its pictures.
        twin = with_details(twin, replace(details_of(twin), as_in_1_1_0=build_with(style)))
    return twin
