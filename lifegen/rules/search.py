"""Where a rule that is given by name is looked for."""

import os
import re
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from contextvars import ContextVar
from dataclasses import replace
from itertools import product
from pathlib import Path

from lifegen.base import limits
from lifegen.base.errors import InputError, blaming
from lifegen.base.files import expanded, is_file, read_bytes
from lifegen.base.progress import report_input
from lifegen.rules import files
from lifegen.rules.files import RuleFile

_VARIABLE = "LIFEGEN_RULES"
_FOLDER: ContextVar[Path | None] = ContextVar("the folder of the file being read", default=None)


@contextmanager
def looking_in(folder: Path | None) -> Iterator[None]:
    """While a pattern or a config in this folder is read."""
    token = _FOLDER.set(folder)
    try:
        yield
    finally:
        _FOLDER.reset(token)


def _folders() -> list[Path]:
    listed = map(expanded, filter(None, os.environ.get(_VARIABLE, "").split(os.pathsep)))
    return list(dict.fromkeys(filter(None, [_FOLDER.get(), *listed])))


def _is_plain(name: str) -> bool:
    """A pattern from a stranger must not lead to other folders."""
    return bool(re.fullmatch(r"[^/\\:\0]+", name))


def by_name(name: str, suffixes: Sequence[str] = (".rule",)) -> RuleFile | None:
    """Read the first file that has this name and one of these suffixes, if there is one."""
    for folder, suffix in product(_folders(), suffixes) if _is_plain(name) else ():
        if is_file(path := folder / f"{name}{suffix}"):
            return at(path)
        report_input(path)  # It may yet be saved there.
    return None


def at(path: Path) -> RuleFile:
    report_input(path)
    with blaming(str(path)):
        data = read_bytes(path, limits.RULE_BYTES)
        if path.suffix.lower() in files.LEGACY_SUFFIXES:
            return replace(files.read_legacy(data, path.stem, path.suffix), path=path)
        return replace(files.read(data), path=path)


def not_found(name: str) -> InputError:
    wanted = "it is not written like B3/S23, and `lifegen rules` has no such name"
    if not _is_plain(name):
        return InputError(wanted)
    places = " or ".join(repr(str(folder)) for folder in _folders())
    where = (
        f"there is no {name}.rule in {places}, nor a .table or .tree"
        if places
        else f"no folder was searched for {name}.rule"
    )
    return InputError(f"{wanted}; {where} ({_VARIABLE} lists the folders of rule files)")
