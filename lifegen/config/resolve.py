"""Turns a loaded `Config` into the `FilmSpec` that the planner works from.

After this, the planner need not tell a clip from a film, or a still from an animation.

`pipeline/planning.py` calls `resolve_spec` before each plan is made.
"""

from dataclasses import replace
from pathlib import Path
from typing import NamedTuple

from lifegen.base import limits
from lifegen.base.formats import FORMATS, Medium
from lifegen.config.loaded import (
    LoadedPanel,
    LoadedScene,
    boards_of,
    has_subtitles,
    origin_of,
    panels_of,
    scenes_of,
    styles_of,
)
from lifegen.config.schema.model import Config
from lifegen.config.schema.output import Target
from lifegen.config.schema.pace import USUAL_FPS, Pace
from lifegen.config.schema.settings import pace_of
from lifegen.config.schema.size import OneSide, PictureSize, list_given_sides
from lifegen.config.specs import CLIP, FILM, CardSpec, FilmSpec, Narration, PanelSpec, SceneSpec
from lifegen.config.timing import timing_of


class OutputProfile(NamedTuple):
    """Says how an output's format changes its picture. Outputs with one profile share one plan."""

    is_still: bool = False  # A clip is then a single frame, framed for itself.
    is_video: bool = False  # Text then keeps to a safe margin.
    poster: int | None = None  # the generation that a clip's single frame shows
    burns_subtitles: bool = False  # whether they are drawn into the picture
    skips_text_fades: bool = False  # so that a still or a poster has no half-faded text
    hides_chart_cursor: bool = False  # as a still of `graph: only` is of the whole run


ANIMATION = OutputProfile()
# A chart, which is `graph: only`, has axes of its own and no cells.
_NOT_IN_A_CHART = {"labels": (), "tween": 0} | dict.fromkeys(
    ["ticks", "frame", "overlay", "legend", "names"], False
)


def profile_of(config: Config, target: Target) -> OutputProfile:
    """Return a target's profile, leaving out whatever makes no difference to this config."""
    profile = _choose_framing_profile(config, target)
    return profile._replace(
        burns_subtitles=_burns_subtitles(config, target),
        skips_text_fades=target.is_still and _has_text_fades(config),
        hides_chart_cursor=target.is_still and bool(_list_charts(config)),
    )


def _list_charts(config: Config) -> list[LoadedPanel]:
    return [panel for panel in panels_of(config) if panel.keys.style.is_chart]


def _has_text_fades(config: Config) -> bool:
    return any(style.has_fades for style in styles_of(config))


def _burns_subtitles(config: Config, target: Target) -> bool:
    """Return whether a target has subtitles drawn into its picture."""
    if target.is_poster or target.format.is_vector or not has_subtitles(config):
        return False
    has_no_track_for_them = target.format.medium is Medium.ANIMATION or target.is_sequence
    return config.output.burn_subtitles or has_no_track_for_them


def _choose_framing_profile(config: Config, target: Target) -> OutputProfile:
    """Return the part of a target's profile that decides its timing and its layout."""
    if config.scenes:
        return OutputProfile(is_still=target.is_still)
    if target.is_poster and config.poster is not None:
        return OutputProfile(is_still=True, poster=config.poster)
    # A still of a clip with a given length, like a poster, is one of the animation's frames.
    # So is one of a chart, unless it has a `start` to run up to.
    charts_whole_run = any(not panel.keys.start for panel in _list_charts(config))
    is_from_animation = target.is_poster or pace_of(config).has_length or charts_whole_run
    styles = [config.style, *(panel.style for panel in config.panels)]
    has_text = any(style.has_text_outside_plot for style in styles)
    return OutputProfile(
        is_still=target.is_still and not is_from_animation,
        is_video=target.format.is_video
        and has_text
        and not isinstance(config.output.pixels, tuple),
    )


def profile_of_still(config: Config) -> OutputProfile:
    """Return the profile that a PNG of this config would have."""
    return profile_of(config, Target(Path(), FORMATS["png"]))


