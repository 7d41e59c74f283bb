"""Starts imageio-ffmpeg's ffmpeg, and uses it to measure the sound in a file."""

import tempfile
from contextlib import closing
from fractions import Fraction
from pathlib import Path
from typing import IO, NamedTuple

import imageio_ffmpeg

from lifegen.encode.programs import Program


class SoundExtent(NamedTuple):
    """Holds the length and the size of an audio stream."""

    seconds: Fraction  # until it ends, with any gaps
    size: int  # in bytes, without the container's share


def start_ffmpeg(arguments: list[object], output: IO[bytes] | None = None) -> Program:
    """Start ffmpeg so that it prints only errors. Its standard output goes to `output`."""
    try:
        program = imageio_ffmpeg.get_ffmpeg_exe()
    except RuntimeError as error:
        raise OSError(str(error)) from None
    command = [program, "-hide_banner", "-loglevel", "error", "-y", *arguments]
    return Program("ffmpeg", command, output)


def run_ffmpeg(arguments: list[object], output: IO[bytes] | None = None) -> None:
    """Run ffmpeg to its end, with nothing on its standard input. Raise an OSError if it fails."""
    with closing(start_ffmpeg(arguments, output)) as ffmpeg:
        ffmpeg.finish()


def measure_sound(path: Path) -> SoundExtent:
    """Measure a file's first audio stream by listing its packets, as a header may be wrong."""
    source = ["-protocol_whitelist", "file", "-i", f"file:{path}"]
    with tempfile.TemporaryFile() as listing:
        arguments: list[object] = [*source, "-map", "0:a:0", "-c", "copy", "-f", "framecrc", "-"]
        run_ffmpeg(arguments, listing)
        listing.seek(0)
        return _add_up_packets(listing)


def _add_up_packets(listing: IO[bytes]) -> SoundExtent:
    """Read the `framecrc` format, whose lines are `stream, dts, pts, duration, size, checksum`."""
    time_base = Fraction(0)
    end = total_size = 0
    for line in listing:
        if line.startswith(b"#tb"):
            time_base = Fraction(line.split()[-1].decode())
        elif not line.startswith(b"#"):
            start, duration, size = map(int, line.split(b",")[2:5])
            end = max(end, start + duration)
            total_size += size
    return SoundExtent(end * time_base, total_size)
