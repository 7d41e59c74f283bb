"""Defines `find_object_near`, which says what lies at one place in a colony.

A label with `track: auto` uses it, and so does the pointer in the preview.
"""

import numpy as np

from lifegen.base.geometry import Box
from lifegen.census.search import Sighting, take_census
from lifegen.life.colony import Colony

# Only the cells within this distance of the place need be given. The catalogue's objects fit in it.
SURROUNDINGS = 56


def find_object_near(colony: Colony, target: Box, farthest: int) -> Sighting | None:
    """Return the object that is nearest to a box, if one is within so many cells of it."""

    def rank(sighting: Sighting) -> tuple[int, int]:
        """Return the gap to the target, and then a number that is less for more cells within it."""
        xs, ys = sighting.cells.xs, sighting.cells.ys
        gaps = np.max([target.x0 - xs, xs - target.x1, target.y0 - ys, ys - target.y1], axis=0)
        gap = max(0, int(gaps.min()))
        if sighting.species.kind != "unknown" and sighting.box.contains(target):
            gap = min(gap, farthest)  # The empty middle of a gun is part of the gun.
        return gap, -int((gaps <= 0).sum())

    nearest = min(take_census(colony), key=rank, default=None)
    return nearest if nearest and rank(nearest)[0] <= farthest else None
