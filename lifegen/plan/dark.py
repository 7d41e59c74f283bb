"""Adapts the colours that a user chose for a light page to the twin that `output.dark` writes.

The loader cannot do this, as only matplotlib knows the names of colours, and it is slow to import.
"""

from dataclasses import replace
from functools import partial
from typing import Any

from lifegen.config.schema.colours import brighten_for
from lifegen.config.schema.parts import Part
from lifegen.config.schema.style import Style
from lifegen.config.spec import FilmSpec, PanelSpec, SceneSpec

_SINGLE_COLOURS = ("color", "born_color", "died_color", "text_color")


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
