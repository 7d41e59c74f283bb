"""Defines the spec of a film: plain, frozen data that says all that the planner needs to know.

Inheritance between the levels of a config has been applied, and so has every difference between a
clip and a film. A clip is simply a film of one scene.

An output's fingerprint is a hash of its spec. Only the fields with `compare=False` are left out,
so such a field must never change a pixel.
"""

from dataclasses import dataclass, field
from fractions import Fraction

from lifegen.base.geometry import Box
from lifegen.base.subtitles import Cue
from lifegen.boards.model import Boards
from lifegen.config.assets.audio import Sound
from lifegen.config.assets.builder import ColonyBuilder
from lifegen.config.assets.series import Series
from lifegen.config.schema.boxes import PlotRange
from lifegen.config.schema.narration import Track
from lifegen.config.schema.parts import Part
from lifegen.config.schema.settings import Arrangement, Expect
from lifegen.config.schema.size import PictureSize
from lifegen.config.schema.style import Style
from lifegen.config.timing import SceneTiming
from lifegen.config.tree import Places
from lifegen.rules.rule import Rule


@dataclass(frozen=True)
class PanelSpec:
    """Describes one colony in one plot. None leaves a choice to the planner."""

    name: str | None  # None stands for the pattern's own name, or else the film's
    builder: ColonyBuilder | None  # None if it carries on from the scene before
    boards: Boards | None  # shown in place of the builder's colony, which is then empty
    series: tuple[Series, ...]
    added_parts: tuple[Part, ...]
    removed_boxes: tuple[Box, ...]
    rule: Rule | None
    start: int | None
    plot_range: PlotRange | None  # None keeps that of the scene before, or else is `auto`
    style: Style
    expect: Expect
    engine: str = field(compare=False)  # All engines give the same cells.
    memory: int = field(compare=False)
    place_of: Places = field(compare=False)
    continues: int | None = None  # the index of the panel that it carries on from


@dataclass(frozen=True)
class Narration:
    """Holds what is spoken in one scene."""

    voice: Sound | None
    says: str | tuple[Cue, ...] | None  # Cues are timed from the start of the scene.


@dataclass(frozen=True)
class SceneSpec:
    """Describes a stretch of time in which one or more panels play in step, or a card is shown."""

    name: str | None
    style: Style
    timing: SceneTiming
    narration: Narration
    place_of: Places = field(compare=False)
    panels: tuple[PanelSpec, ...]  # A card has none.
    card: str
    subtitle: str  # under the card's text
    arrangement: Arrangement
    is_grid: bool  # whether it lists `panels`, and so has a title above them and gaps
    is_continued: bool = False  # whether the next scene begins with the next generation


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
    """Describes one picture or animation."""

    name: str
    builder: ColonyBuilder  # of the top level's colony, or else of the first panel's
    expect: Expect  # about that colony
    scenes: tuple[SceneSpec, ...]
    selected_scene: int | None  # the index of the only scene to play
    conventions: Conventions
    size: PictureSize
    dpi: Fraction | None  # if the picture has a size on paper
    fps: Fraction | None
    hold: tuple[Fraction, Fraction] | None  # extra seconds on the first and last frames
    plays: int  # 0 is for ever
    max_size: int | None  # in bytes
    poster: int | None  # the generation whose frame stands for the whole
    is_self_paced: bool  # whether lifegen chooses both the length and the frame rate
    tracks: tuple[Track, ...]
    subtitles: tuple[Cue, ...]  # besides those of the scenes
    burns_subtitles: bool  # whether they are drawn into the picture
    source: str = field(compare=False)  # the file or name that messages call it by
    place_of: Places = field(compare=False)
    is_dark_twin: bool = False  # whether it is the copy that `output.dark` asks for
    # The format of an output sets the rest, but only where that changes the picture.
    is_still: bool = False  # A still has no cross-fades, and need not show every label.
    is_video: bool = False  # Players cover a video's edges, so its text keeps in from them.
    skips_text_fades: bool = False  # so that a still or a poster has no half-faded text
    hides_chart_cursor: bool = False  # as a still of `graph: only` is of the whole run
    # The frame rate that was asked for, if the format cannot play it and `fps` is therefore lower.
    unplayable_fps: Fraction | None = None

    @property
    def is_film(self) -> bool:
        """Whether the config lists `scenes`, as opposed to being a clip."""
        return self.conventions == FILM

    @property
    def panels(self) -> list[PanelSpec]:
        """The panels of all its scenes."""
        return [panel for scene in self.scenes for panel in scene.panels]

    @property
    def styles(self) -> list[Style]:
        """The styles of all its scenes and panels."""
        return [scene.style for scene in self.scenes] + [panel.style for panel in self.panels]

    @property
    def boards(self) -> list[Boards]:
        """The different runs of boards that it shows."""
        return list(dict.fromkeys(panel.boards for panel in self.panels if panel.boards))

    @property
    def has_fixed_text_layout(self) -> bool:
        """Whether titles and captions keep to the picture's edges, and not to the plot's."""
        return self.is_film or self.is_video or (isinstance(self.size, tuple) and not self.dpi)

    @property
    def fades_text(self) -> bool:
        """Whether any text or label may fade in or out."""
        return not self.skips_text_fades and any(style.has_fades for style in self.styles)

    @property
    def is_opaque(self) -> bool:
        return all(scene.style.is_opaque for scene in self.scenes)

    @property
    def has_sound(self) -> bool:
        return bool(self.tracks) or any(scene.narration.voice for scene in self.scenes)

    @property
    def has_subtitles(self) -> bool:
        return bool(self.subtitles) or any(scene.narration.says for scene in self.scenes)

    @property
    def shows_name(self) -> bool:
        """Whether its name may be in a caption, or in the title of a video's first chapter."""
        has_chapters = any(scene.name for scene in self.scenes)
        return has_chapters or any(panel.style.shows_name for panel in self.panels)
