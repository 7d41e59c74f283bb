"""Reads the fingerprints that lifegen leaves in its files, to tell whether they are up to date."""

import mmap
import re
from contextlib import suppress
from itertools import count
from pathlib import Path

from lifegen.base import limits
from lifegen.base.errors import LifegenError
from lifegen.base.files import normalise_text, read_text
from lifegen.base.subtitles import format_plays
from lifegen.config.model import Config
from lifegen.config.schema.output import Target
from lifegen.pipeline.fingerprint import make_output_fingerprint, strip_version

_MARK = rb"lifegen\d*:[0-9a-f]{32}"  # a fingerprint of any release
_TAIL_BYTES = 200  # how much of a file is read to see how it ends


def find_current_files(config: Config, target: Target, of_any_version: bool = False) -> list[Path]:
    """Return a target's files if all are there and up to date, and otherwise an empty list.

    With `of_any_version`, it does not matter which release of lifegen wrote them.
    """
    if target.format.is_text:
        return [target.path] if _has_current_text(config, target) else []
    if of_any_version:
        fingerprint = _find_fingerprint_of_any_version(config, target)
    else:
        fingerprint = make_output_fingerprint(config, target)
    ending = target.format.last_bytes or fingerprint.encode()
    if not target.is_sequence:
        is_current = target.path.is_file() and file_contains(target.path, fingerprint, ending)
        return [target.path] if is_current else []
    # In the last file of a sequence, the word "last" follows the fingerprint.
    for number in count():
        if file_contains(target.path_of_frame(number), f"{fingerprint} last", ending):
            return [target.path_of_frame(frame) for frame in range(number + 1)]
        if not file_contains(target.path_of_frame(number), fingerprint, ending):
            break
    return []


def _has_current_text(config: Config, target: Target) -> bool:
    """Return whether a text file, which holds no fingerprint, is as it would be written."""
    if not target.path.is_file():
        return False
    try:
        written = read_text(target.path, limits.PATTERN_BYTES)
        return written == normalise_text(_make_text(config, target))
    except LifegenError:  # Rendering will report it.
        return False


def _make_text(config: Config, target: Target) -> str:
    # Other outputs are checked without these modules, which are slow to import.
    from lifegen.encode.documents import format_rows
    from lifegen.pipeline.planning import plan_config
    from lifegen.plan.populations import iterate_population_rows

    plan = plan_config(config)
    if not target.format.is_subtitles:
        return "".join(format_rows(iterate_population_rows(plan)))
    return format_plays(plan.cues, config.output.plays, plan.duration, target.format.suffix)


def _find_fingerprint_of_any_version(config: Config, target: Target) -> str:
    """Return the fingerprint that the release which wrote a target's file would give it now."""
    first_file = target.path_of_frame(0) if target.is_sequence else target.path
    fingerprint = make_output_fingerprint(config, target)
    return adopt_version_from_file(first_file, fingerprint)


def adopt_version_from_file(path: Path, fingerprint: str) -> str:
    """Return the fingerprint in a file if it differs from this one only in its version.

    Otherwise return this one unchanged.
    """
    pattern = f"{strip_version(fingerprint)}[0-9a-f]{{8}}".encode()
    with suppress(OSError, ValueError), _map_file(path) as data:
        found: list[bytes] = re.findall(pattern, data)
        if found:
            return found[0].decode()
    return fingerprint


def file_contains(path: Path, text: str, ending: bytes = b"") -> bool:
    """Return whether a file contains this text, and has the ending that shows it to be whole."""
    try:
        with _map_file(path) as data:
            is_whole = data[-_TAIL_BYTES:].rstrip(b"\0\r\n").endswith(ending)
            return is_whole and data.rfind(text.encode()) >= 0
    except (OSError, ValueError):  # missing, unreadable or empty
        return False


def has_fingerprint(path: Path, after: str = "") -> bool:
    """Return whether a file contains any fingerprint of lifegen's, straight after this text."""
    pattern = re.escape(after).encode() + _MARK
    try:
        return bool(re.search(pattern, path.read_bytes()))
    except OSError:
        return False


def _map_file(path: Path) -> mmap.mmap:
    """Map a file into memory, so that a large video can be searched without reading all of it."""
    with path.open("rb") as file:
        return mmap.mmap(file.fileno(), 0, access=mmap.ACCESS_READ)
