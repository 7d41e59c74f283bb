"""Parses the rectangles in a config, which are written `[[x0, x1], [y0, y1]]`.

A box of cells includes both ends of each axis. A `plot_range` becomes one of three things: the word
`auto`, `all` or `follow`; fixed `AxisLimits`; or a list of `Keyframe`s for the camera to move
between.
"""

import math
from collections.abc import Mapping
from fractions import Fraction
from itertools import pairwise
from typing import Annotated, Any, Literal, NamedTuple

from pydantic import PositiveFloat

from lifegen.base import limits
from lifegen.base.geometry import Box
from lifegen.config.schema import values
from lifegen.config.schema.section import Section, key, validate_as
from lifegen.config.schema.values import Choice, Coordinate, Generation, as_pair, parsed_by
from lifegen.config.tree import input_error_at

Extent = tuple[Fraction, Fraction]  # the first and the last cell along one axis

_Extent = Annotated[tuple[Coordinate, Coordinate], as_pair("the first and last cell, [low, high]")]
_Extents = Annotated[tuple[_Extent, _Extent], as_pair("[[x0, x1], [y0, y1]]")]
_NARROWEST_RANGE = Fraction(1, 10)  # cells along an axis


def _parse_box(value: Any) -> tuple[Extent, Extent]:
    xs, ys = validate_as(_Extents, value)
    for low, high in (xs, ys):
        if high < low:
            extent = f"from {float(low):g} to {float(high):g}"
            raise input_error_at(value, f"the box {extent} is reversed; it is [[x0, x1], [y0, y1]]")
    return xs, ys


def _parse_cell_boxes(value: Any) -> tuple[Box, ...]:
    """Parse one box or a list of boxes."""
    items = list(value) if _is_list_of_boxes(value) else [value]
    if len(items) > limits.REMOVED_BOXES:
        cause = f"there are {len(items):,} boxes, and the limit is {limits.REMOVED_BOXES:,}"
        raise input_error_at(value, cause)
    return tuple(map(_parse_cell_box, items))


def _parse_cell_box(value: Any) -> Box:
    """Parse a box, as the cells whose centres it contains."""
    (x0, x1), (y0, y1) = _parse_box(value)
    return Box(math.ceil(x0), math.floor(x1), math.ceil(y0), math.floor(y1))


def _is_list_of_boxes(value: Any) -> bool:
    """Return whether a value is an empty list or has lists three deep, where one box has two."""
    for _ in range(2):
        if not values.is_list(value):
            return False
        first_items = list(value)[:1]
        if not first_items:
            return True
        value = first_items[0]
    return values.is_list(value)


LabelBox = Annotated[tuple[Extent, Extent] | None, parsed_by(_parse_box, _Extents)]
CellBox = Annotated[Box, parsed_by(_parse_cell_box, _Extents)]
CellBoxes = Annotated[tuple[Box, ...], parsed_by(_parse_cell_boxes, _Extents | list[_Extents])]


class AxisLimits(NamedTuple):
    """Holds the limits of a plot's two axes. A cell is centred on its coordinates."""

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


_Axis = Annotated[tuple[Coordinate, Coordinate], as_pair("axis limits [low, high]")]
_Axes = Annotated[tuple[_Axis, _Axis], as_pair("[[x0, x1], [y0, y1]], or a number n for ±n")]
_KeyframeMode = Choice[Literal["auto", "all"]]
_Mode = Choice[Literal["auto", "all", "follow"]]


def _parse_axis_limits(value: Any) -> AxisLimits:
    """Parse `[[x0, x1], [y0, y1]]`, `{x: [x0, x1], y: [y0, y1]}` or a number n for ±n."""
    axes = value
    if isinstance(value, Mapping) and value.keys() == {"x", "y"}:
        axes = [value["x"], value["y"]]
    elif (radius := values.as_number(value)) is not None:
        axes = [(-radius, radius), (-radius, radius)]
    x_limits, y_limits = validate_as(_Axes, axes)
    for low, high in (x_limits, y_limits):
        if high - low < _NARROWEST_RANGE:
            fault = "reversed: put the lower limit first" if high < low else "empty"
            message = f"the range from {float(low):g} to {float(high):g} is {fault}"
            raise input_error_at(value, message)
    return AxisLimits(*x_limits, *y_limits)


_FixedRange = Annotated[
    AxisLimits,
    parsed_by(_parse_axis_limits, PositiveFloat | _Axes | dict[Literal["x", "y"], _Axis]),
]


def _is_word(value: Any) -> bool:
    return isinstance(value, str) and value[:1].isalpha()


def _parse_keyframe_range(value: Any) -> Any:
    return validate_as(_KeyframeMode, value) if _is_word(value) else _parse_axis_limits(value)


class Keyframe(Section):
    """Where the camera is at one generation. It eases from each keyframe to the next."""

    at: Generation = key(..., "The generation.")
    range: Annotated[
        AxisLimits | str, parsed_by(_parse_keyframe_range, _KeyframeMode | _FixedRange)
    ] = key(
        ...,
        "The limits, written as for `plot_range`. `auto` and `all` fit the colony as it is at "
        "that generation.",
    )


def _parse_plot_range(value: Any) -> Any:
    if _is_word(value):
        return validate_as(_Mode, value)
    if isinstance(value, list | tuple) and value and isinstance(value[0], Mapping):
        return _parse_keyframes(value)
    return _parse_axis_limits(value)


def _parse_keyframes(value: Any) -> list[Keyframe]:
    keyframes: list[Keyframe] = validate_as(list[Keyframe], value)
    for (earlier, later), typed in zip(pairwise(keyframes), value[1:], strict=True):
        if later.at <= earlier.at:
            message = f"keyframes must go forward, but {later.at} follows {earlier.at}"
            raise input_error_at(typed, message)
    return keyframes


PlotRange = Annotated[
    str | AxisLimits | list[Keyframe],
    parsed_by(_parse_plot_range, _Mode | _FixedRange | list[Keyframe]),
]
