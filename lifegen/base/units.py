"""Reads and writes sizes in bytes as people do, and rounds numbers up to whole periods."""

import re

from lifegen.base.errors import InputError, quote_value

_SIZE = re.compile(
    r"(?P<number>\d{1,15}(?:\.\d+)?) *(?:(?P<prefix>[kmgt])(?P<binary>i?))?b?", re.IGNORECASE
)


def parse_bytes(value: object) -> int:
    """Return the bytes in a size that a user gave: `500KB` is 500,000, and `1MiB` is 1,048,576."""
    match = _SIZE.fullmatch(str(value).strip().replace("_", ""))
    if not match or float(match["number"]) <= 0:
        raise InputError(f"expected a size such as 500KB or 2GB, not {quote_value(value)}")
    base = 1024 if match["binary"] else 1000
    power = "kmgt".index(match["prefix"].lower()) + 1 if match["prefix"] else 0
    return max(1, round(float(match["number"]) * float(base**power)))


def format_bytes(count: float) -> str:
    """Return a size with three significant digits and a decimal unit, such as `1.05 MB`."""
    for unit in ("B", "KB", "MB", "GB"):
        if count < 999.5:  # Any more would round to 1,000.
            return f"{count:.3g} {unit}"
        count /= 1000
    return f"{count:.3g} TB"


def divide_rounding_up(dividend: int, divisor: int) -> int:
    """Return the quotient, rounded up. Unlike `math.ceil(a / b)`, it is exact at any size."""
    return -(-dividend // divisor)


def round_up_to_multiple(at_least: int, period: int) -> int:
    """Return the smallest multiple of `period` that is no less than `at_least`."""
    return divide_rounding_up(at_least, period) * period
