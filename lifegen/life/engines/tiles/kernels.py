"""Holds the Numba kernels that step tiles of bits.

A tile is 64 rows of 64 cells, lowest row first. Each row is one word, with its leftmost cell in the
lowest bit. Tiles are known by number. Tile 0 is always empty, and stands in for every tile that
does not exist. The arrays are:

    bits[parity, tile, row]   the cells, in even generations and in odd ones
    tiles[tile]               a `TILE` record: its position, size and neighbours
    slots                     a hash table from position to tile number, with 0 in an empty slot
    states[0]                 the one `STATE` record, in an array so that kernels can change it
    awake[0]                  the numbers of the tiles to step; rows 1 and 2 are working space
    counters                  the counters through which threads share the work
    scratch                   one thread's working space (see `circuits.py`)

A parameter called `arrays` is the tuple `(states, tiles, slots, awake, bits, counters)`, and
`program` is the rule, as the fields of a `circuits.Program`, or None for Conway's.

A step overwrites the cells of two generations ago. A tile that comes out the same as those, with
neighbours that do too, is empty, still or blinking. It *sleeps*, which means that it is not stepped
until a change in a neighbour *wakes* it. A tile counts as one of its own nine neighbours.

Kernels cannot allocate memory. When the arrays are full they return early, to be called again once
there is room. Indices are cast to `uint64` in hot loops, so that Numba does not check their sign.
"""

from typing import Any

import numpy as np

from lifegen.base.compiling import expanded, inlined, kernel
from lifegen.life.engines import bitwise, circuits
from lifegen.life.engines.bitwise import ONE, ZERO, Word, add_three, count_ones

_SIDE_SHIFT = 6
SIDE = 1 << _SIDE_SHIFT  # cells
# Neighbours are numbered 3 × (dy + 1) + (dx + 1), in `links` and in the bits of `wakes`.
SOUTH_WEST, SOUTH, SOUTH_EAST, WEST, SELF, EAST, NORTH_WEST, NORTH, NORTH_EAST = range(9)
NO_ROOM = -1

# Threads share a generation out in batches of tiles. These are indices into `counters`, spaced so
# that each has a cache line to itself.
UNCLAIMED = 0  # batches that no thread has started
UNFINISHED = 16  # batches that no thread has finished
STOP = 32  # set when the helper threads should return
TAKEN_BY_HELPERS = 48  # batches, in this generation
COUNTERS_LENGTH = 64
_BATCH_SIZE = 64  # tiles

# Where in the scratch array the sums of rows go, for a rule that needs no circuit.
_ONES = circuits.WEST
_TWOS = circuits.MIDDLE
_CONWAY, _BY_MASKS, _BY_CIRCUIT = range(3)

TILE = np.dtype(
    [
        ("x", "i8"),  # in tiles
        ("y", "i8"),
        ("links", "i4", 9),  # the number of each neighbour, or 0
        ("resolved", "i2"),  # a bit for each neighbour that exists, or never can
        ("wakes", "i2"),  # a bit for each neighbour that can see its latest change
        ("width", "i1"),  # less than 64 only at the far edges of a bounded grid
        ("height", "i1"),
    ],
    align=True,
)
# The width and height are the grid's, in cells, or 0 if it is unbounded that way.
STATE = np.dtype(
    [(name, "i8") for name in ("tile_count", "awake_count", "parity", "width", "height", "wraps")]
)


@inlined
def _find_slot(tiles: Any, slots: Any, x: int, y: int) -> Any:
    """Return the slot that holds the tile at (x, y), or else the empty slot where it belongs."""
    slot = bitwise.scramble(x * 0x3779B97F4A7C15 + y) & (len(slots) - 1)
    while slots[slot] and (tiles[slots[slot]].x != x or tiles[slots[slot]].y != y):
        slot = (slot + 1) & (len(slots) - 1)
    return slot


@inlined
def _move_along_axis(position: int, offset: int, size: int, wraps: int) -> tuple[int, bool]:
    """Return the position `offset` tiles further along an axis, and whether the grid has it.

    The axis is `size` cells long, or unbounded if that is 0.
    """
    if not size:
        return position + offset, True
    count = (size + SIDE - 1) // SIDE
    return (position + offset + count) % count, wraps != 0 or 0 <= position + offset < count


