"""Each output carries a stamp of all that decides it, so it can be known to be up to date.

A stamp's last digits stand for lifegen's version. The others must stay the same from release to
release, since `--check` goes by them alone.
"""

import hashlib
import mmap
import re
from collections.abc import Iterator
from contextlib import suppress
from itertools import count
from pathlib import Path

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
from lifegen.pipeline.serialise import changed_keys, serialise

MARK = "lifegen:"
_WITHOUT_EFFECT = {
    *("parts", "add", "rule", "name", "scenes", "panels"),  # These count in other ways.
    *("description", "tags", "engine", "memory", "style.theme", "output.path", "output.format"),
    "output.dark",
}
_TAIL = 200  # bytes
_DIGITS, _VERSION_DIGITS = 32, 8


def stamp_of(*deciders: object) -> str:
    return (
        MARK
        + _hashed(deciders)[: _DIGITS - _VERSION_DIGITS]
        + _hashed(__version__)[:_VERSION_DIGITS]
    )


def _hashed(value: object) -> str:
    return hashlib.sha256(serialise(value).encode()).hexdigest()


def without_version(stamp: str) -> str:
    return stamp[:-_VERSION_DIGITS]


def as_stamped(path: Path, stamp: str) -> str:
    """The stamp with the version that wrote this file, if the file differs only in that."""
    pattern = f"{without_version(stamp)}[0-9a-f]{{{_VERSION_DIGITS}}}".encode()
    with suppress(OSError, ValueError), _mapped(path) as data:
        return next(iter(re.findall(pattern, data)), b"").decode() or stamp
    return stamp


def _mapped(path: Path) -> mmap.mmap:
    with path.open("rb") as file:
        return mmap.mmap(file.fileno(), 0, access=mmap.ACCESS_READ)


def stamp_for(config: Config, target: Target) -> str:
    """No path goes into it, so it holds on another machine."""
    config = dark_twin(config) if target.is_dark else config
    has_name = any("{name" in (panel.keys.style.caption or "") for panel in panels_of(config))
    listed = scenes_of(config) if config.scenes else scenes_of(config)[0].listed_panels
    keys = dict(_deciding(config))
    if not target.format.is_video:
        keys.pop("output.audio", None)
    return stamp_of(
        describe_colony(builder_of(config)),
        config.name if has_name else None,
        keys,
        [_describe(scene, has_name) for scene in listed],
        [target.format.suffix, target.is_sequence, target.is_poster],
    )


def describe_colony(builder: ColonyBuilder) -> str:
    """Return all that decides a colony's cells, without building them."""
    return serialise([builder.rule.description, *map(describe_part, builder.parts)])


def _describe(loaded: LoadedScene | LoadedPanel, has_name: bool) -> object:
    """Return all that decides how a listed scene or panel looks."""
    scene = loaded.keys
    builder = loaded.builder
    cells = builder and (describe_colony(builder), has_name and builder.metadata.name)
    # In a scene, `auto` differs from leaving a key out.
    given = sorted(scene.model_fields_set - _WITHOUT_EFFECT)
    listed = loaded.listed_panels if isinstance(loaded, LoadedScene) else ()
    panels = [_describe(panel, has_name) for panel in listed]
    added = list(map(describe_part, scene.add))
    rule = scene.rule and scene.rule.description
    return cells, added, panels, rule, scene.name, given, [*_deciding(scene)]


def _deciding(section: Section, prefix: str = "") -> Iterator[tuple[str, object]]:
    """Each key that is not at its default, so that a new key leaves old outputs up to date."""
    changed = changed_keys(section)
    for name in type(section).model_fields:
        value = getattr(section, name)
        if prefix + name in _WITHOUT_EFFECT:
            continue
        if isinstance(value, Section):
            yield from _deciding(value, f"{prefix}{name}.")
        elif name in changed:
            yield prefix + name, value


def file_holds(path: Path, stamp: str, ending: bytes = b"") -> bool:
    """Whether a file holds this text, and ends so. Every format keeps its stamp uncompressed."""
    try:
        with _mapped(path) as data:
            is_whole = data[-_TAIL:].rstrip(b"\0\r\n").endswith(ending)
            return is_whole and data.rfind(stamp.encode()) >= 0
    except (OSError, ValueError):  # missing, unreadable or empty
        return False


def is_stamped(path: Path, after: str = "") -> bool:
    """Whether a file holds any stamp of lifegen's, straight after this text."""
    stamp = f"{re.escape(after)}{MARK}[0-9a-f]{{{_DIGITS}}}".encode()
    try:
        return bool(re.search(stamp, path.read_bytes()))
    except OSError:
        return False


def _stamp_given_by_1_1_0(config: Config, target: Target) -> str | None:
    """Return the stamp that release 1.1.0 gave a dark twin whose theme's colours it ignored."""
    twin = details_of(dark_twin(config)).as_in_1_1_0 if target.is_dark else None
    if not twin:
        return None
    stamp = stamp_for(twin, target._replace(is_dark=False))
    return without_version(stamp) + _hashed("1.1.0")[:_VERSION_DIGITS]


def current_files(config: Config, target: Target, of_any_version: bool = False) -> list[Path]:
    """A target's files if all are there and up to date, else none."""
    stamp = stamp_for(config, target)
    if of_any_version:
        first_file = target.numbered(0) if target.is_sequence else target.path
        older = _stamp_given_by_1_1_0(config, target)
        stamp = older if older and file_holds(first_file, older) else as_stamped(first_file, stamp)
    ending = target.format.last_bytes or stamp.encode()
    if not target.is_sequence:
        is_current = target.path.is_file() and file_holds(target.path, stamp, ending)
        return [target.path] if is_current else []
    for number in count():
        if file_holds(target.numbered(number), f"{stamp} last", ending):
            return [target.numbered(frame) for frame in range(number + 1)]
        if not file_holds(target.numbered(number), stamp, ending):
            break
    return []
