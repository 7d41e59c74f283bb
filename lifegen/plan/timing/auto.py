"""Chooses a panel's timeline, settling `auto` for `generations`, `start`, `step`, `fps` and `hold`.

A colony that repeats gets a loop of one period. Any other gets a story: a run with a beginning and
an end. Whatever the config gives always wins.
"""

import math
from dataclasses import dataclass, replace
from fractions import Fraction

from lifegen.base.geometry import Box
from lifegen.base.units import divide_rounding_up, round_up_to_multiple
from lifegen.config.schema.boxes import AxisLimits, PlotRange
from lifegen.config.schema.pace import USUAL_FPS, Pace
from lifegen.plan.camera.autoframe import is_spread_out
from lifegen.plan.sources.base import NOTHING_KNOWN, FrameSource, Hints
from lifegen.plan.timing import speeds
from lifegen.plan.timing.timeline import NO_HOLD, Timeline, count_frames_lost

_SHORT_SEARCH = 24  # generations in which a flickering oscillator shows itself
_LONG_SEARCH = 2048  # generations in which most ships and guns do
_MOST_CELLS_FOR_AN_OPTIONAL_SEARCH = 5000
# Frames a second for a loop of at most so many frames. All divide GIF's 100 ticks a second.
_FPS_FOR_SHORT_LOOPS = {1: 1, 2: 2.5, 3: 4, 6: 5, 14: 10, 24: 12.5}
_LONGEST_FLICKER = 6  # frames in a cycle
_LONGEST_GLIDING_PERIOD = 24
_GLIDE = 3  # frames a generation while a ship with such a short period is followed
_LONGEST_LOOP = 500  # frames
_LONGEST_STORY = 400  # frames, unless `step` is given
_LONGEST_STORY_WITH_STEP = 20_000  # frames
_LONGEST_SLOW_STORY = 60  # frames
_SLOW_STORY_FPS = Fraction(10)
_USUAL_FRAMES = 240
_SHORTEST_RUN_WHEN_BUILT = 120  # generations
_USUAL_ROWS = 112  # A triangle of so many fills the usual 720 pixels, at 3 to a cell.
_HOLD = (Fraction(1, 2), Fraction(2))  # seconds at each end of a story
_LEAD_IN = 60  # frames
_LARGEST_SMALL_SEED = 100  # cells across
_SUDDEN_STEP = 8  # generations a frame, from which a small seed is gone before it is seen
_MOST_PERIODS_TO_CROSS = 2000  # for a spaceship on its way across a fixed view
_MOST_WORK = 400_000_000  # cells stepped to show a pattern with no known end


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
        hints = source.find_hints()
        return _make_story_of_building(hints) if hints.is_built and request.start is None else hints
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


def _make_story_of_building(hints: Hints) -> Hints:
    """Return hints that show a gun or a puffer being built, and then running for a while."""
    running = max(_SHORTEST_RUN_WHEN_BUILT, 4 * (hints.period or 1))
    length = (hints.settles_at or 0) + running
    return Hints(hints.description, is_made_of_streams=True, story_length=length)


def choose_timeline(request: TimingRequest, hints: Hints, source: FrameSource) -> Timeline:
    """Return the timeline that suits one panel by itself."""
    pace = request.pace
    if pace.has_length:
        timeline = _plan_given_length(request, hints)
    elif _can_loop(request, hints):
        timeline = _plan_loop(request, hints)
    else:
        timeline = _plan_story(request, _choose_story_length(request, hints, source))
        if _needs_lead_in(timeline, request, hints, source):
            frames = timeline.frames + count_frames_lost(_LEAD_IN)
            timeline = replace(timeline, frames=frames, fps=USUAL_FPS, lead_in=_LEAD_IN)
    if not pace.has_length and (pace.is_timed or request.resamples):
        timeline = speeds.resample(timeline, pace, request.fps)
        if pace.duration or request.resamples:
            timeline = replace(timeline, hold=NO_HOLD)
    return replace(timeline, fps=request.fps or timeline.fps)


def _plan_given_length(request: TimingRequest, hints: Hints) -> Timeline:
    """Follow the config, but note whether that makes a loop, and slow down one that flickers."""
    pace = request.pace
    timeline = speeds.timeline_from_pace(request.start or 0, pace, request.fps or pace.fps)
    if not hints.period or not _can_loop(request, hints) or hints.emits_stream:
        return timeline
    is_loop = pace.speed != 0 and timeline.elapsed(timeline.frames) % hints.period == 0
    cycle = hints.period // math.gcd(hints.period, pace.step or 1)
    flickers = hints.may_flicker and 1 < cycle <= _LONGEST_FLICKER and not pace.is_timed
    fps = _choose_loop_fps(cycle) if flickers else timeline.fps
    return replace(timeline, fps=fps, is_loop=is_loop)


def _can_loop(request: TimingRequest, hints: Hints) -> bool:
    """Return whether the picture is the same after a period, given what the camera does."""
    plot_range = request.plot_range
    if hints.repeats_in_place:
        return not isinstance(plot_range, list)
    if request.camera_tracks(hints):
        return True
    return hints.emits_stream and (plot_range == "auto" or isinstance(plot_range, AxisLimits))


def _plan_loop(request: TimingRequest, hints: Hints) -> Timeline:
    period = hints.period or 1
    given_step = request.pace.step
    step = given_step or _choose_loop_step(period)
    generations = math.lcm(period, given_step or 1)
    frames = divide_rounding_up(generations, step)
    start = request.start
    if start is None:  # Ages, trails and history must be complete by the first frame.
        lookback = max(request.lookback, period if request.has_history else 0)
        start = round_up_to_multiple((hints.settles_at or 0) + lookback, period)
    may_add_frames = not given_step and (request.resamples or not request.fps)
    if request.camera_tracks(hints) and frames <= _LONGEST_GLIDING_PERIOD and may_add_frames:
        # At a frame a generation, a grid that slides by half a cell only seems to flicker.
        slow_step = Fraction(1, _GLIDE)
        return Timeline(start, slow_step, frames * _GLIDE, USUAL_FPS, generations, is_loop=True)
    fps = _choose_loop_fps(frames)
    return Timeline(start, Fraction(step), frames, fps, generations, is_loop=True)


