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
from lifegen.config.schema.assembly import describe
from lifegen.config.schema.model import Config, assembly_of, dark_twin, panels_of
from lifegen.config.schema.output import VIDEOS, Target
from lifegen.config.schema.section import Section
from lifegen.config.schema.settings import Scene

MARK = "lifegen:"
# A file that lacks its ending was cut short. A video ends with its stamp.
_ENDINGS = {
    "gif": b"\0;",
    "webp": b"</x:xmpmeta>",
    "apng": b"IEND\xaeB`\x82",
    "png": b"IEND\xaeB`\x82",
    "svg": b"</svg>",
    "pdf": b"%%EOF",
}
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
    return hashlib.sha256(ascii(value).encode()).hexdigest()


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
    has_name = any("{name" in (panel.style.caption or "") for panel in panels_of(config))
    keys = dict(_deciding(config))
    if target.format not in VIDEOS:
        keys.pop("output.audio", None)
    return stamp_of(
        assembly_of(config).description,
        config.name if has_name else None,
        keys,
        [_describe(scene, has_name) for scene in config.scenes or config.panels],
        [target.format, target.is_sequence, target.is_poster],
    )


def _describe(scene: Scene, has_name: bool) -> object:
    cells = scene.assembly and (
        scene.assembly.description,
        has_name and scene.assembly.credits.name,
    )
    # In a scene, `auto` differs from leaving a key out.
    given = sorted(scene.model_fields_set - _WITHOUT_EFFECT)
    panels = [_describe(panel, has_name) for panel in scene.panels]
    added = list(map(describe, scene.add))
    rule = scene.rule and scene.rule.description
    return cells, added, panels, rule, scene.name, given, [*_deciding(scene)]


def _deciding(section: Section, prefix: str = "") -> Iterator[tuple[str, object]]:
    """Each key that is not at its default, so that a new key leaves old outputs up to date."""
    for name, field in type(section).model_fields.items():
        value = getattr(section, name)
        if prefix + name in _WITHOUT_EFFECT:
            continue
        if isinstance(value, Section):
            yield from _deciding(value, f"{prefix}{name}.")
        elif repr(value) != repr(field.default):  # `loop: 1` is not `loop: true`.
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
    twin = dark_twin(config)._as_in_1_1_0 if target.is_dark else None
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
    ending = _ENDINGS.get(target.format, stamp.encode())
    if not target.is_sequence:
        is_current = target.path.is_file() and file_holds(target.path, stamp, ending)
        return [target.path] if is_current else []
    for number in count():
        if file_holds(target.numbered(number), f"{stamp} last", ending):
            return [target.numbered(frame) for frame in range(number + 1)]
        if not file_holds(target.numbered(number), stamp, ending):
            break
    return []
