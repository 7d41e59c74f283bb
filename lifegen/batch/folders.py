"""Lists the files under a folder, and judges by each one's name or start if it is a source."""

import re
from collections.abc import Callable, Iterator
from itertools import filterfalse
from pathlib import Path

from lifegen.base import limits
from lifegen.base.errors import InputError
from lifegen.base.files import decode_text
from lifegen.boards import files as board_files
from lifegen.config.load.sources import CONFIG_SUFFIXES
from lifegen.patterns.files import SUFFIXES, is_pattern

NOT_A_SOURCE = "it is not a config or a pattern file"
_NOT_BOARDS = "it is not one array of the shape (time, rows, columns)"
_AMBIGUOUS_SUFFIXES = (".txt", ".csv", ".tsv", ".json")  # as likely to be notes or data as patterns
_BYTES_TO_SAMPLE = 20_000
# Matches a "cells" key, or the start of a list of rows, of pairs or of {"x": …, "y": …} objects.
_JSON_CELLS = re.compile(r'"cells"\s*:\s*\[|\A\W*\[\s*(?:\[\s*(?:-?\d|true|false)|\{\s*"[xy]")')


def walk_folder(
    folder: Path, is_output: Callable[[Path], bool]
) -> Iterator[tuple[Path, str | None]]:
    """Yield each file under a folder, with the reason to skip it, or None if it may be a source.

    A folder that is skipped is yielded too. Paths for which `is_output` is true are left out.
    """
    try:
        entries = sorted(folder.iterdir())
    except OSError as error:
        raise InputError(f"{folder}: cannot read it: {error.strerror}") from None
    for path in filterfalse(is_output, entries):
        if path.name.startswith((".", "_")):
            yield path, f"its name starts with {path.name[0]}"
        elif path.suffix.lower() in board_files.SUFFIXES and path.is_file():
            yield path, None if board_files.holds_boards(path) else _NOT_BOARDS
        elif not path.is_dir():
            yield path, None if _may_be_source(path) else NOT_A_SOURCE
        elif path.is_symlink():
            yield path, "it is a link to a folder"
        else:
            yield from walk_folder(path, is_output)


def _may_be_source(path: Path) -> bool:
    """Judge a file by its suffix or, if that is ambiguous, by how its text begins."""
    suffix = path.suffix.lower()
    if suffix not in _AMBIGUOUS_SUFFIXES:
        return suffix in (*CONFIG_SUFFIXES, *SUFFIXES)
    try:
        with path.open("rb") as file:
            text = decode_text(file.read(_BYTES_TO_SAMPLE), limits.PATTERN_BYTES)
    except (OSError, InputError):
        return True  # so that loading it reports the error
    return bool(_JSON_CELLS.search(text)) if suffix == ".json" else is_pattern(text)
