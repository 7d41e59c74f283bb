"""An item's record, `media/NAME.json`, which holds its facts and shows which files are its own."""

import hashlib
import json
from contextlib import suppress
from pathlib import Path
from typing import Any

from lifegen.pipeline.fingerprint import is_stamped

SUFFIXES = ("png", "gif", "mp4", "webm", "rle", "mc", "yaml")
FORMAT = 2  # An item whose record has another format is rendered again, but passes a check.
_TEXTS = (".rle", ".mc", ".yaml", ".rule")

Record = dict[str, Any]


def digest_of(data: bytes, suffix: str) -> str:
    """The same after Git has changed a text file's line ends."""
    return hashlib.sha256(data.replace(b"\r\n", b"\n") if suffix in _TEXTS else data).hexdigest()


def sealed(record: Record) -> bytes:
    """A record as it is stored, with a checksum."""
    return json.dumps(record | {"checksum": _checksum(record)}).encode()


def _checksum(record: Record) -> str:
    return digest_of(json.dumps(record, sort_keys=True).encode(), ".json")


def read(path: Path) -> Record:
    """Empty if it is missing, damaged or too old to have a checksum. The item is then stale."""
    with suppress(OSError, ValueError, RecursionError):
        record = json.loads(path.read_bytes())
        if isinstance(record, dict) and record.pop("checksum", None) == _checksum(record):
            return record
    return {}


def is_outdated(record: Record) -> bool:
    """Return whether a sound record was written in another format than today's."""
    return bool(record) and record.get("format") != FORMAT


def is_unchanged(path: Path, record: Record) -> bool:
    """Whether a file is just as it was when this record was written."""
    with suppress(OSError):
        return bool(digest_of(path.read_bytes(), path.suffix) == record["digests"].get(path.suffix))
    return False


def is_own(path: Path) -> bool:
    """Whether a gallery can be shown to have written this file in its media folder."""
    record = read(path.with_suffix(".json"))
    if record:
        return path.suffix == ".json" or is_unchanged(path, record)
    # Without a sound record, go by the stamps. Only a gallery puts one on a record or a config.
    is_item = is_stamped(path.with_suffix(".json"), after='{"stamp": "')
    is_item = is_item or is_stamped(path.with_suffix(".yaml"), after="\n# ")
    return is_item and (path.suffix == ".json" or is_stamped(path))
