"""Holds the Numba kernels of HashLife.

The colony is a quadtree, as in `life/quadtree.py`. A node of level n is a square of side 2**n. Its
quadrants are the numbers of other nodes, or 8×8 bitmaps in a leaf. Equal squares are one node, and
node 0 is empty. A *future* of a node is its central square, of half the side, some time later. Each
node remembers two:

    full      after 2**(n-2) generations, the most that its own cells can determine
    partial   after the length of the current jump, modulo that

A jump of any length is then one descent of the tree, and `full` futures serve every later jump.
The arrays are:

    nodes[number]   a `NODE` record
    slots           a hash table from level and quadrants to node number, with 0 in an empty slot
    states[0]       the one `STATE` record, in an array so that kernels can change it
    stack[level]    the frame of the node at that level whose future is being worked out
    jump_bits       the binary digits of the jump's length, lowest first
    scratch         working space for stepping cells (see `circuits.py`)

The recursion keeps its frames in `stack`, so that it can pause for Ctrl-C or for garbage collection
and carry on where it was. A frame works in 14 *turns*, each on a square made of four nodes that are
already in the frame. Its grids run from west to east, and then from south to north:

    0 to 15    the node's 4×4 grandchildren
    16 to 24   the first round, turns 0 to 8: futures of the 3×3 overlapping squares of those
    25 to 28   the second round, turns 9 to 12: futures of the 2×2 overlapping squares of these
    29 to 31   the node, the next turn, and the *span*, which says which future is wanted

Turn 13 joins the four results of the second round into the node's future.
"""

from typing import Any

import numpy as np

from lifegen.base.compiling import inlined, kernel
from lifegen.life.engines import bitwise, circuits
from lifegen.life.engines.bitwise import ONE, add_three, count_ones, prefetch, scramble
from lifegen.life.quadtree import LEAF_LEVEL

UNKNOWN = -1  # in a node's `full` or `jump`, when it has no such future
STAY, PARTIAL, FULL = range(3)  # spans: a square is not advanced, or is advanced to that future
FINISHED, PAUSED, NO_ROOM = range(3)  # why `run` returned
_MOST_NEW_NODES = 16  # in one pass of the loop in `run`
_PASSES_BEFORE_A_PAUSE = 300_000
_NUMBER_BITS = 0xFFFFFFFF  # A slot holds a node's number here, and the top of its hash above.
_SLOT_SIZE = 8  # bytes
_PREFETCH_DISTANCE = 16  # nodes

NODE = np.dtype(
    [
        ("sw", "i8"),
        ("se", "i8"),
        ("nw", "i8"),
        ("ne", "i8"),
        ("full", "i4"),
        ("partial", "i4"),
        ("jump", "i4"),  # the identifier of the jump that `partial` belongs to
        ("level", "i4"),
    ]
)
_NODE_SIZE = NODE.itemsize
STATE = np.dtype(
    [
        ("node_count", "i8"),
        ("level", "i8"),  # of the frame that is being worked on
        ("root_level", "i8"),
        ("jump", "i8"),  # an identifier that is the same for jumps of the same length
        ("lowest_bit", "i8"),  # the position of the lowest set bit in the jump's length
    ]
)

# Positions in a frame. Each turn's result goes to `_RESULTS + turn`.
_RESULTS = 16
_SECOND_RESULTS = 25
FRAME_NODE = 29
_FRAME_TURN = 30
_FRAME_SPAN = 31
FRAME_LENGTH = 32

_SECOND_ROUND = 9  # the turn on which it begins
_LAST_TURN = 13
# Where in a frame each turn finds the south-west quadrant of its square.
_SOUTH_WEST_BY_TURN = np.array([0, 1, 2, 4, 5, 6, 8, 9, 10, 16, 17, 19, 20, _SECOND_RESULTS])


