"""Checks that a panel's source can give what its spec asks for, before anything is drawn.

`setup.py` and `plan/scene.py` call these checks.
"""

from lifegen.base import limits
from lifegen.base.errors import InputError, Problem
from lifegen.config.assets.builder import ColonyBuilder
from lifegen.config.spec import PanelSpec
from lifegen.life.cells import Cells
from lifegen.life.colony import rule_of
from lifegen.life.simulation import Simulation
from lifegen.plan.sources.base import FrameSource
from lifegen.rules.neighbourhoods import MOORE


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
    for segment in simulation.segments:
        rule = rule_of(segment.colony)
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
