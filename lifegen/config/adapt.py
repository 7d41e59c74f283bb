"""Adapts a film's spec to the format of one output, and to a smaller size.

Whatever makes no difference to a film is left as it is. So outputs with the same picture get equal
specs, and can share one plan and one pass of drawing.
"""

from dataclasses import replace
from fractions import Fraction

from lifegen.base import limits
from lifegen.base.formats import Medium
from lifegen.config.schema.output import Target
from lifegen.config.schema.pace import Pace
from lifegen.config.schema.size import OneSide, PictureSize, list_given_sides
from lifegen.config.spec import FilmSpec


def adapt_to_target(film: FilmSpec, target: Target) -> FilmSpec:
    """Return the spec of the picture that one output has."""
    has_chart = any(panel.style.is_chart for panel in film.panels)
    film = replace(
        film,
        burns_subtitles=_burns_subtitles(film, target),
        skips_text_fades=target.is_still and film.fades_text,
        hides_chart_cursor=target.is_still and has_chart,
    )
    fastest = target.format.fastest_fps
    if film.fps and fastest and film.fps > fastest:
        film = replace(film, fps=Fraction(fastest), unplayable_fps=film.fps)
    if film.is_film:
        return replace(film, is_still=target.is_still)
    if target.is_still:
        return _adapt_clip_to_still(film, target)
    has_text = any(style.has_text_outside_plot for style in film.styles)
    moves_text = has_text and not isinstance(film.size, tuple)
    return replace(film, is_video=target.format.is_video and moves_text)


def _burns_subtitles(film: FilmSpec, target: Target) -> bool:
    """Return whether a target has subtitles drawn into its picture."""
    if target.is_poster or target.format.is_vector or not film.has_subtitles:
        return False
    has_no_track_for_them = target.format.medium is Medium.ANIMATION or target.is_sequence
    return film.burns_subtitles or has_no_track_for_them


def _adapt_clip_to_still(clip: FilmSpec, target: Target) -> FilmSpec:
    """Return a clip of one frame that is framed for itself, unless the animation's frame will do.

    That frame will do if the clip has a given length, for an automatic poster, and for a chart
    that has no `start` to run up to.
    """
    (scene,) = clip.scenes
    panels = scene.panels
    charts_whole_run = any(panel.style.is_chart and not panel.start for panel in panels)
    if target.is_poster and clip.poster is not None:
        shift = clip.poster - (panels[0].start or 0)  # The panels stay as far apart in time.
        panels = tuple(replace(panel, start=max(0, (panel.start or 0) + shift)) for panel in panels)
    elif target.is_poster or scene.timing.own.has_length or charts_whole_run:
        return clip
    timing = replace(scene.timing, own=Pace(generations=1), inherited=Pace())
    return replace(clip, is_still=True, scenes=(replace(scene, panels=panels, timing=timing),))


def shrink_picture(film: FilmSpec, scale: float) -> FilmSpec:
    """Return a spec with fewer pixels. A picture with a size on paper keeps that size."""
    if scale == 1:
        return film
    size = _scale_size(film.size, scale)
    ratio = Fraction(max(list_given_sides(size)), max(list_given_sides(film.size)))
    return replace(film, size=size, dpi=film.dpi and film.dpi * ratio)


def _scale_size(size: PictureSize, scale: float) -> PictureSize:
    """Scale a picture's size to even numbers of pixels, which video needs."""

    def scale_side(pixels: int) -> int:
        return max(limits.SMALLEST_PICTURE_SIDE, round(pixels * scale / 2) * 2)

    if isinstance(size, int):
        return scale_side(size)
    if isinstance(size, OneSide):
        return replace(size, pixels=scale_side(size.pixels))
    return scale_side(size[0]), scale_side(size[1])
