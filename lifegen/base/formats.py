"""Lists the output formats, and what the rest of lifegen needs to know about each.

To add a format, write an `Encoder` in a new module of `encode/`, and give it an entry in `_ALL`.
"""

from dataclasses import dataclass
from enum import Enum, auto


class Medium(Enum):
    """Says what kind of file a format makes. A notebook prefers the kinds in this order."""

    ANIMATION = auto()  # an image that moves, in which each frame has its own delay
    VIDEO = auto()  # frames at a fixed rate, with sound and chapters
    IMAGE = auto()  # one frame, as pixels
    VECTOR = auto()  # one frame, as shapes
    SUBTITLES = auto()  # timed words, and no picture
    TABLE = auto()  # numbers, and no picture


@dataclass(frozen=True)
class OutputFormat:
    """Describes one kind of file that lifegen writes."""

    suffix: str
    medium: Medium
    media_type: str
    encoder: str  # its module and class in `encode/`, which are imported only when they are wanted
    # What a whole file ends with, so that one that was cut short is noticed. None stands for the
    # file's own fingerprint, the hash of its config that `pipeline/fingerprint.py` makes. A text
    # format has neither, and is compared whole.
    last_bytes: bytes | None = None
    has_alpha: bool = True
    fastest_fps: int | None = None  # Browsers play a frame of 10 ms or less as if it were 100 ms.
    sound_kbps: int | None = None  # the usual bitrate of its sound, if that is compressed
    is_for_editing: bool = False  # If so, its quality is fixed, and browsers cannot play it.

    @property
    def is_video(self) -> bool:
        return self.medium is Medium.VIDEO

    @property
    def is_vector(self) -> bool:
        return self.medium is Medium.VECTOR

    @property
    def is_subtitles(self) -> bool:
        return self.medium is Medium.SUBTITLES

    @property
    def is_text(self) -> bool:
        """Whether it has no picture, and so no place for a fingerprint either."""
        return self.medium in (Medium.SUBTITLES, Medium.TABLE)

    @property
    def is_for_browsers(self) -> bool:
        """Whether a web page can show it, in an <img> or a <video> element."""
        return self.media_type.startswith(("image", "video")) and not self.is_for_editing

    @property
    def is_still(self) -> bool:
        return self.medium in (Medium.IMAGE, Medium.VECTOR)


_GIF_END = b"\0;"  # a block terminator, and the trailer
_PNG_END = b"IEND\xaeB`\x82"  # the last chunk's type and its CRC
_XMP_END = b"</x:xmpmeta>"  # The last chunk of a WebP is its XMP metadata.
_ALL = [
    OutputFormat(
        "mp4", Medium.VIDEO, "video/mp4", "video.VideoEncoder", has_alpha=False, sound_kbps=192
    ),
    OutputFormat(
        "gif", Medium.ANIMATION, "image/gif", "gif.GifEncoder", last_bytes=_GIF_END, fastest_fps=50
    ),
    OutputFormat("webm", Medium.VIDEO, "video/webm", "video.VideoEncoder", sound_kbps=128),
    OutputFormat(
        "webp",
        Medium.ANIMATION,
        "image/webp",
        "webp.WebpEncoder",
        last_bytes=_XMP_END,
        fastest_fps=90,
    ),
    OutputFormat(
        "apng",
        Medium.ANIMATION,
        "image/apng",
        "png.ApngEncoder",
        last_bytes=_PNG_END,
        fastest_fps=90,
    ),
    OutputFormat("png", Medium.IMAGE, "image/png", "png.PngEncoder", last_bytes=_PNG_END),
    OutputFormat(
        "svg", Medium.VECTOR, "image/svg+xml", "documents.VectorEncoder", last_bytes=b"</svg>"
    ),
    OutputFormat(
        "pdf", Medium.VECTOR, "application/pdf", "documents.VectorEncoder", last_bytes=b"%%EOF"
    ),
    OutputFormat("mov", Medium.VIDEO, "video/quicktime", "video.VideoEncoder", is_for_editing=True),
    OutputFormat("srt", Medium.SUBTITLES, "application/x-subrip", "documents.SubtitleEncoder"),
    OutputFormat("vtt", Medium.SUBTITLES, "text/vtt", "documents.SubtitleEncoder"),
    OutputFormat("csv", Medium.TABLE, "text/csv", "documents.CsvEncoder"),
]
FORMATS = {format.suffix: format for format in _ALL}
