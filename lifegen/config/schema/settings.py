"""Defines `Settings`, the keys that a config's top level and its scenes share, and `Scene`.

It also has the models of two small sections: `Expect` for `expect`, and `Arrangement` for `layout`.
"""

from fractions import Fraction
from typing import Annotated, Any, Literal, Self, get_args

from pydantic import Field, model_validator

from lifegen.analysis.species import Kind
from lifegen.base import limits
from lifegen.base.errors import InputError
from lifegen.config.assets.audio import MeasuredSoundFile
from lifegen.config.assets.boards import BoardsKey
from lifegen.config.assets.patterns import read_rule
from lifegen.config.assets.series import SeriesKey
from lifegen.config.schema import values
from lifegen.config.schema.boxes import CellBoxes, PlotRange
from lifegen.config.schema.narration import Speech
from lifegen.config.schema.pace import Duration, Pace, Seconds, SpeedOrRamp
from lifegen.config.schema.parts import Parts
from lifegen.config.schema.section import Section, key
from lifegen.config.schema.style import Style
from lifegen.config.schema.values import Count, DrawnText, Generation, OneOrMore, OrAuto, PlainText
from lifegen.life.universe import EngineName
from lifegen.rules.rule import Rule

# What the JSON Schema accepts as `panels`.
_Panels = list[dict[str, Any]] | dict[str, Any] | Literal["vary"]


class Expect(Section):
    """Claims about the colony. A false one fails before anything is drawn."""

    kind: values.Choice[Kind] | None = key(None, f"One of {', '.join(get_args(Kind))}.")
    period: Count | None = key(None, "Its period, in generations.")
    displacement: values.CellPosition | None = key(
        None, "How far it moves in one period, as `[dx, dy]`."
    )
    population: Generation | None = key(None, "How many live cells it starts with.")
    settles_at: Generation | None = key(None, "The generation at which it settles or dies.")
    leaves: dict[str, Generation] | None = key(
        None, "The objects that it settles into, as in `{blinker: 4}`."
    )
    rotor: Generation | None = key(None, "How many cells of an oscillator change.")
    stator: Generation | None = key(None, "How many cells of an oscillator are always alive.")


class Arrangement(Section):
    """How panels are laid out."""

    columns: OrAuto[Annotated[int, values.between(1, limits.PANELS)]] = key(
        None, "The number of panels in a row.", "auto"
    )
    column_titles: OneOrMore[DrawnText] = key((), "The words above each column of panels.")
    row_titles: OneOrMore[DrawnText] = key((), "The words beside each row of panels.")
    gap: OrAuto[Annotated[Fraction, values.between(0, 1)]] = key(
        None, "The space between panels, as a fraction of the picture's shorter side.", "auto"
    )
    arrows: values.Flag = key(
        False,
        "Draw an arrow from each panel to the next, marked with the generations between them.",
    )
    share: values.Flag = key(
        True, "Give all panels the same automatic `plot_range`, and the same automatic `limits`."
    )


