"""Loads a source of any kind as a `Config`, and reports every mistake in it at once.

A source is read into a tree of unchecked values, and overrides such as `--set` are merged over it.
Its top level, its scenes and their panels are then validated, and resolved once to a `FilmSpec`.
"""

from collections.abc import Sequence
from dataclasses import replace
from typing import Any

from lifegen.base.errors import InputError, Place, error_location
from lifegen.base.files import make_name_readable
from lifegen.config.assets.builder import ColonyBuilder
from lifegen.config.load import sweeps
from lifegen.config.load.dark import make_dark_twin
from lifegen.config.load.panels import expand_varied_panels, make_builder
from lifegen.config.load.scenes import (
    SceneReader,
    find_selected_scene,
    find_unmatched_keys,
    link_scenes,
)
from lifegen.config.load.sources import TreeReader
from lifegen.config.load.streams import has_streams, take_boards
from lifegen.config.model import Config, Origin
from lifegen.config.schema.pace import USUAL_FPS
from lifegen.config.schema.section import validate_as
from lifegen.config.schema.settings import pace_of
from lifegen.config.schema.size import list_given_sides
from lifegen.config.spec import CLIP, FILM, FilmSpec, SceneSpec
from lifegen.config.tree import LocatedDict, Places, merge_trees


def load(source: Any, overrides: Sequence[LocatedDict] = ()) -> Config:
    """Load a config file, pattern file, pattern name, mapping, colony or loaded config.

    The overrides are merged over its settings, in order. A config with `vary` is loaded as its
    first variant, and `load_variant` then gives any of them.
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
    return _load(source, overrides)


def count_variants(config: Config) -> int:
    """Return how many configs one stands for, which is 1 unless it is a sweep."""
    origin = config.origin
    axes = sweeps.read_axes(origin.as_typed) if origin.as_typed and origin.is_sweep else []
    return sweeps.count_variants(axes)


def load_variant(config: Config, number: int) -> Config:
    """Return a sweep's nth variant, counting from 0, without the checks of `check_names`.

    Any other config is its own only variant.
    """
    return _load(config, (), number) if config.origin.is_sweep else config


def _load(source: Any, overrides: Sequence[LocatedDict], variant: int | None = None) -> Config:
    """Return a source's config, or raise an InputError that lists all of its mistakes."""
    reader = TreeReader()
    label = ""
    config = None
    with reader.collect_problems():
        tree, label, stem, is_file, fields = reader.open(source)
        for override in overrides:
            tree = sweeps.merge_settings(tree, reader.apply_extends(override))
        origin = Origin(label, stem, is_file, tree, reader.context, fields or {})
        origin = _apply_vary(reader, origin, variant)
        config = _build_config(reader, origin)
    if config and not reader.problems and has_streams(config.spec):
        check_names(config)  # A misspelt colour must not cost the user a long simulation.
        take_boards(config.spec)
        if any(panel.series for panel in config.spec.panels):
            with reader.collect_problems():  # The generator may have filled their lists as it ran.
                config = _build_config(reader, origin)
    if reader.problems or not config:
        # Each scene validates the keys that it inherits, so one mistake can be found many times.
        unique_problems = dict.fromkeys([*reader.problems, *reader.context.find_unknown_names()])
        with error_location(label):
            raise InputError(*sorted(unique_problems, key=lambda problem: problem.place))
    return config


def _apply_vary(reader: TreeReader, origin: Origin, number: int | None) -> Origin:
    """Return an origin whose tree has no `vary`, but the keys of one variant or a panel for each.

    With no `number` it is the first variant, which then stands for the whole sweep.
    """
    axes = sweeps.read_axes(origin.tree)
    tree = origin.tree.without("vary")
    if (with_panels := expand_varied_panels(tree, axes)) is not None:
        return replace(origin, tree=with_panels, as_typed=origin.tree)
    if not axes:
        return replace(origin, tree=tree)
    variant = sweeps.choose_variant(axes, number or 0)
    tree = merge_trees(tree, reader.apply_extends(variant.override))
    tree = sweeps.apply_fields(tree, axes, variant.fields)
    as_typed = origin.tree if number is None else None
    return replace(origin, tree=tree, fields=variant.fields, as_typed=as_typed)


def check_names(config: Config) -> None:
    """Raise an InputError if the config has an unknown colour or font, or a bad formula."""
    if problems := config.origin.context.find_unknown_names():
        raise InputError(*problems)


def _build_config(reader: TreeReader, origin: Origin) -> Config | None:
    """Validate the origin's tree and return its config, or None if the reader has any problem."""
    tree = origin.tree
    top_level: Config | None = None
    with reader.collect_problems():
        top_level = validate_as(Config, reader.apply_theme(tree), reader.context)
    top_builder = top_level and make_builder(top_level, tree, origin.source)
    read_scenes = SceneReader(reader, tree, top_level, origin.source).read_scenes(top_builder)
    if reader.problems or not (top_level and top_builder):
        return None
    scenes = link_scenes([scene.spec for scene in read_scenes], top_level.series)
    reader.problems += find_unmatched_keys(scenes)
    if origin.as_typed:
        names = {each.name for scene in scenes for panel in scene.panels for each in panel.series}
        with reader.collect_problems():
            sweeps.refuse_ambiguous_fields(origin.as_typed, names)
    builder = top_builder
    if not top_builder.parts:  # A film of nothing but cards keeps this empty colony.
        builders = (panel.builder for scene in scenes for panel in scene.panels)
        builder = next(filter(None, builders), top_builder)
    derived_fields: dict[str, Any] = {
        "name": top_level.name or top_builder.metadata.name or make_name_readable(origin.stem),
        "rule": builder.rule,
        "scene": find_selected_scene(scenes, tree),
    }
    if tree.has_value("scenes"):
        derived_fields["scenes"] = tuple(scene.keys for scene in read_scenes)
    else:
        derived_fields["panels"] = read_scenes[0].keys.panels
    config: Config = top_level.model_copy(update=derived_fields)
    spec = _resolve_film(config, origin, builder, scenes)
    dark_spec = make_dark_twin(reader, spec, config.output.dark) if config.output.dark else None
    return config.with_specs(origin, spec, dark_spec)


def _resolve_film(
    config: Config, origin: Origin, builder: ColonyBuilder, scenes: tuple[SceneSpec, ...]
) -> FilmSpec:
    output = config.output
    is_film = bool(config.scenes)
    pace = pace_of(config)
    has_boards = any(panel.boards for panel in scenes[0].panels)
    return FilmSpec(
        name=config.name,
        builder=builder,
        expect=config.expect,
        scenes=scenes,
        selected_scene=None if config.scene is None else config.scene - 1,
        conventions=FILM if is_film else CLIP,
        size=output.pixels,
        dpi=max(list_given_sides(output.pixels)) / output.inches if output.inches else None,
        fps=output.fps or (USUAL_FPS if is_film else None),
        hold=output.hold,
        plays=output.plays,
        max_size=output.max_size,
        poster=config.poster,
        is_self_paced=not (is_film or output.fps or pace.is_timed or pace.has_length or has_boards),
        tracks=output.audio or (),
        subtitles=output.subtitles or (),
        burns_subtitles=output.burn_subtitles,
        source=origin.source,
        place_of=Places(origin.tree.without("colony"), Place(origin.source)),
    )
