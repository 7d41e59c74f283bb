"""MP4 (H.264) and WebM (VP9), through imageio-ffmpeg's ffmpeg."""

import os
import tempfile
from contextlib import closing
from dataclasses import replace
from fractions import Fraction
from pathlib import Path
from typing import BinaryIO, ClassVar

from lifegen.base.errors import printable
from lifegen.base.files import draft_of
from lifegen.base.rendered import RenderedFrame
from lifegen.encode.encoder import Encoder, Encoding
from lifegen.encode.ffmpeg import start_ffmpeg
from lifegen.encode.timing import VideoTiming
from lifegen.encode.tracks import joining
from lifegen.encode.yuv import Planes

# The pixels are sRGB. Tagged with BT.709's own transfer curve, Safari would show them lighter.
_COLOURS = [
    *("-colorspace", "bt709", "-color_primaries", "bt709"),
    *("-color_trc", "iec61966-2-1", "-color_range", "tv"),
]
_SMALL = 200_000  # pixels, for which threads cost more work than they share out
_REPEATABLE = ["-fflags", "+bitexact", "-flags", "+bitexact"]
_LEAST_STEREO_KBPS = 32  # Below it, one clear channel sounds better than two muffled ones.
_MP4_TITLE_BYTES = 255
_SEGMENT_ID = bytes.fromhex("18538067")  # of the element that holds all of a WebM but its header


# x264 spends a third of its time looking ahead for faint detail to protect. With none to find, a
# fixed quantiser gives the same quality and size.
_FOR_BOLD_MARKS = "bframes=5:ipratio=3:pbratio=1.6:aq-mode=0:chroma-me=0:chroma-qp-offset=-3:psy=0"
_FEW_FRAMES_HELD = "rc-lookahead=8:sync-lookahead=0"  # At 1080p, each takes 10 MB.
# Searching for cuts, fades and the best order of frames takes a sixth of its time, for no gain.
_NO_SEARCHES = "b-adapt=0:scenecut=0:weightb=0:weightp=0"


def h264(is_flat_graphics: bool, crf_offset: int = 0) -> list[object]:
    bold = ["-qp", 30 + crf_offset, "-x264-params", f"{_NO_SEARCHES}:{_FOR_BOLD_MARKS}"]
    fine = ["-crf", 23 + crf_offset, "-x264-params", f"{_NO_SEARCHES}:{_FEW_FRAMES_HELD}"]
    quality = bold if is_flat_graphics else fine
    return ["-c:v", "libx264", "-preset", "veryfast", *quality]


