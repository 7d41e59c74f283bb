"""Finds the configs, pattern files and catalogue names that a command's arguments stand for.

Folders are searched, and each file is judged by its name or by how it begins. Nothing is loaded.
"""

import os
import re
from collections.abc import Callable, Iterator, Sequence
from itertools import filterfalse
from pathlib import Path
from typing import NamedTuple

from lifegen.base import limits
from lifegen.base.errors import InputError
from lifegen.base.files import decode_text, expand_path, is_file, names_folder
from lifegen.boards import files as board_files
from lifegen.config.assets.patterns import FileContents
from lifegen.config.load.sources import CONFIG_SUFFIXES
from lifegen.patterns import catalogue
from lifegen.patterns.files import SUFFIXES, is_pattern

_NOT_A_SOURCE = "it is not a config or a pattern file"
_NOT_BOARDS = "it is not one array of the shape (time, rows, columns)"
_AMBIGUOUS_SUFFIXES = (".txt", ".csv", ".tsv", ".json")  # as likely to be notes or data as patterns
_BYTES_TO_SAMPLE = 20_000
# Matches a "cells" key, or the start of a list of rows, of pairs or of {"x": …, "y": …} objects.
_JSON_CELLS = re.compile(r'"cells"\s*:\s*\[|\A\W*\[\s*(?:\[\s*(?:-?\d|true|false)|\{\s*"[xy]")')


class Request(NamedTuple):
    """Names a source that is yet to be loaded."""

    label: str
    source: object  # anything that the config loader takes
    public_name: str  # the label, without any folder above the file or folder that was named
    was_named: bool = True  # as opposed to found in a folder
    subfolders: tuple[str, ...] = ()  # between that folder and it
    was_item: bool = False  # whether the gallery that is being rebuilt has files for it


class SearchResult(NamedTuple):
    """Lists the sources that were found, and the files in their folders that were skipped."""

    requests: list[Request]
    skipped: dict[Path, str]  # with the reason


def find_sources(
    arguments: Sequence[str | FileContents],
    is_output: Callable[[Path], bool] = lambda _: False,
    is_item: Callable[[str], bool] = lambda _: False,
) -> SearchResult:
    """Return one request for each argument, or for each config and pattern under a folder.

    The other parameters are for a gallery. `is_output` picks out its own files, which are not
    sources. `is_item` says, from a source's public name, whether it has files for it. If such a
    source is damaged it must fail, because skipping it would remove its item.
    """
    requests_by_key: dict[str, Request] = {}
    skipped: dict[Path, str] = {}
    for argument in arguments:
        if isinstance(argument, FileContents):
            requests = [Request(argument.name, argument, argument.name)]
        elif names_folder(argument):
            in_folder = _search_folder(expand_path(argument), is_output, is_item)
            requests = in_folder.requests
            skipped |= in_folder.skipped
        else:
            path = expand_path(argument)
            requests = [Request(argument, argument, path.name if is_file(path) else argument)]
        for request in requests:
            requests_by_key.setdefault(_path_key_of(request.label), request)
    # A file that its folder's search skipped may have been named as well.
    skipped = {
        path: reason
        for path, reason in skipped.items()
        if _path_key_of(path) not in requests_by_key
    }
    return SearchResult(list(requests_by_key.values()), skipped)


def _path_key_of(path: str | Path) -> str:
    """Return a key that is the same for a relative and an absolute path to one source."""
    return os.path.normcase(Path(path).absolute())


def request_whole_catalogue() -> SearchResult:
    """Return a request for each pattern in the catalogue, tagged with its family.

    Each is a small config, so that no file or folder of the same name can be taken for it.
    """
    requests = [
        Request(
            classic.key, {"colony": {"name": classic.key}, "tags": [classic.family]}, classic.key
        )
        for classic in catalogue.load_classics()
    ]
    return SearchResult(requests, {})


def _search_folder(
    folder: Path, is_output: Callable[[Path], bool], is_item: Callable[[str], bool]
) -> SearchResult:
    requests = []
    skipped = {}
    for path, reason in _walk_folder(folder, is_output):
        public_name = Path(folder.name, path.relative_to(folder)).as_posix()
        was_item = is_item(public_name) and not path.is_dir()
        is_damaged_item = was_item and reason == _NOT_A_SOURCE
        if reason and not is_damaged_item:
            skipped[path] = reason
            continue
        request = Request(
            label=str(path),
            source=str(path),
            public_name=public_name,
            was_named=False,
            subfolders=path.relative_to(folder).parts[:-1],
            was_item=was_item,
        )
        requests.append(request)
    if not requests:
        raise InputError(f"{folder}: there are no configs or pattern files in this folder")
    return SearchResult(requests, skipped)


def _walk_folder(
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
            yield path, None if _may_be_source(path) else _NOT_A_SOURCE
        elif path.is_symlink():
            yield path, "it is a link to a folder"
        else:
            yield from _walk_folder(path, is_output)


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
