"""Makes the fingerprints by which lifegen knows whether an output is up to date.

A fingerprint is `lifegen2:` and 32 hexadecimal digits, and is stored uncompressed in each output.
The first 24 digits are a hash of all in the config that decides the output, and `--check` goes by
them alone. The last 8 stand for lifegen's version. The number in the prefix goes up whenever a
release hashes configs differently.
"""

import hashlib
from collections.abc import Iterator

from lifegen.base.version import __version__
from lifegen.config.assets.builder import ColonyBuilder, describe_part
from lifegen.config.loaded import (
    LoadedPanel,
    LoadedScene,
    builder_of,
    dark_twin,
    panels_of,
    scenes_of,
)
from lifegen.config.schema.model import Config
from lifegen.config.schema.output import Target
from lifegen.config.schema.section import Section
from lifegen.pipeline.serialise import list_changed_keys, serialise

_PREFIX = "lifegen2:"
_CONFIG_DIGITS = 24
_VERSION_DIGITS = 8

_UNHASHED_KEYS = {
    # These count in other ways.
    *("parts", "add", "rule", "name", "scenes", "panels", "style.theme"),
    *("output.format", "output.dark"),
    # These do not change the picture.
    *("description", "tags", "engine", "memory", "output.path"),
}


def make_fingerprint(*values: object) -> str:
    """Return the fingerprint of these values, for this version of lifegen."""
    return _PREFIX + _hash(values)[:_CONFIG_DIGITS] + _hash(__version__)[:_VERSION_DIGITS]


def strip_version(fingerprint: str) -> str:
    """Return the part of a fingerprint that is the same in every release."""
    return fingerprint[:-_VERSION_DIGITS]


def make_output_fingerprint(config: Config, target: Target) -> str:
    """Return an output's fingerprint. No path goes into it, so it holds on another machine."""
    if target.is_dark:
        config = dark_twin(config)
    shows_name = any(panel.keys.style.shows_name for panel in panels_of(config))
    scenes_or_panels = scenes_of(config) if config.scenes else scenes_of(config)[0].listed_panels
    keys = dict(_list_hashed_keys(config))
    if not target.format.is_video:
        keys.pop("output.audio", None)
    return make_fingerprint(
        describe_colony(builder_of(config)),
        config.name if shows_name else None,
        keys,
        [_describe_scene_or_panel(each, shows_name) for each in scenes_or_panels],
        [target.format.suffix, target.is_sequence, target.is_poster],
    )


def describe_colony(builder: ColonyBuilder) -> str:
    """Return all that decides a colony's cells, without building them."""
    return serialise([builder.rule.definition, *map(describe_part, builder.parts)])


def _describe_scene_or_panel(loaded: LoadedScene | LoadedPanel, shows_name: bool) -> object:
    """Return all that decides how a listed scene or panel looks, as a tuple to be hashed."""
    keys = loaded.keys
    colony = None
    if builder := loaded.builder:
        name = builder.metadata.name if shows_name else False
        colony = (describe_colony(builder), name)
    added_parts = [describe_part(part) for part in keys.add]
    listed_panels = loaded.listed_panels if isinstance(loaded, LoadedScene) else ()
    panels = [_describe_scene_or_panel(panel, shows_name) for panel in listed_panels]
    rule = keys.rule.definition if keys.rule else None
    # In a scene, `auto` differs from leaving a key out.
    given_keys = sorted(keys.model_fields_set - _UNHASHED_KEYS)
    return colony, added_parts, panels, rule, keys.name, given_keys, list(_list_hashed_keys(keys))


def _list_hashed_keys(section: Section, prefix: str = "") -> Iterator[tuple[str, object]]:
    """Yield the dotted name and the value of each key that goes into a fingerprint.

    Keys at their defaults are left out, so that a release can add a key and old outputs stay valid.
    """
    changed = list_changed_keys(section)
    for name in type(section).model_fields:
        value = getattr(section, name)
        if prefix + name in _UNHASHED_KEYS:
            continue
        if isinstance(value, Section):
            yield from _list_hashed_keys(value, f"{prefix}{name}.")
        elif name in changed:
            yield prefix + name, value


def _hash(value: object) -> str:
    return hashlib.sha256(serialise(value).encode()).hexdigest()
