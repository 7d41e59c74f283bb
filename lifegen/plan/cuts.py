"""The camera of a panel that carries on from the scene before."""

from fractions import Fraction

from lifegen.config.schema.settings import Scene
from lifegen.plan.camera import BEGINNING, Arriving, Camera, Steady, View, destination, later
from lifegen.plan.layout import Rect
from lifegen.plan.plan import Panel
from lifegen.plan.timeline import Timeline

_USUAL_MOVE = Fraction(3, 2)  # seconds


def kept(before: Panel, plot: Rect, start: int) -> Camera:
    """The camera of the scene before: where it ended, and still keeping pace with any ship."""
    camera = destination(before.camera)
    view = _last_view(before, 0, plot)
    if not isinstance(camera, Steady):
        return Steady(view)
    timeline = before.timeline
    jump = start - (before.run.origin + timeline.start + timeline.elapsed(timeline.frames))
    return later(Steady(view, camera.velocity), jump)


def arriving(before: Panel, keys: Scene, camera: Camera, timeline: Timeline, plot: Rect) -> Camera:
    """Ease from the view before, unless there is no need or the scene asks for a cut."""
    camera = destination(camera)
    move = _USUAL_MOVE if keys.move is None else keys.move
    seconds = min(move, (timeline.frames - 1) / timeline.fps)
    earlier, first = (_last_view(before, n, plot) for n in (-1, 0))
    is_unbroken = first == camera.view_at(BEGINNING) and (
        earlier == first or not isinstance(camera, Steady) or not camera.is_still
    )
    has_jumped = keys.start is not None and not keys.has("plot_range")
    if not seconds or is_unbroken or has_jumped:
        return camera
    if isinstance(camera, Steady) and camera.is_still:
        camera = Steady(camera.first.snapped())
    return Arriving(first.snapped(), earlier.snapped(), timeline.fps, seconds, camera)


def _last_view(panel: Panel, offset: int, plot: Rect) -> View:
    """Just after a panel's last frame, or before that, with the same centre in another plot."""
    timeline = panel.timeline
    view = panel.view_at(timeline.frames + offset)
    dx = (panel.layout.plot.width - plot.width) / view.across / 2
    dy = (panel.layout.plot.height - plot.height) / view.up / 2
    return view._replace(x=view.x + dx, y=view.y + dy)
