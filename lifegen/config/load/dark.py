"""Turns a film's spec into that of its dark twin, the copy that `output.dark` asks for."""

from dataclasses import replace
from typing import Any

from lifegen.config.load.panels import resolve_style
from lifegen.config.load.sources import TreeReader
from lifegen.config.schema.colours import is_transparent_word
from lifegen.config.schema.section import validate_as
from lifegen.config.schema.settings import Scene
from lifegen.config.schema.style import Style
from lifegen.config.spec import FilmSpec, SceneSpec
from lifegen.config.yaml.merge import merge_trees
from lifegen.config.yaml.tree import LocatedDict, nest_value

_CELL_COLOUR_KEYS = {"color", "born_color", "died_color", "colormap", "state_colors"}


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
