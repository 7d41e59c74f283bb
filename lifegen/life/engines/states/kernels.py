"""The compiled step for tiles of states.

A tile is copied with its border into one flat array, a word of eight cells at a time. Each pass of
a transition is then a single long loop over that, which LLVM vectorises.
"""

from typing import Any

import numpy as np

from lifegen.base.compiling import inlined, kernel
from lifegen.life.engines.bitwise import ZERO


@inlined
def _gather(tiles: Any, links: Any, shape: Any, padded: Any) -> None:
    """`shape` has a tile's rows, the reach, and the words of a row and of a border."""
    side, reach, width, border = shape
    at = np.uint64(0)
    for first, low, high in ((0, side - reach, side), (3, 0, side), (6, 0, reach)):
        west = tiles[np.uint64(links[first])]
        middle = tiles[np.uint64(links[first + 1])]
        east = tiles[np.uint64(links[first + 2])]
        for row in range(low * width, high * width, width):
            for x in range(border):
                padded[at + np.uint64(x)] = west[np.uint64(row + width - border + x)]
                padded[at + np.uint64(border + width + x)] = east[np.uint64(row + x)]
            for x in range(width):
                padded[at + np.uint64(border + x)] = middle[np.uint64(row + x)]
            at += np.uint64(width + 2 * border)


@inlined
def _clear_outside(new: Any, side: int, stride: int, inside: Any) -> None:
    if inside[0] <= 0 and inside[2] <= 0 and inside[1] >= side and inside[3] >= side:
        return
    for y in range(side):
        for x in range(side):
            if not (inside[0] <= x < inside[1] and inside[2] <= y < inside[3]):
                new[y * stride + x] = 0


@inlined
def _store(new: Any, tile: Any, shape: Any, flags: Any) -> None:
    """Also flag the tiles around that can see a change, to the nearest word."""
    side, reach, width, border = shape
    flags[3:6] = False
    for first, low, high in ((0, 0, reach), (3, reach, side - reach), (6, side - reach, side)):
        west = anywhere = east = ZERO
        for y in range(low, high):
            for x in range(width):
                word = new[np.uint64(y * (width + 2 * border) + x)]
                changed = word ^ tile[np.uint64(y * width + x)]
                tile[np.uint64(y * width + x)] = word
                anywhere |= changed
                west |= changed if x < border else ZERO
                east |= changed if x >= width - border else ZERO
        for n, changed in enumerate((west, anywhere, east)):
            flags[3 + n] |= changed != ZERO
            if first != 3:
                flags[first + n] = changed != ZERO


@inlined
def _load(tiles: Any, links: Any, shape: Any, padded: Any) -> None:
    """With the usual sizes as constants, the short loops are unrolled."""
    if shape[0] == 64 and shape[3] == 1:
        _gather(tiles, links, (64, shape[1], 8, 1), padded)
    else:
        _gather(tiles, links, shape, padded)


@inlined
def _save(new: Any, tile: Any, shape: Any, flags: Any) -> None:
    if shape[0] == 64 and shape[3] == 1:
        _store(new, tile, (64, shape[1], 8, 1), flags)
    else:
        _store(new, tile, shape, flags)


@inlined
def _running_sums(cells: Any, before: Any) -> None:
    """How many are alive before each place. It may wrap round: differences stay right."""
    total = 0
    for i in range(len(cells)):
        before[i] = total
        total += cells[i] == 1
    before[len(cells)] = total


@inlined
def _sum_squares(cells: Any, reach: int, stride: int, scratch: Any, totals: Any) -> None:
    """The square whose lower left corner is each place. The cost is the same for any reach."""
    across = scratch[0]
    count = len(cells) - 2 * reach
    if reach == 1:
        second, third = cells[1:], cells[2:]
        for i in range(count):
            across[i] = np.uint8(cells[i] == 1) + np.uint8(second[i] == 1) + np.uint8(third[i] == 1)
        second, third = across[stride:], across[2 * stride :]
        for i in range(len(totals)):
            totals[i] = across[i] + second[i] + third[i]
        return
    before = scratch[1]
    _running_sums(cells, before)
    after = before[2 * reach + 1 :]
    for i in range(count):
        across[i] = after[i] - before[i]
    totals[:stride] = 0
    for row in range(2 * reach + 1):
        _add(totals[:stride], totals, across[row * stride :], across, 0)
    for start in range(stride, len(totals), stride):
        below = start - stride
        top = across[start + 2 * reach * stride :]
        _add(totals[start : start + stride], totals[below:], top, across[below:], 1)


