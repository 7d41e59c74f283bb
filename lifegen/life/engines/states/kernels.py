"""Holds the Numba kernels that step tiles with a byte for each cell.

A tile is copied with a border from its neighbours into one flat array, a *word* of eight cells at a
time. Each pass of a rule is then a single long loop over that array, which LLVM vectorises.

The *reach* is how many cells the neighbourhood extends each way. The border is that many rows deep
below and above. At the sides it is rounded up to whole words, and the *stride* is the length of a
row with both borders. Both kernels take a `batch` of tiles, which is a tuple of:

    now[tile], later[tile]   every tile's words, lowest row first, in this generation and the next
    shape                    a tile's side, the reach, the words in a row, and the words in a border
    links[n]                 the 3×3 tiles around the nth tile to step, from the south-west
    limits[n]                its part that is on the grid: x start, x stop, y start, y stop
    flags[n]                 an output: which of those 3×3 tiles can see a change in it

`buffers` is the padded tile and the new tile, each as bytes and then as words. The new tile has the
same stride, but its first cell is at index 0. `scratch` is three rows of working space.
"""

from typing import Any

import numpy as np

from lifegen.base.compiling import inlined, kernel
from lifegen.life.engines.bitwise import ZERO
from lifegen.life.engines.states.tile_store import SELF

CELLS_PER_WORD = 8
# The first direction in each row of a tile's 3×3 neighbours, as in `links` and `flags`.
_SOUTH_WEST, _WEST, _NORTH_WEST = 0, 3, 6


@inlined
def _copy_with_border(tiles: Any, links: Any, shape: Any, padded: Any) -> None:
    """Copy a tile, and a border from its neighbours, into `padded`."""
    side, reach, row_words, border_words = shape
    position = np.uint64(0)
    # The rows to take from the tiles below, beside and above.
    bands = (_SOUTH_WEST, side - reach, side), (_WEST, 0, side), (_NORTH_WEST, 0, reach)
    for first, low, high in bands:
        west = tiles[np.uint64(links[first])]
        middle = tiles[np.uint64(links[first + 1])]
        east = tiles[np.uint64(links[first + 2])]
        for row in range(low * row_words, high * row_words, row_words):
            for x in range(border_words):
                from_west = west[np.uint64(row + row_words - border_words + x)]
                padded[position + np.uint64(x)] = from_west
                from_east = east[np.uint64(row + x)]
                padded[position + np.uint64(border_words + row_words + x)] = from_east
            for x in range(row_words):
                padded[position + np.uint64(border_words + x)] = middle[np.uint64(row + x)]
            position += np.uint64(row_words + 2 * border_words)


@inlined
def _clear_outside(new: Any, side: int, stride: int, limits: Any) -> None:
    """Clear the cells of the new tile that lie beyond a bounded grid."""
    if limits[0] <= 0 and limits[2] <= 0 and limits[1] >= side and limits[3] >= side:
        return
    for y in range(side):
        for x in range(side):
            if not (limits[0] <= x < limits[1] and limits[2] <= y < limits[3]):
                new[y * stride + x] = 0


@inlined
def _copy_back(new: Any, tile: Any, shape: Any, flags: Any) -> None:
    """Copy `new` over `tile`, and flag the tiles that can see a change, to the nearest word."""
    side, reach, row_words, border_words = shape
    flags[_WEST:_NORTH_WEST] = False
    # The rows that the tiles below can see, the rows between, and those that the tiles above can.
    bands = (_SOUTH_WEST, 0, reach), (_WEST, reach, side - reach), (_NORTH_WEST, side - reach, side)
    for first, low, high in bands:
        west = anywhere = east = ZERO
        for y in range(low, high):
            for x in range(row_words):
                word = new[np.uint64(y * (row_words + 2 * border_words) + x)]
                changed = word ^ tile[np.uint64(y * row_words + x)]
                tile[np.uint64(y * row_words + x)] = word
                anywhere |= changed
                west |= changed if x < border_words else ZERO
                east |= changed if x >= row_words - border_words else ZERO
        for n, changed in enumerate((west, anywhere, east)):
            flags[_WEST + n] |= changed != ZERO
            if first != _WEST:
                flags[first + n] = changed != ZERO


@inlined
def _load_tile(tiles: Any, links: Any, shape: Any, padded: Any) -> None:
    """Call `_copy_with_border`. The usual sizes are constants, so that short loops are unrolled."""
    if shape[0] == 64 and shape[3] == 1:
        _copy_with_border(tiles, links, (64, shape[1], 8, 1), padded)
    else:
        _copy_with_border(tiles, links, shape, padded)


@inlined
def _save_tile(new: Any, tile: Any, shape: Any, flags: Any) -> None:
    """Call `_copy_back`, with the usual sizes as constants for the same reason."""
    if shape[0] == 64 and shape[3] == 1:
        _copy_back(new, tile, (64, shape[1], 8, 1), flags)
    else:
        _copy_back(new, tile, shape, flags)


@inlined
def _count_live_before(cells: Any, before: Any) -> None:
    """Set `before[i]` to the number of live cells before index i.

    It may overflow, but differences between its values stay right.
    """
    total = 0
    for i in range(len(cells)):
        before[i] = total
        total += cells[i] == 1
    before[len(cells)] = total


