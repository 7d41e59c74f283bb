"""Defines the encoders of MP4 (H.264), WebM (VP9) and MOV (ProRes), which pipe frames to ffmpeg.

A first run of ffmpeg encodes one silent play. A second run adds any sound, subtitles, chapters and
repeats, without encoding the picture again.
"""

import os
import re
import tempfile
from collections.abc import Sequence
from dataclasses import replace
from fractions import Fraction
from pathlib import Path
from typing import BinaryIO, ClassVar, Protocol

import numpy as np
from numpy.typing import NDArray

from lifegen.base.errors import make_printable
from lifegen.base.geometry import Region
from lifegen.base.programs import run_ffmpeg, start_ffmpeg
from lifegen.base.rendered import Pixels, RenderedFrame
from lifegen.base.subtitles import WORD_JOINER, format_cues, merge_overlapping_cues, repeat_cues
from lifegen.base.writing import reserve_draft
from lifegen.encode.encoder import Encoder, Encoding
from lifegen.encode.sound import Mixer, check_sound_codec
from lifegen.encode.timing import VideoTiming
from lifegen.encode.yuv import YuvFrame

# The pixels are sRGB. Tagged with BT.709's own transfer curve, Safari would show them lighter.
_COLOUR_TAGS = [
    *("-colorspace", "bt709", "-color_primaries", "bt709"),
    *("-color_trc", "iec61966-2-1", "-color_range", "tv"),
]
_BIT_EXACT = ["-fflags", "+bitexact", "-flags", "+bitexact"]  # The same frames give the same file.
_LARGEST_SINGLE_THREADED = 200_000  # pixels; up to here, threads cost more work than they share out
_LARGEST_RATE_DENOMINATOR = 1001  # as in NTSC's 30000/1001 fps
_LEAST_STEREO_KBPS = 32  # Below it, one clear channel sounds better than two muffled ones.

_MP4_TITLE_BYTES = 255
_MP4_BOX_HEADER_BYTES = 8  # a box's size and its type

# A WebM file is made of EBML elements, each of which is an ID, a size and data.
_SEGMENT_ID = bytes.fromhex("18538067")  # of the element that holds all of a WebM but its header
_VOID_ID = 0xEC  # of an element that players skip
_ONE_BYTE_SIZE_MARKER = 0x80  # The other seven bits are the size.
_SEGMENT_SEARCH_BYTES = 256  # The Segment starts within this many.

# A higher quantiser (QP) or constant rate factor (CRF) gives a smaller file of lower quality.
_H264_QP = 30
_H264_CRF = 23
_VP9_CRF = 30

# ffmpeg's numbers for ProRes profiles:
_PRORES_422 = 2
_PRORES_4444 = 4

# x264 spends a third of its time looking ahead for faint detail to protect. Flat graphics have
# none, so for them a fixed quantiser gives the same quality and size.
_X264_FLAT = "bframes=5:ipratio=3:pbratio=1.6:aq-mode=0:chroma-me=0:chroma-qp-offset=-3:psy=0"
_X264_SHORT_LOOKAHEAD = "rc-lookahead=8:sync-lookahead=0"  # At 1080p, each frame takes 10 MB.
# Searching for cuts, fades and the best order of frames takes a sixth of its time, for no gain.
_X264_NO_SEARCHES = "b-adapt=0:scenecut=0:weightb=0:weightp=0"


def make_h264_arguments(is_flat_graphics: bool, crf_offset: int = 0) -> list[object]:
    """Return the arguments that choose ffmpeg's H.264 encoder and its quality."""
    if is_flat_graphics:
        quality = ["-qp", _H264_QP + crf_offset]
        parameters = f"{_X264_NO_SEARCHES}:{_X264_FLAT}"
    else:
        quality = ["-crf", _H264_CRF + crf_offset]
        parameters = f"{_X264_NO_SEARCHES}:{_X264_SHORT_LOOKAHEAD}"
    return ["-c:v", "libx264", "-preset", "veryfast", *quality, "-x264-params", parameters]


