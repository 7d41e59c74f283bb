"""Sets up the source of a panel's cells: a new colony, boards, or what the scene before left.

The first pass of `plan/scene.py` calls `set_up_source`.
"""

from dataclasses import replace
from typing import NamedTuple

import numpy as np

from lifegen.base import limits
from lifegen.base.errors import errors_at
from lifegen.boards.model import BoardArray, parse_board
from lifegen.config.assets.builder import ColonyBuilder
from lifegen.config.checks import check_expected
from lifegen.config.spec import PanelSpec
from lifegen.life.cells import Cells
from lifegen.life.colony import Body, Colony, body_of, colony_of, metadata_of, rule_of
from lifegen.life.shadows import colour_parts
from lifegen.life.simulation import Segment, Simulation
from lifegen.plan.model import Panel
from lifegen.plan.sources.base import FrameSource
from lifegen.plan.sources.board_checks import check_keys_for_boards, warn_of_idle_keys
from lifegen.plan.sources.boards import BoardSource
from lifegen.plan.sources.checks import check_spare_state, warn_of_touching_parts
from lifegen.plan.sources.life import LifeSource
from lifegen.rules.rule import Rule


class SourceSetup(NamedTuple):
    """Holds a panel's source, and the generation to start at unless that is left open."""

    source: FrameSource
    start: int | None
    warnings: list[str]


def set_up_source(spec: PanelSpec, previous: Panel | None) -> SourceSetup:
    """Return a panel's source. `previous` is the panel that it carries on from, if any."""
    if spec.boards:
        return _set_up_boards(spec, BoardSource(spec.boards), None)
    if previous and isinstance(previous.source, BoardSource):
        return _set_up_boards(spec, previous.source, previous.timeline.end)
    if previous:
        start: int | None = previous.timeline.end if spec.start is None else spec.start
        simulation = _carry_on(spec, previous.source, start or 0)
    else:
        start = spec.start
        simulation = _begin(spec)
    warnings: list[str] = []
    rule = _choose_rule(spec, simulation)
    if spec.added_parts or spec.removed_boxes or rule != simulation.latest.colony.rule:
        simulation, warnings = _change_colony(spec, simulation, rule, start or 0)
    check_expected(spec.expect, simulation.latest.colony, spec.place_of)
    check_spare_state(spec, simulation)
    return SourceSetup(LifeSource(simulation), start, warnings)


def make_source_of(cells: object, expects_values: bool) -> FrameSource:
    """Return the source of a colony, or of a copy of one board, for the artist's `set_data`.

    With `expects_values`, even a board that happens to be all 0 and 1 holds values.
    """
    if isinstance(cells, Colony):
        return LifeSource(Simulation.of(cells, "auto", limits.DEFAULT_MEMORY))
    boards = BoardArray(parse_board(cells, number=0)[None].copy())
    if expects_values:
        boards.survey = boards.survey._replace(has_values=True)
    return BoardSource(boards)


def _set_up_boards(spec: PanelSpec, source: BoardSource, reached: int | None) -> SourceSetup:
    """Return a source of boards. `reached` is where the scene before left them, if it had them."""
    source = replace(source, rule=spec.rule or source.rule)
    check_keys_for_boards(spec, source)
    start = spec.start
    if start is None and reached is not None:
        start = min(reached, source.length - 1)  # A pause at the end shows the last board.
    return SourceSetup(source, start, list(warn_of_idle_keys(spec.style, source)))


def _begin(spec: PanelSpec) -> Simulation:
    assert spec.builder
    segment = _add_colours(spec, Segment(spec.builder.colony), (), spec.builder)
    return Simulation((segment,), spec.engine, spec.memory)


def _carry_on(spec: PanelSpec, source: FrameSource, start: int) -> Simulation:
    assert isinstance(source, LifeSource)
    return replace(source.simulation.rewound_to(start), engine=spec.engine, memory=spec.memory)


def _choose_rule(spec: PanelSpec, simulation: Simulation) -> Rule:
    """Return the scene's own rule, or else the colony's. LifeHistory's walls stay walls."""
    current = rule_of(simulation.latest.colony)
    rule = spec.rule or current
    return rule.with_walls() if current.has_walls else rule


def _change_colony(
    spec: PanelSpec, simulation: Simulation, rule: Rule, generation: int
) -> tuple[Simulation, list[str]]:
    """Apply a scene's `remove`, `add` and rule at a generation. Return any warnings too."""
    cells = simulation.universe_at(generation).body()
    added = ColonyBuilder(spec.added_parts, rule, spec.memory, "")
    warnings: list[str] = []
    if spec.removed_boxes:
        cells, warnings = _clear_boxes(spec, cells, generation)
    with errors_at(spec.place_of("add" if spec.added_parts else "rule")):
        if spec.added_parts:
            warnings += warn_of_touching_parts(added, cells.to_cells(), generation)
            cells = Cells.union([body_of(added.colony).to_cells(), cells.to_cells()])
        markings = metadata_of(added.colony).markings
        metadata = metadata_of(simulation.latest.colony)._replace(markings=markings)
        segment = Segment(colony_of(cells, rule, metadata), generation)
        segment = _add_colours(spec, segment, simulation.latest.part_colours, added)
    return simulation.followed_by(segment), warnings


def _clear_boxes(spec: PanelSpec, body: Body, generation: int) -> tuple[Cells, list[str]]:
    """Return the cells outside the boxes of `remove`, and a warning for each box that is empty."""
    with errors_at(spec.place_of("remove")):
        cells = body.to_cells()
    is_removed = np.zeros(cells.population, bool)
    warnings = []
    for box in spec.removed_boxes:
        is_inside = box.contains_cells(cells.xs, cells.ys)
        is_removed |= is_inside
        if not is_inside.any():
            warnings.append(f"`remove` finds no live cell in {box} at generation {generation:,}")
    return cells.where(~is_removed), warnings


def _add_colours(
    spec: PanelSpec, segment: Segment, earlier_colours: tuple[str | None, ...], parts: ColonyBuilder
) -> Segment:
    if not any([*earlier_colours, *parts.colours]):
        return segment
    with errors_at(spec.place_of("colony")):
        return colour_parts(segment, earlier_colours, parts.build_coloured_parts())
