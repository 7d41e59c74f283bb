"""Writing `.cells` files: `.` for a dead cell, `O` for a live one, and `!` before comments."""

import numpy as np

from lifegen.base import limits
from lifegen.base.errors import InputError
from lifegen.life.colony import Colony, metadata_of
from lifegen.patterns.comments import comment_lines
from lifegen.patterns.saved import places_of
from lifegen.rules.rule import CONWAY


def write(colony: Colony) -> str:
    cells = places_of(colony).at_origin()
    # Golly knows the format by a first line that starts with `!`.
    head = comment_lines(metadata_of(colony), "!")
    head += f"!Rule: {colony.rule}\n" if colony.rule != CONWAY or not head else ""
    if not (box := cells.box):
        return head
    if (box.width + 1) * box.height > limits.PATTERN_BYTES - len(head):
        raise InputError(f"a picture of {box.width:,}×{box.height:,} cells is too large; use RLE")
    picture = np.full((box.height, box.width + 1), ord("."), np.uint8)
    picture[box.y1 - cells.ys, cells.xs] = ord("O")
    picture[:, -1] = ord("\n")
    return head + picture.tobytes().decode()
