"""The compiled half of HashLife.

Nodes are laid out as in `life.quadtree`. A node of level n remembers two futures of its central
square: `full`, after 2**(n-2) generations, and `partial`, after the current jump modulo that. A
jump of any length is then one descent, and `full` results serve every later jump.

The recursion keeps its frames in an array, so that it can pause for Ctrl-C or for garbage
collection and carry on where it was.
"""

from typing import Any

import numpy as np

from lifegen.base.compiling import inlined, kernel
from lifegen.life.engines import bitwise, circuits
from lifegen.life.engines.bitwise import ONE, add_three, count_ones, prefetch, scramble
from lifegen.life.quadtree import LEAF

UNKNOWN = -1
STAY, PARTIAL, FULL = range(3)  # how far a square is to be advanced
FINISHED, PAUSED, NO_ROOM = range(3)
SPARE = 16  # nodes that one turn of `run` can add
_ID = 0xFFFFFFFF  # A slot holds a node's number here, and the top of its hash above.

NODE = np.dtype(
    [(name, "i8") for name in ("sw", "se", "nw", "ne")]
    + [(name, "i4") for name in ("full", "partial", "jump", "level")]
)
_NODE_SIZE = NODE.itemsize
STATE = np.dtype([(name, "i8") for name in ("nodes", "level", "top", "jump", "lowest_bit")])

# A frame is a row of numbers. Its squares are 4×4 grandchildren, then the 3×3 overlapping squares
# that those make, advanced once, then the 2×2 that these make, advanced again, then the node.
_THIRDS, _HALVES, NODE_AT, _TURN, _HOW, FRAME = 16, 25, 29, 30, 31, 32
_SOUTH_WESTS = np.array([0, 1, 2, 4, 5, 6, 8, 9, 10, 16, 17, 19, 20, _HALVES])  # for each turn


@inlined
def _hash(level: int, sw: int, se: int, nw: int, ne: int) -> Any:
    if level == LEAF:  # A product alone would lose the top rows of a bitmap.
        sw, se, nw = scramble(sw), scramble(se), scramble(nw)
    return scramble(sw * 0x2545F4914F6CDD1D + se * 0x3779B97F4A7C15 + nw * 0x5851F42D4C957F2D + ne)


@inlined
def _join(state: Any, nodes: Any, slots: Any, level: int, quadrants: Any) -> Any:
    """The one node with these quadrants."""
    sw, se, nw, ne = quadrants
    return _find(state, nodes, slots, level, quadrants, _hash(level, sw, se, nw, ne))


@inlined
def _find(state: Any, nodes: Any, slots: Any, level: int, quadrants: Any, hashed: int) -> Any:
    sw, se, nw, ne = quadrants
    if not sw | se | nw | ne:
        return 0
    last = np.uint64(len(slots) - 1)  # Unsigned, an index is not checked for being negative.
    slot = np.uint64(hashed) & last
    mark = hashed & ~_ID
    while slots[slot]:
        entry = slots[slot]
        if entry & ~_ID == mark:
            node = nodes[entry & _ID]
            if not node.sw ^ sw | node.se ^ se | node.nw ^ nw | node.ne ^ ne | node.level ^ level:
                return entry & _ID
        slot = slot + ONE & last
    number = state.nodes
    state.nodes += 1
    slots[slot] = mark | number
    node = nodes[number]
    node.sw, node.se, node.nw, node.ne = sw, se, nw, ne
    node.full = UNKNOWN
    node.jump = UNKNOWN
    node.level = level
    return number


@kernel
def join(states: Any, nodes: Any, slots: Any, level: int, quadrants: Any) -> Any:
    return _join(states[0], nodes, slots, level, quadrants)


@inlined
def _unpack(west: Any, east: Any, rows: Any, first: int) -> None:
    """Spread two leaves that lie side by side into 16 rows of 32 cells."""
    for y in range(8):
        shift = 8 * y
        lower = (west.sw >> shift & 255) | (west.se >> shift & 255) << 8
        lower |= (east.sw >> shift & 255) << 16 | (east.se >> shift & 255) << 24
        upper = (west.nw >> shift & 255) | (west.ne >> shift & 255) << 8
        upper |= (east.nw >> shift & 255) << 16 | (east.ne >> shift & 255) << 24
        rows[first + y], rows[first + 8 + y] = lower, upper


@inlined
def _step_square(rows: Any, scratch: Any, masks: Any, is_conway: bool) -> None:
    """One generation of 32 rows. The rim goes wrong, one cell deeper each time."""
    ones = scratch[circuits.WEST :]
    twos = scratch[circuits.MIDDLE :]
    for y in range(32):
        row = np.uint64(rows[y])
        ones[y + 1], twos[y + 1] = add_three(row << ONE, row, row >> ONE)
    for y in range(32):
        rows[y] = bitwise.next_row(rows[y], ones, twos, y, masks, is_conway)


