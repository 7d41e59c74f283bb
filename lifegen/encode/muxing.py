"""Makes the ffmpeg arguments that join a silent video with its sound, subtitles and chapters.

`video.py` uses them for its second run of ffmpeg, which copies the picture without encoding it.
"""

import re
from fractions import Fraction
from pathlib import Path

from lifegen.base.errors import make_printable
from lifegen.base.subtitles import (
    WORD_JOINER,
    format_cues,
    merge_overlapping_cues,
    repeat_cues,
)
from lifegen.encode.encoder import Encoding
from lifegen.encode.mixing import Mixer

_LEAST_STEREO_KBPS = 32  # Below it, one clear channel sounds better than two muffled ones.


def make_muxing_arguments(
    video: Path, encoding: Encoding, seconds: Fraction, sound_codec: str, scratch: Path
) -> list[object]:
    """Return all but the output's arguments, for a video of which one play lasts `seconds`.

    A video has no count of loops, so its plays are stored one after another. `scratch` is a folder
    for temporary files, which must last until ffmpeg has finished.
    """
    plays = max(1, encoding.plays)
    chapters = scratch / "chapters"
    chapters.write_text(_format_chapters(encoding, plays * seconds), "utf-8")
    inputs: list[object] = ["-stream_loop", plays - 1, "-i", f"file:{video}"]
    inputs += ["-f", "ffmetadata", "-i", f"file:{chapters}"]
    streams: list[object] = ["-map", "0:v", "-c:v", "copy", "-map_chapters", "1"]
    if encoding.soundtrack:
        kbps = encoding.sound_kbps or encoding.format.sound_kbps
        mixer = Mixer(encoding.soundtrack, seconds, plays, scratch)
        streams += mixer.make_arguments(wants_mono=bool(kbps and kbps < _LEAST_STEREO_KBPS))
        streams += ["-c:a", sound_codec, *(["-b:a", f"{kbps}k"] if kbps else [])]
    if encoding.cues:
        reading, codec = _write_subtitles(encoding, plays, seconds, scratch / "subtitles")
        inputs += reading
        streams += ["-map", "2:s", "-c:s", codec]
    return [*inputs, *streams]


def _write_subtitles(
    encoding: Encoding, plays: int, seconds: Fraction, path: Path
) -> tuple[list[str], str]:
    """Write the cues to a file. Return the arguments that read it, and the track's codec."""
    cues = repeat_cues(encoding.cues, plays, seconds)
    if encoding.format.suffix == "webm":
        path.write_bytes(format_cues(cues, "vtt").encode())
        return ["-f", "webvtt", "-i", f"file:{path}"], "copy"
    # MP4 holds one cue at a time. ffmpeg passes its text through the ASS format, where a backslash
    # is an escape unless something invisible parts it from its neighbours.
    harmless_backslash = f"{WORD_JOINER}\\{WORD_JOINER}"
    merged = merge_overlapping_cues(cues)
    safe = [cue._replace(text=cue.text.replace("\\", harmless_backslash)) for cue in merged]
    path.write_bytes(format_cues(safe, "srt").encode())
    # The `text` decoder leaves `<b>` and braces as they are, where SRT's own would act on them.
    plain_text = ["-c:s", "text", "-keep_ass_markup", "1"]
    return ["-f", "srt", *plain_text, "-i", f"file:{path}"], "mov_text"


def _format_chapters(encoding: Encoding, seconds: Fraction) -> str:
    """Return the chapters as ffmetadata. Each lasts until the next, and the last to `seconds`."""
    lines = [";FFMETADATA1"]
    ends = [*(begins for begins, _ in encoding.chapters), seconds][1:]
    for (begins, title), end in zip(encoding.chapters, ends, strict=True):
        escaped = re.sub(r"[=;#\\]", r"\\\g<0>", make_printable(title))
        if title.endswith("\\"):
            escaped += " "  # Otherwise ffmpeg would join the next line on.
        lines += ["[CHAPTER]", "TIMEBASE=1/1000", f"START={round(1000 * begins)}"]
        lines += [f"END={round(1000 * end)}", f"title={escaped}"]
    return "\n".join([*lines, ""])
