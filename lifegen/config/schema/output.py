"""Defines `Output`, the model of a config's `output` section, and `Target`, one file to write."""

import os
import re
from collections.abc import Callable
from fractions import Fraction
from pathlib import Path
from typing import TYPE_CHECKING, Annotated, Any, Literal, NamedTuple, Self

from pydantic import model_validator

from lifegen.base import limits
from lifegen.base.errors import InputError, did_you_mean, quote_value
from lifegen.base.files import expand_path, is_folder
from lifegen.base.formats import FORMATS, OutputFormat
from lifegen.config.schema import values
from lifegen.config.schema.narration import Audio, SubtitleFile
from lifegen.config.schema.section import Section, key
from lifegen.config.schema.size import (
    ALLOWED_SIDES,
    PaperSize,
    PictureSize,
    Size,
    is_allowed_side,
    list_given_sides,
)
from lifegen.config.schema.values import Bytes, Choice, Flag, OneOrMore, OrAuto, between
from lifegen.config.tree import input_error_at

if TYPE_CHECKING:
    Format = str
else:  # A type checker cannot follow a Literal that is computed.
    Format = Literal[tuple(FORMATS)]

ANY_STEM = "*"  # begins a file's name, and is later replaced by the source's name
# Matches `%04d` or `%d`, but not a `%d` before a letter, as in `35%density`.
_FRAME_NUMBER = re.compile(r"%0\dd|%d(?![^\W\d_])")
_ONLY_PNG_IS_NUMBERED = (
    "only PNG can be written as a numbered sequence; "
    "use a name such as %04d.png, or one without the number"
)


class Target(NamedTuple):
    """Describes one file to write, or one sequence of numbered files."""

    path: Path
    format: OutputFormat
    is_poster: bool = False  # a still that stands for an animation, from the midst of its action
    is_sequence: bool = False  # a PNG for each frame, as in `frames/%04d.png`
    is_dark: bool = False  # the dark-themed copy that `output.dark` asks for
    is_typed: bool = False  # whether the user gave this very path in this command or call
    ignores_budget: bool = False  # for a format that a gallery adds to those of the config

    @property
    def is_still(self) -> bool:
        return self.format.is_still and not self.is_sequence

    def with_ending(self, ending: str) -> "Target":
        """Return this target with `-ending` added to its file's name, before the suffix."""
        path = self.path.with_stem(f"{self.path.stem}-{ending}")
        return self._replace(path=path, is_typed=False)

    def path_of_frame(self, frame: int) -> Path:
        """Return the path of one frame of a sequence. Any other target has only its own path."""
        if not self.is_sequence:
            return self.path
        name = _FRAME_NUMBER.sub(lambda placeholder: placeholder[0] % frame, self.path.name)
        return self.path.with_name(name)

    def find_existing_files(self) -> list[Path]:
        """Return the files that writing this target could replace."""
        if not self.is_sequence:
            return [self.path]
        pieces = map(re.escape, _FRAME_NUMBER.split(self.path.name))
        frame_name = re.compile(r"\d+".join(pieces))
        return [path for path in self.path.parent.glob("*") if frame_name.fullmatch(path.name)]


def format_of(path: Path) -> str:
    return path.suffix[1:].lower()


def is_folder_path(path: str) -> bool:
    """Return whether an output path ends in a slash, or has no suffix and is a folder."""
    return path.endswith(("/", os.sep)) or (not Path(path).suffix and is_folder(path))


def name_after_source(path: Path) -> Path:
    """Return a path in the same folder and format, but with `*` for the source's name."""
    number = _FRAME_NUMBER.search(path.name)
    ending = f"-{number[0]}" if number else ""
    return path.with_name(f"{ANY_STEM}{ending}{path.suffix}")


def _parse_path(value: Any) -> Path:
    if not isinstance(value, str | os.PathLike) or not str(value).strip() or "\0" in str(value):
        raise values.wrong_value_error(value, "a path")
    path = expand_path(os.fspath(value))
    if is_folder_path(str(value)):
        return path / ANY_STEM
    if path.name in ("", "..") or (path.suffix and format_of(path) not in FORMATS):
        hint = did_you_mean(format_of(path), FORMATS, f"use one of {', '.join(FORMATS)}")
        message = f"the suffix of {quote_value(str(value))} is not a known format{hint}"
        raise input_error_at(value, message)
    if path.suffix and format_of(path) != "png" and _FRAME_NUMBER.search(path.name):
        raise input_error_at(value, _ONLY_PNG_IS_NUMBERED)
    return path


def _parse_dark_theme(value: Any) -> Any:
    """Return the theme that `output.dark` asks for, or None if it is off."""
    is_on = True if value == "" else values.as_boolean(value)
    if is_on is not None:
        return "dark" if is_on else None
    if not isinstance(value, str | os.PathLike):
        raise values.wrong_value_error(value, "true, false or a theme")
    return value


def _expand_hold(value: Any) -> Any:
    """Turn one number, which is for the last frame, into `[first, last]`."""
    return value if values.is_list(value) else (0, value)


