"""Keeps a strip at the foot of a film's picture for the subtitles that are drawn into it.

The strip is the same in every scene, and nothing else is drawn there. So a subtitle never covers a
cell, and it stays in place through a cut.
"""

import math
from typing import NamedTuple

from lifegen.base.subtitles import merge_overlapping_cues
from lifegen.config.spec import FilmSpec
from lifegen.plan.layout.metrics import (
    LINE_HEIGHT,
    PHONE_BOTTOM,
    SAFE_MARGIN,
    SUBTITLE_PADDING,
    choose_metrics,
    is_portrait,
)
from lifegen.plan.layout.rect import Rect

# Subtitles follow `style.text_size` only between these factors. Smaller ones cannot be read on a
# phone, and larger ones would leave the cells too little room.
_LEAST_SCALE = 1.2
_MOST_SCALE = 1.4
_USUAL_LINES = 2
_MOST_HEIGHT = 0.25  # of the picture


class SubtitleStrip(NamedTuple):
    """Describes the room for subtitles in a picture of any size."""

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
