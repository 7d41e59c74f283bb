"""From what was typed to what the library takes."""

from collections.abc import Sequence

from lifegen.cli.console import standard_input
from lifegen.config.assets.patterns import FileContents
from lifegen.config.load.overrides import from_assignment
from lifegen.config.yaml.tree import LocatedDict


def sources_in(typed: Sequence[str]) -> list[str | FileContents]:
    """`-` stands for standard input."""
    piped = FileContents("<stdin>", standard_input() if "-" in typed else b"")
    return [piped if source == "-" else source for source in typed]


def overrides_in(assignments: Sequence[str]) -> list[LocatedDict]:
    return [from_assignment(assignment) for assignment in assignments]
