"""Defines the encoders of MP4 (H.264) and WebM (VP9) video, which pipe raw frames to ffmpeg.

A first run of ffmpeg encodes one silent play. A second run adds any sound, subtitles, chapters and
repeats, without encoding the picture again.
"""

import os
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
from lifegen.base.rendered import Pixels, RenderedFrame
from lifegen.base.writing import reserve_draft
from lifegen.encode.encoder import Encoder, Encoding
from lifegen.encode.ffmpeg import run_ffmpeg, start_ffmpeg
from lifegen.encode.muxing import make_muxing_arguments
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


class VideoEncoder(Encoder):
    """Writes a video through ffmpeg. A subclass chooses the container and the codecs."""

    CONTAINER_ARGUMENTS: ClassVar[str]
    SOUND_CODEC: ClassVar[str]

    def __init__(self, encoding: Encoding) -> None:
        super().__init__(encoding)
        self._raw_frame = self._make_raw_frame()
        self._timing = VideoTiming(encoding.fps, encoding.is_self_paced, encoding.is_loop)
        arguments = [*self._make_input_arguments(), *self._make_video_arguments()]
        if encoding.width * encoding.height <= _LARGEST_SINGLE_THREADED:
            arguments += ["-threads", 1, "-filter_threads", 1]
        self._ffmpeg = start_ffmpeg([*arguments, *_COLOUR_TAGS, *self._make_output_arguments()])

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
        return [*_BIT_EXACT, *comment, *self.CONTAINER_ARGUMENTS.split(), path]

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
        if encoding.plays > 1 or encoding.soundtrack or encoding.cues or encoding.chapters:
            self._add_tracks(encoding)
        # The fingerprint also ends the file, so that one that is cut short is seen to be stale.
        with encoding.path.open("r+b") as file:
            self._append_padding(file, encoding.fingerprint.encode())

    def _add_tracks(self, encoding: Encoding) -> None:
        """Replace the silent video with one that has its sound, subtitles, chapters and repeats."""
        with reserve_draft(encoding.path) as silent, tempfile.TemporaryDirectory() as folder:
            encoding.path.replace(silent)
            seconds = self._timing.duration
            arguments = make_muxing_arguments(
                silent, encoding, seconds, self.SOUND_CODEC, Path(folder)
            )
            run_ffmpeg([*arguments, *self._make_output_arguments()])

    def _append_padding(self, file: BinaryIO, data: bytes) -> None:
        """End the file with this data, in the container's wrapper for what players must skip."""
        raise NotImplementedError

    def close(self) -> None:
        self._ffmpeg.close()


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