@inlined
def _hash(level: int, sw: int, se: int, nw: int, ne: int) -> Any:
    if level == LEAF_LEVEL:  # A product alone would lose the top rows of a bitmap.
        sw, se, nw = scramble(sw), scramble(se), scramble(nw)
    return scramble(sw * 0x2545F4914F6CDD1D + se * 0x3779B97F4A7C15 + nw * 0x5851F42D4C957F2D + ne)


@inlined
def _join(state: Any, nodes: Any, slots: Any, level: int, quadrants: Any) -> Any:
    """Return the number of the one node with these quadrants, and add it if it is new."""
    sw, se, nw, ne = quadrants
    return _find_or_add(state, nodes, slots, level, quadrants, _hash(level, sw, se, nw, ne))


@inlined
def _find_or_add(
    state: Any, nodes: Any, slots: Any, level: int, quadrants: Any, hashed: int
) -> Any:
    """Do what `_join` does, given the hash."""
    sw, se, nw, ne = quadrants
    if not (sw | se | nw | ne):
        return 0
    slot_mask = np.uint64(len(slots) - 1)  # Unsigned, an index is not checked for being negative.
    slot = np.uint64(hashed) & slot_mask
    tag = hashed & ~_NUMBER_BITS
    while slots[slot]:
        entry = slots[slot]
        if entry & ~_NUMBER_BITS == tag:
            node = nodes[entry & _NUMBER_BITS]
            # One test of all the differing bits needs only one branch.
            difference = (node.sw ^ sw) | (node.se ^ se) | (node.nw ^ nw) | (node.ne ^ ne)
            if not (difference | (node.level ^ level)):
                return entry & _NUMBER_BITS
        slot = (slot + ONE) & slot_mask
    number = state.node_count
    state.node_count += 1
    slots[slot] = tag | number
    node = nodes[number]
    node.sw, node.se, node.nw, node.ne = sw, se, nw, ne
    node.full = UNKNOWN
    node.jump = UNKNOWN
    node.level = level
    return number


@kernel
def join(states: Any, nodes: Any, slots: Any, level: int, quadrants: Any) -> Any:
    """Do what `_join` does, for a caller in Python."""
    return _join(states[0], nodes, slots, level, quadrants)


@inlined
def _unpack_leaves(west: Any, east: Any, rows: Any, first: int) -> None:
    """Write two leaves that lie side by side as 16 rows of 32 cells, from `rows[first]` on."""
    for y in range(8):
        shift = 8 * y
        lower = ((west.sw >> shift) & 0xFF) | ((west.se >> shift) & 0xFF) << 8
        lower |= ((east.sw >> shift) & 0xFF) << 16 | ((east.se >> shift) & 0xFF) << 24
        upper = ((west.nw >> shift) & 0xFF) | ((west.ne >> shift) & 0xFF) << 8
        upper |= ((east.nw >> shift) & 0xFF) << 16 | ((east.ne >> shift) & 0xFF) << 24
        rows[first + y], rows[first + 8 + y] = lower, upper


@inlined
def _step_by_counting(rows: Any, scratch: Any, masks: Any, is_conway: bool) -> None:
    """Advance 32 rows of 32 cells by one generation, in place.

    Cells beyond the edges are unknown, so a border goes wrong, one cell deeper each time.
    """
    ones = scratch[circuits.WEST :]
    twos = scratch[circuits.MIDDLE :]
    for y in range(32):
        row = np.uint64(rows[y])
        ones[y + 1], twos[y + 1] = add_three(row << ONE, row, row >> ONE)
    for y in range(32):
        rows[y] = bitwise.step_row(rows[y], ones, twos, y, masks, is_conway)


@inlined
def _step_by_circuit(rows: Any, scratch: Any, gates: Any) -> None:
    """Do the same for a rule that needs a circuit. `rows` must be the circuit's `RESULT`."""
    for y in range(32):
        scratch[circuits.WEST + 1 + y] = np.uint64(rows[y]) << ONE
        scratch[circuits.MIDDLE + 1 + y] = rows[y]
        scratch[circuits.EAST + 1 + y] = np.uint64(rows[y]) >> ONE
    bitwise.run_circuit(gates, scratch, 32)


