"""Defines `RenderedFrame`, which is one drawn frame, ready to be encoded."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass
from fractions import Fraction
from pathlib import Path
from typing import NamedTuple, Protocol, TypeAlias

import numpy as np
from numpy.typing import NDArray

from lifegen.base.geometry import Region

Pixels: TypeAlias = NDArray[np.uint8]  # RGBA, top row first
RGBA: TypeAlias = tuple[float, float, float, float]  # each from 0 to 1


class Gradient(NamedTuple):
    """Describes a colour drawn over a background, with the shades that its edges may take."""

    background: RGBA
    colour: RGBA
    steps: int  # how many of the shades a palette should keep


class VectorWriter(Protocol):
    """Describes the function with which a frame writes itself as shapes instead of pixels."""

    def __call__(self, path: Path, suffix: str, fingerprint: str, /) -> None:
        """Write a frame as SVG or PDF, with its fingerprint in the metadata."""


@dataclass(frozen=True)
class RenderedFrame:
    """Holds one drawn frame. It is valid until its renderer is asked for another."""

    number: int
    duration: Fraction  # in seconds
    pixels: Pixels
    gradients: Sequence[Gradient] | None  # every colour that may appear; None in a cross-fade
    redrawn: Sequence[Region]  # Elsewhere it is the same as the frame that was rendered before.
    # This says whether any live cell is in view. That takes a search, so it is done on request.
    shows_cells: Callable[[], bool]
    write_vectors: VectorWriter
