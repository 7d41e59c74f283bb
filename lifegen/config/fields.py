"""Fills in *fields*, such as `{generation}` or `{time:.2f}`, in captions, names and paths.

Unlike `str.format`, it leaves any other braces as they were typed, since formulas are full of them.
"""

import re
from collections.abc import Mapping
from contextlib import suppress

CAPTION_FIELDS = ("generation", "population", "name", "rule")  # those that every caption has
LONGEST_NAME = 100

# This is Python's format for a number, with no width so great that the text would be huge.
_NUMBER_FORMAT = r"(?:[^{}]?[<>^=])?[-+ ]?z?#?0?\d{0,2}[,_]?(?:\.\d{1,2})?[deEfgG%]?"
FIELD = re.compile(r"\{([^{}:]{1,%d})(?::(%s))?\}" % (LONGEST_NAME, _NUMBER_FORMAT))  # noqa: UP031


def fill_fields(text: str, fields: Mapping[str, str | float], has_math: bool = False) -> str:
    """Return a text with these fields filled in.

    With `has_math`, a dollar sign in a value is escaped, so that it starts no formula.
    """

    def fill(match: re.Match[str]) -> str:
        name, number_format = match.groups()
        if name not in fields:
            return match[0]
        filled = _format_value(fields[name], number_format or "")
        return filled.replace("$", r"\$") if has_math else filled

    return FIELD.sub(fill, text)


def list_fields(text: str) -> list[str]:
    """Return the names of whatever in a text looks like a field."""
    return [name for name, _ in FIELD.findall(text)]


def _format_value(value: str | float, number_format: str) -> str:
    """Return a number in a format. Text stays as it is, unless it is a number and has a format."""
    if isinstance(value, str) and not number_format:
        return value
    if isinstance(value, float) and not number_format:
        return f"{value:.6g}"  # All 17 digits would not fit in a caption.
    for convert in (int, float):  # `{seed:03d}` needs a whole number, and `{density:.2f}` does not.
        with suppress(ValueError):
            return format(convert(str(value).removesuffix(".0")), number_format)
    return str(value)
