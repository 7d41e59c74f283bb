"""Parses the keys for what is heard and said: `output.audio`, `output.subtitles` and `says`."""

import os
from collections.abc import Mapping
from fractions import Fraction
from typing import Annotated, Any, Self

from pydantic import ValidationInfo, model_validator

from lifegen.base import limits
from lifegen.base.errors import InputError, error_location
from lifegen.base.files import is_file, read_text
from lifegen.base.subtitles import Cue, parse_cues
from lifegen.config.assets.audio import SoundFile
from lifegen.config.assets.files import record_input_file
from lifegen.config.schema import values
from lifegen.config.schema.pace import Seconds
from lifegen.config.schema.section import Section, key, validate_as
from lifegen.config.tree import LocatedList, input_error_at, nest_value, path_of, place_of

_SUFFIXES = (".srt", ".vtt")


class Track(Section):
    """One sound file, and how it is mixed into the film. A file's name alone is a track too."""

    file: SoundFile = key(..., "Any file that ffmpeg reads, relative to the config.")
    at: Seconds = key(Fraction(0), "When it starts in the film.", 0)
    skip: Seconds = key(Fraction(0), "How much of the file's start to leave out.", 0)
    volume: Annotated[Fraction, values.between(0, limits.VOLUME)] = key(
        Fraction(1), "A factor for its loudness.", 1
    )
    loop: values.Flag = key(
        False, "Repeat it to the end of the film. Each repeat leaves out what `skip` does."
    )
    fade: Seconds | None = key(
        None,
        "The seconds of fade at both ends. By default it fades only in the film's last second.",
    )
    duck: values.Flag = key(False, "Lower it to a quarter of its loudness while a `voice` plays.")

    @model_validator(mode="after")
    def _check_skip(self) -> Self:
        if self.skip and self.skip >= self.file.seconds:
            raise InputError(
                f"`skip` ({float(self.skip):g} s) leaves nothing of {self.file.path.name}, "
                f"which lasts {float(self.file.seconds):g} s"
            )
        return self


_Tracks = Annotated[tuple[Track, ...], values.at_most(limits.TRACKS)]


def _parse_audio(value: Any, info: ValidationInfo) -> tuple[Track, ...]:
    """Parse one track or a list of them, each of which may be just a file's name."""
    trees = [
        item if isinstance(item, Mapping) else nest_value(["file"], item, place_of(item))
        for item in (value if values.is_list(value) else [value])
    ]
    tracks: tuple[Track, ...] = validate_as(
        _Tracks, LocatedList(trees, place_of(value)), info.context
    )
    return tracks


Audio = Annotated[
    tuple[Track, ...], values.parsed_by(_parse_audio, str | Track | list[str | Track])
]


def _read_subtitle_file(value: Any, info: ValidationInfo) -> tuple[Cue, ...]:
    if not isinstance(value, str | os.PathLike):
        raise values.wrong_value_error(value, "the path of an SRT or WebVTT file")
    path = record_input_file(value, info)
    with error_location(str(path)):
        return tuple(parse_cues(read_text(path, limits.SUBTITLE_BYTES)))


def _read_speech(value: Any, info: ValidationInfo) -> str | tuple[Cue, ...]:
    """Return the cues of the file that a value names, or else the value as words."""
    if _names_a_file(value):
        if os.fspath(value).lower().endswith(".txt"):
            cause = "a plain text file has no times; type its words here, or use SRT or WebVTT"
            raise input_error_at(value, cause)
        return _read_subtitle_file(value, info)
    words = values.parse_text(value)
    if len(words) > limits.SPEECH_LENGTH:
        raise input_error_at(value, f"it is limited to {limits.SPEECH_LENGTH:,} characters")
    return words


def _names_a_file(value: Any) -> bool:
    """Return whether `says` is meant as a file. One in another format must not become the words."""
    if not isinstance(value, str):
        return isinstance(value, os.PathLike)
    path = path_of(value)
    return path.suffix.lower() in _SUFFIXES or (bool(path.suffix) and is_file(path))


SubtitleFile = Annotated[tuple[Cue, ...], values.parsed_by(_read_subtitle_file, str)]
Speech = Annotated[str | tuple[Cue, ...], values.parsed_by(_read_speech, str | float)]
