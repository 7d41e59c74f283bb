"""Holds the passes that give each panel of a scene its camera."""

from dataclasses import replace
from fractions import Fraction

from lifegen.base.geometry import Box, bounding_box
from lifegen.plan.camera import targets
from lifegen.plan.camera.camera import Camera
from lifegen.plan.camera.framing import Subject, choose_framing, frame_chart
from lifegen.plan.camera.targets import CameraTarget, project_target
from lifegen.plan.drafts import PanelDraft, SceneDraft

_USUAL_MOVE = Fraction(3, 2)  # seconds
_LEAST_EXPLOSION = 500  # cells; the R-pentomino never has so many
_MOST_ROOM_FOR_A_CELL = 50  # in an explosion. Ash with its gaps, and streams of ships, are thinner.
_MOST_ROOM_FOR_EXPLOSIONS = Fraction(3, 2)  # a view's side, over that which the other rules need
_CLOSEST_CROP = 48  # cells across, which are enough to show a rule's texture


def choose_framings(scene: SceneDraft) -> None:
    """Give each panel its `framing`, unless it keeps the camera of the scene before."""
    for panel in scene.panels:
        if panel.spec.style.is_chart:
            panel.framing = frame_chart(panel.spec.style.aspect)
    framed = [panel for panel in scene.panels if not (panel.framing or _keeps_camera(scene, panel))]
    subjects = [_find_subject(scene, panel) for panel in framed]
    if scene.spec.arrangement.share:
        subjects = _crop_explosions(scene, framed, subjects)
    automatic = [subject for subject in subjects if isinstance(subject, CameraTarget)]
    is_shared = automatic and scene.spec.arrangement.share
    shared = targets.merge_targets(automatic) if is_shared else None
    for panel, subject in zip(framed, subjects, strict=True):
        if isinstance(subject, CameraTarget):
            subject = shared or subject
            if _frames_whole_cells(scene):
                subject = targets.snap_to_cells(subject)
        aspect = panel.spec.style.aspect
        panel.framing = choose_framing(subject, aspect, panel.timeline, panel.source, panel.lattice)


