"""Makes timelines from `speed` and `duration`, and keeps streams from seeming to run backwards."""

import math
from dataclasses import replace
from fractions import Fraction

from lifegen.config.schema.pace import Pace, choose_fps, count_frames
from lifegen.plan.sources.base import FrameSource, Hints
from lifegen.plan.timing.timeline import Timeline

_USUAL_LOOPING_TIME = 4  # seconds for which a resampled loop repeats, if nothing says otherwise
_FEWEST_FRAMES = 8  # in a loop whose last frame may be cut short unnoticed
_LONGEST_EXACT_LOOP = 500  # frames
_SHORTEST_STREAM_PERIOD = 8


def timeline_from_pace(start: int, pace: Pace, fps: Fraction) -> Timeline:
    """Return the timeline of a pace that gives its own length."""
    frames = pace.frames(fps) or 1
    timeline = Timeline(start, Fraction(pace.step or 1), frames, fps, pace.generations or 0)
    if isinstance(pace.speed, tuple):
        first, last = pace.speed
        timeline = replace(timeline, step=first / fps, growth=math.log(last / first) / frames)
        if pace.generations:  # The frames were rounded, and must still cover just these.
            correction = pace.generations / timeline.elapsed(frames)
            timeline = replace(timeline, step=timeline.step * correction)
    elif pace.is_timed:
        timeline = replace(timeline, step=(pace.final_speed(fps) or 0) / fps)
    if pace.generations:
        return timeline
    covered = timeline.elapsed(frames)
    if isinstance(pace.speed, Fraction) and pace.duration and pace.speed * pace.duration % 1 == 0:
        covered = pace.speed * pace.duration  # however the frames were rounded
    return replace(timeline, generations=math.ceil(covered))


def resample(natural: Timeline, pace: Pace, given_fps: Fraction | None) -> Timeline:
    """Return an automatic timeline played at a given speed, in a given time, or at a given fps."""
    length = natural.generations
    if pace.speed:
        fps = given_fps or pace.fps
        plays = _count_plays_to_close(pace, length, fps) if natural.is_loop else 1
        wanted = Pace(length * plays, pace.speed)
    else:
        seconds = natural.frames / natural.fps
        looping_time = pace.duration or _USUAL_LOOPING_TIME
        plays = max(1, round(looping_time / seconds)) if natural.is_loop else 1
        duration = pace.duration or plays * seconds
        fps = given_fps or choose_fps(plays * length / duration)
        frames = count_frames(duration, fps)
        wanted = Pace(plays * length, duration=frames / fps)
    timeline = timeline_from_pace(natural.start, wanted, fps)
    if not (natural.is_loop or pace.speed) and 1 < timeline.frames < length:
        # The last frame must show the very end of the story.
        timeline = replace(timeline, step=Fraction(length - 1, timeline.frames - 1))
    return replace(timeline, hold=natural.hold, is_loop=natural.is_loop)


def _count_plays_to_close(pace: Pace, period: int, fps: Fraction) -> int:
    """Return 1, unless a loop has so few frames that it needs more plays to end on a whole one."""
    if not isinstance(pace.speed, Fraction):
        return 1
    frames = period * fps / pace.speed
    is_worth_it = frames < _FEWEST_FRAMES and frames.numerator <= _LONGEST_EXACT_LOOP
    return frames.denominator if is_worth_it else 1


def may_strobe(pace: Pace, fps: Fraction) -> bool:
    """Return whether a pace is fast enough for some gun's stream to seem to run backwards."""
    fastest = max(pace.speed) if isinstance(pace.speed, tuple) else pace.final_speed(fps)
    return bool(fastest and fastest / fps > _SHORTEST_STREAM_PERIOD / 2)


def prevent_strobe(timeline: Timeline, pace: Pace, hints: Hints, source: FrameSource) -> Timeline:
    """Give a timeline its `stream_period`, if its streams would seem to run backwards.

    This shifts the generations of frames a little. So it is done only where the config leaves them
    open: in a ramp, or in an automatic run that is fitted to a duration.
    """
    may_shift = isinstance(pace.speed, tuple) or (pace.duration and not pace.has_length)
    fastest = max(timeline.step, timeline.step_at(timeline.frames))
    if not may_shift or fastest <= _SHORTEST_STREAM_PERIOD / 2 or timeline.is_loop:
        return timeline
    period = hints.period if hints.emits_stream else None
    if hints.is_open_ended:
        period = source.find_stream_period(timeline.start, timeline.last)
    if period and period >= _SHORTEST_STREAM_PERIOD and fastest > period / 2:
        return replace(timeline, stream_period=period)
    return timeline


def warn_of_strobe(timeline: Timeline, pace: Pace, hints: Hints) -> str | None:
    """Return a warning if a steady speed makes a gun's stream seem to run backwards."""
    period = hints.period
    if not (hints.emits_stream and period and pace.is_timed) or timeline.stream_period:
        return None
    whole_periods, rest = divmod(timeline.step, period)
    if rest < period / 2 or timeline.frames < 3:
        return None
    now = f"{float(timeline.step * timeline.fps):g}"
    # A stream looks right if each frame moves it on by a third of a period.
    lower = round((whole_periods + Fraction(1, 3)) * period * timeline.fps)
    higher = round((whole_periods + Fraction(4, 3)) * period * timeline.fps)
    return (
        f"at {now} generations a second, the stream of a period {period} gun seems to run "
        f"backwards; use a speed of {lower} or {higher}, or [{now}, {now}] to let each frame shift"
    )
