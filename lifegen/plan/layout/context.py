"""Gathers what a scene's layout must leave room for, so that nothing jumps from scene to scene."""

import math
from collections.abc import Sequence
from dataclasses import dataclass, replace
from fractions import Fraction
from typing import NamedTuple, Protocol

from lifegen.base.subtitles import merge_overlapping_cues
from lifegen.config.assets.fonts import FontFile
from lifegen.config.fields import fill_fields
from lifegen.config.schema.style import Style
from lifegen.config.spec import FilmSpec, PanelSpec, SceneSpec
from lifegen.plan.layout.metrics import (
    LINE_HEIGHT,
    PHONE_BOTTOM,
    SAFE_MARGIN,
    SUBTITLE_PADDING,
    Rect,
    choose_metrics,
    is_portrait,
)
from lifegen.rules.rule import CONWAY

# Subtitles follow `style.text_size` only between these factors. Smaller ones cannot be read on a
# phone, and larger ones would leave the cells too little room.
_LEAST_SCALE = 1.2
_MOST_SCALE = 1.4
_USUAL_LINES = 2
_MOST_HEIGHT = 0.25  # of the picture
_MOST_WRAPPED_LINES = 3  # Longer text is made smaller instead.
_TYPICAL_NUMBER = 1000  # stands in for a generation or a population


class SubtitleStrip(NamedTuple):
    """Describes the strip at the foot of a picture of any size that is kept for subtitles.

    It is the same in every scene, and nothing else is drawn there. So a subtitle never covers a
    cell, and it stays in place through a cut.
    """

    lines: int
    scale: float  # the size of their text over that of body text
    foot: float  # the share of the picture's height below them, which a player's controls cover

    def font_in(self, picture: tuple[int, int]) -> float:
        """Return the size of their text."""
        return self.scale * choose_metrics(picture, dpi=None).font

    def box_in(self, picture: tuple[int, int]) -> Rect:
        width, height = picture
        needed = (self.lines * LINE_HEIGHT + SUBTITLE_PADDING / 2) * self.font_in(picture)
        left = math.floor(SAFE_MARGIN * width)
        box_height = math.ceil(min(needed, _MOST_HEIGHT * height))
        return Rect(left, round(self.foot * height), width - 2 * left, box_height)


def choose_subtitle_strip(film: FilmSpec) -> SubtitleStrip | None:
    """Return the room for a film's subtitles, or None if none are drawn."""
    spoken = [scene.narration.says for scene in film.scenes if scene.narration.says]
    if not (film.burns_subtitles and (spoken or film.subtitles)):
        return None
    # Words that lifegen cuts into cues take the usual lines. A file's cues may take more.
    files = [film.subtitles, *(cues for cues in spoken if not isinstance(cues, str))]
    lines = [cue.text.count("\n") + 1 for cues in files for cue in merge_overlapping_cues(cues)]
    text_size = float(max(scene.style.text_size for scene in film.scenes))
    # A picture that is tall only because its plot is tall is not meant for a phone's player.
    is_for_phones = isinstance(film.size, tuple) and is_portrait(film.size)
    return SubtitleStrip(
        lines=max([_USUAL_LINES, *lines]),
        scale=min(max(text_size, _LEAST_SCALE), _MOST_SCALE),
        foot=PHONE_BOTTOM if is_for_phones else SAFE_MARGIN,
    )


class TextSample(NamedTuple):
    """Holds a title or a caption, as it will more or less be drawn."""

    text: str
    font: str | FontFile | None
    is_bold: bool
    has_math: bool


class LineCounter(Protocol):
    """Measures text. `draw/` has the fonts, so it supplies this to the planner."""

    def __call__(self, sample: TextSample, size: float, width: float) -> int:
        """Return how many lines a text takes at this font size, in this width."""