@inlined
def _run_leaves(nodes: Any, leaves: Any, generations: int, program: Any, scratch: Any) -> Any:
    """Return the bitmaps of the centre of four leaves, up to eight generations later."""
    masks, gates = program
    rows = scratch[circuits.RESULT :]
    _unpack_leaves(nodes[leaves[0]], nodes[leaves[1]], rows, 0)
    _unpack_leaves(nodes[leaves[2]], nodes[leaves[3]], rows, 16)
    for _ in range(generations):
        if masks == bitwise.CONWAY_MASKS:
            _step_by_counting(rows, scratch, masks, True)
        elif gates.size:
            _step_by_circuit(rows, scratch, gates[0])
        else:
            _step_by_counting(rows, scratch, masks, False)
    # Pack the central 16×16 cells into four bitmaps.
    sw = se = nw = ne = np.int64(0)
    for y in range(8):
        lower, upper = np.int64(rows[8 + y]), np.int64(rows[16 + y])
        sw |= ((lower >> 8) & 0xFF) << (8 * y)
        se |= ((lower >> 16) & 0xFF) << (8 * y)
        nw |= ((upper >> 8) & 0xFF) << (8 * y)
        ne |= ((upper >> 16) & 0xFF) << (8 * y)
    return sw, se, nw, ne


@kernel
def start_frame(nodes: Any, frame: Any, number: int, span: int) -> None:
    """Set up the frame that works out a node's future."""
    node = nodes[number]
    # `corner` is where the child's south-west quadrant goes among the 4×4 grandchildren.
    for corner, child in ((0, node.sw), (2, node.se), (8, node.nw), (10, node.ne)):
        frame[corner], frame[corner + 1] = nodes[child].sw, nodes[child].se
        frame[corner + 4], frame[corner + 5] = nodes[child].nw, nodes[child].ne
        turn = corner // 8 * 6 + corner % 8  # 0, 2, 6 or 8, whose square is this child
        frame[_RESULTS + turn] = child
    frame[FRAME_NODE] = number
    frame[_FRAME_TURN] = 0
    frame[_FRAME_SPAN] = span


@inlined
def _quadrants_for_turn(frame: Any, turn: int) -> Any:
    """Return the four quadrants of the square that a frame works on in this turn."""
    south = np.uint64(_SOUTH_WEST_BY_TURN[turn])
    row_length = 4 if turn < _SECOND_ROUND else (3 if turn < _LAST_TURN else 2)
    north = south + np.uint64(row_length)
    return frame[south], frame[south + ONE], frame[north], frame[north + ONE]


@inlined
def _prefetch_node(nodes: Any, number: int) -> None:
    """Start to load both ends of a node, which may lie in two cache lines."""
    prefetch(nodes, number * _NODE_SIZE)
    prefetch(nodes, number * _NODE_SIZE + _NODE_SIZE - 1)


@inlined
def _join_squares(state: Any, nodes: Any, slots: Any, frame: Any, turns: Any) -> None:
    """Find the node for each of these turns' squares, and put it where its future will go.

    Most of HashLife's time is spent waiting for memory. So all the slots are prefetched, and then
    all the nodes, before any is read. Meanwhile each result's place holds the hash.
    """
    level = state.level - 1
    results = frame[_RESULTS:]
    for turn in turns:
        sw, se, nw, ne = _quadrants_for_turn(frame, turn)
        results[turn] = hashed = _hash(level, sw, se, nw, ne)
        prefetch(slots, _SLOT_SIZE * (hashed & (len(slots) - 1)))
    for turn in turns:
        _prefetch_node(nodes, slots[np.uint64(results[turn] & (len(slots) - 1))] & _NUMBER_BITS)
    for turn in turns:
        results[turn] = _find_or_add(
            state, nodes, slots, level, _quadrants_for_turn(frame, turn), results[turn]
        )


