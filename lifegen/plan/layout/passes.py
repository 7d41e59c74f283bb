"""Chooses the size of a film's picture, and gives each scene its page and each panel its place."""

import math
from collections.abc import Mapping
from dataclasses import replace
from fractions import Fraction
from itertools import groupby

from lifegen.base import limits
from lifegen.base.errors import InputError
from lifegen.config.schema.boxes import AxisLimits
from lifegen.config.schema.size import OneSide, PictureSize, apply_given_side, find_largest_picture
from lifegen.config.spec import FilmSpec
from lifegen.plan.annotations.model import Slot
from lifegen.plan.camera.view import HEX
from lifegen.plan.drafts import PanelDraft, SceneDraft
from lifegen.plan.layout.context import (
    LayoutContext,
    LineCounter,
    choose_subtitle_strip,
    make_context,
)
from lifegen.plan.layout.grid import GridRequest, Page, lay_out_grid
from lifegen.plan.layout.metrics import Rect, choose_metrics
from lifegen.plan.layout.panel import Shape

_SCREEN = Shape(Fraction(16), Fraction(9), is_flexible=True)
_SQUARE = Shape(Fraction(1), Fraction(1), is_flexible=True)


def choose_picture_size(film: FilmSpec, count_lines: LineCounter) -> PictureSize:
    """Return the size for all of a film's scenes. It stays one number if the plot sets the shape.

    A picture that needs a shape of its own takes that of the first scene with cells, if that scene
    gives its axis limits. Otherwise it is 16:9.
    """
    if isinstance(film.size, tuple) or not film.conventions.fills_picture:
        return film.size
    first = next((scene for scene in film.scenes if scene.panels), None)
    given = first.panels[0].plot_range if first and not first.is_grid else None
    if not (first and isinstance(given, AxisLimits)):
        return _fit_screen(film.size)
    # The shape is chosen as for a screen, even if the picture has a size on paper.
    context = make_context(replace(film, dpi=None), first.panels, count_lines)
    (panel,) = first.panels
    is_hexagonal = panel.builder and panel.builder.rule.is_hexagonal
    if panel.style.lattice == "hex" or (is_hexagonal and not panel.style.lattice):
        given = HEX.project_limits(given)
    shapes = [Shape(given.width, given.height)]
    request = GridRequest(first, context, shapes, [0], film.conventions.tick_length or 0)
    page, _ = lay_out_grid(request, film.size)
    return page.width, page.height


def _fit_screen(size: int | OneSide) -> tuple[int, int]:
    """Return the size of a 16:9 picture that has the given side. The other side is even."""
    most_width, most_height = find_largest_picture(size)
    scale = min(most_width / _SCREEN.width, most_height / _SCREEN.height)
    width, height = (
        max(limits.SMALLEST_PICTURE_SIDE, 2 * math.ceil(side * scale / 2))
        for side in (_SCREEN.width, _SCREEN.height)
    )
    return apply_given_side((width, height), size)


def lay_out_card(film: FilmSpec, picture: tuple[int, int]) -> Page:
    """Return the page of a card, whose text has all of the picture above any subtitles."""
    width, height = picture
    strip = choose_subtitle_strip(film)
    bottom = strip.box_in(picture).top if strip else 0
    boxes = {Slot.CARD: Rect(0, bottom, width, height - bottom)}
    return Page(width, height, choose_metrics(picture, film.dpi), boxes).with_subtitles(strip)


def lay_out_panels(scene: SceneDraft, has_one_legend: bool) -> None:
    """Give the scene its `page`, and each panel its `layout`."""
    has_values = any(panel.source.state_info.value_range for panel in scene.panels)
    context = replace(scene.context, has_one_legend=has_one_legend, has_colour_bar=has_values)
    try:
        _lay_out_in(context, scene)
    except InputError:
        # Wrapped text has left no room for the plots. It can shrink to fit on one line instead.
        context = replace(context, count_lines=lambda sample, size, width: 1)
        strip = context.subtitles and context.subtitles._replace(lines=1)
        _lay_out_in(replace(context, subtitles=strip), scene)


def place_shared_legends(scene: SceneDraft, legends: Mapping[int, object]) -> list[int]:
    """Give the page the legends that panels share, and return the indices of those panels.

    `legends` is by the index of a panel. If the page has no band for a single legend, neighbours
    in a row share one that spans their bands, and so do any just like them in the rows above.
    """
    page = scene.page
    if band := page.boxes.get(Slot.LEGEND):
        scene.page = page._replace(legends=((min(legends), band),))
        return list(legends)
    boxes = [panel.layout.boxes.get(Slot.LEGEND) for panel in scene.panels]
    shared: dict[range, Rect] = {}
    for _, neighbours in groupby(range(len(boxes)), lambda n: (n // page.columns, legends.get(n))):
        members = list(neighbours)
        first, last = boxes[members[0]], boxes[members[-1]]
        if members[0] in legends and first and last:
            run = range(members[0], members[-1] + 1)
            shared[run] = first._replace(width=last.right - first.x)
    sharers = [index for run in shared for index in run]
    for run in list(shared):
        below = range(run.start + page.columns, run.stop + page.columns)
        if below in shared and legends[below.start] == legends[run.start]:
            del shared[run]
    scene.page = page._replace(legends=tuple((run.start, box) for run, box in shared.items()))
    return sharers


def _lay_out_in(context: LayoutContext, scene: SceneDraft) -> None:
    shapes = [_choose_shape(scene, panel) for panel in scene.panels]
    reach = max(panel.framing.reach if panel.framing else 0 for panel in scene.panels)
    tick_length = scene.film.conventions.tick_length or len(f"-{reach}")
    starts = [panel.timeline.start for panel in scene.panels]
    request = GridRequest(scene.spec, context, shapes, starts, tick_length)
    scene.page, layouts = lay_out_grid(request, scene.size)
    for panel, layout in zip(scene.panels, layouts, strict=True):
        panel.layout = layout


def _choose_shape(scene: SceneDraft, panel: PanelDraft) -> Shape:
    if panel.framing and not scene.film.conventions.fills_picture:
        return panel.framing.shape
    if panel.spec.style.aspect:
        return Shape(Fraction(1), panel.spec.style.aspect)
    return _SQUARE if scene.spec.is_grid else _SCREEN
