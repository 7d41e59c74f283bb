"""Checks and measures the sound files that a config names, as `voice` or in `output.audio`.

A file is hashed and decoded as a stream, and never held in memory.
"""

import hashlib
import io
import os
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
from lifegen.base.programs import run_ffmpeg
from lifegen.config.assets.files import record_input_file, refuse_large_file
from lifegen.config.schema import values

SAMPLE_RATE = 48_000  # samples a second, to which every sound is converted

_MEASURING_RATE = 1000  # samples a second, each of one byte


@dataclass(frozen=True)
class Sound:
    """Identifies a file that has sound. Two with the same contents are equal."""

    digest: str
    path: Path = field(compare=False)  # absolute
    channels: int = field(compare=False)  # 1 or 2, as surround sound becomes stereo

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
    return Sound(digest, path.absolute(), _count_channels(path, digest))


def _read_measured_sound(value: Any, info: ValidationInfo) -> Sound:
    """Do as `read_sound` does, and measure the sound now, so that any error has a line."""
    sound = read_sound(value, info)
    if not sound.seconds:
        raise InputError(f"the recording in {sound.path.name} is empty")
    return sound


@lru_cache(maxsize=2 * limits.VOICES)
def _count_channels(path: Path, digest: str) -> int:
    """Return 1 or 2. The digest is only for the cache, since a watched file can change."""
    with _decode(path, None, ["-frames:a", 1, "-f", "wav"]) as output:
        data = output.read()
    if data:
        with wave.open(io.BytesIO(data)) as decoded:
            if decoded.readframes(1):
                return int(decoded.getnchannels())
    raise _make_unreadable_error(path, "")


@lru_cache(maxsize=2 * limits.VOICES)
def _measure_seconds(sound: Sound) -> Fraction:
    with _decode(sound.path, 1, ["-ar", _MEASURING_RATE, "-f", "u8"]) as output:
        return Fraction(output.seek(0, os.SEEK_END), _MEASURING_RATE)


def make_decoding_arguments(path: Path, channels: int | None) -> list[object]:
    """Return the arguments that make ffmpeg decode a file's first audio stream.

    It gets one or two channels, or with None, whichever is nearer to what it has. Gaps in its
    timestamps become silence, and packets that cannot be decoded are skipped.
    """
    layout = {1: "mono", 2: "stereo", None: "mono|stereo"}[channels]
    # Without `rematrix_maxval`, the channels of surround sound add up to more than full scale.
    filters = f"aresample={SAMPLE_RATE}:async=1:rematrix_maxval=1,aformat=channel_layouts={layout}"
    # A playlist must not send ffmpeg to the network.
    source = ["-protocol_whitelist", "file", "-i", f"file:{path.absolute()}"]
    return ["-max_error_rate", 1, *source, "-map", "0:a:0", "-af", filters]


@contextmanager
def _decode(path: Path, channels: int | None, options: list[object]) -> Iterator[IO[bytes]]:
    """Decode a sound with these options for the output, and yield a temporary file of it."""
    with tempfile.TemporaryFile() as output:
        try:
            run_ffmpeg([*make_decoding_arguments(path, channels), *options, "-"], output)
        except OSError as error:
            raise _make_unreadable_error(path, str(error)) from None
        output.seek(0)
        yield output


def _make_unreadable_error(path: Path, complaint: str) -> InputError:
    if not complaint or "matches no streams" in complaint:
        cause = "it has none"
    else:
        cause = make_printable(complaint.rpartition(": ")[2])
    return InputError(f"ffmpeg cannot read any sound from {path}: {cause}")


SoundFile = Annotated[Sound, values.parsed_by(read_sound, str)]
MeasuredSoundFile = Annotated[Sound, values.parsed_by(_read_measured_sound, str)]
