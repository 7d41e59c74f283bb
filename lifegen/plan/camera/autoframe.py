"""Decides what to look at in each frame when both the length and the view are automatic.

The run is a story, with a beginning and an end. The camera stays still if one view shows all of it
well enough. Otherwise it follows the colony, or in a wide layout moves in on the reactions. A
*reaction* is a place where cells are changing, other than by oscillating.
"""

import statistics
from collections.abc import Iterator, Sequence

from lifegen.analysis.survey import WIDEST_REACTION
from lifegen.base.geometry import Box, bounding_box
from lifegen.plan.sources.base import FrameSource, Hints, Snapshot
from lifegen.plan.timing.timeline import Timeline

_SAMPLES = 120  # frames that are looked at
# A pattern with a longer period than this is a machine, and all of it is worth watching.
_LONGEST_PERIOD_AT_REST = 200
# In cells across:
_SMALL_VIEW = 56  # Anything in such a view is large enough to see.
_WIDE_VIEW = 200  # In a wider view, cells are specks.
_CLOSEST_VIEW = 80  # of a reaction
# The least share of a still view's side that the colony must fill:
_LEAST_SHARE = 0.3
_LEAST_SHARE_OF_WIDE_VIEW = 0.55


def is_spread_out(hints: Hints, seed: Box) -> bool:
    """Return whether a pattern is a wide layout, such as a synthesis, most of which only waits."""
    is_quiet_at_last = hints.comes_to_rest and (hints.period or 1) <= _LONGEST_PERIOD_AT_REST
    return is_quiet_at_last and seed.side > _WIDE_VIEW


def frame_story(hints: Hints, timeline: Timeline, source: FrameSource) -> dict[int, Box]:
    """Return the box to show in each of some frames. If one view will do, there is only frame 0."""
    frames = timeline.sample_frames(_SAMPLES)
    generations = list(map(timeline.generation, frames))
    found = list(_find_colony_boxes(source.visit(generations), hints.is_made_of_streams))
    still = bounding_box(*found)
    if not still:
        return {}
    colony_boxes = _fill_gaps(found, still)
    if is_spread_out(hints, colony_boxes[0]):
        reactions = _find_reaction_boxes(colony_boxes, hints, generations, source)
        if statistics.median(box.side for box in reactions) < still.side / 2:
            return dict(zip(frames, [colony_boxes[0], *reactions[1:]], strict=True))
    if _is_large_enough_in(still, colony_boxes):
        return {0: still}
    return dict(zip(frames, colony_boxes, strict=True))


def _is_large_enough_in(view: Box, boxes: Sequence[Box]) -> bool:
    """Return whether a colony fills enough of a view at the start, the end and most times."""
    sides = [box.side for box in boxes]
    smallest = min(sides[0], statistics.median(sides), sides[-1])
    share = _LEAST_SHARE_OF_WIDE_VIEW if view.side > _WIDE_VIEW else _LEAST_SHARE
    return view.side <= _SMALL_VIEW or smallest >= share * view.side


def _find_colony_boxes(snapshots: Iterator[Snapshot], keeps_ships: bool) -> Iterator[Box | None]:
    """Yield the colony's box in each snapshot, without escaping ships unless only they are left."""
    yield next(snapshots).box
    action = None
    for snapshot in snapshots:
        if not keeps_ships:
            action = snapshot.action_box(action)
        yield action or snapshot.box


def _fill_gaps(boxes: Sequence[Box | None], first: Box) -> list[Box]:
    """Replace each None with the box before it, so that the camera stays where it was."""
    filled = [first]
    for box in boxes:
        filled.append(box or filled[-1])
    return filled[1:]


def _find_reaction_boxes(
    colony_boxes: list[Box], hints: Hints, generations: list[int], source: FrameSource
) -> list[Box]:
    """Return, for each generation, a box around the cells that will take part in the last reaction.

    If those cells cannot be traced, return the boxes around the whole colony.
    """
    coordinates_may_overflow = any(box.reach > 2**60 for box in colony_boxes)
    if coordinates_may_overflow:
        return colony_boxes
    traced = source.find_last_reaction(generations, hints.period or 1)
    if not traced:
        return colony_boxes
    boxes = []
    for colony, reaction in zip(colony_boxes, _fill_gaps(traced, colony_boxes[0]), strict=True):
        has_drawn_together = colony.side <= WIDEST_REACTION and colony.contains(reaction)
        margin = max(0, _CLOSEST_VIEW - reaction.side) // 2
        boxes.append(colony if has_drawn_together else reaction.grown(margin))
    return boxes
