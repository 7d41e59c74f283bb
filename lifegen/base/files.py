"""Reads text files however they were saved, and writes files whole or not at all.

Reading copes with gzip, any common encoding and any line ends, and fails with an `InputError`.
Writing goes to a draft, which is a temporary file beside the output. Publishing a draft renames it
to the output, so no one ever sees half a file. Writing fails with a `RenderError`.
"""

import gzip
import io
import os
import shutil
import sys
import time
import unicodedata
import zlib
from collections.abc import Iterable, Iterator
from contextlib import contextmanager, suppress
from functools import lru_cache
from itertools import count
from pathlib import Path

from ftfy import guess_bytes

from lifegen.base.draft_names import find_abandoned_drafts, make_draft_name
from lifegen.base.errors import InputError, Place, Problem, RenderError, error_location

# Unlike pathlib's, these say False to text that cannot be a file's name at all.
is_file = os.path.isfile
is_folder = os.path.isdir

_GZIP_MAGIC = b"\x1f\x8b"
_BYTE_ORDER_MARK = "\ufeff"
_ZERO_WIDTH_SPACE = "\u200b"
_NO_BREAK_SPACE = "\xa0"
_DOS_END_OF_FILE = "\x1a"
_MOST_BYTES_IN_A_CHARACTER = 4
_EXCERPT_AFTER_OFFSET = 200  # characters, as a line may be megabytes long
_NAMES_IGNORE_CASE = sys.platform in ("darwin", "win32")


def read_text(path: Path, limit: int) -> str:
    """Return the text of a file of at most `limit` bytes, gzipped or not, with Unix line ends."""
    with error_location(str(path)):
        return decode_text(read_bytes(path, limit), limit)


def decode_text(data: bytes, limit: int) -> str:
    """Return bytes as normalised text, gzipped or not. Refuse more than `limit` bytes of it."""
    if data.startswith(_GZIP_MAGIC):
        data = _gunzip(data, limit)
    if len(data) > limit:
        raise InputError(f"it is larger than the limit of {limit // 10**6} MB")
    try:
        text, _ = guess_bytes(data)
    except UnicodeDecodeError:
        raise InputError("it starts as UTF-16, but is damaged or cut short") from None
    if "\0" in text:
        raise InputError("this is a binary file (an archive?), not text")
    return normalise_text(text)


def make_name_readable(name: str) -> str:
    """Return a file's name as text, even if it was saved in another encoding than the system's."""
    if name.isprintable():
        return name
    return decode_text(os.fsencode(name), limit=len(name) * _MOST_BYTES_IN_A_CHARACTER)


def normalise_text(text: str) -> str:
    """Return text with Unix line ends, ordinary spaces, and no byte order marks."""
    if not text.isascii():
        text = text.replace(_BYTE_ORDER_MARK, "").replace(_ZERO_WIDTH_SPACE, "")
        text = text.replace(_NO_BREAK_SPACE, " ")
    if "\r" in text:
        text = text.replace("\r\r\n", "\n").replace("\r\n", "\n").replace("\r", "\n")
    return text.removesuffix(_DOS_END_OF_FILE)


def locate_offset(text: str, offset: int) -> Place:
    """Return the line and column of an offset into a text, with an excerpt of that line."""
    line_start = text.rfind("\n", 0, offset) + 1
    excerpt, _, _ = text[line_start : offset + _EXCERPT_AFTER_OFFSET].partition("\n")
    line = text.count("\n", 0, offset) + 1
    return Place(line=line, column=offset - line_start + 1, excerpt=excerpt)


def make_error_at(text: str, offset: int, message: str) -> InputError:
    """Return an error that points at an offset into a text."""
    return InputError(Problem(message, locate_offset(text, offset)))


def expand_path(path: str | os.PathLike[str]) -> Path:
    """Return a path with a leading `~` replaced by the home folder."""
    return Path(os.path.expanduser(path))  # noqa: PTH111 (pathlib's fails on an unknown ~user)


def names_folder(argument: str) -> bool:
    """Return whether a command's argument, which may start with `~`, is the path of a folder."""
    return bool(argument) and is_folder(expand_path(argument))


def make_relative(path: str | os.PathLike[str], folder: str | os.PathLike[str]) -> Path:
    """Return `path` relative to `folder`, or absolute if they are on different Windows drives."""
    try:
        return Path(os.path.relpath(path, folder))
    except ValueError:
        return Path(path).resolve()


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


def read_bytes(path: Path, limit: int) -> bytes:
    """Return at most `limit + 1` bytes of a file, so the caller can tell if it is too large."""
    try:
        with path.open("rb") as file:
            return file.read(limit + 1)
    except (OSError, ValueError) as error:
        raise InputError(f"cannot read it: {getattr(error, 'strerror', error)}") from None


def _gunzip(data: bytes, limit: int) -> bytes:
    try:
        return gzip.GzipFile(fileobj=io.BytesIO(data)).read(limit + 1)
    except EOFError:
        raise InputError("the gzip data is cut short; download the file again") from None
    except (gzip.BadGzipFile, zlib.error):
        raise InputError("the gzip data is damaged") from None


@contextmanager
def reporting_write_errors(path: Path) -> Iterator[None]:
    """Report a failure of the file system as a failure to write `path`."""
    try:
        yield
    except OSError as error:
        raise RenderError(f"cannot write {path}: {error.strerror or error}") from error


@contextmanager
def reserve_draft(path: Path) -> Iterator[Path]:
    """Yield an unused path for a draft of `path`, and create its folder if need be.

    On the way out the draft is removed, unless it has been published.
    """
    with reporting_write_errors(path):
        if path.exists() and not path.is_file():
            raise OSError(0, "it is a folder" if path.is_dir() else "it is not a regular file")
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
    for draft in find_abandoned_drafts(folder):
        discard_draft(draft)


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
    return next(name for name in names if not name.exists())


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


def write_atomically(path: Path, data: bytes) -> None:
    """Write a file so that it is never seen, or left, half-written."""
    with reserve_draft(path) as draft, reporting_write_errors(path):
        draft.write_bytes(data)
        publish_draft(draft, path)
