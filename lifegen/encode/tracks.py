"""Joining a finished video with its sound, its chapters and its repeats."""

import re
from fractions import Fraction
from pathlib import Path

from lifegen.base.errors import make_printable
from lifegen.encode.encoder import Encoding, Soundtrack

_FADE = Fraction(1)  # seconds


def joining(
    video: Path, encoding: Encoding, seconds: Fraction, sound_codec: list[str], scratch: Path
) -> list[object]:
    """ffmpeg's arguments, up to the output. Video has no loop count, so plays go end to end."""
    plays = max(1, encoding.plays)
    chapters = scratch / "chapters"
    chapters.write_text(_chapter_list(encoding, plays * seconds), "utf-8")
    inputs = ["-stream_loop", plays - 1, "-i", f"file:{video}"]
    inputs += ["-f", "ffmetadata", "-i", f"file:{chapters}"]
    tracks = ["-map", "0:v", "-c:v", "copy", "-map_chapters", "1"]
    if not encoding.sound:
        return [*inputs, *tracks]
    sound = scratch / f"sound{encoding.sound.suffix}"
    sound.write_bytes(encoding.sound.data)
    inputs += ["-protocol_whitelist", "file", "-i", f"file:{sound}"]
    fitting = _fitting(encoding.sound, plays * seconds)
    return [*inputs, *tracks, "-map", "2:a:0", "-af", fitting, *sound_codec]


def _fitting(sound: Soundtrack, seconds: Fraction) -> str:
    """Filters that cut a sound to a length, or follow it with silence."""
    fade = min(_FADE, seconds / 4)
    filters = [
        # Gaps in the timestamps become silence. `first_pts=0` would cut the start of some files.
        "aresample=async=1",
        "aformat=sample_rates=44100|48000:channel_layouts=mono|stereo",
        "asetpts=N/SR/TB",
        "apad",
        f"atrim=start={float(sound.start):f}:duration={float(seconds):f}",
        "asetpts=N/SR/TB",
        f"afade=out:start_time={float(seconds - fade):f}:duration={float(fade):f}",
    ]
    return ",".join(filters)


def _chapter_list(encoding: Encoding, seconds: Fraction) -> str:
    """Return the chapters as ffmetadata. Each lasts until the next, and the last to `seconds`."""
    lines = [";FFMETADATA1"]
    ends = [*(begins for begins, _ in encoding.chapters), seconds][1:]
    for (begins, title), end in zip(encoding.chapters, ends, strict=True):
        # A space keeps a final backslash from joining the next line on.
        escaped = re.sub(r"[=;#\\]", r"\\\g<0>", make_printable(title)) + " " * title.endswith("\\")
        lines += ["[CHAPTER]", "TIMEBASE=1/1000", f"START={round(1000 * begins)}"]
        lines += [f"END={round(1000 * end)}", f"title={escaped}"]
    return "\n".join([*lines, ""])