@dataclass(frozen=True)
class LayoutContext:
    """Holds the styles and texts of related scenes.

    A layout reserves room for all of them, so that the plot stays in place between scenes.
    """

    styles: Sequence[Style]  # of the panels of all the scenes that carry on from one another
    titles: frozenset[TextSample]  # all that must fit where this scene's title goes
    captions: frozenset[TextSample]
    has_fixed_text_layout: bool  # whether text keeps to the picture's edges, and not the plot's
    dpi: Fraction | None  # if the picture has a size on paper
    count_lines: LineCounter
    subtitles: SubtitleStrip | None
    has_colour_bar: bool = False  # whether a legend would be one
    graph_captions: frozenset[TextSample] | None = None  # this scene's own, if it has a small graph
    has_one_legend: bool = False  # whether any legend goes under the grid, and not in each panel

    def subtitle_rows_in(self, picture: tuple[int, int]) -> int:
        """Return how many rows at the foot of a picture are kept for subtitles."""
        return self.subtitles.box_in(picture).top if self.subtitles else 0

    def lines_for(self, sample: TextSample, size: float, width: float) -> int:
        """Return how many lines to reserve for a text."""
        most = max(_MOST_WRAPPED_LINES, sample.text.count("\n") + 1)
        return min(most, self.count_lines(sample, size, width))


def make_contexts(film: FilmSpec, count_lines: LineCounter) -> list[LayoutContext | None]:
    """Return the context of each of a film's scenes, or None for a card."""
    scenes = [scene for scene in film.scenes if scene.panels]
    # The titles and captions of all scenes with a single plot share one place.
    single_panels = [scene.panels[0] for scene in scenes if not scene.is_grid]
    shared = make_context(film, single_panels, count_lines)
    contexts = []
    for sequence in _group_into_sequences(scenes):
        panels = [panel for scene in sequence for panel in scene.panels]
        context = replace(shared, styles=[panel.style for panel in panels])
        if sequence[0].is_grid:
            titles, captions = _sample_texts(film, panels)
            context = replace(context, titles=titles, captions=captions)
        for scene in sequence:
            has_graph = scene.panels[0].style.has_graph_band
            own = _sample_texts(film, scene.panels)[1] if has_graph else None
            contexts.append(replace(context, graph_captions=own))
    in_order = iter(contexts)
    return [next(in_order) if scene.panels else None for scene in film.scenes]


def make_context(
    film: FilmSpec, panels: Sequence[PanelSpec], count_lines: LineCounter
) -> LayoutContext:
    """Return a context that has room for all of these panels."""
    titles, captions = _sample_texts(film, panels)
    return LayoutContext(
        styles=[panel.style for panel in panels],
        titles=titles,
        captions=captions,
        has_fixed_text_layout=film.has_fixed_text_layout,
        dpi=film.dpi,
        count_lines=count_lines,
        subtitles=choose_subtitle_strip(film),
    )


def _sample_texts(
    film: FilmSpec, panels: Sequence[PanelSpec]
) -> tuple[frozenset[TextSample], frozenset[TextSample]]:
    """Return the titles and the captions of some panels."""
    titles: set[TextSample] = set()
    captions = set()
    for panel in panels:
        style = panel.style
        titles.update(sample_titles(style))
        for caption in style.captions:
            text = _fill_with_typical_values(caption.text, panel, film)
            captions.add(TextSample(text, style.font, is_bold=False, has_math=style.math))
    return frozenset(titles), frozenset(captions)


def sample_titles(style: Style) -> list[TextSample]:
    return [
        TextSample(title.text, style.font, is_bold=True, has_math=style.math)
        for title in style.titles
    ]


def _group_into_sequences(scenes: Sequence[SceneSpec]) -> list[list[SceneSpec]]:
    """Group each scene with the one before, if it carries on from it with the same panels."""
    sequences: list[list[SceneSpec]] = []
    for scene in scenes:
        last = sequences[-1][-1] if sequences else None
        is_alike = last and last.is_grid == scene.is_grid and len(last.panels) == len(scene.panels)
        if scene.timing.carries_on and is_alike:
            sequences[-1].append(scene)
        else:
            sequences.append([scene])
    return sequences


def _fill_with_typical_values(caption: str, panel: PanelSpec, film: FilmSpec) -> str:
    """Fill in a caption's fields before the colony has been run."""
    builder = panel.builder
    fields: dict[str, str | float] = {
        "generation": _TYPICAL_NUMBER,
        "population": _TYPICAL_NUMBER,
        "name": panel.name or (builder and builder.metadata.name) or film.name,
        "rule": str(panel.rule or (builder and builder.rule) or CONWAY),
        **{series.name: series.widest for series in panel.series},
    }
    return fill_fields(caption, fields, panel.style.math)
