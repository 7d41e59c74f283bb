"""Makes the fingerprints by which lifegen knows whether an output is up to date.

A fingerprint is `lifegen:` and 32 hexadecimal digits, and is stored uncompressed in each output.
The first 24 digits are a hash of all in the config that decides the output. They must stay the same
from release to release, since `--check` goes by them alone. The last 8 stand for lifegen's version.

So the values that are hashed here must never change, not even from a list to a tuple or from False
to None. `serialise.py` turns them into text.
"""

import hashlib
import mmap
import re
from collections.abc import Iterator
from contextlib import suppress
from itertools import count
from pathlib import Path

from lifegen.base import limits
from lifegen.base.errors import LifegenError
from lifegen.base.files import normalise_text, read_text
from lifegen.base.subtitles import format_plays
from lifegen.base.version import __version__
from lifegen.config.assets.builder import ColonyBuilder, describe_part
from lifegen.config.loaded import (
    LoadedPanel,
    LoadedScene,
    builder_of,
    dark_twin,
    details_of,
    panels_of,
    scenes_of,
)
from lifegen.config.schema.model import Config
from lifegen.config.schema.output import Target
from lifegen.config.schema.section import Section
from lifegen.pipeline.serialise import list_changed_keys, serialise

_PREFIX = "lifegen:"
_CONFIG_DIGITS = 24
_VERSION_DIGITS = 8
_TAIL_BYTES = 200  # how much of a file is read to see how it ends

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


def find_current_files(config: Config, target: Target, of_any_version: bool = False) -> list[Path]:
    """Return a target's files if all are there and up to date, and otherwise an empty list.

    With `of_any_version`, it does not matter which release of lifegen wrote them.
    """
    if target.format.is_text:
        return [target.path] if _has_current_text(config, target) else []
    if of_any_version:
        fingerprint = _find_fingerprint_of_any_version(config, target)
    else:
        fingerprint = make_output_fingerprint(config, target)
    ending = target.format.last_bytes or fingerprint.encode()
    if not target.is_sequence:
        is_current = target.path.is_file() and file_contains(target.path, fingerprint, ending)
        return [target.path] if is_current else []
    # In the last file of a sequence, the word "last" follows the fingerprint.
    for number in count():
        if file_contains(target.path_of_frame(number), f"{fingerprint} last", ending):
            return [target.path_of_frame(frame) for frame in range(number + 1)]
        if not file_contains(target.path_of_frame(number), fingerprint, ending):
            break
    return []


def _has_current_text(config: Config, target: Target) -> bool:
    """Return whether a text file, which holds no fingerprint, is as it would be written."""
    if not target.path.is_file():
        return False
    try:
        written = read_text(target.path, limits.PATTERN_BYTES)
        return written == normalise_text(_make_text(config, target))
    except LifegenError:  # Rendering will report it.
        return False


def _make_text(config: Config, target: Target) -> str:
    # Other outputs are checked without these modules, which are slow to import.
    from lifegen.encode.tables import format_rows
    from lifegen.pipeline.planning import plan_config
    from lifegen.plan.populations import iterate_population_rows

    plan = plan_config(config)
    if not target.format.is_subtitles:
        return "".join(format_rows(iterate_population_rows(plan)))
    return format_plays(plan.cues, config.output.plays, plan.duration, target.format.suffix)


def _find_fingerprint_of_any_version(config: Config, target: Target) -> str:
    """Return the fingerprint that the release which wrote a target's file would give it now."""
    first_file = target.path_of_frame(0) if target.is_sequence else target.path
    fingerprint = make_output_fingerprint(config, target)
    older = _make_fingerprint_of_1_1_0(config, target)
    if older and file_contains(first_file, older):
        return older
    return adopt_version_from_file(first_file, fingerprint)


def _make_fingerprint_of_1_1_0(config: Config, target: Target) -> str | None:
    """Return the fingerprint that release 1.1.0 gave a dark twin whose theme's colours it ignored.

    A dark twin is the second file, in a dark theme, that `output.dark` asks for. For any other
    target, return None.
    """
    if not target.is_dark:
        return None
    twin = details_of(dark_twin(config)).as_in_1_1_0
    if not twin:
        return None
    fingerprint = make_output_fingerprint(twin, target._replace(is_dark=False))
    return strip_version(fingerprint) + _hash("1.1.0")[:_VERSION_DIGITS]


def adopt_version_from_file(path: Path, fingerprint: str) -> str:
    """Return the fingerprint in a file if it differs from this one only in its version.

    Otherwise return this one unchanged.
    """
    pattern = f"{strip_version(fingerprint)}[0-9a-f]{{{_VERSION_DIGITS}}}".encode()
    with suppress(OSError, ValueError), _map_file(path) as data:
        found: list[bytes] = re.findall(pattern, data)
        if found:
            return found[0].decode()
    return fingerprint


def file_contains(path: Path, text: str, ending: bytes = b"") -> bool:
    """Return whether a file contains this text, and has the ending that shows it to be whole."""
    try:
        with _map_file(path) as data:
            is_whole = data[-_TAIL_BYTES:].rstrip(b"\0\r\n").endswith(ending)
            return is_whole and data.rfind(text.encode()) >= 0
    except (OSError, ValueError):  # missing, unreadable or empty
        return False


def has_fingerprint(path: Path, after: str = "") -> bool:
    """Return whether a file contains any fingerprint of lifegen's, straight after this text."""
    digits = _CONFIG_DIGITS + _VERSION_DIGITS
    pattern = f"{re.escape(after)}{_PREFIX}[0-9a-f]{{{digits}}}".encode()
    try:
        return bool(re.search(pattern, path.read_bytes()))
    except OSError:
        return False


def _map_file(path: Path) -> mmap.mmap:
    """Map a file into memory, so that a large video can be searched without reading all of it."""
    with path.open("rb") as file:
        return mmap.mmap(file.fileno(), 0, access=mmap.ACCESS_READ)
