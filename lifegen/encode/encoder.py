"""Defines what the file writers share: `Encoder`, its settings, and two ways to compare pixels.

A fingerprint is a hash of the config. Each file stores one, to show whether it is up to date.
"""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass, field
from fractions import Fraction
from importlib import import_module
from pathlib import Path
from typing import TYPE_CHECKING

import numpy as np
from numpy.typing import NDArray

from lifegen.base.formats import OutputFormat
from lifegen.base.rendered import RGBA, Pixels, RenderedFrame

if TYPE_CHECKING:  # The process that codes GIF frames would take half a second to import them.
    from lifegen.base.subtitles import Cue
    from lifegen.plan.model import Soundtrack


@dataclass(frozen=True)
class Encoding:
    """Holds all that an encoder needs to know about its file before the first frame."""

    path: Path = field(compare=False)
    format: OutputFormat
    width: int
    height: int
    frames: int
    fps: Fraction
    duration: Fraction  # the seconds of one play
    plays: int  # 0 is for ever
    is_opaque: bool
    is_flat_graphics: bool  # nothing faint or fine moves
    fingerprint: str
    foreground: RGBA  # the main colour of what is drawn
    chapters: Sequence[tuple[Fraction, str]] = ()  # when each begins, and its title
    opening_title: str = ""  # for what comes before the first chapter
    soundtrack: "Soundtrack | None" = None
    cues: Sequence["Cue"] = ()  # the subtitles of one play, unless they are drawn into the picture
    population_rows: Iterable[Sequence[float | str]] = ()  # They are counted only as they are read.
    dpi: Fraction | None = None  # if the picture has a size on paper
    is_sequence: bool = False  # whether each frame is a file of its own
    copies: Sequence[int] = ()  # how many times a segment of a video stores each of its frames
    gradient_steps: int | None = None  # the most shades to keep in a gradient, to save space
    crf_offset: int = 0  # added to a video's constant rate factor (CRF), to save space
    sound_kbps: int | None = None  # a bitrate below the format's usual one, to save space


class Encoder:
    """Writes one file. Call `add` for each frame and then `finish`, and in any case `close`."""

    def __init__(self, encoding: Encoding) -> None:
        self.encoding = encoding

    def add(self, frame: RenderedFrame) -> None:
        """Append a frame. Its pixels are valid only during the call, so copy any that are kept."""
        raise NotImplementedError

    def finish(self) -> None:
        """Complete the file."""

    def close(self) -> None:
        """Release files, threads and processes, whether or not the file was finished."""


def start_encoder(encoding: Encoding) -> Encoder:
    """Return a new encoder for a format. Its module is imported only now, for a quick start."""
    path = "png.SequenceEncoder" if encoding.is_sequence else encoding.format.encoder
    module_name, class_name = path.split(".")
    module = import_module(f"lifegen.encode.{module_name}")
    encoder_class: type[Encoder] = getattr(module, class_name)
    return encoder_class(encoding)


def pack_pixels(pixels: Pixels) -> NDArray[np.uint32]:
    """Return a view of RGBA pixels in which each is one number, 0xAABBGGRR."""
    return pixels.view("<u4")[..., 0]


def find_true_indices(mask: NDArray[np.bool_]) -> NDArray[np.intp]:
    """Return `np.flatnonzero(mask)`, three times as fast for a flat mask that is mostly false.

    It reads the mask as words of eight entries, and looks inside only those that are not zero.
    """
    if len(mask) % 8:
        return np.flatnonzero(mask)
    words = mask.view(np.uint64)
    nonzero_words = np.flatnonzero(words != 0)
    found = np.flatnonzero(words.take(nonzero_words).view(bool))
    # `found >> 3` says which of the nonzero words holds an entry, and `found & 7` where in it.
    return (nonzero_words.take(found >> 3) << 3) | (found & 7)
