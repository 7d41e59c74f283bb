"""A whole config."""

from collections.abc import Iterable
from dataclasses import dataclass, replace
from fractions import Fraction
from pathlib import Path
from typing import Annotated, get_args

from pydantic import Field

from lifegen.analysis.identity import Kind
from lifegen.base import limits
from lifegen.base.errors import InputError, Place, Problem, blaming
from lifegen.base.files import Inputs
from lifegen.base.geometry import Cell
from lifegen.base.units import parse_bytes
from lifegen.config.schema import values
from lifegen.config.schema.assembly import Assembly
from lifegen.config.schema.colours import ColourName
from lifegen.config.schema.output import Output, Target
from lifegen.config.schema.parts import PARTS, Part
from lifegen.config.schema.plot_range import PLOT_RANGE, PlotRange
from lifegen.config.schema.section import (
    AUTO,
    CELL,
    COUNT,
    GENERATION,
    NUMBER,
    TEXT,
    Read,
    Section,
    any_of,
    at_least,
    key,
    list_of,
    one_of,
)
from lifegen.config.schema.style import Style
from lifegen.config.yaml.tree import Keys, locate
from lifegen.life.colony import Colony
from lifegen.life.universe import ENGINES
from lifegen.rules.rule import Rule

_WORDS = any_of(TEXT, NUMBER)
_COUNT_OR_AUTO = Read(values.unless("auto", COUNT), any_of(AUTO, at_least(1)))


class Expect(Section):
    """Claims about the colony. A false one fails before anything is drawn."""

    kind: Annotated[str | None, one_of(*get_args(Kind))] = key(
        None, f"One of {', '.join(get_args(Kind))}."
    )
    period: Annotated[int | None, Read(COUNT, at_least(1))] = key(None, "In generations.")
    displacement: Annotated[Cell | None, CELL] = key(None, "`[dx, dy]` in one period.")
    population: Annotated[int | None, GENERATION] = key(None, "At generation 0.")


class Settings(Section):
    """A lifegen config. Only `colony` is required."""

    parts: Annotated[tuple[Part, ...], PARTS] = key(
        ...,
        "Cells, a catalogue name, a pattern file, pattern text, a part or a list of parts.",
        alias="colony",
    )
    name: Annotated[str | None, Read(values.text, _WORDS)] = key(
        None, "For galleries and alt text. Default: the pattern's name, else the file's."
    )
    description: Annotated[str | None, Read(values.text, _WORDS)] = key(
        None, "For galleries. Default: the pattern's comments."
    )
    tags: Annotated[
        tuple[str, ...], Read(values.one_or_more(values.text), any_of(_WORDS, list_of(_WORDS)))
    ] = key((), "Words to filter a gallery by.")
    extends: Annotated[None, Read(lambda _: None, TEXT)] = key(
        None, "A config to build on. Mappings merge, and all else replaces."
    )
    rule: Annotated[Rule | None, Read(lambda value: Rule(values.text(value)), TEXT)] = key(
        None, "A Life-like rule. Default: the pattern's own, else `B3/S23`."
    )
    generations: Annotated[int | None, _COUNT_OR_AUTO] = key(
        None, "How many generations to cover, counting from `start`.", "auto"
    )
    start: Annotated[
        int | None, Read(values.unless("auto", values.generation), any_of(AUTO, at_least(0)))
    ] = key(
        None,
        "The first generation shown. `auto` is 0, or with automatic `generations`, wherever the "
        "loop closes.",
        "auto",
    )
    step: Annotated[int | None, _COUNT_OR_AUTO] = key(
        None,
        "Generations a frame. `auto` is 1, or with automatic `generations`, what suits the run.",
        "auto",
    )
    plot_range: Annotated[PlotRange, PLOT_RANGE] = key(
        "auto",
        "`[[x0, x1], [y0, y1]]`, `n` for ±n, `auto`, `all`, `follow` or a list of keyframes.",
    )
    engine: Annotated[str, one_of(*ENGINES)] = key(
        "auto", "`auto`, `sparse`, `tiles` or `hashlife`. All give the same cells."
    )
    memory: Annotated[int, Read(parse_bytes, any_of(TEXT, at_least(1)))] = key(
        limits.DEFAULT_MEMORY, "The most that the engine may use.", "1GB"
    )
    style: Style = Field(default_factory=Style.model_construct, description="How it looks.")
    output: Output = Field(default_factory=Output.model_construct, description="What is written.")
    expect: Expect = Field(default_factory=Expect.model_construct, description="Claims to check.")


@dataclass(frozen=True)
class Origin:
    """Where a config came from."""

    source: str
    stem: str
    is_file: bool  # a YAML file, as opposed to a pattern, a name or Python objects
    tree: Keys  # as typed, after `extends` and overrides
    themed_style: Keys
    inputs: tuple[Path, ...]
    colour_names: tuple[ColourName, ...]

    def place_of(self, *path: str) -> Place:
        place = locate(self.tree, path)
        return place if place.file else Place(self.source)


@dataclass(frozen=True, repr=False)
class Config:
    """A loaded config. None stands for `auto`."""

    name: str
    description: str | None
    tags: tuple[str, ...]
    rule: Rule
    generations: int | None
    start: int | None
    step: int | None
    plot_range: PlotRange
    engine: str
    memory: int
    style: Style
    output: Output
    expect: Expect
    _assembly: Assembly
    _origin: Origin

    @property
    def colony(self) -> Colony:
        """Generation 0."""
        return self._assembly.colony

    def __repr__(self) -> str:
        return f"<Config {self.name!r}>"


def origin_of(config: Config) -> Origin:
    return config._origin


def assembly_of(config: Config) -> Assembly:
    return config._assembly


def targets_of(config: Config, stem: str | None = None) -> list[Target]:
    """The files that a config asks for."""
    targets = config.output.targets(stem or config._origin.stem)
    if not config.style.is_opaque and any(target.format == "mp4" for target in targets):
        message = "MP4 cannot have a transparent background; write gif, webm, webp, apng or png"
        raise InputError(Problem(message, config._origin.place_of("style", "background")))
    inputs = Inputs(config._origin.inputs)
    for target in targets:
        inputs.protect(target.existing_files())
    frames = -(-(config.generations or 1) // (config.step or 1))
    check_length(config, frames, config.output.fps or Fraction(1), targets)
    return targets


def check_length(config: Config, frames: int, fps: Fraction, targets: Iterable[Target]) -> None:
    place = config._origin.place_of("output", "hold" if config.output.hold else "loop")
    with blaming(place.file, place.line):
        config.output.check_length(frames, fps, targets)


def travelling_light(config: Config) -> Config:
    """For a batch: without the cells, which are read again from their text when they are wanted."""
    config._assembly.release()
    origin = replace(config._origin, tree=config._origin.tree.without("colony"))
    return replace(config, _origin=origin)


def with_default_size(config: Config, size: int | tuple[int, int]) -> Config:
    """For uses that want smaller pictures than usual, unless the config gives a size."""
    if "size" in config.output.model_fields_set:
        return config
    return replace(config, output=config.output.model_copy(update={"size": size}))
