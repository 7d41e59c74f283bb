"""The `new`, `patterns`, `themes` and `schema` commands."""

import json
import os
import sys
from collections.abc import Sequence
from pathlib import Path

from rich.console import Console
from rich.table import Table

from lifegen.config import loading
from lifegen.config.overrides import from_assignment
from lifegen.config.reference import json_schema
from lifegen.config.themes import descriptions
from lifegen.config.writing import starter
from lifegen.errors import InputError
from lifegen.files import is_file, write_whole
from lifegen.patterns import catalogue


def new(path: Path, typed: str) -> None:
    if path.exists():
        raise InputError(f"{path} already exists; choose another name")
    if path.suffix.lower() not in loading.CONFIG_SUFFIXES:
        raise InputError(f"{path}: a config's name must end in .yaml")
    colony = from_assignment(f"colony={typed}")["colony"] if typed[:1] in "[{" else typed
    loading.load({"colony": colony})
    if is_file(Path(typed)):  # A config's paths are relative to itself.
        colony = Path(os.path.relpath(typed, path.parent)).as_posix()
    write_whole(path, starter(colony).encode())
    print(path)


def patterns() -> None:
    rows = [(c.key, c.family, c.credit or "", c.about) for c in catalogue.classics()]
    _print_table(["Name", "Family", "Found by", "About"], rows)


def themes() -> None:
    _print_table(["Name", "About"], list(descriptions().items()))


def schema() -> None:
    print(json.dumps(json_schema(), indent=2))


def _print_table(headings: list[str], rows: Sequence[Sequence[str]]) -> None:
    table = Table(*headings, box=None, pad_edge=False)
    table.columns[0].no_wrap, table.columns[0].style = True, "bold"
    for row in rows:
        table.add_row(*row)
    # In a pipe each entry keeps to one line, for grep.
    Console(width=None if sys.stdout.isatty() else 200, markup=False).print(table)
