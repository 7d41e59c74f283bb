"""Defines what `resolve.py` hands to the planner: a film, its scenes and their panels.

A spec is plain, frozen data. Inheritance between the levels of a config has been applied, and so
has every difference between a clip and a film. A clip is simply a film of one scene.
"""

from dataclasses import dataclass
from fractions import Fraction
from functools import cached_property

from lifegen.base.errors import Place
from lifegen.base.geometry import Box
from lifegen.base.subtitles import Cue
from lifegen.boards.model import Boards
from lifegen.config.assets.audio import Sound
from lifegen.config.assets.builder import ColonyBuilder
from lifegen.config.schema.parts import Part
from lifegen.config.schema.plot_range import AxisLimits, PlotRange
from lifegen.config.schema.settings import Arrangement, Expect
from lifegen.config.schema.size import PictureSize
from lifegen.config.schema.style import Style
from lifegen.config.schema.tracks import Track
from lifegen.config.timing import SceneTiming
from lifegen.config.yaml.tree import LocatedDict, locate
from lifegen.rules.rule import Rule


@dataclass(frozen=True)
class PanelSpec:
    """Describes one colony in one plot. None leaves a choice to the planner."""

    name: str | None  # None stands for the pattern's own name, or else the film's
    builder: ColonyBuilder | None  # None if it carries on from the scene before
    boards: Boards | None  # shown in place of the builder's colony, which is then empty
    added_parts: tuple[Part, ...]
    removed_boxes: tuple[Box, ...]
    rule: Rule | None
    engine: str
    memory: int
    start: int | None
    plot_range: PlotRange | None  # None keeps that of the scene before, or else is `auto`
    style: Style
    expect: Expect
    tree: LocatedDict  # as typed, for messages

    def place_of(self, *path: str | int) -> Place:
        return locate(self.tree, path)


@dataclass(frozen=True)
class Narration:
    """Holds what is spoken in one scene."""

    voice: Sound | None = None
    says: str | tuple[Cue, ...] | None = None  # Cues are timed from the start of the scene.


@dataclass(frozen=True)
class SceneSpec:
    """Describes a stretch of time in which one or more panels play in step."""

    name: str | None
    style: Style
    timing: SceneTiming
    narration: Narration
    panels: tuple[PanelSpec, ...]
    arrangement: Arrangement
    is_grid: bool  # whether it lists `panels`, and so has a title above them and gaps between
    frames_whole_cells: bool  # whether a small, still view ends at the edges of cells
    is_continued: bool  # whether the next scene begins with the next generation
    message_prefix: str  # such as "scene 2: "

    def place_of(self, *path: str | int) -> Place:
        return locate(self.timing.tree, path)


@dataclass(frozen=True)
class CardSpec:
    """Describes a scene that shows only text."""

    name: str | None
    style: Style
    timing: SceneTiming
    narration: Narration
    text: str
    subtitle: str


@dataclass(frozen=True)
class Conventions:
    """Lists the defaults in which a clip and a film differ. `CLIP` and `FILM` have the values."""

    may_loop: bool  # whether the last frame may lead back to the first
    # Whether the picture has a shape of its own, which every plot fills. Otherwise a picture with
    # one number for its size takes the shape of its plot.
    fills_picture: bool
    # Whether automatic timing is chosen at its natural frame rate and then resampled to the film's.
    resamples_timing: bool
    tick_length: int | None  # the characters kept free for a tick's number; None fits the numbers
    insets_labels: bool  # whether labels keep out of the margin that players may cover


CLIP = Conventions(
    may_loop=True,
    fills_picture=False,
    resamples_timing=False,
    tick_length=None,
    insets_labels=False,
)
FILM = Conventions(
    may_loop=False,
    fills_picture=True,
    resamples_timing=True,
    tick_length=5,
    insets_labels=True,
)


@dataclass(frozen=True)
class FilmSpec:
    """Describes everything that the planner needs to plan one picture or animation."""

    name: str
    source: str  # the file or name that messages call it by
    scenes: tuple[SceneSpec | CardSpec, ...]
    selected_scene: int | None  # the index of the only scene to play
    conventions: Conventions
    size: PictureSize
    dpi: Fraction | None  # if the picture has a size on paper
    fps: Fraction | None
    hold: tuple[Fraction, Fraction] | None  # extra seconds on the first and last frames
    poster: int | None  # the generation whose frame stands for the whole
    is_still: bool  # A still has no cross-fades, and need not show every label.
    fades_text: bool  # whether any text or label may fade in or out
    # Whether titles and captions keep to the picture's edges. Otherwise they sit beside the plot.
    has_fixed_text_layout: bool
    is_self_paced: bool  # whether lifegen chooses both the length and the frame rate
    is_dark_twin: bool
    tracks: tuple[Track, ...]
    subtitles: tuple[Cue, ...]  # besides those of the scenes
    burns_subtitles: bool  # whether they are drawn into the picture
    hides_chart_cursor: bool

    @cached_property
    def gives_axis_limits(self) -> bool:
        """Whether any panel's `plot_range` is numbers, or has them in a keyframe."""
        scenes = [scene for scene in self.scenes if isinstance(scene, SceneSpec)]
        ranges: list[object] = []
        for given in (panel.plot_range for scene in scenes for panel in scene.panels):
            ranges += [keyframe.range for keyframe in given] if isinstance(given, list) else [given]
        return any(isinstance(each, AxisLimits) for each in ranges)