def _choose_loop_step(period: int) -> int:
    """Return a step that keeps a loop short, and that divides the period if a suitable one does.

    With any other step, the loop's last step is a short one.
    """
    least = divide_rounding_up(period, _LONGEST_LOOP)
    candidates = [*range(least, 8 * least), *range(least - 1, least // 4, -1)]
    return next((step for step in candidates if period % step == 0), least)


def _choose_loop_fps(frames: int) -> Fraction:
    for most_frames, fps in _FPS_FOR_SHORT_LOOPS.items():
        if frames <= most_frames:
            return Fraction(fps)
    return USUAL_FPS


def _plan_story(request: TimingRequest, length: int) -> Timeline:
    """Return a timeline whose last frame is at least `length` generations after its first."""
    step = request.pace.step or _choose_story_step(length)
    frames = min(divide_rounding_up(length, step) + 1, _LONGEST_STORY_WITH_STEP)
    has_keyframes = isinstance(request.plot_range, list)
    return Timeline(
        start=request.start or 0,
        step=Fraction(step),
        frames=frames,
        fps=_SLOW_STORY_FPS if frames <= _LONGEST_SLOW_STORY else USUAL_FPS,
        generations=(frames - 1) * step + 1,
        hold=NO_HOLD if has_keyframes else _HOLD,
    )


def _needs_lead_in(
    story: Timeline, request: TimingRequest, hints: Hints, source: FrameSource
) -> bool:
    """Return whether a story should start slowly.

    That lets a small seed be seen to grow, or gives the camera time to move in on a wide layout.
    """
    is_untimed = request.pace == Pace() and not (request.start or request.resamples)
    seed = source.seed.box
    if not (request.is_fully_automatic and is_untimed and seed):
        return False
    is_sudden = seed.side <= _LARGEST_SMALL_SEED and story.step >= _SUDDEN_STEP
    return is_sudden or is_spread_out(hints, seed)


def _choose_story_step(length: int) -> int:
    least = max(1, divide_rounding_up(length, _LONGEST_STORY))
    if least > 32:  # HashLife is quickest with a power of two.
        return 1 << (least - 1).bit_length()
    # An even step keeps blinkers still, and a multiple of 4 keeps gliders in one phase.
    return least if least <= 2 else round_up_to_multiple(least, 4)


def _choose_story_length(request: TimingRequest, hints: Hints, source: FrameSource) -> int:
    """Return how many generations after `start` the last frame should be."""
    start = request.start or 0
    plot_range = request.plot_range
    if isinstance(plot_range, list) and plot_range[-1].at > start:
        return plot_range[-1].at - start
    if hints.comes_to_rest and hints.settles_at is not None and hints.settles_at >= start:
        return hints.settles_at + _choose_ending_length(request, hints, source) - start
    if hints.story_length and hints.story_length > start:
        return hints.story_length - start
    if hints.adds_rows:
        return _choose_row_count(plot_range, source)
    if hints.travels and isinstance(plot_range, AxisLimits):
        distance = max(plot_range.width, plot_range.height) / 2
        periods = math.ceil(distance / max(map(abs, hints.displacement)))
        return min(periods, _MOST_PERIODS_TO_CROSS) * (hints.period or 1)
    if request.pace.step or not hints.is_open_ended:
        return max(_USUAL_FRAMES * (request.pace.step or 1), 4 * (hints.period or 0))
    return _USUAL_FRAMES * _choose_open_ended_step(source)


def _choose_row_count(plot_range: PlotRange, source: FrameSource) -> int:
    """Return how many rows a one-dimensional rule needs to fill a given view, or a usual one."""
    seed = source.seed.box or Box(0, 0, 0, 0)
    if isinstance(plot_range, AxisLimits) and plot_range.y0 < seed.y0:
        return math.ceil(seed.y0 - plot_range.y0)
    return max(_USUAL_ROWS, seed.width // 2)


def _choose_ending_length(request: TimingRequest, hints: Hints, source: FrameSource) -> int:
    """Return how many generations to show after a colony has come to rest."""
    lifespan = (hints.settles_at or 0) - source.seed.generation
    for_short_story = 24 if hints.leaves_ash and lifespan < 100 else 0
    period = hints.period or 0
    for_oscillators = period if period > 2 else 0
    return max(request.lookback, for_short_story, for_oscillators)


def _choose_open_ended_step(source: FrameSource) -> int:
    """Return a step large enough for the colony to be seen to grow, if that is affordable."""
    seed = source.seed
    side = seed.box.side if seed.box else 0
    if seed.can_leap:
        return 1 << min(20, max(0, side.bit_length() - 3))
    if seed.population * 2 * _USUAL_FRAMES > _MOST_WORK:
        return 1
    steps = [1, 2, 4, 8, 16, 32]
    endings = source.visit([seed.generation + _USUAL_FRAMES * step for step in steps])
    for step, ending in zip(steps, endings, strict=True):
        length = _USUAL_FRAMES * step
        box = ending.action_box()
        has_grown = not box or box.side >= max(2 * side, 120)
        is_long_enough = length >= max(8 * side, 1900)
        is_next_too_costly = ending.population * 2 * length > _MOST_WORK
        if has_grown or is_long_enough or is_next_too_costly:
            return step
    return steps[-1]