class Settings(Section):
    """Declares the keys that `Config` and `Scene` have in common."""

    # The rule is read first, as a pattern may need it.
    rule: Annotated[Rule, values.parsed_by(read_rule, str)] = key(
        None,
        "The rule, as notation, a name or a file. The default is the pattern's own rule, or "
        "else `B3/S23`.",
    )
    parts: Parts = key(
        (),
        "The starting cells: a list of `[x, y]`, a famous pattern's name, a pattern file or its "
        "text. It can also be a part, or a list of parts.",
        alias="colony",
    )
    boards: BoardsKey = key(
        None, "A `.npy` or `.npz` file of another program's boards, to show in place of a `colony`."
    )
    series: SeriesKey = key(
        (),
        "Your own numbers, one for each generation from 0: names with lists, or a CSV file with a "
        "header. Each name is a field in captions and a column of a `.csv` output.",
    )
    name: PlainText = key(
        None,
        "Its name in galleries and alt text. The default is the pattern's name, or else the "
        "file's.",
    )
    description: PlainText | None = key(
        None, "Its description in galleries. The default is the pattern's comments."
    )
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
        "The first generation that is shown, and the only one in a still. `auto` is 0, unless "
        "an automatic loop has to start later.",
        "auto",
    )
    step: OrAuto[Count] = key(
        None,
        "The generations from one frame to the next. `auto` is 1 if you give the length, and is "
        "otherwise chosen to suit the pattern.",
        "auto",
    )
    speed: SpeedOrRamp = key(
        None,
        "The generations in a second. `0` pauses. `[a, b]` goes from a to b, changing by the "
        "same factor in each second.",
    )
    duration: Duration = key(None, "The length in seconds, as in `4`, `4s` or `1:30`.")
    plot_range: PlotRange = key(
        "auto",
        "What is in view: the limits `[[x0, x1], [y0, y1]]`, or a number n for −n to n. It can "
        "also be `auto`, `all`, `follow` or a list of keyframes.",
    )
    engine: values.Choice[EngineName] = key(
        "auto",
        "The algorithm that runs the rule: `auto`, `sparse`, `tiles` or `hashlife`. All give "
        "the same cells.",
    )
    memory: values.Bytes = key(
        limits.DEFAULT_MEMORY, "The most memory that the engine may use.", "1GB"
    )
    style: Style = Field(
        default_factory=Style.model_construct, description="How the picture looks."
    )
    expect: Expect = Field(
        default_factory=Expect.model_construct,
        description="Claims about the colony, which are checked before it is drawn.",
    )
    # The loader reads the panels itself, as each is merged over the keys here.
    panels: Annotated[tuple[Any, ...], values.parsed_by(lambda _: (), _Panels)] = key(
        (),
        "A list of panels, each with its own `colony` or `boards`, `rule`, `start`, `plot_range`, "
        "`series`, `style`, `name` or `expect`. "
        "`{start: [0, 1]}` is short for `[{start: 0}, {start: 1}]`. "
        "`vary` makes a panel of each variant.",
    )
    layout: Arrangement = Field(
        default_factory=Arrangement.model_construct, description="How the panels are laid out."
    )

    @model_validator(mode="after")
    def _check_cells(self) -> Self:
        if self.boards and "parts" in self.model_fields_set:
            raise InputError("give `colony` or `boards`, not both; `panels` can show one of each")
        return self


class Scene(Settings):
    """A stretch of a film.

    It can also have any top-level key but `output`, `scenes`, `scene`, `poster` and `vary`.
    """

    card: DrawnText | None = key(None, "Large centred text. A scene with a card shows no cells.")
    subtitle: DrawnText | None = key(None, "Smaller text under a card's.")
    fade: Seconds = key(Fraction(0), "The seconds of cross-fade from the scene before.", 0)
    move: Seconds | None = key(
        None,
        "The seconds that the camera takes to move to this scene's `plot_range`. `0` makes a cut.",
        1.5,
    )
    add: Parts = key(
        (), "Cells to add to the running colony as the scene begins, written as for `colony`."
    )
    remove: CellBoxes = key(
        (),
        "A box `[[x0, x1], [y0, y1]]`, or a list of boxes, to clear as the scene begins. This "
        "comes before `add`.",
    )
    voice: MeasuredSoundFile | None = key(
        None,
        "A recording that starts with the scene. Without a length of its own, the scene lasts as "
        "long as the recording and half a second more.",
    )
    says: Speech | None = key(
        None,
        "The spoken words, for subtitles. Give text, or an SRT or WebVTT file that is timed "
        "from the scene's start.",
    )

    @model_validator(mode="after")
    def _check_card(self) -> Self:
        if self.subtitle is not None and self.card is None:
            raise InputError("a `subtitle` needs a `card`; under cells, use `style.caption`")
        return self


def pace_of(settings: Settings) -> Pace:
    """Return the four keys that say how long and how fast a scene plays."""
    return Pace(settings.generations, settings.speed, settings.duration, settings.step)
