"""Defines `Site`, which knows what the last build left in a gallery's folder.

Beside the pages lies a `Ledger` of every file that the gallery wrote. Its paths are relative, so a
gallery that is moved or cloned still knows its own files.
"""

import json
import re
from collections import defaultdict
from collections.abc import Sequence
from contextlib import suppress
from dataclasses import replace
from pathlib import Path, PurePosixPath
from typing import Any

from lifegen.base.errors import InputError
from lifegen.base.ledger import Ledger
from lifegen.batch.sources import VARIANT_MARK, Source, make_distinct, make_url_safe
from lifegen.gallery.migration import adopt_earlier_files

MEDIA_FOLDER = "media"
PAGE_NAMES = ("index.html", "README.md", "gallery.json")
LEDGER_NAME = "lifegen.digests"
RECORD_FORMAT = 3
# Windows takes these for devices, whatever suffixes follow. Python 3.13 has `ntpath.isreserved`.
_DEVICE_NAME = re.compile(r"(?i)^(con|prn|aux|nul|(?:com|lpt)[0-9¹²³])(?=\.|$)")

PERIOD_MAP_ENDING = "~periods.png"  # No stem has a tilde in it.

# An item's facts and the names of its files, from which the pages can be written without running
# its pattern again. It is stored as `media/NAME.json`.
Record = dict[str, Any]


class Site:
    """Holds a gallery's folder, its ledger, and the names that its items have."""

    def __init__(self, folder: Path) -> None:
        if folder.exists() and not folder.is_dir():
            raise InputError(f"{folder} is a file; a gallery needs a folder")
        self.folder = folder
        self.media = folder / MEDIA_FOLDER
        self.pages = [folder / name for name in PAGE_NAMES]
        self.ledger = Ledger(folder, folder / LEDGER_NAME)
        if not self.ledger.file.exists():
            adopt_earlier_files(folder, self.ledger)
        self._items = _read_items(folder / "gallery.json")

    def is_output(self, path: Path) -> bool:
        """Return whether a path is the gallery's folder or one of its files, and so no source."""
        if path.is_dir():
            return path.resolve() == self.folder.resolve()
        folder = path.parent.resolve()
        if folder == self.folder.resolve():
            return path.name in (*PAGE_NAMES, LEDGER_NAME)
        # A file that has been edited is no longer the gallery's own, but nor is it a new source.
        return folder == self.media.resolve() and self.ledger.lists(self.media / path.name)

    def has_item(self, public_name: str) -> bool:
        """Return whether the last build had files for this source."""
        return bool(
            self._find_stems(public_name, is_exact=False) or self._list_variants(public_name)
        )

    def with_failed_variants(self, sources: Sequence[Source]) -> list[Source]:
        """Return the sources, with a sweep that fails in place of each item that it last had.

        Those items then keep their files, as that of any other failed source does.
        """
        listed = []
        for source in sources:
            names = [] if source.loaded else self._list_variants(source.request.public_name)
            requests = [source.request._replace(public_name=name) for name in names]
            listed += [replace(source, request=request) for request in requests] or [source]
        return listed

    def _list_variants(self, public_name: str) -> list[str]:
        """Return the public names that a source's variants had in the last build."""
        path = PurePosixPath(public_name)
        names = (name for name in self._items if name.startswith(path.name + VARIANT_MARK))
        return [str(path.with_name(name)) for name in names]

    def list_media(self) -> list[Path]:
        """Return the files in the media folder that the gallery has written, edited or not."""
        return sorted(filter(self.ledger.lists, self.media.glob("*")))

    def read_record(self, stem: str) -> Record:
        """Return an item's record. It is empty if it is missing, changed or in another format."""
        path = self.media / f"{stem}.json"
        record = json.loads(path.read_bytes()) if self.ledger.vouches_for(path) else {}
        return record if record.get("format") == RECORD_FORMAT else {}

    def name_items(self, sources: Sequence[Source]) -> list[Source]:
        """Return the sources, each with the stem of its item's files.

        An item keeps its stem from build to build, as links to it may have been shared.
        """
        settled: dict[int, str] = {}  # by the source's index
        taken: set[str] = set()  # case-folded, as a file system may ignore case
        for is_exact in (True, False):
            for index, source in enumerate(sources):
                for stem in self._find_stems(source.request.public_name, is_exact):
                    if index not in settled and stem.casefold() not in taken:
                        taken.add(stem.casefold())
                        settled[index] = stem
        stems = make_distinct(
            [settled.get(index, source.stem) for index, source in enumerate(sources)],
            [Path(source.request.public_name) for source in sources],
            settled,
        )
        return [
            replace(source, stem=_DEVICE_NAME.sub(r"\1_", make_url_safe(stem)))
            for source, stem in zip(sources, stems, strict=True)
        ]

    def _find_stems(self, public_name: str, is_exact: bool) -> list[str]:
        """Return the stems that a source's item may have had in the last build.

        Unless the match `is_exact`, the source may then have been named by way of another folder.
        """
        path = PurePosixPath(public_name)
        stems = []
        for earlier, stem in self._items.get(path.name, ()):
            shared = min(len(earlier.parts), len(path.parts))
            if earlier == path or (
                not is_exact and earlier.parts[-shared:] == path.parts[-shared:]
            ):
                stems.append(stem)
        return stems


def _read_items(path: Path) -> dict[str, list[tuple[PurePosixPath, str]]]:
    """Return the source and the stem of each item in `gallery.json`, by the source's file name."""
    items = defaultdict(list)
    with suppress(OSError, ValueError, RecursionError, LookupError, TypeError, AttributeError):
        for item in json.loads(path.read_bytes())["items"]:
            if files := item["files"] or item.get("kept_files"):  # A failed item has the second.
                source = PurePosixPath(item["source"].replace("\\", "/"))
                items[source.name].append((source, make_url_safe(PurePosixPath(files[0]).stem)))
    return items


def stem_of_item(path: Path) -> str:
    """Return the stem of the item that a file in the media folder belongs to."""
    return path.stem.partition("~")[0]
