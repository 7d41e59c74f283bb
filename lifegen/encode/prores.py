"""Defines the encoder of `.mov` files, which hold ProRes video and plain PCM sound for editors."""

from collections.abc import Sequence

import numpy as np

from lifegen.base.geometry import Region
from lifegen.base.rendered import Pixels
from lifegen.encode.video import Mp4Encoder, RawFrame

# ffmpeg's numbers for ProRes profiles:
_PRORES_422 = 2
_PRORES_4444 = 4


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


class MovEncoder(Mp4Encoder):
    """Writes ProRes 422, or 4444 with alpha. QuickTime's container is built as MP4's is."""

    CONTAINER_ARGUMENTS = "-f mov"
    SOUND_CODEC = "pcm_s24le"

    def _make_raw_frame(self) -> RawFrame:
        return RgbaFrame(self.encoding.width, self.encoding.height)

    def _make_video_arguments(self) -> list[object]:
        is_opaque = self.encoding.is_opaque
        profile = _PRORES_422 if is_opaque else _PRORES_4444
        pixel_format = "yuv422p10le" if is_opaque else "yuva444p10le"
        conversion = f"scale=out_color_matrix=bt709:out_range=tv,format={pixel_format}"
        # This encoder is several times as fast as `prores_ks`. Some editors insist on the vendor.
        return ["-vf", conversion, "-c:v", "prores_aw", "-profile:v", profile, "-vendor", "apl0"]
