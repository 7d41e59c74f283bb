"""Gives the panels of a scene one timeline, since they play in step. Only their starts differ.

`plan/scene.py` runs the two public functions in the order in which they appear here, once each
panel has its source and before any has a camera.
"""

import math
from dataclasses import replace

from lifegen.analysis.species import Velocity
from lifegen.plan.drafts import PanelDraft, SceneDraft
from lifegen.plan.sources.hints import AT_REST
from lifegen.plan.timing.auto import choose_timeline
from lifegen.plan.timing.speeds import prevent_strobe
from lifegen.plan.timing.timeline import Timeline

_LONGEST_JOINT_PERIOD = 1000


def stop_tracking_diverging_ships(scene: SceneDraft) -> None:
    """Show the whole paths of ships, if panels share a view that cannot keep pace with them all."""
    automatic = [panel for panel in scene.panels if panel.request.plot_range in ("auto", "follow")]
    if not scene.spec.arrangement.share or len(set(map(_camera_velocity, automatic))) <= 1:
        return
    for panel in automatic:
        if panel.request.camera_tracks(panel.hints):
            panel.request = replace(panel.request, plot_range="all")


def _camera_velocity(panel: PanelDraft) -> Velocity:
    return panel.hints.velocity if panel.request.camera_tracks(panel.hints) else AT_REST


def choose_timelines(scene: SceneDraft) -> None:
    """Set `scene.lead` to the panel that sets the pace, and give every panel its `timeline`.

    The lead is the panel that would run for the most generations by itself. A panel that loops
    leads only if all the panels loop.
    """
    for panel in scene.panels:
        panel.timeline = choose_timeline(panel.request, panel.hints, panel.source)
    lead = scene.lead = max(
        scene.panels, key=lambda panel: (not panel.timeline.is_loop, panel.timeline.generations)
    )
    shared = _extend_to_joint_period(scene)
    shared = prevent_strobe(shared, lead.request.pace, lead.hints, lead.source)
    automatic_start = 0
    if shared.is_loop:  # It must start late enough for every panel.
        starts = [panel.timeline.start for panel in scene.panels if panel.request.start is None]
        automatic_start = max(starts, default=0)
    for panel in scene.panels:
        start = automatic_start if panel.request.start is None else panel.request.start
        panel.timeline = replace(shared, start=start)


def _extend_to_joint_period(scene: SceneDraft) -> Timeline:
    """Return the lead's timeline. A loop is lengthened to a multiple of every panel's period."""
    lead = scene.lead
    period = math.lcm(*(panel.hints.period or 1 for panel in scene.panels))
    if not lead.timeline.is_loop or period == (lead.hints.period or 1):
        return lead.timeline
    if period > _LONGEST_JOINT_PERIOD:
        return replace(lead.timeline, is_loop=False)
    return choose_timeline(lead.request, replace(lead.hints, period=period), lead.source)
