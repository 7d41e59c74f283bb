"""Config → Plan: pace the run, frame it, and lay the picture out."""

from lifegen.analysis.identity import Identity, identify, identify_within
from lifegen.analysis.survey import Run
from lifegen.analysis.words import in_words
from lifegen.base import limits
from lifegen.base.errors import blaming
from lifegen.config.loading import check_colours
from lifegen.config.schema.model import Config, origin_of
from lifegen.life.colony import body_of
from lifegen.plan import pacing
from lifegen.plan.framing import frame
from lifegen.plan.layout import lay_out
from lifegen.plan.plan import Panel, Plan, Scene
from lifegen.plan.timeline import Timeline

_GRAPH_POINTS = 1200
_GLANCE = 24  # generations in which a strobing oscillator shows itself
_MOST_CELLS_TO_GLANCE_AT = 5000


def plan_for(config: Config, is_still: bool = False, scale: float = 1.0, stride: int = 1) -> Plan:
    """With `is_still`, an automatic length is just the one frame, framed for itself.

    `scale` shrinks the picture and `stride` keeps every nth frame, for the sake of a budget.
    """
    check_colours(config)
    if is_still and config.generations is None:
        config = config.model_copy(update={"generations": 1})
    identity = _identity(config)
    panel = _panel(config, identity, _scaled(config.output.size, scale), stride)
    timeline = panel.timeline
    return Plan(
        width=panel.layout.width,
        height=panel.layout.height,
        fps=timeline.fps,
        hold=timeline.hold,
        is_loop=timeline.is_loop,
        scenes=(Scene((panel,)),),
        poster=_poster(panel),
        notes=() if config.generations else (_note(config.name, identity, timeline),),
    )


def _panel(config: Config, identity: Identity, size: int | tuple[int, int], stride: int) -> Panel:
    style = config.style
    run = Run(config.colony, config.engine, config.memory)
    timeline = pacing.pace(config, identity, run)
    framing = frame(config.plot_range, style.aspect, identity, timeline, run)
    with blaming(origin_of(config).source):
        layout = lay_out(style, size, framing.shape, tick_length=len(str(framing.reach)) + 1)
    camera = framing.camera_for(layout)
    if identity.kind == "gun" and timeline.is_loop and config.start is None:
        field = camera.view_at(timeline.time_of(timeline.start)).window(layout.plot).cells
        field = field.union(body_of(run.colony).box or field).grown(field.side // 8)
        timeline = pacing.after_filling(timeline, identity, field)
    sampled = run.visit(timeline.sample(_GRAPH_POINTS)) if style.graph else ()
    census = tuple((universe.generation, universe.population) for universe in sampled)
    return Panel(config.name, run, style, timeline.thinned(stride), layout, camera, census)


def _scaled(size: int | tuple[int, int], scale: float) -> int | tuple[int, int]:
    def side(pixels: int) -> int:
        return max(limits.SMALLEST_PICTURE_SIDE, round(pixels * scale / 2) * 2)

    if scale == 1:
        return size
    return side(size) if isinstance(size, int) else (side(size[0]), side(size[1]))


def _identity(config: Config) -> Identity:
    """As much as the automatic settings need to know, and no more."""
    if config.generations is None:
        return identify(config.colony)
    if config.generations > 1 and config.plot_range in ("auto", "follow"):
        return identify_within(config.colony, 2048)
    if config.output.fps or config.colony.population > _MOST_CELLS_TO_GLANCE_AT:
        return Identity("unknown")
    return identify_within(config.colony, _GLANCE)


def _poster(panel: Panel) -> int:
    """The first frame, unless that shows only a seed."""
    seed = body_of(panel.run.colony).box
    if not seed or panel.timeline.is_loop:
        return 0
    view = panel.view_at(0)
    plot = panel.layout.plot
    share = max(seed.width * view.across / plot.width, seed.height * view.up / plot.height)
    return 0 if share > 0.5 else panel.timeline.frames * 3 // 4


def _note(name: str, identity: Identity, timeline: Timeline) -> str:
    if timeline.frames == 1:
        return f"{name} is {in_words(identity)}; showing generation {timeline.start:,}"
    span = f"generations {timeline.start:,}–{timeline.last:,}"  # noqa: RUF001
    step = f", step {int(timeline.step):,}" if timeline.step > 1 else ""
    pace = f"{timeline.frames:,} frames at {float(timeline.fps):g} fps"
    verb = "looping" if timeline.is_loop else "showing"
    return f"{name} is {in_words(identity)}; {verb} {span}{step}, in {pace}"
