"""Holds what the loader learns about a config beyond the values of its keys.

A `Config` is public, and its attributes are its keys. Everything else, such as where each key was
typed and how each colony is built, is in one private `ConfigDetails`. The functions here read it.
"""

from dataclasses import dataclass, replace
from pathlib import Path

from lifegen.base.errors import Place
from lifegen.boards.model import Boards
from lifegen.config.assets.builder import ColonyBuilder
from lifegen.config.schema.model import Config
from lifegen.config.schema.section import ValidationContext
from lifegen.config.schema.settings import Scene
from lifegen.config.schema.style import Style
from lifegen.config.yaml.tree import LocatedDict, locate
from lifegen.life.colony import Colony


@dataclass(frozen=True)
class Origin:
    """Records where a config came from, for messages and for the names of its outputs."""

    source: str  # the file or name that messages call it by
    stem: str  # what its outputs are called by default
    is_file: bool  # a YAML file, as opposed to a pattern, a name or Python objects
    tree: LocatedDict  # its keys as typed, after `extends` and overrides
    themed_style: LocatedDict  # its `style` as typed, laid over its theme
    context: ValidationContext
    is_dark_twin: bool = False  # whether it is the copy of a config that `output.dark` asks for

    @property
    def inputs(self) -> list[Path]:
        """Every file that was read to load the config."""
        return self.context.inputs

    def place_of(self, *path: str) -> Place:
        """Return where a key was typed, or else just the config's name."""
        place = locate(self.tree, path)
        return place if place.file else Place(self.source)


@dataclass(frozen=True)
class LoadedPanel:
    """Holds one panel's checked keys, with those that it inherits from its scene."""

    keys: Scene
    tree: LocatedDict  # the same keys, as typed
    own_tree: LocatedDict  # only those typed in the panel itself
    builder: ColonyBuilder | None  # None if it carries on; one with no parts if it has `boards`


@dataclass(frozen=True)
class LoadedScene:
    """Holds one scene's checked keys, with those that it inherits from the top level."""

    keys: Scene
    tree: LocatedDict  # the same keys, as typed
    builder: ColonyBuilder | None  # None for a card, and for a scene that carries on
    listed_panels: tuple[LoadedPanel, ...] = ()  # those under its `panels` key

    @property
    def is_card(self) -> bool:
        return self.keys.card is not None

    @property
    def carries_on(self) -> bool:
        """Whether it continues the colony of the scene before."""
        return not self.is_card and self.builder is None

    @property
    def panels(self) -> tuple[LoadedPanel, ...]:
        """The panels that it shows. A scene that lists none is its own only panel."""
        if self.is_card:
            return ()
        return self.listed_panels or (LoadedPanel(self.keys, self.tree, self.tree, self.builder),)


@dataclass(frozen=True)
class ConfigDetails:
    """Holds everything about a loaded config that is not one of its keys."""

    origin: Origin
    builder: ColonyBuilder  # of the top level's colony, or else that of the first scene with cells
    scenes: tuple[LoadedScene, ...]  # A config without `scenes` has one.
    dark_twin: Config | None = None  # the same config in the theme that `output.dark` names
    as_in_1_1_0: Config | None = None  # for `--check`, if that release read the config differently

    def colony_of_scene(self, number: int | None) -> Colony:
        """Return the colony that a scene begins or carries on. Scenes count from 1."""
        builders = [scene.builder for scene in self.scenes[: number or 0] if scene.builder]
        return (builders[-1] if builders else self.builder).colony


def details_of(config: Config) -> ConfigDetails:
    return config._details


def with_details(config: Config, details: ConfigDetails) -> Config:
    """Return a copy of a config that holds these details."""
    copy = config.model_copy()
    copy._details = details
    return copy


def origin_of(config: Config) -> Origin:
    return details_of(config).origin


def builder_of(config: Config) -> ColonyBuilder:
    return details_of(config).builder


def scenes_of(config: Config) -> tuple[LoadedScene, ...]:
    return details_of(config).scenes


def panels_of(config: Config) -> list[LoadedPanel]:
    """Return the panels of all of a config's scenes."""
    return [panel for scene in scenes_of(config) for panel in scene.panels]


def styles_of(config: Config) -> list[Style]:
    """Return the styles of all of a config's scenes and panels."""
    styles = [scene.keys.style for scene in scenes_of(config)]
    return styles + [panel.keys.style for panel in panels_of(config)]


def choose_panel_to_continue(index: int, panels: int, previous_panels: int) -> int:
    """Return the index of the panel in the scene before that a panel carries on from.

    If the two scenes have different numbers of panels, all carry on from the first.
    """
    return index if panels == previous_panels else 0


def dark_twin(config: Config) -> Config:
    """Return the config in the theme that its `output.dark` names."""
    twin = details_of(config).dark_twin
    assert twin
    return twin


def is_opaque(config: Config) -> bool:
    """Return whether every scene has an opaque background."""
    return all(scene.keys.style.is_opaque for scene in scenes_of(config))


def boards_of(config: Config) -> list[Boards]:
    """Return the different runs of boards that a config shows."""
    shown = (panel.keys.boards for panel in panels_of(config))
    return list(dict.fromkeys(filter(None, shown)))


def has_sound(config: Config) -> bool:
    return bool(config.output.audio) or any(scene.voice for scene in config.scenes)


def has_subtitles(config: Config) -> bool:
    return bool(config.output.subtitles) or any(scene.says for scene in config.scenes)


def without_cells(config: Config) -> Config:
    """Free a config's cells, so that a batch can hold thousands of configs at once.

    The cells are read again from their text when they are wanted.
    """
    details = details_of(config)
    for builder in [details.builder, *(panel.builder for panel in panels_of(config))]:
        if builder:
            builder.release()
    lighter = replace(
        details,
        origin=replace(details.origin, tree=details.origin.tree.without("colony")),
        dark_twin=details.dark_twin and without_cells(details.dark_twin),
        as_in_1_1_0=details.as_in_1_1_0 and without_cells(details.as_in_1_1_0),
    )
    return with_details(config, lighter)


def with_default_size(config: Config, size: int | tuple[int, int]) -> Config:
    """Return a config with this `output.size`, unless it gives its own."""
    if "size" in config.output.model_fields_set:
        return config
    return config.model_copy(update={"output": config.output.model_copy(update={"size": size})})
