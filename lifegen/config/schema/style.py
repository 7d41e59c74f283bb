"""Defines `Style`, the model of a config's `style` section."""

from fractions import Fraction
from typing import Annotated, Any, Literal

from pydantic import AfterValidator, BeforeValidator

from lifegen.base.errors import InputError
from lifegen.base.limits import LABELS, TRAIL
from lifegen.config.assets.fonts import Font
from lifegen.config.schema import values
from lifegen.config.schema.colours import Colormap, Colour, StateColours, is_opaque
from lifegen.config.schema.labels import Label, TextOrList, TimedText, as_timed_texts
from lifegen.config.schema.pace import Seconds
from lifegen.config.schema.section import Section, key
from lifegen.config.schema.values import Choice, Flag, OneOrMore, OrAuto, between

OLDEST_COLOURED_AGE = 32  # generations after which a cell's colour stops changing


class GridLines(Section):
    """Lines at given coordinates."""

    x: OneOrMore[values.Coordinate] = ()
    y: OneOrMore[values.Coordinate] = ()


def _normalise_numbers(value: Any) -> Any:
    """Turn a boolean or the American spelling into one of the choices for `numbers`."""
    is_on = values.as_boolean(value)
    if is_on or values.word_of(value) == "neighbors":
        return "neighbours"
    return value if is_on is None else "none"


def _normalise_align(value: Any) -> Any:
    return "center" if values.word_of(value) == "centre" else value


def _check_limits(ends: tuple[Fraction, Fraction]) -> tuple[Fraction, Fraction]:
    if float(ends[0]) == float(ends[1]):
        raise InputError("the two limits must differ")
    return ends


def _parse_state_names(value: Any) -> tuple[tuple[int, str], ...]:
    pairs = values.list_states(value, "states and their names, such as {1: tree, 2: fire}")
    return tuple((n, values.parse_drawn_text(name)) for n, name in pairs if name is not None)


def _parse_legend(value: Any) -> bool | str:
    is_on = values.as_boolean(value)
    if is_on is None and not (isinstance(value, str) and values.as_number(value) is None):
        raise values.wrong_value_error(value, "true, false or a title")
    return values.parse_drawn_text(value) if is_on is None else is_on


_StateNames = Annotated[
    tuple[tuple[int, str], ...], values.parsed_by(_parse_state_names, dict[str, str | float])
]
_Legend = Annotated[bool | str, values.parsed_by(_parse_legend, bool | str)]
_Limit = Annotated[Fraction, between(-1e99, 1e99)]
_Limits = Annotated[
    tuple[_Limit, _Limit], values.as_pair("two numbers, [low, high]"), AfterValidator(_check_limits)
]
_Numbers = Annotated[Choice[Literal["none", "neighbours"]], BeforeValidator(_normalise_numbers)]
_Align = Annotated[Choice[Literal["left", "center", "right"]], BeforeValidator(_normalise_align)]
_Aspect = Annotated[Annotated[Fraction, between(0.01, 100)] | None, values.or_word("equal")]
_Graph = Annotated[Flag | Choice[Literal["only"]], values.expecting("true, false or only")]
_Grid = Annotated[
    Flag | GridLines, values.expecting("true, false or lines such as {x: [0, 5], y: [0]}")
]


