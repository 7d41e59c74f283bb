"""Lists the symbols that grids are drawn with, for `grid.py` and `grid_comments.py`."""

import re

DEAD = ".-_0·□░⬜"
ALIVE = "O*oX#x1█■●⬛"  # the usual ones, though any symbol that is not dead will do
SEPARATORS = " \t,;"
HASH_GRID_SYMBOLS = {"#", "\n", *SEPARATORS, *DEAD}  # all that a grid of live `#` may hold
ROW = re.compile(rf"[{re.escape(DEAD + ALIVE + SEPARATORS)}]+")  # `.O.` or `0, 1, 0`
SAMPLE_SIZE = 20_000  # characters that are enough to tell a grid by
