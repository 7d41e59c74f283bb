"""Panels play in step, so their automatic timelines become one."""

import math
from collections.abc import Sequence
from dataclasses import replace

from lifegen.analysis.ships import Velocity
from lifegen.plan import pacing, speeds
from lifegen.plan.openings import Opening
from lifegen.plan.subjects import AT_REST, velocity_of
from lifegen.plan.timeline import Timeline

_LONGEST_JOINT_PERIOD = 1000


def comparable(openings: Sequence[Opening]) -> list[Opening]:
    """One view cannot keep pace with ships that part, so it holds the whole of their paths."""
    automatic = [opening for opening in openings if opening.brief.plot_range in ("auto", "follow")]
    if len(set(map(_pace_kept, automatic))) <= 1:
        return list(openings)
    return [
        opening._replace(brief=replace(opening.brief, plot_range="all"))
        if opening.brief.rides_with(opening.identity)
        else opening
        for opening in openings
    ]


def _pace_kept(opening: Opening) -> Velocity:
    is_riding = opening.brief.rides_with(opening.identity)
    return velocity_of(opening.identity) if is_riding else AT_REST


def in_step(openings: Sequence[Opening]) -> tuple[Opening, list[Timeline]]:
    """The panel that sets the pace, and each one's timeline: the same but for its start."""
    natural = [pacing.timeline_for(o.brief, o.identity, o.run) for o in openings]
    pairs = zip(natural, openings, strict=True)
    timeline, lead = max(pairs, key=lambda pair: (not pair[0].is_loop, pair[0].generations))
    period = math.lcm(*(opening.identity.period or 1 for opening in openings))
    if timeline.is_loop and period != (lead.identity.period or 1):
        joint = pacing.timeline_for(lead.brief, replace(lead.identity, period=period), lead.run)
        timeline = joint if period <= _LONGEST_JOINT_PERIOD else replace(timeline, is_loop=False)
    timeline = speeds.steadied(timeline, lead.brief.pace, lead.identity, lead.run)
    pairs = zip(natural, openings, strict=True)
    chosen = max((own.start for own, opening in pairs if opening.brief.start is None), default=0)
    chosen *= timeline.is_loop
    starts = (opening.brief.start for opening in openings)
    return lead, [replace(timeline, start=chosen if start is None else start) for start in starts]
