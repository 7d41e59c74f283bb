"""What every encoder is told, and what it does."""

from collections.abc import Sequence
from dataclasses import dataclass
from fractions import Fraction
from importlib import import_module
from pathlib import Path
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from lifegen.base.formats import OutputFormat
from lifegen.base.rendered import RGBA, Pixels, RenderedFrame


class Soundtrack(NamedTuple):
    data: bytes
    suffix: str
    start: Fraction  # seconds into it


@dataclass(frozen=True)
class Encoding:
    path: Path
    format: OutputFormat
    width: int
    height: int
    frames: int
    fps: Fraction
    plays: int  # 0 is for ever
    is_opaque: bool
    is_flat_graphics: bool  # nothing faint or fine moves
    stamp: str
    ink: RGBA  # the main colour of what is drawn
    chapters: Sequence[tuple[Fraction, str]] = ()  # when each begins, and its title
    opening: str = ""  # a title for what comes before the first chapter
    sound: Soundtrack | None = None
    dpi: Fraction | None = None  # if the picture has a size on paper
    is_sequence: bool = False  # whether each frame is a file of its own
    is_loop: bool = False
    is_self_paced: bool = False  # If so, a video may be made as long and as fast as sites demand.
    shades: int | None = None  # the most steps to keep in a ramp, to save space
    crf_offset: int = 0  # added to a video's rate factor, to save space
    sound_kbps: int | None = None  # a bitrate below the format's usual one, to save space


class Encoder:
    def __init__(self, encoding: Encoding) -> None:
        self.encoding = encoding

    def add(self, frame: RenderedFrame) -> None:
        raise NotImplementedError

    def finish(self) -> None:
        """Complete the file."""

    def close(self) -> None:
        """Let go of files, threads and processes, whether finished or not."""


def start_encoder(encoding: Encoding) -> Encoder:
    """Return a new encoder for a format. Its module is imported only now, to keep start-up quick."""
    path = "png.SequenceEncoder" if encoding.is_sequence else encoding.format.encoder
    module, name = path.split(".")
    encoder: Encoder = getattr(import_module(f"lifegen.encode.{module}"), name)(encoding)
    return encoder


class Clock:
    """Turns durations into whole ticks so that rounding never adds up."""

    def __init__(self, ticks_per_second: Fraction | int, lag: Fraction = Fraction(0)) -> None:
        self._rate = ticks_per_second
        self._lag = lag
        self._elapsed = Fraction(1, 2)
        self._told = 0

    @staticmethod
    def for_browsers(ticks_per_second: int, encoding: Encoding) -> "Clock":
        """A clock that lengthens each frame to the least that browsers honour."""
        fps = min(encoding.fps, encoding.format.fastest_fps or encoding.fps)
        return Clock(ticks_per_second, lag=1 / Fraction(fps) - 1 / encoding.fps)

    def ticks(self, seconds: Fraction) -> int:
        """The length of the next frame."""
        self._elapsed += (seconds + self._lag) * self._rate
        due = int(self._elapsed) - self._told
        self._told = int(self._elapsed)
        return due


def packed(pixels: Pixels) -> NDArray[np.uint32]:
    """Each pixel as one number, with alpha in the top byte."""
    return pixels.view("<u4")[..., 0]


def places_in(mask: NDArray[np.bool_]) -> NDArray[np.intp]:
    """`np.flatnonzero`, three times as fast for a flat mask that is mostly false."""
    if len(mask) % 8:
        return np.flatnonzero(mask)
    words = np.flatnonzero(mask.view(np.uint64) != 0)
    within = np.flatnonzero(mask.view(np.uint64).take(words).view(bool))
    return words.take(within >> 3) << 3 | within & 7


def split_delay(ticks: int, longest: int) -> list[int]:
    """A delay too long for its field, as nearly equal ones for repeats of the frame."""
    repeats = -(-ticks // longest) or 1
    return [(ticks + repeat) // repeats for repeat in range(repeats)]
