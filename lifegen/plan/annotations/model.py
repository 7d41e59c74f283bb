"""Defines how a plan holds its annotations: its labels, titles, captions and legends.

A `PlannedLabel` or a `PlannedText` is for a whole scene. `Annotations` says which of them one frame
shows, and goes to the painters in that frame's `Raster`.

Some annotations dim cells: a label with `dim`, and overlaid text by its scrim. The dimming fades
with the annotation, except where the next one takes over, so that the cells do not flash between.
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
    # The shares of its dimming that others supply, just before it and just after it.
    dimming_before: float = 0.0
    dimming_after: float = 0.0

    def is_steady_for(self, frames: int) -> bool:
        """Return whether it is shown in full throughout a scene of so many frames."""
        return len(self.frames) == frames and not (self.fade_in or self.fade_out)

    def appearance_at(self, frame: int) -> float:
        """Return how far its fade-in has got in one of its frames, from above 0 to 1."""
        return min(1.0, (frame - self.frames.start + 1) / (self.fade_in + 1))

    def opacity_at(self, frame: int) -> float:
        return min(self.appearance_at(frame), self._remainder_at(frame))

    def dimming_at(self, frame: int) -> float:
        """Return the share of its full dimming that one of its frames has."""
        rising = 1 - (1 - self.dimming_before) * (1 - self.appearance_at(frame))
        falling = 1 - (1 - self.dimming_after) * (1 - self._remainder_at(frame))
        return min(rising, falling)

    def _remainder_at(self, frame: int) -> float:
        """Return how much of it the fade-out has left in one of its frames, from 1 to above 0."""
        return min(1.0, (self.frames.stop - frame) / (self.fade_out + 1))


@dataclass(frozen=True)
class PlannedText:
    """Holds a title, a caption or a card's text for one stretch of a scene, or times a legend."""

    text: str
    span: Span
    fade: Fraction | None = None  # its own seconds of fade; None leaves that to the style

    @property
    def look(self) -> object:
        """A value that is equal for two that look alike, so that one can carry on as the other."""
        return self.text

    @property
    def dim(self) -> float:
        """The strength of its dimming, to compare with its neighbours'. All scrims are alike."""
        return 1.0


@dataclass(frozen=True)
class PlannedLabel:
    """Holds a label, with its `from` and `to` turned into frames and into generations."""

    label: Label
    span: Span
    first_generation: int
    last_generation: int | None
    track: Point  # the cells that it drifts in a generation
    tracked_from: int  # the generation at which it is where the config says
    obstacles: Cells = NO_CELLS  # the cells that it should not cover, with its drift subtracted

    @property
    def fade(self) -> Fraction | None:
        return self.label.fade

    @property
    def dim(self) -> float:
        return float(self.label.dim)

    @property
    def look(self) -> object:
        """A value that is equal for two that look alike, so that one can carry on as the other."""
        drifts_from = self.tracked_from if any(self.track) else 0
        changes = {"first": drifts_from, "last": None, "fade": None, "track": self.track}
        return self.label.model_copy(update=changes)

    def is_shown_at(self, generation: int) -> bool:
        is_over = self.last_generation is not None and generation > self.last_generation
        return self.first_generation <= generation and not is_over

    def drift(self, generation: Fraction | int) -> Point:
        """Return how far `track` has moved the label by this generation, in cells."""
        elapsed = generation - self.tracked_from
        return self.track[0] * elapsed, self.track[1] * elapsed


class ShownText(NamedTuple):
    """Says how one frame shows a `PlannedText`."""

    text: str
    opacity: float = 1.0
    dimming: float = 1.0  # the share of its scrim's full strength


class ShownLabel(NamedTuple):
    """Says how one frame shows a `PlannedLabel`."""

    number: int  # its index among the panel's labels
    opacity: float = 1.0
    appearance: float = 1.0  # how far its fade-in has got, and so how much of it is drawn on
    dimming: float = 1.0  # the share of its `dim` that applies


class Annotations(NamedTuple):
    """Holds the labels, the title, the caption and the legend that a panel shows in one frame."""

    labels: tuple[ShownLabel, ...] = ()
    title: ShownText | None = None
    caption: ShownText | None = None
    legend: ShownText | None = None  # It has no text of its own.

    def without_fading(self) -> "Annotations":
        labels = tuple(label for label in self.labels if label.opacity == 1)
        return Annotations(labels, *map(unless_fading, [self.title, self.caption, self.legend]))


def unless_fading(text: ShownText | None) -> ShownText | None:
    return text if text and text.opacity == 1 else None


def find_shown_text(texts: Iterable[PlannedText], frame: int) -> ShownText | None:
    """Return the one of a panel's titles, or of its captions, that a frame shows."""
    for planned in texts:
        span = planned.span
        if frame in span.frames:
            return ShownText(planned.text, span.opacity_at(frame), span.dimming_at(frame))
    return None


def find_shown_labels(labels: Sequence[PlannedLabel], frame: int) -> tuple[ShownLabel, ...]:
    return tuple(
        ShownLabel(
            number, span.opacity_at(frame), span.appearance_at(frame), span.dimming_at(frame)
        )
        for number, span in enumerate(planned.span for planned in labels)
        if frame in span.frames
    )
