"""Turns a film's spec into that of its dark twin, the copy that `output.dark` asks for.

That takes two steps. `make_dark_twin` changes the theme. `brighten_film` then adapts the colours
that the user chose for a light page. It needs matplotlib, which is slow to import, so it is left
until the twin is really drawn.
"""

from dataclasses import replace
from functools import partial
from typing import Any

from lifegen.config.load.panels import resolve_style
from lifegen.config.load.sources import TreeReader
from lifegen.config.schema.colours import brighten_for, is_transparent_word
from lifegen.config.schema.parts import Part
from lifegen.config.schema.section import validate_as
from lifegen.config.schema.settings import Scene
from lifegen.config.schema.style import Style
from lifegen.config.spec import FilmSpec, PanelSpec, SceneSpec
from lifegen.config.tree import LocatedDict, merge_trees, nest_value

_CELL_COLOUR_KEYS = {"color", "born_color", "died_color", "colormap", "state_colors"}
# The grid is meant to be faint.
_SINGLE_COLOURS = [
    key for key in Style.model_fields if key.endswith("color") and key != "grid_color"
]


def make_dark_twin(reader: TreeReader, film: FilmSpec, theme: Any) -> FilmSpec:
    """Return a film with the style of every scene and panel laid over this theme instead.

    The user's own text, grid and background colours are dropped, though a transparent background
    stays. So are those of the user's cell colours that the theme's file, if it has one, also gives.
    """
    overruled = reader.find_theme_file_keys(theme) & _CELL_COLOUR_KEYS

    def restyle(tree: LocatedDict) -> Style:
        own = (tree.get("style") or LocatedDict()).without("text_color", "grid_color", *overruled)
        if not is_transparent_word(own.get("background")):
            own = own.without("background")
        retyped = nest_value(["style"], merge_trees(own, nest_value(["theme"], theme)))
        return resolve_style(validate_as(Scene, reader.apply_theme(retyped), reader.context).style)

    def darken(scene: SceneSpec) -> SceneSpec:
        panels = (replace(panel, style=restyle(panel.place_of.tree)) for panel in scene.panels)
        return replace(scene, style=restyle(scene.place_of.tree), panels=tuple(panels))

    return replace(film, scenes=tuple(map(darken, film.scenes)), is_dark_twin=True)


def brighten_film(film: FilmSpec) -> FilmSpec:
    """Return a film with a lighter shade for each colour that its background would hide."""
    return replace(film, scenes=tuple(map(_brighten_scene, film.scenes)))


def _brighten_scene(scene: SceneSpec) -> SceneSpec:
    panels = tuple(map(_brighten_panel, scene.panels))
    return replace(scene, style=_brighten_style(scene.style), panels=panels)


def _brighten_panel(panel: PanelSpec) -> PanelSpec:
    def brighten_part(part: Part) -> Part:
        colour = part.color and brighten_for(panel.style.background, part.color)
        return part.model_copy(update={"color": colour})

    builder = panel.builder
    if builder and any(builder.colours):  # A copy has to build its colony again.
        builder = replace(builder, parts=tuple(map(brighten_part, builder.parts)))
    return replace(
        panel,
        style=_brighten_style(panel.style),
        builder=builder,
        added_parts=tuple(map(brighten_part, panel.added_parts)),
    )


def _brighten_style(style: Style) -> Style:
    brighten = partial(brighten_for, style.background)
    changes: dict[str, Any] = {
        key: brighten(colour) for key in _SINGLE_COLOURS if (colour := getattr(style, key))
    }
    changes["state_colors"] = tuple((n, brighten(colour)) for n, colour in style.state_colors)
    changes["labels"] = tuple(
        label.model_copy(update={"color": label.color and brighten(label.color)})
        for label in style.labels
    )
    if isinstance(style.colormap, tuple):
        changes["colormap"] = tuple(map(brighten, style.colormap))
    return style.model_copy(update=changes)
