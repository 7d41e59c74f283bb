"""Defines the drafts of a scene and its panels, which planning fills in one pass at a time.

Each field below the first few is set by the pass that is named beside it.
"""

from dataclasses import dataclass, field
from fractions import Fraction

from lifegen.config.schema.boxes import PlotRange
from lifegen.config.schema.size import PictureSize
from lifegen.config.spec import FilmSpec, PanelSpec, SceneSpec
from lifegen.plan.annotations.spans import SpanFinder
from lifegen.plan.camera.camera import Camera
from lifegen.plan.camera.framing import Framing
from lifegen.plan.camera.view import Lattice
from lifegen.plan.layout.context import LayoutContext
from lifegen.plan.layout.grid import Page
from lifegen.plan.layout.panel import Layout
from lifegen.plan.model import Panel, PeriodTints
from lifegen.plan.sources.base import FrameSource, Hints
from lifegen.plan.timing.auto import TimingRequest
from lifegen.plan.timing.timeline import Timeline


@dataclass
class PanelDraft:
    """Holds what has been decided so far about one panel."""

    spec: PanelSpec
    previous: Panel | None  # the panel that it carries on from
    plot_range: PlotRange  # as it is given here, or else in that panel
    source: FrameSource
    request: TimingRequest
    hints: Hints
    lattice: Lattice

    period_tints: PeriodTints | None = None  # tint_periods
    timeline: Timeline = field(init=False)  # choose_timelines
    framing: Framing | None = None  # choose_framings; it stays None if the camera carries on
    layout: Layout = field(init=False)  # lay_out_panels
    camera: Camera = field(init=False)  # make_cameras


@dataclass
class SceneDraft:
    """Holds what has been decided so far about one scene with cells."""

    film: FilmSpec
    spec: SceneSpec
    size: PictureSize
    context: LayoutContext
    previous_panels: tuple[Panel, ...]  # those of the last scene that had any
    is_first: bool  # whether it opens the film

    panels: list[PanelDraft] = field(default_factory=list)  # set_up_panels
    lead: PanelDraft = field(init=False)  # choose_timelines; the panel that sets the pace
    page: Page = field(init=False)  # lay_out_panels
    notes: list[str] = field(default_factory=list)
    warnings: list[str] = field(default_factory=list)

    def continues_camera(self, panel: PanelDraft) -> bool:
        """Return whether a panel's camera can start from where the scene before left one."""
        previous = panel.previous
        if not (previous and self.continues_layout) or previous.lattice != panel.lattice:
            return False
        return not (previous.style.is_chart or panel.spec.style.is_chart)

    @property
    def continues_layout(self) -> bool:
        """Whether it has as many panels as the scene before, so that each can continue one."""
        return len(self.previous_panels) == len(self.spec.panels)

    def name_of(self, panel: PanelDraft) -> str:
        """Return what captions and notes call one of its panels."""
        return panel.spec.name or panel.source.name or self.film.name

    def make_span_finder(self, panel: PanelDraft) -> SpanFinder:
        """Return what finds the frames of a panel's labels and texts, once it has a timeline."""
        first_hold, _ = self.film.hold or panel.timeline.hold
        hold = first_hold if self.is_first else Fraction(0)
        return SpanFinder(panel.timeline, hold, panel.spec.place_of)
