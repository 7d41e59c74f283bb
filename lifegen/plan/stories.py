"""What to look at in each frame of a run that has a beginning and an end."""

import math
import statistics
from collections.abc import Iterator
from typing import NamedTuple

import numpy as np

from lifegen.analysis.identity import Identity
from lifegen.analysis.ships import as_ship, clumps_of, clumps_touching
from lifegen.analysis.survey import Run, action_in
from lifegen.base.geometry import Box, around
from lifegen.life.cells import NO_CELLS, Cells
from lifegen.life.colony import rule_of
from lifegen.life.universe import Universe
from lifegen.plan.timeline import Timeline
from lifegen.rules.rule import Rule

_SAMPLES = 120
_ALWAYS_LEGIBLE = 56  # cells across a view
_TOO_SMALL = 0.3  # the share of a view's side, for what is to be seen in it
_TOO_FINE = 0.55  # the same, in a view so wide that cells are specks
_LONGEST_WAIT = 200  # A machine with a longer period is at work all over.
_TOO_WIDE = 200  # cells across; in a wider colony, the camera seeks out what changes
_CLOSEST = 80  # cells across, when it does
_WIDEST_EVENT = 110  # Changes that lie further apart are separate events.
_MOST_CELLS_TO_COMPARE = 20_000


class Sights(NamedTuple):
    boxes: dict[int, Box]  # by frame; there is only the first if one still view will do
    overview: Box | None = None  # what the camera opens on, if it then moves in


def is_spread_out(identity: Identity, seed: Box) -> bool:
    """What grows from a seed is seen whole. A wide layout has parts that are only waiting."""
    comes_to_rest = identity.kind in ("settles", "dies") and (identity.period or 1) <= _LONGEST_WAIT
    return comes_to_rest and seed.side > _TOO_WIDE


def sights_of(identity: Identity, timeline: Timeline, run: Run) -> Sights:
    frames = timeline.sample_frames(_SAMPLES)
    generations = list(map(timeline.generation, frames))
    wholes = list(_wholes(run.visit(generations), keeps_ships=identity.kind == "breeder"))
    if not (still := around(*wholes)):
        return Sights({})
    seen = _filled_in(wholes, still)
    if is_spread_out(identity, seen[0]):
        events = _events(seen, identity, generations, run)
        if statistics.median(box.side for box in events) < still.side / 2:
            return Sights(dict(zip(frames, events, strict=True)), overview=seen[0])
    sides = [box.side for box in seen]
    least = min(sides[0], statistics.median(sides), sides[-1])
    share = _TOO_FINE if still.side > _TOO_WIDE else _TOO_SMALL
    is_legible = still.side <= _ALWAYS_LEGIBLE or least >= share * still.side
    return Sights({0: still} if is_legible else dict(zip(frames, seen, strict=True)))


def _wholes(universes: Iterator[Universe], keeps_ships: bool) -> Iterator[Box | None]:
    """Escaping ships are let go, unless they are all that is left."""
    action = None
    for number, universe in enumerate(universes):
        action = action_in(universe, action) if number and not keeps_ships else None
        yield action or universe.box


def _filled_in(boxes: list[Box | None], first: Box) -> list[Box]:
    """Where there is nothing to see, the camera stays where it was."""
    filled = [first]
    for box in boxes:
        filled.append(box or filled[-1])
    return filled[1:]


def _events(wholes: list[Box], identity: Identity, generations: list[int], run: Run) -> list[Box]:
    """Those that lead up to the last one. A colony that has drawn together is seen whole."""
    lag = math.lcm(identity.period or 1, 4)
    pairs = zip(run.visit(generations), run.visit([n + lag for n in generations]), strict=True)
    changes = []
    for whole, (now, later) in zip(wholes, pairs, strict=True):
        if now.population > _MOST_CELLS_TO_COMPARE or whole.reach > 2**60:
            return wholes
        changes.append(_changing(now, later))
    traced = list(_traced_back(changes, rule_of(run.colony)))
    foci = _filled_in(traced[::-1], wholes[0])
    return [
        whole if whole.side <= _WIDEST_EVENT and whole.holds(focus) else _not_too_close(focus)
        for whole, focus in zip(wholes, foci, strict=True)
    ]


def _changing(now: Universe, later: Universe) -> Cells:
    cells = now.body().listed()
    return clumps_touching(cells, cells - later.body().listed(), now.rule)


def _traced_back(changes: list[Cells], rule: Rule) -> Iterator[Box | None]:
    """From the last frame to the first: the last reaction, and what fed it."""
    focus = None
    for cells in reversed(changes):
        if not focus:
            reactions = (clump for clump in clumps_of(cells, rule) if not as_ship(clump, rule))
            focus = next(reactions, NO_CELLS).box
        if focus and cells.box:
            focus = cells.box if cells.box.side <= _WIDEST_EVENT else _nearest(cells, focus)
        yield focus


def _nearest(cells: Cells, focus: Box) -> Box | None:
    x, y = (focus.x0 + focus.x1) // 2, (focus.y0 + focus.y1) // 2
    distances = np.maximum(np.abs(cells.xs - x), np.abs(cells.ys - y))
    return cells.where(distances <= distances.min() * 5 // 4 + _CLOSEST // 2).box


def _not_too_close(box: Box) -> Box:
    return box.grown(max(0, _CLOSEST - box.side) // 2)
