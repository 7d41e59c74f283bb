"""Defines `BoardSource`, the `FrameSource` that gets its cells from another program's boards."""

import math
from collections.abc import Iterable, Iterator
from dataclasses import dataclass, replace
from functools import cached_property

import numpy as np
from numpy.typing import NDArray

from lifegen.base import limits
from lifegen.base.errors import InputError, Problem
from lifegen.base.geometry import Box, Counts, Ints, Window
from lifegen.boards.blocks import crop, find_commonest_states, sum_blocks
from lifegen.boards.files import BoardFile
from lifegen.boards.model import Board, Boards
from lifegen.config.checks import refuse_claims_about_boards
from lifegen.config.schema.style import Style
from lifegen.config.spec import PanelSpec
from lifegen.life.cells import Cells
from lifegen.life.colony import Colony, colony_of
from lifegen.life.universe import OUTSIDE
from lifegen.plan.sources.base import FrameSource, Reader, Seed, Snapshot, StateInfo, Values
from lifegen.rules.neighbourhoods import MOORE
from lifegen.rules.overlays import ONCE_ALIVE
from lifegen.rules.rule import Rule
from lifegen.rules.transitions import States

_HUGE = 1e290  # It is beyond any limits, but a whole board of it still has a finite sum.


class BoardSnapshot(Snapshot):
    """Shows one board. This base class has what boards of states and of values share."""

    def __init__(self, board: Board) -> None:
        self._board = board

    @cached_property
    def _is_live(self) -> NDArray[np.bool_]:
        """Which cells count in the population, and draw an automatic camera to them."""
        is_live: NDArray[np.bool_] = (self._board > 0) | (self._board < 0)  # NaN is neither.
        return is_live

    @property
    def population(self) -> int:
        return int(np.count_nonzero(self._is_live))

    @property
    def box(self) -> Box | None:
        rows = np.flatnonzero(self._is_live.any(axis=1)).tolist()
        columns = np.flatnonzero(self._is_live.any(axis=0)).tolist()
        return Box(columns[0], columns[-1], -rows[-1], -rows[0]) if rows else None

    def cells_within(self, box: Box) -> Cells:
        return Cells.of_grid(self._is_live).within(box)


