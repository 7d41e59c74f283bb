"""Plans one scene with cells, as a list of passes over a `SceneDraft`.

A pass is a function that fills in more of the draft. The panels of a scene play in step, so they
get one timeline, and only their starts differ.
"""

import math
from collections.abc import Callable
from dataclasses import replace
from typing import TypeAlias

from lifegen.analysis.species import Velocity
from lifegen.config.schema.pace import Pace
from lifegen.config.spec import PanelSpec
from lifegen.plan.annotations.model import Overlay, Slot, Span
from lifegen.plan.camera.passes import choose_framings, delay_loops, make_cameras
from lifegen.plan.drafts import PanelDraft, SceneDraft
from lifegen.plan.layout.passes import lay_out_panels, place_shared_legends
from lifegen.plan.model import Panel
from lifegen.plan.panel import (
    adapt_style,
    choose_lattice,
    finish_panel,
    share_limits,
    share_states,
    tint_periods,
)
from lifegen.plan.populations import check_series, share_graph_scale
from lifegen.plan.sources.base import AT_REST
from lifegen.plan.sources.setup import SourceSetup, check_reachable, set_up_source
from lifegen.plan.timing.auto import TimingRequest, choose_timeline, find_needed_hints
from lifegen.plan.timing.speeds import prevent_strobe, warn_of_strobe
from lifegen.plan.timing.timeline import Timeline

_LONGEST_JOINT_PERIOD = 1000

# Returns a panel's legend as a value that is equal for two whose colours mean the same.
LegendLister: TypeAlias = Callable[[Panel], object]


def plan_panels(scene: SceneDraft, pace: Pace, list_legend: LegendLister) -> tuple[Panel, ...]:
    """Fill in a scene's draft, and return its finished panels."""
    set_up_panels(scene, pace)
    share_limits(scene)
    share_states(scene)
    tint_periods(scene)
    stop_tracking_diverging_ships(scene)
    choose_timelines(scene)
    check_timelines(scene)
    choose_framings(scene)
    panels = place_panels(scene, list_legend)
    write_messages(scene)
    return share_graph_scale(panels) if scene.spec.arrangement.share else panels


def place_panels(scene: SceneDraft, list_legend: LegendLister) -> tuple[Panel, ...]:
    """Lay out the panels and finish them. Those whose legends are alike give them to the page."""
    timelines, warnings = [panel.timeline for panel in scene.panels], list(scene.warnings)

    def finish(has_one_legend: bool) -> list[Panel]:
        scene.warnings = list(warnings)
        for panel, timeline in zip(scene.panels, timelines, strict=True):
            panel.timeline = timeline
        lay_out_panels(scene, has_one_legend)
        make_cameras(scene)
        delay_loops(scene)
        return [finish_panel(scene, panel) for panel in scene.panels]

    # A shared legend lies on the scene's background, where another's colours may not show.
    styles = [panel.spec.style for panel in scene.panels]
    keyed = [index for index, style in enumerate(styles) if style.legend]
    sharers = [index for index in keyed if styles[index].background == scene.spec.style.background]
    has_one_legend = len(styles) > 1 and sharers == keyed and len(keyed) != 1
    panels = finish(has_one_legend)
    if len(sharers) < 2:
        return tuple(panels)
    # Only a finished panel has a legend to compare, so the layout had to guess.
    legends = {index: list_legend(panels[index]) for index in sharers}
    if has_one_legend and any(legend != legends[keyed[0]] for legend in legends.values()):
        panels = finish(has_one_legend=False)
    for index in place_shared_legends(scene, legends):
        own = tuple(each for each in panels[index].overlays if each.slot is not Slot.LEGEND)
        panels[index] = replace(panels[index], overlays=own)
    return tuple(panels)


def plan_page_overlays(scene: SceneDraft) -> tuple[Overlay, ...]:
    """Return the titles and shared legends around a grid, timed by its first panel."""
    if not scene.spec.is_grid:
        return ()
    spans = replace(scene.make_span_finder(scene.panels[0]), place_of=scene.spec.place_of)
    overlays = list(spans.plan_texts(scene.spec.style.titles, Slot.TITLE))
    whole = Span(range(spans.timeline.frames), is_open_ended=True)
    for slot, titles in [
        (Slot.COLUMN_TITLE, scene.spec.arrangement.column_titles),
        (Slot.ROW_TITLE, scene.spec.arrangement.row_titles),
    ]:
        overlays += [Overlay(slot, text, whole, position=n) for n, text in enumerate(titles)]
    if scene.page.legends:
        overlays.append(Overlay(Slot.LEGEND, "", whole))
    return tuple(overlays)


