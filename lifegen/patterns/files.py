"""Reads a pattern in whatever format it turns out to be, and writes one in a format of choice.

These are the package's entry points. To add a format, give it a module, and list its reader in
`detection.py` and its writer here.
"""

import gzip
import os
import re
import warnings
from collections.abc import Callable, Iterable
from pathlib import Path

from lifegen.base import limits
from lifegen.base.errors import InputError, error_location, quote_value
from lifegen.base.files import decode_text, expand_path, normalise_text, read_bytes, simplify_spaces
from lifegen.base.geometry import Cell
from lifegen.base.writing import write_atomically
from lifegen.life.colony import Colony, as_colony, body_of, colony_of, metadata_of, rule_of
from lifegen.patterns import detection, grid, life1, lists, macrocell, picture, rle
from lifegen.patterns.comments import check_rule_in_prose, has_script
from lifegen.rules.rule import NO_CONTEXT, RuleContext

_WRITERS = {
    ".rle": rle.write,
    ".cells": grid.write,
    ".txt": grid.write,
    ".lif": life1.write,
    ".life": life1.write,
    ".mc": macrocell.write,
}
# The suffixes by which a name is taken to be that of a pattern file.
SUFFIXES = frozenset([*_WRITERS, ".csv", ".tsv", ".json", ".mcl", ".pbm", ".gz"])
_RULE_KEY = re.compile(r"(?i)\br(?:ules?)?[ \t]*+[=:]")  # `rule =`, `Rules:` or `r=`


def read_pattern(path: str | os.PathLike[str]) -> Colony:
    """Read a pattern file, and return its colony. The content decides the format, not the name.

    For example:

        gun = read_pattern("gun.rle")
    """
    path = _as_path(path)
    with error_location(str(path)):
        colony = parse_colony(read_bytes(path, limits.PATTERN_BYTES), RuleContext(path.parent))
    _issue_any_warning(colony)
    return colony


def parse_pattern(text: str | bytes) -> Colony:
    """Return the colony in some text or bytes, in any format that `read_pattern` reads.

    For example:

        glider = parse_pattern("bo$2bo$3o!")
    """
    colony = parse_colony(text)
    _issue_any_warning(colony)
    return colony


def _issue_any_warning(colony: Colony) -> None:
    """Warn the caller of a public function if some of a pattern's cells were left out."""
    if warning := metadata_of(colony).warning:
        warnings.warn(warning, stacklevel=3)


def parse_colony(text: str | bytes, rules: RuleContext = NO_CONTEXT) -> Colony:
    """Return the colony in some text or bytes. Any warning is only noted in its metadata."""
    if isinstance(text, bytes) and picture.recognises(text):
        return picture.read(text)
    if isinstance(text, bytes) and text.startswith(lists.NPY_MAGIC):
        return lists.read_npy(text, rules)
    if isinstance(text, bytes):
        return _parse_text(decode_text(text, limits.PATTERN_BYTES), rules)
    if not isinstance(text, str):
        raise InputError(f"expected the text of a pattern, not {quote_value(text)}")
    return _parse_text(normalise_text(text), rules)


def _parse_text(text: str, rules: RuleContext) -> Colony:
    text = simplify_spaces(text)
    found = detection.find_reader(text, rules)
    if not found:
        raise detection.make_no_pattern_error(text)
    read, part = found
    colony = read(part, rules)
    if part is not text and not _RULE_KEY.search(part):  # It was among prose, and gives no rule.
        check_rule_in_prose(text[: detection.MOST_PROSE], colony.rule)
    metadata = metadata_of(colony)._replace(has_script=has_script(text))
    return colony_of(body_of(colony), rule_of(colony), metadata)


def is_pattern(text: str, rules: RuleContext = NO_CONTEXT) -> bool:
    """Return whether a text is in one of the formats, though it may have mistakes."""
    return detection.find_reader(simplify_spaces(normalise_text(text)), rules) is not None


def write_pattern(colony: Colony | Iterable[Cell], path: str | os.PathLike[str]) -> None:
    """Write a colony to a pattern file. The suffix picks the format, and `.gz` compresses it.

    For example:

        write_pattern(colony, "gun.rle")
    """
    path = _as_path(path)
    write = choose_writer(path)
    with error_location(str(path)):
        data = write(as_colony(colony)).encode()
    if path.suffix.lower() == ".gz":
        data = gzip.compress(data, compresslevel=6, mtime=0)
    write_atomically(path, data)


def choose_writer(path: Path) -> Callable[[Colony], str]:
    """Return the function that writes the format that a path's suffix asks for."""
    suffix = Path(path.name.lower().removesuffix(".gz")).suffix
    if suffix not in _WRITERS:
        raise InputError(f"{path}: a pattern file's name must end in {', '.join(_WRITERS)}")
    return _WRITERS[suffix]


def _as_path(path: object) -> Path:
    """Return a user's argument as a path with `~` expanded, or refuse it."""
    if not isinstance(path, str | os.PathLike) or "\0" in str(path):
        raise InputError(f"expected a path, not {quote_value(path)}")
    return expand_path(path)
