"""Defines how a plan holds its annotations, which are its labels, titles and captions.

A `PlannedLabel` or a `PlannedText` is for a whole scene. `Annotations` says which of them one frame
shows, and goes to the painters in that frame's `Raster`.
"""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from fractions import Fraction
from typing import NamedTuple

from lifegen.config.schema.labels import Label, Point
from lifegen.life.cells import NO_CELLS, Cells


class Span(NamedTuple):
    """Holds the frames of a scene in which something is shown. Its fades lie within them."""

    frames: range
    is_open_ended: bool  # whether it would go on if the scene were longer
    fade_in: int = 0  # frames
    fade_out: int = 0

    def is_steady_for(self, frames: int) -> bool:
        """Return whether it is shown in full throughout a scene of so many frames."""
        return len(self.frames) == frames and not (self.fade_in or self.fade_out)

    def appearance_at(self, frame: int) -> float:
        """Return how far its fade-in has got in one of its frames, from above 0 to 1."""
        return min(1.0, (frame - self.frames.start + 1) / (self.fade_in + 1))

    def opacity_at(self, frame: int) -> float:
        return min(self.appearance_at(frame), (self.frames.stop - frame) / (self.fade_out + 1))


@dataclass(frozen=True)
class PlannedText:
    """Holds a title, a caption or a card's text, for one stretch of a scene."""

    text: str
    span: Span
    fade: Fraction | None = None  # its own seconds of fade; None leaves that to the style

    @property
    def look(self) -> object:
        """A value that is equal for two that look alike, so that one can carry on as the other."""
        return self.text


@dataclass(frozen=True)
class PlannedLabel:
    """Holds a label, with its `from` and `to` turned into frames and into generations."""

    label: Label
    span: Span
    first_generation: int
    last_generation: int | None
    obstacles: Cells = NO_CELLS  # the cells that it should not cover, with its drift subtracted

    @property
    def fade(self) -> Fraction | None:
        return self.label.fade

    @property
    def look(self) -> object:
        """A value that is equal for two that look alike, so that one can carry on as the other."""
        drifts_from = self.first_generation if any(self.label.track) else 0
        return self.label.model_copy(update={"first": drifts_from, "last": None, "fade": None})

    def is_shown_at(self, generation: int) -> bool:
        is_over = self.last_generation is not None and generation > self.last_generation
        return self.first_generation <= generation and not is_over

    def drift(self, generation: Fraction | int) -> Point:
        """Return how far `track` has moved the label by this generation, in cells."""
        elapsed = generation - self.first_generation
        return self.label.track[0] * elapsed, self.label.track[1] * elapsed


class ShownText(NamedTuple):
    text: str
    opacity: float = 1.0


class ShownLabel(NamedTuple):
    number: int  # its index among the panel's labels
    opacity: float = 1.0
    appearance: float = 1.0  # how far its fade-in has got, and so how much of it is drawn on


class Annotations(NamedTuple):
    """Holds the labels, the title and the caption that a panel shows in one frame."""

    labels: tuple[ShownLabel, ...] = ()
    title: ShownText | None = None
    caption: ShownText | None = None

    def without_fading(self) -> "Annotations":
        labels = tuple(label for label in self.labels if label.opacity == 1)
        return Annotations(labels, unless_fading(self.title), unless_fading(self.caption))


def unless_fading(text: ShownText | None) -> ShownText | None:
    return text if text and text.opacity == 1 else None


def find_shown_text(texts: Iterable[PlannedText], frame: int) -> ShownText | None:
    """Return the one of a panel's titles, or of its captions, that a frame shows."""
    for planned in texts:
        if frame in planned.span.frames:
            return ShownText(planned.text, planned.span.opacity_at(frame))
    return None


def find_shown_labels(labels: Sequence[PlannedLabel], frame: int) -> tuple[ShownLabel, ...]:
    return tuple(
        ShownLabel(number, planned.span.opacity_at(frame), planned.span.appearance_at(frame))
        for number, planned in enumerate(labels)
        if frame in planned.span.frames
    )