def resolve_spec(config: Config, profile: OutputProfile, scale: float) -> FilmSpec:
    """Return the spec of a config's picture. `scale` shrinks it, for the sake of `max_size`."""
    size = _scale_size(config.output.pixels, scale)
    dpi = max(list_given_sides(size)) / config.output.inches if config.output.inches else None
    pace = pace_of(config)
    has_length = pace.has_length or boards_of(config)
    clip = FilmSpec(
        name=config.name,
        source=origin_of(config).source,
        scenes=(),
        selected_scene=None if config.scene is None else config.scene - 1,
        conventions=CLIP,
        size=size,
        dpi=dpi,
        fps=config.output.fps,
        hold=config.output.hold,
        poster=None,
        is_still=profile.is_still,
        fades_text=_has_text_fades(config) and not profile.skips_text_fades,
        has_fixed_text_layout=profile.is_video or (isinstance(size, tuple) and not dpi),
        is_self_paced=not (config.output.fps or pace.is_timed or has_length),
        is_dark_twin=origin_of(config).is_dark_twin,
        tracks=config.output.tracks,
        subtitles=config.output.subtitles or (),
        burns_subtitles=profile.burns_subtitles,
        hides_chart_cursor=profile.hides_chart_cursor,
    )
    if not config.scenes:
        return replace(clip, scenes=(_resolve_only_scene(config, profile),))
    return replace(
        clip,
        scenes=tuple(_resolve_film_scene(config, index) for index in range(len(config.scenes))),
        conventions=FILM,
        fps=config.output.fps or USUAL_FPS,
        poster=config.poster,
        has_fixed_text_layout=True,
        is_self_paced=False,
    )


def _resolve_only_scene(config: Config, profile: OutputProfile) -> SceneSpec:
    """Return the one scene of a clip."""
    (loaded,) = scenes_of(config)
    is_named = not loaded.listed_panels or bool(origin_of(config).tree.get("name"))
    scene = _resolve_scene(config, loaded, is_named)
    must_tile = isinstance(config.output.pixels, tuple) and scene.arrangement.gap == 0
    scene = replace(scene, frames_whole_cells=scene.is_grid and not must_tile)
    if profile.poster is not None:
        scene = replace(scene, panels=_start_at_poster(scene.panels, profile.poster))
    if profile.is_still:
        scene = replace(scene, timing=replace(scene.timing, own=Pace(1), inherited=Pace()))
    return scene


def _start_at_poster(panels: tuple[PanelSpec, ...], poster: int) -> tuple[PanelSpec, ...]:
    """Start the first panel at the poster's generation, and keep the others as far from it."""
    shift = poster - (panels[0].start or 0)
    return tuple(replace(panel, start=max(0, (panel.start or 0) + shift)) for panel in panels)


def _resolve_film_scene(config: Config, index: int) -> SceneSpec | CardSpec:
    loaded, *following = scenes_of(config)[index : index + 2]
    keys = loaded.keys
    if keys.card is not None:
        timing = timing_of(loaded, config)
        narration = Narration(keys.voice, keys.says)
        return CardSpec(keys.name, keys.style, timing, narration, keys.card, keys.subtitle or "")
    return replace(
        _resolve_scene(config, loaded, is_named=bool(origin_of(config).tree.get("name"))),
        is_continued=any(scene.carries_on and scene.keys.start is None for scene in following),
        message_prefix=f"scene {index + 1}: ",
    )


def _resolve_scene(config: Config, loaded: LoadedScene, is_named: bool) -> SceneSpec:
    """Return a scene with cells. If `is_named`, the config's name stands for its own colony."""
    panels = []
    for panel in loaded.panels:
        takes_config_name = is_named and not (
            panel.tree.has_value("colony") or panel.own_tree.has_value("boards")
        )
        name = panel.keys.name or loaded.keys.name or (config.name if takes_config_name else None)
        panels.append(_resolve_panel(panel, name))
    return SceneSpec(
        name=loaded.keys.name,
        style=loaded.keys.style,
        timing=timing_of(loaded, config),
        narration=Narration(loaded.keys.voice, loaded.keys.says),
        panels=tuple(panels),
        arrangement=loaded.keys.layout,
        is_grid=bool(loaded.listed_panels),
        frames_whole_cells=False,
        is_continued=False,
        message_prefix="",
    )


def _resolve_panel(panel: LoadedPanel, name: str | None) -> PanelSpec:
    keys = panel.keys
    return PanelSpec(
        name=name,
        builder=panel.builder,
        boards=keys.boards,
        added_parts=keys.add,
        removed_boxes=keys.remove,
        rule=keys.rule,
        engine=keys.engine,
        memory=keys.memory,
        start=keys.start,
        plot_range=keys.plot_range if "plot_range" in keys.model_fields_set else None,
        style=keys.style.model_copy(update=_NOT_IN_A_CHART) if keys.style.is_chart else keys.style,
        expect=keys.expect,
        tree=panel.tree,
    )


def _scale_size(size: PictureSize, scale: float) -> PictureSize:
    """Scale a picture's size to even numbers of pixels, which video needs."""

    def scale_side(pixels: int) -> int:
        return max(limits.SMALLEST_PICTURE_SIDE, round(pixels * scale / 2) * 2)

    if scale == 1:
        return size
    if isinstance(size, int):
        return scale_side(size)
    if isinstance(size, OneSide):
        return replace(size, pixels=scale_side(size.pixels))
    return scale_side(size[0]), scale_side(size[1])
