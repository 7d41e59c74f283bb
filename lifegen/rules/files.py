"""Reads Golly's `.rule` files, and the older `.table` and `.tree` files that they replaced.

    @RULE Example
    @TABLE
    n_states:2
    neighborhood:vonNeumann
    symmetries:rotate4
    0,1,0,0,0,1
    @COLORS
    1 255 128 0

The rule itself is in a `@TABLE` (see `tables.py`) or a `@TREE` (see `tree_section.py`), and either
becomes a `Tree`.
"""

import hashlib
import re
from dataclasses import dataclass, field
from functools import lru_cache
from pathlib import Path

import numpy as np

from lifegen.base import limits
from lifegen.base.errors import InputError, error_location, make_printable
from lifegen.base.files import decode_text, simplify_spaces
from lifegen.rules import icons, tables, tree_section
from lifegen.rules.sections import Line, split_sections
from lifegen.rules.trees import Tree

LEGACY_SUFFIXES = (".table", ".tree")  # Each holds the one section that it is named for.
SUFFIXES = (".rule", *LEGACY_SUFFIXES)

# Up to six numbers at the start of a line: `1 255 128 0` in `1 255 128 0 orange`.
_LEADING_NUMBERS = re.compile(r"(?:[0-9]{1,3}\b[\s,]*+){0,6}")


@dataclass(frozen=True)
class RuleFile:
    """Holds a rule file that has been read. Two are equal if they have the same text.

    It keeps the file's bytes, so that it can be sent to a worker and be copied into a gallery.
    """

    digest: str  # the SHA-256 of its text
    data: bytes = field(repr=False, compare=False)
    tree: Tree = field(repr=False, compare=False)
    colours: dict[int, str] = field(repr=False, compare=False)  # by state, such as `#ff8000`
    path: Path | None = field(default=None, repr=False, compare=False)


@lru_cache(maxsize=16)
def read(data: bytes) -> RuleFile:
    """Read the contents of a `.rule` file."""
    return _parse(simplify_spaces(decode_text(data, limits.RULE_BYTES)), data)


@lru_cache(maxsize=16)
def read_legacy(data: bytes, name: str, suffix: str) -> RuleFile:
    """Read a `.table` or `.tree` file as the `.rule` file that means the same.

    The result's `data` is that `.rule` file, so a copy of it works wherever rule files do.
    """
    heading = f"@RULE {make_printable(name)}\n@{suffix.removeprefix('.').upper()}\n"
    text = heading + simplify_spaces(decode_text(data, limits.RULE_BYTES))
    return _parse(text, text.encode(), added_lines=heading.count("\n"))


def _parse(text: str, data: bytes, added_lines: int = 0) -> RuleFile:
    """Parse a rule file. Errors leave the lines added at its top out of their line numbers."""
    sections = split_sections(text, first_line_number=1 - added_lines)
    kind = next((name for name in sections if name in ("TABLE", "TREE")), None)
    if not kind:
        raise InputError("a rule file needs a @TABLE or a @TREE")
    section = sections[kind]
    with error_location(line=max(section.heading_line_number, 1)):
        tree = tables.read(section.lines) if kind == "TABLE" else tree_section.read(section.lines)
        empty_space = np.zeros((3, 3), np.uint8)
        if tree.apply(empty_space).any():
            raise InputError("this rule changes state 0 in empty space, so it would fill the plane")
    colour_lines = sections["COLORS"].lines if "COLORS" in sections else []
    colours = _read_colours(colour_lines, tree.states)
    colours = icons.separate_colours(colours, icons.read_icons(text))
    return RuleFile(hashlib.sha256(text.encode()).hexdigest(), data, tree, colours)


def _read_colours(lines: list[Line], states: int) -> dict[int, str]:
    """Return the colours that a `@COLORS` section gives to states other than 0.

    Four numbers are a state and its red, green and blue. Six are the two ends of a gradient over
    all the states from 1. Any other line is ignored, as it is in Golly.
    """
    colours: dict[int, list[int]] = {}
    for line in lines:
        leading = _LEADING_NUMBERS.match(line.text)
        words = re.findall(r"[0-9]+", leading[0]) if leading else []
        numbers = [min(255, int(word)) for word in words]
        if len(numbers) == 6:
            gradient = np.linspace(numbers[:3], numbers[3:], states - 1).round().astype(int)
            colours |= dict(enumerate(gradient.tolist(), 1))
        elif len(numbers) >= 4 and 0 < numbers[0] < states:
            colours[numbers[0]] = numbers[1:4]
    return {state: f"#{bytes(channels).hex()}" for state, channels in colours.items()}
