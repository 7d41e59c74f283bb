"""Reads text files however they were saved.

It copes with gzip, any common encoding and any line ends, and fails with an `InputError`.
"""

import codecs
import gzip
import io
import os
import re
import zlib
from contextlib import suppress
from pathlib import Path

import platformdirs

from lifegen.base.errors import InputError, Place, Problem, error_location

# Unlike pathlib's, these say False to text that cannot be a file's name at all.
is_file = os.path.isfile
is_folder = os.path.isdir

_GZIP_MAGIC = b"\x1f\x8b"
_DOS_END_OF_FILE = b"\x1a"
_CONTROL_BYTES = bytes(range(32))
# Unicode and the code pages of Windows. With more to choose from, short files are often misread.
_ENCODINGS = (
    "ascii",
    *("utf-8", "utf-8-sig", "utf-16", "utf-16-be", "utf-16-le", "utf-32", "utf-32-be", "utf-32-le"),
    *("cp874", "cp932", "gb18030", "cp949", "big5hkscs"),
    *(f"cp{number}" for number in range(1250, 1259)),
)
# The indentation of a line, with any `- ` and `key: ` that follow it.
_START_OF_LINE = re.compile(r"(?m)^[ \xa0\u200b\ufeff-]*+(?:\w++:[ \xa0]++)?")
_EXCERPT_AFTER_OFFSET = 200  # characters, as a line may be megabytes long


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
    return normalise_text(_decode(data.removesuffix(_DOS_END_OF_FILE)))


def _decode(data: bytes) -> str:
    if b"\0" not in data:  # Nearly every file is UTF-8, and detecting takes longer than parsing.
        with suppress(UnicodeDecodeError):
            return data.decode("utf-8-sig")
    import chardet

    found = chardet.detect(data, max_bytes=len(data) + 1, include_encodings=_ENCODINGS)
    if not found["encoding"]:
        raise InputError("this is a binary file (an archive?), or text with control characters")
    try:
        # Unlike `bytes.decode`, this accepts the start of a file that is cut within a character.
        return codecs.getincrementaldecoder(found["encoding"])().decode(data)
    except UnicodeDecodeError:
        raise InputError(f"it starts as {found['encoding']}, but is damaged") from None


def make_name_readable(name: str) -> str:
    """Return a file's name as text, even if it was saved in another encoding than the system's."""
    if name.isprintable():
        return name
    return _decode(os.fsencode(name).translate(None, delete=_CONTROL_BYTES))


def normalise_text(text: str) -> str:
    """Return text with Unix line ends, and with ordinary spaces at the start of each line.

    Text that is copied from a web page is often indented with no-break spaces. Among words they
    stay, as do zero-width spaces, since both say where a line may be broken.
    """
    if "\r" in text:
        text = text.replace("\r\r\n", "\n").replace("\r\n", "\n").replace("\r", "\n")
    if simplify_spaces(text) == text:
        return text
    return _START_OF_LINE.sub(lambda start: simplify_spaces(start[0]), text)


def simplify_spaces(text: str) -> str:
    """Return text with ordinary spaces for no-break ones, and with none of zero width."""
    return text.replace("\xa0", " ").replace("\u200b", "").replace("\ufeff", "")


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


def find_cache_folder() -> Path:
    """Return the folder in which lifegen keeps what it needs from one run to the next."""
    return Path(os.environ.get("LIFEGEN_CACHE_DIR") or platformdirs.user_cache_dir("lifegen"))