@inlined
def _locate_neighbour(state: Any, tile: Any, direction: int) -> tuple[int, int, bool]:
    """Return the x and y of one of a tile's neighbours, and whether the grid has that position."""
    x, x_exists = _move_along_axis(tile.x, direction % 3 - 1, state.width, state.wraps)
    y, y_exists = _move_along_axis(tile.y, direction // 3 - 1, state.height, state.wraps)
    return x, y, x_exists and y_exists


@kernel
def find_or_add_tile(states: Any, tiles: Any, slots: Any, x: int, y: int) -> Any:
    """Return the number of the tile at (x, y), or `NO_ROOM`.

    A missing tile is added, and linked to its neighbours.
    """
    state = states[0]
    slot = _find_slot(tiles, slots, x, y)
    if slots[slot]:
        return np.int64(slots[slot])
    if state.tile_count == len(tiles):
        return NO_ROOM
    number = slots[slot] = state.tile_count
    state.tile_count += 1
    tile = tiles[number]
    tile.x, tile.y = x, y
    tile.width = min(SIDE, state.width - x * SIDE) if state.width else SIDE
    tile.height = min(SIDE, state.height - y * SIDE) if state.height else SIDE
    for direction in range(9):
        near_x, near_y, exists = _locate_neighbour(state, tile, direction)
        near = slots[_find_slot(tiles, slots, near_x, near_y)] if exists else 0
        tile.links[direction] = near
        tile.resolved |= (near != 0 or not exists) << direction
        if near:
            opposite = 8 - direction
            tiles[near].links[opposite] = number
            tiles[near].resolved |= 1 << opposite
    return number


@kernel
def add_tiles(states: Any, tiles: Any, slots: Any, xs: Any, ys: Any) -> None:
    for i in range(len(xs)):
        find_or_add_tile(states, tiles, slots, xs[i], ys[i])


@inlined
def _find_affected_neighbours(anywhere: Word, bottom: Word, top: Word, width: int) -> Any:
    """Return a bit for each neighbour that can see a change in a tile.

    The three words have the columns that changed in any row, in the bottom row and in the top row.
    """
    wakes: Any = 0
    last = np.uint64(width - 1)
    for shift, changed in ((SOUTH_WEST, bottom), (WEST, anywhere), (NORTH_WEST, top)):
        west = np.int64(changed & ONE)
        middle = np.int64(changed != ZERO)
        east = np.int64((changed >> last) & ONE)
        wakes |= (west | (east << 2) | (middle << 1)) << shift
    return wakes


@kernel
def load_cells(states: Any, tiles: Any, slots: Any, bits: Any, xs: Any, ys: Any, done: int) -> int:
    """Set the cells from index `done` on, until the tiles run out. Return the index reached."""
    number = 0
    for i in range(done, len(xs)):
        x, y = xs[i], ys[i]
        tile_x = x >> _SIDE_SHIFT
        tile_y = y >> _SIDE_SHIFT
        if not number or tiles[number].x != tile_x or tiles[number].y != tile_y:
            number = find_or_add_tile(states, tiles, slots, tile_x, tile_y)
            if number == NO_ROOM:
                return i
        tile = tiles[number]
        cell = ONE << np.uint64(x & (SIDE - 1))
        row = y & (SIDE - 1)
        bits[0, number, row] |= cell
        bottom = cell if row == 0 else ZERO
        top = cell if row == tile.height - 1 else ZERO
        tile.wakes |= _find_affected_neighbours(cell, bottom, top, tile.width)
    return len(xs)


@inlined
def _add_neighbours(states: Any, tiles: Any, slots: Any, tile: Any) -> bool:
    """Add the missing neighbours that a tile wakes. Return False if the tiles ran out."""
    while tile.wakes & ~tile.resolved:
        direction = bitwise.find_lowest_bit(np.uint64(tile.wakes & ~tile.resolved))
        x, y, _ = _locate_neighbour(states[0], tile, direction)
        if find_or_add_tile(states, tiles, slots, x, y) == NO_ROOM:
            return False
    return True


@inlined
def _update_awake_list(states: Any, tiles: Any, slots: Any, awake: Any) -> bool:
    """Replace the tiles just stepped with those that they wake. Return False if room ran out."""
    state = states[0]
    awake_list = awake[0]
    next_list = awake[1]
    is_listed = awake[2]
    changed_count = 0
    for i in range(state.awake_count):
        changed_count += tiles[awake_list[i]].wakes != 0
        if not _add_neighbours(states, tiles, slots, tiles[awake_list[i]]):
            return False
    # If most tiles changed, finding the few that may sleep would cost more than it saved.
    if 5 * changed_count > 3 * state.tile_count:
        state.awake_count = state.tile_count - 1
        for i in range(state.awake_count):
            awake_list[i] = i + 1
        return True
    count = 0
    is_listed[0] = 1  # so that tile 0 is never added
    for i in range(state.awake_count):
        tile = tiles[awake_list[i]]
        # No branch here could be predicted, so every neighbour is written to the end of the list,
        # and the count moves past it only if it belongs there.
        for direction in range(9 if tile.wakes else 0):
            near = np.uint64(tile.links[direction])
            is_new = (tile.wakes >> direction) & 1 & ~is_listed[near]
            is_listed[near] |= is_new
            next_list[np.uint64(count)] = near
            count += is_new
    state.awake_count = count
    if 8 * count > state.tile_count:  # With so many, a scan to put them in memory order pays.
        count = 0
        for number in range(1, state.tile_count):
            next_list[np.uint64(count)] = number
            count += is_listed[number]
    for i in range(count):
        awake_list[i] = next_list[i]
        is_listed[next_list[i]] = 0
    return True


@inlined
def _prepare_row(words: Any, last_columns: Any, scratch: Any, index: int, is_summed: bool) -> None:
    """Write to `scratch` each cell of a row with its left and right neighbours, or else their sum.

    `words` is the row in the western tile, in this one and in the eastern one. `last_columns` has
    the last column of the first two.
    """
    west, row, east = words
    left = (row << ONE) | ((west >> last_columns[0]) & ONE)
    right = (row >> ONE) | ((east & ONE) << last_columns[1])
    if is_summed:
        scratch[_ONES + index], scratch[_TWOS + index] = add_three(left, row, right)
    else:
        scratch[circuits.WEST + index] = left
        scratch[circuits.MIDDLE + index] = row
        scratch[circuits.EAST + index] = right


@inlined
def _prepare_rows(tiles: Any, old: Any, number: int, scratch: Any, is_summed: bool) -> None:
    """Prepare every row of a tile, and the rows just below and above it."""
    tile = tiles[number]
    links = tile.links
    west, middle, east = old[links[WEST]], old[number], old[links[EAST]]
    last_column = np.uint64(tile.width - 1)
    last_columns = np.uint64(tiles[links[WEST]].width - 1), last_column
    for row in range(SIDE):
        _prepare_row((west[row], middle[row], east[row]), last_columns, scratch, row + 1, is_summed)
    for first, index in ((SOUTH_WEST, 0), (NORTH_WEST, tile.height + 1)):
        left, centre, right = links[first], links[first + 1], links[first + 2]
        # Take the bottom row of the tiles above, or the top row of those below. A missing tile has
        # the full size, so the least height is the true one.
        row = 0 if index else min(tiles[left].height, tiles[centre].height, tiles[right].height) - 1
        last_columns = np.uint64(tiles[left].width - 1), last_column
        _prepare_row(
            (old[left, row], old[centre, row], old[right, row]),
            last_columns,
            scratch,
            index,
            is_summed,
        )


@inlined
def _step_rows(tile: Any, old: Any, new: Any, scratch: Any, masks: Any, method: int) -> None:
    """Write a tile's next generation to `new`, and note which neighbours that wakes.

    `scratch` must already hold the sums of the rows, or the result of the circuit.
    """
    ones = scratch[_ONES:]
    twos = scratch[_TWOS:]
    result = scratch[circuits.RESULT :]
    top = tile.height - 1
    inside_mask = ~ZERO >> np.uint64(SIDE - tile.width)
    old_bottom = new[0]
    old_top = new[top]
    changed = ZERO
    for row in range(top + 1):
        if method == _BY_CIRCUIT:
            word = result[row]
        else:
            word = bitwise.step_row(old[row], ones, twos, row, masks, method == _CONWAY)
        word &= inside_mask
        changed |= word ^ new[row]
        new[row] = word
    tile.wakes = _find_affected_neighbours(
        changed, new[0] ^ old_bottom, new[top] ^ old_top, tile.width
    )


@kernel
def step(tiles: Any, bits: Any, parity: int, chosen: Any, program: Any, scratch: Any) -> None:
    """Advance the chosen tiles by one generation."""
    old, new = bits[parity], bits[1 - parity]
    if program is None:  # Numba compiles only the side of this test that the rule needs.
        for number in chosen:
            _prepare_rows(tiles, old, number, scratch, True)
            _step_rows(tiles[number], old[number], new[number], scratch, (0, 0), _CONWAY)
        return
    masks, gates = program
    for number in chosen:
        # A constant in each branch leaves a loop without branches, which LLVM vectorises.
        if gates.size:
            _prepare_rows(tiles, old, number, scratch, False)
            bitwise.run_circuit(gates[parity], scratch, SIDE)
            _step_rows(tiles[number], old[number], new[number], scratch, masks, _BY_CIRCUIT)
        else:
            _prepare_rows(tiles, old, number, scratch, True)
            _step_rows(tiles[number], old[number], new[number], scratch, masks, _BY_MASKS)


@kernel
def count_cells(bits: Any, parity: int, chosen: Any) -> int:
    """Return the population of the chosen tiles."""
    total = 0
    for number in chosen:
        for row in range(SIDE):
            total += count_ones(bits[parity, number, row])
    return total


@expanded
def _take_batches(state: Any, arrays: Any, program: Any, scratch: Any, is_helper: bool) -> None:
    """Claim and step batches of the awake tiles until none is left in this generation.

    Helper threads start from the far end, so that a tile mostly stays in one core's cache.
    """
    _, tiles, _, awake, bits, counters = arrays
    taken = 0
    while True:
        unclaimed = bitwise.atomic_read(counters, UNCLAIMED)
        if not unclaimed:
            return
        if bitwise.compare_and_swap(counters, UNCLAIMED, unclaimed, unclaimed - 1):
            last_batch = (state.awake_count - 1) // _BATCH_SIZE
            if is_helper:
                batch = last_batch - bitwise.atomic_add(counters, TAKEN_BY_HELPERS, 1)
            else:
                batch = taken
            taken += 1
            first = batch * _BATCH_SIZE
            chosen = awake[0, first : min(state.awake_count, first + _BATCH_SIZE)]
            step(tiles, bits, state.parity, chosen, program, scratch)
            bitwise.atomic_add(counters, UNFINISHED, -1)


@kernel
def run(
    arrays: Any,
    program: Any,
    scratch: Any,
    growth: Any,
    generations: int,
    work_left: int,
    is_helper: bool,
) -> int:
    """Run at most this many generations, and return how many were run.

    It stops early after stepping `work_left` tiles, or if the tiles run out. Unless `growth` is
    empty, it receives each generation's population minus that of two generations before.

    Other threads call it with `is_helper`, and then only step batches until the `STOP` counter is
    set. Waking a thread takes as long as a whole generation, so they spin between generations. A
    kernel of their own would have `step` compiled into it once more.
    """
    states, tiles, slots, awake, bits, counters = arrays
    state = states[0]
    for done in range(0 if is_helper else generations):
        if work_left < 0 or not _update_awake_list(states, tiles, slots, awake):
            return done
        chosen = awake[0, : state.awake_count]
        parity = state.parity
        before = count_cells(bits, 1 - parity, chosen) if len(growth) else 0
        batches = (state.awake_count + _BATCH_SIZE - 1) // _BATCH_SIZE
        counters[TAKEN_BY_HELPERS] = 0
        bitwise.atomic_add(counters, UNFINISHED, batches)
        bitwise.atomic_add(counters, UNCLAIMED, batches)
        _take_batches(state, arrays, program, scratch, is_helper)
        while bitwise.atomic_read(counters, UNFINISHED):
            pass
        if len(growth):
            growth[done] = count_cells(bits, 1 - parity, chosen) - before
        state.parity = 1 - parity
        work_left -= state.awake_count + 1
    while is_helper and not bitwise.atomic_read(counters, STOP):
        _take_batches(state, arrays, program, scratch, is_helper)
    return generations


@kernel
def list_cells(rows: Any, lefts: Any, bottoms: Any, xs: Any, ys: Any) -> None:
    """Fill `xs` and `ys` with the live cells of tiles whose lower left corners are given."""
    count = 0
    for number in range(len(rows)):
        for row in range(SIDE):
            word = rows[number, row]
            while word:
                x = lefts[number] + bitwise.find_lowest_bit(word)
                y = bottoms[number] + row
                xs[count], ys[count] = x, y
                word &= word - ONE  # This clears the lowest set bit.
                count += 1


@kernel
def count_blocks(rows: Any, chosen: Any, lefts: Any, bottoms: Any, shift: int, grid: Any) -> None:
    """Add the live cells of the chosen tiles to `grid`, which counts blocks 2**shift cells wide.

    `lefts` and `bottoms` place each chosen tile, in cells from the grid's lower left corner.
    """
    height, width = grid.shape
    for i in range(len(chosen)):
        for row in range(SIDE):
            word = rows[chosen[i], row]
            y = (bottoms[i] + row) >> shift
            while word and 0 <= y < height:
                # Count and clear all the bits that share a block with the lowest one.
                x = (lefts[i] + bitwise.find_lowest_bit(word)) >> shift
                beyond = ((x + 1) << shift) - lefts[i]  # the first column of the next block
                rest = (word >> np.uint64(beyond)) << np.uint64(beyond) if beyond < SIDE else ZERO
                if 0 <= x < width:
                    grid[y, x] += count_ones(word ^ rest)
                word = rest
