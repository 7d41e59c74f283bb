"""The `output` section."""

import os
import re
from collections.abc import Iterable
from fractions import Fraction
from pathlib import Path
from typing import Annotated, Any, NamedTuple

from lifegen.base import limits
from lifegen.base.errors import InputError, did_you_mean, quoted
from lifegen.base.files import expanded, is_folder
from lifegen.base.units import parse_bytes
from lifegen.config.schema import values
from lifegen.config.schema.section import (
    AUTO,
    BOOLEAN,
    NOTHING,
    NUMBER,
    TEXT,
    WHOLE,
    Read,
    Section,
    any_of,
    at_least,
    key,
    list_of,
)
from lifegen.config.yaml.tree import mistake

ANIMATIONS = ("mp4", "gif", "webm", "webp", "apng")
VIDEOS = ("mp4", "webm")
STILLS = ("png", "svg", "pdf")
FORMATS = ANIMATIONS + STILLS

_ANY_STEM = "*"
_FRAME_NUMBER = re.compile(r"%0\dd|%d(?![^\W\d_])")  # but not in `35%density`
_PRESETS = {f"{h}p": (w, h) for w, h in [(426, 240), (640, 360), (854, 480), (1280, 720)]}
_PRESETS |= {"1080p": (1920, 1080), "1440p": (2560, 1440), "2160p": (3840, 2160)}
_PRESETS |= {"4k": (3840, 2160), "4320p": (7680, 4320), "8k": (7680, 4320)}
_SIDE = values.whole(limits.SMALLEST_PICTURE_SIDE, limits.PICTURE_SIDE)
_SECONDS = values.number(0, limits.HOLD_SECONDS)


class Target(NamedTuple):
    """One file to write, or one numbered sequence. A poster shows a frame from the thick of it."""

    path: Path
    format: str
    is_poster: bool = False
    is_sequence: bool = False

    @property
    def is_still(self) -> bool:
        return self.format in STILLS and not self.is_sequence

    def numbered(self, frame: int) -> Path:
        return self.path.with_name(_FRAME_NUMBER.sub(lambda spec: spec[0] % frame, self.path.name))

    def existing_files(self) -> list[Path]:
        """Those that writing this target could replace."""
        if not self.is_sequence:
            return [self.path]
        pieces = map(re.escape, _FRAME_NUMBER.split(self.path.name))
        frame = re.compile(r"\d+".join(pieces))
        return [path for path in self.path.parent.glob("*") if frame.fullmatch(path.name)]


def format_of(path: Path) -> str:
    return path.suffix[1:].lower()


def names_folder(path: str) -> bool:
    return path.endswith(("/", os.sep)) or (not Path(path).suffix and is_folder(path))


def _path(value: Any) -> Path:
    if not isinstance(value, str | os.PathLike) or not str(value).strip() or "\0" in str(value):
        raise values.unexpected(value, "a path")
    path = expanded(os.fspath(value))
    if names_folder(str(value)):
        return path / _ANY_STEM
    if path.name in ("", "..") or (path.suffix and format_of(path) not in FORMATS):
        hint = did_you_mean(format_of(path), FORMATS, f"use one of {', '.join(FORMATS)}")
        raise mistake(value, f"the suffix of {quoted(str(value))} is not a known format{hint}")
    if format_of(path) in ("svg", "pdf") and _FRAME_NUMBER.search(path.name):
        raise mistake(value, "only PNG can be written as a numbered sequence")
    return path


def _format(value: Any) -> str:
    return values.choice(*FORMATS)(value[1:] if values.word_of(value)[:1] == "." else value)


def _size(value: Any) -> int | tuple[int, int]:
    word = values.word_of(value).removesuffix("px").strip()
    if word in _PRESETS:
        return _PRESETS[word]
    if values.is_list(value) or len(sides := re.split(r"\s*[x×]\s*", word)) == 2:
        return values.pair(_SIDE, "[width, height]")(value if values.is_list(value) else sides)
    if values.exact(word or value) is None:
        raise values.unexpected(value, "a size such as 720, [640, 480], 1920x1080 or 1080p")
    return _SIDE(word or value)


