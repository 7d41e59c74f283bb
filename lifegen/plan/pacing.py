"""The automatic `generations`, `start`, `step`, `fps` and `hold`."""

import math
from dataclasses import dataclass, replace
from fractions import Fraction

from lifegen.analysis.identity import GROWING, MOST_CELLS, Identity, slowest_speed
from lifegen.analysis.survey import Run, action_in
from lifegen.base.geometry import Box
from lifegen.base.units import next_multiple
from lifegen.config.schema.pace import USUAL_FPS, Pace
from lifegen.config.schema.plot_range import PlotRange, Range
from lifegen.life.colony import body_of
from lifegen.life.quadtree import Quadtree
from lifegen.plan import speeds
from lifegen.plan.stories import is_spread_out
from lifegen.plan.timeline import NO_HOLD, Timeline

# Frames a second for a loop of at most so many frames. All divide GIF's 100 ticks a second.
_CALM_FPS = {1: 1, 2: 2.5, 3: 4, 6: 5, 14: 10, 24: 12.5}
_GLIDE = 3  # frames a generation while a short-period ship is followed
_LONGEST_LOOP = 500
_LONGEST_STORY = 400
_USUAL_FRAMES = 240
_LEAD_IN = 60  # frames
_LARGEST_SEED = 100  # cells across
_SLOW_ENOUGH = 8  # generations a frame
_MOST_LAPS = 2000  # of a spaceship on its way across a fixed view
_PAUSES = (Fraction(1, 2), Fraction(2))
_MOST_WORK = 400_000_000  # cells stepped to show a pattern with no known end


@dataclass(frozen=True)
class Brief:
    """What is asked of a scene's timing, in the generations of its own run."""

    pace: Pace
    start: int | None
    plot_range: PlotRange
    lookback: int
    has_history: bool
    fps: Fraction | None
    is_in_film: bool

    @property
    def is_free(self) -> bool:
        """Whether both the length and the view are left to lifegen."""
        return self.plot_range == "auto" and not self.pace.has_length

    def rides_with(self, identity: Identity) -> bool:
        """Whether the camera keeps pace with the colony."""
        if identity.kind in ("puffer", "rake"):
            return self.is_free and self.start is None
        return identity.kind == "spaceship" and self.plot_range in ("auto", "follow")


def timeline_for(brief: Brief, identity: Identity, run: Run) -> Timeline:
    """A timeline that suits the colony. Whatever the config says wins."""
    pace = brief.pace
    if pace.has_length:
        timeline = _as_told(brief, identity)
    elif _can_loop(brief, identity):
        timeline = _loop(brief, identity)
    else:
        timeline = _eased_in(_story(brief, _length(brief, identity, run)), brief, identity, run)
    if not pace.has_length and (pace.is_timed or brief.is_in_film):
        timeline = speeds.refitted(timeline, pace, brief.fps or USUAL_FPS, brief.is_in_film)
    return replace(timeline, fps=brief.fps or timeline.fps)


def _as_told(brief: Brief, identity: Identity) -> Timeline:
    pace = brief.pace
    timeline = speeds.as_told(brief.start or 0, pace, brief.fps or USUAL_FPS)
    if not (identity.period and _can_loop(brief, identity)) or identity.kind == "gun":
        return timeline
    is_loop = pace.speed != 0 and timeline.elapsed(timeline.frames) % identity.period == 0
    cycle = identity.period // math.gcd(identity.period, pace.step or 1)
    strobes = identity.kind == "oscillator" and 1 < cycle <= 6 and not pace.is_timed
    return replace(timeline, fps=_calm_fps(cycle) if strobes else timeline.fps, is_loop=is_loop)


def _can_loop(brief: Brief, identity: Identity) -> bool:
    plot_range = brief.plot_range
    if identity.kind in ("still life", "oscillator", "empty"):
        return not isinstance(plot_range, list)
    if brief.rides_with(identity):
        return True
    return identity.kind == "gun" and (plot_range == "auto" or isinstance(plot_range, Range))


def _loop(brief: Brief, identity: Identity) -> Timeline:
    period = identity.period or 1
    step = brief.pace.step or _loop_step(period)
    frames = math.lcm(period, step) // step if brief.pace.step else -(-period // step)
    start = brief.start
    if start is None:  # Ages and trails must have their full history by the first frame.
        lookback = max(brief.lookback, period * brief.has_history)
        start = next_multiple((identity.settles_at or 0) + lookback, period)
    span = math.lcm(period, brief.pace.step or 1)
    is_free = not brief.pace.step and (brief.is_in_film or not brief.fps)
    if brief.rides_with(identity) and frames <= 24 and is_free:
        # At a frame a generation, a grid that slides by half a cell only seems to flicker.
        return Timeline(start, Fraction(1, _GLIDE), frames * _GLIDE, USUAL_FPS, span, is_loop=True)
    return Timeline(start, Fraction(step), frames, _calm_fps(frames), span, is_loop=True)