_Loop = Annotated[
    Flag | Annotated[int, between(1, limits.PLAYS)],
    values.expecting(f"true (for ever), false (once) or a number of plays up to {limits.PLAYS:,}"),
]
_Seconds = Annotated[Fraction, between(0, limits.HOLD_SECONDS)]
_Holds = Annotated[tuple[_Seconds, _Seconds], values.as_pair("seconds as [first, last]")]


class Output(Section):
    """What is written. Paths are relative to the current folder."""

    path: OneOrMore[Annotated[Path, values.parsed_by(_parse_path, str)]] = key(
        (),
        "One path, or a list of them. The suffix picks the format, and `frames/%04d.png` writes "
        "a sequence. In a folder, such as the default `output/`, the file is named after the "
        "source.",
    )
    format: OneOrMore[Choice[Format]] = key(
        (), f"For a path with no suffix, one or a list of {', '.join(FORMATS)}.", "mp4"
    )
    size: Size = key(
        720,
        "The pixels on the longer side, or both sides as `[w, h]`, `1920x1080`, `1080p` or "
        "`4k`. A size on paper has a unit, as in `12cm` or `[4in, 3in]`. One of a pair can be "
        "`auto`, so `[12cm, auto]` sets the width.",
    )
    dpi: Annotated[int, between(10, 9600)] = key(300, "The pixels in an inch, for a size on paper.")
    fps: OrAuto[Annotated[Fraction, between(*limits.FPS)]] = key(
        None,
        "The frames in a second. `auto` is 25, or fewer if a short loop would flicker.",
        "auto",
    )
    loop: _Loop = key(
        True, "`true` plays for ever, and `false` plays once. A number plays that many times."
    )
    hold: OrAuto[Annotated[_Holds, values.with_shorthand(_expand_hold, _Seconds)]] = key(
        None,
        "Extra seconds on the last frame, or `[first, last]` for both ends. `auto` adds some "
        "only if the length is automatic and the run does not loop.",
        "auto",
    )
    audio: Audio | None = key(
        None,
        "The sound of an MP4, a MOV or a WebM: a sound file, or a list of tracks.",
    )
    subtitles: SubtitleFile | None = key(
        None, "An SRT or WebVTT file, timed from the film's start. Its cues join those of `says`."
    )
    burn_subtitles: Flag = key(
        False, "Draw the subtitles into the picture, even where the format has a track for them."
    )
    max_size: Bytes | None = key(
        None, "The largest size of each file, such as `500KB`. Quality is given up to meet it."
    )
    dark: Annotated[str | None, values.parsed_by(_parse_dark_theme, bool | str)] = key(
        None,
        "Also write a dark copy, called `NAME-dark.SUFFIX`. Give `true`, or the theme for the "
        "copy.",
        False,
    )

    @model_validator(mode="after")
    def _check_pixels(self) -> Self:
        sides = list_given_sides(self.pixels)
        if not all(map(is_allowed_side, sides)):
            pixels = "×".join(f"{side:,}" for side in sides)
            message = f"at {self.dpi} dpi the size is {pixels} pixels; it must be {ALLOWED_SIDES}"
            raise InputError(message)
        return self

    @model_validator(mode="after")
    def _check_sequences(self) -> Self:
        if any(each.is_sequence and each.format.suffix != "png" for each in self.targets("any")):
            raise InputError(_ONLY_PNG_IS_NUMBERED)
        return self

    @property
    def pixels(self) -> PictureSize:
        return self.size.pixels(self.dpi) if isinstance(self.size, PaperSize) else self.size

    @property
    def inches(self) -> Fraction | None:
        """The longest side that is given, if the size is one on paper."""
        return max(filter(None, self.size.inches)) if isinstance(self.size, PaperSize) else None

    @property
    def plays(self) -> int:
        """The number of times that the animation plays, where 0 means for ever."""
        if isinstance(self.loop, bool):
            return 0 if self.loop else 1
        return self.loop

    def targets(self, stem: str, rename: Callable[[Path], Path] = Path) -> list[Target]:
        """Return the files that `path` and `format` ask for.

        Each path goes through `rename`, and `stem` then names those that are only a folder.
        """
        targets = []
        for given in self.path or [Path("output", ANY_STEM)]:
            is_numbered = bool(_FRAME_NUMBER.search(given.name))  # as typed, not in a source's stem
            for format in [format_of(given)] if given.suffix else (self.format or ["mp4"]):
                path = rename(given if given.suffix else given.with_suffix(f".{format}"))
                if path.name.startswith(ANY_STEM):
                    path = path.with_name(stem + path.name.removeprefix(ANY_STEM))
                targets.append(Target(path, FORMATS[format], is_sequence=is_numbered))
        return list(dict.fromkeys(targets))

    def has_budget_for(self, suffix: str) -> bool:
        """Return whether `max_size` holds for a format. If none is asked for, it holds for all."""
        asked = [target.format.suffix for target in self.targets("any")]
        return suffix in asked or not (self.path or self.format)
