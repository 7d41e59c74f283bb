"""Carries out the commands that need no source: `new`, `patterns`, `rules`, `themes`, `schema`."""

import json
from pathlib import Path

from lifegen.base.errors import InputError
from lifegen.base.files import expand_path, is_file, make_relative
from lifegen.base.writing import write_atomically
from lifegen.cli.console import print_path, print_result, print_table
from lifegen.config.export import make_starter_config
from lifegen.config.load import loader
from lifegen.config.load.overrides import override_from_assignment
from lifegen.config.load.sources import CONFIG_SUFFIXES
from lifegen.config.model import make_json_schema
from lifegen.config.themes import describe_themes
from lifegen.patterns import catalogue
from lifegen.rules import names


def new(path: Path, colony_option: str, is_film: bool) -> None:
    """Write a starter config for the colony that `--colony` gives, once it is known to load."""
    path = expand_path(path)
    if path.exists():
        raise InputError(f"{path} already exists; choose another name")
    if path.suffix.lower() not in CONFIG_SUFFIXES:
        raise InputError(f"{path}: a config's name must end in .yaml")
    is_yaml = colony_option[:1] in "[{"
    colony = (
        override_from_assignment(f"colony={colony_option}")["colony"] if is_yaml else colony_option
    )
    loader.load({"colony": colony})
    if is_file(Path(colony_option)):  # A config's paths are relative to itself.
        colony = make_relative(colony_option, path.parent).as_posix()
    write_atomically(path, make_starter_config(colony, is_film).encode())
    print_path(path)


def patterns() -> None:
    """Print a table of the catalogue's patterns."""
    rows = [
        (entry.key, entry.family, entry.credit or "", entry.about)
        for entry in catalogue.load_classics()
    ]
    print_table(["Name", "Family", "Found by", "About"], rows)


def rules() -> None:
    """Print a table of the rules that have names."""
    named = (*names.LIFE_LIKE_RULES, *names.OTHER_RULES)
    rows = [(rule.names[0], rule.notation, rule.about) for rule in named]
    print_table(["Name", "Notation", "About"], rows)


def themes() -> None:
    """Print a table of the built-in themes."""
    print_table(["Name", "About"], list(describe_themes().items()))


def schema() -> None:
    """Print the config's JSON Schema."""
    print_result(json.dumps(make_json_schema(), indent=2))