class _StateSnapshot(BoardSnapshot):
    """Shows a board of states. `rule` is the one that the config says they follow, if any."""

    def __init__(self, board: Board, total_states: int, rule: Rule | None) -> None:
        super().__init__(
            board if board.dtype == np.uint8 else np.nan_to_num(board).astype(np.uint8)
        )
        self._total_states = total_states
        self._rule = rule

    def count(self, window: Window) -> Counts:
        return sum_blocks(self._is_live.view(np.uint8), window)

    def states(self, window: Window) -> States | None:
        return find_commonest_states(self._board, window) if self._total_states > 2 else None

    def state_populations(self) -> Ints:
        return np.bincount(self._board.ravel())[1:]

    def neighbour_counts(self, box: Box) -> NDArray[np.int32]:
        """Count each cell's live neighbours, even across edges that the rule's grid joins."""
        transition = self._rule.transition if self._rule else None
        neighbourhood = transition.neighbourhood if transition else MOORE
        around = self._find_states_around(box, neighbourhood.reach)
        is_live = transition.is_live(around) if transition else around > 0
        counts: NDArray[np.int32] = neighbourhood.count_neighbours(is_live).astype(np.int32)
        is_near_life = (counts > 0) | (neighbourhood.strip_border(around) > 0)
        is_on_board = crop(np.broadcast_to(True, self._board.shape), box)
        counts[~(is_near_life & is_on_board)] = OUTSIDE
        return counts

    def _find_states_around(self, box: Box, reach: int) -> States:
        """Return the states in a box and within `reach` of it. Beyond an open edge, all are 0."""
        grid = self._rule.topology if self._rule else None
        if not grid or not grid.wraps:
            return crop(self._board, box.grown(reach))
        # A grid lies around the origin, where a board has its top left corner.
        left, top = -(grid.width // 2), grid.height // 2
        cells = Cells.of_grid(self._board).moved(left, top).with_ghosts(grid, reach)
        return cells.states_in(Window(box.grown(reach).moved(left, top)))

    def colony_within(self, box: Box) -> Colony | None:
        if not self._rule or self._total_states > self._rule.transition.states:
            return None
        return colony_of(Cells.of_grid(self._board).within(box), self._rule.with_topology(None))


class _ListedStateSnapshot(_StateSnapshot):
    """Shows a board of any integers, with each one's place in `listed`, from 1, as its state."""

    def __init__(self, board: Board, listed: tuple[int, ...], rule: Rule | None) -> None:
        states = np.zeros(board.shape, np.uint8)
        for state, number in enumerate(listed, 1):
            states[board == number] = state
        super().__init__(states, len(listed) + 1, None)
        self._given = board
        self._given_rule = rule

    @property
    def population(self) -> int:
        # A 0 does not count, even if it is drawn.
        return int(np.count_nonzero(np.nan_to_num(self._given)))

    def neighbour_counts(self, box: Box) -> NDArray[np.int32]:
        return _StateSnapshot(self._given > 0, 2, self._given_rule).neighbour_counts(box)


class _ValueSnapshot(BoardSnapshot):
    """Shows a board of values. Every cell is drawn, unless it is NaN."""

    def __init__(self, board: Board) -> None:
        super().__init__(board.astype(np.float64, copy=False))

    def count(self, window: Window) -> Counts:
        return sum_blocks((~np.isnan(self._board)).view(np.uint8), window)

    def values(self, window: Window) -> Values:
        numbers = np.nan_to_num(self._board, posinf=_HUGE, neginf=-_HUGE)
        sums = sum_blocks(numbers, window)
        has_single_cells = window.shift == 0
        return sums if has_single_cells else sums / np.maximum(self.count(window), 1)


@dataclass(frozen=True)
class BoardSource(FrameSource):
    """Gives board n as generation n. After the last board, it stays on that one."""

    boards: Boards
    rule: Rule | None = None  # Boards are never run. It says how to count, name and lay out cells.
    least_states: int = 2  # to choose colours for, so that they match those of other panels
    listed_states: tuple[int, ...] = ()  # as in `StateInfo.listed`

    def with_style(self, style: Style, other_states: Iterable[int] = ()) -> "BoardSource":
        """Return a source that lists its states, if that is how this style must be drawn.

        State 0 is listed only if it has a colour. `other_states` are listed too, if there is room.
        """
        given, coloured = style.given_states, dict(style.state_colors)
        needs_list = (
            self.boards.survey.has_values
            or 0 in coloured
            or any(state not in range(limits.STATES) for state in given)
            or (style.state_names and not self.rule)  # The legend then has only states that exist.
        )
        found = self.boards.integers if given and needs_list else None
        if found is not None:
            for states in ({*found, *given, *other_states}, {*found, *given}):
                # State 1 comes first, as it is the one that ages and has the style's `color`.
                listed = sorted(states - ({0} - coloured.keys()), key=lambda n: (n != 1, n))
                if len(listed) < limits.STATES:
                    return replace(self, listed_states=tuple(listed or [1]))
        return replace(self, listed_states=())

    @property
    def seed(self) -> Seed:
        first = self._read_snapshot(0)
        return Seed(0, first.box, first.population)

    @property
    def length(self) -> int:
        return self.boards.survey.length

    def open_reader(self, last_generation: int) -> Reader:
        return self._read_snapshot

    def _read_snapshot(self, generation: int) -> BoardSnapshot:
        board = self.boards.read(min(generation, self.length - 1))
        if self.listed_states:
            return _ListedStateSnapshot(board, self.listed_states, self.rule)
        if self.boards.survey.has_values:
            return _ValueSnapshot(board)
        return _StateSnapshot(board, self.state_info.total, self.rule)

    @property
    def rule_name(self) -> str:
        return str(self.rule or "")

    @property
    def grid(self) -> Box:
        return self.boards.survey.box

    @property
    def whole_view(self) -> Box:
        return self.grid

    @property
    def is_hexagonal(self) -> bool:
        return bool(self.rule and self.rule.is_hexagonal)

    @cached_property
    def state_info(self) -> StateInfo:
        survey = self.boards.survey
        if listed := self.listed_states:
            return StateInfo(len(listed) + 1, colours={}, listed=listed)
        if survey.has_values:
            has_numbers = math.isfinite(survey.lowest)
            return StateInfo(value_range=(survey.lowest, survey.highest) if has_numbers else (0, 1))
        total = max(2, int(survey.highest) + 1)
        if self.rule and self.rule.transition.states >= total:  # Otherwise they do not follow it.
            return StateInfo.of(self.rule)
        # With an empty table of colours, the user's own colormap runs through the states.
        return StateInfo(max(total, self.least_states), colours={})

    @property
    def is_portable(self) -> bool:
        return isinstance(self.boards, BoardFile) and self.boards.can_seek

    def with_history(self) -> FrameSource | None:
        return None if self.state_info.value_range else _HistorySource(self.boards, self.rule)


class _HistorySource(BoardSource):
    """Gives the cells that have been alive on any board so far, in LifeHistory's state for that."""

    def open_reader(self, last_generation: int) -> Reader:
        has_lived = np.zeros(self.boards.survey.shape, bool)
        boards_read = 0

        def read(generation: int) -> Snapshot:
            nonlocal boards_read, has_lived
            wanted = min(generation + 1, self.length)
            if wanted < boards_read:
                has_lived = np.zeros_like(has_lived)
                boards_read = 0
            for number in range(boards_read, wanted):
                has_lived |= np.nan_to_num(self.boards.read(number)) != 0
            boards_read = wanted
            return _StateSnapshot(has_lived * np.uint8(ONCE_ALIVE), ONCE_ALIVE + 1, None)

        return read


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
    has_values = source.state_info.value_range
    for key in ("state_colors", "state_names"):
        if has_values and getattr(style, key):
            yield (
                f"`{key}` does nothing, as the boards hold values; for states, give up to "
                f"{limits.STATES - 1} different integers, as with `board.astype(int)`"
            )
    if style.limits and not has_values:
        yield "`limits` does nothing, as the boards hold states; for values, give floats"
    needs_rule = style.names or any(label.track == "auto" for label in style.labels)
    if needs_rule and not source.rule:
        yield "`names` and `track: auto` need the `rule` that the boards follow, such as Life"