class VideoEncoder(Encoder):
    CONTAINER: ClassVar[str]
    SOUND_CODEC: ClassVar[str]

    def __init__(self, encoding: Encoding) -> None:
        super().__init__(encoding)
        hidden = None if encoding.is_opaque else encoding.ink
        self._planes = Planes(encoding.width, encoding.height, hidden, encoding.frames)
        self._timing = VideoTiming(encoding.fps, encoding.is_self_paced, encoding.is_loop)
        threads = (
            ["-threads", 1, "-filter_threads", 1]
            if encoding.width * encoding.height <= _SMALL
            else []
        )
        self._ffmpeg = start_ffmpeg(
            [*self._raw_input(), *self._codec(), *threads, *_COLOURS, *self._file(encoding.path)]
        )

    def _raw_input(self) -> list[object]:
        layout = "yuv420p" if self.encoding.is_opaque else "yuva420p"
        size = f"{self._planes.width}x{self._planes.height}"
        rate = self._timing.rate.limit_denominator(1001)
        return ["-f", "rawvideo", "-pix_fmt", layout, "-s", size, "-r", rate, *_COLOURS, "-i", "-"]

    def _codec(self) -> list[object]:
        raise NotImplementedError

    def _sound_codec(self) -> list[str]:
        kbps = self.encoding.sound_kbps or self.encoding.format.sound_kbps
        assert kbps
        channels = ["-ac", "1"] if kbps < _LEAST_STEREO_KBPS else []
        return ["-c:a", self.SOUND_CODEC, "-b:a", f"{kbps}k", *channels]

    def _file(self, path: Path) -> list[object]:
        stamp = ["-metadata", f"comment={self.encoding.stamp}"]
        # Without `file:`, a colon in the path would name a protocol.
        return [*_REPEATABLE, *stamp, *self.CONTAINER.split(), f"file:{path}"]

    def add(self, frame: RenderedFrame) -> None:
        if frame.redrawn:
            self._planes.update(frame.pixels, frame.redrawn)
        self._write(self._timing.count_copies(frame.duration))

    def _write(self, times: int) -> None:
        for _ in range(times):
            self._ffmpeg.write(self._planes.data)

    def finish(self) -> None:
        self._write(self._timing.extra_copies)
        self._ffmpeg.finish()
        encoding = replace(self.encoding, plays=self.encoding.plays or self._timing.least_plays)
        if encoding.plays > 1 or encoding.sound or encoding.chapters:
            with draft_of(encoding.path) as silent, tempfile.TemporaryDirectory() as folder:
                encoding.path.replace(silent)
                seconds = self._timing.duration
                arguments = joining(silent, encoding, seconds, self._sound_codec(), Path(folder))
                with closing(start_ffmpeg([*arguments, *self._file(encoding.path)])) as joiner:
                    joiner.finish()
        with self.encoding.path.open("r+b") as file:  # so that a file that is cut short is stale
            self._append_padding(file, self.encoding.stamp.encode())

    def _append_padding(self, file: BinaryIO, data: bytes) -> None:
        """End the file with this data, in the container's wrapper for what players must skip."""
        raise NotImplementedError

    def close(self) -> None:
        self._ffmpeg.close()


def _shorten_title(title: str) -> str:
    """Cut a chapter's title to MP4's limit between characters. ffmpeg would cut inside one."""
    return printable(title).encode()[:_MP4_TITLE_BYTES].decode(errors="ignore")


class Mp4Encoder(VideoEncoder):
    CONTAINER = "-movflags +faststart -f mp4"
    SOUND_CODEC = "aac"

    def __init__(self, encoding: Encoding) -> None:
        chapters = encoding.chapters
        if chapters and chapters[0][0]:  # MP4 would move its first chapter to the very start.
            chapters = [(Fraction(0), encoding.opening), *chapters]
        chapters = [(begins, _shorten_title(title)) for begins, title in chapters]
        super().__init__(replace(encoding, chapters=chapters))

    def _codec(self) -> list[object]:
        return h264(self.encoding.is_flat_graphics, self.encoding.crf_offset)

    def _append_padding(self, file: BinaryIO, data: bytes) -> None:
        file.seek(0, os.SEEK_END)
        file.write((8 + len(data)).to_bytes(4, "big") + b"free" + data)


class WebmEncoder(VideoEncoder):
    CONTAINER = "-f webm"
    SOUND_CODEC = "libopus"

    def _codec(self) -> list[object]:
        speed = "-deadline realtime -cpu-used 6 -row-mt 1 -tune-content screen"
        quality = ["-b:v", 0, "-crf", 30 + self.encoding.crf_offset]
        return ["-c:v", "libvpx-vp9", *quality, *speed.split()]

    def _append_padding(self, file: BinaryIO, data: bytes) -> None:
        """Add a Void element, and lengthen the Segment to hold it, as nothing may follow that."""
        size_at = file.read(256).index(_SEGMENT_ID) + len(_SEGMENT_ID)
        file.seek(0, os.SEEK_END)
        file.write(bytes([0xEC, 0x80 | len(data)]) + data)
        # ffmpeg gives the size eight bytes, of which the first only says that there are eight.
        size = file.tell() - (size_at + 8)
        file.seek(size_at + 1)
        file.write(size.to_bytes(7, "big"))
