"""Reads the `series` key: the user's own numbers, one for each generation, from lists or a file."""

import hashlib
import math
import os
import re
from collections.abc import Iterable
from dataclasses import dataclass, field
from functools import cached_property
from typing import Annotated, Any

import numpy as np
from numpy.typing import NDArray
from pydantic import ValidationInfo

from lifegen.base import limits
from lifegen.base.errors import InputError, Place, Problem, error_location, quote_value
from lifegen.base.files import read_text
from lifegen.config.assets.files import record_input_file
from lifegen.config.fields import CAPTION_FIELDS, LONGEST_NAME
from lifegen.config.schema import values
from lifegen.config.tree import LocatedDict, input_error_at, place_of
from lifegen.patterns.tables import parse_number, read_columns

_COLUMN_OF_A_STATE = re.compile(r"state_-?\d+")  # in a `.csv` output
_LARGEST_EXACT_INTEGER = 2**53


@dataclass(frozen=True)
class Series:
    """Holds a number for each generation from 0. NaN stands for one that is missing."""

    name: str
    digest: str  # of the numbers; it is empty if the key was left empty, to drop an inherited one
    numbers: NDArray[np.float64] = field(compare=False, repr=False)
    place: Place = field(compare=False)

    @staticmethod
    def of(name: str, numbers: NDArray[np.float64], place: Place) -> "Series":
        """Return a series, or raise an InputError if it cannot have this name."""
        cause = ""
        if name in CAPTION_FIELDS or _COLUMN_OF_A_STATE.fullmatch(name):
            cause = f"lifegen fills in {quote_value(name)} itself, so give this series another name"
        elif not 1 <= len(name) <= LONGEST_NAME or "\n" in name:
            cause = f"a series needs a name of 1 to {LONGEST_NAME} characters, on one line"
        if cause:
            raise InputError(Problem(cause, place))
        return Series(name, hashlib.sha256(numbers.tobytes()).hexdigest(), numbers, place)

    @cached_property
    def is_whole(self) -> bool:
        """Whether it has only whole numbers, which are then written in full."""
        finite = self.numbers[np.isfinite(self.numbers)]
        return bool(((finite % 1 == 0) & (np.abs(finite) <= _LARGEST_EXACT_INTEGER)).all())

    @cached_property
    def widest(self) -> float:
        """A number that takes about as much room in a caption as any of its own."""
        if not self.numbers.size:
            return 0
        sizes = np.abs(np.nan_to_num(self.numbers, posinf=0, neginf=0))
        largest = abs(self.number_at(int(sizes.argmax())))
        return -largest if (self.numbers < 0).any() else largest

    def number_at(self, generation: int) -> float:
        """Return a generation's number. Past the end it is the last, as boards are held too."""
        number = float(self.numbers[min(generation, len(self.numbers) - 1)])
        return int(number) if self.is_whole and math.isfinite(number) else number


def merge_series(inherited: Iterable[Series], own: Iterable[Series]) -> tuple[Series, ...]:
    """Return all the series, of which the last with each name counts."""
    by_name = {series.name: series for series in [*inherited, *own]}
    return tuple(series for series in by_name.values() if series.digest)


def _read_series(value: Any, info: ValidationInfo) -> tuple[Series, ...]:
    if isinstance(value, str | os.PathLike):
        path = record_input_file(value, info)
        with error_location(str(path)):
            header, columns = read_columns(read_text(path, limits.SERIES_BYTES))
        place = Place(str(path), header.number)
        return tuple(Series.of(name, numbers, place) for name, numbers in columns.items())
    is_data_frame = hasattr(value, "columns") and hasattr(value, "items")
    if not (isinstance(value, LocatedDict) or is_data_frame):
        wanted = "names and their numbers, such as {time: [0, 0.5, 1]}, or a CSV file"
        raise values.wrong_value_error(value, wanted)
    places = value.key_places if isinstance(value, LocatedDict) else {}
    found = []
    for key, given in value.items():
        name, place = values.parse_text(key), places.get(key, Place())
        if given is None:
            found.append(Series(name, "", np.zeros(0), place))
        else:
            found.append(Series.of(name, _parse_numbers(name, given), place))
    return tuple(found)


def _parse_numbers(name: str, given: Any) -> NDArray[np.float64]:
    """Return a copy of a list or an array, with NaN for whatever is empty or masked."""
    if not values.is_list(given) or isinstance(given, set) or getattr(given, "ndim", 1) == 0:
        raise values.wrong_value_error(given, f"a list of numbers for {quote_value(name)}")
    if not hasattr(given, "__len__"):  # It may never end, and a config may be read more than once.
        raise InputError(f"{quote_value(name)} is an iterator; give a list or an array")
    if getattr(given, "ndim", 1) > 1:
        cause = f"has the shape {np.shape(given)}, but needs one number for each generation"
        raise InputError(f"{quote_value(name)} {cause}")
    if isinstance(given, np.ndarray) and given.dtype.kind in "biuf":
        return np.asarray(np.ma.filled(given.astype(np.float64), np.nan))
    numbers = []
    for generation, item in enumerate(given):
        if (number := _parse_item(item)) is None:
            cause = f"{quote_value(name)} needs a number for generation {generation:,}"
            located = item if place_of(item).file else given
            raise input_error_at(located, f"{cause}, not {quote_value(item)}")
        numbers.append(number)
    return np.array(numbers, np.float64)


def _parse_item(item: Any) -> float | None:
    if item is None:
        return math.nan
    if isinstance(item, str) and (number := parse_number(item)) is not None:
        return number
    if isinstance(item, complex | np.complexfloating | bytes):
        return None
    try:
        return float(values.as_number(item) if isinstance(item, str) else item)  # type: ignore[arg-type]
    except (TypeError, ValueError, OverflowError):
        return None


SeriesKey = Annotated[
    tuple[Series, ...],
    values.parsed_by(_read_series, str | dict[str, list[float | None] | None]),
]