class Style(Section):
    """How the picture looks.

    The defaults come from the theme, and those of the `light` theme are listed here.
    """

    theme: Annotated[str, values.parsed_by(lambda theme: str(theme), str)] = key(
        "light", "A theme's name, or a YAML file of these keys."
    )
    marker: Choice[Literal["square", "rounded", "circle"]] = key(
        "square", "The shape of a cell: `square`, `rounded` or `circle`."
    )
    point_size: OrAuto[Annotated[Fraction, between(0.0001, 1)]] = key(
        None,
        "The width of a cell's marker, as a fraction of the plot's width. With `auto`, it fills "
        "the cell.",
        "auto",
    )
    color: Colour = key("#1f2a44", "The colour of live cells: any matplotlib colour.")
    background: Colour = key("#ffffff", "A colour, or `transparent` in formats that have it.")
    text_color: OrAuto[Colour] = key(
        None,
        "The colour of the text, the frame and the ticks. `auto` contrasts with the background.",
        "auto",
    )
    grid_color: OrAuto[Colour] = key(
        None, "The colour of the grid. `auto` is a faint shade of the text's colour.", "auto"
    )
    born_color: Colour = key(
        "#16a37f", "The colour of births, when `color_by` is `change` or `fate`."
    )
    died_color: OrAuto[Colour] = key(
        None,
        "The colour of trails and deaths. `auto` is the colour of live cells, or red when "
        "`color_by` is `fate`.",
        "auto",
    )
    state_colors: StateColours = key(
        (),
        "The colour of each state, as in `{1: gold, 2: crimson}`. By default they come from the "
        "rule's file, or else from the theme.",
    )
    state_names: _StateNames = key(
        (), "What the legend calls each state, as in `{1: tree, 2: fire}`."
    )
    aspect: _Aspect = key(
        None, "The plot's height divided by its width. `equal` keeps cells square.", "equal"
    )
    frame: Flag = key(False, "Draw a line around the plot.")
    ticks: Flag = key(False, "Number the axes.")
    grid: OrAuto[_Grid] = key(
        None,
        "`true` draws the borders of the cells, and so does `auto` unless they hold values. "
        "`{x: [...], y: [...]}` draws lines at those coordinates.",
        "auto",
    )
    margin: Annotated[Fraction, between(0, 0.4)] = key(
        Fraction(0), "The space around everything, as a fraction of the picture's shorter side.", 0
    )
    title: TextOrList | None = key(
        None,
        "Text above the plot, drawn as typed. A list of `{text, from, to}` changes it over time.",
    )
    caption: TextOrList | None = key(
        None,
        "Text below the plot, or a list as for `title`. It fills in `{generation}`, "
        "`{population}`, `{name}`, `{rule}` and the name of each of the `series`.",
    )
    color_by: Choice[Literal["none", "age", "change", "fate", "period"]] = key(
        "none",
        "`age` colours cells by how long they have lived. `change` marks the latest births and "
        "deaths, and `fate` marks the next ones. `period` tints each cell of the final cycle by "
        "its own period.",
    )
    colormap: Colormap = key(
        ("#f59e0b", "#e0457b", "#7c3aed", "#1f2a44"),
        "A matplotlib colormap, or a list of colours. It runs from newborn to old for `age`, "
        "and from low to high for boards of values.",
    )
    limits: OrAuto[_Limits] = key(
        None,
        "The values `[low, high]` at the ends of the colormap, for boards of values. `auto` is "
        "the least and the greatest in the run.",
        "auto",
    )
    trail: Annotated[int, between(0, TRAIL)] = key(
        0, "The generations over which a dead cell fades."
    )
    tween: Annotated[Fraction, between(0, 1)] = key(
        Fraction(0),
        "The share of each generation's time in which newborn cells grow and dying ones shrink.",
        0,
    )
    graph: _Graph = key(
        False,
        "Draw the population under the plot, with a cursor. "
        "`only` draws it in place of the cells, on numbered axes.",
    )
    graph_series: values.DrawnText = key(
        "population", "What `graph` plots: `population`, or the name of one of the `series`."
    )
    labels: Annotated[OneOrMore[Label], values.at_most(LABELS)] = key(
        (), "A list of words, arrows, boxes and highlights."
    )
    numbers: _Numbers = key(
        "none", "`neighbours` writes the count of live neighbours in cells that have room for it."
    )
    history: Flag = key(
        False, "Tint every cell that has been alive, and show a LifeHistory file's markings."
    )
    font: Font | None = key(None, "The name of a font family, or a font file.", "DejaVu Sans")
    text_size: Annotated[Fraction, between(0.1, 10)] = key(
        Fraction(1), "A factor for the size of all text.", 1
    )
    align: OrAuto[_Align] = key(
        None,
        "The alignment of the title and the caption: `left`, `center` or `right`. In panels, "
        "`auto` centres them.",
        "auto",
    )
    text_fade: Seconds = key(
        Fraction(0),
        "The seconds that titles, captions, cards and labels take to appear and disappear.",
        0,
    )
    overlay: Flag = key(
        False,
        "Fill the picture with the plot, and draw the text over it. It does nothing with "
        "`panels`, `ticks`, `frame`, `margin` or `aspect`.",
    )
    math: Flag = key(False, "Set text between dollar signs with matplotlib's mathtext.")
    legend: _Legend = key(
        False,
        "Draw a key to the colours under the plot. Any text, such as `Height (m)`, is its title.",
    )
    names: Flag = key(False, "Write each known object's name beside it, where there is room.")
    lattice: OrAuto[Choice[Literal["square", "hex"]]] = key(
        None,
        "`square`, or `hex` for hexagons. `auto` is `hex` under a hexagonal rule.",
        "auto",
    )

    @property
    def is_chart(self) -> bool:
        """Whether the panel shows only the graph."""
        return self.graph == "only"

    @property
    def has_graph_band(self) -> bool:
        """Whether that graph is drawn small, under the cells."""
        return self.graph is True

    @property
    def legend_title(self) -> str:
        return self.legend if isinstance(self.legend, str) else ""

    @property
    def given_states(self) -> set[int]:
        """The states that it gives a colour or a name."""
        return {state for state, _ in [*self.state_colors, *self.state_names]}

    @property
    def titles(self) -> tuple[TimedText, ...]:
        return as_timed_texts(self.title)

    @property
    def captions(self) -> tuple[TimedText, ...]:
        return as_timed_texts(self.caption)

    @property
    def shows_name(self) -> bool:
        """Whether a caption has the field `{name}`."""
        return any("{name" in caption.text for caption in self.captions)

    @property
    def has_fades(self) -> bool:
        """Whether any text or label may fade in or out."""
        entries: list[TimedText | Label] = [*self.titles, *self.captions, *self.labels]
        return bool(self.text_fade) or any(entry.fade for entry in entries)

    @property
    def can_overlay(self) -> bool:
        """Whether it has `overlay`, and nothing that needs room around the plot."""
        return self.overlay and not (self.ticks or self.frame or self.margin or self.aspect)

    @property
    def is_opaque(self) -> bool:
        return is_opaque(self.background)

    @property
    def lookback(self) -> int:
        """The number of earlier generations that the colours of one frame depend on."""
        for_color_by = {"change": 1, "age": OLDEST_COLOURED_AGE}.get(self.color_by, 0)
        return max(self.trail, for_color_by)

    @property
    def has_text_outside_plot(self) -> bool:
        """Whether any text is drawn outside the plot."""
        return bool(self.title or self.caption or self.ticks or self.graph or self.legend)
