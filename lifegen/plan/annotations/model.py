"""Defines how a plan holds its annotations, which are labels and overlays.

A label marks a place among the cells. An overlay has a place in the picture: it is a title, a
caption, a legend, a graph, a card or a subtitle. A `PlannedLabel` or an `Overlay` is for a whole
scene, and `Annotations` says which of them one frame shows.

Some annotations dim cells: a label with `dim`, and an overlay by the scrim under it. The dimming
fades with the annotation, except where the next one takes over, so that the cells do not flash.
"""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from enum import Enum, auto
from fractions import Fraction
from typing import NamedTuple, TypeVar

import numpy as np

from lifegen.config.schema.labels import Label, Point
from lifegen.life.cells import NO_CELLS, Cells

_Shown = TypeVar("_Shown", "ShownLabel", "ShownOverlay")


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


class Schedule:
    """Finds which of many spans hold a frame, without a step of Python for each span."""

    def __init__(self, spans: Sequence[Span]) -> None:
        self._starts = np.array([span.frames.start for span in spans])
        self._stops = np.array([span.frames.stop for span in spans])

    def find_due(self, frame: int) -> list[int]:
        """Return the index of each span that holds a frame."""
        if not len(self._starts):
            return []
        due: list[int] = np.flatnonzero((self._starts <= frame) & (frame < self._stops)).tolist()
        return due


class Slot(Enum):
    """Names a place for overlays. Each box that the layout has for it shows one at a time."""

    TITLE = auto()
    GRAPH = auto()
    LEGEND = auto()
    CAPTION = auto()
    CARD = auto()
    SUBTITLE = auto()
    COLUMN_TITLE = auto()
    ROW_TITLE = auto()


class Card(NamedTuple):
    """Holds the text of a scene that has no cells."""

    text: str
    subtitle: str


@dataclass(frozen=True)
class Overlay:
    """Holds what one slot shows for one stretch of a scene."""

    slot: Slot
    content: str | Card  # It is empty for a legend or a graph, which follow from their panel.
    span: Span
    fade: Fraction | None = None  # its own seconds of fade; None leaves that to the style
    position: int = 0  # the index of its row or column, if it is the title of one

    @property
    def text(self) -> str:
        """All of its words."""
        return "\n".join(self.content) if isinstance(self.content, Card) else self.content

    @property
    def look(self) -> object:
        """A value that is equal for two that look alike, so that one can carry on as the other."""
        return self.content

    def shown_at(self, frame: int) -> "ShownOverlay":
        """Return how one of its frames shows it."""
        span = self.span
        opacity, dimming = span.opacity_at(frame), span.dimming_at(frame)
        return ShownOverlay(self.slot, self.content, self.position, opacity, dimming)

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
    is_lost: bool = False  # whether the object that it tracks is gone after `last_generation`

    def shown_at(self, frame: int, number: int) -> "ShownLabel":
        """Return how one of its frames shows it. `number` is its index among a panel's labels."""
        span = self.span
        return ShownLabel(
            number, span.opacity_at(frame), span.appearance_at(frame), span.dimming_at(frame)
        )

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


class ShownOverlay(NamedTuple):
    """Says how one frame shows an `Overlay`."""

    slot: Slot
    content: str | Card  # with a caption's fields filled in
    position: int
    opacity: float
    dimming: float  # the share of its scrim's full strength
    longest: str = ""  # the longest that a caption gets, which sets the size of its letters


class ShownLabel(NamedTuple):
    """Says how one frame shows a `PlannedLabel`."""

    number: int  # its index among the panel's labels
    opacity: float = 1.0
    appearance: float = 1.0  # how far its fade-in has got, and so how much of it is drawn on
    dimming: float = 1.0  # the share of its `dim` that applies


class Annotations(NamedTuple):
    """Holds the labels and the overlays that a panel shows in one frame."""

    labels: tuple[ShownLabel, ...] = ()
    overlays: tuple[ShownOverlay, ...] = ()

    def without_fading(self) -> "Annotations":
        return Annotations(drop_fading(self.labels), drop_fading(self.overlays))


def drop_fading(shown: Iterable[_Shown]) -> tuple[_Shown, ...]:
    """Return the labels or overlays that are shown in full."""
    return tuple(each for each in shown if each.opacity == 1)
