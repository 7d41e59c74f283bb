"""The forms of `plot_range`."""

from collections.abc import Mapping
from fractions import Fraction
from itertools import pairwise
from typing import Annotated, Any, NamedTuple, TypeAlias

from lifegen.config.schema import values
from lifegen.config.schema.section import (
    GENERATION,
    NUMBER,
    Read,
    Section,
    any_of,
    checked,
    key,
    list_of,
    shaped,
)
from lifegen.config.yaml.tree import mistake

_MODES = ("auto", "all", "follow")
_NARROWEST = Fraction(1, 10)


class Range(NamedTuple):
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


def _limits(value: Any) -> tuple[Fraction, Fraction]:
    low, high = values.pair(values.coordinate, "axis limits [low, high]")(value)
    if high - low < _NARROWEST:
        fault = "reversed: put the lower limit first" if high < low else "empty"
        raise mistake(value, f"the range from {float(low):g} to {float(high):g} is {fault}")
    return low, high


def _range(value: Any) -> Range:
    if isinstance(value, Mapping) and value.keys() == {"x", "y"}:
        value = [value["x"], value["y"]]
    if values.exact(value) is not None:
        reach = values.coordinate(value)
        value = 2 * [(-reach, reach)]
    across, up = values.pair(_limits, "[[x0, x1], [y0, y1]], or a number n for ±n")(value)
    return Range(*across, *up)


_AXIS = list_of(NUMBER, 2)
_RANGE = any_of(
    {**NUMBER, "exclusiveMinimum": 0},
    list_of(_AXIS, 2),
    {"type": "object", "properties": {"x": _AXIS, "y": _AXIS}, "required": ["x", "y"]},
)


class Keyframe(Section):
    """Where the camera is at one generation. It eases from each keyframe to the next."""

    at: Annotated[int, GENERATION] = key(..., "The generation.")
    range: Annotated[Range, Read(_range, _RANGE)] = key(..., "Axis limits, as for `plot_range`.")


PlotRange: TypeAlias = str | Range | list[Keyframe]


def _plot_range(value: Any) -> PlotRange:
    if isinstance(value, str) and value[:1].isalpha():
        return values.choice(*_MODES)(value)
    if not (isinstance(value, list | tuple) and value and isinstance(value[0], Mapping)):
        return _range(value)
    keyframes = list(values.each(value, lambda item: checked(Keyframe, item)))
    for (earlier, later), typed in zip(pairwise(keyframes), value[1:], strict=True):
        if later.at <= earlier.at:
            raise mistake(typed, f"keyframes must go forward, but {later.at} follows {earlier.at}")
    return keyframes


PLOT_RANGE = Read(_plot_range, any_of({"enum": list(_MODES)}, _RANGE, list_of(shaped(Keyframe))))
