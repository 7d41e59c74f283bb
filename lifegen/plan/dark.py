"""Adapts the colours that a user chose for a light page to the twin that `output.dark` writes.

`planner.py` applies it to each finished scene of such a twin.
"""

from dataclasses import replace
from functools import partial
from typing import Any

from lifegen.config.schema.colours import brighten_for
from lifegen.config.schema.style import Style
from lifegen.plan.model import Panel, Scene

_SINGLE_COLOURS = ("color", "born_color", "died_color", "text_color")


def brighten_scene(scene: Scene) -> Scene:
    """Return the scene with a lighter shade for each colour that its background would hide."""
    panels = tuple(map(_brighten_panel, scene.panels))
    return replace(scene, style=_brighten_style(scene.style), panels=panels)


def _brighten_panel(panel: Panel) -> Panel:
    background = panel.style.background
    colours = tuple(colour and brighten_for(background, colour) for colour in panel.part_colours)
    part_labels = tuple(
        label._replace(colour=label.colour and brighten_for(background, label.colour))
        for label in panel.part_labels
    )
    style = _brighten_style(panel.style)
    labels = tuple(
        replace(planned, label=label)
        for planned, label in zip(panel.labels, style.labels, strict=True)
    )
    return replace(panel, style=style, part_colours=colours, part_labels=part_labels, labels=labels)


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
