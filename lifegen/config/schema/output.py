"""The `output` section."""

import os
import re
from collections.abc import Iterable
from fractions import Fraction
from pathlib import Path
from typing import TYPE_CHECKING, Annotated, Any, Literal, NamedTuple, Self

from pydantic import model_validator

from lifegen.base import limits
from lifegen.base.errors import InputError, did_you_mean, quoted
from lifegen.base.files import expand_path, is_folder
from lifegen.base.formats import FORMATS, OutputFormat
from lifegen.config.assets.audio import SoundFile
from lifegen.config.schema import values
from lifegen.config.schema.section import Section, key
from lifegen.config.schema.size import SIDES, PaperSize, PictureSize, Size, is_allowed
from lifegen.config.schema.values import Bytes, Choice, Flag, OneOrMore, OrAuto, between
from lifegen.config.yaml.tree import input_error_at

if TYPE_CHECKING:
    Format = str
else:  # A type checker cannot follow a Literal that is computed.
    Format = Literal[tuple(FORMATS)]

_ANY_STEM = "*"
_FRAME_NUMBER = re.compile(r"%0\dd|%d(?![^\W\d_])")  # but not in `35%density`


class Target(NamedTuple):
    """One file to write, or one numbered sequence. A poster shows a frame from the thick of it."""

    path: Path
    format: OutputFormat
    is_poster: bool = False
    is_sequence: bool = False
    is_dark: bool = False  # the twin that `output.dark` asks for

    @property
    def is_still(self) -> bool:
        return self.format.is_still and not self.is_sequence

    def with_ending(self, ending: str) -> "Target":
        return self._replace(path=self.path.with_stem(f"{self.path.stem}-{ending}"))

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
    path = expand_path(os.fspath(value))
    if names_folder(str(value)):
        return path / _ANY_STEM
    if path.name in ("", "..") or (path.suffix and format_of(path) not in FORMATS):
        hint = did_you_mean(format_of(path), FORMATS, f"use one of {', '.join(FORMATS)}")
        raise input_error_at(
            value, f"the suffix of {quoted(str(value))} is not a known format{hint}"
        )
    if path.suffix and FORMATS[format_of(path)].is_vector and _FRAME_NUMBER.search(path.name):
        raise input_error_at(value, "only PNG can be written as a numbered sequence")
    return path


def _dark_theme(value: Any) -> Any:
    wanted = True if value == "" else values.as_boolean(value)
    if wanted is None and not isinstance(value, str | os.PathLike):
        raise values.unexpected(value, "true, false or a theme")
    return value if wanted is None else "dark" if wanted else None


def _both_holds(value: Any) -> Any:
    return value if values.is_list(value) else (0, value)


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
    size: Size = key(
        720,
        "Pixels on the longer side, or `[w, h]`, `1920x1080`, `1080p`, `4k`. "
        "On paper: `12cm`, `4in`, `[12cm, 4cm]`.",
    )
    dpi: Annotated[int, between(10, 9600)] = key(300, "Pixels an inch, for a size on paper.")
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
    dark: Annotated[str | None, values.parsed_by(_dark_theme, bool | str)] = key(
        None, "`true`, or a theme: also write `NAME-dark.SUFFIX` in that theme.", False
    )

    @model_validator(mode="after")
    def _check_pixels(self) -> Self:
        sides = self.pixels if isinstance(self.pixels, tuple) else (self.pixels,)
        if not all(map(is_allowed, sides)):
            pixels = "×".join(f"{side:,}" for side in sides)
            raise InputError(f"at {self.dpi} dpi the size is {pixels} pixels; it must be {SIDES}")
        return self

    @property
    def pixels(self) -> PictureSize:
        return self.size.pixels(self.dpi) if isinstance(self.size, PaperSize) else self.size

    @property
    def inches(self) -> Fraction | None:
        """The longer side, if the size is one on paper."""
        return max(self.size.inches) if isinstance(self.size, PaperSize) else None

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
                is_sequence = is_numbered and format == "png"
                targets.append(Target(whole, FORMATS[format], is_sequence=is_sequence))
        return list(dict.fromkeys(targets))

    def check_length(self, frames: int, fps: Fraction, targets: Iterable[Target]) -> None:
        """A video has no way to hold a frame or to loop, but to store every frame again."""
        held = round(sum(self.hold or ()) * fps)
        total = (frames + held) * max(1, self.plays)
        if total > limits.VIDEO_FRAMES and any(target.format.is_video for target in targets):
            raise InputError(
                f"with `hold` and `loop`, the video would have {total:,} frames; "
                f"the limit is {limits.VIDEO_FRAMES:,}"
            )
