"""Turns off the parts of a style that make no sense for what a panel shows.

A theme is made for cells that are alive or dead. `scene.py` calls `adapt_style` for each panel.
"""

from lifegen.config.schema.style import Style
from lifegen.plan.sources.base import FrameSource

_WITHOUT_LIFE_AND_DEATH = {"color_by": "none", "trail": 0, "history": False, "numbers": "none"}


def adapt_style(style: Style, source: FrameSource) -> Style:
    """Return the style for a source. Values get no grid, unless the config or theme asks for it."""
    if not source.state_info.value_range:
        return style
    grid = style.grid if "grid" in style.model_fields_set else False
    return style.model_copy(update={**_WITHOUT_LIFE_AND_DEATH, "grid": grid})
