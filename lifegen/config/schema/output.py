"""The `output` section."""

import os
import re
from collections.abc import Iterable
from fractions import Fraction
from pathlib import Path
from typing import Annotated, Any, Literal, NamedTuple, get_args

from lifegen.base import limits
from lifegen.base.errors import InputError, did_you_mean, quoted
from lifegen.base.files import expanded, is_folder
from lifegen.config.schema import values
from lifegen.config.schema.section import Section, key
from lifegen.config.schema.sound import SoundFile
from lifegen.config.schema.values import Bytes, Choice, Flag, OneOrMore, OrAuto, between
from lifegen.config.yaml.tree import mistake

Format = Literal["mp4", "gif", "webm", "webp", "apng", "png", "svg", "pdf"]
FORMATS: tuple[str, ...] = get_args(Format)
VIDEOS = ("mp4", "webm")
VECTORS = ("svg", "pdf")
STILLS = ("png", *VECTORS)

_ANY_STEM = "*"
_FRAME_NUMBER = re.compile(r"%0\dd|%d(?![^\W\d_])")  # but not in `35%density`
_PRESETS = {f"{h}p": (w, h) for w, h in [(426, 240), (640, 360), (854, 480), (1280, 720)]}
_PRESETS |= {"1080p": (1920, 1080), "1440p": (2560, 1440), "2160p": (3840, 2160)}
_PRESETS |= {"4k": (3840, 2160), "4320p": (7680, 4320), "8k": (7680, 4320)}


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
    if format_of(path) in VECTORS and _FRAME_NUMBER.search(path.name):
        raise mistake(value, "only PNG can be written as a numbered sequence")
    return path


def _size_in_numbers(value: Any) -> Any:
    word = values.word_of(value).removesuffix("px").strip()
    sides = re.split(r"\s*[x×]\s*", word)
    return _PRESETS.get(word) or (sides if len(sides) == 2 else word or value)


def _both_holds(value: Any) -> Any:
    return value if values.is_list(value) else (0, value)


_Side = Annotated[int, between(limits.SMALLEST_PICTURE_SIDE, limits.PICTURE_SIDE)]
_SIZES = f"{limits.SMALLEST_PICTURE_SIDE} to {limits.PICTURE_SIDE:,} pixels a side"
_Size = Annotated[
    Annotated[_Side | tuple[_Side, _Side], values.shorthand(_size_in_numbers, str)],
    values.expecting(f"a size of {_SIZES}, such as 720, [640, 480], 1920x1080 or 1080p"),
]
_Loop = Annotated[
    Flag | Annotated[int, between(1, limits.PLAYS)],
    values.expecting(f"true (for ever), false (once) or a number of plays up to {limits.PLAYS:,}"),
]
_Seconds = Annotated[Fraction, between(0, limits.HOLD_SECONDS)]
_Holds = Annotated[tuple[_Seconds, _Seconds], values.pair("seconds as [first, last]")]


class Output(Section):
    """What is written. Paths are relative to the current folder."""

    path: OneOrMore[Annotated[Path, values.parsed_by(_path, str)]] = key(
        (),
        "One path or a list. The suffix picks the format; `frames/%04d.png` writes a sequence. "
        "A folder, such as the default `output/`, gets `<source>.<format>`.",
    )
    format: OneOrMore[Choice[Format]] = key(
        (), f"For a path with no suffix, one or a list of {', '.join(FORMATS)}.", "mp4"
    )
    size: _Size = key(720, "Pixels on the longer side, or `[w, h]`, `1920x1080`, `1080p`, `4k`.")
    fps: OrAuto[Annotated[Fraction, between(*limits.FPS)]] = key(
        None, "Frames a second. `auto` is 25, or less where a short loop would strobe.", "auto"
    )
    loop: _Loop = key(True, "`true` plays for ever, `false` once, a number that many times.")
    hold: OrAuto[Annotated[_Holds, values.shorthand(_both_holds, _Seconds)]] = key(
        None,
        "Extra seconds on the last frame, or `[first, last]`. `auto` is 0, except at the ends of "
        "a run whose length was chosen for you and that does not loop.",
        "auto",
    )
    audio: SoundFile | None = key(
        None, "Sound for MP4 and WebM: any file that ffmpeg reads, relative to the config."
    )
    max_size: Bytes | None = key(None, "A budget for each file, such as `500KB`.")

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
