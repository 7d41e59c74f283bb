"""Tells whether an output is up to date.

A picture or a video carries a mark, which is the fingerprint of the config that it was drawn from.
Subtitles and tables have no place for one, so they are compared with what would be written.
"""

import mmap
import re
from contextlib import suppress
from itertools import count
from pathlib import Path
from typing import NamedTuple

from lifegen.base.errors import LifegenError
from lifegen.base.ledger import digest_of, digest_of_file
from lifegen.base.subtitles import format_plays
from lifegen.config.model import Config
from lifegen.config.schema.output import Target
from lifegen.pipeline.fingerprint import make_fingerprint, make_output_fingerprint, strip_version

# A fingerprint of any release. In the last file of a numbered sequence, a word follows it.
_MARK = re.compile(rb"(lifegen\d*:[0-9a-f]{32})( last)?")
_TAIL_BYTES = 200  # how much of a file is read to see how it ends


class Mark(NamedTuple):
    """Holds the fingerprint that was found in a file, and what shows whether it is whole."""

    fingerprint: str
    ends_sequence: bool
    tail: bytes  # the file's last bytes, without padding

    @property
    def is_outdated(self) -> bool:
        """Whether it is from a release that made fingerprints in another way."""
        return self.fingerprint.partition(":")[0] != make_fingerprint().partition(":")[0]


def read_mark(path: Path) -> Mark | None:
    """Return the mark in a file, or None if it has none or cannot be read."""
    with suppress(OSError, ValueError):  # An empty file cannot be mapped.
        if not path.is_file():
            return None
        # A video may be large, so it is mapped, and its end is searched first.
        with path.open("rb") as file, mmap.mmap(file.fileno(), 0, access=mmap.ACCESS_READ) as data:
            tail = data[-_TAIL_BYTES:].rstrip(b"\0\r\n")
            if found := _MARK.search(tail) or _MARK.search(data):
                return Mark(found[1].decode(), bool(found[2]), tail)
    return None


def is_same_fingerprint(found: str, wanted: str, of_any_version: bool) -> bool:
    """Return whether two fingerprints are equal, perhaps apart from lifegen's version."""
    return strip_version(found) == strip_version(wanted) if of_any_version else found == wanted


def find_current_files(config: Config, target: Target, of_any_version: bool = False) -> list[Path]:
    """Return a target's files if all are there and up to date, and otherwise an empty list.

    With `of_any_version`, it does not matter which version of lifegen wrote them.
    """
    if target.format.is_text:
        return [target.path] if has_current_text(config, target) else []
    wanted = make_output_fingerprint(config, target)
    paths = []
    for path in map(target.path_of_frame, count()):
        mark = read_mark(path)
        if not mark or not is_same_fingerprint(mark.fingerprint, wanted, of_any_version):
            break
        if not mark.tail.endswith(target.format.last_bytes or mark.fingerprint.encode()):
            break
        paths.append(path)
        if mark.ends_sequence or not target.is_sequence:
            return paths
    return []


def has_current_text(config: Config, target: Target) -> bool:
    """Return whether a file of subtitles or a table already holds what would be written."""
    found = digest_of_file(target.path)
    try:
        return bool(found) and found == digest_of(_make_text(config, target).encode())
    except LifegenError:  # Rendering will report it.
        return False


def _make_text(config: Config, target: Target) -> str:
    # Other outputs are checked without these modules, which are slow to import.
    from lifegen.encode.documents import format_rows
    from lifegen.pipeline.planning import plan_config
    from lifegen.plan.populations import iterate_population_rows

    plan = plan_config(config, config.spec_for(target))
    if not target.format.is_subtitles:
        return "".join(format_rows(iterate_population_rows(plan)))
    return format_plays(plan.cues, config.output.plays, plan.duration, target.format.suffix)