def _loop(value: Any) -> bool | int:
    if (loops := values.as_boolean(value)) is not None:
        return loops
    if values.exact(value) in (None, 0):
        raise values.unexpected(value, "true (for ever), false (once) or a number of plays")
    return values.whole(1, limits.PLAYS)(value)


def _hold(value: Any) -> tuple[Fraction, Fraction]:
    if values.is_list(value):
        return values.pair(_SECONDS, "seconds as [first, last]")(value)
    return Fraction(0), _SECONDS(value)


_FORMAT = {"enum": list(FORMATS)}


class Output(Section):
    """What is written. Paths are relative to the current folder."""

    path: Annotated[
        tuple[Path, ...], Read(values.one_or_more(_path), any_of(TEXT, list_of(TEXT)))
    ] = key(
        (),
        "One path or a list. The suffix picks the format; `frames/%04d.png` writes a sequence. "
        "A folder, such as the default `output/`, gets `<source>.<format>`.",
    )
    format: Annotated[
        tuple[str, ...], Read(values.one_or_more(_format), any_of(_FORMAT, list_of(_FORMAT)))
    ] = key((), f"For a path with no suffix, one or a list of {', '.join(FORMATS)}.", "mp4")
    size: Annotated[int | tuple[int, int], Read(_size, any_of(WHOLE, list_of(WHOLE, 2), TEXT))] = (
        key(720, "Pixels on the longer side, or `[w, h]`, `1920x1080`, `1080p`, `4k`.")
    )
    fps: Annotated[
        Fraction | None,
        Read(
            values.unless("auto", values.number(*limits.FPS)),
            any_of(AUTO, at_least(limits.FPS[0], NUMBER)),
        ),
    ] = key(None, "Frames a second. `auto` is 25, or less where a short loop would strobe.", "auto")
    loop: Annotated[bool | int, Read(_loop, any_of(BOOLEAN, at_least(1)))] = key(
        True, "`true` plays for ever, `false` once, a number that many times."
    )
    hold: Annotated[
        tuple[Fraction, Fraction] | None,
        Read(values.unless("auto", _hold), any_of(AUTO, at_least(0, NUMBER), list_of(NUMBER, 2))),
    ] = key(
        None,
        "Extra seconds on the last frame, or `[first, last]`. `auto` is 0, except at the ends of "
        "a run whose length was chosen for you and that does not loop.",
        "auto",
    )
    max_size: Annotated[int | None, Read(parse_bytes, any_of(TEXT, at_least(1), NOTHING))] = key(
        None, "A budget for each file, such as `500KB`."
    )

    @property
    def plays(self) -> int:
        """0 means for ever."""
        return int(not self.loop) if isinstance(self.loop, bool) else self.loop

    def targets(self, stem: str) -> list[Target]:
        targets = []
        for path in self.path or [Path("output", _ANY_STEM)]:
            is_numbered = bool(_FRAME_NUMBER.search(path.name))  # as typed, not in a source's stem
            name = stem if path.name == _ANY_STEM else path.name
            for format in [format_of(path)] if path.suffix else self.format or ["mp4"]:
                whole = path if path.suffix else path.with_name(f"{name}.{format}")
                targets.append(Target(whole, format, is_sequence=is_numbered and format == "png"))
        return list(dict.fromkeys(targets))

    def check_length(self, frames: int, fps: Fraction, targets: Iterable[Target]) -> None:
        """A video has no way to hold a frame or to loop, but to store every frame again."""
        held = round(sum(self.hold or ()) * fps)
        total = (frames + held) * max(1, self.plays)
        if total > limits.VIDEO_FRAMES and any(target.format in VIDEOS for target in targets):
            raise InputError(
                f"with `hold` and `loop`, the video would have {total:,} frames; "
                f"the limit is {limits.VIDEO_FRAMES:,}"
            )
