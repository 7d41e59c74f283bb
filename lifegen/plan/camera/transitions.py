"""Makes the camera of a panel that carries on from the scene before, so that nothing jumps.

`passes.py` calls it while it makes a scene's cameras.
"""

from fractions import Fraction

from lifegen.plan.camera.cameras import (
    BEGINNING,
    Camera,
    LinearCamera,
    TransitionCamera,
    without_transition,
)
from lifegen.plan.camera.view import View
from lifegen.plan.layout.rect import Rect
from lifegen.plan.model import Panel
from lifegen.plan.timing.timeline import Timeline

_USUAL_MOVE = Fraction(3, 2)  # seconds


def continue_camera(previous: Panel, plot: Rect, start: int) -> Camera:
    """Return a camera that stays where the previous panel's ended, or keeps pace with its ship."""
    camera = without_transition(previous.camera)
    timeline = previous.timeline
    view = _view_in_new_plot(previous, timeline.frames, plot)
    if not isinstance(camera, LinearCamera):
        return LinearCamera(view)
    generations_skipped = start - (timeline.start + timeline.elapsed(timeline.frames))
    return LinearCamera(view, camera.velocity).advanced(generations_skipped)


def ease_into(
    camera: Camera, previous: Panel, move: Fraction | None, timeline: Timeline, plot: Rect
) -> Camera:
    """Return a camera that eases from the previous panel's last view into this one.

    `move` is the scene's key of that name. With 0 seconds, or with no need, there is no transition.
    """
    camera = without_transition(camera)
    seconds = min(_USUAL_MOVE if move is None else move, (timeline.frames - 1) / timeline.fps)
    frame_before = _view_in_new_plot(previous, previous.timeline.frames - 1, plot)
    first = _view_in_new_plot(previous, previous.timeline.frames, plot)
    is_fixed = isinstance(camera, LinearCamera) and camera.is_still
    would_stop_dead = is_fixed and frame_before != first
    if not seconds or (first == camera.view_at(BEGINNING) and not would_stop_dead):
        return camera
    if is_fixed:  # The move must end on the very pixels that the still view is drawn on.
        camera = LinearCamera(camera.view_at(BEGINNING).snapped())
    return TransitionCamera(first.snapped(), frame_before.snapped(), timeline.fps, seconds, camera)


def _view_in_new_plot(panel: Panel, frame: int, plot: Rect) -> View:
    return panel.camera_view_at(frame).recentred(panel.layout.plot, plot)
