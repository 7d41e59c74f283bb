"""Checks and measures the sound files that a config names, as `voice` or in `output.audio`.

A file is hashed and decoded as a stream, and never held in memory. `encode/mixing.py` has ffmpeg
read it again from its path.
"""

import hashlib
import io
import os
import subprocess
import tempfile
import wave
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import dataclass, field
from fractions import Fraction
from functools import lru_cache
from pathlib import Path
from typing import IO, Annotated, Any

from pydantic import ValidationInfo

from lifegen.base import limits
from lifegen.base.errors import InputError, make_printable
from lifegen.config.assets.files import record_input_file, refuse_large_file
from lifegen.config.schema import values

# These ffmpeg filters begin every use of a sound. Gaps in its timestamps become silence, and
# surround sound becomes stereo. `first_pts=0` would cut the start of some files.
DECODING_FILTERS = "aresample=async=1,aformat=channel_layouts=mono|stereo"

_TIMEOUT_SECONDS = 600
_MEASURING_RATE = 1000  # samples a second, each of one byte


@dataclass(frozen=True)
class Sound:
    """Identifies a file that has sound. Two with the same contents are equal."""

    digest: str
    path: Path = field(compare=False)  # absolute
    is_stereo: bool = field(compare=False)

    @property
    def seconds(self) -> Fraction:
        """Its length. The first use decodes all of it, as a header may be wrong."""
        return _measure_seconds(self)


def read_sound(value: Any, info: ValidationInfo) -> Sound:
    """Return the sound that a value names, once ffmpeg has decoded the start of it."""
    if not isinstance(value, str | os.PathLike):
        raise values.wrong_value_error(value, "the path of an audio file")
    path = record_input_file(value, info)
    refuse_large_file(path, limits.AUDIO_BYTES)
    try:
        with path.open("rb") as file:
            digest = hashlib.file_digest(file, "sha256").hexdigest()
    except OSError as error:
        raise InputError(f"cannot read {path}: {error.strerror}") from None
    return Sound(digest, path.absolute(), is_stereo=_count_channels(path, digest) > 1)


def _read_measured_sound(value: Any, info: ValidationInfo) -> Sound:
    """Do as `read_sound` does, and measure the sound now, so that any error has a line."""
    sound = read_sound(value, info)
    if not sound.seconds:
        raise InputError(f"the recording in {sound.path.name} is empty")
    return sound


@lru_cache(maxsize=2 * limits.VOICES)
def _count_channels(path: Path, digest: str) -> int:
    """Return 1 or 2. The digest is only for the cache, since a watched file can change."""
    first_frame = ["-frames:a", "1", "-ar", "48000", "-f", "wav"]
    with _decode(path, first_frame) as (output, complaint):
        data = output.read()
    if data:
        with wave.open(io.BytesIO(data)) as decoded:
            if decoded.readframes(1):
                return int(decoded.getnchannels())
    raise _make_unreadable_error(path, complaint)


@lru_cache(maxsize=2 * limits.VOICES)
def _measure_seconds(sound: Sound) -> Fraction:
    coarse_samples = ["-ac", "1", "-ar", str(_MEASURING_RATE), "-f", "u8"]
    with _decode(sound.path, coarse_samples) as (output, _):
        return Fraction(output.seek(0, os.SEEK_END), _MEASURING_RATE)


@contextmanager
def _decode(path: Path, output_arguments: list[str]) -> Iterator[tuple[IO[bytes], str]]:
    """Decode a file's first audio stream. Yield a temporary file of it, and ffmpeg's errors."""
    from imageio_ffmpeg import get_ffmpeg_exe

    # A playlist must not send ffmpeg to the network.
    source = ["-protocol_whitelist", "file", "-i", f"file:{path.absolute()}"]
    arguments = [*source, "-map", "0:a:0", "-af", DECODING_FILTERS, *output_arguments, "-"]
    with tempfile.TemporaryFile() as output:
        try:
            command = [get_ffmpeg_exe(), "-nostdin", "-loglevel", "error", *arguments]
            result = subprocess.run(
                command, stdout=output, stderr=subprocess.PIPE, timeout=_TIMEOUT_SECONDS
            )
        except (OSError, RuntimeError, subprocess.TimeoutExpired) as error:
            raise _make_unreadable_error(path, str(error)) from None
        output.seek(0)
        yield output, result.stderr.decode(errors="replace").strip()


def _make_unreadable_error(path: Path, complaint: str) -> InputError:
    if not complaint or "matches no streams" in complaint:
        cause = "it has none"
    else:
        cause = make_printable(complaint.rpartition(": ")[2])
    return InputError(f"ffmpeg cannot read any sound from {path}: {cause}")


SoundFile = Annotated[Sound, values.parsed_by(read_sound, str)]
MeasuredSoundFile = Annotated[Sound, values.parsed_by(_read_measured_sound, str)]
