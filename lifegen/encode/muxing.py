"""Joins a video's segments, and adds its sound, subtitles, chapters, repeats and fingerprint.

ffmpeg copies the segments' streams into one container, and does not encode them again.
"""

import os
import re
from collections.abc import Sequence
from fractions import Fraction
from pathlib import Path

from lifegen.base.errors import make_printable
from lifegen.base.programs import run_ffmpeg
from lifegen.base.subtitles import WORD_JOINER, format_cues, merge_overlapping_cues, repeat_cues
from lifegen.encode.encoder import Encoding
from lifegen.encode.sound import Mixer, check_sound_codec
from lifegen.encode.timing import Clock

_SOUND_CODECS = {"mp4": "aac", "mov": "pcm_s24le", "webm": "libopus"}
# The pixels are sRGB. Tagged with BT.709's own transfer curve, Safari would show them lighter.
COLOUR_TAGS = [
    *("-colorspace", "bt709", "-color_primaries", "bt709"),
    *("-color_trc", "iec61966-2-1", "-color_range", "tv"),
]

_BIT_EXACT = ["-fflags", "+bitexact", "-flags", "+bitexact"]  # The same frames give the same file.
_LARGEST_RATE_DENOMINATOR = 1001  # as in NTSC's 30000/1001 fps
_LEAST_STEREO_KBPS = 32  # Below it, one clear channel sounds better than two muffled ones.

_MP4_TITLE_BYTES = 255
_MP4_BOX_HEADER_BYTES = 8  # a box's size and its type

# A WebM file is made of EBML elements, each of which is an ID, a size and data.
_SEGMENT_ID = bytes.fromhex("18538067")  # of the element that holds all of a WebM but its header
_VOID_ID = 0xEC  # of an element that players skip
_ONE_BYTE_SIZE_MARKER = 0x80  # The other seven bits are the size.
_SEGMENT_SEARCH_BYTES = 256  # The Segment starts within this many.


def choose_stored_rate(segment: Encoding) -> Fraction:
    """Return a segment's frame rate as a fraction that containers can hold."""
    return segment.fps.limit_denominator(_LARGEST_RATE_DENOMINATOR)


def make_output_arguments(encoding: Encoding) -> list[object]:
    """Return ffmpeg's last arguments, which choose the container and name the file."""
    path = f"file:{encoding.path}"  # Without `file:`, a colon in the path would name a protocol.
    return [*COLOUR_TAGS, *_BIT_EXACT, "-f", encoding.format.suffix, path]


def check_sound(encoding: Encoding) -> None:
    """Raise an OSError if a video has sound, and this ffmpeg could not encode it."""
    if encoding.soundtrack:
        check_sound_codec(_SOUND_CODECS[encoding.format.suffix])


def join_segments(encoding: Encoding, segments: Sequence[Encoding], plays: int) -> None:
    """Write a video from its segments, whose files are all in one temporary folder.

    A video has no count of loops, so its plays are stored one after another.
    """
    # ffmpeg runs in that folder, since its list of segments could not hold every path.
    folder = segments[0].path.parent
    seconds = sum((segment.duration for segment in segments), Fraction(0))
    (folder / "list").write_text(_format_segments(segments), "utf-8")
    chapters = _format_chapters(_list_chapters(encoding), plays, seconds)
    (folder / "chapters").write_text(chapters, "utf-8")
    # The segments have the same headers, so those need not be repeated within the stream.
    inputs: list[object] = ["-stream_loop", plays - 1, "-f", "concat", "-auto_convert", 0]
    inputs += ["-i", "list", "-f", "ffmetadata", "-i", "chapters"]
    first = 1 if encoding.soundtrack else 0  # ffmpeg numbers its inputs, and a mix comes first.
    streams: list[object] = ["-map", f"{first}:v", "-c:v", "copy", "-map_chapters", first + 1]
    if encoding.soundtrack:
        streams += ["-map", "0:a", *_make_sound_arguments(encoding)]
    if encoding.cues:
        reading, writing = _write_subtitles(encoding, plays, seconds, folder / "cues")
        inputs += reading
        streams += ["-map", f"{first + 2}:s", *writing]
    index_first = ["-movflags", "+faststart"] if encoding.format.suffix == "mp4" else []
    comment = ["-metadata", f"comment={encoding.fingerprint}"]
    arguments = [*inputs, *streams, *index_first, *comment, *make_output_arguments(encoding)]
    if encoding.soundtrack:
        Mixer(encoding.soundtrack, seconds, plays).encode(arguments, folder)
    else:
        run_ffmpeg(arguments, folder=folder)
    _append_fingerprint(encoding)


