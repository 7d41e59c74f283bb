"""Defines `TimingRequest`, and decides how much must be found out about a source to meet one."""

from dataclasses import dataclass
from fractions import Fraction

from lifegen.config.schema.pace import Pace
from lifegen.config.schema.plot_range import PlotRange
from lifegen.plan.sources.base import FrameSource
from lifegen.plan.sources.hints import NOTHING_KNOWN, Hints
from lifegen.plan.timing import speeds

_SHORT_SEARCH = 24  # generations in which a flickering oscillator shows itself
_LONG_SEARCH = 2048  # generations in which most ships and guns do
_MOST_CELLS_FOR_AN_OPTIONAL_SEARCH = 5000


@dataclass(frozen=True)
class TimingRequest:
    """Holds everything in a config that bears on one panel's timeline. None leaves a value open."""

    pace: Pace
    start: int | None
    plot_range: PlotRange
    fps: Fraction | None
    lookback: int  # how many generations back the colours of ages and trails look
    has_history: bool
    resamples: bool  # whether automatic timing is chosen freely and then resampled to `fps`

    @property
    def is_fully_automatic(self) -> bool:
        """Whether both the length and the view are left to lifegen."""
        return self.plot_range == "auto" and not self.pace.has_length

    def camera_tracks(self, hints: Hints) -> bool:
        """Return whether the camera moves along with the colony, at the colony's own speed."""
        if hints.leaves_trail:
            return self.is_fully_automatic and self.start is None
        return hints.travels and self.plot_range in ("auto", "follow")


def find_needed_hints(request: TimingRequest, source: FrameSource) -> Hints:
    """Find out as much about a source as the automatic settings need, and no more."""
    pace = request.pace
    if not pace.has_length:
        return source.find_hints()
    if request.plot_range == "follow" and pace.generations and pace.generations > _LONG_SEARCH // 2:
        return source.find_hints(within=2 * pace.generations)  # It may be a breeder.
    fps = request.fps or pace.fps
    rendered = speeds.timeline_from_pace(0, pace, fps).generations
    is_moving = pace.generations != 1 and pace.speed != 0
    if is_moving and request.plot_range in ("auto", "follow"):
        return source.find_hints(_LONG_SEARCH, rendered)
    # The length and the view are both given. Hints can now only help against flicker.
    if source.seed.population > _MOST_CELLS_FOR_AN_OPTIONAL_SEARCH:
        return NOTHING_KNOWN
    if is_moving and pace.is_timed and speeds.may_strobe(pace, fps):
        return source.find_hints(_LONG_SEARCH, rendered)
    return NOTHING_KNOWN if request.fps else source.find_hints(_SHORT_SEARCH, rendered)
