"""A Plan: a config with every `auto` settled."""

from dataclasses import dataclass, replace
from fractions import Fraction
from functools import cached_property

from lifegen.analysis.identity import Identity, identify, identify_within
from lifegen.analysis.survey import Run
from lifegen.analysis.words import in_words
from lifegen.base import limits
from lifegen.base.errors import blaming
from lifegen.config.schema.model import Config, origin_of
from lifegen.config.schema.style import Style
from lifegen.life.colony import body_of
from lifegen.plan import pacing
from lifegen.plan.camera import Camera
from lifegen.plan.framing import frame
from lifegen.plan.layout import Layout, lay_out
from lifegen.plan.timeline import Timeline

OLD_AGE = 32  # generations after which a cell's colour stops changing
_GRAPH_POINTS = 1200
_GLANCE = 24  # generations in which a strobing oscillator shows itself
_MOST_CELLS_TO_GLANCE_AT = 5000


@dataclass(frozen=True)
class Plan:
    name: str
    run: Run
    style: Style
    timeline: Timeline
    layout: Layout
    camera: Camera
    census: tuple[tuple[int, int], ...]  # generations and populations, for the graph
    note: str | None  # what was chosen for the user

    @property
    def history(self) -> int:
        return _history(self.style)

    @property
    def is_shaded(self) -> bool:
        """Whether cells are ever about as small as pixels, and so drawn in shades."""
        views = (self.camera.view_at(Fraction(time)) for time in self.timeline.sample(20))
        return any(min(view.across, view.up) < 2 and not view.is_sharp for view in views)

    @property
    def is_bold(self) -> bool:
        """Whether all that moves is distinct marks in one colour, with nothing faint or fine."""
        view, style = self.camera.view_at(self.timeline.moment(0)), self.style
        is_plain = self.camera.is_still and not (self.history or style.grid or style.caption)
        return is_plain and min(view.across, view.up) >= 4

    @cached_property
    def poster(self) -> int:
        """The frame that best stands for the whole: the first, unless that is only a seed."""
        first = body_of(self.run.colony).box
        view, plot = self.camera.view_at(self.timeline.moment(0)), self.layout.plot
        share = (
            max(first.width * view.across / plot.width, first.height * view.up / plot.height)
            if first
            else 1
        )
        return 0 if self.timeline.is_loop or share > 0.5 else self.timeline.frames * 3 // 4


def plan_for(config: Config, is_still: bool = False, scale: float = 1.0, stride: int = 1) -> Plan:
    """With `is_still`, an automatic length is just the one frame, framed for itself.

    `scale` shrinks the picture and `stride` keeps every nth frame, for the sake of a budget.
    """
    if is_still and config.generations is None:
        config = replace(config, generations=1)
    style, output = config.style, config.output
    run, identity = Run(config.colony, config.engine, config.memory), _identity(config)
    told = config.generations, config.start, config.step, output.fps, output.hold
    timeline = pacing.pace(
        pacing.TimeSettings(*told, config.plot_range, _history(style)), identity, run
    )
    framing = frame(config.plot_range, style.aspect, identity, timeline, run)
    with blaming(origin_of(config).source):
        layout = lay_out(
            style, _scaled(output.size, scale), framing.shape, len(str(framing.reach)) + 1
        )
    camera = framing.camera_for(layout)
    if identity.kind == "gun" and timeline.is_loop and config.start is None:
        field = camera.view_at(timeline.moment(0)).window(layout.plot).cells
        field = field.union(body_of(run.colony).box or field).grown(field.side // 8)
        timeline = pacing.after_filling(timeline, identity, field)
    sampled = run.visit(timeline.sample(_GRAPH_POINTS)) if style.graph else ()
    census = tuple((universe.generation, universe.population) for universe in sampled)
    note = None if config.generations else _note(config.name, identity, timeline)
    return Plan(config.name, run, style, timeline.thinned(stride), layout, camera, census, note)


def _scaled(size: int | tuple[int, int], scale: float) -> int | tuple[int, int]:
    def side(pixels: int) -> int:
        return (
            pixels
            if scale == 1
            else max(limits.SMALLEST_PICTURE_SIDE, round(pixels * scale / 2) * 2)
        )

    return side(size) if isinstance(size, int) else (side(size[0]), side(size[1]))


def _history(style: Style) -> int:
    """How many generations back the colours look."""
    return max(style.trail, {"none": 0, "change": 1, "age": OLD_AGE}[style.color_by])


def _identity(config: Config) -> Identity:
    """As much as the automatic settings need to know, and no more."""
    if config.generations is None:
        return identify(config.colony)
    if config.generations > 1 and config.plot_range in ("auto", "follow"):
        return identify_within(config.colony, 2048)
    if config.output.fps or config.colony.population > _MOST_CELLS_TO_GLANCE_AT:
        return Identity("unknown")
    return identify_within(config.colony, _GLANCE)


def _note(name: str, identity: Identity, timeline: Timeline) -> str:
    span = f"generations {timeline.start:,}–{timeline.last:,}"  # noqa: RUF001
    if timeline.frames == 1:
        return f"{name} is {in_words(identity)}; showing generation {timeline.start:,}"
    step = f", step {int(timeline.step):,}" if timeline.step > 1 else ""
    pace = f"{timeline.frames:,} frames at {float(timeline.fps):g} fps"
    verb = "looping" if timeline.is_loop else "showing"
    return f"{name} is {in_words(identity)}; {verb} {span}{step}, in {pace}"