@inlined
def _add(into: Any, base: Any, gained: Any, lost: Any, loses: int) -> None:
    for i in range(len(into)):
        into[i] = base[i] + gained[i] - loses * lost[i]


@inlined
def _sum_spans(cells: Any, spans: Any, stride: int, scratch: Any, totals: Any) -> None:
    """The same for any other shape, a row of it at a time."""
    before = scratch[1]
    _running_sums(cells, before)
    reach = len(spans) // 2
    totals[:] = 0
    for row in range(len(spans)):
        first = before[row * stride + reach + spans[row, 0] :]
        last = before[row * stride + reach + spans[row, 1] + 1 :]
        for i in range(len(totals)):
            totals[i] += last[i] - first[i]


@inlined
def _decide(old: Any, totals: Any, conditions: Any, states: int, new: Any) -> None:
    """Each condition is a state, and the least and most cells in all that bring it to life."""
    last = np.uint8(states - 1)
    for i in range(len(totals)):
        new[i] = 0 if old[i] == 0 or old[i] == last else old[i] + 1
    for n in range(len(conditions)):
        state = np.uint8(conditions[n, 0])
        least = conditions[n, 1]
        most = conditions[n, 2]
        for i in range(len(totals)):
            lives = (old[i] == state) & (totals[i] >= least) & (totals[i] <= most)
            new[i] = np.uint8(1) if lives else new[i]


@kernel
def step_counting(batch: Any, buffers: Any, rule: Any, scratch: Any) -> None:
    now, later, shape, links, inside, flags = batch
    padded, padded_words, new, new_words = buffers
    spans, is_square, conditions, states = rule
    reach = len(spans) // 2
    side = shape[0]
    border = 8 * shape[3]
    stride = side + 2 * border
    cells = padded[border - reach :]
    totals = scratch[2, : side * stride - 2 * border]
    for n in range(len(links)):
        _load(now, links[n], shape, padded_words)
        if is_square:
            _sum_squares(cells, reach, stride, scratch, totals)
        else:
            _sum_spans(cells, spans, stride, scratch, totals)
        _decide(padded[reach * stride + border :], totals, conditions, states, new)
        _clear_outside(new, side, stride, inside[n])
        _save(new_words, later[links[n, 4]], shape, flags[n])


@inlined
def _is_blank(words: Any) -> Any:
    seen = ZERO
    for word in words:
        seen |= word
    return seen == ZERO


@kernel
def step_tree(batch: Any, buffers: Any, rule: Any, scratch: Any) -> None:
    now, later, shape, links, inside, flags = batch
    padded, padded_words, new, new_words = buffers
    entries, offsets, states = rule
    side = shape[0]
    stride = side + 16
    reached = scratch[0, :side]
    for n in range(len(links)):
        _load(now, links[n], shape, padded_words)
        for y in range(side):
            row = new[y * stride :]
            if _is_blank(padded_words[y * stride // 8 : (y + 3) * stride // 8]):
                row[:side] = 0
                continue
            reached[:] = len(entries) // states - 1
            for level in range(len(offsets)):
                seen = padded[(y + 1 + offsets[level, 1]) * stride + 8 + offsets[level, 0] :]
                for x in range(side):
                    reached[x] = entries[np.uint64(reached[x] * states + seen[x])]
            for x in range(side):
                row[x] = reached[x]
        _clear_outside(new, side, stride, inside[n])
        _save(new_words, later[links[n, 4]], shape, flags[n])
