"""Finds out where the action is in a running colony, for automatic cameras and timing."""

from collections.abc import Iterable, Iterator, Sequence

import numpy as np

from lifegen.analysis.pieces import expand_to_clumps
from lifegen.analysis.ships import find_box_without_escaping_ships, find_debris
from lifegen.base import limits
from lifegen.base.geometry import Box
from lifegen.life.cells import NO_CELLS, Cells
from lifegen.life.universe import Universe
from lifegen.rules.rule import Rule

WIDEST_REACTION = 110  # cells; changes that lie further apart are separate reactions
_REACTION_MARGIN = 40  # cells beyond the nearest change that still belong to its reaction
_MOST_CELLS_TO_SEARCH = 100_000  # for escaping ships
_MOST_CELLS_TO_COMPARE = 20_000
_MOST_CELLS_TO_COUNT = 2_000_000
_GENERATIONS_TO_COUNT = 360
_STREAM_PERIODS = range(8, 121)  # those that are looked for
_MOST_KNOWN_ACTIONS = 5000

# By the cells' digest and their rule. The preview and `max_size` plan one colony many times.
_known_actions: dict[tuple[str, Rule], Box | None] = {}


def find_stream_period(universe: Universe) -> int | None:
    """Return the period of a colony's guns, if the ripple in its population shows one.

    This runs the universe on by a few hundred generations.
    """
    if universe.population > _MOST_CELLS_TO_COUNT:
        return None
    populations = universe.record_populations(universe.generation + _GENERATIONS_TO_COUNT)
    growth = np.diff(populations).astype(float)
    ripple = growth - growth.mean()
    autocorrelation = np.array(
        [ripple[lag:] @ ripple[:-lag] / (len(ripple) - lag) for lag in _STREAM_PERIODS]
    )
    if autocorrelation.max() <= 0.6 * ripple.var():
        return None
    # Multiples of the period correlate just as well, so the first good lag is taken.
    return _STREAM_PERIODS[int(np.argmax(autocorrelation > 0.9 * autocorrelation.max()))]


def find_action(universe: Universe, known: Box | None) -> Box | None:
    """Return the box around a colony without its escaping ships.

    If the whole colony lies within `known`, no ships are looked for and its whole box is returned.
    """
    box = universe.box
    if not box or (known and known.contains(box)):
        return box
    if universe.population > _MOST_CELLS_TO_SEARCH or box.reach > limits.COORDINATE:
        return box
    cells = universe.body().to_cells()
    key = cells.digest, universe.rule
    if key not in _known_actions:
        if len(_known_actions) >= _MOST_KNOWN_ACTIONS:
            _known_actions.clear()
        _known_actions[key] = find_box_without_escaping_ships(cells, universe.rule)
    return _known_actions[key]


def trace_last_reaction(pairs: Iterable[tuple[Universe, Universe]]) -> list[Box | None] | None:
    """Return, for each moment, the box around whatever leads up to a colony's last reaction.

    Each pair is the colony at one moment and a whole number of periods later. The result is None
    if the colony is too large to examine.
    """
    changes = []
    for now, later in pairs:
        if now.population > _MOST_CELLS_TO_COMPARE:
            return None
        cells = now.body().to_cells()
        changes.append(expand_to_clumps(cells, cells - later.body().to_cells(), now.rule))
    return list(_trace_backwards(changes, now.rule))[::-1]


def _trace_backwards(changes: Sequence[Cells], rule: Rule) -> Iterator[Box | None]:
    """Yield a box for each moment, from the last to the first: the last reaction and its causes."""
    focus = None
    for cells in reversed(changes):
        if not focus:
            focus = next(find_debris(cells, rule), NO_CELLS).box
        if focus and cells.box:
            is_one_reaction = cells.box.side <= WIDEST_REACTION
            focus = cells.box if is_one_reaction else _box_of_nearest(cells, focus)
        yield focus


def _box_of_nearest(cells: Cells, focus: Box) -> Box | None:
    """Return the box around the cells that are about as near to the focus as the nearest one."""
    x = (focus.x0 + focus.x1) // 2
    y = (focus.y0 + focus.y1) // 2
    distances = np.maximum(np.abs(cells.xs - x), np.abs(cells.ys - y))
    return cells.where(distances <= distances.min() * 5 // 4 + _REACTION_MARGIN).box
