"""The `style` section."""

from collections.abc import Mapping
from fractions import Fraction
from typing import Annotated, Any, NamedTuple, Self

from pydantic import model_validator

from lifegen.base import limits
from lifegen.base.errors import InputError
from lifegen.config.schema import colours, values
from lifegen.config.schema.section import (
    AUTO,
    BOOLEAN,
    FLAG,
    GENERATION,
    NOTHING,
    NUMBER,
    TEXT,
    Read,
    Section,
    any_of,
    at_least,
    checked,
    key,
    list_of,
    one_of,
    shaped,
)

_COLOUR = any_of(TEXT, list_of(NUMBER))
Colour = Annotated[str, Read(colours.colour, _COLOUR)]
AutoColour = Annotated[str | None, Read(colours.colour_or_auto, _COLOUR)]
Line = Annotated[str | None, Read(values.drawn_text, any_of(TEXT, NUMBER, NOTHING))]
_SHARE = at_least(0, NUMBER)


class GridLines(NamedTuple):
    """Lines at given coordinates."""

    x: tuple[Fraction, ...]
    y: tuple[Fraction, ...]


def _grid(value: Any) -> bool | GridLines:
    if (shown := values.as_boolean(value)) is not None:
        return shown
    if not isinstance(value, Mapping) or not value.keys() <= {"x", "y"}:
        raise values.unexpected(value, "true, false or lines such as {x: [0, 5], y: [0]}")
    lines = values.one_or_more(values.coordinate)
    return GridLines(*(() if value.get(axis) is None else lines(value[axis]) for axis in "xy"))


class Label(Section):
    """A few words pinned to a place in the universe."""

    text: Annotated[str, Read(values.drawn_text, any_of(TEXT, NUMBER))] = key(..., "The words.")
    at: Annotated[
        tuple[Fraction, Fraction],
        Read(values.pair(values.coordinate, "a place [x, y]"), list_of(NUMBER, 2)),
    ] = key(..., "Where the label is centred, `[x, y]`.")
    first: Annotated[int, GENERATION] = key(0, "The first generation to show it.", alias="from")
    last: Annotated[int | None, GENERATION] = key(
        None, "The last generation to show it. Default: no end.", alias="to"
    )

    @model_validator(mode="after")
    def _check_order(self) -> Self:
        if self.last is not None and self.last < self.first:
            raise InputError(f"'to' ({self.last}) is before 'from' ({self.first})")
        return self


class Style(Section):
    """How the picture looks. The theme gives the defaults; those listed are the `light` theme's."""

    theme: Annotated[str, Read(str, TEXT)] = key(
        "light", "A theme's name, or a YAML file of these keys."
    )
    marker: Annotated[str, one_of("square", "rounded", "circle")] = key(
        "square", "The shape of a cell: `square`, `rounded` or `circle`."
    )
    point_size: Annotated[
        Fraction | None, Read(values.unless("auto", values.number(0.0001, 1)), any_of(AUTO, _SHARE))
    ] = key(
        None, "A marker's diameter as a fraction of the plot's width; `auto` is one cell.", "auto"
    )
    color: Colour = key("#1f2a44", "The colour of live cells: any matplotlib colour.")
    background: Colour = key("#ffffff", "A colour, or `transparent` in formats that have it.")
    text_color: AutoColour = key(
        None, "Text, frame and ticks; `auto` contrasts with the background.", "auto"
    )
    grid_color: AutoColour = key(None, "Topology lines; `auto` is a faint text colour.", "auto")
    born_color: Colour = key("#16a37f", "Newborn cells under `color_by: change`.")
    died_color: AutoColour = key(
        None, "Trails, and cells that just died; `auto` is the colour of live cells.", "auto"
    )
    aspect: Annotated[
        Fraction | None,
        Read(values.unless("equal", values.number(0.01, 100)), any_of({"const": "equal"}, _SHARE)),
    ] = key(None, "The plot's height over its width; `equal` keeps cells square.", "equal")
    frame: Annotated[bool, FLAG] = key(False, "Draw a line around the plot.")
    ticks: Annotated[bool, FLAG] = key(False, "Number the axes.")
    grid: Annotated[
        bool | GridLines,
        Read(
            _grid,
            any_of(BOOLEAN, {"type": "object", "properties": dict.fromkeys("xy", list_of(NUMBER))}),
        ),
    ] = key(True, "`true` for cell borders, or `{x: [...], y: [...]}` for lines at those values.")
    margin: Annotated[Fraction, Read(values.number(0, 0.4), _SHARE)] = key(
        Fraction(0), "Space around everything, as a fraction of the picture's shorter side.", 0
    )
    title: Line = key(None, "Text above the plot, drawn as typed.")
    caption: Line = key(
        None,
        "Text below the plot. It fills in `{generation}`, `{population}`, `{name}` and `{rule}`.",
    )
    color_by: Annotated[str, one_of("none", "age", "change")] = key(
        "none", "`age` colours cells by how long they have lived; `change` marks births and deaths."
    )
    colormap: Annotated[
        str | tuple[str, ...], Read(colours.colormap, any_of(TEXT, list_of(_COLOUR)))
    ] = key(
        ("#f59e0b", "#e0457b", "#7c3aed", "#1f2a44"),
        "For `age`, from newborn to old: a matplotlib colormap or a list of colours.",
    )
    trail: Annotated[int, Read(values.whole(0, limits.TRAIL), at_least(0))] = key(
        0, "The generations over which a dead cell fades."
    )
    graph: Annotated[bool, FLAG] = key(False, "Draw the population under the plot, with a cursor.")
    labels: Annotated[
        tuple[Label, ...],
        Read(values.one_or_more(lambda item: checked(Label, item)), list_of(shaped(Label))),
    ] = key((), "A list of labels.")

    @property
    def is_opaque(self) -> bool:
        return colours.is_opaque(self.background)
