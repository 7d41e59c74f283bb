"""Writes cells as the runs that make the body of RLE, such as `bo$2bo$3o`, for `rle.py`.

`runs.py` explains runs and the codes of their symbols. As there, NumPy does all the runs at once.
"""

import numpy as np

from lifegen.base.geometry import Ints
from lifegen.patterns.runs import Alphabet, Codes, code_of
from lifegen.rules.transitions import States

_LINE_WIDTH = 70
_POWERS_OF_TEN = 10 ** np.arange(19)  # all that fit in 64 bits


def encode_runs(columns: Ints, rows: Ints, states: States, alphabet: Alphabet) -> str:
    """Return the runs, with no final `!`, for one or more cells in reading order.

    Columns and rows count from 0 at the top left corner.
    """
    symbols = ["b", "o"] if alphabet.states == 2 else alphabet.list_symbols()
    code_of_state = np.array(list(map(code_of, symbols)), np.uint16)
    # Before each cell: how many rows end, and then how many dead cells there are.
    row_ends = np.diff(rows, prepend=0)
    gaps = np.where(row_ends > 0, columns, np.diff(columns, prepend=-1) - 1)
    changes_state = np.diff(states, prepend=np.uint8(0)) != 0
    starts = np.flatnonzero((row_ends > 0) | (gaps > 0) | changes_state)
    lengths = np.diff(starts, append=len(rows))
    # Each run of live cells makes three runs: `$`, dead cells and itself. Empty ones are dropped.
    counts = np.stack([row_ends[starts], gaps[starts], lengths], axis=1).ravel()
    three_codes = np.uint16(ord("$")), code_of_state[0], code_of_state[states[starts]]
    codes = np.stack(np.broadcast_arrays(*three_codes), axis=1).ravel()
    is_needed = counts > 0
    return _format_lines(codes[is_needed], counts[is_needed])


def _format_lines(codes: Codes, counts: Ints) -> str:
    """Return runs as text, in lines that break only between runs."""
    digit_counts = np.searchsorted(_POWERS_OF_TEN, counts, "right")
    digit_counts[counts == 1] = 0  # A count of 1 is not written.
    has_prefix = codes > 255
    lengths = digit_counts + has_prefix + 1
    ends = np.cumsum(lengths)
    # Leave a gap for each line break, early enough that the longest run cannot overfill a line.
    ends += (ends - 1) // (_LINE_WIDTH - int(lengths.max()))
    text = np.full(ends[-1], ord("\n"), np.uint8)
    # Each run is filled in from its end: the letter, any prefix, and then the digits.
    text[ends - 1] = codes & 255
    text[ends[has_prefix] - 2] = codes[has_prefix] >> 8
    ends -= has_prefix
    for power in range(int(digit_counts.max())):
        long_enough = np.flatnonzero(digit_counts > power)
        text[ends[long_enough] - 2 - power] = ord("0") + counts[long_enough] // 10**power % 10
    return text.tobytes().decode()