@inlined
def _take_centres(state: Any, nodes: Any, slots: Any, frame: Any, first: int, end: int) -> None:
    """Finish the turns from `first` up to `end` with no time passing: each result is a centre."""
    for turn in range(first, end):
        sw, se, nw, ne = _quadrants_for_turn(frame, turn)
        centre = nodes[sw].ne, nodes[se].nw, nodes[nw].se, nodes[ne].sw
        frame[_RESULTS + turn] = _join(state, nodes, slots, state.level - 2, centre)
    frame[_FRAME_TURN] = end


@inlined
def _choose_span(state: Any, jump_bits: Any, level: int, frame: Any) -> int:
    """Return how far the squares in a frame's current round are to be advanced.

    A full round is 2**(level-3) generations. In a partial future, the second round is full if the
    jump has that bit set, and the other round covers the lower bits. If it does not, the first
    round stays still and the second covers them.
    """
    if frame[_FRAME_SPAN] == FULL:
        return FULL
    rest = PARTIAL if state.lowest_bit < level - 3 else STAY
    if jump_bits[level - 3]:
        return rest if frame[_FRAME_TURN] < _SECOND_ROUND else FULL
    return STAY if frame[_FRAME_TURN] < _SECOND_ROUND else rest


@inlined
def _recall_future(state: Any, node: Any, span: int) -> Any:
    """Return the future that a node remembers for this span, or `UNKNOWN`."""
    if span == FULL:
        return np.int64(node.full)
    return np.int64(node.partial) if node.jump == state.jump else UNKNOWN


@inlined
def _remember_future(state: Any, node: Any, span: int, future: int) -> None:
    if span == FULL:
        node.full = future
    else:
        node.partial = future
        node.jump = state.jump


@inlined
def _find_unknown_future(state: Any, nodes: Any, frame: Any, span: int, end: int) -> Any:
    """Finish turns for as long as their futures are remembered.

    Return the first node whose future is not, or 0 if turn `end` is reached.
    """
    results = frame[_RESULTS:]
    for turn in range(frame[_FRAME_TURN], end):
        number = results[np.uint64(turn)]
        future = _recall_future(state, nodes[np.uint64(number)], span) if number else 0
        if future == UNKNOWN:
            frame[_FRAME_TURN] = turn
            return number
        results[np.uint64(turn)] = future
    frame[_FRAME_TURN] = end
    return 0


@inlined
def _finish_turn(frame: Any, future: int) -> None:
    frame[_RESULTS + frame[_FRAME_TURN]] = future
    frame[_FRAME_TURN] += 1


@kernel
def run(
    states: Any, nodes: Any, slots: Any, stack: Any, jump_bits: Any, program: Any, scratch: Any
) -> tuple[int, int]:
    """Carry on with the jump on the stack for a fraction of a second.

    Return a status, and the root's future if the status is `FINISHED`.
    """
    state = states[0]
    last_three_bits = jump_bits[0] | (jump_bits[1] << 1) | (jump_bits[2] << 2)
    for _ in range(_PASSES_BEFORE_A_PAUSE):
        if state.node_count + _MOST_NEW_NODES > len(nodes):
            return NO_ROOM, 0
        level = state.level
        frame = stack[level]
        turn = frame[_FRAME_TURN]
        if turn == _LAST_TURN:  # The future is complete, and goes to the frame above.
            future = _join(state, nodes, slots, level - 1, _quadrants_for_turn(frame, _LAST_TURN))
            _remember_future(state, nodes[frame[FRAME_NODE]], frame[_FRAME_SPAN], future)
            if level == state.root_level:
                return FINISHED, future
            state.level = level + 1
            _finish_turn(stack[level + 1], future)
            continue
        span = _choose_span(state, jump_bits, level, frame)
        end = _SECOND_ROUND if turn < _SECOND_ROUND else _LAST_TURN
        if span == STAY:
            _take_centres(state, nodes, slots, frame, turn, end)
            continue
        if turn == 0:  # `start_frame` has put the corners in place: they are the node's quadrants.
            _join_squares(state, nodes, slots, frame, (1, 3, 4, 5, 7))
        elif turn == _SECOND_ROUND:
            _join_squares(state, nodes, slots, frame, (9, 10, 11, 12))
        number = _find_unknown_future(state, nodes, frame, span, end)
        if number and level - 2 > LEAF_LEVEL:  # Work out its future in the frame below.
            state.level = level - 1
            start_frame(nodes, stack[level - 1], number, span)
        elif number:  # Its quadrants are leaves, so its cells are stepped directly.
            generations = 8 if span == FULL else last_three_bits
            leaves = _quadrants_for_turn(frame, frame[_FRAME_TURN])
            centre = _run_leaves(nodes, leaves, generations, program, scratch)
            future = _join(state, nodes, slots, LEAF_LEVEL, centre)
            _remember_future(state, nodes[number], span, future)
            _finish_turn(frame, future)
    return PAUSED, 0


