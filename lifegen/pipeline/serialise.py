"""Turns a config's values into the text that `fingerprint.py` hashes.

Users commit pictures and check them with `--check`, so this text must be the same in every release.
It looks like Python's `repr`, but every name in it is spelled out here. Renaming a class or giving
it a new field therefore changes nothing.
"""

from collections.abc import Iterator
from fractions import Fraction
from typing import Any, NamedTuple

from lifegen.boards.model import Boards
from lifegen.config.assets.audio import Sound
from lifegen.config.assets.font_files import FontFile
from lifegen.config.schema.labels import Label
from lifegen.config.schema.plot_range import AxisLimits, Keyframe
from lifegen.config.schema.section import Section
from lifegen.config.schema.size import OneSide, PaperSize
from lifegen.config.schema.spans import SceneTime, TimedText
from lifegen.config.schema.tracks import Track
from lifegen.life.cells import Cells
from lifegen.life.colony import PatternMetadata
from lifegen.rules.files import RuleFile


class _Record(NamedTuple):
    """Says how one type is written: under which name, and with which of its fields."""

    name: str
    fields: str  # separated by spaces


# Never change a line here, and never add a field to one. A new key of a config section is written
# after these fields, and only when it is not at its default. A new type gets a line of its own.
_RECORDS: dict[type, _Record] = {
    Label: _Record("Label", "text at arrow box cells color size first last track"),
    Keyframe: _Record("Keyframe", "at range"),
    AxisLimits: _Record("Range", "x0 x1 y0 y1"),
    PaperSize: _Record("Paper", "inches"),
    OneSide: _Record("OneSide", "pixels is_width"),
    FontFile: _Record("FontFile", "digest"),
    Sound: _Record("Sound", "digest"),
    Boards: _Record("Boards", "digest"),
    Track: _Record("Track", "file"),
    TimedText: _Record("TimedText", "text"),
    SceneTime: _Record("SceneTime", "seconds"),
    RuleFile: _Record("RuleFile", "digest"),
    PatternMetadata: _Record(
        "Credits", "name author comments generation has_script warning markings"
    ),
}


def serialise(value: object) -> str:
    """Return a value as ASCII text that is the same on every machine and in every release."""
    for kind, record in _RECORDS.items():
        if isinstance(value, kind):
            return f"{record.name}({', '.join(_serialise_fields(value, record))})"
    if value is None or isinstance(value, int):
        return str(value)
    if isinstance(value, str):
        return ascii(str(value))
    if isinstance(value, Fraction):
        return f"Fraction({value.numerator}, {value.denominator})"
    if isinstance(value, Cells):
        return f"<Cells {value.digest}>"
    return _serialise_collection(value)


def _serialise_collection(value: object) -> str:
    if isinstance(value, dict):
        pairs = (f"{serialise(key)}: {serialise(item)}" for key, item in value.items())
        return "{" + ", ".join(pairs) + "}"
    if isinstance(value, list):
        return "[" + ", ".join(map(serialise, value)) + "]"
    if isinstance(value, tuple):
        trailing_comma = "," if len(value) == 1 else ""
        return "(" + ", ".join(map(serialise, value)) + trailing_comma + ")"
    raise TypeError(f"{type(value).__name__} needs a line in _RECORDS to be part of a fingerprint")


def _serialise_fields(value: object, record: _Record) -> Iterator[str]:
    """Yield `name=value` for each field of a record, and then for any newer key that is set."""
    names = record.fields.split()
    if isinstance(value, Section):
        names += [name for name in list_changed_keys(value) if name not in names]
    for name in names:
        yield f"{name}={serialise(getattr(value, name))}"


def list_changed_keys(section: Section) -> list[str]:
    """Return the names of a section's fields that are not at their defaults."""
    fields = type(section).model_fields
    return [name for name in fields if not _is_same(getattr(section, name), fields[name].default)]


def _is_same(value: Any, default: Any) -> bool:
    # To Python 1 equals True, but `loop: 1` plays once and `loop: true` for ever.
    return isinstance(value, bool) == isinstance(default, bool) and bool(value == default)