@inlined
def _step_by_circuit(rows: Any, scratch: Any, gates: Any) -> None:
    for y in range(32):
        scratch[circuits.WEST + 1 + y] = np.uint64(rows[y]) << ONE
        scratch[circuits.MIDDLE + 1 + y] = rows[y]
        scratch[circuits.EAST + 1 + y] = np.uint64(rows[y]) >> ONE
    bitwise.run_circuit(gates, scratch, 32)


@inlined
def _run_leaves(nodes: Any, leaves: Any, generations: int, program: Any, scratch: Any) -> Any:
    """The central leaf of four, up to eight generations on, by brute force."""
    masks, gates = program
    rows = scratch[circuits.RESULT :]
    _unpack(nodes[leaves[0]], nodes[leaves[1]], rows, 0)
    _unpack(nodes[leaves[2]], nodes[leaves[3]], rows, 16)
    for _ in range(generations):
        if masks == bitwise.CONWAY_MASKS:
            _step_square(rows, scratch, masks, True)
        elif gates.size:
            _step_by_circuit(rows, scratch, gates[0])
        else:
            _step_square(rows, scratch, masks, False)
    sw = se = nw = ne = np.int64(0)
    for y in range(8):
        lower, upper = np.int64(rows[8 + y]), np.int64(rows[16 + y])
        sw |= (lower >> 8 & 255) << 8 * y
        se |= (lower >> 16 & 255) << 8 * y
        nw |= (upper >> 8 & 255) << 8 * y
        ne |= (upper >> 16 & 255) << 8 * y
    return sw, se, nw, ne


