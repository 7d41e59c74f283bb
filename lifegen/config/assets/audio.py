"""`output.audio`."""

import hashlib
import os
import subprocess
from dataclasses import dataclass, field
from pathlib import Path
from typing import Annotated, Any

from pydantic import ValidationInfo

from lifegen.base import limits
from lifegen.base.errors import InputError, printable
from lifegen.config.assets.patterns import whole_file
from lifegen.config.schema import values

_SECONDS_TO_TRY = 30


@dataclass(frozen=True)
class Sound:
    """A whole file, so that it can travel with a job."""

    digest: str
    suffix: str = field(repr=False)
    data: bytes = field(repr=False)


def _sound(value: Any, info: ValidationInfo) -> Sound:
    if not isinstance(value, str | os.PathLike):
        raise values.unexpected(value, "the path of an audio file")
    path, data = whole_file(value, info, limits.AUDIO_BYTES)
    if cause := _why_silent(path):
        raise InputError(f"ffmpeg cannot read any sound from {path}: {cause}")
    return Sound(hashlib.sha256(data).hexdigest(), path.suffix, data)


def _why_silent(path: Path) -> str | None:
    from imageio_ffmpeg import get_ffmpeg_exe

    # A playlist must not send ffmpeg to the network.
    source = ["-protocol_whitelist", "file", "-i", f"file:{path.absolute()}"]
    first_sound = ["-map", "0:a:0", "-frames:a", "1", "-f", "s16le", "-"]
    try:
        command = [get_ffmpeg_exe(), "-nostdin", "-loglevel", "error", *source, *first_sound]
        done = subprocess.run(command, capture_output=True, timeout=_SECONDS_TO_TRY)
    except (OSError, RuntimeError, subprocess.TimeoutExpired) as error:
        return str(error)
    if done.stdout:
        return None
    said = done.stderr.decode(errors="replace").strip()
    if not said or "matches no streams" in said:
        return "it has none"
    return printable(said.rpartition(": ")[2])


SoundFile = Annotated[Sound, values.parsed_by(_sound, str)]