class RawFrame(Protocol):
    """Describes the buffer that holds the latest frame as ffmpeg reads it, with even sides."""

    pixel_format: str  # ffmpeg's name for it
    width: int
    height: int
    data: NDArray[np.uint8]

    def update(self, pixels: Pixels, redrawn: Sequence[Region]) -> None:
        """Bring `data` up to date with a frame that differs from the last only in `redrawn`."""


class RgbaFrame:
    """Holds the latest frame as RGBA, padded to an even size by repeating its last row and column.

    ProRes keeps more colour than `YuvFrame` has, so ffmpeg converts these pixels itself.
    """

    pixel_format = "rgba"

    def __init__(self, width: int, height: int) -> None:
        self.width = width + width % 2
        self.height = height + height % 2
        self.data = np.zeros((self.height, self.width, 4), np.uint8)

    def update(self, pixels: Pixels, redrawn: Sequence[Region]) -> None:
        for region in redrawn:
            self.data[region.slices] = pixels[region.slices]
        height, width, _ = pixels.shape
        self.data[:, width:] = self.data[:, width - 1 : width]
        self.data[height:] = self.data[height - 1 : height]


class VideoEncoder(Encoder):
    """Writes a video through ffmpeg. A subclass chooses the container and the codecs."""

    CONTAINER_ARGUMENTS: ClassVar[str]
    SOUND_CODEC: ClassVar[str]
    IS_TAGGED_LATE: ClassVar[bool] = False  # whether its colour tags need the second run

    def __init__(self, encoding: Encoding) -> None:
        super().__init__(encoding)
        if encoding.soundtrack:  # It is encoded last, and a failure then would waste every frame.
            check_sound_codec(self.SOUND_CODEC)
        self._raw_frame = self._make_raw_frame()
        self._timing = VideoTiming(encoding.fps, encoding.is_self_paced, encoding.is_loop)
        arguments = [*self._make_input_arguments(), *self._make_video_arguments()]
        if encoding.width * encoding.height <= _LARGEST_SINGLE_THREADED:
            arguments += ["-threads", 1, "-filter_threads", 1]
        self._ffmpeg = start_ffmpeg([*arguments, *self._make_output_arguments()])

    def _make_raw_frame(self) -> RawFrame:
        encoding = self.encoding
        hidden_colour = None if encoding.is_opaque else encoding.foreground
        return YuvFrame(encoding.width, encoding.height, hidden_colour, encoding.frames)

    def _make_input_arguments(self) -> list[object]:
        """Return the arguments that describe the raw frames on ffmpeg's standard input."""
        pixel_format = self._raw_frame.pixel_format
        size = f"{self._raw_frame.width}x{self._raw_frame.height}"
        rate = self._timing.rate.limit_denominator(_LARGEST_RATE_DENOMINATOR)
        raw_video = ["-f", "rawvideo", "-pix_fmt", pixel_format, "-s", size, "-r", rate]
        colour_tags = _COLOUR_TAGS if pixel_format.startswith("yuv") else []
        return [*raw_video, *colour_tags, "-i", "-"]

    def _make_video_arguments(self) -> list[object]:
        """Return the arguments that choose the video codec and its quality."""
        raise NotImplementedError

    def _make_output_arguments(self) -> list[object]:
        comment = ["-metadata", f"comment={self.encoding.fingerprint}"]
        # Without `file:`, a colon in the path would name a protocol.
        path = f"file:{self.encoding.path}"
        return [*_COLOUR_TAGS, *_BIT_EXACT, *comment, *self.CONTAINER_ARGUMENTS.split(), path]

    def add(self, frame: RenderedFrame) -> None:
        if frame.redrawn:
            self._raw_frame.update(frame.pixels, frame.redrawn)
        self._send_frame(copies=self._timing.count_copies(frame.duration))

    def _send_frame(self, copies: int) -> None:
        for _ in range(copies):
            self._ffmpeg.write(self._raw_frame.data)

    def finish(self) -> None:
        self._send_frame(copies=self._timing.extra_copies)
        self._ffmpeg.finish()
        # A video cannot play for ever, so an endless loop is repeated only until it is long enough.
        encoding = replace(self.encoding, plays=self.encoding.plays or self._timing.least_plays)
        has_tracks = encoding.soundtrack or encoding.cues or encoding.chapters
        if has_tracks or encoding.plays > 1 or self.IS_TAGGED_LATE:
            self._add_tracks(encoding)
        # The fingerprint also ends the file, so that one that is cut short is seen to be stale.
        with encoding.path.open("r+b") as file:
            self._append_padding(file, encoding.fingerprint.encode())

    def _add_tracks(self, encoding: Encoding) -> None:
        """Replace the silent video with one that has its sound, subtitles, chapters and repeats.

        A video has no count of loops, so its plays are stored one after another.
        """
        seconds = self._timing.duration
        plays = max(1, encoding.plays)
        first = 1 if encoding.soundtrack else 0  # ffmpeg numbers its inputs, and a mix comes first.
        with reserve_draft(encoding.path) as silent, tempfile.TemporaryDirectory() as folder:
            encoding.path.replace(silent)
            chapters = Path(folder, "chapters")
            chapters.write_text(_format_chapters(encoding, plays, seconds), "utf-8")
            inputs: list[object] = ["-stream_loop", plays - 1, "-i", f"file:{silent}"]
            inputs += ["-f", "ffmetadata", "-i", f"file:{chapters}"]
            streams: list[object] = ["-map", f"{first}:v", "-c:v", "copy"]
            streams += ["-map_metadata", first, "-map_chapters", first + 1]
            if encoding.soundtrack:
                streams += ["-map", "0:a", *self._make_sound_arguments()]
            if encoding.cues:
                reading, writing = _write_subtitles(encoding, plays, seconds, Path(folder, "cues"))
                inputs += reading
                streams += ["-map", f"{first + 2}:s", *writing]
            arguments = [*inputs, *streams, *self._make_output_arguments()]
            if encoding.soundtrack:
                Mixer(encoding.soundtrack, seconds, plays).encode(arguments)
            else:
                run_ffmpeg(arguments)

    def _make_sound_arguments(self) -> list[object]:
        kbps = self.encoding.sound_kbps or self.encoding.format.sound_kbps
        if not kbps:
            return ["-c:a", self.SOUND_CODEC]
        mono = ["-ac", 1, "-rematrix_maxval", 1] if kbps < _LEAST_STEREO_KBPS else []
        return ["-c:a", self.SOUND_CODEC, "-b:a", f"{kbps}k", *mono]

    def _append_padding(self, file: BinaryIO, data: bytes) -> None:
        """End the file with this data, in the container's wrapper for what players must skip."""
        raise NotImplementedError

    def close(self) -> None:
        self._ffmpeg.close()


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


