"""Defines `Settings`, the keys that a config's top level and its scenes share, and `Scene`.

It also has the models of two small sections: `Expect` for `expect`, and `Arrangement` for `layout`.
"""

from fractions import Fraction
from typing import Annotated, Any, Self, get_args

from pydantic import Field, model_validator

from lifegen.analysis.identity import Kind
from lifegen.base import limits
from lifegen.base.errors import InputError
from lifegen.config.assets.audio import MeasuredSoundFile
from lifegen.config.assets.boards import BoardsKey
from lifegen.config.assets.patterns import read_rule
from lifegen.config.assets.subtitles import Speech
from lifegen.config.schema import values
from lifegen.config.schema.boxes import CellBoxes
from lifegen.config.schema.pace import Duration, Pace, Seconds, SpeedOrRamp
from lifegen.config.schema.parts import Parts
from lifegen.config.schema.plot_range import PlotRange
from lifegen.config.schema.section import Section, key
from lifegen.config.schema.style import Style
from lifegen.config.schema.values import Count, DrawnText, Generation, OneOrMore, OrAuto, PlainText
from lifegen.life.universe import EngineName
from lifegen.rules.rule import Rule

# What the JSON Schema accepts as `panels`.
_Panels = list[dict[str, Any]] | dict[str, Any]


class Expect(Section):
    """Claims about the colony. A false one fails before anything is drawn."""

    kind: values.Choice[Kind] | None = key(None, f"One of {', '.join(get_args(Kind))}.")
    period: Count | None = key(None, "In generations.")
    displacement: values.CellPosition | None = key(None, "`[dx, dy]` in one period.")
    population: Generation | None = key(None, "At generation 0.")


class Arrangement(Section):
    """How panels are laid out."""

    columns: OrAuto[Annotated[int, values.between(1, limits.PANELS)]] = key(
        None, "Panels in a row.", "auto"
    )
    gap: OrAuto[Annotated[Fraction, values.between(0, 1)]] = key(
        None, "Space between panels, as a fraction of the picture's shorter side.", "auto"
    )
    arrows: values.Flag = key(
        False, "An arrow between neighbours, with the generations from one to the next."
    )
    share: values.Flag = key(True, "Make automatic ranges one range.")


class Settings(Section):
    """Declares the keys that `Config` and `Scene` have in common."""

    # The rule is read first, as a pattern may need it.
    rule: Annotated[Rule, values.parsed_by(read_rule, str)] = key(
        None, "A rule's notation, name or file. Default: the pattern's own, else `B3/S23`."
    )
    parts: Parts = key(
        (),
        "Cells, a catalogue name, a pattern file, pattern text, a part or a list of parts.",
        alias="colony",
    )
    boards: BoardsKey = key(
        None, "In place of `colony`: another program's boards, as a `.npy` or `.npz` file."
    )
    name: PlainText = key(
        None, "For galleries and alt text. Default: the pattern's name, else the file's."
    )
    description: PlainText | None = key(None, "For galleries. Default: the pattern's comments.")
    tags: OneOrMore[PlainText] = key((), "Words to filter a gallery by.")
    # The loader applies `extends` before validation, so the field is only for the schema.
    extends: Annotated[None, values.parsed_by(lambda _: None, str)] = key(
        None, "A config to build on. Your own keys are merged over it."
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
    speed: SpeedOrRamp = key(
        None, "Generations a second: `0` pauses, and `[a, b]` goes from a to b geometrically."
    )
    duration: Duration = key(None, "Seconds, as in `4`, `4s` or `1:30`.")
    plot_range: PlotRange = key(
        "auto",
        "`[[x0, x1], [y0, y1]]`, `n` for ±n, `auto`, `all`, `follow` or a list of keyframes.",
    )
    engine: values.Choice[EngineName] = key(
        "auto", "`auto`, `sparse`, `tiles` or `hashlife`. All give the same cells."
    )
    memory: values.Bytes = key(limits.DEFAULT_MEMORY, "The most that the engine may use.", "1GB")
    style: Style = Field(default_factory=Style.model_construct, description="How it looks.")
    expect: Expect = Field(default_factory=Expect.model_construct, description="Claims to check.")
    # The loader reads the panels itself, as each is merged over the keys here.
    panels: Annotated[tuple[Any, ...], values.parsed_by(lambda _: (), _Panels)] = key(
        (),
        "A list of panels, each with its own `colony` or `boards`, `rule`, `start`, `plot_range`, "
        "`style`, `name` or `expect`. "
        "`{start: [0, 1]}` is short for `[{start: 0}, {start: 1}]`.",
    )
    layout: Arrangement = Field(
        default_factory=Arrangement.model_construct, description="Columns, gaps and arrows."
    )

    @model_validator(mode="after")
    def _check_cells(self) -> Self:
        if self.boards and "parts" in self.model_fields_set:
            raise InputError("give `colony` or `boards`, not both; `panels` can show one of each")
        return self


class Scene(Settings):
    """A stretch of a film. It can also have any top-level key but `output` and `scenes`."""

    card: DrawnText | None = key(None, "Large centred text, and no cells.")
    subtitle: DrawnText | None = key(None, "Smaller text under a card's.")
    fade: Seconds = key(Fraction(0), "Seconds of cross-fade from the picture before.", 0)
    move: Seconds | None = key(
        None, "Seconds in which the camera eases to this `plot_range`. `0` cuts.", 1.5
    )
    add: Parts = key((), "Parts, as for `colony`, joined to the running colony as it begins.")
    remove: CellBoxes = key(
        (), "A box `[[x0, x1], [y0, y1]]` or a list of boxes, cleared as it begins, before `add`."
    )
    voice: MeasuredSoundFile | None = key(
        None,
        "A recording that starts with the scene. Without a length of its own, the scene lasts as "
        "long as the recording and half a second more.",
    )
    says: Speech | None = key(
        None,
        "The words spoken, for subtitles: text, or an SRT or WebVTT file timed from its start.",
    )

    @model_validator(mode="after")
    def _check_card(self) -> Self:
        if self.subtitle is not None and self.card is None:
            raise InputError("a `subtitle` needs a `card`; under cells, use `style.caption`")
        return self


def pace_of(settings: Settings) -> Pace:
    """Return the four keys that say how long and how fast a scene plays."""
    return Pace(settings.generations, settings.speed, settings.duration, settings.step)
