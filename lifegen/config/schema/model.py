"""A whole config."""

from collections.abc import Iterable
from dataclasses import dataclass, replace
from fractions import Fraction
from pathlib import Path
from typing import Annotated, Any, get_args

from pydantic import Field

from lifegen.analysis.identity import Kind
from lifegen.base import limits
from lifegen.base.errors import InputError, Place, Problem, blaming
from lifegen.base.files import Inputs
from lifegen.config.schema import values
from lifegen.config.schema.assembly import Assembly
from lifegen.config.schema.output import Output, Target
from lifegen.config.schema.parts import Parts
from lifegen.config.schema.plot_range import PlotRange
from lifegen.config.schema.section import Findings, Section, key
from lifegen.config.schema.style import Style
from lifegen.config.schema.values import Count, Generation, OneOrMore, OrAuto, Words
from lifegen.config.yaml.tree import Keys, locate
from lifegen.life.colony import Colony
from lifegen.life.universe import EngineName
from lifegen.rules.rule import Rule


class Expect(Section):
    """Claims about the colony. A false one fails before anything is drawn."""

    kind: values.Choice[Kind] | None = key(None, f"One of {', '.join(get_args(Kind))}.")
    period: Count | None = key(None, "In generations.")
    displacement: values.CellAt | None = key(None, "`[dx, dy]` in one period.")
    population: Generation | None = key(None, "At generation 0.")


@dataclass(frozen=True)
class Origin:
    """Where a config came from."""

    source: str
    stem: str
    is_file: bool  # a YAML file, as opposed to a pattern, a name or Python objects
    tree: Keys  # as typed, after `extends` and overrides
    themed_style: Keys
    findings: Findings

    @property
    def inputs(self) -> list[Path]:
        return self.findings.inputs

    def place_of(self, *path: str) -> Place:
        place = locate(self.tree, path)
        return place if place.file else Place(self.source)


class Config(Section):
    """A lifegen config. Only `colony` is required."""

    parts: Parts = key(
        ...,
        "Cells, a catalogue name, a pattern file, pattern text, a part or a list of parts.",
        alias="colony",
    )
    name: Words = key(
        None, "For galleries and alt text. Default: the pattern's name, else the file's."
    )
    description: Words | None = key(None, "For galleries. Default: the pattern's comments.")
    tags: OneOrMore[Words] = key((), "Words to filter a gallery by.")
    extends: Annotated[None, values.parsed_by(lambda _: None, str)] = key(
        None, "A config to build on. Mappings merge, and all else replaces."
    )
    rule: Annotated[Rule, values.parsed_by(lambda value: Rule(values.text(value)), str)] = key(
        None, "A Life-like rule. Default: the pattern's own, else `B3/S23`."
    )
    generations: OrAuto[Count] = key(
        None, "How many generations to cover, counting from `start`.", "auto"
    )
    start: OrAuto[Generation] = key(
        None,
        "The first generation shown. `auto` is 0, or with automatic `generations`, wherever the "
        "loop closes.",
        "auto",
    )
    step: OrAuto[Count] = key(
        None,
        "Generations a frame. `auto` is 1, or with automatic `generations`, what suits the run.",
        "auto",
    )
    plot_range: PlotRange = key(
        "auto",
        "`[[x0, x1], [y0, y1]]`, `n` for ±n, `auto`, `all`, `follow` or a list of keyframes.",
    )
    engine: values.Choice[EngineName] = key(
        "auto", "`auto`, `sparse`, `tiles` or `hashlife`. All give the same cells."
    )
    memory: values.Bytes = key(limits.DEFAULT_MEMORY, "The most that the engine may use.", "1GB")
    style: Style = Field(default_factory=Style.model_construct, description="How it looks.")
    output: Output = Field(default_factory=Output.model_construct, description="What is written.")
    expect: Expect = Field(default_factory=Expect.model_construct, description="Claims to check.")

    # The loader fills these in, along with `name` and `rule` if they were left out.
    _assembly: Assembly
    _origin: Origin

    @property
    def colony(self) -> Colony:
        """Generation 0."""
        return self._assembly.colony

    def __repr__(self) -> str:
        return f"<Config {self.name!r}>"

    __str__ = __repr__


def json_schema() -> dict[str, Any]:
    schema = Config.model_json_schema()
    # A config that extends another can leave the colony to it.
    schema["anyOf"] = [{"required": schema.pop("required")}, {"required": ["extends"]}]
    dialect = "https://json-schema.org/draft/2020-12/schema"
    return {"$schema": dialect, **schema, "title": "lifegen config"}


def origin_of(config: Config) -> Origin:
    return config._origin


def assembly_of(config: Config) -> Assembly:
    return config._assembly


def least_frames(config: Config) -> int:
    return -(-(config.generations or 1) // (config.step or 1))


def targets_of(config: Config, stem: str | None = None) -> list[Target]:
    """The files that a config asks for."""
    targets = config.output.targets(stem or config._origin.stem)
    if not config.style.is_opaque and any(target.format == "mp4" for target in targets):
        message = "MP4 cannot have a transparent background; write gif, webm, webp, apng or png"
        raise InputError(Problem(message, config._origin.place_of("style", "background")))
    inputs = Inputs(config._origin.inputs)
    for target in targets:
        inputs.protect(target.existing_files())
    check_length(config, least_frames(config), config.output.fps or Fraction(1), targets)
    return targets


def check_length(config: Config, frames: int, fps: Fraction, targets: Iterable[Target]) -> None:
    place = config._origin.place_of("output", "hold" if config.output.hold else "loop")
    with blaming(place.file, place.line):
        config.output.check_length(frames, fps, targets)


def travelling_light(config: Config) -> Config:
    """For a batch: without the cells, which are read again from their text when they are wanted."""
    config._assembly.release()
    light = config.model_copy()
    light._origin = replace(config._origin, tree=config._origin.tree.without("colony"))
    return light


def with_default_size(config: Config, size: int | tuple[int, int]) -> Config:
    """For uses that want smaller pictures than usual, unless the config gives a size."""
    if "size" in config.output.model_fields_set:
        return config
    return config.model_copy(update={"output": config.output.model_copy(update={"size": size})})
