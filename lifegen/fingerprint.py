"""Each output carries a stamp of all that decides it, so it can be known to be up to date."""

import hashlib
import mmap
from itertools import count
from pathlib import Path

from lifegen.config.model import Config, assembly_of
from lifegen.config.output import Target
from lifegen.version import __version__

MARK = "lifegen:"
_STAMPED_AT_END = ("gif", "mp4", "webp", "apng", "png")  # so a file that was cut short is stale
_END = 200  # bytes


def stamp_of(*deciders: object) -> str:
    return MARK + hashlib.sha256(ascii([__version__, *deciders]).encode()).hexdigest()[:32]


def stamp_for(config: Config, target: Target) -> str:
    """No path goes into it, so it holds on another machine. Nor does the choice of engine."""
    style = config.style
    return stamp_of(
        assembly_of(config).description,
        config.name if "{name" in (style.caption or "") else None,
        [config.generations, config.start, config.step, config.plot_range, config.expect],
        [value for key, value in style if key != "theme"],
        [value for key, value in config.output if key not in ("path", "format")],
        [target.format, target.is_sequence, target.is_poster],
    )


def bears(path: Path, stamp: str, at_end: bool = False) -> bool:
    """Whether a file holds this text. Every format keeps its stamp uncompressed."""
    try:
        with path.open("rb") as file, mmap.mmap(file.fileno(), 0, access=mmap.ACCESS_READ) as data:
            return data.find(stamp.encode(), max(0, len(data) - _END) if at_end else 0) >= 0
    except (OSError, ValueError):  # missing, unreadable or empty
        return False


def current_files(config: Config, target: Target) -> list[Path]:
    """A target's files if all are there and up to date, else none."""
    stamp, at_end = stamp_for(config, target), target.format in _STAMPED_AT_END
    if not target.is_sequence:
        return [target.path] if target.path.is_file() and bears(target.path, stamp, at_end) else []
    for number in count():
        if bears(target.numbered(number), f"{stamp} last", at_end):
            return [target.numbered(frame) for frame in range(number + 1)]
        if not bears(target.numbered(number), stamp, at_end):
            break
    return []