def set_up_panels(scene: SceneDraft, pace: Pace) -> None:
    """Begin a draft for each panel, with its source and with what is known of its behaviour."""
    specs = scene.spec.panels
    previous_panels = [
        None if spec.continues is None else scene.previous_panels[spec.continues] for spec in specs
    ]
    setups = list(map(set_up_source, specs, previous_panels))
    pace = _fit_pace_to_boards(scene, pace, setups)
    if scene.film.unplayable_fps and scene.film.is_film:  # It must stay in step with its subtitles.
        pace = pace.in_seconds(scene.film.unplayable_fps)
    for spec, previous, setup in zip(specs, previous_panels, setups, strict=True):
        scene.panels.append(_set_up_panel(scene, spec, previous, setup, pace))


def _fit_pace_to_boards(scene: SceneDraft, pace: Pace, setups: list[SourceSetup]) -> Pace:
    """Make a scene with boards end where the longest run of them does, unless it ends sooner."""
    remaining = [source.length - (start or 0) for source, start, _ in setups if source.length]
    if not remaining:
        return pace
    most = max(remaining)
    if not pace.has_length:
        return pace._replace(generations=most)
    if len(remaining) == len(setups) and not pace.duration and (pace.generations or 0) > most:
        scene.warnings.append(
            f"`generations` is {pace.generations:,}, but {most:,} boards are left"
        )
        return pace._replace(generations=most)
    return pace


def _set_up_panel(
    scene: SceneDraft, spec: PanelSpec, previous: Panel | None, setup: SourceSetup, pace: Pace
) -> PanelDraft:
    source, start, warnings = setup
    spec = replace(spec, style=adapt_style(spec.style, source))
    scene.warnings += warnings
    plot_range = spec.plot_range or (previous.plot_range if previous else "auto")
    request = TimingRequest(
        pace=pace,
        start=start,
        plot_range=plot_range,
        fps=scene.film.fps,
        lookback=spec.style.lookback,
        has_history=spec.style.history,
        resamples=scene.film.conventions.resamples_timing,
    )
    hints = find_needed_hints(request, source)
    lattice = choose_lattice(spec.style, source, previous)
    return PanelDraft(spec, previous, plot_range, source, request, hints, lattice)


def check_timelines(scene: SceneDraft) -> None:
    """Refuse a timeline that a panel's source or series could never get to the end of."""
    for panel in scene.panels:
        check_reachable(panel.spec, panel.source, panel.timeline.last)
        scene.notes += check_series(panel.spec, panel.source, panel.timeline)


def write_messages(scene: SceneDraft) -> None:
    """Tell the user what was chosen for them, and what will not look as they may expect."""
    lead = scene.lead
    if not lead.request.pace.has_length:
        what = f"{scene.name_of(lead)} is {lead.hints.description}"
        scene.notes.append(f"{what}; {_describe_timeline(lead.timeline)}")
    if warning := warn_of_strobe(lead.timeline, lead.request.pace, lead.hints):
        scene.warnings.append(warning)
    for panel in scene.panels:
        length = panel.source.length
        if length and panel.timeline.last >= length:
            scene.warnings.append(f"the boards end with board {length - 1:,}, which is then held")
    if scene.film.unplayable_fps and not (scene.film.is_film or lead.request.pace.is_timed):
        scene.warnings.append(
            f"browsers cannot play this format above {scene.film.fps} fps, so it shows every frame "
            "at that rate and lasts longer; to skip generations instead, give a `speed`"
        )
    if scene.spec.timing.move and not scene.spec.timing.carries_on:
        scene.warnings.append("`move` does nothing, as the scene has its own colony")


def _describe_timeline(timeline: Timeline) -> str:
    if timeline.frames == 1:
        return f"showing generation {timeline.start:,}"
    verb = "looping" if timeline.is_loop else "showing"
    span = f"generations {timeline.start:,}–{timeline.last:,}"  # noqa: RUF001
    has_whole_step = timeline.step > 1 and timeline.step % 1 == 0
    step = f", step {int(timeline.step):,}" if has_whole_step else ""
    return f"{verb} {span}{step}, in {timeline.frames:,} frames at {float(timeline.fps):g} fps"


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
