"""The compiled half of the tile engine.

A tile is 64 rows of 64 cells. `bits[parity, tile]` holds it in even and in odd generations, so a
step overwrites the state of two generations ago. A tile that comes out the same as that, with
neighbours that do too, is empty, still or blinking, and sleeps until a neighbour wakes it.
Tile 0 is always empty and stands in for every tile that does not exist.
"""

from typing import Any

import numpy as np

from lifegen.base.compiling import inlined, kernel
from lifegen.life.engines import bitwise, circuits
from lifegen.life.engines.bitwise import ONE, ZERO, Word, add_three, count_ones

SIDE = 64
# Neighbours are numbered 3 × (dy + 1) + (dx + 1), in `links` and in the bits of `woken`.
SOUTH_WEST, SOUTH, SOUTH_EAST, WEST, SELF, EAST, NORTH_WEST, NORTH, NORTH_EAST = range(9)
NO_ROOM = -1

# Threads share a generation out in batches, through counters that each have a cache line.
UNCLAIMED, UNFINISHED, OVER, HELPED, COUNTERS = 0, 16, 32, 48, 64
_BATCH = 64
_ONES, _TWOS = circuits.WEST, circuits.MIDDLE  # where the sums of rows go
_CONWAY, _BY_MASKS, _BY_CIRCUIT = range(3)

TILE = np.dtype(
    [
        ("x", "i8"),
        ("y", "i8"),
        ("links", "i4", 9),
        ("linked", "i2"),  # the neighbours that exist or never can
        ("woken", "i2"),
        ("width", "i1"),  # less than 64 only at the far edges of a bounded grid
        ("height", "i1"),
    ],
    align=True,
)
STATE = np.dtype(
    [(name, "i8") for name in ("tiles", "awake", "parity", "width", "height", "wraps")]
)


@inlined
def _slot_of(tiles: Any, slots: Any, x: int, y: int) -> Any:
    slot = bitwise.scramble(x * 0x3779B97F4A7C15 + y) & (len(slots) - 1)
    while slots[slot] and (tiles[slots[slot]].x != x or tiles[slots[slot]].y != y):
        slot = (slot + 1) & (len(slots) - 1)
    return slot


@inlined
def _beside(position: int, step: int, size: int, wraps: int) -> tuple[int, bool]:
    """The next tile along an axis of `size` cells, and whether there is such a tile."""
    if not size:
        return position + step, True
    count = (size + SIDE - 1) // SIDE
    return (position + step + count) % count, wraps != 0 or 0 <= position + step < count


