"""Finds periods and starting points in sequences of numbers.

Nothing here runs a colony. It works on recorded populations, or calls a test that it is given.
"""

import math
from bisect import bisect_left
from collections.abc import Callable
from typing import NamedTuple

import numpy as np

from lifegen.base.geometry import Ints

_SHORTEST_TAIL = 12  # values that must repeat before a period is believed


class Trend(NamedTuple):
    """Describes a population whose growth has become periodic."""

    period: int
    direction: int  # over a whole period: 1 if it grows, 0 if it is level, and -1 if it shrinks
    since: int  # the generation from which that has held


def find_trend(populations: Ints, lag: int) -> Trend | None:
    """Return the trend in the growth over `lag` generations, if that has lately been periodic."""
    growth = populations[lag:] - populations[:-lag]
    period = _find_period_of_tail(growth)
    if not period:
        return None
    mismatches = np.flatnonzero(growth[period:] != growth[:-period])
    since = int(mismatches[-1]) + 1 if len(mismatches) else 0
    direction = int(np.sign(growth[-period:].sum()))
    return Trend(math.lcm(period, lag), direction, since)


def _find_period_of_tail(values: Ints) -> int | None:
    """Return the shortest period with which the last eighth of the values repeats earlier ones."""
    size = values.itemsize
    # They are searched as bytes, and reversed because `rfind` can take quadratic time.
    record = values[::-1].tobytes()
    tail = record[: size * max(_SHORTEST_TAIL, len(values) // 8)]
    found = record.find(tail, size)
    while found > 0 and found % size:  # The match starts in the middle of a value.
        found = record.find(tail, found + 1)
    return found // size if found > 0 else None


def reduce_period(period: int, repeats_after: Callable[[int], bool]) -> int:
    """Return the shortest period, given a multiple of it, by dividing out each prime factor."""
    for factor in list_prime_factors(period):
        if repeats_after(period // factor):
            period //= factor
    return period


def list_prime_factors(number: int) -> list[int]:
    """Return the primes whose product is a number, the smallest first."""
    factors = []
    factor = 2
    while number > 1:
        if number % factor:
            factor += 1
        else:
            number //= factor
            factors.append(factor)
    return factors


def find_first_generation(low: int, high: int, holds: Callable[[int], bool]) -> int:
    """Return the first generation from which a test holds, which is `high` at most.

    It is usually `low`, so the search starts there with doubling strides, and then bisects.
    """
    stride = 1
    while low + stride - 1 < high and not holds(low + stride - 1):
        low += stride
        stride *= 2
    return low + bisect_left(range(low, min(high, low + stride - 1)), True, key=holds)
