"""A whole config."""

from collections.abc import Iterable
from dataclasses import dataclass, replace
from fractions import Fraction
from pathlib import Path
from typing import Annotated, Any

from pydantic import Field

from lifegen.base.errors import InputError, Place, Problem, blaming
from lifegen.base.files import Inputs, refuse_case_clashes
from lifegen.config.schema import values
from lifegen.config.schema.assembly import Assembly
from lifegen.config.schema.output import Output, Target
from lifegen.config.schema.pace import USUAL_FPS
from lifegen.config.schema.section import Findings, key
from lifegen.config.schema.settings import Scene, Settings, pace_of
from lifegen.config.yaml.tree import Keys, locate
from lifegen.life.colony import Colony


@dataclass(frozen=True)
class Origin:
    """Where a config came from."""

    source: str
    stem: str
    is_file: bool  # a YAML file, as opposed to a pattern, a name or Python objects
    tree: Keys  # as typed, after `extends` and overrides
    themed_style: Keys
    findings: Findings
    is_dark_twin: bool = False  # whether it is the copy of a config that `output.dark` asks for

    @property
    def inputs(self) -> list[Path]:
        return self.findings.inputs

    def place_of(self, *path: str) -> Place:
        place = locate(self.tree, path)
        return place if place.file else Place(self.source)


class Config(Settings):
    """A lifegen config. It needs a `colony`, here or in its `scenes` or `panels`."""

    output: Output = Field(default_factory=Output.model_construct, description="What is written.")
    # The loader reads the scenes itself, as each is laid over the keys here.
    scenes: Annotated[tuple[Scene, ...], values.parsed_by(lambda _: (), list[Scene])] = key(
        (), "A list of scenes, which make a film."
    )
    scene: Annotated[int | None, values.parsed_by(values.text, int | str)] = key(
        None, "Render only this scene: its number, from 1, or its name."
    )

    poster: values.OrAuto[values.Generation] = key(
        None, "The generation that stands for it in a gallery or a printed page.", "auto"
    )

    # The loader fills these in, along with `name` and `rule` if they were left out.
    _assembly: Assembly
    _origin: Origin
    _scenes: tuple[Scene, ...]
    _dark: "Config | None" = None
    _as_in_1_1_0: "Config | None" = None  # for `--check`, if that release read it differently

    @property
    def colony(self) -> Colony:
        """Generation 0 of the config's colony.

        If `scene` picks a scene, this is the colony that the scene begins or carries on. Otherwise
        it is the top level's, or else that of the first scene with cells.
        """
        up_to_chosen = self._scenes[: self.scene or 0]
        assemblies = [scene.assembly for scene in up_to_chosen if scene.assembly]
        return (assemblies[-1] if assemblies else self._assembly).colony

    def __repr__(self) -> str:
        return f"<Config {self.name!r}>"

    __str__ = __repr__


def json_schema() -> dict[str, Any]:
    schema = Config.model_json_schema()
    schema["anyOf"] = [{"required": [name]} for name in ("colony", "scenes", "panels", "extends")]
    dialect = "https://json-schema.org/draft/2020-12/schema"
    return {"$schema": dialect, **schema, "title": "lifegen config"}


def origin_of(config: Config) -> Origin:
    return config._origin


def assembly_of(config: Config) -> Assembly:
    return config._assembly


def scenes_of(config: Config) -> tuple[Scene, ...]:
    """A clip is a film of one scene."""
    return config._scenes


def panels_of(config: Config) -> list[Scene]:
    return [panel for scene in config._scenes for panel in scene.shown]


def dark_twin(config: Config) -> Config:
    """The same in the theme that `output.dark` names."""
    assert config._dark
    return config._dark


def is_opaque(config: Config) -> bool:
    return all(scene.style.is_opaque for scene in config._scenes)


def targets_of(config: Config, stem: str | None = None) -> list[Target]:
    """The files that a config asks for."""
    targets = config.output.targets(stem or config._origin.stem)
    if config.scene:
        targets = _beside_the_film(config, targets)
    if config.output.dark:
        targets += _dark_twins(config, targets)
    refuse_case_clashes([*config.output.path, *(target.path for target in targets)])
    clear = next((scene for scene in config._scenes if not scene.style.is_opaque), None)
    if clear and any(target.format == "mp4" for target in targets):
        message = "MP4 cannot have a transparent background; write gif, webm, webp, apng or png"
        with blaming(config._origin.source):
            raise InputError(Problem(message, clear.place_of("style", "background")))
    inputs = Inputs(config._origin.inputs)
    for target in targets:
        inputs.protect(target.existing_files())
    least = pace_of(config).frames(config.output.fps or USUAL_FPS) if not config.scenes else 1
    check_length(config, least or 1, config.output.fps or Fraction(1), targets)
    return targets


def _dark_twins(config: Config, targets: list[Target]) -> list[Target]:
    """Return the dark twin of each target, and refuse one that would replace another output."""
    twins = [target.with_ending("dark")._replace(is_dark=True) for target in targets]
    taken = {target.path.absolute() for target in targets}
    for target, twin in zip(targets, twins, strict=True):
        if twin.path.absolute() in taken:
            message = f"{twin.path} is both an output and the dark twin of {target.path}"
            with blaming(config._origin.source):
                raise InputError(Problem(message, config._origin.place_of("output", "dark")))
    return twins


def _beside_the_film(config: Config, targets: list[Target]) -> list[Target]:
    """One scene must not replace the whole film, unless a path is given for that purpose."""
    typed_in = config._origin.place_of("output", "path")
    is_in_a_config = typed_in.line and Path(typed_in.file) in config._origin.inputs
    is_for_film = is_in_a_config and typed_in.file != config._origin.place_of("scene").file
    named = () if is_for_film else config.output.path
    return [
        target if target.path in named else target.with_ending(f"scene-{config.scene}")
        for target in targets
    ]


def check_length(config: Config, frames: int, fps: Fraction, targets: Iterable[Target]) -> None:
    place = config._origin.place_of("output", "hold" if config.output.hold else "loop")
    with blaming(place.file, place.line):
        config.output.check_length(frames, fps, targets)


def travelling_light(config: Config) -> Config:
    """For a batch: without the cells, which are read again from their text when they are wanted."""
    for assembly in filter(None, [config._assembly, *(p.assembly for p in panels_of(config))]):
        assembly.release()
    light = config.model_copy()
    light._origin = replace(config._origin, tree=config._origin.tree.without("colony"))
    light._dark = config._dark and travelling_light(config._dark)
    light._as_in_1_1_0 = config._as_in_1_1_0 and travelling_light(config._as_in_1_1_0)
    return light


def with_default_size(config: Config, size: int | tuple[int, int]) -> Config:
    """For uses that want smaller pictures than usual, unless the config gives a size."""
    if "size" in config.output.model_fields_set:
        return config
    return config.model_copy(update={"output": config.output.model_copy(update={"size": size})})
