"""Where a rule that is given by name is looked for."""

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

_VARIABLE = "LIFEGEN_RULES"


def _folders(first: Path | None) -> list[Path]:
    """Return the folders to search: this one, and then those in `LIFEGEN_RULES`."""
    listed = map(expand_path, filter(None, os.environ.get(_VARIABLE, "").split(os.pathsep)))
    return list(dict.fromkeys(filter(None, [first, *listed])))


def _is_plain(name: str) -> bool:
    """A pattern from a stranger must not lead to other folders."""
    return bool(re.fullmatch(r"[^/\\:\0]+", name))


def by_name(
    name: str, folder: Path | None, suffixes: Sequence[str] = (".rule",)
) -> RuleFile | None:
    """Read the first file that has this name and one of these suffixes, if there is one."""
    for place, suffix in product(_folders(folder), suffixes) if _is_plain(name) else ():
        if is_file(path := place / f"{name}{suffix}"):
            return at(path)
        report_input(path)  # It may yet be saved there.
    return None


def at(path: Path) -> RuleFile:
    report_input(path)
    with error_location(str(path)):
        data = read_bytes(path, limits.RULE_BYTES)
        if path.suffix.lower() in files.LEGACY_SUFFIXES:
            return replace(files.read_legacy(data, path.stem, path.suffix), path=path)
        return replace(files.read(data), path=path)


def not_found(name: str, folder: Path | None) -> InputError:
    wanted = "it is not written like B3/S23, and `lifegen rules` has no such name"
    if not _is_plain(name):
        return InputError(wanted)
    places = " or ".join(repr(str(place)) for place in _folders(folder))
    where = (
        f"there is no {name}.rule in {places}, nor a .table or .tree"
        if places
        else f"no folder was searched for {name}.rule"
    )
    return InputError(f"{wanted}; {where} ({_VARIABLE} lists the folders of rule files)")
