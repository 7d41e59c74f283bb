"""Encodes a segment of an MP4 (H.264), a WebM (VP9) or a MOV (ProRes), by piping it to ffmpeg.

A segment is a silent stretch of the picture. `muxing.py` joins them, and adds everything else.
"""

from collections.abc import Sequence

import numpy as np

from lifegen.base.geometry import Region
from lifegen.base.programs import start_ffmpeg
from lifegen.base.rendered import Pixels, RenderedFrame
from lifegen.encode.encoder import Encoder, Encoding
from lifegen.encode.muxing import COLOUR_TAGS, choose_stored_rate, make_output_arguments
from lifegen.encode.yuv import YuvFrame

_LARGEST_SINGLE_THREADED = 200_000  # pixels; up to here, threads cost more work than they share out
_THREADS = 3  # The bytes depend on this, so it does not follow the machine's cores.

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
# Cells are plain shapes. A finer search for their motion takes a third of x264's time, and saves
# only a fiftieth of the bytes.
_X264_ROUGH_MOTION = "subme=1:chroma-me=0"
_X264_FAINT_DETAIL = "aq-strength=1.2"  # Grid lines and trails get a little more of the bits.
# Searching for cuts, fades and the best order of frames takes a sixth of its time, for no gain.
_X264_NO_SEARCHES = "b-adapt=0:scenecut=0:weightb=0:weightp=0"


class VideoEncoder(Encoder):
    """Writes a segment. Its frame rate is fixed, so a frame that lasts longer is sent again."""

    def __init__(self, encoding: Encoding) -> None:
        super().__init__(encoding)
        self._frames_added = 0
        self._frame = frame = _make_raw_frame(encoding)
        source = ["-f", "rawvideo", "-pix_fmt", frame.pixel_format]
        source += ["-s", f"{frame.width}x{frame.height}", "-r", str(choose_stored_rate(encoding))]
        if isinstance(frame, YuvFrame):
            source += COLOUR_TAGS
        codec = _make_codec_arguments(encoding)
        self._ffmpeg = start_ffmpeg([*source, "-i", "-", *codec, *make_output_arguments(encoding)])

    def add(self, frame: RenderedFrame) -> None:
        whole = [Region(0, self.encoding.height, 0, self.encoding.width)]
        if redrawn := frame.redrawn if self._frames_added else whole:
            self._frame.update(frame.pixels, redrawn)
        for _ in range(self.encoding.copies[self._frames_added]):
            self._ffmpeg.write(self._frame.data)
        self._frames_added += 1

    def finish(self) -> None:
        self._ffmpeg.finish()

    def close(self) -> None:
        self._ffmpeg.close()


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


def _make_raw_frame(encoding: Encoding) -> RgbaFrame | YuvFrame:
    """Return the buffer that holds the latest frame as ffmpeg reads it."""
    if encoding.format.suffix == "mov":
        return RgbaFrame(encoding.width, encoding.height)
    hidden_colour = None if encoding.is_opaque else encoding.foreground
    return YuvFrame(encoding.width, encoding.height, hidden_colour, encoding.frames)


def _make_codec_arguments(encoding: Encoding) -> list[object]:
    """Return the arguments that choose the format's video codec and its quality."""
    is_small = encoding.width * encoding.height <= _LARGEST_SINGLE_THREADED
    if encoding.format.suffix == "mp4":
        # In a small picture, the quicker settings cost a twentieth more bytes at the same quality.
        codec = make_h264_arguments(encoding.is_flat_graphics or is_small, encoding.crf_offset)
    elif encoding.format.suffix == "webm":
        codec = _make_vp9_arguments(encoding.crf_offset)
    else:
        codec = _make_prores_arguments(encoding.is_opaque)
    threads = 1 if is_small else _THREADS
    return [*codec, "-threads", threads, "-filter_threads", threads]


def make_h264_arguments(is_flat_graphics: bool, crf_offset: int = 0) -> list[object]:
    """Return the arguments that choose ffmpeg's H.264 encoder and its quality."""
    if is_flat_graphics:
        quality = ["-qp", _H264_QP + crf_offset]
        parameters = f"{_X264_NO_SEARCHES}:{_X264_FLAT}"
    else:
        quality = ["-crf", _H264_CRF + crf_offset]
        tuning = _X264_SHORT_LOOKAHEAD, _X264_ROUGH_MOTION, _X264_FAINT_DETAIL
        parameters = ":".join([_X264_NO_SEARCHES, *tuning])
    parameters += ":stitchable=1"  # Every segment gets the same headers, whatever it shows.
    return ["-c:v", "libx264", "-preset", "veryfast", *quality, "-x264-params", parameters]


def _make_vp9_arguments(crf_offset: int) -> list[object]:
    speed = "-deadline realtime -cpu-used 6 -row-mt 1 -tune-content screen"
    return ["-c:v", "libvpx-vp9", "-b:v", 0, "-crf", _VP9_CRF + crf_offset, *speed.split()]


def _make_prores_arguments(is_opaque: bool) -> list[object]:
    profile = _PRORES_422 if is_opaque else _PRORES_4444
    pixel_format = "yuv422p10le" if is_opaque else "yuva444p10le"
    conversion = f"scale=out_color_matrix=bt709:out_range=tv,format={pixel_format}"
    # Given sRGB's transfer curve, the encoder would write a code that ffmpeg cannot decode. So the
    # frames leave the curve unspecified, and only the container names it.
    tags = "setparams=colorspace=bt709:color_primaries=bt709:color_trc=unknown"
    # This encoder is several times as fast as `prores_ks`. Some editors insist on the vendor.
    codec = ["-c:v", "prores_aw", "-profile:v", profile, "-vendor", "apl0"]
    return ["-vf", f"{conversion},{tags}", *codec]