def _format_chapters(encoding: Encoding, plays: int, seconds: Fraction) -> str:
    """Return the chapters of every play as ffmetadata. The last of a play lasts to its end."""
    lines = [";FFMETADATA1"]
    ends = [*(begins for begins, _ in encoding.chapters), seconds][1:]
    for play in range(plays):
        for (begins, title), end in zip(encoding.chapters, ends, strict=True):
            escaped = re.sub(r"[=;#\\]", r"\\\g<0>", make_printable(title))
            if title.endswith("\\"):
                escaped += " "  # Otherwise ffmpeg would join the next line on.
            first, last = (round(1000 * (play * seconds + time)) for time in (begins, end))
            lines += ["[CHAPTER]", "TIMEBASE=1/1000", f"START={first}", f"END={last}"]
            lines.append(f"title={escaped}")
    return "\n".join([*lines, ""])


def _shorten_title(title: str) -> str:
    """Cut a chapter's title to MP4's limit between characters. ffmpeg would cut inside one."""
    return make_printable(title).encode()[:_MP4_TITLE_BYTES].decode(errors="ignore")


class Mp4Encoder(VideoEncoder):
    """Writes an MP4 with H.264 video and AAC sound."""

    CONTAINER_ARGUMENTS = "-movflags +faststart -f mp4"
    SOUND_CODEC = "aac"

    def __init__(self, encoding: Encoding) -> None:
        chapters = encoding.chapters
        first_begins = chapters[0][0] if chapters else 0
        if first_begins:  # MP4 would move its first chapter to the very start.
            chapters = [(Fraction(0), encoding.opening_title), *chapters]
        chapters = [(begins, _shorten_title(title)) for begins, title in chapters]
        super().__init__(replace(encoding, chapters=chapters))

    def _make_video_arguments(self) -> list[object]:
        encoding = self.encoding
        # In a small picture, the quicker settings cost a twentieth more bytes at the same quality.
        is_small = encoding.width * encoding.height <= _LARGEST_SINGLE_THREADED
        return make_h264_arguments(encoding.is_flat_graphics or is_small, encoding.crf_offset)

    def _append_padding(self, file: BinaryIO, data: bytes) -> None:
        """Add a `free` box."""
        box_size = _MP4_BOX_HEADER_BYTES + len(data)
        file.seek(0, os.SEEK_END)
        file.write(box_size.to_bytes(4, "big") + b"free" + data)


