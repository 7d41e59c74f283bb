"""Sets up the source of a panel's cells: a new colony, boards, or what the scene before left.

Whatever a source could not give is refused here, before anything is drawn.
"""

from dataclasses import replace
from typing import NamedTuple

import numpy as np

from lifegen.base import limits
from lifegen.base.errors import InputError, Problem, errors_at
from lifegen.boards.model import BoardArray, parse_board
from lifegen.config.assets.builder import ColonyBuilder
from lifegen.config.checks import check_expected
from lifegen.config.schema.style import Style
from lifegen.config.spec import PanelSpec
from lifegen.life.cells import Cells
from lifegen.life.colony import Body, Colony, body_of, colony_of, metadata_of, rule_of
from lifegen.life.shadows import colour_parts
from lifegen.life.simulation import Era, Simulation
from lifegen.plan.model import Panel
from lifegen.plan.sources.base import FrameSource
from lifegen.plan.sources.boards import BoardSource, check_keys_for_boards, warn_of_idle_keys
from lifegen.plan.sources.life import LifeSource
from lifegen.rules.neighbourhoods import MOORE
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


def make_source_of(cells: object, style: Style, states: tuple[int, ...]) -> FrameSource:
    """Return the source of a colony, or of a copy of one board.

    If the style has `limits`, even a board that happens to be all 0 and 1 holds values. `states`
    are those that earlier boards had, which keep their colours.
    """
    if isinstance(cells, Colony):
        return LifeSource(Simulation.of(cells, "auto", limits.DEFAULT_MEMORY))
    boards = BoardArray(parse_board(cells, number=0)[None].copy())
    if style.limits and not states:
        boards.survey = boards.survey._replace(has_values=True, has_floats=True)
    return BoardSource(boards).with_style(style, states)


def _set_up_boards(spec: PanelSpec, source: BoardSource, reached: int | None) -> SourceSetup:
    """Return a source of boards. `reached` is where the scene before left them, if it had them."""
    source = replace(source, rule=spec.rule or source.rule).with_style(spec.style)
    check_keys_for_boards(spec, source)
    start = spec.start
    if start is None and reached is not None:
        start = min(reached, source.length - 1)  # A pause at the end shows the last board.
    return SourceSetup(source, start, list(warn_of_idle_keys(spec.style, source)))


def _begin(spec: PanelSpec) -> Simulation:
    assert spec.builder
    era = _add_colours(spec, Era(spec.builder.colony), (), spec.builder)
    return Simulation((era,), spec.engine, spec.memory)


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
        era = Era(colony_of(cells, rule, metadata), generation)
        era = _add_colours(spec, era, simulation.latest.part_colours, added)
    return simulation.followed_by(era), warnings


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
    spec: PanelSpec, era: Era, earlier_colours: tuple[str | None, ...], parts: ColonyBuilder
) -> Era:
    if not any([*earlier_colours, *parts.colours]):
        return era
    with errors_at(spec.place_of("colony")):
        return colour_parts(era, earlier_colours, parts.build_coloured_parts())


def warn_of_touching_parts(added: ColonyBuilder, live: Cells, generation: int) -> list[str]:
    """Return a warning for each part of a scene's `add` that lands on or beside a live cell."""
    live = live.with_ghosts(added.rule.topology)
    warnings = []
    for number, (part, (_, cells)) in enumerate(
        zip(added.parts, added.build_coloured_parts(), strict=True), 1
    ):
        if contact := _describe_contact(cells, live):
            name = f" ({part.title})" if part.title else ""
            warnings.append(
                f"part {number}{name} of `add` {contact} live cells at generation "
                f"{generation:,}, so it will not run as it would alone"
            )
    return warnings


def _describe_contact(part: Cells, live: Cells) -> str | None:
    nearby = live.within(part.box.grown(1)) if part.box else part
    if (nearby & part).population:
        return "lands on"
    shifted = (part.at(part.xs + dx, part.ys + dy) for dx, dy in MOORE.offsets)
    return "touches" if any((nearby & cells).population for cells in shifted) else None


def check_spare_state(spec: PanelSpec, simulation: Simulation) -> None:
    """Refuse `style.history` under a rule that has no state to spare for it."""
    if not spec.style.history:
        return
    for era in simulation.eras:
        rule = rule_of(era.colony)
        if rule.transition.states >= limits.STATES:
            cause = (
                f"style.history: it needs a state of its own, and {rule} already has the limit of "
                f"{limits.STATES} states; remove it, or use a rule with fewer"
            )
            raise InputError(Problem(cause, spec.place_of("style", "history")))


def check_reachable(spec: PanelSpec, source: FrameSource, last_generation: int) -> None:
    """Refuse history or coloured parts so far out that running every generation would never end."""
    needs_every_generation = spec.style.history or len(source.part_colours) > 1
    is_far = last_generation >= limits.STEPPED_GENERATIONS
    if needs_every_generation and is_far and not _may_repeat_in_place(source):
        feature = "`style.history`" if spec.style.history else "a part's `color`"
        cause = (
            f"{feature} must run every generation from 0, which is limited to "
            f"{limits.STEPPED_GENERATIONS:,} unless the colony repeats in place, and this would "
            f"reach {last_generation:,}; remove it, or show earlier generations"
        )
        raise InputError(Problem(cause, spec.place_of("start" if spec.start else "generations")))


def _may_repeat_in_place(source: FrameSource) -> bool:
    """Return whether the same cells can come round again, after which an engine skips ahead."""
    if source.grid and source.grid.side <= limits.GRID_SIDE:
        return True
    hints = source.find_hints()
    if hints.settles_at is None or hints.emits_stream:
        return False
    before, after = source.boxes([hints.settles_at, hints.settles_at + 2 * (hints.period or 1)])
    return before == after
