"""Defines `Ledger`, the record of paths and digests which shows that lifegen wrote a file.

A ledger is a text file with a line for each file written: its SHA-256, a space, and its path.
Lines are appended, so renders that run at once lose none of each other's. A line that is missing
or damaged only means that lifegen cannot show that it wrote that file, and so leaves it alone.
"""

import codecs
import hashlib
import os
from collections import defaultdict
from collections.abc import Iterable
from contextlib import suppress
from pathlib import Path
from typing import Self
from urllib.parse import quote, unquote

from lifegen.base.errors import RenderError
from lifegen.base.files import find_cache_folder
from lifegen.base.writing import normalise_case, write_atomically


def digest_of(data: bytes) -> str:
    """Return a hash that survives a change of line ends by Git, or an editor's byte order mark."""
    return hashlib.sha256(data.removeprefix(codecs.BOM_UTF8).replace(b"\r\n", b"\n")).hexdigest()


def digest_of_file(path: Path) -> str | None:
    """Return the digest of a file's contents, or None if it cannot be read."""
    with suppress(OSError):
        return digest_of(path.read_bytes()) if path.is_file() else None
    return None


class Ledger:
    """Records what lifegen has written under one folder, by paths relative to that folder."""

    def __init__(self, folder: Path, file: Path) -> None:
        self.file = file
        self._folder = folder
        self._digests: dict[str, set[str]] = defaultdict(set)  # by `_key_of` each path
        self._unsaved: list[str] = []
        with suppress(OSError):
            for line in file.read_text("ascii", errors="replace").splitlines():
                digest, _, name = line.partition(" ")
                name = unquote(name, errors="surrogateescape")
                self._digests[normalise_case(name)].add(digest)

    @classmethod
    def in_cache(cls, folder: Path) -> Self:
        """Return a folder's ledger that is kept in the user's cache, out of the way of outputs."""
        name = digest_of(os.fsencode(normalise_case(os.path.realpath(folder))))
        return cls(folder, find_cache_folder() / "written" / name)

    def lists(self, path: Path) -> bool:
        """Return whether lifegen once wrote to this path, whatever is there now."""
        return self._key_of(path) in self._digests

    def vouches_for(self, path: Path) -> bool:
        """Return whether a file holds just what lifegen wrote to it."""
        return self.lists(path) and digest_of_file(path) in self._digests[self._key_of(path)]

    def add(self, path: Path, digest: str | None) -> None:
        """Note a file's digest, unless it has none. It is stored at the next `save`."""
        if digest and digest not in self._digests[self._key_of(path)]:
            self._digests[self._key_of(path)].add(digest)
            self._unsaved.append(self._format_line(path, digest))

    def save(self) -> None:
        """Append the new lines. A ledger that cannot be written is no reason to fail a render."""
        if not self._unsaved:
            return
        with suppress(OSError):
            self.file.parent.mkdir(parents=True, exist_ok=True)
            with self.file.open("ab") as file:
                # The blank line ends any line that was cut short.
                file.write("".join(["\n", *self._unsaved]).encode())
            self._unsaved.clear()

    def keep_only(self, paths: Iterable[Path]) -> None:
        """Write the ledger afresh, in order, with only the lines that these files need."""
        lines = []
        for path in filter(self.lists, paths):
            digests = self._digests[self._key_of(path)]
            if len(digests) > 1:
                digests = digests & {digest_of_file(path)} or digests
            lines += [self._format_line(path, digest) for digest in sorted(digests)]
        data = "".join(lines).encode()
        if digest_of(data) != digest_of_file(self.file):
            with suppress(RenderError):
                write_atomically(self.file, data)

    def _key_of(self, path: Path) -> str:
        return normalise_case(path.relative_to(self._folder).as_posix())

    def _format_line(self, path: Path, digest: str) -> str:
        name = path.relative_to(self._folder).as_posix()
        return f"{digest} {quote(name, errors='surrogateescape')}\n"
