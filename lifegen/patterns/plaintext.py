"""Writes plaintext, the format of `.cells` files.

    !Name: Glider
    .O.
    ..O
    OOO

`grid.py` reads it, as one kind of grid.
"""

import numpy as np

from lifegen.base import limits
from lifegen.base.errors import InputError
from lifegen.life.colony import Colony, metadata_of
from lifegen.patterns.comments import format_comments
from lifegen.patterns.conversion import list_two_state_cells
from lifegen.rules.rule import CONWAY


def write(colony: Colony) -> str:
    """Return a colony as plaintext, which keeps its shape but not its position."""
    cells = list_two_state_cells(colony).at_origin()
    comments = format_comments(metadata_of(colony), "!")
    # Golly detects the format by a first line that starts with `!`, so there is always a comment.
    if colony.rule != CONWAY or not comments:
        comments += f"!Rule: {colony.rule}\n"
    box = cells.box
    if not box:
        return comments
    line_length = box.width + 1  # with its line break
    if line_length * box.height > limits.PATTERN_BYTES - len(comments):
        raise InputError(f"a picture of {box.width:,}×{box.height:,} cells is too large; use RLE")
    rows = np.full((box.height, line_length), ord("."), np.uint8)
    rows[box.y1 - cells.ys, cells.xs] = ord("O")
    rows[:, -1] = ord("\n")
    return comments + rows.tobytes().decode()