@inlined
def _neighbour(state: Any, tile: Any, direction: int) -> tuple[int, int, bool]:
    x, x_exists = _beside(tile.x, direction % 3 - 1, state.width, state.wraps)
    y, y_exists = _beside(tile.y, direction // 3 - 1, state.height, state.wraps)
    return x, y, x_exists and y_exists


@kernel
def find_or_add(states: Any, tiles: Any, slots: Any, x: int, y: int) -> Any:
    """The tile at (x, y), linked to its neighbours."""
    state = states[0]
    slot = _slot_of(tiles, slots, x, y)
    if slots[slot]:
        return np.int64(slots[slot])
    if state.tiles == len(tiles):
        return NO_ROOM
    number = slots[slot] = state.tiles
    state.tiles += 1
    tile = tiles[number]
    tile.x, tile.y = x, y
    tile.width = min(SIDE, state.width - x * SIDE) if state.width else SIDE
    tile.height = min(SIDE, state.height - y * SIDE) if state.height else SIDE
    for direction in range(9):
        near_x, near_y, exists = _neighbour(state, tile, direction)
        near = slots[_slot_of(tiles, slots, near_x, near_y)] if exists else 0
        tile.links[direction] = near
        tile.linked |= (near != 0 or not exists) << direction
        if near:
            tiles[near].links[8 - direction] = number
            tiles[near].linked |= 1 << 8 - direction
    return number


@kernel
def add_all(states: Any, tiles: Any, slots: Any, xs: Any, ys: Any) -> None:
    for i in range(len(xs)):
        find_or_add(states, tiles, slots, xs[i], ys[i])


@inlined
def _neighbours_affected(anywhere: Word, bottom: Word, top: Word, width: int) -> Any:
    """Which neighbours can see a change, given the changed columns overall and in the end rows."""
    woken = 0
    last = np.uint64(width - 1)
    for shift, changed in ((0, bottom), (3, anywhere), (6, top)):
        sides = np.int64(changed & ONE) | np.int64(changed >> last & ONE) << 2
        woken |= (sides | (changed != ZERO) << 1) << shift
    return woken


@kernel
def load(states: Any, tiles: Any, slots: Any, bits: Any, xs: Any, ys: Any, done: int) -> int:
    """Set cells, from `done` on, until the tiles run out; say how far that got."""
    number = 0
    for i in range(done, len(xs)):
        x, y = xs[i], ys[i]
        if not number or tiles[number].x != x >> 6 or tiles[number].y != y >> 6:
            number = find_or_add(states, tiles, slots, x >> 6, y >> 6)
            if number == NO_ROOM:
                return i
        tile = tiles[number]
        cell = ONE << np.uint64(x & 63)
        row = y & 63
        bits[0, number, row] |= cell
        bottom, top = cell if row == 0 else ZERO, cell if row == tile.height - 1 else ZERO
        tile.woken |= _neighbours_affected(cell, bottom, top, tile.width)
    return len(xs)


@inlined
def _add_neighbours(states: Any, tiles: Any, slots: Any, tile: Any) -> bool:
    """Create the neighbours that a tile has woken. False if the tiles ran out."""
    while tile.woken & ~tile.linked:
        x, y, _ = _neighbour(
            states[0], tile, bitwise.lowest_one(np.uint64(tile.woken & ~tile.linked))
        )
        if find_or_add(states, tiles, slots, x, y) == NO_ROOM:
            return False
    return True


@inlined
def _wake(states: Any, tiles: Any, slots: Any, awake: Any) -> bool:
    """Replace the tiles just stepped with those that they woke. False if the tiles ran out."""
    state = states[0]
    stepped = awake[0]
    woken = awake[1]
    is_woken = awake[2]
    busy = 0
    for i in range(state.awake):
        busy += tiles[stepped[i]].woken != 0
        if not _add_neighbours(states, tiles, slots, tiles[stepped[i]]):
            return False
    if 5 * busy > 3 * state.tiles:  # Finding the few that may sleep would cost more than it saved.
        state.awake = state.tiles - 1
        for i in range(state.awake):
            stepped[i] = i + 1
        return True
    count = 0
    is_woken[0] = 1
    for i in range(state.awake):
        tile = tiles[stepped[i]]
        for direction in range(9 if tile.woken else 0):  # No branch here could be predicted.
            near = np.uint64(tile.links[direction])
            is_new = tile.woken >> direction & 1 & ~is_woken[near]
            is_woken[near] |= is_new
            woken[np.uint64(count)] = near
            count += is_new
    state.awake = count
    if 8 * count > state.tiles:  # Going in order of memory is worth a scan.
        count = 0
        for number in range(1, state.tiles):
            woken[np.uint64(count)] = number
            count += is_woken[number]
    for i in range(count):
        stepped[i] = woken[i]
        is_woken[woken[i]] = 0
    return True


@inlined
def _spread(words: Any, ends: Any, scratch: Any, place: int, is_summed: bool) -> None:
    """A row as seen from the left, the middle and the right, or the sum of those three."""
    west, row, east = words
    left = row << ONE | west >> ends[0] & ONE
    right = row >> ONE | (east & ONE) << ends[1]
    if is_summed:
        scratch[_ONES + place], scratch[_TWOS + place] = add_three(left, row, right)
    else:
        scratch[circuits.WEST + place] = left
        scratch[circuits.MIDDLE + place] = row
        scratch[circuits.EAST + place] = right


@inlined
def _spread_rows(tiles: Any, old: Any, number: int, scratch: Any, is_summed: bool) -> None:
    """Every row of a tile, and the rows just below and above it."""
    tile = tiles[number]
    links = tile.links
    west, middle, east = old[links[WEST]], old[number], old[links[EAST]]
    end = np.uint64(tile.width - 1)
    ends = np.uint64(tiles[links[WEST]].width - 1), end
    for row in range(SIDE):
        _spread((west[row], middle[row], east[row]), ends, scratch, row + 1, is_summed)
    for first, place in ((SOUTH_WEST, 0), (NORTH_WEST, tile.height + 1)):
        a, b, c = links[first], links[first + 1], links[first + 2]
        # A missing tile has the full size, so the least height is the height of the row.
        row = 0 if place else min(tiles[a].height, tiles[b].height, tiles[c].height) - 1
        ends = np.uint64(tiles[a].width - 1), end
        _spread((old[a, row], old[b, row], old[c, row]), ends, scratch, place, is_summed)


@inlined
def _step_rows(tile: Any, old: Any, new: Any, scratch: Any, masks: Any, method: int) -> None:
    ones = scratch[_ONES:]
    twos = scratch[_TWOS:]
    result = scratch[circuits.RESULT :]
    top = tile.height - 1
    inside = ~ZERO >> np.uint64(SIDE - tile.width)
    old_bottom = new[0]
    old_top = new[top]
    changed = ZERO
    for row in range(top + 1):
        if method == _BY_CIRCUIT:
            word = result[row] & inside
        else:
            word = bitwise.next_row(old[row], ones, twos, row, masks, method == _CONWAY) & inside
        changed |= word ^ new[row]
        new[row] = word
    tile.woken = _neighbours_affected(changed, new[0] ^ old_bottom, new[top] ^ old_top, tile.width)


@kernel
def step(tiles: Any, bits: Any, parity: int, chosen: Any, program: Any, scratch: Any) -> None:
    """Advance the chosen tiles by one generation."""
    old, new = bits[parity], bits[1 - parity]
    masks, gates = program
    for number in chosen:
        # A constant in each branch leaves a loop without branches, which LLVM vectorises.
        if gates.size:
            _spread_rows(tiles, old, number, scratch, False)
            bitwise.run_circuit(gates[parity], scratch, SIDE)
            _step_rows(tiles[number], old[number], new[number], scratch, masks, _BY_CIRCUIT)
            continue
        _spread_rows(tiles, old, number, scratch, True)
        if masks == bitwise.CONWAY_MASKS:
            _step_rows(tiles[number], old[number], new[number], scratch, masks, _CONWAY)
        else:
            _step_rows(tiles[number], old[number], new[number], scratch, masks, _BY_MASKS)


@kernel
def count_cells(bits: Any, parity: int, chosen: Any) -> int:
    total = 0
    for number in chosen:
        for row in range(SIDE):
            total += count_ones(bits[parity, number, row])
    return total


@inlined
def _take_batches(state: Any, arrays: Any, program: Any, scratch: Any, is_helper: bool) -> None:
    """Helpers start from the far end, so that a tile mostly stays in one core's cache."""
    _, tiles, _, awake, bits, counters = arrays
    taken = 0
    while True:
        left = bitwise.atomic_read(counters, UNCLAIMED)
        if not left:
            return
        if bitwise.atomic_swap(counters, UNCLAIMED, left, left - 1):
            last = (state.awake - 1) // _BATCH
            batch = last - bitwise.atomic_add(counters, HELPED, 1) if is_helper else taken
            taken += 1
            chosen = awake[0, batch * _BATCH : min(state.awake, (batch + 1) * _BATCH)]
            step(tiles, bits, state.parity, chosen, program, scratch)
            bitwise.atomic_add(counters, UNFINISHED, -1)


@kernel
def assist(arrays: Any, program: Any, scratch: Any) -> None:
    """Take batches from `run` on another thread, until told that it is over.

    Waking a thread takes as long as a whole generation, so helpers spin between generations.
    """
    while not bitwise.atomic_read(arrays[5], OVER):
        _take_batches(arrays[0][0], arrays, program, scratch, True)


@kernel
def run(arrays: Any, program: Any, scratch: Any, growth: Any, generations: int, work: int) -> int:
    """Run until `work` tiles are stepped or the tiles run out; say how many generations that was.

    If `growth` has room, it gets each generation's population less that of two before.
    """
    states, tiles, slots, awake, bits, counters = arrays
    state = states[0]
    for done in range(generations):
        if work < 0 or not _wake(states, tiles, slots, awake):
            return done
        chosen = awake[0, : state.awake]
        parity = state.parity
        before = count_cells(bits, 1 - parity, chosen) if len(growth) else 0
        batches = (state.awake + _BATCH - 1) // _BATCH
        counters[HELPED] = 0
        bitwise.atomic_add(counters, UNFINISHED, batches)
        bitwise.atomic_add(counters, UNCLAIMED, batches)
        _take_batches(state, arrays, program, scratch, False)
        while bitwise.atomic_read(counters, UNFINISHED):
            pass
        if len(growth):
            growth[done] = count_cells(bits, 1 - parity, chosen) - before
        state.parity = 1 - parity
        work -= state.awake + 1
    return generations


@kernel
def list_cells(rows: Any, lefts: Any, bottoms: Any, xs: Any, ys: Any) -> None:
    count = 0
    for number in range(len(rows)):
        for row in range(SIDE):
            word = rows[number, row]
            while word:
                xs[count], ys[count] = (
                    lefts[number] + bitwise.lowest_one(word),
                    bottoms[number] + row,
                )
                word &= word - ONE
                count += 1


@kernel
def count_blocks(rows: Any, chosen: Any, lefts: Any, bottoms: Any, shift: int, grid: Any) -> None:
    """Add the chosen tiles, placed relative to the grid's corner, into its blocks."""
    height, width = grid.shape
    for i in range(len(chosen)):
        for row in range(SIDE):
            word = rows[chosen[i], row]
            y = bottoms[i] + row >> shift
            while word and 0 <= y < height:
                x = lefts[i] + bitwise.lowest_one(word) >> shift
                beyond = (x + 1 << shift) - lefts[i]
                rest = word >> np.uint64(beyond) << np.uint64(beyond) if beyond < SIDE else ZERO
                if 0 <= x < width:
                    grid[y, x] += count_ones(word ^ rest)
                word = rest
