"""Reads the file that `output.audio` names, and checks that ffmpeg finds sound in it."""

import hashlib
import os
import subprocess
from dataclasses import dataclass, field
from pathlib import Path
from typing import Annotated, Any

from pydantic import ValidationInfo

from lifegen.base import limits
from lifegen.base.errors import InputError, make_printable
from lifegen.config.assets.files import read_input_file
from lifegen.config.schema import values

_TIMEOUT_SECONDS = 30


@dataclass(frozen=True)
class Sound:
    """Holds the contents of an audio file, so that a worker on another machine needs no copy."""

    digest: str
    suffix: str = field(repr=False)
    data: bytes = field(repr=False)


def _read_sound(value: Any, info: ValidationInfo) -> Sound:
    if not isinstance(value, str | os.PathLike):
        raise values.wrong_value_error(value, "the path of an audio file")
    path, data = read_input_file(value, info, limits.AUDIO_BYTES)
    if cause := _find_sound_fault(path):
        raise InputError(f"ffmpeg cannot read any sound from {path}: {cause}")
    return Sound(hashlib.sha256(data).hexdigest(), path.suffix, data)


def _find_sound_fault(path: Path) -> str | None:
    """Return why ffmpeg cannot decode the start of a file's sound, or None if it can."""
    from imageio_ffmpeg import get_ffmpeg_exe

    # A playlist must not send ffmpeg to the network.
    source = ["-protocol_whitelist", "file", "-i", f"file:{path.absolute()}"]
    first_frame = ["-map", "0:a:0", "-frames:a", "1", "-f", "s16le", "-"]
    try:
        command = [get_ffmpeg_exe(), "-nostdin", "-loglevel", "error", *source, *first_frame]
        result = subprocess.run(command, capture_output=True, timeout=_TIMEOUT_SECONDS)
    except (OSError, RuntimeError, subprocess.TimeoutExpired) as error:
        return str(error)
    if result.stdout:
        return None
    complaint = result.stderr.decode(errors="replace").strip()
    if not complaint or "matches no streams" in complaint:
        return "it has none"
    return make_printable(complaint.rpartition(": ")[2])


SoundFile = Annotated[Sound, values.parsed_by(_read_sound, str)]
