"""Defines the encoder of `.srt` and `.vtt` files, which hold a film's subtitles and no picture."""

from lifegen.base.subtitles import format_cues, repeat_cues
from lifegen.encode.encoder import Encoder


class SubtitleEncoder(Encoder):
    """Writes the cues of every play, so that they match a video of the same config."""

    def finish(self) -> None:
        encoding = self.encoding
        cues = repeat_cues(encoding.cues, max(1, encoding.plays), encoding.duration)
        encoding.path.write_bytes(format_cues(cues, encoding.format.suffix).encode())
