"""The `new`, `patterns`, `rules`, `themes` and `schema` commands."""

import json
from pathlib import Path

from lifegen.base.errors import InputError
from lifegen.base.files import expand_path, is_file, make_relative, write_whole
from lifegen.cli.console import show, show_path, show_table
from lifegen.config.export import write_starter
from lifegen.config.load import loader
from lifegen.config.load.overrides import from_assignment
from lifegen.config.load.sources import CONFIG_SUFFIXES
from lifegen.config.schema.model import json_schema
from lifegen.config.themes import descriptions
from lifegen.patterns import catalogue
from lifegen.rules import names


def new(path: Path, typed: str, is_film: bool) -> None:
    path = expand_path(path)
    if path.exists():
        raise InputError(f"{path} already exists; choose another name")
    if path.suffix.lower() not in CONFIG_SUFFIXES:
        raise InputError(f"{path}: a config's name must end in .yaml")
    colony = from_assignment(f"colony={typed}")["colony"] if typed[:1] in "[{" else typed
    loader.load({"colony": colony})
    if is_file(Path(typed)):  # A config's paths are relative to itself.
        colony = make_relative(typed, path.parent).as_posix()
    write_whole(path, write_starter(colony, is_film).encode())
    show_path(path)


def patterns() -> None:
    rows = [(c.key, c.family, c.credit or "", c.about) for c in catalogue.classics()]
    show_table(["Name", "Family", "Found by", "About"], rows)


def rules() -> None:
    named = (*names.LIFE_LIKE, *names.OTHERS)
    show_table(["Name", "Notation", "About"], [(r.names[0], r.notation, r.about) for r in named])


def themes() -> None:
    show_table(["Name", "About"], list(descriptions().items()))


def schema() -> None:
    show(json.dumps(json_schema(), indent=2))
