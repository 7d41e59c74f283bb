"""From what was typed to what the library takes."""

from collections.abc import Sequence

from lifegen.cli.console import standard_input
from lifegen.config.overrides import from_assignment
from lifegen.config.schema.forms import Contents
from lifegen.config.yaml.tree import Keys


def sources_in(typed: Sequence[str]) -> list[str | Contents]:
    """`-` stands for standard input."""
    piped = Contents("<stdin>", standard_input() if "-" in typed else b"")
    return [piped if source == "-" else source for source in typed]


def overrides_in(assignments: Sequence[str]) -> list[Keys]:
    return [from_assignment(assignment) for assignment in assignments]
