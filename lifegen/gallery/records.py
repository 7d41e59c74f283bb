"""Reads and writes a gallery item's record, which is the file `media/NAME.json`.

A record holds the item's facts, so that the pages can be written without running its pattern again.
It also holds a digest of each of the item's files, which shows that the gallery wrote them and so
may replace them. A record's "stamp" is a fingerprint, as lifegen puts in every file it writes.
"""

import hashlib
import json
from contextlib import suppress
from pathlib import Path
from typing import Any

from lifegen.pipeline.marks import has_fingerprint

SUFFIXES = ("png", "gif", "mp4", "webm", "rle", "mc", "yaml")  # of an item's other files
FORMAT = 2  # An item whose record has another format is rendered again, but passes a check.
# What stands just before the fingerprint in a record, and in a config:
_START_OF_RECORD = '{"stamp": "'
_START_OF_COMMENT = "\n# "
_TEXT_SUFFIXES = (".rle", ".mc", ".yaml", ".rule")

Record = dict[str, Any]


def digest_of(data: bytes, suffix: str) -> str:
    """Return a hash of a file's contents, which stays the same if Git changes its line ends."""
    return hashlib.sha256(
        data.replace(b"\r\n", b"\n") if suffix in _TEXT_SUFFIXES else data
    ).hexdigest()


def serialise(record: Record) -> bytes:
    """Return a record as it is stored: as JSON, with a checksum added."""
    return json.dumps(record | {"checksum": _checksum_of(record)}).encode()


def _checksum_of(record: Record) -> str:
    return digest_of(json.dumps(record, sort_keys=True).encode(), ".json")


def read(path: Path) -> Record:
    """Return the record in a file.

    It is empty if the file is missing, damaged or too old to have a checksum, so the item is stale.
    """
    with suppress(OSError, ValueError, RecursionError):
        record = json.loads(path.read_bytes())
        if isinstance(record, dict) and record.pop("checksum", None) == _checksum_of(record):
            return record
    return {}


def is_outdated(record: Record) -> bool:
    """Return whether a sound record was written in another format than today's."""
    return bool(record) and record.get("format") != FORMAT


def is_unchanged(path: Path, record: Record) -> bool:
    """Return whether a file is just as it was when this record was written."""
    with suppress(OSError):
        return bool(digest_of(path.read_bytes(), path.suffix) == record["digests"].get(path.suffix))
    return False


def is_written_by_gallery(path: Path) -> bool:
    """Return whether a gallery can be shown to have written this file in its media folder."""
    record = read(path.with_suffix(".json"))
    if record:
        return path.suffix == ".json" or is_unchanged(path, record)
    # The record is missing or damaged. The file is the gallery's if it has a fingerprint, and so
    # does its item's record or config, where only a gallery puts one.
    has_stamped_record = has_fingerprint(path.with_suffix(".json"), after=_START_OF_RECORD)
    has_stamped_config = has_fingerprint(path.with_suffix(".yaml"), after=_START_OF_COMMENT)
    is_item = has_stamped_record or has_stamped_config
    return is_item and (path.suffix == ".json" or has_fingerprint(path))
