"""Writes files whole or not at all, and never over one of the command's own inputs.

Writing goes to a draft, which is a temporary file beside the output. Publishing a draft renames it
to the output, so no one ever sees half a file. A draft is named `.lifegen-MACHINE-PID-RANDOM.part`,
which says what process owns it, so that the drafts of a run that was killed can be removed.
"""

import os
import re
import shutil
import socket
import sys
import time
import unicodedata
import zlib
from collections.abc import Iterable, Iterator
from contextlib import contextmanager, suppress
from functools import lru_cache
from itertools import count
from pathlib import Path

from lifegen.base.errors import InputError, RenderError

_NAMES_IGNORE_CASE = sys.platform in ("darwin", "win32")
_DRAFT = re.compile(r"\.lifegen-(?P<machine>[0-9a-f]{8})-(?P<pid>\d{1,9})-[0-9a-f]{12}\.part")
_WRITE_PERMISSIONS = 0o222
_SECONDS_UNTIL_ABANDONED = 24 * 60 * 60


@contextmanager
def reporting_write_errors(path: Path) -> Iterator[None]:
    """Report a failure of the file system as a failure to write `path`."""
    try:
        yield
    except OSError as error:
        raise RenderError(f"cannot write {path}: {error.strerror or error}") from error


def refuse_unwritable(path: Path) -> None:
    """Raise a RenderError if what is at a path must not be replaced, whoever asks."""
    with reporting_write_errors(path):
        if path.exists() and not path.is_file():
            raise OSError(0, "it is a folder" if path.is_dir() else "it is not a regular file")
        if is_read_only(path):
            raise OSError(0, "it is read-only; make it writable, or choose another name")


def is_read_only(path: Path) -> bool:
    """Return whether a file is protected from writing, which neither renaming nor root heeds."""
    try:
        return not (path.stat().st_mode & _WRITE_PERMISSIONS and os.access(path, os.W_OK))
    except OSError:
        return False


def remove_file(path: Path) -> None:
    """Delete a file, unless it is read-only."""
    if not is_read_only(path):
        with reporting_write_errors(path):
            path.unlink(missing_ok=True)


@contextmanager
def reserve_draft(path: Path) -> Iterator[Path]:
    """Yield an unused path for a draft of `path`, and create its folder if need be.

    On the way out the draft is removed, unless it has been published.
    """
    refuse_unwritable(path)
    with reporting_write_errors(path):
        folder = path.resolve().parent
        folder.mkdir(parents=True, exist_ok=True)
    _remove_abandoned_drafts(folder, second=int(time.monotonic()))
    draft = folder / make_draft_name()
    try:
        yield draft
    finally:
        discard_draft(draft)


@lru_cache
def _remove_abandoned_drafts(folder: Path, second: int) -> None:
    """Remove the drafts that killed processes left in a folder.

    The cache and `second` limit this to once a second, since a gallery writes thousands of files
    into one folder and must not list it for each.
    """
    with suppress(OSError):  # A folder can allow writing without allowing a listing.
        for name in os.listdir(folder):  # noqa: PTH208
            owner = _DRAFT.fullmatch(name)
            if owner and _is_abandoned(folder / name, owner):
                discard_draft(folder / name)


def discard_draft(draft: Path) -> None:
    """Remove a draft, which may be a folder of frames, or not there at all."""
    shutil.rmtree(draft, ignore_errors=True)
    with suppress(OSError):
        draft.unlink()


def publish_draft(draft: Path, path: Path) -> None:
    """Put a finished draft in its place, through a symbolic link if `path` is one."""
    with reporting_write_errors(path):
        with suppress(OSError):  # There may be no earlier file, or a disk without permissions.
            shutil.copymode(path, draft)
        try:
            draft.replace(path.resolve())
        except PermissionError as error:  # On Windows, a player holds the earlier file open.
            kept = draft.rename(_find_unused_name(path))
            cause = f"{error.strerror}; is it open in another program? The new file is {kept}"
            raise OSError(error.errno, cause) from None


def _find_unused_name(path: Path) -> Path:
    """Return the first of `a-new.gif`, `a-new1.gif`, … that does not exist, for `a.gif`."""
    names = (path.resolve().with_stem(f"{path.stem}-new{number or ''}") for number in count())
    return next(name for name in names if not os.path.lexists(name))


def write_atomically(path: Path, data: bytes) -> None:
    """Write a file so that it is never seen, or left, half-written."""
    with reserve_draft(path) as draft, reporting_write_errors(path):
        draft.write_bytes(data)
        publish_draft(draft, path)


def make_draft_name() -> str:
    """Return an unused name for a draft that this process owns."""
    return f".lifegen-{_identify_machine()}-{os.getpid()}-{os.urandom(6).hex()}.part"


def _is_abandoned(draft: Path, owner: re.Match[str]) -> bool:
    """Return whether the process that a draft is named for has ended."""
    if owner["machine"] == _identify_machine():
        import psutil

        return not psutil.pid_exists(int(owner["pid"]))
    # The owner may be running on another machine that shares the folder, so only age can tell.
    try:
        return time.time() - draft.lstat().st_mtime > _SECONDS_UNTIL_ABANDONED
    except OSError:
        return False


def _identify_machine() -> str:
    """Return a tag that is the same for processes that can see each other's process ids."""
    identity = [socket.gethostname(), sys.platform]
    with suppress(OSError):  # A Linux container can have its host's name, but has its own ids.
        identity.append(str(Path("/proc/self/ns/pid").readlink()))
    return f"{zlib.crc32(ascii(identity).encode()):08x}"


def normalise_case(path: str | os.PathLike[str]) -> str:
    """Return a path as text that is equal for all spellings that this system takes for one name."""
    text = os.fspath(path)
    # On macOS, é is also the same name as e with a combining accent.
    return unicodedata.normalize("NFC", text).lower() if _NAMES_IGNORE_CASE else text


def refuse_case_clashes(outputs: Iterable[Path]) -> None:
    """Raise an InputError if two outputs are spelled differently but would be one file."""
    seen: dict[str, Path] = {}
    for path in outputs:
        earlier = seen.setdefault(normalise_case(path.absolute()), path)
        if str(earlier.absolute()) != str(path.absolute()):
            raise InputError(
                f"the outputs {earlier} and {path} are one file on this system, "
                "which ignores case in names; rename one of them"
            )


class InputFiles:
    """Holds the files that a command reads and so must not write, under any name or link."""

    def __init__(self, paths: Iterable[Path]) -> None:
        self._identities = set(filter(None, map(_identify_file, paths)))

    def __contains__(self, path: Path) -> bool:
        return _identify_file(path) in self._identities

    def refuse_to_overwrite(self, outputs: Iterable[Path]) -> None:
        """Raise an InputError if any of these outputs is one of the inputs."""
        for path in outputs:
            if path in self:
                raise InputError(f"{path} is an input, so it cannot be an output too")


def _identify_file(path: Path) -> tuple[int, int] | Path | None:
    """Return a value that is equal for all paths to one file, or None if it does not exist."""
    try:
        status = path.stat()
    except (OSError, ValueError):
        return None
    # Some file systems have no inode numbers.
    return (status.st_dev, status.st_ino) if status.st_ino else path.resolve()