def _crop_explosions(
    scene: SceneDraft, panels: list[PanelDraft], subjects: list[Subject]
) -> list[Subject]:
    """Keep rules that fill the plane from setting a shared view, in which others would be specks.

    Their panels keep the common scale, and are seen to overflow.
    """
    boxes = {
        index: box
        for index, subject in enumerate(subjects)
        if isinstance(subject, CameraTarget) and (box := bounding_box(*subject.boxes.values()))
    }
    rules = {index: panels[index].source.rule_name for index in boxes}
    if len(set(rules.values())) < 2:
        return subjects
    exploding = {rules[index] for index, box in boxes.items() if _explodes(panels[index], box)}
    sides = {rule: max(boxes[n].side for n in boxes if rules[n] == rule) for rule in rules.values()}
    calm = [side for rule, side in sides.items() if rule not in exploding]
    widest = _MOST_ROOM_FOR_EXPLOSIONS * max(_CLOSEST_CROP, max(calm, default=min(sides.values())))
    cropped = {n: rule for n, rule in rules.items() if rule in exploding and sides[rule] > widest}
    middles = {}
    for index in cropped:
        panel = panels[index]
        seed = panel.source.seed.box or boxes[index]
        middle = seed.grown(max(0, _CLOSEST_CROP - seed.side) // 2)
        (last,) = panel.source.visit([panel.timeline.last])
        if not last.box_within(middle):  # A replicator may leave it empty, and would look dead.
            return subjects
        middles[index] = targets.still_target(panel.lattice.project_box(middle), panel.source)
    if names := ", ".join(dict.fromkeys(cropped.values())):
        scene.notes.append(f"cells outgrow the view under {names}; `plot_range: all` shows them")
    return [middles.get(index, subject) for index, subject in enumerate(subjects)]


def _explodes(panel: PanelDraft, box: Box) -> bool:
    """Return whether a panel's cells multiply and crowd the box that it would show."""
    if panel.request.plot_range == "all" or panel.hints.comes_to_rest:
        return False
    (last,) = panel.source.visit([panel.timeline.last])
    crowd = box.width * box.height // _MOST_ROOM_FOR_A_CELL
    return last.population > max(_LEAST_EXPLOSION, 3 * panel.source.seed.population, crowd)


def _frames_whole_cells(scene: SceneDraft) -> bool:
    """Return whether a small, still view ends at the edges of cells, as in a figure's panels."""
    must_tile = isinstance(scene.size, tuple) and scene.spec.arrangement.gap == 0
    return scene.spec.is_grid and not (scene.film.is_film or must_tile)


def _keeps_camera(scene: SceneDraft, panel: PanelDraft) -> bool:
    """Return whether a panel carries on, and nothing asks for its camera to be worked out anew."""
    if not scene.continues_camera(panel) or panel.spec.plot_range is not None:
        return False
    plot_range = panel.request.plot_range
    is_still_following = plot_range == "follow" and panel.timeline.step
    return not (isinstance(plot_range, list) or is_still_following)


def _find_subject(scene: SceneDraft, panel: PanelDraft) -> Subject:
    """Return what a panel must show. Limits and targets are in the plane, not in cells."""
    plot_range = panel.request.plot_range
    source = panel.source
    if limits := targets.find_fixed_limits(plot_range, source, panel.lattice):
        return limits
    if isinstance(plot_range, list):
        return plot_range
    if panel.request.has_history and panel.timeline.is_frozen:  # A still shows all of its past.
        source = source.with_history() or source
    target = targets.find_target(panel.request, panel.hints, panel.timeline, source)
    if panel.period_tints and len(target.boxes) == 1:  # A still shows its dead cells too.
        box = target.boxes[0]
        target = target._replace(boxes={0: box.union(panel.period_tints.cells.box or box)})
    target = project_target(target, panel.lattice, panel.hints, panel.timeline, source)
    labels = scene.make_span_finder(panel).plan_labels(panel.spec.style)
    return targets.include_labels(target, labels, panel.timeline, panel.lattice)


def make_cameras(scene: SceneDraft) -> None:
    """Give each panel its `camera`, now that the size of its plot is known."""
    for panel in scene.panels:
        panel.camera = _make_camera(scene, panel)


def _make_camera(scene: SceneDraft, panel: PanelDraft) -> Camera:
    """Return a panel's camera. One that carries on starts where the last one ended."""
    timeline = panel.timeline
    camera = panel.framing and panel.framing.make_camera(panel.layout, timeline)
    previous = panel.previous
    if not (previous and scene.continues_camera(panel)):
        assert camera
        return camera
    end = previous.timeline.frames
    frame_before, first = (
        previous.camera.view_at(frame).recentred(previous.layout.plot, panel.layout.plot)
        for frame in (end - 1, end)
    )
    if not camera:  # It stays where it was, or keeps pace with the same ship.
        skipped = timeline.start - (previous.timeline.start + previous.timeline.elapsed(end))
        camera = Camera(timeline, {0: first}, previous.camera.velocity).advanced(skipped)
    jumps_in_time = panel.spec.start is not None and panel.spec.plot_range is None
    move = _USUAL_MOVE if scene.spec.timing.move is None else scene.spec.timing.move
    seconds = min(move, (timeline.frames - 1) / timeline.fps)
    would_stop_dead = camera.is_still and frame_before != first
    if jumps_in_time or not seconds or (first == camera.view_at(0) and not would_stop_dead):
        return camera
    if camera.is_still:  # The move must end on the very pixels that the still view is drawn on.
        camera = Camera(timeline, {0: camera.view_at(0).snapped()})
    return camera.eased_from(frame_before.snapped(), first.snapped(), seconds)


def delay_loops(scene: SceneDraft) -> None:
    """Start an automatic loop late enough that streams and trails already reach out of view.

    Until then the picture still gains something in each period, and the loop would not close.
    """
    delay = max(map(_time_to_fill_view, scene.panels))
    for panel in scene.panels:
        if delay and panel.request.start is None:
            panel.timeline = replace(panel.timeline, start=panel.timeline.start + delay)
            panel.camera = panel.camera.advanced(delay)


def _time_to_fill_view(panel: PanelDraft) -> int:
    hints = panel.hints
    has_wake = hints.leaves_trail or (hints.travels and panel.request.has_history)
    is_automatic_loop = panel.timeline.is_loop and panel.request.start is None
    if not (is_automatic_loop and (hints.emits_stream or has_wake)):
        return 0
    view = panel.camera.view_at(0)._replace(lattice=panel.lattice)
    in_view = view.window(panel.layout.plot).cells
    if hints.emits_stream:  # The gun itself may be out of view.
        in_view = in_view.union(panel.source.seed.box or in_view)
    return hints.time_to_cross(in_view.grown(in_view.side // 8))
