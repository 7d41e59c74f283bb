"""Reading a pattern in whatever format it turns out to be, and writing one."""

import gzip
import os
import re
import warnings
from collections.abc import Callable, Iterable
from functools import partial
from itertools import chain
from pathlib import Path

from lifegen.base import limits
from lifegen.base.errors import InputError, error_location, quoted
from lifegen.base.files import (
    decode,
    error_at,
    expand_path,
    normalise_text,
    read_bytes,
    write_whole,
)
from lifegen.base.geometry import Cell
from lifegen.life.colony import Colony, as_colony, body_of, colony_of, metadata_of, rule_of
from lifegen.patterns import (
    apgcode,
    grid,
    life1,
    lists,
    macrocell,
    mcell,
    pastes,
    picture,
    plaintext,
    rle,
    tables,
)
from lifegen.patterns.comments import content_start, has_script
from lifegen.rules.rule import NO_CONTEXT, RuleContext

Reader = Callable[[str, RuleContext], Colony]
Formats = list[tuple[Callable[[str], bool], Reader]]

_SELF_ANNOUNCING: Formats = [
    (macrocell.recognises, macrocell.read),
    (mcell.recognises, mcell.read),
    (rle.has_header, rle.read),
    (life1.recognises, life1.read),
]
_RUNS = re.compile(r"(?=[.\s]*+[bo$])[.bo01\s]*+(?:[2-9$]|(?<!\n)!)")
_WRITERS = {
    ".rle": rle.write,
    ".cells": plaintext.write,
    ".txt": plaintext.write,
    ".lif": life1.write,
    ".life": life1.write,
    ".mc": macrocell.write,
}
SUFFIXES = frozenset([*_WRITERS, ".csv", ".tsv", ".json", ".mcl", ".pbm", ".gz"])


def read_pattern(path: str | os.PathLike[str]) -> Colony:
    """`read_pattern("gun.rle")` is a Colony. The content decides the format, not the name."""
    path = as_path(path)
    with error_location(str(path)):
        colony = colony_in(read_bytes(path, limits.PATTERN_BYTES), RuleContext(path.parent))
    return _pass_on_warning(colony)


def parse_pattern(text: str | bytes) -> Colony:
    """`parse_pattern("bo$2bo$3o!")` is a glider. It reads all that `read_pattern` does."""
    return _pass_on_warning(colony_in(text))


def _pass_on_warning(colony: Colony) -> Colony:
    if warning := metadata_of(colony).warning:
        warnings.warn(warning, stacklevel=3)
    return colony


def colony_in(text: str | bytes, rules: RuleContext = NO_CONTEXT) -> Colony:
    if isinstance(text, bytes) and picture.recognises(text):
        return picture.read(text)
    if isinstance(text, bytes):
        return _parse(decode(text, limits.PATTERN_BYTES), rules)
    if not isinstance(text, str):
        raise InputError(f"expected the text of a pattern, not {quoted(text)}")
    return _parse(normalise_text(text), rules)


def write_pattern(colony: Colony | Iterable[Cell], path: str | os.PathLike[str]) -> None:
    """`write_pattern(colony, "gun.rle")`. The suffix picks the format; `.gz` compresses."""
    path = as_path(path)
    write = writer_for(path)
    with error_location(str(path)):
        data = write(as_colony(colony)).encode()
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
    return expand_path(path)


def is_pattern(text: str, rules: RuleContext = NO_CONTEXT) -> bool:
    """Whether a text is in one of the formats, though it may have mistakes."""
    return _find(normalise_text(text), rules) is not None


def _find(text: str, rules: RuleContext) -> tuple[Reader, str] | None:
    """The reader for a text, and the part of the text that is its pattern."""
    if _is_markup(text):
        return None
    if read := _reader_among(_SELF_ANNOUNCING, text):
        return read, text
    for part in chain(pastes.code_blocks(text), [text]):
        if read := _reader_among(_SELF_ANNOUNCING + _guessed_formats(rules), part):
            return read, part
        if pasted := pastes.after_prose(part):
            return rle.read, pasted
        if tables.recognises(part):
            return tables.read, part
    return None


def _guessed_formats(rules: RuleContext) -> Formats:
    """Return the formats that have no header, in the order in which they are tried."""
    return [
        (apgcode.recognises, apgcode.read),
        (lambda text: grid.recognises(text) and not _has_runs(text), grid.read),
        (partial(rle.is_bare, rules=rules), rle.read),
        (lists.recognises, lists.read),
    ]


def _reader_among(formats: Formats, text: str) -> Reader | None:
    return next((read for recognises, read in formats if recognises(text)), None)


def _has_runs(text: str) -> bool:
    """A first line of `o` or `bo` alone could open a grid, or RLE that was wrapped."""
    return bool(_RUNS.match(text, content_start(text)))


def _is_markup(text: str) -> bool:
    return text[:1000].lstrip().startswith("<")


def _parse(text: str, rules: RuleContext) -> Colony:
    if not (found := _find(text, rules)):
        raise _no_pattern(text)
    read, part = found
    colony = read(part, rules)
    if part is not text:
        pastes.check_rule(text, part, colony.rule)
    metadata = metadata_of(colony)._replace(has_script=has_script(text))
    return colony_of(body_of(colony), rule_of(colony), metadata)


def _no_pattern(text: str) -> InputError:
    if not text.strip():
        return InputError("no pattern here: it is empty")
    if _is_markup(text):
        cause = "this is a web page; save the raw pattern file instead"
    else:
        cause = "expected RLE, a grid, a list of cells, macrocell, MCell, Life 1.05 or an apgcode"
    return error_at(text, content_start(text), f"no pattern here: {cause}")
