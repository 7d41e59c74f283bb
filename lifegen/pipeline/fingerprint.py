"""Makes fingerprints, and finds them in files, to tell whether an output is up to date.

A fingerprint is `lifegen2:` and 32 hexadecimal digits. The first 24 are a hash of the output's
spec, and `--check` goes by them alone. The last 8 stand for lifegen's version. The planner sees
nothing but the spec, so equal fingerprints mean equal pictures.

A picture or a video carries its fingerprint uncompressed, as its mark. Subtitles and tables have no
place for one, so they are compared with what would be written.
"""

import dataclasses
import hashlib
import json
import mmap
import re
from contextlib import suppress
from enum import Enum
from fractions import Fraction
from itertools import count
from pathlib import Path
from typing import Any, NamedTuple

from lifegen.base.errors import LifegenError
from lifegen.base.ledger import digest_of, digest_of_file
from lifegen.base.subtitles import format_plays
from lifegen.base.version import __version__
from lifegen.boards.model import Boards
from lifegen.config.assets.patterns import Pattern
from lifegen.config.model import Config
from lifegen.config.schema.output import Target
from lifegen.config.schema.parts import Part
from lifegen.config.schema.section import Section
from lifegen.config.tree import PART_FORMS
from lifegen.life.cells import Cells
from lifegen.life.colony import Colony, body_of, metadata_of, rule_of
from lifegen.rules.rule import Rule

_PREFIX = "lifegen2:"
_CONFIG_DIGITS = 24
_VERSION_DIGITS = 8
# A fingerprint of any release. In the last file of a numbered sequence, a word follows it.
_MARK = re.compile(rb"(lifegen\d*:[0-9a-f]{32})( last)?")
_TAIL_BYTES = 200  # how much of a file is read to see how it ends


def make_fingerprint(*values: object) -> str:
    """Return the fingerprint of these values, for this version of lifegen."""
    return _PREFIX + hash_value(values)[:_CONFIG_DIGITS] + hash_value(__version__)[:_VERSION_DIGITS]


def strip_version(fingerprint: str) -> str:
    """Return the part of a fingerprint that is the same in every release."""
    return fingerprint[:-_VERSION_DIGITS]


def make_output_fingerprint(config: Config, target: Target) -> str:
    """Return an output's fingerprint. No path goes into it, so it holds on another machine."""
    spec = config.spec_for(target)
    # A config can be renamed, and a GIF's config given new music, without a change to the picture.
    spec = dataclasses.replace(
        spec,
        name=spec.name if spec.shows_name else "",
        tracks=spec.tracks if target.format.is_video else (),
    )
    return make_fingerprint(spec, target.format.suffix, target.is_sequence, target.is_poster)


def hash_value(value: object) -> str:
    """Return the SHA-256 of a spec, a plan or plain data, less the fields with `compare=False`."""
    return hashlib.sha256(json.dumps(_to_json(value), sort_keys=True).encode()).hexdigest()


def _to_json(value: Any) -> Any:
    """Return a value as plain data that is the same on every machine. A file gives its digest."""
    match value:
        case Rule():
            return _to_json(value.definition)
        case None | int() | float() | str():
            return value
        case Fraction() | range() | Enum() | type():
            return str(value)
        case list() | tuple():
            return [_to_json(item) for item in value]
        case dict():
            return {str(name): _to_json(item) for name, item in value.items()}
        case Boards() | Cells():
            return value.digest
        case Colony():
            return _to_json([body_of(value).digest, rule_of(value), metadata_of(value).markings])
        case Pattern(metadata=metadata):  # Its author and its comments are never drawn.
            shown = metadata.name, metadata.generation, metadata.markings
            return _to_json([value.digest, value.rule, *shown])
        case Part():  # Only cells that are listed keep their place on a bounded grid.
            keys = {name: getattr(value, name) for name in Part.model_fields.keys() - PART_FORMS}
            return _to_json([value.pattern, value.cells is None, keys])
        case Section():
            return {name: _to_json(getattr(value, name)) for name in type(value).model_fields}
    fields = (field.name for field in dataclasses.fields(value) if field.compare)
    return {name: _to_json(getattr(value, name)) for name in fields}


class Mark(NamedTuple):
    """Holds the fingerprint that was found in a file, and what shows whether it is whole."""

    fingerprint: str
    ends_sequence: bool
    tail: bytes  # the file's last bytes, without padding

    @property
    def is_outdated(self) -> bool:
        """Whether it is from a release that made fingerprints in another way."""
        return not self.fingerprint.startswith(_PREFIX)


def read_mark(path: Path) -> Mark | None:
    """Return the mark in a file, or None if it has none or cannot be read."""
    with suppress(OSError, ValueError):  # An empty file cannot be mapped.
        if not path.is_file():
            return None
        # A video may be large, so it is mapped, and its end is searched first.
        with path.open("rb") as file, mmap.mmap(file.fileno(), 0, access=mmap.ACCESS_READ) as data:
            tail = data[-_TAIL_BYTES:].rstrip(b"\0\r\n")
            if found := _MARK.search(tail) or _MARK.search(data):
                return Mark(found[1].decode(), bool(found[2]), tail)
    return None


def is_same_fingerprint(found: str, wanted: str, of_any_version: bool) -> bool:
    """Return whether two fingerprints are equal, perhaps apart from lifegen's version."""
    return strip_version(found) == strip_version(wanted) if of_any_version else found == wanted


def find_current_files(config: Config, target: Target, of_any_version: bool = False) -> list[Path]:
    """Return a target's files if all are there and up to date, and otherwise an empty list.

    With `of_any_version`, it does not matter which version of lifegen wrote them.
    """
    if target.format.is_text:
        return [target.path] if has_current_text(config, target) else []
    wanted = make_output_fingerprint(config, target)
    paths = []
    for path in map(target.path_of_frame, count()):
        mark = read_mark(path)
        if not mark or not is_same_fingerprint(mark.fingerprint, wanted, of_any_version):
            break
        if not mark.tail.endswith(target.format.last_bytes or mark.fingerprint.encode()):
            break
        paths.append(path)
        if mark.ends_sequence or not target.is_sequence:
            return paths
    return []


def has_current_text(config: Config, target: Target) -> bool:
    """Return whether a file of subtitles or a table already holds what would be written."""
    found = digest_of_file(target.path)
    try:
        return bool(found) and found == digest_of(_make_text(config, target).encode())
    except LifegenError:  # Rendering will report it.
        return False


def _make_text(config: Config, target: Target) -> str:
    # Other outputs are checked without these modules, which are slow to import.
    from lifegen.encode.documents import format_rows
    from lifegen.pipeline.planning import plan_config
    from lifegen.plan.populations import iterate_population_rows

    spec = config.spec_for(target)
    plan = plan_config(config, spec)
    if not target.format.is_subtitles:
        return "".join(format_rows(iterate_population_rows(plan)))
    return format_plays(plan.cues, spec.plays, plan.duration, target.format.suffix)
