"""A table of 512 as a circuit, which the compiled engines run on whole words of cells.

Each gate picks between two signals by one of the nine cells. A signal is a stretch of one scratch
array, known by where it starts, with a word for each row.
"""

from functools import lru_cache
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from lifegen.rules.transitions import READING_ORDER, Lookup, Transition

STRIDE = 72  # room for 64 rows, and one above and below
WEST, MIDDLE, EAST, ZEROS, ONES, RESULT, _FIRST_GATE = range(0, 7 * STRIDE, STRIDE)
SCRATCH = _FIRST_GATE + 160 * STRIDE  # No table needs more gates.

Gate = tuple[int, int, int, int]  # where to, by which cell, if that is alive, and if not


class Program(NamedTuple):
    """A plain rule as kernels take it. If only counts matter it has masks, and no gates."""

    masks: tuple[int, int]
    gates: NDArray[np.int64]  # for even generations, and for odd


def program_for(transition: Transition, is_inverted: bool = False) -> Program:
    assert isinstance(transition, Lookup)
    if transition.masks:
        return Program(transition.masks, np.empty((2, 0, 4), np.int64))
    tables = [transition.table, transition.inverted_table or transition.table]
    circuits = [_gates(table) for table in (tables[::-1] if is_inverted else tables)]
    length = max(map(len, circuits))
    padded = [gates + (length - len(gates)) * gates[-1:] for gates in circuits]
    return Program((-1, -1), np.array(padded, np.int64))


@lru_cache(maxsize=8)
def _gates(table: bytes) -> list[Gate]:
    """A decision diagram, in which equal parts of the table share a gate."""
    gates: list[Gate] = []
    signals = {b"\0": ZEROS, b"\1": ONES}

    def signal(part: bytes) -> int:
        if part not in signals:
            half = len(part) // 2
            dead, alive = signal(part[:half]), signal(part[half:])
            signals[part] = dead if dead == alive else _FIRST_GATE + STRIDE * len(gates)
            if dead != alive:
                dx, dy = READING_ORDER[-half.bit_length()]
                gates.append((signals[part], MIDDLE + dx * STRIDE + 1 + dy, alive, dead))
        return signals[part]

    result = signal(table)
    return [*gates, (RESULT, ONES, result, ZEROS)]
