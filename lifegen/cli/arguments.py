"""Converts a command's SOURCE arguments and `--set` options to what the config loader takes."""

from collections.abc import Sequence

from lifegen.cli.console import read_standard_input
from lifegen.config.assets.patterns import FileContents
from lifegen.config.load.overrides import override_from_assignment
from lifegen.config.tree import LocatedDict


def read_sources(arguments: Sequence[str]) -> list[str | FileContents]:
    """Return the sources as they were typed, but with standard input's contents in place of `-`."""
    if "-" not in arguments:
        return list(arguments)
    piped = FileContents("<stdin>", read_standard_input())
    return [piped if argument == "-" else argument for argument in arguments]


def parse_overrides(assignments: Sequence[str]) -> list[LocatedDict]:
    """Turn each `KEY=VALUE` into a tree of keys to lay over a config."""
    return [override_from_assignment(assignment) for assignment in assignments]
