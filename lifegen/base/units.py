"""Amounts: bytes as people write and read them, and whole periods."""

import re

from lifegen.base.errors import InputError, quoted

_AMOUNT = re.compile(r"(\d{1,15}(?:\.\d+)?) *(?:([kmgt])(i?))?b?", re.IGNORECASE)


def parse_bytes(value: object) -> int:
    """`500KB` is 500,000 bytes and `1MiB` is 1,048,576."""
    match = _AMOUNT.fullmatch(str(value).strip().replace("_", ""))
    if not match or float(match[1]) <= 0:
        raise InputError(f"expected a size such as 500KB or 2GB, not {quoted(value)}")
    power = "kmgt".index(match[2].lower()) + 1 if match[2] else 0
    return max(1, round(float(match[1]) * float((1024 if match[3] else 1000) ** power)))


def format_bytes(count: float) -> str:
    """Three significant digits and a decimal unit."""
    for unit in ("B", "KB", "MB", "GB"):
        if count < 999.5:
            return f"{count:.3g} {unit}"
        count /= 1000
    return f"{count:.3g} TB"


def next_multiple(at_least: int, period: int) -> int:
    return -(-at_least // period) * period
