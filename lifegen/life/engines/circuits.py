"""Turns a two-state rule into the `Program` that the tile and HashLife kernels run.

A rule that only counts neighbours needs just two bit masks. Any other is a table with an entry for
each of the 512 possible 3×3 blocks. Looking cells up one by one would be slow, so the table becomes
a logic circuit, which `bitwise.run_circuit` applies to a whole word of cells at once.

Each gate picks one of two *signals*, according to one of the nine cells. A signal is a stretch of
`SIGNAL_LENGTH` words in a scratch array, with a word for each row, and is known by where it starts.
The array holds these signals in order:

    WEST, MIDDLE, EAST   the input: each cell's left neighbour, itself and its right neighbour.
                         Row r is at index r + 1, with the rows below and above on either side.
    ZEROS, ONES          constants
    RESULT               the output, with row r at index r
    (the rest)           one signal for each gate
"""

from functools import lru_cache
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from lifegen.rules.transitions import READING_ORDER, LookupTransition, Transition

SIGNAL_LENGTH = 72  # room for 64 rows, and one above and below
WEST, MIDDLE, EAST, ZEROS, ONES, RESULT, _FIRST_GATE = range(0, 7 * SIGNAL_LENGTH, SIGNAL_LENGTH)
_MOST_GATES = 160  # No table needs more.
SCRATCH_LENGTH = _FIRST_GATE + _MOST_GATES * SIGNAL_LENGTH

_NO_MASKS = (-1, -1)


class Gate(NamedTuple):
    """Chooses between two signals, bit by bit. Each field is a position in the scratch array."""

    output: int
    cell: int
    if_alive: int
    if_dead: int


class Program(NamedTuple):
    """Holds a two-state rule as the kernels take it: masks if only counts matter, or else gates."""

    count_masks: tuple[int, int]  # for birth and for survival, with bit n set for n neighbours
    gates: NDArray[np.int64]  # indexed by the generation's parity, the gate, and a field of `Gate`


def make_program(transition: Transition, is_inverted: bool = False) -> Program:
    """Return the program for a rule. `is_inverted` says that the background starts alive."""
    assert isinstance(transition, LookupTransition)
    if transition.count_masks:
        return Program(transition.count_masks, np.empty((2, 0, len(Gate._fields)), np.int64))
    tables = [transition.table, transition.inverted_table or transition.table]
    if is_inverted:
        tables.reverse()
    circuits = [_make_circuit(table) for table in tables]
    # The two must be equally long to share an array. Repeating the last gate changes nothing.
    length = max(map(len, circuits))
    padded = [gates + [gates[-1]] * (length - len(gates)) for gates in circuits]
    return Program(_NO_MASKS, np.array(padded, np.int64))


@lru_cache(maxsize=8)
def _make_circuit(table: bytes) -> list[Gate]:
    """Return the gates of a binary decision diagram, where equal parts of the table share one."""
    gates: list[Gate] = []
    signals = {b"\0": ZEROS, b"\1": ONES}

    def signal_for(part: bytes) -> int:
        """Return the signal that computes a part of the table, adding gates if need be."""
        if part in signals:
            return signals[part]
        # One cell is dead throughout the first half of the part, and alive in the second.
        half = len(part) // 2
        if_dead = signal_for(part[:half])
        if_alive = signal_for(part[half:])
        if if_dead == if_alive:
            output = if_dead
        else:
            output = _FIRST_GATE + SIGNAL_LENGTH * len(gates)
            dx, dy = READING_ORDER[-half.bit_length()]
            cell = MIDDLE + dx * SIGNAL_LENGTH + 1 + dy
            gates.append(Gate(output, cell, if_alive, if_dead))
        signals[part] = output
        return output

    whole_table = signal_for(table)
    copy_to_result = Gate(output=RESULT, cell=ONES, if_alive=whole_table, if_dead=ZEROS)
    return [*gates, copy_to_result]
