"""Reads the keys that give subtitles: a scene's `says`, and `output.subtitles`."""

import os
from typing import Annotated, Any

from pydantic import ValidationInfo

from lifegen.base import limits
from lifegen.base.errors import error_location
from lifegen.base.files import is_file, read_text
from lifegen.base.subtitles import Cue, parse_cues
from lifegen.config.assets.files import record_input_file
from lifegen.config.schema import values
from lifegen.config.tree import input_error_at, path_of

_SUFFIXES = (".srt", ".vtt")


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