def _loop_step(period: int) -> int:
    """A divisor of the period if one suits. Otherwise the loop's last step is a short one."""
    least = -(-period // _LONGEST_LOOP)
    steps = [*range(least, 8 * least), *range(least - 1, least // 4, -1)]
    return next((step for step in steps if period % step == 0), least)


def _calm_fps(frames: int) -> Fraction:
    return Fraction(next((fps for most, fps in _CALM_FPS.items() if frames <= most), USUAL_FPS))


def time_to_fill(field: Box, identity: Identity) -> int:
    """Whole periods in which a gun's first ships, or the end of a ship's wake, cross the field."""
    period = identity.period or 1
    own_speed = Fraction(max(map(abs, identity.displacement or (0, 0))), period)
    return next_multiple(math.ceil(field.side / (own_speed or slowest_speed(identity))), period)


def _story(brief: Brief, length: int) -> Timeline:
    """A run with a beginning and an end."""
    step = brief.pace.step or _story_step(length)
    frames = min(-(-length // step) + 1, 20_000)
    fps = Fraction(10) if frames <= 60 else USUAL_FPS
    hold = NO_HOLD if isinstance(brief.plot_range, list) else _PAUSES
    return Timeline(brief.start or 0, Fraction(step), frames, fps, (frames - 1) * step + 1, hold)


def _eased_in(story: Timeline, brief: Brief, identity: Identity, run: Run) -> Timeline:
    """A slow start lets a small seed be seen to grow, and the camera move in on a wide layout."""
    seed = body_of(run.colony).box
    is_open = brief.is_free and brief.pace == Pace() and not (brief.start or brief.is_in_film)
    if not (is_open and seed):
        return story
    is_sudden = seed.side <= _LARGEST_SEED and story.step >= _SLOW_ENOUGH
    if not (is_sudden or is_spread_out(identity, seed)):
        return story
    frames = story.frames + 2 * _LEAD_IN // 3
    return replace(story, frames=frames, fps=USUAL_FPS, lead_in=_LEAD_IN)


def _story_step(length: int) -> int:
    """An even step keeps blinkers still, and a multiple of 4 keeps gliders in one pose."""
    least = max(1, -(-length // _LONGEST_STORY))
    if least > 32:  # HashLife's best steps
        return 1 << (least - 1).bit_length()
    return least if least <= 2 else next_multiple(least, 4)


def _length(brief: Brief, identity: Identity, run: Run) -> int:
    """How many generations after `start` the last frame should be."""
    start = brief.start or 0
    plot_range = brief.plot_range
    if isinstance(plot_range, list) and plot_range[-1].at > start:
        return plot_range[-1].at - start
    if identity.kind in ("dies", "settles") and (identity.settles_at or 0) >= start:
        is_brief = identity.kind == "settles" and (identity.settles_at or 0) < 100
        period = identity.period or 0
        encore = max(brief.lookback, 24 if is_brief else 0, period if period > 2 else 0)
        return (identity.settles_at or 0) + encore - start
    if identity.kind == "spaceship" and identity.displacement and isinstance(plot_range, Range):
        laps = max(plot_range.width, plot_range.height) / 2 / max(map(abs, identity.displacement))
        return min(math.ceil(laps), _MOST_LAPS) * (identity.period or 1)
    if brief.pace.step or identity.kind not in ("unknown", *GROWING):
        return max(_USUAL_FRAMES * (brief.pace.step or 1), 4 * (identity.period or 0))
    return _USUAL_FRAMES * _open_ended_step(run)


def _open_ended_step(run: Run) -> int:
    """A step large enough for the colony to be seen to grow, if that is affordable."""
    body = body_of(run.colony)
    side = body.box.side if body.box else 0
    if isinstance(body, Quadtree) and body.population > MOST_CELLS:
        return 1 << min(20, max(0, side.bit_length() - 3))
    steps = [1, 2, 4, 8, 16, 32]
    if body.population * 2 * _USUAL_FRAMES > _MOST_WORK:
        return 1
    for step, universe in zip(steps, run.visit([_USUAL_FRAMES * n for n in steps]), strict=True):
        box = action_in(universe)
        has_grown = not box or box.side >= max(2 * side, 120)
        is_enough = _USUAL_FRAMES * step >= max(8 * side, 1900)
        if has_grown or is_enough or universe.population * 2 * universe.generation > _MOST_WORK:
            return step
    return steps[-1]
