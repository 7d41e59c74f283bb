"""Timelines from `speed` and `duration`, and keeping streams from seeming to run backwards."""

import math
from dataclasses import replace
from fractions import Fraction

from lifegen.analysis.identity import GROWING, Identity
from lifegen.analysis.survey import Run, beat_of
from lifegen.config.schema.pace import Pace, frames_in
from lifegen.plan.timeline import NO_HOLD, Timeline

_SHORTEST_LOOP_IN_A_FILM = 4  # seconds
_FEWEST_FRAMES = 8  # in a loop whose last frame may be cut short unnoticed
_LONGEST_EXACT_LOOP = 500  # frames
_SHORTEST_BEAT = 8


def as_told(start: int, pace: Pace, fps: Fraction) -> Timeline:
    """For a pace that gives the length."""
    frames = pace.frames(fps) or 1
    timeline = Timeline(start, Fraction(pace.step or 1), frames, fps, pace.generations or 0)
    if isinstance(pace.speed, tuple):
        first, last = pace.speed
        timeline = replace(timeline, step=first / fps, growth=math.log(last / first) / frames)
        if pace.generations:  # The frames were rounded, and must still cover just these.
            fit = pace.generations / timeline.elapsed(frames)
            timeline = replace(timeline, step=timeline.step * fit)
    elif pace.is_timed:
        timeline = replace(timeline, step=(pace.final_speed(fps) or 0) / fps)
    if pace.generations:
        return timeline
    covered = timeline.elapsed(frames)
    if isinstance(pace.speed, Fraction) and pace.duration and pace.speed * pace.duration % 1 == 0:
        covered = pace.speed * pace.duration  # however the frames were rounded
    return replace(timeline, generations=math.ceil(covered))


def refitted(natural: Timeline, pace: Pace, fps: Fraction, is_in_film: bool) -> Timeline:
    """The automatic run at a given speed, in a given time, or at a film's frame rate."""
    span = natural.generations
    lap = natural.frames / natural.fps
    if pace.speed:
        told = Pace(span * (_laps_at(pace, span, fps) if natural.is_loop else 1), pace.speed)
    else:
        wanted = pace.duration or _SHORTEST_LOOP_IN_A_FILM
        laps = max(1, round(wanted / lap)) if natural.is_loop else 1
        told = Pace(laps * span, duration=frames_in(pace.duration or laps * lap, fps) / fps)
    timeline = as_told(natural.start, told, fps)
    if not (natural.is_loop or pace.speed) and 1 < timeline.frames < span:
        timeline = replace(
            timeline, step=Fraction(span - 1, timeline.frames - 1)
        )  # to the very end
    hold = NO_HOLD if pace.duration or is_in_film else natural.hold
    return replace(timeline, hold=hold, is_loop=natural.is_loop)


def _laps_at(pace: Pace, period: int, fps: Fraction) -> int:
    """One lap, unless it has so few frames that it needs more to close on a whole one."""
    if not isinstance(pace.speed, Fraction):
        return 1
    frames = period * fps / pace.speed
    is_worth_it = frames < _FEWEST_FRAMES and frames.numerator <= _LONGEST_EXACT_LOOP
    return frames.denominator if is_worth_it else 1


def may_strobe(pace: Pace, fps: Fraction) -> bool:
    fastest = max(pace.speed) if isinstance(pace.speed, tuple) else pace.final_speed(fps)
    return bool(fastest and fastest / fps > _SHORTEST_BEAT / 2)


def steadied(timeline: Timeline, pace: Pace, identity: Identity, run: Run) -> Timeline:
    """Only where the config leaves each frame's generation open: in a ramp, or a fitted run."""
    is_open = isinstance(pace.speed, tuple) or (pace.duration and not pace.has_length)
    fastest = max(timeline.step, timeline.step_at(timeline.frames))
    if not is_open or fastest <= _SHORTEST_BEAT / 2:
        return timeline
    beat = identity.period if identity.kind == "gun" else None
    if identity.kind in ("unknown", *GROWING):
        *_, universe = run.visit([timeline.start, timeline.last])
        beat = beat_of(universe)
    is_needed = beat and beat >= _SHORTEST_BEAT and fastest > beat / 2 and not timeline.is_loop
    return replace(timeline, beat=beat) if beat and is_needed else timeline


def strobing(timeline: Timeline, pace: Pace, identity: Identity) -> str | None:
    """A warning, if a speed that must be kept to makes a gun's stream seem to run backwards."""
    if identity.kind != "gun" or not identity.period or timeline.beat or not pace.is_timed:
        return None
    beats, rest = divmod(timeline.step, identity.period)
    if rest < identity.period / 2 or timeline.frames < 3:
        return None
    now = f"{float(timeline.step * timeline.fps):g}"
    lower, higher = (
        round((n + Fraction(1, 3)) * identity.period * timeline.fps) for n in (beats, beats + 1)
    )
    return (
        f"at {now} generations a second, the stream of a period {identity.period} gun seems to run "
        f"backwards; use a speed of {lower} or {higher}, or [{now}, {now}] to let each frame shift"
    )
