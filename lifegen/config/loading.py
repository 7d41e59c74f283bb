"""Loading a source of any kind, with every mistake in it reported at once."""

from collections.abc import Sequence
from dataclasses import replace
from typing import Any

from lifegen.base.errors import InputError, blaming
from lifegen.base.files import readable
from lifegen.config.loaded import ConfigDetails, Origin, details_of, origin_of, with_details
from lifegen.config.panels import assembly_for
from lifegen.config.scenes import number_of, read_scenes
from lifegen.config.schema import values
from lifegen.config.schema.assembly import Assembly
from lifegen.config.schema.model import Config
from lifegen.config.schema.section import checked
from lifegen.config.trees import TreeReader
from lifegen.config.yaml.tree import Keys, merged, nested
from lifegen.rules.rule import CONWAY

_CELL_COLOURS = {"color", "born_color", "died_color", "colormap", "state_colors"}


def load(source: Any, overrides: Sequence[Keys] = ()) -> Config:
    """A config file, pattern file, name, mapping, colony or loaded config, as a Config."""
    config = skim(source, overrides)
    check_names(config)
    return config


def skim(source: Any, overrides: Sequence[Keys] = ()) -> Config:
    """Like `load`, but a sound config's colours and fonts are left for the planner to check."""
    if isinstance(source, Config) and not any(overrides):
        return source
    reader = TreeReader()
    label = ""
    with reader.collecting():
        tree, label, stem, is_file = reader.open(source)
        for override in overrides:
            tree = merged(tree, reader.extended(override))
        origin = Origin(label, stem, is_file, tree, Keys(), reader.findings)
        config = _config(reader, origin)
        if config and (theme := config.output.dark):
            twin = _dark_twin(reader, origin, theme)
            config = with_details(config, replace(details_of(config), dark_twin=twin))
        if config and not reader.problems:
            return config
    found = dict.fromkeys([*reader.problems, *reader.findings.unknown_names()])
    with blaming(label):
        raise InputError(*sorted(found, key=lambda problem: problem.place))


def check_names(config: Config) -> None:
    if problems := origin_of(config).context.unknown_names():
        raise InputError(*problems)


def _dark_twin(reader: TreeReader, origin: Origin, theme: Any) -> Config | None:
    """Load the config again in the theme that `output.dark` names.

    The colours of the page are dropped, and so are those of cells if the theme's own file has some.
    """
    style = origin.tree.get("style") or Keys()
    is_clear = values.word_of(style.get("background")) in ("transparent", "none")
    style = style.without("text_color", "grid_color", *([] if is_clear else ["background"]))

    def load_with(style: Keys) -> Config | None:
        tree = origin.tree.without()
        tree["style"] = merged(style, nested(["theme"], theme))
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
        top = checked(Config, whole, reader.findings)
    scenes = read_scenes(reader, tree, top, origin.source)
    if reader.problems or not top:
        return None
    assemblies = (scene.builder for scene in scenes if scene.builder)
    assembly = next(assemblies, Assembly((), top.rule or CONWAY, top.memory, origin.source))
    is_film = tree.get("scenes") is not None
    if is_film and top.parts:
        assembly = assembly_for(top, tree, origin.source)
    name = top.name or (top.parts and assembly.credits.name) or readable(origin.stem)
    chosen = number_of(scenes, tree)
    all_keys = tuple(scene.keys for scene in scenes)
    lists = {"scenes": all_keys} if is_film else {"panels": all_keys[0].panels}
    filled = {"name": name, "rule": assembly.rule, "scene": chosen}
    details = ConfigDetails(replace(origin, themed_style=whole["style"]), assembly, scenes)
    return with_details(top.model_copy(update=filled | lists), details)