@kernel
def enter(nodes: Any, frame: Any, number: int, how: int) -> None:
    """Start the frame that works out a node's future."""
    node = nodes[number]
    for corner, child in ((0, node.sw), (2, node.se), (8, node.nw), (10, node.ne)):
        frame[corner], frame[corner + 1] = nodes[child].sw, nodes[child].se
        frame[corner + 4], frame[corner + 5] = nodes[child].nw, nodes[child].ne
        frame[_THIRDS + corner // 8 * 6 + corner % 8] = child
    frame[NODE_AT] = number
    frame[_TURN] = 0
    frame[_HOW] = how


@inlined
def _square(frame: Any, turn: int) -> Any:
    """The quadrants of the square that a frame needs on this turn, of 14."""
    south = np.uint64(_SOUTH_WESTS[turn])
    north = south + np.uint64(4 if turn < 9 else 3 if turn < 13 else 2)
    return frame[south], frame[south + ONE], frame[north], frame[north + ONE]


@inlined
def _fetch_node(nodes: Any, number: int) -> None:
    prefetch(nodes, number * _NODE_SIZE)
    prefetch(nodes, number * _NODE_SIZE + _NODE_SIZE - 1)


@inlined
def _join_round(state: Any, nodes: Any, slots: Any, frame: Any, turns: Any) -> None:
    """For these turns, put the node where its future will go.

    Most of HashLife's time is spent waiting for memory, so everything is asked for at once.
    """
    level = state.level - 1
    places = frame[_THIRDS:]
    for turn in turns:
        sw, se, nw, ne = _square(frame, turn)
        places[turn] = hashed = _hash(level, sw, se, nw, ne)
        prefetch(slots, 8 * (hashed & len(slots) - 1))
    for turn in turns:
        _fetch_node(nodes, slots[np.uint64(places[turn] & len(slots) - 1)] & _ID)
    for turn in turns:
        places[turn] = _find(state, nodes, slots, level, _square(frame, turn), places[turn])


@inlined
def _crop_round(state: Any, nodes: Any, slots: Any, frame: Any, first: int, last: int) -> None:
    """For squares that stay as they are, the future is the centre."""
    for turn in range(first, last):
        sw, se, nw, ne = _square(frame, turn)
        centre = nodes[sw].ne, nodes[se].nw, nodes[nw].se, nodes[ne].sw
        frame[_THIRDS + turn] = _join(state, nodes, slots, state.level - 2, centre)
    frame[_TURN] = last


@inlined
def _how_far(state: Any, jump_bits: Any, level: int, frame: Any) -> int:
    """How a frame's next square is to be advanced."""
    if frame[_HOW] == FULL:
        return FULL
    rest = PARTIAL if state.lowest_bit < level - 3 else STAY
    if jump_bits[level - 3]:
        return rest if frame[_TURN] < 9 else FULL
    return STAY if frame[_TURN] < 9 else rest


@inlined
def _recall(state: Any, node: Any, how: int) -> Any:
    if how == FULL:
        return np.int64(node.full)
    return np.int64(node.partial) if node.jump == state.jump else UNKNOWN


@inlined
def _remember(state: Any, node: Any, how: int, future: int) -> None:
    if how == FULL:
        node.full = future
    else:
        node.partial = future
        node.jump = state.jump


@inlined
def _next_unknown(state: Any, nodes: Any, frame: Any, how: int, last: int) -> Any:
    """Take turns for as long as their futures are remembered. Gives the node that stops that."""
    places = frame[_THIRDS:]
    for turn in range(frame[_TURN], last):
        number = places[np.uint64(turn)]
        future = _recall(state, nodes[np.uint64(number)], how) if number else 0
        if future == UNKNOWN:
            frame[_TURN] = turn
            return number
        places[np.uint64(turn)] = future
    frame[_TURN] = last
    return 0


@inlined
def _take_turn(frame: Any, future: int) -> None:
    frame[_THIRDS + frame[_TURN]] = future
    frame[_TURN] += 1


@kernel
def run(
    states: Any, nodes: Any, slots: Any, stack: Any, jump_bits: Any, program: Any, scratch: Any
) -> tuple[int, int]:
    """Carry on with a jump for a fraction of a second. Gives a status, and the result if any."""
    state = states[0]
    last_three_bits = jump_bits[0] | jump_bits[1] << 1 | jump_bits[2] << 2
    for _ in range(300_000):
        if state.nodes + SPARE > len(nodes):
            return NO_ROOM, 0
        level = state.level
        frame = stack[level]
        turn = frame[_TURN]
        if turn == 13:
            future = _join(state, nodes, slots, level - 1, _square(frame, 13))
            _remember(state, nodes[frame[NODE_AT]], frame[_HOW], future)
            if level == state.top:
                return FINISHED, future
            state.level = level + 1
            _take_turn(stack[level + 1], future)
            continue
        how = _how_far(state, jump_bits, level, frame)
        last = 9 if turn < 9 else 13
        if how == STAY:
            _crop_round(state, nodes, slots, frame, turn, last)
            continue
        if turn == 0:  # The corners are the node's own quadrants, which `enter` has put in place.
            _join_round(state, nodes, slots, frame, (1, 3, 4, 5, 7))
        elif turn == 9:
            _join_round(state, nodes, slots, frame, (9, 10, 11, 12))
        number = _next_unknown(state, nodes, frame, how, last)
        if number and level - 2 > LEAF:
            state.level = level - 1
            enter(nodes, stack[level - 1], number, how)
        elif number:
            generations = 8 if how == FULL else last_three_bits
            centre = _run_leaves(nodes, _square(frame, frame[_TURN]), generations, program, scratch)
            future = _join(state, nodes, slots, LEAF, centre)
            _remember(state, nodes[number], how, future)
            _take_turn(frame, future)
    return PAUSED, 0


@kernel
def index(nodes: Any, slots: Any, first: int, last: int) -> None:
    """Enter these nodes in a table that does not have them."""
    for number in range(first, last):
        node = nodes[min(number + 16, last - 1)]
        prefetch(
            slots, 8 * (_hash(node.level, node.sw, node.se, node.nw, node.ne) & len(slots) - 1)
        )
        node = nodes[number]
        hashed = _hash(node.level, node.sw, node.se, node.nw, node.ne)
        slot = hashed & (len(slots) - 1)
        while slots[slot]:
            slot = (slot + 1) & (len(slots) - 1)
        slots[slot] = hashed & ~_ID | number


@kernel
def mark(nodes: Any, kept: Any, pending: Any, count: int, with_futures: bool) -> None:
    """Mark all that can be reached from the first `count` nodes of `pending`."""
    while count:
        count -= 1
        node = nodes[pending[count]]
        full = np.int64(node.full) if with_futures else 0
        partial = np.int64(node.partial) if with_futures and node.jump != UNKNOWN else 0
        for i, number in enumerate((full, partial, node.sw, node.se, node.nw, node.ne)):
            if (i < 2 or node.level > LEAF) and number > 0 and not kept[number]:
                kept[number] = True
                pending[count] = number
                count += 1


@kernel
def compact(nodes: Any, kept: Any, renamed: Any) -> None:
    """Move the kept nodes down to their new numbers, forgetting futures that are not kept."""
    for number in range(1, len(kept)):
        if not kept[number]:
            continue
        node = nodes[number]
        if node.level > LEAF:
            node.sw, node.se = renamed[node.sw], renamed[node.se]
            node.nw, node.ne = renamed[node.nw], renamed[node.ne]
        node.full = renamed[node.full] if node.full != UNKNOWN and kept[node.full] else UNKNOWN
        if node.jump != UNKNOWN and kept[node.partial]:
            node.partial = renamed[node.partial]
        else:
            node.jump = UNKNOWN
        nodes[renamed[number]] = node


@kernel
def weigh(nodes: Any, weights: Any, number: int, pending: Any) -> None:
    """Fill in the populations under a node. Only empty node 0 really weighs nothing."""
    depth = 0
    pending[0] = number
    while depth >= 0 and number:
        node = nodes[pending[depth]]
        total = 0.0
        missing = 0
        for quadrant in (node.sw, node.se, node.nw, node.ne):
            if node.level == LEAF:
                total += count_ones(quadrant)
            elif quadrant and not weights[quadrant]:
                missing = quadrant
            else:
                total += weights[quadrant]
        if missing:
            depth += 1
            pending[depth] = missing
        else:
            weights[pending[depth]] = total
            depth -= 1