@inlined
def _sum_squares(cells: Any, reach: int, stride: int, scratch: Any, totals: Any) -> None:
    """Set `totals[i]` to the number of live cells in the square whose lower left is `cells[i]`.

    It sums along rows and then along columns, so the cost is the same for any reach.
    """
    row_sums = scratch[0]
    count = len(cells) - 2 * reach
    if reach == 1:
        second, third = cells[1:], cells[2:]
        for i in range(count):
            row_sums[i] = (
                np.uint8(cells[i] == 1) + np.uint8(second[i] == 1) + np.uint8(third[i] == 1)
            )
        second, third = row_sums[stride:], row_sums[2 * stride :]
        for i in range(len(totals)):
            totals[i] = row_sums[i] + second[i] + third[i]
        return
    before = scratch[1]
    _count_live_before(cells, before)
    after = before[2 * reach + 1 :]
    for i in range(count):
        row_sums[i] = after[i] - before[i]
    # The first row of totals adds up a whole square. Each later one gains a row and loses a row.
    totals[:stride] = 0
    for row in range(2 * reach + 1):
        _add_rows(totals[:stride], totals, row_sums[row * stride :], row_sums, 0)
    for start in range(stride, len(totals), stride):
        below = start - stride
        top = row_sums[start + 2 * reach * stride :]
        _add_rows(totals[start : start + stride], totals[below:], top, row_sums[below:], 1)


@inlined
def _add_rows(into: Any, base: Any, gained: Any, lost: Any, lost_factor: int) -> None:
    """Set `into` to `base` plus `gained`, and minus `lost` if `lost_factor` is 1 rather than 0."""
    for i in range(len(into)):
        into[i] = base[i] + gained[i] - lost_factor * lost[i]


@inlined
def _sum_spans(cells: Any, spans: Any, stride: int, scratch: Any, totals: Any) -> None:
    """Do what `_sum_squares` does for any other shape, given the first and last dx of its rows."""
    before = scratch[1]
    _count_live_before(cells, before)
    reach = len(spans) // 2
    totals[:] = 0
    for row in range(len(spans)):
        first = before[row * stride + reach + spans[row, 0] :]
        last = before[row * stride + reach + spans[row, 1] + 1 :]
        for i in range(len(totals)):
            totals[i] += last[i] - first[i]


@inlined
def _apply_conditions(old: Any, totals: Any, conditions: Any, states: int, new: Any) -> None:
    """Write each cell's next state to `new`.

    Each condition is a state, and the least and greatest totals with which a cell in it will live.
    """
    last = np.uint8(states - 1)
    # Every cell decays by one state, unless a condition then makes it live.
    for i in range(len(totals)):
        new[i] = 0 if old[i] == 0 or old[i] == last else old[i] + 1
    for n in range(len(conditions)):
        state = np.uint8(conditions[n, 0])
        least = conditions[n, 1]
        most = conditions[n, 2]
        for i in range(len(totals)):
            lives = (old[i] == state) & (totals[i] >= least) & (totals[i] <= most)
            # An `if` would become a masked store of bytes, which needs AVX-512 to be vectorised.
            new[i] = np.uint8(lives) | (new[i] * np.uint8(not lives))


@kernel
def step_counting(batch: Any, buffers: Any, rule: Any, scratch: Any) -> None:
    """Step a batch of tiles under a rule that counts neighbours, such as Larger than Life."""
    now, later, shape, links, limits, flags = batch
    padded, padded_words, new, new_words = buffers
    spans, is_square, conditions, states = rule
    reach = len(spans) // 2
    side = shape[0]
    border = CELLS_PER_WORD * shape[3]
    stride = side + 2 * border
    cells = padded[border - reach :]
    totals = scratch[2, : side * stride - 2 * border]
    for n in range(len(links)):
        _load_tile(now, links[n], shape, padded_words)
        if is_square:
            _sum_squares(cells, reach, stride, scratch, totals)
        else:
            _sum_spans(cells, spans, stride, scratch, totals)
        _apply_conditions(padded[reach * stride + border :], totals, conditions, states, new)
        _clear_outside(new, side, stride, limits[n])
        _save_tile(new_words, later[links[n, SELF]], shape, flags[n])


@inlined
def _is_blank(words: Any) -> Any:
    any_bits = ZERO
    for word in words:
        any_bits |= word
    return any_bits == ZERO


@kernel
def step_tree(batch: Any, buffers: Any, rule: Any, scratch: Any) -> None:
    """Step a batch of tiles under a rule tree (see `rules/trees.py`), whose reach is 1.

    Each level of the tree looks at the cell at one of `offsets`. `entries[node * states + state]`
    is the next node, or at the last level the new state. A whole row descends the tree together.
    """
    now, later, shape, links, limits, flags = batch
    padded, padded_words, new, new_words = buffers
    entries, offsets, states = rule
    side = shape[0]
    stride = side + 2 * CELLS_PER_WORD
    nodes = scratch[0, :side]
    for n in range(len(links)):
        _load_tile(now, links[n], shape, padded_words)
        for y in range(side):
            row = new[y * stride :]
            first_word = y * stride // CELLS_PER_WORD
            end_word = (y + 3) * stride // CELLS_PER_WORD
            if _is_blank(padded_words[first_word:end_word]):  # this row and the two beside it
                row[:side] = 0
                continue
            nodes[:] = len(entries) // states - 1  # The last node is the root.
            for level in range(len(offsets)):
                dx, dy = offsets[level, 0], offsets[level, 1]
                neighbours = padded[(y + 1 + dy) * stride + CELLS_PER_WORD + dx :]
                for x in range(side):
                    nodes[x] = entries[np.uint64(nodes[x] * states + neighbours[x])]
            for x in range(side):
                row[x] = nodes[x]
        _clear_outside(new, side, stride, limits[n])
        _save_tile(new_words, later[links[n, SELF]], shape, flags[n])
