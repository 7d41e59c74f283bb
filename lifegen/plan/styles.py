"""Settles the parts of a style that depend on what a panel shows.

A theme is made for cells that are alive or dead, so some of its keys make no sense for boards of
values or for a chart.
"""

from lifegen.config.schema.style import Style
from lifegen.config.specs import FilmSpec
from lifegen.plan.camera.lattice import HEX, SQUARE, Lattice
from lifegen.plan.model import Panel
from lifegen.plan.sources.base import FrameSource

_WITHOUT_LIFE_AND_DEATH = {"color_by": "none", "trail": 0, "history": False, "numbers": "none"}


def adapt_style(style: Style, source: FrameSource) -> Style:
    """Return the style for a source. Values get no grid, unless the config or theme asks for it."""
    if not (source.state_info.value_range or style.is_chart):
        return style
    grid = style.grid if "grid" in style.model_fields_set else False
    return style.model_copy(update={**_WITHOUT_LIFE_AND_DEATH, "grid": grid})


def choose_lattice(
    style: Style, source: FrameSource, film: FilmSpec, previous: Panel | None
) -> Lattice:
    """Return a panel's lattice. With `auto`, a panel that carries on keeps the one it had."""
    if style.lattice:
        return HEX if style.lattice == "hex" else SQUARE
    if previous:
        return previous.lattice
    # Numbers for a range may have been chosen for the square cells of an earlier release.
    return HEX if source.is_hexagonal and not film.gives_axis_limits else SQUARE
