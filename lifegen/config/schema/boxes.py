"""Parses boxes of cells, `[[x0, x1], [y0, y1]]`, for a label's `box` and a scene's `remove`."""

import math
from fractions import Fraction
from typing import Annotated, Any

from lifegen.base import limits
from lifegen.base.geometry import Box
from lifegen.config.schema import values
from lifegen.config.schema.section import validate_as
from lifegen.config.schema.values import Coordinate, as_pair, parsed_by
from lifegen.config.yaml.tree import input_error_at

Extent = tuple[Fraction, Fraction]  # the first and the last cell along one axis

_Extent = Annotated[tuple[Coordinate, Coordinate], as_pair("the first and last cell, [low, high]")]
_Extents = Annotated[tuple[_Extent, _Extent], as_pair("[[x0, x1], [y0, y1]]")]


def _parse_box(value: Any) -> tuple[Extent, Extent]:
    xs, ys = validate_as(_Extents, value)
    for low, high in (xs, ys):
        if high < low:
            extent = f"from {float(low):g} to {float(high):g}"
            raise input_error_at(value, f"the box {extent} is reversed; it is [[x0, x1], [y0, y1]]")
    return xs, ys


def _parse_cell_boxes(value: Any) -> tuple[Box, ...]:
    """Parse one box or a list of boxes. Each becomes the cells whose centres it contains."""
    items = list(value) if _is_list_of_boxes(value) else [value]
    if len(items) > limits.REMOVED_BOXES:
        cause = f"there are {len(items):,} boxes, and the limit is {limits.REMOVED_BOXES:,}"
        raise input_error_at(value, cause)
    return tuple(
        Box(math.ceil(x0), math.floor(x1), math.ceil(y0), math.floor(y1))
        for (x0, x1), (y0, y1) in map(_parse_box, items)
    )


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
CellBoxes = Annotated[tuple[Box, ...], parsed_by(_parse_cell_boxes, _Extents | list[_Extents])]
