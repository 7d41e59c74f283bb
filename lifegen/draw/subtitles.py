"""Defines `SubtitleBurner`, which draws a plan's subtitles into its frames, as a player would.

`FrameRenderer` calls it last, so a subtitle stays whole through a cross-fade. The layout keeps no
room for subtitles: they lie over whatever is there. As everywhere in a layout, y counts upwards.
"""

from bisect import bisect_right
from collections.abc import Sequence
from fractions import Fraction
from functools import lru_cache
from typing import NamedTuple

import numpy as np

from lifegen.base.geometry import Region
from lifegen.base.rendered import Gradient, Pixels
from lifegen.base.subtitles import merge_overlapping_cues
from lifegen.draw.canvas.paths import FilledPath, bounds_of, join_paths, make_rounded_rectangle
from lifegen.draw.canvas.surface import Surface, make_canvas
from lifegen.draw.colours import composite, rgba
from lifegen.draw.text import typesetting
from lifegen.draw.text.typesetting import CENTRED, TextStyle
from lifegen.plan.layout.metrics import (
    LINE_HEIGHT,
    PHONE_BOTTOM,
    SAFE_MARGIN,
    choose_metrics,
    is_portrait,
)
from lifegen.plan.layout.rect import Rect
from lifegen.plan.model import Plan, Scene

_TEXT_COLOUR = (1.0, 1.0, 1.0, 1.0)
_BOX_COLOUR = (0.0, 0.0, 0.0, 0.78)
# Subtitles follow `style.text_size` only between these factors. Smaller ones cannot be read on a
# phone, and larger ones would hide too much.
_LEAST_SCALE = 1.2
_MOST_SCALE = 1.4
_PADDING = 0.4  # ems at each side of the words
_MOST_HEIGHT = 0.3  # of the picture


class _Subtitle(NamedTuple):
    """Holds the shapes of one cue, and the pixels that they lie within."""

    shapes: list[FilledPath]
    region: Region


class SubtitleBurner:
    """Keeps a copy of the latest frame, with the subtitle that is due drawn on it."""

    def __init__(self, plan: Plan) -> None:
        self._plan = plan
        self._cues = merge_overlapping_cues(plan.cues)
        self._canvas = make_canvas(plan.width, plan.height)
        self._pixels: Pixels = np.asarray(self._canvas.buffer_rgba())
        self._shown: _Subtitle | None = None
        # A cue keeps the same `_Subtitle` while it lasts, so `burn` can compare them with `is`.
        self._lay_out_cached = lru_cache(maxsize=1)(self._lay_out)

    def list_gradients(self, scene_index: int) -> tuple[Gradient, ...]:
        """Return the colours of subtitles in a scene, for a GIF's palette."""
        background = rgba(self._plan.scenes[scene_index].style.background)
        box = composite(_BOX_COLOUR, background)
        return Gradient(background, _BOX_COLOUR, 2), Gradient(box, _TEXT_COLOUR, 8)

    def burn(
        self, pixels: Pixels, redrawn: Sequence[Region], scene_index: int, time: Fraction
    ) -> tuple[Pixels, list[Region]]:
        """Return a frame with its subtitle, and where that differs from the one returned before.

        `redrawn` says where `pixels` differ from those of the call before.
        """
        text = self._find_text(time)
        subtitle = self._lay_out_cached(text, scene_index) if text else None
        if not redrawn and subtitle is self._shown:
            return self._pixels, []
        changed = [*redrawn, *(each.region for each in (self._shown, subtitle) if each)]
        for region in changed:
            self._pixels[region.slices] = pixels[region.slices]
        if subtitle:
            picture = Rect(0, 0, self._plan.width, self._plan.height)
            surface = Surface(self._canvas, picture, is_clipped=False)
            for shape in subtitle.shapes:
                surface.fill(*shape)
            surface.close()
        self._shown = subtitle
        return self._pixels, changed

    def _find_text(self, time: Fraction) -> str | None:
        begun = bisect_right(self._cues, time, key=lambda cue: cue.start)
        latest = self._cues[begun - 1] if begun else None
        return latest.text if latest and time < latest.end else None

    def _lay_out(self, text: str, scene_index: int) -> _Subtitle:
        """Return a cue as white words in a dark box, centred near the foot of the picture."""
        scene = self._plan.scenes[scene_index]
        picture = width, height = self._plan.width, self._plan.height
        scale = min(max(float(scene.style.text_size), _LEAST_SCALE), _MOST_SCALE)
        size = scale * choose_metrics(picture, dpi=None).font
        text_width = max(1, round((1 - 2 * SAFE_MARGIN) * width - 2 * _PADDING * size))
        wanted_height = max(2, text.count("\n") + 1) * LINE_HEIGHT * size
        room = Rect(0, 0, text_width, max(1, round(min(wanted_height, _MOST_HEIGHT * height))))
        lines, style = typesetting.fit_text(
            text, room, TextStyle(size, scene.style.font, align=CENTRED)
        )

        box_width = round(max(map(style.width_of, lines)) + 2 * _PADDING * style.size)
        box_height = round((len(lines) * LINE_HEIGHT + _PADDING / 2) * style.size)
        bottom = min(_find_lowest_free_row(scene, gap=round(size / 2)), height - box_height)
        box = Rect((width - box_width) // 2, bottom, box_width, box_height)
        shapes = [FilledPath(make_rounded_rectangle(*box, 0.2 * style.size), _BOX_COLOUR)]
        for line in typesetting.outline_lines(lines, style, box):
            shapes.append(FilledPath(line, _TEXT_COLOUR))
        return _Subtitle(shapes, _find_region(shapes, picture))


def _find_lowest_free_row(scene: Scene, gap: int) -> int:
    """Return the height that is clear of players' controls, and of the scene's own captions."""
    picture = scene.page.width, scene.page.height
    safe_row = round((PHONE_BOTTOM if is_portrait(picture) else SAFE_MARGIN) * picture[1])
    bands = scene.panels[-1].lower_bands if scene.panels else []
    return max(safe_row, bands[-1].top + gap) if bands else safe_row


def _find_region(shapes: Sequence[FilledPath], picture: tuple[int, int]) -> Region:
    """Return the pixels that some shapes touch. Stacked accents can reach far outside the box."""
    width, height = picture
    x0, y0, x1, y1 = bounds_of(join_paths([shape.path for shape in shapes]))
    left, right = max(0, int(x0) - 1), min(width, int(x1) + 2)
    bottom, top = max(0, int(y0) - 1), min(height, int(y1) + 2)
    return Rect(left, bottom, right - left, top - bottom).to_region(height)
