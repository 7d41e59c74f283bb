"""Settles the parts of a style that depend on what a panel shows.

A theme is made for cells that are alive or dead, so some of its keys make no sense for boards of
values or for a chart.
"""

from dataclasses import replace

from lifegen.config.schema.style import Style
from lifegen.plan.camera.lattice import HEX, SQUARE, Lattice
from lifegen.plan.drafts import SceneDraft
from lifegen.plan.model import Panel
from lifegen.plan.sources.base import FrameSource
from lifegen.plan.sources.boards import BoardSource

_WITHOUT_LIFE_AND_DEATH = {"color_by": "none", "trail": 0, "history": False, "numbers": "none"}


def adapt_style(style: Style, source: FrameSource) -> Style:
    """Return the style for a source. An automatic grid is drawn only around cells with states."""
    has_states = not (source.state_info.value_range or style.is_chart)
    grid = has_states if style.grid is None else style.grid
    changes = {} if has_states else _WITHOUT_LIFE_AND_DEATH
    return style.model_copy(update={**changes, "grid": grid})


def share_limits(scene: SceneDraft) -> None:
    """Give all panels of values the same automatic `limits`, so a colour has one meaning."""
    ranges = [
        (panel, panel.source.state_info.value_range)
        for panel in scene.panels
        if not panel.spec.style.limits
    ]
    ends = [end for _, value_range in ranges for end in value_range or ()]
    for panel, value_range in ranges:
        if value_range and scene.spec.arrangement.share:
            style = panel.spec.style.model_copy(update={"limits": (min(ends), max(ends))})
            panel.spec = replace(panel.spec, style=style)


def share_states(scene: SceneDraft) -> None:
    """Give all panels of boards as many states as any has, so that a state has one colour."""
    most = max(panel.source.state_info.total for panel in scene.panels)
    for panel in scene.panels:
        if isinstance(panel.source, BoardSource):
            panel.source = replace(panel.source, least_states=most)


def choose_lattice(style: Style, source: FrameSource, previous: Panel | None) -> Lattice:
    """Return a panel's lattice. With `auto`, a panel that carries on keeps the one it had."""
    if style.lattice:
        return HEX if style.lattice == "hex" else SQUARE
    if previous:
        return previous.lattice
    return HEX if source.is_hexagonal else SQUARE
