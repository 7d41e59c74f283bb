"""Takes over a gallery of lifegen 1.0, 1.1 or 1.2, which kept no ledger.

The files that such a release wrote, and that no one has changed since, go into the ledger. The
build then finds every item stale, and replaces or removes them as it would its own.
"""

import hashlib
import json
from collections.abc import Iterator
from contextlib import suppress
from pathlib import Path
from typing import Any

from lifegen.base.ledger import Ledger, digest_of, digest_of_file
from lifegen.pipeline.fingerprint import read_mark

_START_OF_RECORD = b'{"stamp": "lifegen:'
_SIGNATURE_OF_PAGE = {
    "index.html": b'<meta name="generator" content="lifegen',
    "README.md": b"<!-- Written by lifegen gallery",
    "gallery.json": b'"generator": "lifegen',
}
_PICTURE_SUFFIXES = (".png", ".gif", ".mp4", ".webm")


def adopt_earlier_files(folder: Path, ledger: Ledger) -> None:
    """Add to a ledger the files that an earlier release wrote in a gallery's folder."""
    mark = read_mark(folder / "index.html")
    if mark and not mark.is_outdated:
        return  # This gallery has lost its ledger, and its pages may have been edited.
    for name, signature in _SIGNATURE_OF_PAGE.items():
        with suppress(OSError):
            if signature in (data := (folder / name).read_bytes()):
                ledger.add(folder / name, digest_of(data))
    for record_path in folder.glob("media/*.json"):
        # A damaged record shows nothing about its item's files, which are then left alone.
        with suppress(OSError, ValueError, LookupError, TypeError, AttributeError):
            if (data := record_path.read_bytes()).startswith(_START_OF_RECORD):
                record = json.loads(data)
                find = _find_by_digests if "digests" in record else _find_by_marks
                for path in [record_path, *find(record_path, record)]:
                    ledger.add(path, digest_of_file(path))


def _find_by_digests(record_path: Path, record: dict[str, Any]) -> Iterator[Path]:
    """Yield the unchanged files of an item of 1.1 or 1.2, whose record has their digests."""
    digests = {record_path.with_suffix(suffix): each for suffix, each in record["digests"].items()}
    for name, digest in record.get("rules", {}).items():
        digests[record_path.with_name(name)] = digest
    for path, digest in digests.items():
        if path.is_file():
            data = path.read_bytes()
            if digest in (digest_of(data), hashlib.sha256(data).hexdigest()):
                yield path


def _find_by_marks(record_path: Path, record: dict[str, Any]) -> Iterator[Path]:
    """Yield the unchanged files of an item of 1.0.

    Its pictures have marks. Its record holds its texts, apart from a line with the mark, unless
    the pattern is large.
    """
    yield from filter(read_mark, map(record_path.with_suffix, _PICTURE_SUFFIXES))
    for suffix, text in (("yaml", record["config"]), (record["suffix"], record["pattern"])):
        path = record_path.with_suffix(f".{suffix}")
        if read_mark(path):
            lines = path.read_text("utf-8").splitlines()
            unmarked = [line for line in lines if not line.endswith(record["stamp"])]
            if text is None or unmarked == text.splitlines():
                yield path
