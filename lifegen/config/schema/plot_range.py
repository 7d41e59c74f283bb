"""The forms of `plot_range`."""

from collections.abc import Mapping
from fractions import Fraction
from itertools import pairwise
from typing import Annotated, Any, Literal, NamedTuple

from pydantic import PositiveFloat

from lifegen.config.schema import values
from lifegen.config.schema.section import Section, key, validate_as
from lifegen.config.schema.values import Choice, Coordinate, Generation, pair, parsed_by
from lifegen.config.yaml.tree import input_error_at

_NARROWEST = Fraction(1, 10)


class AxisLimits(NamedTuple):
    """Axis limits. A cell is centred on its coordinates."""

    x0: Fraction
    x1: Fraction
    y0: Fraction
    y1: Fraction

    @property
    def width(self) -> Fraction:
        return self.x1 - self.x0

    @property
    def height(self) -> Fraction:
        return self.y1 - self.y0


_Axis = Annotated[tuple[Coordinate, Coordinate], pair("axis limits [low, high]")]
_Axes = Annotated[tuple[_Axis, _Axis], pair("[[x0, x1], [y0, y1]], or a number n for ±n")]
_Framed = Choice[Literal["auto", "all"]]
_Mode = Choice[Literal["auto", "all", "follow"]]


def _range(value: Any) -> AxisLimits:
    axes = value
    if isinstance(value, Mapping) and value.keys() == {"x", "y"}:
        axes = [value["x"], value["y"]]
    elif (reach := values.exact(value)) is not None:
        axes = 2 * [(-reach, reach)]
    across, up = validate_as(_Axes, axes)
    for low, high in (across, up):
        if high - low < _NARROWEST:
            fault = "reversed: put the lower limit first" if high < low else "empty"
            raise input_error_at(
                value, f"the range from {float(low):g} to {float(high):g} is {fault}"
            )
    return AxisLimits(*across, *up)


_Range = Annotated[
    AxisLimits, parsed_by(_range, PositiveFloat | _Axes | dict[Literal["x", "y"], _Axis])
]


def _is_word(value: Any) -> bool:
    return isinstance(value, str) and value[:1].isalpha()


def _keyed_range(value: Any) -> Any:
    return validate_as(_Framed, value) if _is_word(value) else _range(value)


class Keyframe(Section):
    """Where the camera is at one generation. It eases from each keyframe to the next."""

    at: Generation = key(..., "The generation.")
    range: Annotated[AxisLimits | str, parsed_by(_keyed_range, _Framed | _Range)] = key(
        ..., "Axis limits, as for `plot_range`; or `auto` or `all`, for that generation."
    )


def _plot_range(value: Any) -> Any:
    if _is_word(value):
        return validate_as(_Mode, value)
    if not (isinstance(value, list | tuple) and value and isinstance(value[0], Mapping)):
        return _range(value)
    keyframes = validate_as(list[Keyframe], value)
    for (earlier, later), typed in zip(pairwise(keyframes), value[1:], strict=True):
        if later.at <= earlier.at:
            raise input_error_at(
                typed, f"keyframes must go forward, but {later.at} follows {earlier.at}"
            )
    return keyframes


PlotRange = Annotated[
    str | AxisLimits | list[Keyframe], parsed_by(_plot_range, _Mode | _Range | list[Keyframe])
]