@kernel
def index_nodes(nodes: Any, slots: Any, first: int, end: int) -> None:
    """Enter the nodes from `first` up to `end` in a hash table that does not have them."""
    for number in range(first, end):
        ahead = nodes[min(number + _PREFETCH_DISTANCE, end - 1)]
        hashed = _hash(ahead.level, ahead.sw, ahead.se, ahead.nw, ahead.ne)
        prefetch(slots, _SLOT_SIZE * (hashed & (len(slots) - 1)))
        node = nodes[number]
        hashed = _hash(node.level, node.sw, node.se, node.nw, node.ne)
        slot = hashed & (len(slots) - 1)
        while slots[slot]:
            slot = (slot + 1) & (len(slots) - 1)
        slots[slot] = (hashed & ~_NUMBER_BITS) | number


@kernel
def mark_reachable(nodes: Any, is_kept: Any, pending: Any, count: int, with_futures: bool) -> None:
    """Set `is_kept` for every node that can be reached from the first `count` in `pending`."""
    while count:
        count -= 1
        node = nodes[pending[count]]
        full = np.int64(node.full) if with_futures else 0
        partial = np.int64(node.partial) if with_futures and node.jump != UNKNOWN else 0
        for i, number in enumerate((full, partial, node.sw, node.se, node.nw, node.ne)):
            # The first two are always nodes, but a leaf's quadrants are bitmaps.
            if (i < 2 or node.level > LEAF_LEVEL) and number > 0 and not is_kept[number]:
                is_kept[number] = True
                pending[count] = number
                count += 1


@kernel
def compact_nodes(nodes: Any, is_kept: Any, new_numbers: Any) -> None:
    """Move the kept nodes down to their new numbers, and forget futures that are not kept."""
    for number in range(1, len(is_kept)):
        if not is_kept[number]:
            continue
        node = nodes[number]
        if node.level > LEAF_LEVEL:
            node.sw, node.se = new_numbers[node.sw], new_numbers[node.se]
            node.nw, node.ne = new_numbers[node.nw], new_numbers[node.ne]
        if node.full != UNKNOWN and is_kept[node.full]:
            node.full = new_numbers[node.full]
        else:
            node.full = UNKNOWN
        if node.jump != UNKNOWN and is_kept[node.partial]:
            node.partial = new_numbers[node.partial]
        else:
            node.jump = UNKNOWN
        nodes[new_numbers[number]] = node


@kernel
def count_populations(nodes: Any, populations: Any, number: int, pending: Any) -> None:
    """Fill in the populations of a node and all below it, with `pending` as a stack.

    A population of 0 means that it has not been counted yet, as only node 0 is really empty.
    """
    depth = 0
    pending[0] = number
    while depth >= 0 and number:
        node = nodes[pending[depth]]
        total = 0.0
        missing = 0
        for quadrant in (node.sw, node.se, node.nw, node.ne):
            if node.level == LEAF_LEVEL:
                total += count_ones(quadrant)
            elif quadrant and not populations[quadrant]:
                missing = quadrant
            else:
                total += populations[quadrant]
        if missing:
            depth += 1
            pending[depth] = missing
        else:
            populations[pending[depth]] = total
            depth -= 1
