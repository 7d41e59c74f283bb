"""Splits the text of a Golly rule file into its sections, such as `@TABLE` and `@COLORS`.

`files.py` calls it, and hands each section to its own reader.
"""

import re
from typing import NamedTuple


class Line(NamedTuple):
    """Holds one line of a rule file without its comment, and its number for error messages."""

    number: int
    text: str


class Section(NamedTuple):
    """Holds the lines under one `@` heading, apart from blank lines and comments."""

    heading_line_number: int
    lines: list[Line]


def split_sections(text: str, first_line_number: int) -> dict[str, Section]:
    """Return the sections by name, in capitals with no `@`. If a name repeats, the first wins."""
    sections: dict[str, Section] = {}
    lines: list[Line] = []
    for number, whole_line in enumerate(text.split("\n"), first_line_number):
        line = whole_line.partition("#")[0].strip()
        if heading := re.match(r"@(\w+)", line):
            lines = []
            sections.setdefault(heading[1].upper(), Section(number, lines))
        elif line:
            lines.append(Line(number, line))
    return sections
