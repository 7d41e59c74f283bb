"""Loading a source of any kind, with every mistake in it reported at once."""

from collections.abc import Sequence
from dataclasses import replace
from typing import Any

from lifegen.base.errors import InputError, error_location
from lifegen.base.files import make_name_readable
from lifegen.config.assets.builder import ColonyBuilder
from lifegen.config.load.panels import make_builder
from lifegen.config.load.scenes import number_of, read_scenes
from lifegen.config.load.sources import TreeReader
from lifegen.config.loaded import ConfigDetails, Origin, details_of, origin_of, with_details
from lifegen.config.schema import values
from lifegen.config.schema.model import Config
from lifegen.config.schema.section import validate_as
from lifegen.config.yaml.tree import LocatedDict, merge_trees, nest_value
from lifegen.rules.rule import CONWAY

_CELL_COLOURS = {"color", "born_color", "died_color", "colormap", "state_colors"}


def load(source: Any, overrides: Sequence[LocatedDict] = ()) -> Config:
    """A config file, pattern file, name, mapping, colony or loaded config, as a Config."""
    config = load_without_name_checks(source, overrides)
    check_names(config)
    return config


def load_without_name_checks(source: Any, overrides: Sequence[LocatedDict] = ()) -> Config:
    """Like `load`, but a sound config's colours and fonts are left for the planner to check."""
    if isinstance(source, Config) and not any(overrides):
        return source
    reader = TreeReader()
    label = ""
    with reader.collecting():
        tree, label, stem, is_file = reader.open(source)
        for override in overrides:
            tree = merge_trees(tree, reader.extended(override))
        origin = Origin(label, stem, is_file, tree, LocatedDict(), reader.findings)
        config = _config(reader, origin)
        if config and (theme := config.output.dark):
            twin = _dark_twin(reader, origin, theme)
            config = with_details(config, replace(details_of(config), dark_twin=twin))
        if config and not reader.problems:
            return config
    found = dict.fromkeys([*reader.problems, *reader.findings.unknown_names()])
    with error_location(label):
        raise InputError(*sorted(found, key=lambda problem: problem.place))


def check_names(config: Config) -> None:
    if problems := origin_of(config).context.unknown_names():
        raise InputError(*problems)


def _dark_twin(reader: TreeReader, origin: Origin, theme: Any) -> Config | None:
    """Load the config again in the theme that `output.dark` names.

    The colours of the page are dropped, and so are those of cells if the theme's own file has some.
    """
    style = origin.tree.get("style") or LocatedDict()
    is_clear = values.word_of(style.get("background")) in ("transparent", "none")
    style = style.without("text_color", "grid_color", *([] if is_clear else ["background"]))

    def load_with(style: LocatedDict) -> Config | None:
        tree = origin.tree.without()
        tree["style"] = merge_trees(style, nest_value(["theme"], theme))
        return _config(reader, replace(origin, tree=tree, is_dark_twin=True))

    overruled = reader.keys_in_theme_files(theme) & _CELL_COLOURS & style.keys()
    twin = load_with(style.without(*overruled))
    if twin and overruled:
        twin = with_details(twin, replace(details_of(twin), as_in_1_1_0=load_with(style)))
    return twin


def _config(reader: TreeReader, origin: Origin) -> Config | None:
    """None if there is any mistake."""
    tree = origin.tree
    whole = reader.with_theme(tree)
    top: Config | None = None
    with reader.collecting():
        top = validate_as(Config, whole, reader.findings)
    scenes = read_scenes(reader, tree, top, origin.source)
    if reader.problems or not top:
        return None
    builders = (scene.builder for scene in scenes if scene.builder)
    builder = next(builders, ColonyBuilder((), top.rule or CONWAY, top.memory, origin.source))
    is_film = tree.get("scenes") is not None
    if is_film and top.parts:
        builder = make_builder(top, tree, origin.source)
    name = top.name or (top.parts and builder.metadata.name) or make_name_readable(origin.stem)
    chosen = number_of(scenes, tree)
    all_keys = tuple(scene.keys for scene in scenes)
    lists = {"scenes": all_keys} if is_film else {"panels": all_keys[0].panels}
    filled = {"name": name, "rule": builder.rule, "scene": chosen}
    details = ConfigDetails(replace(origin, themed_style=whole["style"]), builder, scenes)
    return with_details(top.model_copy(update=filled | lists), details)
