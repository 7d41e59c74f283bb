"""Defines the encoder of `.srt` and `.vtt` files, which hold a film's subtitles and no picture."""

from lifegen.base.subtitles import format_plays
from lifegen.encode.encoder import Encoder


class SubtitleEncoder(Encoder):
    """Writes the cues of every play, so that they match a video of the same config."""

    def finish(self) -> None:
        encoding = self.encoding
        suffix = encoding.format.suffix
        text = format_plays(encoding.cues, encoding.plays, encoding.duration, suffix)
        encoding.path.write_bytes(text.encode())
