"""Builds the parts of a config that every explaining film needs: scenes, paces, views and cells."""

import math
from fractions import Fraction
from typing import Any, NamedTuple

from lifegen.base.geometry import Box
from lifegen.config.schema.pace import mean_speed
from lifegen.life.cells import Cells
from lifegen.life.colony import colony_of
from lifegen.patterns import rle

GOLD = "#ffd166"
GREEN = "#7ee0a8"
RUNNING_CAPTION = "Generation {generation:,} · {population:,} cells"

_SPEAKING_SPEED = 15  # characters a second
_SHARE_BETWEEN_TEXTS = 0.5  # of the picture's height, between the title and the caption
_FEWEST_ROWS = 6
_FASTEST_STEADY_SPEED = 10  # generations a second; a longer run starts slowly and speeds up


class Scene(NamedTuple):
    """Holds the keys of a scene, and a comment that tells an author what it is for."""

    comment: str
    keys: dict[str, Any]


def make_scene(name: str, comment: str, says: str, **keys: Any) -> Scene:
    """Return a scene without the keys that are None. Its `duration` leaves time for its words."""
    if "duration" in keys:
        keys["duration"] = max(keys["duration"], math.ceil(len(says) / _SPEAKING_SPEED))
    return Scene(comment, _drop_empty_keys({"name": name, "says": says, **keys}))


def _drop_empty_keys(keys: dict[str, Any]) -> dict[str, Any]:
    return {
        key: _drop_empty_keys(value) if isinstance(value, dict) else value
        for key, value in keys.items()
        if value is not None
    }


def pace_slowly(generations: int, longest: int = 12) -> dict[str, Any]:
    """Return the keys that play some generations slowly enough to follow, if time allows."""
    seconds = min(longest, max(4, round(2.5 * math.sqrt(generations))))
    return {"generations": generations, "duration": seconds}


def pace_with_ramp(generations: int, seconds: int, first_speed: int = 4) -> dict[str, Any]:
    """Return the keys that play some generations in about so many seconds, starting slowly."""
    if generations <= seconds * max(first_speed, _FASTEST_STEADY_SPEED):
        return pace_slowly(generations, seconds)
    last_speed = first_speed
    while mean_speed((Fraction(first_speed), Fraction(last_speed))) * seconds < generations:
        last_speed += 10 ** max(0, len(str(last_speed)) - 2)  # It keeps two significant digits.
    return {"generations": generations, "speed": [first_speed, last_speed]}


def as_range(box: Box) -> list[list[int]]:
    return [[box.x0, box.x1], [box.y0, box.y1]]


def view_around(box: Box, is_under_text: bool = False) -> list[list[int]]:
    """Return a `plot_range` that shows a box, with more room if text will lie over the plot."""
    rows = max(_FEWEST_ROWS, box.height) / (_SHARE_BETWEEN_TEXTS if is_under_text else 1)
    dy = math.ceil((rows - box.height + 1) / 2)
    dx = 3 + box.width // 10
    return as_range(Box(box.x0 - dx, box.x1 + dx, box.y0 - dy, box.y1 + dy))


def as_part(cells: Cells) -> dict[str, Any]:
    """Return a part of a `colony` that has just these cells of Life, where they are."""
    assert cells.box
    x, y = cells.box.x0, cells.box.y1
    lines = rle.write(colony_of(cells.moved(-x, -y))).splitlines()
    return {"text": "".join(line for line in lines if line[0] not in "#x"), "at": [x, y]}