def _format_segments(segments: Sequence[Encoding]) -> str:
    """Return the list of segments for ffmpeg's concat demuxer.

    It is told how long each lasts, as a container's own figure is rounded to a millisecond. It
    counts in microseconds, and the clock keeps that rounding from adding up.
    """
    clock = Clock(1_000_000)
    lines = ["ffconcat version 1.0"]
    for segment in segments:
        microseconds = clock.advance(sum(segment.copies) / choose_stored_rate(segment))
        lines += [f"file {segment.path.name}", f"duration {microseconds}us"]
    return "\n".join([*lines, ""])


def _make_sound_arguments(encoding: Encoding) -> list[object]:
    arguments: list[object] = ["-c:a", _SOUND_CODECS[encoding.format.suffix]]
    if kbps := encoding.sound_kbps or encoding.format.sound_kbps:
        arguments += ["-b:a", f"{kbps}k"]
        if encoding.format.suffix == "mp4" and not encoding.sound_kbps:
            arguments += ["-aac_coder", "fast"]  # The slow coder is for low bitrates.
        if kbps < _LEAST_STEREO_KBPS:
            arguments += ["-ac", 1, "-rematrix_maxval", 1]
    return arguments


def _write_subtitles(
    encoding: Encoding, plays: int, seconds: Fraction, path: Path
) -> tuple[list[str], list[str]]:
    """Write the cues to a file. Return the arguments that read it, and those that store it."""
    cues = repeat_cues(encoding.cues, plays, seconds)
    if encoding.format.suffix == "webm":
        path.write_bytes(format_cues(cues, "vtt").encode())
        return ["-f", "webvtt", "-i", f"file:{path}"], ["-c:s", "copy"]
    # MP4 holds one cue at a time. ffmpeg passes its text through the ASS format, where a backslash
    # is an escape unless something invisible parts it from its neighbours.
    harmless_backslash = f"{WORD_JOINER}\\{WORD_JOINER}"
    merged = merge_overlapping_cues(cues)
    safe = [cue._replace(text=cue.text.replace("\\", harmless_backslash)) for cue in merged]
    path.write_bytes(format_cues(safe, "srt").encode())
    # The `text` decoder leaves `<b>` and braces as they are, where SRT's own would act on them.
    plain_text = ["-c:s", "text", "-keep_ass_markup", "1"]
    # Without the tag, a MOV gets QuickTime's older kind of text track, which few players show.
    return ["-f", "srt", *plain_text, "-i", f"file:{path}"], ["-c:s", "mov_text", "-tag:s", "tx3g"]


def _list_chapters(encoding: Encoding) -> Sequence[tuple[Fraction, str]]:
    """Return the start and the title of each chapter of a play, as the container allows them."""
    chapters = encoding.chapters
    if not chapters or encoding.format.suffix == "webm":
        return chapters
    first_begins, _ = chapters[0]
    if first_begins:  # MP4 would move its first chapter to the very start.
        chapters = [(Fraction(0), encoding.opening_title), *chapters]
    # ffmpeg would cut a long title inside a character.
    return [
        (begins, make_printable(title).encode()[:_MP4_TITLE_BYTES].decode(errors="ignore"))
        for begins, title in chapters
    ]


def _format_chapters(
    chapters: Sequence[tuple[Fraction, str]], plays: int, seconds: Fraction
) -> str:
    """Return the chapters of every play as ffmetadata. The last of a play lasts to its end."""
    lines = [";FFMETADATA1"]
    ends = [*(begins for begins, _ in chapters), seconds][1:]
    for play in range(plays):
        for (begins, title), end in zip(chapters, ends, strict=True):
            escaped = re.sub(r"[=;#\\]", r"\\\g<0>", make_printable(title))
            if title.endswith("\\"):
                escaped += " "  # Otherwise ffmpeg would join the next line on.
            first, last = (round(1000 * (play * seconds + time)) for time in (begins, end))
            lines += ["[CHAPTER]", "TIMEBASE=1/1000", f"START={first}", f"END={last}"]
            lines.append(f"title={escaped}")
    return "\n".join([*lines, ""])


def _append_fingerprint(encoding: Encoding) -> None:
    """End the file with its fingerprint, so that one that is cut short is seen to be stale.

    It goes in the container's wrapper for what players must skip: MP4's `free` or WebM's Void.
    """
    data = encoding.fingerprint.encode()
    with encoding.path.open("r+b") as file:
        opening = file.read(_SEGMENT_SEARCH_BYTES)
        file.seek(0, os.SEEK_END)
        if encoding.format.suffix != "webm":
            file.write((_MP4_BOX_HEADER_BYTES + len(data)).to_bytes(4, "big") + b"free" + data)
            return
        file.write(bytes([_VOID_ID, _ONE_BYTE_SIZE_MARKER | len(data)]) + data)
        # Nothing may follow the Segment, so it is lengthened. ffmpeg gives its size eight bytes,
        # of which the first only says that there are eight.
        size_offset = opening.index(_SEGMENT_ID) + len(_SEGMENT_ID)
        size = file.tell() - (size_offset + 8)
        file.seek(size_offset + 1)
        file.write(size.to_bytes(7, "big"))
