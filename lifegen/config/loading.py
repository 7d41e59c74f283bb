"""Loading a source of any kind, with every mistake in it reported at once."""

from collections.abc import Sequence
from typing import Any

from lifegen.base.errors import InputError, Problem, blaming
from lifegen.base.files import readable
from lifegen.config import films
from lifegen.config.schema.assembly import Assembly
from lifegen.config.schema.model import Config, Origin, origin_of
from lifegen.config.schema.section import checked
from lifegen.config.trees import TreeReader
from lifegen.config.yaml.tree import Keys, locate, merged
from lifegen.rules.rule import CONWAY


def load(source: Any, overrides: Sequence[Keys] = ()) -> Config:
    """A config file, pattern file, name, mapping, colony or loaded config, as a Config."""
    config = skim(source, overrides)
    check_colours(config)
    return config


def skim(source: Any, overrides: Sequence[Keys] = ()) -> Config:
    """Like `load`, but a sound config's colour names are left for the planner to check."""
    if isinstance(source, Config) and not any(overrides):
        return source
    reader = TreeReader()
    label = ""
    with reader.collecting():
        tree, label, stem, is_file = reader.open(source)
        for override in overrides:
            tree = merged(tree, reader.extended(override))
        whole = reader.with_theme(tree)
        origin = Origin(label, stem, is_file, tree, whole["style"], reader.findings)
        if config := _config(reader, whole, origin):
            return config
    found = dict.fromkeys([*reader.problems, *reader.findings.unknown_colours()])
    with blaming(label):
        raise InputError(*sorted(found, key=lambda problem: problem.place))


def check_colours(config: Config) -> None:
    if problems := origin_of(config).findings.unknown_colours():
        raise InputError(*problems)


def _config(reader: TreeReader, whole: Keys, origin: Origin) -> Config | None:
    """None if there is any mistake."""
    tree = origin.tree
    top: Config | None = None
    if tree.get("colony") is None and tree.get("scenes") is None:
        reader.problems.append(Problem("'colony' is required", locate(tree, [])))
    with reader.collecting():
        top = checked(Config, whole, reader.findings)
    scenes = films.read_scenes(reader, tree, top, origin.source)
    if reader.problems or not top:
        return None
    assemblies = (scene.assembly for scene in scenes if scene.assembly)
    assembly = next(assemblies, Assembly((), top.rule or CONWAY, top.memory, origin.source))
    is_film = tree.get("scenes") is not None
    if is_film and top.parts:
        assembly = films.assembly_for(top, tree, origin.source)
    name = top.name or (top.parts and assembly.credits.name) or readable(origin.stem)
    chosen = films.number_of(scenes, tree)
    filled = {"name": name, "rule": assembly.rule, "scenes": scenes if is_film else ()}
    config: Config = top.model_copy(update=filled | {"scene": chosen})
    config._assembly = assembly
    config._origin = origin
    config._scenes = scenes
    return config
