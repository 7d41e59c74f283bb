"""Finds and loads rule files for `rule.py`.

A rule that is given by name is looked for beside the file that names it, and then in the folders
that the environment variable `LIFEGEN_RULES` lists.
"""

import os
import re
from collections.abc import Sequence
from dataclasses import replace
from itertools import product
from pathlib import Path

from lifegen.base import limits
from lifegen.base.errors import InputError, error_location
from lifegen.base.files import expand_path, is_file, read_bytes
from lifegen.base.progress import report_input
from lifegen.rules import files
from lifegen.rules.files import RuleFile

_ENVIRONMENT_VARIABLE = "LIFEGEN_RULES"


def _list_folders(first: Path | None) -> list[Path]:
    """Return the folders to search, each once: this one, and then those in `LIFEGEN_RULES`."""
    folders = [first] if first else []
    listed = os.environ.get(_ENVIRONMENT_VARIABLE, "").split(os.pathsep)
    folders += [expand_path(folder) for folder in listed if folder]
    return list(dict.fromkeys(folders))


def _is_safe_file_name(name: str) -> bool:
    """Return whether a name stays in its folder. A stranger's pattern must not lead to others."""
    return bool(re.fullmatch(r"[^/\\:\0]+", name))


def find_rule_file(
    name: str, folder: Path | None, suffixes: Sequence[str] = (".rule",)
) -> RuleFile | None:
    """Read the first file that has this name and one of these suffixes, if there is one."""
    if not _is_safe_file_name(name):
        return None
    for searched_folder, suffix in product(_list_folders(folder), suffixes):
        path = searched_folder / f"{name}{suffix}"
        if is_file(path):
            return read_rule_file(path)
        report_input(path)  # It may yet be saved there, which `--watch` should notice.
    return None


def read_rule_file(path: Path) -> RuleFile:
    """Read the `.rule`, `.table` or `.tree` file at a path."""
    report_input(path)
    with error_location(str(path)):
        data = read_bytes(path, limits.RULE_BYTES)
        if path.suffix.lower() in files.LEGACY_SUFFIXES:
            return replace(files.read_legacy(data, path.stem, path.suffix), path=path)
        return replace(files.read(data), path=path)


def make_not_found_error(name: str, folder: Path | None) -> InputError:
    """Return the error for a rule that is not known, which says where its file was looked for."""
    cause = "it is not written like B3/S23, and `lifegen rules` has no such name"
    if not _is_safe_file_name(name):
        return InputError(cause)
    folders = " or ".join(repr(str(path)) for path in _list_folders(folder))
    if folders:
        where = f"there is no {name}.rule in {folders}, nor a .table or .tree"
    else:
        where = f"no folder was searched for {name}.rule"
    return InputError(f"{cause}; {where} ({_ENVIRONMENT_VARIABLE} lists the folders of rule files)")
