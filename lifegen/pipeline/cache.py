"""Keeps finished segments of video in the user's cache folder, for later renders to use again.

Each is a ZIP file of the video and of the scenes in which it shows live cells. Its checksums show
any damage. It is written whole or not at all, and is copied out before it is used. So renders can
share the cache without locks, and whatever goes wrong here means only that a segment is drawn anew.
"""

import json
import os
import shutil
from contextlib import suppress
from pathlib import Path
from zipfile import ZipFile

from lifegen.base.errors import RenderError, error_location
from lifegen.base.files import find_cache_folder
from lifegen.base.units import parse_bytes
from lifegen.base.writing import reserve_draft
from lifegen.pipeline.takes import ScenesWithCells

_USUAL_SIZE = "5GB"
_MOST_SEGMENTS = 5000  # All of them are listed whenever one is added.
_MOST_SHARE_OF_DISK = 0.25  # of the room that the disk would have without the cache
_PRIVATE = 0o700
_FACTS = "facts.json"


class SegmentCache:
    """Stores segments by key, and drops the least recently used."""

    def __init__(self) -> None:
        self._folder = find_cache_folder() / "segments"
        size = os.environ.get("LIFEGEN_CACHE_SIZE") or _USUAL_SIZE
        with error_location("LIFEGEN_CACHE_SIZE"):
            self._size = 0 if size == "0" else parse_bytes(size)

    def restore(self, key: str, path: Path) -> ScenesWithCells | None:
        """Copy a segment to a path and return its scenes, or return None if there is none."""
        entry = self._folder / f"{key}.zip"
        try:
            if not (self._size and entry.is_file()):
                return None
            with ZipFile(entry) as archive, archive.open(key) as video, path.open("wb") as copy:
                shutil.copyfileobj(video, copy)
                scenes: ScenesWithCells = json.loads(archive.read(_FACTS))
        except Exception:  # A damaged archive can raise nearly any kind.
            return None
        with suppress(OSError):
            os.utime(entry)
        return scenes

    def store(self, key: str, path: Path, scenes: ScenesWithCells) -> None:
        """Keep a copy of a segment, if there is room for it and the cache can be written."""
        entry = self._folder / f"{key}.zip"
        with suppress(OSError, RenderError):
            if self._size and self._make_room(path.stat().st_size):
                with reserve_draft(entry) as draft:
                    with ZipFile(draft, "w", strict_timestamps=False) as archive:
                        archive.write(path, key)
                        archive.writestr(_FACTS, json.dumps(scenes))
                    draft.replace(entry)

    def _make_room(self, needed: int) -> bool:
        """Drop old segments until so many more bytes fit, and return whether they can."""
        self._folder.mkdir(_PRIVATE, parents=True, exist_ok=True)
        entries = []
        for entry in self._folder.glob("*.zip"):
            with suppress(OSError):  # Another render may just have dropped it.
                entries.append((entry.stat(), entry))
        # The outputs may be on the same disk, and they matter more.
        spare = shutil.disk_usage(self._folder).free + sum(status.st_size for status, _ in entries)
        room = min(self._size, _MOST_SHARE_OF_DISK * spare)
        fits = needed <= room
        if fits:
            room -= needed
        # The newest are kept for as long as there is room, even if the new one will not be stored.
        entries.sort(key=lambda pair: pair[0].st_mtime_ns, reverse=True)
        for count, (status, entry) in enumerate(entries, 1):
            room -= status.st_size
            if room < 0 or count >= _MOST_SEGMENTS:
                with suppress(OSError):
                    entry.unlink()
        return fits
