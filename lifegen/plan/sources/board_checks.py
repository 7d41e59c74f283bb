"""Refuses or warns of the keys that make no sense for a panel with `boards`."""

from collections.abc import Iterator

from lifegen.base.errors import InputError, Problem
from lifegen.config.checks import refuse_claims_about_boards
from lifegen.config.schema.style import Style
from lifegen.config.spec import PanelSpec
from lifegen.plan.sources.boards import BoardSource


def check_keys_for_boards(spec: PanelSpec, source: BoardSource) -> None:
    refuse_claims_about_boards(spec.expect, spec.place_of)
    if spec.added_parts or spec.removed_boxes:
        key = "add" if spec.added_parts else "remove"
        cause = f"{key}: lifegen does not run boards, so it cannot change them"
        raise InputError(Problem(cause, spec.place_of(key)))
    if (spec.start or 0) >= source.length:
        cause = f"start: there is no board {spec.start:,}; the last is {source.length - 1:,}"
        raise InputError(Problem(cause, spec.place_of("start")))
    grid = source.rule.topology if source.rule else None
    if grid and grid.wraps and spec.style.numbers != "none":
        rows, columns = source.boards.survey.shape
        if grid.width not in (0, columns) or grid.height not in (0, rows):
            cause = (
                f"rule: `numbers` counts across the edges of the grid {grid}, but the boards are "
                f"{columns} wide and {rows} high; give the grid their size"
            )
            raise InputError(Problem(cause, spec.place_of("rule")))


def warn_of_idle_keys(style: Style, source: BoardSource) -> Iterator[str]:
    """Yield a warning for each style key that has no effect on boards of this kind."""
    has_values = source.boards.survey.has_values
    if has_values and style.state_colors:
        yield (
            "`state_colors` does nothing, as the boards hold values; "
            "for states, give integers from 0 to 255"
        )
    if style.limits and not has_values:
        yield "`limits` does nothing, as the boards hold states; for values, give floats"
    needs_rule = style.names or any(label.track == "auto" for label in style.labels)
    if needs_rule and not source.rule:
        yield "`names` and `track: auto` need the `rule` that the boards follow, such as Life"