class MovEncoder(Mp4Encoder):
    """Writes ProRes 422, or 4444 with alpha, and PCM sound. Its container is built as MP4's is."""

    CONTAINER_ARGUMENTS = "-f mov"
    SOUND_CODEC = "pcm_s24le"
    IS_TAGGED_LATE = True

    def _make_raw_frame(self) -> RawFrame:
        return RgbaFrame(self.encoding.width, self.encoding.height)

    def _make_video_arguments(self) -> list[object]:
        is_opaque = self.encoding.is_opaque
        profile = _PRORES_422 if is_opaque else _PRORES_4444
        pixel_format = "yuv422p10le" if is_opaque else "yuva444p10le"
        conversion = f"scale=out_color_matrix=bt709:out_range=tv,format={pixel_format}"
        # Given sRGB's transfer curve, the encoder would write a code that ffmpeg cannot decode. So
        # the frames leave the curve unspecified, and the second run names it in the container.
        tags = "setparams=colorspace=bt709:color_primaries=bt709:color_trc=unknown"
        # This encoder is several times as fast as `prores_ks`. Some editors insist on the vendor.
        codec = ["-c:v", "prores_aw", "-profile:v", profile, "-vendor", "apl0"]
        return ["-vf", f"{conversion},{tags}", *codec]


class WebmEncoder(VideoEncoder):
    """Writes a WebM with VP9 video, which may be transparent, and Opus sound."""

    CONTAINER_ARGUMENTS = "-f webm"
    SOUND_CODEC = "libopus"

    def _make_video_arguments(self) -> list[object]:
        speed = "-deadline realtime -cpu-used 6 -row-mt 1 -tune-content screen"
        quality = ["-b:v", 0, "-crf", _VP9_CRF + self.encoding.crf_offset]
        return ["-c:v", "libvpx-vp9", *quality, *speed.split()]

    def _append_padding(self, file: BinaryIO, data: bytes) -> None:
        """Add a Void element, and lengthen the Segment to hold it, as nothing may follow that."""
        size_offset = file.read(_SEGMENT_SEARCH_BYTES).index(_SEGMENT_ID) + len(_SEGMENT_ID)
        file.seek(0, os.SEEK_END)
        file.write(bytes([_VOID_ID, _ONE_BYTE_SIZE_MARKER | len(data)]) + data)
        # ffmpeg gives the size eight bytes, of which the first only says that there are eight.
        size = file.tell() - (size_offset + 8)
        file.seek(size_offset + 1)
        file.write(size.to_bytes(7, "big"))
