"""Makes the fingerprints by which lifegen knows whether an output is up to date.

A fingerprint is `lifegen2:` and 32 hexadecimal digits, and is stored uncompressed in each output.
The first 24 digits are a hash of the output's spec, and `--check` goes by them alone. The last 8
stand for lifegen's version. The planner sees nothing but the spec, so equal fingerprints mean equal
pictures.
"""

import dataclasses
import hashlib
import json
from fractions import Fraction
from typing import Any

from lifegen.base.version import __version__
from lifegen.boards.model import Boards
from lifegen.config.assets.patterns import Pattern
from lifegen.config.model import Config
from lifegen.config.schema.output import Target
from lifegen.config.schema.parts import Part
from lifegen.config.schema.section import Section
from lifegen.config.tree import PART_FORMS
from lifegen.life.cells import Cells
from lifegen.rules.rule import Rule

_PREFIX = "lifegen2:"
_CONFIG_DIGITS = 24
_VERSION_DIGITS = 8


def make_fingerprint(*values: object) -> str:
    """Return the fingerprint of these values, for this version of lifegen."""
    return _PREFIX + _hash(values)[:_CONFIG_DIGITS] + _hash(__version__)[:_VERSION_DIGITS]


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


def _hash(value: object) -> str:
    return hashlib.sha256(json.dumps(_to_json(value), sort_keys=True).encode()).hexdigest()


def _to_json(value: Any) -> Any:
    """Return a value as plain data that is the same on every machine. A file gives its digest."""
    match value:
        case Rule():
            return _to_json(value.definition)
        case None | int() | str():
            return value
        case Fraction():
            return str(value)
        case list() | tuple():
            return [_to_json(item) for item in value]
        case dict():
            return {name: _to_json(item) for name, item in value.items()}
        case Boards() | Cells():
            return value.digest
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
