"""Settles what depends on the cells that a panel shows, and makes its frozen `Panel`.

A theme is made for cells that are alive or dead, so some of its keys make no sense for boards of
values or for a chart.
"""

from collections.abc import Iterator, Sequence
from dataclasses import replace

import numpy as np

from lifegen.base import limits
from lifegen.config.schema.style import Style
from lifegen.plan.annotations.labels import add_obstacles, track_objects
from lifegen.plan.camera.view import HEX, SQUARE, Lattice
from lifegen.plan.drafts import PanelDraft, SceneDraft
from lifegen.plan.layout.metrics import SAFE_MARGIN, Insets
from lifegen.plan.layout.panel import Layout
from lifegen.plan.model import Panel, PartLabel, PeriodTints
from lifegen.plan.populations import list_graph_points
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
    listed = {state for panel in scene.panels for state in panel.source.state_info.listed}
    for panel in scene.panels:
        if isinstance(panel.source, BoardSource):
            panel.source = replace(panel.source, least_states=most)
            if panel.source.listed_states:
                panel.source = panel.source.with_style(panel.spec.style, listed)


def tint_periods(scene: SceneDraft) -> None:
    """Give each panel with `color_by: period` its period map, if it has one."""
    tinted = [panel for panel in scene.panels if panel.spec.style.color_by == "period"]
    maps = make_period_tints([panel.source for panel in tinted])
    for panel, tints in zip(tinted, maps, strict=True):
        panel.period_tints = tints
        if not tints:
            scene.warnings.append(
                f"{scene.name_of(panel)} has no period map, as it is not known to be an "
                "oscillator or a gun, or to leave ash, or is too large to measure"
            )


def make_period_tints(sources: Sequence[FrameSource]) -> Iterator[PeriodTints | None]:
    """Yield each source's period map, if it has one. A period has one number in all of them."""
    maps = [source.map_periods() for source in sources]
    periods = sorted({period for found in maps if found for period in found.periods.tolist()})
    for found in maps:
        if not found:
            yield None
            continue
        numbers = np.searchsorted(periods, found.periods).clip(max=limits.STATES - 2) + 1
        cells = found.cells.with_states(numbers.astype(np.uint8))
        yield PeriodTints(cells, tuple(periods), not found.is_whole)


def choose_lattice(style: Style, source: FrameSource, previous: Panel | None) -> Lattice:
    """Return a panel's lattice. With `auto`, a panel that carries on keeps the one it had."""
    if style.lattice:
        return HEX if style.lattice == "hex" else SQUARE
    if previous:
        return previous.lattice
    return HEX if source.is_hexagonal else SQUARE


def finish_panel(scene: SceneDraft, draft: PanelDraft) -> Panel:
    style = draft.spec.style
    source = draft.source
    timeline = draft.timeline
    conventions = scene.film.conventions
    # The context has the styles of every scene that this one carries on from, or into.
    is_in_sequence = len(scene.context.styles) > len(scene.panels)
    spans = scene.make_span_finder(draft)
    labels = track_objects(spans.plan_labels(style), draft, scene.warnings)
    # While the last board is held, so are its numbers.
    series = tuple(replace(s, numbers=s.numbers[: source.length]) for s in draft.spec.series)
    return Panel(
        name=scene.name_of(draft),
        source=source,
        style=_apply_only_part_colour(style, source),
        part_labels=_list_part_labels(draft),
        period_tints=draft.period_tints,
        plot_range=draft.plot_range,
        timeline=timeline,
        layout=draft.layout,
        camera=draft.camera,
        lattice=draft.lattice,
        series=series,
        graph_points=list_graph_points(timeline, source, style, series) if style.graph else (),
        counts_population=bool(style.caption or style.graph),
        labels=add_obstacles(labels, timeline, source),
        label_insets=_choose_label_insets(draft.layout, conventions.insets_labels),
        overlays=spans.plan_overlays(style),
        may_move=is_in_sequence or not draft.camera.is_still,
        is_continued=scene.spec.is_continued or (conventions.may_loop and timeline.is_loop),
        has_cursor=not (style.is_chart and scene.film.hides_chart_cursor),
        poster=_choose_poster_frame(draft),
    )


def _choose_label_insets(layout: Layout, keeps_to_safe_area: bool) -> Insets:
    """Return insets that keep labels clear of overlaid text, and of what players may cover."""
    if layout.overlay_insets:
        return layout.overlay_insets
    unsafe_width = round(SAFE_MARGIN * layout.width) - layout.plot.x
    return Insets(sides=max(0, unsafe_width) if keeps_to_safe_area else 0)


def _list_part_labels(draft: PanelDraft) -> tuple[PartLabel, ...]:
    """Return the parts with a colour or a label, including those of the scenes it carries on."""
    labels = list(draft.previous.part_labels if draft.previous else ())
    own_parts = draft.spec.builder.parts if draft.spec.builder else ()
    for part in [*own_parts, *draft.spec.added_parts]:
        is_new_colour = part.color and all(label.colour != part.color for label in labels)
        if part.label or is_new_colour:
            labels.append(PartLabel(part.label or f"part {len(labels) + 1}", part.color))
    return tuple(dict.fromkeys(labels))


def _apply_only_part_colour(style: Style, source: FrameSource) -> Style:
    """If all parts have one colour, make it the style's, which saves tracking it cell by cell."""
    colour, *others = source.part_colours
    if others or not colour:
        return style
    color_by = "none" if style.color_by == "age" else style.color_by
    return style.model_copy(update={"color": colour, "color_by": color_by})


def _choose_poster_frame(draft: PanelDraft) -> int:
    """Return the first frame, or a later one if the first shows only a speck of a seed."""
    seed = draft.source.seed.box
    is_known_by_its_seed = draft.request.is_fully_automatic and draft.hints.comes_to_rest
    late_frame = draft.timeline.frames * 3 // 4
    if draft.source.length:  # A simulation seldom looks its best at the start.
        return late_frame
    if not seed or draft.timeline.is_loop or is_known_by_its_seed:
        return 0
    plot = draft.layout.plot
    width, height = draft.camera.view_at(0).size_in_pixels(seed.width, seed.height)
    fills_half = 2 * width > plot.width or 2 * height > plot.height
    return 0 if fills_half else late_frame
