"""Reading a pattern in whatever format it turns out to be, and writing one."""

import gzip
import os
import re
from collections.abc import Callable, Iterable
from pathlib import Path

from lifegen import limits
from lifegen.errors import InputError, blaming, quoted
from lifegen.files import decode, error_at, read_text, tidy, write_whole
from lifegen.life.colony import Colony, as_colony
from lifegen.life.geometry import Cell
from lifegen.patterns import apgcode, coordinates, life1, macrocell, plaintext, rle
from lifegen.patterns.notes import content_start

Reader = Callable[[str], Colony]

# From the formats that announce themselves to those that must be guessed.
_READERS: list[tuple[Callable[[str], bool], Reader]] = [
    (macrocell.recognises, macrocell.read),
    (rle.has_header, rle.read),
    (life1.recognises, life1.read),
    (apgcode.recognises, apgcode.read),
    (lambda text: plaintext.recognises(text) and not _has_runs(text), plaintext.read),
    (rle.is_bare, rle.read),
    (rle.follows_prose, rle.read),
    (coordinates.recognises, coordinates.read),
]
_WRITERS = {
    ".rle": rle.write,
    ".cells": plaintext.write,
    ".txt": plaintext.write,
    ".lif": life1.write,
    ".life": life1.write,
    ".mc": macrocell.write,
}
SUFFIXES = frozenset([*_WRITERS, ".csv", ".tsv", ".gz"])


def read_pattern(path: str | os.PathLike[str]) -> Colony:
    """Read a pattern file. Its content decides the format, not its name."""
    path = as_path(path)
    text = read_text(path, limits.PATTERN_BYTES)
    with blaming(str(path)):
        return _parse(text)


def parse_pattern(text: str | bytes) -> Colony:
    """Read RLE, a picture, Life 1.05 or 1.06, macrocell, an apgcode or a list of coordinates."""
    if isinstance(text, bytes):
        return _parse(decode(text, limits.PATTERN_BYTES))
    if not isinstance(text, str):
        raise InputError(f"expected the text of a pattern, not {quoted(text)}")
    return _parse(tidy(text))


def write_pattern(colony: Colony | Iterable[Cell], path: str | os.PathLike[str]) -> None:
    """Write a pattern file. The suffix picks the format, and `.gz` after it compresses."""
    path = as_path(path)
    data = writer_for(path)(as_colony(colony)).encode()
    is_gzipped = path.suffix.lower() == ".gz"
    write_whole(path, gzip.compress(data, 6, mtime=0) if is_gzipped else data)


def writer_for(path: Path) -> Callable[[Colony], str]:
    suffix = Path(path.name.lower().removesuffix(".gz")).suffix
    if suffix not in _WRITERS:
        raise InputError(f"{path}: a pattern file's name must end in {', '.join(_WRITERS)}")
    return _WRITERS[suffix]


def as_path(path: object) -> Path:
    if not isinstance(path, str | os.PathLike) or "\0" in str(path):
        raise InputError(f"expected a path, not {quoted(path)}")
    return Path(path)


def is_pattern(text: str) -> bool:
    """Whether a text is in one of the formats, though it may have mistakes."""
    return _reader_for(_unfenced(tidy(text))) is not None


def _reader_for(text: str) -> Reader | None:
    if _is_markup(text):
        return None
    return next((read for recognises, read in _READERS if recognises(text)), None)


def _has_runs(text: str) -> bool:
    """A first line of `o` alone could open a picture, or RLE that was wrapped."""
    return bool(re.compile(r"[.o\s]*+[\db$]").match(text, content_start(text)))


def _unfenced(text: str) -> str:
    """Without the Markdown fence of a pasted pattern, but with every line where it was."""
    return (
        re.sub(r"(?m)^```\w*[ \t]*$", "", text) if text[:100].lstrip().startswith("```") else text
    )


def _is_markup(text: str) -> bool:
    return text[:1000].lstrip().startswith("<")


def _parse(text: str) -> Colony:
    text = _unfenced(text)
    if read := _reader_for(text):
        return read(text)
    if not text.strip():
        raise InputError("no pattern here: it is empty")
    if _is_markup(text):
        cause = "this is a web page; save the raw pattern file instead"
    elif text.startswith("#MCell"):
        cause = "MCell files are not supported; save the pattern from Golly as RLE"
    else:
        cause = "expected RLE, a picture, Life 1.05 or 1.06, macrocell, an apgcode or coordinates"
    raise error_at(text, content_start(text), f"no pattern here: {cause}")
